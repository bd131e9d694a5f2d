//! World events on an ordinary map. Whoever is on that map is a member, for as long as it stays there.

use std::collections::BTreeSet;
use std::time::Duration;

use super::session::{self, Session, Sessions};
use super::{live_map, watching};
use crate::actors::{Ctx, Event, Leaving, SessionEvent};
use crate::data::games::MiniGameDefinition;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, InstanceId, Moment, PlayerId, SessionId};

/// What the session of a world event has in place of a list of members.
#[derive(Default)]
pub(super) struct Attendance {
    /// The members of whom the game has been told.
    known: BTreeSet<PlayerId>,
    /// The accounts that have had their reward.
    pub paid: BTreeSet<AccountId>,
    /// When the game says that players can next take part.
    pub opens_at: Option<Moment>,
}

/// Returns the map's instance if the session is that of a world event on a map.
fn map_of(cx: &Ctx, session: &Session) -> Option<InstanceId> {
    let definition = session.definition();
    cx.standing_instance(definition.standing_map().filter(|_| definition.is_world_event())?)
}

/// Returns the players on the map of a world event, without those who hunt or keep a store offline. Any other session has none.
pub(super) fn players_on_map(cx: &Ctx, id: SessionId) -> Vec<PlayerId> {
    let instance = session::session(cx, id).and_then(|session| map_of(cx, session));
    let mut players = instance.map_or_else(Vec::new, |instance| cx.players_in(instance));
    players.retain(|player| !cx.players[*player].is_away());
    players
}

/// Returns whether nobody is on a world event's map, and its game knows that.
pub(super) fn is_unattended(cx: &Ctx, session: &Session) -> bool {
    session.attendance.known.is_empty()
        && map_of(cx, session).is_none_or(|instance| cx.instances[instance].players.is_empty())
}

/// Returns the world event whose map the player is on, or several if they share the map.
pub(super) fn sessions_around(cx: &Ctx, player: PlayerId) -> Vec<SessionId> {
    let Some(instance) = cx.players.get(player).map(|player| player.instance()) else { return Vec::new() };
    let around = session::sessions(cx).filter(|(_, session)| map_of(cx, session) == Some(instance));
    around.map(|(id, _)| id).collect()
}

/// Tells the game who has come onto its map and who has gone, since it was last told.
pub(super) fn follow_members(cx: &mut Ctx, id: SessionId) {
    let present = players_on_map(cx, id);
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    let now_known: BTreeSet<_> = present.iter().copied().collect();
    let known = std::mem::replace(&mut session.attendance.known, now_known.clone());
    for player in known.difference(&now_known) {
        let is_playing = cx.players.get(*player).is_some_and(|player| !player.is_away());
        let why = if is_playing { Leaving::LeftTheMap } else { Leaving::Disconnected };
        cx.notify_session(id, SessionEvent::Left(*player, why));
    }
    for player in present.into_iter().filter(|player| !known.contains(player)) {
        watching::start_frames(cx);
        cx.notify_session(id, SessionEvent::Joined(player));
    }
}

/// Passes an arrival or a death on to the world events of the map where it has happened.
pub(crate) fn tell_map_events(cx: &mut Ctx, event: Event) {
    let (player, event) = match event {
        Event::Arrived(player) => (player, SessionEvent::Arrived(player)),
        Event::PlayerDied { player, killer, .. } => (player, SessionEvent::Died(player, killer)),
        _ => return,
    };
    for id in sessions_around(cx, player) {
        if !cx.features.get::<Sessions>()[id].attendance.known.contains(&player) {
            follow_members(cx, id);
        }
        cx.notify_session(id, event);
    }
}

/// See [`World::set_opens_in`](crate::World::set_opens_in).
pub(crate) fn set_opens_in(cx: &mut Ctx, id: SessionId, wait: Duration) {
    let opens_at = cx.now + wait;
    if let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) {
        session.attendance.opens_at = Some(opens_at);
    }
}

/// See [`World::status_of`](crate::World::status_of).
pub(crate) fn status_of(cx: &Ctx, game: &MiniGameDefinition) -> Option<Text> {
    let scene = live_map::scene_of(cx, super::world_events::session_of(cx, game)?)?;
    Some(scene.status).filter(|status| *status != Text::default())
}
