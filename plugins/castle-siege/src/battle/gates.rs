//! The gates as barriers, and their levers. They stand on the siege's channel, between battles too.

use devias_world::monsters::NewMonster;
use devias_world::protocol::{BuffId, ObjectId, Rect, ServerMessage, SiegeBattle, TerrainFlags, Tile};
use devias_world::saving::SavedState;
use devias_world::{MonsterId, PlayerId, Text, World, text};
use serde::{Deserialize, Serialize};

use super::rules::Rules;
use super::{all_of, ground, news, progress, running};
use crate::settings::Settings;
use crate::{Reign, Side, Structure, StructureKind, Structures, seat};

/// The effect by which clients know that a gate is open.
const OPEN: BuffId = BuffId(13);
/// How far from a lever a player can pull it. That is as far as it can talk.
const LEVER_REACH: u8 = 6;

/// The gates that are shut, if they stand.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Shut {
    /// The reign in which they were shut. A new owner finds all open.
    reign: u32,
    numbers: Vec<u8>,
}

impl SavedState for Shut {
    const KEY: &str = "castle-siege.gates";
    const IS_DATED: bool = true;
}

impl Shut {
    fn load(world: &World) -> Shut {
        let saved: Shut = progress::load(world);
        let reign = Reign::of(world).number;
        if saved.reign == reign { saved } else { Shut { reign, numbers: Vec::new() } }
    }
}

/// One of the gates' places.
#[derive(Clone, Copy)]
struct Gate {
    number: u8,
    at: Tile,
    lever_at: Tile,
    /// `None` if it is destroyed.
    monster: Option<MonsterId>,
    is_shut: bool,
}

impl Gate {
    /// Returns the gap in the wall. The walls beside it are left out, since opening the gate would clear them too.
    /// So is the gate's own row, since clients do not strike at what stands in a wall.
    fn gap(self) -> Rect {
        let Tile { x, y } = self.at;
        let behind = y.saturating_add(1);
        Rect::new(Tile::new(x.saturating_sub(1), behind), Tile::new(x.saturating_add(2), behind))
    }
}

fn gates(world: &World) -> Vec<Gate> {
    if !seat::is_siege_channel(world) {
        return Vec::new();
    }
    let plan = Settings::of(world.data()).plans.of(StructureKind::Gate);
    let lever_behind = Rules::of(world.data()).gates.lever_behind;
    let standing = all_of(world, plan.monster);
    let shut = Shut::load(world).numbers;
    let gate = |(number, at): (u8, &Tile)| {
        let monster = standing.iter().copied().find(|id| tile_of(world, *id) == Some(*at));
        let lever_at = Tile::new(at.x, at.y.saturating_add(lever_behind));
        Gate { number, at: *at, lever_at, monster, is_shut: monster.is_some() && shut.contains(&number) }
    };
    (1..).zip(&plan.places).map(gate).collect()
}

fn tile_of(world: &World, monster: MonsterId) -> Option<Tile> {
    world.monster(monster).map(|monster| monster.tile())
}

/// Tells clients on the castle's map whether the battle is on. That makes them forget the barriers, so those follow.
pub(super) fn show_terrain(world: &mut World, players: &[PlayerId], is_battle: bool) {
    world.send_to_each(players.iter().copied(), news(SiegeBattle::Running(is_battle)));
    for gate in gates(world) {
        let barrier =
            ServerMessage::TerrainChanged { area: gate.gap(), flags: TerrainFlags::WALL, set: gate.is_shut };
        world.send_to_each(players.iter().copied(), barrier);
    }
}

/// Saves that all gates are open or shut. [`update`] makes it so.
pub(super) fn set_all(world: &mut World, open: bool) {
    let mut shut = Shut::load(world);
    shut.numbers = gates(world).iter().filter(|_| !open).map(|gate| gate.number).collect();
    progress::save(world, &shut);
}

/// Brings the barriers and the levers in line with the gates that stand.
pub(super) fn update(world: &mut World) {
    let instance = ground(world);
    let lever = Rules::of(world.data()).gates.lever;
    let facing = Settings::of(world.data()).plans.of(StructureKind::Gate).facing;
    let levers = all_of(world, lever);
    for gate in gates(world) {
        if levers.iter().all(|id| tile_of(world, *id) != Some(gate.lever_at)) {
            world.spawn_monster(instance, NewMonster::new(lever, gate.lever_at, facing));
        }
        update_barrier(world, gate);
    }
}

fn update_barrier(world: &mut World, gate: Gate) {
    let instance = ground(world);
    let gap = gate.gap();
    if let Some(monster) = gate.monster {
        world.set_monster_effect(monster, OPEN, !gate.is_shut);
    }
    if gate.is_shut {
        // Whoever stands in the gap would be walled in, and is put outside.
        for player in world.players_in(instance) {
            let Some(tile) = world.player(player).map(|it| it.tile()).filter(|it| gap.contains(*it)) else {
                continue;
            };
            let outside = Tile::new(tile.x, gap.min().y.saturating_sub(1));
            if world.is_walkable(instance, outside) {
                world.throw_player(player, outside);
            }
        }
    }
    world.change_terrain(instance, gap, TerrainFlags::WALL, gate.is_shut);
}

/// Puts up the gates that the castle has, for the time in which nobody can hurt them.
pub(super) fn arrange_for_peace(world: &mut World) {
    let data = world.data().clone();
    let plan = Settings::of(&data).plans.of(StructureKind::Gate);
    let structures = Structures::of(world);
    let instance = ground(world);
    for gate in gates(world) {
        let stands =
            structures.get(&data, Structure { kind: StructureKind::Gate, number: gate.number }).life > 0;
        match gate.monster {
            Some(monster) if !stands => world.remove_monster(monster),
            None if stands => {
                if let Some(monster) =
                    world.spawn_monster(instance, NewMonster::new(plan.monster, gate.at, plan.facing))
                {
                    world.set_immune(monster, true);
                }
            }
            _ => {}
        }
    }
    update(world);
    // A client takes a gate that has just appeared for shut, until it is told otherwise.
    for gate in gates(world).into_iter().filter(|gate| !gate.is_shut) {
        show_gate(world, gate);
    }
}

fn object_of(world: &World, gate: Gate) -> Option<ObjectId> {
    world.monster(gate.monster?).map(|monster| monster.object())
}

fn show_gate(world: &mut World, gate: Gate) {
    if let Some((monster, object)) = gate.monster.zip(object_of(world, gate)) {
        world.show_at_monster(monster, news(SiegeBattle::GateMoved { gate: object, is_open: !gate.is_shut }));
    }
}

/// Fails unless the player is of those who hold the castle now, and stands at this gate's lever.
fn check_keeper(world: &World, player: PlayerId, gate: Gate) -> Result<(), Text> {
    let holds_castle = match running(world) {
        Some(battle) => battle.side_of(player) == Some(Side::DEFENDERS),
        None => Reign::of(world).includes_player(world, player),
    };
    if !holds_castle {
        return Err(text!("castle-battle.lever_not_yours"));
    }
    let keeper = world.player(player).filter(|it| it.can_act() && it.instance() == ground(world));
    if keeper.is_none_or(|it| it.reach_to(gate.lever_at) > LEVER_REACH) {
        return Err(text!("core.too_far"));
    }
    Ok(())
}

pub(super) fn open_lever_window(world: &mut World, player: PlayerId, lever: MonsterId) -> Result<(), Text> {
    let gate = gates(world).into_iter().find(|gate| Some(gate.lever_at) == tile_of(world, lever));
    let gate = gate.ok_or(text!("core.not_available"))?;
    check_keeper(world, player, gate)?;
    let object = object_of(world, gate).ok_or(text!("castle-battle.gate_is_gone"))?;
    world.send(player, news(SiegeBattle::Lever(object)));
    Ok(())
}

pub(super) fn pull_lever(
    world: &mut World,
    player: PlayerId,
    object: ObjectId,
    open: bool,
) -> Result<(), Text> {
    let gate = gates(world).into_iter().find(|gate| object_of(world, *gate) == Some(object));
    let mut gate = gate.ok_or(text!("castle-battle.gate_is_gone"))?;
    check_keeper(world, player, gate)?;
    if gate.is_shut == open {
        gate.is_shut = !open;
        let mut shut = Shut::load(world);
        shut.numbers.retain(|number| *number != gate.number);
        shut.numbers.extend(gate.is_shut.then_some(gate.number));
        progress::save(world, &shut);
        update_barrier(world, gate);
        show_gate(world, gate);
    }
    world.send(player, news(SiegeBattle::LeverMoved { gate: object, is_open: open }));
    Ok(())
}
