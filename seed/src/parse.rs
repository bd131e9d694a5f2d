//! From text to typed values, for seed files and for the arguments of chat commands.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::time::Duration;

use jiff::civil::{DateTime, Weekday};
use jiff::{Span, SpanRelativeTo};

use crate::Complaint;
use crate::finding::{did_you_mean, quoted};

/// A type that can be read from text by itself.
pub trait Field: Sized {
    /// Reads a value from `text`, which has been trimmed and is not empty.
    fn parse(text: &str) -> Result<Self, Complaint>;
}

/// Reads text with some knowledge: a range of numbers, an array of `(value, name)` choices, or a catalogue.
pub trait Parser {
    /// The type of the values that it reads.
    type Value;

    /// Reads a value from `text`, which has been trimmed and is not empty.
    fn parse(&self, text: &str) -> Result<Self::Value, Complaint>;

    /// Like [`parse`](Self::parse), but without a complaint, whose suggestion may take long to find.
    fn find(&self, text: &str) -> Option<Self::Value> {
        self.parse(text).ok()
    }

    /// Divides a CSV cell that holds a list into its values. With `None`, the default, each word is one.
    fn split(&self, _cell: &str) -> Option<Vec<String>> {
        None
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

    fn split(&self, cell: &str) -> Option<Vec<String>> {
        P::split(self, cell)
    }
}

/// The [`Parser`] that reads a [`Field`] type, for a function that takes only parsers.
pub struct Plain<T>(PhantomData<T>);

impl<T> Default for Plain<T> {
    fn default() -> Plain<T> {
        Plain::new()
    }
}

impl<T> Plain<T> {
    /// Makes the parser for `T`.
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
pub(crate) fn essence(name: &str) -> String {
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
    /// The noun for one of the things.
    what: &'static str,
    /// Where the admin can look names up.
    source: &'static str,
    /// Each name as it was written and its key, by the name's essence. A name that two things share has no key.
    names: BTreeMap<String, (String, Option<K>)>,
    /// Earlier names, by their essence. They count only if nothing has that name now.
    former_names: BTreeMap<String, K>,
}

impl<K: Copy> NameIndex<K> {
    /// Makes an empty index. `what` is the things' noun, and `source` is where admins can look them up.
    pub fn new(what: &'static str, source: &'static str) -> NameIndex<K> {
        NameIndex { what, source, names: BTreeMap::new(), former_names: BTreeMap::new() }
    }

    /// Lets a thing also be found by a name that it had before, such as one that a patch has
    /// [replaced](crate::Record::replaced).
    pub fn add_former(&mut self, name: Option<&str>, key: K) {
        self.former_names.extend(name.map(|name| (essence(name), key)));
    }

    /// Adds a name, and returns whether it is new. A name that was added with two different keys finds neither.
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

    /// Complains that nothing is called `text`, and suggests the most similar name.
    pub fn unknown(&self, text: &str) -> Complaint {
        let known = self.names.values().map(|(name, _)| name.as_str());
        Complaint::unknown(self.what, text, known, &format!("see {}", self.source))
    }

    /// Finds a thing that may also be written as its number.
    ///
    /// `by_number` is `None` if `text` is not a number, and otherwise holds what the caller found under that number.
    pub fn by_number_or_name(&self, text: &str, by_number: Option<Option<K>>) -> Result<K, Complaint> {
        match by_number {
            Some(found) => found.ok_or_else(|| self.unknown(text)),
            None => self.parse(text),
        }
    }
}

impl<K: Copy> Parser for NameIndex<K> {
    type Value = K;

    fn parse(&self, text: &str) -> Result<K, Complaint> {
        let Some((_, key)) = self.names.get(&essence(text)) else {
            return self.find(text).ok_or_else(|| self.unknown(text));
        };
        key.ok_or_else(|| {
            Complaint::new(
                format!("more than one {} is called {}", self.what, quoted(text)),
                "use its number",
            )
        })
    }

    fn find(&self, text: &str) -> Option<K> {
        let wanted = essence(text);
        self.names.get(&wanted).map_or_else(|| self.former_names.get(&wanted).copied(), |(_, key)| *key)
    }
}

impl Field for String {
    fn parse(text: &str) -> Result<String, Complaint> {
        Ok(text.to_owned())
    }
}

impl Field for bool {
    fn parse(text: &str) -> Result<bool, Complaint> {
        // A spreadsheet saves a tick in the language of its menus: Portuguese, Spanish, German, French and so on.
        const YES: &str =
            "yes y true on 1 x sim verdadeiro sí si verdadero ja wahr oui vrai vero tak prawda да истина";
        const NO: &str = "no n false off 0 não nao falso nein falsch non faux nie fałsz нет ложь";
        let word = text.to_lowercase();
        let is_among = |words: &str| words.split(' ').any(|known| known == word);
        if is_among(YES) || is_among(NO) {
            Ok(is_among(YES))
        } else {
            Err(Complaint::new(format!("{} is neither yes nor no", quoted(text)), "write yes or no"))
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
