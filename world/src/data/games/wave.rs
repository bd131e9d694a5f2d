//! The monsters that a definition sends into its map, and when.

use std::time::Duration;

use super::definition::Venue;
use crate::data::GameData;
use crate::data::maps::Spawn;
use crate::seed::Record;

/// Far more than a client can show.
const MOST_OF_A_KIND: u16 = 500;

/// One of a definition's `waves`. Its times count from [`World::start_waves`](crate::World::start_waves).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Wave {
    /// When it comes.
    pub from: Duration,
    /// The dead come back until then; with `None`, for as long as the waves run.
    pub until: Option<Duration>,
    /// Who comes, and where.
    pub spawns: Vec<Spawn>,
}

impl Wave {
    pub(super) fn read(record: &Record, venue: Option<&Venue>, data: &GameData) -> Wave {
        let from = record.or_default("from");
        let until = record.optional("until");
        record.require(
            until.is_none_or(|until| from <= until),
            "until",
            "the wave ends before it begins",
            "swap the times",
        );
        record.require(
            venue.is_some(),
            "monsters",
            "a game without a map has no waves",
            "give it an `arrival_gate`",
        );
        let bounds = venue.map_or(&[][..], |venue| &venue.bounds);
        let area = record.optional("area").or(bounds.first().copied());
        let is_inside =
            area.is_some_and(|area| bounds.is_empty() || bounds.iter().any(|part| part.overlaps(area)));
        record.require(is_inside, "area", "the wave has no area inside the game's `bounds`", "give it one");
        let count = record.optional_as("count", 1..=MOST_OF_A_KIND).unwrap_or(1);
        let spawn = |monster| Spawn::new(monster, area.unwrap_or_default(), count);
        let spawns: Vec<_> = record.list_as("monsters", &data.monsters).into_iter().map(spawn).collect();
        record.require(!spawns.is_empty(), "monsters", "the wave has no monsters", "name some");
        Wave { from, until, spawns }
    }
}
