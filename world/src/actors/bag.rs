//! Changing what is in a player's bag, whole or not at all.

use devias_protocol::{ItemKind, ItemView, ServerMessage, Slot, Storage};

use super::context::Ctx;
use super::notices::Event;
use crate::data::items::{Belongings, Item, ItemState, Items, PlacedItem};
use crate::kernel::{ItemId, PlayerId, RunNumber, Serials};
use crate::ledger::{Cause, Reason};

/// Why a bag was left as it was.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum BagError {
    /// The bag holds too few pieces of this kind.
    #[error("the bag does not hold enough of item {0}")]
    Missing(ItemKind),
    /// What was to be given does not fit.
    #[error("the bag has no room")]
    NoRoom,
    /// The player has left.
    #[error("the player is not in the world")]
    NoSuchPlayer,
}

/// One step of [`World::change_bag`](crate::World::change_bag).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum BagChange {
    /// Takes this item, or as many pieces as this stack has. What is taken has the same level and options, but may be worn.
    Take(ItemView),
    /// Puts this new item or stack in.
    Give(ItemView),
}

impl BagChange {
    /// Makes the change in a copy of a player's belongings, to see whether it would work. After a failure the copy may
    /// lack some pieces.
    pub fn try_on(self, copy: &mut Belongings, items: &Items) -> Result<(), BagError> {
        self.apply(copy, items, &mut Serials::new(RunNumber::default()))
    }

    fn apply(self, bag: &mut Belongings, items: &Items, serials: &mut Serials) -> Result<(), BagError> {
        match self {
            BagChange::Take(wanted) => {
                for _ in 0..items.pieces(wanted) {
                    let taken = bag.take_piece_of(|item| item.is_like(wanted), items, serials);
                    taken.ok_or(BagError::Missing(wanted.kind))?;
                }
                Ok(())
            }
            BagChange::Give(view) => {
                let item = Item { id: ItemId(serials.issue()), state: view.into() };
                if bag.add(item, items) { Ok(()) } else { Err(BagError::NoRoom) }
            }
        }
    }
}

impl ItemState {
    /// Returns whether the item has the same kind, level and options as another. Wear and the size of a stack do not count.
    pub fn is_like(self, other: impl Into<ItemState>) -> bool {
        self.is_same_but_for_use(&other.into())
    }
}

impl Ctx {
    /// See [`World::change_bag`](crate::World::change_bag).
    pub(crate) fn change_bag(&mut self, id: PlayerId, changes: &[BagChange]) -> Result<(), BagError> {
        let mut bag = self.players.get(id).ok_or(BagError::NoSuchPlayer)?.belongings().clone();
        for change in changes {
            change.apply(&mut bag, &self.data.items, &mut self.serials)?;
        }
        let takes = changes.iter().any(|change| matches!(change, BagChange::Take(_)));
        let gives = changes.iter().any(|change| matches!(change, BagChange::Give(_)));
        let cause = if takes && gives { self.new_deal(Reason::Exchange) } else { Reason::Exchange.into() };
        self.book_bag(id, &bag, &cause);
        self.replace_belongings(id, bag);
        self.confirm_when_saved();
        Ok(())
    }

    /// Counts the pieces of this kind in the player's bag. A player who has left has none.
    pub(crate) fn count_items(&self, id: PlayerId, kind: ItemKind) -> u32 {
        self.players.get(id).map_or(0, |player| player.belongings().count(kind, &self.data.items))
    }

    /// Takes pieces from the bag and puts new items in. Either all of it happens, and is saved before the player
    /// hears of it, or none of it does.
    pub(crate) fn exchange(
        &mut self,
        id: PlayerId,
        take: &[(ItemKind, u32)],
        give: &[ItemView],
    ) -> Result<(), BagError> {
        self.exchange_for(id, take, give, Reason::Exchange)
    }

    /// Does what [`exchange`](Self::exchange) does, with another reason in the ledger.
    pub(crate) fn exchange_for(
        &mut self,
        id: PlayerId,
        take: &[(ItemKind, u32)],
        give: &[ItemView],
        reason: Reason,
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
        let cause = if take.is_empty() || give.is_empty() { reason.into() } else { self.new_deal(reason) };
        self.book_bag(id, &bag, &cause);
        self.replace_belongings(id, bag);
        self.confirm_when_saved();
        Ok(())
    }

    /// Returns a copy of a player's belongings with a new lent item in the bag, or `None` if that has no room.
    pub(crate) fn with_lent_item(&mut self, id: PlayerId, view: ItemView) -> Option<Belongings> {
        let mut bag = self.players[id].belongings().clone();
        let slot = bag.free_slot(Storage::INVENTORY, view.kind, &self.data.items)?;
        bag.put(Storage::INVENTORY, slot, Item { id: ItemId(-self.serials.issue()), state: view.into() });
        Some(bag)
    }

    /// See [`World::lend_item`](crate::World::lend_item).
    pub(crate) fn lend_item(&mut self, id: PlayerId, view: ItemView) -> Result<(), BagError> {
        self.players.get(id).and_then(|player| player.session).ok_or(BagError::NoSuchPlayer)?;
        let bag = self.with_lent_item(id, view).ok_or(BagError::NoRoom)?;
        self.replace_belongings(id, bag);
        Ok(())
    }

    /// See [`World::take_back_lent_items`](crate::World::take_back_lent_items).
    pub(crate) fn take_back_lent_items(&mut self, id: PlayerId) {
        let belongings = self.players.get(id).map(|player| player.belongings());
        if let Some(own) = belongings.filter(|it| it.lent().next().is_some()).map(Belongings::without_lent) {
            self.replace_belongings(id, own);
        }
    }

    /// Adopts an edited copy of the belongings, and tells the client what differs in its bag.
    pub(crate) fn replace_belongings(&mut self, id: PlayerId, new: Belongings) {
        for message in self.swap_belongings(id, new) {
            self.send(id, message);
        }
    }

    /// Adopts a copy of the belongings to which items were added at the client's request. The request is answered
    /// by `placed` for the first item that took a slot, and by `stacked` if none did.
    pub(crate) fn answer_with_item(
        &mut self,
        id: PlayerId,
        new: Belongings,
        placed: fn(Slot, ItemView) -> ServerMessage,
        stacked: ServerMessage,
    ) {
        let mut reply = None;
        let mut others = Vec::new();
        for change in self.swap_belongings(id, new) {
            match change {
                ServerMessage::PickedUp { slot, item } if reply.is_none() => reply = Some(placed(slot, item)),
                other => others.push(other),
            }
        }
        for message in [reply.unwrap_or(stacked)].into_iter().chain(others) {
            self.send(id, message);
        }
    }

    /// Adopts an edited copy of the belongings, and returns the messages that tell the client what differs.
    fn swap_belongings(&mut self, id: PlayerId, new: Belongings) -> Vec<ServerMessage> {
        let old = std::mem::replace(&mut self.players[id].hero.items, new);
        let new = self.players[id].belongings();
        let counterpart = |of: &PlacedItem, other: &Belongings| {
            other.get(Storage::INVENTORY, of.slot).filter(|item| item.id == of.item.id)
        };
        let gone = old.bag_with_lent().filter(|placed| counterpart(placed, new).is_none());
        let mut messages: Vec<_> = gone.map(|placed| ServerMessage::SlotEmptied(placed.slot)).collect();
        let mut gained = false;
        for placed in new.bag_with_lent() {
            let slot = placed.slot;
            let item = placed.item.state;
            match counterpart(placed, &old) {
                Some(before) if before.state == item => {}
                Some(before) => {
                    gained |= item.durability > before.state.durability;
                    messages.push(ServerMessage::Durability {
                        slot,
                        durability: item.durability,
                        used: false,
                    });
                }
                None => {
                    gained = true;
                    // The other message that fills a slot makes a client throw away what is on its cursor.
                    messages.push(ServerMessage::PickedUp { slot, item: item.view() });
                }
            }
        }
        if gained {
            self.notify(Event::ItemsGained(id));
        }
        messages
    }

    /// Takes one piece from a slot, and sends the reply that lets the client use items again.
    pub(crate) fn use_up(&mut self, id: PlayerId, slot: Slot, item: ItemState) {
        self.use_up_for(id, slot, item, &Reason::Used.into());
    }

    /// Does what [`use_up`](Self::use_up) does, with another cause in the ledger.
    pub(crate) fn use_up_for(&mut self, id: PlayerId, slot: Slot, item: ItemState, cause: &Cause) {
        let left = self.data.items.pieces(item).saturating_sub(1) as u8;
        let bag = &mut self.players[id].hero.items;
        let before = bag.get(Storage::INVENTORY, slot);
        bag.resize_stack(Storage::INVENTORY, slot, left);
        let after = bag.get(Storage::INVENTORY, slot);
        self.book_differences(self.place_of(id), before.as_slice(), after.as_slice(), cause);
        let reply = ServerMessage::Durability { slot, durability: left, used: true };
        self.send(id, if left == 0 { ServerMessage::SlotEmptied(slot) } else { reply });
    }
}
