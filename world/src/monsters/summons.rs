//! The monster that an elf summons. It follows her from map to map, and its kills are hers.

use devias_protocol::{MonsterKind, ServerMessage};

use super::{MonsterId, NewMonster};
use crate::combat::{CORPSE_TIME, Combatant};
use crate::maps::Entity;
use crate::time::Timer;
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

impl World {
    pub(crate) fn summon(&mut self, owner: PlayerId, kind: MonsterKind, health: u32) {
        let body = &self.players[owner].body;
        let (instance, new) = (body.instance, NewMonster::new(kind, self.tile_beside(body), body.facing));
        let Some(id) = self.create_monster(instance, new) else { return };
        let monster = &mut self.monsters[id];
        (monster.owner, monster.health) = (Some(owner), monster.health.min(health));
        self.players[owner].summon = Some(Summon::Present(id));
        self.enter_view(Entity::Monster(id));
        self.show_summon_health(owner);
    }

    pub(crate) fn summon_of(&self, owner: PlayerId) -> Option<MonsterId> {
        match self.players[owner].summon? {
            Summon::Present(id) => self.monsters.contains_key(id).then_some(id),
            Summon::Travelling { .. } => None,
        }
    }

    pub(crate) fn dismiss_summon(&mut self, owner: PlayerId) {
        if let Some(id) = self.summon_of(owner) {
            self.remove_monster(id);
        }
        if self.players[owner].summon.take().is_some() {
            self.show_summon_health(owner);
        }
    }

    pub(crate) fn pack_summon(&mut self, owner: PlayerId) {
        if let Some(id) = self.summon_of(owner) {
            let monster = &self.monsters[id];
            self.players[owner].summon =
                Some(Summon::Travelling { kind: monster.kind(), health: monster.health });
            self.remove_monster(id);
        }
    }

    pub(crate) fn unpack_summon(&mut self, owner: PlayerId) {
        match self.players[owner].summon {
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
            self.unplace(Entity::Monster(id));
            self.after(CORPSE_TIME, Timer::RemoveCorpse(id));
            self.players[owner].summon = None;
        }
    }

    /// It goes for what its owner last struck, or for what struck it, or for the nearest.
    pub(super) fn serve_owner(&mut self, id: MonsterId, owner: PlayerId) {
        let (monster, player) = (&self.monsters[id], &self.players[owner]);
        let distance = monster.tile().distance(player.tile());
        let chosen = [player.foe, monster.target.and_then(Combatant::monster)];
        match self.quarry_near(owner, chosen, LEASH) {
            _ if distance > LEFT_BEHIND => self.put_monster_near(id, self.tile_beside(&player.body)),
            Some(prey) if !self.instances[monster.instance()].is_safe(monster.tile()) => {
                self.go_for(id, Combatant::Monster(prey))
            }
            _ if distance > AT_HEEL => self.approach(id, player.tile(), AT_HEEL),
            _ => {}
        }
    }

    /// The first of `chosen` that the player could attack from this far, or else the nearest such creature.
    pub(crate) fn quarry_near<const N: usize>(
        &self,
        id: PlayerId,
        chosen: [Option<MonsterId>; N],
        reach: u8,
    ) -> Option<MonsterId> {
        let player = &self.players[id];
        let is_quarry = |monster: &MonsterId| self.is_quarry(id, *monster, reach);
        let in_view = player.view.entities().iter().filter_map(|entity| Combatant::of(*entity)?.monster());
        let creatures = in_view.filter(|monster| self.monsters[*monster].definition.behaviour.roams());
        let nearest = || {
            creatures
                .filter(is_quarry)
                .min_by_key(|monster| self.monsters[*monster].tile().distance(player.tile()))
        };
        chosen.into_iter().flatten().find(is_quarry).or_else(nearest)
    }

    pub(crate) fn is_quarry(&self, id: PlayerId, monster: MonsterId, reach: u8) -> bool {
        self.players[id].view.contains(Entity::Monster(monster))
            && self.monsters[monster].can_be_hurt()
            && self.is_in_reach(id, Combatant::Monster(monster), reach)
    }
}
