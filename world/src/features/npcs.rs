//! Standing beside an NPC, and being spoken to by one.

use devias_protocol::{MonsterKind, NpcWindow};

use crate::actors::Ctx;
use crate::data::monsters::MonsterDefinition;
use crate::kernel::texts::Text;
use crate::kernel::{MonsterId, PlayerId, Unworded};
use crate::space::Entity;

/// The furthest that a player can be from an NPC and talk to it. It allows for talking across a counter.
/// A client draws the Gateway Machine two tiles nearer than it stands, and so talks to it from this far.
pub(crate) const TALKING_DISTANCE: u8 = 7;

/// What a talk hook did.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Talk {
    /// The hook has nothing to do with this NPC.
    Ignored,
    /// The player got an answer, so an NPC without a window need not say that it has nothing to offer.
    Answered,
    /// The NPC stands in for someone else, so its own window stays shut.
    Replaced,
}

/// See [`World::speak`](crate::World::speak).
pub(crate) fn speak(cx: &mut Ctx, npc: MonsterId, to: PlayerId, text: Text) {
    if let Some(npc) = cx.monsters.get(npc) {
        cx.send_unworded([to], Unworded::Speech(npc.object(), text));
    }
}

/// See [`World::is_beside_npc`](crate::World::is_beside_npc).
pub(crate) fn is_beside_npc(cx: &Ctx, id: PlayerId, kinds: &[MonsterKind]) -> bool {
    is_beside(cx, id, |npc| kinds.contains(&npc.kind))
}

/// Returns whether the player stands beside an NPC that opens this window. Use it for windows that a client may report
/// as closed before it sends what was chosen.
pub(crate) fn is_beside_window(cx: &Ctx, id: PlayerId, window: NpcWindow) -> bool {
    is_beside(cx, id, |npc| npc.window == Some(window))
}

fn is_beside(cx: &Ctx, id: PlayerId, is_meant: impl Fn(&MonsterDefinition) -> bool) -> bool {
    let Some(player) = cx.players.get(id).filter(|player| player.can_act()) else { return false };
    player.view.entities().iter().any(|entity| {
        matches!(entity, Entity::Monster(npc) if is_meant(&cx.monsters[*npc].definition)
                && player.body.reach_to(cx.monsters[*npc].tile()) <= TALKING_DISTANCE)
    })
}
