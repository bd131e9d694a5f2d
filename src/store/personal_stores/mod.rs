//! The list of open personal stores, which checkpoints keep up to date.

mod search;

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, Storage, Zen};
use devias_world::CharacterId;
use devias_world::host::{ChannelId, StoreListing};
use devias_world::items::Item;
pub use search::{ListedStore, PageWanted, PastSale, PricedItem, WantedKind, WantedOptions};

use super::sql::{Db, query};

/// Returns the value of the column `store_offers.kind`.
fn kind_number(kind: ItemKind) -> u16 {
    512 * u16::from(kind.group) + kind.number
}

/// Replaces the listings of the stores that have opened, changed or closed.
pub(super) async fn write(
    db: &mut Db,
    channel: ChannelId,
    changes: &BTreeMap<CharacterId, Option<StoreListing>>,
) -> sqlx::Result<()> {
    let keepers = changes.keys().map(|keeper| vec![keeper.0.into()]).collect();
    db.with_rows("DELETE FROM open_stores WHERE keeper IN (SELECT column1 FROM (", keepers, ") AS changed)")
        .await?;
    let mut stores = Vec::new();
    let mut offers = Vec::new();
    for (keeper, listing) in changes {
        let Some(listing) = listing else { continue };
        let until = listing.offline_until.map(|until| until.as_second());
        stores.push(vec![keeper.0.into(), channel.0.into(), listing.title.text().into(), until.into()]);
        let row = |(item, price): &(Item, Zen)| {
            vec![keeper.0.into(), item.id.0.into(), price.0.into(), kind_number(item.state.kind).into()]
        };
        // A store cannot open with an unpriced item. If its prices were edited away, that must not stop the channel.
        offers.extend(listing.offers.iter().filter(|(_, price)| *price > Zen(0)).map(row));
    }
    db.insert_rows("INSERT INTO open_stores (keeper, channel, title, offline_until)", stores, "").await?;
    db.insert_rows("INSERT INTO store_offers (keeper, item, price, kind)", offers, "").await
}

/// Takes the stores of a channel whose world has ended off the list. Their stock and prices stay with their keepers.
pub(super) async fn close_all_of(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    query("DELETE FROM open_stores WHERE channel = $1").bind(channel.0).execute(db).await.map(drop)
}

/// Describes, for the audit, each offer whose item is not in its keeper's store, and each store that no channel keeps.
pub(super) async fn faults(db: &mut Db) -> sqlx::Result<Vec<String>> {
    let mut faults = Vec::new();
    let strays = query(
        "SELECT keeper, item FROM store_offers WHERE NOT EXISTS (
             SELECT 1 FROM items WHERE id = item AND character_id = keeper AND storage = $1)
         ORDER BY keeper, item",
    );
    for offer in strays.bind(Storage::PERSONAL_STORE.0).fetch_all(db).await? {
        let item: i64 = offer.number("item")?;
        let keeper: i64 = offer.number("keeper")?;
        faults.push(format!("item {item} is offered by character {keeper}, but is not in its store"));
    }
    let abandoned = query(
        "SELECT keeper, channel FROM open_stores WHERE NOT EXISTS (
             SELECT 1 FROM characters JOIN holds ON holds.account = characters.account
             WHERE characters.id = keeper AND holds.channel = open_stores.channel)
         ORDER BY keeper",
    );
    for store in abandoned.fetch_all(db).await? {
        let keeper: i64 = store.number("keeper")?;
        let channel: i64 = store.number("channel")?;
        faults.push(format!(
            "character {keeper} has a store on channel {channel}, which does not hold its account"
        ));
    }
    Ok(faults)
}
