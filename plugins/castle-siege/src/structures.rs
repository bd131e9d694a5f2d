//! The gates and statues: where they stand, what their upgrades give and cost, and the condition that each is in.

use devias_world::protocol::{Direction, MonsterKind, Tile, Upgrade, Zen};
use devias_world::seed::{Record, Seed};
use devias_world::{GameData, World};
use serde::{Deserialize, Serialize};

use crate::saved;
use crate::settings::Settings;

const UPGRADES: &str = "seed-data/castle-siege/upgrades.csv";
/// Clients know the levels 0 to 3.
const LEVELS: usize = 4;

/// A sort of structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StructureKind {
    /// One of the six gates.
    #[default]
    Gate,
    /// One of the four Guardian Statues.
    Statue,
}

/// One gate or statue. The numbers of each kind count from 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Structure {
    pub kind: StructureKind,
    pub number: u8,
}

/// One level of an upgrade.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Level {
    pub value: u32,
    pub jewels: u8,
    pub zen: Zen,
}

/// The seed data of one kind of structure.
pub(crate) struct Plan {
    pub monster: MonsterKind,
    /// In the order of their numbers.
    pub places: Vec<Tile>,
    pub facing: Direction,
    pub price: Zen,
    pub repair_per_life: Zen,
    pub repair_per_upgrade: Zen,
    /// For each [`Upgrade`], its levels from 0.
    levels: [Vec<Level>; 3],
}

impl Plan {
    fn read(record: &Record, count: usize, data: &GameData) -> Plan {
        let places: Vec<Tile> = record.list("places");
        let problem = format!("clients know exactly {count} of these");
        record.require(places.len() == count, "places", problem, "give that many places");
        let are_apart = places.iter().enumerate().all(|(index, at)| !places[..index].contains(at));
        record.require(are_apart, "places", "two of these are the same", "give each its own tile");
        Plan {
            monster: record.get_as("monster", &data.monsters),
            places,
            facing: record.get("facing"),
            price: record.get("price"),
            repair_per_life: record.get("repair_per_life"),
            repair_per_upgrade: record.get("repair_per_upgrade"),
            levels: Default::default(),
        }
    }

    /// Returns a level of an upgrade, or `None` if there is no such level.
    pub fn level(&self, upgrade: Upgrade, level: u8) -> Option<Level> {
        self.levels[upgrade as usize - 1].get(usize::from(level)).copied()
    }

    /// A level that the data no longer has counts as the highest that it has.
    fn value(&self, upgrade: Upgrade, level: u8) -> u32 {
        let highest = self.levels[upgrade as usize - 1].last().copied();
        self.level(upgrade, level).or(highest).map_or(0, |level| level.value)
    }

    pub fn max_life(&self, condition: Condition) -> u32 {
        self.value(Upgrade::Life, condition.life_level).max(1)
    }

    pub fn defense(&self, condition: Condition) -> u32 {
        self.value(Upgrade::Defense, condition.defense_level)
    }

    /// Returns the percentage of its full life that the structure regains at a time.
    pub fn regeneration(&self, condition: Condition) -> u32 {
        self.value(Upgrade::Regeneration, condition.regeneration_level)
    }
}

/// The seed data of the gates and of the statues.
pub(crate) struct Plans([Plan; 2]);

impl Plans {
    pub fn read(seed: &Seed, file: &Record, data: &GameData) -> Plans {
        let mut plans =
            [Plan::read(&file.section("gates"), 6, data), Plan::read(&file.section("statues"), 4, data)];
        let kinds = [(StructureKind::Gate, "gate"), (StructureKind::Statue, "statue")];
        let upgrades =
            [(Upgrade::Defense, "defense"), (Upgrade::Regeneration, "regeneration"), (Upgrade::Life, "life")];
        for row in seed.table(UPGRADES, "structure") {
            let kind: StructureKind = row.get_as("structure", kinds);
            let upgrade: Upgrade = row.get_as("upgrade", upgrades);
            let levels = &mut plans[kind as usize].levels[upgrade as usize - 1];
            let number: u8 = row.get("level");
            let is_next = usize::from(number) == levels.len() && levels.len() < LEVELS;
            row.require(
                is_next,
                "level",
                "this level is out of order",
                "list the levels 0 to 3, in that order",
            );
            let highest = if upgrade == Upgrade::Regeneration { 100 } else { i32::MAX as u32 };
            levels.push(Level {
                value: row.get_as("value", u32::from(upgrade == Upgrade::Life)..=highest),
                jewels: row.or_default("jewels"),
                zen: row.or_default("zen"),
            });
        }
        for (plan, key) in plans.iter().zip(["gates", "statues"]) {
            let has_life = plan.level(Upgrade::Life, 0).is_some();
            file.require(
                has_life,
                key,
                "these have no life",
                "give them a `life` of level 0 in upgrades.csv",
            );
        }
        Plans(plans)
    }

    pub fn of(&self, kind: StructureKind) -> &Plan {
        &self.0[kind as usize]
    }

    /// Returns the gates and then the statues, each with its place.
    pub fn all(&self) -> impl Iterator<Item = (Structure, Tile)> {
        [StructureKind::Gate, StructureKind::Statue].into_iter().flat_map(|kind| {
            (1..).zip(&self.of(kind).places).map(move |(number, at)| (Structure { kind, number }, *at))
        })
    }
}

/// The upgrades and the life of one structure.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct Condition {
    pub defense_level: u8,
    pub regeneration_level: u8,
    pub life_level: u8,
    /// Zero for one that is destroyed.
    pub life: u32,
}

impl Condition {
    /// Returns the level of one upgrade, to read or to raise.
    pub(crate) fn level_of(&mut self, upgrade: Upgrade) -> &mut u8 {
        match upgrade {
            Upgrade::Defense => &mut self.defense_level,
            Upgrade::Regeneration => &mut self.regeneration_level,
            Upgrade::Life => &mut self.life_level,
        }
    }
}

/// The condition of all structures. During a battle it is that of the battle's start.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Structures(Vec<(Structure, Condition)>);

impl Structures {
    const NAME: &str = "structures";

    /// Returns the structures as this channel knows them.
    pub fn of(world: &World) -> Structures {
        saved::load(world, Self::NAME)
    }

    /// Returns a structure's condition. One that nothing has happened to yet is whole, and has no upgrades.
    pub fn get(&self, data: &GameData, structure: Structure) -> Condition {
        let saved = self.0.iter().find(|(own, _)| *own == structure).map(|(_, condition)| *condition);
        let condition = saved.unwrap_or(Condition { life: u32::MAX, ..Condition::default() });
        let max_life = Settings::of(data).plans.of(structure.kind).max_life(condition);
        Condition { life: condition.life.min(max_life), ..condition }
    }

    pub(crate) fn set(&mut self, structure: Structure, condition: Condition) {
        self.0.retain(|(own, _)| *own != structure);
        self.0.push((structure, condition));
    }

    pub(crate) fn save(&self, world: &mut World) -> bool {
        saved::save(world, Self::NAME, self)
    }
}
