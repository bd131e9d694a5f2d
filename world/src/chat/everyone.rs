//! The commands that every player has.

use crate::Moment;
use crate::feature_state::FeatureState;
use crate::feature_state::SideTable;
use devias_protocol::{Attribute, NoticeStyle};

use super::Argument::{Optional, Phrase, Word};
use super::commands::Outcome;
use super::{Arguments, Command};
use crate::wording::Unworded;
use crate::{Output, PlayerId, PluginError, Registry, SignInOffer, World, text};

/// In the order of [`Attribute::ALL`].
const ADD_TO_ONE: [&str; 5] = ["addstr", "addagi", "addvit", "addene", "addcmd"];

/// The address of the players' site, if there is one.
pub(crate) struct Site(pub Option<String>);

impl FeatureState for Site {}

/// When a player may next write to everyone.
#[derive(Default)]
pub(crate) struct NextPost(Moment);

pub(crate) type Posters = SideTable<PlayerId, NextPost>;

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.command(
        Command::new("help", text!("core.help_help")).takes(&[Optional("NAME"), Optional("WORD")]),
        help,
    )?;
    registry.command(Command::new("close", text!("core.help_close")), |world, player, _| {
        world.close_panel(player);
        Ok(())
    })?;
    registry.command(Command::new("web", text!("core.help_web")), web)?;
    registry.command(Command::new("post", text!("core.help_post")).takes(&[Phrase("TEXT")]), post)?;
    let any =
        Command::new("add", text!("core.help_add")).takes(&[Word("str|agi|vit|ene|cmd"), Word("POINTS")]);
    registry.command(any, |world, player, arguments| add(world, player, arguments.take()?, arguments))?;
    for (name, attribute) in ADD_TO_ONE.into_iter().zip(Attribute::ALL) {
        let one = Command::new(name, text!("core.help_add")).takes(&[Word("POINTS")]);
        registry.command(one, move |world, player, arguments| add(world, player, attribute, arguments))?;
    }
    Ok(())
}

fn help(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let words: [Option<String>; 2] = [arguments.optional()?, arguments.optional()?];
    let name = words.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    world.help(world.players[id].role, name.as_deref()).into_iter().for_each(|line| world.tell(id, line));
    Ok(())
}

fn web(world: &mut World, id: PlayerId, _: &mut Arguments) -> Outcome {
    let to = world.players[id].connection;
    let site = world.features.get::<Site>().0.clone().ok_or(text!("core.no_site"))?;
    if !world.accounts.allows_sign_in_code(to, world.now) {
        return Err(text!("core.web_too_soon").into());
    }
    let credentials = world.accounts.credentials_of(to).ok_or(text!("core.not_now"))?;
    world.outbox.push(Output::SignInCode(SignInOffer { to, credentials, site }));
    Ok(())
}

fn add(world: &mut World, id: PlayerId, attribute: Attribute, arguments: &mut Arguments) -> Outcome {
    Ok(world.spend_points(id, attribute, arguments.take_as(1..=u16::MAX)?)?)
}

fn post(world: &mut World, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    world.check_not_muted(id)?;
    let NextPost(next_post) = world.features.get_mut::<Posters>().entry(id);
    if world.now < *next_post {
        let seconds = (*next_post - world.now).as_millis().div_ceil(1000);
        return Err(text!("core.post_too_soon", seconds = seconds).into());
    }
    *next_post = world.now + world.data.rules.post_interval;
    let line = text!("core.post", name = world.players[id].name(), words = arguments.take::<String>()?);
    let everyone: Vec<_> = world.players().map(|(id, _)| id).collect();
    world.send_unworded(everyone, Unworded::Notice(NoticeStyle::Blue, line));
    Ok(())
}
