//! Making one daily backup, verifying it, and then removing old ones.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use jiff::Timestamp;

use super::folder::{self, DailyBackup};
use crate::home::Home;
use crate::private;
use crate::store::Store;

/// The start of the name of the folder in which a backup lies until it is verified.
const UNVERIFIED: &str = ".unverified-";
/// A backup must leave this much of the disk, since the database may need it for checkpoints.
const SPARE_BYTES: u64 = 32 << 20;

/// The failure of a backup that was not begun.
#[derive(Debug, thiserror::Error)]
#[error("the disk is too full: {} MiB are free, and {} MiB are needed", .free >> 20, .needed.div_ceil(1 << 20))]
pub(super) struct NoRoom {
    free: u64,
    needed: u64,
}

/// Keeps other servers with this home from making backups while the file is open. It is `None` if one is at work.
pub(super) fn lock(folder: &Path) -> Result<Option<File>> {
    private::create_folder(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let path = folder.join(".lock");
    let file = private::file_options().create(true).open(&path);
    let file = file.with_context(|| format!("cannot write in {}", folder.display()))?;
    match file.try_lock() {
        Ok(()) => Ok(Some(file)),
        Err(TryLockError::WouldBlock) => Ok(None),
        Err(TryLockError::Error(error)) => {
            Err(error).with_context(|| format!("cannot lock {}", path.display()))
        }
    }
}

/// Removes what a server has left that was killed during a backup.
fn remove_leftovers(folder: &Path) -> std::io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        if entry.file_name().to_string_lossy().starts_with(UNVERIFIED) {
            fs::remove_dir_all(entry.path())?;
        }
    }
    Ok(())
}

#[cfg(unix)]
fn free_bytes(folder: &Path) -> Option<u64> {
    // Some network file systems give no figures at all.
    let disk = rustix::fs::statvfs(folder).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(disk.f_bavail.saturating_mul(disk.f_frsize))
}

#[cfg(not(unix))]
fn free_bytes(_folder: &Path) -> Option<u64> {
    None
}

/// Guesses how much of the disk the next backup takes while it is being made.
async fn expected_bytes(store: &mut Store, earlier: &[DailyBackup]) -> Result<u64> {
    if let Some(database) = store.location().files().first() {
        return Ok(fs::metadata(database).map_or(0, |file| file.len()));
    }
    let rows = match earlier.first() {
        Some(newest) => newest.bytes,
        None => store.bytes_on_postgres().await?,
    };
    // PostgreSQL's rows are written to SQLite's log first, and from there to the file.
    Ok(2 * rows)
}

/// Makes a backup, and names it only after it is verified. The caller holds the [`lock`].
///
/// Returns what the admin should know of a backup that is kept although it is not all that it should be.
pub(super) async fn make(home: &Home, store: &mut Store, now: Timestamp) -> Result<Option<String>> {
    let folder = home.daily_backups();
    remove_leftovers(&folder).context("cannot remove an unfinished backup")?;
    let own = home.own_files();
    let own_bytes: usize = own.files.values().map(Vec::len).sum();
    let needed = expected_bytes(store, &folder::list(&folder, now)?).await? + own_bytes as u64 + SPARE_BYTES;
    if let Some(free) = free_bytes(&folder).filter(|free| *free < needed) {
        return Err(NoRoom { free, needed }.into());
    }

    let work = tempfile::TempDir::with_prefix_in(UNVERIFIED, &folder)?;
    let unverified = work.path().join("backup.db");
    store.back_up_with(&unverified, &own.files).await?;
    Store::check_backup(&unverified).await?;
    ensure!(Store::files_in_backup(&unverified).await? == own.files, "the home's files do not read back");
    // The faults are the database's own. Even so, this may be the best copy of it that there will be.
    let faults = Store::faults_in_backup(&unverified).await.context("the backup cannot be audited")?;

    let file = folder.join(folder::file_name(now, faults == 0));
    fs::rename(&unverified, &file).with_context(|| format!("cannot write {}", file.display()))?;
    // The new name must be on the disk before an older backup goes.
    #[cfg(unix)]
    File::open(&folder)?.sync_all()?;
    tracing::info!("backed up to {}", file.display());
    Ok(match (faults, own.left_out.as_slice()) {
        (0, []) => None,
        (0, [only]) => Some(format!("it was made without {only}")),
        (0, [first, others @ ..]) => Some(format!("it was made without {first}, and {} more", others.len())),
        _ => Some(format!("the audit found {faults} faults in it; run `devias audit`")),
    })
}

/// Removes the daily backups that are no longer needed. The caller holds the [`lock`].
pub(super) fn prune(folder: &Path, keep: usize, now: Timestamp) -> Result<()> {
    for backup in folder::surplus(&folder::list(folder, now)?, keep) {
        fs::remove_file(&backup.path).with_context(|| format!("cannot remove {}", backup.path.display()))?;
    }
    Ok(())
}
