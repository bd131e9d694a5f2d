//! Which occasions each webhook has had, so that neither several channels nor a restart repeat one.
//!
//! They are saved states that belong to no account and to no channel.

use devias_world::host::Occasion;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::Store;
use super::leases::LOCK_SPACE;
use super::sql::query;

const OWN_ROWS: &str = "plugin_states WHERE account = 0 AND character_id = 0 AND channel = 0";
/// The second half of the advisory lock. The numbers up to 20 belong to channels.
const LOCK: u8 = 100;
/// Reports of one name that are closer together than this are of one occasion.
const SAME_TIME: SignedDuration = SignedDuration::from_secs(30);
const REMEMBERED_FOR: SignedDuration = SignedDuration::from_hours(31 * 24);
/// A rehearsal is often repeated with the same calendar, and should then be heard again.
const REHEARSAL_REMEMBERED_FOR: SignedDuration = SignedDuration::from_mins(1);
const MOST_REMEMBERED: usize = 2000;

#[derive(Serialize, Deserialize)]
struct Memory {
    /// When it happened, by the game's calendar.
    at: Timestamp,
    /// When it is forgotten, in real time.
    until: Timestamp,
}

impl Store {
    /// Notes that the webhook with this fingerprint is told of the occasion. Returns false if it has been already.
    pub async fn claim_occasion(
        &mut self,
        webhook: &str,
        occasion: &Occasion,
        is_rehearsal: bool,
        now: Timestamp,
    ) -> sqlx::Result<bool> {
        let (calendar, remembered_for) =
            if is_rehearsal { ("rehearsal", REHEARSAL_REMEMBERED_FOR) } else { ("real", REMEMBERED_FOR) };
        // A plugin chooses the name, so it may have any length and any characters.
        let own_key =
            format!("webhook/{webhook}/{calendar}/{:08x}", crc32fast::hash(occasion.name.as_bytes()));
        let mut db = self.write().await?;
        if db.is_postgres() {
            db.run_script(&format!("SELECT pg_advisory_xact_lock({LOCK_SPACE}, {LOCK})")).await?;
        }
        let mut remembered = Vec::new();
        let mut forgotten = Vec::new();
        let all = query(format!("SELECT key, json FROM {OWN_ROWS} AND key LIKE 'webhook/%'"));
        for row in all.fetch_all(&mut db).await? {
            let key = row.text("key")?;
            match serde_json::from_str::<Memory>(&row.text("json")?).ok().filter(|it| it.until > now) {
                Some(memory) if key != own_key => remembered.push((memory.until, key)),
                Some(memory) if memory.at.duration_since(occasion.at).abs() < SAME_TIME => {
                    return db.roll_back().await.map(|()| false);
                }
                _ => forgotten.push(key),
            }
        }
        remembered.sort();
        forgotten.extend(remembered.into_iter().rev().skip(MOST_REMEMBERED - 1).map(|(_, key)| key));
        for key in forgotten {
            query(format!("DELETE FROM {OWN_ROWS} AND key = $1")).bind(key.as_str()).execute(&mut db).await?;
        }
        let memory = Memory { at: occasion.at, until: now + remembered_for };
        let json = serde_json::to_string(&memory).map_err(|error| sqlx::Error::Encode(error.into()))?;
        let insert = query(
            "INSERT INTO plugin_states (account, character_id, channel, key, version, json) VALUES (0, 0, 0, $1, 1, $2)",
        );
        insert.bind(own_key.as_str()).bind(json.as_str()).execute(&mut db).await?;
        db.commit().await.map(|()| true)
    }
}
