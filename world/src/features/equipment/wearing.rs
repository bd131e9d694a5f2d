//! Who may wear what, and what follows when a worn item changes.

use devias_protocol::{ServerMessage, Slot, Storage};

use crate::actors::{Ctx, Notice};
use crate::data::items::{Belongings, ItemDefinition, ItemState};
use crate::data::stats::Stat;
use crate::features::{learning, map_gear};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::space::Entity;
use crate::text;

/// Checks that the player may wear the item in this slot. `others` is everything else that the player has.
pub(crate) fn check_wearable(
    cx: &Ctx,
    id: PlayerId,
    others: &Belongings,
    slot: Slot,
    item: ItemState,
) -> Result<(), Text> {
    let player = &cx.players[id];
    let definition = cx.data.items.get(item.kind).ok_or(text!("core.wrong_class"))?;
    if !definition.classes.contains(&player.character().class) {
        return Err(text!("core.wrong_class"));
    }
    map_gear::check_allowed_here(cx, id, item.kind)?;
    let needs = Stat::ATTRIBUTES.into_iter().zip(definition.requirements(item));
    player.check_figures(definition.level_needed(item), needs, text!("core.too_weak_to_wear"))?;
    let other_hand = match slot {
        Slot::WEAPON => others.get(Storage::INVENTORY, Slot::OFF_HAND),
        Slot::OFF_HAND => others.get(Storage::INVENTORY, Slot::WEAPON),
        _ => None,
    };
    let crowds_out = |a: &ItemDefinition, b: &ItemDefinition| a.needs_both_hands() && !b.ammunition;
    match other_hand.and_then(|other| cx.data.items.get(other.state.kind)) {
        Some(other) if crowds_out(definition, other) || crowds_out(other, definition) => {
            Err(text!("core.both_hands"))
        }
        _ => Ok(()),
    }
}

/// Updates the player's stats, skills and looks after the item worn in this slot has changed.
pub(crate) fn equipment_changed(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    let shape = cx.players[id].shape();
    let had_aura = cx.players[id].sheet.get(Stat::FULL_ANCIENT_SET) > 0.0;
    cx.recalculate(id);
    let full_ancient_set = cx.players[id].sheet.get(Stat::FULL_ANCIENT_SET) > 0.0;
    // Only a whole appearance tells a classic client of the aura, and any client when a ring completes the set.
    if full_ancient_set != had_aura && cx.players[id].shape() == shape && cx.players[id].can_act() {
        for message in cx.appearances(&[Entity::Player(id)], false) {
            cx.show_others(Entity::Player(id), message);
        }
        let viewers = cx.players[id].body.observers.to_vec();
        cx.notices.push_back(Notice::PlayersAppeared { viewers, seen: vec![id] });
    }
    if cx.players[id].shape() != shape && cx.players[id].can_act() {
        cx.show_shape(id);
    }
    cx.send_maxima_and_vitals(id);
    learning::update_skill_list(cx, id);
    // Pendants and rings cannot be seen.
    if slot < Slot::PENDANT {
        let player = &cx.players[id];
        let item = player.belongings().get(Storage::INVENTORY, slot).map(|item| item.state.view());
        let message = ServerMessage::Equipped { id: player.object(), slot, item, full_ancient_set };
        cx.show_others(Entity::Player(id), message);
    }
}

/// Finishes a sale or a drop after its reply is sent. It updates the equipment if the item was worn, or tells the
/// player why the request was refused.
pub(crate) fn finish_giving_up_item(cx: &mut Ctx, id: PlayerId, slot: Slot, outcome: Result<(), Text>) {
    match outcome {
        Ok(()) if slot.is_worn() => equipment_changed(cx, id, slot),
        Ok(()) => {}
        Err(reason) => cx.tell(id, reason),
    }
}
