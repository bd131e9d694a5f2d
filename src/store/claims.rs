//! What one account on the whole server can have. The primary key decides who was first.

use devias_world::AccountId;
use devias_world::saving::Claim;

use super::sql::{Db, Row, query};

fn claim(row: &Row) -> sqlx::Result<Claim> {
    Ok(Claim { key: row.text("key")?, account: AccountId(row.number("account")?), name: row.name("name")? })
}

/// Returns who has each key afterwards.
pub(super) async fn settle(db: &mut Db, wanted: &[Claim]) -> sqlx::Result<Vec<Claim>> {
    let mut winners = Vec::new();
    for Claim { key, account, name } in wanted {
        let ask = query(
            "INSERT INTO claims (key, account, name) VALUES ($1, $2, $3) ON CONFLICT (key) DO UPDATE SET key = $1 RETURNING *",
        );
        let row = ask.bind(key.as_str()).bind(account.0).bind(name.as_str()).fetch_one(db).await?;
        winners.push(Claim { key: key.clone(), ..claim(&row)? });
    }
    Ok(winners)
}

pub(super) async fn count(db: &mut Db) -> sqlx::Result<usize> {
    query("SELECT count(*) AS claims FROM claims").fetch_one(db).await?.number("claims")
}

pub(super) async fn load(db: &mut Db) -> sqlx::Result<Vec<Claim>> {
    query("SELECT * FROM claims ORDER BY key").fetch_all(db).await?.iter().map(claim).collect()
}
