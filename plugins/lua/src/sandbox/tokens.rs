//! Cutting Lua source into its words and signs. The source has been compiled before, so it has no syntax errors.

/// What sort of thing a token is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    String,
    Sign,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Token<'s> {
    pub kind: Kind,
    /// As it is written, with any quotation marks.
    pub text: &'s str,
    /// The offset of its first byte.
    pub start: usize,
    pub line: usize,
}

impl<'s> Token<'s> {
    /// Returns the value of a string in quotation marks, unless it has escapes.
    pub fn plain_string(&self) -> Option<&'s str> {
        let is_plain = self.kind == Kind::String && !self.text.starts_with('[') && !self.text.contains('\\');
        self.text.get(1..self.text.len().checked_sub(1)?).filter(|_| is_plain)
    }
}

/// Returns the tokens of a source, without its comments.
pub(crate) fn tokens(source: &str) -> Vec<Token<'_>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < source.len() {
        let rest = &source[start..];
        let (kind, length) = first_of(rest);
        let text = &rest[..length];
        found.extend(kind.map(|kind| Token { kind, text, start, line }));
        line += text.matches('\n').count();
        start += length;
    }
    found
}

/// Returns the kind and the length of what a text begins with. Spaces and comments have no kind.
fn first_of(text: &str) -> (Option<Kind>, usize) {
    const LONG_SIGNS: [&str; 10] = ["...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"];
    let up_to = |ends: fn(char) -> bool| text.find(ends).unwrap_or(text.len());
    match text.as_bytes() {
        [b'-', b'-', ..] => {
            (None, long_brackets(&text[2..]).map_or_else(|| up_to(|it| it == '\n'), |length| 2 + length))
        }
        [b'[', ..] if let Some(length) = long_brackets(text) => (Some(Kind::String), length),
        [b'"' | b'\'', ..] => (Some(Kind::String), quoted(text)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => {
            // The sign of an exponent becomes a token of its own, which does no harm here.
            (Some(Kind::Number), up_to(|it| !it.is_ascii_alphanumeric() && it != '.'))
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (Some(Kind::Word), up_to(|it| !it.is_ascii_alphanumeric() && it != '_'))
        }
        [first, ..] if first.is_ascii_punctuation() => {
            let long = LONG_SIGNS.iter().find(|sign| text.starts_with(**sign));
            (Some(Kind::Sign), long.map_or(1, |sign| sign.len()))
        }
        _ => (None, text.chars().next().map_or(0, char::len_utf8)),
    }
}

/// Returns the length of `[[...]]` or `[==[...]==]`, if the text begins with one.
fn long_brackets(text: &str) -> Option<usize> {
    let after_first = text.strip_prefix('[')?;
    let inside = after_first.trim_start_matches('=').strip_prefix('[')?;
    let closing = format!("]{}]", "=".repeat(after_first.len() - inside.len() - 1));
    let length_inside = inside.find(&closing).map_or(inside.len(), |end| end + closing.len());
    Some(text.len() - inside.len() + length_inside)
}

/// Returns the length of the string in quotation marks that the text begins with.
fn quoted(text: &str) -> usize {
    let mark = text.as_bytes()[0];
    let mut is_escaped = false;
    for (at, byte) in text.bytes().enumerate().skip(1) {
        if byte == mark && !is_escaped {
            return at + 1;
        }
        is_escaped = byte == b'\\' && !is_escaped;
    }
    text.len()
}
