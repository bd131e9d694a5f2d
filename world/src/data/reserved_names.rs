//! Names that only staff may give a character, from `seed-data/reserved-names.csv`.

use std::ops::Range;

use devias_protocol::Name;

use super::GameData;
use crate::seed::{Complaint, Field, Record, Seed};

/// Where in a name a reserved word counts.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Position {
    #[default]
    Whole,
    /// Set off by capitals or digits, as GM is in `GMPedro`, `PedroGM` and `xGMx`.
    Word,
    Start,
    End,
    Anywhere,
}

const POSITIONS: [(Position, &str); 5] = [
    (Position::Whole, "whole"),
    (Position::Word, "word"),
    (Position::Start, "start"),
    (Position::End, "end"),
    (Position::Anywhere, "anywhere"),
];

/// Letters in lower case, with those that look alike made the same: `Adm1n` and `Admln` both become `admin`.
#[derive(Default)]
struct Letters(Vec<u8>);

impl Letters {
    fn of(text: &str) -> Letters {
        let plain = |byte: u8| match byte.to_ascii_lowercase() {
            b'0' => b'o',
            b'1' | b'l' => b'i',
            b'3' => b'e',
            b'4' => b'a',
            b'5' => b's',
            b'7' => b't',
            other => other,
        };
        Letters(text.bytes().map(plain).collect())
    }

    fn places_in(&self, name: &Letters) -> impl Iterator<Item = Range<usize>> {
        let starts = (0..name.0.len()).filter(|start| name.0[*start..].starts_with(&self.0));
        starts.map(|start| start..start + self.0.len())
    }
}

impl Field for Letters {
    fn parse(text: &str) -> Result<Letters, Complaint> {
        if text.len() <= Name::MAX && text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
            return Ok(Letters::of(text));
        }
        Err(Complaint::new(
            format!("no character's name can hold \"{text}\""),
            "write up to 10 letters or digits, without accents",
        ))
    }
}

/// Returns whether one word ends and another begins before the byte `at`.
fn is_word_break(name: &[u8], at: usize) -> bool {
    if at == 0 || at == name.len() {
        return true;
    }
    let is_capital = |at: usize| name[at].is_ascii_uppercase();
    let is_small = |at: usize| name.get(at).is_some_and(u8::is_ascii_lowercase);
    let begins_or_ends_digits = name[at - 1].is_ascii_digit() != name[at].is_ascii_digit();
    let begins_with_a_capital = is_capital(at) && (is_small(at - 1) || is_small(at + 1));
    let follows_capitals = at >= 2 && is_capital(at - 2) && is_capital(at - 1) && is_small(at);
    begins_or_ends_digits || begins_with_a_capital || follows_capitals
}

struct Reservation {
    word: Letters,
    position: Position,
    /// Harmless words that the reserved one may be part of.
    except: Vec<Letters>,
}

impl Reservation {
    fn read(row: &Record) -> Reservation {
        Reservation {
            word: row.get("word"),
            position: row.get_as("where", POSITIONS),
            except: row.list("except"),
        }
    }

    fn forbids(&self, name: &str) -> bool {
        let letters = Letters::of(name);
        let counts = |place: &Range<usize>| match self.position {
            Position::Whole => place.len() == name.len(),
            Position::Word => [place.start, place.end].iter().all(|at| is_word_break(name.as_bytes(), *at)),
            Position::Start => place.start == 0,
            Position::End => place.end == name.len(),
            Position::Anywhere => true,
        };
        let is_excepted = |place: &Range<usize>| {
            let mut harmless = self.except.iter().flat_map(|word| word.places_in(&letters));
            harmless.any(|other| other.start < place.end && place.start < other.end)
        };
        self.word.places_in(&letters).any(|place| counts(&place) && !is_excepted(&place))
    }
}

impl GameData {
    /// Returns whether only staff may have this name, as a character's or as a display name.
    pub fn is_reserved_name(&self, name: Name) -> bool {
        self.reserved_names.contains(name)
    }
}

/// The words that only staff may use in a character's name.
pub(crate) struct ReservedNames(Vec<Reservation>);

impl ReservedNames {
    /// Reads `reserved-names.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed) -> ReservedNames {
        ReservedNames(
            seed.tables("seed-data/reserved-names.csv", "word").iter().map(Reservation::read).collect(),
        )
    }

    /// Returns whether a name is reserved for staff. Letters and digits that look alike count as the same.
    pub fn contains(&self, name: Name) -> bool {
        self.0.iter().any(|reservation| reservation.forbids(name.as_str()))
    }
}
