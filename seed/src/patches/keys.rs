//! How a row of a patch finds the built-in row that it changes. The built-in `seed-data/keys*.toml` files say that.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::Rc;

use crate::parse::essence;
use crate::table::Sheet;
use crate::tree::{Node, Value};
use crate::{Field, Seed};

/// The values by which a row is known, each in a form that does not depend on how it was written.
pub(super) type Identity = Vec<String>;

/// How the rows of one table, or the entries of one list, are told apart.
#[derive(Debug, Clone, Default)]
pub(super) struct Key {
    /// The columns whose values are a row's identity. Without any, every row of a patch is a new one.
    pub columns: Vec<String>,
    /// A column by which a patch can find a row too, if it leaves out the key.
    pub name_column: Option<String>,
    /// Whether the rows stand in the rising order of their first key column, so that a new one must be sorted in.
    pub is_sorted: bool,
    pub aliases: Aliases,
}

/// Other ways to find the built-in rows of one table, such as the names that an earlier release gave them.
#[derive(Debug, Clone, Default)]
pub struct Aliases {
    /// Pairs of another name and its row's key. A key of several columns is joined by `/`.
    pub names: Vec<(String, String)>,
    /// Pairs of a row's former key and today's, in a table whose key is one column.
    pub keys: Vec<(String, String)>,
}

impl Key {
    /// Returns the identity of the row for which this name is an alias, if it is one.
    pub fn identity_of_alias(&self, name: &str) -> Option<Identity> {
        let wanted = essence(name);
        let (_, key) = self.aliases.names.iter().find(|(alias, _)| essence(alias) == wanted)?;
        Some(key.split('/').map(plain_text).collect())
    }
}

/// The keys of all built-in files.
#[derive(Default)]
pub(crate) struct Keys {
    /// By the path of a file or of a folder, and then by the name of the list. A CSV file's list is `rows`.
    declared: BTreeMap<(String, String), Key>,
    /// For each column that names something, the file in which such things have their names and numbers.
    catalogues: BTreeMap<String, String>,
    /// The numbers in each of those files, by name. A file is read when it is first needed.
    numbers: RefCell<HashMap<String, Rc<HashMap<String, String>>>>,
}

fn texts(node: Option<&Node>) -> Vec<String> {
    node.into_iter().flat_map(Node::members).filter_map(Node::text).map(String::from).collect()
}

fn pairs(list: Option<&Node>) -> Vec<(String, String)> {
    let pair = |node| <[String; 2]>::try_from(texts(Some(node))).ok().map(Into::into);
    list.into_iter().flat_map(Node::members).filter_map(pair).collect()
}

impl Keys {
    /// Returns whether a path is that of a file of keys.
    pub fn is_file(path: &str) -> bool {
        path == "seed-data/keys.toml" || path.starts_with("seed-data/keys-") && path.ends_with(".toml")
    }

    pub(super) fn read(seed: &Seed) -> Keys {
        let mut keys = Keys::default();
        let paths = seed.files.built_in_paths().filter(|path| Keys::is_file(path));
        let files: Vec<Node> = paths.filter_map(|path| seed.built_in_tree(path)).collect();
        for file in &files {
            for list in file.get("lists").into_iter().flat_map(Node::members) {
                let one = |key| texts(list.get(key)).pop();
                let key = Key {
                    columns: texts(list.get("key")),
                    name_column: one("or"),
                    is_sorted: one("sorted").is_some_and(|flag| flag == "true"),
                    aliases: Aliases::default(),
                };
                let place = (one("file").unwrap_or_default(), one("list").unwrap_or("rows".into()));
                keys.declared.insert(place, key);
            }
            for entry in file.get("names").into_iter().flat_map(Node::entries) {
                keys.catalogues.insert(entry.key.to_string(), entry.node.text().unwrap_or_default().into());
            }
        }
        // One file may give aliases for a table whose key another declares.
        for entry in files.iter().filter_map(|file| file.get("aliases")).flat_map(Node::members) {
            let path = texts(entry.get("file")).pop().unwrap_or_default();
            if let Some(key) = keys.declared.get_mut(&(path, "rows".into())) {
                key.aliases.names.extend(pairs(entry.get("names")));
                key.aliases.keys.extend(pairs(entry.get("keys")));
            }
        }
        keys
    }

    /// Returns the key of a list in a TOML file, such as `loot.source`. A patch replaces a list that has none.
    pub(super) fn of_list(&self, path: &str, list: &str) -> Option<&Key> {
        let folder = path.rsplit_once('/').map_or("", |(folder, _)| folder);
        [path, folder].into_iter().find_map(|place| self.declared.get(&(place.into(), list.into())))
    }

    /// Returns the key of a CSV file. If none is declared, it is the first column, unless that repeats a value.
    pub(super) fn of_sheet(&self, path: &str, built_in: &Sheet) -> Key {
        if let Some(key) = self.of_list(path, "rows") {
            return key.clone();
        }
        let Some(first) = built_in.columns.first() else { return Key::default() };
        let mut seen = std::collections::HashSet::new();
        let is_unique = built_in.rows.iter().all(|row| seen.insert(row.get(first).and_then(Node::text)));
        let columns = if is_unique { &built_in.columns[..1] } else { &built_in.columns[..] };
        Key { columns: columns.iter().map(|column| column.to_string()).collect(), ..Key::default() }
    }

    pub(super) fn identity(&self, seed: &Seed, key: &Key, row: &Node) -> Identity {
        let todays = |value: String| match key.aliases.keys.iter().find(|(former, _)| *former == value) {
            Some((_, todays)) => todays.clone(),
            None => value,
        };
        key.columns.iter().map(|column| todays(self.plain_value(seed, column, row.get(column)))).collect()
    }

    /// Returns a value in a form that is the same for all ways of writing it. A name becomes its number.
    pub(super) fn plain_value(&self, seed: &Seed, column: &str, value: Option<&Node>) -> String {
        let numbers = self.catalogues.get(column).map(|path| self.numbers_in(seed, path));
        let plain = |node: &Node| {
            let text = node.text().unwrap_or_default();
            let number = numbers.as_ref().and_then(|numbers| numbers.get(&essence(text)));
            number.cloned().unwrap_or_else(|| plain_text(text))
        };
        let mut members: Vec<String> = value.into_iter().flat_map(Node::members).map(plain).collect();
        members.sort();
        members.join("\n")
    }

    fn numbers_in(&self, seed: &Seed, path: &str) -> Rc<HashMap<String, String>> {
        if let Some(numbers) = self.numbers.borrow().get(path) {
            return numbers.clone();
        }
        let mut numbers = HashMap::new();
        self.add_numbers(&mut numbers, path, seed.built_in_sheet(path));
        if seed.files.is_patched(path) {
            // A patch can rename things. Merging it asks for these numbers again, and must find the built-in ones.
            self.numbers.borrow_mut().insert(path.into(), Rc::new(numbers.clone()));
            self.add_numbers(&mut numbers, path, seed.sheet(path, &[]));
        }
        for (alias, number) in self.of_list(path, "rows").into_iter().flat_map(|key| &key.aliases.names) {
            numbers.entry(essence(alias)).or_insert_with(|| number.clone());
        }
        let numbers = Rc::new(numbers);
        self.numbers.borrow_mut().insert(path.into(), numbers.clone());
        numbers
    }

    fn add_numbers(&self, numbers: &mut HashMap<String, String>, path: &str, sheet: Option<Sheet>) {
        let Some((sheet, key)) = sheet.zip(self.of_list(path, "rows")) else { return };
        for row in &sheet.rows {
            let cell = |column: &String| row.get(column).and_then(Node::text).unwrap_or_default();
            let number: Vec<&str> = key.columns.iter().map(cell).collect();
            if let Some(name) = key.name_column.as_ref().map(cell).filter(|name| !name.is_empty()) {
                numbers.entry(essence(name)).or_insert(number.join("/"));
            }
        }
    }
}

/// Removes what a spreadsheet or a hurried admin changes without meaning anything by it.
fn plain_text(text: &str) -> String {
    let plain = text.to_lowercase().replace([' ', '\''], "").replace(',', ".");
    if let Some(percent) = plain.strip_suffix('%').and_then(|percent| percent.parse::<f64>().ok()) {
        return format!("{percent}%");
    }
    // With a comma it could be a tile, and 6,10 is not 6,1. Only zeros after a comma are sure to mean nothing.
    let without_zeros = text.trim_end_matches('0').strip_suffix(',').unwrap_or(text);
    if let Ok(number) = without_zeros.parse::<f64>() {
        return number.to_string();
    }
    <bool as Field>::parse(&plain).map_or(plain, |flag| flag.to_string())
}

/// Returns whether two values mean the same. Words must be spelled alike, since players may read them.
pub(super) fn is_same(first: &Node, second: &Node) -> bool {
    match (&first.value, &second.value) {
        (Value::Text(first), Value::Text(second)) => {
            let is_figure = first.starts_with(|letter: char| letter.is_ascii_digit() || letter == '-');
            first == second || (is_figure || first == "yes") && plain_text(first) == plain_text(second)
        }
        (Value::Table(entries), Value::Table(others)) => {
            let agrees = |key: &str| is_same_or_absent(first.get(key), second.get(key));
            entries.iter().chain(others).all(|entry| agrees(&entry.key))
        }
        (Value::List(first), Value::List(second)) => {
            first.len() == second.len() && first.iter().zip(second).all(|(a, b)| is_same(a, b))
        }
        _ => false,
    }
}

pub(super) fn is_same_or_absent(first: Option<&Node>, second: Option<&Node>) -> bool {
    match (first, second) {
        (Some(first), Some(second)) => is_same(first, second),
        (first, second) => first.is_none() && second.is_none(),
    }
}
