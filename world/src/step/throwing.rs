//! Throwing an item away: whether a plugin takes it, or the ground.

use devias_protocol::{ServerMessage, Slot, Storage, Tile};

use crate::actors::Ctx;
use crate::features::ground;
use crate::kernel::PlayerId;
use crate::plugins::{self, Throw};

/// Answers a player's request to throw an item on the ground.
pub(super) fn throw_item(cx: &mut Ctx, id: PlayerId, slot: Slot, at: Tile) {
    let Some(item) = cx.players[id].belongings().get(Storage::INVENTORY, slot) else {
        return cx.send(id, ServerMessage::Dropped { slot, accepted: false });
    };
    let at = match ground::check_throw(cx, id, slot, item, at) {
        Ok(at) => at,
        Err(reason) => {
            cx.send(id, ServerMessage::Dropped { slot, accepted: false });
            return cx.tell(id, reason);
        }
    };
    let throw = Throw { player: id, item, at, slot };
    let registry = plugins::registry(cx).clone();
    let mut hooks = registry.throw_hooks.iter().filter(|_| !slot.is_worn() && !item.is_lent());
    let answer = hooks.find_map(|hook| plugins::run_plugin(cx, hook, |hook, world| hook(world, throw)));
    // A hook may have held the item or changed the bag, whatever it has answered.
    let left = cx.players[id].belongings().get(Storage::INVENTORY, slot).filter(|left| left.id == item.id);
    if let Some(left) = left.filter(|_| answer.is_none()) {
        return ground::drop_item(cx, id, slot, left, at);
    }
    // A client that is refused puts the item back into its slot, and can then be told what is left of it.
    let is_empty = cx.players[id].belongings().get(Storage::INVENTORY, slot).is_none();
    cx.send(id, ServerMessage::Dropped { slot, accepted: is_empty });
    match (answer, left) {
        (Some(Err(reason)), _) => cx.tell(id, reason),
        (_, Some(left)) => {
            cx.use_up(id, slot, left.state);
            cx.confirm_when_saved();
        }
        (_, None) => {}
    }
}
