//! The trade window.

use bytes::BytesMut;

use crate::wire::{C1, C3, Writer};
use crate::{Dialect, GuildId, ItemView, Name, Slot, Zen};

/// A step of a trade, as one of its two sides sees it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trade {
    Proposed(Name),
    Declined,
    Busy,
    Opened {
        partner: Name,
        level: u16,
        /// Clients show the emblem of the partner's guild.
        guild: Option<GuildId>,
    },
    /// To the partner's offer.
    ItemAdded(Slot, ItemView),
    ItemRemoved(Slot),
    OwnZenSet,
    PartnersZen(Zen),
    Button(TradeButton),
    Ended(TradeResult),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TradeButton {
    /// The partner's.
    Released = 0,
    Pressed = 1,
    /// Releases both, and keeps the client from pressing its own for a few seconds.
    Reset = 2,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TradeResult {
    Cancelled = 0,
    Done = 1,
    NoRoom = 2,
}

impl TradeButton {
    pub(super) const ALL: [TradeButton; 3] = [Self::Released, Self::Pressed, Self::Reset];
}

impl TradeResult {
    pub(super) const ALL: [TradeResult; 3] = [Self::Cancelled, Self::Done, Self::NoRoom];
}

impl Trade {
    pub(super) fn encode(self, dialect: Dialect, out: &mut BytesMut) {
        match self {
            Self::Proposed(name) => _ = Writer::new(out, C3, &[0x36]).name(name),
            Self::Declined => _ = Writer::new(out, C1, &[0x37, 0]).pad(20),
            Self::Busy => _ = Writer::new(out, C1, &[0x37, 2]).pad(20),
            Self::Opened { partner, level, guild } => {
                _ = Writer::new(out, C1, &[0x37, 1])
                    .name(partner)
                    .le16(level)
                    .le32(guild.unwrap_or_default().0)
            }
            Self::ItemAdded(slot, item) => item.write(dialect, &mut Writer::new(out, C1, &[0x39, slot.0])),
            Self::ItemRemoved(slot) => _ = Writer::new(out, C1, &[0x38, slot.0]),
            Self::OwnZenSet => _ = Writer::new(out, C1, &[0x3A, 1]),
            Self::PartnersZen(zen) => _ = Writer::new(out, C1, &[0x3B, 0]).le32(zen.0),
            Self::Button(button) => _ = Writer::new(out, C1, &[0x3C, button as u8]),
            Self::Ended(result) => _ = Writer::new(out, C1, &[0x3D, result as u8]),
        }
    }
}
