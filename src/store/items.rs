use devias_protocol::{ItemKind, Slot, Storage};
use devias_world::host::{DeliveryId, Holder, Place};
use devias_world::items::{Item, ItemState, PlacedItem};
use devias_world::{AccountId, CharacterId, ItemId};

use super::item_options;
use super::sql::{Db, Row, Value, query};

/// The column that names this holder, and its value.
fn column(holder: Holder) -> (&'static str, i64) {
    match holder {
        Holder::Character(id) => ("character_id", id.0),
        Holder::Vault(account) => ("vault", account.0),
    }
}

/// `owner` is the values of `character_id`, `vault` and `delivery`, and `place` those of `storage` and `slot`.
fn values(owner: [Option<i64>; 3], place: [i64; 2], item: Item) -> Vec<Value> {
    // Every field is named, so that a new one cannot go unsaved.
    let ItemState {
        kind,
        level,
        durability,
        skill,
        luck,
        option,
        option_kind,
        excellent,
        ancient,
        harmony,
        guardian,
        sockets,
        pet_experience,
    } = item.state;
    let numbers = [item.id.0, kind.group.into(), kind.number.into(), skill.into(), luck.into()];
    let numbers = place
        .into_iter()
        .chain(numbers)
        .chain([level, durability, option, option_kind, excellent].map(i64::from))
        .chain(item_options::values(ancient, harmony, guardian, sockets, pet_experience));
    owner.into_iter().map(Value::from).chain(numbers.map(Value::from)).collect()
}

/// Never an upsert: an item that is already somewhere must fail the transaction.
async fn insert(db: &mut Db, rows: Vec<Vec<Value>>) -> sqlx::Result<()> {
    let head = "INSERT INTO items (character_id, vault, delivery, storage, slot, id, item_group, item_number, skill, luck,
                    level, durability, option_level, option_kind, excellent, ancient, harmony, guardian, sockets,
                    pet_experience)";
    db.insert_rows(head, rows, "").await
}

pub(super) async fn insert_owned(db: &mut Db, items: &[(Holder, PlacedItem)]) -> sqlx::Result<()> {
    let row = |(holder, placed): &(Holder, PlacedItem)| {
        let owner = match holder {
            Holder::Character(id) => [Some(id.0), None, None],
            Holder::Vault(account) => [None, Some(account.0), None],
        };
        values(owner, [placed.storage.0.into(), placed.slot.0.into()], placed.item)
    };
    insert(db, items.iter().map(row).collect()).await
}

pub(super) async fn insert_in_delivery(
    db: &mut Db,
    delivery: DeliveryId,
    items: &[Item],
) -> sqlx::Result<()> {
    let rows = (0..)
        .zip(items)
        .map(|(position, item)| values([None, None, Some(delivery.0)], [0, position], *item))
        .collect();
    insert(db, rows).await
}

/// `None` if that holder does not have it.
pub(super) async fn remove_owned(db: &mut Db, owner: Holder, id: ItemId) -> sqlx::Result<Option<Item>> {
    let (column, owner) = column(owner);
    let remove = query(format!("DELETE FROM items WHERE id = $1 AND {column} = $2 RETURNING *"));
    remove.bind(id.0).bind(owner).fetch_optional(db).await?.as_ref().map(item).transpose()
}

pub(super) async fn empty_delivery(db: &mut Db, delivery: DeliveryId) -> sqlx::Result<Vec<Item>> {
    query("DELETE FROM items WHERE delivery = $1 RETURNING *")
        .bind(delivery.0)
        .fetch_all(db)
        .await?
        .iter()
        .map(item)
        .collect()
}

/// Reads an item's state from a row of `items`, or from a line of its history.
pub(super) fn state(row: &Row) -> sqlx::Result<ItemState> {
    let item = ItemState {
        kind: ItemKind::new(row.number("item_group")?, row.number("item_number")?),
        level: row.number("level")?,
        durability: row.number("durability")?,
        skill: row.flag("skill")?,
        luck: row.flag("luck")?,
        option: row.number("option_level")?,
        option_kind: row.number("option_kind")?,
        excellent: row.number("excellent")?,
        ..ItemState::default()
    };
    item_options::read(row, item)
}

fn item(row: &Row) -> sqlx::Result<Item> {
    Ok(Item { id: ItemId(row.number("id")?), state: state(row)? })
}

/// Returns an item and its place, or `None` if it is not stored.
pub(super) async fn find(db: &mut Db, id: ItemId) -> sqlx::Result<Option<(Place, Item)>> {
    let Some(row) = query("SELECT * FROM items WHERE id = $1").bind(id.0).fetch_optional(db).await? else {
        return Ok(None);
    };
    let place = match (row.optional_number("character_id")?, row.optional_number("vault")?) {
        (Some(character), _) => Place::Character(CharacterId(character)),
        (_, Some(account)) => Place::Vault(AccountId(account)),
        _ => Place::Delivery(DeliveryId(row.number("delivery")?)),
    };
    Ok(Some((place, item(&row)?)))
}

pub(super) async fn load_owned(db: &mut Db, owner: Holder) -> sqlx::Result<Vec<PlacedItem>> {
    let placed = |row: &Row| {
        Ok(PlacedItem {
            storage: Storage(row.number("storage")?),
            slot: Slot(row.number("slot")?),
            item: item(row)?,
        })
    };
    let (column, owner) = column(owner);
    let owned = query(format!("SELECT * FROM items WHERE {column} = $1 ORDER BY storage, slot"));
    owned.bind(owner).fetch_all(db).await?.iter().map(placed).collect()
}

pub(super) async fn load_in_delivery(db: &mut Db, delivery: DeliveryId) -> sqlx::Result<Vec<Item>> {
    let inside = query("SELECT * FROM items WHERE delivery = $1 ORDER BY slot").bind(delivery.0);
    inside.fetch_all(db).await?.iter().map(item).collect()
}
