//! A player's ordinary blow, and what it can reach.

use std::time::Duration;

use devias_protocol::{Direction, ObjectId, ServerMessage};

use super::damage::Attack;
use super::strikes;
use crate::actors::{Action, Combatant, Ctx};
use crate::data::monsters::Behaviour;
use crate::features::{equipment, outlaws};
use crate::kernel::{MonsterId, Pace, PlayerId};
use crate::ledger::SideTable;
use crate::space::Entity;

/// How far a blow reaches. This and the bow's reach allow for long weapons, and for a target that is a step further
/// away on the server than on the screen.
const MELEE_REACH: u8 = 3;
const BOW_REACH: u8 = 8;
/// The least time between blows without any attack speed; 100 speed halves it. No real client is faster.
const SLOWEST_SWING: Duration = Duration::from_millis(350);

/// What is known of a player's attacks.
#[derive(Default)]
pub(crate) struct Attacker {
    pace: Pace,
    /// The monster that the player last struck. Its summon or raven attacks that monster too.
    foe: Option<MonsterId>,
}

/// The state of each player's attacks.
pub(crate) type Attackers = SideTable<PlayerId, Attacker>;

/// Returns whether the player may strike again by now, and counts the strike if so. Blows and skills share one pace.
pub(crate) fn keeps_attack_pace(cx: &mut Ctx, id: PlayerId, speed: u16) -> bool {
    let swing = SLOWEST_SWING.div_f64(1.0 + f64::from(speed) / 100.0);
    cx.players[id].allows(Action::Act)
        && cx.features.get_mut::<Attackers>().entry(id).pace.allows(cx.now, swing)
}

/// Returns the monster that the player last struck, if any.
pub(crate) fn foe_of(cx: &Ctx, id: PlayerId) -> Option<MonsterId> {
    cx.features.get::<Attackers>().get(id)?.foe
}

/// Sets or clears the monster that the player last struck.
pub(super) fn set_foe(cx: &mut Ctx, id: PlayerId, foe: Option<MonsterId>) {
    cx.features.get_mut::<Attackers>().entry(id).foe = foe;
}

/// Handles a request for an ordinary blow. Nothing happens if the target is out of reach, if the blow comes too soon,
/// or if a bow has no ammunition.
pub(crate) fn hit(cx: &mut Ctx, id: PlayerId, target: ObjectId, animation: u8, facing: Direction) {
    let player = &cx.players[id];
    let reach = if player.has_bow() { BOW_REACH } else { MELEE_REACH };
    let speed = player.speeds().attack;
    let Some(victim) = choose_victim(cx, id, target, reach) else { return };
    if !keeps_attack_pace(cx, id, speed) || !equipment::spend_ammunition(cx, id) {
        return;
    }
    cx.players[id].body.facing = facing;
    let shown = ServerMessage::Animated { id: cx.players[id].object(), facing, animation, target };
    cx.show_others(Entity::Player(id), shown);
    strikes::strike(cx, Combatant::Player(id), Attack::PLAIN, victim);
}

/// Returns the target that the player picked, or `None` if the player cannot attack it. If a rule protects another
/// player, the attacker is told why.
pub(crate) fn choose_victim(cx: &mut Ctx, id: PlayerId, target: ObjectId, reach: u8) -> Option<Combatant> {
    let victim = cx.seen_by(id, target)?;
    let account = cx.players[id].character().account;
    if victim.monster().is_some_and(|monster| !cx.monsters[monster].fights(account)) {
        cx.tell(id, crate::text!("core.others_monster"));
        return None;
    }
    if victim.monster().is_some_and(|monster| !cx.monsters[monster].is_foe_of(&cx.players[id])) {
        cx.tell(id, crate::text!("core.own_teams_monster"));
        return None;
    }
    if !is_in_reach(cx, id, victim, reach) {
        return None;
    }
    match victim.player().map(|victim| outlaws::check_pvp(cx, id, victim)) {
        Some(Err(reason)) => cx.tell(id, reason),
        _ => return Some(victim),
    }
    None
}

/// Returns whether the victim can be attacked and is near enough. Beyond the reach of a hand weapon, it must also not
/// be behind a wall.
pub(crate) fn is_in_reach(cx: &Ctx, id: PlayerId, victim: Combatant, reach: u8) -> bool {
    let body = &cx.players[id].body;
    let other = cx.body_of(victim);
    let distance = body.reach_to(other.tile).min(body.reach_to(other.heading()));
    let (is_fair_game, is_structure) = match victim {
        Combatant::Player(victim) => (victim != id && cx.is_exposed(victim), false),
        Combatant::Monster(victim) => {
            let monster = &cx.monsters[victim];
            let is_foe = monster.is_fair_game() && monster.is_foe_of(&cx.players[id]);
            (is_foe, monster.definition.behaviour == Behaviour::Structure)
        }
    };
    let has_line =
        || body.likely_tiles().any(|tile| cx.instances[body.instance].is_clear_line(tile, other.tile));
    // Clients let players shoot at a gate through its own barrier.
    is_fair_game
        && distance <= reach
        && cx.is_exposed(id)
        && (distance <= MELEE_REACH || is_structure || has_line())
}

/// Returns the first of `chosen` that the player could attack within `reach`, or else the nearest roaming monster that
/// it could.
pub(crate) fn find_prey_near<const N: usize>(
    cx: &Ctx,
    id: PlayerId,
    chosen: [Option<MonsterId>; N],
    reach: u8,
) -> Option<MonsterId> {
    let player = &cx.players[id];
    let is_quarry = |monster: &MonsterId| can_be_prey(cx, id, *monster, reach);
    let in_view = player.view.entities().iter().filter_map(|entity| Combatant::of(*entity)?.monster());
    let creatures = in_view.filter(|monster| cx.monsters[*monster].definition.behaviour.roams());
    let nearest = || {
        creatures.filter(is_quarry).min_by_key(|monster| cx.monsters[*monster].tile().distance(player.tile()))
    };
    chosen.into_iter().flatten().find(is_quarry).or_else(nearest)
}

/// Returns whether the player sees the monster, and could hurt it within `reach`.
pub(crate) fn can_be_prey(cx: &Ctx, id: PlayerId, monster: MonsterId, reach: u8) -> bool {
    cx.players[id].view.contains(Entity::Monster(monster))
        && cx.monsters[monster].can_be_hurt()
        && is_in_reach(cx, id, Combatant::Monster(monster), reach)
}
