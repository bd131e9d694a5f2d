//! The hunt for the stray fairies.

use devias_saucer::Prize;
use devias_world::panels::Symbol;
use devias_world::protocol::ItemKind;
use devias_world::rand::Rng;
use devias_world::rand::seq::{IndexedRandom, SliceRandom};
use devias_world::saving::{Daily, Owner};
use devias_world::{Text, ToText, text};
use serde::{Deserialize, Serialize};

use crate::quest::{Phase, Quest, Scene};
use crate::rules::HuntRules;

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Find {
    Stray,
    Fairy,
    /// An item, by its group and number.
    Item(u8, u16),
    Nothing,
}

impl Find {
    pub fn symbol(self) -> Symbol {
        let (picture, name) = match self {
            Find::Stray => ("fairy", text!("siati.a_stray")),
            Find::Fairy => ("star", text!("siati.a_fairy")),
            Find::Item(group, number) => ("gift", ItemKind::new(group, number).to_text()),
            Find::Nothing => ("·", text!("siati.nothing")),
        };
        Symbol { name, picture: picture.into() }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    content: Find,
    finder: Option<String>,
}

impl Cell {
    pub fn shuffled(rules: &HuntRules, rng: &mut impl Rng) -> Vec<Cell> {
        let mut finds = vec![Find::Stray; rules.strays.into()];
        finds.extend(std::iter::repeat_n(Find::Fairy, rules.ordinary_fairies.into()));
        let items = (0..rules.item_cells)
            .filter_map(|_| rules.items.choose_weighted(rng, |(_, weight)| u64::from(*weight)).ok());
        finds.extend(items.map(|(kind, _)| Find::Item(kind.group, kind.number)));
        finds.resize(rules.board.cells(), Find::Nothing);
        finds.shuffle(rng);
        finds.into_iter().map(|content| Cell { content, finder: None }).collect()
    }

    /// Returns what the cell held and who found that, or `None` if nobody has searched it.
    pub fn found(&self) -> Option<(Find, &str)> {
        Some((self.content, self.finder.as_deref()?))
    }

    /// Returns what the cell holds, even if nobody has searched it. Only the game master's sheet may show this.
    pub fn secret(&self) -> Find {
        self.content
    }

    /// Returns the sentence that tells of the cell's search, or `None` if nobody has searched it.
    pub fn news(&self, quest: &Quest, label: String) -> Option<Text> {
        let (find, name) = self.found()?;
        let (found, all) = quest.tally();
        Some(match find {
            Find::Stray => text!("siati.found_stray", name = name, cell = label, found = found, all = all),
            Find::Fairy => text!("siati.found_fairy", name = name, cell = label),
            Find::Item(group, number) => {
                text!("siati.found_item", name = name, cell = label, item = ItemKind::new(group, number))
            }
            Find::Nothing => text!("siati.found_nothing", name = name, cell = label),
        })
    }
}

impl Quest {
    /// Returns how many strays were found, and how many there are.
    pub fn tally(&self) -> (usize, usize) {
        let strays = || self.cells.iter().filter(|cell| cell.content == Find::Stray);
        (strays().filter(|cell| cell.finder.is_some()).count(), strays().count())
    }
}

impl Scene<'_> {
    pub fn require_hunt(&self) -> Result<(), Text> {
        if self.quest.game.phase == Phase::Hunt { Ok(()) } else { Err(text!("siati.not_hunting")) }
    }

    pub fn cell_called(&self, typed: &str) -> Result<usize, Text> {
        let board = &self.rules.hunt.board;
        board.cell_called(typed).ok_or(text!("siati.no_such_cell", last = board.label(board.cells() - 1)))
    }

    pub fn require_unsearched(&self, cell: usize) -> Result<(), Text> {
        let label = self.rules.hunt.board.label(cell);
        match self.quest.game.cells[cell].found() {
            Some((_, finder)) => Err(text!("siati.searched_already", cell = label, name = finder)),
            None => Ok(()),
        }
    }

    /// Lets the member at this place in the list search a cell that nobody has, and take what it holds. An item beyond
    /// the day's limit stays hidden for the others.
    pub fn search(&mut self, cell: usize, place: usize) -> Result<(), Text> {
        let account = self.quest.game.members[place].account;
        let content = self.quest.game.cells[cell].content;
        let is_taken = match content {
            Find::Item(group, number) => self.give_item(cell, place, ItemKind::new(group, number))?,
            _ => true,
        };
        let member = &mut self.quest.game.members[place];
        member.has_helped = true;
        if !is_taken {
            self.world
                .tell_account(account, text!("siati.finds_used_up", most = self.rules.hunt.finds.per_day));
            return Ok(());
        }
        member.last_search = Some(cell);
        match content {
            Find::Stray => member.strays_found += 1,
            Find::Fairy => {
                member.rerolls = member.rerolls.saturating_add(1);
                if let Some(player) = self.world.player_of(account) {
                    self.world.heal(player);
                }
            }
            Find::Item(group, number) => member.items.push((group, number)),
            Find::Nothing => {}
        }
        let name = member.name.clone();
        self.uncover(cell, &name);
        self.end_hunt_if_done();
        Ok(())
    }

    /// Returns false, and gives nothing, if the member has had all of today's finds.
    fn give_item(&mut self, cell: usize, place: usize, item: ItemKind) -> Result<bool, Text> {
        let account = self.quest.game.members[place].account;
        let key = format!("siati/{}/{cell}", self.quest.id().0);
        // A grid that was drawn before a restart may hold a kind that the data no longer lists.
        let listed = self.rules.hunt.goods.get(&item).cloned();
        let items = listed.unwrap_or_else(|| vec![self.world.data().items.fresh(item, 0)]);
        let find = Prize { items, ..Prize::default() };
        let given =
            self.world.within_daily_limit(Owner::Account(account), self.rules.hunt.finds, |world| {
                find.give(world, account, &key, text!("siati.for_find"));
                Ok::<(), Text>(())
            })?;
        Ok(given == Daily::Done(()))
    }

    /// Marks a cell as searched, and tells the members what it held.
    pub fn uncover(&mut self, cell: usize, finder: &str) {
        self.quest.game.cells[cell].finder = Some(finder.into());
        let game = &self.quest.game;
        if let Some(news) = game.cells[cell].news(game, self.rules.hunt.board.label(cell)) {
            self.tell_all(news);
        }
        if self.quest.game.cells[cell].content == Find::Stray {
            self.place_fairy_in(cell);
        }
    }

    pub fn end_hunt_if_done(&mut self) {
        let (found, all) = self.quest.game.tally();
        if found == all {
            self.enter(Phase::Escort { step: 0 });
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

    /// Puts the strays that were found on the map, or after the hunt all of them.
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
