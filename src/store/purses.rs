//! Plugins' currencies, and their ledger.

use devias_world::AccountId;
use devias_world::mini_games::TableId;
use devias_world::saving::{Balance, Movement, Purse};
use jiff::Timestamp;
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

use super::{CHANNEL, Db, Store, damaged, number};

fn columns(purse: Purse) -> (&'static str, i64) {
    match purse {
        Purse::Mint => ("mint", 0),
        Purse::House => ("house", CHANNEL),
        Purse::Account(account) => ("account", account.0),
        Purse::Table(table) => ("table", table.0),
    }
}

fn purse(row: &SqliteRow, kind: &str, owner: &str) -> sqlx::Result<Purse> {
    Ok(match (row.try_get(kind)?, row.try_get(owner)?) {
        ("mint", _) => Purse::Mint,
        ("house", _) => Purse::House,
        ("account", id) => Purse::Account(AccountId(id)),
        ("table", id) => Purse::Table(TableId(id)),
        _ => return Err(damaged(kind)),
    })
}

pub(super) async fn write(db: &mut Db, balance: &Balance) -> sqlx::Result<()> {
    let query = match balance.amount {
        0 => sqlx::query("DELETE FROM purses WHERE kind = $1 AND owner = $2 AND currency = $3"),
        _ => sqlx::query(
            "INSERT INTO purses (kind, owner, currency, channel, amount) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (kind, owner, currency) DO UPDATE SET amount = $5",
        ),
    };
    let (kind, owner) = columns(balance.purse);
    let mut query = query.bind(kind).bind(owner).bind(&balance.currency);
    if balance.amount > 0 {
        query = query.bind(if kind == "account" { 0 } else { CHANNEL }).bind(balance.amount as i64);
    }
    query.execute(db).await.map(drop)
}

pub(super) async fn book(db: &mut Db, movement: &Movement) -> sqlx::Result<()> {
    let (from, to) = (columns(movement.from), columns(movement.to));
    sqlx::query(
        "INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)",
    )
    .bind(movement.id)
    .bind(movement.at.as_second())
    .bind(&movement.currency)
    .bind(from.0)
    .bind(from.1)
    .bind(to.0)
    .bind(to.1)
    .bind(movement.amount as i64)
    .bind(&movement.reason)
    .execute(db)
    .await
    .map(drop)
}

/// An account's, or else the channel's.
pub(super) async fn load(db: &mut Db, account: Option<AccountId>) -> sqlx::Result<Vec<Balance>> {
    let query = match account {
        Some(account) => {
            sqlx::query("SELECT * FROM purses WHERE kind = 'account' AND owner = $1").bind(account.0)
        }
        None => sqlx::query("SELECT * FROM purses WHERE kind IN ('house', 'table') AND channel = $1")
            .bind(CHANNEL),
    };
    let balance = |row: &SqliteRow| {
        Ok(Balance {
            purse: purse(row, "kind", "owner")?,
            currency: row.try_get("currency")?,
            amount: number(row, "amount")?,
        })
    };
    query.fetch_all(db).await?.iter().map(balance).collect()
}

impl Store {
    /// The newest first.
    pub async fn latest_movements(&mut self, account: AccountId, count: u16) -> sqlx::Result<Vec<Movement>> {
        let query = sqlx::query(
            "SELECT * FROM ledger WHERE from_kind = 'account' AND from_owner = $1
             UNION ALL SELECT * FROM ledger WHERE to_kind = 'account' AND to_owner = $1
             ORDER BY id DESC LIMIT $2",
        );
        let movement = |row: &SqliteRow| {
            Ok(Movement {
                id: row.try_get("id")?,
                at: Timestamp::from_second(row.try_get("at")?).map_err(|_| damaged("at"))?,
                currency: row.try_get("currency")?,
                from: purse(row, "from_kind", "from_owner")?,
                to: purse(row, "to_kind", "to_owner")?,
                amount: number(row, "amount")?,
                reason: row.try_get("reason")?,
            })
        };
        query
            .bind(account.0)
            .bind(i64::from(count))
            .fetch_all(&mut self.db)
            .await?
            .iter()
            .map(movement)
            .collect()
    }
}
