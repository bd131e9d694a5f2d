//! A player's death and return.

use devias_protocol::ServerMessage;

use super::melee;
use crate::actors::{Combatant, Ctx, Event, Leaving, Presence};
use crate::features::{summons, travel, windows};
use crate::kernel::PlayerId;
use crate::space::Entity;

/// Handles a player's death. It closes the player's window, ends its effects, takes it out of a session on this map,
/// and plans its respawn.
pub(super) fn player_dies(cx: &mut Ctx, id: PlayerId, killer: Combatant) {
    let killer = cx.body_of(killer).object;
    let delay = cx.data.rules.respawn_delay;
    let player = &mut cx.players[id];
    player.presence = Presence::Dead { revives: cx.now + delay };
    player.body.stop();
    let killed = ServerMessage::Killed { victim: player.object(), killer };
    cx.show_all(Entity::Player(id), killed);
    windows::close_window(cx, id);
    end_all_effects(cx, id);
    cx.after(delay, move |cx| travel::revive_if_due(cx, id));
    if cx.players[id].venue == Some(cx.players[id].instance()) {
        cx.leave_session(id, Leaving::Died);
    }
    cx.notify(Event::PlayerDied(id));
}

/// Ends everything that skills, potions and NPCs have left on a player, and dismisses its summon.
pub(crate) fn end_all_effects(cx: &mut Ctx, id: PlayerId) {
    cx.interrupt(id);
    cx.end_buffs(Combatant::Player(id), |_| true);
    summons::dismiss_summon(cx, id);
    melee::set_foe(cx, id, None);
}
