//! Scripts' mini-games. A match is one function that waits, and the handlers that it adds for its events.
//!
//! A waiting function cannot be saved, so a match does not outlast a restart. The core gives its stakes back.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use devias_saucer::cookies::Cookies;
use devias_world::mini_games::{Entry, Leaving, MiniGame, MiniGameRules, SessionEvent};
use devias_world::protocol::{Direction, MapId, MonsterKind};
use devias_world::watching::{Mark, Scene};
use devias_world::{Killer, PlayerId, PluginError, Registry, SessionId, StandIn, Text, World, text};
use mlua::{Function, Value};

use super::Running;
use super::channel::{self, channel};
use super::hooks::Fact;
use super::tasks::{SHORTEST_WAIT, Task};
use super::traces;
use crate::api::{Argument, Call, Cx, MatchRef, PlayerRef, Wait};
use crate::script::Script;
use crate::script::declarations::{GameDeclaration, Handler, Stages, Table};
use crate::script::settings::{monsters_in, read_settings};

/// The names that `Match:on` takes.
pub(crate) const MATCH_EVENTS: [&str; 11] = [
    "join",
    "arrive",
    "leave",
    "away",
    "back",
    "death",
    "kill",
    "talk",
    "second",
    "start_again",
    "called_off",
];

/// What one `[[game]]` of a script's kind says beside the core's keys.
pub(crate) struct Rules {
    script: Arc<Script>,
    handler: Handler,
    stages: Stages,
    pub host: Option<StandIn>,
    map: Option<MapId>,
    is_world_event: bool,
    is_contest: bool,
    cookies: Cookies,
    pub settings: Table,
    /// The monsters that the settings name.
    monsters: Vec<MonsterKind>,
}

pub(super) fn register(
    script: &Arc<Script>,
    declared: &GameDeclaration,
    registry: &mut Registry,
) -> Result<(), PluginError> {
    let script = script.clone();
    let handler = declared.handler;
    let stages = declared.stages;
    let defaults =
        declared.defaults.get("settings").and_then(|it| it.as_object()).cloned().unwrap_or_default();
    let ranges = declared.ranges.clone();
    registry.mini_game_kind(declared.kind, move |record, _, data| {
        let settings = read_settings(&record.section("settings"), &defaults, &ranges, data);
        Rules {
            script: script.clone(),
            handler,
            stages,
            host: record.has("host").then(|| StandIn::read(&record.section("host"), data)),
            map: record.optional_as("map", &data.maps),
            is_world_event: record.or_default("world_event"),
            is_contest: record.or_default("contest"),
            cookies: record.or_default("cookies"),
            monsters: monsters_in(&settings, data),
            settings,
        }
    })
}

/// What a script's instance knows of one of its matches.
#[derive(Default)]
pub(crate) struct MatchState {
    /// The match's own function while it waits.
    task: Option<Box<Task>>,
    /// Counts its waits, so that the timer of an earlier one does nothing.
    waits: u64,
    /// Whether the present wait has a time, and whether it also ends by a condition.
    is_timed: bool,
    wakes_on_events: bool,
    /// The events that end the present wait.
    pub awaited: Vec<&'static str>,
    pub listeners: Vec<(&'static str, Function)>,
    /// The tables `data` and `settings`, which are nil until they are asked for.
    pub data: Value,
    pub settings: Value,
    /// A match that has one can be watched on the site.
    pub status: Option<Text>,
}

impl Rules {
    /// Returns the text that a handler returns. It can only look, and one that fails says nothing.
    fn ask(&self, world: &World, handler: Handler) -> Option<Text> {
        let running = channel::running(world, &self.script)?;
        let mut words = None;
        let read = |cx: &mut Cx, returned: &Value| {
            // `condition and "words"` gives false.
            if !matches!(returned, Value::Nil | Value::Boolean(false)) {
                words = Some(Argument::returned_by("stages", returned.clone()).text(cx.lua)?);
            }
            Ok(())
        };
        running.look(world, handler, Call::looking(&running), |_| Ok(Vec::new()), read);
        words
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        let running = channel::running(world, &self.script);
        match &running {
            Some(running) => {
                running.set_match(session, Some(MatchState::default()));
                if self.is_contest {
                    bring_contestants(world, session);
                }
                let task = Task::new(running, self.handler).for_own_function_of(session);
                _ = task.start(world, |cx| Ok(vec![MatchRef::value_of(cx, session)?]));
            }
            None => call_off(world, session),
        }
        Box::new(Match { running, rules: self, session, members: BTreeMap::new() })
    }

    fn standing_map(&self) -> Option<MapId> {
        self.map
    }

    fn is_world_event(&self) -> bool {
        self.is_world_event
    }

    fn is_contest(&self) -> bool {
        self.is_contest
    }

    fn visiting_monsters(&self) -> Vec<(MapId, MonsterKind)> {
        self.map.iter().flat_map(|map| self.monsters.iter().map(|kind| (*map, *kind))).collect()
    }

    fn outlook(&self, world: &World) -> Vec<Text> {
        Vec::from_iter(self.stages.outlook.and_then(|handler| self.ask(world, handler)))
    }

    fn is_announced(&self, world: &World) -> bool {
        let Some(handler) = self.stages.quiet else { return true };
        let Some(running) = channel::running(world, &self.script) else { return true };
        let mut is_quiet = false;
        let read = |_: &mut Cx, returned: &Value| {
            is_quiet = !matches!(returned, Value::Nil | Value::Boolean(false));
            Ok(())
        };
        running.look(world, handler, Call::looking(&running), |_| Ok(Vec::new()), read);
        !is_quiet
    }

    fn next_stage(&self, world: &World) -> Option<Text> {
        self.ask(world, self.stages.next?.0)
    }

    fn advance(&self, world: &mut World) {
        if let Some((_, handler)) = self.stages.next
            && let Ok(task) = Task::of_script(world, &self.script, handler)
        {
            _ = task.start(world, |_| Ok(Vec::new()));
        }
    }

    fn amend_entry(&self, entry: &mut Entry) {
        entry.stake = (self.cookies > Cookies(0)).then(|| self.cookies.as_stake());
    }
}

struct Match {
    /// The version of the script that the match began with, whatever has been reloaded since.
    running: Option<Arc<Running>>,
    rules: Arc<Rules>,
    session: SessionId,
    /// A member who has logged out may be gone from the world by the time that the match hears of it.
    members: BTreeMap<PlayerId, PlayerRef>,
}

impl Drop for Match {
    fn drop(&mut self) {
        if let Some(running) = &self.running {
            running.set_match(self.session, None);
        }
    }
}

impl MiniGame for Match {
    fn handle(&mut self, world: &mut World, event: SessionEvent) {
        let Some(running) = self.running.clone() else { return };
        if let SessionEvent::Joined(id) = event {
            self.members.extend(PlayerRef::of(world, id).map(|player| (id, player)));
        }
        self.tell_listeners(world, &running, event);
        if let SessionEvent::Left(id, _) = event {
            self.members.remove(&id);
        }
        let Some((is_timed, wakes_on_events)) =
            running.with_match(self.session, |it| (it.is_timed, it.wakes_on_events))
        else {
            return;
        };
        let is_time_up = match event {
            SessionEvent::CalledOff => return,
            // The deadline of a world event is its end, which only a wait without a time is for.
            SessionEvent::Deadline if has_set_end(world, self.session) => !is_timed,
            // An earlier event of this step may have begun another wait, with a deadline of its own.
            SessionEvent::Deadline => is_timed && world.deadline(self.session).is_none(),
            _ => false,
        };
        let is_awaited = facts_of(event).is_some_and(|(name, ..)| {
            running.with_match(self.session, |state| state.awaited.contains(&name)) == Some(true)
        });
        if is_time_up || wakes_on_events || is_awaited {
            go_on(world, &running, self.session, is_time_up);
        }
    }

    fn scene(&self, world: &World) -> Option<Scene> {
        let mut scene = Scene::default();
        scene.status = self.running.as_ref()?.with_match(self.session, |state| state.status.clone())??;
        let spawned = channel(world).spawned.borrow();
        let bosses =
            spawned.iter().filter(|monster| monster.is_boss && monster.session == Some(self.session));
        scene.marks.extend(bosses.map(|boss| (boss.id, Mark::Boss)));
        Some(scene)
    }
}

impl Match {
    fn tell_listeners(&self, world: &mut World, running: &Arc<Running>, event: SessionEvent) {
        let Some((name, player, fact)) = facts_of(event) else { return };
        let listeners = running.with_match(self.session, |state| {
            Vec::from_iter(state.listeners.iter().filter(|(own, _)| *own == name).map(|(_, it)| it.clone()))
        });
        for listener in listeners.unwrap_or_default() {
            let who =
                player.and_then(|id| PlayerRef::of(world, id).or_else(|| self.members.get(&id).cloned()));
            if world.session(self.session).is_none() || who.is_some() != player.is_some() {
                return;
            }
            let arguments = |cx: &mut Cx| {
                let who = who.map(|who| who.into_value(cx)).transpose()?;
                Ok(who.into_iter().chain(Fact::values(cx, std::slice::from_ref(&fact))?).collect())
            };
            let task = Task::of_function(running, self.rules.handler, listener).in_match(self.session);
            let SessionEvent::Talked(player, npc) = event else {
                _ = task.start(world, arguments);
                continue;
            };
            if let Err(reason) = task.asked_by(world.visitor(player)).at_npc(npc.id).start(world, arguments) {
                world.tell_at_length(player, &reason);
            }
        }
    }
}

/// Moves the sides of a contest to its own map, if it has one. The core leaves that to the game.
fn bring_contestants(world: &mut World, session: SessionId) {
    let gate = world.session(session).and_then(|it| Some(it.definition().venue.as_ref()?.arrival_gate));
    let Some(gate) = gate else { return };
    let area = world.data_of(session).maps.arrival(gate).area;
    let instance = world.instance_of(session);
    for member in world.members(session) {
        let tile = world.random_walkable(instance, area).unwrap_or(area.centre());
        world.teleport(member, instance, tile, Direction::default());
    }
}

/// Returns an event's name for scripts, with the player whom it concerns and one more fact.
fn facts_of(event: SessionEvent) -> Option<(&'static str, Option<PlayerId>, Fact)> {
    Some(match event {
        SessionEvent::Joined(player) => ("join", Some(player), Fact::Nil),
        SessionEvent::Arrived(player) => ("arrive", Some(player), Fact::Nil),
        SessionEvent::Left(player, why) => ("leave", Some(player), Fact::Words(word_for(why).into())),
        SessionEvent::Away(player) => ("away", Some(player), Fact::Nil),
        SessionEvent::Returned(player) => ("back", Some(player), Fact::Nil),
        SessionEvent::MonsterKilled(monster, player) => ("kill", Some(player), Fact::Monster(monster)),
        SessionEvent::Talked(player, npc) => ("talk", Some(player), Fact::Monster(npc.id)),
        SessionEvent::Died(player, Some(Killer::Player(killer))) => {
            ("death", Some(player), Fact::Player(killer))
        }
        SessionEvent::Died(player, _) => ("death", Some(player), Fact::Nil),
        SessionEvent::Second => ("second", None, Fact::Nil),
        SessionEvent::StartedAgain => ("start_again", None, Fact::Nil),
        SessionEvent::CalledOff => ("called_off", None, Fact::Nil),
        _ => return None,
    })
}

/// Runs a function of a match at an interval, for as long as the match lasts.
pub(crate) fn repeat_in_match(
    world: &mut World,
    running: Arc<Running>,
    session: SessionId,
    interval: Duration,
    chore: Function,
) {
    world.after(interval, move |world| {
        let rules = world.session(session).and_then(|session| session.definition().rules::<Rules>());
        let Some(handler) = rules.map(|rules| rules.handler) else { return };
        _ = Task::of_function(&running, handler, chore.clone())
            .in_match(session)
            .start(world, |_| Ok(Vec::new()));
        repeat_in_match(world, running, session, interval, chore);
    });
}

/// Returns whether the match is a world event whose deadline is the end of its `open_for`.
fn has_set_end(world: &World, session: SessionId) -> bool {
    let game = world.session(session).map(|session| session.definition());
    game.is_some_and(|game| game.is_world_event() && game.schedule.is_timed())
}

fn word_for(why: Leaving) -> &'static str {
    match why {
        Leaving::Died => "died",
        Leaving::Disconnected => "disconnected",
        Leaving::SentOut => "sent_out",
        _ => "left",
    }
}

/// Lets a match's own function run on. It is told whether its time is up.
fn go_on(world: &mut World, running: &Running, session: SessionId, is_time_up: bool) {
    running.with_match(session, |state| state.awaited.clear());
    if let Some(task) = running.with_match(session, |state| state.task.take()).flatten()
        && task.may_go_on(world)
    {
        _ = task.resume(world, |_| Ok(vec![Value::Boolean(is_time_up)]));
    }
}

/// Keeps a match's own function until its wait is over. Without a plan, it goes on with the wait that it was in.
pub(super) fn wait(world: &mut World, session: SessionId, task: Task, plan: Option<Wait>) {
    let running = task.running.clone();
    running.with_match(session, |state| state.task = Some(task.into()));
    let (time, wakes_on_events) = match plan {
        Some(Wait::Time(time)) => (Some(time), false),
        Some(Wait::Match { time, wakes_on_events }) => (time, wakes_on_events),
        Some(Wait::Answer(_)) | None => return,
    };
    let this_wait = running.with_match(session, |state| {
        state.is_timed = time.is_some();
        state.wakes_on_events = wakes_on_events;
        state.waits += 1;
        state.waits
    });
    let Some(time) = time.map(|time| time.max(SHORTEST_WAIT)) else { return };
    if has_set_end(world, session) {
        world.after(time, move |world| {
            if running.with_match(session, |state| state.waits) == this_wait {
                go_on(world, &running, session, true);
            }
        });
    } else {
        // A deadline stands still while the database keeps the members waiting.
        world.set_deadline(session, time);
    }
}

/// Takes away the monsters of a match's own map, and those that it has put on ordinary maps.
pub(crate) fn clear_monsters(world: &mut World, session: SessionId) {
    world.clear_field(session);
    channel::remove_spawned(world, |world, monster| {
        monster.session == Some(session) && world.monster(monster.id).is_some_and(|it| it.can_be_hurt())
    });
}

/// Ends a match whose function has returned, or that its script finishes.
pub(crate) fn finish(world: &mut World, session: SessionId) {
    channel::remove_spawned(world, |_, monster| monster.session == Some(session));
    world.end_session(session);
    traces::undo_orphans(world);
}

/// Ends a match whose script has failed, and gives its stakes back.
pub(super) fn call_off(world: &mut World, session: SessionId) {
    world.announce_to_members(session, text!("lua.match_failed"));
    world.cancel_session(session);
}
