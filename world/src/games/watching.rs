//! Which sessions may be watched, and how often their watchers get a new picture.
//!
//! Time is cut into frames. Within a frame a session's live map is built at most once, and only if someone looks at it.

use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::Name;
use serde::{Deserialize, Serialize};

use super::live_map::{build, scene_of, visible_members};
use super::session::Session;
use super::{map_events, session};
use crate::actors::Ctx;
use crate::features::saved_state::{self, SavedState, StateError};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, Button, LiveMap, Look, Now, Panel, PanelId, Part, Row, SessionId};
use crate::ledger::{FeatureState, Owner};
use crate::{screens, text};

/// The panel on which any dungeon can be watched.
pub(crate) const WATCH_PANEL: PanelId = PanelId("watch");

/// The game time that a frame lasts.
const FRAME: Duration = Duration::from_millis(500);
/// The least real time that a frame lasts. It matters on a server that runs faster than real time.
const SHORTEST_FRAME: Duration = Duration::from_millis(250);
/// A frame lasts at least this long for each page that watches, so a channel sends at most 200 pictures a second.
const TIME_PER_WATCHER: Duration = Duration::from_millis(5);

/// An account's wish about being watched.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Privacy {
    forbids_watching: bool,
}

impl SavedState for Privacy {
    const KEY: &str = "core.privacy";
}

/// A running game that anyone may watch.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Watchable {
    /// The session in which it is played.
    pub session: SessionId,
    /// The kind of its definition.
    pub kind: &'static str,
    /// The game's name.
    pub title: Text,
    /// What is happening, in a few words.
    pub status: Text,
    /// The names of the members who can be seen.
    pub party: Text,
    /// A button that opens its live map.
    pub button: Button,
}

impl Watchable {
    /// Returns the game as a row of a [list](crate::panels::Visitor::list), with its button.
    pub fn row(&self) -> Row {
        let mut row = Row::new(self.party.clone(), text!("watch.running", game = self.title));
        if self.status != Text::default() {
            row.lines.push(self.status.clone());
        }
        row.with(self.button.clone())
    }
}

/// The present frame, and who watches or forbids what.
#[derive(Default)]
pub(crate) struct Watching {
    /// The live maps that have been asked for in this frame.
    maps: RefCell<BTreeMap<SessionId, Option<Arc<LiveMap>>>>,
    /// The list of games, if it has been asked for in this frame.
    list: OnceCell<Arc<[Watchable]>>,
    /// When this frame began, and the least time that it lasts. It is `None` while no session has a venue.
    frame: Option<(Now, Duration)>,
    /// The members who have forbidden it, by session. Their word holds after they have fallen or left.
    objections: BTreeSet<(SessionId, AccountId)>,
    /// What each account has chosen to watch. It outlasts the account's pages, which close whenever a tab is hidden.
    choices: BTreeMap<AccountId, SessionId>,
}

impl FeatureState for Watching {}

/// Returns whether the account has forbidden watching. If its wish cannot be read, it counts as forbidding.
pub(super) fn forbids_watching(cx: &Ctx, account: AccountId) -> bool {
    let privacy = saved_state::state::<Privacy>(cx, Owner::Account(account));
    privacy.map_or(true, |privacy| privacy.forbids_watching)
}

/// A spectator is not shown on a live map, and so has no say in who may watch it.
fn is_spectating(cx: &Ctx, account: AccountId) -> bool {
    cx.player_of(account).is_some_and(|player| cx.players[player].is_spectator())
}

/// Saves an account's wish, and applies it at once to the games that the account is in.
pub(crate) fn set_privacy(
    cx: &mut Ctx,
    account: AccountId,
    forbids_watching: bool,
) -> Result<(), StateError> {
    saved_state::save_state(cx, Owner::Account(account), &Privacy { forbids_watching })?;
    cx.confirm_when_saved();
    let plays_in = |session: &Session| session.member(account).is_some() && !is_spectating(cx, account);
    let own = session::sessions(cx).filter(|(_, session)| plays_in(session));
    let own: Vec<_> = own.map(|(id, _)| (id, account)).collect();
    let watching = cx.features.get_mut::<Watching>();
    watching.list.take();
    if forbids_watching {
        watching.objections.extend(own);
        // Only those who lose their picture are drawn out of turn, so that this command cannot flood the others.
        let hidden: BTreeSet<_> = watching.objections.iter().map(|(session, _)| *session).collect();
        let is_hidden = |map: &LiveMap| hidden.contains(&map.session);
        screens::redraw_pages(cx, |_, panel| live_maps_in(panel).any(is_hidden));
    } else {
        watching.objections.retain(|(_, objector)| *objector != account);
    }
    Ok(())
}

/// Notes the wish of an account that has come into a session, and starts the frames if they are not running.
pub(super) fn note_member(cx: &mut Ctx, id: SessionId, account: AccountId) {
    if session::venue_of(cx, id).is_none() {
        return;
    }
    if cx.accounts.is_loaded(account) && forbids_watching(cx, account) && !is_spectating(cx, account) {
        let watching = cx.features.get_mut::<Watching>();
        watching.objections.insert((id, account));
        watching.list.take();
    }
    start_frames(cx);
}

/// Starts the frames if they are not running.
pub(super) fn start_frames(cx: &mut Ctx) {
    if cx.features.get::<Watching>().frame.is_none() {
        begin_frame(cx, SHORTEST_FRAME);
        cx.after(FRAME, tick);
    }
}

fn is_forbidden(cx: &Ctx, id: SessionId) -> bool {
    let mut objections = cx.features.get::<Watching>().objections.range((id, AccountId(i64::MIN))..);
    // After a restart, a session that resumes has its members before their wishes are loaded.
    let resuming = session::session(cx, id).filter(|session| session.resumes);
    objections.next().is_some_and(|(session, _)| *session == id)
        || resuming.is_some_and(|session| session.accounts().any(|account| forbids_watching(cx, account)))
}

/// See [`World::live_map`](crate::World::live_map).
pub(crate) fn live_map(cx: &Ctx, id: SessionId) -> Option<Part> {
    if session::venue_of(cx, id).is_none() || is_forbidden(cx, id) {
        return None;
    }
    let maps = &cx.features.get::<Watching>().maps;
    if !maps.borrow().contains_key(&id) {
        let map = build(cx, id).map(Arc::new);
        maps.borrow_mut().insert(id, map);
    }
    maps.borrow().get(&id)?.clone().map(Part::LiveMap)
}

/// See [`World::watchable_games`](crate::World::watchable_games).
pub(crate) fn watchable_games(cx: &Ctx) -> Arc<[Watchable]> {
    let list = &cx.features.get::<Watching>().list;
    list.get_or_init(|| session::sessions(cx).filter_map(|(id, _)| watchable(cx, id)).collect()).clone()
}

fn watchable(cx: &Ctx, id: SessionId) -> Option<Watchable> {
    session::venue_of(cx, id).filter(|_| !is_forbidden(cx, id))?;
    let scene = scene_of(cx, id)?;
    let names: Vec<_> = visible_members(cx, id).into_iter().map(|player| player.name()).collect();
    let definition = session::session(cx, id)?.definition();
    Some(Watchable {
        session: id,
        kind: definition.kind,
        title: Text::phrase(&definition.name),
        status: scene.status,
        party: Text::join(names.iter().map(Name::as_str), ", "),
        button: Button::new(text!("watch.watch"), format!("watch {}", names.first()?)).looking(Look::Main),
    })
}

/// Returns the session in which the character of this name can be watched, if there is one.
pub(crate) fn watchable_session_of(cx: &Ctx, name: Name) -> Option<SessionId> {
    // A member who has lost its connection still counts, since a game's button may carry its name.
    let mut visible = cx.players.iter().filter(|(_, player)| !player.is_hidden());
    let (id, player) = visible.find(|(_, player)| player.name().lowercase() == name.lowercase())?;
    let account = player.character().account;
    let around = map_events::sessions_around(cx, id).into_iter().filter(|_| !forbids_watching(cx, account));
    // In a session that resumes, the member is the account.
    let of_account = session::sessions_of(cx, account).map(|(id, _)| id);
    player.session.into_iter().chain(of_account).chain(around).find(|id| watchable(cx, *id).is_some())
}

/// Returns the session that the account last chose to watch. It may have ended since.
pub(crate) fn watched_by(cx: &Ctx, account: AccountId) -> Option<SessionId> {
    cx.features.get::<Watching>().choices.get(&account).copied()
}

/// Notes which session an account wants to watch, or that it wants the list of games.
pub(crate) fn choose_to_watch(cx: &mut Ctx, account: AccountId, choice: Option<SessionId>) {
    let choices = &mut cx.features.get_mut::<Watching>().choices;
    match choice {
        Some(id) => choices.insert(account, id),
        None => choices.remove(&account),
    };
}

fn live_maps_in(panel: &Panel) -> impl Iterator<Item = &LiveMap> {
    panel.parts.iter().chain(&panel.details).filter_map(|part| match part {
        Part::LiveMap(map) => Some(map.as_ref()),
        _ => None,
    })
}

fn begin_frame(cx: &mut Ctx, least_time: Duration) {
    let now = cx.present();
    let watching = cx.features.get_mut::<Watching>();
    watching.maps.get_mut().clear();
    watching.list.take();
    watching.frame = Some((now, least_time));
}

/// Begins the next frame if it is due, and has the pages of those who watch drawn again.
fn tick(cx: &mut Ctx) {
    let is_too_soon = cx.features.get::<Watching>().frame.is_some_and(|(began, least_time)| {
        // A clock that has been set back must not freeze the picture.
        cx.calendar.wall() >= began.wall && cx.time_since(began) < least_time
    });
    if is_too_soon {
        return cx.after(FRAME, tick);
    }
    let watchers =
        screens::redraw_pages(cx, |id, panel| id == WATCH_PANEL || live_maps_in(panel).count() > 0);
    begin_frame(cx, SHORTEST_FRAME.max(TIME_PER_WATCHER.saturating_mul(watchers)));
    forget_ended_sessions(cx);
    // A world event may run all day, and has no picture while its map is empty.
    let has_picture = |(id, session): (SessionId, &Session)| {
        session::venue_of(cx, id).is_some()
            && !(session.definition.is_world_event() && session::members(cx, id).is_empty())
    };
    if session::sessions(cx).any(has_picture) {
        cx.after(FRAME, tick);
    } else {
        cx.features.get_mut::<Watching>().frame = None;
    }
}

fn forget_ended_sessions(cx: &mut Ctx) {
    let mut objections = std::mem::take(&mut cx.features.get_mut::<Watching>().objections);
    let mut choices = std::mem::take(&mut cx.features.get_mut::<Watching>().choices);
    objections.retain(|(id, _)| session::session(cx, *id).is_some());
    // An account that is still here keeps its choice, so that its page can say that the game is over.
    choices.retain(|account, id| session::session(cx, *id).is_some() || cx.accounts.is_loaded(*account));
    let watching = cx.features.get_mut::<Watching>();
    watching.objections = objections;
    watching.choices = choices;
}

/// See [`World::privacy_button`](crate::World::privacy_button).
pub(crate) fn privacy_button(cx: &Ctx, account: AccountId) -> Button {
    if forbids_watching(cx, account) {
        Button::new(text!("watch.allow"), "watchers on")
    } else {
        Button::new(text!("watch.forbid"), "watchers off")
    }
}
