//! TOML files.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::finding::quoted;
use super::record::{Entry, Node, Value};
use super::{Complaint, Record, Seed, tidy_key};

struct Source<'a> {
    seed: &'a Seed<'a>,
    path: &'a str,
    line_ends: Vec<usize>,
}

pub(super) fn parse<'s>(seed: &'s Seed<'s>, path: &str, text: &str) -> Record<'s> {
    let source = Source { seed, path, line_ends: text.match_indices('\n').map(|(at, _)| at).collect() };
    match DeTable::parse(text) {
        Ok(table) => Record::new(seed, path.into(), 1, source.entries(table.get_ref()), None),
        Err(error) => {
            let line = source.line(error.span().map_or(0, |span| span.start));
            let suggestion =
                "write key = value, with \"straight quotation marks\" round text and a point in decimals";
            seed.give_up_on(path, line, Complaint::new(error.message().replace('\n', " "), suggestion));
            Record::unreadable(seed, path)
        }
    }
}

impl Source<'_> {
    fn line(&self, offset: usize) -> usize {
        self.line_ends.partition_point(|end| *end < offset) + 1
    }

    fn entries(&self, table: &DeTable) -> Vec<Entry> {
        let (mut entries, mut keys) = (Vec::new(), std::collections::BTreeSet::new());
        for (key, value) in table {
            let (key_line, key) = (self.line(key.span().start), tidy_key(key.get_ref()));
            if !keys.insert(key.clone()) {
                let complaint =
                    Complaint::new(format!("the key {} is given twice", quoted(&key)), "remove one");
                self.seed.complain(self.path, key_line, complaint);
            }
            entries.push(Entry { key: key.into(), key_line, node: self.node(value) });
        }
        entries
    }

    /// Every single value becomes text, so that it is read just as a CSV cell is.
    fn node(&self, value: &Spanned<DeValue>) -> Node {
        let line = self.line(value.span().start);
        let value = match value.get_ref() {
            DeValue::String(text) => Value::Text(text.trim().to_owned()),
            DeValue::Integer(number) => Value::Text(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_or_else(|_| number.to_string(), |n| n.to_string()),
            ),
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Boolean(flag) => Value::Text(flag.to_string()),
            DeValue::Datetime(time) => Value::Text(time.to_string()),
            DeValue::Array(values) => Value::List(values.iter().map(|value| self.node(value)).collect()),
            DeValue::Table(table) => Value::Table(self.entries(table)),
        };
        Node { line, value }
    }
}
