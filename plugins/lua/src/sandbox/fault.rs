//! Turning a Lua error into a line, a message and a traceback that a script's author can use.

use mlua::{Error, Value};

/// The name of the server's own Lua code, whose lines mean nothing to an author.
pub(super) const OWN_CHUNK: &str = "=devias";
const OWN_PLACE: &str = "devias:";
const TRACEBACK: &str = "stack traceback:";
const LONGEST_MESSAGE: usize = 400;

/// An error of a script.
#[derive(Debug, Clone)]
pub(crate) struct Fault {
    pub line: usize,
    pub message: String,
    /// The script's own calls, the innermost first.
    pub traceback: Vec<String>,
}

impl Fault {
    pub fn at(line: usize, message: impl Into<String>) -> Fault {
        Fault { line, message: message.into(), traceback: Vec::new() }
    }

    /// Describes an error of the script at `path`. Its line is 0 if the error names none.
    pub fn of(path: &str, error: &Error) -> Fault {
        let (message, traceback) = parts_of(error);
        let place = format!("{path}:");
        let calls = traceback.lines().map(str::trim).filter(|line| line.starts_with(&place));
        let traceback: Vec<String> = calls.map(one_line).collect();
        let (line, message) = match split_place(&message, &place) {
            Some((line, rest)) => (line, rest),
            None => {
                let line = traceback.first().and_then(|call| split_place(call, &place));
                (line.map_or(0, |(line, _)| line), without_own_place(&message))
            }
        };
        // Lua writes a table that is thrown as its address, which differs from run to run.
        let message = message.split_once(": 0x").map_or(message, |(kind, _)| kind);
        Fault { line, message: with_hint(one_line(message)), traceback }
    }
}

/// Returns an error's message without its traceback.
fn message_of(error: &Error) -> String {
    without_own_place(&parts_of(error).0).into()
}

/// Returns what `pcall` gives a script: the words of an error that the server has raised, and any other value as it is.
pub(super) fn for_script(error: Value) -> mlua::Either<String, Value> {
    match error {
        Value::Error(error) => mlua::Either::Left(message_of(&error)),
        value => mlua::Either::Right(value),
    }
}

/// Returns the message and the traceback.
fn parts_of(error: &Error) -> (String, String) {
    match error {
        Error::CallbackError { traceback, cause } => (parts_of(cause).0, traceback.clone()),
        Error::SyntaxError { message, .. } => (message.clone(), String::new()),
        Error::RuntimeError(text) => {
            let (message, traceback) = text.rsplit_once(TRACEBACK).unwrap_or((text, ""));
            (message.trim_end().into(), traceback.into())
        }
        Error::MemoryError(_) => (super::Overrun::Memory.to_string(), String::new()),
        other => (other.to_string(), String::new()),
    }
}

/// Divides `file:12: rest` into 12 and the rest, if `place` is `file:`.
fn split_place<'t>(text: &'t str, place: &str) -> Option<(usize, &'t str)> {
    let (line, rest) = text.strip_prefix(place)?.split_once(':')?;
    Some((line.parse().ok()?, rest.trim_start()))
}

fn without_own_place(message: &str) -> &str {
    split_place(message, OWN_PLACE).map_or(message, |(_, rest)| rest)
}

/// A message may hold what a player typed, and must not forge lines of a log.
fn one_line(text: &str) -> String {
    text.chars().take(LONGEST_MESSAGE).map(|letter| if letter.is_control() { ' ' } else { letter }).collect()
}

/// Adds the remedy for the mistakes that people often make, and that Lua's own words do not explain.
fn with_hint(message: String) -> String {
    const HINTS: [(&str, &str); 11] = [
        ("bad argument `self`", "call it with a colon, as in kit:join(...)"),
        ("needs a string, not userdata", "join texts and players with .."),
        ("(global 'os')", "scripts have no `os`; devias.now() and devias.date() give the time"),
        ("(global 'io')", "scripts have no files; keep values in `saved`"),
        ("(global 'require')", "each script stands alone, and `devias` is always there"),
        ("(global 'coroutine')", "scripts have no coroutines; any handler can call devias.wait"),
        ("(global 'unpack')", "in Lua 5.4 it is table.unpack"),
        ("near '<\\226>'", "use \"straight\" quotation marks and a plain hyphen"),
        ("near '!'", "Lua writes \"not equal\" as ~= and \"not\" as not"),
        ("near '//'", "a comment starts with --"),
        ("near 'until'", "as a key, write it as [\"until\"]"),
    ];
    match HINTS.iter().find(|(sign, _)| message.contains(sign)) {
        Some((_, hint)) => format!("{message}; {hint}"),
        None => message,
    }
}
