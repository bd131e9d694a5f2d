//! The data that a journal's worlds ran on.
//!
//! A journal names files by their hashes, and a replay takes them from the home. A reload is the exception: the home can
//! hold only one version of a file, so the journal keeps the file's contents from before and after.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use devias_protocol::MapId;
use devias_world::host::Input;
use devias_world::maps::Terrain;
use devias_world::{Game, GameSource};
use sha2::{Digest, Sha256};

use super::entry::{DataChoice, DataNumber, Entry, FileHash, Manifest};
use super::file::FileReader;
use crate::home::{Home, terrain_file};

/// A refusal names no more files than this.
const FILES_NAMED: usize = 10;

fn hash(bytes: &[u8]) -> FileHash {
    Sha256::digest(bytes).into()
}

/// One set of data with its files' contents.
#[derive(Default)]
struct Snapshot {
    manifest: Manifest,
    contents: BTreeMap<FileHash, Vec<u8>>,
}

impl Snapshot {
    fn of(source: &GameSource) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        let files = source.all_files()?;
        for path in files.paths() {
            snapshot.add(path.into(), files.get(path).unwrap_or_default().into());
        }
        for (map, terrain) in &source.terrain {
            snapshot.add(terrain_file(*map), terrain.to_file());
        }
        Ok(snapshot)
    }

    fn add(&mut self, path: String, bytes: Vec<u8>) {
        let hash = hash(&bytes);
        self.manifest.insert(path, hash);
        self.contents.insert(hash, bytes);
    }

    fn file(&self, path: &str) -> Option<&Vec<u8>> {
        self.contents.get(self.manifest.get(path)?)
    }
}

/// The paths that only one of the two has, or whose contents differ.
fn differences<'m>(first: &'m Manifest, second: &'m Manifest) -> BTreeSet<&'m String> {
    first.keys().chain(second.keys()).filter(|path| first.get(*path) != second.get(*path)).collect()
}

/// What a recording remembers of the data so far.
#[derive(Default)]
pub(super) struct History {
    latest: Option<Snapshot>,
    sets: usize,
}

impl History {
    /// Hands the entries that describe this data to `write`.
    pub fn add(&mut self, source: &GameSource, write: impl Fn(Entry<&Input>)) -> Result<DataNumber> {
        let new = Snapshot::of(source)?;
        if let Some(old) = &self.latest {
            for path in differences(&old.manifest, &new.manifest) {
                for version in [old.file(path), new.file(path)].into_iter().flatten() {
                    write(Entry::File(version.clone()));
                }
            }
        }
        write(Entry::Data(new.manifest.clone()));
        self.latest = Some(new);
        self.sets += 1;
        Ok(DataNumber(self.sets - 1))
    }
}

/// The data that a replay has at hand, from the home and from the journal.
pub(super) struct Library {
    built_in: GameSource,
    built_in_manifest: Manifest,
    home_manifest: Manifest,
    contents: BTreeMap<FileHash, Vec<u8>>,
    /// The journal's sets of data so far.
    sets: Vec<Manifest>,
}

impl Library {
    pub fn new(home: &Home) -> Result<Library> {
        let built_in = home.built_in_source();
        let built_in_manifest = Snapshot::of(&built_in)?.manifest;
        let Snapshot { manifest: home_manifest, contents } = Snapshot::of(&home.source()?)?;
        Ok(Library { built_in, built_in_manifest, home_manifest, contents, sets: Vec::new() })
    }

    pub fn add_file(&mut self, bytes: Vec<u8>) {
        self.contents.insert(hash(&bytes), bytes);
    }

    /// For the journal's first set, this fails unless each of the home's files is as the server had it at some time.
    pub fn add_set(&mut self, manifest: Manifest, journal: &Path) -> Result<()> {
        if self.sets.is_empty() && manifest != self.home_manifest {
            let all_sets = self.read_ahead(journal)?;
            let is_foreign =
                |path: &&String| all_sets.iter().all(|set| set.get(*path) != self.home_manifest.get(*path));
            let foreign: Vec<_> =
                differences(&manifest, &self.home_manifest).into_iter().filter(is_foreign).collect();
            ensure!(foreign.is_empty(), self.describe_foreign(&foreign, &manifest));
        }
        self.sets.push(manifest);
        Ok(())
    }

    /// Takes the files of all reloads, and returns all sets of data.
    fn read_ahead(&mut self, journal: &Path) -> Result<Vec<Manifest>> {
        let (mut reader, _) = FileReader::open(journal)?;
        let mut sets = Vec::new();
        // Damage is reported when the replay gets there.
        while let Ok(Some(entry)) = reader.next_entry() {
            match entry {
                Entry::File(bytes) => self.add_file(bytes),
                Entry::Data(manifest) => sets.push(manifest),
                _ => {}
            }
        }
        Ok(sets)
    }

    fn describe_foreign(&self, paths: &[&String], recorded: &Manifest) -> String {
        let mut words =
            "it was recorded with other data than this home has; give the server's home with --home"
                .to_owned();
        for path in paths.iter().take(FILES_NAMED) {
            let how = match (recorded.contains_key(*path), self.home_manifest.contains_key(*path)) {
                (true, true) => "differs",
                (true, false) => "is missing here",
                (false, _) => "was not there",
            };
            words += &format!("\n  {path} {how}");
        }
        if paths.len() > FILES_NAMED {
            words += &format!("\n  and {} more", paths.len() - FILES_NAMED);
        }
        words
    }

    pub fn load(&self, choice: DataChoice) -> Result<Game> {
        let manifest = self.sets.get(choice.number.0).context("it uses data that it does not describe")?;
        let mut source = GameSource { switched_off: choice.switched_off, ..self.built_in.clone() };
        let maps: BTreeMap<_, _> = (0..=u8::MAX).map(|map| (terrain_file(MapId(map)), MapId(map))).collect();
        for (path, hash) in manifest {
            if self.built_in_manifest.get(path) == Some(hash) {
                continue;
            }
            let bytes = self.contents.get(hash).with_context(|| format!("its {path} is not in this home"))?;
            match maps.get(path) {
                Some(map) => _ = source.terrain.insert(*map, Terrain::from_file(bytes)?),
                None => source.files.add_patch(path, bytes.clone()),
            }
        }
        source.load().context("its data cannot be used")
    }
}
