//! The list of when games start.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use jiff::tz::TimeZone;

use crate::data::GameData;

/// One start of the games of a series that open together.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Start {
    /// For a game that is open all day, its midnight.
    pub at: Timestamp,
    /// The game's, or the series' if there are several.
    pub name: String,
    /// `None` for all day.
    pub open_for: Option<Duration>,
    /// The ids of the games that open. There is at least one.
    pub games: Vec<String>,
}

impl GameData {
    /// The starts within a time, in order, with those that are open at its beginning. Games that never close have none.
    pub fn starts(&self, zone: &TimeZone, from: Timestamp, within: Duration) -> Vec<Start> {
        let end = from.checked_add(within).unwrap_or(Timestamp::MAX);
        let mut starts = BTreeMap::new();
        let midnight = zone.to_timestamp(zone.to_datetime(from).date().into()).unwrap_or(from);
        for game in self.mini_games.iter().filter(|game| !game.schedule.never_closes()) {
            let open_for = game.schedule.is_timed().then_some(game.schedule.open_for);
            let earliest = open_for
                .map_or(Ok(midnight), |time| from.checked_sub(time - Duration::from_secs(1)))
                .unwrap_or(from);
            for at in game.schedule.starts_from(zone, earliest).take_while(|at| *at < end) {
                let start = starts
                    .entry((at, &game.series, open_for))
                    .and_modify(|start: &mut Start| start.name.clone_from(&game.series))
                    .or_insert_with(|| Start { at, name: game.name.clone(), open_for, games: Vec::new() });
                start.games.push(game.id.clone());
            }
        }
        starts.into_values().collect()
    }
}
