//! Items in their slots, and the grids that decide what fits where. Bags, vaults and shops all use them.

use devias_protocol::{ItemKind, ItemView, ServerMessage, Slot, Storage};

use super::definitions::Items;
use super::item::{Item, ItemState, PlacedItem};
use crate::kernel::{ItemId, Serials};

const COLUMNS: u8 = 8;

/// A grid of eight columns. Its cells are the bits of a `u128`, row by row.
#[derive(Clone, Copy)]
struct Grid {
    first: Slot,
    rows: u8,
}

impl Grid {
    /// Returns the shape of a storage, or `None` for a storage that does not exist.
    fn of(storage: Storage) -> Option<Grid> {
        match storage {
            Storage::INVENTORY => Some(Grid { first: Slot::FIRST_IN_BAG, rows: 8 }),
            _ if storage.is_machine() || storage == Storage::TRADE => Some(Grid { first: Slot(0), rows: 4 }),
            Storage::VAULT => Some(Grid { first: Slot(0), rows: 15 }),
            _ => None,
        }
    }

    /// Returns the cells that an item covers at this slot, or `None` if it would cross an edge.
    fn cells(self, slot: Slot, kind: ItemKind, items: &Items) -> Option<u128> {
        let (width, height) =
            items.get(kind).map_or((1, 1), |definition| (definition.width, definition.height));
        let index = slot.0.checked_sub(self.first.0)?;
        if index % COLUMNS + width > COLUMNS || index / COLUMNS + height > self.rows {
            return None;
        }
        let one_row = (1u128 << width) - 1;
        Some((0..height).fold(0, |cells, row| cells | one_row << (index + row * COLUMNS)))
    }
}

/// A set of placed items, such as all that a character wears, carries and has put into a window.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Belongings(Vec<PlacedItem>);

impl Belongings {
    /// Collects the items, and sorts them so that a slot can be found by binary search.
    pub(crate) fn new(mut items: Vec<PlacedItem>) -> Belongings {
        items.sort_by_key(|placed| (placed.storage, placed.slot));
        Belongings(items)
    }

    /// Returns every item, ordered by storage and slot.
    pub fn all(&self) -> &[PlacedItem] {
        &self.0
    }

    /// Returns the items in one storage, ordered by slot.
    pub fn in_storage(&self, storage: Storage) -> impl Iterator<Item = &PlacedItem> {
        self.0.iter().filter(move |placed| placed.storage == storage)
    }

    /// Returns the items that the character wears.
    pub fn worn(&self) -> impl Iterator<Item = &PlacedItem> {
        self.in_storage(Storage::INVENTORY).filter(|placed| placed.slot.is_worn())
    }

    /// Returns the items that the character carries but does not wear.
    pub fn bag(&self) -> impl Iterator<Item = &PlacedItem> {
        self.in_storage(Storage::INVENTORY).filter(|placed| !placed.slot.is_worn())
    }

    /// Returns the item whose top left cell is this slot.
    pub fn get(&self, storage: Storage, slot: Slot) -> Option<Item> {
        self.position(storage, slot).ok().map(|at| self.0[at].item)
    }

    /// Lists the items in one storage for a packet.
    pub(crate) fn views(&self, storage: Storage) -> Vec<(Slot, ItemView)> {
        self.in_storage(storage).map(|placed| (placed.slot, placed.item.state.view())).collect()
    }

    /// Makes the message that lists all that is worn or in the bag.
    pub(crate) fn inventory_message(&self) -> ServerMessage {
        ServerMessage::Inventory(self.views(Storage::INVENTORY))
    }

    fn position(&self, storage: Storage, slot: Slot) -> Result<usize, usize> {
        self.0.binary_search_by_key(&(storage, slot), |placed| (placed.storage, placed.slot))
    }

    /// Takes out the item whose top left cell is this slot.
    pub(crate) fn remove(&mut self, storage: Storage, slot: Slot) -> Option<Item> {
        self.position(storage, slot).ok().map(|at| self.0.remove(at).item)
    }

    /// Takes out all that is in one storage.
    pub(crate) fn split_off(&mut self, storage: Storage) -> Belongings {
        Belongings(self.0.extract_if(.., |placed| placed.storage == storage).collect())
    }

    /// Returns a copy of the items of both sets, which must not share a storage.
    pub(crate) fn joined(&self, other: &Belongings) -> Belongings {
        Belongings::new([self.all(), other.all()].concat())
    }

    /// Changes an item in place, keeping its id.
    pub(crate) fn set_state(&mut self, storage: Storage, slot: Slot, state: ItemState) {
        if let Ok(at) = self.position(storage, slot) {
            self.0[at].item.state = state;
        }
    }

    /// Puts an item into a slot. The caller must have checked the slot with [`fits`](Self::fits).
    pub(crate) fn put(&mut self, storage: Storage, slot: Slot, item: Item) {
        let at = self.position(storage, slot).expect_err("an item is only put into a free slot");
        self.0.insert(at, PlacedItem { storage, slot, item });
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
            Ok(at) if size == 0 => _ = self.0.remove(at),
            Ok(at) => self.0[at].item.state.durability = size,
            Err(_) => {}
        }
    }

    fn occupied(&self, storage: Storage, grid: Grid, items: &Items) -> u128 {
        // An item that the admin has since made larger still takes its own cell.
        let own_cell =
            |slot: Slot| slot.0.checked_sub(grid.first.0).and_then(|index| 1u128.checked_shl(index.into()));
        let cells = |placed: &PlacedItem| {
            grid.cells(placed.slot, placed.item.state.kind, items).or(own_cell(placed.slot))
        };
        self.in_storage(storage).filter_map(cells).fold(0, |all, cells| all | cells)
    }

    /// Returns the cells of a grid that are taken, with one bit for each cell.
    pub(crate) fn taken_cells(&self, storage: Storage, items: &Items) -> u128 {
        Grid::of(storage).map_or(0, |grid| self.occupied(storage, grid, items))
    }

    /// Returns the slots of the items that cross an edge of the grid or cover an earlier item. That happens when
    /// the data makes a kind larger, or brings back a kind that was gone.
    pub(crate) fn misplaced(&self, storage: Storage, items: &Items) -> Vec<Slot> {
        let Some(grid) = Grid::of(storage) else { return Vec::new() };
        let mut taken = 0;
        let mut misplaced = Vec::new();
        for placed in self.in_storage(storage).filter(|placed| placed.slot >= grid.first) {
            match grid.cells(placed.slot, placed.item.state.kind, items) {
                Some(cells) if cells & taken == 0 => taken |= cells,
                _ => misplaced.push(placed.slot),
            }
        }
        misplaced
    }

    /// Moves [misplaced](Self::misplaced) items to free cells of their grid. Returns those that found none.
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
        let Some(grid) = Grid::of(storage) else { return false };
        grid.cells(slot, kind, items).is_some_and(|cells| cells & self.occupied(storage, grid, items) == 0)
    }

    /// Returns the first slot of a grid at which an item of this kind fits.
    pub(crate) fn free_slot(&self, storage: Storage, kind: ItemKind, items: &Items) -> Option<Slot> {
        let grid = Grid::of(storage)?;
        let occupied = self.occupied(storage, grid, items);
        let mut slots = (0..grid.rows * COLUMNS).map(|index| Slot(grid.first.0 + index));
        slots.find(|slot| grid.cells(*slot, kind, items).is_some_and(|cells| cells & occupied == 0))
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
