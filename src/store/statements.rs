//! One account's part of the ledger of plugins' currencies, as its owner reads it.

use std::collections::BTreeMap;

use devias_world::host::{Balance, Movement};
use devias_world::saving::Purse;
use devias_world::{AccountId, Text};
use jiff::Timestamp;

use super::sql::{Row, damaged, query};
use super::{Store, purses};

/// The lines of account `$1`, the newest first. `delta` is what each did to the account's purse.
const OWN_LINES: &str =
    "SELECT *, -amount AS delta FROM ledger WHERE from_kind = 'account' AND from_owner = $1
    UNION ALL SELECT *, amount AS delta FROM ledger WHERE to_kind = 'account' AND to_owner = $1
    ORDER BY at DESC, id DESC";

/// Some lines of an account's ledger, read at one moment together with its balances.
pub struct Statement {
    /// What the account has now.
    pub balances: Vec<Balance>,
    /// The newest comes first.
    pub lines: Vec<StatementLine>,
    pub has_older: bool,
}

pub struct StatementLine {
    pub movement: Movement,
    pub is_income: bool,
    /// What the account had of this currency afterwards.
    pub balance: u64,
}

fn movement(row: &Row) -> sqlx::Result<Movement> {
    Ok(Movement {
        id: row.number("id")?,
        at: Timestamp::from_second(row.number("at")?).map_err(|_| damaged("at"))?,
        currency: row.text("currency")?,
        from: purses::purse(row, "from_kind", "from_owner")?,
        to: purses::purse(row, "to_kind", "to_owner")?,
        amount: row.number("amount")?,
        reason: Text::from_column(&row.text("reason")?),
    })
}

impl Store {
    /// Returns up to `count` lines, after leaving out the `skipped` newest ones.
    pub async fn statement(
        &mut self,
        account: AccountId,
        skipped: u32,
        count: u16,
    ) -> sqlx::Result<Statement> {
        let mut db = self.read().await?;
        let balances = purses::load_of_account(&mut db, account).await?;
        let newer = query(format!(
            "SELECT currency, CAST(sum(delta) AS BIGINT) AS delta FROM ({OWN_LINES} LIMIT $2) AS newer GROUP BY currency"
        ));
        let newer = newer.bind(account.0).bind(skipped).fetch_all(&mut db).await?;
        // One line more tells whether there are older ones.
        let wanted = query(format!("{OWN_LINES} LIMIT $2 OFFSET $3"));
        let rows = wanted.bind(account.0).bind(u32::from(count) + 1).bind(skipped).fetch_all(&mut db).await?;
        db.commit().await?;

        // Balances are worked out backwards from the present ones, since the oldest lines may have been rolled up.
        let mut running: BTreeMap<String, i128> =
            balances.iter().map(|balance| (balance.currency.clone(), balance.amount.into())).collect();
        for sum in newer {
            *running.entry(sum.text("currency")?).or_default() -= sum.number::<i128>("delta")?;
        }
        let mut lines = Vec::new();
        for row in rows.iter().take(count.into()) {
            let movement = movement(row)?;
            let balance = running.entry(movement.currency.clone()).or_default();
            lines.push(StatementLine {
                is_income: movement.to == Purse::Account(account),
                // Two channels' lines of one second may be out of order.
                balance: u64::try_from(*balance).unwrap_or(0),
                movement,
            });
            *balance -= row.number::<i128>("delta")?;
        }
        Ok(Statement { balances, lines, has_older: rows.len() > count.into() })
    }
}
