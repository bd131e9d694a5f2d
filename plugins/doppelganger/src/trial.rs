//! One `[[game]]` of the kind `doppelganger`.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use devias_world::drops::Source;
use devias_world::maps::area_behind;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules};
use devias_world::monsters::MonsterDefinition;
use devias_world::protocol::{GaugePosition, ItemKind, MonsterKind, Rect};
use devias_world::seed::Record;
use devias_world::{Chance, GameData, SessionId, World};

use crate::Tables;
use crate::corridor::{self, Corridor};
use crate::defence::Defence;

/// How long each phase of the game lasts.
pub(crate) struct Phases {
    pub entry: Duration,
    pub standby: Duration,
    pub fight: Duration,
    pub after_win: Duration,
    pub after_loss: Duration,
}

/// The settings for the groups of monsters that set out at regular times.
pub(crate) struct Groups {
    pub every: Duration,
    /// From each of these times on, a group has one more monster.
    pub grow_at: Vec<Duration>,
    pub monsters: Vec<MonsterKind>,
    pub hostile_chance: Chance,
    pub step_time: Duration,
    /// The monster that is always hostile, and blows itself up beside a player.
    pub bomb: MonsterKind,
    /// How many tiles a bomb's blast and a Slaughterer's sweep reach.
    pub reach: u8,
}

/// A Slaughterer, the time at which it sets out, and its escort.
pub(crate) struct Slaughterer {
    pub at: Duration,
    pub monster: MonsterKind,
    pub escort: Option<MonsterKind>,
}

/// When and where the Ice Walkers appear, and how long they stay.
pub(crate) struct IceWalkers {
    pub at: Duration,
    pub monster: MonsterKind,
    pub positions: RangeInclusive<u16>,
    pub stay: Duration,
    /// The factor on the strength of later monsters if the Ice Walkers escape.
    pub penalty: f64,
}

/// The rules of one Doppelganger game.
pub(crate) struct Trial {
    pub phases: Phases,
    /// The area that keeps the players at the circle until the fight begins.
    pub barrier: Rect,
    /// The rest of the corridor, which is closed for as long as the barrier is.
    pub behind_barrier: Vec<Rect>,
    /// The game is lost when this many monsters have reached the circle.
    pub limit: u8,
    pub groups: Groups,
    pub slaughterers: Vec<Slaughterer>,
    pub ice_walkers: IceWalkers,
    pub corridor: Corridor,
    pub tables: Arc<Tables>,
}

impl Trial {
    /// Reads one game, and checks that its map has a whole corridor.
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData, tables: Arc<Tables>) -> Trial {
        let [phases, groups, walkers] = ["phases", "groups", "ice_walkers"].map(|key| record.section(key));
        let monsters = || data.monsters.fighters();
        let slaughterer = |record: &Record| Slaughterer {
            at: record.time("at"),
            monster: record.get_as("monster", monsters()),
            escort: record.optional_as("escort", monsters()),
        };
        let barrier = record.get("barrier");
        let behind_barrier = game.venue.iter().flat_map(|venue| {
            let arrival = data.maps.arrival(venue.arrival_gate).area.centre();
            venue.bounds.iter().filter_map(move |bounds| area_behind(barrier, arrival, *bounds))
        });
        let trial = Trial {
            phases: Phases {
                entry: phases.time("entry"),
                standby: phases.time("standby"),
                fight: phases.time("fight"),
                after_win: phases.time("after_win"),
                after_loss: phases.time("after_loss"),
            },
            barrier,
            behind_barrier: behind_barrier.collect(),
            limit: record.get_as("lost_at", 1..=u8::MAX),
            groups: Groups {
                every: groups.time("every"),
                grow_at: groups.list("grow_at"),
                monsters: groups.list_as("monsters", monsters()),
                hostile_chance: groups.get("hostile_chance"),
                step_time: groups.interval("step_time"),
                bomb: groups.get_as("bomb", monsters()),
                reach: groups.get_as("reach", 1..=8u8),
            },
            slaughterers: record.sections("slaughterers").iter().map(slaughterer).collect(),
            ice_walkers: IceWalkers {
                at: walkers.time("at"),
                monster: walkers.get_as("monster", monsters()),
                positions: walkers.range("positions"),
                stay: walkers.time("stay"),
                penalty: walkers.get_as("penalty", 1.0..=100.0),
            },
            corridor: game
                .venue
                .as_ref()
                .and_then(|venue| tables.corridors.get(&venue.map))
                .cloned()
                .unwrap_or_default(),
            tables,
        };
        let problem = format!("{} does not have the positions 0 to 22 of this gate's map", corridor::FILE);
        record.require(trial.corridor.is_complete(), "arrival_gate", problem, "add them");
        groups.require(!trial.groups.monsters.is_empty(), "monsters", "nobody would march", "name some");
        let is_on_gauge = *trial.ice_walkers.positions.end() <= GaugePosition::CIRCLE.0.into();
        walkers.require(is_on_gauge, "positions", "the corridor ends at 22", "use 0 to 22");
        trial
    }
}

impl MiniGameRules for Trial {
    fn start(self: Arc<Trial>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Defence::start(self, world, session))
    }

    fn prizes(&self) -> Vec<ItemKind> {
        self.tables.chests.items().collect()
    }

    fn drop_sources(&self, game: &MiniGameDefinition, data: &GameData) -> Vec<Source> {
        let leaders = self.slaughterers.iter().flat_map(|it| [Some(it.monster), it.escort]).flatten();
        let others = [self.ice_walkers.monster, self.tables.chests.larva];
        let kinds: BTreeSet<_> = self.groups.monsters.iter().copied().chain(leaders).chain(others).collect();
        let source = |(monster, party_level): (&MonsterDefinition, u16)| {
            let level = self.tables.scaling.against(party_level, 1).apply(monster.figures).level;
            let map = game.venue.as_ref().map(|venue| venue.map).unwrap_or_default();
            Source::ordinary(
                data,
                format!("{}, party level {party_level}", game.name),
                map,
                monster.kind,
                level,
            )
        };
        let monsters = data.monsters.iter().filter(|monster| kinds.contains(&monster.kind));
        monsters.flat_map(|monster| Source::PARTY_LEVELS.map(|level| (monster, level))).map(source).collect()
    }
}
