//! One CSV row or TOML table, and the methods that read its values.

use std::cell::{Cell, RefCell};
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::time::Duration;

use crate::causes::{self, Table};
use crate::finding::{did_you_mean, quoted};
use crate::parse::Plain;
use crate::tree::{Entry, Node, Place, Value};
use crate::{Complaint, Field, Origin, Parser, Seed, spreadsheets};

/// A CSV row or a TOML table. When it is dropped, each key that was never asked for is a mistake.
///
/// The methods come in pairs: `get` reads any [`Field`], and `get_as` takes a [`Parser`], such as a range of
/// numbers or a [`NameIndex`](crate::NameIndex).
pub struct Record<'s> {
    seed: &'s Seed<'s>,
    file: Rc<str>,
    /// The name of a TOML table, such as `loot.source`. Empty for a file's top level and for a CSV row.
    name: Rc<str>,
    /// If the file lacks this table, the name of the outermost one that it lacks.
    missing: Option<Rc<str>>,
    place: Place,
    entries: Vec<Entry>,
    /// For a CSV row, where its columns are named.
    header: Option<Place>,
    /// The keys that were asked for, whether or not the record has them.
    asked: RefCell<Vec<&'static str>>,
    /// Defaults stand in for bad values, so further checks would only confuse.
    spoiled: Cell<bool>,
    /// Whether it only stands in for a file or a table whose mistake has already been noted.
    unreadable: bool,
    /// Whether a patch has added it. If it then lacks a value, the admin may have meant a change and misspelled the key.
    is_added: bool,
}

impl<'s> Record<'s> {
    pub(crate) fn new(
        seed: &'s Seed<'s>,
        file: Rc<str>,
        place: Place,
        entries: Vec<Entry>,
        header: Option<Place>,
    ) -> Record<'s> {
        Record {
            seed,
            file,
            name: Rc::default(),
            missing: None,
            place,
            entries,
            header,
            asked: RefCell::default(),
            spoiled: Cell::new(false),
            unreadable: false,
            is_added: false,
        }
    }

    pub(crate) fn added_if(mut self, is_added: bool) -> Record<'s> {
        self.is_added = is_added;
        self
    }

    /// Stands in for a file that has been complained about as a whole.
    pub(crate) fn unreadable(seed: &'s Seed<'s>, file: &str) -> Record<'s> {
        let mut record = Record::new(seed, file.into(), Place::at(1), Vec::new(), None);
        record.unreadable = true;
        record
    }

    /// Reads a value that must be there. If it is missing or wrong, notes the mistake and returns the default.
    pub fn get<T: Field + Default>(&self, key: &'static str) -> T {
        self.get_as(key, Plain::new())
    }

    /// Like [`get`](Self::get), with a parser.
    pub fn get_as<P: Parser<Value: Default>>(&self, key: &'static str, parser: P) -> P::Value {
        if self.node(key).is_none() {
            self.lacks(key);
        }
        self.optional_as(key, parser).unwrap_or_default()
    }

    /// Reads a length of time of at least a second, which a timer can safely repeat at.
    pub fn time(&self, key: &'static str) -> Duration {
        let time = self.get(key);
        self.require(
            time >= Duration::from_secs(1),
            key,
            format!("\"{key}\" is less than a second"),
            "allow at least \"1s\"",
        );
        time
    }

    /// Reads the length of a pause or a cooldown. A length of zero is [flagged](Self::flag_unless).
    pub fn interval(&self, key: &'static str) -> Duration {
        let time: Duration = self.get(key);
        let problem = format!("\"{key}\" is zero, so there is no wait at all");
        self.flag_unless(
            !time.is_zero(),
            key,
            problem,
            "give it a length; if you do want none, write \"1ms\"",
        );
        time
    }

    /// Reads a range that is written `[least, most]`.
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

    /// Reads a value that may be left out or empty. If it is wrong, notes the mistake and returns `None`.
    pub fn optional<T: Field>(&self, key: &'static str) -> Option<T> {
        self.optional_as(key, Plain::new())
    }

    /// Like [`optional`](Self::optional), with a parser.
    pub fn optional_as<P: Parser>(&self, key: &'static str, parser: P) -> Option<P::Value> {
        self.parse(key, self.node(key)?, &parser)
    }

    /// Reads a value that is zero, false or empty if it is left out.
    pub fn or_default<T: Field + Default>(&self, key: &'static str) -> T {
        self.optional(key).unwrap_or_default()
    }

    /// Reads a TOML array, or a CSV cell of words. The list is empty if the key is left out.
    pub fn list<T: Field>(&self, key: &'static str) -> Vec<T> {
        self.list_as(key, Plain::new())
    }

    /// Like [`list`](Self::list), with a parser.
    pub fn list_as<P: Parser>(&self, key: &'static str, parser: P) -> Vec<P::Value> {
        match self.node(key) {
            None => Vec::new(),
            Some(Node { value: Value::List(nodes), .. }) => {
                nodes.iter().filter_map(|node| self.parse(key, node, &parser)).collect()
            }
            Some(Node { value: Value::Text(text), place, .. })
                if self.header.is_some()
                    && let Some(parts) = parser.split(text) =>
            {
                parts.iter().filter_map(|part| self.parse_text(key, *place, part, &parser)).collect()
            }
            // A CSV cell may hold one name of several words, which must not be split.
            Some(Node { value: Value::Text(text), .. })
                if self.header.is_some()
                    && text.starts_with(char::is_alphabetic)
                    && text.contains(' ')
                    && let Some(whole) = parser.find(text)
                    && text.split(' ').any(|word| parser.find(word).is_none()) =>
            {
                vec![whole]
            }
            Some(Node { value: Value::Text(text), place, .. }) if self.header.is_some() => text
                .split_whitespace()
                .filter_map(|word| self.parse_text(key, *place, word, &parser))
                .collect(),
            Some(Node { value: Value::Text(text), place, .. })
                if text.contains(',')
                    && parser.find(text).is_none()
                    && text.split(',').all(|part| parser.find(part.trim()).is_some()) =>
            {
                let problem =
                    format!("{key}: {} is several values in one pair of quotation marks", quoted(text));
                self.spoil(*place, Complaint::new(problem, "write a list, like [\"one\", \"two\"]"));
                Vec::new()
            }
            Some(node) => self.parse(key, node, &parser).into_iter().collect(),
        }
    }

    /// Whether the key is given, if only as an empty list.
    pub fn has(&self, key: &'static str) -> bool {
        self.node(key).is_some()
    }

    /// Returns a table inside this one. If it is left out, it reads as empty.
    pub fn section(&self, key: &'static str) -> Record<'s> {
        match self.node(key) {
            Some(node) => self.child(key, node),
            None => {
                let mut empty = self.child(key, &Node::new(self.place, Value::Table(Vec::new())));
                empty.missing = Some(self.missing.as_ref().unwrap_or(&empty.name).clone());
                empty
            }
        }
    }

    /// Returns the tables of an array. A single table counts as an array of one.
    pub fn sections(&self, key: &'static str) -> Vec<Record<'s>> {
        match self.node(key) {
            Some(Node { value: Value::List(nodes), .. }) => {
                nodes.iter().map(|node| self.child(key, node)).collect()
            }
            Some(node) => vec![self.child(key, node)],
            None => Vec::new(),
        }
    }

    /// An array of tables, each of which takes what it leaves out from the table `defaults`.
    pub fn sections_with_defaults(&self, key: &'static str, defaults: &'static str) -> Vec<Record<'s>> {
        let mut defaults = self.section(defaults);
        let defaults = std::mem::take(&mut defaults.entries);
        let mut sections = self.sections(key);
        if self.seed.files.is_patched(&self.file) && !sections.is_empty() {
            let tables: Vec<&[Entry]> = sections.iter().map(|section| &section.entries[..]).collect();
            for default in causes::unused_defaults(&defaults, &tables) {
                let problem = format!(
                    "every [[{key}]] has its own {}, so this default does nothing",
                    quoted(&default.key)
                );
                let origin = Origin::of_place(&self.file, default.node.place);
                self.seed.warn(origin.finding(problem, &format!("set it in each [[{key}]]")));
            }
        }
        for section in &mut sections {
            inherit(&mut section.entries, &defaults);
        }
        sections
    }

    /// Every key and value of a table whose keys are the admin's to choose. `check` may object to each.
    pub fn into_pairs<T: Field>(
        mut self,
        check: impl Fn(&str, &T) -> Result<(), Complaint>,
    ) -> Vec<(String, T)> {
        let entries = std::mem::take(&mut self.entries);
        let pair = |entry: &Entry| {
            let Value::Text(text) = &entry.node.value else {
                self.refuse(entry, takes_one_value(&entry.key));
                return None;
            };
            let value = T::parse(text).map_err(|complaint| at_key(&entry.key, complaint));
            let checked = value.and_then(|value| check(&entry.key, &value).map(|()| value));
            match checked {
                Ok(value) => Some((entry.key.to_string(), value)),
                Err(complaint) => {
                    self.refuse(entry, complaint);
                    None
                }
            }
        };
        entries.iter().take_while(|_| !self.seed.has_seen_enough()).filter_map(pair).collect()
    }

    /// Leaves the remaining keys unread, without their being mistakes.
    pub fn skip(mut self) {
        self.entries.clear();
    }

    /// Notes a mistake at this key's line unless `holds`, and returns `holds`.
    pub fn require(&self, holds: bool, key: &str, problem: impl Into<String>, suggestion: &str) -> bool {
        if !holds && self.is_sound() {
            self.complain(self.place_of(key), Complaint::new(problem, suggestion));
        }
        holds
    }

    /// Like [`require`](Self::require), for a mistake that a server can run with. It warns, and `devias check` fails.
    pub fn flag_unless(&self, holds: bool, key: &str, problem: impl Into<String>, suggestion: &str) {
        if !holds {
            self.seed.flagged.borrow_mut().insert(self.origin(key).finding(problem.into(), suggestion));
        }
    }

    /// Notes that `what` is defined twice unless `is_new`, and returns `is_new`.
    pub fn require_new(&self, is_new: bool, key: &str, what: impl std::fmt::Display) -> bool {
        let mut definitions = self.seed.definitions.borrow_mut();
        let thing = (key.to_owned(), what.to_string());
        if is_new {
            definitions.insert(thing, self.origin(key));
        } else if let Some(first) = definitions.get(&thing).filter(|_| self.is_sound()) {
            let finding = causes::defined_twice(self.seed.files, &thing.1, first, &self.origin(key));
            self.seed.complain(
                &finding.file,
                finding.line,
                Complaint::new(finding.problem, finding.suggestion),
            );
        } else {
            self.require(false, key, format!("{what} is defined twice"), "remove or renumber one of them");
        }
        is_new
    }

    /// Whether its values are the admin's, and not defaults that stand in for mistakes.
    fn is_sound(&self) -> bool {
        !self.spoiled.get() && !self.seed.missing_a_file.get()
    }

    /// Returns where the key is written, or where the record begins if it lacks the key.
    pub fn origin(&self, key: &str) -> Origin {
        Origin::of_place(&self.file, self.place_of(key))
    }

    /// Returns the built-in text that the admin's patch has replaced at this key, if any. Other built-in files still
    /// use a name that the admin has changed, so let the old one work too.
    pub fn replaced(&self, key: &str) -> Option<&str> {
        crate::tree::find(&self.entries, key)?.replaced.as_deref()
    }

    /// If a patch has changed this record, a built-in value is wrong only because of that, so the patch gets the blame.
    fn place_of(&self, key: &str) -> Place {
        let place = crate::tree::find(&self.entries, key).map(|entry| entry.node.place);
        place.filter(|place| !place.is_under_patch || self.place.is_under_patch).unwrap_or(self.place)
    }

    fn complain(&self, place: Place, complaint: Complaint) {
        let origin = Origin::of_place(&self.file, place);
        self.seed.complain(&origin.label(), place.line, complaint);
    }

    /// Returns whether the record is as it was shipped, and no file of the admin's has written or changed it.
    pub fn is_built_in(&self) -> bool {
        self.place.is_under_patch || !self.seed.files.is_edited(&self.file)
    }

    /// Returns the line at which the record begins.
    pub fn line(&self) -> usize {
        self.place.line
    }

    /// Marks the key as known, and returns its value unless that is missing or empty.
    fn node(&self, key: &'static str) -> Option<&Node> {
        self.asked.borrow_mut().push(key);
        let node = &self.entries.iter().find(|entry| *entry.key == *key)?.node;
        (!matches!(&node.value, Value::Text(text) if text.is_empty())).then_some(node)
    }

    /// Notes that a value is missing, and blames the missing column or table if that is the cause.
    fn lacks(&self, key: &str) {
        let has_key = self.entries.iter().any(|entry| *entry.key == *key);
        match self.header {
            _ if !has_key && self.is_added => {
                let suggestion = "give it one; nothing built in has this key, so this is a new entry";
                self.spoil(self.place, Complaint::new(format!("\"{key}\" has no value"), suggestion));
            }
            Some(header) if !has_key => {
                self.spoiled.set(true);
                let complaint =
                    Complaint::new(format!("the column \"{key}\" is missing"), "add it to the header");
                self.seed.give_up_on(&self.file, header.line, complaint);
            }
            None if let Some(table) = &self.missing => {
                self.spoil(self.place, Complaint::new(format!("the table [{table}] is missing"), "add it"));
            }
            _ => {
                let suggestion = match causes::file_perhaps_meant(self.seed.files, &self.file) {
                    Some(other) => format!("give it one; or, to change {other}, give your file that name"),
                    None => "give it one".into(),
                };
                self.spoil(self.place, Complaint::new(format!("\"{key}\" has no value"), suggestion));
            }
        }
    }

    fn parse<P: Parser>(&self, key: &str, node: &Node, parser: &P) -> Option<P::Value> {
        let Value::Text(text) = &node.value else {
            self.spoil(node.place, takes_one_value(key));
            return None;
        };
        self.parse_text(key, node.place, text, parser)
    }

    fn parse_text<P: Parser>(&self, key: &str, place: Place, text: &str, parser: &P) -> Option<P::Value> {
        if self.seed.has_seen_enough() {
            self.spoiled.set(true);
            return None;
        }
        let is_wanted_date = || text.parse::<jiff::civil::Date>().is_ok() && parser.find(text).is_some();
        if let Some(damage) =
            self.header.and_then(|_| spreadsheets::damage_in(text)).filter(|_| !is_wanted_date())
        {
            self.spoil(place, at_key(key, damage));
            return None;
        }
        parser.parse(text).map_err(|complaint| self.spoil(place, at_key(key, complaint))).ok()
    }

    fn child(&self, key: &str, node: &Node) -> Record<'s> {
        match &node.value {
            Value::Table(entries) if !self.unreadable => {
                let mut child = Record::new(self.seed, self.file.clone(), node.place, entries.clone(), None);
                child.is_added = node.is_added;
                child.name =
                    if self.name.is_empty() { key.into() } else { format!("{}.{key}", self.name).into() };
                child
            }
            _ => {
                self.spoil(
                    node.place,
                    Complaint::new(format!("\"{key}\" must be a table"), "write it as { key = value }"),
                );
                Record::unreadable(self.seed, &self.file)
            }
        }
    }

    fn table(&self) -> Table {
        Table { file: self.file.clone(), name: self.name.clone() }
    }

    /// Complains of a key, unless it turns out to belong in another table; then the finding says that.
    fn refuse(&self, entry: &Entry, complaint: Complaint) {
        let origin = Origin::of_place(&self.file, entry.key_place);
        let finding = origin.finding(complaint.problem.clone(), &complaint.suggestion);
        self.seed.key_places.borrow_mut().note_refused(&self.table(), &entry.key, finding);
        self.complain(entry.key_place, complaint);
    }

    /// Notes a mistake for which a default value stands in.
    fn spoil(&self, place: Place, complaint: Complaint) {
        self.spoiled.set(true);
        if !self.unreadable {
            self.complain(place, complaint);
        }
    }
}

fn at_key(key: &str, complaint: Complaint) -> Complaint {
    Complaint { problem: format!("{key}: {}", complaint.problem), ..complaint }
}

fn takes_one_value(key: &str) -> Complaint {
    Complaint::new(format!("{} takes a single value", quoted(key)), "remove the brackets")
}

/// Adds the defaults that `entries` lack, also within nested tables.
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
        let asked = self.asked.take();
        let is_row = self.header.is_some();
        if !is_row {
            self.seed.key_places.borrow_mut().note_taken(&self.table(), &asked);
        }
        let is_unknown = |entry: &&Entry| !asked.contains(&&*entry.key) && !self.seed.has_seen_enough();
        let is_for_notes = |entry: &&Entry| is_row && spreadsheets::is_for_notes(&entry.key);
        for entry in self.entries.iter().filter(|entry| is_unknown(entry) && !is_for_notes(entry)) {
            let problem = format!("unknown {} {}", if is_row { "column" } else { "key" }, quoted(&entry.key));
            let complain = |suggestion| {
                self.complain(entry.key_place, Complaint::new(&problem, suggestion));
            };
            match did_you_mean(&entry.key, asked.iter().copied()) {
                Some(similar) => complain(similar),
                None if is_row => complain("remove it, or call it \"notes\"".into()),
                None => self.refuse(entry, Complaint::new(&problem, "remove it")),
            }
        }
    }
}
