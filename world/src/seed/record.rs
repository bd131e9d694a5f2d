use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use super::finding::{did_you_mean, quoted};
use super::parse::Plain;
use super::{Complaint, Field, Origin, Parser, Seed};

#[derive(Debug, Clone)]
pub(super) enum Value {
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(super) struct Node {
    pub line: usize,
    pub value: Value,
}

#[derive(Debug, Clone)]
pub(super) struct Entry {
    pub key: Rc<str>,
    /// In a CSV file, the header's.
    pub key_line: usize,
    pub node: Node,
}

/// A CSV row or a TOML table. When it is dropped, each key that was never asked for is a mistake.
///
/// The methods come in pairs: `get` reads any [`Field`], and `get_as` takes a [`Parser`], such as a range of
/// numbers or the catalogue of items.
pub struct Record<'s> {
    seed: &'s Seed<'s>,
    file: Rc<str>,
    line: usize,
    entries: Vec<Entry>,
    /// For a CSV row, where its columns are named.
    header_line: Option<usize>,
    asked: RefCell<Vec<&'static str>>,
    /// Defaults stand in for bad values, so further checks would only confuse.
    spoiled: Cell<bool>,
    unreadable: bool,
}

impl<'s> Record<'s> {
    pub(super) fn new(
        seed: &'s Seed<'s>,
        file: Rc<str>,
        line: usize,
        entries: Vec<Entry>,
        header_line: Option<usize>,
    ) -> Record<'s> {
        let (asked, spoiled) = Default::default();
        Record { seed, file, line, entries, header_line, asked, spoiled, unreadable: false }
    }

    /// Stands in for a file that has been complained about as a whole.
    pub(super) fn unreadable(seed: &'s Seed<'s>, file: &str) -> Record<'s> {
        let mut record = Record::new(seed, file.into(), 1, Vec::new(), None);
        record.unreadable = true;
        record
    }

    /// A value that must be there.
    pub fn get<T: Field + Default>(&self, key: &'static str) -> T {
        self.get_as(key, Plain::new())
    }

    /// A value that must be there.
    pub fn get_as<P: Parser<Value: Default>>(&self, key: &'static str, parser: P) -> P::Value {
        if self.node(key).is_none() {
            self.lacks(key);
        }
        self.optional_as(key, parser).unwrap_or_default()
    }

    /// A length of time that a timer can run on.
    pub fn time(&self, key: &'static str) -> Duration {
        let time = self.get(key);
        self.require(
            time >= Duration::from_secs(1),
            key,
            "this is less than a second",
            "allow at least \"1s\"",
        );
        time
    }

    /// Written `[least, most]`.
    pub fn range(&self, key: &'static str) -> RangeInclusive<u16> {
        let ends: Vec<u16> = self.list(key);
        let is_sound = self.require(
            ends.len() == 2 && ends[0] <= ends[1],
            key,
            format!("\"{key}\" is not a range"),
            "write it like [10, 20]",
        );
        if is_sound { ends[0]..=ends[1] } else { 0..=0 }
    }

    /// A value that may be left out or empty.
    pub fn optional<T: Field>(&self, key: &'static str) -> Option<T> {
        self.optional_as(key, Plain::new())
    }

    /// A value that may be left out or empty.
    pub fn optional_as<P: Parser>(&self, key: &'static str, parser: P) -> Option<P::Value> {
        self.parse(key, self.node(key)?, &parser)
    }

    /// Zero, false or empty if it is left out.
    pub fn or_default<T: Field + Default>(&self, key: &'static str) -> T {
        self.optional(key).unwrap_or_default()
    }

    /// A TOML array, or a CSV cell of words. Empty if it is left out.
    pub fn list<T: Field>(&self, key: &'static str) -> Vec<T> {
        self.list_as(key, Plain::new())
    }

    /// Empty if it is left out.
    pub fn list_as<P: Parser>(&self, key: &'static str, parser: P) -> Vec<P::Value> {
        match self.node(key) {
            None => Vec::new(),
            Some(Node { value: Value::List(nodes), .. }) => {
                nodes.iter().filter_map(|node| self.parse(key, node, &parser)).collect()
            }
            // Such as one name of several words.
            Some(Node { value: Value::Text(text), .. })
                if self.header_line.is_some()
                    && text.starts_with(char::is_alphabetic)
                    && text.contains(' ')
                    && let Some(whole) = parser.find(text)
                    && text.split(' ').any(|word| parser.find(word).is_none()) =>
            {
                vec![whole]
            }
            Some(Node { value: Value::Text(text), line }) if self.header_line.is_some() => text
                .split_whitespace()
                .filter_map(|word| self.parse_text(key, *line, word, &parser))
                .collect(),
            Some(node) => self.parse(key, node, &parser).into_iter().collect(),
        }
    }

    /// Whether the key is given, if only as an empty list.
    pub fn has(&self, key: &'static str) -> bool {
        self.node(key).is_some()
    }

    /// A table inside this one. If it is left out, it reads as empty.
    pub fn section(&self, key: &'static str) -> Record<'s> {
        match self.node(key) {
            Some(node) => self.child(key, node),
            None => self.child(key, &Node { line: self.line, value: Value::Table(Vec::new()) }),
        }
    }

    /// An array of tables.
    pub fn sections(&self, key: &'static str) -> Vec<Record<'s>> {
        match self.node(key) {
            Some(Node { value: Value::List(nodes), .. }) => {
                nodes.iter().map(|node| self.child(key, node)).collect()
            }
            node => node.map(|node| self.child(key, node)).into_iter().collect(),
        }
    }

    /// An array of tables, each of which takes what it leaves out from the table `defaults`.
    pub fn sections_with_defaults(&self, key: &'static str, defaults: &'static str) -> Vec<Record<'s>> {
        let mut defaults = self.section(defaults);
        let defaults = std::mem::take(&mut defaults.entries);
        let mut sections = self.sections(key);
        sections.iter_mut().for_each(|section| inherit(&mut section.entries, &defaults));
        sections
    }

    /// Every key and value of a table whose keys are the admin's to choose. `check` may object to each.
    pub fn into_pairs<T: Field>(
        mut self,
        check: impl Fn(&str, &T) -> Result<(), Complaint>,
    ) -> Vec<(String, T)> {
        let entries = std::mem::take(&mut self.entries);
        let pair = |entry: &Entry| {
            let value = self.parse(&entry.key, &entry.node, &Plain::new())?;
            let checked =
                check(&entry.key, &value).map_err(|complaint| self.spoil(entry.key_line, complaint));
            checked.ok().map(|()| (entry.key.to_string(), value))
        };
        entries.iter().filter_map(pair).collect()
    }

    /// Leaves the remaining keys unread, without their being mistakes.
    pub fn skip(mut self) {
        self.entries.clear();
    }

    /// Notes a mistake at this key's line unless `holds`, and returns `holds`.
    pub fn require(&self, holds: bool, key: &str, problem: impl Into<String>, suggestion: &str) -> bool {
        if !holds && !self.spoiled.get() && !self.seed.missing_a_file.get() {
            self.seed.complain(&self.file, self.origin(key).line, Complaint::new(problem, suggestion));
        }
        holds
    }

    /// Notes that `what` is defined twice unless `is_new`.
    pub fn require_new(&self, is_new: bool, key: &str, what: impl std::fmt::Display) -> bool {
        is_new
            || self.require(false, key, format!("{what} is defined twice"), "remove or renumber one of them")
    }

    /// The key's line, or else the record's.
    pub fn origin(&self, key: &str) -> Origin {
        let entry = self.entries.iter().find(|entry| *entry.key == *key);
        Origin { file: self.file.to_string(), line: entry.map_or(self.line, |entry| entry.node.line) }
    }

    /// Where it begins in its file.
    pub fn line(&self) -> usize {
        self.line
    }

    fn node(&self, key: &'static str) -> Option<&Node> {
        self.asked.borrow_mut().push(key);
        let node = &self.entries.iter().find(|entry| *entry.key == *key)?.node;
        (!matches!(&node.value, Value::Text(text) if text.is_empty())).then_some(node)
    }

    fn lacks(&self, key: &str) {
        let has_key = self.entries.iter().any(|entry| *entry.key == *key);
        match self.header_line {
            Some(header) if !has_key => {
                self.spoiled.set(true);
                let complaint =
                    Complaint::new(format!("the column \"{key}\" is missing"), "add it to the header");
                self.seed.give_up_on(&self.file, header, complaint);
            }
            _ => self.spoil(self.line, Complaint::new(format!("\"{key}\" has no value"), "give it one")),
        }
    }

    fn parse<P: Parser>(&self, key: &str, node: &Node, parser: &P) -> Option<P::Value> {
        let Value::Text(text) = &node.value else {
            self.spoil(
                node.line,
                Complaint::new(format!("\"{key}\" takes a single value"), "remove the brackets"),
            );
            return None;
        };
        self.parse_text(key, node.line, text, parser)
    }

    fn parse_text<P: Parser>(&self, key: &str, line: usize, text: &str, parser: &P) -> Option<P::Value> {
        if self.seed.has_seen_enough() {
            self.spoiled.set(true);
            return None;
        }
        if let Some(damage) = self.header_line.and_then(|_| super::spreadsheets::damage_in(text)) {
            self.spoil(line, Complaint { problem: format!("{key}: {}", damage.problem), ..damage });
            return None;
        }
        let located = |complaint: Complaint| Complaint {
            problem: format!("{key}: {}", complaint.problem),
            ..complaint
        };
        parser.parse(text).map_err(|complaint| self.spoil(line, located(complaint))).ok()
    }

    fn child(&self, key: &str, node: &Node) -> Record<'s> {
        match &node.value {
            Value::Table(entries) if !self.unreadable => {
                Record::new(self.seed, self.file.clone(), node.line, entries.clone(), None)
            }
            _ => {
                self.spoil(
                    node.line,
                    Complaint::new(format!("\"{key}\" must be a table"), "write it as { key = value }"),
                );
                Record::unreadable(self.seed, &self.file)
            }
        }
    }

    fn spoil(&self, line: usize, complaint: Complaint) {
        self.spoiled.set(true);
        if !self.unreadable {
            self.seed.complain(&self.file, line, complaint);
        }
    }
}

fn inherit(entries: &mut Vec<Entry>, defaults: &[Entry]) {
    for default in defaults {
        match entries.iter_mut().find(|entry| entry.key == default.key) {
            None => entries.push(default.clone()),
            Some(own) => {
                if let (Value::Table(own), Value::Table(defaults)) =
                    (&mut own.node.value, &default.node.value)
                {
                    inherit(own, defaults);
                }
            }
        }
    }
}

impl Drop for Record<'_> {
    fn drop(&mut self) {
        let asked = self.asked.get_mut();
        let is_unknown = |entry: &&Entry| !asked.contains(&&*entry.key) && !self.seed.has_seen_enough();
        let is_for_notes = |entry: &&Entry| {
            self.header_line.is_some()
                && super::spreadsheets::NOTES.contains(&entry.key.trim_end_matches('s'))
        };
        for entry in self.entries.iter().filter(|entry| is_unknown(entry) && !is_for_notes(entry)) {
            let what = if self.header_line.is_some() { "column" } else { "key" };
            let suggestion = did_you_mean(&entry.key, asked.iter().copied()).unwrap_or_else(|| {
                if what == "column" { "remove it, or call it \"notes\"" } else { "remove it" }.into()
            });
            let complaint = Complaint::new(format!("unknown {what} {}", quoted(&entry.key)), suggestion);
            self.seed.complain(&self.file, entry.key_line, complaint);
        }
    }
}
