//! Putting due deliveries into a player's bag and purse. One that does not fit is tried again when there is new room.

use crate::saving::Deliveries;
use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemKind, Storage, Zen};

use super::{Delivery, DeliveryState, Goods, Place};
use crate::{AccountId, DeliveryId, PlayerId, Text, World, text};

/// While this many items wait for room, which is a whole bag of them, the player can do nothing that adds more.
const MOST_WAITING: usize = 64;
/// A client's log holds six lines.
const MOST_NAMED: usize = 3;

/// How full a player was when deliveries were last tried.
#[derive(Debug, Clone, Copy)]
struct Fullness {
    player: PlayerId,
    /// The cells of the bag that are taken, as bits.
    cells: u128,
    /// Fewer pieces in the same cells mean room on a stack.
    pieces: u32,
    zen: Zen,
}

impl Fullness {
    fn has_more_room_than(self, earlier: Fullness) -> bool {
        earlier.cells & !self.cells != 0 || self.pieces < earlier.pieces || self.zen < earlier.zen
    }
}

/// One account's due deliveries.
#[derive(Default)]
struct Queue {
    untried: BTreeSet<DeliveryId>,
    /// They did not fit, or are for another character.
    waiting: BTreeSet<DeliveryId>,
    last_try: Option<Fullness>,
}

/// The deliveries that may land.
#[derive(Default)]
pub(super) struct Landings {
    queues: BTreeMap<AccountId, Queue>,
}

impl Landings {
    pub fn add(&mut self, account: AccountId, id: DeliveryId) {
        let queue = self.queues.entry(account).or_default();
        if !queue.waiting.contains(&id) {
            queue.untried.insert(id);
        }
    }

    pub fn remove(&mut self, account: AccountId, id: DeliveryId) {
        let Some(queue) = self.queues.get_mut(&account) else { return };
        queue.untried.remove(&id);
        queue.waiting.remove(&id);
        if queue.untried.is_empty() && queue.waiting.is_empty() {
            self.queues.remove(&account);
        }
    }

    pub fn of(&self, account: AccountId) -> impl Iterator<Item = DeliveryId> {
        self.queues.get(&account).into_iter().flat_map(|queue| queue.untried.union(&queue.waiting)).copied()
    }

    /// Those that are worth a try, the oldest first, each with whether it is this player's first try at it.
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

impl World {
    fn fullness(&self, id: PlayerId) -> Fullness {
        let player = &self.players[id];
        let bag = player.belongings();
        Fullness {
            player: id,
            cells: bag.taken_cells(Storage::INVENTORY, &self.data.items),
            pieces: bag.bag().map(|placed| self.data.items.pieces(placed.item.view)).sum(),
            zen: player.character().zen,
        }
    }

    /// Refuses what could add to a player's waiting deliveries once there are many. They would otherwise be a
    /// vault without a limit.
    pub(crate) fn check_few_deliveries_wait(&self, id: PlayerId) -> Result<(), Text> {
        let waiting = self.features.get::<Deliveries>().landings.of(self.players[id].character().account);
        let own = waiting.filter_map(|delivery| self.delivery_for(id, delivery)).take(MOST_WAITING);
        let items: usize = own.map(|delivery| delivery.goods.items.len().max(1)).sum();
        if items < MOST_WAITING { Ok(()) } else { Err(text!("core.too_many_deliveries")) }
    }

    /// `None` if it is addressed to another of the account's characters.
    fn delivery_for(&self, player: PlayerId, id: DeliveryId) -> Option<&Delivery> {
        let account = self.players[player].character().account;
        let is_resting = |character| self.accounts.has_resting(account, character);
        self.features
            .get::<Deliveries>()
            .get(id)
            .filter(|delivery| !delivery.to.character.is_some_and(is_resting))
    }

    pub(crate) fn land_deliveries(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(id).filter(|player| !player.is_busy()) else { return };
        let account = player.character().account;
        if !self.features.get::<Deliveries>().landings.queues.contains_key(&account) {
            return;
        }
        let before = self.fullness(id);
        let candidates = self.features.get_mut::<Deliveries>().landings.take_candidates(account, before);
        if candidates.is_empty() {
            return;
        }
        // The bag only gets fuller in this loop, so what has failed once need not be tried again.
        let mut misfits = BTreeSet::new();
        let mut newly_waiting = 0;
        for (delivery, is_first_try) in candidates {
            if self.delivery_for(id, delivery).is_none() {
                continue;
            }
            self.land(id, delivery, &mut misfits);
            let left = self
                .features
                .get::<Deliveries>()
                .get(delivery)
                .filter(|left| left.state == DeliveryState::Due);
            if let Some(left) = left.filter(|_| is_first_try) {
                newly_waiting += 1;
                if newly_waiting <= MOST_NAMED {
                    self.tell(id, waiting_notice(left));
                }
            }
        }
        if newly_waiting > MOST_NAMED {
            self.tell(id, text!("core.more_deliveries_wait", count = newly_waiting - MOST_NAMED));
        }
        let after = self.fullness(id);
        if let Some(queue) = self.features.get_mut::<Deliveries>().landings.queues.get_mut(&account) {
            queue.last_try = Some(after);
        }
    }

    /// Hands over as much as there is room for. `misfits` are the kinds and levels that have found none.
    fn land(&mut self, id: PlayerId, delivery: DeliveryId, misfits: &mut BTreeSet<(ItemKind, u8, u8)>) {
        let Some(Delivery { goods, note, to, .. }) = self.features.get::<Deliveries>().get(delivery) else {
            return;
        };
        let purse = self.players[id].character().zen;
        let paid = goods.zen.0.min(Zen::MAX.0.saturating_sub(purse.0));
        let mut bag = None;
        let mut landed = BTreeSet::new();
        for item in &goods.items {
            let shape = (item.view.kind, item.view.level, item.view.durability);
            if misfits.contains(&shape) {
                continue;
            }
            let bag = bag.get_or_insert_with(|| self.players[id].belongings().clone());
            if bag.add(*item, &self.data.items) {
                landed.insert(item.id);
            } else {
                misfits.insert(shape);
            }
        }
        if paid == 0 && landed.is_empty() && !goods.is_empty() {
            return;
        }
        let items = goods.items.iter().copied().filter(|item| !landed.contains(&item.id)).collect();
        let left = Goods { zen: Zen(goods.zen.0 - paid), items };
        if left.is_empty() {
            let account = to.account;
            self.tell(id, text!("core.delivered", note = note));
            self.features.get_mut::<Deliveries>().landings.remove(account, delivery);
        }
        if let Some(bag) = bag {
            self.replace_belongings(id, bag);
        }
        if paid > 0 {
            self.players[id].hero.character.zen = Zen(purse.0 + paid);
            self.book_payment((Place::Delivery(delivery), self.place_of(id)), Zen(paid), "delivery");
            self.show_zen(id);
        }
        if let Some(delivery) = self.features.get_mut::<Deliveries>().edit(delivery) {
            delivery.state = if left.is_empty() { DeliveryState::Closed } else { DeliveryState::Due };
            delivery.goods = left;
        }
        self.confirm_when_saved();
    }
}

fn waiting_notice(delivery: &Delivery) -> Text {
    if delivery.goods.items.is_empty() {
        text!("core.zen_waits", zen = delivery.goods.zen, note = delivery.note)
    } else {
        text!("core.delivery_waits", note = delivery.note)
    }
}
