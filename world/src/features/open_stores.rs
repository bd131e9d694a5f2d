//! Which personal stores are open on the channel, who is looking at them, and the one place that closes a store.

use std::collections::BTreeMap;

use devias_protocol::{Name, ObjectId, PersonalStore, ServerMessage, StoreTitle};

use crate::actors::{Ctx, Notice, OpenStore, Window};
use crate::features::store_stock;
use crate::features::store_stock::StoreOffer;
use crate::kernel::{CharacterId, Moment, PlayerId};
use crate::ledger::{Checkpoint, FeatureState, SideTable, StoreListing};
use crate::space::Entity;

/// The channel's open stores.
#[derive(Default)]
pub(crate) struct OpenStores {
    /// The keepers, by the ids that clients know. An offline keeper has no connection by which to find it.
    keepers: BTreeMap<ObjectId, PlayerId>,
    /// How often a store has been opened in this run.
    openings: u64,
    /// The listings that the database has yet to hear of. `None` is a store that has closed.
    changed: BTreeMap<CharacterId, Option<StoreListing>>,
}

impl FeatureState for OpenStores {
    fn has_changes(&self) -> bool {
        !self.changed.is_empty()
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.store_listings = std::mem::take(&mut self.changed);
    }
}

/// The list of goods that a player was sent last. A request to buy has no price, so it is checked against this.
pub(crate) struct StoreVisit {
    pub keeper: CharacterId,
    /// The [`OpenStore::opening`] that the list is of.
    pub opening: u64,
    pub offers: Vec<StoreOffer>,
    pub shown_at: Moment,
    /// Whether the list had to queue behind output that waits for the database.
    pub was_held_back: bool,
    /// Until then, a request to buy may have been meant for an earlier list.
    pub may_buy_from: Moment,
}

/// The store that each player looked at last.
pub(crate) type StoreVisits = SideTable<PlayerId, StoreVisit>;

/// Returns the keeper of an open store by the id that clients know.
pub(crate) fn keeper_known_as(cx: &Ctx, object: ObjectId) -> Option<PlayerId> {
    cx.features.get::<OpenStores>().keepers.get(&object).copied()
}

/// Returns the keepers of all open stores, online or not.
pub(crate) fn keepers(cx: &Ctx) -> impl Iterator<Item = PlayerId> {
    cx.features.get::<OpenStores>().keepers.values().copied()
}

/// Returns the keeper of this name, in any letter case, if its store is open. Unlike other searches by name, this also
/// finds one who is offline.
pub(crate) fn keeper_called(cx: &Ctx, name: Name) -> Option<PlayerId> {
    keepers(cx).find(|id| cx.players[*id].name().lowercase() == name.lowercase())
}

/// Opens the store of a player who has no window open, or gives its open store another title.
pub(crate) fn show_store(cx: &mut Ctx, id: PlayerId, title: StoreTitle) {
    let object = cx.players[id].object();
    if let Some(store) = cx.players[id].store_mut() {
        store.title = title;
    } else {
        let stores = cx.features.get_mut::<OpenStores>();
        stores.openings += 1;
        stores.keepers.insert(object, id);
        let store =
            OpenStore { title, opening: stores.openings, offline_until: None, knows_of_full_purse: false };
        cx.players[id].window = Some(Window::Store(store));
    }
    cx.show_all(
        Entity::Player(id),
        ServerMessage::PersonalStore(PersonalStore::Titles(vec![(object, title)])),
    );
    update_listing(cx, id);
}

/// Has the next checkpoint list the player's store as it is now, or take it off the list if it is closed.
pub(crate) fn update_listing(cx: &mut Ctx, id: PlayerId) {
    let keeper = &cx.players[id];
    let listing = keeper.store().map(|store| StoreListing {
        title: store.title,
        offline_until: store.offline_until,
        offers: store_stock::stock_of(cx, id).iter().map(|offer| (offer.item, offer.price)).collect(),
    });
    cx.features.get_mut::<OpenStores>().changed.insert(keeper.character().id, listing);
}

fn opening_seen_by(cx: &Ctx, id: PlayerId) -> Option<u64> {
    cx.features.get::<StoreVisits>().get(id).map(|visit| visit.opening)
}

/// Returns the players in sight of the keeper who are looking at its open store.
pub(crate) fn visitors_of(cx: &Ctx, id: PlayerId) -> Vec<PlayerId> {
    let keeper = &cx.players[id];
    let Some(store) = keeper.store() else { return Vec::new() };
    let observers = keeper.body.observers.iter().copied();
    observers.filter(|observer| opening_seen_by(cx, *observer) == Some(store.opening)).collect()
}

/// Closes the player's store. Its stock and prices stay, and an offline keeper leaves the world. It does nothing if the
/// player has left or keeps no open store.
pub(crate) fn close_store(cx: &mut Ctx, id: PlayerId) {
    let Some(keeper) = cx.players.get(id) else { return };
    let Some(opening) = keeper.store().map(|store| store.opening) else { return };
    let object = keeper.object();
    // A client closes its window whichever store it shows, so those who look at another one must not hear of this.
    let in_sight = keeper.body.observers.iter().copied().chain([id]);
    let concerned: Vec<_> =
        in_sight.filter(|player| opening_seen_by(cx, *player).is_none_or(|seen| seen == opening)).collect();
    cx.players[id].window = None;
    cx.features.get_mut::<OpenStores>().keepers.remove(&object);
    cx.show_all(Entity::Player(id), ServerMessage::PersonalStore(PersonalStore::Closed(object)));
    cx.send_to_each(concerned, ServerMessage::PersonalStore(PersonalStore::WindowClosed(object)));
    update_listing(cx, id);
    if cx.players[id].is_away() {
        cx.notices.push_back(Notice::PlaceLost(id));
    }
}
