//! A living monster or NPC.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{BuffId, MonsterKind, Name, ObjectId, ServerMessage, Tile};

use super::buffs::Buffs;
use super::combatant::Combatant;
use super::context::Ctx;
use super::effects::Effects;
use super::march::March;
use super::notices::Notice;
use super::player::Player;
use super::team::Team;
use crate::data::monsters::{Behaviour, Figures, MonsterDefinition};
use crate::kernel::{AccountId, InstanceId, MonsterId, PlayerId, SessionId};
use crate::seed::Chance;
use crate::space::{Body, Entity};

/// A blow with an animation of its own, which may strike several players.
#[derive(Debug, Clone, Copy, Default)]
pub struct SpecialAttack {
    /// The client's number for the animation.
    pub animation: u16,
    /// The blow also strikes the players within this many tiles. With 0 it strikes only the target.
    pub radius: u8,
    /// Whether the radius is measured from the monster instead of from its target.
    pub around_self: bool,
}

/// The chance of a [`SpecialAttack`] to stun each victim that it hurts. A stunned player can drink, but cannot walk,
/// fight or travel.
#[derive(Debug, Clone, Copy)]
pub struct Stun {
    /// The animation of the special attack that stuns.
    pub animation: u16,
    /// The chance for each victim.
    pub chance: Chance,
    /// How long the stun lasts.
    pub lasts: Duration,
}

/// When a monster fights.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Temper {
    /// The monster attacks the players that it sees.
    #[default]
    Hostile,
    /// The monster fights only after it has been struck.
    Provoked,
    /// The monster strikes what is in reach, and never leaves its tile.
    Rooted,
    /// The monster neither strikes nor wanders about.
    Passive,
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
    pub(crate) stuns: Box<[Stun]>,

    pub(crate) buffs: Buffs,
    /// The effects that a plugin shows on the monster.
    pub(crate) effects: Effects,
    /// The player who summoned the monster, if any.
    pub(crate) owner: Option<PlayerId>,
    /// The name under which clients show it as a summon, although it has no owner.
    pub(crate) summoner: Option<Name>,

    /// The tile that the monster last reserved for itself.
    pub(crate) held_tile: Tile,
    /// The tile around which the monster wanders.
    pub(crate) home: Tile,
    pub(crate) target: Option<Combatant>,
    /// Whether the monster has a timer running for its next decision. An ordinary monster has none while nobody sees
    /// it.
    pub(crate) awake: bool,
    pub(crate) temper: Temper,
    pub(crate) march: Option<Box<March>>,
    /// The only accounts that the monster fights, or `None` if it fights everyone.
    pub(crate) opponents: Option<Box<[AccountId]>>,
    /// The monster and the players of this team spare each other.
    pub(crate) team: Option<Team>,
    /// A blow at the monster wears a weapon like this many more blows.
    pub(crate) extra_wear: u16,
    /// The session that has put the monster on an ordinary map, if any.
    pub(crate) session: Option<SessionId>,
}

impl Monster {
    /// Returns the monster's kind.
    pub fn kind(&self) -> MonsterKind {
        self.definition.kind
    }

    /// Returns the id by which clients know the monster.
    pub fn object(&self) -> ObjectId {
        self.body.object
    }

    /// Returns the instance that the monster is in.
    pub fn instance(&self) -> InstanceId {
        self.body.instance
    }

    /// Returns the tile that the monster stands on now.
    pub fn tile(&self) -> Tile {
        self.body.tile
    }

    /// Returns the figures that the monster was spawned with.
    pub fn figures(&self) -> Figures {
        self.figures
    }

    /// Returns the life that the monster has left.
    pub fn health(&self) -> u32 {
        self.health
    }

    /// Returns whether the monster has any life left. A corpse stays in the world for two seconds.
    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    /// Returns whether the monster is alive, can be attacked and is not immune.
    pub fn can_be_hurt(&self) -> bool {
        self.is_alive() && !self.immune && self.definition.behaviour.can_be_attacked()
    }

    /// Returns whether the monster and this account's character may strike each other. See
    /// [`NewMonster::opponents`](crate::monsters::NewMonster::opponents).
    pub fn fights(&self, account: AccountId) -> bool {
        self.opponents.as_ref().is_none_or(|opponents| opponents.contains(&account))
    }

    /// Returns whether the monster and the player may strike each other. That also depends on their teams.
    pub fn is_foe_of(&self, player: &Player) -> bool {
        self.fights(player.character().account) && (self.team.is_none() || self.team != player.map_team)
    }

    /// Returns whether this is a trap that clients are not told of.
    pub(crate) fn is_hidden(&self) -> bool {
        self.definition.behaviour == Behaviour::HiddenTrap
    }

    /// Returns whether players can attack the monster: it is alive, nobody's summon, and of a kind that can be
    /// attacked.
    pub(crate) fn is_fair_game(&self) -> bool {
        self.is_alive() && self.owner.is_none() && self.definition.behaviour.can_be_attacked()
    }

    /// Returns the time that one straight step takes, given the monster's march and its buffs.
    pub(crate) fn step_time(&self) -> Duration {
        self.march
            .as_ref()
            .map_or(self.definition.step_time, |march| march.step_time)
            .div_f64(self.buffs.pace())
    }
}

impl Ctx {
    /// See [`World::monsters_in`](crate::World::monsters_in).
    pub(crate) fn monsters_in(&self, instance: InstanceId) -> impl Iterator<Item = (MonsterId, &Monster)> {
        let ids = self.instances.get(instance).into_iter().flat_map(|instance| instance.monsters.iter());
        ids.map(|id| (id, &self.monsters[id])).filter(|(_, monster)| monster.owner.is_none())
    }

    /// See [`World::show_at_monster`](crate::World::show_at_monster).
    pub(crate) fn show_at_monster(&mut self, id: MonsterId, message: ServerMessage) {
        self.show_others(Entity::Monster(id), message);
    }

    /// See [`World::set_immune`](crate::World::set_immune).
    pub(crate) fn set_immune(&mut self, id: MonsterId, immune: bool) {
        if let Some(monster) = self.monsters.get_mut(id) {
            monster.immune = immune;
        }
    }

    /// See [`World::set_monster_effect`](crate::World::set_monster_effect).
    pub(crate) fn set_monster_effect(&mut self, id: MonsterId, effect: BuffId, on: bool) {
        let Some(monster) = self.monsters.get_mut(id).filter(|monster| !monster.is_hidden()) else { return };
        if !monster.effects.set(effect, on) {
            return;
        }
        let message = ServerMessage::Buff { id: monster.object(), buff: effect, on };
        self.show_others(Entity::Monster(id), message);
    }

    /// See [`World::heal_monster`](crate::World::heal_monster).
    pub(crate) fn heal_monster(&mut self, id: MonsterId, amount: u32) {
        if let Some(monster) = self.monsters.get_mut(id).filter(|monster| monster.is_alive()) {
            monster.health = monster.health.saturating_add(amount).min(monster.figures.health);
        }
    }

    /// See [`World::provoke`](crate::World::provoke).
    pub(crate) fn provoke(&mut self, id: MonsterId, player: PlayerId) {
        if let Some(monster) = self.monsters.get_mut(id) {
            monster.target = Some(Combatant::Player(player));
        }
    }

    /// Makes the monster start taking decisions, if it attacks or marches and is not awake yet.
    pub(crate) fn wake(&mut self, id: MonsterId) {
        let monster = &mut self.monsters[id];
        let acts = monster.temper != Temper::Passive && monster.definition.behaviour.attacks();
        if !monster.awake && (acts || monster.march.is_some()) {
            monster.awake = true;
            self.notices.push_back(Notice::MonsterWoke(id));
        }
    }
}
