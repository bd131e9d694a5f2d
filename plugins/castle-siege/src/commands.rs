//! `/siege`, and the game masters' commands that set a siege up.

use devias_world::Argument::{Optional, Word};
use devias_world::guilds::GuildId;
use devias_world::protocol::{CastleNews, CastleRequest, Levy, Name, Zen};
use devias_world::{
    Arguments, Command, CommandError, PlayerId, PluginError, Registry, Role, Thousands, World, text,
};

use crate::round::{self, Round};
use crate::settings::Settings;
use crate::week::Phase;
use crate::{PANEL, battle, draw, guardsman, panel, reign, requests, seat, watch};

type Outcome = Result<(), CommandError>;

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.panel(PANEL, panel::draw)?;
    registry.list_on_site(PANEL, text!("castle-siege.menu"));
    registry.panel_command(Command::new("siege", text!("castle-siege.help")), |world, visitor, _| {
        world.show_panel(visitor, PANEL);
        Ok(())
    })?;
    // The page of taxes in the Senior's window crashes MuMain on Linux, so the lord needs another way.
    let tax = Command::new("siege tax", text!("castle-siege.help_tax"));
    registry.command(tax.takes(&[Word("shop|mix"), Word("PERCENT")]), set_tax)?;
    let treasury = Command::new("siege treasury", text!("castle-siege.help_treasury"));
    registry.command(treasury.takes(&[Optional("ZEN")]), take_zen)?;
    let staff = |name, help| Command::new(name, help).only_for(Role::GameMaster);
    registry.command(staff("siege takeover", text!("castle-siege.help_takeover")), take_over)?;
    registry
        .command(staff("siege phase", text!("castle-siege.help_phase")).takes(&[Word("PHASE")]), set_phase)?;
    registry
        .command(staff("siege enlist", text!("castle-siege.help_enlist")).takes(&[Word("GUILD")]), enlist)?;
    registry
        .command(staff("siege owner", text!("castle-siege.help_owner")).takes(&[Word("GUILD")]), set_owner)
}

fn set_tax(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let levy = arguments.take_as([(Levy::ShopTax, "shop"), (Levy::MixTax, "mix")])?;
    let percent: u32 = arguments.take()?;
    if let CastleNews::LevySet(Ok(_)) =
        requests::answer_typed(world, player, CastleRequest::SetLevy(levy, percent))?
    {
        world.tell(player, text!("castle-siege.tax_set", percent = percent));
    }
    Ok(())
}

fn take_zen(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let zen = Zen(arguments.optional()?.unwrap_or(0));
    if let CastleNews::ZenTaken(Ok(left)) =
        requests::answer_typed(world, player, CastleRequest::TakeZen(zen))?
    {
        world.tell(player, text!("castle-siege.treasury_left", zen = Thousands(left)));
    }
    Ok(())
}

fn take_over(world: &mut World, player: PlayerId, _: &mut Arguments) -> Outcome {
    seat::take_over(world)?;
    watch::look(world);
    world.tell(player, text!("castle-siege.takeover_done"));
    Ok(())
}

fn set_phase(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let phase = arguments.take_as(Phase::TIMED)?;
    round::move_to(world, phase)?;
    world.tell(player, phase.name());
    Ok(())
}

/// Returns the week, unless it cannot be changed here and now.
fn changeable_round(world: &World) -> Result<Round, CommandError> {
    seat::check_siege_channel(world)?;
    let round = Some(Round::of(world)).filter(|round| round.phase != Phase::Battle);
    Ok(round.ok_or(text!("castle-siege.not_in_battle"))?)
}

fn guild_called(world: &World, name: &str) -> Result<GuildId, CommandError> {
    let guild = Name::new(name).and_then(|name| world.guilds().called(name));
    Ok(guild.ok_or(text!("castle-siege.no_such_guild", name = name))?.id)
}

/// Saves the week with its sides drawn anew, if they were drawn.
fn save_redrawn(world: &mut World, mut round: Round) {
    if round.phase.has_sides() {
        round.sides = draw::sides(world, &round);
    }
    round.save(world);
    battle::castle_changed(world);
    watch::look(world);
    world.redraw(PANEL);
}

fn enlist(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let guild = guild_called(world, &arguments.take::<String>()?)?;
    let mut round = changeable_round(world)?;
    let contender = guardsman::enlist(world, &mut round, guild).ok_or(text!("castle-siege.list_full"))?;
    contender.signs = contender.signs.max(Settings::of(world.data()).registration.min_signs);
    save_redrawn(world, round);
    world.tell(player, text!("castle-siege.enlisted", guild = panel::names(world, [guild].into_iter())));
    Ok(())
}

fn set_owner(world: &mut World, player: PlayerId, arguments: &mut Arguments) -> Outcome {
    let name = arguments.take::<String>()?;
    // No guild's name can be a dash.
    let guild = if name == "-" { None } else { Some(guild_called(world, &name)?) };
    let round = changeable_round(world)?;
    reign::crown(world, guild);
    save_redrawn(world, round);
    for line in panel::outlook(world) {
        world.tell(player, line);
    }
    Ok(())
}
