//! Who stands where on which day, from `garrisons.csv`.

use devias_world::GameData;
use devias_world::protocol::{Direction, MonsterKind, Tile};
use devias_world::seed::{NameIndex, Origin, Parser, Seed};

use super::layout::{read_tile, read_zone};

const FILE: &str = "seed-data/gaion/garrisons.csv";

/// The role that a monster has in its garrison.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub(super) enum Duty {
    /// A zone's boss. The one in the last zone is the day's boss.
    Boss,
    #[default]
    Escort,
    Trap,
    Statue,
}

impl Duty {
    /// Returns whether a monster in this role is a guard. A zone is clear when all its guards are dead.
    pub fn is_guard(self) -> bool {
        matches!(self, Duty::Boss | Duty::Escort)
    }
}

/// A row of `garrisons.csv`: one monster, and where it stands.
#[derive(Debug, Clone)]
pub(super) struct Station {
    pub zone: usize,
    pub duty: Duty,
    pub monster: MonsterKind,
    pub tile: Tile,
    pub facing: Direction,
    pub origin: Origin,
}

/// All garrisons, each as a list of stations. `names` gives a garrison's index in `stations`.
pub(super) struct Garrisons {
    pub names: NameIndex<usize>,
    pub stations: Vec<Vec<Station>>,
}

impl Garrisons {
    /// Reads `garrisons.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, data: &GameData) -> Garrisons {
        const DUTIES: [(Duty, &str); 4] =
            [(Duty::Boss, "boss"), (Duty::Escort, "escort"), (Duty::Trap, "trap"), (Duty::Statue, "statue")];
        let mut names = NameIndex::new("garrison", FILE);
        let mut stations = Vec::new();
        for row in seed.tables(FILE, "garrison") {
            let station = Station {
                zone: read_zone(&row),
                duty: row.get_as("role", DUTIES),
                monster: row.get_as("monster", &data.monsters),
                tile: read_tile(&row),
                facing: row.or_default("facing"),
                origin: row.origin("garrison"),
            };
            let mortal =
                data.monsters.get(station.monster).is_some_and(|monster| monster.behaviour.can_be_attacked());
            row.require(
                mortal || !station.duty.is_guard(),
                "monster",
                "this guard could never be killed",
                "choose a monster",
            );
            let name: String = row.get("garrison");
            let index = names.find(&name).unwrap_or_else(|| {
                names.add(&name, stations.len());
                stations.push(Vec::new());
                stations.len() - 1
            });
            stations[index].push(station);
        }
        Garrisons { names, stations }
    }
}
