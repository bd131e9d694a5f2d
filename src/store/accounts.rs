use anyhow::{Context, bail};
use devias_protocol::Name;
use devias_world::host::{AdminAction, CharacterRecord, Credentials, Generation, Sanction, SanctionKind};
use devias_world::{AccountId, Language, Role};

use super::sql::{Db, Row, containing, query};
use super::{Store, characters, display_names, is_duplicate, languages, roles, sanctions};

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

#[derive(Clone)]
pub struct Account {
    pub id: AccountId,
    pub name: String,
    pub password_hash: String,
    pub role: Role,
    /// Whether a ban is in force.
    pub banned: bool,
    /// The ban and the mute that are in force.
    pub ban: Option<Sanction>,
    pub mute: Option<Sanction>,
    pub generation: Generation,
    pub language: Option<Language>,
}

impl Account {
    /// What a password that matches this `password_hash` proves.
    pub fn credentials(&self) -> Credentials {
        Credentials { account: self.id, role: self.role, generation: self.generation }
    }
}

pub(super) async fn generation(db: &mut Db, id: AccountId) -> sqlx::Result<Generation> {
    let row = query("SELECT generation FROM accounts WHERE id = $1").bind(id.0).fetch_one(db).await?;
    row.number("generation").map(Generation)
}

/// Bans the account for good and without a reason, or lifts its ban.
pub(super) async fn set_banned(db: &mut Db, id: AccountId, banned: bool) -> sqlx::Result<()> {
    let ban = banned.then(|| Sanction { until: None, reason: String::new() });
    sanctions::set(db, id, SanctionKind::Ban, ban.as_ref()).await
}

pub(super) fn account(row: &Row) -> sqlx::Result<Account> {
    let ban = sanctions::in_row(row, SanctionKind::Ban)?;
    Ok(Account {
        id: AccountId(row.number("id")?),
        name: row.text("name")?,
        password_hash: row.text("password_hash")?,
        role: roles::in_row(row)?,
        banned: ban.is_some(),
        ban,
        mute: sanctions::in_row(row, SanctionKind::Mute)?,
        generation: Generation(row.number("generation")?),
        language: languages::in_row(row)?,
    })
}

/// Writes an account that has nothing yet. The caller has taken its id from the counter.
pub(super) async fn insert_row(
    db: &mut Db,
    id: AccountId,
    name: Name,
    password_hash: &str,
    role: Role,
) -> anyhow::Result<()> {
    let insert = query("INSERT INTO accounts (id, name, password_hash, role) VALUES ($1, $2, $3, $4)");
    let insert =
        insert.bind(id.0).bind_all([name.lowercase().as_str(), password_hash, ROLE_NAMES[role as usize].1]);
    match insert.execute(db).await {
        Err(error) if is_duplicate(&error) => bail!("there already is an account called {name}"),
        inserted => inserted?,
    };
    Ok(())
}

async fn insert(db: &mut Db, accounts: Vec<NewAccount>) -> anyhow::Result<()> {
    for NewAccount { name, password_hash, role, character } in accounts {
        let next = query("UPDATE counters SET last_account = last_account + 1 RETURNING last_account");
        let id = AccountId(next.fetch_one(db).await?.number("last_account")?);
        insert_row(db, id, name, &password_hash, role).await?;
        let Some(mut record) = character else { continue };
        record.character.account = id;
        if !display_names::allow_character(db, id, record.character.name).await? {
            bail!(
                "another account has the display name {}, or a deleted character keeps that name",
                record.character.name
            );
        }
        match characters::insert(db, &record).await {
            Err(error) if is_duplicate(&error) => {
                bail!("there already is a character called {}", record.character.name)
            }
            inserted => inserted?,
        }
    }
    Ok(())
}

impl Store {
    /// Creates all of them or none.
    pub async fn create_accounts(&mut self, accounts: Vec<NewAccount>) -> anyhow::Result<()> {
        let mut db = self.write().await?;
        insert(&mut db, accounts).await?;
        Ok(db.commit().await?)
    }

    /// The same, with a line in the admins' log.
    pub async fn create_accounts_as(
        &mut self,
        accounts: Vec<NewAccount>,
        action: &AdminAction,
    ) -> anyhow::Result<()> {
        let mut db = self.write().await?;
        insert(&mut db, accounts).await?;
        Ok(db.commit_as(action).await?)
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

    /// As [`accounts`](Self::accounts), but one page of those whose name, display name or characters' names hold these
    /// letters. The account of exactly that name comes first, and then the one with such a character.
    pub async fn find_accounts(
        &mut self,
        letters: &str,
        skipped: u32,
        most: u16,
    ) -> sqlx::Result<Vec<(Account, String)>> {
        let found = query(
            "SELECT *, coalesce((SELECT string_agg(name, ' ' ORDER BY slot) FROM characters WHERE account = accounts.id), '') AS characters
             FROM accounts WHERE name LIKE $1 ESCAPE '!' OR lower(display_name) LIKE $1 ESCAPE '!'
                OR id IN (SELECT account FROM characters WHERE lower(name) LIKE $1 ESCAPE '!')
             ORDER BY CASE WHEN name = $2 THEN 0
                 WHEN lower(display_name) = $2 OR id IN (SELECT account FROM characters WHERE lower(name) = $2) THEN 1
                 ELSE 2 END, name
             LIMIT $3 OFFSET $4",
        );
        let letters = letters.to_lowercase();
        let found = found.bind(containing(&letters).as_str()).bind(letters.as_str()).bind(most).bind(skipped);
        self.fetch(found).await?.iter().map(|row| Ok((account(row)?, row.text("characters")?))).collect()
    }

    /// As it was last saved, whoever holds it.
    pub async fn peek_at(&mut self, account: AccountId) -> sqlx::Result<devias_world::host::AccountRecord> {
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

    /// Also ends the account's logins, sessions and codes, on every channel.
    pub async fn set_password(
        &mut self,
        account: AccountId,
        hash: &str,
        action: &AdminAction,
    ) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        let set = query("UPDATE accounts SET password_hash = $1, generation = generation + 1 WHERE id = $2");
        set.bind(hash).bind(account.0).execute(&mut db).await?;
        db.commit_as(action).await
    }

    /// Stores another hash of the same password, and so ends no session. It does nothing if the password has been
    /// changed since `old` was read.
    pub async fn replace_hash(&mut self, account: AccountId, old: &str, new: &str) -> sqlx::Result<()> {
        let replace = query("UPDATE accounts SET password_hash = $1 WHERE password_hash = $2 AND id = $3");
        self.change(replace.bind(new).bind(old).bind(account.0)).await.map(drop)
    }

    /// Sets the password of an account whose owner has just proved the old one, with the same effects as
    /// [`set_password`](Self::set_password). Returns the new credentials, or `None` if the old ones have ended meanwhile.
    pub async fn change_password(
        &mut self,
        old: Credentials,
        hash: &str,
    ) -> sqlx::Result<Option<Credentials>> {
        let set = query(
            "UPDATE accounts SET password_hash = $1, generation = generation + 1
             WHERE id = $2 AND generation = $3 RETURNING *",
        );
        let changed = self.change(set.bind(hash).bind_all([old.account.0, old.generation.0])).await?;
        Ok(changed.first().map(account).transpose()?.map(|account| account.credentials()))
    }
}
