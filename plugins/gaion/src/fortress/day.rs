//! One `[[game]]` of the kind `fortress`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::drops::{Drop, Source};
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules};
use devias_world::protocol::{ItemKind, MonsterKind};
use devias_world::seed::Record;
use devias_world::{GameData, SessionId, Text, World, text};

use super::Layout;
use super::garrison::{Duty, Station};
use super::run::Run;
use crate::GaionData;

/// The rules of one day's fortress: its zones, its garrison, its times and its fragment.
#[non_exhaustive]
pub struct Day {
    pub layout: Layout,
    pub boss: MonsterKind,
    pub fragment: Option<ItemKind>,
    pub standby_time: Duration,
    pub fight_time: Duration,
    /// The time for reaching the portal after the fight's timer, and for picking things up after the win.
    pub loot_time: Duration,
    pub(super) portal_waits_for_timer: bool,
    pub(super) experience_factor: f64,
    pub(super) stations: Vec<Station>,
    pub(super) gaion: Arc<GaionData>,
}

impl Day {
    /// Reads one fortress, and checks that its arrival gate and its garrison fit its zones.
    pub(crate) fn read(
        record: &Record,
        game: &MiniGameDefinition,
        data: &GameData,
        gaion: Arc<GaionData>,
    ) -> Day {
        let phases = record.section("phases");
        let garrisons = &gaion.fortress.garrisons;
        let mut layout = game
            .venue
            .as_ref()
            .and_then(|venue| gaion.fortress.layouts.get(&venue.map))
            .cloned()
            .unwrap_or_default();
        if let Some(venue) = &game.venue {
            layout.divide(data, venue.map, venue.arrival_gate);
        }
        let stations =
            garrisons.stations.get(record.get_as("garrison", &garrisons.names)).cloned().unwrap_or_default();
        let is_day_boss =
            |station: &&Station| station.duty == Duty::Boss && station.zone + 1 == layout.zones.len();
        let bosses: Vec<_> = stations.iter().filter(is_day_boss).map(|station| station.monster).collect();
        let day = Day {
            boss: bosses.first().copied().unwrap_or_default(),
            fragment: record.optional_as("fragment", &data.items),
            standby_time: phases.interval("standby"),
            fight_time: phases.get("fight"),
            loot_time: phases.interval("loot"),
            portal_waits_for_timer: record
                .get_as("portal_opens", [(false, "when_cleared"), (true, "after_timer")]),
            experience_factor: record.get_as("experience_factor", 0.0..=1e6),
            layout,
            stations,
            gaion,
        };
        phases.require(!day.fight_time.is_zero(), "fight", "nobody can win in no time", "allow some");
        let arrival = game.venue.as_ref().map(|venue| data.maps.arrival(venue.arrival_gate).area.centre());
        let starts_right = arrival.is_some_and(|tile| day.layout.zone_at(tile) == Some(0));
        if record.require(
            starts_right,
            "arrival_gate",
            "the gate is not in a first zone",
            "see seed-data/gaion/zones.csv",
        ) {
            let problem = format!("the garrison has {} bosses in the last zone", bosses.len());
            record.require(bosses.len() == 1, "garrison", problem, "give it exactly one in garrisons.csv");
            day.check_stations(record);
        }
        day
    }

    fn check_stations(&self, record: &Record) {
        // Traps may stand outside their zone, since they strike from walls too.
        let is_astray =
            |at: &&Station| at.duty != Duty::Trap && self.layout.zone_at(at.tile) != Some(at.zone);
        for Station { zone, origin, .. } in self.stations.iter().filter(is_astray) {
            let problem = format!("{origin} stands outside zone {} of this game's map", zone + 1);
            record.require(false, "garrison", problem, "move it, or choose the garrison of this map");
        }
        for zone in 0..self.layout.zones.len() {
            let guarded = self.stations.iter().any(|station| station.zone == zone && station.duty.is_guard());
            record.require(
                guarded,
                "garrison",
                format!("the garrison leaves zone {} unguarded", zone + 1),
                "add an escort",
            );
        }
    }
}

impl MiniGameRules for Day {
    fn start(self: Arc<Day>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Run::start(self, world, session))
    }

    fn highlight(&self) -> Option<Text> {
        Some(text!("gaion.highlight", boss = self.boss))
    }

    fn prizes(&self) -> Vec<ItemKind> {
        Vec::from_iter(self.fragment)
    }

    fn drop_sources(&self, game: &MiniGameDefinition, data: &GameData) -> Vec<Source> {
        let fortress = &self.gaion.fortress;
        let map = game.venue.as_ref().map(|venue| venue.map).unwrap_or_default();
        let kinds: BTreeSet<_> = self.stations.iter().map(|station| station.monster).collect();
        let source = |(kind, party_level)| {
            let place = format!("{}, party level {party_level}", game.name);
            let level = fortress.scaling.band(party_level).monster_level;
            let mut source = Source::ordinary(data, place, map, kind, level);
            source.odds = fortress.loot.odds(data, kind, party_level, level).unwrap_or(source.odds);
            source.odds.extend(
                self.fragment.filter(|_| kind == self.boss).map(|fragment| (Drop::Item(fragment, 0), 1.0)),
            );
            source
        };
        kinds
            .into_iter()
            .flat_map(|kind| Source::PARTY_LEVELS.map(|level| (kind, level)))
            .map(source)
            .collect()
    }
}
