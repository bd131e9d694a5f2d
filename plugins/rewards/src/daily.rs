//! A reward for each day on which an account plays. The days follow a calendar, which then begins again.

use std::time::Duration;

use devias_world::jiff::civil::Date;
use devias_world::saving::{Daily, DailyLimit, Owner, SavedState};
use devias_world::seed::{Record, Seed};
use devias_world::{
    AccountId, Command, Event, GameData, PlayerId, PluginData, PluginError, Registry, Text, World, text,
};
use serde::{Deserialize, Serialize};

use crate::{Gift, Tables};

const ONCE_A_DAY: DailyLimit = DailyLimit { key: "rewards.days", per_day: 1 };
/// Players who stay online past midnight are looked at in turn, a few at a time, so that no step pays them all.
const TURN: Duration = Duration::from_secs(2);
const TURNS: i64 = 150;

pub(crate) struct Calendar {
    days: Vec<Gift>,
    min_level: u16,
    /// Whether an account that misses a day goes back to the first one.
    needs_every_day: bool,
}

impl Calendar {
    pub fn load(seed: &Seed, data: &mut GameData, settings: &Record) -> Calendar {
        let mut days = Vec::new();
        for row in seed.table("seed-data/rewards/daily.csv", "day") {
            let expected = days.len() + 1;
            let is_next = usize::from(row.get::<u16>("day")) == expected;
            row.require(
                is_next,
                "day",
                format!("day {expected} is missing"),
                "number the days from 1, without a gap",
            );
            let gift = Gift::read(&row, data);
            row.require(
                !gift.is_empty(),
                "day",
                "this day gives nothing",
                "fill in items, zen, cookies or vip",
            );
            days.push(gift);
        }
        let min_level = settings.get("min_level");
        data.rules.flag_unreachable_level(settings, "min_level", min_level);
        Calendar { days, min_level, needs_every_day: settings.get("needs_every_day") }
    }
}

/// How far an account has come in the calendar.
#[derive(Default, Serialize, Deserialize)]
struct Progress {
    /// The day of the calendar that was last paid, counted from 1.
    day: usize,
    paid_on: Option<Date>,
}

impl SavedState for Progress {
    const KEY: &str = "rewards.daily";
    const IS_DATED: bool = true;
}

impl Progress {
    /// Returns the day of the calendar that a login on this date would earn.
    fn next_day(&self, calendar: &Calendar, date: Date) -> usize {
        let has_missed_a_day = self.paid_on.is_some_and(|paid| paid.tomorrow().is_ok_and(|next| next < date));
        if self.day >= calendar.days.len() || has_missed_a_day && calendar.needs_every_day {
            1
        } else {
            self.day + 1
        }
    }
}

pub(crate) fn register(registry: &mut Registry, tables: PluginData<Tables>) -> Result<(), PluginError> {
    registry.saved_state::<Progress>()?;
    registry.daily_limit(ONCE_A_DAY.key)?;
    registry.on_event(move |world, event| {
        if let Event::Entered(player) = *event {
            pay_if_due(world, &world.data().plugin(tables).calendar, player);
        }
    });
    registry.every(TURN, move |world| pay_those_in_turn(world, &world.data().plugin(tables).calendar));
    registry.command(Command::new("daily", text!("rewards.help_daily")), move |world, player, _| {
        let calendar = &world.data().plugin(tables).calendar;
        pay_if_due(world, calendar, player);
        let outlook = outlook(world, calendar, player)?;
        world.tell(player, outlook);
        Ok(())
    })
}

fn pay_those_in_turn(world: &mut World, calendar: &Calendar) {
    if calendar.days.is_empty() {
        return;
    }
    let turn = (world.calendar().instant().as_second() / TURN.as_secs().cast_signed()).rem_euclid(TURNS);
    let in_turn =
        world.players().filter(|(_, player)| player.character().account.0.rem_euclid(TURNS) == turn);
    for player in in_turn.map(|(id, _)| id).collect::<Vec<_>>() {
        pay_if_due(world, calendar, player);
    }
}

fn pay_if_due(world: &mut World, calendar: &Calendar, id: PlayerId) {
    let is_eligible = |level| level >= calendar.min_level && !calendar.days.is_empty();
    let Some(player) = world.player(id).filter(|player| is_eligible(player.level())) else { return };
    let account = player.character().account;
    match world.within_daily_limit(Owner::Account(account), ONCE_A_DAY, |world| pay(world, calendar, account))
    {
        Ok(Daily::Done(news)) | Err(news) => world.tell_account(account, news),
        Ok(Daily::Reached(_)) => {}
    }
}

fn pay(world: &mut World, calendar: &Calendar, account: AccountId) -> Result<Text, Text> {
    let owner = Owner::Account(account);
    let today = world.calendar().today();
    let day = world.state::<Progress>(owner)?.next_day(calendar, today);
    let gift = &calendar.days[day - 1];
    // The daily limit is what pays it once. A key that were only the date could be used up by a rehearsal.
    let key = format!("rewards.daily.{}", world.calendar().instant().as_millisecond());
    gift.give(world, account, &key, text!("rewards.daily_note", day = day))?;
    world.save_state(owner, &Progress { day, paid_on: Some(today) })?;
    Ok(text!("rewards.daily_paid", day = day, days = calendar.days.len(), gift = gift.describe(world.data())))
}

/// Says what the next reward is, and when it comes.
fn outlook(world: &World, calendar: &Calendar, id: PlayerId) -> Result<Text, Text> {
    let player = world.player(id).filter(|_| !calendar.days.is_empty()).ok_or(text!("rewards.no_daily"))?;
    let owner = Owner::Account(player.character().account);
    let Some(wait) = world.daily_limit_wait(owner, ONCE_A_DAY)? else {
        return Err(text!("rewards.daily_needs_level", level = calendar.min_level));
    };
    let today = world.calendar().today();
    let day = world.state::<Progress>(owner)?.next_day(calendar, today.tomorrow().unwrap_or(today));
    let gift = calendar.days[day - 1].describe(world.data());
    Ok(text!("rewards.daily_next", day = day, days = calendar.days.len(), time = wait, gift = gift))
}
