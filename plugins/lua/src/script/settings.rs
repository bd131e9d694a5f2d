//! A game's own keys in seed data. Each has the type of the value that the script gives it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use devias_world::GameData;
use devias_world::protocol::{MonsterKind, Rect};
use devias_world::seed::{Complaint, Field, Parser, Record};
use serde_json::Value as Json;

use super::declarations::Table;
use super::names::Subject;
use super::{lasting, seed_key};

/// The whole numbers that the settings of each name may be, however deep they lie.
pub(crate) type Ranges = BTreeMap<String, RangeInclusive<i32>>;

/// Returns the monsters that the settings name, each once.
pub(crate) fn monsters_in(settings: &Table, data: &GameData) -> Vec<MonsterKind> {
    fn collect(key: &str, value: &Json, data: &GameData, found: &mut Vec<MonsterKind>) {
        match value {
            Json::Object(table) => table.iter().for_each(|(key, value)| collect(key, value, data, found)),
            Json::Array(members) => members.iter().for_each(|member| collect(key, member, data, found)),
            Json::String(name) if Subject::of_key(&seed_key(key)) == Some(Subject::Monster) => {
                let kind = data.monsters.parse(name).ok().filter(|kind| !found.contains(kind));
                found.extend(kind);
            }
            _ => {}
        }
    }
    let mut found = Vec::new();
    for (key, value) in settings {
        collect(key, value, data, &mut found);
    }
    found
}

/// Reads each key that `defaults` has. What the record leaves out keeps its default.
pub(crate) fn read_settings(record: &Record, defaults: &Table, ranges: &Ranges, data: &GameData) -> Table {
    read_table(record, defaults, defaults, ranges, data)
}

/// `shape` has a value for each key, to show its type.
fn read_table(record: &Record, shape: &Table, defaults: &Table, ranges: &Ranges, data: &GameData) -> Table {
    let mut settings = Table::new();
    for (name, example) in shape {
        let key = lasting(&seed_key(name));
        let setting =
            |example| Setting { example, subject: Subject::of_key(key), range: ranges.get(name), data };
        let value = match example {
            Json::Object(inner) => {
                let inner_defaults =
                    defaults.get(name).and_then(Json::as_object).cloned().unwrap_or_default();
                Some(read_table(&record.section(key), inner, &inner_defaults, ranges, data).into())
            }
            _ if !record.has(key) => defaults.get(name).map(|default| converted(default, key, data)),
            Json::Array(examples) if examples.iter().any(Json::is_object) => {
                let rows = examples.iter().rev().filter_map(Json::as_object);
                let shape: Table = rows.flat_map(Table::clone).collect();
                let read = |row| Json::from(read_table(row, &shape, &Table::new(), ranges, data));
                Some(record.sections(key).iter().map(read).collect())
            }
            Json::Array(examples) => {
                let example = examples.iter().find(|it| it.is_f64()).or(examples.first());
                Some(record.list_as(key, setting(example.unwrap_or(&Json::Null))).into())
            }
            single => record.optional_as(key, setting(single)),
        };
        settings.extend(value.map(|value| (name.clone(), value)));
    }
    settings
}

/// Returns a default as it would be read from a file, with its lengths of time in seconds.
fn converted(default: &Json, key: &str, data: &GameData) -> Json {
    match default {
        Json::Array(members) => members.iter().map(|member| converted(member, key, data)).collect(),
        Json::Object(table) => {
            table.iter().map(|(key, value)| (key.clone(), converted(value, key, data))).collect()
        }
        Json::String(text) => {
            let setting = Setting { example: default, subject: Subject::of_key(key), range: None, data };
            setting.find(text).unwrap_or_else(|| default.clone())
        }
        other => other.clone(),
    }
}

/// Reads a single value of the same type as an example.
struct Setting<'a> {
    example: &'a Json,
    subject: Option<Subject>,
    range: Option<&'a RangeInclusive<i32>>,
    data: &'a GameData,
}

impl Parser for Setting<'_> {
    type Value = Json;

    fn parse(&self, text: &str) -> Result<Json, Complaint> {
        Ok(match self.example {
            Json::Bool(_) => <bool as Field>::parse(text)?.into(),
            Json::Number(number) if number.is_f64() => <f64 as Field>::parse(text)?.into(),
            Json::Number(_) if let Some(range) = self.range => range.parse(text)?.into(),
            Json::Number(_) => <i32 as Field>::parse(text)?.into(),
            _ if let Some(subject) = self.subject => subject.check(text, self.data).map(|()| text.into())?,
            Json::String(example) if Duration::parse(example).is_ok() => match Duration::parse(text)? {
                time if time.subsec_nanos() == 0 => time.as_secs().into(),
                time => time.as_secs_f64().into(),
            },
            Json::String(example) if example.contains(',') && <Rect as Field>::parse(example).is_ok() => {
                <Rect as Field>::parse(text).map(|_| text)?.into()
            }
            _ => text.into(),
        })
    }
}
