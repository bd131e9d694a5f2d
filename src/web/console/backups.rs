//! The daily backups.

use askama::Template;
use axum::extract::State;
use jiff::Timestamp;
use jiff::tz::TimeZone;

use super::{Answer, Frame, Outcome};
use crate::server::DailyBackup;
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::Browser;

/// A day on which the clocks go back has 25 hours, and the backup itself takes a while.
const OVERDUE_HOURS: i64 = 26;

struct Line {
    name: String,
    when: String,
    age: String,
    size: String,
    is_sound: bool,
    is_overdue: bool,
}

#[derive(Template)]
#[template(path = "console/backups.html")]
struct BackupsPage {
    layout: Layout,
    outcome: Option<Outcome>,
    /// The time of day, or `None` if daily backups are off.
    time_of_day: Option<String>,
    keep: u16,
    folder: String,
    failure: Option<String>,
    /// The newest comes first.
    backups: Vec<Line>,
}

fn local_time(at: Timestamp, zone: &TimeZone) -> String {
    zone.to_datetime(at).strftime("%Y-%m-%d %H:%M").to_string()
}

fn describe(backup: &DailyBackup, zone: &TimeZone) -> Line {
    let age = Timestamp::now().duration_since(backup.made);
    Line {
        name: backup.path.file_name().unwrap_or_default().display().to_string(),
        when: local_time(backup.made, zone),
        age: match age.as_hours() {
            ..=0 => format!("{} min", age.as_mins().max(0)),
            hours @ 1..=47 => format!("{hours} h"),
            hours => format!("{} days", hours / 24),
        },
        size: format!("{:.1} MiB", backup.bytes as f64 / f64::from(1 << 20)),
        is_sound: backup.is_sound,
        is_overdue: age.as_hours() >= OVERDUE_HOURS,
    }
}

pub(super) async fn page(State(site): Shared, browser: Browser) -> Answer {
    let control = &site.gateway.control;
    let listing = control.clone();
    let listed = tokio::task::spawn_blocking(move || listing.backups.list()).await?;
    let failure = match (control.backups.failure(), &listed) {
        (Some(failure), _) => Some(format!(
            "The backup of {} has failed: {}.",
            local_time(failure.at, &site.zone),
            failure.cause
        )),
        (None, Err(error)) => Some(format!("The backups cannot be listed: {error:#}.")),
        (None, Ok(_)) => None,
    };
    let Frame { layout, outcome } = site.frame(&browser, "/backups");
    let page = BackupsPage {
        layout,
        outcome,
        time_of_day: control.backups.at.map(|time| time.strftime("%H:%M").to_string()),
        keep: control.backups.keep,
        folder: control.home.daily_backups().display().to_string(),
        failure,
        backups: listed.unwrap_or_default().iter().map(|backup| describe(backup, &site.zone)).collect(),
    };
    site.show(&browser, page)
}
