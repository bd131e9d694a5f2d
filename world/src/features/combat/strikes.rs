//! A blow landing, whoever deals it and whoever takes it.

use devias_protocol::{DamageKind, Hit, ServerMessage};

use super::damage::{Attack, Blow};
use super::{credit, damage, kills, melee, player_death};
use crate::actors::{Buff, Combatant, Ctx, Event, Notice, SessionEvent};
use crate::data::monsters::Behaviour;
use crate::data::stats::Stat;
use crate::features::{equipment, outlaws, summons};
use crate::kernel::{MonsterId, PlayerId};
use crate::seed::Chance;
use crate::space::Body;

/// The client's number for a monster's ordinary attack.
const SWING: u8 = 120;

/// Rolls one blow and applies all its effects. Returns the damage, which is 0 for a miss or if either side is dead by
/// now.
pub(crate) fn strike(cx: &mut Ctx, attacker: Combatant, attack: Attack, victim: Combatant) -> u32 {
    if cx.health_of(attacker) == 0 || cx.health_of(victim) == 0 {
        return 0;
    }
    let pvp = attacker.player().and(victim.player()).is_some();
    let Blow { mut damage, kind, is_double } = if victim.monster().is_some_and(|id| cx.monsters[id].immune) {
        damage::MISS
    } else {
        let [dealer, taker] = [attacker, victim].map(|side| damage::fighter(cx, side, attack, pvp));
        damage::blow(&dealer, attack, &taker, pvp, &mut cx.rng)
    };
    if let Combatant::Player(id) = attacker {
        melee::set_foe(cx, id, victim.monster());
        cx.end_buffs(attacker, |buff| buff.definition.cloaks());
        if let Some(monster) = victim.monster().filter(|monster| cx.monsters[*monster].immune) {
            cx.notify(Event::BlowWarded { monster, attacker: id });
            let struck = &cx.monsters[monster];
            if let Some(session) = struck.session.or(cx.instances[struck.instance()].session) {
                let is_skill = attack.is_skill;
                cx.notify_session(session, SessionEvent::BlowWarded { monster, attacker: id, is_skill });
            }
        }
    }
    if damage == 0 {
        hurt(cx, attacker, victim, 0, kind);
        return 0;
    }
    if let Combatant::Player(id) = victim {
        damage = after_barrier(cx, id, damage);
    }
    if let Some((id, monster)) = attacker.player().zip(victim.monster())
        && cx.monsters[monster].definition.behaviour == Behaviour::Structure
    {
        damage = damage::scaled(damage, 1.0 + cx.players[id].sheet.get(Stat::STRUCTURE_DAMAGE_BONUS));
    }
    if let Some((attacker, victim)) = attacker.player().zip(victim.player()) {
        outlaws::note_assault(cx, attacker, victim);
    }
    cx.end_buffs(victim, Buff::puts_to_sleep);
    deal(cx, attacker, victim, Blow { damage, kind, is_double });
    if let Combatant::Player(id) = attacker {
        let extra_wear = victim.monster().map_or(0, |monster| cx.monsters[monster].extra_wear);
        equipment::wear_weapon(cx, id, extra_wear);
        let stuns = cx.players[id].sheet.get(Stat::STUN_CHANCE);
        if stuns > 0.0 && Chance::new(stuns).happens(&mut cx.rng) {
            cx.notices.push_back(Notice::Stunned { attacker: id, victim });
        }
    }
    if let Some(id) = victim.player().filter(|id| cx.players[*id].can_act()) {
        answer_blow(cx, id, attacker, damage);
    }
    damage
}

/// See [`World::wound`](crate::World::wound).
pub(crate) fn wound(cx: &mut Ctx, by: MonsterId, id: PlayerId, share: Chance) {
    let attacker = Combatant::Monster(by);
    let victim = Combatant::Player(id);
    if cx.health_of(attacker) > 0 && cx.can_be_hurt(victim) {
        let Body { object, facing, .. } = cx.monsters[by].body;
        let swing =
            ServerMessage::Animated { id: object, facing, animation: SWING, target: cx.players[id].object() };
        cx.show_others(attacker.into(), swing);
        hurt(
            cx,
            attacker,
            victim,
            damage::scaled(cx.players[id].maximum().health, share.value()).max(1),
            DamageKind::Normal,
        );
    }
}

/// See [`World::hurt_foe`](crate::World::hurt_foe).
pub(crate) fn hurt_foe(cx: &mut Ctx, by: PlayerId, id: PlayerId, damage: u32) -> bool {
    let victim = Combatant::Player(id);
    let may_hurt = by != id
        && cx.can_be_hurt(victim)
        && cx.players.get(by).is_some_and(|attacker| attacker.instance() == cx.players[id].instance())
        && outlaws::is_caught_by_areas(cx, by, id);
    if may_hurt {
        outlaws::note_assault(cx, by, id);
        cx.end_buffs(victim, Buff::puts_to_sleep);
        hurt(cx, Combatant::Player(by), victim, damage, DamageKind::Normal);
    }
    may_hurt
}

/// Returns the damage that is left after Soul Barrier has absorbed its share. It absorbs nothing once the mana runs
/// out.
fn after_barrier(cx: &mut Ctx, id: PlayerId, damage: u32) -> u32 {
    let player = &mut cx.players[id];
    let vitals = &mut player.hero.character.vitals;
    let Some(mana) = vitals.mana.checked_sub(player.sheet.whole(Stat::BARRIER_TOLL)) else {
        return damage;
    };
    vitals.mana = mana;
    damage.saturating_sub(damage::scaled(damage, player.sheet.get(Stat::BARRIER_SHARE)))
}

/// Applies what excellent options, wings and buffs do when their wearer is struck.
fn answer_blow(cx: &mut Ctx, id: PlayerId, attacker: Combatant, damage: u32) {
    let player = &cx.players[id];
    let [reflects_all, heals, refreshes] = [Stat::FULL_REFLECTION, Stat::FULL_HEALTH, Stat::FULL_MANA]
        .map(|stat| Chance::new(player.sheet.get(stat)).happens(&mut cx.rng));
    let reflected =
        if reflects_all { damage } else { damage::scaled(damage, player.sheet.get(Stat::REFLECTION)) };
    let whole = |happens| if happens { 1.0 } else { 0.0 };
    cx.restore_shares(id, whole(heals), whole(refreshes));
    if reflected > 0 && cx.can_be_hurt(attacker) {
        hurt(cx, Combatant::Player(id), attacker, reflected, DamageKind::Reflected);
    }
}

/// Takes damage off the victim, shows the hit, and handles the victim's death. Nothing is rolled, and defense does not
/// count.
pub(crate) fn hurt(cx: &mut Ctx, attacker: Combatant, victim: Combatant, damage: u32, kind: DamageKind) {
    deal(cx, attacker, victim, Blow { damage, kind, is_double: false });
}

fn deal(cx: &mut Ctx, attacker: Combatant, victim: Combatant, blow: Blow) {
    let Blow { damage, kind, is_double } = blow;
    let object = cx.body_of(victim).object;
    let hit =
        Hit { victim: object, damage, shield_damage: 0, kind, is_double, health_left: 0, shield_left: None };
    match victim {
        Combatant::Player(id) => hurt_player(cx, attacker, id, hit),
        Combatant::Monster(id) => hurt_monster(cx, attacker, id, hit),
    }
}

fn hurt_monster(cx: &mut Ctx, attacker: Combatant, id: MonsterId, hit: Hit) {
    let credited = attacker.monster().map_or(attacker.player(), |summon| cx.monsters[summon].owner);
    if let Some(dealer) = credited {
        credit::note_wound(cx, id, dealer, hit.damage);
    }
    let monster = &mut cx.monsters[id];
    monster.health = monster.health.saturating_sub(hit.damage);
    monster.target = Some(attacker);
    let owner = monster.owner;
    let health_left = damage::bar(monster.health, monster.figures.health);
    cx.send_to_each(credited.or(owner), ServerMessage::Hit(Hit { health_left, ..hit }));
    match (owner, credited) {
        (Some(owner), _) => summons::summon_was_hurt(cx, owner, attacker),
        (None, Some(killer)) if health_left == 0 => kills::monster_dies(cx, id, killer),
        _ => {}
    }
}

/// Returns the share of a hit that the victim's shield takes, for as long as it lasts. The harmony options of both sides
/// move it.
fn shield_share(cx: &mut Ctx, attacker: Combatant, victim: PlayerId, kind: DamageKind) -> f64 {
    let Some(attacker) = attacker.player().filter(|_| kind != DamageKind::Poison) else { return 0.0 };
    let mut share =
        cx.data.rules.pvp.shield_share.value() + cx.players[victim].sheet.get(Stat::SHIELD_SHARE_BONUS);
    // A reflected blow was not dealt with the attacker's weapon.
    if let Some(attacker) = cx.players.get(attacker).filter(|_| kind != DamageKind::Reflected) {
        if Chance::new(attacker.sheet.get(Stat::SHIELD_BYPASS_CHANCE)).happens(&mut cx.rng) {
            return 0.0;
        }
        share -= attacker.sheet.get(Stat::VICTIMS_SHIELD_SHARE_CUT);
    }
    share.clamp(0.0, 1.0)
}

/// Takes a hit off a player. Monsters and poison strike life directly, and the shield only absorbs blows between
/// players.
fn hurt_player(cx: &mut Ctx, attacker: Combatant, id: PlayerId, mut hit: Hit) {
    let share = shield_share(cx, attacker, id, hit.kind);
    let player = &mut cx.players[id];
    let maximum = player.maximum();
    let vitals = &mut player.hero.character.vitals;
    hit.shield_damage = damage::scaled(hit.damage, share).min(vitals.shield);
    hit.damage -= hit.shield_damage;
    vitals.shield -= hit.shield_damage;
    vitals.health = vitals.health.saturating_sub(hit.damage);
    hit.health_left = damage::bar(vitals.health, maximum.health);
    hit.shield_left = Some(damage::bar(vitals.shield, maximum.shield));
    // A client must not hear of a victim that it does not see.
    let sees_victim = |attacker: &PlayerId| {
        cx.players.get(*attacker).is_some_and(|attacker| attacker.view.contains(Combatant::Player(id).into()))
    };
    let onlooker = attacker.player().filter(sees_victim);
    cx.send_to_each([id].into_iter().chain(onlooker), ServerMessage::Hit(hit));
    if hit.damage > 0 || hit.shield_damage > 0 {
        // This must come after the hit, which the client subtracts by itself.
        cx.send_vitals(id);
        equipment::wear_armor(cx, id, hit.damage);
    }
    if hit.health_left == 0 {
        if let Combatant::Player(killer) = attacker
            && hit.kind != DamageKind::Reflected
        {
            outlaws::judge_kill(cx, killer, id);
        }
        player_death::player_dies(cx, id, Some(attacker));
    }
}
