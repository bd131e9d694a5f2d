//! The bundles that Lahap makes of jewels, from `bundles.csv`.

use std::collections::BTreeMap;

use devias_protocol::ItemKind;

use crate::data::items::Items;
use crate::data::supply::{Need, Supply};
use crate::seed::Seed;

/// The highest level of a bundle. Level 0 holds ten jewels, and each level holds ten more.
pub(crate) const LARGEST_BUNDLE: u8 = 2;

/// Each jewel and its bundle, by the number that clients use for the pair.
#[derive(Debug, Default)]
pub(crate) struct Bundles(pub(crate) BTreeMap<u8, (ItemKind, ItemKind)>);

impl Bundles {
    /// Reads `bundles.csv`, and notes in `supply` that each jewel can become a bundle.
    pub fn load(seed: &Seed, items: &Items, supply: &mut Supply) -> Bundles {
        let mut bundles = Bundles::default();
        for row in seed.table("seed-data/bundles.csv", "bundle") {
            let number = row.get("number");
            let jewel = row.get_as("jewel", items);
            let bundle = row.get_as("bundle", items);
            row.require_new(
                bundles.0.insert(number, (jewel, bundle)).is_none(),
                "number",
                format!("bundle {number}"),
            );
            supply.add([Need::of(jewel, 0)], (0..=LARGEST_BUNDLE).map(|level| (bundle, level)));
        }
        bundles
    }
}
