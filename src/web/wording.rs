//! How the pages write times and items.

use std::time::Duration;

use devias_world::GameData;
use devias_world::items::ItemState;
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// An instant for the template `time.html`. It is shown in the server's zone until `pages.js` puts it into the visitor's.
pub(super) struct Time {
    pub instant: Timestamp,
    pub at_server: String,
}

impl Time {
    pub fn new(instant: Timestamp, zone: &TimeZone) -> Time {
        Time { instant, at_server: zone.to_datetime(instant).strftime("%Y-%m-%d %H:%M").to_string() }
    }
}

pub(super) fn zone_name(zone: &TimeZone) -> &str {
    zone.iana_name().unwrap_or("the server's time zone")
}

/// Writes a length of time in its one or two largest units. Minutes are rounded up.
pub(super) fn span(time: &Duration) -> String {
    let minutes = time.as_secs().div_ceil(60).max(1);
    match (minutes / 60, minutes % 60) {
        (0, minutes) => format!("{minutes} min"),
        (hours @ 48.., _) => format!("{} days", hours / 24),
        (hours, 0) => format!("{hours} h"),
        (hours, minutes) => format!("{hours} h {minutes} min"),
    }
}

/// Writes an item's name with its level, its count and its options.
pub(super) fn item(data: &GameData, state: ItemState) -> String {
    let ItemState { level, option, .. } = state;
    let pieces = data.items.pieces(state);
    let extras = [
        (level > 0, format!("+{level}")),
        (pieces > 1, format!("× {pieces}")),
        (state.skill, "skill".into()),
        (state.luck, "luck".into()),
        (option > 0, format!("option {option}")),
        (state.excellent != 0, format!("{} excellent", state.excellent.count_ones())),
    ];
    let extras = extras.into_iter().filter(|(has, _)| *has).map(|(_, words)| words);
    [data.items.name(state.kind)].into_iter().chain(extras).collect::<Vec<_>>().join(" · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_has_units_that_suit_it() {
        let spans =
            [0, 61, 3599, 5400, 47 * 3600, 223 * 3600].map(|seconds| span(&Duration::from_secs(seconds)));
        assert_eq!(spans, ["1 min", "2 min", "1 h", "1 h 30 min", "47 h", "9 days"]);
    }
}
