//! The monster that an elf summons. It follows her from map to map, and its kills are hers.

use crate::feature_state::SideTable;
use devias_protocol::{MonsterKind, ServerMessage};

use super::{MonsterId, NewMonster};
use crate::combat::{CORPSE_TIME, Combatant};
use crate::maps::Entity;
use crate::{PlayerId, World};

/// It fights this far from its owner at most.
const LEASH: u8 = 8;
/// From further away than this it jumps to her side.
const LEFT_BEHIND: u8 = 12;
const AT_HEEL: u8 = 2;

#[derive(Debug, Clone, Copy)]
pub(crate) enum Summon {
    Present(MonsterId),
    /// Its owner is between maps.
    Travelling {
        kind: MonsterKind,
        health: u32,
    },
}

pub(crate) type Summons = SideTable<PlayerId, Summon>;

impl World {
    pub(crate) fn summon(&mut self, owner: PlayerId, kind: MonsterKind, health: u32) {
        let body = &self.players[owner].body;
        let (instance, new) = (body.instance, NewMonster::new(kind, self.tile_beside(body), body.facing));
        let Some(id) = self.create_monster(instance, new) else { return };
        let monster = &mut self.monsters[id];
        (monster.owner, monster.health) = (Some(owner), monster.health.min(health));
        self.features.get_mut::<Summons>().insert(owner, Summon::Present(id));
        self.enter_view(Entity::Monster(id));
        self.show_summon_health(owner);
    }

    pub(crate) fn summon_of(&self, owner: PlayerId) -> Option<MonsterId> {
        match *self.features.get::<Summons>().get(owner)? {
            Summon::Present(id) => self.monsters.contains_key(id).then_some(id),
            Summon::Travelling { .. } => None,
        }
    }

    pub(crate) fn dismiss_summon(&mut self, owner: PlayerId) {
        if let Some(id) = self.summon_of(owner) {
            self.remove_monster(id);
        }
        if self.features.get_mut::<Summons>().remove(owner).is_some() {
            self.show_summon_health(owner);
        }
    }

    pub(crate) fn pack_summon(&mut self, owner: PlayerId) {
        if let Some(id) = self.summon_of(owner) {
            let monster = &self.monsters[id];
            let packed = Summon::Travelling { kind: monster.kind(), health: monster.health };
            self.features.get_mut::<Summons>().insert(owner, packed);
            self.remove_monster(id);
        }
    }

    pub(crate) fn unpack_summon(&mut self, owner: PlayerId) {
        match self.features.get::<Summons>().get(owner).copied() {
            Some(Summon::Travelling { kind, health }) => self.summon(owner, kind, health),
            // It went with an event's map.
            _ => self.dismiss_summon(owner),
        }
    }

    pub(crate) fn show_summon_health(&mut self, owner: PlayerId) {
        let percent = self
            .summon_of(owner)
            .map(|id| &self.monsters[id])
            .map_or(0, |monster| (u64::from(monster.health) * 100).div_ceil(monster.figures.health.into()));
        self.send(owner, ServerMessage::SummonHealth(percent as u8));
    }

    pub(crate) fn summon_was_hurt(&mut self, owner: PlayerId, attacker: Combatant) {
        self.show_summon_health(owner);
        if let Some(id) = self.summon_of(owner).filter(|id| !self.monsters[*id].is_alive()) {
            let killed = ServerMessage::Killed {
                victim: self.monsters[id].object(),
                killer: self.body_of(attacker).object,
            };
            self.show_others(Entity::Monster(id), killed);
            self.remove_from_grid(Entity::Monster(id));
            self.after(CORPSE_TIME, move |cx| cx.remove_monster(id));
            self.features.get_mut::<Summons>().remove(owner);
        }
    }

    /// It goes for what its owner last struck, or for what struck it, or for the nearest.
    pub(super) fn serve_owner(&mut self, id: MonsterId, owner: PlayerId) {
        let (monster, player) = (&self.monsters[id], &self.players[owner]);
        let distance = monster.tile().distance(player.tile());
        let chosen = [self.foe_of(owner), monster.target.and_then(Combatant::monster)];
        match self.find_prey_near(owner, chosen, LEASH) {
            _ if distance > LEFT_BEHIND => self.put_monster_near(id, self.tile_beside(&player.body)),
            Some(prey) if !self.instances[monster.instance()].is_safe(monster.tile()) => {
                self.attack_or_approach(id, Combatant::Monster(prey))
            }
            _ if distance > AT_HEEL => self.approach(id, player.tile(), AT_HEEL),
            _ => {}
        }
    }

    /// The first of `chosen` that the player could attack from this far, or else the nearest such creature.
    pub(crate) fn find_prey_near<const N: usize>(
        &self,
        id: PlayerId,
        chosen: [Option<MonsterId>; N],
        reach: u8,
    ) -> Option<MonsterId> {
        let player = &self.players[id];
        let is_quarry = |monster: &MonsterId| self.can_be_prey(id, *monster, reach);
        let in_view = player.view.entities().iter().filter_map(|entity| Combatant::of(*entity)?.monster());
        let creatures = in_view.filter(|monster| self.monsters[*monster].definition.behaviour.roams());
        let nearest = || {
            creatures
                .filter(is_quarry)
                .min_by_key(|monster| self.monsters[*monster].tile().distance(player.tile()))
        };
        chosen.into_iter().flatten().find(is_quarry).or_else(nearest)
    }

    pub(crate) fn can_be_prey(&self, id: PlayerId, monster: MonsterId, reach: u8) -> bool {
        self.players[id].view.contains(Entity::Monster(monster))
            && self.monsters[monster].can_be_hurt()
            && self.is_in_reach(id, Combatant::Monster(monster), reach)
    }
}
