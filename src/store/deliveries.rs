use devias_protocol::Zen;
use devias_world::host::{Cause, ChannelId, Delivery, DeliveryId, DeliveryState, FeeRefund, Goods};
use devias_world::saving::Recipient;
use devias_world::{AccountId, CharacterId, Text};
use jiff::Timestamp;

use super::sql::{Db, Row, query};
use super::{items, ledger};

/// Its old items must be gone. False, and nothing is written, if the account has had its key before.
pub(super) async fn write(db: &mut Db, channel: ChannelId, delivery: &Delivery) -> sqlx::Result<bool> {
    let Delivery { id, to, key, note, goods, .. } = delivery;
    let state = match delivery.state {
        DeliveryState::Escrow => "escrow",
        DeliveryState::Due => "due",
        DeliveryState::Closed if key.is_some() => "closed",
        DeliveryState::Closed => {
            return query("DELETE FROM deliveries WHERE id = $1").bind(id.0).execute(db).await.map(|_| true);
        }
    };
    let with_contents = |sql| query(sql).bind(id.0).bind(goods.zen.0).bind(state);
    let update = with_contents("UPDATE deliveries SET zen = $2, state = $3 WHERE id = $1");
    let insert = with_contents(
        "INSERT INTO deliveries (id, zen, state, account, character_id, key, note, channel)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (account, key) DO NOTHING",
    );
    let insert = insert
        .bind(to.account.0)
        .bind(to.character.map(|id| id.0))
        .bind(key.as_deref())
        .bind(note.to_column().as_str())
        .bind(channel.0);
    let is_stored = update.execute(db).await? == 1 || insert.execute(db).await? == 1;
    if is_stored {
        items::insert_in_delivery(db, *id, &goods.items).await?;
    }
    Ok(is_stored)
}

/// Gives back the fee for something that this channel's checkpoint has asked for in vain.
pub(super) async fn refund(
    db: &mut Db,
    channel: ChannelId,
    refund: &FeeRefund,
    at: Timestamp,
) -> sqlx::Result<()> {
    write(db, channel, &refund.delivery).await?;
    ledger::write_payments(db, channel.0, at, vec![(refund.payment, &Cause::default())]).await
}

/// Those of a written checkpoint that [`write()`] left out.
pub(super) async fn repeated(db: &mut Db, written: &[Delivery]) -> sqlx::Result<Vec<DeliveryId>> {
    let mut repeated = Vec::new();
    for delivery in written {
        let stored = query("SELECT id FROM deliveries WHERE id = $1").bind(delivery.id.0);
        if delivery.key.is_some() && stored.fetch_optional(db).await?.is_none() {
            repeated.push(delivery.id);
        }
    }
    Ok(repeated)
}

/// Closes a delivery from which the last thing has been taken. Its row stays, so that the ledger can say for whom it was.
pub(super) async fn close_if_empty(db: &mut Db, id: DeliveryId) -> sqlx::Result<()> {
    let close = query(
        "UPDATE deliveries SET state = 'closed'
         WHERE id = $1 AND zen = 0 AND NOT EXISTS (SELECT 1 FROM items WHERE delivery = $1)",
    );
    close.bind(id.0).execute(db).await.map(drop)
}

/// What the channel held when it last stopped goes back to its owners.
pub(super) async fn release_escrows(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    let release = query("UPDATE deliveries SET state = 'due' WHERE state = 'escrow' AND channel = $1");
    release.bind(channel.0).execute(db).await.map(drop)
}

pub(super) async fn read_due(db: &mut Db, row: &Row) -> sqlx::Result<Delivery> {
    let id = DeliveryId(row.number("id")?);
    Ok(Delivery {
        id,
        to: Recipient {
            account: AccountId(row.number("account")?),
            character: row.optional_number("character_id")?.map(CharacterId),
        },
        key: row.optional_text("key")?,
        note: Text::from_column(&row.text("note")?),
        goods: Goods { zen: Zen(row.number("zen")?), items: items::load_in_delivery(db, id).await? },
        state: DeliveryState::Due,
    })
}

pub(super) async fn load_due(db: &mut Db, account: AccountId) -> sqlx::Result<Vec<Delivery>> {
    let rows =
        query("SELECT * FROM deliveries WHERE account = $1 AND state = 'due' ORDER BY id").bind(account.0);
    let mut due = Vec::new();
    for row in rows.fetch_all(db).await? {
        due.push(read_due(db, &row).await?);
    }
    Ok(due)
}
