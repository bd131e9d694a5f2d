//! What master skills add to a blow by chance: a stun, a push, or a dent in the armor.

use std::time::Duration;

use devias_protocol::{Direction, Tile};

use super::applying;
use crate::actors::{Combatant, Ctx, Source};
use crate::data::skills::Knocks;
use crate::features::{equipment, spawning};
use crate::kernel::PlayerId;
use crate::seed::Chance;

// Clients name these three figures in the skills' descriptions.
const STUN_TIME: Duration = Duration::from_secs(2);
const PUSHED_TILES: usize = 2;
const DENT_SHARE: f64 = 0.1;

/// Rolls each of a skill's chances for a victim that it has struck.
pub(crate) fn knock(cx: &mut Ctx, attacker: PlayerId, victim: Combatant, knocks: Knocks) {
    let mut happens = |chance: Chance| chance.value() > 0.0 && chance.happens(&mut cx.rng);
    let [stuns, pushes, dents] = [knocks.stun, knocks.push, knocks.dent].map(&mut happens);
    if stuns {
        daze(cx, attacker, victim);
    }
    if pushes && can_be_knocked(cx, victim) {
        push_back(cx, attacker, victim);
    }
    if let Some(victim) = victim.player().filter(|_| dents) {
        equipment::dent_armor(cx, victim, DENT_SHARE);
    }
}

/// Returns whether the victim is still alive, and is no gate or statue.
fn can_be_knocked(cx: &Ctx, victim: Combatant) -> bool {
    cx.can_be_hurt(victim) && victim.monster().is_none_or(|id| cx.monsters[id].definition.behaviour.roams())
}

/// Stuns the victim of a player's blow.
pub(crate) fn daze(cx: &mut Ctx, attacker: PlayerId, victim: Combatant) {
    if can_be_knocked(cx, victim) {
        let source = Source { attacker: Combatant::Player(attacker), damage: 0, hardest_blow: 0 };
        applying::stun(cx, victim, source, STUN_TIME);
    }
}

/// Moves the victim away from the attacker. It stops before a wall, a safe zone or another monster.
fn push_back(cx: &mut Ctx, attacker: PlayerId, victim: Combatant) {
    let from = &cx.players[attacker].body;
    let body = cx.body_of(victim);
    let nearer_to_victim = |direction: &Direction| {
        let squared = |tile: Tile| {
            u32::from(tile.x.abs_diff(body.tile.x)).pow(2) + u32::from(tile.y.abs_diff(body.tile.y)).pow(2)
        };
        from.tile.step(*direction).map_or(u32::MAX, squared)
    };
    let away = Direction::ALL.into_iter().min_by_key(nearer_to_victim).unwrap_or(from.facing);
    let is_free = |tile: &Tile| {
        cx.instances[body.instance].is_wild(*tile)
            && victim.monster().is_none_or(|id| spawning::has_room_at(cx, id, *tile))
    };
    let way = std::iter::successors(body.tile.step(away), |tile| tile.step(away));
    if let Some(tile) = way.take(PUSHED_TILES).take_while(is_free).last() {
        applying::stop_at(cx, victim, tile);
    }
}
