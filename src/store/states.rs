//! Plugins' saved states. Those of a plugin that is switched off simply stay.

use devias_world::saving::{Owner, StateRecord};
use devias_world::{AccountId, CharacterId};
use sqlx::Row;
use sqlx::query::Query;
use sqlx::sqlite::SqliteRow;

use super::{CHANNEL, Db, number};

pub(super) async fn write(db: &mut Db, state: &StateRecord) -> sqlx::Result<()> {
    let owner = match state.owner {
        Owner::Channel => [0, 0, CHANNEL],
        Owner::Account(account) => [account.0, 0, 0],
        Owner::Character(account, character) => [account.0, character.0, 0],
    };
    let query = sqlx::query(
        "INSERT INTO plugin_states (account, character_id, channel, key, version, json) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (account, character_id, channel, key) DO UPDATE SET version = $5, json = $6",
    );
    let query = owner.into_iter().fold(query, Query::bind);
    query.bind(&state.key).bind(i64::from(state.version)).bind(&state.json).execute(db).await.map(drop)
}

pub(super) async fn delete_of_channel(db: &mut Db, key: &str) -> sqlx::Result<()> {
    let sql =
        "DELETE FROM plugin_states WHERE account = 0 AND character_id = 0 AND channel = $1 AND key = $2";
    sqlx::query(sql).bind(CHANNEL).bind(key).execute(db).await.map(drop)
}

/// The character must still be stored.
pub(super) async fn delete_of_character(db: &mut Db, id: CharacterId) -> sqlx::Result<()> {
    let sql = "DELETE FROM plugin_states WHERE account = (SELECT account FROM characters WHERE id = $1) AND character_id = $1";
    sqlx::query(sql).bind(id.0).execute(db).await.map(drop)
}

/// An account's with its characters', or else the channel's.
pub(super) async fn load(db: &mut Db, account: Option<AccountId>) -> sqlx::Result<Vec<StateRecord>> {
    let record = |row: &SqliteRow| {
        let owner = match (account, row.try_get("character_id")?) {
            (None, _) => Owner::Channel,
            (Some(account), 0) => Owner::Account(account),
            (Some(account), character) => Owner::Character(account, CharacterId(character)),
        };
        Ok(StateRecord {
            owner,
            key: row.try_get("key")?,
            version: number(row, "version")?,
            json: row.try_get("json")?,
        })
    };
    let (account, channel) = account.map_or((0, CHANNEL), |account| (account.0, 0));
    let query = sqlx::query(
        "SELECT * FROM plugin_states WHERE account = $1 AND channel = $2 ORDER BY character_id, key",
    );
    query.bind(account).bind(channel).fetch_all(db).await?.iter().map(record).collect()
}
