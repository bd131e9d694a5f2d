//! Items in their slots, and what fits where. Bags, vaults and shops all use them.

use devias_protocol::{ItemKind, ItemView, ServerMessage, Slot, Storage};

use super::definitions::Items;
use super::grids::{BagCells, Grid};
use super::item::{Item, ItemState, PlacedItem};
use crate::kernel::{ItemId, Serials};

/// A set of placed items, such as all that a character wears, carries and has put into a window.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Belongings {
    placed: Vec<PlacedItem>,
    /// How many extensions of the bag are open. All that looks for room uses them.
    bag_extensions: u8,
    /// How many pages the vault has after its first.
    vault_extensions: u8,
}

impl Belongings {
    /// Collects the items, and sorts them so that a slot can be found by binary search. The extensions in which they
    /// lie are open.
    pub(crate) fn new(mut items: Vec<PlacedItem>) -> Belongings {
        items.sort_by_key(|placed| (placed.storage, placed.slot));
        let mut belongings = Belongings { placed: items, ..Belongings::default() };
        belongings.open_extensions(Storage::INVENTORY, 0);
        belongings.open_extensions(Storage::VAULT, 0);
        belongings
    }

    /// Returns how many extensions of the bag, or further pages of the vault, are open.
    pub fn extensions(&self, storage: Storage) -> u8 {
        match storage {
            Storage::INVENTORY => self.bag_extensions,
            Storage::VAULT => self.vault_extensions,
            _ => 0,
        }
    }

    /// Returns how many extensions would be open after [`open_extensions`](Self::open_extensions).
    pub(crate) fn extensions_with(&self, storage: Storage, count: u8) -> u8 {
        let grids = Grid::all_of(storage);
        let is_used = |grid: &Grid| self.in_storage(storage).any(|placed| grid.cell(placed.slot).is_some());
        let in_use = grids.iter().rposition(is_used).unwrap_or(0);
        usize::from(count).clamp(in_use, grids.len().saturating_sub(1)) as u8
    }

    /// Opens this many extensions, or as many as the storage can have, and closes the others. One in which an item lies
    /// stays open, and so do those before it.
    pub(crate) fn open_extensions(&mut self, storage: Storage, count: u8) {
        let count = self.extensions_with(storage, count);
        match storage {
            Storage::INVENTORY => self.bag_extensions = count,
            Storage::VAULT => self.vault_extensions = count,
            _ => {}
        }
    }

    /// Returns the open grids of a storage, in the order in which they are filled.
    fn grids(&self, storage: Storage) -> impl Iterator<Item = Grid> + use<> {
        Grid::all_of(storage).iter().copied().take(1 + usize::from(self.extensions(storage)))
    }

    /// Returns every item, ordered by storage and slot.
    pub fn all(&self) -> &[PlacedItem] {
        &self.placed
    }

    /// Returns the items in one storage, ordered by slot.
    pub fn in_storage(&self, storage: Storage) -> impl Iterator<Item = &PlacedItem> {
        self.placed.iter().filter(move |placed| placed.storage == storage)
    }

    /// Returns the items that the character wears.
    pub fn worn(&self) -> impl Iterator<Item = &PlacedItem> {
        self.in_storage(Storage::INVENTORY).filter(|placed| placed.slot.is_worn())
    }

    /// Returns the items that the character carries but does not wear, without those that are [lent](Self::lent).
    pub fn bag(&self) -> impl Iterator<Item = &PlacedItem> {
        self.bag_with_lent().filter(|placed| !placed.item.is_lent())
    }

    /// Returns the items in the bag that a game has [lent](crate::World::lend_item).
    pub fn lent(&self) -> impl Iterator<Item = &PlacedItem> {
        self.placed.iter().filter(|placed| placed.item.is_lent())
    }

    /// Returns a copy without the items that are lent.
    pub(crate) fn without_lent(&self) -> Belongings {
        let mut own = self.clone();
        own.placed.retain(|placed| !placed.item.is_lent());
        own
    }

    /// Returns all that a client shows in the bag.
    pub(crate) fn bag_with_lent(&self) -> impl Iterator<Item = &PlacedItem> {
        self.in_storage(Storage::INVENTORY).filter(|placed| !placed.slot.is_worn())
    }

    /// Returns the item whose top left cell is this slot.
    pub fn get(&self, storage: Storage, slot: Slot) -> Option<Item> {
        self.position(storage, slot).ok().map(|at| self.placed[at].item)
    }

    /// Lists the items in one storage for a packet.
    pub(crate) fn views(&self, storage: Storage) -> Vec<(Slot, ItemView)> {
        self.in_storage(storage).map(|placed| (placed.slot, placed.item.state.view())).collect()
    }

    /// Makes the message that lists all that is worn, in the bag or in the personal store.
    pub(crate) fn inventory_message(&self) -> ServerMessage {
        ServerMessage::Inventory(
            [self.views(Storage::INVENTORY), self.views(Storage::PERSONAL_STORE)].concat(),
        )
    }

    fn position(&self, storage: Storage, slot: Slot) -> Result<usize, usize> {
        self.placed.binary_search_by_key(&(storage, slot), |placed| (placed.storage, placed.slot))
    }

    /// Takes out the item whose top left cell is this slot.
    pub(crate) fn remove(&mut self, storage: Storage, slot: Slot) -> Option<Item> {
        self.position(storage, slot).ok().map(|at| self.placed.remove(at).item)
    }

    /// Takes out all that is in one storage. Its extensions go with it.
    pub(crate) fn split_off(&mut self, storage: Storage) -> Belongings {
        let placed = self.placed.extract_if(.., |placed| placed.storage == storage).collect();
        let mut taken = Belongings { placed, ..Belongings::default() };
        taken.open_extensions(storage, self.extensions(storage));
        self.open_extensions(storage, 0);
        taken
    }

    /// Takes out all that lies in a trade or a machine.
    pub(crate) fn split_off_loose(&mut self) -> Belongings {
        let stays = |storage| matches!(storage, Storage::INVENTORY | Storage::PERSONAL_STORE);
        Belongings::new(self.placed.extract_if(.., |placed| !stays(placed.storage)).collect())
    }

    /// Returns a copy of the items and extensions of both sets, which must not share a storage.
    pub(crate) fn joined(&self, other: &Belongings) -> Belongings {
        Belongings {
            bag_extensions: self.bag_extensions.max(other.bag_extensions),
            vault_extensions: self.vault_extensions.max(other.vault_extensions),
            ..Belongings::new([self.all(), other.all()].concat())
        }
    }

    /// Changes an item in place, keeping its id.
    pub(crate) fn set_state(&mut self, storage: Storage, slot: Slot, state: ItemState) {
        if let Ok(at) = self.position(storage, slot) {
            self.placed[at].item.state = state;
        }
    }

    /// Puts an item into a slot. The caller must have checked the slot with [`fits`](Self::fits).
    pub(crate) fn put(&mut self, storage: Storage, slot: Slot, item: Item) {
        let at = self.position(storage, slot).expect_err("an item is only put into a free slot");
        self.placed.insert(at, PlacedItem { storage, slot, item });
    }

    /// Adds items to the bag, and returns those that found no room. The largest go first, so that small ones do not
    /// take their places.
    pub(crate) fn add_all(&mut self, mut new: Vec<Item>, items: &Items) -> Vec<Item> {
        let size = |item: &Item| {
            items.get(item.state.kind).map_or(1, |kind| u16::from(kind.width) * u16::from(kind.height))
        };
        new.sort_by_key(|item| std::cmp::Reverse(size(item)));
        new.retain(|item| !self.add(*item, items));
        new
    }

    /// Sets a stack's size, and removes it at zero.
    pub(crate) fn resize_stack(&mut self, storage: Storage, slot: Slot, size: u8) {
        match self.position(storage, slot) {
            Ok(at) if size == 0 => _ = self.placed.remove(at),
            Ok(at) => self.placed[at].item.state.durability = size,
            Err(_) => {}
        }
    }

    fn occupied(&self, storage: Storage, grid: Grid, items: &Items) -> u128 {
        // An item that the admin has since made larger still takes its own cell.
        let cells = |placed: &PlacedItem| {
            let own_cell = grid.cell(placed.slot)?;
            Some(grid.cells(placed.slot, placed.item.state.kind, items).unwrap_or(own_cell))
        };
        self.in_storage(storage).filter_map(cells).fold(0, |all, cells| all | cells)
    }

    /// Returns the cells of the bag that are free. An extension that is closed has none.
    pub(crate) fn free_cells_of_bag(&self, items: &Items) -> BagCells {
        let mut free = BagCells::default();
        for (cells, grid) in free.iter_mut().zip(self.grids(Storage::INVENTORY)) {
            *cells = grid.all_cells() & !self.occupied(Storage::INVENTORY, grid, items);
        }
        free
    }

    /// Returns the slots of the items that cross an edge of the grid or cover an earlier item. That happens when
    /// the data makes a kind larger, or brings back a kind that was gone.
    pub(crate) fn misplaced(&self, storage: Storage, items: &Items) -> Vec<Slot> {
        let is_worn = |slot: Slot| storage == Storage::INVENTORY && slot.is_worn();
        let mut taken = vec![0; Grid::all_of(storage).len()];
        let mut misplaced = Vec::new();
        for placed in self.in_storage(storage).filter(|placed| !is_worn(placed.slot)) {
            let covered = |(grid, taken): (Grid, _)| {
                Some((grid.cells(placed.slot, placed.item.state.kind, items)?, taken))
            };
            match self.grids(storage).zip(&mut taken).find_map(covered) {
                Some((cells, taken)) if cells & *taken == 0 => *taken |= cells,
                _ => misplaced.push(placed.slot),
            }
        }
        misplaced
    }

    /// Moves [misplaced](Self::misplaced) items to free cells of their storage. Returns those that found none.
    pub(crate) fn rearrange_misplaced(&mut self, storage: Storage, items: &Items) -> Vec<Item> {
        let misplaced = self.misplaced(storage, items);
        // All are lifted out first, so that none stands in the way of another.
        let lifted: Vec<_> = misplaced.into_iter().filter_map(|slot| self.remove(storage, slot)).collect();
        let mut without_room = Vec::new();
        for item in lifted {
            match self.free_slot(storage, item.state.kind, items) {
                Some(slot) => self.put(storage, slot, item),
                None => without_room.push(item),
            }
        }
        without_room
    }

    /// Returns whether the slot is free and of the right shape. It does not check who may wear the item.
    pub(crate) fn fits(&self, storage: Storage, slot: Slot, kind: ItemKind, items: &Items) -> bool {
        if storage == Storage::INVENTORY && slot.is_worn() {
            return self.get(storage, slot).is_none()
                && items.get(kind).is_some_and(|item| item.slots.contains(&slot));
        }
        self.grids(storage).any(|grid| {
            grid.cells(slot, kind, items)
                .is_some_and(|cells| cells & self.occupied(storage, grid, items) == 0)
        })
    }

    /// Returns the first slot of a storage at which an item of this kind fits.
    pub(crate) fn free_slot(&self, storage: Storage, kind: ItemKind, items: &Items) -> Option<Slot> {
        self.grids(storage).find_map(|grid| {
            let occupied = self.occupied(storage, grid, items);
            grid.slots()
                .find(|slot| grid.cells(*slot, kind, items).is_some_and(|cells| cells & occupied == 0))
        })
    }

    /// Returns whether the bag has a free place for the item, or one stack that can take all of it.
    pub(crate) fn has_room_for(&self, item: ItemState, items: &Items) -> bool {
        let full = items.get(item.kind).filter(|it| it.stacks()).map_or(0, |it| it.durability);
        let takes_it = |stack: ItemState| {
            (stack.kind, stack.level) == (item.kind, item.level)
                && full.saturating_sub(stack.durability) >= item.durability.max(1)
        };
        self.free_slot(Storage::INVENTORY, item.kind, items).is_some()
            || self.bag().any(|placed| takes_it(placed.item.state))
    }

    /// Puts an item into the bag, and fills up stacks of it first. If it does not all fit, this returns false and
    /// changes nothing.
    #[must_use]
    pub(crate) fn add(&mut self, mut item: Item, items: &Items) -> bool {
        let kind = item.state.kind;
        let level = item.state.level;
        // The stacks change only once it is sure that the rest has a slot.
        let mut top_ups = Vec::new();
        if let Some(definition) = items.get(kind).filter(|definition| definition.stacks()) {
            let full = definition.durability;
            let is_alike = |other: ItemState| other.kind == kind && other.level == level;
            for placed in self.bag().filter(|placed| is_alike(placed.item.state)) {
                let moved = full.saturating_sub(placed.item.state.durability).min(item.state.durability);
                item.state.durability -= moved;
                top_ups.push((placed.slot, placed.item.state.durability + moved));
            }
        }
        if top_ups.is_empty() || item.state.durability > 0 {
            let Some(slot) = self.free_slot(Storage::INVENTORY, kind, items) else { return false };
            self.put(Storage::INVENTORY, slot, item);
        }
        for (slot, size) in top_ups {
            self.resize_stack(Storage::INVENTORY, slot, size);
        }
        true
    }

    /// Counts the pieces of this kind in the bag, over all stacks and levels.
    pub fn count(&self, kind: ItemKind, items: &Items) -> u32 {
        self.bag()
            .filter(|placed| placed.item.state.kind == kind)
            .map(|placed| items.pieces(placed.item.state))
            .sum()
    }

    /// Takes one piece from the bag. The smallest stack goes first, which frees slots soonest.
    pub(crate) fn take_piece(
        &mut self,
        kind: ItemKind,
        items: &Items,
        serials: &mut Serials,
    ) -> Option<Item> {
        self.take_piece_of(|item| item.kind == kind, items, serials)
    }

    /// Takes one piece of any wanted item from the bag. A piece that is split from a stack gets a new id.
    pub(crate) fn take_piece_of(
        &mut self,
        is_wanted: impl Fn(ItemState) -> bool,
        items: &Items,
        serials: &mut Serials,
    ) -> Option<Item> {
        let of_kind = self.bag().filter(|placed| is_wanted(placed.item.state));
        let PlacedItem { storage, slot, item } =
            *of_kind.min_by_key(|placed| items.pieces(placed.item.state))?;
        if items.pieces(item.state) <= 1 {
            return self.remove(storage, slot);
        }
        self.resize_stack(storage, slot, item.state.durability - 1);
        Some(Item { id: ItemId(serials.issue()), state: ItemState { durability: 1, ..item.state } })
    }
}
