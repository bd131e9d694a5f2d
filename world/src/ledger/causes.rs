//! Why items and Zen moved, as the ledgers record it.

use devias_protocol::{MapId, Tile, Zen};

use super::books::Place;
use crate::data::items::Item;
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, ItemId};

/// Declares [`Reason`] together with the word under which each is stored.
macro_rules! reasons {
    ($($(#[$attribute:meta])* $name:ident = $word:literal,)*) => {
        /// Why an item was made, moved, changed or ended.
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
        pub enum Reason {
            $($(#[$attribute])* $name,)*
        }

        impl Reason {
            /// Returns the word under which the reason is stored.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Reason::$name => $word,)*
                }
            }

            /// Reads a stored word. One that this release does not have is [`Reason::Unknown`].
            pub fn parse(word: &str) -> Reason {
                match word {
                    $($word => Reason::$name,)*
                    _ => Reason::Unknown,
                }
            }
        }
    };
}

reasons! {
    /// No reason was recorded, as on most lines of version 0.1.0.
    #[default]
    Unknown = "",
    /// A new character started with it.
    Created = "created",
    /// It came from another server's database.
    Import = "import",
    /// It was picked up, and no player had owned it before.
    Loot = "loot",
    /// It was bought from a merchant, or was the price of a purchase.
    Purchase = "purchase",
    /// It was sold to a merchant.
    Sale = "sale",
    /// One player traded it to another.
    Trade = "trade",
    /// One player bought it from the personal store of another.
    StoreSale = "store",
    /// Its owner threw it on the ground, where an escrow holds it.
    Drop = "drop",
    /// It was picked up after a player had dropped it.
    PickUp = "pick-up",
    /// It was dropped, and nobody picked it up in time.
    Faded = "faded",
    /// It went into a mix, or came out of one.
    Mix = "mix",
    /// It is a jewel that was used, or the item on which that was used.
    Jewel = "jewel",
    /// It is a pet that gained a level.
    Trained = "trained",
    /// Jewels were packed into a bundle, or unpacked.
    Bundle = "bundle",
    /// It went into a delivery, or arrived from one.
    Delivery = "delivery",
    /// It went into a vault, or came out of one.
    Vault = "vault",
    /// It was drunk, read, opened or used up in another way.
    Used = "used",
    /// Its durability ran out, and its kind cannot be repaired.
    WornOut = "worn out",
    /// Pieces went from one stack to another of the same owner. None were made or lost.
    Merged = "merged",
    /// It was handed in for a quest.
    Quest = "quest",
    /// It paid for the entry to a mini-game.
    Entry = "entry",
    /// A plugin gave or took it.
    Exchange = "exchange",
    /// A game master made it.
    GameMaster = "game master",
    /// Its character was deleted.
    Deleted = "deleted",
    /// An admin took it away, returned it or restored it.
    Undo = "undo",
}

impl Reason {
    /// Returns whether it is a deal between two players, which an admin can reverse.
    pub fn is_trade(self) -> bool {
        matches!(self, Reason::Trade | Reason::StoreSale)
    }
}

/// A [`Reason`], and whatever else is known of the occasion.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Cause {
    /// What happened.
    pub reason: Reason,
    /// The id that all item and Zen lines of one trade, mix or undo share.
    pub deal: Option<i64>,
    /// The character that had dropped the item.
    pub dropped_by: Option<CharacterId>,
    /// The stack that took the item's pieces.
    pub merged_into: Option<ItemId>,
    /// What a merchant or a personal store asked, or a merchant paid. The Zen itself has another line.
    pub price: Option<Zen>,
    /// Where in the world it happened.
    pub spot: Option<(MapId, Tile)>,
    /// A delivery's note, a recipe, or an admin's name and reason.
    pub detail: Option<Text>,
    /// The line that this one takes back: a step of the same item, or the id of a line of Zen.
    pub reverses: Option<i64>,
}

impl From<Reason> for Cause {
    fn from(reason: Reason) -> Cause {
        Cause { reason, ..Cause::default() }
    }
}

/// One step in an item's history. An item that changes where it lies has the same place at both ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ItemMove {
    /// The item as it is after the step, or as it was when it ended.
    pub item: Item,
    /// Where the item was.
    pub from: Place,
    /// Where the item went.
    pub to: Place,
    /// The pieces that a stack gained where it lies. It is below zero if the stack shrank.
    pub growth: i16,
    /// Why it happened.
    pub cause: Cause,
}

impl ItemMove {
    /// Returns a step in which no stack grows or shrinks.
    pub fn new((from, to): (Place, Place), item: Item, cause: Cause) -> ItemMove {
        ItemMove { item, from, to, growth: 0, cause }
    }
}
