//! Spending level-up points, and starting over.

use devias_protocol::{Attribute, ServerMessage, Zen};

use crate::actors::{Action, Ctx};
use crate::data::experience::experience_for_level;
use crate::data::master::Mastery;
use crate::features::{combat, presenting, resets, travel};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

/// The most points that are confirmed one by one, as the classic dialect does it. For more, the whole character is sent
/// again instead.
const CONFIRMED_SINGLY: u16 = 1000;

/// Spends one level-up point on an attribute, or tells the player why it cannot.
pub(crate) fn add_point(cx: &mut Ctx, id: PlayerId, attribute: Attribute) {
    if let Err(reason) = spend_points(cx, id, attribute, 1) {
        let maximum = cx.players[id].maximum();
        cx.send(id, ServerMessage::PointAdded { attribute, added: false, maximum });
        cx.tell(id, reason);
    }
}

/// Spends level-up points on an attribute. Fails if the class lacks the attribute, if there are too few points, or if
/// the attribute would overflow. It also fails if the character must be sent again and the player is not free for that.
pub(crate) fn spend_points(cx: &mut Ctx, id: PlayerId, attribute: Attribute, count: u16) -> Result<(), Text> {
    if !cx.has_attribute(id, attribute) {
        return Err(text!("core.no_such_attribute"));
    }
    if count > CONFIRMED_SINGLY {
        check_free_to_be_resent(cx, id)?;
    }
    let character = &mut cx.players[id].hero.character;
    let value = &mut character.attributes[attribute as usize];
    let left = character
        .points
        .checked_sub(count.into())
        .ok_or(text!("core.too_few_points", points = character.points))?;
    *value = value.checked_add(count).ok_or(text!("core.attribute_is_full", highest = u16::MAX))?;
    let was_cut_short = character.points > u32::from(character.shown_points());
    character.points = left;
    cx.recalculate(id);
    if count > CONFIRMED_SINGLY {
        presenting::present_character_again(cx, id);
    } else {
        let added = ServerMessage::PointAdded { attribute, added: true, maximum: cx.players[id].maximum() };
        for _ in 0..count {
            cx.send(id, added.clone());
        }
        if was_cut_short {
            cx.send_level(id);
        }
        cx.send_vitals(id);
    }
    Ok(())
}

/// Fails unless the character can be sent again now. Sending it would bring a dead player back to life, and makes the
/// client reload its map and windows.
pub(crate) fn check_free_to_be_resent(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let player = cx.players.get(id);
    let is_free = player.is_some_and(|player| player.allows(Action::Deal) && player.session.is_none());
    if is_free { Ok(()) } else { Err(text!("core.not_now")) }
}

/// See [`World::start_over_with_resets`](crate::World::start_over_with_resets).
pub(crate) fn start_over(cx: &mut Ctx, id: PlayerId, points: u32, fee: Zen, resets: u16) -> Result<(), Text> {
    check_free_to_be_resent(cx, id)?;
    let data = cx.data.clone();
    let hero = &mut cx.players[id].hero;
    let class = data.classes.get(hero.character.class).ok_or(text!("core.not_now"))?;
    if hero.items.worn().next().is_some() {
        return Err(text!("core.undress_first"));
    }
    let left = hero.character.zen.checked_sub(fee).ok_or(text!("core.zen_needed", zen = fee))?;
    resets::set_resets(cx, id, resets)?;
    cx.book_zen(id, left, "fees");
    combat::end_all_effects(cx, id);
    let character = &mut cx.players[id].hero.character;
    character.best_level = character.best_level.max(character.level);
    character.level = 1;
    character.experience = experience_for_level(1);
    character.attributes = class.attributes;
    character.points = points.saturating_add(data.quests.points_won(&character.quests).into());
    character.fruit_points = [0; 2];
    if !data.master.kept_by_resets {
        character.mastery = Mastery::default();
    }
    cx.recalculate(id);
    cx.refill(id);
    cx.send_level(id);
    let (instance, tile) = travel::arrival_place(cx, class.home_gate, None);
    travel::depart(cx, id, instance, tile, data.maps.arrival(class.home_gate).facing);
    presenting::present_character_again(cx, id);
    cx.confirm_when_saved();
    Ok(())
}
