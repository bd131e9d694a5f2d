//! Finding the patch that turns one file into another.

use std::collections::HashMap;

use super::keys::{Identity, Key, is_same, is_same_or_absent};
use super::merge::EMPTIED;
use super::{Missing, ORDER, Order};
use crate::Seed;
use crate::tree::{Entry, Node, Value, find};

/// The making of one patch.
///
/// There are three versions of everything. The patch holds what the `wanted` one has changed in the `original`, and it
/// will lie over the `current` one. The last two differ when a release has changed the file since it was copied.
pub(super) struct Diff<'a> {
    pub seed: &'a Seed<'a>,
    pub path: &'a str,
    /// Whether the patch also repeats all that is unchanged, so that it shows everything that is in force.
    pub is_complete: bool,
    pub missing: Missing,
}

/// The rows that have one key.
#[derive(Default)]
struct Group<'n> {
    original: Vec<&'n Node>,
    wanted: Vec<&'n Node>,
    current: Vec<&'n Node>,
    /// How many of the wanted rows have been written.
    written: usize,
}

impl Group<'_> {
    fn is_unchanged(&self) -> bool {
        self.original.len() == self.wanted.len()
            && self.original.iter().zip(&self.wanted).all(|(a, b)| is_same(a, b))
    }

    /// Whether each built-in row can be changed in its place. If not, they are removed and the wanted ones are added.
    fn can_pair(&self) -> bool {
        self.current.len() == self.original.len() && self.wanted.len() >= self.original.len()
    }
}

fn ordering(row: &Node, order: Order) -> Node {
    let mut entries = row.entries().to_vec();
    entries.push(Entry::of_text(ORDER, row.place, order.name()));
    row.with_entries(entries)
}

fn is_in(key: &Key, entry: &Entry) -> bool {
    key.columns.iter().any(|column| *column == *entry.key)
}

impl Diff<'_> {
    /// Returns the entries of the patch for one TOML table.
    pub fn tables(&self, original: &Node, wanted: &Node, current: &Node, name: &str) -> Vec<Entry> {
        let mut patch = Vec::new();
        for entry in wanted.entries() {
            let name = if name.is_empty() { entry.key.to_string() } else { format!("{name}.{}", entry.key) };
            let old = find(original.entries(), &entry.key).map(|entry| &entry.node);
            if !self.is_complete && old.is_some_and(|old| is_same(old, &entry.node)) {
                continue;
            }
            let node = match find(current.entries(), &entry.key) {
                Some(now) => self.values(old, &entry.node, &now.node, &name),
                None => Some(entry.node.clone()),
            };
            patch.extend(node.map(|node| entry.with_node(node)));
        }
        let is_deleted = |old: &&Entry| {
            let is_in = |table: &Node| find(table.entries(), &old.key).is_some();
            self.missing == Missing::IsRemoved && !is_in(wanted) && is_in(current)
        };
        for old in original.entries().iter().filter(is_deleted) {
            let nothing = Node::new(wanted.place, Value::Table(Vec::new()));
            patch.push(old.with_node(ordering(&nothing, Order::Remove)));
        }
        patch
    }

    /// Returns what the patch must say for one key, or `None` if it need say nothing.
    fn values(&self, original: Option<&Node>, wanted: &Node, current: &Node, name: &str) -> Option<Node> {
        let are_tables = !wanted.members().is_empty() && wanted.members().iter().all(Node::is_table);
        if let Some(key) = self.seed.keys().of_list(self.path, name).filter(|_| are_tables) {
            let original = original.map_or(&[][..], Node::members);
            let rows = self.rows(original, wanted.members(), current.members(), key, |old, new, now| {
                let mut entries = self.tables(old, new, now, name);
                entries.retain(|entry| !is_in(key, entry));
                let key_entries = new.entries().iter().filter(|entry| is_in(key, entry)).cloned();
                new.with_entries(key_entries.chain(entries).collect())
            });
            return (!rows.is_empty()).then(|| Node::new(wanted.place, Value::List(rows)));
        }
        if wanted.is_table() && current.is_table() {
            let nothing = wanted.with_entries(Vec::new());
            let entries = self.tables(original.unwrap_or(&nothing), wanted, current, name);
            return (self.is_complete || !entries.is_empty()).then(|| wanted.with_entries(entries));
        }
        Some(wanted.clone())
    }

    /// Returns the rows of the patch for a CSV table.
    pub fn sheets(&self, original: &[Node], wanted: &[Node], current: &[Node], key: &Key) -> Vec<Node> {
        self.rows(original, wanted, current, key, |old, new, _| {
            if self.is_complete {
                return ordering(new, Order::Replace);
            }
            let has_changed = |entry: &Entry| !is_same_or_absent(old.get(&entry.key), new.get(&entry.key));
            let filled = new.entries().iter().filter(|entry| new.get(&entry.key).is_some());
            let mut entries: Vec<Entry> =
                filled.filter(|entry| is_in(key, entry) || has_changed(entry)).cloned().collect();
            let emptied =
                old.entries().iter().filter(|entry| new.get(&entry.key).is_none() && has_changed(entry));
            entries.extend(emptied.map(|entry| Entry::of_text(&entry.key, new.place, EMPTIED)));
            // A number alone would not tell a reader which row this is.
            let name = key.name_column.as_ref().filter(|column| find(&entries, column).is_none());
            if let Some(name) = name.and_then(|column| new.get(column)?.text()) {
                entries.push(Entry::of_text(super::SOURCE, new.place, name));
            }
            new.with_entries(entries)
        })
    }

    /// `change` makes the patch's row from the original, the wanted and the current version of one row.
    fn rows(
        &self,
        original: &[Node],
        wanted: &[Node],
        current: &[Node],
        key: &Key,
        change: impl Fn(&Node, &Node, &Node) -> Node,
    ) -> Vec<Node> {
        let identity = |row| self.seed.keys().identity(self.seed, key, row);
        let mut groups: HashMap<Identity, Group> = HashMap::new();
        for row in original {
            groups.entry(identity(row)).or_default().original.push(row);
        }
        for row in wanted {
            groups.entry(identity(row)).or_default().wanted.push(row);
        }
        for row in current {
            groups.entry(identity(row)).or_default().current.push(row);
        }

        let mut patch = Vec::new();
        for row in wanted {
            let Some(group) = groups.get_mut(&identity(row)) else { continue };
            let place = group.written;
            group.written += 1;
            if group.is_unchanged() && !self.is_complete {
                continue;
            }
            patch.push(match group.original.get(place).zip(group.current.get(place)) {
                Some((old, now)) if group.can_pair() => change(old, row, now),
                _ if group.can_pair() && !group.current.is_empty() => ordering(row, Order::Add),
                _ => row.clone(),
            });
        }
        for row in current {
            let group = groups.remove(&identity(row));
            if group.is_some_and(|group| !group.is_unchanged() && !group.can_pair()) {
                let is_kept =
                    |entry: &&Entry| is_in(key, entry) || key.name_column.as_deref() == Some(&*entry.key);
                let named = row.with_entries(row.entries().iter().filter(is_kept).cloned().collect());
                patch.push(ordering(&named, Order::Remove));
            }
        }
        patch
    }
}
