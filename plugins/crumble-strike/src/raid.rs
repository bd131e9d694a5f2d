//! A raid from its spawning to its settlement.

use std::sync::Arc;

use devias_saucer::cookies;
use devias_world::jiff::Timestamp;
use devias_world::mini_games::{
    Entry, EntryRefusal, Match, MiniGame, MiniGameRules, SavedGame, SessionEvent, Stake,
};
use devias_world::panels::Tone;
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::{Fight, KIND, PANEL, Role, Rules};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Raider {
    pub account: AccountId,
    pub name: String,
    pub role: Role,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Raid {
    pub(crate) rules: Rules,
    /// In the order of the fight's party. The first leads.
    pub(crate) raiders: Vec<Raider>,
    /// `None` while it recruits.
    pub fight: Option<Fight>,
}

impl SavedState for Raid {
    const KEY: &str = "crumble-strike.raid";
}

impl SavedGame for Raid {
    fn resume(session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Referee(session))
    }

    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        self.raiders.iter().map(|raider| (raider.account, Some(self.rules.stake.as_stake()))).collect()
    }
}

impl Raid {
    pub(crate) fn can_start(&self) -> bool {
        self.raiders.len() >= *self.rules.players.start()
    }

    pub(crate) fn place_of(&self, account: AccountId) -> Option<usize> {
        self.raiders.iter().position(|raider| raider.account == account)
    }
}

/// What version 0.1.0 saved of an account's last raid. The core keeps the cooldown and the outcome now.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Veteran {
    /// The cooldown that Devias 0.1.0 kept here, until it is handed over to the core.
    last_win: Option<Timestamp>,
    /// Whether its last raid was won, and what it was told.
    pub last_result: Option<(bool, Text)>,
}

impl SavedState for Veteran {
    const KEY: &str = "crumble-strike.veteran";
    const IS_DATED: bool = true;
}

pub(crate) fn hand_over_old_cooldown(world: &mut World, account: AccountId) -> Result<(), Text> {
    let mut veteran: Veteran = world.state(Owner::Account(account))?;
    if let Some(began) = veteran.last_win.take() {
        world.start_cooldown(account, KIND, began)?;
        world.save_state(Owner::Account(account), &veteran)?;
    }
    Ok(())
}

/// Says a refusal in the raid's own words, where it has any.
pub(crate) fn explain(refusal: EntryRefusal) -> Text {
    match refusal {
        EntryRefusal::TooSoon(left) => text!("crumble.too_soon", time = left),
        EntryRefusal::StakeMissing(stake) => {
            text!("crumble.needs_stake", stake = cookies::Cookies(stake.amount))
        }
        other => other.into(),
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Referee(session))
    }

    fn amend_entry(&self, entry: &mut Entry) {
        entry.stake = Some(self.stake.as_stake());
        entry.cooldown.get_or_insert(self.cooldown);
    }
}

/// Moves a raid on when its time is up.
struct Referee(SessionId);

impl MiniGame for Referee {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        match event {
            SessionEvent::Deadline if let Ok(raid) = world.copy_match::<Raid>(self.0) => {
                match raid.game.fight {
                    Some(_) => play_round(world, raid),
                    None if raid.game.can_start() => start(world, raid),
                    None => give_up(world, raid),
                }
            }
            SessionEvent::CalledOff if let Ok(raid) = world.copy_match::<Raid>(self.0) => {
                let outcome = text!("crumble.called_off", stake = raid.game.rules.stake);
                for raider in &raid.game.raiders {
                    world.set_outcome(raider.account, PANEL, Tone::Plain, vec![outcome.clone()]);
                }
                world.redraw(PANEL);
            }
            _ => {}
        }
    }
}

fn give_up(world: &mut World, raid: Match<Raid>) {
    let outcome = text!("crumble.too_few_came", stake = raid.game.rules.stake);
    for raider in &raid.game.raiders {
        world.set_outcome(raider.account, PANEL, Tone::Plain, vec![outcome.clone()]);
        world.tell_account(raider.account, outcome.clone());
    }
    world.redraw(PANEL);
    world.cancel_session(raid.id());
}

/// Gives a role to an account that has just been admitted.
pub(crate) fn enlist(world: &mut World, mut raid: Match<Raid>, raider: Raider) {
    raid.game.raiders.push(raider);
    world.redraw(PANEL);
    if raid.game.raiders.len() >= *raid.game.rules.players.end() {
        start(world, raid);
    } else {
        world.save_match(raid);
    }
}

pub(crate) fn withdraw(world: &mut World, mut raid: Match<Raid>, account: AccountId) {
    world.set_outcome(
        account,
        PANEL,
        Tone::Plain,
        vec![text!("crumble.left", stake = raid.game.rules.stake)],
    );
    world.withdraw(raid.id(), account);
    raid.game.raiders.retain(|raider| raider.account != account);
    world.redraw(PANEL);
    if raid.game.raiders.is_empty() {
        world.end_session(raid.id());
    } else {
        world.save_match(raid);
    }
}

pub(crate) fn start(world: &mut World, mut raid: Match<Raid>) {
    let roles: Vec<_> = raid.game.raiders.iter().map(|raider| raider.role).collect();
    raid.game.fight = Some(Fight::new(&raid.game.rules, &roles));
    for raider in &raid.game.raiders {
        world.alert(raider.account, PANEL, text!("crumble.has_begun_elsewhere"));
    }
    world.close_admission(raid.id());
    world.set_deadline(raid.id(), raid.game.rules.round_time);
    world.redraw(PANEL);
    world.save_match(raid);
}

pub(crate) fn play_round(world: &mut World, mut raid: Match<Raid>) {
    let Some(fight) = &mut raid.game.fight else { return };
    fight.play_round(world.rng());
    match fight.is_won() {
        Some(is_won) => settle(world, raid, is_won),
        None => {
            world.set_deadline(raid.id(), raid.game.rules.round_time);
            world.save_match(raid);
        }
    }
}

/// The stakes go to the vault, which pays the prizes, in the step that ends the raid. Only a win starts the cooldown.
fn settle(world: &mut World, raid: Match<Raid>, is_won: bool) {
    let Rules { boss, stake, prize, .. } = &raid.game.rules;
    if !is_won {
        world.waive_cooldown(raid.id());
    }
    world.settle_stakes(raid.id());
    let result = if is_won {
        text!("crumble.won", boss = Text::phrase(boss), prize = prize)
    } else {
        text!("crumble.lost", boss = Text::phrase(boss), stake = stake)
    };
    for &Raider { account, .. } in &raid.game.raiders {
        if is_won && let Err(reason) = cookies::pay(world, account, *prize, text!("crumble.for_prize")) {
            world.tell_account(account, reason);
        }
        world.set_outcome(account, PANEL, if is_won { Tone::Good } else { Tone::Bad }, vec![result.clone()]);
        world.alert(account, PANEL, result.clone());
    }
    world.end_session(raid.id());
}
