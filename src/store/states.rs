//! Plugins' saved states. Those of a plugin that is switched off simply stay.

use devias_world::CharacterId;
use devias_world::host::{ChannelId, StateRecord};
use devias_world::saving::Owner;

use super::sql::{Db, Row, query};

/// The values of `account`, `character_id` and `channel`.
fn columns(owner: Owner, channel: ChannelId) -> [i64; 3] {
    match owner {
        Owner::Channel => [0, 0, channel.0.into()],
        Owner::Account(account) => [account.0, 0, 0],
        Owner::Character(account, character) => [account.0, character.0, 0],
    }
}

pub(super) async fn write(db: &mut Db, channel: ChannelId, state: &StateRecord) -> sqlx::Result<()> {
    let write = query(
        "INSERT INTO plugin_states (account, character_id, channel, key, version, json) VALUES ($1, $2, $3, $4, $5, $6)
         ON CONFLICT (account, character_id, channel, key) DO UPDATE SET version = $5, json = $6",
    );
    let write = write.bind_all(columns(state.owner, channel)).bind(state.key.as_str());
    write.bind(state.version).bind(state.json.as_str()).execute(db).await.map(drop)
}

pub(super) async fn delete_of_channel(db: &mut Db, channel: ChannelId, key: &str) -> sqlx::Result<()> {
    let sql =
        "DELETE FROM plugin_states WHERE account = 0 AND character_id = 0 AND channel = $1 AND key = $2";
    query(sql).bind(channel.0).bind(key).execute(db).await.map(drop)
}

/// The character must still be stored.
pub(super) async fn delete_of_character(db: &mut Db, id: CharacterId) -> sqlx::Result<()> {
    let sql = "DELETE FROM plugin_states WHERE account = (SELECT account FROM characters WHERE id = $1) AND character_id = $1";
    query(sql).bind(id.0).execute(db).await.map(drop)
}

/// An account's come with its characters'.
pub(super) async fn load(db: &mut Db, owner: Owner, channel: ChannelId) -> sqlx::Result<Vec<StateRecord>> {
    let record = |row: &Row| {
        let owner = match (owner, row.number("character_id")?) {
            (Owner::Account(account), character) if character != 0 => {
                Owner::Character(account, CharacterId(character))
            }
            _ => owner,
        };
        Ok(StateRecord {
            owner,
            key: row.text("key")?,
            version: row.number("version")?,
            json: row.text("json")?,
        })
    };
    let [account, _, channel] = columns(owner, channel);
    let own =
        query("SELECT * FROM plugin_states WHERE account = $1 AND channel = $2 ORDER BY character_id, key");
    own.bind(account).bind(channel).fetch_all(db).await?.iter().map(record).collect()
}
