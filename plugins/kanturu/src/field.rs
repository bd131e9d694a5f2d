//! The monsters of the fight that is under way, and what Nightmare does beside striking.

use devias_world::maps::Spawn;
use devias_world::monsters::{Monster, NewMonster, SpecialAttack};
use devias_world::protocol::Direction;
use devias_world::rand::RngExt;
use devias_world::{Chance, InstanceId, MonsterId, SessionId, World, text};

use crate::rules::Nightmare;

/// The client has animations for these bosses only under these numbers.
pub(crate) const BLOWS_OF_HANDS: &[SpecialAttack] = &[blow(23, 0), blow(24, 2)];
pub(crate) const BLOWS_OF_NIGHTMARE: &[SpecialAttack] = &[blow(18, 0), blow(19, 0), blow(21, 3)];
const SUMMONING: u16 = 20;
/// Nightmare's helpers appear within this many tiles of him.
const SUMMONING_RADIUS: u8 = 4;

const fn blow(animation: u16, radius: u8) -> SpecialAttack {
    SpecialAttack { animation, radius, around_self: false }
}

pub(crate) struct Field {
    session: SessionId,
    instance: InstanceId,
    /// All living monsters, with the bosses.
    pub foes: Vec<MonsterId>,
    pub bosses: Vec<MonsterId>,
    jumps_made: usize,
}

impl Field {
    pub fn new(session: SessionId, instance: InstanceId) -> Field {
        Field { session, instance, foes: Vec::new(), bosses: Vec::new(), jumps_made: 0 }
    }

    /// Spawns monsters on the walkable tiles of their areas. Those with `blows` are bosses.
    pub fn bring_in(&mut self, world: &mut World, spawns: &[Spawn], blows: &[SpecialAttack]) {
        for spawn in spawns {
            for _ in 0..spawn.count {
                // A boss that did not appear would be a fight won for nothing.
                let tile = world.random_walkable(self.instance, spawn.area).unwrap_or(spawn.area.centre());
                let mut new = NewMonster::new(spawn.monster, tile, Direction::new(world.rng().random()));
                new.session = Some(self.session);
                if !blows.is_empty() {
                    new.special_attacks = blows.to_vec();
                    new.special_chance = Chance::CERTAIN;
                }
                let spawned = world.spawn_monster(self.instance, new);
                self.foes.extend(spawned);
                self.bosses.extend(spawned.filter(|_| !blows.is_empty()));
            }
        }
    }

    pub fn forget_dead(&mut self, world: &World) {
        let is_alive = |id: &MonsterId| world.monster(*id).is_some_and(Monster::is_alive);
        self.foes.retain(is_alive);
        self.bosses.retain(is_alive);
    }

    /// Takes the living away. A corpse stays, since it has yet to drop its loot.
    pub fn clear(&mut self, world: &mut World) {
        self.forget_dead(world);
        for foe in &self.foes {
            world.remove_monster(*foe);
        }
        *self = Field::new(self.session, self.instance);
    }

    /// Lets Nightmare jump and summon, if his life has fallen far enough for his next jump.
    pub fn let_nightmare_flee(&mut self, world: &mut World, rules: &Nightmare) {
        let Some(id) = self.bosses.first().copied() else { return };
        let Some((boss, jump)) = world.monster(id).zip(rules.jumps.get(self.jumps_made)) else { return };
        if f64::from(boss.health()) > jump.life.value() * f64::from(boss.figures().health) {
            return;
        }
        self.jumps_made += 1;
        world.jump_monster(id, jump.to);
        world.show_skill(id, SUMMONING, None);
        let area = jump.to.around(SUMMONING_RADIUS);
        let helpers: Vec<_> =
            rules.helpers.iter().map(|(kind, count)| Spawn::new(*kind, area, *count)).collect();
        self.bring_in(world, &helpers, &[]);
        let news = text!("kanturu.jumped", monster = rules.spawn.monster, tile = jump.to);
        world.announce_to_members(self.session, news);
    }
}
