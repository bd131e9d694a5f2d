//! The bundles that Lahap makes of jewels, from `bundles.csv`.

use std::collections::BTreeMap;

use devias_protocol::ItemKind;

use crate::data::items::Items;
use crate::data::supply::{Need, Supply};
use crate::seed::Seed;

/// A bundle of level 0 holds ten.
pub(crate) const LARGEST: u8 = 2;

/// A jewel and its bundle, by the client's number for them.
#[derive(Debug, Default)]
pub(crate) struct Bundles(pub(crate) BTreeMap<u8, (ItemKind, ItemKind)>);

impl Bundles {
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
            supply.add([Need::of(jewel, 0)], (0..=LARGEST).map(|level| (bundle, level)));
        }
        bundles
    }
}
