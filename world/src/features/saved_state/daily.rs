//! What can be done only so often in a day.

use std::time::Duration;

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::state;
use super::state::{SavedStates, StateError};
use crate::actors::Ctx;
use crate::kernel::Calendar;
use crate::ledger::{Owner, StateRecord};

const VERSION: u32 = 2;
/// No day lasts longer, even when the clocks go back.
const LONGEST_DAY: SignedDuration = SignedDuration::from_hours(25);
/// [`Calendar::FURTHEST_CORRECTION`] for a count of version 1, which a rehearsal may have saved over the real one.
const FURTHEST_OLD_CORRECTION: SignedDuration = SignedDuration::from_hours(72);

/// How often an owner can do something in a day. Reserve its key with
/// [`Registry::daily_limit`](crate::Registry::daily_limit), and use
/// [`World::within_daily_limit`](crate::World::within_daily_limit).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct DailyLimit {
    /// The limit's key, such as `fishing.catches`. It must be unique on the server, among the keys of saved states too.
    pub key: &'static str,
    /// How often the action is allowed in a day. 0 means no limit.
    pub per_day: u32,
}

/// What came of [`World::within_daily_limit`](crate::World::within_daily_limit).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub enum Daily<T> {
    /// The action ran and was counted. This is what it returned.
    Done(T),
    /// The limit is reached, so the action did not run. It can run again after this time.
    Reached(Duration),
}

/// A day's count. It ends at an instant and not on a date, so it means the same in every time zone.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Tally {
    count: u32,
    until: Timestamp,
}

/// A count in version 1 of the format, which plugins wrote themselves.
#[derive(Deserialize)]
#[serde(untagged)]
enum DatedTally {
    Counted { day: Option<Date>, count: u32 },
    Once(Option<Date>),
}

impl DatedTally {
    fn upgrade(self, zone: &TimeZone) -> Tally {
        let (day, count) = match self {
            DatedTally::Counted { day, count } => (day, count),
            DatedTally::Once(day) => (day, 1),
        };
        let midnight = day.and_then(|day| zone.to_timestamp(day.tomorrow().ok()?.into()).ok());
        Tally { count, until: midnight.unwrap_or_default() }
    }
}

/// See [`World::within_daily_limit`](crate::World::within_daily_limit).
pub(crate) fn within_daily_limit<T, E: From<StateError>>(
    cx: &mut Ctx,
    owner: Owner,
    limit: DailyLimit,
    action: impl FnOnce(&mut Ctx) -> Result<T, E>,
) -> Result<Daily<T>, E> {
    if let Some(wait) = daily_limit_wait(cx, owner, limit)? {
        return Ok(Daily::Reached(wait));
    }
    // It is counted first, because the action may itself do something that is within this limit.
    change_count(cx, owner, limit, 1)?;
    match action(cx) {
        Ok(result) => {
            cx.confirm_when_saved();
            Ok(Daily::Done(result))
        }
        Err(error) => {
            change_count(cx, owner, limit, -1)?;
            Err(error)
        }
    }
}

fn change_count(cx: &mut Ctx, owner: Owner, limit: DailyLimit, by: i32) -> Result<(), StateError> {
    let mut tally = self::tally(cx, owner, limit.key)?;
    tally.count = tally.count.saturating_add_signed(by);
    let json = serde_json::to_string(&tally)?;
    let key = state::key_to_write(cx, limit.key, true);
    cx.features.get_mut::<SavedStates>().put(StateRecord { owner, key, version: VERSION, json });
    Ok(())
}

/// See [`World::daily_limit_wait`](crate::World::daily_limit_wait).
pub(crate) fn daily_limit_wait(
    cx: &Ctx,
    owner: Owner,
    limit: DailyLimit,
) -> Result<Option<Duration>, StateError> {
    let tally = self::tally(cx, owner, limit.key)?;
    let is_reached = limit.per_day > 0 && tally.count >= limit.per_day;
    Ok(is_reached.then(|| tally.until.duration_since(cx.calendar.instant()).unsigned_abs()))
}

/// Returns today's count, which is zero if the stored one is of another day.
fn tally(cx: &Ctx, owner: Owner, key: &'static str) -> Result<Tally, StateError> {
    let record = state::stored_state(cx, owner, key, true)?;
    let stored = match record {
        None => Tally::default(),
        Some(StateRecord { version, json, .. }) => {
            let read = match *version {
                VERSION => serde_json::from_str(json).ok(),
                1 => serde_json::from_str(json).ok().map(|old: DatedTally| old.upgrade(cx.calendar.zone())),
                _ => None,
            };
            read.ok_or(StateError::Unreadable { key, version: *version })?
        }
    };
    let now = cx.calendar.instant();
    let furthest = match record {
        // Each rehearsal may begin on an earlier day than the last one reached.
        _ if cx.calendar.is_rehearsal() => LONGEST_DAY,
        Some(StateRecord { version: 1, .. }) => FURTHEST_OLD_CORRECTION,
        _ => Calendar::FURTHEST_CORRECTION,
    };
    if now < stored.until && stored.until.duration_since(now) <= furthest {
        return Ok(stored);
    }
    Ok(Tally { count: 0, until: now.checked_add(cx.calendar.until_tomorrow()).unwrap_or(Timestamp::MAX) })
}
