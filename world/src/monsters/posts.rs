//! Monsters that come back after their death.

use super::fallen::Death;
use crate::MonsterId;
use crate::feature_state::FeatureState;
use crate::feature_state::SideTable;
use devias_protocol::{Direction, Rect};
use rand::RngExt;
use slotmap::SlotMap;

use super::{Behaviour, Monster, NewMonster};
use crate::combat::CORPSE_TIME;
use crate::maps::Spawn;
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

/// The crews whose dead come back, each with its instance.
pub(crate) type Crews = SlotMap<Crew, InstanceId>;

impl FeatureState for Crews {}

pub(crate) type Posts = SideTable<MonsterId, Post>;

fn posts_of(crew: Crew, spawns: &[Spawn]) -> Vec<Post> {
    spawns.iter().flat_map(|&spawn| std::iter::repeat_n(Post { crew, spawn }, spawn.count.into())).collect()
}

impl World {
    /// Brings in monsters that respawn as a map's own do, until they are [stood down](Self::stand_down).
    pub fn man_posts(&mut self, instance: InstanceId, spawns: &[Spawn]) -> Crew {
        if !self.instances.contains_key(instance) {
            return Crew::default();
        }
        let crew = self.features.get_mut::<Crews>().insert(instance);
        for post in posts_of(crew, spawns) {
            self.put_on_post(post);
        }
        crew
    }

    /// Brings in a standing map's own monsters. Those that were killed and are not yet due come later.
    pub(crate) fn bring_in_natives(&mut self, instance: InstanceId, spawns: &[Spawn]) {
        let crew = self.features.get_mut::<Crews>().insert(instance);
        self.instances[instance].natives = crew;
        let mut posts = posts_of(crew, spawns);
        for (post, wait, death) in self.take_fallen(self.instances[instance].map, &mut posts) {
            self.after(wait, move |cx| cx.respawn_at_post(post, Some(death)));
        }
        for post in posts {
            self.put_on_post(post);
        }
    }

    /// The living stay, but the dead no longer come back.
    pub fn stand_down(&mut self, crew: Crew) {
        self.features.get_mut::<Crews>().remove(crew);
    }

    /// The dead of all crews of an instance no longer come back.
    pub(crate) fn stand_all_down(&mut self, instance: InstanceId) {
        self.features.get_mut::<Crews>().retain(|_, own| *own != instance);
    }

    /// Takes away the monsters of a standing map's own spawns, living or dead.
    pub(crate) fn remove_natives(&mut self, instance: InstanceId) {
        let crew = self.instances[instance].natives;
        self.stand_down(crew);
        let is_native = |id: &MonsterId| self.post_of(*id).is_some_and(|post| post.crew == crew);
        let natives: Vec<_> = self.monsters_in(instance).map(|(id, _)| id).filter(is_native).collect();
        for native in natives {
            self.remove_monster(native);
        }
    }

    fn post_of(&self, id: MonsterId) -> Option<Post> {
        self.features.get::<Posts>().get(id).copied()
    }

    /// Has a monster that was just killed come back after its time, if it has a post.
    pub(crate) fn plan_respawn(&mut self, id: MonsterId) {
        let Some(post) = self.post_of(id) else { return };
        let wait = self.monsters[id].definition.respawn_time.max(CORPSE_TIME);
        let death = self.note_fall(post);
        self.after(wait, move |cx| cx.respawn_at_post(post, death));
    }

    /// `death` is the saved record of its death, if there is one.
    fn respawn_at_post(&mut self, post: Post, death: Option<Death>) {
        if let Some(death) = death {
            self.note_return(post, death);
        }
        self.put_on_post(post);
    }

    fn put_on_post(&mut self, post: Post) {
        let (Some(instance), spawn) = (self.features.get::<Crews>().get(post.crew).copied(), post.spawn)
        else {
            return;
        };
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
            self.features.get_mut::<Posts>().insert(id, post);
        }
    }

    /// Takes a map's own roaming monsters out of an area, without a death. They respawn as usual.
    pub fn drive_off(&mut self, instance: InstanceId, area: Rect) {
        let is_wild = |monster: &Monster| {
            monster.is_alive() && monster.definition.behaviour.roams() && area.contains(monster.tile())
        };
        let wild = self.monsters_in(instance).filter(|(_, monster)| is_wild(monster));
        let wild: Vec<_> = wild
            .filter_map(|(id, monster)| Some((id, self.post_of(id)?, monster.definition.respawn_time)))
            .collect();
        for (id, post, wait) in wild {
            self.remove_monster(id);
            self.after(wait.max(CORPSE_TIME), move |cx| cx.respawn_at_post(post, None));
        }
    }
}
