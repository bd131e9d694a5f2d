//! A script as it is known before any channel runs it.

pub(crate) mod declarations;
mod names;
pub(crate) mod parameters;
mod seed_files;
pub(crate) mod settings;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use devias_world::seed::{Complaint, SeedFiles};
pub(crate) use names::place_called;
pub(crate) use seed_files::{NpcPlace, ScriptData, register_files};

use self::declarations::Declarations;
use crate::api;
use crate::sandbox::{Fault, Source, tokens};

/// Lua shortens a longer path in its messages.
const LONGEST_NAME: usize = 40;

/// One file of `scripts/`.
pub(crate) struct Script {
    /// The file's name without `.lua`. The script's saved values and texts are kept under it.
    pub name: &'static str,
    /// The words under which the ledger books the Zen that it gives and takes.
    pub ledger_reason: &'static str,
    pub source: Source,
    /// Tells whether a reload has changed the script.
    pub fingerprint: u64,
    pub declared: Declarations,
    /// Whether it asks players questions, and so needs the command that answers them.
    pub has_dialogues: bool,
    mentions: Vec<names::Mention>,
    /// Each word that stands before a `=`, with its line.
    keys: Vec<(String, usize)>,
}

/// Something in a script that keeps the data from loading.
pub(crate) struct Mistake {
    pub path: String,
    pub line: usize,
    pub problem: String,
    pub suggestion: String,
}

impl Mistake {
    pub fn new(path: &str, line: usize, complaint: Complaint) -> Mistake {
        Mistake { path: path.into(), line, problem: complaint.problem, suggestion: complaint.suggestion }
    }

    fn of_fault(path: &str, fault: Fault) -> Mistake {
        let parts = fault.message.rsplit_once("; ");
        let (problem, suggestion) =
            parts.unwrap_or((&fault.message, "mend the script at or before this line"));
        Mistake::new(path, fault.line.max(1), Complaint::new(problem, suggestion))
    }
}

impl Script {
    /// Compiles a script and runs its top level.
    pub fn read(files: &SeedFiles, path: &str) -> Result<Script, Mistake> {
        let name = path.rsplit('/').next().and_then(|file| file.strip_suffix(".lua")).unwrap_or_default();
        if !is_plain_name(name) {
            let suggestion = format!(
                "use up to {LONGEST_NAME} of a-z, 0-9, - and _; if the file is a copy, move it into a subfolder"
            );
            return Err(Mistake::new(path, 1, Complaint::new("a script cannot have this name", suggestion)));
        }
        let name = lasting(name);
        let text = files.text(path).map_err(|(line, complaint)| Mistake::new(path, line, complaint))?;
        let source = Source::new(path, &text).map_err(|fault| Mistake::of_fault(path, fault))?;
        let started = api::start(name, &source).map_err(|fault| Mistake::of_fault(path, fault))?;
        let mut hasher = DefaultHasher::new();
        text.hash(&mut hasher);
        let tokens = tokens::tokens(&text);
        let keys = tokens.windows(2).filter(|pair| pair[1].text == "=");
        Ok(Script {
            name,
            ledger_reason: lasting(&format!("script {name}")),
            source,
            fingerprint: hasher.finish(),
            declared: started.declared,
            has_dialogues: tokens.iter().any(|token| ["ask", "choose"].contains(&token.text)),
            mentions: names::mentions(&tokens),
            keys: keys.map(|pair| (pair[0].text.to_owned(), pair[0].line)).collect(),
        })
    }

    pub fn path(&self) -> &str {
        &self.source.path
    }

    /// Returns where a key of a declaration is probably written, given the declaration's own line.
    fn line_of_key(&self, key: &str, declaration: usize) -> usize {
        let lines = self.keys.iter().filter(|(word, _)| word == key).map(|(_, line)| *line);
        lines.min_by_key(|line| (*line < declaration, line.abs_diff(declaration))).unwrap_or(declaration)
    }
}

/// Returns whether a name can stand in a path, an address and a saved key as it is.
pub fn is_plain_name(name: &str) -> bool {
    let is_allowed = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-' | b'_');
    (1..=LONGEST_NAME).contains(&name.len()) && name.bytes().all(is_allowed)
}

/// Returns a name that lasts as long as the program, as the registry needs them. Each different name is kept for good,
/// so only a script's top level may bring new ones.
pub(crate) fn lasting(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let name = names.get(name).copied().unwrap_or_else(|| name.to_owned().leak());
    names.insert(name);
    name
}

/// Returns a key as the seed reader spells it.
pub(crate) fn seed_key(key: &str) -> String {
    key.trim().to_lowercase().replace([' ', '-'], "_")
}
