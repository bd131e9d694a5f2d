//! Opening a database, and bringing its tables up to date.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::sql::{Db, query};
use super::{Location, Store, leases, login_names, sanctions};

/// A database's version is how many of these it has had. Once released, a file is never edited.
pub(super) const MIGRATIONS: &[&str] = &[
    include_str!("../../migrations/0001_initial.sql"),
    include_str!("../../migrations/0002_leases_and_names.sql"),
    include_str!("../../migrations/0003_sign_ins.sql"),
    include_str!("../../migrations/0004_account_page.sql"),
    include_str!("../../migrations/0005_account_orders.sql"),
    include_str!("../../migrations/0006_languages.sql"),
    include_str!("../../migrations/0007_server_state.sql"),
    include_str!("../../migrations/0008_ledger_details.sql"),
    include_str!("../../migrations/0009_undoing.sql"),
    include_str!("../../migrations/0010_moderation.sql"),
    include_str!("../../migrations/0011_api.sql"),
    include_str!("../../migrations/0012_imports.sql"),
    include_str!("../../migrations/0013_social_stream.sql"),
    include_str!("../../migrations/0014_vault_pins.sql"),
    include_str!("../../migrations/0015_guilds.sql"),
    include_str!("../../migrations/0016_personal_stores.sql"),
    include_str!("../../migrations/0017_messenger.sql"),
    include_str!("../../migrations/0018_item_options.sql"),
    include_str!("../../migrations/0019_master_levels.sql"),
];

/// In a migration, the rest of a line that begins so is a comment to SQLite and a statement to PostgreSQL.
const POSTGRES_ONLY: &str = "-- PostgreSQL only:";

/// What opening may do to a database.
#[derive(Clone, Copy)]
pub struct Opening<'a> {
    /// The error for one that is missing or empty. With `None` it is created.
    pub if_missing: Option<&'a str>,
    /// The folder for the backup that comes before a migration. With `None` an older one is left as it is.
    pub backups: Option<&'a Path>,
}

impl Opening<'_> {
    /// False if the database is only to be copied, which has to work whatever is wrong with it.
    fn may_write(&self) -> bool {
        self.if_missing.is_none() || self.backups.is_some()
    }
}

/// 0 for an empty database.
pub(super) async fn version(db: &mut Db) -> Result<usize> {
    let tables = query(if db.is_postgres() {
        "SELECT tablename AS name FROM pg_tables WHERE schemaname = current_schema()"
    } else {
        "SELECT name FROM sqlite_schema WHERE type = 'table'"
    });
    let tables = tables.fetch_all(db).await?;
    if tables.is_empty() {
        return Ok(0);
    }
    let is_ours = tables.iter().any(|table| table.text("name").is_ok_and(|name| name == "devias_version"));
    ensure!(is_ours, "its tables are not those of Devias");
    Ok(query("SELECT version FROM devias_version").fetch_one(db).await?.number("version")?)
}

/// Any other encoding lacks letters that players can type, and would refuse a whole checkpoint for one of them.
async fn require_unicode(db: &mut Db) -> Result<()> {
    if !db.is_postgres() {
        return Ok(());
    }
    let encoding =
        query("SELECT current_setting('server_encoding') AS name").fetch_one(db).await?.text("name")?;
    // SQL_ASCII converts nothing, and so stores UTF-8 as it comes.
    ensure!(
        matches!(encoding.as_str(), "UTF8" | "SQL_ASCII"),
        "its encoding is {encoding}, which cannot hold all that players type. Make another with `CREATE DATABASE NAME \
         ENCODING 'UTF8' LOCALE 'C' TEMPLATE template0`; `devias backup` and `devias restore` move the data there"
    );
    Ok(())
}

impl Store {
    pub async fn open(location: &Location, opening: Opening<'_>) -> Result<Store> {
        Store::open_with(location, opening, MIGRATIONS).await
    }

    pub(super) async fn open_with(
        location: &Location,
        opening: Opening<'_>,
        migrations: &[&str],
    ) -> Result<Store> {
        let open = async {
            if let (Some(error), Err(_)) = (opening.if_missing, location.identity()) {
                bail!("{error}");
            }
            let mut store = Store::connect(location, opening.if_missing.is_none()).await?;
            let mut db = store.read().await?;
            let found = version(&mut db).await?;
            if opening.may_write() {
                require_unicode(&mut db).await?;
            }
            db.commit().await?;
            ensure!(found <= migrations.len(), "a newer release of Devias wrote it, so it was left as it is");
            match (found, opening.if_missing, opening.backups) {
                (0, Some(error), _) => bail!("{error}"),
                (0, None, _) => store.migrate(migrations).await?,
                (_, _, Some(folder)) if found < migrations.len() => {
                    let _lock = store.require_no_server().await.context("it has to be upgraded")?;
                    let backup =
                        store.back_up_into(folder, &format!("before-version-{}", migrations.len())).await?;
                    tracing::warn!("upgrading the database; it was backed up to {}", backup.display());
                    store.migrate(migrations).await?;
                }
                (_, _, Some(_)) => store.log_ahead().await?,
                (_, _, None) => {}
            }
            Ok(store)
        };
        open.await.with_context(|| format!("cannot open the database {location}"))
    }

    /// Lets readers and a writer work side by side. SQLite remembers it, but a backup starts without.
    async fn log_ahead(&mut self) -> sqlx::Result<()> {
        match &mut self.db {
            Some(db @ Db::Sqlite(_)) => db.run_script("PRAGMA journal_mode = WAL").await,
            _ => Ok(()),
        }
    }

    /// All that are missing, or none.
    pub(super) async fn migrate(&mut self, migrations: &[&str]) -> Result<()> {
        self.log_ahead().await?;
        let mut db = self.write().await?;
        if db.is_postgres() {
            // Two servers may be starting on an empty database at once.
            db.run_script(&format!("SELECT pg_advisory_xact_lock({}, 0)", leases::LOCK_SPACE)).await?;
        }
        let found = version(&mut db).await?;
        if found == 0 {
            db.run_script("CREATE TABLE devias_version (version BIGINT NOT NULL); INSERT INTO devias_version VALUES (0)").await?;
        }
        for (version, sql) in (1_i64..).zip(migrations).skip(found) {
            let sql = if db.is_postgres() { sql.replace(POSTGRES_ONLY, "") } else { (*sql).to_owned() };
            db.run_script(&sql)
                .await
                .with_context(|| format!("migration {version} failed, and nothing was changed"))?;
            if version == 3 {
                login_names::replace(&mut db).await.context("migration 3 failed, and nothing was changed")?;
            }
            if version == 10 {
                let adopted = sanctions::adopt_saved_mutes(&mut db).await;
                adopted.context("migration 10 failed, and nothing was changed")?;
            }
            if version == 17 {
                let adopted = super::social::messenger::adopt_leftovers(&mut db).await;
                adopted.context("migration 17 failed, and nothing was changed")?;
            }
            query("UPDATE devias_version SET version = $1").bind(version).execute(&mut db).await?;
        }
        // This goes through today's statements, so it needs today's tables.
        if found > 0 && migrations.len() == MIGRATIONS.len() {
            let adopted = super::social::guilds::importing::adopt_leftovers(&mut db).await;
            adopted.context("the guilds of an earlier import cannot be adopted, and nothing was changed")?;
            let adopted = super::mastery::adopt_leftovers(&mut db).await;
            adopted.context("imported master levels cannot be adopted, and nothing was changed")?;
            let adopted = super::imported_quests::adopt_leftovers(&mut db).await;
            adopted.context("the quests of an earlier import cannot be adopted, and nothing was changed")?;
        }
        Ok(db.commit().await?)
    }

    /// An SQLite file stays free of servers while the result is kept.
    pub(super) async fn require_no_server(&mut self) -> Result<Option<std::fs::File>> {
        if self.location.is_shared()
            && let Some(running) = self.running_channels().await?.first()
        {
            bail!("channel {} is running on {}; stop every server first", running.channel.0, self.location);
        }
        self.location.lock()
    }
}
