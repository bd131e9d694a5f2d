//! Changing what is in a player's bag, whole or not at all.

use crate::ItemId;
use crate::feature_state::SideTable;
use devias_protocol::{ItemKind, ItemView, ServerMessage, Slot, Storage};
use std::collections::BTreeMap;

use super::Belongings;
use crate::{Event, PlayerId, World, text};

/// Why a bag was left as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BagError {
    /// Too few of this.
    #[error("the bag does not hold enough of item {0}")]
    Missing(ItemKind),
    /// What was to be given does not fit.
    #[error("the bag has no room")]
    NoRoom,
    /// The player has left.
    #[error("the player is not in the world")]
    NoSuchPlayer,
}

/// The bag slots from which a player's items went into a trade or a machine.
#[derive(Default)]
pub(crate) struct FormerSlots(BTreeMap<ItemId, Slot>);

pub(crate) type BagSlots = SideTable<PlayerId, FormerSlots>;

impl World {
    /// Notes the bag slot that an item in a window returns to, or with `None` that it is no longer in a window.
    pub(crate) fn note_bag_slot(&mut self, id: PlayerId, item: ItemId, slot: Option<Slot>) {
        let FormerSlots(slots) = self.features.get_mut::<BagSlots>().entry(id);
        match slot {
            Some(slot) => slots.insert(item, slot),
            None => slots.remove(&item),
        };
    }

    /// Pieces of this kind in the player's bag, over all stacks.
    pub fn count_items(&self, id: PlayerId, kind: ItemKind) -> u32 {
        self.players.get(id).map_or(0, |player| player.belongings().count(kind, &self.data.items))
    }

    /// Takes pieces from any stacks of the bag and puts new items in. Either all of it happens, and is saved
    /// before the player hears of it, or none of it does.
    pub fn exchange(
        &mut self,
        id: PlayerId,
        take: &[(ItemKind, u32)],
        give: &[ItemView],
    ) -> Result<(), BagError> {
        let mut bag = self.players.get(id).ok_or(BagError::NoSuchPlayer)?.belongings().clone();
        for (kind, count) in take {
            for _ in 0..*count {
                bag.take_piece(*kind, &self.data.items, &mut self.serials).ok_or(BagError::Missing(*kind))?;
            }
        }
        for view in give {
            if !bag.add(self.create_item(*view), &self.data.items) {
                return Err(BagError::NoRoom);
            }
        }
        self.replace_belongings(id, bag);
        self.confirm_when_saved();
        Ok(())
    }

    /// Adopts an edited copy of the belongings, and tells the client what differs in its bag.
    pub(crate) fn replace_belongings(&mut self, id: PlayerId, new: Belongings) {
        for message in self.swap_belongings(id, new) {
            self.send(id, message);
        }
    }

    /// As [`replace_belongings`](Self::replace_belongings) after one item was added at the client's request. It is
    /// answered by `placed` if the item took a slot, and by `stacked` if it did not.
    pub(crate) fn answer_with_item(
        &mut self,
        id: PlayerId,
        new: Belongings,
        placed: fn(Slot, ItemView) -> ServerMessage,
        stacked: ServerMessage,
    ) {
        let mut reply = stacked;
        let mut others = Vec::new();
        for change in self.swap_belongings(id, new) {
            match change {
                ServerMessage::PickedUp { slot, item } => reply = placed(slot, item),
                other => others.push(other),
            }
        }
        for message in [reply].into_iter().chain(others) {
            self.send(id, message);
        }
    }

    /// Returns what is left in a trade or the chaos machine to the bag. What does not fit becomes a delivery.
    /// False, and the client is sent nothing, if nothing was left there.
    pub(crate) fn return_loose_items(&mut self, id: PlayerId) -> bool {
        let FormerSlots(came_from) = self.features.get_mut::<BagSlots>().remove(id).unwrap_or_default();
        let belongings = &mut self.players[id].hero.items;
        let inventory = belongings.split_off(Storage::INVENTORY);
        let loose = std::mem::replace(belongings, inventory);
        if loose.all().is_empty() {
            return false;
        }
        let mut homeless = Vec::new();
        for item in loose.all().iter().map(|placed| placed.item) {
            match came_from.get(&item.id) {
                Some(slot)
                    if belongings.fits(Storage::INVENTORY, *slot, item.view.kind, &self.data.items) =>
                {
                    belongings.put(Storage::INVENTORY, *slot, item)
                }
                _ => homeless.push(item),
            }
        }
        let items = belongings.add_all(homeless, &self.data.items);
        self.send(id, self.players[id].belongings().inventory_message());
        self.notify(Event::ItemsGained(id));
        if !items.is_empty() {
            self.deliver_own_items(id, items, text!("core.left_in_window"));
        }
        true
    }

    pub(crate) fn has_tangled_items(&self, id: PlayerId) -> bool {
        let player = &self.players[id];
        let items = &self.data.items;
        !player.belongings().tangled(Storage::INVENTORY, items).is_empty()
            || !player.vault.items.tangled(Storage::VAULT, items).is_empty()
    }

    /// Moves apart the items that overlap in the bag or the vault. What finds no room becomes a delivery.
    /// Returns whether anything moved. The client is sent nothing of it.
    pub(crate) fn untangle_items(&mut self, id: PlayerId) -> bool {
        if !self.has_tangled_items(id) {
            return false;
        }
        let player = &mut self.players[id];
        let mut items = player.hero.items.untangle(Storage::INVENTORY, &self.data.items);
        items.extend(player.vault.items.untangle(Storage::VAULT, &self.data.items));
        if !items.is_empty() {
            self.deliver_own_items(id, items, text!("core.no_longer_fits"));
        }
        true
    }

    /// As [`replace_belongings`](Self::replace_belongings), but the caller sends the messages.
    fn swap_belongings(&mut self, id: PlayerId, new: Belongings) -> Vec<ServerMessage> {
        let old = std::mem::replace(&mut self.players[id].hero.items, new);
        let new = self.players[id].belongings();
        let counterpart = |of: &super::PlacedItem, other: &Belongings| {
            other.get(Storage::INVENTORY, of.slot).filter(|item| item.id == of.item.id)
        };
        let gone = old.bag().filter(|placed| counterpart(placed, new).is_none());
        let mut messages: Vec<_> = gone.map(|placed| ServerMessage::SlotEmptied(placed.slot)).collect();
        let mut gained = false;
        for placed in new.bag() {
            let slot = placed.slot;
            let item = placed.item.view;
            match counterpart(placed, &old) {
                Some(before) if before.view == item => {}
                Some(before) => {
                    gained |= item.durability > before.view.durability;
                    messages.push(ServerMessage::Durability {
                        slot,
                        durability: item.durability,
                        used: false,
                    });
                }
                None => {
                    gained = true;
                    // The other message that fills a slot makes a client throw away what is on its cursor.
                    messages.push(ServerMessage::PickedUp { slot, item });
                }
            }
        }
        if gained {
            self.notify(Event::ItemsGained(id));
        }
        messages
    }
}
