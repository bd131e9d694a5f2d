//! Calling a session's game, which is a plugin's code.

use std::any::Any;

use devias_protocol::GateId;

use super::session::{Session, Sessions, cancel_session, end_session, remove_leavers, session};
use crate::actors::{Ctx, Notice, SessionEvent};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, SessionId};
use crate::plugins::{self, MiniGame, World};

/// Has the plugin begin the game of a session that has just been opened.
pub(crate) fn start_game(cx: &mut Ctx, id: SessionId) {
    let Some(definition) = session(cx, id).map(Session::definition) else { return };
    let plugin = definition.plugin;
    if let Some(rules) = definition.session_rules().cloned() {
        let game = plugins::run_as(cx, plugin, |world| rules.start(world, id));
        put_game_back(cx, id, game);
        super::map_events::follow_members(cx, id);
    }
}

/// A game that causes another notice when it no longer `may_cause_more` is blamed as if it had panicked.
pub(crate) fn tell_mini_game(cx: &mut Ctx, id: SessionId, event: SessionEvent, may_cause_more: bool) {
    remove_leavers(cx, id);
    if let SessionEvent::Arrived(player) = event {
        note_arrival(cx, id, player);
    }
    with_game(cx, id, |game, world| {
        let waiting = world.cx.notices.len();
        game.handle(world, event);
        assert!(may_cause_more || world.cx.notices.len() == waiting, "a game keeps causing events");
    });
    let Some(session) = session(cx, id) else { return };
    let is_world_event = session.definition.is_world_event();
    let is_deserted = !session.resumes && !is_world_event && session.members.is_empty();
    let has_set_end = is_world_event && session.definition.schedule.is_timed();
    let has_more_to_hear =
        || cx.notices.iter().any(|notice| matches!(notice, Notice::Session(other, _) if *other == id));
    if event == SessionEvent::CalledOff {
        cancel_session(cx, id);
    } else if is_deserted && !has_more_to_hear() || has_set_end && event == SessionEvent::Deadline {
        end_session(cx, id);
    }
}

fn note_arrival(cx: &mut Ctx, id: SessionId, player: PlayerId) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    if let Some(member) = session.members.iter_mut().find(|member| member.player == Some(player)) {
        member.has_arrived = true;
    }
}

pub(crate) fn ask_mini_game_about_gate(cx: &mut Ctx, id: PlayerId, gate: GateId) -> Result<(), Text> {
    let player = &cx.players[id];
    let session = player.session.filter(|_| player.venue == Some(player.instance()));
    let verdict =
        session.and_then(|session| with_game(cx, session, |game, world| game.may_pass(world, id, gate)));
    verdict.unwrap_or(Ok(()))
}

/// See [`World::game`](crate::World::game).
pub(crate) fn game<G: MiniGame>(cx: &Ctx, id: SessionId) -> Option<&G> {
    let game: &dyn Any = session(cx, id)?.game.as_deref()?;
    game.downcast_ref()
}

/// See [`World::change_game`](crate::World::change_game).
pub(crate) fn change_game<G: MiniGame, T>(
    world: &mut World,
    id: SessionId,
    change: impl FnOnce(&mut G, &mut World) -> T,
) -> Option<T> {
    let mut game = world.cx.features.get_mut::<Sessions>().get_mut(id)?.game.take()?;
    let any: &mut dyn Any = game.as_mut();
    let result = any.downcast_mut().map(|game| change(game, world));
    put_game_back(&mut world.cx, id, game);
    result
}

fn with_game<T>(
    cx: &mut Ctx,
    id: SessionId,
    call: impl FnOnce(&mut dyn MiniGame, &mut World) -> T,
) -> Option<T> {
    let session = cx.features.get_mut::<Sessions>().get_mut(id)?;
    let mut game = session.game.take()?;
    let plugin = session.definition.plugin;
    let result = plugins::run_as(cx, plugin, |world| call(game.as_mut(), world));
    put_game_back(cx, id, game);
    Some(result)
}

/// The game may have ended its own session meanwhile.
fn put_game_back(cx: &mut Ctx, id: SessionId, game: Box<dyn MiniGame>) {
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.game = Some(game);
    }
}
