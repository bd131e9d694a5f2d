//! Lua values as JSON, for what a script saves and for what it declares.
//!
//! A table whose keys are 1 to n is an array. In any other table an integer key is written as `#5`, and a string key
//! that begins with `#` gets a second one. Stores hold this form, so do not change it.

use mlua::{Error, Lua, Result, Table, Value};
use serde_json::{Map, Value as Json};

use crate::sandbox::{charge, sorted_keys};

const DEEPEST: usize = 16;
const STEPS_PER_VALUE: u64 = 20;

pub(super) fn from_lua(lua: &Lua, value: &Value) -> Result<Json> {
    encode(lua, value, 0)
}

fn encode(lua: &Lua, value: &Value, depth: usize) -> Result<Json> {
    charge(lua, STEPS_PER_VALUE)?;
    Ok(match value {
        Value::Nil => Json::Null,
        Value::Boolean(flag) => (*flag).into(),
        Value::Integer(number) => (*number).into(),
        Value::Number(number) if number.is_finite() => (*number).into(),
        Value::Number(number) => {
            return Err(Error::runtime(format!("{number} cannot be kept; was there a division by 0?")));
        }
        Value::String(text) => {
            charge(lua, text.as_bytes().len() as u64).map(|()| text.to_string_lossy().into())?
        }
        Value::Table(_) if depth == DEEPEST => {
            return Err(Error::runtime(format!(
                "tables are nested over {DEEPEST} deep; does one hold itself?"
            )));
        }
        Value::Table(table) => encode_table(lua, table, depth + 1)?,
        _ => {
            let kinds = "only numbers, strings, booleans and tables of those can be kept";
            return Err(Error::runtime(format!("{kinds}; for a player, use player.name or player.id")));
        }
    })
}

fn encode_table(lua: &Lua, table: &Table, depth: usize) -> Result<Json> {
    super::saved::check_not_closed(table)?;
    let keys = sorted_keys(lua, table)?;
    let member = |key: &Value| encode(lua, &table.raw_get(key)?, depth);
    if (1..).zip(&keys).all(|(place, key)| key.as_i64() == Some(place)) {
        return keys.iter().map(member).collect();
    }
    keys.iter()
        .map(|key| Ok((key_from_lua(key)?, member(key)?)))
        .collect::<Result<Map<_, _>>>()
        .map(Json::Object)
}

pub(super) fn key_from_lua(key: &Value) -> Result<String> {
    match key {
        Value::Integer(number) => Ok(format!("#{number}")),
        Value::String(text) => {
            let text = text.to_string_lossy();
            Ok(if text.starts_with('#') { format!("#{text}") } else { text })
        }
        _ => {
            Err(Error::runtime("a key that is kept must be a string or a whole number, such as player.name"))
        }
    }
}

pub(super) fn key_to_lua(lua: &Lua, key: &str) -> Result<Value> {
    match key.strip_prefix('#') {
        Some(rest) => rest.parse().map(Value::Integer).or_else(|_| lua.pack(rest)),
        None => lua.pack(key),
    }
}

pub(super) fn to_lua(lua: &Lua, json: &Json) -> Result<Value> {
    decode(lua, json, &mut Vec::new())
}

/// Works like [`to_lua`], and adds each table that it makes to `tables`.
pub(super) fn decode(lua: &Lua, json: &Json, tables: &mut Vec<Table>) -> Result<Value> {
    charge(lua, STEPS_PER_VALUE)?;
    let table = match json {
        Json::Null => return Ok(Value::Nil),
        Json::Bool(flag) => return Ok(Value::Boolean(*flag)),
        Json::Number(number) => {
            let fraction = || Value::Number(number.as_f64().unwrap_or_default());
            return Ok(number.as_i64().map_or_else(fraction, Value::Integer));
        }
        Json::String(text) => {
            return crate::sandbox::charge_bytes(lua, text.len()).and_then(|()| lua.pack(text.as_str()));
        }
        Json::Array(members) => {
            let table = lua.create_table_with_capacity(members.len(), 0)?;
            for member in members {
                table.raw_push(decode(lua, member, tables)?)?;
            }
            table
        }
        Json::Object(members) => {
            let table = lua.create_table_with_capacity(0, members.len())?;
            for (key, member) in members {
                table.raw_set(key_to_lua(lua, key)?, decode(lua, member, tables)?)?;
            }
            table
        }
    };
    tables.push(table.clone());
    Ok(Value::Table(table))
}
