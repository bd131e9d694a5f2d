//! The shapes of the storages: which slots make up a grid, and which cells an item covers in it.

use devias_protocol::{ItemKind, Slot, Storage};

use super::definitions::Items;

const COLUMNS: u8 = 8;

/// The most extensions that a bag can have, which is as many as the client can show.
pub const MOST_BAG_EXTENSIONS: u8 = 4;

/// The grids of the bag: the one that every character has, and then the extensions.
const BAG: [Grid; 1 + MOST_BAG_EXTENSIONS as usize] = [
    Grid { first: Slot::FIRST_IN_BAG, rows: 8 },
    Grid { first: Slot(76), rows: 4 },
    Grid { first: Slot(108), rows: 4 },
    Grid { first: Slot(140), rows: 4 },
    Grid { first: Slot(172), rows: 4 },
];
/// The pages of the vault. The second is its extension.
const VAULT: [Grid; 2] = [Grid { first: Slot(0), rows: 15 }, Grid { first: Slot(120), rows: 15 }];
const PERSONAL_STORE: [Grid; 1] = [Grid { first: Slot::FIRST_IN_STORE, rows: 4 }];
/// The one grid of a trade or a machine.
const WINDOW: [Grid; 1] = [Grid { first: Slot(0), rows: 4 }];

/// One bit for each cell of each grid of the bag.
pub(crate) type BagCells = [u128; BAG.len()];

/// A grid of eight columns. Its cells are the bits of a `u128`, row by row. No item lies across two grids.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    first: Slot,
    rows: u8,
}

impl Grid {
    /// Returns all grids that a storage can have. Those after the first are its extensions. A storage that does not
    /// exist has none.
    pub fn all_of(storage: Storage) -> &'static [Grid] {
        match storage {
            Storage::INVENTORY => &BAG,
            Storage::VAULT => &VAULT,
            Storage::PERSONAL_STORE => &PERSONAL_STORE,
            _ if storage.is_machine() || storage == Storage::TRADE => &WINDOW,
            _ => &[],
        }
    }

    /// Returns the grid's slots, row by row.
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        (0..self.rows * COLUMNS).map(move |index| Slot(self.first.0 + index))
    }

    /// Returns all cells of the grid.
    pub fn all_cells(self) -> u128 {
        (1 << (self.rows * COLUMNS)) - 1
    }

    /// Returns the one cell of this slot, or `None` if the slot is not in the grid.
    pub fn cell(self, slot: Slot) -> Option<u128> {
        let index = slot.0.checked_sub(self.first.0).filter(|index| *index < self.rows * COLUMNS)?;
        Some(1 << index)
    }

    /// Returns the cells that an item covers at this slot, or `None` if it would cross an edge.
    pub fn cells(self, slot: Slot, kind: ItemKind, items: &Items) -> Option<u128> {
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
