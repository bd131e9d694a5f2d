//! The vaults' PINs. They are written apart from checkpoints, so that no world ever holds one.

use devias_protocol::{Name, Pin};
use devias_world::AccountId;
use devias_world::host::{AdminAction, PinLimit, PinOutcome, WrongPins};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;
use super::sql::{Db, damaged, query};

/// Returns the salt, a colon and the hash. No hash protects one of 10,000 values from whoever has the database, so this
/// one is fast. It only keeps a PIN, which people also use elsewhere, from being read at a glance.
fn hash(salt: &str, pin: Pin) -> String {
    format!(
        "{salt}:{}",
        hex::encode(Sha256::new_with_prefix(salt).chain_update(pin.0.to_le_bytes()).finalize())
    )
}

fn matches(stored: &str, pin: Pin) -> bool {
    stored.split_once(':').is_some_and(|(salt, _)| hash(salt, pin) == stored)
}

/// Returns whether the account's vault has a PIN.
pub(super) async fn exists(db: &mut Db, account: AccountId) -> sqlx::Result<bool> {
    let find = query("SELECT account FROM vault_pins WHERE account = $1").bind(account.0);
    Ok(find.fetch_optional(db).await?.is_some())
}

/// Returns `false`, and changes nothing, if the vault has a PIN already.
pub(super) async fn insert(db: &mut Db, account: AccountId, pin: Pin) -> sqlx::Result<bool> {
    let pin_hash = hash(&hex::encode(rand::random::<[u8; 16]>()), pin);
    let insert =
        query("INSERT INTO vault_pins (account, pin_hash) VALUES ($1, $2) ON CONFLICT (account) DO NOTHING");
    Ok(insert.bind(account.0).bind(pin_hash.as_str()).execute(db).await? == 1)
}

impl Store {
    /// Returns the name with which an account logs in.
    pub async fn login_name(&mut self, account: AccountId) -> sqlx::Result<Name> {
        let rows = self.fetch(query("SELECT name FROM accounts WHERE id = $1").bind(account.0)).await?;
        rows.first().ok_or(sqlx::Error::RowNotFound)?.name("name")
    }

    /// Gives a vault a PIN, unless it has one.
    pub async fn set_vault_pin(&mut self, account: AccountId, pin: Pin) -> sqlx::Result<PinOutcome> {
        let mut db = self.write().await?;
        let is_set = insert(&mut db, account, pin).await?;
        db.commit().await?;
        Ok(if is_set { PinOutcome::Set } else { PinOutcome::HasPinAlready })
    }

    /// Removes a vault's PIN, and returns whether it had one. If so, an admin's `line` is logged with that.
    pub async fn remove_vault_pin(
        &mut self,
        account: AccountId,
        line: Option<&AdminAction>,
    ) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        let had_pin =
            query("DELETE FROM vault_pins WHERE account = $1").bind(account.0).execute(&mut db).await? == 1;
        match line.filter(|_| had_pin) {
            Some(line) => db.commit_as(line).await?,
            None => db.commit().await?,
        }
        Ok(had_pin)
    }

    /// Compares a typed PIN with the vault's. The try is counted before its outcome is returned, so neither a logout nor
    /// a crash gives it back.
    pub async fn check_vault_pin(
        &mut self,
        account: AccountId,
        pin: Pin,
        at: Timestamp,
        limit: PinLimit,
    ) -> sqlx::Result<PinOutcome> {
        let mut db = self.write().await?;
        // The update locks the row, so that two tries cannot be counted as one.
        let lock = query(
            "UPDATE vault_pins SET wrong = wrong WHERE account = $1 RETURNING pin_hash, wrong, latest_wrong",
        );
        let Some(row) = lock.bind(account.0).fetch_optional(&mut db).await? else {
            return db.commit().await.map(|()| PinOutcome::NoPin);
        };
        let stored = row.text("pin_hash")?;
        let latest =
            Timestamp::from_millisecond(row.number("latest_wrong")?).map_err(|_| damaged("latest_wrong"))?;
        let mut wrong = WrongPins { count: row.number("wrong")?, latest };
        let outcome = wrong.judge(at, limit, || matches(&stored, pin));
        let count =
            query("UPDATE vault_pins SET wrong = $2, latest_wrong = $3 WHERE account = $1").bind(account.0);
        count.bind(i64::from(wrong.count)).bind(wrong.latest.as_millisecond()).execute(&mut db).await?;
        db.commit().await.map(|()| outcome)
    }
}
