//! Going from map to map: gates, warps, and the handshake with the client.

use devias_protocol::{Direction, GateId, MapId, ServerMessage, Tile};

use super::instance::Instance;
use super::{Body, Entity};
use crate::characters::{Action, Character, Presence};
use crate::mini_games::SessionEvent;
use crate::{Attempt, InstanceId, Leaving, PlayerId, Text, World, text};

/// A client asks for a gate a little before it stands on it.
const GATE_REACH: u8 = 3;

impl World {
    /// Moves a player to a tile of any instance, without any checks. Leaving a mini-game's map leaves the game.
    pub fn teleport(&mut self, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
        if self.players.get(id).is_none() || !self.instances.contains_key(instance) {
            return;
        }
        if self.players[id].is_dead() {
            // Only a respawn brings a client's character back to life.
            self.respawn_at(id, instance, tile, facing);
        }
        self.depart(id, instance, tile, facing);
        self.send(id, ServerMessage::MapChanged { map: self.instances[instance].map, at: tile, facing });
    }

    /// Moves a player to an arrival area, staying in its instance if the area is on the same map.
    pub fn teleport_to_gate(&mut self, id: PlayerId, gate: GateId) {
        let Some(current) = self.players.get(id).map(|player| player.instance()) else { return };
        let (instance, tile) = self.arrival_place(gate, Some(current));
        self.teleport(id, instance, tile, self.data.maps.arrival(gate).facing);
    }

    /// Takes a player to a tile of a standing map, if the rules that all travel shares allow it.
    pub fn travel(&mut self, id: PlayerId, map: MapId, tile: Tile) -> Result<(), Text> {
        let instance = self.players.get(id).and(self.standing_instance(map)).ok_or(text!("core.not_now"))?;
        self.check_travel_to_map(id, map, 0)?;
        let tile = self.instances[instance].nearest_walkable(tile, 8).unwrap_or(tile);
        self.teleport(id, instance, tile, self.players[id].body.facing);
        Ok(())
    }

    /// Takes the player out of where it is. It is nowhere to be seen until it [arrives](Self::arrive).
    pub(crate) fn depart(&mut self, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
        self.close_window(id);
        self.interrupt(id);
        self.pack_summon(id);
        self.leave_view(id);
        let player = &mut self.players[id];
        let left = std::mem::replace(&mut player.body.instance, instance);
        (player.body.tile, player.body.facing, player.presence) = (tile, facing, Presence::Travelling);
        if left != instance {
            if player.session.is_some() && self.instances[left].session == player.session {
                self.leave_session(id, Leaving::LeftTheMap);
            }
            self.instances[instance].players.push(id);
            self.leave_instance(id, left);
            self.end_inspection_unless_of(id, instance);
            // Speed depends on the map.
            self.recalculate(id);
        }
    }

    pub(crate) fn arrive(&mut self, id: PlayerId) {
        let player = &mut self.players[id];
        if std::mem::take(&mut player.is_redrawing) && player.can_act() {
            let Body { instance, tile, facing, .. } = player.body;
            self.depart(id, instance, tile, facing);
        }
        if self.players[id].presence != Presence::Travelling {
            return;
        }
        self.players[id].presence = Presence::Alive;
        // A client keeps changed tiles across a move within a map, so shut barriers are sent as well as open ones.
        for patch in self.instances[self.players[id].instance()].patches.clone() {
            self.send(id, patch.message());
        }
        self.enter_view(Entity::Player(id));
        self.look_around(id);
        // A client draws its own character by itself, and knows nothing of rings' shapes.
        if self.players[id].shape().is_some() {
            for message in self.appearances(&[Entity::Player(id)], false) {
                self.send(id, message);
            }
        }
        self.unpack_summon(id);
        if let Some(session) = self.players[id].session {
            self.notify_session(session, SessionEvent::Arrived(id));
        }
        self.watch_gear(id);
    }

    /// A walkable tile of an arrival area, in `preferred` if that is an instance of its map.
    pub(crate) fn arrival_place(
        &mut self,
        gate: GateId,
        preferred: Option<InstanceId>,
    ) -> (InstanceId, Tile) {
        let arrival = self.data.maps.arrival(gate);
        let id = preferred
            .filter(|id| self.instances[*id].map == arrival.map)
            .unwrap_or(self.standing_maps[&arrival.map]);
        let (instance, centre) = (&self.instances[id], arrival.area.centre());
        let tile = instance.random_tile(arrival.area, &mut self.rng, Instance::is_walkable);
        (id, tile.or_else(|| instance.nearest_walkable(centre, 32)).unwrap_or(centre))
    }

    /// Where a character comes back into the world: where it left, if it can still stand there.
    pub(crate) fn place_of_return(&mut self, character: &Character, was_dead: bool) -> (InstanceId, Tile) {
        let gate = match self.data.maps.get(character.map) {
            Some(map) if map.event_only || was_dead => map.respawn_gate,
            Some(map) => {
                let instance = self.standing_maps[&map.id];
                match self.instances[instance].nearest_walkable(character.tile, 1) {
                    Some(tile) => return (instance, tile),
                    None => map.respawn_gate,
                }
            }
            None => self.data.classes.get(character.class).map(|class| class.home_gate).unwrap_or_default(),
        };
        self.arrival_place(gate, None)
    }

    pub(crate) fn enter_gate(&mut self, id: PlayerId, gate: GateId) {
        let allowed =
            self.check_gate(id, gate).and_then(|to| self.ask_mini_game_about_gate(id, gate).map(|()| to));
        match allowed {
            Ok(to) => {
                self.teleport_to_gate(id, to);
                if let Some(session) = self.players[id].session {
                    self.notify_session(session, SessionEvent::PassedGate(id, gate));
                }
            }
            Err(reason) => {
                self.put_beside_gate(id);
                self.tell(id, reason);
            }
        }
    }

    fn check_gate(&self, id: PlayerId, number: GateId) -> Result<GateId, Text> {
        let player = &self.players[id];
        let gates =
            self.data.maps.get(self.instances[player.instance()].map).map_or(&[][..], |map| &map.gates);
        let gate = *gates.iter().find(|gate| gate.id == number).ok_or(text!("core.not_available"))?;
        if !player.body.likely_tiles().any(|tile| gate.area.distance(tile) <= GATE_REACH) {
            return Err(text!("core.too_far"));
        }
        self.check_travel(id, gate.to, gate.level)?;

        Ok(gate.to)
    }

    /// A client that asked for a gate stays frozen until a full map change, and would ask again inside the gate.
    pub(crate) fn put_beside_gate(&mut self, id: PlayerId) {
        if self.players[id].is_dead() {
            self.revive(id);
        }
        let body = &self.players[id].body;
        let (instance, map) = (body.instance, &self.instances[body.instance]);
        let gates = self.data.maps.get(map.map).map_or(&[][..], |map| &map.gates);
        let outside =
            map.nearest_reachable(body.tile, 10, |tile| gates.iter().all(|gate| !gate.area.contains(tile)));
        let (map, at, facing) = (map.map, outside.unwrap_or(body.tile), body.facing);
        if !self.players[id].can_act() {
            return self.teleport(id, instance, at, facing);
        }
        // It stays in sight and reach meanwhile, or any refused gate would be a way out of a fight.
        self.close_window(id);
        self.put_at(Entity::Player(id), at);
        self.players[id].is_redrawing = true;
        self.send(id, ServerMessage::MapChanged { map, at, facing });
    }

    pub(crate) fn warp(&mut self, id: PlayerId, index: u16) {
        if let Err(reason) = self.try_warp(id, index) {
            self.tell(id, reason);
        }
    }

    /// The move list, by the rules that the client applies to it.
    pub(crate) fn try_warp(&mut self, id: PlayerId, index: u16) -> Result<(), Text> {
        let warp = self.data.maps.warps.get(&index).cloned().ok_or(text!("core.not_available"))?;
        if self.is_outlaw(id) {
            return Err(text!("core.outlaws_cannot_warp"));
        }
        self.check_travel(id, warp.to, warp.level)?;
        self.charge_zen(id, warp.fee)?;
        self.teleport_to_standing_map(id, warp.to);
        Ok(())
    }

    /// As [`teleport_to_gate`](Self::teleport_to_gate), but never within a mini-game's instance.
    pub(crate) fn teleport_to_standing_map(&mut self, id: PlayerId, gate: GateId) {
        let (instance, tile) = self.arrival_place(gate, None);
        self.teleport(id, instance, tile, self.data.maps.arrival(gate).facing);
    }

    /// The town of the map that the player is on.
    pub(crate) fn town_gate(&self, id: PlayerId) -> GateId {
        let map = self.data.maps.get(self.instances[self.players[id].instance()].map);
        map.map(|map| map.respawn_gate).unwrap_or_default()
    }

    pub(crate) fn check_way_to_town(&self, id: PlayerId) -> Result<GateId, Text> {
        self.check_travel(id, self.town_gate(id), 0).map(|()| self.town_gate(id))
    }

    pub(crate) fn check_travel(&self, id: PlayerId, to: GateId, level: u16) -> Result<(), Text> {
        self.check_travel_to_map(id, self.data.maps.arrival(to).map, level)
    }

    /// The rules that every way of travelling shares.
    pub(crate) fn check_travel_to_map(&self, id: PlayerId, map: MapId, level: u16) -> Result<(), Text> {
        let player = &self.players[id];
        player.check(Action::Travel)?;
        let level =
            self.data.classes.get(player.character().class).map_or(level, |class| class.gate_level(level));
        if player.level() < level {
            return Err(text!("core.level_needed", level = level));
        }
        self.check_gear_for(id, map)?;
        self.check_vetoes(Attempt::Travel { player: id, to: map })
    }
}
