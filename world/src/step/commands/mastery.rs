//! The commands for master levels, and for taking spent points back.

use super::moderation::named_player;
use super::{Outcome, for_game_masters};
use crate::actors::Ctx;
use crate::features::{master_tree, relearning};
use crate::kernel::PlayerId;
use crate::plugins::Argument::{Optional, Word};
use crate::plugins::{Arguments, Command, CommandError, PluginError, Registry};
use crate::text;

/// Registers `/resetstats`, `/resettree`, and the game masters' commands for master levels.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.core_command(Command::new("resetstats", text!("master.help_resetstats")), |cx, id, _| {
        Ok(relearning::reset_stats(cx, id)?)
    })?;
    registry.core_command(Command::new("resetstats info", text!("master.help_info")), |cx, id, _| {
        cx.tell(id, relearning::describe(&cx.data.relearning.stats)?);
        Ok(())
    })?;
    registry.core_command(Command::new("resettree", text!("master.help_resettree")), |cx, id, _| {
        Ok(relearning::reset_tree(cx, id)?)
    })?;
    registry.core_command(Command::new("resettree info", text!("master.help_info")), |cx, id, _| {
        cx.tell(id, relearning::describe(&cx.data.relearning.tree)?);
        Ok(())
    })?;

    let mut add = for_game_masters(registry);
    add("setmasterlevel", text!("master.help_set_level"), &[Word("LEVEL"), Optional("NAME")], set_level)?;
    add(
        "setmasterleveluppoints",
        text!("master.help_set_points"),
        &[Word("POINTS"), Optional("NAME")],
        set_points,
    )?;
    add("getmasterlevel", text!("master.help_get"), &[Optional("NAME")], show)?;
    add("getmasterleveluppoints", text!("master.help_get"), &[Optional("NAME")], show)
}

/// Returns the player whom the last argument names, or the game master itself if there is none.
fn target(cx: &Ctx, id: PlayerId, arguments: &mut Arguments) -> Result<PlayerId, CommandError> {
    match arguments.optional::<String>()? {
        Some(typed) => named_player(cx, typed),
        None => Ok(id),
    }
}

fn set_level(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let level = arguments.take_as(0..=cx.data.master.max_level)?;
    let target = target(cx, id, arguments)?;
    master_tree::set_master_level(cx, target, level)?;
    report(cx, id, target);
    Ok(())
}

fn set_points(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    // Clients read the figure as a signed number.
    let points = arguments.take_as(0..=i16::MAX as u16)?;
    let target = target(cx, id, arguments)?;
    master_tree::check_master(cx, target)?;
    master_tree::change_mastery(cx, target, |mastery| mastery.points = points);
    report(cx, id, target);
    Ok(())
}

fn show(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    report(cx, id, target(cx, id, arguments)?);
    Ok(())
}

fn report(cx: &mut Ctx, id: PlayerId, target: PlayerId) {
    let player = &cx.players[target];
    let mastery = &player.character().mastery;
    let report = text!(
        "master.report",
        name = player.name(),
        level = mastery.level,
        points = mastery.points,
        spent = mastery.spent()
    );
    cx.tell(id, report);
}
