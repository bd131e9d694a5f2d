//! A running match as its script holds it.

use std::time::Duration;

use devias_world::mini_games::{Hostility, Reward, Team};
use devias_world::protocol::TerrainFlags;
use devias_world::{Ranking, SessionId, World};
use mlua::{Error, Result, Value};

use super::arguments::{Argument, Arguments, STEPS_TO_SUGGEST};
use super::call::{Cx, Wait};
use super::draft::{Counter, Sort};
use super::monster::{self, Venue};
use super::object::{self, Class, Field, Method};
use super::scores::RankingRef;
use super::{PlayerRef, functions, goods, json};
use crate::running::{MATCH_EVENTS, MatchState, Rules};
use crate::sandbox::charge;

/// How long a game without a timetable waits for more players.
const USUAL_LOBBY: Duration = Duration::from_secs(30);
const MOST_LISTENERS: usize = 100;

#[derive(Clone)]
pub(crate) struct MatchRef(SessionId);

impl MatchRef {
    /// Returns the script's object for a match, or nil if another script or an earlier version of this one runs it.
    pub fn value_of(cx: &mut Cx, session: SessionId) -> Result<Value> {
        match cx.call.running.with_match(session, |_| ()) {
            Some(()) => object::unique(cx.lua, session.0, MatchRef(session)),
            None => Ok(Value::Nil),
        }
    }

    pub fn session(&self) -> SessionId {
        self.0
    }

    fn later(
        &self,
        cx: &mut Cx,
        action: impl FnOnce(&mut World, SessionId) + Send + 'static,
    ) -> Result<Value> {
        let session = self.0;
        cx.later(Sort::Effect, 1000, move |world| action(world, session))
    }

    /// Returns one of the match's two tables, which is made when it is first asked for.
    fn table(
        &self,
        cx: &mut Cx,
        place: fn(&mut MatchState) -> &mut Value,
        make: impl FnOnce(&Cx) -> Result<Value>,
    ) -> Result<Value> {
        let known = cx.call.running.with_match(self.0, |state| place(state).clone());
        let table = known.filter(Value::is_table).map_or_else(|| make(cx), Ok)?;
        cx.call.running.with_match(self.0, |state| *place(state) = table.clone());
        Ok(table)
    }

    /// Fails in a world event, where a call that needs members who have entered would silently do nothing.
    pub(super) fn check_is_entered(&self, cx: &Cx, instead: &str) -> Result<()> {
        if cx.world.session(self.0).is_some_and(|it| it.definition().is_world_event()) {
            return Err(Error::runtime(format!(
                "this needs a game that players enter; in a world event, {instead}"
            )));
        }
        Ok(())
    }

    fn check_is_own_function(&self, cx: &Cx) -> Result<()> {
        let elsewhere =
            || Error::runtime("only the match's own function can wait like this; use devias.wait here");
        (cx.call.own_match == Some(self.0)).then_some(()).ok_or_else(elsewhere)
    }
}

/// Makes the table of a match's settings. Each has a default, so asking for another key is a misspelling.
fn settings_of(cx: &Cx, session: SessionId) -> Result<Value> {
    let rules = cx.world.session(session).and_then(|session| session.definition().rules::<Rules>());
    let Some(rules) = rules else { return cx.value(cx.lua.create_table()?) };
    let settings = json::to_lua(cx.lua, &rules.settings.clone().into())?;
    let keys: Vec<String> = rules.settings.keys().cloned().collect();
    let unknown = cx.lua.create_function(move |lua, (_, key): (Value, Value)| -> Result<Value> {
        // `ipairs` and the like ask for numbers.
        let Value::String(key) = key else { return Ok(Value::Nil) };
        charge(lua, STEPS_TO_SUGGEST)?;
        let known: Vec<&str> = keys.iter().map(String::as_str).collect();
        Err(object::no_such("match.settings", &key.to_string_lossy(), &known))
    })?;
    if let Value::Table(table) = &settings {
        table.set_metatable(Some(cx.lua.create_table_from([("__index", unknown)])?))?;
    }
    Ok(settings)
}

impl Class for MatchRef {
    const NAME: &str = "Match";

    const FIELDS: &[Field<Self>] = &[
        ("id", |cx, this| cx.value(this.0.0)),
        ("name", |cx, this| cx.value(cx.world.session(this.0).map(|it| it.definition().name.as_str()))),
        ("running", |cx, this| cx.value(cx.world.session(this.0).is_some())),
        ("resumed", |cx, this| cx.value(cx.world.has_resumed(this.0))),
        ("time_left", |cx, this| Ok(cx.seconds(cx.world.time_left(this.0)))),
        ("players", |cx, this| cx.list(cx.world.members(this.0), PlayerRef::value_of)),
        ("data", |cx, this| this.table(cx, |state| &mut state.data, |cx| cx.value(cx.lua.create_table()?))),
        ("settings", |cx, this| this.table(cx, |state| &mut state.settings, |cx| settings_of(cx, this.0))),
    ];

    const METHODS: &[Method<Self>] = &[
        ("wait", wait),
        ("wait_for_players", wait_for_players),
        ("wait_for", wait_for),
        ("on", on),
        ("every", every),
        ("announce", |cx, this, arguments| {
            let text = arguments.take().text(cx.lua)?;
            let session = this.0;
            functions::broadcast(cx, 1000, move |world| world.announce_to_members(session, text))
        }),
        ("set_status", |cx, this, arguments| {
            let status = arguments.take().text(cx.lua)?;
            let running = cx.call.running.clone();
            this.later(cx, move |_, session| {
                _ = running.with_match(session, |state| state.status = Some(status))
            })
        }),
        ("set_opens_in", |cx, this, arguments| {
            let wait = arguments.take().optional(|it| it.time(cx.lua))?.unwrap_or_default();
            this.later(cx, move |world, session| world.set_opens_in(session, wait))
        }),
        ("move_end", move_end),
        ("close", |cx, this, _| this.later(cx, World::close_admission)),
        ("start_waves", |cx, this, _| this.later(cx, World::start_waves)),
        ("clear", |cx, this, _| this.later(cx, crate::running::clear_monsters)),
        ("spawn", spawn),
        ("monsters", |cx, this, arguments| {
            monster::list(cx, cx.world.venue_of(this.0).unwrap_or_default(), &arguments.take())
        }),
        ("set_barrier", set_barrier),
        ("allow_fights", allow_fights),
        ("set_team", |cx, this, arguments| {
            this.check_is_entered(cx, "use `player:set_map_team`")?;
            let account = arguments.take().object::<PlayerRef>()?.account;
            let team = arguments.take().optional(|it| it.whole(0..=u8::MAX))?.map(Team);
            this.later(cx, move |world, session| world.set_team(session, account, team))
        }),
        ("team_of", |cx, this, arguments| {
            let account = arguments.take().object::<PlayerRef>()?.account;
            cx.value(cx.world.team_of(this.0, account).map(|team| team.0))
        }),
        ("form_party", super::roles::form_party),
        ("lend", super::roles::lend),
        ("lay", super::roles::lay),
        ("take_back", super::roles::take_back),
        ("send_out", |cx, this, arguments| {
            this.check_is_entered(cx, "use `player:warp`")?;
            let account = arguments.take().object::<PlayerRef>()?.account;
            this.later(cx, move |world, session| world.leave_match(session, account))
        }),
        ("set_respawn", super::contests::set_respawn),
        ("respawn", super::contests::respawn),
        ("add_spectator", super::contests::add_spectator),
        ("reward", reward),
        ("finish", |cx, this, _| this.later(cx, crate::running::finish)),
        ("cancel", |cx, this, _| this.later(cx, World::cancel_session)),
    ];

    fn identity(&self) -> Option<i64> {
        Some(self.0.0)
    }
}

fn wait(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_own_function(cx)?;
    let time = arguments.take().optional(|it| it.time(cx.lua))?;
    let wakes_on_events = arguments.take().optional(Argument::function)?.is_some();
    let is_world_event = cx.world.session(this.0).is_some_and(|it| it.definition().is_world_event());
    if time.is_none() && !wakes_on_events && !is_world_event {
        return Err(Error::runtime("`wait` needs a time, or a function that says when to go on"));
    }
    cx.plan(Wait::Match { time, wakes_on_events })
}

fn move_end(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let time = arguments.take().time(cx.lua)?;
    let game = cx.world.session(this.0).map(|session| session.definition());
    if game.is_some_and(|game| !game.is_world_event() || !game.schedule.is_timed()) {
        return Err(Error::runtime("only a world event with `starts` has an end that can be moved"));
    }
    let session = this.0;
    cx.later(Sort::Effect, 20_000, move |world| world.move_end(session, time))
}

fn wait_for(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_own_function(cx)?;
    let event_in = |it: &Argument| it.choice(cx.lua, "event of a match", &MATCH_EVENTS);
    let mut events = vec![event_in(&arguments.take())?];
    while let Some(event) = arguments.take().optional(event_in)? {
        events.push(event);
    }
    let running = cx.call.running.clone();
    let session = this.0;
    cx.later(Sort::Message, 100, move |_| _ = running.with_match(session, |state| state.awaited = events))?;
    cx.plan(Wait::Match { time: None, wakes_on_events: false })
}

fn wait_for_players(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    this.check_is_own_function(cx)?;
    let otherwise = arguments.take().optional(|it| it.time(cx.lua))?.unwrap_or(USUAL_LOBBY);
    cx.plan(Wait::Match { time: Some(cx.world.lobby_time(this.0, otherwise)), wakes_on_events: false })
}

fn on(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let event = arguments.take().choice(cx.lua, "event of a match", &MATCH_EVENTS)?;
    let listener = arguments.take().function()?;
    add_listener(cx, this, event, listener)
}

fn every(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let interval = first.time(cx.lua)?;
    if interval < Duration::from_millis(100) {
        return Err(first.is_not("at least \"100ms\""));
    }
    let chore = arguments.take().function()?;
    // No event has this name. The entry makes the chore count among the match's handlers.
    add_listener(cx, this, "every", chore.clone())?;
    let running = cx.call.running.clone();
    let session = this.0;
    cx.later(Sort::Message, 1000, move |world| {
        crate::running::repeat_in_match(world, running, session, interval, chore)
    })
}

fn add_listener(
    cx: &mut Cx,
    this: &MatchRef,
    event: &'static str,
    listener: mlua::Function,
) -> Result<Value> {
    if cx.call.running.with_match(this.0, |state| state.listeners.len()) >= Some(MOST_LISTENERS) {
        return Err(Error::runtime(format!(
            "a match has over {MOST_LISTENERS} handlers; is `on` inside a loop?"
        )));
    }
    let running = cx.call.running.clone();
    let session = this.0;
    let add =
        move |_: &mut World| _ = running.with_match(session, |state| state.listeners.push((event, listener)));
    cx.later(Sort::Message, 5000, add)
}

fn spawn(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let session = cx.world.session(this.0).ok_or_else(|| Error::runtime("the match is over"))?;
    let area = session.definition().venue.as_ref().map(|venue| {
        let around_arrival = || cx.world.data_of(this.0).maps.arrival(venue.arrival_gate).area;
        venue.bounds.first().copied().unwrap_or_else(around_arrival)
    });
    let venue = Venue { session: this.0, instance: cx.world.venue_of(this.0), area };
    monster::spawn(cx, arguments, Some(venue))
}

fn set_barrier(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let area = arguments.take().area(cx.lua)?;
    let is_closed = arguments.take().flag(true)?;
    if cx.world.session(this.0).is_some_and(|session| session.instance().is_none()) {
        return Err(Error::runtime("only a game with a map of its own can have barriers"));
    }
    crate::sandbox::charge(cx.lua, 20_000 + 10 * area.tiles().count() as u64)?;
    this.later(cx, move |world, session| {
        world.change_terrain(world.instance_of(session), area, TerrainFlags::WALL, is_closed)
    })
}

fn allow_fights(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    const CHOICES: [(Hostility, &str); 3] =
        [(Hostility::Everyone, "everyone"), (Hostility::OtherTeams, "teams"), (Hostility::Nobody, "nobody")];
    this.check_is_entered(cx, "use `player:set_map_team`")?;
    let hostility = arguments.take().parsed(cx.lua, CHOICES)?;
    this.later(cx, move |world, session| world.set_hostility(session, hostility))
}

fn reward(cx: &mut Cx, this: &MatchRef, arguments: &mut Arguments) -> Result<Value> {
    let player = arguments.take().object::<PlayerRef>()?;
    let options = arguments
        .take()
        .options(cx.lua, &["zen", "experience", "items", "ancient_items", "points", "ranking"])?;
    let mut reward = Reward::default();
    reward.zen = options.get("zen").optional(Argument::zen)?.unwrap_or_default();
    reward.experience = options.get("experience").optional(|it| it.whole(0..=u32::MAX))?.unwrap_or(0);
    reward.special_items =
        options.get("items").optional(|it| goods::items_in(cx, it, true))?.unwrap_or_default();
    reward.ancient_items = options.get("ancient_items").optional(|it| it.whole(0..=10))?.unwrap_or(0);
    reward.points = options.get("points").optional(|it| it.whole(-1_000_000..=1_000_000))?.unwrap_or(0);
    let ranking = match reward.points {
        0 => Ranking(""),
        _ => options.get("ranking").object::<RankingRef>()?.0,
    };
    crate::sandbox::charge(cx.lua, 1000 * reward.special_items.len() as u64)?;
    let is_world_event = cx.world.session(this.0).is_some_and(|it| it.definition().is_world_event());
    let is_member = |(id, _): &(_, _)| is_world_event || cx.world.members(this.0).contains(id);
    let Some((id, _)) = player.find(cx.world).filter(is_member) else { return Ok(Value::Boolean(false)) };
    let session = this.0;
    let was_paid = cx.world.session(session).is_some_and(|it| it.has_paid(player.account));
    // After a restart a world event cannot know whom it has paid, and an error would leave all others unpaid.
    if is_world_event && (was_paid || cx.call.draft.count(&Counter::Rewards(player.account)) > 0) {
        return Ok(Value::Boolean(false));
    }
    if was_paid || cx.call.draft.add_to(Counter::Rewards(player.account), 1) > 1 {
        return Err(Error::runtime(
            "`reward` pays a member only once in a match; add the prizes up, or give the others with `give`",
        ));
    }
    cx.later(Sort::Reward, 1000, move |world| _ = world.reward(session, id, &reward, ranking))?;
    Ok(Value::Boolean(true))
}
