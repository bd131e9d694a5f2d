//! How often and when a cast strikes each of its victims.

use std::time::Duration;

use devias_protocol::Tile;
use rand::RngExt;

use super::cones::{AimedCone, straight_distance};
use crate::actors::{Combatant, Ctx};
use crate::data::skill_hits::MeasuredFrom;
use crate::data::skills::Skill;
use crate::data::stats::Stat;
use crate::kernel::PlayerId;

/// No cast has more arrows than this, whatever the caster wears.
const MOST_ARROWS: usize = 20;

/// All who stand where a cast strikes.
pub(super) struct Caught {
    /// The chosen target comes first, and then the others by their distance from the centre.
    pub victims: Vec<Combatant>,
    pub centre: Tile,
    pub cone: Option<AimedCone>,
}

/// One hit that a cast will deal.
pub(super) struct PlannedHit {
    pub victim: Combatant,
    pub wait: Duration,
}

/// Returns how many victims this player's cast can strike.
pub(super) fn most_victims(cx: &Ctx, id: PlayerId, skill: &Skill) -> usize {
    let extra = if skill.uses_weapon() { cx.players[id].sheet.whole(Stat::EXTRA_ARROWS) } else { 0 };
    skill.most_targets.saturating_add(extra as usize)
}

/// Rolls which hits of a cast land, and when.
pub(super) fn plan_hits(cx: &mut Ctx, id: PlayerId, skill: &Skill, caught: Caught) -> Vec<PlannedHit> {
    let pattern = skill.pattern;
    let origin = match pattern.measured_from {
        MeasuredFrom::Caster => cx.players[id].tile(),
        MeasuredFrom::Aim => caught.centre,
    };
    let most = most_victims(cx, id, skill);
    let victims = match caught.cone.filter(|_| pattern.fans_out) {
        Some(cone) => first_in_each_lane(cx, id, cone, caught.victims, most.min(MOST_ARROWS)),
        None => draw_victims(cx, caught.victims, pattern.sure_victims, most),
    };
    let mut hits = Vec::new();
    for victim in victims {
        let distance = straight_distance(origin, cx.body_of(victim).tile);
        for number in 0..pattern.most_hits {
            let chance = pattern.chance_of(number, distance);
            if chance >= 1.0 || cx.rng.random_bool(chance) {
                let wait = pattern.time_per_tile.mul_f64(distance) + pattern.time_between * number.into();
                hits.push(PlannedHit { victim, wait });
            }
        }
    }
    hits
}

/// Takes the first `sure` victims, and each further one by even odds, until there are `most`.
fn draw_victims(cx: &mut Ctx, caught: Vec<Combatant>, sure: usize, most: usize) -> Vec<Combatant> {
    let drawn = caught.into_iter().enumerate().filter(|(place, _)| *place < sure || cx.rng.random());
    drawn.map(|(_, victim)| victim).take(most).collect()
}

/// Returns the victim of each arrow that finds one. A victim is listed once for each arrow that strikes it.
fn first_in_each_lane(
    cx: &Ctx,
    id: PlayerId,
    cone: AimedCone,
    mut caught: Vec<Combatant>,
    arrows: usize,
) -> Vec<Combatant> {
    let from = cx.players[id].tile();
    caught.sort_by_key(|victim| cx.body_of(*victim).tile.distance(from));
    let first_in_lane = |arrow| {
        caught.iter().copied().find(|victim| cone.is_in_lane(cx.body_of(*victim).tile, arrow, arrows))
    };
    (0..arrows).filter_map(first_in_lane).collect()
}
