//! The file `castle-siege/castle.toml`.

use std::time::Duration;

use devias_world::protocol::{ItemKind, MapId, Zen};
use devias_world::seed::{Record, Seed};
use devias_world::{ChannelId, GameData, World};

use crate::structures::Plans;
use crate::week::Week;

pub(crate) const FILE: &str = "seed-data/castle-siege/castle.toml";
/// Clients have a mark for three attacking sides.
const MOST_ATTACKERS: u8 = 3;

/// Who may register, and how the attackers are chosen.
pub(crate) struct Registration {
    /// The least level of a guild's master, with its master levels.
    pub min_level: u16,
    pub min_members: u16,
    pub max_guilds: u8,
    pub attackers: u8,
    pub sign: ItemKind,
    pub sign_level: u8,
    /// A guild with fewer signs is not drawn.
    pub min_signs: u32,
    pub points_per_sign: u16,
    pub points_per_member: u16,
    pub levels_per_point: u16,
}

impl Registration {
    fn read(record: &Record, data: &GameData) -> Registration {
        Registration {
            min_level: record.get("min_level"),
            min_members: record.get("min_members"),
            max_guilds: record.get_as("max_guilds", 1..=100u8),
            attackers: record.get_as("attackers", 1..=MOST_ATTACKERS),
            sign: record.get_as("sign", &data.items),
            sign_level: record.get_as("sign_level", 0..=15u8),
            min_signs: record.get("min_signs"),
            points_per_sign: record.get("points_per_sign"),
            points_per_member: record.get("points_per_member"),
            levels_per_point: record.get_as("levels_per_point", 1..=u16::MAX),
        }
    }
}

/// What one fighter gets after a battle.
pub(crate) struct Prize {
    pub zen: Zen,
    pub items: Vec<devias_world::protocol::ItemView>,
    /// For the ranking.
    pub points: u16,
}

impl Prize {
    fn read(record: &Record, data: &GameData) -> Prize {
        Prize {
            zen: record.or_default("zen"),
            items: record.list_as("items", data.items.notation()).concat(),
            points: record.or_default("points"),
        }
    }
}

/// Who is paid after a battle, and with what.
pub(crate) struct Rewards {
    /// How long a fighter must have been in the battle.
    pub min_time: Duration,
    pub winners: Prize,
    pub others: Prize,
    pub points_per_kill: u16,
}

/// All seed data of the castle, other than the battle's.
pub(crate) struct Settings {
    /// The channel that holds the siege.
    pub channel: ChannelId,
    /// The map of the castle.
    pub map: MapId,
    pub week: Week,
    pub registration: Registration,
    pub rewards: Rewards,
    /// The gates and statues.
    pub plans: Plans,
}

impl Settings {
    pub fn load(seed: &Seed, data: &mut GameData) -> Settings {
        let file = seed.document(FILE);
        let rewards = file.section("rewards");
        Settings {
            channel: ChannelId(file.get_as("channel", 1..=20u8)),
            map: file.get_as("map", &data.maps),
            week: Week::read(&file.section("week")),
            registration: Registration::read(&file.section("registration"), data),
            rewards: Rewards {
                min_time: rewards.get("min_time"),
                winners: Prize::read(&rewards.section("winners"), data),
                others: Prize::read(&rewards.section("others"), data),
                points_per_kill: rewards.get("points_per_kill"),
            },
            plans: Plans::read(seed, &file, data),
        }
    }

    /// Returns the settings that are in force. Clone `world.data()` first to keep them while you change the world.
    pub fn of(data: &GameData) -> &Settings {
        data.plugin_of_type().expect("the castle's settings are loaded with its plugin")
    }
}

/// Returns whether this is the channel that holds the siege.
pub(crate) fn is_siege_channel(world: &World) -> bool {
    world.channel() == Settings::of(world.data()).channel
}
