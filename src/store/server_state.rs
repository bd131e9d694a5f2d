//! Plugins' state that belongs to the whole server, and the numbered stream of its changes.
//!
//! A key's row has the number of its last change, so what a channel has missed is the rows with higher numbers than it
//! has seen. Writers take turns by locking the one row of `server_stream`, so the numbers commit in their order.

use devias_world::host::{ChangeNumber, ServerChanges, ServerUpdate, ValueChange};

use super::ChannelStore;
use super::sql::{Db, Row, Value, damaged, query};

/// A deleted key's row is kept for this many further changes. A channel that is further behind gets the whole state.
pub(super) const CHANGES_REMEMBERED: i64 = 50_000;

impl ChannelStore {
    /// Notes that the world is about to get this update, so that the next news begins after it.
    pub(super) fn note_server_update(&mut self, update: Option<&ServerUpdate>) {
        if let Some(update) = update {
            self.known_change = update.up_to;
        }
    }
}

fn bytes(text: &str) -> Value {
    Value::Bytes(text.into())
}

fn optional_text(row: &Row, column: &str) -> sqlx::Result<Option<String>> {
    match row.value(column)? {
        Value::Null => Ok(None),
        Value::Bytes(bytes) => String::from_utf8(bytes).map(Some).map_err(|_| damaged(column)),
        _ => Err(damaged(column)),
    }
}

fn key_and_json(row: &Row) -> sqlx::Result<(String, Option<String>)> {
    let key = optional_text(row, "key")?.ok_or_else(|| damaged("key"))?;
    Ok((key, optional_text(row, "json")?))
}

async fn last_change(db: &mut Db) -> sqlx::Result<ChangeNumber> {
    query("SELECT last_change FROM server_stream")
        .fetch_one(db)
        .await?
        .number("last_change")
        .map(ChangeNumber)
}

/// Returns the whole state. The number is read first, so a change that commits in between is told again and not missed.
pub(super) async fn load(db: &mut Db) -> sqlx::Result<ServerUpdate> {
    let up_to = last_change(db).await?;
    let rows = query("SELECT key, json FROM server_values WHERE json IS NOT NULL ORDER BY key")
        .fetch_all(db)
        .await?;
    let values = rows.iter().map(key_and_json).collect::<Result<_, _>>()?;
    Ok(ServerUpdate { up_to, is_complete: true, values })
}

/// Returns what has changed after `seen`, or `None` if nothing has. The transaction must see one moment of the database,
/// or hold the stream's lock.
pub(super) async fn update_since(db: &mut Db, seen: ChangeNumber) -> sqlx::Result<Option<ServerUpdate>> {
    let up_to = last_change(db).await?;
    match up_to.0 - seen.0 {
        0 => Ok(None),
        1..=CHANGES_REMEMBERED => {
            // With both bounds PostgreSQL expects few rows, and uses the index in a prepared statement too.
            let changed = query(
                "SELECT key, json FROM server_values WHERE last_change > $1 AND last_change <= $2 ORDER BY last_change",
            );
            let rows = changed.bind(seen.0).bind(up_to.0).fetch_all(db).await?;
            let values = rows.iter().map(key_and_json).collect::<Result<_, _>>()?;
            Ok(Some(ServerUpdate { up_to, is_complete: false, values }))
        }
        // The channel is too far behind, or the database has gone back to an earlier moment.
        _ => load(db).await.map(Some),
    }
}

/// Saves a checkpoint's changes, unless an earlier try has. Returns all that the channel has not seen, which includes
/// their results, or `None` if the checkpoint has no changes.
///
/// This must be the last work before the commit. Whoever holds the stream's lock then waits for no other lock, so it
/// cannot be part of a deadlock.
pub(super) async fn write(
    db: &mut Db,
    own: &ServerChanges,
    is_repeat: bool,
) -> sqlx::Result<Option<ServerUpdate>> {
    if own.changes.is_empty() {
        return Ok(None);
    }
    let changes: &[(String, ValueChange)] = if is_repeat { &[] } else { &own.changes };
    let count = changes.len() as i64;
    let lock = query("UPDATE server_stream SET last_change = last_change + $1 RETURNING last_change");
    let last: i64 = lock.bind(count).fetch_one(db).await?.number("last_change")?;
    let mut rows = Vec::new();
    for ((key, change), number) in changes.iter().zip(last - count + 1..) {
        let old = match change {
            ValueChange::Set(_) => None,
            ValueChange::Add(_) => load_value(db, key).await?,
        };
        let json = change.apply(old.as_deref()).as_deref().map_or(Value::Null, bytes);
        rows.push(vec![bytes(key), json, number.into()]);
    }
    let replace = "ON CONFLICT (key) DO UPDATE SET json = excluded.json, last_change = excluded.last_change";
    db.insert_rows("INSERT INTO server_values (key, json, last_change)", rows, replace).await?;
    let forget = query("DELETE FROM server_values WHERE json IS NULL AND last_change <= $1");
    forget.bind(last - CHANGES_REMEMBERED).execute(db).await?;
    update_since(db, own.seen).await
}

async fn load_value(db: &mut Db, key: &str) -> sqlx::Result<Option<String>> {
    let row =
        query("SELECT json FROM server_values WHERE key = $1").bind(bytes(key)).fetch_optional(db).await?;
    row.map_or(Ok(None), |row| optional_text(&row, "json"))
}
