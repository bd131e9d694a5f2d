//! The kinds of item, and the grids in which items lie.

mod belongings;
mod boxes;
mod definitions;
mod effects;
mod grids;
mod item;
mod jewels;
mod notation;
mod options;
mod pattern;
mod potions;
mod prices;
mod requirements;
mod writing;

pub use belongings::Belongings;
pub(crate) use boxes::{Boxes, Contents};
pub use definitions::{ItemDefinition, Items};
pub(crate) use grids::BagCells;
pub use grids::MOST_BAG_EXTENSIONS;
pub use item::{Item, ItemState, PlacedItem};
pub(crate) use jewels::{Jewel, Raises};
pub use notation::{Notation, Patterns};
pub(crate) use options::OptionKind;
pub use pattern::ItemPattern;
pub(crate) use potions::Potion;
pub(crate) use prices::{is_trained_pet, round_down};
