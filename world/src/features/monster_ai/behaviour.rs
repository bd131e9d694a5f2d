//! What a monster or a guard decides to do.

use devias_protocol::Tile;
use rand::RngExt;

use super::attacks;
use crate::actors::{Combatant, Ctx, Monster, SessionEvent, Temper};
use crate::data::monsters::Behaviour;
use crate::features::{combat, spawning};
use crate::kernel::{MonsterId, PlayerId};
use crate::space::{Entity, Instance};

/// A monster gives up on prey that is further away than this.
const CHASE_LIMIT: u8 = 14;
/// The chance that an idle monster moves when it thinks.
const RESTLESSNESS: f64 = 0.5;
/// A summon fights at most this far from its owner.
const LEASH: u8 = 8;
/// A summon that is further from its owner than this jumps to her side.
const LEFT_BEHIND: u8 = 12;
/// An idle summon follows its owner until it is this near.
const AT_HEEL: u8 = 2;

/// Plans a monster's first decision. It answers [`Notice::MonsterWoke`](crate::actors::Notice::MonsterWoke).
pub(crate) fn plan_first_thought(cx: &mut Ctx, id: MonsterId) {
    let Some(monster) = cx.monsters.get(id) else { return };
    // The wait is random, so that monsters which come into view together do not move in step.
    let wait = monster.definition.attack_time.mul_f64(cx.rng.random_range(0.25..1.0));
    cx.after(wait, move |cx| think(cx, id));
}

fn think(cx: &mut Ctx, id: MonsterId) {
    let Some(monster) = cx.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
    if monster.body.observers.is_empty() && monster.owner.is_none() && monster.march.is_none() {
        monster.awake = false;
        monster.target = None;
        return;
    }
    cx.timers.set(cx.now + monster.definition.attack_time, Box::new(move |cx| think(cx, id)));
    match monster.owner {
        _ if monster.buffs.is_helpless() => {}
        Some(owner) => serve_owner(cx, id, owner),
        None if monster.temper == Temper::Passive => spawning::march_on(cx, id),
        None => hunt(cx, id),
    }
}

fn hunt(cx: &mut Ctx, id: MonsterId) {
    let monster = &cx.monsters[id];
    let definition = monster.definition.clone();
    let instance = monster.instance();
    let prey = choose_prey(cx, monster);
    let marches = monster.march.is_some();
    let is_rooted = monster.temper == Temper::Rooted;
    let home = monster.home;
    let is_home = monster.tile() == monster.home;
    let had_target = std::mem::replace(&mut cx.monsters[id].target, prey).is_some();
    let roams = definition.behaviour.roams();
    if let (Some(Combatant::Player(player)), Some(session), false, true) =
        (prey, cx.instances[instance].session, had_target, roams)
    {
        cx.notify_session(session, SessionEvent::MonsterNoticed(id, player));
    }
    match prey {
        Some(prey) => attack_or_approach(cx, id, prey),
        None if marches => spawning::march_on(cx, id),
        None if is_rooted => {}
        None if definition.behaviour == Behaviour::Guard && !is_home => approach(cx, id, home, 0),
        None if roams && definition.move_range > 0 && cx.rng.random_bool(RESTLESSNESS) => stroll(cx, id),
        None => {}
    }
}

/// Strikes the prey if it is in reach, and otherwise moves closer.
fn attack_or_approach(cx: &mut Ctx, id: MonsterId, prey: Combatant) {
    let monster = &cx.monsters[id];
    if can_strike(cx, monster, prey) && spawning::has_room_at(cx, id, monster.tile()) {
        attacks::monster_attack(cx, id, prey);
    } else if monster.temper != Temper::Rooted
        && matches!(monster.definition.behaviour, Behaviour::Monster | Behaviour::Guard)
    {
        approach(cx, id, cx.body_of(prey).tile, monster.definition.attack_range.max(1));
    }
}

fn can_strike(cx: &Ctx, monster: &Monster, prey: Combatant) -> bool {
    let from = monster.tile();
    let to = cx.body_of(prey).tile;
    from.distance(to) <= monster.definition.attack_range
        && cx.instances[monster.instance()].is_clear_line(from, to)
}

/// Chooses whom to attack: whoever is in reach, or else the earlier target, or else the nearest player in sight. A
/// guard attacks only outlaws near its post.
fn choose_prey(cx: &Ctx, monster: &Monster) -> Option<Combatant> {
    let distance = |prey: Combatant| cx.body_of(prey).tile.distance(monster.tile());
    let sight = monster.definition.view_range.saturating_add(1).max(monster.definition.attack_range);
    let is_wanted = |id: &PlayerId| {
        let player = &cx.players[*id];
        cx.is_exposed(*id)
            && !player.hidden
            && !player.buffs.is_cloaked()
            && monster.is_foe_of(player)
            && (monster.definition.behaviour != Behaviour::Guard
                || cx.is_outlaw(*id) && player.tile().distance(monster.home) <= sight)
    };
    let wanted = || monster.body.observers.iter().copied().filter(is_wanted).map(Combatant::Player);
    let nearest = wanted()
        .min_by_key(|prey| distance(*prey))
        .filter(|prey| distance(*prey) <= sight && monster.temper != Temper::Provoked);
    let is_at_large = |prey: &Combatant| match *prey {
        Combatant::Player(_) => wanted().any(|other| other == *prey),
        Combatant::Monster(_) => {
            cx.can_be_hurt(*prey) && !cx.instances[monster.instance()].is_safe(cx.body_of(*prey).tile)
        }
    };
    let pursued = monster.target.filter(is_at_large).filter(|prey| distance(*prey) <= CHASE_LIMIT);
    [pursued, nearest]
        .into_iter()
        .flatten()
        .find(|prey| can_strike(cx, monster, *prey))
        .or(pursued)
        .or(nearest)
}

/// See [`World::lead_monster`](crate::World::lead_monster).
pub(crate) fn lead_monster(cx: &mut Ctx, id: MonsterId, goal: Tile, range: u8) {
    match cx
        .monsters
        .get(id)
        .filter(|monster| monster.is_alive())
        .map(|monster| monster.tile().distance(goal))
    {
        Some(CHASE_LIMIT..) => spawning::put_monster_near(cx, id, goal),
        Some(distance) if distance > range => approach(cx, id, goal, range),
        _ => {}
    }
}

fn stroll(cx: &mut Ctx, id: MonsterId) {
    let monster = &cx.monsters[id];
    let area = monster.home.around(monster.definition.move_range);
    let goal = cx.instances[monster.instance()].random_tile(area, &mut cx.rng, Instance::is_wild);
    if let Some(goal) = goal {
        approach(cx, id, goal, 0);
    }
}

fn approach(cx: &mut Ctx, id: MonsterId, goal: Tile, range: u8) {
    let monster = &cx.monsters[id];
    let is_welcome_in_town =
        monster.owner.is_some() || matches!(monster.definition.behaviour, Behaviour::Guard | Behaviour::Npc);
    let can_stand = if is_welcome_in_town { Instance::is_walkable } else { Instance::is_wild };
    let map = &cx.instances[monster.instance()];
    let here = monster.tile();
    let can_stop = |tile| spawning::has_room_at(cx, id, tile) && (range == 0 || tile != goal);
    if !monster.buffs.can_walk() {
        return;
    }
    let step_aside = || {
        let room = spawning::room_near(cx, id, monster.body.heading());
        let is_crowded = room != monster.body.heading();
        is_crowded
            .then(|| map.monster_path(here, room, 0, can_stand, |tile| spawning::has_room_at(cx, id, tile)))?
    };
    if let Some(path) = map.monster_path(here, goal, range, can_stand, can_stop).or_else(step_aside)
        && let [.., before_last, last] = path[..]
    {
        cx.start_walk(Entity::Monster(id), path, before_last.towards(last).unwrap_or_default());
        spawning::hold_tile(cx, id);
    }
}

/// Decides what a summon does. It attacks what its owner last struck, or else what struck it, or else the nearest
/// monster.
fn serve_owner(cx: &mut Ctx, id: MonsterId, owner: PlayerId) {
    let monster = &cx.monsters[id];
    let player = &cx.players[owner];
    let distance = monster.tile().distance(player.tile());
    let chosen = [combat::foe_of(cx, owner), monster.target.and_then(Combatant::monster)];
    match combat::find_prey_near(cx, owner, chosen, LEASH) {
        _ if distance > LEFT_BEHIND => spawning::put_monster_near(cx, id, cx.tile_beside(&player.body)),
        Some(prey) if !cx.instances[monster.instance()].is_safe(monster.tile()) => {
            attack_or_approach(cx, id, Combatant::Monster(prey))
        }
        _ if distance > AT_HEEL => approach(cx, id, player.tile(), AT_HEEL),
        _ => {}
    }
}
