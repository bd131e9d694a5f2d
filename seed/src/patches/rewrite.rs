//! Writing patches: one that shows all that is in force, one that holds only what differs, and one from an old copy.

use super::diff::Diff;
use super::{ORDER, SOURCE, write};
use crate::table::{self, Sheet};
use crate::tree::{Entry, Node, Place, Value};
use crate::{Findings, Seed, SeedFiles, document, files};

/// What it means that an edited copy of a TOML file lacks a key of the original.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Missing {
    /// The admin has deleted the key.
    IsRemoved,
    /// The file has always held only some of the keys, as a file of texts does.
    IsKept,
}

/// A file as it has been read.
enum Contents {
    Sheet(Sheet),
    Tree(Node),
}

impl SeedFiles {
    /// Returns all that is in force of a file, and where each row or value comes from.
    ///
    /// The text is itself a patch. If it takes the place of the admin's file, nothing changes. Fails if there is no
    /// such file, or if the admin's file has mistakes in its form.
    pub fn in_force(&self, path: &str) -> Result<String, Findings> {
        let seed = Seed::new(self);
        let text = match (seed.contents(path), seed.built_in_contents(path)) {
            (Some(wanted), Some(built_in)) => {
                let diff = Diff { seed: &seed, path, is_complete: true, missing: Missing::IsRemoved };
                seed.patch_text(&diff, &built_in, &wanted, &built_in)
            }
            (Some(Contents::Sheet(sheet)), None) => {
                Some(seed.complete_sheet(path, &sheet, sheet.rows.clone()))
            }
            (Some(Contents::Tree(_)), None) => seed.text(path),
            (None, _) => None,
        };
        seed.into_findings().map(|()| text.unwrap_or_default())
    }

    /// Returns the admin's patch without all that it merely repeats, or `None` if nothing is left. Fails if the patch
    /// has mistakes in its form.
    pub fn trimmed(&self, path: &str) -> Result<Option<String>, Findings> {
        let seed = Seed::new(self);
        let diff = Diff { seed: &seed, path, is_complete: false, missing: Missing::IsRemoved };
        let text = match seed.contents(path).zip(seed.built_in_contents(path)) {
            Some((wanted, built_in)) => seed.patch_text(&diff, &built_in, &wanted, &built_in),
            None => None,
        };
        seed.into_findings().map(|()| text)
    }

    /// Takes the admin's file for an edited copy of `original`, which is an earlier version of the built-in file.
    /// Returns a patch with the same edits, or `None` if there are none. Fails if the copy cannot be read.
    pub fn patch_from_copy(
        &self,
        path: &str,
        original: &[u8],
        missing: Missing,
    ) -> Result<Option<String>, Findings> {
        let seed = Seed::new(self);
        let diff = Diff { seed: &seed, path, is_complete: false, missing };
        let text = match (seed.original_and_copy(path, original), seed.built_in_contents(path)) {
            (Some((original, copy)), Some(current)) => seed.patch_text(&diff, &original, &copy, &current),
            _ => None,
        };
        seed.into_findings().map(|()| text)
    }

    /// Returns whether the admin's file could be a whole version of `original`: it has most of the columns or plain
    /// keys, and gives no patch's orders. With `needs_rows`, it must also have most of the rows.
    ///
    /// Fails if the file cannot be read.
    pub fn could_be_copy(&self, path: &str, original: &[u8], needs_rows: bool) -> Result<bool, Findings> {
        let seed = Seed::new(self);
        let is_most = |part: usize, whole: usize| 2 * part > whole || whole == 0;
        let could_be = match seed.original_and_copy(path, original) {
            Some((Contents::Sheet(original), Contents::Sheet(copy))) => {
                let shared = original.columns.iter().filter(|column| copy.columns.contains(column)).count();
                !copy.columns.iter().any(|column| **column == *ORDER)
                    && is_most(shared, original.columns.len())
                    && (!needs_rows || seed.shares_most_rows(path, &original, &copy))
            }
            Some((Contents::Tree(original), Contents::Tree(copy))) => {
                let mut shared = Shared::default();
                shared.count(&original, Some(&copy));
                !gives_orders(&copy)
                    && is_most(shared.values_in_copy, shared.values)
                    && (!needs_rows || is_most(shared.rows_in_copy, shared.rows))
            }
            _ => false,
        };
        seed.into_findings().map(|()| could_be)
    }
}

/// How much of an original TOML file a copy has.
#[derive(Default)]
struct Shared {
    values: usize,
    values_in_copy: usize,
    /// The entries of lists of tables.
    rows: usize,
    rows_in_copy: usize,
}

impl Shared {
    fn count(&mut self, original: &Node, copy: Option<&Node>) {
        // A list's entries may spell out what the original left to its defaults.
        for entry in original.entries().iter().filter(|entry| *entry.key != *"defaults") {
            let own = copy.and_then(|copy| copy.get(&entry.key));
            match &entry.node.value {
                Value::Table(_) => self.count(&entry.node, own),
                Value::List(rows) if rows.iter().any(Node::is_table) => {
                    self.rows += rows.len();
                    let is_copied = |row: &&Node| {
                        own.into_iter().flat_map(Node::members).any(|other| is_mostly_alike(row, other))
                    };
                    self.rows_in_copy += rows.iter().filter(is_copied).count();
                }
                _ => {
                    self.values += 1;
                    self.values_in_copy += usize::from(own.is_some());
                }
            }
        }
    }
}

fn is_mostly_alike(original: &Node, other: &Node) -> bool {
    let is_alike =
        |entry: &&Entry| super::keys::is_same_or_absent(original.get(&entry.key), other.get(&entry.key));
    2 * original.entries().iter().filter(is_alike).count() >= original.entries().len()
}

fn gives_orders(node: &Node) -> bool {
    match &node.value {
        Value::Text(_) => false,
        Value::List(members) => members.iter().any(gives_orders),
        Value::Table(entries) => {
            entries.iter().any(|entry| *entry.key == *ORDER || gives_orders(&entry.node))
        }
    }
}

impl Seed<'_> {
    fn contents(&self, path: &str) -> Option<Contents> {
        if path.ends_with(".csv") {
            self.sheet(path, &[]).map(Contents::Sheet)
        } else {
            self.tree(path).map(Contents::Tree)
        }
    }

    fn built_in_contents(&self, path: &str) -> Option<Contents> {
        if path.ends_with(".csv") {
            self.built_in_sheet(path).map(Contents::Sheet)
        } else {
            self.built_in_tree(path).map(Contents::Tree)
        }
    }

    fn original_and_copy(&self, path: &str, original: &[u8]) -> Option<(Contents, Contents)> {
        let original = files::decode(original).ok()?;
        let copy = self.text(path)?;
        if !path.ends_with(".csv") {
            let original = document::parse(self, path, &original, true)?;
            return Some((
                Contents::Tree(original),
                Contents::Tree(document::parse(self, path, &copy, false)?),
            ));
        } else if table::is_blank(&copy) {
            return None;
        }
        let original = table::parse(self, path, &original, &[], true)?;
        let known: Vec<&str> = original.columns.iter().map(|column| &**column).chain([ORDER]).collect();
        let copy = table::parse(self, path, &copy, &known, false)?;
        Some((Contents::Sheet(original), Contents::Sheet(copy)))
    }

    fn shares_most_rows(&self, path: &str, original: &Sheet, copy: &Sheet) -> bool {
        let key = self.keys().of_sheet(path, original);
        let identity = |row| self.keys().identity(self, &key, row);
        let copied: std::collections::HashSet<_> = copy.rows.iter().map(identity).collect();
        2 * original.rows.iter().filter(|row| copied.contains(&identity(row))).count() > original.rows.len()
    }

    fn source_of(&self, path: &str, place: Place) -> Option<String> {
        (self.files.is_edited(path) && !place.is_under_patch).then(|| format!("your line {}", place.line))
    }

    /// Returns the text of a patch, or `None` if it would be empty.
    fn patch_text(
        &self,
        diff: &Diff,
        original: &Contents,
        wanted: &Contents,
        current: &Contents,
    ) -> Option<String> {
        match (original, wanted, current) {
            (Contents::Sheet(original), Contents::Sheet(wanted), Contents::Sheet(current)) => {
                let key = self.keys().of_sheet(diff.path, current);
                let rows = diff.sheets(&original.rows, &wanted.rows, &current.rows, &key);
                if diff.is_complete {
                    return Some(self.complete_sheet(diff.path, wanted, rows));
                }
                let mut columns: Vec<&str> = Vec::new();
                let all =
                    current.columns.iter().chain(&wanted.columns).map(|column| &**column).chain([SOURCE]);
                for column in all {
                    if !columns.contains(&column) && rows.iter().any(|row| row.get(column).is_some()) {
                        columns.push(column);
                    }
                }
                // With this column the file can never be taken for a copy.
                columns.push(ORDER);
                (!rows.is_empty()).then(|| write::sheet(&columns, &rows))
            }
            (Contents::Tree(original), Contents::Tree(wanted), Contents::Tree(current)) => {
                let entries = diff.tables(original, wanted, current, "");
                let remark = |place| self.source_of(diff.path, place).filter(|_| diff.is_complete);
                let mut document = write::Document { text: String::new(), remark: &remark };
                document.table(&entries, "");
                (!entries.is_empty()).then_some(document.text)
            }
            _ => None,
        }
    }

    /// Returns a table with all columns of `sheet`, and the source of each row.
    fn complete_sheet(&self, path: &str, sheet: &Sheet, mut rows: Vec<Node>) -> String {
        for row in &mut rows {
            let is_removal = row.get(ORDER).and_then(Node::text) == Some(super::Order::Remove.name());
            let source = match self.source_of(path, row.place) {
                _ if is_removal => "removed by your file".into(),
                Some(source) => source,
                None => "built in".into(),
            };
            let mut entries = row.entries().to_vec();
            entries.push(Entry::of_text(SOURCE, row.place, &source));
            *row = row.with_entries(entries);
        }
        let mut columns: Vec<&str> = sheet.columns.iter().map(|column| &**column).collect();
        if self.files.built_in(path).is_some() {
            columns.push(ORDER);
        }
        columns.push(SOURCE);
        write::sheet(&columns, &rows)
    }
}
