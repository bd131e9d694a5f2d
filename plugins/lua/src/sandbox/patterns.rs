//! Lua's patterns, as section 6.4.1 of its manual defines them, with each step counted. Lua's own matcher cannot be
//! interrupted, and a short pattern can keep it busy for years.

use std::ops::Range;

use mlua::{Error, Lua, MultiValue, Result, Value};

use super::meter::{charge, steps_left};

/// Matching goes one call deeper for each piece that can backtrack.
const MOST_PIECES: usize = 200;
const MOST_CAPTURES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Pattern,
    /// As in `gmatch`, where `^` is an ordinary character.
    Unanchored,
    /// The pattern has no special characters.
    Plain,
}

impl Mode {
    pub fn called(name: &[u8]) -> Mode {
        match name {
            b"unanchored" => Mode::Unanchored,
            b"plain" => Mode::Plain,
            _ => Mode::Pattern,
        }
    }
}

pub(super) struct Search {
    /// How many bytes of the subject to skip.
    pub from: usize,
    pub mode: Mode,
    /// Where the match before has ended. An empty match there does not count.
    pub last_end: Option<usize>,
}

/// The bytes that one character of the subject may be.
#[derive(Clone, Copy, Default)]
struct Set([u128; 2]);

impl Set {
    fn of(bytes: impl IntoIterator<Item = u8>) -> Set {
        let mut set = Set::default();
        for byte in bytes {
            set.0[usize::from(byte / 128)] |= 1 << (byte % 128);
        }
        set
    }

    fn has(self, byte: u8) -> bool {
        self.0[usize::from(byte / 128)] >> (byte % 128) & 1 == 1
    }

    fn and(self, other: Set) -> Set {
        Set([self.0[0] | other.0[0], self.0[1] | other.0[1]])
    }

    fn opposite(self) -> Set {
        Set(self.0.map(|bits| !bits))
    }

    /// Returns what `%` and this byte stand for.
    fn escaped(byte: u8) -> Set {
        let is_member: fn(&u8) -> bool = match byte.to_ascii_lowercase() {
            b'a' => u8::is_ascii_alphabetic,
            b'c' => u8::is_ascii_control,
            b'd' => u8::is_ascii_digit,
            b'g' => u8::is_ascii_graphic,
            b'l' => u8::is_ascii_lowercase,
            b'p' => u8::is_ascii_punctuation,
            b's' => |byte| byte.is_ascii_whitespace() || *byte == 0x0B,
            b'u' => u8::is_ascii_uppercase,
            b'w' => u8::is_ascii_alphanumeric,
            b'x' => u8::is_ascii_hexdigit,
            _ => return Set::of([byte]),
        };
        let class = Set::of((0..128).filter(is_member));
        if byte.is_ascii_uppercase() { class.opposite() } else { class }
    }
}

enum Piece {
    /// From `least` to `most` characters of a set. A lazy run takes as few as it can.
    Run {
        set: Set,
        least: usize,
        most: usize,
        is_lazy: bool,
    },
    Open(usize),
    Close(usize),
    /// The same text as that of a capture.
    Repeat(usize),
    Balanced(u8, u8),
    Frontier(Set),
    End,
}

#[derive(Clone, Default)]
struct Capture {
    span: Range<usize>,
    /// Whether it is `()`, which gives a position and not a text.
    is_position: bool,
}

fn malformed(why: &str) -> Error {
    Error::runtime(format!("malformed pattern ({why})"))
}

/// Reads a set whose `[` has been read, and returns it with the rest of the pattern.
fn read_set(pattern: &[u8]) -> Result<(Set, &[u8])> {
    let negated = pattern.strip_prefix(b"^");
    let mut rest = negated.unwrap_or(pattern);
    let mut set = Set::default();
    let mut is_first = true;
    loop {
        let (members, after) = match rest {
            [b']', after @ ..] if !is_first => {
                return Ok((if negated.is_some() { set.opposite() } else { set }, after));
            }
            [b'%', byte, after @ ..] => (Set::escaped(*byte), after),
            [low, b'-', high, after @ ..] if *high != b']' => (Set::of(*low..=*high), after),
            [byte, after @ ..] => (Set::of([*byte]), after),
            [] => return Err(malformed("missing ']'")),
        };
        set = set.and(members);
        rest = after;
        is_first = false;
    }
}

/// Reads one character's set with the sign that repeats it, and returns that with the rest of the pattern.
fn read_run(pattern: &[u8]) -> Result<(Piece, &[u8])> {
    let (set, rest) = match pattern {
        [b'[', rest @ ..] => read_set(rest)?,
        [b'.', rest @ ..] => (Set::default().opposite(), rest),
        [b'%', byte, rest @ ..] => (Set::escaped(*byte), rest),
        [b'%'] | [] => return Err(malformed("ends with '%'")),
        [byte, rest @ ..] => (Set::of([*byte]), rest),
    };
    let (least, most) = match rest.first() {
        Some(b'*' | b'-') => (0, usize::MAX),
        Some(b'+') => (1, usize::MAX),
        Some(b'?') => (0, 1),
        _ => return Ok((Piece::Run { set, least: 1, most: 1, is_lazy: false }, rest)),
    };
    Ok((Piece::Run { set, least, most, is_lazy: rest[0] == b'-' }, &rest[1..]))
}

fn compile(mut pattern: &[u8]) -> Result<(Vec<Piece>, Vec<Capture>)> {
    let mut pieces = Vec::new();
    let mut captures = Vec::new();
    let mut open = Vec::new();
    while !pattern.is_empty() {
        let (piece, rest) = match pattern {
            [b'(', rest @ ..] => {
                open.push(captures.len());
                captures.push(Capture { span: 0..0, is_position: rest.starts_with(b")") });
                (Piece::Open(captures.len() - 1), rest)
            }
            [b')', rest @ ..] => {
                (Piece::Close(open.pop().ok_or_else(|| malformed("')' without '('"))?), rest)
            }
            [b'$'] => (Piece::End, &[][..]),
            [b'%', b'b', first, last, rest @ ..] => (Piece::Balanced(*first, *last), rest),
            [b'%', b'f', b'[', rest @ ..] => {
                read_set(rest).map(|(set, rest)| (Piece::Frontier(set), rest))?
            }
            [b'%', b'b' | b'f', ..] => return Err(malformed("'%b' needs two characters, and '%f' a set")),
            [b'%', digit @ b'0'..=b'9', rest @ ..] => {
                let index = usize::from(digit - b'0').checked_sub(1);
                let index = index.filter(|index| *index < captures.len() && !open.contains(index));
                (Piece::Repeat(index.ok_or_else(|| malformed("no such capture"))?), rest)
            }
            _ => read_run(pattern)?,
        };
        pieces.push(piece);
        pattern = rest;
        if pieces.len() > MOST_PIECES || captures.len() > MOST_CAPTURES {
            return Err(Error::runtime("the pattern is too long"));
        }
    }
    if open.is_empty() { Ok((pieces, captures)) } else { Err(malformed("'(' without ')'")) }
}

struct Matcher<'s> {
    subject: &'s [u8],
    captures: Vec<Capture>,
    steps: u64,
    /// Past this many steps nothing matches any more, and the caller's charge fails.
    most_steps: u64,
}

impl Matcher<'_> {
    fn is_exhausted(&self) -> bool {
        self.steps > self.most_steps
    }

    /// Returns where a match of these pieces ends, if one begins at `at`.
    fn end_of(&mut self, pieces: &[Piece], at: usize) -> Option<usize> {
        self.steps += 1;
        let Some((piece, later)) = pieces.split_first() else { return Some(at) };
        let rest = &self.subject[at..];
        let length = match *piece {
            _ if self.is_exhausted() => return None,
            Piece::Run { set, least, most, is_lazy: false } => {
                let longest = rest.iter().take(most).take_while(|byte| set.has(**byte)).count();
                self.steps += longest as u64 / 4;
                return (least..=longest).rev().find_map(|length| self.end_of(later, at + length));
            }
            Piece::Run { set, is_lazy: true, .. } => {
                let lengths = (0..=rest.len()).take_while(|length| *length == 0 || set.has(rest[length - 1]));
                return { lengths }.find_map(|length| self.end_of(later, at + length));
            }
            Piece::Open(index) => {
                self.captures[index].span.start = at;
                0
            }
            Piece::Close(index) => {
                self.captures[index].span.end = at;
                0
            }
            Piece::Repeat(index) => {
                let Capture { span, is_position } = self.captures[index].clone();
                self.steps += span.len() as u64 / 8;
                (!is_position && rest.starts_with(&self.subject[span.clone()])).then_some(span.len())?
            }
            Piece::Balanced(first, last) => self.balanced_length(rest, first, last)?,
            Piece::Frontier(set) => {
                let before = at.checked_sub(1).map_or(0, |before| self.subject[before]);
                (!set.has(before) && set.has(rest.first().copied().unwrap_or(0))).then_some(0)?
            }
            Piece::End => rest.is_empty().then_some(0)?,
        };
        self.end_of(later, at + length)
    }

    fn balanced_length(&mut self, text: &[u8], first: u8, last: u8) -> Option<usize> {
        let mut depth = 1;
        for (place, byte) in text.strip_prefix(&[first])?.iter().enumerate() {
            self.steps += 1;
            depth += if *byte == last { -1 } else { i32::from(*byte == first) };
            if depth == 0 {
                return Some(place + 2);
            }
        }
        None
    }

    fn plain_end_of(&mut self, text: &[u8], at: usize) -> Option<usize> {
        let same = self.subject[at..].iter().zip(text).take_while(|(a, b)| a == b).count();
        self.steps += 1 + same as u64 / 4;
        (same == text.len()).then_some(at + same)
    }
}

/// Finds the first match. Returns its first and last position as Lua counts them and then its captures, or nothing.
pub(super) fn search(lua: &Lua, subject: &[u8], pattern: &[u8], search: Search) -> Result<MultiValue> {
    charge(lua, 50 + 10 * pattern.len() as u64)?;
    let anchored = pattern.strip_prefix(b"^").filter(|_| search.mode == Mode::Pattern);
    let is_plain = search.mode == Mode::Plain;
    let (pieces, captures) = compile(if is_plain { &[] } else { anchored.unwrap_or(pattern) })?;
    let mut matcher = Matcher { subject, captures, steps: 0, most_steps: steps_left(lua) };
    let mut found = None;
    for start in search.from..=subject.len() {
        let end =
            if is_plain { matcher.plain_end_of(pattern, start) } else { matcher.end_of(&pieces, start) };
        found = end.filter(|end| Some(*end) != search.last_end).map(|end| start..end);
        if found.is_some() || anchored.is_some() || matcher.is_exhausted() {
            break;
        }
    }
    charge(lua, matcher.steps)?;
    let Some(span) = found else { return Ok(MultiValue::new()) };
    let mut values = vec![Value::Integer(span.start as i64 + 1), Value::Integer(span.end as i64)];
    for Capture { span, is_position } in matcher.captures {
        charge(lua, span.len() as u64 / 8)?;
        values.push(match is_position {
            true => Value::Integer(span.start as i64 + 1),
            false => Value::String(lua.create_string(&subject[span])?),
        });
    }
    Ok(values.into())
}
