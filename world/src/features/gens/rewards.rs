//! The monthly rewards. They go by the ranks at the end of a month, so that two members cannot take turns at the top.

use devias_protocol::{Family, GensRewardResult};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::features::saved_state::SavedState;
use crate::features::{deliveries, known_gens, saved_state, server_state};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId};
use crate::ledger::{GensPlace, Owner};
use crate::text;

/// The members of one family who have earned a reward, with their ranks. It is a value of the whole server.
#[derive(Serialize, Deserialize)]
struct Winners {
    /// The first day of the month in which they can collect it.
    month: Date,
    ranks: Vec<(CharacterId, u8)>,
}

/// The month in which a character last collected its reward.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct LastReward(Option<Date>);

impl SavedState for LastReward {
    const KEY: &str = "gens.reward";
    const IS_DATED: bool = true;
}

fn this_month(cx: &Ctx) -> Date {
    cx.calendar.today().first_of_month()
}

/// A rehearsal's pretended months must not use up the real ones.
fn dated(cx: &Ctx, key: &str) -> String {
    saved_state::key_to_write(cx, key, true)
}

fn key_of_winners(cx: &Ctx, family: Family) -> String {
    dated(cx, &format!("core.gens.{}", family.name()))
}

/// Returns this month's winners, if they are noted.
fn winners(cx: &Ctx, family: Family) -> Option<Winners> {
    let noted: Winners = serde_json::from_str(server_state::value(cx, &key_of_winners(cx, family))?).ok()?;
    (noted.month == this_month(cx)).then_some(noted)
}

/// Notes the winners by the present census, unless that is done for this month. It needs no timer, because it is called
/// before the census changes and before a reward is given.
pub(super) fn close_month(cx: &mut Ctx) {
    if known_gens::places(cx).next().is_none() {
        return;
    }
    for family in Family::ALL {
        if winners(cx, family).is_some() {
            continue;
        }
        let rules = &cx.data.gens;
        let rewarded = |counted: &GensPlace| {
            let rank = rules.rank(counted.contribution, Some(counted.place));
            (counted.family == family && rules.ranks.get(&rank)?.has_reward())
                .then_some((counted.character, rank))
        };
        let noted =
            Winners { month: this_month(cx), ranks: known_gens::places(cx).filter_map(rewarded).collect() };
        let json = serde_json::to_string(&noted).expect("numbers and a date can be written as JSON");
        if let Err(error) = server_state::set(cx, &key_of_winners(cx, family), Some(json)) {
            tracing::error!("the winners of Gens {} cannot be noted: {error}", family.name());
        }
    }
}

/// Gives a member of this family its reward, if one is due.
pub(super) fn give_reward(cx: &mut Ctx, id: PlayerId, family: Family) -> Result<GensRewardResult, Text> {
    let data = cx.data.clone();
    if cx.calendar.today().day().unsigned_abs() > data.gens.reward_days {
        cx.tell(id, text!("gens.reward_days", day = data.gens.reward_days));
        return Ok(GensRewardResult::OutOfSeason);
    }
    close_month(cx);
    let character = cx.players[id].character().id;
    let ranks = winners(cx, family).map(|noted| noted.ranks).unwrap_or_default();
    let earned = ranks.iter().find(|(winner, _)| *winner == character);
    let Some(rank) = earned.and_then(|(_, rank)| data.gens.ranks.get(rank)) else {
        return Ok(GensRewardResult::NotEarned);
    };
    let owner = Owner::character(&cx.players[id]);
    let month = this_month(cx);
    let LastReward(last) = saved_state::state(cx, owner)?;
    if last == Some(month) {
        return Ok(GensRewardResult::AlreadyGiven);
    }
    saved_state::save_state(cx, owner, &LastReward(Some(month)))?;
    // The key also holds if the character is restored from a backup.
    let key = dated(cx, &format!("gens/{month}/{}", character.0));
    let note = text!("gens.reward", rank = Text::phrase(&rank.name));
    deliveries::deliver(cx, (&cx.players[id]).into(), &key, rank.zen, &rank.items, note);
    Ok(GensRewardResult::Given)
}
