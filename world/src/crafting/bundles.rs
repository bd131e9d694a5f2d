//! Lahap packs jewels by the ten, from `bundles.csv`.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, NpcWindow, Slot, Storage, Zen};

use crate::items::{Belongings, Items};
use crate::seed::Seed;
use crate::wiring::{Need, Supply};
use crate::{PlayerId, Text, World, text};

/// Clients show these fees, so they are no setting.
const FEE_PER_TEN: u32 = 500_000;
const UNPACKING_FEE: Zen = Zen(1_000_000);
/// A bundle of level 0 holds ten.
const LARGEST: u8 = 2;

/// A jewel and its bundle, by the client's number for them.
#[derive(Debug, Default)]
pub(crate) struct Bundles(BTreeMap<u8, (ItemKind, ItemKind)>);

impl Bundles {
    pub fn load(seed: &Seed, items: &Items, supply: &mut Supply) -> Bundles {
        let mut bundles = Bundles::default();
        for row in seed.table("seed-data/bundles.csv", "bundle") {
            let (number, jewel, bundle) =
                (row.get("number"), row.get_as("jewel", items), row.get_as("bundle", items));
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

impl World {
    pub(crate) fn pack_jewels(&mut self, id: PlayerId, number: u8, size: u8) {
        self.at_lahap(id, |world, bag| {
            let data = world.data.clone();
            let (jewel, bundle) = *data
                .bundles
                .0
                .get(&number)
                .filter(|_| size <= LARGEST)
                .ok_or(text!("core.not_available"))?;
            let tens = u32::from(size) + 1;
            for _ in 0..10 * tens {
                let missing = || text!("core.too_few_jewels", count = 10 * tens, name = jewel);
                bag.take_piece(jewel, &data.items, &mut world.serials).ok_or_else(missing)?;
            }
            let packed = bag.add(world.create_item(data.items.fresh(bundle, size)), &data.items);
            packed.then_some(Zen(tens * FEE_PER_TEN)).ok_or(text!("core.bag_full"))
        });
    }

    pub(crate) fn unpack_jewels(&mut self, id: PlayerId, slot: Slot) {
        self.at_lahap(id, |world, bag| {
            let (data, item) = (
                world.data.clone(),
                bag.remove(Storage::INVENTORY, slot).ok_or(text!("core.no_such_item"))?.view,
            );
            let (jewel, _) = data
                .bundles
                .0
                .values()
                .find(|(_, bundle)| *bundle == item.kind)
                .ok_or(text!("core.no_such_item"))?;
            let mut jewels = 0..10 * (item.level.min(LARGEST) + 1);
            let unpacked =
                jewels.all(|_| bag.add(world.create_item(data.items.fresh(*jewel, 0)), &data.items));
            unpacked.then_some(UNPACKING_FEE).ok_or(text!("core.bag_full"))
        });
    }

    /// `work` edits a copy of the bag, and names its fee.
    fn at_lahap(
        &mut self,
        id: PlayerId,
        work: impl FnOnce(&mut World, &mut Belongings) -> Result<Zen, Text>,
    ) {
        let player = &self.players[id];
        let (mut bag, purse) = (player.belongings().clone(), player.character().zen);
        let fee = if self.is_beside_window(id, NpcWindow::Lahap) {
            work(self, &mut bag)
        } else {
            Err(text!("core.not_now"))
        };
        match fee.and_then(|fee| purse.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))) {
            Ok(purse) => {
                self.replace_belongings(id, bag);
                self.set_zen(id, purse);
                self.confirm_when_saved();
            }
            Err(reason) => self.tell(id, reason),
        }
    }
}
