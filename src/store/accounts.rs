use anyhow::{Context, bail};
use devias_protocol::Name;
use devias_world::characters::CharacterRecord;
use devias_world::{AccountId, Role};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::{Db, Store, characters, damaged, is_duplicate};

pub const ROLE_NAMES: [(Role, &str); 3] =
    [(Role::Player, "player"), (Role::GameMaster, "gm"), (Role::Admin, "admin")];

pub fn parse_account_name(text: &str) -> anyhow::Result<Name> {
    let is_plain = !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    Name::new(text)
        .filter(|_| is_plain)
        .with_context(|| format!("{text:?} is not 1 to 10 letters, digits or underscores"))
}

pub struct NewAccount {
    pub name: Name,
    pub password_hash: String,
    pub role: Role,
    /// Its `account` is filled in by the store.
    pub character: Option<CharacterRecord>,
}

pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub password_hash: String,
    pub role: Role,
    pub banned: bool,
}

pub(super) async fn name(db: &mut Db, id: AccountId) -> sqlx::Result<Name> {
    let name: String =
        sqlx::query_scalar("SELECT name FROM accounts WHERE id = $1").bind(id.0).fetch_one(db).await?;
    Name::new(&name).ok_or_else(|| damaged("name"))
}

pub(super) fn account(row: &SqliteRow) -> sqlx::Result<Account> {
    let role: &str = row.try_get("role")?;
    Ok(Account {
        id: AccountId(row.try_get("id")?),
        name: row.try_get("name")?,
        password_hash: row.try_get("password_hash")?,
        role: ROLE_NAMES.iter().find(|(_, name)| *name == role).ok_or_else(|| damaged("role"))?.0,
        banned: row.try_get("banned")?,
    })
}

impl Store {
    /// Creates all of them or none.
    pub async fn create_accounts(&mut self, accounts: Vec<NewAccount>) -> anyhow::Result<()> {
        let mut transaction = self.write().await?;
        for NewAccount { name, password_hash, role, character } in accounts {
            let inserted = sqlx::query_scalar(
                "INSERT INTO accounts (name, password_hash, role) VALUES ($1, $2, $3) RETURNING id",
            )
            .bind(name.lowercase().as_str())
            .bind(password_hash)
            .bind(ROLE_NAMES[role as usize].1)
            .fetch_one(&mut *transaction)
            .await;
            let id = match inserted {
                Err(error) if is_duplicate(&error) => bail!("there already is an account called {name}"),
                inserted => AccountId(inserted?),
            };
            let Some(mut record) = character else { continue };
            record.character.account = id;
            match characters::insert(&mut transaction, &record).await {
                Err(error) if is_duplicate(&error) => {
                    bail!("there already is a character called {}", record.character.name)
                }
                inserted => inserted?,
            }
        }
        Ok(transaction.commit().await?)
    }

    pub async fn account(&mut self, name: Name) -> sqlx::Result<Option<Account>> {
        let query = sqlx::query("SELECT * FROM accounts WHERE name = $1").bind(name.lowercase().as_str());
        query.fetch_optional(&mut self.db).await?.as_ref().map(account).transpose()
    }

    /// By name, each with the names of its characters.
    pub async fn accounts(&mut self) -> sqlx::Result<Vec<(Account, String)>> {
        let rows = sqlx::query(
            "SELECT *, coalesce((SELECT string_agg(name, ' ') FROM characters WHERE account = accounts.id), '') AS characters
             FROM accounts ORDER BY name",
        );
        rows.fetch_all(&mut self.db)
            .await?
            .iter()
            .map(|row| Ok((account(row)?, row.try_get("characters")?)))
            .collect()
    }

    pub async fn has_admin(&mut self) -> sqlx::Result<bool> {
        sqlx::query_scalar("SELECT EXISTS (SELECT 1 FROM accounts WHERE role = 'admin')")
            .fetch_one(&mut self.db)
            .await
    }

    /// Whether an account or a character has this name.
    pub async fn is_name_taken(&mut self, name: Name) -> sqlx::Result<bool> {
        let sql = "SELECT EXISTS (SELECT 1 FROM accounts WHERE name = $1) OR EXISTS (SELECT 1 FROM characters WHERE lower(name) = $1)";
        sqlx::query_scalar(sql).bind(name.lowercase().as_str()).fetch_one(&mut self.db).await
    }

    /// Also signs it out of the site everywhere.
    pub async fn set_password(&mut self, account: AccountId, hash: &str) -> sqlx::Result<()> {
        let mut transaction = self.write().await?;
        sqlx::query("DELETE FROM web_sessions WHERE account = $1")
            .bind(account.0)
            .execute(&mut *transaction)
            .await?;
        let query =
            sqlx::query("UPDATE accounts SET password_hash = $1 WHERE id = $2").bind(hash).bind(account.0);
        query.execute(&mut *transaction).await?;
        transaction.commit().await
    }

    pub async fn set_banned(&mut self, account: AccountId, banned: bool) -> sqlx::Result<()> {
        let query = sqlx::query("UPDATE accounts SET banned = $1 WHERE id = $2").bind(banned).bind(account.0);
        query.execute(&mut self.db).await.map(drop)
    }
}
