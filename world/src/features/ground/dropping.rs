//! Putting loot and players' items on the ground, and taking them off it when their time is up.

use devias_protocol::{
    Direction, GroundId, ItemView, Loot, ObjectId, ServerMessage, Slot, Storage, Tile, Zen,
};

use super::boxes;
use crate::actors::{Ctx, GroundDrop};
use crate::data::items::Item;
use crate::features::vetoes::Attempt;
use crate::features::{deliveries, equipment, map_gear, party, rates, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, DeliveryId, DropId, InstanceId, Moment, PlayerId, SessionId};
use crate::ledger::{Cause, Goods, Place, Reason, SideTable};
use crate::space::{Body, Entity};
use crate::text;

/// One character may have this many items lying on a map, which is a whole bag and all that it wears.
const MOST_DROPPED_BY_ONE: usize = 80;
/// All players together may have this many items lying on a map. The rest of its ids are for loot.
const MOST_DROPPED: usize = GroundId::COUNT as usize / 2;

/// Where a drop came from, which decides what happens if nobody picks it up.
#[derive(Debug, Clone, Copy)]
pub(super) enum Origin {
    /// It becomes an item, with an id, when someone picks it up.
    New,
    /// This character threw it away. It is kept in a delivery, which goes back to the character if the server stops.
    Dropped(DeliveryId, CharacterId),
    /// It is kept in a delivery, which falls due if nobody picks it up.
    Promised(DeliveryId),
    /// This session lends it to whichever member picks it up.
    Lent(SessionId),
}

/// Where a drop came from, and who may pick it up.
#[derive(Debug)]
pub(crate) struct Ownership {
    pub(super) origin: Origin,
    /// Only these characters may pick it up until `claimed_until`.
    pub(super) owners: Vec<CharacterId>,
    pub(super) claimed_until: Moment,
    dropped: Moment,
}

/// The ownership of every drop on the ground.
pub(crate) type Ownerships = SideTable<DropId, Ownership>;

/// Returns the ownership of a drop, which must still lie on the ground.
pub(super) fn ownership(cx: &Ctx, id: DropId) -> &Ownership {
    &cx.features.get::<Ownerships>()[id]
}

/// Drops new loot near a tile, with Zen multiplied by the killer's rate. For a while only `killer` and its party
/// may pick it up.
pub(crate) fn drop_loot(
    cx: &mut Ctx,
    instance: InstanceId,
    near: Tile,
    loot: Loot,
    killer: Option<PlayerId>,
) {
    let loot = rates::loot_at(rates::rates_on_map(cx, cx.map_of(instance), killer), loot);
    lay_loot(cx, instance, near, loot, killer);
}

/// Drops new loot as [`drop_loot`] does, but without applying the rate.
pub(crate) fn lay_loot(cx: &mut Ctx, instance: InstanceId, near: Tile, loot: Loot, killer: Option<PlayerId>) {
    if cx.instances.contains_key(instance) && loot != Loot::Zen(Zen(0)) {
        let party = killer.map_or_else(Vec::new, |killer| party::party_of(cx, killer));
        let owners: Vec<_> = party.into_iter().map(|member| cx.players[member].character().id).collect();
        let until = if owners.is_empty() { cx.now } else { cx.now + cx.data.rules.drop_claim };
        let tile = clear_tile_near(cx, instance, near);
        put_on_ground(cx, instance, tile, loot, Origin::New, owners, until);
    }
}

/// Drops new loot near a tile, which only this player can ever pick up.
pub(crate) fn drop_for(cx: &mut Ctx, id: PlayerId, near: Tile, loot: Loot) {
    let instance = cx.players[id].instance();
    let owner = cx.players[id].character().id;
    let tile = clear_tile_near(cx, instance, near);
    put_on_ground(cx, instance, tile, loot, Origin::New, vec![owner], Moment::NEVER);
}

/// Drops new loot for this player alone, with Zen multiplied by the player's rate. If it is not picked up, it
/// becomes a delivery with this note.
pub(crate) fn drop_reserved(cx: &mut Ctx, id: PlayerId, loot: Loot, note: Text) {
    lay_reserved(cx, id, rates::loot_at(rates::rates_of(cx, id), loot), note);
}

/// Drops new loot as [`drop_reserved`] does, but without applying the rate.
pub(super) fn lay_reserved(cx: &mut Ctx, id: PlayerId, loot: Loot, note: Text) {
    let Some(player) = cx.players.get(id).filter(|_| loot != Loot::Zen(Zen(0))) else { return };
    let instance = player.instance();
    let near = player.tile();
    let owner = player.character().id;
    let goods = match loot {
        Loot::Item(view) => Goods::item(cx.create_item(view)),
        Loot::Zen(zen) => Goods { zen, items: Vec::new() },
    };
    let delivery = deliveries::hold_in_escrow(cx, id, goods, note);
    let tile = clear_tile_near(cx, instance, near);
    if !put_on_ground(cx, instance, tile, loot, Origin::Promised(delivery), vec![owner], Moment::NEVER) {
        deliveries::release_escrow(cx, delivery);
    }
}

/// See [`World::collect_reserved`](crate::World::collect_reserved).
pub(crate) fn collect_reserved(cx: &mut Ctx, id: PlayerId) {
    let Some(player) = cx.players.get(id) else { return };
    let owner = player.character().id;
    expire_drops(cx, player.instance(), |drop| {
        matches!(drop.origin, Origin::Promised(_)) && drop.owners == [owner]
    });
}

/// Lays an item near a tile, which a session lends to whichever member picks it up.
pub(crate) fn lay_lent_item(
    cx: &mut Ctx,
    session: SessionId,
    instance: InstanceId,
    near: Tile,
    item: ItemView,
) {
    let tile = clear_tile_near(cx, instance, near);
    put_on_ground(cx, instance, tile, Loot::Item(item), Origin::Lent(session), Vec::new(), cx.now);
}

/// Removes all that a session lends from the ground of an instance.
pub(crate) fn remove_lent_items(cx: &mut Ctx, session: SessionId, instance: InstanceId) {
    expire_drops(cx, instance, |drop| matches!(drop.origin, Origin::Lent(lender) if lender == session));
}

fn expire_drops(cx: &mut Ctx, instance: InstanceId, is_meant: impl Fn(&Ownership) -> bool) {
    let lying = cx.instances.get(instance).into_iter().flat_map(|map| map.drops.iter());
    let meant: Vec<_> = lying.filter(|id| is_meant(ownership(cx, *id))).collect();
    for id in meant {
        expire_drop(cx, id);
    }
}

/// Returns what lies on the ground of an instance, and where.
pub(crate) fn loot_in(cx: &Ctx, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
    let drops = cx.instances.get(instance).into_iter().flat_map(|instance| instance.drops.iter());
    drops.map(|id| (cx.ground[id].body.tile, cx.ground[id].loot))
}

/// Returns the tile itself if it is clear, or else one within two steps, so that drops do not hide each other.
fn clear_tile_near(cx: &mut Ctx, instance: InstanceId, near: Tile) -> Tile {
    let map = &cx.instances[instance];
    let lying = map.grid.near(near, 2).filter(|entity| matches!(entity, Entity::Drop(_)));
    let taken: Vec<Tile> = lying.filter_map(|entity| cx.body(entity)).map(|body| body.tile).collect();
    map.nearest_reachable(near, 2, |tile| !taken.contains(&tile)).unwrap_or(near)
}

/// Frees a ground id if none is left, by taking away the oldest ordinary loot. Returns false if all that lies there
/// was dropped by a player or promised to one.
fn make_room_on_ground(cx: &mut Ctx, instance: InstanceId) -> bool {
    if cx.instances[instance].drops.is_full() {
        let lying = cx.instances[instance].drops.iter();
        let loot = lying.filter(|id| matches!(ownership(cx, *id).origin, Origin::New));
        let Some(oldest) = loot.min_by_key(|id| ownership(cx, *id).dropped) else { return false };
        expire_drop(cx, oldest);
    }
    true
}

/// Shows a drop, and sets its time running. Returns false if the map has no room for it.
fn put_on_ground(
    cx: &mut Ctx,
    instance: InstanceId,
    tile: Tile,
    loot: Loot,
    origin: Origin,
    owners: Vec<CharacterId>,
    until: Moment,
) -> bool {
    if !make_room_on_ground(cx, instance) {
        return false;
    }
    let drops = &mut cx.instances[instance].drops;
    let dropped = cx.now;
    let id = cx.ground.insert_with_key(|id| {
        let body =
            Body::new(ObjectId(drops.insert(id).unwrap_or_default()), instance, tile, Direction::default());
        GroundDrop { body, loot }
    });
    cx.features
        .get_mut::<Ownerships>()
        .insert(id, Ownership { origin, owners, claimed_until: until, dropped });
    cx.enter_view(Entity::Drop(id));
    cx.after(cx.data.rules.drop_lifetime, move |cx| expire_drop(cx, id));
    true
}

/// Takes a drop off the ground. The caller settles its delivery, if it has one.
pub(super) fn remove_drop(cx: &mut Ctx, id: DropId) -> Option<Ownership> {
    cx.remove_from_map(Entity::Drop(id));
    let drop = cx.ground.remove(id)?;
    cx.instances[drop.body.instance].drops.remove(drop.body.object.0);
    cx.features.get_mut::<Ownerships>().remove(id)
}

/// Removes a drop that nobody picked up. A promised one is delivered, and any other is lost.
pub(crate) fn expire_drop(cx: &mut Ctx, id: DropId) {
    match remove_drop(cx, id).map(|drop| drop.origin) {
        Some(Origin::Promised(delivery)) => deliveries::release_escrow(cx, delivery),
        Some(Origin::Dropped(delivery, by)) => {
            if let Some(item) = deliveries::item_in_escrow(cx, delivery) {
                let cause = Cause { dropped_by: Some(by), ..Reason::Faded.into() };
                cx.book_item((Place::Delivery(delivery), Place::Mint), item, cause);
            }
            deliveries::discard_escrow(cx, delivery);
        }
        Some(Origin::New | Origin::Lent(_)) | None => {}
    }
}

/// Gives back what players have dropped in an instance that the server is about to cut short.
pub(crate) fn return_dropped_items(cx: &mut Ctx, instance: InstanceId) {
    let lying: Vec<_> = cx.instances.get(instance).into_iter().flat_map(|map| map.drops.iter()).collect();
    for id in lying {
        if let Origin::Dropped(delivery, _) = ownership(cx, id).origin {
            remove_drop(cx, id);
            deliveries::release_escrow(cx, delivery);
        }
    }
}

/// Returns where an item lands that a player throws at this tile. Fails if the player may not part with it.
pub(crate) fn check_throw(cx: &Ctx, id: PlayerId, slot: Slot, item: Item, at: Tile) -> Result<Tile, Text> {
    /// An item is thrown at most this many tiles. Otherwise it lands at the player's feet.
    const THROW: u8 = 4;

    item.state.check_may_change_hands()?;
    vetoes::check_vetoes(cx, Attempt::Drop { player: id, item: item.state })?;
    map_gear::check_can_spare(cx, id, slot)?;
    let player = &cx.players[id];
    let feet = player.tile();
    let is_in_reach = feet.distance(at) <= THROW && cx.instances[player.instance()].is_clear_line(feet, at);
    Ok(if is_in_reach { at } else { feet })
}

/// Lets the item in a slot fall on the tile that [`check_throw`] has returned, and answers the client. A box opens
/// instead of lying there.
pub(crate) fn drop_item(cx: &mut Ctx, id: PlayerId, slot: Slot, item: Item, tile: Tile) {
    let dropped = try_drop(cx, id, slot, item, tile);
    cx.send(id, ServerMessage::Dropped { slot, accepted: dropped.is_ok() });
    equipment::finish_giving_up_item(cx, id, slot, dropped);
}

fn try_drop(cx: &mut Ctx, id: PlayerId, slot: Slot, item: Item, tile: Tile) -> Result<(), Text> {
    if let Some(session) = cx.players[id].session.filter(|_| item.is_lent()) {
        let instance = cx.players[id].instance();
        lay_lent_item(cx, session, instance, tile, item.state.view());
    } else if cx.data.boxes.has(item.state) {
        boxes::open_box(cx, id, item.state, tile)?;
        cx.book_item((cx.place_of(id), Place::Mint), item, Reason::Used.into());
    } else {
        lay_own_item(cx, id, item, tile)?;
    }
    cx.players[id].hero.items.remove(Storage::INVENTORY, slot);
    cx.confirm_when_saved();
    Ok(())
}

/// Puts a player's item on the ground, and keeps the item itself in escrow. The caller takes it out of the bag.
fn lay_own_item(cx: &mut Ctx, id: PlayerId, item: Item, tile: Tile) -> Result<(), Text> {
    let instance = cx.players[id].instance();
    let owner = cx.players[id].character().id;
    let mut by_all = 0;
    let mut by_owner = 0;
    for drop in cx.instances[instance].drops.iter() {
        if let Origin::Dropped(_, by) = ownership(cx, drop).origin {
            by_all += 1;
            by_owner += usize::from(by == owner);
        }
    }
    if by_all >= MOST_DROPPED || by_owner >= MOST_DROPPED_BY_ONE || !make_room_on_ground(cx, instance) {
        return Err(text!("core.ground_is_full"));
    }
    let note = text!("core.dropped_item", item = item.state.kind);
    let escrow = deliveries::hold_in_escrow(cx, id, Goods::item(item), note);
    let origin = Origin::Dropped(escrow, owner);
    let is_bound = cx.data.items.get(item.state.kind).is_some_and(|definition| definition.bound);
    let until = if is_bound { Moment::NEVER } else { cx.now };
    put_on_ground(cx, instance, tile, Loot::Item(item.state.view()), origin, vec![owner], until);
    let cause = Cause { spot: cx.map_of(instance).map(|map| (map, tile)), ..Reason::Drop.into() };
    cx.book_item((Place::Character(owner), Place::Delivery(escrow)), item, cause);
    // The drop also pays for the lines of the pick-up and of the stack that the item may join.
    cx.books.note_items_moved(3);
    Ok(())
}
