//! Monsters that come back after their death.

use devias_protocol::{Direction, Rect};
use rand::RngExt;
use slotmap::SlotMap;

use super::fallen::Death;
use super::life::{CORPSE_TIME, NewMonster};
use super::{fallen, life, natives};
use crate::actors::{Ctx, Monster};
use crate::data::maps::Spawn;
use crate::data::monsters::Behaviour;
use crate::kernel::{Crew, InstanceId, MonsterId, PlayerId};
use crate::ledger::{FeatureState, SideTable};

/// Where a monster comes from and returns to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Post {
    pub crew: Crew,
    pub(super) spawn: Spawn,
}

/// The crews whose dead come back, each with its instance.
pub(crate) type Crews = SlotMap<Crew, InstanceId>;

impl FeatureState for Crews {}

/// The post of each monster that respawns.
pub(crate) type Posts = SideTable<MonsterId, Post>;

fn posts_of(crew: Crew, spawns: &[Spawn]) -> Vec<Post> {
    spawns.iter().flat_map(|&spawn| std::iter::repeat_n(Post { crew, spawn }, spawn.count.into())).collect()
}

/// See [`World::man_posts`](crate::World::man_posts).
pub(crate) fn man_posts(cx: &mut Ctx, instance: InstanceId, spawns: &[Spawn]) -> Crew {
    if !cx.instances.contains_key(instance) {
        return Crew::default();
    }
    let crew = cx.features.get_mut::<Crews>().insert(instance);
    for post in posts_of(crew, spawns) {
        put_on_post(cx, post);
    }
    crew
}

/// Spawns a standing map's own monsters. Those that were killed and are not due yet come later.
pub(crate) fn bring_in_natives(cx: &mut Ctx, instance: InstanceId, spawns: &[Spawn]) {
    let crew = cx.features.get_mut::<Crews>().insert(instance);
    cx.instances[instance].natives = crew;
    let mut posts = posts_of(crew, spawns);
    for (post, wait, death) in fallen::take_fallen(cx, cx.instances[instance].map, &mut posts) {
        cx.after(wait, move |cx| respawn_at_post(cx, post, Some(death)));
    }
    for post in posts {
        put_on_post(cx, post);
    }
}

/// Spawns the monsters of one of a standing map's own spawns.
pub(crate) fn add_natives(cx: &mut Ctx, instance: InstanceId, spawn: Spawn) {
    for post in posts_of(cx.instances[instance].natives, &[spawn]) {
        put_on_post(cx, post);
    }
}

/// Returns the monsters that have come from one of a standing map's own spawns.
pub(crate) fn natives_of(cx: &Ctx, instance: InstanceId, spawn: Spawn) -> Vec<MonsterId> {
    let crew = cx.instances[instance].natives;
    let is_of_spawn =
        |id: &MonsterId| post_of(cx, *id).is_some_and(|post| post.crew == crew && post.spawn == spawn);
    cx.monsters_in(instance).map(|(id, _)| id).filter(is_of_spawn).collect()
}

/// See [`World::stand_down`](crate::World::stand_down).
pub(crate) fn stand_down(cx: &mut Ctx, crew: Crew) {
    cx.features.get_mut::<Crews>().remove(crew);
}

/// Stops the monsters of all crews of an instance from respawning.
pub(crate) fn stand_all_down(cx: &mut Ctx, instance: InstanceId) {
    cx.features.get_mut::<Crews>().retain(|_, own| *own != instance);
}

/// Takes away the monsters of a standing map's own spawns, living or dead.
pub(crate) fn remove_natives(cx: &mut Ctx, instance: InstanceId) {
    let crew = cx.instances[instance].natives;
    stand_down(cx, crew);
    let is_native = |id: &MonsterId| post_of(cx, *id).is_some_and(|post| post.crew == crew);
    let natives: Vec<_> = cx.monsters_in(instance).map(|(id, _)| id).filter(is_native).collect();
    for native in natives {
        life::remove_monster(cx, native);
    }
}

pub(super) fn post_of(cx: &Ctx, id: MonsterId) -> Option<Post> {
    cx.features.get::<Posts>().get(id).copied()
}

/// Has a monster that was just killed come back after its time, if it has a post.
pub(crate) fn plan_respawn(cx: &mut Ctx, id: MonsterId, victor: Option<PlayerId>) {
    let Some(post) = post_of(cx, id) else { return };
    let wait = cx.monsters[id].definition.respawn_time.max(CORPSE_TIME);
    let death = fallen::note_fall(cx, post, victor);
    cx.after(wait, move |cx| respawn_at_post(cx, post, death));
}

/// Brings a post's monster back. `death` is the saved record of its death, if there is one.
fn respawn_at_post(cx: &mut Ctx, post: Post, death: Option<Death>) {
    if let Some(death) = death {
        fallen::note_return(cx, post, death);
    }
    put_on_post(cx, post);
}

pub(super) fn put_on_post(cx: &mut Ctx, post: Post) {
    let Some(instance) = cx.features.get::<Crews>().get(post.crew).copied() else { return };
    if natives::hold_back(cx, post) {
        return;
    }
    let spawn = post.spawn;
    let map = &cx.instances[instance];
    let centre = spawn.area.centre();
    let roams = cx
        .data_in(instance)
        .monsters
        .get(spawn.monster)
        .is_some_and(|kind| kind.behaviour == Behaviour::Monster);
    let tile = match map.random_tile(spawn.area, &mut cx.rng, |map, tile| map.is_wild(tile)) {
        Some(tile) => tile,
        // NPCs and traps may stand in towns and walls.
        None if roams => map.nearest_walkable(centre, 8).unwrap_or(centre),
        None => centre,
    };
    let facing = spawn.facing.unwrap_or_else(|| Direction::new(cx.rng.random()));
    if let Some(id) = life::spawn_monster(cx, instance, NewMonster::new(spawn.monster, tile, facing)) {
        cx.features.get_mut::<Posts>().insert(id, post);
        natives::scale_life(cx, id);
    }
}

/// See [`World::drive_off`](crate::World::drive_off).
pub(crate) fn drive_off(cx: &mut Ctx, instance: InstanceId, area: Rect) {
    let is_wild = |monster: &Monster| {
        monster.is_alive() && monster.definition.behaviour.roams() && area.contains(monster.tile())
    };
    let wild = cx.monsters_in(instance).filter(|(_, monster)| is_wild(monster));
    let wild: Vec<_> = wild
        .filter_map(|(id, monster)| Some((id, post_of(cx, id)?, monster.definition.respawn_time)))
        .collect();
    for (id, post, wait) in wild {
        life::remove_monster(cx, id);
        cx.after(wait.max(CORPSE_TIME), move |cx| respawn_at_post(cx, post, None));
    }
}
