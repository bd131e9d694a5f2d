//! Drops that fall only on the days of a game.

use devias_protocol::{MapId, MonsterKind};
use jiff::civil::Date;

use super::group::DropGroup;
use super::source::Source;
use super::table::DropTable;
use crate::data::GameData;
use crate::data::games::{MiniGameDefinition, Schedule};
use crate::seed::Record;

/// The days of one game.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Season {
    game: String,
    schedule: Schedule,
}

impl Season {
    /// Returns whether the game is open at some time of this day.
    pub fn includes(&self, day: Date) -> bool {
        self.schedule.is_open_on(day)
    }
}

impl std::fmt::Display for Season {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "in the season of {} ({})", self.game, self.schedule.days_in_words())
    }
}

/// Adds a game's `season_drops` to what monsters drop, and a remark on each for `devias check`.
pub(crate) fn add_season_drops(record: &Record, game: &MiniGameDefinition, data: &mut GameData) {
    for section in record.sections("season_drops") {
        let season = Season { game: game.name.clone(), schedule: game.schedule.clone() };
        let group = DropGroup::read(&section, data);
        for item in &group.items {
            data.remarks.push(format!("{} drops {season}.", data.items.name(*item)));
        }
        data.drops.push(DropGroup { season: Some(season), ..group });
    }
}

impl Source {
    /// Makes a source for each season in which the monster drops more. Its odds are what that season adds.
    pub(crate) fn seasonal(
        data: &GameData,
        place: &str,
        map: MapId,
        monster: MonsterKind,
        level: u16,
    ) -> Vec<Source> {
        let groups = data.drops.iter().filter(|group| group.applies_to(map, monster, level));
        let mut seasons: Vec<_> = groups.filter_map(|group| group.season.as_ref()).collect();
        // A game's groups follow each other.
        seasons.dedup();
        let source = |season: &Season| {
            let usual = DropTable::for_monster(data, map, monster, level).odds();
            let mut odds = DropTable::in_seasons(data, map, monster, level, |other| other == season).odds();
            for (drop, chance) in &mut odds {
                *chance -= usual.get(drop).copied().unwrap_or_default();
            }
            // What is left of the other drops is a rounding error.
            odds.retain(|_, chance| *chance > 1e-12);
            Source { monster, place: format!("{place}, only {season}"), odds }
        };
        seasons.into_iter().map(source).filter(|source| !source.odds.is_empty()).collect()
    }
}
