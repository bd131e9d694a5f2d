//! What players write to each other in the messenger.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::CodePage;
use crate::text::until_zero;

/// A letter's title or text, or a line in a chat room. It has no control characters but the breaks in a letter's text.
///
/// `Debug` prints only its size, so it stays out of logs. It does serialize: a journal writes [`blotted`](Self::blotted).
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PrivateText(String);

impl PrivateText {
    /// The most characters of a letter's title.
    pub const LONGEST_TITLE: usize = 60;
    /// The most characters of a letter's text.
    pub const LONGEST_LETTER: usize = 1000;
    /// The most characters of a line in a chat room.
    pub const LONGEST_LINE: usize = 149;

    /// Makes a letter's title. What is too long is dropped.
    pub fn title(text: &str) -> PrivateText {
        PrivateText::one_line(text, Self::LONGEST_TITLE)
    }

    /// Makes a line for a chat room. What is too long is dropped.
    pub fn line(text: &str) -> PrivateText {
        PrivateText::one_line(text, Self::LONGEST_LINE)
    }

    /// Makes a letter's text. What is too long is dropped.
    pub fn letter(text: &str) -> PrivateText {
        let kept = text.chars().filter(|character| *character == '\n' || !character.is_control());
        PrivateText(kept.take(Self::LONGEST_LETTER).collect())
    }

    fn one_line(text: &str, longest: usize) -> PrivateText {
        PrivateText(text.chars().filter(|character| !character.is_control()).take(longest).collect())
    }

    /// Reads a packet's field, and makes it into text with one of the functions above.
    pub(crate) fn from_field(
        field: &[u8],
        code_page: CodePage,
        make: fn(&str) -> PrivateText,
    ) -> PrivateText {
        make(&code_page.decode(until_zero(field)))
    }

    /// Returns a text of as many bytes that gives nothing away.
    pub fn blotted(&self) -> PrivateText {
        PrivateText("*".repeat(self.0.len()))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for PrivateText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "PrivateText({} bytes)", self.0.len())
    }
}
