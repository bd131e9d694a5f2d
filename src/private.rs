//! Files that hold secrets, and that other users of the machine may not read. On Windows their folder's rights apply.

use std::fs::{DirBuilder, File};
use std::io::{self, ErrorKind};
use std::path::Path;

/// Options with which a file that is created belongs to its owner alone.
pub fn file_options() -> std::fs::OpenOptions {
    let mut options = File::options();
    options.write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}

/// Creates an empty file, unless there is one.
///
/// One that is there is not even opened, since closing it would drop the locks that SQLite holds on it.
pub fn create_file(path: &Path) -> io::Result<()> {
    match file_options().create_new(true).open(path) {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(()),
        created => created.map(drop),
    }
}

/// Creates a folder, unless there is one.
pub fn create_folder(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)
}

/// Returns the mode of a file or folder that every user has some right to.
#[cfg(unix)]
fn public_mode(path: &Path) -> Option<u32> {
    let mode = std::os::unix::fs::MetadataExt::mode(&path.metadata().ok()?);
    (mode & 0o007 != 0).then_some(mode)
}

#[cfg(not(unix))]
fn public_mode(_path: &Path) -> Option<u32> {
    None
}

/// Whether it is there, and every user has some right to it.
pub fn is_public(path: &Path) -> bool {
    public_mode(path).is_some()
}

/// Leaves a file or folder that everyone may use to its owner alone, or warns if that fails.
///
/// One that is shared with a group only stays so, since an admin has chosen that.
#[cfg(unix)]
pub fn restrict(path: &Path) {
    use std::os::unix::fs::PermissionsExt;

    if let Some(mode) = public_mode(path)
        && let Err(error) = std::fs::set_permissions(path, PermissionsExt::from_mode(mode & 0o700))
    {
        tracing::warn!(
            "{} holds secrets that every user can read, and cannot be made private: {error}",
            path.display()
        );
    }
}

#[cfg(not(unix))]
pub fn restrict(_path: &Path) {}

/// Whether both belong to one user. False if either is missing.
#[cfg(unix)]
pub fn have_one_owner(first: &Path, second: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    matches!([first.metadata(), second.metadata()], [Ok(first), Ok(second)] if first.uid() == second.uid())
}

#[cfg(not(unix))]
pub fn have_one_owner(_first: &Path, _second: &Path) -> bool {
    true
}
