use std::fmt;

/// What is wrong with a value, and what to do about it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Complaint {
    /// What is wrong.
    pub problem: String,
    /// What to do about it.
    pub suggestion: String,
    pub(super) is_reference: bool,
}

impl Complaint {
    /// Both are parts of a sentence, without capital or full stop.
    pub fn new(problem: impl Into<String>, suggestion: impl Into<String>) -> Complaint {
        Complaint { problem: problem.into(), suggestion: suggestion.into(), is_reference: false }
    }

    /// `text` names no `what`. Suggests the most similar of `known`, or else says `otherwise`.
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

/// Someone's text inside a message: short, and on one line.
pub(super) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c.is_control() { ' ' } else { c }).collect();
    format!("\"{shown}\"")
}

pub(super) fn did_you_mean<'a>(text: &str, known: impl Iterator<Item = &'a str>) -> Option<String> {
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
    pub(super) file: String,
    pub(super) line: usize,
}

impl Origin {
    /// For what is wrong with a file as a whole.
    pub fn of_file(file: &str) -> Origin {
        Origin { file: file.into(), line: 1 }
    }
    /// A mistake at this place.
    pub fn finding(&self, problem: String, suggestion: &str) -> Finding {
        Finding { file: self.file.clone(), line: self.line, problem, suggestion: suggestion.into() }
    }
}

/// One mistake in a file.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Its path within the home.
    pub file: String,
    /// From 1.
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

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} mistake{} found", self.0.len(), if self.0.len() == 1 { "" } else { "s" })?;
        self.0.iter().try_for_each(|finding| write!(f, "\n{finding}"))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}
