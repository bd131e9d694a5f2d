use anyhow::{Context, bail};
use devias_protocol::Name;
use devias_world::characters::CharacterRecord;
use devias_world::{AccountId, Role};

use super::sql::{Db, Row, damaged, query};
use super::{Store, characters, is_duplicate};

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
    query("SELECT name FROM accounts WHERE id = $1").bind(id.0).fetch_one(db).await?.name("name")
}

pub(super) fn account(row: &Row) -> sqlx::Result<Account> {
    let role = row.text("role")?;
    Ok(Account {
        id: AccountId(row.number("id")?),
        name: row.text("name")?,
        password_hash: row.text("password_hash")?,
        role: ROLE_NAMES.iter().find(|(_, name)| *name == role).ok_or_else(|| damaged("role"))?.0,
        banned: row.flag("banned")?,
    })
}

impl Store {
    /// Creates all of them or none.
    pub async fn create_accounts(&mut self, accounts: Vec<NewAccount>) -> anyhow::Result<()> {
        let mut db = self.write().await?;
        for NewAccount { name, password_hash, role, character } in accounts {
            let next = query("UPDATE counters SET last_account = last_account + 1 RETURNING last_account");
            let id = AccountId(next.fetch_one(&mut db).await?.number("last_account")?);
            let insert =
                query("INSERT INTO accounts (id, name, password_hash, role) VALUES ($1, $2, $3, $4)");
            let insert = insert.bind(id.0).bind_all([
                name.lowercase().as_str(),
                &password_hash,
                ROLE_NAMES[role as usize].1,
            ]);
            match insert.execute(&mut db).await {
                Err(error) if is_duplicate(&error) => bail!("there already is an account called {name}"),
                inserted => inserted?,
            };
            let Some(mut record) = character else { continue };
            record.character.account = id;
            match characters::insert(&mut db, &record).await {
                Err(error) if is_duplicate(&error) => {
                    bail!("there already is a character called {}", record.character.name)
                }
                inserted => inserted?,
            }
        }
        Ok(db.commit().await?)
    }

    pub async fn account(&mut self, name: Name) -> sqlx::Result<Option<Account>> {
        let called = query("SELECT * FROM accounts WHERE name = $1").bind(name.lowercase().as_str());
        self.fetch(called).await?.first().map(account).transpose()
    }

    /// By name, each with the names of its characters.
    pub async fn accounts(&mut self) -> sqlx::Result<Vec<(Account, String)>> {
        let all = query(
            "SELECT *, coalesce((SELECT string_agg(name, ' ' ORDER BY slot) FROM characters WHERE account = accounts.id), '') AS characters
             FROM accounts ORDER BY name",
        );
        self.fetch(all).await?.iter().map(|row| Ok((account(row)?, row.text("characters")?))).collect()
    }

    /// As [`accounts`](Self::accounts), but the first few whose name or characters' names hold these letters.
    pub async fn find_accounts(&mut self, letters: &str, most: u16) -> sqlx::Result<Vec<(Account, String)>> {
        let found = query(
            "SELECT *, coalesce((SELECT string_agg(name, ' ' ORDER BY slot) FROM characters WHERE account = accounts.id), '') AS characters
             FROM accounts WHERE name LIKE $1 ESCAPE '!' OR id IN (SELECT account FROM characters WHERE lower(name) LIKE $1 ESCAPE '!')
             ORDER BY name LIMIT $2",
        );
        let plain = letters
            .to_lowercase()
            .replace('!', "!!")
            .replace('%', "!%")
            .replace('_', "!_")
            .replace('\0', " ");
        let rows = self.fetch(found.bind(format!("%{plain}%").as_str()).bind(i64::from(most))).await?;
        rows.iter().map(|row| Ok((account(row)?, row.text("characters")?))).collect()
    }

    /// As it was last saved, whoever holds it.
    pub async fn peek_at(&mut self, account: AccountId) -> sqlx::Result<devias_world::saving::AccountRecord> {
        let mut db = self.read().await?;
        let record = super::holds::load_account(&mut db, account).await?;
        db.commit().await.map(|()| record)
    }

    /// Whether a delivery with this key has been saved.
    pub async fn has_delivery(&mut self, account: AccountId, key: &str) -> sqlx::Result<bool> {
        let with_key =
            query("SELECT id FROM deliveries WHERE account = $1 AND key = $2").bind(account.0).bind(key);
        Ok(!self.fetch(with_key).await?.is_empty())
    }

    pub async fn has_admin(&mut self) -> sqlx::Result<bool> {
        Ok(!self.fetch(query("SELECT id FROM accounts WHERE role = 'admin' LIMIT 1")).await?.is_empty())
    }

    /// Whether an account or a character has this name.
    pub async fn is_name_taken(&mut self, name: Name) -> sqlx::Result<bool> {
        let sql = "SELECT id FROM accounts WHERE name = $1 UNION ALL SELECT id FROM characters WHERE lower(name) = $1";
        Ok(!self.fetch(query(sql).bind(name.lowercase().as_str())).await?.is_empty())
    }

    /// Also signs it out of the site everywhere.
    pub async fn set_password(&mut self, account: AccountId, hash: &str) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        query("DELETE FROM web_sessions WHERE account = $1").bind(account.0).execute(&mut db).await?;
        query("UPDATE accounts SET password_hash = $1 WHERE id = $2")
            .bind(hash)
            .bind(account.0)
            .execute(&mut db)
            .await?;
        db.commit().await
    }

    pub async fn set_banned(&mut self, account: AccountId, banned: bool) -> sqlx::Result<()> {
        self.change(query("UPDATE accounts SET banned = $1 WHERE id = $2").bind(banned).bind(account.0))
            .await
            .map(drop)
    }
}
