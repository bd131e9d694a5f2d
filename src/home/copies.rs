//! Turning the data files of a home of version 0.1.0 into patches.
//!
//! In that version a file replaced the built-in one, so it was a whole copy with some edits. The edits are what differs
//! from that version's own file, which is why its data is kept in `migrations/`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use devias_world::seed::{Findings, Missing, SeedFiles};

use super::traded_names;
use super::{DATABASE_MARKER, Home, MARKER_WORDS, read_if_there, write_file};

/// The first line of every patch that the server writes. Such a file is never taken for a copy.
pub const PATCH_HEADING: &str =
    "## This file is a patch: it holds only what differs from the built-in file.\n";
/// A part of [`MARKER_WORDS`] that version 0.1.0 did not write.
const MARK_OF_PATCHES: &str = "the data files of this home are patches";
/// The list of its copies that `init` of version 0.1.0 left in a home.
const INIT_RECORD: &str = ".written-by-init";
/// The folder of `backups/` that keeps the copies as they were.
const BACKUP: &str = "data-0.1.0";

/// For each copy in a home, the patch that has its edits, or `None` if it has none.
pub(super) type Conversions = BTreeMap<String, Option<String>>;

/// What a home's other files say about its data files.
#[derive(PartialEq)]
enum Age {
    /// Version 0.1.0 has run in it, and no later one.
    Old,
    New,
    /// No server has run in it. Its files may come from an older home, and only their contents can tell.
    Unknown,
}

fn data_of_first_release() -> Result<BTreeMap<String, Vec<u8>>> {
    let packed = include_bytes!("../../migrations/data-0.1.0.tar.gz");
    let mut files = BTreeMap::new();
    for entry in tar::Archive::new(flate2::read::GzDecoder::new(&packed[..])).entries()? {
        let mut entry = entry?;
        let mut bytes = Vec::new();
        entry.read_to_end(&mut bytes)?;
        files.insert(String::from_utf8_lossy(&entry.path_bytes()).into_owned(), bytes);
    }
    Ok(files)
}

/// Returns the file that has this path in any letter case, which is how data files are found.
pub fn find_file(root: &Path, path: &str) -> Result<PathBuf> {
    let mut found = root.to_owned();
    for name in path.split('/') {
        let mut entries =
            fs::read_dir(&found).with_context(|| format!("cannot read {}", found.display()))?.flatten();
        let entry = entries.find(|entry| entry.file_name().to_string_lossy().to_lowercase() == name);
        found = entry.with_context(|| format!("{path} is no longer in {}", root.display()))?.path();
    }
    Ok(found)
}

impl Home {
    fn age(&self) -> Result<Age> {
        Ok(match read_if_there(&self.root.join(DATABASE_MARKER))? {
            // Git or an FTP program may have changed the ends of its lines.
            Some(words) if String::from_utf8_lossy(&words).contains(MARK_OF_PATCHES) => Age::New,
            Some(_) => Age::Old,
            None if self.is_made_of_patches => Age::New,
            None if self.root.join(INIT_RECORD).exists() => Age::Old,
            None => Age::Unknown,
        })
    }

    /// Finds the copies among the admin's files, and works out their patches. Fails if a copy cannot be read.
    pub(super) fn conversions(&self, files: &SeedFiles) -> Result<Conversions> {
        let age = self.age()?;
        let mut conversions = Conversions::new();
        if age == Age::New {
            return Ok(conversions);
        }
        let mut files = files.clone();
        for (path, text) in traded_names::rewritten_files(&files) {
            files.add_patch(&path, text.as_bytes());
            // Where the age is unknown, only a copy is sure to be old. Its patch takes the place of this below.
            if age == Age::Old {
                conversions.insert(path, Some(text));
            }
        }
        if files.patches().next().is_none() {
            return Ok(conversions);
        }
        let first_release = data_of_first_release()?;
        let ours = crate::built_in::built_in_files();
        let mut findings = Vec::new();
        for path in files.patches() {
            // Of another author's plugin, only today's file is known.
            let of_plugin = files.built_in(path).filter(|_| ours.built_in(path).is_none());
            let Some(original) = first_release.get(path).map(Vec::as_slice).or(of_plugin) else { continue };
            let renamed = traded_names::rewritten(path, &String::from_utf8_lossy(original));
            let original = renamed.as_ref().map_or(original, String::as_bytes);
            match convert(&files, path, original, age == Age::Unknown) {
                Ok(Conversion::IsPatchAlready) => {}
                Ok(Conversion::Into(patch)) => _ = conversions.insert(path.into(), patch),
                // Loading will name this mistake together with all others.
                Err(_) if age == Age::Unknown => {}
                Err(mistakes) => findings.extend(mistakes.0),
            }
        }
        if !findings.is_empty() {
            return Err(Findings(findings))
                .with_context(|| format!("the data in {} cannot be used", self.root.display()));
        }
        Ok(conversions)
    }

    /// Returns whether the home still has copies, which are read as the patches that they will become.
    pub fn has_copies(&self) -> Result<bool> {
        Ok(!self.conversions(&self.files_as_written()?)?.is_empty())
    }

    /// Backs the copies up, and puts their patches in their places. Returns a sentence for the admin if there were any.
    ///
    /// It can be cut short at any point and run again, since each file is replaced whole, and only after its backup.
    pub fn turn_copies_into_patches(&self) -> Result<Option<String>> {
        let files = self.files_as_written()?;
        let conversions = self.conversions(&files)?;
        let backup = self.backups().join(BACKUP);
        for path in conversions.keys() {
            write_file(&backup.join(path), files.get(path).unwrap_or_default())?;
        }
        for (path, patch) in &conversions {
            let file = find_file(&self.root, path)?;
            match patch {
                Some(patch) => write_file(&file, patch.as_bytes())?,
                None => {
                    fs::remove_file(&file).with_context(|| format!("cannot remove {}", file.display()))?
                }
            }
        }
        let marker = self.root.join(DATABASE_MARKER);
        if marker.exists() && self.age()? == Age::Old {
            write_file(&marker, MARKER_WORDS.as_bytes())?;
        }
        if self.root.join(INIT_RECORD).exists() {
            fs::remove_file(self.root.join(INIT_RECORD)).context("cannot remove the record of `init`")?;
        }
        let edited = conversions.values().flatten().count();
        Ok((!conversions.is_empty()).then(|| {
            format!(
                "The data files of version 0.1.0 are patches now. Kept with your edits: {edited}. Removed as unedited: {}. The old files are in {}.",
                conversions.len() - edited,
                backup.display()
            )
        }))
    }
}

enum Conversion {
    IsPatchAlready,
    /// The patch, or `None` for a copy without edits.
    Into(Option<String>),
}

fn convert(
    files: &SeedFiles,
    path: &str,
    original: &[u8],
    is_in_doubt: bool,
) -> Result<Conversion, Findings> {
    // Most copies were never opened, and need not be read.
    if files.get(path) == Some(original) {
        return Ok(Conversion::Into(None));
    }
    // An editor may have put a byte-order mark before the heading.
    let start = files.get(path).unwrap_or_default().split(|byte| *byte == b'\n').next().unwrap_or_default();
    if String::from_utf8_lossy(start).contains(PATCH_HEADING.trim_end())
        || !files.could_be_copy(path, original, is_in_doubt)?
    {
        return Ok(Conversion::IsPatchAlready);
    }
    let missing = if path.starts_with("seed-data/texts/") { Missing::IsKept } else { Missing::IsRemoved };
    let patch = files.patch_from_copy(path, original, missing)?;
    Ok(Conversion::Into(patch.map(|patch| patch_file(path, &patch))))
}

/// Returns the contents of a file with this patch.
pub fn patch_file(path: &str, patch: &str) -> String {
    // Without the mark, Excel reads a CSV file in the system's code page.
    let mark = if path.ends_with(".csv") && !patch.is_ascii() { "\u{feff}" } else { "" };
    format!("{mark}{PATCH_HEADING}{patch}")
}
