//! Admins' orders for accounts. Each waits here until the channel that holds its account has carried it out.

use devias_world::AccountId;
use devias_world::host::{AccountOrder, AdminAction, ChannelId};

use super::Store;
use super::sql::{Db, Row, query};

fn order(row: &Row) -> sqlx::Result<AccountOrder> {
    Ok(AccountOrder {
        account: AccountId(row.number("account")?),
        key: row.text("key")?,
        topic: row.text("topic")?,
        details: row.text("details")?,
    })
}

/// Returns the orders that wait for an account, the oldest first.
pub(super) async fn load_waiting(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<AccountOrder>> {
    let waiting = query("SELECT * FROM account_orders WHERE account = $1 AND done = 0 ORDER BY number, key");
    waiting.bind(account.0).fetch_all(db).await?.iter().map(order).collect()
}

/// Returns the orders that wait for the accounts which a channel holds, each account's oldest first.
pub(super) async fn load_for_channel(db: &mut Db, channel: ChannelId) -> sqlx::Result<Vec<AccountOrder>> {
    // SQLite keeps to the order of a CROSS JOIN.
    let waiting = query(
        "SELECT account_orders.* FROM holds CROSS JOIN account_orders
         WHERE holds.channel = $1 AND account_orders.account = holds.account AND done = 0 ORDER BY number, key",
    );
    waiting.bind(channel.0).fetch_all(db).await?.iter().map(order).collect()
}

/// Notes that an order has been carried out.
pub(super) async fn mark_done(db: &mut Db, account: AccountId, key: &str) -> sqlx::Result<()> {
    let mark = query("UPDATE account_orders SET done = 1 WHERE account = $1 AND key = $2");
    mark.bind(account.0).bind(key).execute(db).await.map(drop)
}

/// Stores an order. Returns `false`, and changes nothing, if the account has had an order with this key before.
pub(super) async fn insert(db: &mut Db, order: &AccountOrder) -> sqlx::Result<bool> {
    let insert = query(
        "INSERT INTO account_orders (account, key, number, topic, details)
         VALUES ($1, $2, (SELECT count(*) FROM account_orders WHERE account = $1), $3, $4)
         ON CONFLICT (account, key) DO NOTHING",
    );
    let insert = insert.bind(order.account.0).bind(order.key.as_str());
    Ok(insert.bind(order.topic.as_str()).bind(order.details.as_str()).execute(db).await? == 1)
}

impl Store {
    /// Stores an order together with its line in the log. Returns `false`, and changes nothing, if the account has had an
    /// order with this key before.
    pub async fn add_order(&mut self, order: &AccountOrder, action: &AdminAction) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        let is_new = insert(&mut db, order).await?;
        if is_new {
            db.commit_as(action).await?;
        } else {
            db.commit().await?;
        }
        Ok(is_new)
    }
}
