//! Packing jewels by the ten, and unpacking them.

use devias_protocol::{NpcWindow, Slot, Storage, Zen};

use crate::actors::Ctx;
use crate::data::crafting::LARGEST_BUNDLE;
use crate::data::items::Belongings;
use crate::features::npcs;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Reason;
use crate::text;

/// Clients show these fees, so admins cannot set them.
const FEE_PER_TEN: u32 = 500_000;
const UNPACKING_FEE: Zen = Zen(1_000_000);

/// Packs jewels from the bag into a bundle. `number` is the client's number for the jewel, and `size` the bundle's
/// level.
pub(crate) fn pack_jewels(cx: &mut Ctx, id: PlayerId, number: u8, size: u8) {
    at_lahap(cx, id, |cx, bag| {
        let data = cx.data.clone();
        let (jewel, bundle) = *data
            .bundles
            .0
            .get(&number)
            .filter(|_| size <= LARGEST_BUNDLE)
            .ok_or(text!("core.not_available"))?;
        let tens = u32::from(size) + 1;
        for _ in 0..10 * tens {
            let missing = || text!("core.too_few_jewels", count = 10 * tens, name = jewel);
            bag.take_piece(jewel, &data.items, &mut cx.serials).ok_or_else(missing)?;
        }
        if !bag.add(cx.create_item(data.items.fresh(bundle, size)), &data.items) {
            return Err(text!("core.bag_full"));
        }
        Ok(Zen(tens * FEE_PER_TEN))
    });
}

/// Turns the bundle in a slot back into single jewels, if the bag has room for all of them.
pub(crate) fn unpack_jewels(cx: &mut Ctx, id: PlayerId, slot: Slot) {
    at_lahap(cx, id, |cx, bag| {
        let data = cx.data.clone();
        let own = bag.remove(Storage::INVENTORY, slot).filter(|item| !item.is_lent());
        let item = own.ok_or(text!("core.no_such_item"))?.state;
        let (jewel, _) = data
            .bundles
            .0
            .values()
            .find(|(_, bundle)| *bundle == item.kind)
            .ok_or(text!("core.no_such_item"))?;
        for _ in 0..10 * (item.level.min(LARGEST_BUNDLE) + 1) {
            if !bag.add(cx.create_item(data.items.fresh(*jewel, 0)), &data.items) {
                return Err(text!("core.bag_full"));
            }
        }
        Ok(UNPACKING_FEE)
    });
}

/// Does a job for a player who stands at Lahap. `work` edits a copy of the bag and returns its fee, so nothing
/// changes if it fails or the player cannot pay.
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
            let cause = cx.new_deal(Reason::Bundle);
            cx.book_bag(id, &bag, &cause);
            cx.replace_belongings(id, bag);
            cx.set_zen(id, purse);
            cx.confirm_when_saved();
        }
        Err(reason) => cx.tell(id, reason),
    }
}
