//! What a reading remembers so that a finding can name the cause of a mistake, which often lies elsewhere.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use crate::finding::{did_you_mean, quoted};
use crate::tree::{Entry, find};
use crate::{Complaint, Finding, Origin, SeedFiles};

/// A table of a TOML file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Table {
    pub file: Rc<str>,
    /// Such as `loot.source`. Empty for the top level.
    pub name: Rc<str>,
}

/// Which tables take which keys. In TOML, a line added at the end of a file falls into the last table.
#[derive(Default)]
pub(crate) struct KeyPlaces {
    taken: BTreeMap<Table, BTreeSet<&'static str>>,
    refused: Vec<(Table, Rc<str>, Finding)>,
}

impl KeyPlaces {
    pub fn note_taken(&mut self, table: &Table, keys: &[&'static str]) {
        self.taken.entry(table.clone()).or_default().extend(keys);
    }

    pub fn note_refused(&mut self, table: &Table, key: &Rc<str>, finding: Finding) {
        self.refused.push((table.clone(), key.clone(), finding));
    }

    /// Rewrites each finding about a key that another table of the same file would take.
    pub fn explain(&self, findings: &mut BTreeSet<Finding>) {
        for (table, key, finding) in &self.refused {
            let takers = self.taken.iter().filter(|(other, keys)| {
                other.file == table.file && other.name != table.name && keys.contains(&**key)
            });
            let places: Vec<String> = takers
                .map(|(other, _)| match &*other.name {
                    "" => "above the file's first [heading]".into(),
                    name => format!("into [{name}]"),
                })
                .collect();
            if places.is_empty() || !findings.remove(finding) {
                continue;
            }
            let problem = match &*table.name {
                "" => format!("{} stands above the heading that it belongs under", quoted(key)),
                name => format!("{} does not belong in [{name}]", quoted(key)),
            };
            let suggestion = format!("move it {}", places.join(" or "));
            findings.insert(Finding { problem, suggestion, ..finding.clone() });
        }
    }
}

/// Whether a file manager would give this name to a copy of `original`. The word differs with the language
/// (`items - Copy.csv`, `items - Cópia.csv`, `items (2).csv`), but it always follows a space.
fn is_copy_of(path: &str, original: &str) -> bool {
    original.rsplit_once('.').is_some_and(|(stem, extension)| {
        path.strip_prefix(stem).is_some_and(|rest| rest.starts_with(' ') && rest.ends_with(extension))
    })
}

fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// Returns the built-in file that a new file of the admin's may be meant to patch, as `lorencia.toml` may be meant for
/// `00-lorencia.toml`.
pub(crate) fn file_perhaps_meant<'f>(files: &'f SeedFiles, path: &str) -> Option<&'f str> {
    let (folder, name) = path.rsplit_once('/').filter(|_| files.built_in(path).is_none())?;
    files.built_in_paths().find(|other| other.starts_with(folder) && other.ends_with(name))
}

/// Why nothing read this file of the admin's.
pub(crate) fn unread_file(files: &SeedFiles, path: &str) -> Complaint {
    if let Some(original) = files.built_in_paths().find(|original| is_copy_of(path, original)) {
        return Complaint::new(
            format!("this is a copy of {original}, and the server does not read copies"),
            "move it out of the folder, or give it the original's name",
        );
    }
    if let Some(stem) = path.strip_suffix(".txt") {
        let problem = "the name ends in .txt, which Windows may hide";
        return Complaint::new(problem, format!("rename it to {}", file_name(stem)));
    }
    if path.ends_with(".lua") {
        return Complaint::new("the script is in the wrong folder", "move it to the home's folder `scripts`");
    }
    if path.starts_with(SeedFiles::SCRIPTS) {
        return Complaint::new("a script's name must end in .lua", "rename it, or move it into a subfolder");
    }
    let namesakes: Vec<&str> =
        files.built_in_paths().filter(|other| file_name(other) == file_name(path)).collect();
    if !namesakes.is_empty() {
        return Complaint::new(
            "the file is in the wrong folder",
            format!("move it to {}", namesakes.join(" or ")),
        );
    }
    let suggestion = did_you_mean(path, files.built_in_paths());
    Complaint::new(
        "the server reads no file of this name",
        suggestion.unwrap_or_else(|| "move it out of the folder".into()),
    )
}

/// The finding for a thing with two definitions. It is put in the file that the admin added.
pub(crate) fn defined_twice(files: &SeedFiles, what: &str, first: &Origin, second: &Origin) -> Finding {
    let problem = format!("{what} is defined twice");
    if first.label() == second.label() {
        return second
            .finding(problem, &format!("remove or renumber this one, or that on line {}", first.place.line));
    }
    let blames_first = is_copy_of(&first.file, &second.file)
        || files.built_in(&first.file).is_none() && files.built_in(&second.file).is_some()
        || !files.is_edited(&second.file)
        || second.place.is_under_patch;
    let [own, other] = if blames_first { [first, second] } else { [second, first] };
    if is_copy_of(&own.file, &other.file) {
        let problem = format!("this is a copy of {}, and the server reads both", other.file);
        return Origin::of_file(&own.file).finding(problem, "move it out of the folder");
    }
    if files.is_edited(&other.file) && !other.place.is_under_patch {
        own.finding(problem, &format!("remove or renumber this one, or that at {other}"))
    } else {
        let suggestion = format!(
            "the built-in {} has it too, so renumber this one, or change that one in a file of that name",
            other.file
        );
        own.finding(problem, &suggestion)
    }
}

/// Returns the defaults of a patch that none of the tables takes, because each has that key itself.
pub(crate) fn unused_defaults<'e>(defaults: &'e [Entry], tables: &[&[Entry]]) -> Vec<&'e Entry> {
    let mut unused = Vec::new();
    for default in defaults.iter().filter(|default| !default.node.place.is_under_patch) {
        let own: Vec<&[Entry]> = tables
            .iter()
            .filter_map(|table| find(table, &default.key))
            .map(|entry| entry.node.entries())
            .collect();
        if own.len() < tables.len() {
            continue;
        }
        if default.node.is_table() {
            unused.extend(unused_defaults(default.node.entries(), &own));
        } else {
            unused.push(default);
        }
    }
    unused
}
