//! Goods on their way to an account, which arrive once whatever happens meanwhile.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemView, Zen};

use super::Place;
use crate::items::Item;
use crate::{AccountId, CharacterId, DeliveryId, Player, PlayerId, Text, World, text};

/// What a delivery holds.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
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
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DeliveryState {
    /// A stake or a reserved drop that the running channel holds. It falls due if the channel stops.
    Escrow,
    /// It lands when its recipient is in the world and has room.
    Due,
    /// Empty. The store keeps it only if it has a key.
    Closed,
}

/// Goods on their way to a player.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delivery {
    /// Issued by the world.
    pub id: DeliveryId,
    /// Who gets it.
    pub to: Recipient,
    /// An account gets at most one delivery with each key, ever.
    pub key: Option<String>,
    /// What the player is told when it lands.
    pub note: String,
    /// What has yet to land.
    pub goods: Goods,
    /// How far it has come.
    pub state: DeliveryState,
}

/// All that are in escrow or unsaved, and the due ones of held accounts.
#[derive(Default)]
pub(crate) struct Deliveries {
    all: BTreeMap<DeliveryId, Delivery>,
    /// Those that may land, and whether the player knows that they wait for room.
    ready: BTreeMap<(AccountId, DeliveryId), bool>,
    changed: BTreeSet<DeliveryId>,
    being_written: Vec<DeliveryId>,
}

impl Deliveries {
    pub fn adopt(&mut self, stored: Vec<Delivery>) {
        for delivery in stored {
            self.ready.entry((delivery.to.account, delivery.id)).or_default();
            self.all.entry(delivery.id).or_insert(delivery);
        }
    }

    fn ready_for(&self, account: AccountId) -> Vec<DeliveryId> {
        self.ready
            .range((account, DeliveryId(i64::MIN))..=(account, DeliveryId(i64::MAX)))
            .map(|((_, id), _)| *id)
            .collect()
    }

    pub fn forget(&mut self, account: AccountId) {
        for id in self.ready_for(account).into_iter().filter(|id| !self.changed.contains(id)) {
            self.ready.remove(&(account, id));
            self.all.remove(&id);
        }
    }

    fn edit(&mut self, id: DeliveryId) -> Option<&mut Delivery> {
        let delivery = self.all.get_mut(&id)?;
        self.changed.insert(id);
        Some(delivery)
    }

    pub fn have_changed(&self) -> bool {
        !self.changed.is_empty()
    }

    pub fn take_changes(&mut self) -> Vec<Delivery> {
        self.being_written = std::mem::take(&mut self.changed).into_iter().collect();
        self.being_written.iter().filter_map(|id| self.all.get(id)).cloned().collect()
    }
}

impl World {
    /// Gives Zen and new items to an account, once for each `key` however often this is called.
    ///
    /// They land when the recipient is in the world and has room, which may be now or at a later login.
    pub fn deliver(&mut self, to: Recipient, key: &str, zen: Zen, items: &[ItemView], note: Text) {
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
        let (id, note) = (DeliveryId(self.serials.issue()), self.data.texts.render(&note));
        self.book_payment((Place::Mint, Place::Delivery(id)), goods.zen, "delivery");
        self.deliveries.all.insert(id, Delivery { id, to, key, note, goods, state });
        self.deliveries.changed.insert(id);
        self.confirm_when_saved();
        id
    }

    pub(crate) fn hold_in_escrow(&mut self, player: PlayerId, goods: Goods, note: Text) -> DeliveryId {
        self.open_delivery((&self.players[player]).into(), None, goods, note, DeliveryState::Escrow)
    }

    pub(crate) fn item_in_escrow(&self, id: DeliveryId) -> Option<Item> {
        self.deliveries.all.get(&id)?.goods.items.first().copied()
    }

    /// The goods were spent, or handed over in another way.
    pub(crate) fn close_escrow(&mut self, id: DeliveryId) {
        if let Some(delivery) = self.deliveries.edit(id) {
            delivery.state = DeliveryState::Closed;
            let zen = std::mem::take(&mut delivery.goods).zen;
            self.book_payment((Place::Delivery(id), Place::Mint), zen, "escrow closed");
            self.confirm_when_saved();
        }
    }

    /// The goods go to their recipient.
    pub(crate) fn release_escrow(&mut self, id: DeliveryId) {
        if let Some(delivery) = self.deliveries.edit(id) {
            delivery.state = DeliveryState::Due;
            let account = delivery.to.account;
            self.make_ready(account, id);
        }
    }

    /// What this channel already knows of a delivery is newer than what the store says.
    pub(super) fn receive_delivery(&mut self, delivery: Delivery) {
        let (account, id) = (delivery.to.account, delivery.id);
        if self.accounts.is_loaded(account) && !self.deliveries.all.contains_key(&id) {
            self.deliveries.all.insert(id, delivery);
            self.make_ready(account, id);
        }
    }

    fn make_ready(&mut self, account: AccountId, id: DeliveryId) {
        self.deliveries.ready.entry((account, id)).or_default();
        if let Some(player) = self.accounts.player_of_account(account) {
            self.land_deliveries(player);
        }
    }

    pub(super) fn deliveries_saved(&mut self, repeated: &[DeliveryId]) {
        for id in std::mem::take(&mut self.deliveries.being_written) {
            let Some(delivery) =
                self.deliveries.all.get(&id).filter(|_| !self.deliveries.changed.contains(&id))
            else {
                continue;
            };
            let account = delivery.to.account;
            match delivery.state {
                DeliveryState::Escrow => {}
                // An account that is still being asked for may be on another channel, and get it there.
                DeliveryState::Due if self.accounts.is_loaded(account) && !repeated.contains(&id) => {
                    self.make_ready(account, id)
                }
                _ => {
                    self.deliveries.all.remove(&id);
                    self.deliveries.ready.remove(&(account, id));
                }
            }
        }
    }

    pub(crate) fn land_deliveries(&mut self, id: PlayerId) {
        let Some(player) = self.players.get(id).filter(|player| !player.is_busy()) else {
            return;
        };
        let account = player.character().account;
        for delivery in self.deliveries.ready_for(account) {
            let addressee = self.deliveries.all.get(&delivery).and_then(|delivery| delivery.to.character);
            if !addressee.is_some_and(|character| self.accounts.has_resting(account, character)) {
                self.land(id, delivery);
            }
        }
    }

    /// Hands over as much as there is room for.
    fn land(&mut self, id: PlayerId, delivery: DeliveryId) {
        let Some(Delivery { goods, note, to, .. }) = self.deliveries.all.get(&delivery).cloned() else {
            return;
        };
        let (mut belongings, purse) =
            (self.players[id].belongings().clone(), self.players[id].character().zen);
        let paid = goods.zen.0.min(Zen::MAX.0.saturating_sub(purse.0));
        let mut left = Goods { zen: Zen(goods.zen.0 - paid), items: goods.items.clone() };
        left.items.retain(|item| !belongings.add(*item, &self.data.items));
        if left.is_empty() {
            self.deliveries.ready.remove(&(to.account, delivery));
            self.tell(id, text!("core.delivered", note = note));
        } else if self.deliveries.ready.insert((to.account, delivery), true) == Some(false) {
            self.tell(id, text!("core.delivery_waits", note = note));
        }
        if left == goods && !left.is_empty() {
            return;
        }
        self.replace_belongings(id, belongings);
        if paid > 0 {
            self.players[id].hero.character.zen = Zen(purse.0 + paid);
            self.book_payment((Place::Delivery(delivery), self.place_of(id)), Zen(paid), "delivery");
            self.show_zen(id);
        }
        if let Some(delivery) = self.deliveries.edit(delivery) {
            delivery.state = if left.is_empty() { DeliveryState::Closed } else { DeliveryState::Due };
            delivery.goods = left;
        }
        self.confirm_when_saved();
    }
}
