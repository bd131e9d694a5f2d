//! Sessions without a map, whose members are accounts and which outlast a restart.

use crate::accounts::Keeper;
use crate::feature_state::FeatureState;
use crate::saving::SavedStates;
use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{EntryRefusal, MiniGameDefinition};
use crate::panels::Visitor;
use crate::saving::{Owner, SavedState, StateRecord, read_state};
use crate::{AccountId, GameData, Moment, Text, World, text};

/// Of one kind, on one channel.
const MOST_TABLES: usize = 1000;

/// Never issued again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId(pub i64);

/// The state and the rules of a game that is played at a [`Table`].
pub trait TableGame: SavedState + Clone + Send + 'static {
    /// The channel holds these accounts, so their saved state and purses are there even while they are away.
    fn seated(&self) -> Vec<AccountId>;

    /// The time given to [`Table::set_deadline`] is up. Save or close the table.
    fn on_deadline(world: &mut World, table: Table<Self>);
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Head {
    id: TableId,
    number: u16,
    version: u64,
    definition: String,
    /// All of it is allowed anew after a restart, since players must find their way back first.
    time_allowed: Option<Duration>,
    /// `None` until it is saved with the time allowed.
    #[serde(skip)]
    deadline: Option<Moment>,
}

/// One running game. Change a copy and [save](World::save_table) it, or drop the copy to change nothing.
#[derive(Clone)]
pub struct Table<G> {
    head: Head,
    data: Arc<GameData>,
    /// The plugin's state.
    pub game: G,
}

impl<G> Table<G> {
    /// It stays the same across restarts.
    pub fn id(&self) -> TableId {
        self.head.id
    }

    /// What players call it: the lowest number that no other of its kind had when it opened.
    pub fn number(&self) -> u16 {
        self.head.number
    }

    /// Changes with each save, to a number that no table has had. It suits [`Panel::version`](crate::panels::Panel).
    pub fn version(&self) -> u64 {
        self.head.version
    }

    /// The one that it began with, whatever has been reloaded since. After a restart it is the one that has that id
    /// now, if any.
    pub fn definition(&self) -> Option<&Arc<MiniGameDefinition>> {
        self.data.mini_games.iter().find(|game| game.id == self.head.definition)
    }

    /// What its [`definition`](Self::definition) is part of.
    pub fn data(&self) -> &Arc<GameData> {
        &self.data
    }

    /// As of its last save.
    pub fn deadline(&self) -> Option<Moment> {
        self.head.deadline
    }

    fn clear_deadline(&mut self) {
        (self.head.time_allowed, self.head.deadline) = (None, None);
    }

    /// In place of any earlier one, counted from when the table is saved.
    pub fn set_deadline(&mut self, time: Duration) {
        (self.head.time_allowed, self.head.deadline) = (Some(time), None);
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<G> {
    head: Head,
    game: G,
}

/// What the core must do with tables without knowing their game's type.
pub(crate) struct TableKind {
    restore: fn(&mut World, &StateRecord) -> Option<()>,
    on_deadline: fn(&mut World, TableId),
    /// Writes a later deadline into the table itself, from which panels read it.
    move_deadline: fn(&mut dyn Any, Moment),
}

impl TableKind {
    pub fn of<G: TableGame>() -> TableKind {
        TableKind {
            restore: |world, record| {
                let Saved::<&RawValue> { head, game } = serde_json::from_str(&record.json).ok()?;
                world.put_table(Table::<G> {
                    head,
                    data: world.data.clone(),
                    game: read_state(record.version, game.get())?,
                });
                Some(())
            },
            on_deadline: |world, id| {
                if let Some(mut table) = world.table::<G>(id).cloned() {
                    table.clear_deadline();
                    G::on_deadline(world, table);
                }
            },
            move_deadline: |table, deadline| {
                if let Some(table) = table.downcast_mut::<Table<G>>() {
                    table.head.deadline = Some(deadline);
                }
            },
        }
    }
}

struct Standing {
    key: &'static str,
    /// Its game's name and its number.
    title: String,
    seated: Vec<AccountId>,
    deadline: Option<Moment>,
    table: Box<dyn Any + Send>,
}

#[derive(Default)]
pub(crate) struct Tables {
    all: BTreeMap<TableId, Standing>,
    seats: BTreeSet<(AccountId, TableId)>,
}

impl FeatureState for Tables {}

impl Tables {
    pub fn of(&self, account: AccountId) -> impl Iterator<Item = TableId> {
        self.seats.range((account, TableId(i64::MIN))..=(account, TableId(i64::MAX))).map(|(_, id)| *id)
    }
}

fn state_key<G: TableGame>(id: TableId) -> String {
    format!("{}/{}", G::KEY, id.0)
}

impl World {
    /// `None` if it is closed, or of another game.
    pub fn table<G: TableGame>(&self, id: TableId) -> Option<&Table<G>> {
        self.features.get::<Tables>().all.get(&id)?.table.downcast_ref()
    }

    /// The oldest first.
    pub fn tables<G: TableGame>(&self) -> impl Iterator<Item = &Table<G>> {
        self.features.get::<Tables>().all.values().filter_map(|standing| standing.table.downcast_ref())
    }

    /// The tables of all games, each with a title and who sits there.
    pub fn all_tables(&self) -> impl Iterator<Item = (&str, &[AccountId])> {
        self.features.get::<Tables>().all.values().map(|table| (table.title.as_str(), &table.seated[..]))
    }

    /// Where the account sits at this game.
    pub fn table_of<G: TableGame>(&self, account: AccountId) -> Option<&Table<G>> {
        self.features.get::<Tables>().of(account).find_map(|id| self.table(id))
    }

    /// Whether the definition lets the visitor sit down beside so many others.
    pub fn check_seat<G: TableGame>(
        &self,
        visitor: Visitor,
        definition: &MiniGameDefinition,
        seated: usize,
    ) -> Result<(), Text> {
        let refusal = match () {
            _ if self.table_of::<G>(visitor.account).is_some() => EntryRefusal::AlreadyPlaying,
            _ if seated >= definition.entry.max_players.into() => EntryRefusal::Full,
            _ if seated == 0 && !self.is_open(definition) => EntryRefusal::Closed(self.opens_in(definition)),
            _ => return self.check_admission(visitor, definition),
        };
        Err(refusal.text(&self.data))
    }

    /// The definition's rules on levels, outlaws and NPCs.
    pub fn check_admission(&self, visitor: Visitor, definition: &MiniGameDefinition) -> Result<(), Text> {
        let (entry, level) = (&definition.entry, self.level_of_account(visitor.account));
        let player = self.accounts.player_of_account(visitor.account);
        let refusal = match () {
            _ if !entry.npcs.is_empty() && !player.is_some_and(|id| self.is_beside_npc(id, &entry.npcs)) => {
                EntryRefusal::NotBesideNpc
            }
            _ if !entry.outlaws && player.is_some_and(|id| self.is_outlaw(id)) => EntryRefusal::Outlaw,
            _ if level < *entry.levels.start() => EntryRefusal::LevelTooLow(*entry.levels.start()),
            _ if level > *entry.levels.end() => EntryRefusal::LevelTooHigh(*entry.levels.end()),
            _ => return Ok(()),
        };
        Err(refusal.text(&self.data))
    }

    /// A table that stands once it is saved.
    pub fn new_table<G: TableGame>(
        &mut self,
        definition: &MiniGameDefinition,
        game: G,
    ) -> Result<Table<G>, Text> {
        let taken: BTreeSet<_> = self.tables::<G>().map(Table::number).collect();
        let number = (1..)
            .take(MOST_TABLES)
            .find(|number| !taken.contains(number))
            .ok_or(text!("core.too_many_tables"))?;
        let (id, definition) = (TableId(self.serials.issue()), definition.id.clone());
        Ok(Table {
            head: Head { id, number, version: 0, definition, time_allowed: None, deadline: None },
            data: self.data.clone(),
            game,
        })
    }

    /// Saves it with all else that this step changes, and tells nobody anything until it is written.
    ///
    /// # Panics
    /// If the table was saved or closed since this copy was taken, or its game cannot be written as JSON. The
    /// channel then returns to its last checkpoint, so nothing is paid twice.
    pub fn save_table<G: TableGame>(&mut self, mut table: Table<G>) {
        self.require_current(&table);
        table.head.version = self.serials.issue() as u64;
        let json = serde_json::to_string(&Saved { head: table.head.clone(), game: &table.game });
        let (key, json) = (state_key::<G>(table.id()), json.expect("a table can be written as JSON"));
        self.features.get_mut::<SavedStates>().put(StateRecord {
            owner: Owner::Channel,
            key,
            version: G::VERSION,
            json,
        });
        self.confirm_when_saved();
        self.put_table(table);
    }

    /// Deletes it. Whatever is still in its purses goes to the house.
    ///
    /// # Panics
    /// As [`save_table`](Self::save_table).
    pub fn close_table<G: TableGame>(&mut self, table: Table<G>) {
        self.require_current(&table);
        self.sweep_table_purses(table.id());
        self.features.get_mut::<SavedStates>().delete_of_channel(state_key::<G>(table.id()));
        self.confirm_when_saved();
        self.clear_table(table.id());
    }

    fn require_current<G: TableGame>(&self, copy: &Table<G>) {
        let current = self.table::<G>(copy.id()).map_or(0, Table::version);
        assert_eq!(copy.version(), current, "a stale copy of a table of {}", G::KEY);
    }

    fn clear_table(&mut self, id: TableId) {
        for account in
            self.features.get_mut::<Tables>().all.remove(&id).into_iter().flat_map(|old| old.seated)
        {
            self.features.get_mut::<Tables>().seats.remove(&(account, id));
            self.redraw_for(account);
            self.stop_keeping(account, Keeper::Seat(id));
        }
    }

    fn put_table<G: TableGame>(&mut self, mut table: Table<G>) {
        let (id, seated) = (table.id(), table.game.seated());
        if let (Some(time), None) = (table.head.time_allowed, table.head.deadline) {
            table.head.deadline = Some(self.now + time);
            self.after(time, move |cx| cx.table_deadline(id));
        }
        self.clear_table(id);
        for account in &seated {
            self.features.get_mut::<Tables>().seats.insert((*account, id));
            self.redraw_for(*account);
            self.keep_account(*account, Keeper::Seat(id));
        }
        let (deadline, name) = (table.head.deadline, table.definition().map_or(G::KEY, |game| &game.name));
        let title = format!("{name} {}", table.number());
        self.features
            .get_mut::<Tables>()
            .all
            .insert(id, Standing { key: G::KEY, title, seated, deadline, table: Box::new(table) });
    }

    /// A copy to change. It is refused until all who sit there are loaded, which after a restart takes a moment.
    pub fn copy_table<G: TableGame>(&self, table: &Table<G>) -> Result<Table<G>, Text> {
        self.is_table_ready(table.id()).then(|| table.clone()).ok_or(text!("core.not_now"))
    }

    fn is_table_ready(&self, id: TableId) -> bool {
        self.features
            .get::<Tables>()
            .all
            .get(&id)
            .is_some_and(|table| table.seated.iter().all(|seat| self.accounts.is_loaded(*seat)))
    }

    /// Gives back the time for which the store kept everyone from seeing their tables.
    pub(crate) fn extend_table_deadlines(&mut self, time: Duration) {
        let registry = self.registry().clone();
        let mut seated = Vec::new();
        for (&id, table) in &mut self.features.get_mut::<Tables>().all {
            let Some(deadline) = &mut table.deadline else { continue };
            *deadline = *deadline + time;
            if let Some(kind) = registry.table_kinds.get(table.key) {
                (kind.inner.move_deadline)(table.table.as_mut(), *deadline);
            }
            self.timers.set(*deadline, Box::new(move |cx| cx.table_deadline(id)));
            seated.extend(&table.seated);
        }
        for account in seated {
            self.redraw_for(account);
        }
    }

    pub(crate) fn table_deadline(&mut self, id: TableId) {
        let is_ready = self.is_table_ready(id) && !self.is_store_behind();
        let is_due = |table: &&mut Standing| table.deadline.is_some_and(|deadline| deadline <= self.now);
        let Some(table) = self.features.get_mut::<Tables>().all.get_mut(&id).filter(is_due) else { return };
        if !is_ready {
            return self.after(Duration::from_secs(1), move |cx| cx.table_deadline(id));
        }
        table.deadline = None;
        let key = table.key;
        let kind = &self.registry().clone().table_kinds[key];
        self.run_plugin(kind, |kind, world| (kind.on_deadline)(world, id));
    }

    /// Those of plugins that are switched off stay in the store, untouched.
    pub(crate) fn restore_tables(&mut self) {
        let registry = self.registry().clone();
        let records: Vec<_> = self.features.get::<SavedStates>().of_channel().cloned().collect();
        for record in &records {
            let Some(kind) = record.key.split_once('/').and_then(|(key, _)| registry.table_kinds.get(key))
            else {
                continue;
            };
            if self.run_plugin(kind, |kind, world| (kind.restore)(world, record)).is_none() {
                tracing::error!("the saved table {} cannot be read; it was left as it is", record.key);
            }
        }
    }
}
