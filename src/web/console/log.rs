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

#[derive(Deserialize)]
pub(super) struct Before {
    before: Option<Timestamp>,
}

#[derive(Template)]
#[template(path = "console/log.html")]
struct LogPage {
    layout: Layout,
    outcome: Option<Outcome>,
    /// When, who and what.
    lines: Vec<(String, String, String)>,
    older: Option<Timestamp>,
}

pub(super) async fn page(
    State(site): Shared,
    browser: Browser,
    Query(Before { before }): Query<Before>,
) -> Answer {
    let actions = site.store.lock().await.admin_actions(before.unwrap_or(Timestamp::MAX), LINES).await?;
    let older = actions.get(usize::from(LINES) - 1).map(|last| last.at);
    let when = |at| site.zone.to_datetime(at).strftime("%Y-%m-%d %H:%M:%S").to_string();
    let lines = actions.into_iter().map(|line| (when(line.at), line.actor, line.action)).collect();
    let Frame { layout, outcome } = site.frame(&browser, "/log");
    site.show(&browser, LogPage { layout, outcome, lines, older })
}
