//! The Chaos Goblin's machine. What is in it still belongs to its owner, and is saved.

use devias_protocol::{ItemView, MixResult, NpcWindow, ServerMessage, Slot, Storage};

use crate::items::Item;
use crate::{PlayerId, Text, World, text};

const MACHINE: Storage = Storage::CHAOS_MACHINE;

impl World {
    pub(crate) fn mix(&mut self, id: PlayerId, guess: u8) {
        if let Err((result, reason)) = self.try_mix(id, guess) {
            self.send(id, ServerMessage::Mixed { result, item: ItemView::default() });
            self.tell(id, reason);
        }
    }

    fn try_mix(&mut self, id: PlayerId, guess: u8) -> Result<(), (MixResult, Text)> {
        let (data, player) = (self.data.clone(), &self.players[id]);
        if player.window != Some(NpcWindow::ChaosMachine) {
            return Err((MixResult::WrongItems, text!("core.not_now")));
        }
        let offered: Vec<Item> = player.belongings().in_storage(MACHINE).map(|placed| placed.item).collect();
        // The items decide; the client's number only settles a tie.
        let matching =
            data.recipes.iter().filter_map(|recipe| Some((recipe, recipe.outcome(&offered, &data.items)?)));
        let (recipe, outcome) = matching
            .min_by_key(|(recipe, _)| recipe.number != guess)
            .ok_or((MixResult::WrongItems, text!("core.no_recipe")))?;
        if player.level() < recipe.min_level {
            return Err((MixResult::LevelTooLow, text!("core.level_needed", level = recipe.min_level)));
        }
        let purse = player.character().zen.checked_sub(recipe.fee);
        self.set_zen(id, purse.ok_or((MixResult::NotEnoughZen, text!("core.zen_needed", zen = recipe.fee)))?);
        self.players[id].hero.items.split_off(MACHINE);
        if outcome.chance.happens(&mut self.rng) {
            let product = match outcome.upgraded {
                Some(item) => Item { view: outcome.product, ..item },
                None => self.create_item(outcome.product),
            };
            self.players[id].hero.items.put(MACHINE, Slot(0), product);
            self.send(id, ServerMessage::Mixed { result: MixResult::Succeeded, item: product.view });
        } else {
            self.send(id, ServerMessage::Mixed { result: MixResult::Failed, item: ItemView::default() });
            self.send(id, ServerMessage::ChaosMachineItems(Vec::new()));
        }
        self.confirm_when_saved();
        Ok(())
    }
}
