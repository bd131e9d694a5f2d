//! TOML files.

use std::collections::BTreeSet;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::finding::quoted;
use crate::tree::{Entry, Node, Place, Value};
use crate::{Complaint, Seed, tidy_key};

/// The file that is being read, for turning the parser's byte offsets into lines.
struct Source<'a> {
    seed: &'a Seed<'a>,
    path: &'a str,
    text: &'a str,
    line_ends: Vec<usize>,
    is_under_patch: bool,
}

/// Reads a file as one table. Returns `None` after noting a syntax error.
pub(crate) fn parse(seed: &Seed, path: &str, text: &str, is_under_patch: bool) -> Option<Node> {
    let line_ends = text.match_indices('\n').map(|(at, _)| at).collect();
    let source = Source { seed, path, text, line_ends, is_under_patch };
    match DeTable::parse(text) {
        Ok(table) => Some(Node::new(source.place(0), Value::Table(source.entries(table.get_ref())))),
        Err(error) => {
            let span = error.span().unwrap_or(0..0);
            let line = source.place(span.start).line;
            let written = text.lines().nth(line - 1).unwrap_or_default().trim_start();
            let complaint = syntax_complaint(error.message(), text.get(span).unwrap_or_default(), written);
            seed.give_up_on(path, line, complaint);
            None
        }
    }
}

/// The parser's `message` about a `token` of this `line`, with the remedy for the mistake that usually causes it.
fn syntax_complaint(message: &str, token: &str, line: &str) -> Complaint {
    if message == "duplicate key" {
        let suggestion = match line.as_bytes() {
            [b'[', b'[', ..] => "give every entry of a list double brackets, also those above",
            [b'[', ..] => {
                "move its keys under the first such heading, or use double brackets for an entry of a list"
            }
            _ => "remove one, or start a new entry with its [[heading]]",
        };
        return Complaint::new(format!("{} is given twice", quoted(token)), suggestion);
    }
    if line.starts_with("//") || line.starts_with(';') {
        return Complaint::new("this is not how a comment starts", "start it with #");
    }
    let suggestion = if line.contains('\\') {
        "a backslash is special between \"these\" quotation marks, so write a path with / or between 'these'"
    } else {
        "write key = value, with \"straight quotation marks\" round text and a point in decimals"
    };
    Complaint::new(message.replace('\n', " "), suggestion)
}

impl Source<'_> {
    fn place(&self, offset: usize) -> Place {
        let line = self.line_ends.partition_point(|end| *end < offset) + 1;
        Place { line, is_under_patch: self.is_under_patch }
    }

    fn entries(&self, table: &DeTable) -> Vec<Entry> {
        let mut entries = Vec::new();
        let mut keys = BTreeSet::new();
        // The parser sorts by name, but a file that is written out should read as the original does.
        let mut pairs: Vec<_> = table.iter().collect();
        pairs.sort_by_key(|(key, _)| key.span().start);
        for (key, value) in pairs {
            let key_place = self.place(key.span().start);
            let key = tidy_key(key.get_ref());
            // The parser takes `max-level` and `Max_Level` for two keys.
            if !keys.insert(key.clone()) {
                let complaint =
                    Complaint::new(format!("the key {} is given twice", quoted(&key)), "remove one");
                self.seed.complain(self.path, key_place.line, complaint);
            }
            entries.push(Entry::new(key.into(), key_place, self.node(value)));
        }
        entries
    }

    /// Every single value becomes text, so that it is read just as a CSV cell is.
    fn node(&self, value: &Spanned<DeValue>) -> Node {
        let start = value.span().start;
        let has_heading = value.get_ref().is_table() && self.text.as_bytes().get(start) != Some(&b'{');
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.trim().to_owned()),
            DeValue::Integer(number) => Value::Text(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |n| n.to_string()),
            ),
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Text(flag.to_string()),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(values) => Value::List(values.iter().map(|value| self.node(value)).collect()),
            DeValue::Table(table) => Value::Table(self.entries(table)),
        };
        Node { has_heading, ..Node::new(self.place(start), value) }
    }
}
