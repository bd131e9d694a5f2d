//! Plugins' currencies.

use devias_world::AccountId;
use devias_world::host::{Balance, ChannelId};
use devias_world::mini_games::SessionId;
use devias_world::saving::Purse;

use super::sql::{Db, Row, Value, damaged, query};

/// Its kind and its owner.
pub(super) fn values(purse: Purse, channel: ChannelId) -> [Value; 2] {
    let (kind, owner) = match purse {
        Purse::Mint => ("mint", 0),
        Purse::House => ("house", channel.0.into()),
        Purse::Account(account) => ("account", account.0),
        Purse::Session(table) => ("table", table.0),
    };
    [kind.into(), owner.into()]
}

pub(super) fn purse(row: &Row, kind: &str, owner: &str) -> sqlx::Result<Purse> {
    Ok(match (row.text(kind)?.as_str(), row.number(owner)?) {
        ("mint", _) => Purse::Mint,
        ("house", _) => Purse::House,
        ("account", id) => Purse::Account(AccountId(id)),
        ("table", id) => Purse::Session(SessionId(id)),
        _ => return Err(damaged(kind)),
    })
}

pub(super) async fn write(db: &mut Db, channel: ChannelId, balance: &Balance) -> sqlx::Result<()> {
    let of_purse = |sql| query(sql).bind_all(values(balance.purse, channel)).bind(balance.currency.as_str());
    let write = match balance.amount {
        0 => of_purse("DELETE FROM purses WHERE kind = $1 AND owner = $2 AND currency = $3"),
        amount => of_purse(
            "INSERT INTO purses (kind, owner, currency, channel, amount) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (kind, owner, currency) DO UPDATE SET amount = $5",
        )
        .bind(if matches!(balance.purse, Purse::Account(_)) { 0 } else { channel.0 })
        .bind(amount as i64),
    };
    write.execute(db).await.map(drop)
}

fn balance(row: &Row) -> sqlx::Result<Balance> {
    Ok(Balance {
        purse: purse(row, "kind", "owner")?,
        currency: row.text("currency")?,
        amount: row.number("amount")?,
    })
}

pub(super) async fn load_of_account(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<Balance>> {
    let own = query("SELECT * FROM purses WHERE kind = 'account' AND owner = $1").bind(account.0);
    own.fetch_all(db).await?.iter().map(balance).collect()
}

pub(super) async fn load_of_channel(db: &mut Db, channel: ChannelId) -> sqlx::Result<Vec<Balance>> {
    let own = query("SELECT * FROM purses WHERE kind IN ('house', 'table') AND channel = $1").bind(channel.0);
    own.fetch_all(db).await?.iter().map(balance).collect()
}
