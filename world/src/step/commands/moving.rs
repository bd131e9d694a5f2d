//! `/move`: the move list by name for everyone, and any tile of any map for game masters.

use devias_protocol::{MapId, Tile};

use super::Outcome;
use crate::actors::Ctx;
use crate::features::{admin_log, map_gear, travel};
use crate::kernel::{PlayerId, Role};
use crate::ledger::AdminAction;
use crate::plugins::Argument::Phrase;
use crate::plugins::{Arguments, Command, CommandError, PluginError, Registry};
use crate::seed::{Field, Parser};
use crate::text;

/// Registers `/move`.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.core_command(Command::new("move", text!("core.help_move")).takes(&[Phrase("PLACE")]), run)
}

fn run(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let place: String = arguments.take()?;
    let player = &cx.players[id];
    let words: Vec<_> = place.split(' ').collect();
    let maps = &cx.data.maps;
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
            admin_log::log_with_next_checkpoint(cx, action);
            move_to_tile(cx, id, map, Tile::new(x, y))
        }
        _ => {
            let warp =
                maps.warp_names.parse(&place).map_err(|problem| CommandError::Argument("PLACE", problem))?;
            Ok(travel::try_warp(cx, id, warp)?)
        }
    }
}

fn move_to_tile(cx: &mut Ctx, id: PlayerId, map: MapId, wanted: Tile) -> Outcome {
    let body = &cx.players[id].body;
    let facing = body.facing;
    let instance =
        if cx.instances[body.instance].map == map { body.instance } else { cx.standing_maps[&map] };
    let tile = cx.instances[instance]
        .nearest_walkable(wanted, 4)
        .ok_or(text!("core.nowhere_to_stand", tile = wanted))?;
    map_gear::allow_inspection(cx, id, instance);
    travel::teleport(cx, id, instance, tile, facing);
    Ok(())
}
