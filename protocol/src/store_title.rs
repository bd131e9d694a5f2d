//! The words over a personal store.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::CodePage;
use crate::text::until_zero;

/// The title of a personal store. It has no control characters and no spaces at its ends, and may be empty.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct StoreTitle([u8; StoreTitle::MOST_BYTES]);

impl StoreTitle {
    /// The most characters in a title. With its terminator it fills the packets' field.
    pub const MAX: usize = 35;
    pub(crate) const FIELD: usize = Self::MAX + 1;
    /// One byte of a code page takes up to three in UTF-8.
    const MOST_BYTES: usize = 3 * Self::MAX;

    /// Drops control characters, and what is past [`StoreTitle::MAX`] characters.
    pub fn new(text: &str) -> StoreTitle {
        let printable: String = text.chars().filter(|character| !character.is_control()).collect();
        let start: String = printable.trim_start().chars().take(Self::MAX).collect();
        let kept = start[..start.floor_char_boundary(Self::MOST_BYTES)].trim_end();
        let mut bytes = [0; Self::MOST_BYTES];
        bytes[..kept.len()].copy_from_slice(kept.as_bytes());
        StoreTitle(bytes)
    }

    pub(crate) fn from_field(field: &[u8], code_page: CodePage) -> StoreTitle {
        let field = &field[..field.len().min(Self::FIELD)];
        // A client cuts a long title after a number of bytes, which may be in the middle of a character.
        StoreTitle::new(code_page.decode(until_zero(field)).trim_end_matches(char::REPLACEMENT_CHARACTER))
    }

    /// Returns as many whole characters as the field holds, followed by zeros.
    pub(crate) fn field(&self, code_page: CodePage) -> [u8; Self::FIELD] {
        let encoded = code_page.encode(self.text(), Self::MAX);
        std::array::from_fn(|at| encoded.get(at).copied().unwrap_or(0))
    }

    /// Returns the title as it was typed.
    pub fn text(&self) -> &str {
        str::from_utf8(until_zero(&self.0)).unwrap_or_default()
    }
}

impl From<String> for StoreTitle {
    fn from(text: String) -> StoreTitle {
        StoreTitle::new(&text)
    }
}

impl From<StoreTitle> for String {
    fn from(title: StoreTitle) -> String {
        title.text().into()
    }
}

impl fmt::Debug for StoreTitle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
