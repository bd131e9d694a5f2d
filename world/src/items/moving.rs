//! Dragging an item from one slot to another.

use devias_protocol::{NpcWindow, ServerMessage, Slot, Storage, Trade};

use super::Item;
use crate::{Event, PlayerId, Text, World, text};

type Place = (Storage, Slot);

fn is_worn((storage, slot): Place) -> bool {
    storage == Storage::INVENTORY && slot.is_worn()
}

impl World {
    pub(crate) fn move_item(&mut self, id: PlayerId, from: Place, to: Place) {
        let player = &self.players[id];
        let item = player.belongings().get(from.0, from.1).or(player.vault.items.get(from.0, from.1));
        let moved = item.ok_or(text!("core.no_such_item")).and_then(|item| self.try_move(id, item, from, to));
        if let Err(reason) = moved {
            self.send(id, ServerMessage::MoveRefused(item.map(|item| item.view).unwrap_or_default()));
            self.tell(id, reason);
        }
    }

    fn try_move(&mut self, id: PlayerId, item: Item, from: Place, to: Place) -> Result<(), Text> {
        let player = &self.players[id];
        let is_open = |storage| match storage {
            Storage::INVENTORY => true,

            Storage::VAULT => player.npc_window() == Some(NpcWindow::Vault),
            Storage::TRADE => player.trade().is_some(),
            _ => player.machine() == Some(storage),
        };
        if !is_open(from.0) || !is_open(to.0) {
            return Err(text!("core.not_now"));
        }
        // A worn item has no room kept for it in the bag, so it may come back from a window as a delivery.
        if is_worn(from) && !matches!(to.0, Storage::INVENTORY | Storage::VAULT) {
            self.check_few_deliveries_wait(id)?;
        }
        if matches!(to.0, Storage::VAULT | Storage::TRADE)
            && self.data.items.get(item.view.kind).is_some_and(|kind| kind.bound)
        {
            return Err(text!("core.bound"));
        }
        let mut belongings = player.belongings().joined(&player.vault.items);
        belongings.remove(from.0, from.1);
        if let Some(target) = belongings.get(to.0, to.1) {
            return self.merge_stacks(id, (from, item), (to, target));
        }
        if !belongings.fits(to.0, to.1, item.view.kind, &self.data.items) {
            return Err(text!("core.does_not_fit"));
        }
        if is_worn(to) {
            self.check_wearable(id, &belongings, to.1, item.view)?;
        } else if is_worn(from) {
            self.check_can_spare(id, from.1)?;
        }
        belongings.put(to.0, to.1, item);
        let player = &mut self.players[id];
        player.vault.items = belongings.split_off(Storage::VAULT);
        player.hero.items = belongings;
        if matches!(to.0, Storage::INVENTORY | Storage::VAULT) {
            self.note_bag_slot(id, item.id, None);
        } else if from.0 == Storage::INVENTORY && !is_worn(from) {
            self.note_bag_slot(id, item.id, Some(from.1));
        }
        if from.0 != to.0
            && [from.0, to.0].iter().any(|storage| matches!(*storage, Storage::VAULT | Storage::TRADE))
        {
            self.books.note_items_moved(1);
        }
        self.send(id, ServerMessage::ItemMoved { storage: to.0, slot: to.1, item: item.view });
        for place in [from, to].into_iter().filter(|place| is_worn(*place)) {
            self.equipment_changed(id, place.1);
        }
        if from.0 == Storage::TRADE {
            self.change_offer(id, Trade::ItemRemoved(from.1));
        }
        if to.0 == Storage::TRADE {
            self.change_offer(id, Trade::ItemAdded(to.1, item.view));
        }
        if from.0 != to.0 && to.0 == Storage::INVENTORY {
            self.notify(Event::ItemsGained(id));
        }
        Ok(())
    }

    /// The client expects a refusal, and then corrections to both slots.
    fn merge_stacks(
        &mut self,
        id: PlayerId,
        (from, source): (Place, Item),
        (to, target): (Place, Item),
    ) -> Result<(), Text> {
        let (source, target) = (source.view, target.view);
        let in_bag = |place: Place| place.0 == Storage::INVENTORY && !is_worn(place);
        let definition = self.data.items.get(source.kind).filter(|item| item.stacks() || item.ammunition);
        let moved = definition
            .map_or(0, |item| item.durability.saturating_sub(target.durability).min(source.durability));
        if moved == 0
            || (source.kind, source.level) != (target.kind, target.level)
            || !in_bag(from)
            || !in_bag(to)
        {
            return Err(text!("core.does_not_fit"));
        }
        let mut belongings = self.players[id].belongings().clone();
        belongings.resize_stack(from.0, from.1, source.durability - moved);
        belongings.resize_stack(to.0, to.1, target.durability + moved);
        self.send(id, ServerMessage::MoveRefused(source));
        self.replace_belongings(id, belongings);
        Ok(())
    }
}
