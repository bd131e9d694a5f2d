//! Text as the clients can hold it.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use crate::CodePage;

/// A received field ends at its first zero; what follows may be rubbish.
pub(crate) fn until_zero(field: &[u8]) -> &[u8] {
    field.split(|byte| *byte == 0).next().unwrap_or(field)
}

/// A text that is too long for its packet is sent in up to this many. That is enough for a full line of chat in any
/// code page to reach MuMain, where each of its bytes may become three.
pub(crate) const MOST_PARTS: usize = 4;

/// An account's or a character's name: up to ten printable ASCII characters, so it is safe in any log.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Name([u8; Name::MAX]);

impl Name {
    pub const MAX: usize = 10;

    /// `None` if the text is too long or not printable ASCII.
    pub fn new(text: &str) -> Option<Name> {
        let name = Name::from_field(text.as_bytes());
        (name.as_str() == text).then_some(name)
    }

    /// Anything unprintable becomes `?`, which no valid name holds.
    pub(crate) fn from_field(field: &[u8]) -> Name {
        let mut name = [0; Name::MAX];
        for (to, from) in name.iter_mut().zip(until_zero(field)) {
            *to = if (b' '..=b'~').contains(from) { *from } else { b'?' };
        }
        Name(name)
    }

    pub(crate) fn field(&self) -> &[u8] {
        &self.0
    }

    pub fn as_str(&self) -> &str {
        str::from_utf8(until_zero(&self.0)).unwrap_or_default()
    }

    /// Names that differ only in letter case are the same name.
    pub fn lowercase(mut self) -> Name {
        self.0.make_ascii_lowercase();
        self
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Name, D::Error> {
        let text = String::deserialize(deserializer)?;
        Name::new(&text)
            .ok_or_else(|| serde::de::Error::custom("a name is up to ten printable ASCII characters"))
    }
}

/// A password as typed. It never prints, but it does serialize: replace it before writing a message anywhere.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Password(Vec<u8>);

impl Password {
    /// The size of the login packet's field.
    pub const MAX: usize = 20;

    /// `None` if no client could send it.
    pub fn new(text: &str) -> Option<Password> {
        (text.len() <= Self::MAX && !text.contains('\0')).then(|| Password(text.into()))
    }

    pub(crate) fn from_field(field: &[u8]) -> Password {
        Password(until_zero(field).to_vec())
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Password {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Password(..)")
    }
}

/// A line of chat, without control characters and no longer than a client can send.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChatLine(String);

impl ChatLine {
    /// The bytes that a client's buffer holds. A line keeps that many characters, since their size depends on the reader.
    pub const MAX: usize = 89;

    /// Clients show a line that starts with one of these as party, guild, gens or game master's chat.
    const CHANNEL_MARKS: &[u8] = b"~@$#!";

    /// Drops control characters, and what is past [`ChatLine::MAX`] characters.
    pub fn new(text: impl AsRef<str>) -> ChatLine {
        ChatLine(text.as_ref().chars().filter(|character| !character.is_control()).take(Self::MAX).collect())
    }

    pub(crate) fn from_field(field: &[u8], code_page: CodePage) -> ChatLine {
        ChatLine::new(code_page.decode(until_zero(field)))
    }

    /// As much of the line as one packet holds.
    pub(crate) fn field(&self, code_page: CodePage) -> Cow<'_, [u8]> {
        self.first_field(code_page).0
    }

    /// The whole line, for one packet or several. Each further part is indented, and stays in the line's channel.
    pub(crate) fn fields(&self, code_page: CodePage) -> Vec<Cow<'_, [u8]>> {
        let (first, mut rest) = self.first_field(code_page);
        let mut fields = vec![first];
        while !rest.is_empty() && fields.len() < MOST_PARTS {
            let mut field = Vec::from_iter(Self::channel_mark(self.as_bytes()));
            field.push(b' ');
            let (part, after) = code_page.encode_start(rest, Self::MAX - field.len());
            field.extend_from_slice(&part);
            fields.push(field.into());
            rest = after;
        }
        fields
    }

    fn first_field(&self, code_page: CodePage) -> (Cow<'_, [u8]>, &str) {
        let (field, rest) = code_page.encode_start(&self.0, Self::MAX);
        if Self::channel_mark(&field) == Self::channel_mark(self.as_bytes()) {
            return (field, rest);
        }
        // The ASCII spelling of a character such as `＠` must not move the line to another channel.
        let (field, rest) = code_page.encode_start(&self.0, Self::MAX - 1);
        ([b" ", &*field].concat().into(), rest)
    }

    fn channel_mark(line: &[u8]) -> Option<u8> {
        line.first().copied().filter(|first| Self::CHANNEL_MARKS.contains(first))
    }

    /// The line in UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_bytes()
    }

    /// The line as it was typed.
    pub fn text(&self) -> &str {
        &self.0
    }
}

impl fmt::Debug for ChatLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
