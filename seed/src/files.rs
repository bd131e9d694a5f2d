//! The bytes of the files, and how they become text.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Read;
use std::path::Path;
use std::{fs, io};

use encoding_rs::UTF_8;

use crate::Complaint;

/// The files to load, by paths such as `seed-data/items.csv`. An admin's file is a patch to the built-in one of its path.
#[derive(Debug, Clone, Default)]
pub struct SeedFiles {
    built_in: BTreeMap<String, Cow<'static, [u8]>>,
    edited: BTreeMap<String, Vec<u8>>,
    /// The edited files that take the place of their built-in file, and are not laid over it.
    whole: BTreeSet<String>,
}

impl SeedFiles {
    /// The folders that hold seed files.
    pub const FOLDERS: [&str; 2] = ["seed-data", "maps"];
    /// The folder of scripts. They are never patches, and its subfolders are not read.
    pub const SCRIPTS: &str = "scripts";
    /// The greatest size of one file.
    pub const MAX_BYTES: usize = 16 << 20;
    const MOST_FILES: usize = 1000;

    /// Takes the [`FOLDERS`](Self::FOLDERS) below `root` as the built-in files, as tests do with a checkout.
    pub fn built_in_from(root: &Path) -> io::Result<SeedFiles> {
        let mut files = SeedFiles::default();
        files.add_edited_from(root)?;
        files.built_in =
            std::mem::take(&mut files.edited).into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Ok(files)
    }

    /// Adds a file that ships with the program. An admin changes it with a patch of the same path.
    pub fn add_built_in(&mut self, path: &str, bytes: impl Into<Cow<'static, [u8]>>) {
        self.built_in.insert(tidy_path(path), bytes.into());
    }

    /// Removes every built-in file of `seed-data/mini-games/` except those called `names`, and the built-in scripts.
    ///
    /// A plugin's tests use this to leave out the files that only other plugins can read.
    pub fn keep_mini_games(&mut self, names: &[&str]) {
        self.built_in.retain(|path, _| {
            !is_script(path)
                && path.strip_prefix("seed-data/mini-games/").is_none_or(|name| names.contains(&name))
        });
    }

    /// Adds a file of the admin's. It changes the built-in file of the same path, if there is one.
    pub fn add_patch(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.whole.remove(&tidy_path(path));
        self.edited.insert(tidy_path(path), bytes.into());
    }

    /// Adds a file that takes the place of any built-in file of the same path. Tests use this to start from nothing.
    pub fn add_edited(&mut self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.add_patch(path, bytes);
        self.whole.insert(tidy_path(path));
    }

    /// Forgets the admin's file of this path.
    pub fn remove_edited(&mut self, path: &str) {
        self.edited.remove(path);
    }

    /// Returns the paths of the admin's files that change a built-in one.
    pub fn patches(&self) -> impl Iterator<Item = &str> {
        self.edited.keys().map(String::as_str).filter(|path| self.is_patched(path))
    }

    pub(crate) fn is_patched(&self, path: &str) -> bool {
        self.is_edited(path)
            && self.built_in.contains_key(path)
            && !self.whole.contains(path)
            && !is_script(path)
    }

    /// Adds, as patches, the CSV and TOML files of the [`FOLDERS`](Self::FOLDERS) below `root`, and also its
    /// [scripts](Self::SCRIPTS). None of these folders need exist.
    pub fn add_edited_from(&mut self, root: &Path) -> io::Result<()> {
        for folder in Self::FOLDERS.into_iter().chain([Self::SCRIPTS]) {
            let path = root.join(folder);
            if path.exists() {
                self.add_folder(&path, folder)?;
            }
        }
        Ok(())
    }

    /// Edits a file as an admin would, replacing the first `from` by `to`. False if there is no such text.
    #[must_use]
    pub fn replace(&mut self, path: &str, from: &str, to: &str) -> bool {
        let text = self.get(path).and_then(|bytes| decode(bytes).ok());
        let Some(text) = text.filter(|text| text.contains(from)) else { return false };
        let edited = text.replacen(from, to, 1);
        if self.is_patched(path) {
            self.add_patch(path, edited);
        } else {
            self.add_edited(path, edited);
        }
        true
    }

    /// The bytes of the admin's file at this path, or else of the built-in one.
    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.edited.get(path).map(Vec::as_slice).or_else(|| self.built_in(path))
    }

    /// Returns the text of the admin's file at this path, or else of the built-in one. Fails with a line and what is
    /// wrong there.
    pub fn text(&self, path: &str) -> Result<String, (usize, Complaint)> {
        /// How `.xlsx` and `.ods` files begin, and how `.xls` files do.
        const SPREADSHEET_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];
        let refuse = |problem, suggestion| Err((1, Complaint::new(problem, suggestion)));
        match self.get(path) {
            None => refuse("the file is missing", "`devias data show` lists the files"),
            Some(bytes) if bytes.len() > SeedFiles::MAX_BYTES => {
                refuse("the file is over 16 MiB", "check that it is the right file")
            }
            Some(bytes) if SPREADSHEET_SIGNATURES.iter().any(|start| bytes.starts_with(start)) => {
                refuse("this is a spreadsheet's own format", "save it as CSV")
            }
            Some(bytes) => decode(bytes).map_err(|error| {
                let complaint = Complaint::new(
                    "this line is not in UTF-8, so its letters could be those of any language",
                    "save the file as UTF-8: \"CSV UTF-8\" in Excel, the encoding \"UTF-8\" in Notepad's Save As",
                );
                (error.line, complaint)
            }),
        }
    }

    /// Adds the Lua files of one folder below `root`, such as `scripts/tests`, if it exists.
    pub fn add_scripts_from(&mut self, root: &Path, folder: &str) -> io::Result<()> {
        let path = root.join(folder);
        if path.exists() { self.add_folder(&path, folder) } else { Ok(()) }
    }

    /// Returns the paths of all scripts, built in or the admin's, in the order of their names.
    pub fn scripts(&self) -> impl Iterator<Item = &str> {
        self.paths().into_iter().filter(|path| is_script(path))
    }

    /// The paths of all files, in lower case.
    pub fn paths(&self) -> BTreeSet<&str> {
        self.built_in_paths().chain(self.additions()).collect()
    }

    /// The bytes of the built-in file at this path.
    pub fn built_in(&self, path: &str) -> Option<&[u8]> {
        self.built_in.get(path).map(AsRef::as_ref)
    }

    /// Whether the admin has a file of this path.
    pub fn is_edited(&self, path: &str) -> bool {
        self.edited.contains_key(path)
    }

    pub(crate) fn built_in_paths(&self) -> impl Iterator<Item = &str> {
        self.built_in.keys().map(String::as_str)
    }

    /// The admin's files that replace none of ours.
    pub(crate) fn additions(&self) -> impl Iterator<Item = &str> {
        self.edited.keys().filter(|path| !self.built_in.contains_key(*path)).map(String::as_str)
    }

    fn add_folder(&mut self, folder: &Path, prefix: &str) -> io::Result<()> {
        for entry in fs::read_dir(folder).map_err(|error| cannot_read(folder, error))? {
            let entry = entry?;
            let path = entry.path();
            let name = entry.file_name().to_string_lossy().to_lowercase();
            // Editors and spreadsheets leave lock files beside what they have open.
            if name.starts_with(['.', '~']) {
                continue;
            }
            let holds_scripts = prefix.starts_with(Self::SCRIPTS);
            if path.is_dir() {
                if !holds_scripts {
                    self.add_folder(&path, &format!("{prefix}/{name}"))?;
                }
                continue;
            }
            // A name such as `items.csv.txt` is taken too, so that the admin is told why it has no effect.
            let is_data = !holds_scripts && (name.contains(".csv") || name.contains(".toml"));
            if !is_data && !name.contains(".lua") {
                continue;
            }
            if self.is_full() {
                let error = io::Error::other("the seed data has over 1,000 files or over 64 MiB");
                return Err(cannot_read(folder, error));
            }
            let is_backup = [".bak", ".orig", ".old", "~"].iter().any(|ending| name.ends_with(ending));
            if !is_backup {
                let bytes = read_limited(&path).map_err(|error| cannot_read(&path, error))?;
                self.add_patch(&format!("{prefix}/{name}"), bytes);
            }
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        let bytes: usize = self.edited.values().map(Vec::len).sum();
        self.edited.len() >= Self::MOST_FILES || bytes > 4 * Self::MAX_BYTES
    }
}

/// Reads at most one byte more than a file may have, which is enough to report it as too large.
fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    // Opening a named pipe would wait for ever.
    if !path.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(SeedFiles::MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn cannot_read(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("cannot read {}: {error}", path.display()))
}

pub(crate) fn is_script(path: &str) -> bool {
    let name = path.strip_prefix(SeedFiles::SCRIPTS).and_then(|rest| rest.strip_prefix('/'));
    name.is_some_and(|name| name.ends_with(".lua"))
}

fn tidy_path(path: &str) -> String {
    path.to_lowercase().replace('\\', "/")
}

/// A file's bytes are not valid in UTF-8, or in the encoding that its byte-order mark names.
#[derive(Debug)]
pub(crate) struct NotUnicode {
    /// The first line with an invalid byte.
    pub line: usize,
}

/// The text of a file, with plain spaces and line ends.
pub(crate) fn decode(bytes: &[u8]) -> Result<String, NotUnicode> {
    let (text, _, is_malformed) = UTF_8.decode(bytes);
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // UTF-16 without its mark is valid UTF-8, with a zero beside each letter.
    match text.find(|letter| letter == '\0' || is_malformed && letter == char::REPLACEMENT_CHARACTER) {
        Some(at) => Err(NotUnicode { line: text[..at].matches('\n').count() + 1 }),
        None => Ok(text.replace(['\u{a0}', '\u{202f}'], " ")),
    }
}
