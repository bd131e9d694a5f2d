//! Reading what is for sale on all running channels, and what things have sold for.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, MapId, Name, Tile, Zen};
use devias_world::host::{AccountOrder, AdminAction, CLOSE_STORE_TOPIC, ChannelId, Reason};
use devias_world::items::{Item, ItemState};
use devias_world::{AccountId, CharacterId, ItemId};
use jiff::Timestamp;

use super::kind_number;
use crate::store::sql::{Row, damaged, query};
use crate::store::{Store, items, leases};

/// The tables and columns that [`listed_store`] reads. `$1` is the database's clock, so that the stores of a channel
/// that has died are left out as soon as its lease runs out.
const LIVE_STORES: &str = "open_stores JOIN characters ON characters.id = open_stores.keeper
    JOIN channels ON channels.id = open_stores.channel AND run <> 0 AND expires >= $1";
const STORE_COLUMNS: &str = "open_stores.*, characters.name, characters.account, map, x, y";

/// An open store. Its keeper's name and place are those of the last checkpoint.
#[derive(Debug, Clone, PartialEq)]
pub struct ListedStore {
    pub keeper: CharacterId,
    pub name: Name,
    pub account: AccountId,
    pub title: String,
    pub channel: ChannelId,
    pub map: MapId,
    pub tile: Tile,
    /// When the store closes by itself, if its keeper is offline.
    pub offline_until: Option<Timestamp>,
}

/// An item or a whole stack, and what it costs.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PricedItem {
    pub item: Item,
    pub price: Zen,
}

/// A sale in a personal store, from the ledger.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct PastSale {
    pub at: Timestamp,
    pub item: ItemState,
    pub price: Zen,
}

/// The options that an item must have at least. The default lets every item through.
#[derive(Debug, Clone, Copy, Default)]
pub struct WantedOptions {
    pub level: u8,
    pub option: u8,
    pub luck: bool,
    pub skill: bool,
    /// Whether it must have any excellent option.
    pub excellent: bool,
    /// Whether it must be a piece of an ancient set.
    pub ancient: bool,
    /// Whether it must have the level-380 option.
    pub guardian: bool,
    pub sockets: u8,
}

/// A kind of item, and the bits of the excellent options that it must have.
pub type WantedKind = (ItemKind, u8);

/// One page of a list, counted from 1.
#[derive(Debug, Clone, Copy)]
pub struct PageWanted {
    pub number: u16,
    pub length: u16,
}

/// The rows of one page.
#[derive(Debug)]
pub struct Paged<T> {
    pub rows: Vec<T>,
    pub has_more: bool,
}

impl WantedOptions {
    /// Returns the condition for a table that has an item's columns.
    fn condition(self, table: &str) -> String {
        let WantedOptions { level, option, luck, skill, excellent, ancient, guardian, sockets } = self;
        let least = [
            ("level", level),
            ("option_level", option),
            ("luck", luck.into()),
            ("skill", skill.into()),
            ("excellent", excellent.into()),
            ("ancient", ancient.into()),
            ("guardian", guardian.into()),
            // The column's lowest byte is their count.
            ("sockets % 256", sockets),
        ];
        least.map(|(column, value)| format!("{table}.{column} >= {value}")).join(" AND ")
    }
}

impl PageWanted {
    /// Returns the end of a statement. It asks for one row more, which tells whether another page follows.
    fn limits(self) -> String {
        let length = u32::from(self.length);
        format!("LIMIT {} OFFSET {}", length + 1, length * u32::from(self.number.saturating_sub(1)))
    }

    fn read<T>(self, rows: &[Row], read_row: impl Fn(&Row) -> sqlx::Result<T>) -> sqlx::Result<Paged<T>> {
        let length = usize::from(self.length);
        let has_more = rows.len() > length;
        Ok(Paged { rows: rows.iter().take(length).map(read_row).collect::<Result<_, _>>()?, has_more })
    }
}

/// Returns the condition that an offer is of one of these kinds. It holds only numbers.
fn kinds_condition(kinds: &[WantedKind]) -> String {
    let mut by_options = BTreeMap::<u8, Vec<String>>::new();
    for (kind, bits) in kinds {
        by_options.entry(*bits).or_default().push(kind_number(*kind).to_string());
    }
    let alternatives: Vec<_> = by_options
        .iter()
        .map(|(bits, kinds)| {
            format!("(kind IN ({}) AND (items.excellent & {bits}) = {bits})", kinds.join(", "))
        })
        .collect();
    if alternatives.is_empty() { "1 = 0".into() } else { format!("({})", alternatives.join(" OR ")) }
}

fn instant(seconds: i64, column: &str) -> sqlx::Result<Timestamp> {
    Timestamp::from_second(seconds).map_err(|_| damaged(column))
}

fn listed_store(row: &Row) -> sqlx::Result<ListedStore> {
    let until = row.optional_number("offline_until")?;
    Ok(ListedStore {
        keeper: CharacterId(row.number("keeper")?),
        name: row.name("name")?,
        account: AccountId(row.number("account")?),
        title: row.text("title")?,
        channel: ChannelId(row.number("channel")?),
        map: MapId(row.number("map")?),
        tile: Tile::new(row.number("x")?, row.number("y")?),
        offline_until: until.map(|until| instant(until, "offline_until")).transpose()?,
    })
}

fn priced_item(row: &Row) -> sqlx::Result<PricedItem> {
    let item = Item { id: ItemId(row.number("id")?), state: items::state(row)? };
    Ok(PricedItem { item, price: Zen(row.number("price")?) })
}

impl Store {
    /// Returns what is for sale, the cheapest first. With `None`, every kind is wanted.
    pub async fn find_offers(
        &mut self,
        kinds: Option<&[WantedKind]>,
        options: WantedOptions,
        page: PageWanted,
    ) -> sqlx::Result<Paged<(PricedItem, ListedStore)>> {
        let conditions: Vec<_> =
            [options.condition("items")].into_iter().chain(kinds.map(kinds_condition)).collect();
        let offers = query(format!(
            "SELECT items.*, price, {STORE_COLUMNS} FROM {LIVE_STORES}
                 JOIN store_offers ON store_offers.keeper = open_stores.keeper JOIN items ON items.id = item
             WHERE {} ORDER BY price, item {}",
            conditions.join(" AND "),
            page.limits()
        ));
        let mut db = self.read().await?;
        let rows = offers.bind(leases::clock(&mut db).await?).fetch_all(&mut db).await?;
        db.commit().await?;
        page.read(&rows, |row| Ok((priced_item(row)?, listed_store(row)?)))
    }

    /// Returns the open stores with their offers, by their keepers' names. With a name, only that keeper's is wanted.
    pub async fn open_stores(
        &mut self,
        keeper: Option<Name>,
        page: PageWanted,
    ) -> sqlx::Result<Paged<(ListedStore, Vec<PricedItem>)>> {
        let only = if keeper.is_some() { "WHERE lower(characters.name) = $2" } else { "" };
        let stores = query(format!(
            "SELECT {STORE_COLUMNS} FROM {LIVE_STORES} {only} ORDER BY lower(characters.name), keeper {}",
            page.limits()
        ));
        let mut db = self.read().await?;
        let keeper = keeper.map(Name::lowercase);
        let stores = stores.bind(leases::clock(&mut db).await?).bind_all(keeper.as_ref().map(Name::as_str));
        let Paged { rows: stores, has_more } = page.read(&stores.fetch_all(&mut db).await?, listed_store)?;
        let mut rows = Vec::new();
        for store in stores {
            let offers = query(
                "SELECT items.*, price FROM store_offers JOIN items ON items.id = item WHERE keeper = $1 ORDER BY slot",
            );
            let offers = offers.bind(store.keeper.0).fetch_all(&mut db).await?;
            rows.push((store, offers.iter().map(priced_item).collect::<Result<_, _>>()?));
        }
        db.commit().await?;
        Ok(Paged { rows, has_more })
    }

    /// Returns the open store of the character of this name, in any letter case, with its offers.
    pub async fn open_store_of(
        &mut self,
        keeper: Name,
    ) -> sqlx::Result<Option<(ListedStore, Vec<PricedItem>)>> {
        Ok(self.open_stores(Some(keeper), PageWanted { number: 1, length: 1 }).await?.rows.pop())
    }

    /// Returns the sales of one kind that the ledger still has, the newest first. Those that an admin has reversed are
    /// left out.
    pub async fn past_sales(
        &mut self,
        (kind, bits): WantedKind,
        options: WantedOptions,
        page: PageWanted,
    ) -> sqlx::Result<Paged<PastSale>> {
        // The reason is written out, because the index is used only if the statement has its very words.
        let sales = query(format!(
            "SELECT * FROM item_ledger
             WHERE reason = '{}' AND item_group = $1 AND item_number = $2 AND (excellent & {bits}) = {bits} AND {}
               AND NOT EXISTS (SELECT 1 FROM corrections WHERE trade = item_ledger.deal)
             ORDER BY at DESC, item DESC {}",
            Reason::StoreSale.as_str(),
            options.condition("item_ledger"),
            page.limits()
        ));
        let rows = self.fetch(sales.bind(kind.group).bind(kind.number)).await?;
        page.read(&rows, |row| {
            let at = instant(row.number("at")?, "at")?;
            Ok(PastSale { at, item: items::state(row)?, price: Zen(row.number("price")?) })
        })
    }

    /// Orders the store's channel to close it, and logs that under the actor's name. Returns the log's words.
    pub async fn order_store_closed(&mut self, store: &ListedStore, actor: &str) -> sqlx::Result<String> {
        let order = AccountOrder {
            account: store.account,
            key: format!("{CLOSE_STORE_TOPIC}/{}", rand::random::<u64>()),
            topic: CLOSE_STORE_TOPIC.into(),
            details: String::new(),
        };
        let done =
            format!("Closed the store of {} on channel {}: {}", store.name, store.channel.0, store.title);
        self.add_order(&order, &AdminAction::new(actor, &done)).await.map(|_| done)
    }
}
