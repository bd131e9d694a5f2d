//! The maps' own monsters that stay dead for long. Their time is saved, so that it outlasts a restart or a reload.

use crate::monsters::Crews;
use std::time::Duration;

use devias_protocol::MapId;
use serde::{Deserialize, Serialize};

use super::Post;
use crate::World;
use crate::maps::Spawn;
use crate::saving::{Owner, SavedState};

/// The death of a monster that returns sooner than this is not saved.
const LONG: Duration = Duration::from_secs(60);

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Fallen(Vec<Death>);

impl SavedState for Fallen {
    const KEY: &str = "core.fallen";
    const IS_DATED: bool = true;
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(super) struct Death {
    map: u8,
    monster: u16,
    /// The centre of its spawn's area, which tells several of one kind apart.
    centre: (u8, u8),
    /// In milliseconds since 1970.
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

impl World {
    /// The map, if the post is one of a standing map's own.
    fn native_map(&self, post: Post) -> Option<MapId> {
        let instance = &self.instances[*self.features.get::<Crews>().get(post.crew)?];
        (instance.natives == post.crew).then_some(instance.map)
    }

    fn respawn_time(&self, spawn: &Spawn) -> Duration {
        self.data.monsters.get(spawn.monster).map_or(Duration::ZERO, |monster| monster.respawn_time)
    }

    fn edit_fallen(&mut self, edit: impl FnOnce(&mut Vec<Death>)) {
        let now = self.calendar.wall().as_millisecond();
        let saved = self.state::<Fallen>(Owner::Channel).and_then(|mut fallen| {
            edit(&mut fallen.0);
            fallen.0.retain(|death| death.returns > now);
            self.save_state(Owner::Channel, &fallen)
        });
        if let Err(error) = saved {
            tracing::error!("{error}");
        }
    }

    /// Saves the death if it lasts long, and returns what was saved.
    pub(super) fn note_fall(&mut self, post: Post) -> Option<Death> {
        let wait = self.respawn_time(&post.spawn);
        let map = self.native_map(post).filter(|_| wait >= LONG)?;
        let death = Death {
            map: map.0,
            monster: post.spawn.monster.0,
            centre: centre_of(&post.spawn),
            returns: self.calendar.wall().as_millisecond() + wait.as_millis() as i64,
        };
        self.edit_fallen(|deaths| deaths.push(death));
        Some(death)
    }

    /// In a rehearsal that runs fast, a monster is back before its real time.
    pub(super) fn note_return(&mut self, post: Post, death: Death) {
        // After a reload the death belongs to the map's new crew.
        if self.native_map(post).is_none() {
            return;
        }
        self.edit_fallen(|deaths| {
            if let Some(own) = deaths.iter().position(|saved| *saved == death) {
                deaths.remove(own);
            }
        });
    }

    /// Takes the posts whose monsters are still dead out of a map's, and returns each with the time that is left.
    pub(super) fn take_fallen(&self, map: MapId, posts: &mut Vec<Post>) -> Vec<(Post, Duration, Death)> {
        let now = self.calendar.wall().as_millisecond();
        let fallen = self.state::<Fallen>(Owner::Channel).unwrap_or_default();
        let mut dead = Vec::new();
        for death in fallen.0.iter().filter(|death| death.map == map.0 && death.returns > now) {
            // If its own spawn was moved, any of its kind stands for it.
            let of_its_kind = (0..posts.len()).filter(|at| death.is_of(map, &posts[*at].spawn));
            if let Some(at) = of_its_kind.min_by_key(|at| centre_of(&posts[*at].spawn) != death.centre) {
                let post = posts.remove(at);
                let left = Duration::from_millis(death.returns.abs_diff(now));
                dead.push((post, left.min(self.respawn_time(&post.spawn)), *death));
            }
        }
        dead
    }
}
