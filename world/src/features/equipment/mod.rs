//! Wearing items, and wearing them out.

mod durability;
mod wearing;

pub(crate) use durability::{
    Wear, dent_armor, repair, repair_without_smith, spend_ammunition, wear_armor, wear_weapon,
};
pub(crate) use wearing::{check_wearable, equipment_changed, finish_giving_up_item};
