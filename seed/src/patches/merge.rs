//! Laying a patch over a built-in file.

use std::collections::HashMap;

use super::keys::{Identity, Key, is_same, is_same_or_absent};
use super::{ORDER, Order, PatchSummary};
use crate::spreadsheets::{LostPoints, is_for_notes};
use crate::table::Sheet;
use crate::tree::{Entry, Node, Value, find};
use crate::{Complaint, Origin, Parser, Seed, quoted};

/// In a CSV patch an empty cell keeps the built-in value, and this empties it.
pub(super) const EMPTIED: &str = "-";

/// The merging of one patch.
pub(super) struct Merge<'a> {
    seed: &'a Seed<'a>,
    path: &'a str,
    pub summary: PatchSummary,
}

/// The built-in rows of one table or list, while a patch is laid over them.
struct Rows<'k> {
    key: &'k Key,
    /// A row that has been removed is `None`.
    all: Vec<Option<Node>>,
    by_identity: HashMap<Identity, Vec<usize>>,
    /// For each identity, the lines of the patch that have changed its rows so far.
    changed_by: HashMap<Identity, Vec<usize>>,
    /// The plain values of a column in all rows. They are made when a removal or a name first needs them.
    columns: HashMap<String, Vec<String>>,
}

fn without_order(row: &Node) -> Node {
    row.with_entries(row.entries().iter().filter(|entry| *entry.key != *ORDER).cloned().collect())
}

impl<'a> Merge<'a> {
    pub fn new(seed: &'a Seed<'a>, path: &'a str) -> Merge<'a> {
        Merge { seed, path, summary: PatchSummary { path: path.into(), ..PatchSummary::default() } }
    }

    fn complain(&self, at: &Node, problem: String, suggestion: &str) {
        self.seed.complain(self.path, at.place.line, Complaint::new(problem, suggestion));
    }

    fn warn(&self, line: usize, problem: String, suggestion: &str) {
        self.seed.warn(Origin::at(self.path, line).finding(problem, suggestion));
    }

    /// Returns what a row or a table of the patch orders, if anything.
    pub fn order(&self, row: &Node) -> Option<Order> {
        let order = row.get(ORDER)?;
        let parsed = Order::NAMES.parse(order.text().unwrap_or_default());
        parsed.map_err(|it| self.complain(order, format!("{ORDER}: {}", it.problem), &it.suggestion)).ok()
    }

    /// Merges two TOML tables. `name` is such as `loot.source`. Returns `None` if the patch removes the table.
    pub fn tables(&mut self, built_in: Node, patch: &Node, name: &str) -> Option<Node> {
        match self.order(patch) {
            Some(Order::Remove) => {
                self.summary.removed += 1;
                return None;
            }
            Some(Order::Replace | Order::RemoveAll) => {
                self.summary.changed += 1;
                return Some(without_order(patch));
            }
            Some(Order::Add) | None => {}
        }
        let Value::Table(built_in) = built_in.value else { return Some(without_order(patch)) };
        let mut entries = Vec::new();
        let is_new = |own: &&Entry| *own.key != *ORDER && find(&built_in, &own.key).is_none();
        for own in patch.entries().iter().filter(is_new) {
            // The key that this removes may have been dropped from a later release.
            if own.node.get(ORDER).and_then(Node::text) != Some(Order::Remove.name()) {
                let members = own.node.members();
                self.summary.added += if members.iter().all(Node::is_table) { members.len() } else { 1 };
                entries.push(own.clone());
            }
        }
        let added = std::mem::take(&mut entries);
        for shipped in built_in {
            match find(patch.entries(), &shipped.key) {
                None => entries.push(shipped),
                Some(own) => entries.extend(self.entries(shipped, own, name)),
            }
        }
        entries.extend(added);
        Some(patch.with_entries(entries))
    }

    fn entries(&mut self, shipped: Entry, own: &Entry, table: &str) -> Option<Entry> {
        let name = if table.is_empty() { own.key.to_string() } else { format!("{table}.{}", own.key) };
        let are_tables = !own.node.members().is_empty() && own.node.members().iter().all(Node::is_table);
        if let Some(key) = self.seed.keys().of_list(self.path, &name).filter(|_| are_tables) {
            let rows =
                self.rows(shipped.node.members().to_vec(), own.node.members(), key, |merge, old, new| {
                    merge.tables(old, new, &name)
                });
            return Some(own.with_node(Node::new(own.node.place, Value::List(rows))));
        }
        if own.node.is_table() && (shipped.node.is_table() || own.node.get(ORDER).is_some()) {
            return Some(own.with_node(self.tables(shipped.node, &own.node, &name)?));
        }
        if is_same(&shipped.node, &own.node) {
            self.summary.repeated += 1;
        } else {
            self.summary.changed += 1;
        }
        Some(Entry { replaced: shipped.node.text().map(String::from), ..own.clone() })
    }

    /// Merges two CSV tables.
    pub fn sheets(&mut self, built_in: Sheet, patch: Sheet, key: &Key) -> Sheet {
        let lost_points = LostPoints::of(&built_in);
        let mut columns = built_in.columns.clone();
        columns.extend(
            patch.columns.iter().filter(|own| ***own != *ORDER && !built_in.columns.contains(own)).cloned(),
        );
        let mut mentioned = 0;
        let mut rows = self.rows(built_in.rows.clone(), &patch.rows, key, |merge, old, new| {
            mentioned += 1;
            let row = merge.cells(old, new, key);
            for complaint in lost_points.find_in(&row) {
                merge.seed.complain(merge.path, row.place.line, complaint);
            }
            Some(row)
        });
        for row in rows.iter_mut().filter(|row| !row.place.is_under_patch) {
            *row = emptied(row);
        }
        let left_out = rows.iter().filter(|row| row.place.is_under_patch).count();
        if self.summary.repeated > left_out && left_out > 0 {
            let problem = format!(
                "the file repeats {mentioned} built-in rows and leaves out {left_out}, which stay in force all the same"
            );
            self.warn(
                patch.header.line,
                problem,
                "to remove a row, keep it and write remove in a column \"patch\"",
            );
        }
        Sheet { header: patch.header, columns, rows }
    }

    /// Returns a built-in CSV row with the changes of a patch's row.
    fn cells(&mut self, built_in: Node, patch: &Node, key: &Key) -> Node {
        let is_replaced = self.order(patch) == Some(Order::Replace);
        let is_found_by_name = key.columns.iter().all(|column| patch.get(column).is_none());
        let mut entries = Vec::new();
        let mut kept = Vec::new();
        for shipped in built_in.entries() {
            let names_the_row = key.columns.iter().any(|column| *column == *shipped.key)
                || is_found_by_name && key.name_column.as_deref() == Some(&*shipped.key);
            let mut entry = shipped.clone();
            match find(patch.entries(), &shipped.key).filter(|_| !names_the_row) {
                Some(own) if is_replaced || own.node.text() != Some("") => {
                    entry = Entry { replaced: shipped.node.text().map(String::from), ..own.clone() };
                }
                Some(_) if shipped.node.text() != Some("") => kept.push(&*shipped.key),
                _ => {}
            }
            // A mistake in any cell can come only of the patch, so that is where the admin is sent.
            entry.node.place = patch.place;
            entries.push(entry);
        }
        let is_new = |own: &&Entry| *own.key != *ORDER && find(built_in.entries(), &own.key).is_none();
        entries.extend(patch.entries().iter().filter(is_new).cloned());
        let row = emptied(&patch.with_entries(entries));

        // Someone who copies a whole row and deletes a value expects the value to be gone.
        let is_restated = |own: &&Entry| built_in.get(&own.key).is_some_and(|old| is_same(old, &own.node));
        if !kept.is_empty()
            && patch.entries().iter().filter(is_restated).count() > key.columns.len() + kept.len()
        {
            let problem = format!("{} is empty, so its built-in value stays", quoted(&kept.join(", ")));
            self.warn(patch.place.line, problem, "to empty a cell, write - in it");
        }
        let is_unchanged = |entry: &Entry| {
            is_for_notes(&entry.key) || is_same_or_absent(row.get(&entry.key), built_in.get(&entry.key))
        };
        if row.entries().iter().all(is_unchanged) {
            self.summary.repeated += 1;
        } else {
            self.summary.changed += 1;
        }
        row
    }

    /// Merges the rows of a CSV table, or the entries of a TOML list. `change` merges one pair of them.
    fn rows(
        &mut self,
        built_in: Vec<Node>,
        patch: &[Node],
        key: &Key,
        mut change: impl FnMut(&mut Merge<'a>, Node, &Node) -> Option<Node>,
    ) -> Vec<Node> {
        let mut rows = Rows {
            key,
            all: built_in.into_iter().map(Some).collect(),
            by_identity: HashMap::new(),
            changed_by: HashMap::new(),
            columns: HashMap::new(),
        };
        for (place, row) in rows.all.iter().flatten().enumerate() {
            rows.by_identity.entry(self.identity(key, row)).or_default().push(place);
        }
        // Removals come first, wherever they stand, so that a row with a removed row's key is a new one.
        let mut others = Vec::new();
        for row in patch {
            match self.order(row) {
                Some(Order::Remove) => self.remove(&mut rows, row),
                Some(Order::RemoveAll) => {
                    self.summary.removed += rows.all.iter_mut().filter_map(Option::take).count()
                }
                order => others.push((row, order)),
            }
        }
        let mut added = Vec::new();
        for (row, order) in others {
            let found = if order == Some(Order::Add) { Ok(None) } else { self.find(&mut rows, row) };
            match found {
                Ok(Some(place)) => {
                    rows.all[place] = rows.all[place].take().and_then(|old| change(self, old, row))
                }
                Ok(None) => added.push(Node { is_added: true, ..without_order(row) }),
                Err(complaint) => self.seed.complain(self.path, row.place.line, complaint),
            }
        }
        self.refuse_ambiguous_changes(&rows);
        self.summary.added += added.len();
        let mut all: Vec<Node> = rows.all.into_iter().flatten().chain(added).collect();
        if let Some(column) = key.columns.first().filter(|_| key.is_sorted) {
            all.sort_by_cached_key(|row| row.get(column)?.text()?.parse::<u64>().ok());
        }
        all
    }

    fn identity(&self, key: &Key, row: &Node) -> Identity {
        self.seed.keys().identity(self.seed, key, row)
    }

    /// Returns the places of the remaining built-in rows that have this value in a column.
    fn having(&self, rows: &mut Rows, column: &str, value: &Node) -> Vec<usize> {
        let plain = |value| self.seed.keys().plain_value(self.seed, column, value);
        let wanted = plain(Some(value));
        let values = rows.columns.entry(column.into()).or_insert_with(|| {
            rows.all.iter().map(|row| plain(row.as_ref().and_then(|row| row.get(column)))).collect()
        });
        let places: Vec<usize> = (0..values.len())
            .filter(|place| values[*place] == wanted && rows.all[*place].is_some())
            .collect();
        if places.is_empty()
            && rows.key.name_column.as_deref() == Some(column)
            && let Some(identity) = value.text().and_then(|name| rows.key.identity_of_alias(name))
        {
            return rows.remaining(&identity);
        }
        places
    }

    /// Removes the row with this row's key. If several have that key, or if it gives only a part of one, it removes all
    /// that have the values which it gives.
    fn remove(&mut self, rows: &mut Rows, row: &Node) {
        let mut places = rows.by_identity.get(&self.identity(rows.key, row)).cloned().unwrap_or_default();
        let has_whole_key = rows.key.columns.iter().all(|column| row.get(column).is_some());
        if places.len() > 1 || (places.is_empty() && !has_whole_key) {
            let is_given = |entry: &&Entry| {
                *entry.key != *ORDER && !is_for_notes(&entry.key) && entry.node.text() != Some("")
            };
            let mut given = row.entries().iter().filter(is_given);
            if places.is_empty() {
                let Some(first) = given.next() else {
                    let problem = "this does not say what to remove".into();
                    return self.complain(row, problem, "give its key, or write \"remove all\"");
                };
                places = self.having(rows, &first.key, &first.node);
            }
            for entry in given {
                let others = self.having(rows, &entry.key, &entry.node);
                places.retain(|place| others.binary_search(place).is_ok());
            }
        }
        if places.is_empty() {
            // It is no mistake, since a later release may have removed the row itself.
            let suggestion = "check its spelling, or delete it if this release no longer has the row";
            self.warn(row.place.line, "nothing built in matches this removal".into(), suggestion);
        }
        self.summary.removed += places.into_iter().filter_map(|place| rows.all[place].take()).count();
    }

    /// Returns the place of the built-in row that this row of the patch changes, or `None` if it is a new row.
    fn find(&self, rows: &mut Rows, row: &Node) -> Result<Option<usize>, Complaint> {
        let key = rows.key;
        let mut identity = self.identity(key, row);
        if let Some(column) = &key.name_column
            && let Some(name) = row.get(column).filter(|_| identity.iter().all(String::is_empty))
        {
            let place = self.find_by_name(rows, column, name)?;
            identity = rows.all[place].as_ref().map(|found| self.identity(key, found)).unwrap_or_default();
        }
        let places = rows.remaining(&identity);
        if places.is_empty() {
            return Ok(None);
        }
        let earlier = rows.changed_by.entry(identity).or_default();
        let Some(place) = places.get(earlier.len()) else {
            let problem = format!("this has the same {} as line {}", key.columns.join(", "), earlier[0]);
            return Err(Complaint::new(
                problem,
                "join the two, or give this one the patch \"add\" if it is a further one",
            ));
        };
        earlier.push(row.place.line);
        Ok(Some(*place))
    }

    fn find_by_name(&self, rows: &mut Rows, column: &str, name: &Node) -> Result<usize, Complaint> {
        let numbers = rows.key.columns.join(" and ");
        let text = name.text().unwrap_or_default();
        match self.having(rows, column, name)[..] {
            [place] => Ok(place),
            // Looking for a similar name takes long, and a full report has no room for it.
            [] if self.seed.has_seen_enough() => Err(Complaint::new("", "")),
            [] => {
                let known = rows.all.iter().flatten().filter_map(|row| row.get(column)?.text());
                Err(Complaint::unknown(
                    "built-in row called",
                    text,
                    known,
                    &format!("a new row needs its {numbers}"),
                ))
            }
            _ => Err(Complaint::new(
                format!("several rows are called {}", quoted(text)),
                format!("give its {numbers}"),
            )),
        }
    }

    /// Where several built-in rows have one key, a patch must list them all in their order, or none.
    fn refuse_ambiguous_changes(&self, rows: &Rows) {
        for (identity, lines) in &rows.changed_by {
            let count = rows.remaining(identity).len();
            if lines.len() < count {
                let problem = format!(
                    "{count} built-in rows have this {}, so it is not clear which one is meant",
                    rows.key.columns.join(", ")
                );
                let suggestion = "list all of them in their order, or give this one the patch \"add\"";
                self.seed.complain(self.path, lines[0], Complaint::new(problem, suggestion));
            }
        }
    }
}

impl Rows<'_> {
    /// Returns the places of the built-in rows with this identity that have not been removed.
    fn remaining(&self, identity: &Identity) -> Vec<usize> {
        let places = self.by_identity.get(identity).into_iter().flatten();
        places.copied().filter(|place| self.all[*place].is_some()).collect()
    }
}

/// Returns a CSV row in which each cell that a patch empties is empty.
fn emptied(row: &Node) -> Node {
    let mut entries = row.entries().to_vec();
    for entry in entries.iter_mut().filter(|entry| entry.node.text() == Some(EMPTIED)) {
        entry.node.value = Value::Text(String::new());
    }
    row.with_entries(entries)
}
