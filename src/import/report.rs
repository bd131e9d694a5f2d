//! The list of all that an import does not carry as it is, and the totals of what it does carry.

use std::collections::BTreeMap;
use std::fs::File;

use anyhow::{Context, Result};
use devias_world::{CharacterId, ItemId};
use serde::Serialize;

use crate::store::{ImportedAccount, Leftover};

/// What became of something.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fate {
    /// It is only in the old database.
    LeftOut,
    /// It is not in the game, but in the table `import_leftovers`.
    Kept,
    /// It is in the game, in another form or place.
    Changed,
    /// It is in the game as it was, and the admin should have a look at it.
    Check,
}

impl Fate {
    pub fn words(self) -> &'static str {
        match self {
            Fate::LeftOut => "left out",
            Fate::Kept => "kept for later",
            Fate::Changed => "changed",
            Fate::Check => "to check",
        }
    }
}

/// One line of the report.
struct Note {
    character: String,
    fate: Fate,
    topic: &'static str,
    detail: String,
}

/// What there is to say about one account. A topic is stored with what is kept, so a later release finds it by that word.
#[derive(Default)]
pub struct Notes {
    /// The old name of the character that the next notes are about. It is empty for the account itself.
    character_name: String,
    character: Option<CharacterId>,
    lines: Vec<Note>,
    leftovers: Vec<Leftover>,
}

impl Notes {
    /// Makes the notes that follow be about this character. One that is not imported has no id.
    pub fn turn_to(&mut self, old_name: &str, id: Option<CharacterId>) {
        self.character_name = old_name.into();
        self.character = id;
    }

    pub fn add(&mut self, fate: Fate, topic: &'static str, detail: impl Into<String>) {
        self.lines.push(Note { character: self.character_name.clone(), fate, topic, detail: detail.into() });
    }

    /// Lists something that cannot be carried, and keeps it for a later release.
    pub fn keep(&mut self, topic: &'static str, detail: impl Into<String>, original: &impl Serialize) {
        self.keep_for_item(None, topic, detail, original);
    }

    /// The same for a part of an item that is carried.
    pub fn keep_for_item(
        &mut self,
        item: Option<ItemId>,
        topic: &'static str,
        detail: impl Into<String>,
        original: &impl Serialize,
    ) {
        self.add(Fate::Kept, topic, detail);
        self.add_leftover(item, topic, original);
    }

    /// Keeps something that names other accounts' characters. The store carries it once all of them are written.
    pub fn carry_last(&mut self, topic: &'static str, original: &impl Serialize) {
        self.add_leftover(None, topic, original);
    }

    fn add_leftover(&mut self, item: Option<ItemId>, topic: &'static str, original: &impl Serialize) {
        let json = serde_json::to_string(original).expect("what was read from JSON can be written as JSON");
        self.leftovers.push(Leftover { character: self.character, item, topic, json });
    }

    /// Returns the value within these limits, and lists it if that changes it.
    pub fn limit<T>(&mut self, what: &str, value: i64, least: T, most: T) -> T
    where
        T: Copy + Ord + TryFrom<i64> + std::fmt::Display,
    {
        let exact = T::try_from(value).ok();
        let limited = exact.unwrap_or(if value < 0 { least } else { most }).clamp(least, most);
        if exact != Some(limited) {
            self.add(
                Fate::Changed,
                "figure out of range",
                format!("{what} was {value}, and is now {limited}"),
            );
        }
        limited
    }

    pub fn take_leftovers(&mut self) -> Vec<Leftover> {
        std::mem::take(&mut self.leftovers)
    }
}

/// The sums of an import.
#[derive(Default)]
pub struct Totals {
    pub accounts: usize,
    pub characters: usize,
    pub items: usize,
    pub guilds: usize,
    pub zen: u64,
    /// The number of the report's lines on each topic.
    pub notes: BTreeMap<(Fate, &'static str), usize>,
}

/// The report, which is written as a CSV file while the import goes on.
pub struct Report {
    file: csv::Writer<File>,
    totals: Totals,
}

/// Players chose these words, so no cell may be a formula to a spreadsheet or an escape sequence to a terminal.
fn harmless(text: &str) -> String {
    let printable = text.replace(char::is_control, "?");
    if printable.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{printable}") } else { printable }
}

impl Report {
    pub fn new(file: File) -> Result<Report> {
        let mut file = csv::Writer::from_writer(file);
        file.write_record(["account", "character", "fate", "topic", "detail"])?;
        Ok(Report { file, totals: Totals::default() })
    }

    /// Adds the notes on an account, under the name that it had in OpenMU.
    pub fn list(&mut self, account: &str, notes: Notes) -> Result<()> {
        for Note { character, fate, topic, detail } in notes.lines {
            *self.totals.notes.entry((fate, topic)).or_default() += 1;
            let cells = [account, &character, fate.words(), topic, &detail].map(harmless);
            self.file.write_record(cells).context("cannot write the report")?;
        }
        Ok(())
    }

    pub fn count(&mut self, account: &ImportedAccount) {
        let totals = &mut self.totals;
        totals.accounts += 1;
        totals.items += account.vault.items.len() + account.without_room.len();
        totals.zen += u64::from(account.vault.zen.0);
        for imported in &account.characters {
            totals.characters += 1;
            totals.items += imported.record.items.len() + imported.without_room.len();
            totals.zen += u64::from(imported.record.character.zen.0);
        }
    }

    pub fn count_guilds(&mut self, count: usize) {
        self.totals.guilds += count;
    }

    /// Makes sure that the whole report is on the disk.
    pub fn finish(mut self) -> Result<Totals> {
        self.file.flush().and_then(|()| self.file.get_ref().sync_all()).context("cannot write the report")?;
        Ok(self.totals)
    }
}
