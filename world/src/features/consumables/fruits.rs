//! Fruits, which add to an attribute for nothing, or turn some of it back into points to spend.

use devias_protocol::{Attribute, FruitResult, ServerMessage, Slot};
use rand::seq::IndexedRandom;

use crate::actors::Ctx;
use crate::data::items::ItemState;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::seed::Chance;
use crate::text;

const MIN_LEVEL: u16 = 10;
/// The attribute that a fruit changes, by the fruit's level.
const ATTRIBUTES: [Attribute; 5] =
    [Attribute::Energy, Attribute::Vitality, Attribute::Agility, Attribute::Strength, Attribute::Command];

/// The points that a fruit may add, each with its chance in percent.
const ADDED: &[(u16, u8)] = &[(1, 70), (2, 25), (3, 5)];
/// The points that a fruit may remove, each with its chance in percent.
const REMOVED: &[(u16, u8)] = &[(1, 50), (3, 25), (5, 16), (7, 7), (9, 2)];

/// Returns the chance that a fruit works. It is certain for the first ten points, and then falls as the limit comes
/// nearer.
fn chance(used: u16, limit: u16) -> Chance {
    let share = f64::from(used.saturating_sub(10)) / f64::from(limit);
    let steps = [0.1, 0.3, 0.5, 0.8].into_iter().filter(|step| share >= *step).count();
    Chance::new(if used <= 10 { 1.0 } else { 0.9 - 0.1 * steps as f64 })
}

/// Uses a fruit to add points to an attribute, or to take some back if `removes` is set. A fruit that does not work
/// is used up too, but a refused one is kept.
pub(crate) fn eat_fruit(
    cx: &mut Ctx,
    id: PlayerId,
    slot: Slot,
    fruit: ItemState,
    removes: bool,
) -> Result<(), Text> {
    let attribute = ATTRIBUTES.get(usize::from(fruit.level)).copied().filter(|it| cx.has_attribute(id, *it));
    let attribute = attribute.ok_or(text!("core.no_such_attribute"))?;
    let limit = cx.fruit_points(id).limit;
    let player = &mut cx.players[id];
    if player.level() < MIN_LEVEL {
        return Err(text!("core.level_needed", level = MIN_LEVEL));
    }
    if player.belongings().worn().next().is_some() {
        return Err(text!("core.undress_first"));
    }
    let character = &mut player.hero.character;
    let least = cx.data.classes.get(character.class).map_or(0, |class| class.attributes[attribute as usize]);
    let value = &mut character.attributes[attribute as usize];
    let used = &mut character.fruit_points[usize::from(removes)];
    let room = if removes { value.saturating_sub(least) } else { u16::MAX - *value };
    let room = room.min(limit.saturating_sub(*used));
    if room == 0 {
        return Err(text!("core.fruit_limit"));
    }
    let drawn = if removes { REMOVED } else { ADDED }.choose_weighted(&mut cx.rng, |(_, weight)| *weight);
    let worked = chance(*used, limit).happens(&mut cx.rng);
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
    cx.send(id, ServerMessage::AteFruit { result, attribute, points: points as u8 });
    cx.use_up(id, slot, fruit);
    cx.recalculate(id);
    cx.resend_points_if_cut_short(id);
    cx.send_maxima_and_vitals(id);
    cx.confirm_when_saved();
    Ok(())
}
