//! The maps' own monsters, while some kinds are away or all have more or less life.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{MapId, MonsterKind};

use super::fallen::native_map;
use super::posts::{Post, post_of, put_on_post};
use crate::actors::Ctx;
use crate::data::maps::Spawn;
use crate::data::monsters::{Behaviour, Figures};
use crate::kernel::{InstanceId, MonsterId};
use crate::ledger::FeatureState;

/// How the maps' own monsters differ from their data.
pub(crate) struct Natives {
    absent: BTreeMap<MapId, BTreeSet<MonsterKind>>,
    /// The posts whose monsters come as soon as their kinds may return. A dead one joins them when its time is up.
    waiting: Vec<Post>,
    life_factor: f64,
}

impl Default for Natives {
    fn default() -> Natives {
        Natives { absent: BTreeMap::new(), waiting: Vec::new(), life_factor: 1.0 }
    }
}

impl FeatureState for Natives {}

fn is_absent(cx: &Ctx, post: Post) -> bool {
    let absent = native_map(cx, post).and_then(|map| cx.features.get::<Natives>().absent.get(&map));
    absent.is_some_and(|kinds| kinds.contains(&post.spawn.monster))
}

/// Puts a post on the waiting list if its kind is away. Returns whether it has.
pub(super) fn hold_back(cx: &mut Ctx, post: Post) -> bool {
    let must_wait = is_absent(cx, post);
    if must_wait {
        cx.features.get_mut::<Natives>().waiting.push(post);
    }
    must_wait
}

/// Takes one spawn's posts off the waiting list, since they are to stay empty for another reason.
pub(crate) fn forget_waiting(cx: &mut Ctx, instance: InstanceId, spawn: Spawn) {
    let crew = cx.instances[instance].natives;
    cx.features.get_mut::<Natives>().waiting.retain(|post| post.crew != crew || post.spawn != spawn);
}

/// Says which kinds of a map's own monsters are away, and brings the others back. Returns the living ones that the
/// caller must now remove.
pub(crate) fn set_absent_natives(cx: &mut Ctx, map: MapId, kinds: BTreeSet<MonsterKind>) -> Vec<MonsterId> {
    let natives = cx.features.get_mut::<Natives>();
    natives.absent.insert(map, kinds);
    // Those that must still wait go back on the list.
    for post in std::mem::take(&mut natives.waiting) {
        put_on_post(cx, post);
    }
    let instance = cx.standing_instance(map).unwrap_or_default();
    let living = cx.monsters_in(instance).filter(|(_, monster)| monster.is_alive());
    let mut leavers: Vec<MonsterId> = living.map(|(id, _)| id).collect();
    leavers.retain(|id| post_of(cx, *id).is_some_and(|post| hold_back(cx, post)));
    leavers
}

/// Sets the factor for the life of all maps' own monsters, the living ones included.
pub(crate) fn set_natives_life(cx: &mut Ctx, factor: f64) {
    if std::mem::replace(&mut cx.features.get_mut::<Natives>().life_factor, factor) == factor {
        return;
    }
    let ids: Vec<MonsterId> = cx.monsters.keys().collect();
    for id in ids {
        scale_life(cx, id);
    }
}

/// Gives a map's own monster the full life that is in force. It keeps the share of it that it had.
pub(super) fn scale_life(cx: &mut Ctx, id: MonsterId) {
    if post_of(cx, id).and_then(|post| native_map(cx, post)).is_none() {
        return;
    }
    let factor = cx.features.get::<Natives>().life_factor;
    let monster = &mut cx.monsters[id];
    if monster.definition.behaviour == Behaviour::Monster {
        let full = Figures::times(monster.definition.figures.health, factor).max(1);
        let left = (u64::from(monster.health) * u64::from(full)).div_ceil(monster.figures.health.into());
        monster.health = left as u32;
        monster.figures.health = full;
    }
}
