//! Rows and tables as the text of a file.

use std::fmt::Write;

use toml_writer::{ToTomlKey, ToTomlValue};

use crate::tree::{Entry, Node, Place, Value};

/// Returns a CSV file with these columns.
pub(super) fn sheet(columns: &[&str], rows: &[Node]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    // Writing to memory cannot fail.
    _ = writer.write_record(columns);
    for row in rows {
        _ = writer.write_record(
            columns.iter().map(|column| row.get(column).and_then(Node::text).unwrap_or_default()),
        );
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

/// Writes a TOML file.
pub(super) struct Document<'a> {
    pub text: String,
    /// Returns the comment for a line that was written at this place, if it needs one.
    pub remark: &'a dyn Fn(Place) -> Option<String>,
}

fn has_headings(node: &Node) -> bool {
    node.members().iter().any(|member| member.has_heading) && node.members().iter().all(Node::is_table)
}

impl Document<'_> {
    /// Writes the entries of a table, whose heading has been written. `name` is such as `loot.source`.
    pub fn table(&mut self, entries: &[Entry], name: &str) {
        // A line below a heading belongs to that heading, so the table's own values must come first.
        for entry in entries.iter().filter(|entry| !has_headings(&entry.node)) {
            let key = entry.key.to_toml_key();
            match &entry.node.value {
                Value::List(members) if members.iter().any(Node::is_table) => {
                    self.text += &format!("{key} = [\n");
                    for member in members {
                        self.line(format!("    {},", inline(member)), member.place);
                    }
                    self.text += "]\n";
                }
                _ => self.line(format!("{key} = {}", inline(&entry.node)), entry.node.place),
            }
        }
        for entry in entries.iter().filter(|entry| has_headings(&entry.node)) {
            let key = entry.key.to_toml_key();
            let name = if name.is_empty() { key } else { format!("{name}.{key}") };
            let heading =
                if entry.node.is_table() { format!("\n[{name}]\n") } else { format!("\n[[{name}]]\n") };
            for member in entry.node.members() {
                self.text += &heading;
                self.table(member.entries(), &name);
            }
        }
    }

    fn line(&mut self, line: String, place: Place) {
        _ = match (self.remark)(place) {
            Some(remark) => writeln!(self.text, "{line}  # {remark}"),
            None => writeln!(self.text, "{line}"),
        };
    }
}

fn inline(node: &Node) -> String {
    match &node.value {
        // Every value is read as text, so a number is left bare only if it would come back letter for letter.
        Value::Text(text) if is_bare(text) => text.clone(),
        Value::Text(text) => text.to_toml_value(),
        Value::List(members) => format!("[{}]", members.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Table(entries) => {
            let pair = |entry: &Entry| format!("{} = {}", entry.key.to_toml_key(), inline(&entry.node));
            format!("{{ {} }}", entries.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
    }
}

fn is_bare(text: &str) -> bool {
    let is_decimal = text.contains('.') && text.parse::<f64>().is_ok_and(|number| number.to_string() == text);
    is_decimal
        || text.parse::<bool>().is_ok()
        || text.parse::<i64>().is_ok_and(|number| number.to_string() == text)
}
