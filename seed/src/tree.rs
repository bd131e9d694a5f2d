//! What a file holds, before anything has read it as a type. A CSV row is a table of texts.

use std::rc::Rc;

/// Where something is written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub line: usize,
    /// Whether the line is one of a built-in file that lies under a patch. The two files have the same path.
    pub is_under_patch: bool,
}

impl Place {
    /// Returns a line of the only file of its path, or of the patch.
    pub fn at(line: usize) -> Place {
        Place { line, is_under_patch: false }
    }
}

#[derive(Debug, Clone)]
pub(crate) enum Value {
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

#[derive(Debug, Clone)]
pub(crate) struct Node {
    pub place: Place,
    pub value: Value,
    /// Whether it is a TOML table that is written under a heading, and not between braces.
    pub has_heading: bool,
    /// Whether it is a row of a patch whose key no built-in row has.
    pub is_added: bool,
}

impl Node {
    pub fn new(place: Place, value: Value) -> Node {
        Node { place, value, has_heading: false, is_added: false }
    }

    /// Returns the entries of a table. Anything else has none.
    pub fn entries(&self) -> &[Entry] {
        match &self.value {
            Value::Table(entries) => entries,
            _ => &[],
        }
    }

    /// Returns the members of a list. Anything else counts as a list of one.
    pub fn members(&self) -> &[Node] {
        match &self.value {
            Value::List(nodes) => nodes,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.value, Value::Table(_))
    }

    /// Returns the value of a table's key, unless that is missing or empty.
    pub fn get(&self, key: &str) -> Option<&Node> {
        find(self.entries(), key).map(|entry| &entry.node).filter(|node| node.text() != Some(""))
    }

    /// Returns a table with the same place and style as this one, and other entries.
    pub fn with_entries(&self, entries: Vec<Entry>) -> Node {
        Node { value: Value::Table(entries), ..*self }
    }
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    pub key: Rc<str>,
    /// The place of the key. In a CSV file, that is the header.
    pub key_place: Place,
    pub node: Node,
    /// The built-in text that a patch has replaced here, if any.
    pub replaced: Option<String>,
}

impl Entry {
    pub fn new(key: Rc<str>, key_place: Place, node: Node) -> Entry {
        Entry { key, key_place, node, replaced: None }
    }

    pub fn of_text(key: &str, place: Place, text: &str) -> Entry {
        Entry::new(key.into(), place, Node::new(place, Value::Text(text.into())))
    }

    pub fn with_node(&self, node: Node) -> Entry {
        Entry::new(self.key.clone(), self.key_place, node)
    }
}

pub(crate) fn find<'e>(entries: &'e [Entry], key: &str) -> Option<&'e Entry> {
    entries.iter().find(|entry| *entry.key == *key)
}
