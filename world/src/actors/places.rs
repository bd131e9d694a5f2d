//! Questions about where someone is.

use devias_protocol::{MapId, Rect, Tile};

use super::context::Ctx;
use crate::kernel::{InstanceId, PlayerId};
use crate::space::{Body, Entity, Instance};

impl Ctx {
    /// Returns an entity's body, or `None` if the entity is gone.
    pub(crate) fn body(&self, entity: Entity) -> Option<&Body> {
        match entity {
            Entity::Player(id) => self.players.get(id).map(|player| &player.body),
            Entity::Monster(id) => self.monsters.get(id).map(|monster| &monster.body),
            Entity::Drop(id) => self.ground.get(id).map(|drop| &drop.body),
        }
    }

    /// Returns an entity's body for changing, or `None` if the entity is gone.
    pub(crate) fn body_mut(&mut self, entity: Entity) -> Option<&mut Body> {
        match entity {
            Entity::Player(id) => self.players.get_mut(id).map(|player| &mut player.body),
            Entity::Monster(id) => self.monsters.get_mut(id).map(|monster| &mut monster.body),
            Entity::Drop(id) => self.ground.get_mut(id).map(|drop| &mut drop.body),
        }
    }

    /// See [`World::standing_instance`](crate::World::standing_instance).
    pub(crate) fn standing_instance(&self, map: MapId) -> Option<InstanceId> {
        self.standing_maps.get(&map).copied()
    }

    /// See [`World::players_in`](crate::World::players_in).
    pub(crate) fn players_in(&self, instance: InstanceId) -> Vec<PlayerId> {
        self.instances.get(instance).map_or_else(Vec::new, |instance| instance.players.clone())
    }

    /// See [`World::map_of`](crate::World::map_of).
    pub(crate) fn map_of(&self, instance: InstanceId) -> Option<MapId> {
        self.instances.get(instance).map(|instance| instance.map)
    }

    /// See [`World::is_walkable`](crate::World::is_walkable).
    pub(crate) fn is_walkable(&self, instance: InstanceId, tile: Tile) -> bool {
        self.instances.get(instance).is_some_and(|instance| instance.is_walkable(tile))
    }

    /// See [`World::random_walkable`](crate::World::random_walkable).
    pub(crate) fn random_walkable(&mut self, instance: InstanceId, area: Rect) -> Option<Tile> {
        self.instances.get(instance)?.random_tile(area, &mut self.rng, Instance::is_walkable)
    }

    /// Returns whether players swim on this instance's map.
    pub(crate) fn is_underwater(&self, instance: InstanceId) -> bool {
        self.data.maps.get(self.instances[instance].map).is_some_and(|map| map.underwater)
    }

    /// See [`World::is_in_safe_zone`](crate::World::is_in_safe_zone).
    pub(crate) fn is_in_safe_zone(&self, id: PlayerId) -> bool {
        self.players.get(id).is_some_and(|player| {
            // Its safe zone may have been suspended since, and nobody is there to walk away.
            let is_offline_keeper = player.is_away() && player.store().is_some();
            is_offline_keeper || self.instances[player.instance()].is_safe(player.tile())
        })
    }

    /// Returns the map that the player is on.
    pub(crate) fn map_under(&self, id: PlayerId) -> MapId {
        self.instances[self.players[id].instance()].map
    }

    /// Returns whether the player is on a [solitary](crate::maps::MapDefinition::solitary) map.
    pub(crate) fn must_be_alone(&self, id: PlayerId) -> bool {
        self.data.maps.get(self.map_under(id)).is_some_and(|map| map.solitary)
    }

    /// See [`World::way_between`](crate::World::way_between).
    pub(crate) fn way_between(&self, instance: InstanceId, from: Tile, to: Tile) -> Option<Vec<Tile>> {
        Some(
            self.instances
                .get(instance)?
                .monster_path(from, to, 0, Instance::is_walkable, |_| true)?
                .to_vec(),
        )
    }

    /// Returns a walkable tile next to a body, or the body's own tile if there is none.
    pub(crate) fn tile_beside(&self, body: &Body) -> Tile {
        self.instances[body.instance]
            .nearest_reachable(body.tile, 1, |tile| tile != body.tile)
            .unwrap_or(body.tile)
    }
}
