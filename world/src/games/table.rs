//! Sessions without a map, whose members are accounts and which outlast a restart.

use std::any::Any;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::entry::EntryRefusal;
use super::timetable;
use crate::actors::{Ctx, Keeper};
use crate::data::GameData;
use crate::data::games::MiniGameDefinition;
use crate::features::saved_state::{SavedState, SavedStates, read_state};
use crate::features::{npcs, purses};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, Moment, TableId};
use crate::ledger::{Currency, FeatureState, Owner, Purse, StateRecord};
use crate::plugins::{TableKind, Visitor, World};
use crate::{plugins, screens, text};

/// Of one kind, on one channel.
const MOST_TABLES: usize = 1000;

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
        self.head.time_allowed = None;
        self.head.deadline = None;
    }

    /// In place of any earlier one, counted from when the table is saved.
    pub fn set_deadline(&mut self, time: Duration) {
        self.head.time_allowed = Some(time);
        self.head.deadline = None;
    }
}

#[derive(Serialize, Deserialize)]
struct Saved<G> {
    head: Head,
    game: G,
}

impl TableKind {
    pub fn of<G: TableGame>() -> TableKind {
        TableKind {
            restore: |world, record| {
                let Saved::<&RawValue> { head, game } = serde_json::from_str(&record.json).ok()?;
                let data = world.cx.data.clone();
                let game = read_state(record.version, game.get())?;
                put_table(&mut world.cx, Table::<G> { head, data, game });
                Some(())
            },
            on_deadline: |world, id| {
                if let Some(mut table) = table::<G>(&world.cx, id).cloned() {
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

/// See [`World::table`](crate::World::table).
pub(crate) fn table<G: TableGame>(cx: &Ctx, id: TableId) -> Option<&Table<G>> {
    cx.features.get::<Tables>().all.get(&id)?.table.downcast_ref()
}

/// See [`World::tables`](crate::World::tables).
pub(crate) fn tables<G: TableGame>(cx: &Ctx) -> impl Iterator<Item = &Table<G>> {
    cx.features.get::<Tables>().all.values().filter_map(|standing| standing.table.downcast_ref())
}

/// See [`World::all_tables`](crate::World::all_tables).
pub(crate) fn all_tables(cx: &Ctx) -> impl Iterator<Item = (&str, &[AccountId])> {
    cx.features.get::<Tables>().all.values().map(|table| (table.title.as_str(), &table.seated[..]))
}

/// See [`World::table_of`](crate::World::table_of).
pub(crate) fn table_of<G: TableGame>(cx: &Ctx, account: AccountId) -> Option<&Table<G>> {
    cx.features.get::<Tables>().of(account).find_map(|id| table(cx, id))
}

/// See [`World::check_seat`](crate::World::check_seat).
pub(crate) fn check_seat<G: TableGame>(
    cx: &Ctx,
    visitor: Visitor,
    definition: &MiniGameDefinition,
    seated: usize,
) -> Result<(), Text> {
    let refusal = match () {
        _ if table_of::<G>(cx, visitor.account).is_some() => EntryRefusal::AlreadyPlaying,
        _ if seated >= definition.entry.max_players.into() => EntryRefusal::Full,
        _ if seated == 0 && !timetable::is_open(cx, definition) => {
            EntryRefusal::Closed(timetable::opens_in(cx, definition))
        }
        _ => return check_admission(cx, visitor, definition),
    };
    Err(refusal.text(&cx.data))
}

/// See [`World::check_admission`](crate::World::check_admission).
pub(crate) fn check_admission(
    cx: &Ctx,
    visitor: Visitor,
    definition: &MiniGameDefinition,
) -> Result<(), Text> {
    let entry = &definition.entry;
    let level = cx.level_of_account(visitor.account);
    let player = cx.accounts.player_of_account(visitor.account);
    let refusal = match () {
        _ if !entry.npcs.is_empty() && !player.is_some_and(|id| npcs::is_beside_npc(cx, id, &entry.npcs)) => {
            EntryRefusal::NotBesideNpc
        }
        _ if !entry.outlaws && player.is_some_and(|id| cx.is_outlaw(id)) => EntryRefusal::Outlaw,
        _ if level < *entry.levels.start() => EntryRefusal::LevelTooLow(*entry.levels.start()),
        _ if level > *entry.levels.end() => EntryRefusal::LevelTooHigh(*entry.levels.end()),
        _ => return Ok(()),
    };
    Err(refusal.text(&cx.data))
}

/// See [`World::new_table`](crate::World::new_table).
pub(crate) fn new_table<G: TableGame>(
    cx: &mut Ctx,
    definition: &MiniGameDefinition,
    game: G,
) -> Result<Table<G>, Text> {
    let taken: BTreeSet<_> = tables::<G>(cx).map(Table::number).collect();
    let number = (1..)
        .take(MOST_TABLES)
        .find(|number| !taken.contains(number))
        .ok_or(text!("core.too_many_tables"))?;
    let id = TableId(cx.serials.issue());
    let definition = definition.id.clone();
    Ok(Table {
        head: Head { id, number, version: 0, definition, time_allowed: None, deadline: None },
        data: cx.data.clone(),
        game,
    })
}

/// See [`World::save_table`](crate::World::save_table).
pub(crate) fn save_table<G: TableGame>(cx: &mut Ctx, mut table: Table<G>) {
    require_current(cx, &table);
    table.head.version = cx.serials.issue() as u64;
    let json = serde_json::to_string(&Saved { head: table.head.clone(), game: &table.game });
    let key = state_key::<G>(table.id());
    let json = json.expect("a table can be written as JSON");
    cx.features.get_mut::<SavedStates>().put(StateRecord {
        owner: Owner::Channel,
        key,
        version: G::VERSION,
        json,
    });
    cx.confirm_when_saved();
    put_table(cx, table);
}

/// See [`World::close_table`](crate::World::close_table).
pub(crate) fn close_table<G: TableGame>(cx: &mut Ctx, table: Table<G>) {
    require_current(cx, &table);
    purses::sweep_table_purses(cx, table.id());
    cx.features.get_mut::<SavedStates>().delete_of_channel(state_key::<G>(table.id()));
    cx.confirm_when_saved();
    clear_table(cx, table.id());
}

fn require_current<G: TableGame>(cx: &Ctx, copy: &Table<G>) {
    let current = table::<G>(cx, copy.id()).map_or(0, Table::version);
    assert_eq!(copy.version(), current, "a stale copy of a table of {}", G::KEY);
}

fn clear_table(cx: &mut Ctx, id: TableId) {
    for account in cx.features.get_mut::<Tables>().all.remove(&id).into_iter().flat_map(|old| old.seated) {
        cx.features.get_mut::<Tables>().seats.remove(&(account, id));
        screens::redraw_for(cx, account);
        cx.stop_keeping(account, Keeper::Seat(id));
    }
}

fn put_table<G: TableGame>(cx: &mut Ctx, mut table: Table<G>) {
    let id = table.id();
    let seated = table.game.seated();
    if let (Some(time), None) = (table.head.time_allowed, table.head.deadline) {
        table.head.deadline = Some(cx.now + time);
        cx.after(time, move |cx| table_deadline(cx, id));
    }
    clear_table(cx, id);
    for account in &seated {
        cx.features.get_mut::<Tables>().seats.insert((*account, id));
        screens::redraw_for(cx, *account);
        cx.keep_account(*account, Keeper::Seat(id));
    }
    let deadline = table.head.deadline;
    let name = table.definition().map_or(G::KEY, |game| &game.name);
    let title = format!("{name} {}", table.number());
    cx.features
        .get_mut::<Tables>()
        .all
        .insert(id, Standing { key: G::KEY, title, seated, deadline, table: Box::new(table) });
}

/// See [`World::copy_table`](crate::World::copy_table).
pub(crate) fn copy_table<G: TableGame>(cx: &Ctx, table: &Table<G>) -> Result<Table<G>, Text> {
    is_table_ready(cx, table.id()).then(|| table.clone()).ok_or(text!("core.not_now"))
}

fn is_table_ready(cx: &Ctx, id: TableId) -> bool {
    cx.features
        .get::<Tables>()
        .all
        .get(&id)
        .is_some_and(|table| table.seated.iter().all(|seat| cx.accounts.is_loaded(*seat)))
}

/// Gives back the time for which the store kept everyone from seeing their tables.
pub(crate) fn extend_table_deadlines(cx: &mut Ctx, time: Duration) {
    let registry = plugins::registry(cx).clone();
    let mut seated = Vec::new();
    for (&id, table) in &mut cx.features.get_mut::<Tables>().all {
        let Some(deadline) = &mut table.deadline else { continue };
        *deadline = *deadline + time;
        if let Some(kind) = registry.table_kinds.get(table.key) {
            (kind.inner.move_deadline)(table.table.as_mut(), *deadline);
        }
        cx.timers.set(*deadline, Box::new(move |cx| table_deadline(cx, id)));
        seated.extend(&table.seated);
    }
    for account in seated {
        screens::redraw_for(cx, account);
    }
}

fn table_deadline(cx: &mut Ctx, id: TableId) {
    let is_ready = is_table_ready(cx, id) && !cx.is_store_behind();
    let is_due = |table: &&mut Standing| table.deadline.is_some_and(|deadline| deadline <= cx.now);
    let Some(table) = cx.features.get_mut::<Tables>().all.get_mut(&id).filter(is_due) else { return };
    if !is_ready {
        return cx.after(Duration::from_secs(1), move |cx| table_deadline(cx, id));
    }
    table.deadline = None;
    let key = table.key;
    let kind = &plugins::registry(cx).clone().table_kinds[key];
    plugins::run_plugin(cx, kind, |kind, world| (kind.on_deadline)(world, id));
}

/// Those of plugins that are switched off stay in the store, untouched.
pub(crate) fn restore_tables(cx: &mut Ctx) {
    let registry = plugins::registry(cx).clone();
    let records: Vec<_> = cx.features.get::<SavedStates>().of_channel().cloned().collect();
    for record in &records {
        let Some(kind) = record.key.split_once('/').and_then(|(key, _)| registry.table_kinds.get(key)) else {
            continue;
        };
        if plugins::run_plugin(cx, kind, |kind, world| (kind.restore)(world, record)).is_none() {
            tracing::error!("the saved table {} cannot be read; it was left as it is", record.key);
        }
    }
}

/// See [`World::at_stake`](crate::World::at_stake).
pub(crate) fn at_stake(cx: &Ctx, currency: Currency, account: AccountId) -> u64 {
    cx.features
        .get::<Tables>()
        .of(account)
        .fold(0, |sum, id| sum.saturating_add(purses::balance(cx, currency, Purse::Table(id))))
}
