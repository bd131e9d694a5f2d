//! The hunt for the stray fairies.

use devias_saucer::Prize;
use devias_world::protocol::ItemKind;
use devias_world::rand::Rng;
use devias_world::rand::seq::{IndexedRandom, SliceRandom};
use devias_world::saving::Owner;
use devias_world::{AccountId, Text, text};
use serde::{Deserialize, Serialize};

use crate::quest::{Phase, Quest, Scene};
use crate::rules::HuntRules;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Find {
    Stray,
    Fairy,
    /// Its group and number.
    Item(u8, u16),
    Nothing,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    content: Find,
    finder: Option<String>,
}

impl Cell {
    pub fn shuffled(rules: &HuntRules, rng: &mut impl Rng) -> Vec<Cell> {
        let mut finds =
            [vec![Find::Stray; rules.strays.into()], vec![Find::Fairy; rules.ordinary_fairies.into()]]
                .concat();
        let items = (0..rules.item_cells)
            .filter_map(|_| rules.items.choose_weighted(rng, |(_, weight)| u64::from(*weight)).ok());
        finds.extend(items.map(|(kind, _)| Find::Item(kind.group, kind.number)));
        finds.resize(rules.board.cells(), Find::Nothing);
        finds.shuffle(rng);
        finds.into_iter().map(|content| Cell { content, finder: None }).collect()
    }

    /// What it held and who found that. Outside this file there is no other way to its content.
    pub fn found(&self) -> Option<(Find, &str)> {
        Some((self.content, self.finder.as_deref()?))
    }
}

impl Quest {
    /// The strays that were found, and all of them.
    pub fn tally(&self) -> (usize, usize) {
        let strays = || self.cells.iter().filter(|cell| cell.content == Find::Stray);
        (strays().filter(|cell| cell.finder.is_some()).count(), strays().count())
    }
}

impl Scene<'_> {
    pub fn cell_called(&self, typed: &str) -> Result<usize, Text> {
        let board = &self.rules.hunt.board;
        board.cell_called(typed).ok_or(text!("siati.no_such_cell", last = board.label(board.cells() - 1)))
    }

    /// By a member, or without one by a game master.
    pub fn search(&mut self, cell: usize, name: &str, member: Option<AccountId>) -> Result<(), Text> {
        let label = self.rules.hunt.board.label(cell);
        if let Some((_, finder)) = self.quest.game.cells[cell].found() {
            return Err(text!("siati.searched_already", cell = label, name = finder));
        }
        if let Some(account) = member {
            self.take_turn(account, self.rules.hunt.pause)?;
            if self.must_leave(cell, account)? {
                self.note_help(account);
                let most = self.rules.hunt.finds.per_day;
                self.world.tell_account(account, text!("siati.finds_used_up", most = most));
                return Ok(());
            }
        }
        let game = &mut self.quest.game;
        game.cells[cell].finder = Some(name.into());
        let content = game.cells[cell].content;
        let (found, all) = game.tally();
        self.tell_all(match content {
            Find::Stray => text!("siati.found_stray", name = name, cell = label, found = found, all = all),
            Find::Fairy => text!("siati.found_fairy", name = name, cell = label),
            Find::Item(group, number) => {
                let item = ItemKind::new(group, number);
                text!("siati.found_item", name = name, cell = label, item = item)
            }
            Find::Nothing => text!("siati.found_nothing", name = name, cell = label),
        });
        if let Some(account) = member {
            self.note_help(account);
            self.hand_over(cell, content, account);
        }
        if content == Find::Stray {
            self.place_fairy_in(cell);
        }
        if found == all {
            self.enter(Phase::Escort { step: 0 });
        }
        Ok(())
    }

    /// Whether the cell holds an item, and the account has had all that it may take today.
    fn must_leave(&self, cell: usize, account: AccountId) -> Result<bool, Text> {
        let is_item = matches!(self.quest.game.cells[cell].content, Find::Item(..));
        Ok(is_item && self.world.daily_limit_wait(Owner::Account(account), self.rules.hunt.finds)?.is_some())
    }

    fn note_help(&mut self, account: AccountId) {
        if let Some(member) = self.quest.game.members.iter_mut().find(|member| member.account == account) {
            member.has_helped = true;
        }
    }

    fn hand_over(&mut self, cell: usize, content: Find, account: AccountId) {
        let key = format!("siati/{}/{cell}", self.quest.id().0);
        let Some(member) = self.quest.game.members.iter_mut().find(|member| member.account == account) else {
            return;
        };
        match content {
            Find::Stray => member.strays_found += 1,
            Find::Fairy => {
                member.rerolls += 1;
                if let Some(player) = self.world.player_of(account) {
                    self.world.heal(player);
                }
            }
            Find::Item(group, number) => {
                let find = Prize { items: vec![ItemKind::new(group, number)], ..Prize::default() };
                let limit = self.rules.hunt.finds;
                let given = self.world.within_daily_limit(Owner::Account(account), limit, |world| {
                    find.give(world, account, &key, text!("siati.for_find"));
                    Ok(())
                });
                // The search has made sure that the limit is not reached.
                if let Err(reason) = given {
                    self.world.tell_account(account, reason);
                }
            }
            Find::Nothing => {}
        }
    }

    fn place_fairy_in(&mut self, cell: usize) {
        // One that a game master lets out early must not give its cell away.
        let is_found = self.quest.game.cells[cell].finder.is_some();
        let area =
            if is_found { self.rules.hunt.board.area_of(cell) } else { self.rules.fairy.tile.around(2) };
        let tile = self.world.random_walkable(self.instance, area).unwrap_or(area.centre());
        let fairy = self.spawn(self.rules.fairy.kind, tile, |_| {});
        self.quest.game.stage.fairies.extend(fairy);
    }

    /// Those that were found, or after the hunt all of them.
    pub fn place_fairies(&mut self) {
        let game = &self.quest.game;
        let is_out =
            |cell: &Cell| cell.content == Find::Stray && (cell.finder.is_some() || game.phase != Phase::Hunt);
        let cells: Vec<_> = (0..game.cells.len())
            .filter(|cell| is_out(&game.cells[*cell]))
            .skip(game.stage.fairies.len())
            .collect();
        for cell in cells {
            self.place_fairy_in(cell);
        }
    }
}
