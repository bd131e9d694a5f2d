//! Going from map to map: gates, warps, and the handshake with the client.

use devias_protocol::{Direction, GateId, MapId, ServerMessage, Tile};

use crate::actors::{Action, Ctx, Event, Leaving, Presence, SessionEvent};
use crate::features::vetoes::Attempt;
use crate::features::{instances, known_gens, map_gear, respawn_places, summons, vetoes, windows};
use crate::kernel::texts::Text;
use crate::kernel::{InstanceId, PlayerId};
use crate::ledger::Character;
use crate::space::{Body, Entity, Instance};
use crate::text;

/// A client asks for a gate a little before it stands on it.
const GATE_REACH: u8 = 3;

/// See [`World::teleport`](crate::World::teleport).
pub(crate) fn teleport(cx: &mut Ctx, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
    if cx.players.get(id).is_none() || !cx.instances.contains_key(instance) {
        return;
    }
    if cx.players[id].is_dead() {
        // Only a respawn brings a client's character back to life.
        respawn_at(cx, id, instance, tile, facing);
    }
    depart(cx, id, instance, tile, facing);
    cx.send(id, ServerMessage::MapChanged { map: cx.instances[instance].map, at: tile, facing });
}

/// See [`World::teleport_to_gate`](crate::World::teleport_to_gate).
pub(crate) fn teleport_to_gate(cx: &mut Ctx, id: PlayerId, gate: GateId) {
    let Some(current) = cx.players.get(id).map(|player| player.instance()) else { return };
    let (instance, tile) = arrival_place(cx, gate, Some(current));
    teleport(cx, id, instance, tile, cx.data.maps.arrival(gate).facing);
}

/// See [`World::travel`](crate::World::travel).
pub(crate) fn travel(cx: &mut Ctx, id: PlayerId, map: MapId, tile: Tile) -> Result<(), Text> {
    let instance = cx.players.get(id).and(cx.standing_instance(map)).ok_or(text!("core.not_now"))?;
    check_travel_to_map(cx, id, map, 0)?;
    let tile = cx.instances[instance].nearest_walkable(tile, 8).unwrap_or(tile);
    teleport(cx, id, instance, tile, cx.players[id].body.facing);
    Ok(())
}

/// Takes the player off its map, and gives it its new place. Nobody sees it until it arrives. The caller tells the
/// client.
pub(crate) fn depart(cx: &mut Ctx, id: PlayerId, instance: InstanceId, tile: Tile, facing: Direction) {
    windows::close_window(cx, id);
    cx.interrupt(id);
    summons::pack_summon(cx, id);
    cx.leave_view(id);
    if cx.players[id].instance() != instance {
        cx.end_looks(id);
    }
    let player = &mut cx.players[id];
    let left = std::mem::replace(&mut player.body.instance, instance);
    player.body.tile = tile;
    player.body.facing = facing;
    player.presence = Presence::Travelling;
    if left != instance {
        player.map_team = None;
        if player.venue == Some(left) {
            cx.leave_session(id, Leaving::LeftTheMap);
        }
        cx.instances[instance].players.push(id);
        instances::leave_instance(cx, id, left);
        map_gear::end_inspection_unless_of(cx, id, instance);
        // Speed depends on the map.
        cx.recalculate(id);
    }
}

/// Puts a player whose client has loaded the map into view, and shows it its surroundings. It does nothing if the
/// player was neither travelling nor reloading its map, or has no client.
pub(crate) fn arrive(cx: &mut Ctx, id: PlayerId) {
    if cx.players[id].is_away() {
        return;
    }
    let player = &mut cx.players[id];
    if std::mem::take(&mut player.is_redrawing) && player.can_act() {
        let Body { instance, tile, facing, .. } = player.body;
        depart(cx, id, instance, tile, facing);
    }
    if cx.players[id].presence != Presence::Travelling {
        return;
    }
    cx.players[id].presence = Presence::Alive;
    // A client keeps changed tiles across a move within a map, so shut barriers are sent as well as open ones.
    for patch in cx.instances[cx.players[id].instance()].patches.clone() {
        cx.send(id, patch.message());
    }
    cx.enter_view(Entity::Player(id));
    cx.look_around(id);
    // A client draws its own character by itself, and knows nothing of rings' shapes.
    if cx.players[id].shape().is_some() {
        for message in cx.appearances(&[Entity::Player(id)], false) {
            cx.send(id, message);
        }
    } else {
        for message in cx.effects_on(id) {
            cx.send(id, message);
        }
    }
    summons::unpack_summon(cx, id);
    if let Some(session) = cx.players[id].session {
        cx.notify_session(session, SessionEvent::Arrived(id));
    }
    cx.notify(Event::Arrived(id));
    cx.watch_gear(id);
}

/// Picks a walkable tile of a gate's arrival area. The instance is `preferred` if that is of the area's map, and
/// otherwise the standing one.
pub(crate) fn arrival_place(cx: &mut Ctx, gate: GateId, preferred: Option<InstanceId>) -> (InstanceId, Tile) {
    let arrival = cx.data.maps.arrival(gate);
    let id =
        preferred.filter(|id| cx.instances[*id].map == arrival.map).unwrap_or(cx.standing_maps[&arrival.map]);
    let instance = &cx.instances[id];
    let centre = arrival.area.centre();
    let tile = instance.random_tile(arrival.area, &mut cx.rng, Instance::is_walkable);
    (id, tile.or_else(|| instance.nearest_walkable(centre, 32)).unwrap_or(centre))
}

/// Returns where a character comes back into the world. That is where it left, unless it was dead, was on an event's
/// map, or can no longer stand there.
pub(crate) fn place_of_return(cx: &mut Ctx, character: &Character, was_dead: bool) -> (InstanceId, Tile) {
    let gate = match cx.data.maps.get(character.map) {
        Some(map) if map.event_only || was_dead => map.respawn_gate,
        Some(map) => {
            let instance = cx.standing_maps[&map.id];
            match cx.instances[instance].nearest_walkable(character.tile, 1) {
                Some(tile) => return (instance, tile),
                None => map.respawn_gate,
            }
        }
        None => cx.data.classes.get(character.class).map(|class| class.home_gate).unwrap_or_default(),
    };
    arrival_place(cx, gate, None)
}

/// Returns the arrival that a gate leads to. Fails if the player's map has no such gate, if the player is too far from
/// it, or if the rules of travel forbid it.
pub(crate) fn check_gate(cx: &Ctx, id: PlayerId, number: GateId) -> Result<GateId, Text> {
    let player = &cx.players[id];
    let gates = cx.data.maps.get(cx.instances[player.instance()].map).map_or(&[][..], |map| &map.gates);
    let gate = *gates.iter().find(|gate| gate.id == number).ok_or(text!("core.not_available"))?;
    if !player.body.likely_tiles().any(|tile| gate.area.distance(tile) <= GATE_REACH) {
        return Err(text!("core.too_far"));
    }
    check_travel(cx, id, gate.to, gate.level)?;
    vetoes::check_vetoes(cx, Attempt::PassGate { player: id, gate: number })?;

    Ok(gate.to)
}

/// Answers a refused gate by moving the player out of it. A client that asked for a gate stays frozen until a full map
/// change, and would ask again if it stood inside the gate.
pub(crate) fn put_beside_gate(cx: &mut Ctx, id: PlayerId) {
    if cx.players[id].is_dead() {
        revive(cx, id);
    }
    let body = &cx.players[id].body;
    let instance = body.instance;
    let map = &cx.instances[body.instance];
    let gates = cx.data.maps.get(map.map).map_or(&[][..], |map| &map.gates);
    let outside =
        map.nearest_reachable(body.tile, 10, |tile| gates.iter().all(|gate| !gate.area.contains(tile)));
    let map = map.map;
    let at = outside.unwrap_or(body.tile);
    let facing = body.facing;
    if !cx.players[id].can_act() {
        return teleport(cx, id, instance, at, facing);
    }
    // The player stays in sight and in reach meanwhile, or any refused gate would be a way out of a fight.
    windows::close_window(cx, id);
    cx.put_at(Entity::Player(id), at);
    cx.players[id].is_redrawing = true;
    cx.send(id, ServerMessage::MapChanged { map, at, facing });
}

/// Warps the player to an entry of the move list, or tells it why not.
pub(crate) fn warp(cx: &mut Ctx, id: PlayerId, index: u16) {
    if let Err(reason) = try_warp(cx, id, index) {
        cx.tell(id, reason);
    }
}

/// Warps the player to an entry of the move list, under the rules that the client applies to it. Fails if there is no
/// such entry, if the player is an outlaw or cannot pay, or if the rules of travel forbid it.
pub(crate) fn try_warp(cx: &mut Ctx, id: PlayerId, index: u16) -> Result<(), Text> {
    let warp = cx.data.maps.warp(index).cloned().ok_or(text!("core.not_available"))?;
    if cx.is_outlaw(id) {
        return Err(text!("core.outlaws_cannot_warp"));
    }
    check_travel(cx, id, warp.to, warp.level)?;
    cx.charge_zen(id, warp.fee)?;
    teleport_to_standing_map(cx, id, warp.to);
    Ok(())
}

/// Works like `teleport_to_gate`, but always leads to the standing instance, never to a mini-game's.
pub(crate) fn teleport_to_standing_map(cx: &mut Ctx, id: PlayerId, gate: GateId) {
    let (instance, tile) = arrival_place(cx, gate, None);
    teleport(cx, id, instance, tile, cx.data.maps.arrival(gate).facing);
}

/// Returns the gate of the town that belongs to the player's map.
fn town_gate(cx: &Ctx, id: PlayerId) -> GateId {
    let map = cx.data.maps.get(cx.instances[cx.players[id].instance()].map);
    map.map(|map| map.respawn_gate).unwrap_or_default()
}

/// Returns the gate of the town that belongs to the player's map. Fails if the rules of travel forbid going there.
pub(crate) fn check_way_to_town(cx: &Ctx, id: PlayerId) -> Result<GateId, Text> {
    check_travel(cx, id, town_gate(cx, id), 0).map(|()| town_gate(cx, id))
}

/// Checks the rules of travel for the map that a gate is on.
pub(crate) fn check_travel(cx: &Ctx, id: PlayerId, to: GateId, level: u16) -> Result<(), Text> {
    check_travel_to_map(cx, id, cx.data.maps.arrival(to).map, level)
}

/// Checks the rules that every way of travelling shares. Fails if the player cannot travel now, if it is below `level`
/// after its class's discount, if its gear does not suit the map, if it lacks a family for a battle zone, or if a plugin
/// refuses.
pub(crate) fn check_travel_to_map(cx: &Ctx, id: PlayerId, map: MapId, level: u16) -> Result<(), Text> {
    let player = &cx.players[id];
    player.check(Action::Travel)?;
    let level = cx.data.classes.get(player.character().class).map_or(level, |class| class.gate_level(level));
    if player.level() < level {
        return Err(text!("core.level_needed", level = level));
    }
    map_gear::check_gear_for(cx, id, map)?;
    known_gens::check_entry(cx, id, map)?;
    vetoes::check_vetoes(cx, Attempt::Travel { player: id, to: map })
}

/// Respawns a dead player if its time is up at this very moment.
pub(crate) fn revive_if_due(cx: &mut Ctx, id: PlayerId) {
    if cx.players.get(id).is_some_and(|player| player.presence == Presence::Dead { revives: cx.now }) {
        revive(cx, id);
    }
}

/// Respawns a player where its game wants it, or else in the town of the map that it is on.
pub(crate) fn revive(cx: &mut Ctx, id: PlayerId) {
    if let Some(place) = respawn_places::respawn_place(cx, id) {
        return respawn_at(cx, id, place.instance, place.tile, place.facing);
    }
    if let Some(tile) = respawn_places::take_respawn_tile(cx, id) {
        let Body { instance, facing, .. } = cx.players[id].body;
        return respawn_at(cx, id, instance, tile, facing);
    }
    let gate = town_gate(cx, id);
    let (instance, tile) = arrival_place(cx, gate, None);
    respawn_at(cx, id, instance, tile, cx.data.maps.arrival(gate).facing);
}

fn respawn_at(cx: &mut Ctx, id: PlayerId, instance: InstanceId, at: Tile, facing: Direction) {
    depart(cx, id, instance, at, facing);
    cx.refill(id);
    let character = cx.players[id].character();
    let vitals = character.vitals;
    let is_master = character.earns_master_experience(&cx.data);
    let experience = if is_master { character.mastery.experience } else { character.experience };
    let zen = character.zen;
    cx.send(
        id,
        ServerMessage::Respawned { map: cx.instances[instance].map, at, facing, vitals, experience, zen },
    );
    // The client does not confirm a respawn.
    arrive(cx, id);
}

/// If the player's gear does not suit its map, sends it to the map's town, or else to its class's home.
pub(crate) fn remove_if_ill_equipped(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id).filter(|player| player.can_act()) else { return };
    let Err(reason) = map_gear::check_may_stay(cx, id) else { return };
    let home = cx.data.classes.get(player.character().class).map(|class| class.home_gate);
    let mut ways_out = std::iter::once(town_gate(cx, id)).chain(home);
    if let Some(gate) =
        ways_out.find(|gate| map_gear::check_gear_for(cx, id, cx.data.maps.arrival(*gate).map).is_ok())
    {
        teleport_to_standing_map(cx, id, gate);
        cx.tell(id, reason);
    }
}
