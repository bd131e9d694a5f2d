//! The files that an admin writes, which travel in backups: the settings, the patches and the scripts.

use std::fs;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{DATABASE_MARKER, Home, read_if_there};
use crate::store::HomeFiles;
use crate::{private, settings};

/// The marker says that the data files are patches, and keeps a server from starting an empty world beside them.
const ROOTS: [&str; 5] = [settings::FILE, DATABASE_MARKER, "scripts", "seed-data", "maps"];
const MOST_BYTES: u64 = 128 << 20;
const MOST_FILES: usize = 10_000;

/// What was found of a home's own files.
#[derive(Default)]
pub struct OwnFiles {
    pub files: HomeFiles,
    /// Each file or folder that could not be taken, with the reason.
    pub left_out: Vec<String>,
    bytes: u64,
    /// The real paths of the folders that are being read. A link may lead back to one of them.
    open_folders: Vec<PathBuf>,
}

impl OwnFiles {
    fn add(&mut self, path: &Path, name: &str) {
        let added = match fs::metadata(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return,
            Err(error) => Err(error),
            Ok(found) if found.is_dir() => self.add_folder(path, name),
            Ok(found) if found.is_file() => self.add_file(path, name, found.len()),
            // Opening a named pipe would wait for ever.
            Ok(_) => Err(io::Error::other("it is not a file")),
        };
        if let Err(error) = added {
            self.left_out.push(format!("{}: {error}", name.escape_debug()));
        }
    }

    fn add_file(&mut self, path: &Path, name: &str, size: u64) -> io::Result<()> {
        let room = MOST_BYTES - self.bytes;
        if size > room || self.files.len() >= MOST_FILES {
            return Err(io::Error::other("a backup holds at most 10,000 files and 128 MiB of them"));
        }
        let mut content = Vec::new();
        self.bytes += fs::File::open(path)?.take(room).read_to_end(&mut content)? as u64;
        self.files.insert(name.to_owned(), content);
        Ok(())
    }

    fn add_folder(&mut self, path: &Path, name: &str) -> io::Result<()> {
        let real_path = path.canonicalize()?;
        if self.open_folders.iter().any(|open| open.starts_with(&real_path)) {
            return Err(io::Error::other("it is a link to a folder above it"));
        }
        let mut entries = fs::read_dir(path)?.collect::<io::Result<Vec<_>>>()?;
        entries.sort_by_key(fs::DirEntry::file_name);
        self.open_folders.push(real_path);
        for entry in entries {
            let own_name = entry.file_name().to_string_lossy().into_owned();
            // These are Git's folder and the lock files of editors, which the server does not read either.
            if !own_name.starts_with(['.', '~']) {
                self.add(&entry.path(), &format!("{name}/{own_name}"));
            }
        }
        self.open_folders.pop();
        Ok(())
    }
}

impl Home {
    /// Reads the settings, the patches and the scripts. One that cannot be read does not keep the others out.
    pub fn own_files(&self) -> OwnFiles {
        let mut found = OwnFiles::default();
        for root in ROOTS {
            found.add(&self.root.join(root), root);
        }
        found
    }
}

/// Whether a backup of ours can have this path. Any other could lead out of the folder.
fn is_own_path(path: &str) -> bool {
    let mut parts = Path::new(path).components();
    parts.next().is_some_and(|first| ROOTS.iter().any(|root| first.as_os_str() == *root))
        && parts.all(|part| matches!(part, Component::Normal(_)))
}

/// Writes a backup's files into a folder, for its owner alone. It writes nothing if that would replace a file.
pub fn unpack_files(files: &HomeFiles, folder: &Path) -> Result<()> {
    let mut missing = Vec::new();
    for (name, content) in files {
        ensure!(is_own_path(name), "the backup has a file called {name:?}, which no home has");
        let path = folder.join(name);
        match read_if_there(&path)? {
            None => missing.push((path, content)),
            Some(there) => ensure!(
                there == *content || name == DATABASE_MARKER,
                "{} is already there and differs, so nothing was written; choose a new folder",
                path.display()
            ),
        }
    }
    for (path, content) in missing {
        let write = || {
            let parent = path.parent().unwrap_or(folder);
            private::create_folder(parent)?;
            // A temporary file belongs to its owner alone.
            let mut unfinished = tempfile::NamedTempFile::new_in(parent)?;
            unfinished.write_all(content)?;
            unfinished.persist_noclobber(&path)?;
            io::Result::Ok(())
        };
        write().with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::home::write_file;

    #[test]
    fn unpacking_stays_in_its_folder_and_replaces_nothing() {
        let outer = tempfile::tempdir().unwrap();
        let folder = outer.path().join("home");
        let files = |name: &str| HomeFiles::from([("maps/a.toml".into(), vec![1]), (name.into(), vec![2])]);
        let absolute = outer.path().join("x");
        for name in ["../x", "scripts/../../x", absolute.to_str().unwrap(), "devias.db", ""] {
            assert!(unpack_files(&files(name), &folder).unwrap_err().to_string().contains("no home has"));
        }
        assert_eq!(fs::read_dir(outer.path()).unwrap().count(), 0);
        write_file(&folder.join("scripts/a.lua"), b"mine").unwrap();
        assert!(unpack_files(&files("scripts/a.lua"), &folder).unwrap_err().to_string().contains("differs"));
        assert!(!folder.join("maps").exists());
    }

    #[cfg(unix)]
    #[test]
    fn a_loop_of_links_and_a_huge_file_are_named_and_the_rest_is_taken() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path();
        for file in ["scripts/lib/a.lua", "scripts/.git/config", "admin-password.txt"] {
            write_file(&root.join(file), b"x").unwrap();
        }
        std::os::unix::fs::symlink(root, root.join("scripts/home")).unwrap();
        fs::File::create(root.join("scripts/huge.lua")).unwrap().set_len(MOST_BYTES + 1).unwrap();
        let found = Home::open(root.into(), None, Vec::new()).unwrap().own_files();
        assert_eq!(Vec::from_iter(found.files.keys()), ["scripts/lib/a.lua"]);
        let named: Vec<_> = found.left_out.iter().filter_map(|line| line.split(':').next()).collect();
        assert_eq!(named, ["scripts/home", "scripts/huge.lua"]);
    }
}
