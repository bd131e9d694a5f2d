//! Buffs and ailments taking hold, and the damage that they deal over time.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{DamageKind, Direction, ServerMessage, Tile};
use rand::seq::IndexedRandom;

use crate::actors::{Buff, Combatant, Ctx, Source};
use crate::data::buffs::{BuffDefinition, Element, Harm, LONGEST_BUFF};
use crate::data::stats::Sheet;
use crate::features::{combat, spawning};
use crate::kernel::{Moment, PlayerId};
use crate::seed::Chance;

/// Gives a friendly buff. It replaces any buff like it, unless that is the same buff and stronger.
pub(crate) fn bless(cx: &mut Ctx, bearer: Combatant, definition: &Arc<BuffDefinition>, caster: &Sheet) {
    let lasts = definition.duration(caster, bearer.player().is_some());
    add_buff(cx, bearer, definition, caster, Source { attacker: bearer, damage: 0, hardest_blow: 0 }, lasts);
}

/// Tries to inflict an enemy's ailment, and returns whether it took hold. The victim may resist it, and it is not
/// renewed while it lasts.
pub(crate) fn afflict(
    cx: &mut Ctx,
    victim: Combatant,
    definition: &Arc<BuffDefinition>,
    caster: &Sheet,
    source: Source,
) -> bool {
    let resistance = definition.element.map_or(0.0, |element| self::resistance(cx, victim, element));
    let chance = definition.chance.as_ref().map_or(1.0, |chance| chance.value(caster)) / (resistance + 1.0);
    let is_creature = victim.monster().is_none_or(|id| cx.monsters[id].definition.behaviour.roams());
    let takes_hold = cx.can_be_hurt(victim)
        && is_creature
        && !cx.buffs_of(victim).has(definition)
        && Chance::new(chance).happens(&mut cx.rng);
    if takes_hold {
        if definition.pushes {
            push(cx, victim);
        }
        let lasts = definition.duration(caster, victim.player().is_some());
        add_buff(cx, victim, definition, caster, source, lasts);
    }
    takes_hold
}

/// Stuns a victim for this long. A stun is not renewed while it lasts, and nothing resists it.
pub(crate) fn stun(cx: &mut Ctx, victim: Combatant, source: Source, lasts: Duration) {
    let definition = BuffDefinition::stun();
    if cx.can_be_hurt(victim) && !cx.buffs_of(victim).has(definition) {
        add_buff(cx, victim, definition, &Sheet::default(), source, lasts.min(LONGEST_BUFF));
    }
}

/// Stops the time of all that enemies have inflicted on a player. Its friendly buffs go on running out.
pub(crate) fn pause_ailments(cx: &mut Ctx, id: PlayerId) {
    let bearer = Combatant::Player(id);
    let now = cx.now;
    let is_running_ailment = |buff: &&mut Buff| buff.source.attacker != bearer && buff.paused_with.is_none();
    for ailment in cx.buffs_mut(bearer).iter_mut().filter(is_running_ailment) {
        ailment.paused_with = Some(ailment.until - now);
        ailment.until = Moment::NEVER;
        ailment.next_bite = Moment::NEVER;
    }
}

/// Lets a player's paused ailments run for the time that they had left.
pub(crate) fn resume_ailments(cx: &mut Ctx, id: PlayerId) {
    let bearer = Combatant::Player(id);
    for ailment in &mut cx.players[id].buffs.0 {
        let Some(left) = ailment.paused_with.take() else { continue };
        ailment.until = cx.now + left;
        ailment.next_bite =
            ailment.definition.harm.map_or(Moment::NEVER, |(harm, _)| cx.now + harm.interval());
        cx.timers.set(ailment.until.min(ailment.next_bite), Box::new(move |cx| update_buffs(cx, bearer)));
    }
}

fn resistance(cx: &Ctx, victim: Combatant, element: Element) -> f64 {
    match victim {
        Combatant::Player(id) => cx.players[id].sheet.get(element.resistance()).max(0.0),
        Combatant::Monster(id) => {
            cx.monsters[id].definition.resistances.get(element as usize).copied().unwrap_or(0).into()
        }
    }
}

fn push(cx: &mut Ctx, victim: Combatant) {
    let direction = Direction::ALL.choose(&mut cx.rng).copied().unwrap_or_default();
    let body = cx.body_of(victim);
    let beside = body.tile.step(direction).filter(|tile| cx.instances[body.instance].is_wild(*tile));
    if let Some(tile) =
        beside.filter(|tile| victim.monster().is_none_or(|id| spawning::has_room_at(cx, id, *tile)))
    {
        stop_at(cx, victim, tile);
    }
}

pub(super) fn stop_at(cx: &mut Ctx, victim: Combatant, tile: Tile) {
    match victim {
        Combatant::Player(_) => cx.force_to(victim.into(), tile),
        Combatant::Monster(id) => spawning::put_monster_near(cx, id, tile),
    }
}

/// Gives a buff for this length of time, whatever its definition says.
pub(super) fn add_buff(
    cx: &mut Ctx,
    bearer: Combatant,
    definition: &Arc<BuffDefinition>,
    caster: &Sheet,
    source: Source,
    lasts: Duration,
) {
    let on_player = bearer.player().is_some();
    if lasts.is_zero() {
        return;
    }
    let boosts = definition.boosts.iter().filter(|boost| boost.for_players.is_none_or(|it| it == on_player));
    let mut buff = Buff {
        definition: definition.clone(),
        until: cx.now + lasts,
        boosts: boosts.map(|boost| (boost.stat, boost.mode, boost.value(caster))).collect(),
        next_bite: definition.harm.map_or(Moment::NEVER, |(harm, _)| cx.now + harm.interval()),
        source,
        paused_with: None,
    };
    for old in &cx.buffs_of(bearer).0 {
        if old.outdoes(&buff) {
            return;
        }
        // A buff of equal strength, from a caster whose buffs are brief, must not shorten the time that is left.
        if old.definition.name == definition.name && !buff.outdoes(old) {
            buff.until = buff.until.max(old.until);
        }
    }
    let lasts = buff.until - cx.now;
    cx.end_buffs(bearer, |old| old.is_like(definition) && old.definition.shown_as != definition.shown_as);
    cx.timers.set(buff.until.min(buff.next_bite), Box::new(move |cx| update_buffs(cx, bearer)));
    let buffs = cx.buffs_mut(bearer);
    buffs.retain(|old| !old.is_like(definition));
    buffs.push(buff);
    cx.show_buff(bearer, definition, true);
    if let Some((id, drink)) = bearer.player().zip(definition.drink) {
        cx.send(id, ServerMessage::Drank { drink, lasts });
    }
    if !cx.buffs_of(bearer).can_walk() {
        stop_at(cx, bearer, cx.body_of(bearer).tile);
    }
    if let Some(id) = bearer.player().filter(|_| cx.buffs_of(bearer).is_helpless()) {
        cx.interrupt(id);
    }
    cx.buffs_changed(bearer);
}

/// Ends the buffs whose time is up, and deals the damage of those that are due to deal some.
fn update_buffs(cx: &mut Ctx, bearer: Combatant) {
    let now = cx.now;
    if cx.health_of(bearer) == 0 {
        return;
    }
    cx.end_buffs(bearer, |buff| buff.until <= now);
    let mut bites = Vec::new();
    for buff in cx.buffs_mut(bearer).iter_mut().filter(|buff| buff.next_bite <= now) {
        if let Some((harm, share)) = buff.definition.harm {
            buff.next_bite = now + harm.interval();
            bites.push((
                harm,
                share,
                buff.definition.extra_harm,
                buff.source,
                buff.until.min(buff.next_bite),
            ));
        }
    }
    for (harm, share, extra, source, next) in bites {
        cx.timers.set(next, Box::new(move |cx| update_buffs(cx, bearer)));
        deal_lasting_damage(cx, bearer, harm, share, extra, source);
    }
}

/// Deals one round of poison or bleeding, which never kills. It works only while the attacker and the victim are in
/// sight of each other.
fn deal_lasting_damage(
    cx: &mut Ctx,
    victim: Combatant,
    harm: Harm,
    share: Chance,
    extra: u32,
    source: Source,
) {
    let sees = |one: Combatant, other: Combatant| {
        one.player().and_then(|id| cx.players.get(id)).is_some_and(|one| one.view.contains(other.into()))
    };
    if !cx.can_be_hurt(victim) || !(sees(source.attacker, victim) || sees(victim, source.attacker)) {
        return;
    }
    let health = cx.health_of(victim);
    let part = |whole: u32| (f64::from(whole) * share.value()) as u32;
    let damage = match harm {
        Harm::Poison => part(health).min(source.hardest_blow),
        Harm::Bleeding => part(source.damage),
    };
    if let damage @ 1.. = damage.saturating_add(extra).min(health - 1) {
        combat::hurt(cx, source.attacker, victim, damage, DamageKind::Poison);
    }
}
