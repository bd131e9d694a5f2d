//! Adding checks to a script's source, for the two things that one Lua instruction can do without any limit.
//!
//! `a .. b` becomes `JOIN .. a .. b`. Lua joins from the right, so the metamethod of `JOIN` gets the finished string,
//! counts it and passes it on. A function that takes `...` begins by counting its arguments. No line moves.

use mlua::chunk::ChunkMode;
use mlua::{Lua, LuaOptions, StdLib};

use super::fault::Fault;
use super::meter::{LONGEST_STRING, Overrun};
use super::tokens::{Kind, Token, tokens};

const RESERVED: &str = "__devias";
const HEAD: &str = "local __devias_join, __devias_values = ...; ";
const BEFORE_JOINING: &str = " __devias_join .. ";
const AFTER_PARAMETERS: &str = " __devias_values(...); ";
/// The most bytes in a script.
const LONGEST_SOURCE: usize = 1 << 20;

/// The tokens after which an expression can begin that has `..` as its weakest operator.
const WEAKER_THAN_JOINING: [&str; 21] = [
    "=", ",", ";", "return", "if", "elseif", "while", "until", "in", "and", "or", "==", "~=", "<", ">", "<=",
    ">=", "|", "&", "<<", ">>",
];

/// A script that is free of syntax errors, and ready for a sandbox.
pub(crate) struct Source {
    pub path: String,
    pub(super) guarded: String,
    pub(super) longest_string: usize,
}

impl Source {
    pub fn new(path: &str, text: &str) -> Result<Source, Fault> {
        if text.len() > LONGEST_SOURCE {
            return Err(Fault::at(1, "the script is over 1 MiB; divide it into several"));
        }
        check_syntax(path, text).map_err(|error| Fault::of(path, &error))?;
        let tokens = tokens(text);
        if let Some(token) = tokens.iter().find(|it| it.kind == Kind::Word && it.text.starts_with(RESERVED)) {
            return Err(Fault::at(token.line, format!("names that begin with {RESERVED} are the server's")));
        }
        let longest = tokens.iter().filter(|it| it.kind == Kind::String).max_by_key(|it| it.text.len());
        if let Some(token) = longest.filter(|token| token.text.len() > LONGEST_STRING) {
            return Err(Fault::at(token.line, Overrun::StringLength.to_string()));
        }
        let mut guarded = String::from(HEAD);
        let mut copied = 0;
        for (at, check) in checks(&tokens) {
            guarded.extend([&text[copied..at], check]);
            copied = at;
        }
        guarded.push_str(&text[copied..]);
        Ok(Source { path: path.into(), guarded, longest_string: longest.map_or(0, |it| it.text.len()) })
    }
}

/// Compiles the source as it was written, so that an error shows none of the added checks.
fn check_syntax(path: &str, text: &str) -> mlua::Result<()> {
    let lua = Lua::new_with(StdLib::NONE, LuaOptions::default())?;
    lua.load(text).set_name(format!("@{path}")).set_mode(ChunkMode::Text).into_function().map(drop)
}

/// The source between a pair of brackets, or outside all brackets.
struct Level {
    /// Where the present expression begins, unless it has its check already.
    unchecked_start: Option<usize>,
    is_parameter_list: bool,
}

/// Returns what to put into the source and where, in order.
fn checks(tokens: &[Token]) -> Vec<(usize, &'static str)> {
    let mut checks = Vec::new();
    let mut outer_levels = Vec::new();
    let mut level = Level { unchecked_start: None, is_parameter_list: false };
    let mut is_in_function_head = false;
    for (place, token) in tokens.iter().enumerate() {
        let end = token.start + token.text.len();
        let before = place.checked_sub(1).map(|place| tokens[place]);
        match token.text {
            "function" => is_in_function_head = true,
            "(" | "[" | "{" => {
                let is_parameter_list = std::mem::take(&mut is_in_function_head);
                let inner = Level { unchecked_start: Some(end), is_parameter_list };
                outer_levels.push(std::mem::replace(&mut level, inner));
            }
            ")" | "]" | "}" => {
                if level.is_parameter_list && before.is_some_and(|before| before.text == "...") {
                    checks.push((end, AFTER_PARAMETERS));
                }
                level = outer_levels.pop().unwrap_or(level);
            }
            ".." => checks.extend(level.unchecked_start.take().map(|start| (start, BEFORE_JOINING))),
            // Between two values this sign is "exclusive or". Before one it is "not", which is stronger than joining.
            "~" if before.is_some_and(ends_a_value) => level.unchecked_start = Some(end),
            text if WEAKER_THAN_JOINING.contains(&text) => level.unchecked_start = Some(end),
            _ => {}
        }
    }
    checks.sort_unstable();
    checks
}

fn ends_a_value(token: Token) -> bool {
    match token.kind {
        Kind::Word => token.text != "not" && !WEAKER_THAN_JOINING.contains(&token.text),
        Kind::Number | Kind::String => true,
        Kind::Sign => [")", "]", "}", "..."].contains(&token.text),
    }
}
