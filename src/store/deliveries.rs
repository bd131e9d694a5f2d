use devias_protocol::Zen;
use devias_world::saving::{Delivery, DeliveryState, Goods, Recipient};
use devias_world::{AccountId, CharacterId, DeliveryId};
use sqlx::Row;

use super::{CHANNEL, Db, items, number};

/// Removes the stored form of a delivery that is about to be written anew.
pub(super) async fn remove(db: &mut Db, id: DeliveryId) -> sqlx::Result<()> {
    items::empty_delivery(db, id).await?;
    sqlx::query("DELETE FROM deliveries WHERE id = $1").bind(id.0).execute(db).await.map(drop)
}

/// Leaves out one whose key the account has had before.
pub(super) async fn insert(db: &mut Db, delivery: &Delivery) -> sqlx::Result<()> {
    let state = match delivery.state {
        DeliveryState::Escrow => "escrow",
        DeliveryState::Due => "due",
        DeliveryState::Closed if delivery.key.is_some() => "closed",
        DeliveryState::Closed => return Ok(()),
    };
    let inserted = sqlx::query(
        "INSERT INTO deliveries (id, account, character_id, key, note, zen, state, channel)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (account, key) DO NOTHING",
    )
    .bind(delivery.id.0)
    .bind(delivery.to.account.0)
    .bind(delivery.to.character.map(|id| id.0))
    .bind(&delivery.key)
    .bind(&delivery.note)
    .bind(i64::from(delivery.goods.zen.0))
    .bind(state)
    .bind(CHANNEL)
    .execute(&mut *db)
    .await?;
    if inserted.rows_affected() == 1 {
        items::insert_in_delivery(db, delivery.id, &delivery.goods.items).await?;
    }
    Ok(())
}

/// Those of a written checkpoint that [`insert`] left out.
pub(super) async fn repeated(db: &mut Db, written: &[Delivery]) -> sqlx::Result<Vec<DeliveryId>> {
    let mut repeated = Vec::new();
    for delivery in written.iter().filter(|delivery| delivery.key.is_some()) {
        let query = sqlx::query("SELECT 1 FROM deliveries WHERE id = $1").bind(delivery.id.0);
        if query.fetch_optional(&mut *db).await?.is_none() {
            repeated.push(delivery.id);
        }
    }
    Ok(repeated)
}

/// What the channel held when it last stopped goes back to its owners.
pub(super) async fn release_escrows(db: &mut Db) -> sqlx::Result<()> {
    let query = sqlx::query("UPDATE deliveries SET state = 'due' WHERE state = 'escrow' AND channel = $1");
    query.bind(CHANNEL).execute(db).await.map(drop)
}

pub(super) async fn load_due(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<Delivery>> {
    let rows = sqlx::query("SELECT * FROM deliveries WHERE account = $1 AND state = 'due' ORDER BY id")
        .bind(account.0);
    let mut due = Vec::new();
    for row in rows.fetch_all(&mut *db).await? {
        let id = DeliveryId(row.try_get("id")?);
        due.push(Delivery {
            id,
            to: Recipient {
                account,
                character: row.try_get::<Option<i64>, _>("character_id")?.map(CharacterId),
            },
            key: row.try_get("key")?,
            note: row.try_get("note")?,
            goods: Goods { zen: Zen(number(&row, "zen")?), items: items::load_in_delivery(db, id).await? },
            state: DeliveryState::Due,
        });
    }
    Ok(due)
}
