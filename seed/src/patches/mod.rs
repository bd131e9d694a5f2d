//! Patches: an admin's file that holds only what differs from the built-in file of the same path.
//!
//! `keys` says how a row of a patch finds its built-in row, and `merge` lays a patch over a file. `diff` is the
//! reverse of `merge`, and `write` turns what it finds into text.

mod diff;
mod keys;
mod merge;
mod rewrite;
mod write;

use std::cell::OnceCell;

pub use keys::Aliases;
pub(crate) use keys::Keys;
pub use rewrite::Missing;

use crate::table::{self, Sheet};
use crate::tree::Node;
use crate::{Complaint, Seed, document, files};

/// The column or key in which a patch says what to do with a row or a table.
pub(crate) const ORDER: &str = "patch";
/// The column in which a table that was written out says where each row came from. It is never read.
pub(crate) const SOURCE: &str = "comes_from";

/// What a patch can order, besides changing values.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Order {
    /// Adds a row, even if a built-in one has the same key.
    Add,
    Remove,
    /// Removes every built-in row of the table or list.
    RemoveAll,
    /// Keeps nothing of the built-in row or table.
    Replace,
}

impl Order {
    const NAMES: [(Order, &str); 4] = [
        (Order::Add, "add"),
        (Order::Remove, "remove"),
        (Order::RemoveAll, "remove all"),
        (Order::Replace, "replace"),
    ];

    fn name(self) -> &'static str {
        Order::NAMES[self as usize].1
    }
}

/// What a patch does to its built-in file, counted in rows and values.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PatchSummary {
    /// The path of the patch.
    pub path: String,
    /// The rows of a CSV file, or the values of a TOML file, that differ from the built-in ones.
    pub changed: usize,
    /// The rows, entries and keys that are new.
    pub added: usize,
    /// The built-in rows, entries and keys that are gone.
    pub removed: usize,
    /// The rows and values that are the same as the built-in ones. They would hide a later release's changes.
    pub repeated: usize,
}

/// What a reading knows about patches. The keys are read when they are first needed.
pub(crate) type LazyKeys = OnceCell<Keys>;

impl Seed<'_> {
    fn keys(&self) -> &Keys {
        self.keys.get_or_init(|| Keys::read(self))
    }

    /// Returns the aliases that the built-in `seed-data/keys*.toml` files give the rows of a CSV file.
    pub fn aliases(&self, path: &str) -> Aliases {
        self.keys().of_list(path, "rows").map(|key| key.aliases.clone()).unwrap_or_default()
    }

    /// Returns a built-in CSV file, whose first row is its header.
    pub(crate) fn built_in_sheet(&self, path: &str) -> Option<Sheet> {
        let text = files::decode(self.files.built_in(path)?).ok()?;
        table::parse(self, path, &text, &[], true)
    }

    fn built_in_tree(&self, path: &str) -> Option<Node> {
        let text = files::decode(self.files.built_in(path)?).ok()?;
        document::parse(self, path, &text, true)
    }

    /// Returns the rows that are in force when a patch with this text lies over a built-in CSV file.
    pub(crate) fn patched_sheet(&self, path: &str, text: &str) -> Option<Sheet> {
        let built_in = self.built_in_sheet(path)?;
        if table::is_blank(text) {
            return Some(built_in);
        }
        let key = self.keys().of_sheet(path, &built_in);
        let mut known: Vec<&str> = built_in.columns.iter().map(|column| &**column).collect();
        known.push(ORDER);
        let patch = table::parse(self, path, text, &known, false)?;
        let mut merge = merge::Merge::new(self, path);
        let sheet = merge.sheets(built_in, patch, &key);
        self.summaries.borrow_mut().insert(path.into(), merge.summary);
        Some(sheet)
    }

    /// Returns what is in force when a patch with this text lies over a built-in TOML file.
    pub(crate) fn patched_tree(&self, path: &str, text: &str) -> Option<Node> {
        let built_in = self.built_in_tree(path)?;
        let patch = document::parse(self, path, text, false)?;
        let mut merge = merge::Merge::new(self, path);
        let tree = merge.tables(built_in, &patch, "");
        self.summaries.borrow_mut().insert(path.into(), merge.summary);
        if tree.is_none() {
            let line = patch.get(ORDER).map_or(1, |order| order.place.line);
            let complaint = Complaint::new("the server cannot do without this file", "remove this line");
            self.give_up_on(path, line, complaint);
        }
        tree
    }

    /// Returns whether the admin's patch removes this whole TOML file, such as a map.
    pub(crate) fn is_removed(&self, path: &str) -> bool {
        if !self.files.is_patched(path) {
            return false;
        }
        // Most patches do not have the word at all, and need not be parsed twice.
        let text = self.text(path).filter(|text| text.to_ascii_lowercase().contains(Order::Remove.name()));
        let patch = text.and_then(|text| document::parse(self, path, &text, false));
        patch.is_some_and(|patch| merge::Merge::new(self, path).order(&patch) == Some(Order::Remove))
    }
}
