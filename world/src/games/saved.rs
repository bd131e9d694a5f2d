//! What becomes of a session in a restart.
//!
//! A session with a [`SavedGame`] is written in the same checkpoint as its stakes, and resumes. Any other gives its
//! stakes back: the store returns tickets and fees by itself, and a record of who staked what returns a currency.

use std::any::Any;
use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::refusal::EntryRefusal;
use super::session::{Member, Session, Sessions};
use super::stakes::HeldStake;
use super::{clock, entry, session};
use crate::actors::{Ctx, Notice};
use crate::data::games::{MiniGameDefinition, Stake};
use crate::features::outlaws::Hostility;
use crate::features::saved_state::{SavedState, SavedStates, read_state};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, SessionId};
use crate::ledger::{Owner, StateRecord};
use crate::plugins::{MiniGame, Registry, World};
use crate::{plugins, text};

/// The most matches of one kind that a channel has at a time.
const MOST_MATCHES: u16 = 1000;
/// The key of the records of sessions that do not resume, but hold a currency.
const STAKES_KEY: &str = "core.stakes";

/// The state of a game that resumes after a restart. Panels can read it, and commands can change it.
pub trait SavedGame: SavedState + Clone + Send + 'static {
    /// Takes the session up after a restart, as [`MiniGameRules::start`](crate::mini_games::MiniGameRules::start) does
    /// when it opens. Its definition may be gone by now.
    fn resume(session: SessionId) -> Box<dyn MiniGame>;

    /// Who plays in a state that Devias 0.1.0 saved, and what each has staked. Later versions save both by themselves.
    fn members_in_0_1(&self) -> Vec<(AccountId, Option<Stake>)> {
        Vec::new()
    }
}

/// A session's [`SavedGame`]. Change a [copy](World::copy_match) and [save](World::save_match) it.
#[derive(Clone)]
pub struct Match<G> {
    id: SessionId,
    number: u16,
    version: u64,
    definition: Arc<MiniGameDefinition>,
    /// The plugin's state.
    pub game: G,
}

impl<G> Match<G> {
    /// The session's id, which stays the same across restarts.
    pub fn id(&self) -> SessionId {
        self.id
    }

    /// What players call it: the lowest number that no other of its kind had when it opened.
    pub fn number(&self) -> u16 {
        self.number
    }

    /// Changes with each save, to a number that no match has had. It suits [`Panel::version`](crate::panels::Panel).
    pub fn version(&self) -> u64 {
        self.version
    }

    /// See [`Session::definition`].
    pub fn definition(&self) -> &Arc<MiniGameDefinition> {
        &self.definition
    }
}

/// A session's game as the store has it, and as its plugin reads it.
struct State {
    key: &'static str,
    /// The [`SavedState::VERSION`] that wrote `json`.
    format: u32,
    json: Box<RawValue>,
    number: u16,
    version: u64,
    /// A [`Match`].
    typed: Box<dyn Any + Send>,
}

impl State {
    fn new<G: SavedGame>(typed: Match<G>, format: u32, json: Box<RawValue>) -> State {
        State {
            key: G::KEY,
            format,
            json,
            number: typed.number,
            version: typed.version,
            typed: Box::new(typed),
        }
    }
}

/// What a session has in the store.
#[derive(Default)]
pub(super) struct Saving {
    state: Option<State>,
    has_record: bool,
    /// Whether the record is to be written at the end of this step.
    has_changed: bool,
}

impl Saving {
    fn key(&self, id: SessionId) -> String {
        format!("{}/{}", self.state.as_ref().map_or(STAKES_KEY, |state| state.key), id.0)
    }
}

impl Session {
    /// What players call a session that resumes; see [`Match::number`].
    pub fn number(&self) -> Option<u16> {
        self.saving.state.as_ref().map(|state| state.number)
    }

    fn typed<G: SavedGame>(&self) -> Option<&Match<G>> {
        self.saving.state.as_ref()?.typed.downcast_ref()
    }
}

/// The core's part of a record. Devias 0.1.0 wrote the first five fields only.
#[derive(Default, Serialize, Deserialize)]
struct Head {
    id: SessionId,
    number: u16,
    version: u64,
    definition: String,
    time_allowed: Option<Duration>,
    members: Option<Vec<Member>>,
    #[serde(default)]
    invited: Vec<CharacterId>,
    hostility: Option<Hostility>,
    #[serde(default)]
    has_closed_admission: bool,
    #[serde(default)]
    waives_cooldown: bool,
}

#[derive(Serialize, Deserialize)]
struct Record<'json> {
    head: Head,
    #[serde(borrow)]
    game: &'json RawValue,
}

/// See [`World::matches`](crate::World::matches).
pub(crate) fn matches<G: SavedGame>(cx: &Ctx) -> impl Iterator<Item = &Match<G>> {
    session::sessions(cx).filter_map(|(_, session)| session.typed())
}

/// See [`World::match_of`](crate::World::match_of).
pub(crate) fn match_of<G: SavedGame>(cx: &Ctx, account: AccountId) -> Option<&Match<G>> {
    session::sessions_of(cx, account).find_map(|(_, session)| session.typed())
}

/// See [`World::copy_match`](crate::World::copy_match).
pub(crate) fn copy_match<G: SavedGame>(cx: &Ctx, id: SessionId) -> Result<Match<G>, Text> {
    let session = session::session(cx, id).filter(|session| session.is_loaded(cx));
    session.and_then(Session::typed).cloned().ok_or_else(|| text!("core.not_now"))
}

/// See [`World::open_match`](crate::World::open_match).
pub(crate) fn open_match<G: SavedGame>(
    cx: &mut Ctx,
    definition: &Arc<MiniGameDefinition>,
    opener: Option<AccountId>,
    game: G,
) -> Result<Match<G>, EntryRefusal> {
    let is_registered =
        plugins::registry(cx).saved_games.get(G::KEY).is_some_and(|it| it.inner.kind == definition.kind);
    assert!(is_registered, "{} is not the saved game of the kind {}", G::KEY, definition.kind);
    if let Some(account) = opener {
        entry::check_admission(cx, account, definition)?;
    }
    let taken: BTreeSet<_> = matches::<G>(cx).map(Match::number).collect();
    let number =
        (1..=MOST_MATCHES).find(|number| !taken.contains(number)).ok_or(EntryRefusal::TooManyMatches)?;
    let id = session::open_session(cx, definition.clone());
    let opened =
        Match { id, number, version: cx.serials.issue() as u64, definition: definition.clone(), game };
    put_state(cx, opened.clone());
    if let Some(account) = opener {
        entry::seat(cx, id, account);
    }
    Ok(opened)
}

/// See [`World::save_match`](crate::World::save_match).
pub(crate) fn save_match<G: SavedGame>(cx: &mut Ctx, mut copy: Match<G>) {
    let current = session::session(cx, copy.id).and_then(Session::typed::<G>).map(Match::version);
    assert_eq!(Some(copy.version), current, "a stale copy of a match of {}", G::KEY);
    copy.version = cx.serials.issue() as u64;
    put_state(cx, copy);
}

fn put_state<G: SavedGame>(cx: &mut Ctx, typed: Match<G>) {
    let id = typed.id;
    let json = serde_json::value::to_raw_value(&typed.game).expect("a saved game can be written as JSON");
    cx.features.get_mut::<Sessions>()[id].saving.state = Some(State::new(typed, G::VERSION, json));
    note_change(cx, id);
}

/// Has the session's record written at the end of the step, if it needs one. Nobody is told anything before that.
pub(super) fn note_change(cx: &mut Ctx, id: SessionId) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    let mut stakes = session.members.iter().filter_map(|member| member.stake.as_ref());
    let saving = &mut session.saving;
    let needs_record = saving.state.is_some() || saving.has_record || stakes.any(HeldStake::has_currency);
    if needs_record && !std::mem::replace(&mut saving.has_changed, true) {
        cx.notices.push_back(Notice::SessionChanged(id));
        cx.confirm_when_saved();
    }
}

pub(crate) fn write_session(cx: &mut Ctx, id: SessionId) {
    let Some(session) = cx.features.get_mut::<Sessions>().get_mut(id) else { return };
    session.saving.has_changed = false;
    session.saving.has_record = true;
    let state = session.saving.state.as_ref();
    let head = Head {
        id,
        number: state.map_or(0, |state| state.number),
        version: state.map_or(0, |state| state.version),
        definition: session.definition.id.clone(),
        time_allowed: session.clock.time_allowed,
        members: Some(session.members.clone()),
        invited: session.invited.clone(),
        hostility: session.hostility,
        has_closed_admission: !session.is_admitting,
        waives_cooldown: session.waives_cooldown,
    };
    let record = Record { head, game: state.map_or(RawValue::NULL, |state| &state.json) };
    let record = StateRecord {
        owner: Owner::Channel,
        key: session.saving.key(id),
        version: state.map_or(1, |state| state.format),
        json: serde_json::to_string(&record).expect("a session's record can be written as JSON"),
    };
    cx.features.get_mut::<SavedStates>().put(record);
    session::redraw_for_accounts(cx, id);
}

pub(super) fn delete_record(cx: &mut Ctx, id: SessionId) {
    if let Some(session) = session::session(cx, id).filter(|session| session.saving.has_record) {
        let key = session.saving.key(id);
        cx.features.get_mut::<SavedStates>().delete_of_channel(key);
        cx.confirm_when_saved();
    }
}

/// Restores every saved session. Those of plugins that are switched off stay in the store, untouched.
pub(crate) fn restore_sessions(cx: &mut Ctx) {
    let registry = plugins::registry(cx).clone();
    let records: Vec<_> = cx.features.get::<SavedStates>().of_channel().cloned().collect();
    for record in &records {
        let Some((key, _)) = record.key.split_once('/') else { continue };
        let restored = match registry.saved_games.get(key) {
            Some(owned) => plugins::run_plugin(cx, owned, |game, world| {
                (game.restore)(world, record, game.kind, owned.plugin)
            }),
            None if key == STAKES_KEY => restore_for_refund(cx, record),
            None => continue,
        };
        if restored.is_none() {
            tracing::error!("the saved match {} cannot be read; it was left as it is", record.key);
        }
    }
}

/// Restores one session of this kind and plugin. `None` if the record cannot be read.
pub(crate) fn restore<G: SavedGame>(
    world: &mut World,
    record: &StateRecord,
    kind: &'static str,
    plugin: &'static str,
) -> Option<()> {
    let cx = &mut world.cx;
    let Record { mut head, game: json } = serde_json::from_str(&record.json).ok()?;
    let game: G = read_state(record.version, json.get())?;
    if head.members.is_none() {
        let member = |(account, stake)| Member::new(account, HeldStake::of_currency(stake));
        head.members = Some(game.members_in_0_1().into_iter().map(member).collect());
    }
    let definition =
        cx.data.mini_games.iter().find(|game| game.id == head.definition && game.kind == kind).cloned();
    let definition =
        definition.unwrap_or_else(|| MiniGameDefinition::removed(&head.definition, kind, plugin));
    let typed = Match {
        id: head.id,
        number: head.number,
        version: head.version,
        definition: definition.clone(),
        game,
    };
    let mut session = Session::new(definition, cx.data.clone());
    session.saving.state = Some(State::new(typed, record.version, json.to_owned()));
    session.game = Some(G::resume(head.id));
    insert_restored(cx, session, head);
    Some(())
}

/// A session that cannot resume comes back only to be cancelled, once its members' purses are loaded.
fn restore_for_refund(cx: &mut Ctx, record: &StateRecord) -> Option<()> {
    let Record { head, .. } = serde_json::from_str(&record.json).ok()?;
    let known = cx.data.mini_games.iter().find(|game| game.id == head.definition);
    let name = known.map_or(&head.definition, |game| &game.name);
    let mut session = Session::new(MiniGameDefinition::removed(name, "", Registry::CORE), cx.data.clone());
    session.is_called_off = true;
    insert_restored(cx, session, Head { id: head.id, members: head.members, ..Head::default() });
    Some(())
}

fn insert_restored(cx: &mut Ctx, mut session: Session, head: Head) {
    session.resumes = true;
    session.saving.has_record = true;
    session.invited = head.invited;
    session.hostility = head.hostility;
    session.is_admitting = !head.has_closed_admission;
    session.waives_cooldown = head.waives_cooldown;
    cx.features.get_mut::<Sessions>().0.insert(head.id, session);
    for member in head.members.unwrap_or_default() {
        session::insert_member(cx, head.id, member);
    }
    if let Some(time) = head.time_allowed {
        clock::resume(cx, head.id, time);
    }
}

/// Cancels the sessions that would not outlast a restart.
pub(crate) fn cancel_unsaved_sessions(cx: &mut Ctx) {
    let unsaved =
        session::sessions(cx).filter(|(_, session)| !session.resumes && !session.definition.is_world_event());
    for id in unsaved.map(|(id, _)| id).collect::<Vec<_>>() {
        session::cut_short(cx, id);
    }
}
