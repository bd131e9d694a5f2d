//! How a text is saved. Stores hold these forms, so add to them but change none.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, MapId, MonsterKind, Zen};
use jiff::civil::DateTime;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Content, Text};

/// Stands before the JSON in a column. Version 0.1.0 saved finished words there, from which it had removed all control
/// characters, so none of them starts like this.
const JSON_MARK: char = '\u{1e}';

/// For example `{"key":"core.gift","with":{"item":{"item":[14,13]}}}`. Plain words are a string, as in 0.1.0.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Saved {
    Join(Vec<Text>, Text),
    Amount(u64),
    Zen(u32),
    Seconds(u64),
    Time(DateTime),
    Item(u8, u16),
    Monster(u16),
    Map(u8),
    Phrase(String),
    #[serde(untagged)]
    Words(String),
    #[serde(untagged)]
    Number(i64),
    #[serde(untagged)]
    Keyed {
        key: String,
        #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
        with: BTreeMap<String, Text>,
    },
}

impl Serialize for Text {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // `Saved` has untagged variants, which a compact binary format such as a journal's cannot read back.
        if !serializer.is_human_readable() {
            return self.to_column().serialize(serializer);
        }
        let saved = match &self.0 {
            Content::Keyed(keyed) => Saved::Keyed {
                key: keyed.key.to_string(),
                with: keyed.arguments.iter().map(|(name, value)| (name.to_string(), value.clone())).collect(),
            },
            Content::Joined(joined) => Saved::Join(joined.parts.clone(), joined.separator.clone()),
            Content::Words(words) => Saved::Words(words.to_string()),
            Content::Phrase(english) => Saved::Phrase(english.to_string()),
            Content::Number(number) => Saved::Number(*number),
            Content::Amount(amount) => Saved::Amount(*amount),
            Content::Zen(zen) => Saved::Zen(zen.0),
            Content::Seconds(seconds) => Saved::Seconds(*seconds),
            Content::Time(time) => Saved::Time(*time),
            Content::Item(kind) => Saved::Item(kind.group, kind.number),
            Content::Monster(kind) => Saved::Monster(kind.0),
            Content::Map(map) => Saved::Map(map.0),
        };
        saved.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Text {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Text, D::Error> {
        if !deserializer.is_human_readable() {
            return Ok(Text::from_column(&String::deserialize(deserializer)?));
        }
        Ok(match Saved::deserialize(deserializer)? {
            Saved::Keyed { key, with } => {
                let arguments = with.into_iter().map(|(name, value)| (name.into(), value));
                Text::from_key(key.into(), arguments.collect())
            }
            Saved::Join(parts, separator) => Text::join(parts, separator),
            Saved::Words(words) => words.into(),
            Saved::Phrase(english) => Text::phrase(english),
            Saved::Number(number) => Text(Content::Number(number)),
            Saved::Amount(amount) => Text(Content::Amount(amount)),
            Saved::Zen(zen) => Text(Content::Zen(Zen(zen))),
            Saved::Seconds(seconds) => Text(Content::Seconds(seconds)),
            Saved::Time(time) => Text::time(time),
            Saved::Item(group, number) => Text(Content::Item(ItemKind { group, number })),
            Saved::Monster(kind) => Text(Content::Monster(MonsterKind(kind))),
            Saved::Map(map) => Text(Content::Map(MapId(map))),
        })
    }
}

impl Text {
    /// Returns what a store keeps in a column of text: plain words as they are, and anything else as marked JSON.
    pub fn to_column(&self) -> String {
        match &self.0 {
            Content::Words(words) if !words.starts_with(JSON_MARK) => words.to_string(),
            _ => {
                let json = serde_json::to_string(self).expect("a saved text has only strings as keys");
                format!("{JSON_MARK}{json}")
            }
        }
    }

    /// Reads what [`to_column`](Self::to_column) or version 0.1.0 wrote. Damaged JSON reads as plain words, since a
    /// bad note is no reason to withhold a delivery.
    pub fn from_column(column: &str) -> Text {
        let parsed = column.strip_prefix(JSON_MARK).and_then(|json| serde_json::from_str(json).ok());
        parsed.unwrap_or_else(|| column.into())
    }
}
