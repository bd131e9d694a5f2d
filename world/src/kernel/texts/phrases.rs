//! Translations of words that have no key, such as a mini-game's name. They are found by their English.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::template::{Piece, fixed_words, pieces, placeholders};
use crate::seed::Seed;

/// The rows of one language's `phrases.csv`.
#[derive(Debug, Default)]
pub(super) struct Phrases {
    translations: BTreeMap<String, String>,
    /// The English phrases that have placeholders, with those that have the most fixed words first.
    patterns: Vec<String>,
}

impl Phrases {
    /// Adds the rows of a file. Mistakes are reported to `seed`.
    pub fn read(&mut self, seed: &Seed, path: &str) {
        for row in seed.table(path, "english") {
            let english: String = row.get("english");
            let translation: String = row.get("translation");
            for used in placeholders(&translation) {
                row.require(
                    placeholders(&english).any(|known| known.0 == used.0),
                    "translation",
                    format!("the English phrase has no placeholder {{{}}}", used.0),
                    "use only those that it has",
                );
            }
            let is_pattern = placeholders(&english).next().is_some();
            let is_new = self.translations.insert(english.clone(), translation).is_none();
            row.require(is_new, "english", "this phrase is translated twice", "remove one of the rows");
            if is_pattern {
                self.patterns.push(english);
            }
        }
        self.patterns.sort_by_cached_key(|pattern| {
            std::cmp::Reverse(fixed_words(pattern).map(str::len).sum::<usize>())
        });
    }

    pub fn translate(&self, english: &str) -> Option<Cow<'_, str>> {
        if let Some(translation) = self.translations.get(english) {
            return Some(translation.as_str().into());
        }
        self.patterns.iter().find_map(|pattern| {
            let values = values_in(english, pattern)?;
            let filled = pieces(&self.translations[pattern]).map(|piece| match piece {
                Piece::Words(words) => words,
                Piece::Placeholder(used) => values.get(used.0).copied().unwrap_or_default(),
            });
            Some(filled.collect::<String>().into())
        })
    }
}

/// Returns what `words` have in the place of each of the pattern's placeholders, or `None` if they do not fit it.
fn values_in<'t>(words: &'t str, pattern: &'t str) -> Option<BTreeMap<&'t str, &'t str>> {
    let mut values = BTreeMap::new();
    let mut rest = words;
    let mut open = None;
    let mut pieces = pieces(pattern).peekable();
    while let Some(piece) = pieces.next() {
        match (piece, open.take()) {
            (Piece::Placeholder(placeholder), _) => open = Some(placeholder.0),
            (Piece::Words(fixed), None) => rest = rest.strip_prefix(fixed)?,
            (Piece::Words(fixed), Some(name)) => {
                let is_last = pieces.peek().is_none();
                let (value, after) =
                    if is_last { (rest.strip_suffix(fixed)?, "") } else { rest.split_once(fixed)? };
                values.insert(name, value);
                rest = after;
            }
        }
    }
    rest.is_empty().then_some(values)
}
