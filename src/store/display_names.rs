//! The names that accounts choose for themselves.
//!
//! A name belongs to one account, whether as its display name or as a character's. No index spans both tables, so each
//! side looks at the other while it holds a lock.

use devias_protocol::Name;
use devias_world::AccountId;

use super::sql::{Db, Row, query};
use super::{Store, deleted_characters, leases};

/// Takes the lock on names with this function of PostgreSQL's. SQLite has only one writer, and needs none.
async fn lock_names(db: &mut Db, function: &'static str) -> sqlx::Result<()> {
    if db.is_postgres() {
        let lock = query(format!("SELECT {function}($1::int, -2)"));
        lock.bind(i64::from(leases::LOCK_SPACE)).execute(db).await?;
    }
    Ok(())
}

/// Keeps everyone else from giving out a name until the transaction ends.
pub(super) async fn lock_names_alone(db: &mut Db) -> sqlx::Result<()> {
    lock_names(db, "pg_advisory_xact_lock").await
}

/// Returns whether the account may give a character this name, as far as display names and deleted characters go. The
/// answer holds until the transaction ends.
pub(super) async fn allow_character(db: &mut Db, account: AccountId, name: Name) -> sqlx::Result<bool> {
    lock_names(db, "pg_advisory_xact_lock_shared").await?;
    if deleted_characters::keeper_of_name(db, name).await?.is_some() {
        return Ok(false);
    }
    let others = query("SELECT id FROM accounts WHERE lower(display_name) = $1 AND id <> $2");
    Ok(others.bind(name.lowercase().as_str()).bind(account.0).fetch_optional(db).await?.is_none())
}

/// Reads the column `display_name`.
pub(super) fn in_row(row: &Row) -> sqlx::Result<Option<Name>> {
    Ok(row.optional_text("display_name")?.and_then(|name| Name::new(&name)))
}

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<Option<Name>> {
    in_row(&query("SELECT display_name FROM accounts WHERE id = $1").bind(account.0).fetch_one(db).await?)
}

async fn is_someone_elses(db: &mut Db, account: AccountId, name: Name) -> sqlx::Result<bool> {
    if deleted_characters::keeper_of_name(db, name).await?.is_some_and(|keeper| keeper != account) {
        return Ok(true);
    }
    let bearers = query(
        "SELECT id FROM accounts WHERE lower(display_name) = $1 AND id <> $2
         UNION ALL SELECT account FROM characters WHERE lower(name) = $1 AND account <> $2",
    );
    Ok(bearers.bind(name.lowercase().as_str()).bind(account.0).fetch_optional(db).await?.is_some())
}

impl Store {
    /// Sets or removes the account's display name. Returns false, and changes nothing, if another account has the name.
    pub async fn set_display_name(&mut self, account: AccountId, name: Option<Name>) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        lock_names_alone(&mut db).await?;
        if let Some(name) = name
            && is_someone_elses(&mut db, account, name).await?
        {
            return db.roll_back().await.map(|()| false);
        }
        // The old name becomes free for others, so no score may keep it. The rankings replace a guest name themselves.
        let forget = query(
            "UPDATE scores SET name = $2
             WHERE account = $1 AND character_id = 0 AND name = (SELECT display_name FROM accounts WHERE id = $1)",
        );
        forget.bind(account.0).bind(account.guest_name().as_str()).execute(&mut db).await?;
        let set = query("UPDATE accounts SET display_name = $2 WHERE id = $1");
        set.bind(account.0).bind(name.as_ref().map(Name::as_str)).execute(&mut db).await?;
        db.commit().await.map(|()| true)
    }
}
