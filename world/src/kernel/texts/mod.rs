//! What the server says to players. A [`Text`] stays a key with typed arguments until it leaves the channel, and only
//! then do [`Texts`] turn it into words. The words are seed data, in `seed-data/texts/`.

mod arguments;
mod catalogue;
mod checks;
mod language;
mod phrases;
mod saved;
mod template;
mod words;

pub use arguments::{AsWords, MacroArgument, Thousands, ToText};
pub(crate) use catalogue::Names;
pub use language::Language;
pub use words::Texts;

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemKind, MapId, MonsterKind, Zen};
use jiff::civil::DateTime;

use crate::seed::{Complaint, Field};

/// Something to say, which has no words yet. Make one with [`text!`](crate::text).
///
/// A clone shares its contents, so it is cheap. A text can be part of a plugin's saved state: the key and the arguments
/// are saved, nested up to 30 deep, and a saved string reads as plain words.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text(Content);

/// A key, or the name of a placeholder. It is owned only in a text that was read from the store.
type Label = Cow<'static, str>;

#[derive(Debug, Clone, PartialEq, Eq)]
enum Content {
    Keyed(Arc<Keyed>),
    Joined(Arc<Joined>),
    /// Words of a user or an admin, which are never looked up or filled in.
    Words(Arc<str>),
    /// English words from seed data or from code, which a language's `phrases.csv` may translate.
    Phrase(Arc<str>),
    Number(i64),
    /// A number that is written with separators.
    Amount(u64),
    Zen(Zen),
    /// A length of time, already rounded as it will be shown.
    Seconds(u64),
    Time(DateTime),
    Item(ItemKind),
    Monster(MonsterKind),
    Map(MapId),
}

#[derive(Debug, PartialEq, Eq)]
struct Keyed {
    key: Label,
    /// Sorted by name, so that a text is equal to itself after it was saved.
    arguments: Vec<(Label, Text)>,
}

impl Keyed {
    fn argument(&self, name: &str) -> Option<&Text> {
        self.arguments.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }
}

#[derive(Debug, PartialEq, Eq)]
struct Joined {
    parts: Vec<Text>,
    separator: Text,
}

/// Names a text. `text!("gaion.no_scraps", needed = 5)` is the key `no_scraps` of `seed-data/texts/gaion.toml`.
///
/// An argument keeps its type if it implements [`ToText`], as numbers, Zen, lengths of time, items, monsters, maps and
/// other texts do. Any other `Display` value becomes plain words. Arguments are only borrowed.
#[macro_export]
macro_rules! text {
    ($key:literal $(, $name:ident = $value:expr)* $(,)?) => {
        $crate::Text::keyed($key, [$((stringify!($name), {
            #[allow(unused_imports)]
            use $crate::AsWords as _;
            $crate::MacroArgument(&$value).argument()
        })),*])
    };
}

impl Text {
    /// A length of time up to this many seconds is shown in seconds, and a longer one in whole minutes.
    const MOST_SECONDS: u64 = 120;
    /// A length of time of more than two days is shown in days and whole hours.
    const MOST_MINUTES: u64 = 48 * 60;

    /// An argument of this name is shown in the place of a key that has no words.
    const OTHERWISE: &str = "otherwise";

    /// Makes the text that [`text!`](crate::text) names.
    #[doc(hidden)]
    pub fn keyed<const N: usize>(key: &'static str, arguments: [(&'static str, Text); N]) -> Text {
        Text::from_key(key.into(), arguments.map(|(name, value)| (name.into(), value)).into())
    }

    fn from_key(key: Label, mut arguments: Vec<(Label, Text)>) -> Text {
        arguments.sort_by(|a, b| a.0.cmp(&b.0));
        Text(Content::Keyed(Arc::new(Keyed { key, arguments })))
    }

    /// Does what [`text!`](crate::text) does, for a key that is not known until the program runs.
    pub fn with_key(key: String, arguments: impl IntoIterator<Item = (&'static str, Text)>) -> Text {
        Text::from_key(key.into(), arguments.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }

    /// Shows English words that have no key, such as a name from seed data. A reader of another language gets their
    /// translation if that language's `phrases.csv` has one. Never use it for what a player wrote.
    pub fn phrase(english: impl AsRef<str>) -> Text {
        Text(Content::Phrase(english.as_ref().into()))
    }

    /// Shows the name of a currency in the form that follows this amount, as in "1 Cookie". The forms are in
    /// `texts/currencies.toml`, and any other currency's name is a [phrase](Self::phrase).
    pub fn currency(name: &str, amount: u64) -> Text {
        let arguments = [("amount", Thousands(amount).to_text()), (Text::OTHERWISE, Text::phrase(name))];
        Text::with_key(format!("currencies.{}", name.to_lowercase()), arguments)
    }

    /// Returns the number that decides a plural. Of several values in a row, it is the first that is a number.
    fn whole_number(&self) -> Option<u64> {
        match &self.0 {
            Content::Number(number) => Some(number.unsigned_abs()),
            Content::Amount(amount) => Some(*amount),
            Content::Zen(zen) => Some(zen.0.into()),
            Content::Words(words) => words.parse().ok(),
            Content::Joined(joined) => joined.parts.iter().find_map(Text::whole_number),
            _ => None,
        }
    }

    /// Shows a name or other words as they are. For a number or an item, use [`ToText::to_text`].
    pub fn plain(words: impl ToString) -> Text {
        text!("core.plain", words = words.to_string())
    }

    /// Shows a length of time, rounded up to a unit that suits it.
    pub fn span(time: Duration) -> Text {
        let seconds = u64::try_from(time.as_millis().div_ceil(1000)).unwrap_or(u64::MAX);
        // Rounding here makes texts equal when they read alike, so that a panel is not sent again for nothing.
        let rounded = match seconds {
            0..=Text::MOST_SECONDS => seconds,
            _ if seconds <= Text::MOST_MINUTES * 60 => seconds.div_ceil(60) * 60,
            _ => seconds.div_ceil(3600).saturating_mul(3600),
        };
        Text(Content::Seconds(rounded))
    }

    /// Shows a length of time as a stopwatch does, such as `7:05`. It is rounded up to a whole second.
    pub fn stopwatch(time: Duration) -> Text {
        let seconds = time.as_millis().div_ceil(1000);
        format!("{}:{:02}", seconds / 60, seconds % 60).into()
    }

    /// Shows an instant by its weekday, date and time of day. `local` is in the [server's zone](crate::Calendar::zone).
    pub fn time(local: DateTime) -> Text {
        Text(Content::Time(local))
    }

    /// Shows several values in a row, with `separator` between them.
    pub fn join(parts: impl IntoIterator<Item: ToText>, separator: impl ToText) -> Text {
        let parts = parts.into_iter().map(|part| part.to_text()).collect();
        Text(Content::Joined(Arc::new(Joined { parts, separator: separator.to_text() })))
    }

    /// Returns the key, such as `core.too_far`, or `None` for a text that is only a value.
    pub fn key(&self) -> Option<&str> {
        match &self.0 {
            Content::Keyed(keyed) => Some(&keyed.key),
            _ => None,
        }
    }

    /// Estimates the bytes that the text holds apart from the value itself.
    pub(crate) fn heap_size(&self) -> usize {
        let whole = |text: &Text| size_of::<Text>() + text.heap_size();
        match &self.0 {
            Content::Keyed(keyed) => {
                keyed.arguments.iter().map(|(_, value)| size_of::<Label>() + whole(value)).sum()
            }
            Content::Joined(joined) => joined.parts.iter().chain([&joined.separator]).map(whole).sum(),
            Content::Words(words) | Content::Phrase(words) => words.len(),
            _ => 0,
        }
    }
}

impl Default for Text {
    /// Returns a text without any words.
    fn default() -> Text {
        Text(Content::Words(Arc::default()))
    }
}

impl From<&str> for Text {
    /// Takes the string as plain words, and never as a key.
    fn from(words: &str) -> Text {
        Text(Content::Words(words.into()))
    }
}

impl From<String> for Text {
    /// Takes the string as plain words, and never as a key.
    fn from(words: String) -> Text {
        Text(Content::Words(words.into()))
    }
}

impl Field for Text {
    /// Takes what the admin wrote as a [phrase](Text::phrase).
    fn parse(words: &str) -> Result<Text, Complaint> {
        Ok(Text::phrase(words))
    }
}
