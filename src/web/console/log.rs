//! The log of admins' actions.

use askama::Template;
use axum::extract::{Query, State};
use jiff::Timestamp;
use serde::Deserialize;

use super::{Answer, Frame, Outcome};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::Browser;

const LINES: u16 = 200;

/// Which lines are shown. An empty field lets all through.
#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Filter {
    /// The whole name of who acted.
    who: String,
    /// Letters that the line must hold.
    q: String,
    before: Option<Timestamp>,
}

#[derive(Template)]
#[template(path = "console/log.html")]
struct LogPage {
    layout: Layout,
    outcome: Option<Outcome>,
    filter: Filter,
    /// When, who and what.
    lines: Vec<(String, String, String)>,
    older: Option<Timestamp>,
}

pub(super) async fn page(State(site): Shared, browser: Browser, Query(filter): Query<Filter>) -> Answer {
    let before = filter.before.unwrap_or(Timestamp::MAX);
    // One line more tells whether there are older ones.
    let mut actions = site
        .store
        .lock()
        .await
        .find_admin_actions(filter.who.trim(), filter.q.trim(), before, LINES + 1)
        .await?;
    let has_older = actions.len() > LINES.into();
    actions.truncate(LINES.into());
    let older = actions.last().filter(|_| has_older).map(|last| last.at);
    let when = |at| site.zone.to_datetime(at).strftime("%Y-%m-%d %H:%M:%S").to_string();
    let lines = actions.into_iter().map(|line| (when(line.at), line.actor, line.action)).collect();
    let Frame { layout, outcome } = site.frame(&browser, "/log");
    site.show(&browser, LogPage { layout, outcome, filter, lines, older })
}
