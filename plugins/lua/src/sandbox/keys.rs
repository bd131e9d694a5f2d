//! The order of a table's keys. Lua's own order depends on addresses, and so differs from run to run.

use std::cmp::Ordering;

use mlua::{BorrowedBytes, Error, Lua, Result, Table, Value};

use super::meter::charge_scan;
use super::{Ranker, charge};

const STEPS_PER_KEY: u64 = 25;

/// Where one of the host's objects belongs among keys: by its class, and then by a number.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank(pub &'static str, pub i64);

/// Numbers come first, then strings, booleans and objects. A large integer keeps its last digits in the second field.
#[derive(PartialEq, PartialOrd)]
enum Place {
    Number(f64, i64),
    String(BorrowedBytes),
    Boolean(bool),
    Object(Rank),
}

fn place_of(lua: &Lua, key: &Value) -> Result<Place> {
    charge(lua, STEPS_PER_KEY)?;
    let place = match key {
        Value::Integer(number) => Some(Place::Number(*number as f64, *number)),
        Value::Number(number) => Some(Place::Number(*number, i64::MAX)),
        Value::String(text) => Some(Place::String(text.as_bytes())),
        Value::Boolean(flag) => Some(Place::Boolean(*flag)),
        Value::UserData(object) => {
            lua.app_data_ref::<Ranker>().and_then(|rank| rank(object)).map(Place::Object)
        }
        _ => None,
    };
    place.ok_or_else(|| {
        let kind = key.type_name();
        Error::runtime(format!(
            "a {kind} as a key has no fixed order; use a name, a number or a player as the key"
        ))
    })
}

/// Returns all keys of a table, in their order.
pub(crate) fn sorted_keys(lua: &Lua, table: &Table) -> Result<Vec<Value>> {
    charge_scan(lua)?;
    let mut keys = Vec::new();
    table.for_each(|key: Value, _: Value| place_of(lua, &key).map(|place| keys.push((place, key))))?;
    // NaN cannot be a key, so any two places can be compared.
    keys.sort_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(Ordering::Equal));
    Ok(keys.into_iter().map(|(_, key)| key).collect())
}

/// Returns the first key after `last`, or the very first if that is nil.
pub(super) fn key_after(lua: &Lua, table: &Table, last: Value) -> Result<Value> {
    charge_scan(lua)?;
    let last = if last.is_nil() { None } else { Some(place_of(lua, &last)?) };
    let mut best: Option<(Place, Value)> = None;
    table.for_each(|key: Value, _: Value| {
        let place = place_of(lua, &key)?;
        if last.as_ref().is_none_or(|last| place > *last) && best.as_ref().is_none_or(|best| place < best.0) {
            best = Some((place, key));
        }
        Ok(())
    })?;
    Ok(best.map_or(Value::Nil, |(_, key)| key))
}
