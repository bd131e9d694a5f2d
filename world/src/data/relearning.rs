//! The prices of taking spent points back, from `relearning.toml`.

use devias_protocol::{ItemKind, Zen};

use crate::data::items::Items;
use crate::data::rules::Rules;
use crate::seed::{Record, Seed};

/// What one way of taking points back asks for.
#[derive(Debug)]
pub(crate) struct Terms {
    pub enabled: bool,
    pub min_level: u16,
    pub fee: Zen,
    pub item: Option<ItemKind>,
    pub moves_home: bool,
}

impl Terms {
    fn read(record: &Record, items: &Items, rules: &Rules) -> Terms {
        let min_level = record.get("min_level");
        rules.flag_unreachable_level(record, "min_level", min_level);
        Terms {
            enabled: record.get("enabled"),
            min_level,
            fee: record.get("fee"),
            item: record.optional_as("item", items),
            moves_home: record.get("moves_home"),
        }
    }
}

/// The terms of `/resetstats` and of `/resettree`.
#[derive(Debug)]
pub(crate) struct Relearning {
    pub stats: Terms,
    pub tree: Terms,
}

impl Relearning {
    /// Reads `relearning.toml`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, items: &Items, rules: &Rules) -> Relearning {
        let file = seed.document("seed-data/relearning.toml");
        Relearning {
            stats: Terms::read(&file.section("stats"), items, rules),
            tree: Terms::read(&file.section("tree"), items, rules),
        }
    }
}
