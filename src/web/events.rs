//! The public page of events.

use std::sync::Arc;

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::Response;
use devias_world::{GameData, Text};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::Deserialize;
use tokio::sync::Mutex;

use super::census::Census;
use super::layout::{Layout, Problem};
use super::session::Browser;
use super::week::{self, Day, Opening};
use super::{Shared, Site, wording};

/// What is open now and what opens next, for the template `agenda.html`.
#[derive(Default)]
pub(super) struct Agenda {
    pub entries: Vec<Entry>,
    pub always_open: Vec<Text>,
}

pub(super) struct Entry {
    pub series: String,
    pub highlights: Vec<Text>,
    /// It is `None` while the event is open.
    pub opens_in: Option<Text>,
}

impl Agenda {
    pub fn new(census: &Census) -> Agenda {
        let mut agenda = Agenda::default();
        for event in &census.events {
            if event.never_closes {
                agenda.always_open.push(Text::phrase(&event.series));
            } else {
                agenda.entries.push(Entry {
                    series: event.series.clone(),
                    highlights: event.highlights.clone(),
                    opens_in: (!event.wait.is_zero()).then(|| wording::span(&event.wait)),
                });
            }
        }
        agenda
    }
}

/// The week's openings. They hold for the minute and the data from which they were worked out.
pub(super) struct Plan {
    data: Arc<GameData>,
    minute: i64,
    openings: Arc<[Opening]>,
}

pub(super) type PlanCache = Mutex<Option<Plan>>;

impl Site {
    async fn openings(&self, now: Timestamp) -> Arc<[Opening]> {
        let data = self.game().data;
        let minute = now.as_second().div_euclid(60);
        let mut cache = self.plan.lock().await;
        if let Some(plan) =
            cache.as_ref().filter(|plan| plan.minute == minute && Arc::ptr_eq(&plan.data, &data))
        {
            return plan.openings.clone();
        }
        let openings = week::openings(&data, &self.zone, now).into();
        cache.insert(Plan { data, minute, openings }).openings.clone()
    }
}

#[derive(Deserialize)]
pub(super) struct Wanted {
    /// A name such as `America/Sao_Paulo`.
    zone: Option<String>,
}

#[derive(Template)]
#[template(path = "events.html")]
struct EventsPage<'a> {
    layout: Layout,
    agenda: Agenda,
    days: Vec<Day>,
    zone: &'a str,
    /// The time of day in that zone.
    clock: String,
    server_zone: &'a str,
    is_zone_unknown: bool,
}

pub(super) async fn page(
    State(site): Shared,
    Query(wanted): Query<Wanted>,
    browser: Browser,
) -> Result<Response, Problem> {
    let census = site.census().await.ok_or(Problem::Unavailable)?;
    let wanted = wanted.zone.filter(|name| !name.is_empty());
    let found = wanted.as_ref().and_then(|name| TimeZone::get(name).ok()).filter(|zone| !zone.is_unknown());
    let zone = found.as_ref().unwrap_or(&site.zone);
    let mut days = week::days(&site.openings(census.now).await, zone, census.now);
    for day in &mut days {
        // The census leaves out what an admin has closed.
        day.rows.retain(|row| census.events.iter().any(|event| event.series == row.subject.series));
    }
    let page = EventsPage {
        layout: site.layout(&browser, "/events"),
        agenda: Agenda::new(&census),
        days,
        zone: wording::zone_name(zone),
        clock: zone.to_datetime(census.now).strftime("%H:%M").to_string(),
        server_zone: wording::zone_name(&site.zone),
        is_zone_unknown: wanted.is_some() && found.is_none(),
    };
    site.respond(&browser, StatusCode::OK, page)
}
