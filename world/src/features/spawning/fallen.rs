//! The maps' own monsters that stay dead for long. Their time is saved, so that it outlasts a restart or a reload.

use std::time::Duration;

use devias_protocol::{MapId, MonsterKind};
use serde::{Deserialize, Serialize};

use super::posts::{Crews, Post};
use crate::actors::Ctx;
use crate::data::maps::Spawn;
use crate::features::saved_state::SavedState;
use crate::features::{publishing, saved_state};
use crate::kernel::PlayerId;
use crate::ledger::{Owner, Topic};
use crate::text;

/// The death of a monster that returns sooner than this is not saved.
const LONG: Duration = Duration::from_secs(60);
/// A monster that stays dead for this long is a boss, whose death and return are published.
const BOSS_RESPAWN_TIME: Duration = Duration::from_secs(3600);

/// The saved deaths of the monsters that have not returned yet.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fallen(Vec<Death>);

impl SavedState for Fallen {
    const KEY: &str = "core.fallen";
    const IS_DATED: bool = true;
}

/// The saved death of one monster.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Death {
    map: u8,
    monster: u16,
    /// The centre of its spawn's area, which tells several of one kind apart.
    centre: (u8, u8),
    /// When the monster returns, in milliseconds since 1970.
    returns: i64,
}

impl Death {
    fn is_of(&self, map: MapId, spawn: &Spawn) -> bool {
        self.map == map.0 && self.monster == spawn.monster.0
    }
}

fn centre_of(spawn: &Spawn) -> (u8, u8) {
    let centre = spawn.area.centre();
    (centre.x, centre.y)
}

/// Returns the post's map, if the post is one of a standing map's own.
pub(super) fn native_map(cx: &Ctx, post: Post) -> Option<MapId> {
    let instance = &cx.instances[*cx.features.get::<Crews>().get(post.crew)?];
    (instance.natives == post.crew).then_some(instance.map)
}

fn respawn_time(cx: &Ctx, spawn: &Spawn) -> Duration {
    cx.data.monsters.get(spawn.monster).map_or(Duration::ZERO, |monster| monster.respawn_time)
}

fn edit_fallen(cx: &mut Ctx, edit: impl FnOnce(&mut Vec<Death>)) {
    let now = cx.calendar.wall().as_millisecond();
    let saved = saved_state::state::<Fallen>(cx, Owner::Channel).and_then(|mut fallen| {
        edit(&mut fallen.0);
        fallen.0.retain(|death| death.returns > now);
        saved_state::save_state(cx, Owner::Channel, &fallen)
    });
    if let Err(error) = saved {
        tracing::error!("{error}");
    }
}

/// Saves the death of a map's own monster if it stays dead for long, and returns what was saved.
pub(super) fn note_fall(cx: &mut Ctx, post: Post, victor: Option<PlayerId>) -> Option<Death> {
    let wait = respawn_time(cx, &post.spawn);
    let map = native_map(cx, post).filter(|_| wait >= LONG)?;
    let death = Death {
        map: map.0,
        monster: post.spawn.monster.0,
        centre: centre_of(&post.spawn),
        returns: cx.calendar.wall().as_millisecond() + wait.as_millis() as i64,
    };
    edit_fallen(cx, |deaths| deaths.push(death));
    if let Some(victor) = victor.filter(|_| wait >= BOSS_RESPAWN_TIME) {
        let name = cx.players[victor].name();
        let news = text!("core.boss_killed", name = name, monster = post.spawn.monster, map = map);
        publishing::publish(cx, Topic::Bosses, news);
    }
    Some(death)
}

/// Removes a saved death when its monster returns. In a rehearsal that runs fast, that happens before the saved time.
pub(super) fn note_return(cx: &mut Ctx, post: Post, death: Death) {
    // After a reload the death belongs to the map's new crew.
    let Some(map) = native_map(cx, post) else { return };
    if respawn_time(cx, &post.spawn) >= BOSS_RESPAWN_TIME {
        let news = text!("core.boss_is_back", monster = post.spawn.monster, map = map);
        publishing::publish(cx, Topic::Bosses, news);
    }
    edit_fallen(cx, |deaths| {
        if let Some(own) = deaths.iter().position(|saved| *saved == death) {
            deaths.remove(own);
        }
    });
}

/// Removes from `posts` those whose monsters are still dead, and returns each with the time that is left.
pub(super) fn take_fallen(cx: &Ctx, map: MapId, posts: &mut Vec<Post>) -> Vec<(Post, Duration, Death)> {
    let now = cx.calendar.wall().as_millisecond();
    let fallen = saved_state::state::<Fallen>(cx, Owner::Channel).unwrap_or_default();
    let mut dead = Vec::new();
    for death in fallen.0.iter().filter(|death| death.map == map.0 && death.returns > now) {
        // If its own spawn was moved, any of its kind stands for it.
        let of_its_kind = (0..posts.len()).filter(|at| death.is_of(map, &posts[*at].spawn));
        if let Some(at) = of_its_kind.min_by_key(|at| centre_of(&posts[*at].spawn) != death.centre) {
            let post = posts.remove(at);
            let left = Duration::from_millis(death.returns.abs_diff(now));
            dead.push((post, left.min(respawn_time(cx, &post.spawn)), *death));
        }
    }
    dead
}

/// See [`World::respawn_wait`](crate::World::respawn_wait).
pub(crate) fn respawn_wait(cx: &Ctx, map: MapId, kind: MonsterKind) -> Option<Duration> {
    let now = cx.calendar.wall().as_millisecond();
    let fallen = saved_state::state::<Fallen>(cx, Owner::Channel).unwrap_or_default();
    let dead = fallen.0.iter().filter(|death| death.map == map.0 && death.monster == kind.0);
    let returns = dead.map(|death| death.returns).filter(|returns| *returns > now).min()?;
    Some(Duration::from_millis(returns.abs_diff(now)).min(cx.data.monsters.get(kind)?.respawn_time))
}
