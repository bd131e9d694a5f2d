//! The week's events, and the sessions that are running.

use std::collections::BTreeMap;
use std::time::Duration;

use askama::Template;
use axum::extract::State;
use devias_protocol::MapId;
use devias_world::World;
use devias_world::host::{ChannelId, Order};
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
    let list = |names: Vec<_>| names.iter().map(devias_protocol::Name::as_str).collect::<Vec<_>>().join(", ");
    let sessions = world.sessions().map(|(id, session)| Running {
        name: session.definition().name.clone(),
        members: list(
            world.members(id).into_iter().filter_map(|member| Some(world.player(member)?.name())).collect(),
        ),
        time_left: world.data().texts.render(&devias_world::Text::span(world.time_left(id))),
        map: session.definition().venue.as_ref().map(|venue| (venue.map, id.number())),
    });
    let tables = world.all_tables().map(|(title, seated)| Running {
        name: title.into(),
        members: list(seated.iter().filter_map(|account| world.name_of(*account)).collect()),
        time_left: String::new(),
        map: None,
    });
    sessions.chain(tables).collect()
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
        if let Err(complaint) = action.site.game().data.dungeons_called(name) {
            return Ok(Err(complaint.to_string()));
        }
        action.order_everywhere(format!("Started {name}."), Order::OpenDoors(name.into())).await
    })
    .await
}

pub(super) async fn stop(State(site): Shared, form: Posted) -> Answer {
    perform(site, form, "/events", async |action| {
        let name = action.form.field("game");
        if let Err(complaint) = action.site.game().data.dungeons_called(name) {
            return Ok(Err(complaint.to_string()));
        }
        let done = format!("Stopped {name}, and gave its tickets back.");
        action.order_everywhere(done, Order::CallOff(name.into())).await
    })
    .await
}
