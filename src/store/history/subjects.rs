//! Finding whose timeline is asked for.

use devias_world::{AccountId, CharacterId};

use crate::store::Store;
use crate::store::sql::{Db, Row, query};

/// A character that exists or has existed.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct KnownCharacter {
    pub id: CharacterId,
    /// One that version 0.1.0 deleted is called by its id.
    pub name: String,
    pub is_deleted: bool,
}

/// How an admin names a timeline's subject.
#[derive(Debug, Clone, PartialEq)]
pub enum Who {
    /// The character of this name, or else the account, or else the last deleted character that had the name.
    Named(String),
    Account(String),
    Character(CharacterId),
}

/// An account, or one of its characters.
#[derive(Debug, Clone, PartialEq)]
pub struct Subject {
    pub account: AccountId,
    pub account_name: String,
    /// The account's characters, and the last ones that it has deleted.
    pub characters: Vec<KnownCharacter>,
    /// It is `None` if the subject is the whole account.
    pub character: Option<KnownCharacter>,
    /// The name of another account that is called as the character is.
    pub namesake: Option<String>,
}

/// A character that was brought back has a row in both tables, and the living one comes first.
fn known_characters(condition: &str) -> String {
    format!(
        "SELECT id, account, name, 0 = 1 AS is_deleted FROM characters WHERE {condition}
         UNION ALL SELECT id, account, name, 1 = 1 FROM deleted_names
             WHERE {condition} AND NOT EXISTS (SELECT 1 FROM characters WHERE characters.id = deleted_names.id)
         ORDER BY is_deleted, id DESC"
    )
}

fn known(row: &Row) -> sqlx::Result<KnownCharacter> {
    Ok(KnownCharacter {
        id: CharacterId(row.number("id")?),
        name: row.text("name")?,
        is_deleted: row.flag("is_deleted")?,
    })
}

pub(super) async fn character(db: &mut Db, id: CharacterId) -> sqlx::Result<KnownCharacter> {
    match query(known_characters("id = $1")).bind(id.0).fetch_optional(db).await? {
        Some(row) => known(&row),
        None => Ok(KnownCharacter { id, name: format!("character {}", id.0), is_deleted: true }),
    }
}

/// Returns at most 25, since a player can make and delete characters without end. Each has a timeline of its own.
pub(super) async fn characters_of(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<KnownCharacter>> {
    let all = query(known_characters("account = $1") + " LIMIT 25").bind(account.0);
    all.fetch_all(db).await?.iter().map(known).collect()
}

async fn account_called(db: &mut Db, name: &str) -> sqlx::Result<Option<AccountId>> {
    let account = query("SELECT id FROM accounts WHERE name = $1").bind(name).fetch_optional(db).await?;
    account.map(|row| row.number("id").map(AccountId)).transpose()
}

async fn find(db: &mut Db, who: &Who) -> sqlx::Result<Option<Subject>> {
    let mut account = None;
    let mut character = None;
    match who {
        Who::Account(name) => account = account_called(db, &name.to_ascii_lowercase()).await?,
        Who::Character(id) => {
            character = query(known_characters("id = $1")).bind(id.0).fetch_optional(db).await?
        }
        Who::Named(name) => {
            let name = name.to_ascii_lowercase();
            account = account_called(db, &name).await?;
            let named = query(known_characters("lower(name) = $1") + " LIMIT 1").bind(name.as_str());
            if let Some(row) = named.fetch_optional(db).await?
                && (account.is_none() || !row.flag("is_deleted")?)
            {
                character = Some(row);
            }
        }
    }
    let owner = character.as_ref().map(|row| row.number("account").map(AccountId)).transpose()?;
    let Some(id) = owner.or(account) else { return Ok(None) };
    let account_name =
        query("SELECT name FROM accounts WHERE id = $1").bind(id.0).fetch_one(db).await?.text("name")?;
    let character = character.as_ref().map(known).transpose()?;
    let has_namesake = account.is_some_and(|other| other != id);
    let namesake = character.as_ref().filter(|_| has_namesake).map(|it| it.name.to_ascii_lowercase());
    Ok(Some(Subject {
        account: id,
        account_name,
        characters: characters_of(db, id).await?,
        character,
        namesake,
    }))
}

impl Store {
    pub async fn find_subject(&mut self, who: &Who) -> sqlx::Result<Option<Subject>> {
        let mut db = self.read().await?;
        let subject = find(&mut db, who).await?;
        db.commit().await.map(|()| subject)
    }
}
