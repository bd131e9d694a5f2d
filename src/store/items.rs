use devias_protocol::{ItemKind, ItemView, Slot, Storage};
use devias_world::items::{Item, PlacedItem};
use devias_world::saving::Holder;
use devias_world::{DeliveryId, ItemId};
use sqlx::Row;
use sqlx::query::Query;
use sqlx::sqlite::SqliteRow;

use super::{Db, number};

/// The values of `character_id` and `vault`.
fn columns(holder: Holder) -> [Option<i64>; 2] {
    match holder {
        Holder::Character(id) => [Some(id.0), None],
        Holder::Vault(account) => [None, Some(account.0)],
    }
}

/// Never an upsert: an item that is already somewhere must fail the transaction.
async fn insert(
    db: &mut Db,
    owner: Option<Holder>,
    delivery: Option<DeliveryId>,
    place: [i64; 2],
    item: Item,
) -> sqlx::Result<()> {
    let [character, vault] = owner.map(columns).unwrap_or_default();
    let ItemView { kind, level, durability, skill, luck, option, option_kind, excellent } = item.view;
    let query = sqlx::query(
        "INSERT INTO items (id, character_id, vault, delivery, skill, luck, storage, slot, item_group, item_number, level,
             durability, option_level, option_kind, excellent)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15)",
    );
    let query = query
        .bind(item.id.0)
        .bind(character)
        .bind(vault)
        .bind(delivery.map(|id| id.0))
        .bind(skill)
        .bind(luck);
    let numbers = place.into_iter().chain([kind.group.into(), kind.number.into()]);
    numbers
        .chain([level, durability, option, option_kind, excellent].map(i64::from))
        .fold(query, Query::bind)
        .execute(db)
        .await
        .map(drop)
}

pub(super) async fn insert_owned(db: &mut Db, owner: Holder, placed: &PlacedItem) -> sqlx::Result<()> {
    insert(db, Some(owner), None, [placed.storage.0.into(), placed.slot.0.into()], placed.item).await
}

pub(super) async fn insert_in_delivery(
    db: &mut Db,
    delivery: DeliveryId,
    items: &[Item],
) -> sqlx::Result<()> {
    for (position, item) in (0..).zip(items) {
        insert(db, None, Some(delivery), [0, position], *item).await?;
    }
    Ok(())
}

/// False if that holder does not have it.
pub(super) async fn remove_owned(db: &mut Db, owner: Holder, item: ItemId) -> sqlx::Result<bool> {
    let query =
        sqlx::query("DELETE FROM items WHERE id = $1 AND (character_id = $2 OR vault = $3)").bind(item.0);
    let query = columns(owner).into_iter().fold(query, Query::bind);
    Ok(query.execute(db).await?.rows_affected() == 1)
}

pub(super) async fn empty_delivery(db: &mut Db, delivery: DeliveryId) -> sqlx::Result<()> {
    sqlx::query("DELETE FROM items WHERE delivery = $1").bind(delivery.0).execute(db).await.map(drop)
}

fn item(row: &SqliteRow) -> sqlx::Result<Item> {
    let view = ItemView {
        kind: ItemKind::new(number(row, "item_group")?, number(row, "item_number")?),
        level: number(row, "level")?,
        durability: number(row, "durability")?,
        skill: row.try_get("skill")?,
        luck: row.try_get("luck")?,
        option: number(row, "option_level")?,
        option_kind: number(row, "option_kind")?,
        excellent: number(row, "excellent")?,
    };
    Ok(Item { id: ItemId(row.try_get("id")?), view })
}

pub(super) async fn load_owned(db: &mut Db, owner: Holder) -> sqlx::Result<Vec<PlacedItem>> {
    let placed = |row: &SqliteRow| {
        Ok(PlacedItem {
            storage: Storage(number(row, "storage")?),
            slot: Slot(number(row, "slot")?),
            item: item(row)?,
        })
    };
    let query =
        sqlx::query("SELECT * FROM items WHERE character_id = $1 OR vault = $2 ORDER BY storage, slot");
    let query = columns(owner).into_iter().fold(query, Query::bind);
    query.fetch_all(db).await?.iter().map(placed).collect()
}

pub(super) async fn load_in_delivery(db: &mut Db, delivery: DeliveryId) -> sqlx::Result<Vec<Item>> {
    let query = sqlx::query("SELECT * FROM items WHERE delivery = $1 ORDER BY slot").bind(delivery.0);
    query.fetch_all(db).await?.iter().map(item).collect()
}
