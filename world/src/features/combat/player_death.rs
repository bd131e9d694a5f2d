//! A player's death and return.

use devias_protocol::{ServerMessage, Tile};

use super::melee;
use crate::actors::{Combatant, Ctx, Event, Killer, Leaving, Presence, SessionEvent};
use crate::features::{respawn_places, summons, travel, windows};
use crate::kernel::PlayerId;
use crate::space::Entity;

/// Handles a player's death. It closes the player's window, ends its effects, takes it out of a session on this map
/// that does not keep the fallen, and plans its respawn.
pub(super) fn player_dies(cx: &mut Ctx, id: PlayerId, attacker: Option<Combatant>) {
    let killer = attacker.map(|attacker| killer_behind(cx, attacker));
    let session = cx.players[id].session;
    // The packet must name someone, so a death without a killer names the victim.
    let shown_killer = cx.body_of(attacker.unwrap_or(Combatant::Player(id))).object;
    let delay = cx.data.rules.respawn_delay;
    let player = &mut cx.players[id];
    player.presence = Presence::Dead { revives: cx.now + delay };
    player.body.stop();
    let killed = ServerMessage::Killed { victim: player.object(), killer: shown_killer };
    cx.show_all(Entity::Player(id), killed);
    windows::close_window(cx, id);
    end_all_effects(cx, id);
    cx.after(delay, move |cx| travel::revive_if_due(cx, id));
    let is_on_venue = cx.players[id].venue == Some(cx.players[id].instance());
    if is_on_venue && respawn_places::respawn_place(cx, id).is_none() {
        cx.leave_session(id, Leaving::Died);
    } else if let Some(session) = session {
        cx.notify_session(session, SessionEvent::Died(id, killer));
    }
    cx.notify(Event::PlayerDied { player: id, killer, session });
}

/// Returns who answers for a deadly blow. For a summon, that is its owner.
fn killer_behind(cx: &Ctx, attacker: Combatant) -> Killer {
    match attacker {
        Combatant::Player(id) => Killer::Player(id),
        Combatant::Monster(id) => {
            let monster = &cx.monsters[id];
            monster.owner.map_or(Killer::Monster(id, monster.kind()), Killer::Player)
        }
    }
}

/// See [`World::kill_player`](crate::World::kill_player).
pub(crate) fn kill_player(cx: &mut Ctx, id: PlayerId) -> bool {
    if !cx.players.get(id).is_some_and(|player| player.can_act()) {
        return false;
    }
    cx.players[id].hero.character.vitals.health = 0;
    cx.send_vitals(id);
    player_dies(cx, id, None);
    true
}

/// See [`World::throw_player`](crate::World::throw_player).
pub(crate) fn throw_player(cx: &mut Ctx, id: PlayerId, to: Tile) {
    let Some(player) = cx.players.get(id).filter(|player| player.can_act()) else { return };
    let has_ground = cx.is_walkable(player.instance(), to);
    cx.force_to(Entity::Player(id), to);
    if !has_ground {
        kill_player(cx, id);
    }
}

/// Ends everything that skills, potions and NPCs have left on a player, and dismisses its summon.
pub(crate) fn end_all_effects(cx: &mut Ctx, id: PlayerId) {
    cx.interrupt(id);
    cx.end_buffs(Combatant::Player(id), |_| true);
    summons::dismiss_summon(cx, id);
    melee::set_foe(cx, id, None);
}
