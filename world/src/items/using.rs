//! Using an item from the bag.

use devias_protocol::{ItemView, ServerMessage, Slot, Storage};

use crate::{PlayerId, Text, World, text};

impl World {
    pub(crate) fn use_item(&mut self, id: PlayerId, slot: Slot, target: Slot, removes: bool) {
        let used = self.try_use(id, slot, target, removes);
        if used != Ok(true) {
            self.send(id, ServerMessage::UseRefused(self.players[id].character().vitals));
        }
        if let Err(reason) = used {
            self.tell(id, reason);
        }
    }

    /// Players hold the potion key down, so a cooldown is `Ok(false)` and is refused without words.
    fn try_use(&mut self, id: PlayerId, slot: Slot, target: Slot, removes: bool) -> Result<bool, Text> {
        let (data, player) = (self.data.clone(), &self.players[id]);
        let in_bag = player.belongings().get(Storage::INVENTORY, slot).filter(|_| !slot.is_worn());
        let used = in_bag.ok_or(text!("core.no_such_item"))?;
        let item = used.view;

        match data.items.get(item.kind) {
            Some(definition) if !definition.potion.is_empty() => {
                return Ok(self.drink(id, slot, item, &definition.potion));
            }
            Some(definition) if let Some(jewel) = &definition.jewel => {
                self.apply_jewel(id, (slot, item), jewel, target)?
            }
            Some(definition) if definition.teaches(item.level).is_some() => {
                self.learn(id, definition, item.level)?;
                self.use_up(id, slot, item);
            }
            _ if data.rules.fruit == Some(item.kind) => self.eat_fruit(id, slot, item, removes)?,
            _ if data.rules.town_portal == Some(item.kind) => {
                let town = self.check_way_to_town(id)?;
                self.use_up(id, slot, item);
                self.teleport_to_standing_map(id, town);
            }
            _ => {
                let registry = self.registry().clone();
                let answer = registry
                    .use_hooks
                    .iter()
                    .find_map(|hook| self.run_plugin(hook, |hook, world| hook(world, id, item.kind)));
                answer.unwrap_or(Err(text!("core.cannot_use")))?;
                // The hook may have changed the bag, and another item may lie in the slot by now.
                let left = self.players[id].belongings().get(Storage::INVENTORY, slot);
                let Some(item) = left.filter(|left| left.id == used.id).map(|left| left.view) else {
                    return Ok(false);
                };
                self.use_up(id, slot, item);
            }
        }
        Ok(true)
    }

    /// Takes one piece, with the reply that lets the client use items again.
    pub(super) fn use_up(&mut self, id: PlayerId, slot: Slot, item: ItemView) {
        let left = self.data.items.pieces(item).saturating_sub(1) as u8;
        self.players[id].hero.items.resize_stack(Storage::INVENTORY, slot, left);
        let reply = ServerMessage::Durability { slot, durability: left, used: true };
        self.send(id, if left == 0 { ServerMessage::SlotEmptied(slot) } else { reply });
    }
}
