//! Durability: losing it in fights, and buying it back.

use devias_protocol::{ItemKind, PetPlace, ServerMessage, Slot, Storage};
use rand::seq::IteratorRandom;

use super::wearing;
use crate::actors::Ctx;
use crate::data::items::{DARK_RAVEN, ItemDefinition, ItemState, Items, PlacedItem, is_trained_pet};
use crate::data::stats::Stat;
use crate::features::pets;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Place, Reason, SideTable};
use crate::text;

/// The merchants at whom clients offer repairs: Eo, Zienna, Hanzo, Rhea and Bolo.
const SMITHS: [u16; 5] = [243, 246, 251, 416, 578];
const MOONSTONE_PENDANT: ItemKind = ItemKind::new(13, 38);

impl Items {
    /// Returns the item with all its durability, or `None` if it has lost none.
    pub(crate) fn mended(&self, item: ItemState) -> Option<ItemState> {
        let durability = self.get(item.kind)?.maximum_durability(item);
        (item.durability < durability).then_some(ItemState { durability, ..item })
    }
}

impl ItemDefinition {
    fn is_offensive(&self) -> bool {
        self.affects(Stat::WEAPON_MINIMUM_DAMAGE)
            || self.affects(Stat::BOOK)
            || self.slots == [Slot::PENDANT]
            || self.kind == DARK_RAVEN
    }

    fn is_defensive(&self) -> bool {
        !self.is_offensive() && !self.is_pet() && !self.ammunition
    }

    fn is_pet(&self) -> bool {
        self.slots == [Slot::PET]
    }

    /// Returns whether the item disappears at a durability of 0. Other items only break.
    fn is_used_up(&self) -> bool {
        self.ammunition || self.is_pet() && !is_trained_pet(self.kind)
    }

    /// Returns the stat that slows this item's wear. Ammunition has none.
    fn wear_reduction(&self) -> Option<Stat> {
        if self.ammunition {
            None
        } else if is_trained_pet(self.kind) {
            Some(Stat::TRAINED_PET_WEAR_REDUCTION)
        } else if self.is_pet() {
            Some(Stat::PET_WEAR_REDUCTION)
        } else if self.slots.iter().any(|slot| *slot >= Slot::PENDANT) {
            Some(Stat::JEWELRY_WEAR_REDUCTION)
        } else {
            Some(Stat::GEAR_WEAR_REDUCTION)
        }
    }

    /// Clients offer no repair of a transformation ring.
    pub(crate) fn can_be_repaired(&self) -> bool {
        !self.slots.is_empty() && !self.bound && !self.is_used_up() && !self.affects(Stat::SKIN)
    }

    /// Whether clients count it in the price of Repair All. The Pet Trainer mends horses and ravens one by one.
    fn is_repaired_with_all(&self) -> bool {
        self.can_be_repaired() && !is_trained_pet(self.kind) && self.kind != MOONSTONE_PENDANT
    }
}

/// The fractions of a point of durability that a player's worn items have lost, by slot.
#[derive(Default)]
pub(crate) struct LostDurability([f64; 12]);

/// Each player's lost fractions of durability. They are not saved.
pub(crate) type Wear = SideTable<PlayerId, LostDurability>;

/// Draws a worn item of this sort that is not yet broken.
fn pick_worn(cx: &mut Ctx, id: PlayerId, sort: fn(&ItemDefinition) -> bool) -> Option<PlacedItem> {
    let suits = |item: ItemState| item.durability > 0 && cx.data.items.get(item.kind).is_some_and(sort);
    cx.players[id].belongings().worn().filter(|placed| suits(placed.item.state)).choose(&mut cx.rng).copied()
}

/// Takes points of durability from a random worn item of this sort. Returns false if the player wears none.
fn wear_down(cx: &mut Ctx, id: PlayerId, sort: fn(&ItemDefinition) -> bool, points: f64) -> bool {
    let Some(placed) = pick_worn(cx, id, sort) else { return false };
    take_durability(cx, id, placed, points);
    true
}

/// Takes a share of its full durability from a random piece of the player's armor.
pub(crate) fn dent_armor(cx: &mut Ctx, id: PlayerId, share: f64) {
    let is_armor = |item: &ItemDefinition| item.slots.iter().any(|slot| Slot::ARMOR.contains(slot));
    let Some(placed) = pick_worn(cx, id, is_armor) else { return };
    let state = placed.item.state;
    let full = cx.data.items.get(state.kind).map_or(0, |item| item.maximum_durability(state));
    take_durability(cx, id, placed, share * f64::from(full));
}

/// Takes points of durability from a worn item, less what the player's master skills spare it.
fn take_durability(cx: &mut Ctx, id: PlayerId, placed: PlacedItem, points: f64) {
    let PlacedItem { storage, slot, item } = placed;
    let player = &mut cx.players[id];
    let reduction = cx.data.items.get(item.state.kind).and_then(ItemDefinition::wear_reduction);
    let points = points * (1.0 - reduction.map_or(0.0, |stat| player.sheet.get(stat)).clamp(0.0, 1.0));
    let lost = &mut cx.features.get_mut::<Wear>().entry(id).0[usize::from(slot.0)];
    let total = *lost + points;
    *lost = total.fract();
    let durability = item.state.durability.saturating_sub(total as u8);
    if durability == item.state.durability {
        return;
    }
    if durability == 0 && cx.data.items.get(item.state.kind).is_some_and(ItemDefinition::is_used_up) {
        player.hero.items.remove(storage, slot);
        cx.book_item((cx.place_of(id), Place::Mint), item, Reason::WornOut.into());
        cx.send(id, ServerMessage::SlotEmptied(slot));
    } else {
        let worn = if durability == 0 { item.state.broken() } else { ItemState { durability, ..item.state } };
        player.hero.items.set_state(storage, slot, worn);
        cx.send(id, ServerMessage::Durability { slot, durability, used: false });
        if is_trained_pet(worn.kind) {
            pets::show_worn_pet(cx, id, PetPlace::Inventory, slot, worn);
        }
    }
    if durability == 0 {
        wearing::equipment_changed(cx, id, slot);
    }
}

/// Pays for one shot if the player holds a bow. Returns false, and tells the player, if there is nothing to shoot.
pub(crate) fn spend_ammunition(cx: &mut Ctx, id: PlayerId) -> bool {
    let player = &cx.players[id];
    let needed = player.sheet.get(Stat::AMMUNITION_PER_SHOT);
    let can_shoot = !player.has_bow() || wear_down(cx, id, |item| item.ammunition, needed.max(0.0));
    if !can_shoot {
        cx.tell(id, text!("core.no_ammunition"));
    }
    can_shoot
}

/// Returns how many times as long the player's weapons and armour last.
fn endurance(cx: &Ctx, id: PlayerId) -> f64 {
    Some(cx.players[id].sheet.get(Stat::ITEM_ENDURANCE)).filter(|factor| *factor > 0.0).unwrap_or(1.0)
}

/// Wears down a weapon or the pendant for one blow that the player struck. A hard victim adds `extra_blows`.
pub(crate) fn wear_weapon(cx: &mut Ctx, id: PlayerId, extra_blows: u16) {
    let spared = cx.players[id].sheet.get(Stat::STRUCTURE_WEAR_REDUCTION).clamp(0.0, 1.0);
    let blows = 1.0 + f64::from(extra_blows) * (1.0 - spared);
    let points = blows / f64::from(cx.data.rules.blows_per_weapon_wear) / endurance(cx, id);
    wear_down(cx, id, ItemDefinition::is_offensive, points);
}

/// Wears down one defensive item, and the pet, for damage that the player took.
pub(crate) fn wear_armor(cx: &mut Ctx, id: PlayerId, damage: u32) {
    let armor_points = f64::from(damage) / f64::from(cx.data.rules.damage_per_armor_wear) / endurance(cx, id);
    let pet_points = f64::from(damage) / f64::from(cx.data.rules.damage_per_pet_wear);
    wear_down(cx, id, ItemDefinition::is_defensive, armor_points);
    wear_down(cx, id, ItemDefinition::is_pet, pet_points);
}

/// Repairs the item in a slot. Without a slot it repairs all that is worn and then all in the bag, for as long as
/// the Zen lasts.
pub(crate) fn repair(cx: &mut Ctx, id: PlayerId, slot: Option<Slot>) {
    let player = &cx.players[id];
    let at_smith = player.merchant().is_some_and(|merchant| SMITHS.contains(&merchant.0));
    repair_items(cx, id, slot, at_smith);
}

/// Repairs one item at the higher price. The server is not told when a shop is closed, so only this request shows
/// that the higher price is on screen.
pub(crate) fn repair_without_smith(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    repair_items(cx, id, Some(slot), false);
}

fn repair_items(cx: &mut Ctx, id: PlayerId, slot: Option<Slot>, at_smith: bool) {
    let is_chosen = |placed: &&PlacedItem| {
        cx.data.items.get(placed.item.state.kind).is_some_and(|definition| match slot {
            Some(slot) => placed.slot == slot && definition.can_be_repaired(),
            None => definition.is_repaired_with_all(),
        })
    };
    let items = cx.players[id].belongings().in_storage(Storage::INVENTORY).filter(|it| !it.item.is_lent());
    let mut chosen: Vec<PlacedItem> = items.filter(is_chosen).copied().collect();
    chosen.sort_by_key(|placed| placed.slot);
    if cx.players[id].trade().is_some() {
        return cx.tell(id, text!("core.not_now"));
    }
    if chosen.is_empty() {
        return cx.tell(id, text!("core.cannot_repair"));
    }
    for placed in chosen {
        if let Err(reason) = repair_one(cx, id, placed, at_smith) {
            return cx.tell(id, reason);
        }
    }
}

fn repair_one(cx: &mut Ctx, id: PlayerId, placed: PlacedItem, at_smith: bool) -> Result<(), Text> {
    let PlacedItem { storage, slot, item } = placed;
    let Some(mended) = cx.data.items.mended(item.state) else { return Ok(()) };
    let price = cx.data.items.repair_price(item.state, at_smith);
    let player = &mut cx.players[id];
    let purse = player.character().zen.checked_sub(price).ok_or(text!("core.zen_needed", zen = price))?;
    player.hero.items.set_state(storage, slot, mended);
    cx.send(id, ServerMessage::Durability { slot, durability: mended.durability, used: false });
    // Clients take a purse of 0 in the repair's own reply for a refusal.
    cx.set_zen(id, purse);
    cx.send(id, ServerMessage::Repaired { purse });
    if slot.is_worn() && item.state.durability == 0 {
        wearing::equipment_changed(cx, id, slot);
    }
    Ok(())
}
