//! `devias check --client`, which compares the data with a client's own tables.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use devias_world::host::client::{ACCEPTED_FILE, ClientTables, Table, TableError};
use devias_world::{Game, GameSource};

use super::maps::file_below;
use super::say;

/// The largest table has under 900 KB.
const LARGEST: u64 = 4 << 20;

/// What a client's folder holds.
#[derive(Default)]
struct Found {
    tables: ClientTables,
    /// Each file that is there and cannot be read, with the reason.
    failures: Vec<String>,
    missing: Vec<&'static str>,
}

impl Found {
    fn in_folder(dir: &Path) -> Found {
        let mut found = Found::default();
        for table in Table::ALL {
            let Some((path, is_in_english)) = file_of(dir, table) else {
                found.missing.push(table.paths()[0]);
                continue;
            };
            if let Err(error) = found.read(table, &path, is_in_english) {
                found.failures.push(format!("{}: {error:#}", path.display()));
            }
        }
        found
    }

    fn read(&mut self, table: Table, path: &Path, is_in_english: bool) -> Result<()> {
        let about = fs::metadata(path).context("cannot read it")?;
        // Opening a named pipe would wait for ever.
        ensure!(about.is_file(), "it is not a file");
        ensure!(about.len() <= LARGEST, TableError::WrongSize(about.len() as usize));
        Ok(self.tables.read(table, &fs::read(path).context("cannot read it")?, is_in_english)?)
    }

    fn has_none(&self) -> bool {
        self.missing.len() == Table::ALL.len()
    }
}

/// Returns a table's file and whether it is in English. `dir` is the `Data` folder, or the folder above it.
fn file_of(dir: &Path, table: Table) -> Option<(PathBuf, bool)> {
    table.paths().iter().enumerate().find_map(|(place, path)| {
        let file = file_below(dir, &format!("Data/{path}")).or_else(|| file_below(dir, path))?;
        Some((file, place == 0))
    })
}

/// Fails with every difference, and with every table that is missing or cannot be read.
pub fn check(source: &GameSource, game: &Game, dir: &Path) -> Result<()> {
    ensure!(dir.is_dir(), "{} is not a folder", dir.display());
    let found = Found::in_folder(dir);
    ensure!(
        !found.has_none(),
        "{} has none of a client's tables; give its Data folder, which has gate.bmd and Local/mix.bmd",
        dir.display()
    );
    let comparison = found.tables.compare(&game.data, &source.all_files()?);
    let mut report = String::new();
    for path in &found.missing {
        write!(report, "\n{}: there is no such file", dir.join(path).display())?;
    }
    for failure in &found.failures {
        write!(report, "\n{failure}")?;
    }
    let is_complete = report.is_empty();
    for difference in &comparison.differences {
        write!(report, "\n{difference}")?;
    }
    let count = comparison.differences.len();
    if !is_complete {
        bail!(
            "some of the client's tables could not be compared. Differences in the others: {count}{report}"
        );
    }
    ensure!(
        count == 0,
        "the client shows other values than the server uses. Differences: {count}{report}\nChange the data or the client. List what is meant to differ in {ACCEPTED_FILE}."
    );
    say!(
        "The client agrees with the data: {} values compared, {} differences accepted in {ACCEPTED_FILE}.",
        comparison.values,
        comparison.accepted
    );
    Ok(())
}

/// Says in short how the tables in this folder compare, if it has any.
pub fn mention(source: &GameSource, game: &Game, dir: &Path) -> Result<()> {
    let found = Found::in_folder(dir);
    if found.has_none() {
        return Ok(());
    }
    for failure in &found.failures {
        say!("Warning: {failure}.");
    }
    let count = found.tables.compare(&game.data, &source.all_files()?).differences.len();
    if count > 0 {
        say!(
            "Warning: this client's own tables differ from the data. Differences: {count}. `devias check --client` with the same folder names them."
        );
    } else if found.failures.is_empty() && found.missing.is_empty() {
        say!("This client's tables of items, skills, warps, gates and mixes agree with the data.");
    } else {
        say!(
            "Note: not all of this client's tables could be compared with the data; see `devias check --client`."
        );
    }
    Ok(())
}
