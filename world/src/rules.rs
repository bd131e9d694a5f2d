//! The server-wide settings of `seed-data/rules.toml`.

use std::time::Duration;

use devias_protocol::{ItemKind, PartyMember};

use crate::Chance;
use crate::items::Items;
use crate::seed::{Record, Seed};

#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Rules {
    pub experience_rate: f64,
    pub zen_rate: f64,
    /// See [`DropTable::for_monster`](crate::drops::DropTable::for_monster).
    pub drop_rate: f64,
    pub max_level: u16,
    pub party_size: u8,
    /// Each member after the first multiplies a party's experience by this.
    pub party_bonus: f64,
    pub recovery_interval: Duration,
    pub respawn_delay: Duration,
    pub potion_cooldown: Duration,
    pub post_interval: Duration,
    pub drop_lifetime: Duration,
    /// How long a monster's drop belongs to its killer's party.
    pub drop_claim: Duration,
    pub drop_skill_chance: Chance,
    pub drop_luck_chance: Chance,
    pub drop_option_chance: Chance,
    pub drop_second_excellent_chance: Chance,
    pub town_portal: Option<ItemKind>,
    pub damage_per_armor_wear: u32,
    pub damage_per_pet_wear: u32,
    pub blows_per_weapon_wear: u32,
}

impl Rules {
    pub(crate) fn load(seed: &Seed, catalogue: &Items) -> Rules {
        let file = seed.document("seed-data/rules.toml");
        let [rates, characters, party, drops, items] =
            ["rates", "characters", "party", "drops", "items"].map(|key| file.section(key));
        Rules {
            experience_rate: rates.get_as("experience", 0.0..=1e6),
            zen_rate: rates.get_as("zen", 0.0..=1e6),
            drop_rate: rates.get_as("drops", 0.0..=1e6),
            max_level: characters.get_as("max_level", 1..=400u16),
            recovery_interval: interval(&characters, "recovery_interval"),
            respawn_delay: characters.get("respawn_delay"),
            potion_cooldown: characters.get("potion_cooldown"),
            post_interval: characters.get("post_interval"),
            party_size: party.get_as("size", 2..=PartyMember::MAX as u8),
            party_bonus: party.get_as("experience_bonus", 0.0..=10.0) + 1.0,
            drop_lifetime: interval(&drops, "lifetime"),
            drop_claim: drops.get("claim"),
            drop_skill_chance: drops.get("skill_chance"),
            drop_luck_chance: drops.get("luck_chance"),
            drop_option_chance: drops.get("option_chance"),
            drop_second_excellent_chance: drops.get("second_excellent_chance"),
            town_portal: items.optional_as("town_portal", catalogue),
            damage_per_armor_wear: items.get_as("damage_per_armor_wear", 1..=u32::MAX),
            damage_per_pet_wear: items.get_as("damage_per_pet_wear", 1..=u32::MAX),
            blows_per_weapon_wear: items.get_as("blows_per_weapon_wear", 1..=u32::MAX),
        }
    }
}

/// A time of at least 100 ms. A repeating timer of no length would stop the world.
fn interval(record: &Record, key: &'static str) -> Duration {
    let time = record.get(key);
    record.require(
        time >= Duration::from_millis(100),
        key,
        format!("\"{key}\" is too short"),
        "use 100ms or more",
    );
    time
}
