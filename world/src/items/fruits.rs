//! Fruits, which add to an attribute for nothing, or turn some of it back into points to spend.

use devias_protocol::{Attribute, FruitPoints, FruitResult, ItemView, ServerMessage, Slot};
use rand::seq::IndexedRandom;

use crate::{Chance, PlayerId, Text, World, text};

const MIN_LEVEL: u16 = 10;
/// By the fruit's level.
const ATTRIBUTES: [Attribute; 5] =
    [Attribute::Energy, Attribute::Vitality, Attribute::Agility, Attribute::Strength, Attribute::Command];
/// Points, and their percentages.
const ADDED: &[(u16, u8)] = &[(1, 70), (2, 25), (3, 5)];
const REMOVED: &[(u16, u8)] = &[(1, 50), (3, 25), (5, 16), (7, 7), (9, 2)];

/// Certain for the first ten points, and then falling as the limit comes nearer.
fn chance(used: u16, limit: u16) -> Chance {
    let share = f64::from(used.saturating_sub(10)) / f64::from(limit);
    let steps = [0.1, 0.3, 0.5, 0.8].into_iter().filter(|step| share >= *step).count();
    Chance::new(if used <= 10 { 1.0 } else { 0.9 - 0.1 * steps as f64 })
}

impl World {
    pub(crate) fn fruit_points(&self, id: PlayerId) -> FruitPoints {
        let character = self.players[id].character();
        let divisor = self.data.classes.get(character.class).map_or(u32::MAX, |class| class.fruit_divisor);
        let tens = (10..=u32::from(character.level)).step_by(10);
        let limit = 2 + tens.map(|level| 2 + 3 * (level + 10) / divisor).sum::<u32>();
        let [added, removed] = character.fruit_points;
        FruitPoints { added, removed, limit: limit.try_into().unwrap_or(u16::MAX) }
    }

    pub(super) fn eat_fruit(
        &mut self,
        id: PlayerId,
        slot: Slot,
        fruit: ItemView,
        removes: bool,
    ) -> Result<(), Text> {
        let attribute =
            ATTRIBUTES.get(usize::from(fruit.level)).copied().filter(|it| self.has_attribute(id, *it));
        let attribute = attribute.ok_or(text!("core.no_such_attribute"))?;
        let (limit, player) = (self.fruit_points(id).limit, &mut self.players[id]);
        if player.level() < MIN_LEVEL {
            return Err(text!("core.level_needed", level = MIN_LEVEL));
        }
        if player.belongings().worn().next().is_some() {
            return Err(text!("core.undress_first"));
        }
        let character = &mut player.hero.character;
        let least =
            self.data.classes.get(character.class).map_or(0, |class| class.attributes[attribute as usize]);
        let (value, used) = (
            &mut character.attributes[attribute as usize],
            &mut character.fruit_points[usize::from(removes)],
        );
        let room = if removes { value.saturating_sub(least) } else { u16::MAX - *value };
        let room = room.min(limit.saturating_sub(*used));
        if room == 0 {
            return Err(text!("core.fruit_limit"));
        }
        let drawn =
            if removes { REMOVED } else { ADDED }.choose_weighted(&mut self.rng, |(_, weight)| *weight);
        let worked = chance(*used, limit).happens(&mut self.rng);
        let points = drawn.ok().filter(|_| worked).map_or(0, |(points, _)| room.min(*points));
        *used += points;
        let result = if removes {
            *value -= points;
            character.points = character.points.saturating_add(points.into());
            if worked { FruitResult::Removed } else { FruitResult::NothingRemoved }
        } else {
            *value += points;
            if worked { FruitResult::Added } else { FruitResult::NothingAdded }
        };
        self.send(id, ServerMessage::AteFruit { result, attribute, points: points as u8 });
        self.use_up(id, slot, fruit);
        self.recalculate(id);
        self.resend_points_if_cut_short(id);
        self.send_maxima_and_vitals(id);
        self.confirm_when_saved();
        Ok(())
    }
}
