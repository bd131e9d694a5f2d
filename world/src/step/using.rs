//! Using an item from the bag: which feature or plugin answers.

use devias_protocol::{ServerMessage, Slot, Storage};

use crate::actors::Ctx;
use crate::features::{consumables, extending, learning, travel};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::{plugins, text};

/// Uses an item from the bag. If it is not used, the client gets a refusal, and the player is told the reason if there
/// is one.
pub(super) fn use_item(cx: &mut Ctx, id: PlayerId, slot: Slot, target: Slot, removes: bool) {
    let used = try_use(cx, id, slot, target, removes);
    if used != Ok(true) {
        cx.send(id, ServerMessage::UseRefused(cx.players[id].character().vitals));
    }
    if let Err(reason) = used {
        cx.tell(id, reason);
    }
}

/// Returns whether the item was used. Players hold the potion key down, so a cooldown is `Ok(false)` and is refused
/// without words.
fn try_use(cx: &mut Ctx, id: PlayerId, slot: Slot, target: Slot, removes: bool) -> Result<bool, Text> {
    let data = cx.data.clone();
    let player = &cx.players[id];
    let in_bag = player.belongings().get(Storage::INVENTORY, slot).filter(|_| !slot.is_worn());
    let used = in_bag.ok_or(text!("core.no_such_item"))?;
    if used.is_lent() {
        return Err(text!("core.lent"));
    }
    let item = used.state;

    match data.items.get(item.kind) {
        Some(definition) if !definition.potion.is_empty() => {
            return Ok(consumables::drink(cx, id, slot, item, &definition.potion));
        }
        Some(definition) if let Some(jewel) = &definition.jewel => {
            consumables::apply_jewel(cx, id, slot, item, jewel, target)?
        }
        Some(definition) if definition.teaches(item.level).is_some() => {
            learning::learn(cx, id, definition, item.level)?;
            cx.use_up(id, slot, item);
        }
        _ if extending::is_certificate(item.kind) => {
            extending::redeem(cx, id, item)?;
            cx.use_up(id, slot, item);
        }
        _ if data.rules.fruit == Some(item.kind) => consumables::eat_fruit(cx, id, slot, item, removes)?,
        _ if data.rules.town_portal == Some(item.kind) => {
            let town = travel::check_way_to_town(cx, id)?;
            cx.use_up(id, slot, item);
            travel::teleport_to_standing_map(cx, id, town);
        }
        _ => {
            let registry = plugins::registry(cx).clone();
            let answer = registry
                .use_hooks
                .iter()
                .find_map(|hook| plugins::run_plugin(cx, hook, |hook, world| hook(world, id, item.kind)));
            answer.unwrap_or(Err(text!("core.cannot_use")))?;
            // The hook may have changed the bag, and another item may lie in the slot by now.
            let left = cx.players[id].belongings().get(Storage::INVENTORY, slot);
            let Some(item) = left.filter(|left| left.id == used.id).map(|left| left.state) else {
                return Ok(false);
            };
            cx.use_up(id, slot, item);
        }
    }
    Ok(true)
}
