//! The tables `saved`, whose values outlast a restart.
//!
//! A value is read into an ordinary Lua table when a handler first asks for it, and written back when the call ends.
//! The table is then closed, since a change to it would be lost in silence.

use std::collections::btree_map::Entry;
use std::collections::{BTreeMap, BTreeSet};

use devias_world::World;
use devias_world::saving::Owner;
use mlua::{Error, Function, Lua, MetaMethod, MultiValue, Result, Table, UserData, UserDataMethods, Value};
use serde_json::{Map, Value as Json};

use super::arguments::Arguments;
use super::call::{self, Cx, with_call};
use super::draft::{Counter, Sort};
use super::json;
use crate::sandbox::charge;

/// The most bytes of JSON that one script saves for one character or account, and for a channel.
const MOST_OF_PLAYER: usize = 64 << 10;
const MOST_OF_CHANNEL: usize = 1 << 20;
const STEPS_TO_SAVE: u64 = 300;

/// Whose values a table `saved` holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Scope {
    Owner(Owner),
    /// All channels together. Each value is stored by itself, so that two channels can change different ones.
    Server,
}

/// One saved value: whose it is, and its key as JSON has it.
pub(super) type Slot = (Scope, String);

/// What one call has read.
#[derive(Default)]
pub(super) struct OpenValues {
    /// Each owner's values as the world has them.
    records: BTreeMap<Owner, Map<String, Json>>,
    /// The owners among those who have left the channel. They seem to have no values.
    absent: BTreeSet<Owner>,
    /// The values that the script holds as tables, and so may change without our knowing.
    tables: BTreeMap<Slot, Value>,
    /// All tables that were made for those.
    made: Vec<Table>,
}

/// The names under which a Lua state keeps the metatable of closed tables, and `pairs` as the sandbox made it.
const CLOSED: &str = "devias.closed";
const PAIRS: &str = "devias.pairs";

fn closed_error() -> Error {
    Error::runtime(
        "this table was read from `saved` before a wait, a failed pcall or in another handler; read it again",
    )
}

impl OpenValues {
    pub fn close(&mut self, lua: &Lua) -> Result<()> {
        self.tables.clear();
        for table in self.made.drain(..) {
            table.clear()?;
            table.set_metatable(Some(lua.named_registry_value(CLOSED)?))?;
        }
        Ok(())
    }
}

/// Fails for a table that has been closed, which would otherwise read as empty.
pub(super) fn check_not_closed(table: &Table) -> Result<()> {
    let is_closed = table.metatable().is_some_and(|metatable| matches!(metatable.raw_get(CLOSED), Ok(true)));
    if is_closed { Err(closed_error()) } else { Ok(()) }
}

/// Adds `devias.channel` and `devias.server`.
pub(super) fn install(lua: &Lua, devias: &Table) -> Result<()> {
    let fail = lua.create_function(|_, ()| -> Result<()> { Err(closed_error()) })?;
    let closed =
        lua.create_table_from(["__index", "__newindex", "__len", "__pairs"].map(|name| (name, &fail)))?;
    closed.raw_set(CLOSED, true)?;
    closed.raw_set("__metatable", false)?;
    lua.set_named_registry_value(CLOSED, closed)?;
    lua.set_named_registry_value(PAIRS, lua.globals().get::<Function>("pairs")?)?;

    devias.set("channel", lua.create_table_from([("saved", Scope::Owner(Owner::Channel))])?)?;
    let server = lua.create_table_from([("saved", Scope::Server)])?;
    server.set("add", call::function(lua, "add", add_to_server_value)?)?;
    devias.set("server", server)
}

fn record_key(cx: &Cx) -> String {
    format!("lua.{}", cx.call.running.script.name)
}

fn server_key(cx: &Cx, key: &str) -> String {
    format!("{}/{key}", record_key(cx))
}

/// Returns all of an owner's values as the world has them.
fn record<'a>(cx: &'a mut Cx, owner: Owner) -> Result<&'a Map<String, Json>> {
    if !cx.call.open_values.records.contains_key(&owner) {
        let stored = cx.world.saved_json(owner, &record_key(cx));
        if stored.is_err() {
            cx.call.open_values.absent.insert(owner);
        }
        let stored = stored.ok().flatten().unwrap_or("{}");
        charge(cx.lua, 50 + stored.len() as u64)?;
        let record =
            serde_json::from_str(stored).map_err(|_| Error::runtime("the saved values are damaged"))?;
        cx.call.open_values.records.insert(owner, record);
    }
    Ok(&cx.call.open_values.records[&owner])
}

/// Returns a value as it is with the draft's changes, apart from those to open tables.
fn current(cx: &mut Cx, slot: &Slot) -> Result<Json> {
    if let Some(changed) = cx.call.draft.saved().get(slot) {
        return Ok(changed.clone());
    }
    let (scope, key) = slot;
    if let Scope::Owner(owner) = scope {
        return Ok(record(cx, *owner)?.get(key).cloned().unwrap_or_default());
    }
    let stored = cx.world.server_value(&server_key(cx, key)).unwrap_or("null");
    charge(cx.lua, 50 + stored.len() as u64)?;
    let value: Json = serde_json::from_str(stored).unwrap_or_default();
    Ok(match cx.call.draft.count(&Counter::ServerSum(key.clone())) {
        0 => value,
        added => value.as_i64().unwrap_or(0).saturating_add(added).into(),
    })
}

fn get(cx: &mut Cx, slot: Slot) -> Result<Value> {
    if let Some(table) = cx.call.open_values.tables.get(&slot) {
        return Ok(table.clone());
    }
    let stored = current(cx, &slot)?;
    let value = json::decode(cx.lua, &stored, &mut cx.call.open_values.made)?;
    if value.is_table() {
        cx.call.open_values.tables.insert(slot, value.clone());
    }
    Ok(value)
}

fn set(cx: &mut Cx, slot: Slot, value: Value) -> Result<()> {
    cx.check_may_change()?;
    write(cx, slot.clone(), &value)?;
    match value {
        Value::Table(_) => cx.call.open_values.tables.insert(slot, value),
        _ => cx.call.open_values.tables.remove(&slot),
    };
    Ok(())
}

fn write(cx: &mut Cx, slot: Slot, value: &Value) -> Result<()> {
    let new = json::from_lua(cx.lua, value)?;
    if new != current(cx, &slot)? {
        cx.call.draft.set_saved(slot, new);
    }
    Ok(())
}

/// Notes in the draft what the script has changed inside tables.
pub(super) fn write_open_values(cx: &mut Cx) -> Result<()> {
    for (slot, table) in cx.call.open_values.tables.clone() {
        write(cx, slot, &table)?;
    }
    Ok(())
}

/// Turns the changed values into the draft's last actions. Fails if they are too large, before anything is applied.
pub(super) fn add_to_draft(cx: &mut Cx) -> Result<()> {
    if cx.check_may_change().is_err() {
        return Ok(());
    }
    write_open_values(cx)?;
    // A mark that says "paid" can be neither read nor set for one who has left, so a prize could be paid twice.
    let gives = cx.call.draft.has(Sort::Giving) || cx.call.draft.count(&Counter::Parcels) > 0;
    if gives && !cx.call.open_values.absent.is_empty() {
        return Err(Error::runtime(
            "a handler that gives something cannot use `saved` of a player who has left; check `player.online` first",
        ));
    }
    check_room_on_server(cx)?;
    let mut records: BTreeMap<Owner, Map<String, Json>> = BTreeMap::new();
    let mut scopes = BTreeSet::new();
    for ((scope, key), value) in cx.call.draft.saved().clone() {
        scopes.insert(scope);
        let Scope::Owner(owner) = scope else {
            save_for_server(cx, &key, &value)?;
            continue;
        };
        if cx.call.open_values.absent.contains(&owner) {
            continue;
        }
        let changed = match records.entry(owner) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(record(cx, owner)?.clone()),
        };
        match value {
            Json::Null => changed.remove(&key),
            value => changed.insert(key, value),
        };
    }
    for (owner, changed) in records {
        save_for_owner(cx, owner, changed.into())?;
    }
    for scope in scopes {
        show_change(cx, scope)?;
    }
    Ok(())
}

fn save_for_owner(cx: &mut Cx, owner: Owner, record: Json) -> Result<()> {
    let bytes = record.to_string().len();
    let most = if owner == Owner::Channel { MOST_OF_CHANNEL } else { MOST_OF_PLAYER };
    if bytes > most {
        return Err(Error::runtime(format!(
            "the values in `saved` would have {bytes} bytes, and may have {most}"
        )));
    }
    let key = record_key(cx);
    let save = move |world: &mut World| report(world.save_json(owner, &key, &record));
    cx.later(Sort::Effect, STEPS_TO_SAVE + 2 * bytes as u64, save).map(drop)
}

/// Fails unless all that the draft sets or adds to fits into the server's state together.
fn check_room_on_server(cx: &Cx) -> Result<()> {
    /// The digits of the lowest sum, with its sign.
    const LONGEST_SUM: usize = 20;
    let draft = &cx.call.draft;
    let sums = draft.server_sums().map(|key| (server_key(cx, key), LONGEST_SUM));
    let set = draft.saved().iter().filter(|((scope, _), value)| *scope == Scope::Server && !value.is_null());
    let set = set.map(|((_, key), value)| (server_key(cx, key), value.to_string().len()));
    let values: Vec<(String, usize)> = sums.chain(set).collect();
    let values = values.iter().map(|(key, bytes)| (key.as_str(), *bytes));
    cx.world.check_server_values(values).map_err(Error::runtime)
}

fn save_for_server(cx: &mut Cx, key: &str, value: &Json) -> Result<()> {
    let key = server_key(cx, key);
    let json = (!value.is_null()).then(|| value.to_string());
    let bytes = json.as_ref().map_or(0, String::len);

    let save = move |world: &mut World| report(world.set_server_value(&key, json));
    cx.later(Sort::Effect, STEPS_TO_SAVE + 2 * bytes as u64, save).map(drop)
}

/// Logs a failure that the checks before should have ruled out.
fn report(saved: std::result::Result<(), devias_world::saving::StateError>) {
    if let Err(error) = saved {
        tracing::error!("a script's value was not saved: {error}");
    }
}

/// Has the panels drawn again that may show a changed value.
fn show_change(cx: &mut Cx, scope: Scope) -> Result<()> {
    let panels: Vec<_> = cx.call.running.script.declared.panels.iter().map(|panel| panel.id).collect();
    let has_asker = cx.call.asker.is_some();
    let show = move |world: &mut World| {
        match scope {
            Scope::Owner(Owner::Account(account) | Owner::Character(account, _)) if !panels.is_empty() => {
                world.redraw_for(account)
            }
            _ => {
                for panel in panels {
                    world.redraw(panel);
                }
            }
        }
        // One who has asked must not be told of a result that a crash could undo. A counter of kills need not wait.
        if has_asker {
            world.confirm_when_saved();
        }
    };
    cx.later(Sort::Message, 100, show).map(drop)
}

/// `devias.server.add`.
fn add_to_server_value(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let slot = (Scope::Server, json::key_from_lua(&arguments.take().value)?);
    let amount = arguments.take().whole(-(1 << 53)..=1_i64 << 53)?;
    if cx.call.draft.saved().contains_key(&slot) {
        let sum = current(cx, &slot)?.as_i64().unwrap_or(0).saturating_add(amount);
        return set(cx, slot, Value::Integer(sum)).map(|()| Value::Nil);
    }
    let key = server_key(cx, &slot.1);

    cx.later(Sort::Effect, STEPS_TO_SAVE, move |world| report(world.add_to_server_value(&key, amount)))?;
    cx.call.open_values.tables.remove(&slot);
    cx.call.draft.add_to(Counter::ServerSum(slot.1), amount);
    show_change(cx, Scope::Server).map(|()| Value::Nil)
}

/// Returns a table with all values of a scope, for `pairs`.
fn all_values(cx: &mut Cx, scope: Scope) -> Result<Table> {
    let mut keys: BTreeSet<String> = match scope {
        Scope::Owner(owner) => record(cx, owner)?.keys().cloned().collect(),
        Scope::Server => {
            let prefix = server_key(cx, "");
            cx.world.server_values_under(&prefix).map(|(key, _)| key[prefix.len()..].to_owned()).collect()
        }
    };
    keys.extend(cx.call.draft.saved().keys().filter(|(own, _)| *own == scope).map(|(_, key)| key.clone()));
    let table = cx.lua.create_table()?;
    for key in keys {
        table.raw_set(json::key_to_lua(cx.lua, &key)?, get(cx, (scope, key))?)?;
    }
    Ok(table)
}

impl UserData for Scope {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        methods.add_meta_method(MetaMethod::Index, |lua, scope, key: Value| {
            with_call(lua, |cx| get(cx, (*scope, json::key_from_lua(&key)?)))
        });
        methods.add_meta_method(MetaMethod::NewIndex, |lua, scope, (key, value): (Value, Value)| {
            with_call(lua, |cx| set(cx, (*scope, json::key_from_lua(&key)?), value))
        });
        methods.add_meta_method(MetaMethod::Pairs, |lua, scope, ()| {
            let values = with_call(lua, |cx| all_values(cx, *scope))?;
            lua.named_registry_value::<Function>(PAIRS)?.call::<MultiValue>(values)
        });
    }
}
