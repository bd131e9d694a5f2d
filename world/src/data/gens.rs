//! The rules and ranks of the Gens, from `gens.toml` and `gens-ranks.csv`.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_protocol::{Family, GensStanding, ItemView, MapId, MonsterKind, Zen};

use crate::data::GameData;
use crate::seed::{Origin, Record, Seed};

/// How many members of a family have a place in its ranking.
pub const MOST_GENS_PLACES: u16 = 1000;
/// The highest contribution. Clients hold it in a signed number of 32 bits.
pub const MOST_CONTRIBUTION: u32 = 1_000_000_000;

/// What one kill gives the killer, and takes from the victim.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Stake {
    pub gain: u32,
    pub loss: u32,
}

impl Stake {
    fn read(record: &Record) -> Stake {
        Stake { gain: record.get_as("gain", 0..=10_000u32), loss: record.get_as("loss", 0..=10_000u32) }
    }
}

/// What kills in a battle zone are worth.
#[derive(Debug, Default)]
pub(crate) struct KillRules {
    level_gap: u16,
    stronger: Stake,
    equal: Stake,
    weaker: Stake,
    most_levels_below: u16,
    pub per_victim: u16,
    pub per_day: u32,
}

impl KillRules {
    fn read(kills: &Record) -> KillRules {
        KillRules {
            level_gap: kills.get("level_gap"),
            stronger: Stake::read(&kills.section("stronger")),
            equal: Stake::read(&kills.section("equal")),
            weaker: Stake::read(&kills.section("weaker")),
            most_levels_below: kills.get("most_levels_below"),
            per_victim: kills.get_as("per_victim", 1..=u16::MAX),
            per_day: kills.get_as("per_day", 1..=100_000u32),
        }
    }

    /// Returns what a kill between these levels is worth, or `None` if the victim is too weak to count.
    pub fn stake(&self, killer: u16, victim: u16) -> Option<Stake> {
        if killer.saturating_sub(victim) > self.most_levels_below {
            None
        } else if killer.abs_diff(victim) <= self.level_gap {
            Some(self.equal)
        } else {
            Some(if victim > killer { self.stronger } else { self.weaker })
        }
    }
}

/// One rank, with what it needs and its monthly reward.
#[derive(Debug)]
pub(crate) struct GensRank {
    pub name: String,
    pub contribution: u32,
    /// The lowest place that can have the rank, if it goes by place.
    pub places: Option<u32>,
    pub zen: Zen,
    pub items: Vec<ItemView>,
}

impl GensRank {
    pub fn has_reward(&self) -> bool {
        self.zen > Zen(0) || !self.items.is_empty()
    }
}

/// All that an admin can change about the Gens.
#[derive(Debug, Default)]
pub(crate) struct GensRules {
    pub enabled: bool,
    pub chat_interval: Duration,
    pub reward_days: u8,
    pub stewards: Vec<(MonsterKind, Family)>,
    /// Where each of the stewards is named.
    steward_origins: Vec<Origin>,
    pub joining_level: u16,
    /// What a member begins with, and keeps at least. It is never 0, which in a ranking means "no member".
    pub least_contribution: u32,
    pub rejoining_wait: Duration,
    pub battle_zones: Vec<MapId>,
    pub has_parties_in_zones: bool,
    pub kills: KillRules,
    /// By the client's number. The highest rank is 1.
    pub ranks: BTreeMap<u8, GensRank>,
}

fn read_ranks(seed: &Seed, data: &GameData) -> BTreeMap<u8, GensRank> {
    let mut ranks = BTreeMap::new();
    for row in seed.table("seed-data/gens-ranks.csv", "rank") {
        let number = row.get_as("rank", 1..=GensStanding::LOWEST_RANK);
        let rank = GensRank {
            name: row.get("name"),
            contribution: row.get_as("contribution", 0..=MOST_CONTRIBUTION),
            places: row.optional_as("places", 1..=u32::from(MOST_GENS_PLACES)),
            zen: row.or_default("zen"),
            items: row.list_as("items", data.items.notation()).concat(),
        };
        row.require_new(ranks.insert(number, rank).is_none(), "rank", format!("rank {number}"));
    }
    ranks
}

impl GensRules {
    /// Reads both files. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, data: &GameData) -> GensRules {
        let file = seed.document("seed-data/gens.toml");
        let joining = file.section("joining");
        let zones = file.section("battle_zones");
        let duprian = joining.get_as("duprian", data.monsters.npcs());
        let vanert = joining.get_as("vanert", data.monsters.npcs());
        joining.require(duprian != vanert, "vanert", "both families have one steward", "name two NPCs");
        GensRules {
            enabled: file.get("enabled"),
            chat_interval: file.interval("chat_interval"),
            reward_days: file.get_as("reward_days", 1..=31u8),
            stewards: vec![(duprian, Family::Duprian), (vanert, Family::Vanert)],
            steward_origins: vec![joining.origin("duprian"), joining.origin("vanert")],
            joining_level: joining.get_as("level", 1..=400u16),
            least_contribution: joining.get_as("contribution", 1..=MOST_CONTRIBUTION),
            rejoining_wait: joining.interval("wait"),
            battle_zones: zones.list_as("maps", &data.maps),
            has_parties_in_zones: zones.get("parties"),
            kills: KillRules::read(&file.section("kills")),
            ranks: read_ranks(seed, data),
        }
    }

    /// Returns the stewards and where they are named, if the Gens are enabled.
    pub fn npcs(&self) -> impl Iterator<Item = (MonsterKind, &Origin)> {
        self.stewards.iter().map(|(npc, _)| *npc).zip(&self.steward_origins).filter(|_| self.enabled)
    }

    /// Returns the family that this NPC speaks for, if the Gens are enabled.
    pub fn family_of_steward(&self, npc: MonsterKind) -> Option<Family> {
        let steward = self.stewards.iter().find(|(steward, _)| *steward == npc);
        steward.filter(|_| self.enabled).map(|(_, family)| *family)
    }

    /// Returns the number of the highest rank that this contribution and this place earn.
    pub fn rank(&self, contribution: u32, place: Option<u32>) -> u8 {
        let is_earned = |rank: &GensRank| {
            contribution >= rank.contribution
                && rank.places.is_none_or(|lowest| place.is_some_and(|place| place <= lowest))
        };
        let highest = self.ranks.iter().find(|(_, rank)| is_earned(rank));
        highest.map_or(GensStanding::LOWEST_RANK, |(number, _)| *number)
    }

    /// Returns how much is missing to the next contribution that some rank needs, or 0 if there is none.
    pub fn lacking(&self, contribution: u32) -> u32 {
        let steps = self.ranks.values().map(|rank| rank.contribution.saturating_sub(contribution));
        steps.filter(|step| *step > 0).min().unwrap_or(0)
    }
}

impl GameData {
    /// Returns whether the server has the Gens.
    pub fn has_gens(&self) -> bool {
        self.gens.enabled
    }

    /// Returns the name of the Gens rank that this contribution and this place earn, if the data has that rank.
    pub fn gens_rank_name(&self, contribution: u32, place: Option<u32>) -> Option<&str> {
        self.gens.ranks.get(&self.gens.rank(contribution, place)).map(|rank| rank.name.as_str())
    }
}
