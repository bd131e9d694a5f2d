//! Putting due deliveries into a player's bag and purse. One that does not fit is tried again when there is new room.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemKind, Zen};

use super::delivery::Deliveries;
use crate::actors::Ctx;
use crate::data::items::BagCells;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, DeliveryId, PlayerId};
use crate::ledger::{Cause, Delivery, DeliveryState, Goods, Place, Reason};
use crate::text;

/// While this many items wait for room, which is a whole bag of them, the player can do nothing that adds more.
const MOST_WAITING: usize = 64;
/// This many waiting deliveries are named at once, since a client's log holds only six lines.
const MOST_NAMED: usize = 3;

/// How full a player was when deliveries were last tried.
#[derive(Debug, Clone, Copy)]
struct Fullness {
    player: PlayerId,
    free_cells: BagCells,
    /// Fewer pieces in the same cells mean room on a stack.
    pieces: u32,
    zen: Zen,
}

impl Fullness {
    fn has_more_room_than(self, earlier: Fullness) -> bool {
        let has_new_cells =
            self.free_cells.iter().zip(earlier.free_cells).any(|(now, then)| now & !then != 0);
        has_new_cells || self.pieces < earlier.pieces || self.zen < earlier.zen
    }
}

/// One account's due deliveries.
#[derive(Default)]
struct Queue {
    untried: BTreeSet<DeliveryId>,
    /// These did not fit, or are for another character.
    waiting: BTreeSet<DeliveryId>,
    last_try: Option<Fullness>,
}

/// The deliveries that may land, by account.
#[derive(Default)]
pub(super) struct Landings {
    queues: BTreeMap<AccountId, Queue>,
}

impl Landings {
    /// Queues a delivery for its first try, unless it is already waiting for room.
    pub fn add(&mut self, account: AccountId, id: DeliveryId) {
        let queue = self.queues.entry(account).or_default();
        if !queue.waiting.contains(&id) {
            queue.untried.insert(id);
        }
    }

    /// Takes a delivery out of its account's queue.
    pub fn remove(&mut self, account: AccountId, id: DeliveryId) {
        let Some(queue) = self.queues.get_mut(&account) else { return };
        queue.untried.remove(&id);
        queue.waiting.remove(&id);
        if queue.untried.is_empty() && queue.waiting.is_empty() {
            self.queues.remove(&account);
        }
    }

    /// Returns an account's queued deliveries, the oldest first.
    pub fn of(&self, account: AccountId) -> impl Iterator<Item = DeliveryId> {
        self.queues.get(&account).into_iter().flat_map(|queue| queue.untried.union(&queue.waiting)).copied()
    }

    /// Returns the deliveries that are worth a try, the oldest first, each with whether it is this player's first
    /// try at it.
    fn take_candidates(&mut self, account: AccountId, now: Fullness) -> Vec<(DeliveryId, bool)> {
        let Some(queue) = self.queues.get_mut(&account) else { return Vec::new() };
        let earlier = queue.last_try.replace(now).filter(|earlier| earlier.player == now.player);
        if earlier.is_none() {
            queue.untried.append(&mut queue.waiting);
        }
        let mut candidates: Vec<_> = queue.untried.iter().map(|id| (*id, true)).collect();
        if earlier.is_some_and(|earlier| now.has_more_room_than(earlier)) {
            candidates.extend(queue.waiting.iter().map(|id| (*id, false)));
            candidates.sort_unstable();
        }
        queue.waiting.extend(std::mem::take(&mut queue.untried));
        candidates
    }
}

fn waiting_notice(delivery: &Delivery) -> Text {
    if delivery.goods.items.is_empty() {
        text!("core.zen_waits", zen = delivery.goods.zen, note = delivery.note)
    } else {
        text!("core.delivery_waits", note = delivery.note)
    }
}

fn fullness(cx: &Ctx, id: PlayerId) -> Fullness {
    let player = &cx.players[id];
    let bag = player.belongings();
    Fullness {
        player: id,
        free_cells: bag.free_cells_of_bag(&cx.data.items),
        pieces: bag.bag().map(|placed| cx.data.items.pieces(placed.item.state)).sum(),
        zen: player.character().zen,
    }
}

/// Refuses what could add to a player's waiting deliveries once there are many. They would otherwise be a
/// vault without a limit.
pub(crate) fn check_few_deliveries_wait(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let waiting = cx.features.get::<Deliveries>().landings.of(cx.players[id].character().account);
    let own = waiting.filter_map(|delivery| delivery_for(cx, id, delivery)).take(MOST_WAITING);
    let items: usize = own.map(|delivery| delivery.goods.items.len().max(1)).sum();
    if items < MOST_WAITING { Ok(()) } else { Err(text!("core.too_many_deliveries")) }
}

/// Returns a delivery, or `None` if it is addressed to another of the account's characters.
fn delivery_for(cx: &Ctx, player: PlayerId, id: DeliveryId) -> Option<&Delivery> {
    let account = cx.players[player].character().account;
    let is_resting = |character| cx.accounts.has_resting(account, character);
    cx.features.get::<Deliveries>().get(id).filter(|delivery| !delivery.to.character.is_some_and(is_resting))
}

/// Hands a player as much of its due deliveries as fits, and says once what has to wait. It does nothing while the
/// player is busy.
pub(crate) fn land_deliveries(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id).filter(|player| !player.is_busy()) else { return };
    let account = player.character().account;
    if !cx.features.get::<Deliveries>().landings.queues.contains_key(&account) {
        return;
    }
    let before = fullness(cx, id);
    let candidates = cx.features.get_mut::<Deliveries>().landings.take_candidates(account, before);
    if candidates.is_empty() {
        return;
    }
    // The bag only gets fuller in this loop, so what has failed once need not be tried again.
    let mut misfits = BTreeSet::new();
    let mut newly_waiting = 0;
    for (delivery, is_first_try) in candidates {
        if delivery_for(cx, id, delivery).is_none() {
            continue;
        }
        land(cx, id, delivery, &mut misfits);
        let left =
            cx.features.get::<Deliveries>().get(delivery).filter(|left| left.state == DeliveryState::Due);
        if let Some(left) = left.filter(|_| is_first_try) {
            newly_waiting += 1;
            if newly_waiting <= MOST_NAMED {
                cx.tell(id, waiting_notice(left));
            }
        }
    }
    if newly_waiting > MOST_NAMED {
        cx.tell(id, text!("core.more_deliveries_wait", count = newly_waiting - MOST_NAMED));
    }
    let after = fullness(cx, id);
    if let Some(queue) = cx.features.get_mut::<Deliveries>().landings.queues.get_mut(&account) {
        queue.last_try = Some(after);
    }
}

/// Hands over as much of one delivery as there is room for. `misfits` holds the kind, level and stack size of each
/// item that has found none.
fn land(cx: &mut Ctx, id: PlayerId, delivery: DeliveryId, misfits: &mut BTreeSet<(ItemKind, u8, u8)>) {
    let Some(Delivery { goods, note, to, .. }) = cx.features.get::<Deliveries>().get(delivery) else {
        return;
    };
    let purse = cx.players[id].character().zen;
    let paid = goods.zen.0.min(Zen::MAX.0.saturating_sub(purse.0));
    let mut bag = None;
    let mut landed = BTreeSet::new();
    for item in &goods.items {
        let shape = (item.state.kind, item.state.level, item.state.durability);
        if misfits.contains(&shape) {
            continue;
        }
        let bag = bag.get_or_insert_with(|| cx.players[id].belongings().clone());
        if bag.add(*item, &cx.data.items) {
            landed.insert(item.id);
        } else {
            misfits.insert(shape);
        }
    }
    if paid == 0 && landed.is_empty() && !goods.is_empty() {
        return;
    }
    let (arrived, items): (Vec<_>, _) =
        goods.items.iter().copied().partition(|item| landed.contains(&item.id));
    let cause = Cause { detail: Some(note.clone()), ..Reason::Delivery.into() };
    let left = Goods { zen: Zen(goods.zen.0 - paid), items };
    if left.is_empty() {
        let account = to.account;
        cx.tell(id, text!("core.delivered", note = note));
        cx.features.get_mut::<Deliveries>().landings.remove(account, delivery);
    }
    if let Some(bag) = bag {
        cx.book_arrivals(id, &bag, Place::Delivery(delivery), &arrived, &cause);
        cx.replace_belongings(id, bag);
    }
    if paid > 0 {
        cx.players[id].hero.character.zen = Zen(purse.0 + paid);
        cx.book_payment_for((Place::Delivery(delivery), cx.place_of(id)), Zen(paid), cause);
        cx.show_zen(id);
    }
    if let Some(delivery) = cx.features.get_mut::<Deliveries>().edit(delivery) {
        delivery.state = if left.is_empty() { DeliveryState::Closed } else { DeliveryState::Due };
        delivery.goods = left;
    }
    cx.confirm_when_saved();
}
