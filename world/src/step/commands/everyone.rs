//! The commands that every player has.

use devias_protocol::{Attribute, ChatLine, NoticeStyle};

use super::Outcome;
use crate::actors::{Audience, Ctx};
use crate::features::{chat, points, relay, sanctions};
use crate::kernel::{List, Moment, PlayerId};
use crate::ledger::{FeatureState, Output, RelayMessage, SideTable, SignInOffer};
use crate::plugins::Argument::{Optional, Phrase, Word};
use crate::plugins::{Arguments, Command, PluginError, Registry};
use crate::{screens, text};

/// The commands that add points to one attribute, in the order of [`Attribute::ALL`].
const ADD_TO_ONE: [&str; 5] = ["addstr", "addagi", "addvit", "addene", "addcmd"];

/// The address of the players' site, if there is one.
pub(crate) struct Site(pub Option<String>);

impl FeatureState for Site {}

/// When a player may next write to everyone.
#[derive(Default)]
pub(crate) struct NextPost(Moment);

/// When each player may next use `/post`.
pub(crate) type Posters = SideTable<PlayerId, NextPost>;

/// Registers `/help`, `/close`, `/list page`, `/web`, `/post` and the commands that spend points.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.core_command(
        Command::new("help", text!("core.help_help")).takes(&[Optional("NAME"), Optional("WORD")]),
        help,
    )?;
    registry.core_command(Command::new("close", text!("core.help_close")), |cx, player, _| {
        screens::close_panel(cx, player);
        Ok(())
    })?;
    registry.saved_state::<screens::Outcomes>()?;
    let turn = Command::new(List::TURN, text!("core.help_list_page")).takes(&[Word("NUMBER")]);
    registry.panel_command(turn, |world, visitor, arguments| {
        Ok(screens::turn_list(&mut world.cx, visitor, arguments.take_as(1..=u16::MAX)?)?)
    })?;
    registry.core_command(Command::new("web", text!("core.help_web")), web)?;
    registry.core_command(Command::new("post", text!("core.help_post")).takes(&[Phrase("TEXT")]), post)?;
    let any =
        Command::new("add", text!("core.help_add")).takes(&[Word("str|agi|vit|ene|cmd"), Word("POINTS")]);
    registry.core_command(any, |cx, player, arguments| add(cx, player, arguments.take()?, arguments))?;
    for (name, attribute) in ADD_TO_ONE.into_iter().zip(Attribute::ALL) {
        let one = Command::new(name, text!("core.help_add")).takes(&[Word("POINTS")]);
        registry.core_command(one, move |cx, player, arguments| add(cx, player, attribute, arguments))?;
    }
    Ok(())
}

fn help(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    let words: [Option<String>; 2] = [arguments.optional()?, arguments.optional()?];
    let name = words.into_iter().flatten().reduce(|first, second| format!("{first} {second}"));
    for line in screens::help(cx, id, name.as_deref()) {
        cx.tell(id, line);
    }
    Ok(())
}

fn web(cx: &mut Ctx, id: PlayerId, _: &mut Arguments) -> Outcome {
    let to = cx.players[id].connection;
    let site = cx.features.get::<Site>().0.clone().ok_or(text!("core.no_site"))?;
    if !cx.accounts.allows_sign_in_code(to, cx.now) {
        return Err(text!("core.web_too_soon").into());
    }
    let credentials = cx.accounts.credentials_of(to).ok_or(text!("core.not_now"))?;
    let language = cx.accounts.language_of(credentials.account);
    cx.outbox.push(Output::SignInCode(SignInOffer { to, credentials, site, language }));
    Ok(())
}

fn add(cx: &mut Ctx, id: PlayerId, attribute: Attribute, arguments: &mut Arguments) -> Outcome {
    Ok(points::spend_points(cx, id, attribute, arguments.take_as(1..=u16::MAX)?)?)
}

fn post(cx: &mut Ctx, id: PlayerId, arguments: &mut Arguments) -> Outcome {
    sanctions::check_not_muted(cx, id)?;
    let NextPost(next_post) = cx.features.get_mut::<Posters>().entry(id);
    if cx.now < *next_post {
        let seconds = (*next_post - cx.now).as_millis().div_ceil(1000);
        return Err(text!("core.post_too_soon", seconds = seconds).into());
    }
    let words: String = arguments.take()?;
    chat::admit_line(cx, id, Audience::Everyone, ChatLine::new(&words))?;
    cx.features.get_mut::<Posters>().insert(id, NextPost(cx.now + cx.data.rules.post_interval));
    let line = text!("core.post", name = cx.players[id].name(), words = words);
    chat::show_to_all(cx, NoticeStyle::Blue, line.clone());
    relay::send_to_others(cx, RelayMessage::Post(line));
    Ok(())
}
