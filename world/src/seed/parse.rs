//! From text to typed values, for seed files and for the arguments of chat commands.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Duration;

use devias_protocol::{Attribute, Direction, NpcWindow, Rect, Tile, Zen};
use jiff::civil::{DateTime, Weekday};
use jiff::{Span, SpanRelativeTo};

use super::Complaint;
use super::finding::{did_you_mean, quoted};

/// A type that can be read from text by itself.
pub trait Field: Sized {
    /// The text has been trimmed, and is not empty.
    fn parse(text: &str) -> Result<Self, Complaint>;
}

/// Reads text with some knowledge: a range of numbers, an array of `(value, name)` choices, or a catalogue.
pub trait Parser {
    /// What it reads.
    type Value;

    /// The text has been trimmed, and is not empty.
    fn parse(&self, text: &str) -> Result<Self::Value, Complaint>;

    /// The same without a complaint, whose suggestion may take long to find.
    fn find(&self, text: &str) -> Option<Self::Value> {
        self.parse(text).ok()
    }
}

impl<P: Parser> Parser for &P {
    type Value = P::Value;

    fn parse(&self, text: &str) -> Result<P::Value, Complaint> {
        (**self).parse(text)
    }

    fn find(&self, text: &str) -> Option<P::Value> {
        P::find(self, text)
    }
}

pub(crate) struct Plain<T>(PhantomData<T>);

impl<T> Plain<T> {
    pub fn new() -> Plain<T> {
        Plain(PhantomData)
    }
}

impl<T: Field> Parser for Plain<T> {
    type Value = T;

    fn parse(&self, text: &str) -> Result<T, Complaint> {
        T::parse(text)
    }
}

/// Names are compared by their letters and digits alone.
fn essence(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

impl<T: Copy, const N: usize> Parser for [(T, &str); N] {
    type Value = T;

    fn parse(&self, text: &str) -> Result<T, Complaint> {
        let wanted = essence(text);
        self.iter().find(|(_, name)| essence(name) == wanted).map(|(value, _)| *value).ok_or_else(|| {
            let names = self.map(|(_, name)| name);
            let suggestion =
                did_you_mean(text, names.into_iter()).unwrap_or_else(|| format!("use {}", names.join(", ")));
            Complaint::new(format!("{} is not one of the choices", quoted(text)), suggestion)
        })
    }
}

/// Finds things by name, without regard to case, spaces or punctuation.
#[derive(Debug, Clone, PartialEq)]
pub struct NameIndex<K> {
    what: &'static str,
    /// Where the admin can look names up.
    source: &'static str,
    /// No key where two things share the name.
    names: BTreeMap<String, (String, Option<K>)>,
}

impl<K: Copy> NameIndex<K> {
    /// `what` is the things' noun, and `source` is where admins can look them up.
    pub fn new(what: &'static str, source: &'static str) -> NameIndex<K> {
        NameIndex { what, source, names: BTreeMap::new() }
    }

    /// False if the name was taken. If that was by another key, it then finds neither.
    pub fn add(&mut self, name: &str, key: K) -> bool
    where
        K: PartialEq,
    {
        let mut is_new = false;
        let (_, known) = self.names.entry(essence(name)).or_insert_with(|| {
            is_new = true;
            (name.to_owned(), Some(key))
        });
        known.take_if(|known| *known != key);
        is_new
    }

    /// With the most similar name as its suggestion.
    pub fn unknown(&self, text: &str) -> Complaint {
        let known = self.names.values().map(|(name, _)| name.as_str());
        Complaint::unknown(self.what, text, known, &format!("see {}", self.source))
    }

    /// Takes `by_number` if the text was a number, and looks it up as a name otherwise.
    pub(crate) fn by_number_or_name(&self, text: &str, by_number: Option<Option<K>>) -> Result<K, Complaint> {
        match by_number {
            Some(found) => found.ok_or_else(|| self.unknown(text)),
            None => self.parse(text),
        }
    }
}

impl<K: Copy> Parser for NameIndex<K> {
    type Value = K;

    fn parse(&self, text: &str) -> Result<K, Complaint> {
        let (_, key) = self.names.get(&essence(text)).ok_or_else(|| self.unknown(text))?;
        key.ok_or_else(|| {
            Complaint::new(
                format!("more than one {} is called {}", self.what, quoted(text)),
                "use its number",
            )
        })
    }

    fn find(&self, text: &str) -> Option<K> {
        self.names.get(&essence(text))?.1
    }
}

impl Field for String {
    fn parse(text: &str) -> Result<String, Complaint> {
        Ok(text.to_owned())
    }
}

impl Field for bool {
    fn parse(text: &str) -> Result<bool, Complaint> {
        match text.to_lowercase().as_str() {
            "yes" | "y" | "true" | "on" | "1" | "x" => Ok(true),
            "no" | "n" | "false" | "off" | "0" => Ok(false),
            _ => Err(Complaint::new(format!("{} is neither yes nor no", quoted(text)), "write yes or no")),
        }
    }
}

impl Field for Duration {
    fn parse(text: &str) -> Result<Duration, Complaint> {
        const LONGEST: Duration = Duration::from_secs(366 * 24 * 60 * 60);
        let span = text.to_lowercase().parse::<Span>().ok();
        let time = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
        let time = time.and_then(|time| Duration::try_from(time).ok());
        time.filter(|time| *time <= LONGEST).ok_or_else(|| {
            let problem = format!("{} is not a length of time of up to a year", quoted(text));
            Complaint::new(problem, "write it like \"500ms\", \"60s\", \"10m\", \"24h\" or \"7d\"")
        })
    }
}

impl Field for DateTime {
    fn parse(text: &str) -> Result<DateTime, Complaint> {
        let wrong = |_| {
            Complaint::new(
                format!("{} is not a date and time", quoted(text)),
                "write it like 2027-01-05T20:00",
            )
        };
        text.parse().map_err(wrong)
    }
}

impl Field for Weekday {
    fn parse(text: &str) -> Result<Weekday, Complaint> {
        use Weekday::*;
        let days = [
            (Monday, "monday"),
            (Tuesday, "tuesday"),
            (Wednesday, "wednesday"),
            (Thursday, "thursday"),
            (Friday, "friday"),
            (Saturday, "saturday"),
            (Sunday, "sunday"),
        ];
        days.parse(text)
    }
}

impl Field for Rect {
    /// `x1,y1-x2,y2`, or `x,y` for a single tile.
    fn parse(text: &str) -> Result<Rect, Complaint> {
        let tile = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(Tile::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
        };
        let (first, last) = text.split_once(['-', '\u{2013}']).unwrap_or((text, text));
        tile(first).zip(tile(last)).map(|(a, b)| Rect::new(a, b)).ok_or_else(|| {
            Complaint::new(
                format!("{} is not an area", quoted(text)),
                "write \"x,y\" or \"x1,y1-x2,y2\" with 0 to 255",
            )
        })
    }
}

impl Field for Tile {
    fn parse(text: &str) -> Result<Tile, Complaint> {
        let area = Rect::parse(text).ok().filter(|area| area.min() == area.max());
        area.map(Rect::min).ok_or_else(|| {
            Complaint::new(format!("{} is not a tile", quoted(text)), "write \"x,y\" with 0 to 255")
        })
    }
}

impl Field for Direction {
    fn parse(text: &str) -> Result<Direction, Complaint> {
        (0..=7u8).parse(text).map(Direction::new)
    }
}

impl Field for Zen {
    fn parse(text: &str) -> Result<Zen, Complaint> {
        (0..=Zen::MAX.0).parse(text).map(Zen)
    }
}

impl Field for NpcWindow {
    fn parse(text: &str) -> Result<NpcWindow, Complaint> {
        NpcWindow::NAMES.parse(text)
    }
}

impl Field for Attribute {
    fn parse(text: &str) -> Result<Attribute, Complaint> {
        use Attribute::*;
        [(Strength, "str"), (Agility, "agi"), (Vitality, "vit"), (Energy, "ene"), (Command, "cmd")]
            .parse(text)
    }
}
