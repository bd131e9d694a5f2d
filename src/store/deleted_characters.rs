//! Keeping deleted characters for a week, so that an admin can bring one back and nobody else takes its name.

use devias_protocol::Name;
use devias_world::host::{Checkpoint, WholeCharacter};
use devias_world::{AccountId, CharacterId, ItemId};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::sql::{Db, Row, damaged, query};
use super::{Store, display_names};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(7 * 24);
/// A player can make and delete characters at will, and could otherwise fill the disk and take every name.
const MOST_OF_AN_ACCOUNT: u16 = 20;

/// A character as it was deleted, or as a backup has it.
///
/// A deleted character is stored as this type's JSON, so a new field in any of its parts needs a default.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CharacterCopy {
    pub whole: WholeCharacter,
    /// Its scores, each with the name of its ranking.
    pub scores: Vec<(String, i64)>,
}

/// A character that can still be brought back.
#[derive(Debug, Clone)]
pub struct DeletedCharacter {
    pub copy: CharacterCopy,
    pub deleted_at: Timestamp,
    pub kept_until: Timestamp,
}

pub(super) async fn load_scores(
    db: &mut Db,
    account: AccountId,
    character: CharacterId,
) -> sqlx::Result<Vec<(String, i64)>> {
    let scores = query("SELECT * FROM scores WHERE account = $1 AND character_id = $2 ORDER BY ranking");
    let rows = scores.bind(account.0).bind(character.0).fetch_all(db).await?;
    rows.iter().map(|row| Ok((row.text("ranking")?, row.number("value")?))).collect()
}

/// Keeps the characters that a checkpoint deletes. It must come first in the transaction, because it takes the lock on
/// names, and because the characters' scores are deleted with them.
pub(super) async fn keep(db: &mut Db, checkpoint: &Checkpoint) -> sqlx::Result<()> {
    for whole in &checkpoint.kept_characters {
        display_names::lock_names_alone(db).await?;
        let character = &whole.record.character;
        let scores = load_scores(db, character.account, character.id).await?;
        let copy = CharacterCopy { whole: whole.clone(), scores };
        let json = serde_json::to_string(&copy).map_err(|error| sqlx::Error::Encode(error.into()))?;
        let insert = query(
            "INSERT INTO deleted_characters (id, account, deleted_at, kept_until, best_level, item_count, name,
                 name_in_lower_case, json)
             VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
        );
        insert
            .bind_all([character.id.0, character.account.0])
            .bind_all([checkpoint.at.as_second(), checkpoint.at.as_second() + KEPT_FOR.as_secs()])
            .bind(character.level.max(character.best_level))
            .bind(whole.record.items.len() as i64)
            .bind_all([character.name.as_str(), character.name.lowercase().as_str(), &json])
            .execute(db)
            .await?;
        let items = whole.record.items.iter();
        let rows = items.map(|placed| vec![character.id.0.into(), placed.item.id.0.into()]).collect();
        db.insert_rows("INSERT INTO items_of_deleted_characters (character_id, item)", rows, "").await?;
        remove_surplus(db, character.account).await?;
    }
    Ok(())
}

/// The least advanced go first. Otherwise a thief could push a valuable character out by deleting new ones.
async fn remove_surplus(db: &mut Db, account: AccountId) -> sqlx::Result<()> {
    let remove = query(
        "DELETE FROM deleted_characters WHERE account = $1 AND id NOT IN (
             SELECT id FROM deleted_characters WHERE account = $1
             ORDER BY best_level DESC, item_count DESC, id LIMIT $2)",
    );
    remove.bind(account.0).bind(MOST_OF_AN_ACCOUNT).execute(db).await.map(drop)
}

pub(super) async fn remove(db: &mut Db, id: CharacterId) -> sqlx::Result<()> {
    query("DELETE FROM deleted_characters WHERE id = $1").bind(id.0).execute(db).await.map(drop)
}

pub(super) async fn remove_expired(db: &mut Db, now: Timestamp) -> sqlx::Result<()> {
    let remove = query("DELETE FROM deleted_characters WHERE kept_until <= $1");
    remove.bind(now.as_second()).execute(db).await.map(drop)
}

fn deleted_character(row: &Row) -> sqlx::Result<DeletedCharacter> {
    let time = |column| Timestamp::from_second(row.number(column)?).map_err(|_| damaged(column));
    Ok(DeletedCharacter {
        copy: serde_json::from_str(&row.text("json")?).map_err(|_| damaged("json"))?,
        deleted_at: time("deleted_at")?,
        kept_until: time("kept_until")?,
    })
}

/// Returns `None` if the character exists, or its week is over.
pub(super) async fn load(
    db: &mut Db,
    id: CharacterId,
    now: Timestamp,
) -> sqlx::Result<Option<DeletedCharacter>> {
    let kept = query("SELECT * FROM deleted_characters WHERE id = $1 AND kept_until > $2");
    kept.bind(id.0)
        .bind(now.as_second())
        .fetch_optional(db)
        .await?
        .as_ref()
        .map(deleted_character)
        .transpose()
}

/// Returns the name of the deleted character with which the item would come back, if there is one.
pub(super) async fn keeper_of_item(db: &mut Db, item: ItemId, now: Timestamp) -> sqlx::Result<Option<Name>> {
    let keeper = query(
        "SELECT name FROM items_of_deleted_characters JOIN deleted_characters ON id = character_id
         WHERE item = $1 AND kept_until > $2",
    );
    keeper
        .bind(item.0)
        .bind(now.as_second())
        .fetch_optional(db)
        .await?
        .map(|row| row.name("name"))
        .transpose()
}

/// Returns the account whose deleted character keeps this name, in any case of its letters.
pub(super) async fn keeper_of_name(db: &mut Db, name: Name) -> sqlx::Result<Option<AccountId>> {
    let keeper =
        query("SELECT account FROM deleted_characters WHERE name_in_lower_case = $1 AND kept_until > $2");
    let keeper = keeper.bind(name.lowercase().as_str()).bind(Timestamp::now().as_second());
    keeper.fetch_optional(db).await?.map(|row| row.number("account").map(AccountId)).transpose()
}

impl Store {
    /// Returns the deleted characters that can be brought back, the latest first: one account's, or everyone's.
    pub async fn deleted_characters(
        &mut self,
        account: Option<AccountId>,
        most: u16,
    ) -> sqlx::Result<Vec<DeletedCharacter>> {
        let kept = query(
            "SELECT * FROM deleted_characters WHERE account = coalesce($1, account) AND kept_until > $2
             ORDER BY deleted_at DESC, id DESC LIMIT $3",
        );
        let kept = kept.bind(account.map(|account| account.0)).bind(Timestamp::now().as_second()).bind(most);
        self.fetch(kept).await?.iter().map(deleted_character).collect()
    }

    /// Removes for good the deleted characters whose week is over.
    pub async fn remove_expired_characters(&mut self, now: Timestamp) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        remove_expired(&mut db, now).await?;
        db.commit().await
    }
}
