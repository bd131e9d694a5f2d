//! What lies on the ground, and whose it is.

use crate::feature_state::SideTable;
use devias_protocol::{
    Direction, DropView, GroundId, Loot, ObjectId, ServerMessage, Slot, Storage, Tile, Zen,
};

use super::Item;
use crate::maps::{Body, Entity};
use crate::saving::Goods;
use crate::{Attempt, CharacterId, DeliveryId, InstanceId, Moment, PlayerId, Text, World, text};

/// What one character may have lying on a map: a whole bag and all that it wears.
const MOST_DROPPED_BY_ONE: usize = 80;
/// What all players together may have lying on a map. The rest of its ids are for loot.
const MOST_DROPPED: usize = GroundId::COUNT as usize / 2;

slotmap::new_key_type! {
    pub(crate) struct DropId;
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Origin {
    /// It becomes an item, with an id, when someone picks it up.
    New,
    /// This character threw it away. It is kept in a delivery, which goes back to the character if the server stops.
    Dropped(DeliveryId, CharacterId),
    /// It is kept in a delivery, which falls due if nobody picks it up.
    Promised(DeliveryId),
}

#[derive(Debug)]
pub(crate) struct GroundDrop {
    pub body: Body,
    pub loot: Loot,
}

/// Whose a drop is.
#[derive(Debug)]
pub(crate) struct Ownership {
    pub(super) origin: Origin,
    /// Who alone may pick it up until `claimed_until`.
    pub(super) owners: Vec<CharacterId>,
    pub(super) claimed_until: Moment,
    dropped: Moment,
}

pub(crate) type Ownerships = SideTable<DropId, Ownership>;

impl GroundDrop {
    pub fn ground_id(&self) -> GroundId {
        GroundId(self.body.object.0)
    }

    pub fn view(&self, fresh: bool) -> DropView {
        DropView { id: self.ground_id(), at: self.body.tile, loot: self.loot, fresh }
    }
}

impl World {
    pub(super) fn ownership(&self, id: DropId) -> &Ownership {
        &self.features.get::<Ownerships>()[id]
    }

    /// Drops new loot near a tile. Zen is multiplied by the server's rate. For a while only `killer` and its party may
    /// pick it up.
    pub fn drop_loot(&mut self, instance: InstanceId, near: Tile, loot: Loot, killer: Option<PlayerId>) {
        self.lay_loot(instance, near, self.data.rules.loot_at_rate(loot), killer);
    }

    /// As [`drop_loot`](Self::drop_loot), for loot to which the rate has been applied.
    pub(crate) fn lay_loot(
        &mut self,
        instance: InstanceId,
        near: Tile,
        loot: Loot,
        killer: Option<PlayerId>,
    ) {
        if self.instances.contains_key(instance) && loot != Loot::Zen(Zen(0)) {
            let party = killer.map_or_else(Vec::new, |killer| self.party_of(killer));
            let owners: Vec<_> =
                party.into_iter().map(|member| self.players[member].character().id).collect();
            let until = if owners.is_empty() { self.now } else { self.now + self.data.rules.drop_claim };
            let tile = self.clear_tile_near(instance, near);
            self.put_on_ground(instance, tile, loot, Origin::New, owners, until);
        }
    }

    /// Drops new loot near a tile, which only this player can ever pick up.
    pub(crate) fn drop_for(&mut self, id: PlayerId, near: Tile, loot: Loot) {
        let (instance, owner) = (self.players[id].instance(), self.players[id].character().id);
        let tile = self.clear_tile_near(instance, near);
        self.put_on_ground(instance, tile, loot, Origin::New, vec![owner], Moment::NEVER);
    }

    /// Drops new loot beside a player, for that character alone. It cannot be lost: if it is not picked up,
    /// for whatever reason, it arrives as a delivery with this note. Zen is multiplied by the server's rate.
    pub fn drop_reserved(&mut self, id: PlayerId, loot: Loot, note: Text) {
        self.lay_reserved(id, self.data.rules.loot_at_rate(loot), note);
    }

    /// As [`drop_reserved`](Self::drop_reserved), without the rate.
    pub(super) fn lay_reserved(&mut self, id: PlayerId, loot: Loot, note: Text) {
        let Some(player) = self.players.get(id).filter(|_| loot != Loot::Zen(Zen(0))) else { return };
        let instance = player.instance();
        let near = player.tile();
        let owner = player.character().id;
        let goods = match loot {
            Loot::Item(view) => Goods::item(self.create_item(view)),
            Loot::Zen(zen) => Goods { zen, items: Vec::new() },
        };
        let delivery = self.hold_in_escrow(id, goods, note);
        let tile = self.clear_tile_near(instance, near);
        if !self.put_on_ground(instance, tile, loot, Origin::Promised(delivery), vec![owner], Moment::NEVER) {
            self.release_escrow(delivery);
        }
    }

    /// What lies on the ground of an instance.
    pub fn loot_in(&self, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
        let drops = self.instances.get(instance).into_iter().flat_map(|instance| instance.drops.iter());
        drops.map(|id| (self.ground[id].body.tile, self.ground[id].loot))
    }

    /// The tile itself if it is clear, or else one within two steps, so that drops do not hide each other.
    fn clear_tile_near(&mut self, instance: InstanceId, near: Tile) -> Tile {
        let map = &self.instances[instance];
        let lying = map.grid.near(near, 2).filter(|entity| matches!(entity, Entity::Drop(_)));
        let taken: Vec<Tile> = lying.filter_map(|entity| self.body(entity)).map(|body| body.tile).collect();
        map.nearest_reachable(near, 2, |tile| !taken.contains(&tile)).unwrap_or(near)
    }

    /// Frees a ground id if none is left, by taking away the oldest loot. False if all that lies there has an owner.
    fn make_room_on_ground(&mut self, instance: InstanceId) -> bool {
        if self.instances[instance].drops.is_full() {
            let lying = self.instances[instance].drops.iter();
            let loot = lying.filter(|id| matches!(self.ownership(*id).origin, Origin::New));
            let Some(oldest) = loot.min_by_key(|id| self.ownership(*id).dropped) else { return false };
            self.expire_drop(oldest);
        }
        true
    }

    /// False if the map has no room for it.
    fn put_on_ground(
        &mut self,
        instance: InstanceId,
        tile: Tile,
        loot: Loot,
        origin: Origin,
        owners: Vec<CharacterId>,
        until: Moment,
    ) -> bool {
        if !self.make_room_on_ground(instance) {
            return false;
        }
        let drops = &mut self.instances[instance].drops;
        let dropped = self.now;
        let id = self.ground.insert_with_key(|id| {
            let body = Body::new(
                ObjectId(drops.insert(id).unwrap_or_default()),
                instance,
                tile,
                Direction::default(),
            );
            GroundDrop { body, loot }
        });
        self.features
            .get_mut::<Ownerships>()
            .insert(id, Ownership { origin, owners, claimed_until: until, dropped });
        self.enter_view(Entity::Drop(id));
        self.after(self.data.rules.drop_lifetime, move |cx| cx.expire_drop(id));
        true
    }

    pub(super) fn remove_drop(&mut self, id: DropId) -> Option<Ownership> {
        self.remove_from_map(Entity::Drop(id));
        let drop = self.ground.remove(id)?;
        self.instances[drop.body.instance].drops.remove(drop.body.object.0);
        self.features.get_mut::<Ownerships>().remove(id)
    }

    pub(crate) fn expire_drop(&mut self, id: DropId) {
        match self.remove_drop(id).map(|drop| drop.origin) {
            Some(Origin::Promised(delivery)) => self.release_escrow(delivery),
            Some(Origin::Dropped(delivery, _)) => self.discard_escrow(delivery),
            Some(Origin::New) | None => {}
        }
    }

    /// Gives back what players have dropped in an instance that the server is about to cut short.
    pub(crate) fn return_dropped_items(&mut self, instance: InstanceId) {
        let lying: Vec<_> =
            self.instances.get(instance).into_iter().flat_map(|map| map.drops.iter()).collect();
        for id in lying {
            if let Origin::Dropped(delivery, _) = self.ownership(id).origin {
                self.remove_drop(id);
                self.release_escrow(delivery);
            }
        }
    }

    pub(crate) fn drop_item(&mut self, id: PlayerId, slot: Slot, at: Tile) {
        let Some(item) = self.players[id].belongings().get(Storage::INVENTORY, slot) else {
            return self.send(id, ServerMessage::Dropped { slot, accepted: false });
        };
        let dropped = self.try_drop(id, slot, item, at);
        self.send(id, ServerMessage::Dropped { slot, accepted: dropped.is_ok() });
        self.finish_giving_up_item(id, slot, dropped);
    }

    /// Follows the reply to a request to give up what is in an inventory slot.
    pub(crate) fn finish_giving_up_item(&mut self, id: PlayerId, slot: Slot, outcome: Result<(), Text>) {
        match outcome {
            Ok(()) if slot.is_worn() => self.equipment_changed(id, slot),
            Ok(()) => {}
            Err(reason) => self.tell(id, reason),
        }
    }

    fn try_drop(&mut self, id: PlayerId, slot: Slot, item: Item, at: Tile) -> Result<(), Text> {
        const THROW: u8 = 4;

        self.check_vetoes(Attempt::Drop { player: id, item: item.view })?;
        self.check_can_spare(id, slot)?;
        let player = &self.players[id];
        let instance = player.instance();
        let feet = player.tile();
        let tile = if feet.distance(at) <= THROW && self.instances[instance].is_clear_line(feet, at) {
            at
        } else {
            feet
        };
        if self.data.boxes.has(item.view) {
            self.open_box(id, item.view, tile)?;
        } else {
            self.lay_own_item(id, item, tile)?;
        }
        self.players[id].hero.items.remove(Storage::INVENTORY, slot);
        self.confirm_when_saved();
        Ok(())
    }

    /// The caller takes it out of the bag.
    fn lay_own_item(&mut self, id: PlayerId, item: Item, tile: Tile) -> Result<(), Text> {
        let instance = self.players[id].instance();
        let owner = self.players[id].character().id;
        let mut by_all = 0;
        let mut by_owner = 0;
        for drop in self.instances[instance].drops.iter() {
            if let Origin::Dropped(_, by) = self.ownership(drop).origin {
                by_all += 1;
                by_owner += usize::from(by == owner);
            }
        }
        if by_all >= MOST_DROPPED || by_owner >= MOST_DROPPED_BY_ONE || !self.make_room_on_ground(instance) {
            return Err(text!("core.ground_is_full"));
        }
        let note = text!("core.dropped_item", item = item.view.kind);
        let origin = Origin::Dropped(self.hold_in_escrow(id, Goods::item(item), note), owner);
        let is_bound = self.data.items.get(item.view.kind).is_some_and(|definition| definition.bound);
        let until = if is_bound { Moment::NEVER } else { self.now };
        self.put_on_ground(instance, tile, Loot::Item(item.view), origin, vec![owner], until);
        self.books.note_dropped(item.id);
        Ok(())
    }
}
