//! A raid from its spawning to its settlement.

use devias_saucer::cookies::{self, Cookies};
use devias_world::jiff::Timestamp;
use devias_world::mini_games::{Table, TableGame};
use devias_world::saving::{Owner, Purse, SavedState};
use devias_world::{AccountId, Text, World, text};
use serde::{Deserialize, Serialize};

use crate::{Fight, PANEL, Role, Rules};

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

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Veteran {
    pub last_win: Option<Timestamp>,
    /// Whether its last raid was won, and what it was told.
    pub last_result: Option<(bool, Text)>,
}

impl SavedState for Veteran {
    const KEY: &str = "crumble-strike.veteran";
    const IS_DATED: bool = true;
}

impl TableGame for Raid {
    fn seated(&self) -> Vec<AccountId> {
        self.raiders.iter().map(|raider| raider.account).collect()
    }

    fn on_deadline(world: &mut World, table: Table<Raid>) {
        match &table.game.fight {
            Some(_) => play_round(world, table),
            None if table.game.can_start() => start(world, table),
            None => {
                for account in table.game.seated() {
                    let refunded = refund(world, &table, account)
                        .map(|()| text!("crumble.too_few_came", stake = table.game.rules.stake));
                    let (Ok(news) | Err(news)) = refunded;
                    world.tell_account(account, news);
                }
                world.redraw(PANEL);
                world.close_table(table);
            }
        }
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

fn refund(world: &mut World, table: &Table<Raid>, account: AccountId) -> Result<(), Text> {
    cookies::cash_out(world, table.id(), account, table.game.rules.stake, text!("crumble.for_refund"))
}

pub(crate) fn enlist(world: &mut World, mut table: Table<Raid>, raider: Raider) -> Result<(), Text> {
    let rules = &table.game.rules;
    let veteran = world.state::<Veteran>(Owner::Account(raider.account))?;
    if let Some(left) = world.calendar().cooldown_left(veteran.last_win, rules.cooldown) {
        return Err(text!("crumble.too_soon", time = left));
    } else if cookies::balance(world, raider.account) < rules.stake {
        return Err(text!("crumble.needs_stake", stake = rules.stake));
    }
    cookies::stake(world, raider.account, table.id(), rules.stake, text!("crumble.for_stake"))?;
    table.game.raiders.push(raider);
    world.redraw(PANEL);
    if table.game.raiders.len() >= *table.game.rules.players.end() {
        start(world, table)
    } else {
        world.save_table(table)
    }
    Ok(())
}

pub(crate) fn withdraw(world: &mut World, mut table: Table<Raid>, account: AccountId) -> Result<(), Text> {
    refund(world, &table, account)?;
    table.game.raiders.retain(|raider| raider.account != account);
    world.redraw(PANEL);
    if table.game.raiders.is_empty() {
        world.close_table(table)
    } else {
        world.save_table(table)
    }
    Ok(())
}

pub(crate) fn start(world: &mut World, mut table: Table<Raid>) {
    let Raid { rules, raiders, fight } = &mut table.game;
    *fight = Some(Fight::new(rules, &raiders.iter().map(|raider| raider.role).collect::<Vec<_>>()));
    for raider in raiders.iter() {
        world.alert(raider.account, PANEL, text!("crumble.has_begun_elsewhere"));
    }
    table.set_deadline(table.game.rules.round_time);
    world.redraw(PANEL);
    world.save_table(table);
}

pub(crate) fn play_round(world: &mut World, mut table: Table<Raid>) {
    let Some(fight) = &mut table.game.fight else { return };
    fight.play_round(world.rng());
    match fight.is_won() {
        Some(is_won) => settle(world, table, is_won),
        None => {
            table.set_deadline(table.game.rules.round_time);
            world.save_table(table);
        }
    }
}

/// The stakes go to the vault, which pays the prizes, in the step that deletes the raid.
fn settle(world: &mut World, table: Table<Raid>, is_won: bool) {
    let Rules { boss, stake, prize, .. } = &table.game.rules;
    let purse = Purse::Table(table.id());
    let now = world.calendar().instant();
    let stakes = Cookies(world.balance(cookies::CURRENCY, purse));
    _ = cookies::transfer(world, (purse, Purse::House), stakes, text!("crumble.for_stake"));
    let result = if is_won {
        text!("crumble.won", boss = boss, prize = prize)
    } else {
        text!("crumble.lost", boss = boss, stake = stake)
    };
    let last_result = Some((is_won, result.clone()));
    for account in table.game.seated() {
        if is_won && let Err(reason) = cookies::pay(world, account, *prize, text!("crumble.for_prize")) {
            world.tell_account(account, reason);
        }
        let veteran = Veteran { last_win: is_won.then_some(now), last_result: last_result.clone() };
        _ = world.save_state(Owner::Account(account), &veteran);
        world.alert(account, PANEL, result.clone());
    }
    world.close_table(table);
}
