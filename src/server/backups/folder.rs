//! The folder of daily backups. Its files' names are the only record, so a restart forgets nothing.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use jiff::civil::{DateTime, Time};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

const TIME_IN_NAME: &str = "%Y-%m-%dT%H%M%SZ";
/// A clock may be set back by this much. A backup that lies further ahead was made under a wrong clock.
const DRIFT: SignedDuration = SignedDuration::from_mins(10);

/// One daily backup.
#[derive(Debug, Clone, PartialEq)]
pub struct DailyBackup {
    pub path: PathBuf,
    pub made: Timestamp,
    /// Whether the audit found no fault in it.
    pub is_sound: bool,
    pub bytes: u64,
}

pub(super) fn file_name(made: Timestamp, is_sound: bool) -> String {
    format!("{}{}.db", made.strftime(TIME_IN_NAME), if is_sound { "" } else { "-faulty" })
}

/// Reads only what [`file_name`] writes. A file with any other name is somebody else's.
fn parse_name(name: &str) -> Option<(Timestamp, bool)> {
    let time = DateTime::strptime(TIME_IN_NAME, name.split_inclusive('Z').next()?).ok()?;
    let made = TimeZone::UTC.to_timestamp(time).ok()?;
    [true, false].into_iter().find(|is_sound| file_name(made, *is_sound) == name).map(|sound| (made, sound))
}

/// Returns the daily backups in a folder, the newest first. Those from the future are left out, and so left alone.
pub(super) fn list(folder: &Path, now: Timestamp) -> io::Result<Vec<DailyBackup>> {
    let entries = match std::fs::read_dir(folder) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
        entries => entries?,
    };
    let mut backups = Vec::new();
    for entry in entries {
        let entry = entry?;
        if let Some((made, is_sound)) = entry.file_name().to_str().and_then(parse_name)
            && made <= now + DRIFT
            && let Ok(file) = entry.metadata()
            && file.is_file()
        {
            backups.push(DailyBackup { path: entry.path(), made, is_sound, bytes: file.len() });
        }
    }
    backups.sort_by_key(|backup| std::cmp::Reverse(backup.made));
    Ok(backups)
}

/// Returns whether the time of day `at` has come since the newest backup was made.
pub(super) fn is_due(backups: &[DailyBackup], at: Time, zone: &TimeZone, now: Timestamp) -> bool {
    let today = zone.to_datetime(now).date();
    let days = [Ok(today), today.yesterday()].into_iter().flatten();
    let latest_turn =
        days.filter_map(|day| zone.to_timestamp(day.to_datetime(at)).ok()).find(|it| *it <= now);
    backups.first().is_none_or(|newest| Some(newest.made) < latest_turn)
}

/// Returns the backups that may go. Faulty ones never take the place of sound ones.
pub(super) fn surplus(backups: &[DailyBackup], keep: usize) -> Vec<&DailyBackup> {
    let mut surplus = Vec::new();
    let mut newer_sound_ones = 0;
    for (newer_ones, backup) in backups.iter().enumerate() {
        let rivals = if backup.is_sound { newer_sound_ones } else { newer_ones };
        if rivals >= keep {
            surplus.push(backup);
        }
        newer_sound_ones += usize::from(backup.is_sound);
    }
    surplus
}

#[cfg(test)]
mod tests {
    use super::*;

    fn backup(made: &str, is_sound: bool) -> DailyBackup {
        DailyBackup { path: PathBuf::new(), made: made.parse().unwrap(), is_sound, bytes: 1 }
    }

    /// Returns when a server that looks every quarter of an hour makes its backups, in UTC.
    fn made_in_three_days(start: &str, at: &str, is_running: impl Fn(i64) -> bool) -> Vec<String> {
        let zone = TimeZone::get("Europe/Berlin").unwrap();
        let mut backups = vec![backup(start, true)];
        let mut times = Vec::new();
        for minutes in (0..3 * 24 * 60).step_by(15).filter(|minutes| is_running(minutes / 60 % 24)) {
            let now = start.parse::<Timestamp>().unwrap() + SignedDuration::from_mins(minutes);
            if is_due(&backups, at.parse().unwrap(), &zone, now) {
                backups.insert(0, backup(&now.to_string(), true));
                times.push(now.strftime("%d %H:%M").to_string());
            }
        }
        times
    }

    #[test]
    fn there_is_one_a_day_when_the_clocks_change_and_when_the_server_is_off_at_night() {
        let always = |_| true;
        assert_eq!(
            made_in_three_days("2027-03-27T00:00Z", "02:30", always),
            ["27 01:30", "28 01:30", "29 00:30"]
        );
        assert_eq!(
            made_in_three_days("2027-10-30T00:00Z", "02:30", always),
            ["30 00:30", "31 00:30", "01 01:30"]
        );
        let evenings = |hour| hour >= 18;
        assert_eq!(
            made_in_three_days("2027-01-04T00:00Z", "04:00", evenings),
            ["04 18:00", "05 18:00", "06 18:00"]
        );
    }

    #[test]
    fn faulty_backups_push_out_no_sound_one() {
        let days_removed = |soundness: &[bool]| {
            let days = (1..=9).rev().zip(soundness);
            let backups: Vec<_> =
                days.map(|(day, sound)| backup(&format!("2027-01-0{day}T04:00Z"), *sound)).collect();
            surplus(&backups, 2).iter().map(|it| it.made.strftime("%d").to_string()).collect::<Vec<_>>()
        };
        assert_eq!(days_removed(&[true, true, true]), ["07"]);
        assert_eq!(days_removed(&[false, false, false, false, true, true]), ["07", "06"]);
        assert_eq!(days_removed(&[true, false, false, true, true]), ["07", "05"]);
    }
}
