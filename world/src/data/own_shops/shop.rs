//! The shelves of one shop, and the price of what lies on each.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::{ItemView, MonsterKind, Slot};

use super::price::Price;
use crate::data::GameData;
use crate::data::items::{Belongings, Item, Items};
use crate::data::shops::SHELVES;
use crate::data::supply::Need;
use crate::kernel::ItemId;
use crate::seed::Origin;

/// What one click in a shop buys.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Offer {
    /// All that the buyer gets. The window shows the first.
    pub items: Vec<ItemView>,
    /// What the buyer pays for all of it.
    pub price: Price,
    /// Where the price is written. `devias check` reports only offers that have this.
    pub origin: Option<Origin>,
}

impl Offer {
    /// Makes an offer that is written in no file.
    pub fn new(items: Vec<ItemView>, price: Price) -> Offer {
        Offer { items, price, origin: None }
    }

    /// Returns whether a client's own tooltip already says what the buyer gets and pays.
    pub(crate) fn is_as_client_shows(&self, items: &Items) -> bool {
        matches!(self.items[..], [item] if self.price == Price::Zen(items.buying_price(item)))
    }
}

/// Why an offer was not put into a shop.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum ShelfError {
    /// The offer has no items.
    #[error("the offer has no items")]
    Empty,
    /// The items would not fit into an empty bag.
    #[error("no bag holds so many items")]
    TooMany,
    /// The item covers another at the chosen slot, or crosses an edge.
    #[error("the item does not fit there")]
    DoesNotFit,
    /// No free cells are left for the item.
    #[error("the shop's window has no room left for this item")]
    Full,
}

/// The goods of a merchant's window, each with a price of its own. Show it with
/// [`World::open_shop`](crate::World::open_shop).
#[derive(Debug, Clone)]
pub struct Shop {
    npc: MonsterKind,
    /// Whether it takes the place of the shop that `shops.csv` gives its kind of NPC.
    pub(super) replaces_usual: bool,
    shelves: Belongings,
    offers: BTreeMap<Slot, Offer>,
}

impl Shop {
    /// Makes an empty shop for a new merchant, who looks like this NPC.
    pub fn new(npc: MonsterKind) -> Shop {
        Shop { npc, replaces_usual: false, shelves: Belongings::default(), offers: BTreeMap::new() }
    }

    /// Makes the shop that is to open at every NPC of this kind. It begins with the goods that `shops.csv` gives
    /// that NPC, at their usual prices.
    pub fn of_merchant(data: &GameData, npc: MonsterKind) -> Shop {
        let mut shop = Shop { replaces_usual: true, ..Shop::new(npc) };
        for (slot, item) in data.shops.goods(npc) {
            shop.shelves.put(SHELVES, slot, Item { id: ItemId(0), state: item.into() });
            shop.offers.insert(slot, Offer::new(vec![item], Price::Zen(data.items.buying_price(item))));
        }
        shop
    }

    /// Returns the kind of NPC that keeps the shop.
    pub fn npc(&self) -> MonsterKind {
        self.npc
    }

    /// Returns every offer with its slot in the 8 x 15 grid.
    pub fn offers(&self) -> impl Iterator<Item = (Slot, &Offer)> {
        self.offers.iter().map(|(slot, offer)| (*slot, offer))
    }

    /// Returns the offer whose top left cell is this slot.
    pub fn offer(&self, slot: Slot) -> Option<&Offer> {
        self.offers.get(&slot)
    }

    /// Takes the offer at this slot out of the shop, and returns it.
    pub fn remove(&mut self, slot: Slot) -> Option<Offer> {
        self.shelves.remove(SHELVES, slot);
        self.offers.remove(&slot)
    }

    /// Puts an offer at a slot, or else into the first free cells.
    pub fn add(&mut self, offer: Offer, slot: Option<Slot>, items: &Items) -> Result<(), ShelfError> {
        let shown = *offer.items.first().ok_or(ShelfError::Empty)?;
        let mut bag = Belongings::default();
        if !offer.items.iter().all(|item| bag.add(Item { id: ItemId(0), state: (*item).into() }, items)) {
            return Err(ShelfError::TooMany);
        }
        let slot = match slot {
            Some(slot) if self.shelves.fits(SHELVES, slot, shown.kind, items) => slot,
            Some(_) => return Err(ShelfError::DoesNotFit),
            None => self.shelves.free_slot(SHELVES, shown.kind, items).ok_or(ShelfError::Full)?,
        };
        self.shelves.put(SHELVES, slot, Item { id: ItemId(0), state: shown.into() });
        self.offers.insert(slot, offer);
        Ok(())
    }

    /// Returns what the client's window shows.
    pub(crate) fn goods(&self) -> Vec<(Slot, ItemView)> {
        self.shelves.views(SHELVES)
    }
}

impl GameData {
    /// Makes a shop known while seed data is read, and returns it for [`World::open_shop`](crate::World::open_shop).
    /// `devias check` then counts it as a source of its goods, and fails if one of its prices allows a profit.
    pub fn add_shop(&mut self, shop: Shop) -> Arc<Shop> {
        for offer in shop.offers.values().filter(|offer| offer.origin.is_some() || !shop.replaces_usual) {
            let need = match offer.price {
                Price::Items { kind, level, .. } => {
                    Some(Need { origin: offer.origin.clone(), ..Need::of(kind, level) })
                }
                Price::Zen(_) | Price::Currency(..) => None,
            };
            self.supply.add(need, offer.items.iter().map(|item| (item.kind, item.level)));
        }
        let shop = Arc::new(shop);
        self.own_shops.push(shop.clone());
        shop
    }

    /// Returns what talking to any NPC of this kind offers: the goods of a plugin's shop, or else of `shops.csv`.
    pub(crate) fn goods_of(&self, npc: MonsterKind) -> Vec<(Slot, ItemView)> {
        let own = self.own_shops.iter().find(|shop| shop.replaces_usual && shop.npc == npc);
        own.map_or_else(|| self.shops.goods(npc), |shop| shop.goods())
    }

    /// Returns the shops of the new merchants that plugins place.
    pub(crate) fn new_shops(&self) -> impl Iterator<Item = &Arc<Shop>> {
        self.own_shops.iter().filter(|shop| !shop.replaces_usual)
    }
}
