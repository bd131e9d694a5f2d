//! Players and monsters as the two sides of a blow.

use devias_protocol::ObjectId;

use super::context::Ctx;
use crate::kernel::{MonsterId, PlayerId};
use crate::space::{Body, Entity};

/// A player or a monster that deals or takes a blow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Combatant {
    Player(PlayerId),
    Monster(MonsterId),
}

impl Combatant {
    /// Returns the entity as a combatant, or `None` if it is a drop.
    pub fn of(entity: Entity) -> Option<Combatant> {
        match entity {
            Entity::Player(id) => Some(Self::Player(id)),
            Entity::Monster(id) => Some(Self::Monster(id)),
            Entity::Drop(_) => None,
        }
    }

    /// Returns the player's id, or `None` for a monster.
    pub fn player(self) -> Option<PlayerId> {
        Entity::from(self).player()
    }

    /// Returns the monster's id, or `None` for a player.
    pub fn monster(self) -> Option<MonsterId> {
        if let Self::Monster(id) = self { Some(id) } else { None }
    }
}

impl From<Combatant> for Entity {
    fn from(combatant: Combatant) -> Entity {
        match combatant {
            Combatant::Player(id) => Entity::Player(id),
            Combatant::Monster(id) => Entity::Monster(id),
        }
    }
}

impl Ctx {
    /// Returns whom a client means by an id, or `None` if that is neither the player itself nor in its view.
    pub(crate) fn seen_by(&self, id: PlayerId, object: ObjectId) -> Option<Combatant> {
        let player = &self.players[id];
        let monster = self.instances[player.instance()].monsters.get(object.0).map(Combatant::Monster);
        let other = || self.accounts.player_of_object(object).or_else(|| self.hunter_seen_by(id, object));
        let found = monster.or_else(|| other().map(Combatant::Player))?;
        (found == Combatant::Player(id) || player.view.contains(found.into())).then_some(found)
    }

    /// Returns the offline hunter with this id, if that is the player itself or in its view. A hunter has no
    /// connection by which to find it.
    fn hunter_seen_by(&self, id: PlayerId, object: ObjectId) -> Option<PlayerId> {
        self.accounts.objects.get(object.0)?;
        let in_view = self.players[id].view.entities().iter().filter_map(|entity| entity.player());
        let mut players = std::iter::once(id).chain(in_view);
        players.find(|other| self.players[*other].hunts_offline && self.players[*other].object() == object)
    }

    /// Returns the combatant's body. Panics if the combatant is gone.
    pub(crate) fn body_of(&self, combatant: Combatant) -> &Body {
        match combatant {
            Combatant::Player(id) => &self.players[id].body,
            Combatant::Monster(id) => &self.monsters[id].body,
        }
    }

    /// Returns the life that the combatant has left, or 0 if it is gone.
    pub(crate) fn health_of(&self, combatant: Combatant) -> u32 {
        match combatant {
            Combatant::Player(id) => {
                self.players.get(id).map_or(0, |player| player.character().vitals.health)
            }
            Combatant::Monster(id) => self.monsters.get(id).map_or(0, |monster| monster.health),
        }
    }

    /// Returns the combatant's level. Panics if the combatant is gone.
    pub(crate) fn level_of(&self, combatant: Combatant) -> u16 {
        match combatant {
            Combatant::Player(id) => self.players[id].level(),
            Combatant::Monster(id) => self.monsters[id].figures.level,
        }
    }

    /// Returns whether the combatant still exists, and a blow could hurt it now.
    pub(crate) fn can_be_hurt(&self, combatant: Combatant) -> bool {
        match combatant {
            Combatant::Player(id) => self.players.get(id).is_some() && self.is_exposed(id),
            Combatant::Monster(id) => self.monsters.get(id).is_some_and(|monster| monster.can_be_hurt()),
        }
    }

    /// Returns whether the player is alive, on its map, outside safe zones, and no spectator.
    pub(crate) fn is_exposed(&self, id: PlayerId) -> bool {
        self.players[id].can_act() && !self.players[id].is_spectator && !self.is_in_safe_zone(id)
    }
}
