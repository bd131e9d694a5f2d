//! Reads the CSV and TOML files that admins edit, and reports every mistake with its file, its line and a remedy.
//!
//! 1. [`SeedFiles`] holds the bytes of the built-in files, and of the admin's patches to them.
//! 2. A [`Seed`] is one reading of those files. It hands out a [`Record`] for each CSV row and each TOML table.
//! 3. A record reads its values as any [`Field`] type, or with a [`Parser`] such as a range or a [`NameIndex`].
//! 4. [`Seed::finish`] returns the mistakes.
//!
//! Reading never stops at a mistake. The mistake is noted and a default value stands in, so the code that loads a
//! file needs no error handling, and the admin sees all mistakes at once. Do not use the values if `finish` fails.
//!
//! Files may be as spreadsheets save them: with any common separator, decimal commas, and titles above the header.
//! A file can have up to 16 MiB, and a table up to 200 columns and 200,000 rows.
//!
//! ```
//! # use devias_seed::{Chance, Seed, SeedFiles};
//! let mut files = SeedFiles::default();
//! files.add_edited("seed-data/fish.csv", "Fish;Chance\nCarp;12,5%\nPike;often");
//! let seed = Seed::new(&files);
//! let rows = seed.table("seed-data/fish.csv", "fish");
//! let fish: Vec<(String, Chance)> = rows.into_iter().map(|row| (row.get("fish"), row.get("chance"))).collect();
//! assert_eq!(fish[0].1.value(), 0.125);
//! let mistakes = seed.finish().unwrap_err().0;
//! assert!(mistakes[0].to_string().starts_with("seed-data/fish.csv:3: chance: \"often\" is not a number"));
//! ```

#![warn(missing_docs)]

mod causes;
mod document;
mod files;
mod finding;
mod numbers;
mod parse;
mod patches;
mod record;
mod spreadsheets;
mod table;
mod tree;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

pub use files::SeedFiles;
pub use finding::{Complaint, Finding, Findings, Origin, quoted};
pub use numbers::Chance;
pub use parse::{Field, NameIndex, Parser, Plain};
pub use patches::{Aliases, Missing, PatchSummary};
pub use record::Record;
use tree::{Node, Value};

/// One reading of a set of files, and all that was found wrong in them.
pub struct Seed<'f> {
    files: &'f SeedFiles,
    findings: RefCell<BTreeSet<Finding>>,
    /// Mistakes that fail a check of the files, but do not keep the program from running.
    flagged: RefCell<BTreeSet<Finding>>,
    warnings: RefCell<BTreeSet<Finding>>,
    key_places: RefCell<causes::KeyPlaces>,
    /// Where each thing that must be unique is defined, by its key and its description.
    definitions: RefCell<HashMap<(String, String), Origin>>,
    /// The paths that were asked for. Any other file of the admin's is a mistake.
    opened: RefCell<BTreeSet<String>>,
    /// After a whole file was unreadable, every reference to it would be a finding too.
    missing_a_file: Cell<bool>,
    keys: patches::LazyKeys,
    /// What each patch has done, by its path.
    summaries: RefCell<BTreeMap<String, PatchSummary>>,
}

impl<'f> Seed<'f> {
    /// Starts a reading of `files`.
    pub fn new(files: &'f SeedFiles) -> Seed<'f> {
        Seed {
            files,
            findings: RefCell::default(),
            flagged: RefCell::default(),
            warnings: RefCell::default(),
            key_places: RefCell::default(),
            definitions: RefCell::default(),
            opened: RefCell::default(),
            missing_a_file: Cell::new(false),
            keys: Default::default(),
            summaries: RefCell::default(),
        }
    }

    /// The rows of a CSV file. Its header is the first row with a column called `key_column`.
    pub fn table(&self, path: &str, key_column: &str) -> Vec<Record<'_>> {
        let Some(sheet) = self.sheet(path, &[key_column]) else { return Vec::new() };
        let file: Rc<str> = path.into();
        sheet.rows.into_iter().map(|row| self.record(file.clone(), row, Some(sheet.header))).collect()
    }

    /// The rows of a table whose `key_column` names what the file `defined_in` defines. If the admin has removed such a
    /// thing there, and has not edited this table, then its rows are left out and are no mistakes.
    pub fn table_about(
        &self,
        path: &str,
        key_column: &'static str,
        defined_in: &str,
        defined: &impl Parser,
    ) -> Vec<Record<'_>> {
        let rows = self.table(path, key_column);
        if self.is_edited(path) || !self.is_edited(defined_in) {
            return rows;
        }
        let is_defined =
            |row: &Record| row.optional::<String>(key_column).is_none_or(|name| defined.parse(&name).is_ok());
        let (kept, orphans): (Vec<_>, Vec<_>) = rows.into_iter().partition(is_defined);
        for row in orphans {
            row.skip();
        }
        kept
    }

    fn sheet(&self, path: &str, known_columns: &[&str]) -> Option<table::Sheet> {
        let text = self.text(path)?;
        if self.files.is_patched(path) {
            self.patched_sheet(path, &text)
        } else {
            table::parse(self, path, &text, known_columns, false)
        }
    }

    fn tree(&self, path: &str) -> Option<Node> {
        let text = self.text(path)?;
        if self.files.is_patched(path) {
            self.patched_tree(path, &text)
        } else {
            document::parse(self, path, &text, false)
        }
    }

    fn record(&self, file: Rc<str>, table: Node, header: Option<tree::Place>) -> Record<'_> {
        match table.value {
            Value::Table(entries) => {
                Record::new(self, file, table.place, entries, header).added_if(table.is_added)
            }
            _ => Record::unreadable(self, &file),
        }
    }

    /// Takes what each patch that has been read does to its built-in file.
    pub fn take_patch_summaries(&self) -> Vec<PatchSummary> {
        self.summaries.take().into_values().collect()
    }

    /// Takes the warnings about patches that may not do what the admin expects.
    pub fn take_warnings(&self) -> BTreeSet<Finding> {
        self.warnings.take()
    }

    /// Takes the mistakes that [`Record::flag_unless`] has noted.
    pub fn take_flagged(&self) -> BTreeSet<Finding> {
        self.flagged.take()
    }

    /// Whether the admin has a file of this path.
    pub fn is_edited(&self, path: &str) -> bool {
        self.files.is_edited(path)
    }

    /// The rows of `NAME.csv`, and of any `NAME-MORE.csv` that an admin has put beside it.
    pub fn tables(&self, path: &str, key_column: &str) -> Vec<Record<'_>> {
        let prefix = format!("{}-", path.trim_end_matches(".csv"));
        let more =
            self.files.additions().filter(|other| other.starts_with(&prefix) && other.ends_with(".csv"));
        std::iter::once(path).chain(more).flat_map(|path| self.table(path, key_column)).collect()
    }

    /// The top level of a TOML file.
    pub fn document(&self, path: &str) -> Record<'_> {
        match self.tree(path) {
            Some(table) => self.record(path.into(), table, None),
            None => Record::unreadable(self, path),
        }
    }

    /// A TOML file as it was shipped, whatever the admin has put in its place.
    pub fn built_in_document(&self, path: &str) -> Option<Record<'_>> {
        let text = files::decode(self.files.built_in(path)?).ok()?;
        Some(self.record(path.into(), document::parse(self, path, &text, false)?, None))
    }

    /// The TOML files in a folder, in order of name. One that a patch removes is left out.
    pub fn documents_in(&self, folder: &str) -> Vec<String> {
        let inside = |path: &&str| path.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'));
        self.files
            .paths()
            .into_iter()
            .filter(inside)
            .filter(|path| path.ends_with(".toml") && !self.is_removed(path))
            .map(Into::into)
            .collect()
    }

    /// Returns the paths of all files, built in or the admin's.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.files.paths()
    }

    /// Leaves a file of the admin's unread, without that being a mistake.
    pub fn pass_over(&self, path: &str) {
        self.opened.borrow_mut().insert(path.into());
    }

    /// Notes a mistake that belongs to no one record.
    pub fn complain(&self, file: &str, line: usize, complaint: Complaint) {
        // An unknown name may well be defined in the file that could not be read.
        let may_be_a_consequence = complaint.is_reference && self.missing_a_file.get();
        if may_be_a_consequence || self.has_seen_enough() {
            return;
        }
        let Complaint { problem, suggestion, .. } = complaint;
        self.findings.borrow_mut().insert(Finding { file: file.into(), line, problem, suggestion });
    }

    /// Notes something that may not be what the admin wants. It does not fail a check of the files.
    pub fn warn(&self, warning: Finding) {
        let mut warnings = self.warnings.borrow_mut();
        if warnings.len() < Findings::MOST {
            warnings.insert(warning);
        }
    }

    /// Whether the report is full. Past this, looking for similar names would only make the admin wait.
    fn has_seen_enough(&self) -> bool {
        self.findings.borrow().len() >= Findings::MOST
    }

    /// Whether nothing has been found wrong so far.
    pub fn is_clean(&self) -> bool {
        self.findings.borrow().is_empty()
    }

    /// Ends the reading. Fails with all the mistakes, which include each file of the admin's that nothing read.
    pub fn finish(self) -> Result<(), Findings> {
        // Scripts are read before the reading begins, or not at all while their plugin is switched off.
        let is_unread = |path: &&str| !self.opened.borrow().contains(*path) && !files::is_script(path);
        let unread = self.files.additions().filter(is_unread);
        for path in unread {
            self.complain(path, 1, causes::unread_file(self.files, path));
        }
        for path in self.files.patches().filter(|path| patches::Keys::is_file(path)) {
            self.complain(
                path,
                1,
                Complaint::new("this file is part of the server, and cannot be changed", "delete it"),
            );
        }
        self.into_findings()
    }

    fn into_findings(self) -> Result<(), Findings> {
        let mut findings = self.findings.into_inner();
        self.key_places.into_inner().explain(&mut findings);
        if findings.is_empty() { Ok(()) } else { Err(Findings(findings.into_iter().collect())) }
    }

    /// Notes a mistake that makes a file, or a part of it, unreadable.
    fn give_up_on(&self, file: &str, line: usize, complaint: Complaint) {
        self.complain(file, line, complaint);
        self.missing_a_file.set(true);
    }

    /// The text of a file, or `None` after noting why it cannot be read.
    fn text(&self, path: &str) -> Option<String> {
        self.opened.borrow_mut().insert(path.into());
        self.files.text(path).map_err(|(line, complaint)| self.give_up_on(path, line, complaint)).ok()
    }
}

/// Keys and column names are compared without regard to case, spaces and hyphens.
fn tidy_key(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}
