//! Reading an OpenMU database, at one moment and without the right to write.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use sqlx::{FromRow, PgConnection, Row};

use super::rows;
use crate::store::Location;

const LONGEST_CONNECTING: Duration = Duration::from_secs(30);
const LONGEST_QUERY: Duration = Duration::from_secs(300);

/// Closing the connection ends this transaction. It may be idle for long, while our own database is backed up.
/// Compiling the large query would take longer than running it.
const SNAPSHOT: &str = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL idle_in_transaction_session_timeout = 0; SET LOCAL jit = off";

/// The little that is known of every account before the first one is read whole.
pub struct AccountEntry {
    pub id: String,
    pub name: String,
    pub password_hash: String,
    pub is_bot: bool,
    pub is_template: bool,
}

/// The same for a character.
pub struct CharacterEntry {
    pub id: String,
    pub name: String,
    pub account: Option<String>,
}

pub struct Source {
    db: PgConnection,
}

async fn in_time<T>(limit: Duration, work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(tokio::time::timeout(limit, work).await.context("it does not answer")??)
}

impl Source {
    pub async fn open(location: &Location) -> Result<Source> {
        let Location::Postgres(attempts) = location else {
            bail!("{location} is not a PostgreSQL database, as OpenMU's is");
        };
        let open = async {
            let mut db = in_time(LONGEST_CONNECTING, attempts.connect()).await?;
            in_time(LONGEST_QUERY, sqlx::raw_sql(SNAPSHOT).execute(&mut db)).await?;
            let mut source = Source { db };
            let found: Vec<(bool,)> =
                source.list(r#"SELECT to_regclass('data."Account"') IS NOT NULL"#).await?;
            ensure!(found == [(true,)], "it has no table data.\"Account\", so it is not OpenMU's");
            // A missing table, column or right shows now, and not after minutes of work.
            source.read(&[]).await?;
            Ok(source)
        };
        open.await.with_context(|| format!("cannot read the OpenMU database {location}"))
    }

    async fn list<T>(&mut self, sql: &'static str) -> Result<Vec<T>>
    where
        T: for<'r> FromRow<'r, sqlx::postgres::PgRow> + Send + Unpin,
    {
        in_time(LONGEST_QUERY, sqlx::query_as(sql).fetch_all(&mut self.db)).await
    }

    /// Returns all accounts, the oldest first.
    pub async fn accounts(&mut self) -> Result<Vec<AccountEntry>> {
        // An older OpenMU lacks the last two columns.
        let sql = r#"SELECT "Id"::text, "LoginName"::text, "PasswordHash",
                to_jsonb(account) @> '{"IsBot": true}', to_jsonb(account) @> '{"IsTemplate": true}'
            FROM data."Account" account ORDER BY "RegistrationDate", "Id""#;
        let entry = |(id, name, password_hash, is_bot, is_template)| AccountEntry {
            id,
            name,
            password_hash,
            is_bot,
            is_template,
        };
        Ok(self.list(sql).await?.into_iter().map(entry).collect())
    }

    /// Returns all characters, the oldest first.
    pub async fn characters(&mut self) -> Result<Vec<CharacterEntry>> {
        let sql = r#"SELECT "Id"::text, "Name"::text, "AccountId"::text FROM data."Character" ORDER BY "CreateDate", "Id""#;
        let entry = |(id, name, account)| CharacterEntry { id, name, account };
        Ok(self.list(sql).await?.into_iter().map(entry).collect())
    }

    /// Returns whether another program is connected to the database, as a running OpenMU is.
    pub async fn is_in_use(&mut self) -> Result<bool> {
        // PostgreSQL's own workers have no user.
        let sql = "SELECT EXISTS (SELECT FROM pg_stat_activity
            WHERE datname = current_database() AND pid <> pg_backend_pid() AND usename IS NOT NULL)";
        Ok(self.list::<(bool,)>(sql).await? == [(true,)])
    }

    /// Returns these accounts with all that they have, in the same order.
    pub async fn read(&mut self, accounts: &[AccountEntry]) -> Result<Vec<rows::Account>> {
        let ids: Vec<_> = accounts.iter().map(|account| account.id.clone()).collect();
        let query = sqlx::query(include_str!("accounts.sql")).bind(ids);
        let documents = in_time(LONGEST_QUERY, query.fetch_all(&mut self.db)).await?;
        let mut read = Vec::new();
        for (account, document) in accounts.iter().zip(documents) {
            let parsed = serde_json::from_str(document.try_get(0)?);
            read.push(parsed.with_context(|| format!("the account {:?} is damaged", account.name))?);
        }
        Ok(read)
    }
}
