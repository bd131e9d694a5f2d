//! Spending level-up points, and starting over.

use devias_protocol::{Attribute, ServerMessage, Zen};

use super::{Action, PlayerId, experience_for_level};
use crate::{Text, World, text};

/// The classic dialect confirms one point at a time. Past this many, the character is sent anew instead.
const CONFIRMED_SINGLY: u16 = 1000;

impl World {
    pub(crate) fn has_attribute(&self, id: PlayerId, attribute: Attribute) -> bool {
        let class = self.data.classes.get(self.players[id].character().class);
        attribute != Attribute::Command || class.is_some_and(|class| class.has_command())
    }

    pub(crate) fn add_point(&mut self, id: PlayerId, attribute: Attribute) {
        if let Err(reason) = self.spend_points(id, attribute, 1) {
            let maximum = self.players[id].maximum();
            self.send(id, ServerMessage::PointAdded { attribute, added: false, maximum });
            self.tell(id, reason);
        }
    }

    pub(crate) fn spend_points(
        &mut self,
        id: PlayerId,
        attribute: Attribute,
        count: u16,
    ) -> Result<(), Text> {
        if !self.has_attribute(id, attribute) {
            return Err(text!("core.no_such_attribute"));
        }
        if count > CONFIRMED_SINGLY {
            self.check_free_to_be_resent(id)?;
        }
        let character = &mut self.players[id].hero.character;
        let value = &mut character.attributes[attribute as usize];
        let left = character
            .points
            .checked_sub(count.into())
            .ok_or(text!("core.too_few_points", points = character.points))?;
        *value = value.checked_add(count).ok_or(text!("core.attribute_is_full", highest = u16::MAX))?;
        let was_cut_short = character.points > u32::from(character.shown_points());
        character.points = left;
        self.recalculate(id);
        if count > CONFIRMED_SINGLY {
            self.present_character_again(id);
        } else {
            let added =
                ServerMessage::PointAdded { attribute, added: true, maximum: self.players[id].maximum() };
            (0..count).for_each(|_| self.send(id, added.clone()));
            if was_cut_short {
                self.send_level(id);
            }
            self.send_vitals(id);
        }
        Ok(())
    }

    /// Presenting a character anew would raise the dead, and makes the client reload its map and windows.
    fn check_free_to_be_resent(&self, id: PlayerId) -> Result<(), Text> {
        let player = self.players.get(id);
        let is_free = player.is_some_and(|player| player.allows(Action::Deal) && player.session.is_none());
        if is_free { Ok(()) } else { Err(text!("core.not_now")) }
    }

    /// For a fee, makes a character level 1 at its class's home, with its class's attributes, and `points` and its
    /// quests' to spend. It counts as one of its [`resets`](Self::resets).
    /// It keeps its items, but must wear none. All of it happens, and is saved before it is shown, or none of it does.
    pub fn start_over(&mut self, id: PlayerId, points: u32, fee: Zen) -> Result<(), Text> {
        self.check_free_to_be_resent(id)?;
        let (data, hero) = (self.data.clone(), &mut self.players[id].hero);
        let class = data.classes.get(hero.character.class).ok_or(text!("core.not_now"))?;
        if hero.items.worn().next().is_some() {
            return Err(text!("core.undress_first"));
        }
        let left = hero.character.zen.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))?;
        self.count_reset(id)?;
        self.book_zen(id, left, "fees");
        self.end_all_effects(id);
        let character = &mut self.players[id].hero.character;
        character.best_level = character.best_level.max(character.level);
        (character.level, character.experience) = (1, experience_for_level(1));
        character.attributes = class.attributes;
        character.points = points.saturating_add(data.quests.points_won(&character.quests).into());
        character.fruit_points = [0; 2];
        self.recalculate(id);
        self.refill(id);
        self.send_level(id);
        let (instance, tile) = self.arrival_place(class.home_gate, None);
        self.depart(id, instance, tile, data.maps.arrival(class.home_gate).facing);
        self.present_character_again(id);
        self.confirm_when_saved();
        Ok(())
    }
}
