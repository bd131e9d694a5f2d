//! Personal stores, in which players sell to each other.

use bytes::BytesMut;

use super::decode::entries;
use crate::wire::{C1, C2, C3, Malformed, Reader, Writer};
use crate::{Dialect, ItemView, Name, ObjectId, PacketFormat, Slot, StoreTitle, Zen};

/// The titles in one packet. More are sent in further packets.
const TITLES_AT_ONCE: usize = 32;
/// The result in a list's packet that makes a client say that the store is not open.
const NOT_OPEN: u8 = 3;

/// What a keeper, a buyer or a passer-by is told about a personal store.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PersonalStore {
    /// Puts titles over the heads of these keepers.
    Titles(Vec<(ObjectId, StoreTitle)>),
    /// The answer to a new price. After a refusal the client asks for its inventory.
    Priced {
        slot: Slot,
        result: PriceResult,
    },
    /// Whether the player's own store has opened.
    Opened(bool),
    /// Takes the title away from this keeper.
    Closed(ObjectId),
    /// Closes the buyer's window. A client does so whichever store it shows, and ignores the keeper's id.
    WindowClosed(ObjectId),
    /// Opens the buyer's window.
    Goods(Box<StoreGoods>),
    /// Replaces the goods in the buyer's open window.
    GoodsChanged(Box<StoreGoods>),
    /// Tells a player the prices in its own closed store, which its client forgets at logout. Only MuMain can learn them.
    OwnPrices(Box<StoreGoods>),
    /// The player whose goods were asked for keeps no open store.
    NotOpen(ObjectId),
    /// The buyer has the item, in this slot of its bag.
    Bought {
        keeper: ObjectId,
        slot: Slot,
        item: ItemView,
    },
    NotBought {
        keeper: ObjectId,
        why: PurchaseRefusal,
    },
    /// Tells the keeper who has bought what lay in this slot.
    Sold {
        slot: Slot,
        buyer: Name,
    },
}

/// All that a store offers.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoreGoods {
    pub keeper: ObjectId,
    pub name: Name,
    pub title: StoreTitle,
    /// Each item with its slot and its price. MuMain closes a buyer's window at a price of zero.
    pub items: Vec<(Slot, ItemView, Zen)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PriceResult {
    Refused = 0,
    Set = 1,
    NoSuchSlot = 2,
    NoSuchItem = 3,
    BadPrice = 4,
    Bound = 5,
    LevelTooLow = 6,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PurchaseRefusal {
    /// The keeper is not in sight.
    NoKeeper = 2,
    Closed = 3,
    Busy = 4,
    NoSuchSlot = 5,
    /// The item or its price is not what the buyer was shown. The client closes its window, and says to try again.
    Gone = 6,
    TooPoor = 7,
    /// The buyer's bag or the keeper's purse is full.
    NoRoom = 8,
    Forbidden = 9,
}

impl PriceResult {
    const ALL: [PriceResult; 7] = [
        Self::Refused,
        Self::Set,
        Self::NoSuchSlot,
        Self::NoSuchItem,
        Self::BadPrice,
        Self::Bound,
        Self::LevelTooLow,
    ];
}

impl PurchaseRefusal {
    const ALL: [PurchaseRefusal; 8] = [
        Self::NoKeeper,
        Self::Closed,
        Self::Busy,
        Self::NoSuchSlot,
        Self::Gone,
        Self::TooPoor,
        Self::NoRoom,
        Self::Forbidden,
    ];
}

impl PersonalStore {
    pub(super) fn encode(&self, format: PacketFormat, out: &mut BytesMut) {
        let PacketFormat { dialect, code_page } = format;
        match self {
            Self::Titles(titles) => {
                for titles in titles.chunks(TITLES_AT_ONCE) {
                    let mut packet = Writer::new(out, C2, &[0x3F, 0x00, titles.len() as u8]);
                    for (keeper, title) in titles {
                        packet.id(*keeper).push(&title.field(code_page));
                    }
                }
            }
            Self::Priced { slot, result } => _ = Writer::new(out, C3, &[0x3F, 0x01, *result as u8, slot.0]),
            Self::Opened(is_open) => _ = Writer::new(out, C1, &[0x3F, 0x02, u8::from(*is_open)]),
            Self::Closed(keeper) => _ = Writer::new(out, C1, &[0x3F, 0x03, 1]).id(*keeper),
            Self::WindowClosed(keeper) => _ = Writer::new(out, C1, &[0x3F, 0x12]).id(*keeper),
            Self::Goods(goods) => goods.encode(format, 0x05, out),
            Self::GoodsChanged(goods) => goods.encode(format, 0x13, out),
            Self::OwnPrices(_) if dialect == Dialect::Classic => {}
            Self::OwnPrices(goods) => {
                // MuMain takes a list with its own id to mean that its store is open, so the store is closed again.
                goods.encode(format, 0x13, out);
                Self::Closed(goods.keeper).encode(format, out);
            }
            Self::NotOpen(keeper) => _ = Writer::new(out, C2, &[0x3F, 0x05, NOT_OPEN]).id(*keeper).pad(55),
            Self::Bought { keeper, slot, item } => purchase(dialect, 1, *keeper, *slot, *item, out),
            Self::NotBought { keeper, why } => {
                purchase(dialect, *why as u8, *keeper, Slot(0), ItemView::default(), out)
            }
            Self::Sold { slot, buyer } => _ = Writer::new(out, C1, &[0x3F, 0x08, slot.0]).name(*buyer),
        }
    }

    /// Reads a packet of code `3F`. Returns `None` for a subcode that this server never sends.
    pub(super) fn decode(format: PacketFormat, subcode: u8, p: Reader) -> Result<Option<Self>, Malformed> {
        Ok(Some(match subcode {
            0x00 => Self::Titles(entries(p, 5, |at| {
                Ok(((p.id(at)?, read_title(format, p, at + 2)?), at + 2 + StoreTitle::FIELD))
            })?),
            0x01 => Self::Priced {
                result: p.one_of(4, &PriceResult::ALL, |result| result as u8)?,
                slot: Slot(p.u8(5)?),
            },
            0x02 => Self::Opened(p.u8(4)? == 1),
            0x03 => Self::Closed(p.id(5)?),
            0x05 if p.u8(5)? != 1 => Self::NotOpen(p.id(6)?),
            0x05 => Self::Goods(StoreGoods::decode(format, p)?.into()),
            0x06 => read_purchase(format.dialect, p)?,
            0x08 => Self::Sold { slot: Slot(p.u8(4)?), buyer: p.name(5)? },
            0x12 => Self::WindowClosed(p.id(4)?),
            0x13 => Self::GoodsChanged(StoreGoods::decode(format, p)?.into()),
            _ => return Ok(None),
        }))
    }
}

impl StoreGoods {
    fn encode(&self, format: PacketFormat, subcode: u8, out: &mut BytesMut) {
        let PacketFormat { dialect, code_page } = format;
        let mut packet = Writer::new(out, C2, &[0x3F, subcode, 1]);
        packet.id(self.keeper).name(self.name).push(&self.title.field(code_page)).u8(self.items.len() as u8);
        for (slot, item, price) in &self.items {
            if dialect == Dialect::Classic {
                item.write(dialect, packet.u8(slot.0));
                packet.push(&[0; 3]).le32(price.0);
            } else {
                // The zeros stand for a price in items, which MuMain cannot show yet.
                item.write(dialect, packet.le32(price.0).push(&[0; 4]).u8(slot.0));
            }
        }
    }

    fn decode(format: PacketFormat, p: Reader) -> Result<StoreGoods, Malformed> {
        let dialect = format.dialect;
        let items = entries(p, 54, |at| {
            if dialect == Dialect::Classic {
                let (item, _) = ItemView::read(dialect, p, at + 1)?;
                Ok(((Slot(p.u8(at)?), item, Zen(p.le32(at + 16)?)), at + 20))
            } else {
                let (item, end) = ItemView::read(dialect, p, at + 9)?;
                Ok(((Slot(p.u8(at + 8)?), item, Zen(p.le32(at)?)), end))
            }
        })?;
        Ok(StoreGoods { keeper: p.id(6)?, name: p.name(8)?, title: read_title(format, p, 18)?, items })
    }
}

fn read_title(format: PacketFormat, p: Reader, at: usize) -> Result<StoreTitle, Malformed> {
    Ok(StoreTitle::from_field(&p.array::<{ StoreTitle::FIELD }>(at)?, format.code_page))
}

fn purchase(dialect: Dialect, result: u8, keeper: ObjectId, slot: Slot, item: ItemView, out: &mut BytesMut) {
    let mut packet = Writer::new(out, C1, &[0x3F, 0x06]);
    if dialect == Dialect::Classic {
        item.write(dialect, packet.u8(result).id(keeper));
        packet.pad(20).u8(slot.0);
    } else {
        item.write(dialect, packet.le16(keeper.0).u8(result).u8(slot.0));
    }
}

fn read_purchase(dialect: Dialect, p: Reader) -> Result<PersonalStore, Malformed> {
    let (keeper, result_at, slot_at, item_at) = match dialect {
        Dialect::Classic => (p.id(5)?, 4, 20, 7),
        Dialect::Extended => (ObjectId::unflagged(p.le16(4)?), 6, 7, 8),
    };
    if p.u8(result_at)? != 1 {
        let why = p.one_of(result_at, &PurchaseRefusal::ALL, |why| why as u8)?;
        return Ok(PersonalStore::NotBought { keeper, why });
    }
    let (item, _) = ItemView::read(dialect, p, item_at)?;
    Ok(PersonalStore::Bought { keeper, slot: Slot(p.u8(slot_at)?), item })
}
