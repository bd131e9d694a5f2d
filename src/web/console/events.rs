//! The week's events, and the sessions that are running.

use std::collections::{BTreeMap, BTreeSet};
use std::slice;
use std::time::Duration;

use askama::Template;
use axum::extract::State;
use devias_protocol::MapId;
use devias_world::World;
use devias_world::host::{ChannelId, EventState, Order};
use devias_world::mini_games::{Session, SessionId};
use futures_util::future::join_all;
use jiff::civil::Date;

use super::actions::{Action, no_answer_from, perform};
use super::{Answer, Frame, Outcome};
use crate::web::layout::{Layout, Problem};
use crate::web::session::{Browser, Posted};
use crate::web::{Shared, Site};

const WEEK: Duration = Duration::from_hours(7 * 24);

/// The games that players know under one name.
struct Series {
    name: String,
    state: EventState,
    is_open: bool,
    /// It is `None` if no start is coming.
    opens_in: Option<String>,
    /// What its games say of themselves between their sessions.
    outlook: Vec<String>,
}

struct Running {
    name: String,
    /// What a world event says of itself.
    status: Option<String>,
    members: String,
    time_left: String,
    /// The map that it is played on, and the session's number.
    map: Option<(MapId, u64)>,
}

/// A date, and each of its games with their times.
type Day = (String, BTreeMap<String, String>);

#[derive(Template)]
#[template(path = "console/events.html")]
struct EventsPage {
    layout: Layout,
    outcome: Option<Outcome>,
    series: Vec<Series>,
    running: Vec<(ChannelId, Vec<Running>)>,
    week: Vec<Day>,
    zone: String,
}

fn running(world: &World) -> Vec<Running> {
    let describe = |(id, session): (SessionId, &Session)| {
        let definition = session.definition();
        let mut names: Vec<_> =
            session.accounts().filter_map(|account| Some(world.name_of(account)?.to_string())).collect();
        let mut status = None;
        if definition.is_world_event() {
            let members = world.members(id).into_iter().filter_map(|member| world.player(member));
            names.extend(members.map(|player| player.name().to_string()));
            status = world.status_of(definition).map(|status| world.data().texts.render(&status));
        }
        let time_left = world.deadline(id).map(|_| devias_world::Text::span(world.time_left(id)));
        Running {
            name: match session.number() {
                Some(number) => format!("{} {number}", definition.name),
                None => definition.name.clone(),
            },
            status,
            members: names.join(", "),
            time_left: time_left.map(|time| world.data().texts.render(&time)).unwrap_or_default(),
            map: world.venue_of(id).and_then(|venue| world.map_of(venue)).map(|map| (map, id.number())),
        }
    };
    world.sessions().map(describe).collect()
}

fn week(world: &World) -> Vec<Day> {
    let zone = world.calendar().zone();
    let mut days = BTreeMap::<Date, BTreeMap<String, String>>::new();
    for start in world.data().starts(zone, world.calendar().instant(), WEEK) {
        if start.games.iter().all(|game| EventState::of(world, game).is_closed()) {
            continue;
        }
        let time = zone.to_datetime(start.at);
        let times = days.entry(time.date()).or_default().entry(start.name).or_default();
        *times += &start.open_for.map_or("all day".into(), |_| time.strftime("%H:%M ").to_string());
    }
    days.into_iter().map(|(date, games)| (date.strftime("%A %-d %B").to_string(), games)).collect()
}

/// Returns every series of games by name, also those that are closed or have no coming start.
fn series(world: &World) -> Vec<Series> {
    let waits = BTreeMap::from_iter(world.coming_events());
    let names = BTreeSet::from_iter(world.data().mini_games.iter().map(|game| &game.series));
    let describe = |name: &String| {
        let wait = waits.get(name);
        let words = |wait: &Duration| world.data().texts.render(&devias_world::Text::span(*wait));
        let games = world.data().mini_games.iter().filter(|game| game.series == *name);
        let outlook = games.flat_map(|game| world.outlook_of(game));
        Series {
            outlook: outlook.map(|line| world.data().texts.render(&line)).collect(),
            name: name.clone(),
            state: EventState::of(world, name),
            is_open: wait.is_some_and(Duration::is_zero),
            opens_in: wait.map(words),
        }
    };
    names.into_iter().map(describe).collect()
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let control = &site.gateway.control;
    let (mut series, week) = control.channels[0].ask(|world| (series(world), week(world))).await?;
    // A game master may have closed an event on another channel only, and this page must be able to reopen it.
    let names: Vec<_> = series.iter().map(|series| series.name.clone()).collect();
    let mut others = site.all_channels().await?;
    others.retain(|channel| *channel != control.channels[0].id);
    let answers = join_all(others.iter().map(|channel| control.event_states(*channel, &names))).await;
    for states in answers.into_iter().flatten() {
        for (own, other) in series.iter_mut().zip(states) {
            own.state.closed_games += other.closed_games;
            own.state.games += other.games;
            own.state.has_next_stage |= other.has_next_stage;
        }
    }
    let running = control.ask_all(running).await?;
    let zone = site.zone.iana_name().unwrap_or("the system's zone").into();
    let Frame { layout, outcome } = site.frame(&browser, "/events");
    site.show(&browser, EventsPage { layout, outcome, series, running, week, zone })
}

/// Says what an order will do to the event of this name on one channel, or else why it will do nothing.
type Forecast = fn(&str, EventState) -> Outcome;

/// One thing that can be done to an event.
#[derive(Clone, Copy)]
pub(in crate::web) struct EventOrder(fn(String) -> Order, Forecast);

impl EventOrder {
    pub const START: EventOrder = EventOrder(Order::OpenDoors, forecast_start);
    pub const STOP: EventOrder = EventOrder(Order::CallOff, forecast_stop);
    pub const NEXT: EventOrder = EventOrder(Order::Advance, forecast_next);
    pub const CLOSE: EventOrder = EventOrder(Order::Close, forecast_close);
    pub const REOPEN: EventOrder = EventOrder(Order::Reopen, forecast_reopen);
}

async fn order_from_form(action: Action, order: EventOrder) -> Result<Outcome, Problem> {
    let name = action.form.field("game").to_owned();
    if let Err(complaint) = action.site.game().data.games_called(&name) {
        return Ok(Err(complaint.to_string()));
    }
    order_event(&action.site, &action.admin.name, name, order).await
}

/// Gives the order to each channel of any process on which it does something, and reports what it did on each.
pub(in crate::web) async fn order_event(
    site: &Site,
    actor: &str,
    name: String,
    order: EventOrder,
) -> Result<Outcome, Problem> {
    let channels = site.all_channels().await?;
    let ordering = channels.iter().map(|channel| {
        let prefix = if channels.len() > 1 { format!("Channel {}: ", channel.0) } else { String::new() };
        order_on_channel(site, actor, *channel, prefix, &name, order)
    });
    let outcomes: Vec<Outcome> = join_all(ordering).await.into_iter().collect::<Result<_, _>>()?;
    let has_acted = outcomes.iter().any(Result::is_ok);
    let reports: Vec<_> = outcomes.into_iter().map(|(Ok(words) | Err(words))| words).collect();
    let report = reports.join(" ");
    Ok(if has_acted { Ok(report) } else { Err(report) })
}

/// Gives the order to one channel, unless it would do nothing there. `prefix` names the channel in the report.
async fn order_on_channel(
    site: &Site,
    actor: &str,
    channel: ChannelId,
    prefix: String,
    name: &String,
    EventOrder(order, forecast): EventOrder,
) -> Result<Outcome, Problem> {
    let control = &site.gateway.control;
    let state = match control.event_states(channel, slice::from_ref(name)).await {
        Ok(states) => states[0],
        Err(error) if control.channel(channel).is_some() => return Err(error.into()),
        Err(_) => return Ok(Err(no_answer_from(channel))),
    };
    let words = match forecast(name, state) {
        Ok(words) => format!("{prefix}{words}"),
        Err(words) => return Ok(Err(format!("{prefix}{words}"))),
    };
    let key = rand::random::<u128>().to_string();
    let ordered = site.order_as(actor, &[channel], &key, words, order(name.clone())).await?;
    Ok(ordered.outcome(format!("{prefix}{name} changed just now, so nothing was done.")))
}

/// Returns a sentence, with a space in front, for each thing that calling the event off does.
fn effects_of_stopping(state: EventState) -> String {
    let mut words = String::new();
    if state.is_under_way {
        words += " It was under way, and has ended.";
    }
    if state.has_open_doors {
        words += " Its doors were open, and are shut.";
    }
    if state.running_games > 0 {
        let games = if state.running_games == 1 { "game was" } else { "games were" };
        words += &format!(" {} running {games} called off; undecided stakes go back.", state.running_games);
    }
    words
}

fn forecast_start(name: &str, state: EventState) -> Outcome {
    if state.is_closed() {
        Err(format!("{name} is closed. Reopen it first."))
    } else if state.is_under_way && state.games == 1 {
        Err(format!("{name} is under way already."))
    } else {
        Ok(format!("Started {name}."))
    }
}

fn forecast_stop(name: &str, state: EventState) -> Outcome {
    let still_open =
        if state.is_open_all_day { " It is open all day, and stays so unless you close it." } else { "" };
    if state.can_be_stopped() {
        Ok(format!("Stopped {name}.{}{still_open}", effects_of_stopping(state)))
    } else {
        Err(format!("No game of {name} is running, so nothing was stopped.{still_open}"))
    }
}

fn forecast_next(name: &str, state: EventState) -> Outcome {
    if state.has_next_stage {
        Ok(format!("Moved {name} on to its next stage."))
    } else {
        Err(format!("{name} has no next stage here."))
    }
}

fn forecast_close(name: &str, state: EventState) -> Outcome {
    if state.is_closed() {
        return Err(format!("{name} is closed already."));
    }
    Ok(format!("Closed {name} until it is reopened.{}", effects_of_stopping(state)))
}

fn forecast_reopen(name: &str, state: EventState) -> Outcome {
    if state.closed_games == 0 {
        return Err(format!("{name} is not closed."));
    }
    Ok(format!("Reopened {name}. It follows its schedule again."))
}

pub(super) async fn start(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", |action| order_from_form(action, EventOrder::START)).await
}

pub(super) async fn stop(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", |action| order_from_form(action, EventOrder::STOP)).await
}

pub(super) async fn next(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", |action| order_from_form(action, EventOrder::NEXT)).await
}

pub(super) async fn close(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", |action| order_from_form(action, EventOrder::CLOSE)).await
}

pub(super) async fn reopen(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", |action| order_from_form(action, EventOrder::REOPEN)).await
}
