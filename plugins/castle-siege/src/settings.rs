//! The file `castle-siege/castle.toml`.

use std::time::Duration;

use devias_world::protocol::{GateId, ItemKind, ItemView, MapId, MonsterKind, Zen};
use devias_world::seed::{Record, Seed};
use devias_world::{ChannelId, GameData, Need};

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
    pub items: Vec<ItemView>,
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
    /// Time below this level, with the master levels, does not count. New accounts cost nothing.
    pub min_level: u16,
    pub winners: Prize,
    pub others: Prize,
    pub points_per_kill: u16,
    /// How many kills of one account count for another in a battle, so that a willing victim is worth little.
    pub kills_per_victim: u16,
}

/// The Land of Trials, and its Guard.
pub(crate) struct Trials {
    pub guard: MonsterKind,
    pub arrival_gate: GateId,
    pub exit_gate: GateId,
    pub max_fee: Zen,
    pub fee_step: Zen,
    pub open_without_owner: bool,
}

impl Trials {
    fn read(record: &Record, data: &mut GameData) -> Trials {
        let trials = Trials {
            guard: record.get_as("guard", &data.monsters),
            arrival_gate: record.get_as("arrival_gate", data.maps.arrivals()),
            exit_gate: record.get_as("exit_gate", data.maps.arrivals()),
            max_fee: record.get("max_fee"),
            fee_step: record.get("fee_step"),
            open_without_owner: record.get("open_without_owner"),
        };
        let map = trials.map(data);
        data.maps.add_way_to(map);
        let leads_out =
            data.maps.arrival(trials.exit_gate).map != map || trials.exit_gate == GateId::default();
        record.require(leads_out, "exit_gate", "this gate does not lead out", "name one on another map");
        trials
    }

    pub fn map(&self, data: &GameData) -> MapId {
        data.maps.arrival(self.arrival_gate).map
    }
}

/// What the owner may take.
pub(crate) struct Treasury {
    pub max_shop_tax: u8,
    pub max_mix_tax: u8,
    /// Whether a lord who loses the castle is sent what is left. Otherwise the next one finds it.
    pub goes_to_loser: bool,
}

/// All seed data of the castle, other than the battle's.
pub(crate) struct Settings {
    /// The channel that should hold the siege. See [`seat`](crate::seat) for the one that does.
    pub channel: ChannelId,
    /// The map of the castle.
    pub map: MapId,
    pub week: Week,
    pub guardsman: MonsterKind,
    pub senior: MonsterKind,
    /// What upgrades are paid with, beside Zen.
    pub jewel: ItemKind,
    pub treasury: Treasury,
    pub trials: Trials,
    pub registration: Registration,
    pub rewards: Rewards,
    /// The gates and statues.
    pub plans: Plans,
}

impl Settings {
    pub fn load(seed: &Seed, data: &mut GameData) -> Settings {
        let file = seed.document(FILE);
        let rewards = file.section("rewards");
        let treasury = file.section("treasury");
        let registration = file.section("registration");
        let settings = Settings {
            guardsman: file.get_as("guardsman", &data.monsters),
            senior: file.get_as("senior", &data.monsters),
            jewel: file.get_as("upgrade_jewel", &data.items),
            treasury: Treasury {
                max_shop_tax: treasury.get_as("max_shop_tax", 0..=100u8),
                max_mix_tax: treasury.get_as("max_mix_tax", 0..=100u8),
                goes_to_loser: treasury.get("goes_to_loser"),
            },
            trials: Trials::read(&file.section("trials"), data),
            channel: ChannelId(file.get_as("channel", 1..=20u8)),
            map: file.get_as("map", &data.maps),
            week: Week::read(&file.section("week")),
            registration: Registration::read(&registration, data),
            rewards: Rewards {
                min_time: rewards.interval("min_time"),
                min_level: rewards.get("min_level"),
                kills_per_victim: rewards.get("kills_per_victim"),
                winners: Prize::read(&rewards.section("winners"), data),
                others: Prize::read(&rewards.section("others"), data),
                points_per_kill: rewards.get("points_per_kill"),
            },
            plans: Plans::read(seed, &file, data),
        };
        let sign = Need::of(settings.registration.sign, settings.registration.sign_level);
        data.supply.add([sign.named_at(&registration, "sign")], []);
        data.supply.add([Need::of(settings.jewel, 0).named_at(&file, "upgrade_jewel")], []);
        let prizes = settings.rewards.winners.items.iter().chain(&settings.rewards.others.items);
        data.supply.add([], prizes.map(|item| (item.kind, item.level)));
        settings
    }

    /// Returns the settings that are in force. Clone `world.data()` first to keep them while you change the world.
    pub fn of(data: &GameData) -> &Settings {
        data.plugin_of_type().expect("the castle's settings are loaded with its plugin")
    }
}
