//! What lies on the ground, and whose it is.

use devias_protocol::{Direction, DropView, GroundId, Loot, ObjectId, ServerMessage, Slot, Storage, Tile};

use super::Item;
use crate::maps::{Body, Entity};
use crate::saving::Goods;
use crate::time::Timer;
use crate::{Attempt, CharacterId, DeliveryId, InstanceId, Moment, PlayerId, Text, World, text};

slotmap::new_key_type! {
    pub(crate) struct DropId;
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Origin {
    /// It becomes an item, with an id, when someone picks it up.
    New,
    Player(Item),
    /// It is kept in a delivery, which falls due if nobody picks it up.
    Promised(DeliveryId),
}

#[derive(Debug)]
pub(crate) struct GroundDrop {
    pub body: Body,
    pub(super) loot: Loot,
    pub(super) origin: Origin,
    /// Who alone may pick it up until `claimed_until`.
    pub(super) owners: Vec<CharacterId>,
    pub(super) claimed_until: Moment,
    dropped: Moment,
}

impl GroundDrop {
    pub fn ground_id(&self) -> GroundId {
        GroundId(self.body.object.0)
    }

    pub fn view(&self, fresh: bool) -> DropView {
        DropView { id: self.ground_id(), at: self.body.tile, loot: self.loot, fresh }
    }
}

impl World {
    /// Drops new loot near a tile. For a while only `killer` and its party may pick it up.
    pub fn drop_loot(&mut self, instance: InstanceId, near: Tile, loot: Loot, killer: Option<PlayerId>) {
        if self.instances.contains_key(instance) {
            let party = killer.map_or_else(Vec::new, |killer| self.party_of(killer));
            let owners: Vec<_> =
                party.into_iter().map(|member| self.players[member].character().id).collect();
            let until = if owners.is_empty() { self.now } else { self.now + self.data.rules.drop_claim };
            let tile = self.scatter(instance, near);
            self.lay(instance, tile, loot, Origin::New, owners, until);
        }
    }

    /// Drops new loot near a tile, which only this player can ever pick up.
    pub(crate) fn drop_for(&mut self, id: PlayerId, near: Tile, loot: Loot) {
        let (instance, owner) = (self.players[id].instance(), self.players[id].character().id);
        let tile = self.scatter(instance, near);
        self.lay(instance, tile, loot, Origin::New, vec![owner], Moment::NEVER);
    }

    /// Drops new loot beside a player, for that character alone. It cannot be lost: if it is not picked up,
    /// for whatever reason, it arrives as a delivery with this note.
    pub fn drop_reserved(&mut self, id: PlayerId, loot: Loot, note: Text) {
        let Some(player) = self.players.get(id) else { return };
        let (instance, near, owner) = (player.instance(), player.tile(), player.character().id);
        let goods = match loot {
            Loot::Item(view) => Goods::item(self.create_item(view)),
            Loot::Zen(zen) => Goods { zen, items: Vec::new() },
        };
        let delivery = self.hold_in_escrow(id, goods, note);
        let tile = self.scatter(instance, near);
        if !self.lay(instance, tile, loot, Origin::Promised(delivery), vec![owner], Moment::NEVER) {
            self.release_escrow(delivery);
        }
    }

    /// What lies on the ground of an instance.
    pub fn loot_in(&self, instance: InstanceId) -> impl Iterator<Item = (Tile, Loot)> {
        let drops = self.instances.get(instance).into_iter().flat_map(|instance| instance.drops.iter());
        drops.map(|id| (self.ground[id].body.tile, self.ground[id].loot))
    }

    /// The tile itself if it is clear, or else one within two steps, so that drops do not hide each other.
    fn scatter(&mut self, instance: InstanceId, near: Tile) -> Tile {
        let map = &self.instances[instance];
        let lying = map.grid.near(near, 2).filter(|entity| matches!(entity, Entity::Drop(_)));
        let taken: Vec<Tile> = lying.filter_map(|entity| self.body(entity)).map(|body| body.tile).collect();
        map.nearest_reachable(near, 2, |tile| !taken.contains(&tile)).unwrap_or(near)
    }

    /// False if every ground id of the map is taken by a reserved drop.
    fn lay(
        &mut self,
        instance: InstanceId,
        tile: Tile,
        loot: Loot,
        origin: Origin,
        owners: Vec<CharacterId>,
        until: Moment,
    ) -> bool {
        if self.instances[instance].drops.is_full() {
            let lying = self.instances[instance].drops.iter();
            let unreserved = lying.filter(|id| !matches!(self.ground[*id].origin, Origin::Promised(_)));
            let Some(oldest) = unreserved.min_by_key(|id| self.ground[*id].dropped) else { return false };
            self.expire_drop(oldest);
        }
        let (drops, dropped) = (&mut self.instances[instance].drops, self.now);
        let id = self.ground.insert_with_key(|id| {
            let body = Body::new(
                ObjectId(drops.insert(id).unwrap_or_default()),
                instance,
                tile,
                Direction::default(),
            );
            GroundDrop { body, loot, origin, owners, claimed_until: until, dropped }
        });
        self.enter_view(Entity::Drop(id));
        self.after(self.data.rules.drop_lifetime, Timer::ExpireDrop(id));
        true
    }

    pub(super) fn lift(&mut self, id: DropId) -> Option<GroundDrop> {
        self.vanish(Entity::Drop(id));
        let drop = self.ground.remove(id)?;
        self.instances[drop.body.instance].drops.remove(drop.body.object.0);
        Some(drop)
    }

    pub(crate) fn expire_drop(&mut self, id: DropId) {
        if let Some(GroundDrop { origin: Origin::Promised(delivery), .. }) = self.lift(id) {
            self.release_escrow(delivery);
        }
    }

    pub(crate) fn drop_item(&mut self, id: PlayerId, slot: Slot, at: Tile) {
        let Some(item) = self.players[id].belongings().get(Storage::INVENTORY, slot) else {
            return self.send(id, ServerMessage::Dropped { slot, accepted: false });
        };
        let dropped = self.try_drop(id, slot, item, at);
        self.send(id, ServerMessage::Dropped { slot, accepted: dropped.is_ok() });
        self.after_parting(id, slot, dropped);
    }

    /// Follows the reply to a request to give up what is in an inventory slot.
    pub(crate) fn after_parting(&mut self, id: PlayerId, slot: Slot, outcome: Result<(), Text>) {
        match outcome {
            Ok(()) if slot.is_worn() => self.equipment_changed(id, slot),
            Ok(()) => {}
            Err(reason) => self.tell(id, reason),
        }
    }

    fn try_drop(&mut self, id: PlayerId, slot: Slot, item: Item, at: Tile) -> Result<(), Text> {
        const THROW: u8 = 4;
        if !self.players[id].can_act() {
            return Err(text!("core.not_now"));
        }
        self.check_vetoes(Attempt::Drop { player: id, item: item.view })?;
        self.check_can_spare(id, slot)?;
        let player = &self.players[id];
        let (instance, feet) = (player.instance(), player.tile());
        let tile = if feet.distance(at) <= THROW && self.instances[instance].is_clear_line(feet, at) {
            at
        } else {
            feet
        };
        let bound = self.data.items.get(item.view.kind).is_some_and(|definition| definition.bound);
        let (owners, until) =
            if bound { (vec![player.character().id], Moment::NEVER) } else { (Vec::new(), self.now) };
        if self.data.boxes.has(item.view) {
            self.open_box(id, item.view, tile)?;
        } else if !self.lay(instance, tile, Loot::Item(item.view), Origin::Player(item), owners, until) {
            return Err(text!("core.not_now"));
        } else {
            self.books.note_dropped(item.id);
        }
        self.players[id].hero.items.remove(Storage::INVENTORY, slot);
        self.confirm_when_saved();
        Ok(())
    }
}
