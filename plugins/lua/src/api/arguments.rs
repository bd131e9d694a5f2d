//! Reading what a script passes to a function, with errors that say what was wrong.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_world::Text;
use devias_world::protocol::{Rect, Tile, Zen};
use devias_world::seed::{Complaint, Field, Parser, Plain};
use mlua::{Error, Function, Lua, MultiValue, Result, Table, Value};

use super::object::{self, Class};
use super::texts;
use crate::sandbox::{charge, sorted_keys};

/// The steps for looking a name up, and for finding the most similar name when it is unknown.
const STEPS_TO_PARSE: u64 = 100;
pub(super) const STEPS_TO_SUGGEST: u64 = 50_000;
const LONGEST_TIME: f64 = 366.0 * 24.0 * 3600.0;

/// The arguments of one call, to be taken in order.
pub(crate) struct Arguments {
    function: &'static str,
    values: MultiValue,
    taken: usize,
}

impl Arguments {
    pub fn new(function: &'static str, values: MultiValue) -> Arguments {
        Arguments { function, values, taken: 0 }
    }

    /// Takes the next argument, which is nil if there are no more.
    pub fn take(&mut self) -> Argument {
        self.taken += 1;
        let value = self.values.pop_front().unwrap_or_default();
        Argument { function: self.function, role: Role::Place(self.taken), value }
    }

    /// Takes a table of options that may be left out before a function.
    pub fn options_before_function(&mut self, lua: &Lua, known: &[&str]) -> Result<Options> {
        if self.values.front().is_some_and(Value::is_function) {
            return Ok(Options { function: self.function, table: None });
        }
        self.take().options(lua, known)
    }

    /// Takes a tile as two numbers, or a tile or an area as one string. Returns `None` if the next argument is nil.
    pub fn area(&mut self, lua: &Lua) -> Result<Option<Rect>> {
        let first = self.take();
        if first.value.is_number() || first.value.is_integer() {
            let tile = Tile::new(first.whole(0..=u8::MAX)?, self.take().whole(0..=u8::MAX)?);
            return Ok(Some(tile.around(0)));
        }
        first.optional(|it| it.area(lua))
    }
}

#[derive(Clone, Copy)]
enum Role {
    /// Counted from 1.
    Place(usize),
    Key(&'static str),
    Result,
}

/// One value that a script has passed.
#[derive(Clone)]
pub(crate) struct Argument {
    function: &'static str,
    role: Role,
    pub value: Value,
}

impl Argument {
    /// Stands for what a script's own function has returned.
    pub fn returned_by(function: &'static str, value: Value) -> Argument {
        Argument { function, role: Role::Result, value }
    }

    /// Stands for the value of a key in a table that a function was given.
    pub fn of_key(function: &'static str, key: &'static str, value: Value) -> Argument {
        Argument { function, role: Role::Key(key), value }
    }

    /// Returns the error for a value that is not what is `wanted`.
    pub fn is_not(&self, wanted: &str) -> Error {
        let found = match &self.value {
            Value::Nil => "nil".into(),
            Value::Integer(number) => number.to_string(),
            Value::Number(number) => number.to_string(),
            Value::String(text) => devias_world::seed::quoted(&text.to_string_lossy()),
            Value::UserData(_) => "another object".into(),
            Value::Table(table) if matches!(table.raw_get("veto"), Ok(Value::Function(_))) => {
                format!("`devias` itself; write a point and not a colon, as in devias.{}(...)", self.function)
            }
            other => format!("a {}", other.type_name()),
        };
        let role = match self.role {
            Role::Place(place) => format!("argument {place}"),
            Role::Key(key) => format!("`{key}`"),
            Role::Result => "the result".into(),
        };
        Error::runtime(format!("{role} of `{}` must be {wanted}, not {found}", self.function))
    }

    /// Reads the value unless it is nil.
    pub fn optional<T>(&self, read: impl FnOnce(&Argument) -> Result<T>) -> Result<Option<T>> {
        if self.value.is_nil() { Ok(None) } else { read(self).map(Some) }
    }

    pub fn string(&self) -> Result<String> {
        self.value.as_string().map(|text| text.to_string_lossy()).ok_or_else(|| self.is_not("a string"))
    }

    pub fn flag(&self, default: bool) -> Result<bool> {
        match self.value {
            Value::Nil => Ok(default),
            Value::Boolean(flag) => Ok(flag),
            _ => Err(self.is_not("true or false")),
        }
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let number = self.value.as_f64().or(self.value.as_i64().map(|number| number as f64));
        let wanted = || self.is_not(&format!("a number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(wanted)
    }

    /// A number such as `10 / 2` counts as whole.
    pub fn whole<T: TryFrom<i64> + PartialOrd + std::fmt::Display>(
        &self,
        range: RangeInclusive<T>,
    ) -> Result<T> {
        let exact = self.value.as_f64().filter(|number| number.fract() == 0.0).map(|number| number as i64);
        let number = self.value.as_i64().or(exact).and_then(|number| T::try_from(number).ok());
        let wanted = || self.is_not(&format!("a whole number from {} to {}", range.start(), range.end()));
        number.filter(|number| range.contains(number)).ok_or_else(wanted)
    }

    pub fn zen(&self) -> Result<Zen> {
        self.whole(0..=Zen::MAX.0).map(Zen)
    }

    /// Reads seconds, or a string such as `"5m"`.
    pub fn time(&self, lua: &Lua) -> Result<Duration> {
        if self.value.is_string() {
            return self.parsed(lua, Plain::new());
        }
        let seconds =
            self.number(0.0..=LONGEST_TIME).map_err(|_| self.is_not("seconds, or a time like \"5m\""))?;
        Ok(Duration::from_secs_f64(seconds))
    }

    pub fn area(&self, lua: &Lua) -> Result<Rect> {
        if !self.value.is_string() {
            return Err(self.is_not("a tile like \"130,120\" or an area like \"130,120-140,125\""));
        }
        self.parsed_by(lua, Rect::parse)
    }

    /// Reads a string with one of the seed reader's parsers.
    pub fn parsed<P: Parser>(&self, lua: &Lua, parser: P) -> Result<P::Value> {
        self.parsed_by(lua, |text| parser.parse(text))
    }

    pub fn parsed_by<T>(
        &self,
        lua: &Lua,
        parse: impl FnOnce(&str) -> std::result::Result<T, Complaint>,
    ) -> Result<T> {
        let text = self.string()?;
        charge(lua, STEPS_TO_PARSE + 10 * text.len() as u64)?;
        parse(text.trim())
            .or_else(|complaint| charge(lua, STEPS_TO_SUGGEST).and(Err(Error::runtime(complaint))))
    }

    /// Reads one of these names.
    pub fn choice(&self, lua: &Lua, what: &str, names: &[&'static str]) -> Result<&'static str> {
        self.parsed_by(lua, |text| {
            let unknown = || {
                Complaint::unknown(what, text, names.iter().copied(), &format!("use {}", names.join(", ")))
            };
            names.iter().copied().find(|name| *name == text).ok_or_else(unknown)
        })
    }

    /// Reads what can be shown to a player.
    pub fn text(&self, lua: &Lua) -> Result<Text> {
        texts::wording_of(lua, self).map(texts::Wording::into_text)
    }

    pub fn function(&self) -> Result<Function> {
        self.value.as_function().cloned().ok_or_else(|| self.is_not("a function"))
    }

    pub fn table(&self) -> Result<Table> {
        self.value.as_table().cloned().ok_or_else(|| self.is_not("a table"))
    }

    pub fn object<T: Class>(&self) -> Result<T> {
        object::contents(&self.value).ok_or_else(|| self.is_not(&format!("a {}", T::NAME)))
    }

    /// Returns the members of a list.
    pub fn list(&self, lua: &Lua) -> Result<Vec<Argument>> {
        let table = self.value.as_table().ok_or_else(|| self.is_not("a list"))?;
        let member = |value: Result<Value>| charge(lua, 20).and(value).map(|value| self.with(value));
        table.sequence_values().map(member).collect()
    }

    /// Returns the keys and values of a table, in the order of its keys.
    pub fn pairs(&self, lua: &Lua) -> Result<Vec<(Argument, Argument)>> {
        let table = self.table()?;
        let pair = |key: Value| Ok((self.with(key.clone()), self.with(table.raw_get(key)?)));
        sorted_keys(lua, &table)?.into_iter().map(pair).collect()
    }

    /// Returns a part of this argument, for which errors name the whole.
    pub fn with(&self, value: Value) -> Argument {
        Argument { function: self.function, role: self.role, value }
    }

    /// Reads a table that has only these keys. Nil counts as an empty table.
    pub fn options(&self, lua: &Lua, known: &[&str]) -> Result<Options> {
        let table = self.optional(Argument::table)?;
        let keys = table.as_ref().map_or(Ok(Vec::new()), |table| sorted_keys(lua, table))?;
        for key in keys {
            let key = key.as_string().map(|key| key.to_string_lossy()).unwrap_or_else(|| "[1]".into());
            if !known.contains(&key.as_str()) {
                let choices = format!("use {}", known.join(", "));
                let suggestion = Complaint::unknown("", &key, known.iter().copied(), &choices).suggestion;
                return Err(Error::runtime(format!(
                    "`{}` has no option `{key}`; {suggestion}",
                    self.function
                )));
            }
        }
        Ok(Options { function: self.function, table })
    }
}

/// A table of named arguments.
pub(crate) struct Options {
    function: &'static str,
    table: Option<Table>,
}

impl Options {
    /// Returns an option, which is nil if it is left out.
    pub fn get(&self, key: &'static str) -> Argument {
        let value = self.table.as_ref().and_then(|table| table.raw_get(key).ok()).unwrap_or_default();
        Argument::of_key(self.function, key, value)
    }
}
