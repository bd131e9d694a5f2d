//! The settings, patches and scripts in a backup. They are in a table that no restore copies.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;

use super::schema::{self, MIGRATIONS};
use super::sql::{Value, query};
use super::{Location, Store};

/// The contents of some files, by their paths in the home. A path has `/` between its parts.
pub type HomeFiles = BTreeMap<String, Vec<u8>>;

/// Adds the files to a backup that is not finished yet.
pub(super) async fn attach(backup: &Path, files: &HomeFiles) -> Result<()> {
    // It is not checked, since a database must be copied whatever is wrong with it.
    let mut store = Store::connect(&Location::Sqlite(backup.into()), false).await?;
    let mut db = store.write().await?;
    // It is there if the database once was a backup itself.
    db.run_script("DROP TABLE IF EXISTS home_files").await?;
    // An earlier release must be able to restore its own database, and would fail on a table that it does not know.
    if !files.is_empty() && schema::version(&mut db).await? == MIGRATIONS.len() {
        db.run_script("CREATE TABLE home_files (path TEXT PRIMARY KEY, content BLOB NOT NULL)").await?;
        let rows =
            files.iter().map(|(path, content)| vec![path.as_str().into(), Value::Bytes(content.clone())]);
        db.insert_rows("INSERT INTO home_files (path, content)", rows.collect(), "").await?;
    }
    db.commit().await?;
    Ok(store.close().await?)
}

impl Store {
    /// Returns the files that a backup holds. Their paths are not checked, and the backup may come from anywhere.
    pub async fn files_in_backup(backup: &Path) -> Result<HomeFiles> {
        let mut store = Store::open_backup(backup).await?;
        let mut files = HomeFiles::new();
        if !store.fetch(query("SELECT name FROM sqlite_schema WHERE name = 'home_files'")).await?.is_empty() {
            for row in store.fetch(query("SELECT path, content FROM home_files")).await? {
                files.insert(row.text("path")?, row.bytes("content")?);
            }
        }
        store.close().await?;
        Ok(files)
    }

    /// Returns how many faults the audit finds in a backup.
    pub async fn faults_in_backup(backup: &Path) -> Result<usize> {
        let mut store = Store::open_backup(backup).await?;
        let audit = store.audit().await?;
        store.close().await?;
        Ok(audit.fault_count)
    }
}
