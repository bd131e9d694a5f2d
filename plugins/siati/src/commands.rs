//! What players say.

use devias_world::Argument::{Optional, Word};
use devias_world::mini_games::Match;
use devias_world::panels::{Tone, Visitor};
use devias_world::rand::RngExt;
use devias_world::{
    AccountId, Argument, Arguments, Command, CommandError, PluginError, Registry, Role, Text, World, text,
};

use crate::quest::{Quest, Scene, with_scene};
use crate::rules::DIE;
use crate::{PANEL, choosing, joining, panel};

/// The number of a quest, which can be left out where it is clear.
pub(crate) const QUEST: Argument = Optional("QUEST");

pub(crate) type Outcome = Result<(), CommandError>;
type Run = fn(&mut World, Visitor, &mut Arguments) -> Outcome;

/// Registers the commands of one role.
pub(crate) struct Commands<'r> {
    pub registry: &'r mut Registry,
    pub role: Role,
}

impl Commands<'_> {
    /// Adds one command under each of its names.
    pub fn add(
        &mut self,
        names: &[&'static str],
        help: Text,
        arguments: &[Argument],
        run: Run,
    ) -> Result<(), PluginError> {
        for name in names {
            let command = Command::new(name, help.clone()).only_for(self.role).takes(arguments);
            self.registry.panel_command(command, run)?;
        }
        Ok(())
    }
}

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let mut anyone = Commands { registry, role: Role::Player };
    anyone.add(&["siati"], text!("siati.help_status"), &[], status)?;
    anyone.add(&["siati status"], text!("siati.help_status"), &[QUEST], status)?;
    anyone.add(&["siati list"], text!("siati.help_list"), &[], list)?;
    anyone.add(&["siati join", "minigame siati-join"], text!("siati.help_join"), &[QUEST], join)?;
    anyone.add(&["siati new"], text!("siati.help_new"), &[], begin)?;
    anyone.add(&["siati search"], text!("siati.help_search"), &[Optional("CELL"), QUEST], search)?;
    anyone.add(&["minigame siati-search"], text!("siati.help_search"), &[QUEST, Optional("CELL")], search)?;
    anyone.add(&["siati leave"], text!("siati.help_leave"), &[], leave)?;
    anyone.add(&["siati map"], text!("siati.help_map"), &[QUEST], map)?;
    anyone.add(&["siati where"], text!("siati.help_where"), &[], where_am_i)?;
    anyone.add(&["minigame siati-boss-roll"], text!("siati.help_roll"), &[QUEST], roll_in_quest)?;
    anyone.add(&["r"], text!("siati.help_roll"), &[Word("1d20")], roll)
}

/// A member's panel always shows the member's own quest, so any other is described in a line.
fn status(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    if let Some(number) = arguments.optional()? {
        let named = choosing::numbered(world, number)?;
        let id = named.id();
        let summary = panel::summary(named);
        match world.match_of::<Quest>(visitor.account).map(Match::id) {
            None => choosing::watch(world, visitor.account, Some(id))?,
            Some(own) if own == id => {}
            Some(_) => {
                world.reply(visitor, summary, Tone::Plain);
                return Ok(());
            }
        }
    }
    world.show_panel(visitor, PANEL);
    Ok(())
}

fn list(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    choosing::watch(world, visitor.account, None)?;
    if world.match_of::<Quest>(visitor.account).is_none() {
        world.show_panel(visitor, PANEL);
        return Ok(());
    }
    for summary in world.matches::<Quest>().map(panel::summary).collect::<Vec<_>>() {
        world.reply(visitor, summary, Tone::Plain);
    }
    Ok(())
}

fn join(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    match arguments.optional()? {
        Some(number) => joining::join(world, visitor, choosing::numbered(world, number)?.id())?,
        None => joining::join_any(world, visitor)?,
    }
    Ok(())
}

fn begin(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    Ok(joining::begin(world, visitor)?)
}

fn leave(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let id = choosing::own(world, visitor.account, None)?;
    Ok(joining::leave(world, visitor, id)?)
}

impl Scene<'_> {
    fn cell_under(&self, account: AccountId) -> Result<usize, Text> {
        let player = self.world.player_of(account).and_then(|id| self.world.player(id));
        let tile = player.filter(|player| player.instance() == self.instance).map(|player| player.tile());
        let board = &self.rules.hunt.board;
        let off_the_grid = || text!("siati.off_the_grid", from = board.area.min(), to = board.area.max());
        tile.and_then(|tile| board.cell_at(tile)).ok_or_else(off_the_grid)
    }

    fn is_in_town(&self, account: AccountId) -> bool {
        let Some(player) = self.world.player_of(account) else { return false };
        self.present().iter().any(|(present, _)| *present == player)
            && (self.world.is_in_safe_zone(player) || self.cell_under(account).is_ok())
    }
}

/// Takes a cell and a quest's number in either order. Both can be left out.
fn cell_and_quest(arguments: &mut Arguments) -> Result<(Option<String>, Option<u16>), CommandError> {
    let mut cell = None;
    let mut quest = None;
    while let Some(word) = arguments.optional::<String>()? {
        let is_repeated = match word.parse() {
            Ok(number) => quest.replace(number).is_some(),
            Err(_) => cell.replace(word).is_some(),
        };
        if is_repeated {
            return Err(CommandError::Usage);
        }
    }
    Ok((cell, quest))
}

fn search(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let (typed, number) = cell_and_quest(arguments)?;
    let account = visitor.account;
    let id = choosing::own(world, account, number)?;
    Ok(with_scene(world, id, |scene| {
        scene.require_hunt()?;
        let cell = match typed {
            Some(label) => scene.cell_called(&label)?,
            None => scene.cell_under(account)?,
        };
        if !scene.is_in_town(account) {
            return Err(text!("siati.not_in_town", tile = scene.rules.fairy.tile));
        }
        scene.require_unsearched(cell)?;
        scene.take_turn(account, scene.rules.hunt.pause)?;
        scene.search(cell, scene.place_of(account)?)
    })?)
}

fn map(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let id = choosing::to_look_at(world, visitor.account, arguments.optional()?)?;
    Ok(with_scene(world, id, |scene| {
        for row in panel::rows(&scene.quest.game, scene.rules) {
            scene.world.reply(visitor, row, Tone::Plain);
        }
        Ok(())
    })?)
}

fn where_am_i(world: &mut World, visitor: Visitor, _: &mut Arguments) -> Outcome {
    let id = choosing::to_look_at(world, visitor.account, None)?;
    Ok(with_scene(world, id, |scene| {
        let cell = scene.rules.hunt.board.label(scene.cell_under(visitor.account)?);
        scene.world.reply(visitor, text!("siati.you_are_in", cell = cell), Tone::Plain);
        Ok(())
    })?)
}

fn roll_in_quest(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    let id = choosing::own(world, visitor.account, arguments.optional()?)?;
    Ok(with_scene(world, id, |scene| scene.roll(visitor.account))?)
}

fn roll(world: &mut World, visitor: Visitor, arguments: &mut Arguments) -> Outcome {
    arguments.take_as([((), "1d20"), ((), "d20")])?;
    if world.match_of::<Quest>(visitor.account).is_some() {
        return roll_in_quest(world, visitor, arguments);
    }
    let roll = world.rng().random_range(DIE);
    world.reply(visitor, text!("siati.rolls_alone", roll = roll), Tone::Plain);
    Ok(())
}
