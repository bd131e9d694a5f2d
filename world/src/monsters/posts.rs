//! Monsters that come back after their death.

use devias_protocol::{Direction, Rect};
use rand::RngExt;

use super::{Behaviour, Monster, NewMonster};
use crate::combat::CORPSE_TIME;
use crate::maps::Spawn;
use crate::time::Timer;
use crate::{InstanceId, World};

slotmap::new_key_type! {
    /// The monsters of one call of [`World::man_posts`].
    pub struct Crew;
}

/// Where a monster comes from and returns to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Post {
    pub crew: Crew,
    pub(super) spawn: Spawn,
}

fn posts_of(crew: Crew, spawns: &[Spawn]) -> Vec<Post> {
    spawns.iter().flat_map(|&spawn| std::iter::repeat_n(Post { crew, spawn }, spawn.count.into())).collect()
}

impl World {
    /// Brings in monsters that respawn as a map's own do, until they are [stood down](Self::stand_down).
    pub fn man_posts(&mut self, instance: InstanceId, spawns: &[Spawn]) -> Crew {
        if !self.instances.contains_key(instance) {
            return Crew::default();
        }
        let crew = self.crews.insert(instance);
        for post in posts_of(crew, spawns) {
            self.put_on_post(post);
        }
        crew
    }

    /// Brings in a standing map's own monsters. Those that were killed and are not yet due come later.
    pub(crate) fn bring_in_natives(&mut self, instance: InstanceId, spawns: &[Spawn]) {
        let crew = self.crews.insert(instance);
        self.instances[instance].natives = crew;
        let mut posts = posts_of(crew, spawns);
        for (post, wait) in self.take_fallen(self.instances[instance].map, &mut posts) {
            self.after(wait, Timer::RespawnMonster(post));
        }
        for post in posts {
            self.put_on_post(post);
        }
    }

    /// The living stay, but the dead no longer come back.
    pub fn stand_down(&mut self, crew: Crew) {
        self.crews.remove(crew);
    }

    pub(crate) fn fill_post(&mut self, post: Post) {
        self.note_return(post);
        self.put_on_post(post);
    }

    fn put_on_post(&mut self, post: Post) {
        let (Some(instance), spawn) = (self.crews.get(post.crew).copied(), post.spawn) else { return };
        let (map, centre) = (&self.instances[instance], spawn.area.centre());
        let roams = self
            .data_in(instance)
            .monsters
            .get(spawn.monster)
            .is_some_and(|kind| kind.behaviour == Behaviour::Monster);
        let tile = match map.random_tile(spawn.area, &mut self.rng, |map, tile| map.is_wild(tile)) {
            Some(tile) => tile,
            // NPCs and traps may stand in towns and walls.
            None if roams => map.nearest_walkable(centre, 8).unwrap_or(centre),
            None => centre,
        };
        let facing = spawn.facing.unwrap_or_else(|| Direction::new(self.rng.random()));
        if let Some(id) = self.spawn_monster(instance, NewMonster::new(spawn.monster, tile, facing)) {
            self.monsters[id].post = Some(post);
        }
    }

    /// Takes a map's own roaming monsters out of an area, without a death. They respawn as usual.
    pub fn drive_off(&mut self, instance: InstanceId, area: Rect) {
        let is_wild = |monster: &Monster| {
            monster.is_alive() && monster.definition.behaviour.roams() && area.contains(monster.tile())
        };
        let wild = self.monsters_in(instance).filter(|(_, monster)| is_wild(monster));
        let wild: Vec<_> = wild
            .filter_map(|(id, monster)| Some((id, monster.post?, monster.definition.respawn_time)))
            .collect();
        for (id, post, wait) in wild {
            self.remove_monster(id);
            self.after(wait.max(CORPSE_TIME), Timer::RespawnMonster(post));
        }
    }
}
