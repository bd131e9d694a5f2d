//! How strong the monsters are against a party, from `scaling.csv`.

use std::collections::BTreeMap;

use devias_world::monsters::Figures;
use devias_world::seed::{Complaint, Seed};

/// What a monster's figures are multiplied by.
#[derive(Clone, Copy, Default)]
pub(crate) struct Strength {
    level: f64,
    health: f64,
    damage: f64,
    defense: f64,
}

impl Strength {
    /// Returns this strength with every factor except that of the level multiplied by `factor`.
    pub fn times(self, factor: f64) -> Strength {
        Strength {
            health: self.health * factor,
            damage: self.damage * factor,
            defense: self.defense * factor,
            ..self
        }
    }

    /// Returns a monster's figures multiplied by these factors. Its attack and defense rates stay the same.
    pub fn apply(self, base: Figures) -> Figures {
        let times = Figures::times;
        Figures {
            level: times(base.level.into(), self.level).min(u16::MAX.into()) as u16,
            health: times(base.health, self.health),
            min_damage: times(base.min_damage, self.damage),
            max_damage: times(base.max_damage, self.damage),
            defense: times(base.defense, self.defense),
            ..base
        }
    }
}

/// All strengths, by the highest level of a band and then by the number of players.
pub(crate) struct Scaling(BTreeMap<u16, BTreeMap<u8, Strength>>);

/// Returns the first entry whose key is at least `key`, or else the last entry.
fn reaching<K: Ord, V>(entries: &BTreeMap<K, V>, key: K) -> Option<&V> {
    entries.range(key..).next().or(entries.last_key_value()).map(|(_, value)| value)
}

impl Scaling {
    /// Reads `scaling.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed) -> Scaling {
        const FILE: &str = "seed-data/doppelganger/scaling.csv";
        let mut bands: BTreeMap<u16, BTreeMap<u8, Strength>> = BTreeMap::new();
        for row in seed.table(FILE, "up_to_level") {
            let [level, health, damage, defense] =
                ["level", "health", "damage", "defense"].map(|key| row.get_as(key, 0.0..=1e6));
            let band = row.get("up_to_level");
            let players = row.get_as("players", 1..=u8::MAX);
            let earlier =
                bands.entry(band).or_default().insert(players, Strength { level, health, damage, defense });
            row.require_new(
                earlier.is_none(),
                "players",
                format!("the row for {players} up to level {band}"),
            );
        }
        if bands.is_empty() && seed.is_clean() {
            seed.complain(FILE, 1, Complaint::new("the table has no rows", "add at least one"));
        }
        Scaling(bands)
    }

    /// Returns the strength for a party of this level and size.
    pub fn against(&self, level: u16, players: u8) -> Strength {
        reaching(&self.0, level).and_then(|band| reaching(band, players)).copied().unwrap_or_default()
    }
}
