//! How the pages write times and items.

use std::time::Duration;

use devias_world::items::ItemState;
use devias_world::{GameData, Text, ToText, text};
use jiff::Timestamp;
use jiff::tz::TimeZone;

/// An instant for the template `time.html`. It is shown in the server's zone until `pages.js` puts it into the visitor's.
pub(super) struct Time {
    pub instant: Timestamp,
    pub at_server: Text,
}

impl Time {
    pub fn new(instant: Timestamp, zone: &TimeZone) -> Time {
        let local = zone.to_datetime(instant);
        let clock = local.strftime("%H:%M").to_string();
        Time { instant, at_server: Text::join([local.date().to_text(), clock.into()], " ") }
    }
}

pub(super) fn zone_name(zone: &TimeZone) -> &str {
    zone.iana_name().unwrap_or("the server's time zone")
}

/// Writes a length of time in its one or two largest units. Minutes are rounded up.
pub(super) fn span(time: &Duration) -> Text {
    let minutes = time.as_secs().div_ceil(60).max(1);
    match (minutes / 60, minutes % 60) {
        (0, minutes) => text!("core.minutes", minutes = minutes),
        (hours @ 48.., _) => text!("site.days", days = hours / 24),
        (hours, 0) => text!("site.hours", hours = hours),
        (hours, minutes) => text!("core.hours", hours = hours, minutes = minutes),
    }
}

/// Writes an item's name with its level, its count and its options.
pub(super) fn item(data: &GameData, state: ItemState) -> Text {
    let ItemState { level, option, .. } = state;
    let pieces = data.items.pieces(state);
    let extras = [
        (level > 0, format!("+{level}").into()),
        (pieces > 1, format!("× {pieces}").into()),
        (state.skill, text!("site.skill")),
        (state.luck, text!("site.luck")),
        (option > 0, text!("site.option", option = option)),
        (state.excellent != 0, text!("site.excellent", count = state.excellent.count_ones())),
    ];
    let extras = extras.into_iter().filter(|(has, _)| *has).map(|(_, words)| words);
    let late = data.items.describe_late_options(&state.view());
    Text::join([state.kind.to_text()].into_iter().chain(extras).chain(late), " · ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_span_has_units_that_suit_it() {
        let spans =
            [0, 61, 3599, 5400, 47 * 3600, 223 * 3600].map(|seconds| span(&Duration::from_secs(seconds)));
        let expected = [
            text!("core.minutes", minutes = 1),
            text!("core.minutes", minutes = 2),
            text!("site.hours", hours = 1),
            text!("core.hours", hours = 1, minutes = 30),
            text!("site.hours", hours = 47),
            text!("site.days", days = 9),
        ];
        assert_eq!(spans, expected);
    }
}
