//! `/watch`, `/watchers`, and the panel on which any dungeon can be watched.

use devias_protocol::Name;

use crate::actors::Ctx;
use crate::games::{self, Privacy, WATCH_PANEL, Watchable};
use crate::kernel::{Button, Look, Panel, Part, Tone};
use crate::plugins::Argument::{Optional, Word};
use crate::plugins::{Command, CommandError, PluginError, Registry, Visitor};
use crate::{screens, text};

pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<Privacy>()?;
    registry.panel(WATCH_PANEL, |world, visitor| Ok(draw(&world.cx, visitor)))?;
    let watch = Command::new("watch", text!("watch.help")).takes(&[Optional("NAME")]);
    registry.panel_command(watch, |world, visitor, arguments| {
        let cx = &mut world.cx;
        // One refusal for every reason, so that it gives away no hidden game master.
        let find = |name: String| {
            let session = Name::new(&name).and_then(|name| games::watchable_session_of(cx, name));
            session.ok_or(text!("watch.not_watchable", name = name))
        };
        let choice = arguments.optional()?.map(find).transpose()?;
        games::choose_to_watch(cx, visitor.account, choice);
        screens::show_panel(cx, visitor, WATCH_PANEL);
        Ok(())
    })?;
    let watchers = Command::new("watchers", text!("watch.help_watchers")).takes(&[Word("on|off")]);
    registry.panel_command(watchers, |world, visitor, arguments| {
        let forbids = match arguments.take::<String>()?.to_ascii_lowercase().as_str() {
            "on" => false,
            "off" => true,
            _ => return Err(CommandError::Usage),
        };
        games::set_privacy(&mut world.cx, visitor.account, forbids)?;
        let answer = if forbids { text!("watch.forbidden") } else { text!("watch.allowed") };
        screens::reply(&mut world.cx, visitor, answer, Tone::Good);
        Ok(())
    })
}

fn draw(cx: &Ctx, visitor: Visitor) -> Panel {
    let mut panel = Panel::new(text!("watch.title"));
    let choice = games::watched_by(cx, visitor.account);
    if let Some(map) = choice.and_then(|id| games::live_map(cx, id)) {
        panel.parts.push(map);
        panel.buttons.push(Button::new(text!("watch.all_games"), "watch").looking(Look::Link));
        return panel;
    }
    let running = games::watchable_games(cx);
    if choice.is_some() {
        panel.parts.push(Part::Headline(text!("watch.ended"), Tone::Plain));
    }
    panel.parts.push(visitor.list(running.iter(), Watchable::row));
    if running.is_empty() {
        panel.line(text!("watch.none"));
    }
    panel.buttons.push(games::privacy_button(cx, visitor.account).looking(Look::Link));
    panel
}
