//! A living monster or NPC, and its coming and going.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Direction, MapId, MonsterKind, ObjectId, Rect, Tile, Zen};
use rand::RngExt;

use super::{Behaviour, Figures, MonsterDefinition};
use crate::buffs::Buffs;
use crate::combat::{CORPSE_TIME, Combatant};
use crate::maps::{Body, Entity};
use crate::time::Timer;
use crate::{Chance, InstanceId, PlayerId, World};

slotmap::new_key_type! {
    /// One life of a monster or NPC. A respawn has a new id.
    pub struct MonsterId;
}

/// The line of a map's `spawns` that a standing monster comes from and returns to.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Post {
    pub map: MapId,
    pub spawn: usize,
}

/// What a kill leaves for the drop that follows it.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Spoils {
    pub killer: PlayerId,
    pub zen: Zen,
}

/// A blow with an animation of its own, which may strike several players.
#[derive(Debug, Clone, Copy, Default)]
pub struct SpecialAttack {
    pub animation: u16,
    pub radius: u8,
    /// Whether the radius is round the monster instead of its target.
    pub around_self: bool,
}

/// A monster for [`World::spawn_monster`]. It does not respawn.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewMonster {
    pub kind: MonsterKind,
    pub tile: Tile,
    pub facing: Direction,
    /// In place of those in `monsters.csv`.
    pub figures: Option<Figures>,
    /// Whether it drops what the drop table says.
    pub ordinary_loot: bool,
    pub special_attacks: Vec<SpecialAttack>,
    /// The share of its blows that are one of the special attacks.
    pub special_chance: Chance,
    /// It neither moves nor strikes by itself.
    pub is_passive: bool,
}

impl NewMonster {
    pub fn new(kind: MonsterKind, tile: Tile, facing: Direction) -> NewMonster {
        let (special_attacks, special_chance) = Default::default();
        NewMonster {
            kind,
            tile,
            facing,
            figures: None,
            ordinary_loot: true,
            special_attacks,
            special_chance,
            is_passive: false,
        }
    }
}

#[derive(Debug)]
pub struct Monster {
    pub(crate) definition: Arc<MonsterDefinition>,
    pub(crate) body: Body,
    pub(crate) figures: Figures,
    pub(crate) health: u32,
    pub(crate) immune: bool,
    pub(crate) ordinary_loot: bool,
    pub(crate) special_attacks: Box<[SpecialAttack]>,
    pub(crate) special_chance: Chance,
    pub(crate) post: Option<Post>,
    pub(crate) buffs: Buffs,
    /// Who summoned it.
    pub(crate) owner: Option<PlayerId>,
    pub(crate) spoils: Option<Spoils>,
    /// It strolls round this tile.
    pub(super) home: Tile,
    pub(crate) target: Option<Combatant>,
    /// Whether it has a timer running. It has none while nobody sees it.
    pub(super) awake: bool,
    pub(super) is_passive: bool,
}

impl Monster {
    pub fn kind(&self) -> MonsterKind {
        self.definition.kind
    }

    /// The id by which clients know it.
    pub fn object(&self) -> ObjectId {
        self.body.object
    }

    pub fn instance(&self) -> InstanceId {
        self.body.instance
    }

    pub fn tile(&self) -> Tile {
        self.body.tile
    }

    pub fn figures(&self) -> Figures {
        self.figures
    }

    pub fn health(&self) -> u32 {
        self.health
    }

    /// A corpse lies for a few seconds.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn can_be_hurt(&self) -> bool {
        self.is_alive() && !self.immune && self.definition.behaviour.can_be_attacked()
    }

    pub(crate) fn is_hidden(&self) -> bool {
        self.definition.behaviour == Behaviour::HiddenTrap
    }

    /// Whether players can attack it.
    pub(crate) fn is_fair_game(&self) -> bool {
        self.is_alive() && self.owner.is_none() && self.definition.behaviour.can_be_attacked()
    }

    pub(crate) fn step_time(&self) -> Duration {
        self.definition.step_time.div_f64(self.buffs.pace())
    }
}

impl World {
    pub fn monster(&self, id: MonsterId) -> Option<&Monster> {
        self.monsters.get(id)
    }

    /// The monsters and NPCs of an instance, corpses included, but not what players have summoned.
    pub fn monsters_in(&self, instance: InstanceId) -> impl Iterator<Item = (MonsterId, &Monster)> {
        let ids = self.instances.get(instance).into_iter().flat_map(|instance| instance.monsters.iter());
        ids.map(|id| (id, &self.monsters[id])).filter(|(_, monster)| monster.owner.is_none())
    }

    /// `None` if there is no such kind or instance, or the instance has no id left.
    pub fn spawn_monster(&mut self, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
        let id = self.create_monster(instance, new)?;
        self.enter_view(Entity::Monster(id));
        Some(id)
    }

    pub(super) fn create_monster(&mut self, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
        let definition = self.data.monsters.get(new.kind)?.clone();
        let ids = self
            .instances
            .get_mut(instance)
            .map(|instance| &mut instance.monsters)
            .filter(|ids| !ids.is_full())?;
        let mut figures = new.figures.unwrap_or(definition.figures);
        figures.health = figures.health.max(1);
        Some(self.monsters.insert_with_key(|id| Monster {
            definition,
            body: Body::new(ObjectId(ids.insert(id).unwrap_or_default()), instance, new.tile, new.facing),
            figures,
            health: figures.health,
            immune: false,
            ordinary_loot: new.ordinary_loot,
            special_attacks: new.special_attacks.into(),
            special_chance: new.special_chance,
            post: None,
            spoils: None,
            buffs: Buffs::default(),
            owner: None,
            home: new.tile,
            target: None,
            awake: false,
            is_passive: new.is_passive,
        }))
    }

    pub(crate) fn fill_post(&mut self, post: Post) {
        let Some(spawn) = self.data.maps.get(post.map).map(|map| map.spawns[post.spawn]) else { return };
        let instance = self.standing_maps[&post.map];
        let (map, centre) = (&self.instances[instance], spawn.area.centre());
        let roams =
            self.data.monsters.get(spawn.monster).is_some_and(|kind| kind.behaviour == Behaviour::Monster);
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

    /// Takes it away without a death, a drop or a respawn.
    pub fn remove_monster(&mut self, id: MonsterId) {
        self.vanish(Entity::Monster(id));
        if let Some(monster) = self.monsters.remove(id) {
            self.instances[monster.instance()].monsters.remove(monster.object().0);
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

    /// Blows at an immune monster miss.
    pub fn set_immune(&mut self, id: MonsterId, immune: bool) {
        if let Some(monster) = self.monsters.get_mut(id) {
            monster.immune = immune;
        }
    }

    pub fn heal_monster(&mut self, id: MonsterId, amount: u32) {
        if let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) {
            monster.health = monster.health.saturating_add(amount).min(monster.figures.health);
        }
    }

    /// Makes it go after this player, as a blow from that player would.
    pub fn provoke(&mut self, id: MonsterId, player: PlayerId) {
        if let Some(monster) = self.monsters.get_mut(id) {
            monster.target = Some(Combatant::Player(player));
        }
    }
}
