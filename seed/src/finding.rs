//! Mistakes, and how they are put to the admin.

use std::fmt;

use crate::tree::Place;

/// What is wrong with a value, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Complaint {
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub suggestion: String,
    /// Whether the value names something that should be defined elsewhere.
    pub(crate) is_reference: bool,
}

impl Complaint {
    /// Makes a complaint. Write both arguments as parts of a sentence, without a capital or a full stop.
    pub fn new(problem: impl Into<String>, suggestion: impl Into<String>) -> Complaint {
        Complaint { problem: problem.into(), suggestion: suggestion.into(), is_reference: false }
    }

    /// Complains that there is no `what` called `text`. Suggests the most similar of `known`, or else says `otherwise`.
    pub fn unknown<'a>(
        what: &str,
        text: &str,
        known: impl Iterator<Item = &'a str>,
        otherwise: &str,
    ) -> Complaint {
        let suggestion = did_you_mean(text, known).unwrap_or_else(|| otherwise.into());
        Complaint { problem: format!("there is no {what} {}", quoted(text)), suggestion, is_reference: true }
    }
}

impl fmt::Display for Complaint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}; {}", self.problem, self.suggestion)
    }
}

/// Puts what someone wrote in quotation marks for a [`Complaint`], on one line and cut to 60 characters.
pub fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{shown}\"")
}

/// Suggests the name that is most like `text`, if any is close.
pub(crate) fn did_you_mean<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
    let text: String = text.to_lowercase().chars().take(80).collect();
    known
        .map(|name| (strsim::normalized_damerau_levenshtein(&text, &name.to_lowercase()), name))
        .filter(|(likeness, _)| *likeness >= 0.6)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, name)| format!("did you mean \"{name}\"?"))
}

/// Where a value was written, for what can be judged only once everything is read.
#[derive(Debug, Clone)]
pub struct Origin {
    pub(crate) file: String,
    pub(crate) place: Place,
}

impl Origin {
    /// The first line of a file, for what is wrong with the file as a whole.
    pub fn of_file(file: &str) -> Origin {
        Origin::at(file, 1)
    }

    pub(crate) fn at(file: &str, line: usize) -> Origin {
        Origin::of_place(file, Place::at(line))
    }

    pub(crate) fn of_place(file: &str, place: Place) -> Origin {
        Origin { file: file.into(), place }
    }

    /// Returns the file's path, with a remark if the line is not one of the admin's file of that path.
    pub(crate) fn label(&self) -> String {
        if self.place.is_under_patch { format!("{} (built in)", self.file) } else { self.file.clone() }
    }

    /// Describes a mistake at this place.
    pub fn finding(&self, problem: String, suggestion: &str) -> Finding {
        Finding { file: self.label(), line: self.place.line, problem, suggestion: suggestion.into() }
    }
}

/// One mistake in a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// The file's path, such as `seed-data/fish.csv`.
    pub file: String,
    /// The line, counted from 1.
    pub line: usize,
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub suggestion: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}; {}", self.file, self.line, self.problem, self.suggestion)
    }
}

/// Every mistake of one reading, by file and line.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub struct Findings(pub Vec<Finding>);

impl Findings {
    /// A reading notes no more mistakes than this.
    pub const MOST: usize = 200;
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mistake{} found", self.0.len(), if self.0.len() == 1 { "" } else { "s" })?;
        if self.0.len() == Findings::MOST {
            f.write_str(", and there may be more")?;
        }
        self.0.iter().try_for_each(|finding| write!(f, "\n{finding}"))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.label(), self.place.line)
    }
}
