//! `devias schedule`.

use std::collections::BTreeSet;
use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::{data, say};
use crate::home::Home;
use crate::settings::{Zones, flag};

#[derive(clap::Args)]
pub struct Flags {
    /// How far to look ahead
    #[arg(long, default_value_t = 7, value_name = "N", value_parser = flag(1..=366u16))]
    days: u16,
    /// Such as Europe/Berlin [default: the server's]
    #[arg(long, env = "DEVIAS_TIMEZONE", value_name = "ZONE", value_parser = flag(Zones))]
    timezone: Option<TimeZone>,
    /// Look from this local time, such as 2027-03-27T00:00 [default: now]
    #[arg(long, value_name = "TIME")]
    clock: Option<DateTime>,
}

pub fn run(home: &Home, flags: Flags) -> Result<()> {
    let data = data::load(home, &home.edited_source()?)?.data;
    let zone = flags.timezone.unwrap_or_else(|| home.settings().timezone);
    let from = flags
        .clock
        .map_or(Ok(Timestamp::now()), |time| zone.to_timestamp(time))
        .context("--clock is out of range")?;
    say!("In {}:", zone.iana_name().unwrap_or("the system's zone"));
    for start in data.starts(&zone, from, Duration::from_hours(24 * u64::from(flags.days))) {
        let time = start.at.to_zoned_datetime(zone.clone());
        let (hour, note) = match start.open_for {
            Some(open_for) => (
                time.strftime("%H:%M %Z").to_string(),
                format!(", open for {}", data.texts.render(&devias_world::Text::span(open_for))),
            ),
            None => ("all day".into(), String::new()),
        };
        say!("{}  {hour:<11}  {}{note}", time.strftime("%a %Y-%m-%d"), start.name);
    }
    let always: BTreeSet<_> = data
        .mini_games
        .iter()
        .filter(|game| game.schedule.never_closes())
        .map(|game| game.series.as_str())
        .collect();
    if !always.is_empty() {
        say!("Always open: {}", Vec::from_iter(always).join(", "));
    }
    Ok(())
}
