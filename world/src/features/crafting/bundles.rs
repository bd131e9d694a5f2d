//! Packing jewels by the ten, and unpacking them.

use devias_protocol::{NpcWindow, Slot, Storage, Zen};

use crate::actors::Ctx;
use crate::data::crafting::LARGEST;
use crate::data::items::Belongings;
use crate::features::npcs;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

/// Clients show these fees, so they are no setting.
const FEE_PER_TEN: u32 = 500_000;
const UNPACKING_FEE: Zen = Zen(1_000_000);

pub(crate) fn pack_jewels(cx: &mut Ctx, id: PlayerId, number: u8, size: u8) {
    at_lahap(cx, id, |cx, bag| {
        let data = cx.data.clone();
        let (jewel, bundle) =
            *data.bundles.0.get(&number).filter(|_| size <= LARGEST).ok_or(text!("core.not_available"))?;
        let tens = u32::from(size) + 1;
        for _ in 0..10 * tens {
            let missing = || text!("core.too_few_jewels", count = 10 * tens, name = jewel);
            bag.take_piece(jewel, &data.items, &mut cx.serials).ok_or_else(missing)?;
        }
        let packed = bag.add(cx.create_item(data.items.fresh(bundle, size)), &data.items);
        packed.then_some(Zen(tens * FEE_PER_TEN)).ok_or(text!("core.bag_full"))
    });
}

pub(crate) fn unpack_jewels(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    at_lahap(cx, id, |cx, bag| {
        let data = cx.data.clone();
        let item = bag.remove(Storage::INVENTORY, slot).ok_or(text!("core.no_such_item"))?.state;
        let (jewel, _) = data
            .bundles
            .0
            .values()
            .find(|(_, bundle)| *bundle == item.kind)
            .ok_or(text!("core.no_such_item"))?;
        let mut jewels = 0..10 * (item.level.min(LARGEST) + 1);
        let unpacked = jewels.all(|_| bag.add(cx.create_item(data.items.fresh(*jewel, 0)), &data.items));
        unpacked.then_some(UNPACKING_FEE).ok_or(text!("core.bag_full"))
    });
}

/// `work` edits a copy of the bag, and names its fee.
fn at_lahap(cx: &mut Ctx, id: PlayerId, work: impl FnOnce(&mut Ctx, &mut Belongings) -> Result<Zen, Text>) {
    let player = &cx.players[id];
    let mut bag = player.belongings().clone();
    let purse = player.character().zen;
    let fee = if npcs::is_beside_window(cx, id, NpcWindow::Lahap) {
        work(cx, &mut bag)
    } else {
        Err(text!("core.not_now"))
    };
    match fee.and_then(|fee| purse.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))) {
        Ok(purse) => {
            cx.replace_belongings(id, bag);
            cx.set_zen(id, purse);
            cx.confirm_when_saved();
        }
        Err(reason) => cx.tell(id, reason),
    }
}
