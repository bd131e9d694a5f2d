//! What a `[[game]]` of this kind says.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_saucer::cookies::Cookies;
use devias_world::mini_games::MiniGameDefinition;
use devias_world::seed::Record;
use devias_world::{Chance, Text, text};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Dps,
    Tank,
    Healer,
}

impl Role {
    pub(crate) const NAMES: [(Role, &str); 3] =
        [(Role::Dps, "dps"), (Role::Tank, "tank"), (Role::Healer, "healer")];

    pub(crate) fn title(self) -> Text {
        match self {
            Role::Dps => text!("crumble.dps"),
            Role::Tank => text!("crumble.tank"),
            Role::Healer => text!("crumble.healer"),
        }
    }
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Talents {
    pub life: u16,
    pub strike: RangeInclusive<u16>,
    pub heal: RangeInclusive<u16>,
    /// The share of life that its Revive restores.
    pub revive: f64,
}

/// The figures of one kind of raid. A raid keeps the rules that it was spawned under.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Rules {
    pub(crate) boss: String,
    pub(crate) players: RangeInclusive<usize>,
    pub(crate) stake: Cookies,
    pub(crate) prize: Cookies,
    pub(crate) cooldown: Duration,
    pub(crate) recruiting_time: Duration,
    pub(crate) round_time: Duration,
    pub(crate) rounds: u16,
    pub(crate) life_per_player: u16,
    pub(crate) blow: RangeInclusive<u16>,
    /// The size of party at which a single blow is as given.
    pub(crate) usual_party: u16,
    pub(crate) sweep_every: u16,
    pub(crate) defended: f64,
    pub(crate) covered: f64,
    pub(crate) revives: u8,
    pub(crate) gauge_per_action: u8,
    pub(crate) limit_break: u16,
    talents: [Talents; 3],
}

impl Rules {
    pub(crate) fn read(record: &Record, definition: &MiniGameDefinition) -> Rules {
        let boss = record.section("boss");
        let most = definition.entry.max_players;
        let positive = |record: &Record, key| record.get_as(key, 1..=u16::MAX);
        let talents = |(_, name)| {
            let role = record.section(name);
            let revive = role.get::<Chance>("revive").value();
            Talents {
                life: positive(&role, "life"),
                strike: role.range("strike"),
                heal: role.range("heal"),
                revive,
            }
        };
        Rules {
            boss: boss.get("name"),
            players: record.get_as("min_players", 1..=most).into()..=most.into(),
            stake: record.get("stake"),
            prize: record.get("prize"),
            cooldown: record.interval("cooldown"),
            recruiting_time: record.time("recruiting_time"),
            round_time: record.time("round_time"),
            rounds: positive(record, "rounds"),
            life_per_player: positive(&boss, "life_per_player"),
            blow: boss.range("blow"),
            usual_party: positive(&boss, "usual_party"),
            sweep_every: positive(&boss, "sweep_every"),
            defended: record.get::<Chance>("damage_when_defending").value(),
            covered: record.get::<Chance>("damage_when_covered").value(),
            revives: record.get("revives"),
            gauge_per_action: record.get_as("gauge_per_action", 0..=100u8),
            limit_break: record.get("limit_break"),
            talents: Role::NAMES.map(talents),
        }
    }

    pub(crate) fn talents(&self, role: Role) -> &Talents {
        &self.talents[role as usize]
    }
}
