//! Durability: losing it in fights, and buying it back.

use devias_protocol::{ItemKind, ServerMessage, Slot, Storage};
use rand::seq::IteratorRandom;

use super::wearing;
use crate::actors::Ctx;
use crate::data::items::{ItemDefinition, ItemState, Items, PlacedItem, is_trained_pet};
use crate::data::stats::Stat;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::SideTable;
use crate::text;

/// The merchants at whom clients offer repairs: Eo, Zienna, Hanzo, Rhea and Bolo.
const SMITHS: [u16; 5] = [243, 246, 251, 416, 578];
const MOONSTONE_PENDANT: ItemKind = ItemKind::new(13, 38);

impl Items {
    /// The item with all its durability. `None` if it has lost none.
    pub(crate) fn mended(&self, item: ItemState) -> Option<ItemState> {
        let durability = self.get(item.kind)?.maximum_durability(item);
        (item.durability < durability).then_some(ItemState { durability, ..item })
    }
}

impl ItemDefinition {
    fn is_offensive(&self) -> bool {
        self.affects(Stat::WEAPON_MINIMUM_DAMAGE) || self.affects(Stat::BOOK) || self.slots == [Slot::PENDANT]
    }

    fn is_pet(&self) -> bool {
        self.slots == [Slot::PET]
    }

    /// Gone at a durability of 0, where all else is only broken.
    fn is_used_up(&self) -> bool {
        self.ammunition || self.is_pet() && !is_trained_pet(self.kind)
    }

    fn can_be_repaired(&self) -> bool {
        !self.slots.is_empty() && !self.bound && !self.is_used_up()
    }

    /// Whether clients count it in the price of Repair All. The Pet Trainer mends horses and ravens one by one.
    fn is_repaired_with_all(&self) -> bool {
        self.can_be_repaired()
            && !is_trained_pet(self.kind)
            && !self.affects(Stat::SKIN)
            && self.kind != MOONSTONE_PENDANT
    }
}

/// The fractions of a point of durability that a player's worn items have lost, by slot.
#[derive(Default)]
pub(crate) struct LostDurability([f64; 12]);

pub(crate) type Wear = SideTable<PlayerId, LostDurability>;

/// A random worn item of a sort that is not yet broken.
fn pick_worn(cx: &mut Ctx, id: PlayerId, sort: fn(&ItemDefinition) -> bool) -> Option<PlacedItem> {
    let suits = |item: ItemState| item.durability > 0 && cx.data.items.get(item.kind).is_some_and(sort);
    cx.players[id].belongings().worn().filter(|placed| suits(placed.item.state)).choose(&mut cx.rng).copied()
}

fn wear_down(cx: &mut Ctx, id: PlayerId, sort: fn(&ItemDefinition) -> bool, points: f64) -> bool {
    let Some(PlacedItem { storage, slot, item }) = pick_worn(cx, id, sort) else { return false };
    let player = &mut cx.players[id];
    let lost = &mut cx.features.get_mut::<Wear>().entry(id).0[usize::from(slot.0)];
    let total = *lost + points;
    *lost = total.fract();
    let durability = item.state.durability.saturating_sub(total as u8);
    if durability == item.state.durability {
        return true;
    }
    if durability == 0 && cx.data.items.get(item.state.kind).is_some_and(ItemDefinition::is_used_up) {
        player.hero.items.remove(storage, slot);
        cx.send(id, ServerMessage::SlotEmptied(slot));
    } else {
        player.hero.items.alter(storage, slot, ItemState { durability, ..item.state });
        cx.send(id, ServerMessage::Durability { slot, durability, used: false });
    }
    if durability == 0 {
        wearing::equipment_changed(cx, id, slot);
    }
    true
}

/// False, and the player is told, if its bow has nothing to shoot.
pub(crate) fn spend_ammunition(cx: &mut Ctx, id: PlayerId) -> bool {
    let player = &cx.players[id];
    let needed = player.sheet.get(Stat::AMMUNITION_PER_SHOT);
    let can_shoot = !player.has_bow() || wear_down(cx, id, |item| item.ammunition, needed.max(0.0));
    if !can_shoot {
        cx.tell(id, text!("core.no_ammunition"));
    }
    can_shoot
}

pub(crate) fn wear_weapon(cx: &mut Ctx, id: PlayerId) {
    wear_down(cx, id, ItemDefinition::is_offensive, 1.0 / f64::from(cx.data.rules.blows_per_weapon_wear));
}

pub(crate) fn wear_armor(cx: &mut Ctx, id: PlayerId, damage: u32) {
    let [armor, pet] =
        [cx.data.rules.damage_per_armor_wear, cx.data.rules.damage_per_pet_wear].map(f64::from);
    wear_down(
        cx,
        id,
        |item| !item.is_offensive() && !item.is_pet() && !item.ammunition,
        f64::from(damage) / armor,
    );
    wear_down(cx, id, ItemDefinition::is_pet, f64::from(damage) / pet);
}

/// One item, or else all that is worn and then all in the bag, for as long as the Zen lasts.
pub(crate) fn repair(cx: &mut Ctx, id: PlayerId, slot: Option<Slot>) {
    let player = &cx.players[id];
    let at_smith = player.merchant().is_some_and(|merchant| SMITHS.contains(&merchant.0));
    repair_items(cx, id, slot, at_smith);
}

/// The server is not told when a shop is closed, so only the request shows that the dearer price is on screen.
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
    let items = cx.players[id].belongings().in_storage(Storage::INVENTORY);
    let mut chosen: Vec<PlacedItem> = items.filter(is_chosen).copied().collect();
    chosen.sort_by_key(|placed| placed.slot);
    let outcome = match &cx.players[id] {
        player if player.trade().is_some() => Err(text!("core.not_now")),
        _ if chosen.is_empty() => Err(text!("core.cannot_repair")),
        _ => chosen.into_iter().try_for_each(|placed| repair_one(cx, id, placed, at_smith)),
    };
    if let Err(reason) = outcome {
        cx.tell(id, reason);
    }
}

fn repair_one(
    cx: &mut Ctx,
    id: PlayerId,
    PlacedItem { storage, slot, item }: PlacedItem,
    at_smith: bool,
) -> Result<(), Text> {
    let Some(mended) = cx.data.items.mended(item.state) else { return Ok(()) };
    let price = cx.data.items.repair_price(item.state, at_smith);
    let player = &mut cx.players[id];
    let purse = player.character().zen.checked_sub(price).ok_or(text!("core.zen_needed", zen = price))?;
    player.hero.items.alter(storage, slot, mended);
    cx.send(id, ServerMessage::Durability { slot, durability: mended.durability, used: false });
    // Clients take a purse of 0 in the repair's own reply for a refusal.
    cx.set_zen(id, purse);
    cx.send(id, ServerMessage::Repaired { purse });
    if slot.is_worn() && item.state.durability == 0 {
        wearing::equipment_changed(cx, id, slot);
    }
    Ok(())
}
