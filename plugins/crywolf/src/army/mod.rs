//! Balgass's army: who is in it, how it marches, and what its Dark Elves and Tankers do.

mod marching;
mod rules;

use std::collections::{BTreeMap, BTreeSet};

use devias_world::monsters::{NewMonster, SpecialAttack, Strike, Temper};
use devias_world::protocol::{Crywolf, Direction, ServerMessage, Tile};
use devias_world::{Chance, InstanceId, MonsterId, SessionId, World};

use self::marching::Column;
pub(crate) use self::rules::{ArmyRules, Post, Role};

/// A client draws a shot that lands at most this far from its player.
const SIGHT: u8 = 20;

/// The army of one battle. There is nobody in it before it has been mustered.
#[derive(Default)]
pub(crate) struct Army {
    session: Option<SessionId>,
    instance: InstanceId,
    /// The living soldiers, by the index of their posts.
    soldiers: BTreeMap<usize, MonsterId>,
    /// Each group's march, by its number.
    columns: BTreeMap<u8, Column>,
    is_fighting: bool,
}

impl Army {
    /// Brings in all soldiers but Balgass and the fallen. They wait, and cannot be hurt.
    pub fn muster(
        world: &mut World,
        rules: &ArmyRules,
        session: SessionId,
        fallen: &BTreeSet<(u8, u8)>,
    ) -> Army {
        let instance = world.venue_of(session).unwrap_or_default();
        let mut army = Army { session: Some(session), instance, ..Army::default() };
        for (index, post) in rules.posts.iter().enumerate() {
            if post.role != Role::Boss && !fallen.contains(&post.key()) {
                army.spawn(world, rules, index, post.at, None);
            }
        }
        army
    }

    fn spawn(&mut self, world: &mut World, rules: &ArmyRules, index: usize, tile: Tile, life: Option<u32>) {
        let post = &rules.posts[index];
        let mut new = NewMonster::new(post.monster, tile, Direction::default());
        new.session = self.session;
        new.health = life;
        new.temper = self.temper_of(post);
        let animations = rules.kind_of(post).into_iter().flat_map(|kind| &kind.animations);
        new.special_attacks =
            animations.map(|it| SpecialAttack { animation: *it, ..Default::default() }).collect();
        new.special_chance = Chance::CERTAIN;
        if let Some(id) = world.spawn_monster(self.instance, new) {
            world.set_immune(id, !self.is_fighting);
            self.soldiers.insert(index, id);
        }
    }

    fn temper_of(&self, post: &Post) -> Temper {
        match post.role {
            _ if !self.is_fighting => Temper::Passive,
            Role::Artillery => Temper::Rooted,
            _ => Temper::Hostile,
        }
    }

    /// Lets the army fight, or makes it wait.
    pub fn set_fighting(&mut self, world: &mut World, rules: &ArmyRules, is_fighting: bool) {
        if std::mem::replace(&mut self.is_fighting, is_fighting) == is_fighting {
            return;
        }
        for (index, id) in &self.soldiers {
            world.set_immune(*id, !is_fighting);
            world.set_temper(*id, self.temper_of(&rules.posts[*index]));
        }
    }

    pub fn withdraw(&mut self, world: &mut World) {
        for id in std::mem::take(&mut self.soldiers).into_values() {
            world.remove_monster(id);
        }
    }

    /// Returns the living soldiers with their posts.
    pub fn living<'a>(&'a self, rules: &'a ArmyRules) -> impl Iterator<Item = (MonsterId, &'a Post)> {
        self.soldiers.iter().map(|(index, id)| (*id, &rules.posts[*index]))
    }

    pub fn count(&self, rules: &ArmyRules, role: Role) -> usize {
        self.living(rules).filter(|(_, post)| post.role == role).count()
    }

    /// Returns Balgass, if he is on the field.
    pub fn boss(&self, rules: &ArmyRules) -> Option<MonsterId> {
        self.living(rules).find(|(_, post)| post.role == Role::Boss).map(|(id, _)| id)
    }

    /// Returns the posts whose soldiers are dead.
    pub fn fallen(&self, rules: &ArmyRules) -> BTreeSet<(u8, u8)> {
        let empty = rules.posts.iter().enumerate().filter(|(index, _)| !self.soldiers.contains_key(index));
        empty.map(|(_, post)| post.key()).collect()
    }

    /// Brings in Balgass, with this life or with all of it.
    pub fn bring_boss(&mut self, world: &mut World, rules: &ArmyRules, life: Option<u32>) {
        if let Some(index) = rules.posts.iter().position(|post| post.role == Role::Boss) {
            self.spawn(world, rules, index, rules.posts[index].at, life);
        }
    }

    /// Takes a dead monster off the roll, and returns its post if it was a soldier.
    pub fn note_death<'r>(&mut self, rules: &'r ArmyRules, monster: MonsterId) -> Option<&'r Post> {
        let index = *self.soldiers.iter().find(|(_, id)| **id == monster)?.0;
        self.soldiers.remove(&index);
        Some(&rules.posts[index])
    }

    /// Plays one second of the battle, which has lasted for `second` of them.
    pub fn fight(&mut self, world: &mut World, rules: &ArmyRules, second: u64, is_assault: bool) {
        // A script may have taken a soldier away without a killer.
        self.soldiers.retain(|_, id| world.monster(*id).is_some());
        for (group, posts) in &rules.groups {
            if second.is_multiple_of(rules.revive_every) {
                self.revive_one(world, rules, posts);
            }
            let marchers = posts.iter().filter(|index| rules.posts[**index].role != Role::Artillery);
            let marchers: Vec<_> = marchers.filter_map(|index| self.soldiers.get(index).copied()).collect();
            let goal = rules.goal_of(posts, is_assault);
            self.columns.entry(*group).or_default().march(world, &marchers, goal, rules.escort);
        }
        let artillery =
            self.soldiers.iter().filter_map(|(index, id)| Some((*id, rules.posts[*index].target?)));
        for (turn, (id, target)) in (0u64..).zip(artillery) {
            // They take turns, so that no elf is hit by all of them at once.
            if (second + 2 * turn).is_multiple_of(rules.bombard_every) {
                self.bombard(world, rules, id, target);
            }
        }
    }

    /// Lets a group's living leader bring back one of its dead.
    fn revive_one(&mut self, world: &mut World, rules: &ArmyRules, posts: &[usize]) {
        let leaders = posts.iter().filter(|index| rules.posts[**index].role == Role::Leader);
        let leader = leaders.filter_map(|index| world.monster(*self.soldiers.get(index)?)).next();
        let Some(beside_leader) = leader.map(|leader| leader.tile()) else { return };
        let is_dead_follower = |index: &usize| {
            let is_follower = matches!(rules.posts[*index].role, Role::Follower | Role::Artillery);
            is_follower && !self.soldiers.contains_key(index)
        };
        if let Some(index) = posts.iter().copied().find(is_dead_follower) {
            let post = &rules.posts[index];
            let tile = if post.role == Role::Artillery { post.at } else { beside_leader };
            self.spawn(world, rules, index, tile, None);
        }
    }

    fn bombard(&self, world: &mut World, rules: &ArmyRules, id: MonsterId, target: Tile) {
        let Some(from) = world.monster(id).map(|tanker| tanker.tile()) else { return };
        let to = world.random_walkable(self.instance, target.around(rules.scatter)).unwrap_or(target);
        let mut viewers = world.players_in(self.instance);
        viewers.retain(|id| world.player(*id).is_some_and(|player| player.tile().distance(to) <= SIGHT));
        world.send_to_each(viewers, ServerMessage::Crywolf(Crywolf::Shot { from, to }));
        world.strike_area(id, to, rules.blast, &Strike::default());
    }
}
