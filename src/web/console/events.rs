//! The week's events, and the sessions that are running.

use std::collections::BTreeMap;
use std::time::Duration;

use askama::Template;
use axum::extract::State;
use devias_protocol::MapId;
use devias_world::World;
use devias_world::host::{ChannelId, Order};
use devias_world::mini_games::{Session, SessionId};
use jiff::civil::Date;

use super::actions::perform;
use super::{Answer, Frame, Outcome};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::{Browser, Posted};

const WEEK: Duration = Duration::from_hours(7 * 24);

struct Running {
    name: String,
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
    /// Each series, and when it opens if it is not open.
    series: Vec<(String, Option<String>)>,
    running: Vec<(ChannelId, Vec<Running>)>,
    week: Vec<Day>,
    zone: String,
}

fn running(world: &World) -> Vec<Running> {
    let describe = |(id, session): (SessionId, &Session)| {
        let definition = session.definition();
        let names: Vec<_> =
            session.accounts().filter_map(|account| Some(world.name_of(account)?.to_string())).collect();
        let time_left = world.deadline(id).map(|_| devias_world::Text::span(world.time_left(id)));
        Running {
            name: match session.number() {
                Some(number) => format!("{} {number}", definition.name),
                None => definition.name.clone(),
            },
            members: names.join(", "),
            time_left: time_left.map(|time| world.data().texts.render(&time)).unwrap_or_default(),
            map: definition.venue.as_ref().map(|venue| (venue.map, id.number())),
        }
    };
    world.sessions().map(describe).collect()
}

fn week(world: &World) -> Vec<Day> {
    let zone = world.calendar().zone();
    let mut days = BTreeMap::<Date, BTreeMap<String, String>>::new();
    for start in world.data().starts(zone, world.calendar().instant(), WEEK) {
        let time = zone.to_datetime(start.at);
        let times = days.entry(time.date()).or_default().entry(start.name).or_default();
        *times += &start.open_for.map_or("all day".into(), |_| time.strftime("%H:%M ").to_string());
    }
    days.into_iter().map(|(date, games)| (date.strftime("%A %-d %B").to_string(), games)).collect()
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let control = &site.gateway.control;
    let data = site.game().data;
    let (mut coming, week) = control.channels[0].ask(|world| (world.coming_events(), week(world))).await?;
    coming.sort();
    let series = coming
        .into_iter()
        .map(|(name, wait)| {
            (name, (!wait.is_zero()).then(|| data.texts.render(&devias_world::Text::span(wait))))
        })
        .collect();
    let running = control.ask_all(running).await?;
    let zone = site.zone.iana_name().unwrap_or("the system's zone").into();
    let Frame { layout, outcome } = site.frame(&browser, "/events");
    site.show(&browser, EventsPage { layout, outcome, series, running, week, zone })
}

pub(super) async fn start(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", async |action| {
        let name = action.form.field("game");
        if let Err(complaint) = action.site.game().data.games_called(name) {
            return Ok(Err(complaint.to_string()));
        }
        action.order_everywhere(format!("Started {name}."), Order::OpenDoors(name.into())).await
    })
    .await
}

pub(super) async fn stop(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", async |action| {
        let name = action.form.field("game");
        if let Err(complaint) = action.site.game().data.games_called(name) {
            return Ok(Err(complaint.to_string()));
        }
        let done = format!("Stopped {name}, and gave its tickets back.");
        action.order_everywhere(done, Order::CallOff(name.into())).await
    })
    .await
}
