//! The figures of `seed-data/crywolf/`.

use std::collections::BTreeSet;
use std::time::Duration;

use devias_world::protocol::{CrywolfPhase, MonsterKind, Rect};
use devias_world::seed::{Finding, Origin, Record, Seed};
use devias_world::{Chance, GameData, World};

use crate::MAP;
use crate::altars::AltarRules;
use crate::army::ArmyRules;
use crate::scores::Prizes;

pub(crate) struct Fortress {
    /// The areas that are no safe zone in war and under occupation.
    pub walls: Vec<Rect>,
    /// The NPCs that leave in war and under occupation.
    pub townsfolk: Vec<MonsterKind>,
    townsfolk_origin: Origin,
    pub times: Times,
    pub altars: AltarRules,
    pub army: ArmyRules,
    pub prizes: Prizes,
    pub victory: Victory,
    /// How long the fortress stays occupied after a defeat.
    pub occupation_lasts: Duration,
}

/// The lengths of the phases, in whole seconds. The event counts its seconds down, so a phase begins when so many are left.
pub(crate) struct Times {
    pub notice_every: u64,
    approach: u64,
    ready: u64,
    pub battle: u64,
    result: u64,
    clean_up: u64,
    /// How long after the battle's start the army turns on the statue.
    pub assault_after: u64,
    /// How long after the battle's start Balgass arrives.
    pub balgass_after: u64,
    /// The truce after a restart.
    pub regroup: u64,
}

/// What a victory changes on every map.
pub(crate) struct Victory {
    pub lasts: Duration,
    pub monster_life: Chance,
    pub mix_bonus: Chance,
    pub recipes: Vec<u8>,
}

impl Fortress {
    pub fn load(seed: &Seed, data: &mut GameData) -> Fortress {
        let file = seed.document("seed-data/crywolf/crywolf.toml");
        Fortress {
            walls: file.list("walls"),
            townsfolk: file.list_as("townsfolk", data.monsters.npcs()),
            townsfolk_origin: file.origin("townsfolk"),
            times: Times::read(&file.section("times")),
            altars: AltarRules::read(&file.section("altars"), data),
            army: ArmyRules::read(seed, &file.section("army"), data),
            prizes: Prizes::read(&file.section("prizes"), data),
            victory: Victory::read(&file.section("victory"), data),
            occupation_lasts: file.section("defeat").interval("lasts"),
        }
    }

    /// Returns the figures that are in force. A running battle keeps those that it began with.
    pub fn of(world: &World) -> &Fortress {
        world.data().plugin_of_type().expect("the plugin has registered its data")
    }

    /// Names the townsfolk whom players could meet nowhere while the fortress is occupied, and the places that are in walls.
    pub fn check(&self, data: &GameData) -> Vec<Finding> {
        let Some(map) = data.maps.get(MAP) else { return Vec::new() };
        let others = data.maps.iter().filter(|other| other.id != MAP && !other.event_only);
        let elsewhere: BTreeSet<_> = others.flat_map(|other| &other.spawns).map(|it| it.monster).collect();
        let mut found = Vec::new();
        for npc in self.townsfolk.iter().filter(|npc| !elsewhere.contains(*npc)) {
            let name = data.monsters.name(*npc);
            let problem = format!("{name} is on no other map, so a defeat would shut players out");
            found.push(self.townsfolk_origin.finding(problem, "take it off the list"));
        }
        let altars = self.altars.places.iter().map(|tile| (*tile, &self.altars.origin));
        let posts = self.army.posts.iter().map(|post| (post.at, &post.origin));
        for (tile, origin) in altars.chain(posts).filter(|(tile, _)| !map.terrain.at(*tile).is_walkable()) {
            found.push(origin.finding(format!("nobody can stand at {},{}", tile.x, tile.y), "move it"));
        }
        found
    }
}

impl Times {
    /// The client's clock has no hours.
    const LONGEST_BATTLE: u64 = 3600;

    fn read(record: &Record) -> Times {
        let seconds = |key| record.time(key).as_secs().max(1);
        let times = Times {
            notice_every: seconds("notice_every"),
            approach: seconds("approach"),
            ready: seconds("ready"),
            battle: seconds("battle"),
            result: seconds("result"),
            clean_up: seconds("clean_up"),
            assault_after: record.interval("assault_after").as_secs(),
            balgass_after: record.interval("balgass_after").as_secs(),
            regroup: seconds("regroup"),
        };
        record.require(
            times.battle <= Self::LONGEST_BATTLE,
            "battle",
            "clients cannot show a battle of over an hour",
            "make it shorter",
        );
        record.require(
            times.balgass_after < times.battle,
            "balgass_after",
            "the battle would be over before Balgass comes, so nobody could win",
            "make it shorter than `battle`",
        );
        times
    }

    pub fn result_begins(&self) -> u64 {
        self.result + self.clean_up
    }

    pub fn battle_begins(&self) -> u64 {
        self.battle + self.result_begins()
    }

    pub fn approach_begins(&self) -> u64 {
        self.approach + self.ready + self.battle_begins()
    }

    /// Returns the phase when this many seconds of the event are left.
    pub fn phase_at(&self, left: u64) -> CrywolfPhase {
        let beginnings = [
            (self.clean_up, CrywolfPhase::CleanUp),
            (self.result_begins(), CrywolfPhase::Result),
            (self.battle_begins(), CrywolfPhase::Battle),
            (self.battle_begins() + self.ready, CrywolfPhase::Ready),
            (self.approach_begins(), CrywolfPhase::Approach),
        ];
        beginnings.into_iter().find(|(begins, _)| left <= *begins).map_or(CrywolfPhase::Notice, |it| it.1)
    }
}

impl Victory {
    fn read(record: &Record, data: &GameData) -> Victory {
        let victory = Victory {
            lasts: record.interval("lasts"),
            monster_life: record.get("monster_life"),
            mix_bonus: record.get("mix_bonus"),
            recipes: record.list("recipes"),
        };
        let has_life = victory.monster_life.value() > 0.0;
        record.require(has_life, "monster_life", "monsters would have no life", "\"100%\" changes nothing");
        for number in &victory.recipes {
            let problem = format!("there is no recipe {number}");
            record.flag_unless(data.has_recipe(*number), "recipes", problem, "see seed-data/recipes.toml");
        }
        victory
    }
}
