//! How strong the fortress is against a party of a given level, from `scaling.csv`.

use devias_world::monsters::Figures;
use devias_world::seed::{Complaint, Seed};

/// A row of `scaling.csv`: the factors on monsters' figures for parties up to some level.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Band {
    up_to_level: u16,
    pub monster_level: u16,
    health: f64,
    damage: f64,
    defense: f64,
    attack_rate: f64,
    defense_rate: f64,
    /// The experience that a player of this level gets for a win.
    pub experience: u32,
}

impl Band {
    /// Returns a monster's figures with this band's level and factors.
    pub fn scale(&self, base: Figures) -> Figures {
        let times = Figures::times;
        Figures {
            level: self.monster_level,
            health: times(base.health, self.health),
            min_damage: times(base.min_damage, self.damage),
            max_damage: times(base.max_damage, self.damage),
            defense: times(base.defense, self.defense),
            attack_rate: times(base.attack_rate, self.attack_rate),
            defense_rate: times(base.defense_rate, self.defense_rate),
        }
    }
}

/// All bands, from the lowest level to the highest.
pub(super) struct Scaling(Vec<Band>);

impl Scaling {
    /// Reads `scaling.csv`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed) -> Scaling {
        const FILE: &str = "seed-data/gaion/scaling.csv";
        let mut bands: Vec<Band> = Vec::new();
        let mut levels = std::collections::BTreeSet::new();
        for row in seed.table(FILE, "up_to_level") {
            let factor = |key| row.get_as(key, 0.0..=1e6);
            let band = Band {
                up_to_level: row.get("up_to_level"),
                monster_level: row.get("monster_level"),
                health: factor("health"),
                damage: factor("damage"),
                defense: factor("defense"),
                attack_rate: factor("attack_rate"),
                defense_rate: factor("defense_rate"),
                experience: row.get("experience"),
            };
            let is_new = levels.insert(band.up_to_level);
            row.require_new(is_new, "up_to_level", format!("the band up to level {}", band.up_to_level));
            bands.push(band);
        }
        if bands.is_empty() && seed.is_clean() {
            seed.complain(FILE, 1, Complaint::new("the table has no rows", "add at least one band"));
        }
        bands.sort_by_key(|band| band.up_to_level);
        Scaling(bands)
    }

    /// Returns the band for a level. The last band also serves all levels above it.
    pub fn band(&self, level: u16) -> Band {
        self.0.iter().find(|band| level <= band.up_to_level).or(self.0.last()).copied().unwrap_or_default()
    }
}
