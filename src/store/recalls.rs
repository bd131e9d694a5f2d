//! Asking the channels to give accounts up, so that an admin can change them in the database.
//!
//! A recall lasts a few seconds unless it is renewed. If the process that made it dies, the account is soon free again.

use std::collections::BTreeSet;

use devias_world::AccountId;
use devias_world::host::ChannelId;
use jiff::Timestamp;

use super::leases;
use super::sql::{Db, Query, query};

const LASTS_MS: i64 = 3000;

/// Returns the time in milliseconds. All processes on one SQLite file share one machine, and so one clock.
async fn clock(db: &mut Db) -> sqlx::Result<i64> {
    if db.is_postgres() { leases::clock(db).await } else { Ok(Timestamp::now().as_millisecond()) }
}

/// Returns the accounts of those selected recalls that are in force.
async fn in_force(db: &mut Db, recalls: Query) -> sqlx::Result<Vec<AccountId>> {
    let mut accounts = Vec::new();
    for row in recalls.fetch_all(db).await? {
        let left = row.number::<i64>("expires")?.saturating_sub(clock(db).await?);
        // One that would last longer than any recall can was made before the clock was set back.
        if (1..=LASTS_MS).contains(&left) {
            accounts.push(AccountId(row.number("account")?));
        }
    }
    Ok(accounts)
}

pub(super) async fn is_recalled(db: &mut Db, account: AccountId) -> sqlx::Result<bool> {
    let recall = query("SELECT * FROM recalls WHERE account = $1").bind(account.0);
    Ok(!in_force(db, recall).await?.is_empty())
}

/// Returns the recalled accounts that the channel still holds.
pub(super) async fn of_channel(db: &mut Db, channel: ChannelId) -> sqlx::Result<Vec<AccountId>> {
    let recalls = query(
        "SELECT recalls.* FROM recalls CROSS JOIN holds
         WHERE holds.account = recalls.account AND channel = $1 ORDER BY recalls.account",
    );
    in_force(db, recalls.bind(channel.0)).await
}

/// Recalls the accounts, or renews their recalls.
pub(super) async fn renew(db: &mut Db, accounts: &BTreeSet<AccountId>) -> sqlx::Result<()> {
    let expires = clock(db).await? + LASTS_MS;
    let rows = accounts.iter().map(|account| vec![account.0.into(), expires.into()]).collect();
    let or_renew = "ON CONFLICT (account) DO UPDATE SET expires = excluded.expires";
    db.insert_rows("INSERT INTO recalls (account, expires)", rows, or_renew).await
}

/// Lets channels load the accounts again.
pub(super) async fn end(db: &mut Db, accounts: &BTreeSet<AccountId>) -> sqlx::Result<()> {
    for account in accounts {
        query("DELETE FROM recalls WHERE account = $1").bind(account.0).execute(db).await?;
    }
    Ok(())
}
