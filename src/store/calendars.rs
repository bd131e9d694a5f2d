//! Channels that run together must agree on what day it is, or a player could use a daily limit once on each.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

use super::sql::{Row, Value, damaged};

/// Two zones count as one if their clocks agree for this long.
const COMPARED_FOR: SignedDuration = SignedDuration::from_hours(366 * 24);

/// How a channel tells the date.
#[derive(Clone)]
pub struct Calendar {
    pub zone: TimeZone,
    /// Whether its time is made up, with `--clock`.
    pub is_rehearsal: bool,
}

impl Calendar {
    fn zone_name(&self) -> &str {
        self.zone.iana_name().unwrap_or_default()
    }

    /// The zone's offset and its coming changes. Names alone would not do: `UTC` and `Etc/UTC` are one zone, and a
    /// system's zone may have no name.
    fn offsets_from(&self, start: Timestamp) -> String {
        let mut offset = self.zone.to_offset(start);
        let mut offsets = offset.to_string();
        let changes = self.zone.following(start);
        for change in changes.take_while(|change| change.timestamp().duration_since(start) < COMPARED_FOR) {
            if change.offset() != offset {
                offset = change.offset();
                offsets += &format!(", {offset} from {}", change.timestamp());
            }
        }
        offsets
    }

    /// The values of `zone_name`, `zone_offsets`, `started` and `is_rehearsal` for a channel that starts now.
    pub(super) fn columns(&self) -> [Value; 4] {
        let now = Timestamp::now().as_second();
        let offsets = self.offsets_from(Timestamp::from_second(now).unwrap_or_default());
        [self.zone_name().into(), offsets.as_str().into(), now.into(), self.is_rehearsal.into()]
    }

    /// Why it cannot run beside the channel with this row, or `None` if it can.
    pub(super) fn conflict_with(&self, channel: &Row) -> sqlx::Result<Option<String>> {
        const REMEDY: &str =
            "a rehearsal needs a database of its own, which `devias backup` and `restore` can fill";
        let number: u8 = channel.number("id")?;
        match (self.is_rehearsal, channel.flag("is_rehearsal")?) {
            (true, false) => return Ok(Some(format!("channel {number} is running in real time; {REMEDY}"))),
            (false, true) => {
                return Ok(Some(format!("channel {number} is rehearsing with --clock; {REMEDY}")));
            }
            _ => {}
        }
        let their_name = channel.text("zone_name")?;
        let their_offsets = channel.text("zone_offsets")?;
        let started = Timestamp::from_second(channel.number("started")?).map_err(|_| damaged("started"))?;
        let has_same_name = !their_name.is_empty() && their_name == self.zone_name();
        if has_same_name || their_offsets == self.offsets_from(started) {
            return Ok(None);
        }
        Ok(Some(format!(
            "channel {number} is running in the time zone {}, and this server has {}; give all servers the same \
             `timezone`, and stop them all to change it",
            describe(&their_name, &their_offsets),
            describe(self.zone_name(), &self.offsets_from(started)),
        )))
    }
}

fn describe(name: &str, offsets: &str) -> String {
    if name.is_empty() { format!("UTC{offsets}") } else { name.to_owned() }
}
