//! Whom an attack skill strikes. The server chooses, since MuMain never says what it hit.

use devias_protocol::{Casting, ObjectId, ServerMessage, SkillId, Tile};

use super::casting::Order;
use super::cones::AimedCone;
use super::hits::{Caught, PlannedHit};
use super::{casting, combo, hits};
use crate::actors::{Combatant, Ctx, Source};
use crate::data::pools::Pool;
use crate::data::skills::{Kind, Skill};
use crate::data::stats::{Sheet, Stat};
use crate::features::combat::Attack;
use crate::features::{buffs, combat, learning, outlaws};
use crate::kernel::PlayerId;
use crate::space::Entity;

/// How far a chain leaps.
const LEAP: u8 = 2;

impl Skill {
    /// Returns what this skill adds to a blow, given the caster's figures.
    pub(crate) fn attack(&self, caster: &Sheet) -> Attack {
        Attack {
            damage_type: self.damage_type,
            damage: self.damage.value(caster) as u32,
            for_element: self.element.map_or(0, |element| caster.whole(element.damage())),
            factor: self.factor.as_ref().map_or(1.0, |factor| factor.value(caster)),
            bonus: self.final_damage,
            is_skill: true,
        }
    }
}

/// Casts an attack skill, and strikes its victims. Returns false if the cast was refused.
pub(super) fn attack_with(cx: &mut Ctx, id: PlayerId, skill: &Skill, order: Order) -> bool {
    let Some(caught) = caught_by(cx, id, skill, order) else { return false };
    if !cx.is_exposed(id) || !casting::pay_for(cx, id, skill) {
        return false;
    }
    casting::show_cast(cx, id, skill.id, order, skill.hits == 0);
    let mut sheet = casting::casting_sheet(cx, id);
    let mut attack = skill.attack(&sheet);
    attack.bonus = attack.bonus.saturating_add(combo::advance_combo(cx, id, skill, order.target));
    let leaps = caught.victims.first().map_or_else(Vec::new, |first| leap_from(cx, id, skill, *first));
    strike_caught(cx, id, skill, attack, caught, &mut sheet);
    for (victim, strength) in leaps.into_iter().zip(&skill.chain) {
        land_skill(
            cx,
            id,
            skill,
            Attack { factor: attack.factor * strength.value(), ..attack },
            victim,
            &mut sheet,
        );
    }
    true
}

/// Deals the hits that land at once, and sets a timer for each of the others.
pub(super) fn strike_caught(
    cx: &mut Ctx,
    id: PlayerId,
    skill: &Skill,
    attack: Attack,
    caught: Caught,
    sheet: &mut Sheet,
) {
    for PlannedHit { victim, wait } in hits::plan_hits(cx, id, skill, caught) {
        if wait.is_zero() {
            land_skill(cx, id, skill, attack, victim, sheet);
        } else {
            let number = skill.id;
            cx.after(wait, move |cx| land_later(cx, id, number, attack, victim));
        }
    }
}

/// Deals a hit that was on its way, unless the caster could no longer attack that victim.
fn land_later(cx: &mut Ctx, id: PlayerId, number: SkillId, attack: Attack, victim: Combatant) {
    let data = cx.data.clone();
    let is_allowed = cx.players.get(id).is_some_and(|caster| caster.view.contains(victim.into()))
        && cx.health_of(victim) > 0
        && combat::is_in_reach(cx, id, victim, u8::MAX)
        && victim.player().is_none_or(|victim| outlaws::check_pvp(cx, id, victim).is_ok());
    if is_allowed && let Some(skill) = learning::known_skill(cx, id, &data, |skill| skill.id == number) {
        let skill = learning::strengthened(cx, id, skill);
        let mut sheet = casting::casting_sheet(cx, id);
        land_skill(cx, id, &skill, attack, victim, &mut sheet);
    }
}

/// Deals a skill's blows to one victim. Unless all of them miss, it also drains life and inflicts the skill's ailment.
fn land_skill(
    cx: &mut Ctx,
    id: PlayerId,
    skill: &Skill,
    attack: Attack,
    victim: Combatant,
    sheet: &mut Sheet,
) {
    let attacker = Combatant::Player(id);
    let blows = (0..skill.hits).map(|_| combat::strike(cx, attacker, attack, victim));
    let damage = match blows.max() {
        Some(0) => return,
        hardest => hardest.unwrap_or(0),
    };
    sheet.set(Stat::VICTIM_LEVEL, cx.level_of(victim).into());
    if let drained @ 1.. = skill.health.value(sheet) as u32 {
        cx.restore(id, Pool::Health, drained);
    }
    buffs::knock(cx, id, victim, skill.knocks);
    if let Some(ailment) = &skill.buff {
        let source = Source { attacker, damage, hardest_blow: combat::hardest_blow(cx, attacker, attack) };
        if buffs::afflict(cx, victim, ailment, sheet, source)
            && let Combatant::Player(victim) = victim
        {
            outlaws::note_assault(cx, id, victim);
        }
    }
}

/// Shows a chain, and returns its victims after the first. If nobody new is in reach, the chain strikes the last victim
/// again.
fn leap_from(cx: &mut Ctx, id: PlayerId, skill: &Skill, first: Combatant) -> Vec<Combatant> {
    if skill.chain.is_empty() {
        return Vec::new();
    }
    let mut chain = vec![first];
    for _ in &skill.chain {
        let last = chain[chain.len() - 1];
        let from = cx.body_of(last).tile;
        let near = bystanders(cx, id, from, |tile| tile.distance(from) <= LEAP);
        chain.push(near.into_iter().find(|next| !chain.contains(next)).unwrap_or(last));
    }
    let victims = chain.iter().map(|victim| cx.body_of(*victim).object).collect();
    cx.show_all(
        Entity::Player(id),
        ServerMessage::Chain { skill: skill.id, caster: cx.players[id].object(), victims },
    );
    chain.split_off(1)
}

/// Returns those whom an area catches, the nearest to `centre` first. They are monsters, and players against whom the
/// caster is defending itself.
fn bystanders(cx: &Ctx, id: PlayerId, centre: Tile, covers: impl Fn(Tile) -> bool) -> Vec<Combatant> {
    let in_view = cx.players[id].view.entities().iter().filter_map(|entity| Combatant::of(*entity));
    let is_caught = |other: &Combatant| {
        covers(cx.body_of(*other).tile)
            && other.player().is_none_or(|other| outlaws::is_caught_by_areas(cx, id, other))
            && combat::is_in_reach(cx, id, *other, u8::MAX)
    };
    let mut caught: Vec<_> = in_view.filter(is_caught).collect();
    caught.sort_by_key(|other| cx.body_of(*other).tile.distance(centre));
    caught
}

/// Returns all who stand where a cast strikes, or `None` if the cast is out of range.
pub(super) fn caught_by(cx: &mut Ctx, id: PlayerId, skill: &Skill, order: Order) -> Option<Caught> {
    let chosen = combat::choose_victim(cx, id, order.target, skill.reach());
    let body = &cx.players[id].body;
    let towards = |victim| Some(AimedCone::towards(skill.cone?, body.tile, cx.body_of(victim).tile));
    let (centre, cone) = match (skill.kind, order.casting) {
        (Kind::Area, Casting::Area(aim)) if body.reach_to(aim.at) <= skill.reach() => {
            // An arrow's lane is so narrow that it would miss a target that has moved since the client aimed.
            let at_target = chosen.filter(|_| skill.pattern.fans_out).and_then(towards);
            (aim.at, at_target.or(skill.cone.map(|cone| AimedCone::by_angle(cone, body.tile, aim.angle))))
        }
        (Kind::Charged, _) => (body.tile, None),
        (Kind::Targeted, _) => (cx.body_of(chosen?).tile, chosen.and_then(towards)),
        _ => return None,
    };
    let covers = |tile: Tile| match cone {
        Some(cone) => cone.covers(tile),
        None => {
            skill.radius > 0
                && centre.distance(tile) <= skill.radius
                && body.reach_to(tile) <= skill.reach().max(skill.radius)
        }
    };
    let chosen = chosen.filter(|chosen| skill.kind == Kind::Targeted || covers(cx.body_of(*chosen).tile));
    let others = bystanders(cx, id, centre, covers).into_iter().filter(|other| Some(*other) != chosen);
    Some(Caught { victims: chosen.into_iter().chain(others).collect(), centre, cone })
}

/// Tells a client whom a skill would strike, without casting it.
pub(crate) fn name_victims(cx: &mut Ctx, id: PlayerId, number: SkillId, target: ObjectId) {
    let data = cx.data.clone();
    let Some(skill) = learning::known_skill(cx, id, &data, |skill| skill.answers_to(number)) else { return };
    let caught = caught_by(cx, id, skill, Order { target, casting: Casting::Rage });
    let victims = caught.into_iter().flat_map(|caught| caught.victims);
    let victims =
        victims.take(hits::most_victims(cx, id, skill)).map(|victim| cx.body_of(victim).object).collect();
    cx.send(id, ServerMessage::Victims { skill: number, victims });
}
