//! Goods on their way to an account, which arrive once whatever happens meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemView, Zen};

use super::landing;
use super::landing::Landings;
use crate::actors::Ctx;
use crate::data::items::Item;
use crate::features::rates;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, DeliveryId, PlayerId};
use crate::ledger::{
    AccountRecord, Checkpoint, Delivery, DeliveryState, FeatureState, FeeRefund, Goods, Payment, Place,
    Recipient,
};

/// The deliveries that this channel knows: all that are in escrow or unsaved, and the due ones of the accounts that
/// it holds.
#[derive(Default)]
pub(crate) struct Deliveries {
    all: BTreeMap<DeliveryId, Delivery>,
    pub(super) landings: Landings,
    /// These go into the next checkpoint.
    changed: BTreeSet<DeliveryId>,
    /// These are in the checkpoint that the store is writing.
    being_written: Vec<DeliveryId>,
}

impl FeatureState for Deliveries {
    fn adopt_account(&mut self, record: &mut AccountRecord) {
        for delivery in record.deliveries.drain(..) {
            self.landings.add(delivery.to.account, delivery.id);
            self.all.entry(delivery.id).or_insert(delivery);
        }
    }

    fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        self.being_written = std::mem::take(&mut self.changed).into_iter().collect();
        checkpoint.deliveries =
            self.being_written.iter().filter_map(|id| self.all.get(id)).cloned().collect();
    }

    fn forget_account(&mut self, account: AccountId) {
        let saved: Vec<_> = self.landings.of(account).filter(|id| !self.changed.contains(id)).collect();
        for id in saved {
            self.landings.remove(account, id);
            self.all.remove(&id);
        }
    }
}

impl Deliveries {
    /// Returns a delivery, if this channel still knows it.
    pub(super) fn get(&self, id: DeliveryId) -> Option<&Delivery> {
        self.all.get(&id)
    }

    /// Returns a delivery for changing, and marks it for the next checkpoint.
    pub(super) fn edit(&mut self, id: DeliveryId) -> Option<&mut Delivery> {
        let delivery = self.all.get_mut(&id)?;
        self.changed.insert(id);
        Some(delivery)
    }
}

/// Gives an account new items, and this much Zen times its present rate. It happens once for each `key`.
pub(crate) fn deliver(cx: &mut Ctx, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
    refund(cx, to, key, rates::rates_of_delivery(cx, to).zen_from(zen), items, note);
}

/// Delivers as [`deliver`] does, but with exactly this much Zen.
pub(crate) fn refund(cx: &mut Ctx, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
    let goods = Goods { zen, items: items.iter().map(|view| cx.create_item(*view)).collect() };
    // It lands only after the store has found the key unused.
    open_delivery(cx, to, Some(key.to_owned()), goods, note, DeliveryState::Due);
}

/// Delivers new goods without a key, and so each time that it is called.
pub(crate) fn send_goods(cx: &mut Ctx, to: Recipient, zen: Zen, items: &[ItemView], note: Text) {
    let goods = Goods { zen, items: items.iter().map(|view| cx.create_item(*view)).collect() };
    open_delivery(cx, to, None, goods, note, DeliveryState::Due);
}

fn open_delivery(
    cx: &mut Ctx,
    to: Recipient,
    key: Option<String>,
    goods: Goods,
    note: Text,
    state: DeliveryState,
) -> DeliveryId {
    let id = DeliveryId(cx.serials.issue());
    cx.book_payment((Place::Mint, Place::Delivery(id)), goods.zen, "delivery");
    let deliveries = cx.features.get_mut::<Deliveries>();
    deliveries.all.insert(id, Delivery { id, to, key, note, goods, state });
    deliveries.changed.insert(id);
    cx.confirm_when_saved();
    id
}

/// Returns what gives a player's fee back if the store refuses what it was paid for. Nothing is delivered or booked yet.
pub(crate) fn prepare_refund(
    cx: &mut Ctx,
    player: PlayerId,
    fee: Zen,
    note: Text,
    reason: &'static str,
) -> FeeRefund {
    let id = DeliveryId(cx.serials.issue());
    let goods = Goods { zen: fee, items: Vec::new() };
    let delivery =
        Delivery { id, to: (&cx.players[player]).into(), key: None, note, goods, state: DeliveryState::Due };
    let payment = Payment {
        id: cx.serials.issue(),
        from: Place::Mint,
        to: Place::Delivery(id),
        amount: fee.0.into(),
        reason,
    };
    FeeRefund { delivery, payment }
}

/// Keeps goods for a player until the escrow is closed or released. If the server stops first, the player gets
/// them.
pub(crate) fn hold_in_escrow(cx: &mut Ctx, player: PlayerId, goods: Goods, note: Text) -> DeliveryId {
    open_delivery(cx, (&cx.players[player]).into(), None, goods, note, DeliveryState::Escrow)
}

/// Keeps items that a player owns but has no room for. They land after the next checkpoint at the earliest.
pub(crate) fn deliver_own_items(cx: &mut Ctx, player: PlayerId, items: Vec<Item>, note: Text) {
    let goods = Goods { zen: Zen(0), items };
    open_delivery(cx, (&cx.players[player]).into(), None, goods, note, DeliveryState::Due);
}

/// Returns the first item that an escrow holds.
pub(crate) fn item_in_escrow(cx: &Ctx, id: DeliveryId) -> Option<Item> {
    cx.features.get::<Deliveries>().all.get(&id)?.goods.items.first().copied()
}

/// Ends an escrow whose goods were spent, or handed over in another way. The step's messages wait until that is
/// saved.
pub(crate) fn close_escrow(cx: &mut Ctx, id: DeliveryId) {
    discard_escrow(cx, id);
    cx.confirm_when_saved();
}

/// Ends an escrow whose goods are gone, without holding back any message. A crash before the next checkpoint brings
/// them back.
pub(crate) fn discard_escrow(cx: &mut Ctx, id: DeliveryId) {
    if let Some(delivery) = cx.features.get_mut::<Deliveries>().edit(id) {
        delivery.state = DeliveryState::Closed;
        let zen = std::mem::take(&mut delivery.goods).zen;
        cx.book_payment((Place::Delivery(id), Place::Mint), zen, "escrow closed");
    }
}

/// Ends an escrow by sending its goods to their recipient.
pub(crate) fn release_escrow(cx: &mut Ctx, id: DeliveryId) {
    if let Some(delivery) = cx.features.get_mut::<Deliveries>().edit(id) {
        delivery.state = DeliveryState::Due;
        let account = delivery.to.account;
        queue_for_landing(cx, account, id);
    }
}

/// Takes in a due delivery from the store. One that this channel already knows is ignored, since the channel's copy
/// is newer.
pub(crate) fn receive_delivery(cx: &mut Ctx, delivery: Delivery) {
    let account = delivery.to.account;
    let id = delivery.id;
    let deliveries = cx.features.get_mut::<Deliveries>();
    if cx.accounts.is_loaded(account) && !deliveries.all.contains_key(&id) {
        deliveries.all.insert(id, delivery);
        queue_for_landing(cx, account, id);
    }
}

fn queue_for_landing(cx: &mut Ctx, account: AccountId, id: DeliveryId) {
    cx.features.get_mut::<Deliveries>().landings.add(account, id);
    if let Some(player) = cx.accounts.player_of_account(account) {
        landing::land_deliveries(cx, player);
    }
}

/// Lands or forgets the deliveries that a checkpoint has just saved. `repeated` are those whose key had been used
/// before, and they never land.
pub(crate) fn deliveries_saved(cx: &mut Ctx, repeated: &[DeliveryId]) {
    for id in std::mem::take(&mut cx.features.get_mut::<Deliveries>().being_written) {
        let deliveries = cx.features.get_mut::<Deliveries>();
        // One that has changed since is dealt with after the next checkpoint.
        if deliveries.changed.contains(&id) {
            continue;
        }
        let Some(delivery) = deliveries.all.get(&id) else { continue };
        let account = delivery.to.account;
        match delivery.state {
            DeliveryState::Escrow => {}
            // An account that is still being asked for may be on another channel, and get it there.
            DeliveryState::Due if cx.accounts.is_loaded(account) && !repeated.contains(&id) => {
                queue_for_landing(cx, account, id)
            }
            _ => {
                deliveries.all.remove(&id);
                deliveries.landings.remove(account, id);
            }
        }
    }
}
