//! Times as players type them, in the server's zone.

use devias_world::jiff::Timestamp;
use devias_world::jiff::civil::{Date, DateTime, Time, Weekday};
use devias_world::seed::Field;
use devias_world::{Calendar, Text, Texts, text};

/// Reads the name of a weekday in any of the server's languages.
fn weekday_called(typed: &str, texts: &Texts) -> Option<Weekday> {
    let typed = typed.to_lowercase();
    let is_meant = |day: &Weekday| {
        texts.all_languages().any(|texts| texts.render(&Text::from(*day)).to_lowercase() == typed)
    };
    Weekday::parse(&typed).ok().or_else(|| Weekday::Monday.cycle_forward().take(7).find(is_meant))
}

/// Takes `20:00`, `friday 20:00`, `2027-01-08 20:00` and `2027-01-08T20:00`. The first two mean the next such time.
pub(crate) fn parse(typed: &str, calendar: &Calendar, texts: &Texts) -> Result<Timestamp, Text> {
    let (day, time) = typed.rsplit_once([' ', 'T']).unwrap_or(("", typed));
    let time = Time::strptime("%H:%M", time).map_err(|_| text!("raids.bad_time"))?;
    let now = calendar.local_time();
    let next = |fits: &dyn Fn(Date) -> bool| {
        let days = std::iter::successors(Some(now.date()), |day| day.tomorrow().ok());
        days.map(|day| day.to_datetime(time)).find(|at| *at > now && fits(at.date()))
    };
    let local: Option<DateTime> = match weekday_called(day, texts) {
        _ if day.is_empty() => next(&|_| true),
        Some(weekday) => next(&|day| day.weekday() == weekday),
        None => day.parse::<Date>().ok().map(|day| day.to_datetime(time)),
    };
    let local = local.ok_or(text!("raids.bad_time"))?;
    // Of a time that comes twice this is the first, and one that the clocks skip comes out as another.
    let instant = calendar.zone().to_timestamp(local).map_err(|_| text!("raids.bad_time"))?;
    if calendar.zone().to_datetime(instant) == local { Ok(instant) } else { Err(text!("raids.skipped_time")) }
}
