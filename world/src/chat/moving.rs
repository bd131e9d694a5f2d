//! `/move`: the move list by name for everyone, and any tile of any map for game masters.

use devias_protocol::{MapId, Tile};

use super::Argument::Phrase;
use super::commands::Outcome;
use super::{Arguments, Command, CommandError};
use crate::accounts::AdminAction;
use crate::seed::{Field, Parser};
use crate::{PlayerId, PluginError, Registry, Role, World, text};

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.command(Command::new("move", text!("core.help_move")).takes(&[Phrase("PLACE")]), run)
}

fn run(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let place: String = arguments.take()?;
    let player = &world.players[id];
    let words: Vec<_> = place.split(' ').collect();
    let maps = &world.data.maps;
    match &words[..] {
        [map @ .., x, y]
            if player.role >= Role::GameMaster
                && !map.is_empty()
                && maps.warp_names.find(&place).is_none() =>
        {
            let action = AdminAction::new(player.name(), format!("/move {place}"));
            let map = maps.parse(&map.join(" ")).map_err(|problem| CommandError::Argument("MAP", problem))?;
            let x = <u8 as Field>::parse(x).map_err(|problem| CommandError::Argument("X", problem))?;
            let y = <u8 as Field>::parse(y).map_err(|problem| CommandError::Argument("Y", problem))?;
            world.log_with_next_checkpoint(action);
            move_to_tile(world, id, map, Tile::new(x, y))
        }
        _ => {
            let warp =
                maps.warp_names.parse(&place).map_err(|problem| CommandError::Argument("PLACE", problem))?;
            Ok(world.try_warp(id, warp)?)
        }
    }
}

fn move_to_tile(world: &mut World, id: PlayerId, map: MapId, wanted: Tile) -> Outcome {
    let body = &world.players[id].body;
    let facing = body.facing;
    let instance =
        if world.instances[body.instance].map == map { body.instance } else { world.standing_maps[&map] };
    let tile = world.instances[instance]
        .nearest_walkable(wanted, 4)
        .ok_or(text!("core.nowhere_to_stand", tile = wanted))?;
    world.allow_inspection(id, instance);
    world.teleport(id, instance, tile, facing);
    Ok(())
}
