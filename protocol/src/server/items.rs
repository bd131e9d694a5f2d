//! Item lists and the chaos machine's answers.

use crate::wire::Writer;
use crate::{Dialect, ItemView, Slot};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MixResult {
    Failed = 0,
    Succeeded = 1,
    NotEnoughZen = 2,
    LevelTooLow = 4,
    WrongItems = 7,
}

impl MixResult {
    pub(super) const ALL: [MixResult; 5] =
        [Self::Failed, Self::Succeeded, Self::NotEnoughZen, Self::LevelTooLow, Self::WrongItems];
}

pub(super) fn list(dialect: Dialect, items: &[(Slot, ItemView)], packet: &mut Writer) {
    packet.u8(items.len() as u8);
    for (slot, item) in items {
        item.write(dialect, packet.u8(slot.0));
    }
}
