//! What plugins have changed about the ordinary world for a while: safe zones, a map's own monsters, and the odds of
//! mixes. Each source has its own conditions, so that one plugin cannot undo another's.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{MapId, MonsterKind, Rect};

use crate::actors::Ctx;
use crate::features::{absent_npcs, spawning};
use crate::ledger::FeatureState;
use crate::seed::Chance;

/// The conditions that one source has set.
#[derive(Default)]
struct OwnConditions {
    unsafe_areas: BTreeMap<MapId, Vec<Rect>>,
    cleared_areas: BTreeMap<MapId, Vec<Rect>>,
    absent: BTreeMap<MapId, Vec<MonsterKind>>,
    life_factor: Option<f64>,
    mix_bonuses: BTreeMap<u8, Chance>,
}

/// The conditions of all sources.
#[derive(Default)]
pub(crate) struct Conditions(BTreeMap<&'static str, OwnConditions>);

impl FeatureState for Conditions {}

fn own<'c>(cx: &'c mut Ctx, source: &'static str) -> &'c mut OwnConditions {
    cx.features.get_mut::<Conditions>().0.entry(source).or_default()
}

fn all(cx: &Ctx) -> impl Iterator<Item = &OwnConditions> {
    cx.features.get::<Conditions>().0.values()
}

/// See [`World::suspend_safe_zones`](crate::World::suspend_safe_zones).
pub(crate) fn suspend_safe_zones(cx: &mut Ctx, source: &'static str, map: MapId, areas: Vec<Rect>) {
    own(cx, source).unsafe_areas.insert(map, areas);
    apply_to_map(cx, map);
}

/// See [`World::suspend_walls`](crate::World::suspend_walls).
pub(crate) fn suspend_walls(cx: &mut Ctx, source: &'static str, map: MapId, areas: Vec<Rect>) {
    own(cx, source).cleared_areas.insert(map, areas);
    apply_to_map(cx, map);
}

/// See [`World::send_natives_away`](crate::World::send_natives_away).
pub(crate) fn send_natives_away(cx: &mut Ctx, source: &'static str, map: MapId, kinds: Vec<MonsterKind>) {
    own(cx, source).absent.insert(map, kinds);
    apply_to_map(cx, map);
}

/// See [`World::set_monster_life`](crate::World::set_monster_life).
pub(crate) fn set_monster_life(cx: &mut Ctx, source: &'static str, factor: f64) {
    own(cx, source).life_factor = Some(factor).filter(|factor| factor.is_finite() && *factor > 0.0);
    apply_life_factor(cx);
}

/// See [`World::set_mix_bonus`](crate::World::set_mix_bonus).
pub(crate) fn set_mix_bonus(cx: &mut Ctx, source: &'static str, recipes: &[u8], bonus: Chance) {
    own(cx, source).mix_bonuses = recipes.iter().map(|recipe| (*recipe, bonus)).collect();
}

/// See [`World::mix_bonus`](crate::World::mix_bonus).
pub(crate) fn mix_bonus(cx: &Ctx, recipe: u8) -> Chance {
    let bonuses = all(cx).filter_map(|own| own.mix_bonuses.get(&recipe));
    Chance::new(bonuses.fold(0.0, |sum, bonus| sum + bonus.value()))
}

/// See [`World::end_conditions`](crate::World::end_conditions).
pub(crate) fn end_conditions(cx: &mut Ctx, source: &'static str) {
    let Some(ended) = cx.features.get_mut::<Conditions>().0.remove(source) else { return };
    for map in ended.unsafe_areas.keys().chain(ended.cleared_areas.keys()).chain(ended.absent.keys()) {
        apply_to_map(cx, *map);
    }
    apply_life_factor(cx);
}

fn apply_to_map(cx: &mut Ctx, map: MapId) {
    let areas: Vec<Rect> = all(cx).filter_map(|own| own.unsafe_areas.get(&map)).flatten().copied().collect();
    let cleared: Vec<Rect> =
        all(cx).filter_map(|own| own.cleared_areas.get(&map)).flatten().copied().collect();
    let absent: BTreeSet<_> = all(cx).filter_map(|own| own.absent.get(&map)).flatten().copied().collect();
    if let Some(instance) = cx.standing_instance(map) {
        cx.instances[instance].unsafe_areas = areas;
        cx.instances[instance].cleared_areas = cleared;
    }
    for leaver in spawning::set_absent_natives(cx, map, absent) {
        absent_npcs::remove_with_windows(cx, leaver);
    }
}

fn apply_life_factor(cx: &mut Ctx) {
    let factor: f64 = all(cx).filter_map(|own| own.life_factor).product();
    spawning::set_natives_life(cx, factor);
}
