//! The database.

mod accounts;
mod characters;
mod checkpoints;
mod deliveries;
mod items;
mod purses;
mod rankings;
mod states;
#[cfg(test)]
mod tests;
mod vaults;
mod web_sessions;

use std::path::Path;
use std::time::Duration;

pub use accounts::{Account, NewAccount, ROLE_NAMES, parse_account_name};
use anyhow::Context;
pub use checkpoints::WriteError;
use devias_world::AccountId;
use devias_world::saving::{AccountRecord, RunNumber};
use sqlx::migrate::{MigrateError, Migration, MigrationType, Migrator};
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqliteRow, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, Row, SqlSafeStr, Sqlite, SqliteConnection, Transaction};

const MIGRATIONS: [(&str, &str); 1] = [("initial", include_str!("../../migrations/0001_initial.sql"))];

/// One process runs one channel.
const CHANNEL: i64 = 1;

type Db = SqliteConnection;

pub struct Store {
    db: Db,
}

impl Store {
    /// Opens or creates an SQLite file, and brings it up to date.
    pub async fn open(path: &Path) -> anyhow::Result<Store> {
        let options = SqliteConnectOptions::new()
            .filename(path)
            .create_if_missing(true)
            .journal_mode(SqliteJournalMode::Wal)
            .synchronous(SqliteSynchronous::Full)
            .busy_timeout(Duration::from_secs(5))
            .disable_statement_logging();
        let cannot_open = || format!("cannot open the database {}", path.display());
        let mut db = options.connect().await.with_context(cannot_open)?;
        let migration = |(version, (name, sql)): (i64, (&'static str, &'static str))| {
            Migration::new(version, name.into(), MigrationType::Simple, sql.into_sql_str(), false)
        };
        match Migrator::with_migrations((1..).zip(MIGRATIONS).map(migration).collect()).run(&mut db).await {
            Err(MigrateError::VersionMissing(_)) => {
                anyhow::bail!("{}: a newer release of Devias wrote it", cannot_open())
            }
            migrated => migrated.with_context(cannot_open)?,
        }
        Ok(Store { db })
    }

    /// Lets SQLite fold its log into the main file.
    pub async fn close(self) -> sqlx::Result<()> {
        self.db.close().await
    }

    /// Takes the write lock at once, so that another process's write means a wait and not an error.
    async fn write(&mut self) -> sqlx::Result<Transaction<'_, Sqlite>> {
        self.db.begin_with("BEGIN IMMEDIATE").await
    }

    /// A number that nobody else has had, from which to make ids.
    pub async fn claim_run(&mut self) -> sqlx::Result<RunNumber> {
        let mut transaction = self.write().await?;
        let run = sqlx::query_scalar("UPDATE runs SET last = last + 1 RETURNING last")
            .fetch_one(&mut *transaction)
            .await?;
        transaction.commit().await.map(|()| RunNumber(run))
    }

    pub async fn load_account(&mut self, account: AccountId) -> sqlx::Result<AccountRecord> {
        let mut snapshot = self.db.begin().await?;
        let record = AccountRecord {
            name: accounts::name(&mut snapshot, account).await?,
            balances: purses::load(&mut snapshot, Some(account)).await?,
            characters: characters::load(&mut snapshot, account).await?,
            vault: vaults::load(&mut snapshot, account).await?,
            deliveries: deliveries::load_due(&mut snapshot, account).await?,
            states: states::load(&mut snapshot, Some(account)).await?,
        };
        snapshot.commit().await.map(|()| record)
    }
}

fn damaged(column: &str) -> sqlx::Error {
    sqlx::Error::Decode(format!("the column {column} holds a value that it cannot have").into())
}

/// A whole number of any size, checked.
fn number<T: TryFrom<i64>>(row: &SqliteRow, column: &str) -> sqlx::Result<T> {
    T::try_from(row.try_get::<i64, _>(column)?).map_err(|_| damaged(column))
}

fn is_duplicate(error: &sqlx::Error) -> bool {
    error.as_database_error().is_some_and(|error| error.is_unique_violation())
}
