//! The server-wide settings of `seed-data/rules.toml`.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{ItemKind, MonsterKind, PartyMember};

use crate::data::buffs::{BuffDefinition, BuffDefinitions};
use crate::data::helper::HelperRules;
use crate::data::items::Items;
use crate::data::monsters::Monsters;
use crate::data::personal_stores::PersonalStoreRules;
use crate::seed::{Chance, Record, Seed};

/// The server-wide settings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rules {
    /// Multiplies all experience from kills and rewards.
    pub experience_rate: f64,
    /// Multiplies all Zen from kills and rewards.
    pub zen_rate: f64,
    /// The server's rate of drops. See [`DropTable::new`](crate::drops::DropTable::new).
    pub drop_rate: f64,
    /// The highest level that a character can reach, which is at most 400.
    pub max_level: u16,
    /// The most members that a party can have, which is at most 5.
    pub party_size: u8,
    /// Each member after the first multiplies a party's experience by this.
    pub party_bonus: f64,
    /// How often life and mana come back.
    pub recovery_interval: Duration,
    /// How long a dead player lies before it respawns.
    pub respawn_delay: Duration,
    /// The least time between two potions of a player.
    pub potion_cooldown: Duration,
    /// The least time between two `/post`s of a player.
    pub post_interval: Duration,
    /// How long loot lies on the ground.
    pub drop_lifetime: Duration,
    /// How long a monster's drop belongs to its killer's party.
    pub drop_claim: Duration,
    /// The chance that gear which drops at random has a skill.
    pub drop_skill_chance: Chance,
    /// The chance that gear which drops at random has luck.
    pub drop_luck_chance: Chance,
    /// The chance that gear which drops at random has an option.
    pub drop_option_chance: Chance,
    /// The chance that excellent gear has a second excellent option.
    pub drop_second_excellent_chance: Chance,
    /// The scroll that leads to town.
    pub town_portal: Option<ItemKind>,
    /// The fruit that adds and removes points.
    pub fruit: Option<ItemKind>,
    /// The damage that costs a piece of armor one point of durability.
    pub damage_per_armor_wear: u32,
    /// The damage that costs a pet one point of durability.
    pub damage_per_pet_wear: u32,
    /// The share of a kill's experience that the killer's horse and raven get, together.
    pub pet_experience: Chance,
    /// The number of blows that cost a weapon one point of durability.
    pub blows_per_weapon_wear: u32,
    /// The rules of fights between players.
    pub pvp: PvpRules,
    /// The rules of the stores in which players sell to each other.
    pub personal_stores: PersonalStoreRules,
    /// The rules of the MU Helper, and of hunting offline.
    pub helper: HelperRules,
    pub(crate) blessings: Vec<Blessing>,
}

/// The rules of fights between players.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PvpRules {
    /// Whether players can fight each other at all.
    pub enabled: bool,
    /// The level that both sides must have.
    pub min_level: u16,
    /// The share of each blow that the shield absorbs, for as long as it lasts.
    pub shield_share: Chance,
    /// How long after a blow its victim may kill without blame.
    pub self_defence: Duration,
    /// The playing time that is added to a killer's sentence for each murder.
    pub sentence: Duration,
}

impl Rules {
    /// Makes `devias check` fail at this key if no character can reach the level that it asks for.
    pub fn flag_unreachable_level(&self, record: &Record, key: &str, level: u16) {
        let problem =
            format!("nobody reaches level {level}, since `max_level` in rules.toml is {}", self.max_level);
        record.flag_unless(level <= self.max_level, key, problem, "lower this level, or raise that one");
    }

    /// Reads `rules.toml`. Mistakes are reported to `seed`.
    pub(crate) fn load(
        seed: &Seed,
        catalogue: &Items,
        monsters: &Monsters,
        buffs: &BuffDefinitions,
    ) -> Rules {
        let file = seed.document("seed-data/rules.toml");
        let [rates, characters, party, drops, items, pvp] =
            ["rates", "characters", "party", "drops", "items", "pvp"].map(|key| file.section(key));
        Rules {
            experience_rate: rates.get_as("experience", 0.0..=1e6),
            zen_rate: rates.get_as("zen", 0.0..=1e6),
            drop_rate: rates.get_as("drops", 0.0..=1e6),
            max_level: characters.get_as("max_level", 1..=400u16),
            recovery_interval: timer(&characters, "recovery_interval"),
            respawn_delay: characters.interval("respawn_delay"),
            potion_cooldown: characters.interval("potion_cooldown"),
            post_interval: characters.interval("post_interval"),
            party_size: party.get_as("size", 2..=PartyMember::MAX as u8),
            party_bonus: party.get_as("experience_bonus", 0.0..=10.0) + 1.0,
            drop_lifetime: timer(&drops, "lifetime"),
            drop_claim: drops.get("claim"),
            drop_skill_chance: drops.get("skill_chance"),
            drop_luck_chance: drops.get("luck_chance"),
            drop_option_chance: drops.get("option_chance"),
            drop_second_excellent_chance: drops.get("second_excellent_chance"),
            town_portal: items.optional_as("town_portal", catalogue),
            fruit: items.optional_as("fruit", catalogue),
            damage_per_armor_wear: items.get_as("damage_per_armor_wear", 1..=u32::MAX),
            damage_per_pet_wear: items.get_as("damage_per_pet_wear", 1..=u32::MAX),
            pet_experience: items.get("pet_experience"),
            blows_per_weapon_wear: items.get_as("blows_per_weapon_wear", 1..=u32::MAX),
            personal_stores: PersonalStoreRules::read(&file.section("personal_stores")),
            helper: HelperRules::read(&file.section("helper"), catalogue),
            pvp: PvpRules {
                enabled: pvp.get("enabled"),
                min_level: pvp.get("min_level"),
                shield_share: pvp.get("shield_share"),
                self_defence: pvp.get("self_defence"),
                sentence: timer(&pvp, "sentence"),
            },
            blessings: file
                .sections("blessing")
                .iter()
                .map(|record| Blessing::read(record, monsters, buffs))
                .collect(),
        }
    }
}

/// Reads a time, and reports a mistake if it is under 100 ms. A repeating timer of no length would stop the world.
fn timer(record: &Record, key: &'static str) -> Duration {
    let time = record.get(key);
    record.require(
        time >= Duration::from_millis(100),
        key,
        format!("\"{key}\" is too short"),
        "use 100ms or more",
    );
    time
}

/// A buff that an NPC gives to players up to some level.
#[derive(Debug, Clone)]
pub(crate) struct Blessing {
    pub(crate) npc: MonsterKind,
    pub(crate) buff: Arc<BuffDefinition>,
    pub(crate) max_level: u16,
}

impl Blessing {
    /// Reads the keys `npc`, `buff` and `max_level`.
    pub fn read(record: &Record, monsters: &Monsters, buffs: &BuffDefinitions) -> Blessing {
        Blessing {
            npc: record.get_as("npc", monsters.npcs()),
            buff: record.get_as("buff", buffs),
            max_level: record.optional("max_level").unwrap_or(u16::MAX),
        }
    }
}
