//! The command that hires a guard, and those with which a game master holds a practice.

use std::time::Duration;

use devias_world::Argument::{Optional, Word};
use devias_world::protocol::Name;
use devias_world::{Arguments, Command, CommandError, PlayerId, PluginError, Registry, Role, World, text};

use super::progress::{self, Progress};
use super::rules::Rules;
use super::{change, open_session};
use crate::{Phase, Round, Side, game, seat};

/// Stands for the defenders of a castle that has none.
const NOBODY: &str = "-";
/// The most time that a game master can give a battle.
const MOST_MINUTES: u16 = 600;

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    let hire_command = Command::new("siege hire", text!("castle-battle.help_hire"));
    registry.command(hire_command.takes(&[Word("KIND")]), hire)?;
    let sides = [Word("DEFENDERS"), Word("GUILD"), Optional("GUILD"), Optional("GUILD")];
    let battle = Command::new("siege battle", text!("castle-battle.help_battle"));
    registry.command(battle.only_for(Role::GameMaster).takes(&sides), begin_practice)?;
    let time = Command::new("siege time", text!("castle-battle.help_time"));
    registry.command(time.only_for(Role::GameMaster).takes(&[Word("MINUTES")]), set_time)
}

fn hire(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Result<(), CommandError> {
    let guards = &Rules::of(world.data()).guards;
    let kind = arguments.take_as([(guards.archer, "archer"), (guards.spearman, "spearman")])?;
    let hired = change(world, |battle, world| battle.hire(world, player, kind));
    Ok(hired.unwrap_or(Err(text!("castle-battle.only_in_battle")))?)
}

/// Reads the leader of each side. Its allies fight with it.
fn read_sides(world: &World, arguments: &mut Arguments) -> Result<Vec<Side>, CommandError> {
    let mut sides: Vec<Side> = Vec::new();
    for number in Side::DEFENDERS.. {
        let Some(name) = arguments.optional::<String>()? else { break };
        if number == Side::DEFENDERS && name == NOBODY {
            continue;
        }
        let guild = Name::new(&name).and_then(|name| world.guilds().called(name));
        let guild = guild.ok_or_else(|| text!("castle-siege.no_such_guild", name = name))?;
        if sides.iter().any(|side| side.guilds.contains(&guild.id)) {
            return Err(text!("castle-battle.has_a_side", guild = guild.name).into());
        }
        sides.push(Side {
            number,
            leader: guild.id,
            guilds: crate::draw::with_allies(world, guild),
            score: 0,
        });
    }
    Ok(sides)
}

fn begin_practice(
    world: &mut World,
    player: PlayerId,
    arguments: &mut Arguments,
) -> Result<(), CommandError> {
    seat::check_siege_channel(world)?;
    let sides = read_sides(world, arguments)?;
    // The session's game begins at the end of this step, and finds the practice saved.
    if game::is_running(world) || Round::of(world).phase == Phase::Battle || !open_session(world) {
        return Err(text!("castle-battle.cannot_begin").into());
    }
    progress::save(world, &Progress { is_practice: true, sides, ..Progress::default() });
    world.tell(player, text!("castle-battle.practice_begun"));
    Ok(())
}

fn set_time(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Result<(), CommandError> {
    let left = Duration::from_mins(arguments.take_as(0..=MOST_MINUTES)?.into());
    let changed = change(world, |battle, world| {
        world.move_end(battle.session, left);
        battle.show_clock(world);
        battle.save(world);
    });
    changed.ok_or(text!("castle-battle.only_in_battle"))?;
    world.tell(player, text!("castle-battle.time_set", time = left));
    Ok(())
}
