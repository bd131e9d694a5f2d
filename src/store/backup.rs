//! Backups. Whatever the database, a backup is an SQLite file that holds one moment of it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt};
use tempfile::TempDir;

use super::schema::{self, MIGRATIONS};
use super::sql::{Db, Row, Value, query};
use super::{HomeFiles, Location, Opening, Store, home_files, leases};
use crate::private;

const ROWS_AT_ONCE: usize = 4096;

/// Those that others refer to come first.
pub(super) async fn tables(sqlite: &mut Db) -> sqlx::Result<Vec<String>> {
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%' AND name NOT IN ('devias_version', 'home_files') ORDER BY rowid";
    query(sql).fetch_all(sqlite).await?.iter().map(|row| row.text("name")).collect()
}

/// A backup may come from anywhere, so even its names are not taken for SQL.
fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// Replaces what `to` has in these tables.
pub(super) async fn copy(from: &mut Db, to: &mut Db, tables: &[String]) -> sqlx::Result<()> {
    for table in tables.iter().rev() {
        to.run_script(&format!("DELETE FROM {}", quoted(table))).await?;
    }
    for table in tables.iter().map(|table| quoted(table)) {
        let mut batches = query(format!("SELECT * FROM {table}")).stream(from).chunks(ROWS_AT_ONCE);
        while let Some(batch) = batches.next().await {
            let batch: Vec<Row> = batch.into_iter().collect::<Result<_, _>>()?;
            let columns = batch[0].columns();
            let values =
                |row: &Row| columns.iter().map(|column| row.value(column)).collect::<Result<Vec<Value>, _>>();
            let rows = batch.iter().map(values).collect::<Result<_, _>>()?;
            let names: Vec<_> = columns.iter().map(|column| quoted(column)).collect();
            to.insert_rows(&format!("INSERT INTO {table} ({})", names.join(", ")), rows, "").await?;
        }
    }
    Ok(())
}

/// Whether PostgreSQL's locale has let in names such as IVAN and ivan, which are one name to SQLite.
async fn has_namesakes(postgres: &mut Db) -> sqlx::Result<bool> {
    let sql = r#"SELECT count(*) > count(DISTINCT lower(name COLLATE "C")) AS found FROM characters"#;
    query(sql).fetch_one(postgres).await?.flag("found")
}

/// Returns a folder that is removed with whatever SQLite leaves in it after a failure.
fn work_folder_in(folder: &Path) -> Result<TempDir> {
    TempDir::with_prefix_in(".unfinished-", folder)
        .with_context(|| format!("cannot write in {}", folder.display()))
}

impl Store {
    /// Returns the size of a PostgreSQL database on its server's disk.
    pub async fn bytes_on_postgres(&mut self) -> sqlx::Result<u64> {
        let size = query("SELECT pg_database_size(current_database()) AS bytes");
        self.fetch(size).await?.first().ok_or(sqlx::Error::RowNotFound)?.number("bytes")
    }

    /// Holds no server up. The file appears whole or not at all, and never in place of one with something in it.
    pub async fn back_up(&mut self, file: &Path) -> Result<()> {
        self.back_up_with(file, &HomeFiles::new()).await
    }

    /// Works like [`back_up`](Self::back_up), and puts these files of the home into the backup too.
    pub async fn back_up_with(&mut self, file: &Path, files: &HomeFiles) -> Result<()> {
        let is_taken = std::fs::metadata(file).is_ok_and(|there| there.len() > 0 || there.is_dir());
        ensure!(!is_taken, "{} is already there; choose a new name", file.display());
        let work = work_folder_in(std::path::absolute(file)?.parent().context("that is no file's name")?)?;
        let unfinished = work.path().join("backup.db");
        // Only its owner may read it, since it will hold password hashes.
        private::create_file(&unfinished)?;
        let failed = || format!("cannot back up to {}", file.display());
        self.copy_to(&unfinished).await.with_context(failed)?;
        home_files::attach(&unfinished, files).await.with_context(failed)?;
        std::fs::File::options().write(true).open(&unfinished)?.sync_all()?;
        std::fs::rename(&unfinished, file).with_context(|| format!("cannot write {}", file.display()))
    }

    /// Names the file after the occasion and the time.
    pub(super) async fn back_up_into(&mut self, folder: &Path, occasion: &str) -> Result<PathBuf> {
        private::create_folder(folder).with_context(|| format!("cannot create {}", folder.display()))?;
        let file =
            folder.join(format!("{occasion}-{}.db", jiff::Timestamp::now().strftime("%Y%m%dT%H%M%S%.3fZ")));
        self.back_up(&file).await.map(|()| file)
    }

    async fn copy_to(&mut self, empty: &Path) -> Result<()> {
        if !self.location.is_shared() {
            let mut db = self.location.connect(false).await?;
            query("VACUUM INTO $1")
                .bind(empty.to_str().context("its path is not Unicode")?)
                .execute(&mut db)
                .await?;
            return Ok(db.close().await?);
        }
        let mut from = self.read().await?;
        from.take_time().await?;
        let migrations =
            MIGRATIONS.get(..schema::version(&mut from).await?).context("it is of a newer release")?;
        let mut backup = Store::connect(&Location::Sqlite(empty.into()), false).await?;
        backup.migrate(migrations).await?;
        let mut to = backup.write().await?;
        let tables = tables(&mut to).await?;
        if migrations.len() == 1 && has_namesakes(&mut from).await? {
            // The next migration makes an index that has room for them.
            to.run_script("DROP INDEX characters_by_name").await?;
        }
        copy(&mut from, &mut to, &tables).await?;
        to.commit().await?;
        from.commit().await?;
        if let Some(db) = &mut backup.db {
            // A backup is one file, also while it is being read.
            db.run_script("PRAGMA journal_mode = DELETE").await?;
        }
        Ok(backup.close().await?)
    }

    /// Replaces everything with what the backup holds, or changes nothing. If there were accounts, they are first
    /// backed up into `backups`, and that file is returned.
    pub async fn restore(&mut self, file: &Path, backups: &Path) -> Result<Option<PathBuf>> {
        let _lock = self.require_no_server().await?;
        let folder = tempfile::tempdir_in(backups.parent().unwrap_or(backups))?;
        let mut backup = Store::upgraded_copy(file, &folder.path().join("copy.db")).await?;
        let is_empty = self.fetch(query("SELECT id FROM accounts LIMIT 1")).await?.is_empty();
        let replaced =
            if is_empty { None } else { Some(self.back_up_into(backups, "before-restore").await?) };

        let mut from = backup.read().await?;
        let mut to = self.write().await?;
        to.take_time().await?;
        // This also makes a server that is starting wait.
        let counted = query("UPDATE counters SET last_run = last_run RETURNING *").fetch_one(&mut to).await?;
        let revoked = query("SELECT * FROM api_tokens WHERE revoked IS NOT NULL").fetch_all(&mut to).await?;
        let guilds = query("SELECT last_guild FROM guild_counter").fetch_one(&mut to).await?;
        let tables = tables(&mut from).await?;
        copy(&mut from, &mut to, &tables)
            .await
            .context("the backup does not fit, and nothing was changed")?;
        // A token is often revoked because it was stolen, and the damage is often the reason for the restore.
        for token in revoked {
            let revoke = query("UPDATE api_tokens SET revoked = $1 WHERE token_hash = $2");
            let revoke =
                revoke.bind(token.number::<i64>("revoked")?).bind(token.text("token_hash")?.as_str());
            revoke.execute(&mut to).await?;
        }
        // What was issued after the backup is not issued again, so no old server's fencing number fits either.
        for counter in ["last_run", "last_account"] {
            let raise = query(format!("UPDATE counters SET {counter} = $1 WHERE {counter} < $1"));
            raise.bind(counted.number::<i64>(counter)?).execute(&mut to).await?;
        }
        let raise = query("UPDATE guild_counter SET last_guild = $1 WHERE last_guild < $1");
        raise.bind(guilds.number::<i64>("last_guild")?).execute(&mut to).await?;
        leases::end_runs_but(&mut to, &[]).await?;
        to.commit().await?;
        from.commit().await?;
        backup.close().await?;
        Ok(replaced)
    }

    /// Fails unless the file is a sound backup that this release can read. It is not changed.
    pub async fn check_backup(file: &Path) -> Result<()> {
        let mut backup = Store::open_backup(file).await?;
        let mut db = backup.read().await?;
        let verdict: Vec<Row> = query("PRAGMA integrity_check(1)").stream(&mut db).try_collect().await?;
        let verdict = verdict.first().map(|row| row.text("integrity_check")).transpose()?.unwrap_or_default();
        ensure!(verdict == "ok", "{} is damaged: {verdict}", file.display());
        db.commit().await?;
        Ok(backup.close().await?)
    }

    pub(super) async fn open_backup(file: &Path) -> Result<Store> {
        ensure!(!file.is_dir(), "{} is a folder; name the backup's file", file.display());
        let opening = Opening { if_missing: Some("it is missing or empty"), backups: None };
        Store::open(&Location::Sqlite(file.into()), opening).await
    }

    async fn upgraded_copy(file: &Path, copy: &Path) -> Result<Store> {
        let mut original = Store::open_backup(file).await?;
        private::create_file(copy)?;
        original.copy_to(copy).await?;
        original.close().await?;
        let mut copy = Store::open_backup(copy).await?;
        copy.migrate(MIGRATIONS).await.map(|()| copy)
    }
}
