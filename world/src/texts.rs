//! What the server says to players. The words are seed data, in `seed-data/texts/`.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::civil::Weekday;

use crate::seed::{Complaint, Seed};

/// A text's key and the values for its `{placeholders}`. Made by [`text!`](crate::text).
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text {
    /// The file's name, a point, and the key in that file.
    pub key: &'static str,
    /// By placeholder.
    pub values: Vec<(&'static str, String)>,
}

/// Names a text. `text!("gaion.no_scraps", needed = 5)` is the key `no_scraps` of `seed-data/texts/gaion.toml`.
#[macro_export]
macro_rules! text {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Text { key: $key, values: vec![$((stringify!($name), $value.to_string())),*] }
    };
}

/// Writes a number as `1,000,000`.
#[derive(Debug, Clone, Copy)]
pub struct Thousands(pub u64);

impl std::fmt::Display for Thousands {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.0 / 1000 {
            0 => write!(f, "{}", self.0),
            thousands => write!(f, "{},{:03}", Thousands(thousands), self.0 % 1000),
        }
    }
}

impl Text {
    /// A name, a number, or words from seed data.
    pub fn plain(words: impl ToString) -> Text {
        text!("core.plain", words = words)
    }

    /// A length of time, rounded up to a unit that suits it.
    pub fn span(time: Duration) -> Text {
        let seconds = time.as_millis().div_ceil(1000);
        match seconds.div_ceil(60) {
            0..=2 => text!("core.seconds", seconds = seconds),
            minutes @ 3..60 => text!("core.minutes", minutes = minutes),
            minutes => text!("core.hours", hours = minutes / 60, minutes = minutes % 60),
        }
    }
}

impl From<Weekday> for Text {
    fn from(day: Weekday) -> Text {
        match day {
            Weekday::Monday => text!("core.monday"),
            Weekday::Tuesday => text!("core.tuesday"),
            Weekday::Wednesday => text!("core.wednesday"),
            Weekday::Thursday => text!("core.thursday"),
            Weekday::Friday => text!("core.friday"),
            Weekday::Saturday => text!("core.saturday"),
            Weekday::Sunday => text!("core.sunday"),
        }
    }
}

/// The words of all texts.
#[derive(Debug, Default)]
pub struct Texts(BTreeMap<String, String>);

fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0))
}

impl Texts {
    /// An admin's file replaces single texts, so it keeps working when an upgrade adds more.
    pub(crate) fn load(seed: &Seed) -> Texts {
        const FOLDER: &str = "seed-data/texts";
        let mut texts = BTreeMap::new();
        for path in seed.documents_in(FOLDER) {
            let Some(shipped) = seed.built_in_document(&path) else { continue };
            let shipped: BTreeMap<String, String> = shipped.into_pairs(|_, _| Ok(())).into_iter().collect();
            let edited = seed.document(&path).into_pairs(|key, template: &String| {
                let unknown =
                    || Complaint::unknown("text", key, shipped.keys().map(String::as_str), "remove it");
                let original = shipped.get(key).ok_or_else(unknown)?;
                match placeholders(template).find(|name| !placeholders(original).any(|known| known == *name))
                {
                    Some(name) => {
                        Err(Complaint::unknown("placeholder", name, placeholders(original), "remove it"))
                    }
                    None => Ok(()),
                }
            });
            let file = &path[FOLDER.len() + 1..path.len() - ".toml".len()];
            texts.extend(
                shipped.into_iter().chain(edited).map(|(key, words)| (format!("{file}.{key}"), words)),
            );
        }
        Texts(texts)
    }

    /// A length of time, for use inside another text.
    pub fn span(&self, time: Duration) -> String {
        self.render(&Text::span(time))
    }

    /// Whether a key such as `core.too_far` has words.
    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    /// Values are put in once, so braces in a player's words stay braces. An unknown key shows as itself.
    pub fn render(&self, text: &Text) -> String {
        let Some(template) = self.0.get(text.key) else { return text.key.to_owned() };
        let mut pieces = template.split('{');
        let mut words = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let filled = piece.split_once('}').and_then(|(name, rest)| {
                text.values.iter().find(|(known, _)| *known == name).map(|(_, value)| [value.as_str(), rest])
            });
            words.extend(filled.unwrap_or(["{", piece]));
        }
        words.replace(char::is_control, " ")
    }
}
