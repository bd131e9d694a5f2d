//! A living monster or NPC, and its coming and going.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Direction, MonsterKind, ObjectId, ServerMessage, Tile, Zen};

use super::{Behaviour, Figures, March, MonsterDefinition};
use crate::buffs::Buffs;
use crate::combat::{CORPSE_TIME, Combatant};
use crate::maps::{Body, Entity};
use crate::{Chance, InstanceId, PlayerId, World};

slotmap::new_key_type! {
    /// One life of a monster or NPC. A respawn has a new id.
    pub struct MonsterId;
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
    /// The client's number.
    pub animation: u16,
    /// 0 strikes the target alone.
    pub radius: u8,
    /// Whether the radius is round the monster instead of its target.
    pub around_self: bool,
}

/// When a monster fights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Temper {
    /// It goes for the players that it sees.
    #[default]
    Hostile,
    /// Only once it has been struck.
    Provoked,
    /// It strikes what is in reach, and never leaves its tile.
    Rooted,
    /// It neither strikes nor strolls.
    Passive,
}

/// A monster for [`World::spawn_monster`]. It does not respawn.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct NewMonster {
    /// What it is.
    pub kind: MonsterKind,
    /// Where it appears. One that roams appears beside that tile if another monster is there.
    pub tile: Tile,
    /// At first.
    pub facing: Direction,
    /// In place of those in `monsters.csv`.
    pub figures: Option<Figures>,
    /// Whether it drops what the drop table says.
    pub ordinary_loot: bool,
    /// One is drawn for each special blow.
    pub special_attacks: Vec<SpecialAttack>,
    /// The share of its blows that are one of the special attacks.
    pub special_chance: Chance,
    /// When it fights.
    pub temper: Temper,
    /// If it is not to start with all its life.
    pub health: Option<u32>,
    /// The way that it walks when it is not fighting, whether or not anyone sees it.
    pub march: Option<March>,
}

impl NewMonster {
    /// As `monsters.csv` has it.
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
            temper: Temper::Hostile,
            health: None,
            march: None,
        }
    }
}

/// A monster or NPC on a map.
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

    pub(crate) buffs: Buffs,
    /// Who summoned it.
    pub(crate) owner: Option<PlayerId>,

    /// The tile that it last kept other monsters off.
    pub(super) held_tile: Tile,
    /// It strolls round this tile.
    pub(super) home: Tile,
    pub(crate) target: Option<Combatant>,
    /// Whether it has a timer running. It has none while nobody sees it.
    pub(super) awake: bool,
    pub(super) temper: Temper,
    pub(crate) march: Option<Box<March>>,
}

impl Monster {
    /// What it is.
    pub fn kind(&self) -> MonsterKind {
        self.definition.kind
    }

    /// The id by which clients know it.
    pub fn object(&self) -> ObjectId {
        self.body.object
    }

    /// The map that it is on.
    pub fn instance(&self) -> InstanceId {
        self.body.instance
    }

    /// Where it is now.
    pub fn tile(&self) -> Tile {
        self.body.tile
    }

    /// As it was spawned with.
    pub fn figures(&self) -> Figures {
        self.figures
    }

    /// What is left.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// A corpse lies for a few seconds.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Whether it is alive, can be attacked and is not immune.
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
        self.march
            .as_ref()
            .map_or(self.definition.step_time, |march| march.step_time)
            .div_f64(self.buffs.pace())
    }
}

impl World {
    /// `None` once it has gone, which for the dead is after two seconds.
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
        if self.monsters[id].march.is_some() {
            self.wake(id);
            self.march_on(id);
        }
        Some(id)
    }

    pub(super) fn create_monster(&mut self, instance: InstanceId, new: NewMonster) -> Option<MonsterId> {
        let definition = self.data_in(instance).monsters.get(new.kind)?.clone();
        let ids = self
            .instances
            .get_mut(instance)
            .map(|instance| &mut instance.monsters)
            .filter(|ids| !ids.is_full())?;
        let mut figures = new.figures.unwrap_or(definition.figures);
        figures.health = figures.health.max(1);
        let id = self.monsters.insert_with_key(|id| Monster {
            definition,
            body: Body::new(ObjectId(ids.insert(id).unwrap_or_default()), instance, new.tile, new.facing),
            figures,
            health: new.health.map_or(figures.health, |health| health.clamp(1, figures.health)),
            immune: false,
            ordinary_loot: new.ordinary_loot,
            special_attacks: new.special_attacks.into(),
            special_chance: new.special_chance,

            held_tile: new.tile,
            buffs: Buffs::default(),
            owner: None,
            home: new.tile,
            target: None,
            awake: false,
            temper: new.temper,
            march: new.march.map(Box::new),
        });
        self.monsters[id].body.tile = self.room_near(id, new.tile);
        self.hold_tile(id);
        Some(id)
    }

    /// Takes it away without a death, a drop or a respawn.
    pub fn remove_monster(&mut self, id: MonsterId) {
        self.release_tile(id);
        self.remove_from_map(Entity::Monster(id));
        if let Some(monster) = self.monsters.remove(id) {
            self.instances[monster.instance()].monsters.remove(monster.object().0);
        }
    }

    /// It dies by nobody's hand, and leaves no experience and no drop.
    pub fn destroy_monster(&mut self, id: MonsterId) {
        let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) else { return };
        monster.health = 0;
        let killed = ServerMessage::Killed { victim: monster.object(), killer: monster.object() };
        self.show_others(Entity::Monster(id), killed);
        self.remove_from_grid(Entity::Monster(id));
        self.after(CORPSE_TIME, move |cx| cx.remove_monster(id));
    }

    /// Sends a message to the players who see the monster. Clients must not hear of one that they do not know.
    pub fn show_at_monster(&mut self, id: MonsterId, message: ServerMessage) {
        self.show_others(Entity::Monster(id), message);
    }

    /// Blows at an immune monster miss.
    pub fn set_immune(&mut self, id: MonsterId, immune: bool) {
        if let Some(monster) = self.monsters.get_mut(id) {
            monster.immune = immune;
        }
    }

    /// Up to its full life.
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
