//! A monster's blow.

use devias_protocol::ServerMessage;
use rand::seq::IndexedRandom;

use crate::actors::{Combatant, Ctx, Source};
use crate::data::stats::Sheet;
use crate::features::combat::Attack;
use crate::features::{buffs, combat, spawning};
use crate::kernel::{MonsterId, PlayerId};
use crate::space::Entity;

const SWING_ANIMATION: u8 = 120;

/// See [`World::strike_around`](crate::World::strike_around).
pub(crate) fn strike_around(cx: &mut Ctx, id: MonsterId, radius: u8) -> Vec<PlayerId> {
    let victims = players_in_reach(cx, id, radius);
    for victim in &victims {
        combat::strike(cx, Combatant::Monster(id), Attack::PLAIN, Combatant::Player(*victim));
    }
    victims
}

/// See [`World::players_in_reach`](crate::World::players_in_reach).
pub(crate) fn players_in_reach(cx: &Ctx, id: MonsterId, radius: u8) -> Vec<PlayerId> {
    let Some(monster) = cx.monsters.get(id).filter(|monster| monster.is_alive()) else {
        return Vec::new();
    };
    let is_in_reach = |player: &PlayerId| {
        let map = &cx.instances[monster.instance()];
        let tile = cx.players[*player].tile();
        cx.is_exposed(*player)
            && monster.is_foe_of(&cx.players[*player])
            && tile.distance(monster.tile()) <= radius
            && map.is_clear_line(monster.tile(), tile)
    };
    monster.body.observers.iter().copied().filter(is_in_reach).collect()
}

/// Makes a monster stop and strike its prey, perhaps with a special attack that also strikes the players nearby.
pub(super) fn monster_attack(cx: &mut Ctx, id: MonsterId, prey: Combatant) {
    let target = cx.body_of(prey).object;
    let aim = cx.body_of(prey).tile;
    let monster = &mut cx.monsters[id];
    let body = &mut monster.body;
    let attacker = body.object;
    let from = body.tile;
    let was_walking = body.heading() != body.tile;
    body.stop();
    body.facing = from.towards(aim).unwrap_or(body.facing);
    let facing = body.facing;
    let special = monster
        .special_attacks
        .choose(&mut cx.rng)
        .copied()
        .filter(|_| monster.special_chance.happens(&mut cx.rng));
    spawning::hold_tile(cx, id);
    let mut victims = vec![prey];
    if let Some(special) = special.filter(|special| special.radius > 0) {
        let monster = &cx.monsters[id];
        let map = &cx.instances[monster.instance()];
        let centre = if special.around_self { from } else { aim };
        let others = monster.body.observers.iter().filter(|other| {
            let tile = cx.players[**other].tile();
            Some(**other) != prey.player()
                && cx.is_exposed(**other)
                && monster.is_foe_of(&cx.players[**other])
                && tile.distance(centre) <= special.radius
                && map.is_clear_line(centre, tile)
        });
        victims.extend(others.copied().map(Combatant::Player));
    }
    if !cx.monsters[id].is_hidden() {
        if was_walking {
            cx.show_others(
                Entity::Monster(id),
                ServerMessage::Walked { id: attacker, from, to: from, facing },
            );
        }
        let shown = match special {
            Some(special) => ServerMessage::SpecialAttack { animation: special.animation, attacker, target },
            None => ServerMessage::Animated { id: attacker, facing, animation: SWING_ANIMATION, target },
        };
        cx.show_others(Entity::Monster(id), shown);
    }
    // A session's monster keeps its definition through a reload, but that one's buff may name stats that are gone.
    let ailment = cx.data.monsters.get(cx.monsters[id].kind()).and_then(|current| current.inflicts.clone());
    let attacker = Combatant::Monster(id);
    let animation = special.map(|special| special.animation);
    let stun = cx.monsters[id].stuns.iter().find(|stun| Some(stun.animation) == animation).copied();
    let hardest_blow = cx.monsters[id].figures.max_damage;
    for victim in victims {
        let damage = combat::strike(cx, attacker, Attack::PLAIN, victim);
        if damage == 0 {
            continue;
        }
        let source = Source { attacker, damage, hardest_blow };
        if let Some(ailment) = &ailment {
            buffs::afflict(cx, victim, ailment, &Sheet::default(), source);
        }
        if let Some(stun) = stun.filter(|stun| stun.chance.happens(&mut cx.rng)) {
            buffs::stun(cx, victim, source, stun.lasts);
        }
    }
}
