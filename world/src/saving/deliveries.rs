//! Goods on their way to an account, which arrive once whatever happens meanwhile.

use crate::feature_state::FeatureState;
use crate::saving::AccountRecord;
use crate::saving::Checkpoint;
use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemView, Zen};
use serde::{Deserialize, Serialize};

use super::Place;
use super::landing::Landings;
use crate::items::Item;
use crate::{AccountId, CharacterId, DeliveryId, Player, PlayerId, Text, World};

/// What a delivery holds.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Goods {
    /// May be none.
    pub zen: Zen,
    /// May be none.
    pub items: Vec<Item>,
}

impl Goods {
    pub(crate) fn item(item: Item) -> Goods {
        Goods { zen: Zen(0), items: vec![item] }
    }

    /// Whether it has neither Zen nor items.
    pub fn is_empty(&self) -> bool {
        self.zen == Zen(0) && self.items.is_empty()
    }
}

/// Whom a delivery is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recipient {
    /// It need not be logged in.
    pub account: AccountId,
    /// Without one, or if it has been deleted, whichever character plays next.
    pub character: Option<CharacterId>,
}

impl From<&Player> for Recipient {
    fn from(player: &Player) -> Recipient {
        Recipient { account: player.character().account, character: Some(player.character().id) }
    }
}

/// How far a delivery has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeliveryState {
    /// A stake, or something on the ground, that the running channel holds. It falls due if the channel stops.
    Escrow,
    /// It lands when its recipient is in the world and has room.
    Due,
    /// Empty. The store keeps it only if it has a key.
    Closed,
}

/// Goods on their way to a player.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Delivery {
    /// Issued by the world.
    pub id: DeliveryId,
    /// Who gets it.
    pub to: Recipient,
    /// An account gets at most one delivery with each key, ever.
    pub key: Option<String>,
    /// What the player is told when it lands.
    pub note: Text,
    /// What has yet to land.
    pub goods: Goods,
    /// How far it has come.
    pub state: DeliveryState,
}

/// All that are in escrow or unsaved, and the due ones of held accounts.
#[derive(Default)]
pub(crate) struct Deliveries {
    all: BTreeMap<DeliveryId, Delivery>,
    pub(super) landings: Landings,
    changed: BTreeSet<DeliveryId>,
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
    pub(super) fn get(&self, id: DeliveryId) -> Option<&Delivery> {
        self.all.get(&id)
    }

    pub(super) fn edit(&mut self, id: DeliveryId) -> Option<&mut Delivery> {
        let delivery = self.all.get_mut(&id)?;
        self.changed.insert(id);
        Some(delivery)
    }
}

impl World {
    /// Gives an account new items, and this much Zen times the server's rate. It happens once for each `key`, however
    /// often this is called.
    ///
    /// They land when the recipient is in the world and has room, which may be now or at a later login.
    pub fn deliver(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        self.refund(to, key, self.data.rules.zen_at_rate(zen.0.into()), items, note);
    }

    /// As [`deliver`](Self::deliver), but with exactly this much Zen. Use it to give back what a player has paid.
    pub fn refund(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
        let goods = Goods { zen, items: items.iter().map(|view| self.create_item(*view)).collect() };
        // It lands only after the store has found the key unused.
        self.open_delivery(to, Some(key.to_owned()), goods, note, DeliveryState::Due);
    }

    fn open_delivery(
        &mut self,
        to: Recipient,
        key: Option<String>,
        goods: Goods,
        note: Text,
        state: DeliveryState,
    ) -> DeliveryId {
        let id = DeliveryId(self.serials.issue());
        self.book_payment((Place::Mint, Place::Delivery(id)), goods.zen, "delivery");
        self.features.get_mut::<Deliveries>().all.insert(id, Delivery { id, to, key, note, goods, state });
        self.features.get_mut::<Deliveries>().changed.insert(id);
        self.confirm_when_saved();
        id
    }

    pub(crate) fn hold_in_escrow(&mut self, player: PlayerId, goods: Goods, note: Text) -> DeliveryId {
        self.open_delivery((&self.players[player]).into(), None, goods, note, DeliveryState::Escrow)
    }

    /// Keeps items that a player owns but has no room for. They land after the next checkpoint at the earliest.
    pub(crate) fn deliver_own_items(&mut self, player: PlayerId, items: Vec<Item>, note: Text) {
        let goods = Goods { zen: Zen(0), items };
        self.open_delivery((&self.players[player]).into(), None, goods, note, DeliveryState::Due);
    }

    pub(crate) fn item_in_escrow(&self, id: DeliveryId) -> Option<Item> {
        self.features.get::<Deliveries>().all.get(&id)?.goods.items.first().copied()
    }

    /// The goods were spent, or handed over in another way.
    pub(crate) fn close_escrow(&mut self, id: DeliveryId) {
        self.discard_escrow(id);
        self.confirm_when_saved();
    }

    /// The goods are gone, and nobody waits to hear of it. A crash before the next checkpoint brings them back.
    pub(crate) fn discard_escrow(&mut self, id: DeliveryId) {
        if let Some(delivery) = self.features.get_mut::<Deliveries>().edit(id) {
            delivery.state = DeliveryState::Closed;
            let zen = std::mem::take(&mut delivery.goods).zen;
            self.book_payment((Place::Delivery(id), Place::Mint), zen, "escrow closed");
        }
    }

    /// The goods go to their recipient.
    pub(crate) fn release_escrow(&mut self, id: DeliveryId) {
        if let Some(delivery) = self.features.get_mut::<Deliveries>().edit(id) {
            delivery.state = DeliveryState::Due;
            let account = delivery.to.account;
            self.queue_for_landing(account, id);
        }
    }

    /// What this channel already knows of a delivery is newer than what the store says.
    pub(super) fn receive_delivery(&mut self, delivery: Delivery) {
        let (account, id) = (delivery.to.account, delivery.id);
        if self.accounts.is_loaded(account) && !self.features.get_mut::<Deliveries>().all.contains_key(&id) {
            self.features.get_mut::<Deliveries>().all.insert(id, delivery);
            self.queue_for_landing(account, id);
        }
    }

    fn queue_for_landing(&mut self, account: AccountId, id: DeliveryId) {
        self.features.get_mut::<Deliveries>().landings.add(account, id);
        if let Some(player) = self.accounts.player_of_account(account) {
            self.land_deliveries(player);
        }
    }

    pub(super) fn deliveries_saved(&mut self, repeated: &[DeliveryId]) {
        for id in std::mem::take(&mut self.features.get_mut::<Deliveries>().being_written) {
            let Some(delivery) = self
                .features
                .get::<Deliveries>()
                .all
                .get(&id)
                .filter(|_| !self.features.get::<Deliveries>().changed.contains(&id))
            else {
                continue;
            };
            let account = delivery.to.account;
            match delivery.state {
                DeliveryState::Escrow => {}
                // An account that is still being asked for may be on another channel, and get it there.
                DeliveryState::Due if self.accounts.is_loaded(account) && !repeated.contains(&id) => {
                    self.queue_for_landing(account, id)
                }
                _ => {
                    self.features.get_mut::<Deliveries>().all.remove(&id);
                    self.features.get_mut::<Deliveries>().landings.remove(account, id);
                }
            }
        }
    }
}
