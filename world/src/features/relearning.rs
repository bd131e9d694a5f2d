//! Taking spent points back for a fee: those of the attributes, and those of the master tree.

use devias_protocol::Attribute;

use crate::actors::{Combatant, Ctx};
use crate::data::classes::Class;
use crate::data::master::Mastery;
use crate::data::relearning::Terms;
use crate::features::{master_tree, points, presenting, summons, travel};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::Reason;
use crate::text;

/// Sets the player's attributes back to those of its class, and gives it the difference as points.
pub(crate) fn reset_stats(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let data = cx.data.clone();
    let terms = &data.relearning.stats;
    check_terms(cx, id, terms)?;
    let character = cx.players[id].character();
    let class = data.classes.get(character.class).ok_or(text!("core.not_now"))?;
    let total = |attributes: [u16; 5]| attributes.into_iter().map(u32::from).sum::<u32>();
    let freed = total(character.attributes).saturating_sub(total(class.attributes));
    if freed == 0 {
        return Err(text!("master.nothing_spent"));
    }
    check_gear_stays_wearable(cx, id, class)?;
    pay(cx, id, terms)?;

    let character = &mut cx.players[id].hero.character;
    character.attributes = class.attributes;
    character.points = character.points.saturating_add(freed);
    end_own_casts(cx, id);
    cx.recalculate(id);
    move_home_if_due(cx, id, terms);
    presenting::present_character_again(cx, id);
    cx.tell(id, text!("master.stats_reset", points = freed));
    Ok(())
}

/// Empties the player's master tree, and gives it all the points back.
pub(crate) fn reset_tree(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let data = cx.data.clone();
    let terms = &data.relearning.tree;
    check_terms(cx, id, terms)?;
    let freed = cx.players[id].character().mastery.spent();
    if freed == 0 {
        return Err(text!("master.nothing_spent"));
    }
    pay(cx, id, terms)?;

    end_own_casts(cx, id);
    master_tree::change_mastery(cx, id, Mastery::unlearn);
    move_home_if_due(cx, id, terms);
    if terms.moves_home {
        presenting::present_character_again(cx, id);
    }
    cx.tell(id, text!("master.tree_reset", points = freed));
    Ok(())
}

/// Returns the words for what a reset costs. Fails if it is switched off.
pub(crate) fn describe(terms: &Terms) -> Result<Text, Text> {
    let Terms { enabled, min_level, fee, item, .. } = *terms;
    match item {
        _ if !enabled => Err(text!("core.not_available")),
        Some(item) => Ok(text!("master.terms_with_item", level = min_level, fee = fee, item = item)),
        None => Ok(text!("master.terms", level = min_level, fee = fee)),
    }
}

fn check_terms(cx: &Ctx, id: PlayerId, terms: &Terms) -> Result<(), Text> {
    if !terms.enabled {
        return Err(text!("core.not_available"));
    }
    points::check_free_to_be_resent(cx, id)?;
    if cx.players[id].level() < terms.min_level {
        return Err(text!("core.level_needed", level = terms.min_level));
    }
    if cx.is_in_safe_zone(id) { Ok(()) } else { Err(text!("master.safe_zone_only")) }
}

/// Fails if the player wears something that its class's own attributes are too low for. It could otherwise keep heavy
/// gear on, and spend the points that the gear needs on something else.
fn check_gear_stays_wearable(cx: &Ctx, id: PlayerId, class: &Class) -> Result<(), Text> {
    for placed in cx.players[id].belongings().worn() {
        let item = placed.item.state;
        let needs = cx.data.items.get(item.kind).map_or([0; 5], |definition| definition.requirements(item));
        let is_short =
            |attribute: Attribute| needs[attribute as usize] > class.attributes[attribute as usize].into();
        if Attribute::ALL.into_iter().any(is_short) {
            return Err(text!("master.take_off", item = item.kind));
        }
    }
    Ok(())
}

/// Takes the fee and the item, or neither of them.
fn pay(cx: &mut Ctx, id: PlayerId, terms: &Terms) -> Result<(), Text> {
    let purse = cx.players[id].character().zen;
    let left = purse.checked_sub(terms.fee).ok_or(text!("core.zen_needed", zen = terms.fee))?;
    if let Some(item) = terms.item {
        cx.exchange_for(id, &[(item, 1)], &[], Reason::Used)
            .map_err(|_| text!("master.item_needed", item = item))?;
    }
    cx.set_zen_for(id, left, "fees");
    cx.confirm_when_saved();
    Ok(())
}

/// Ends the summon and the buffs of the class's own skills, whose strength came from the points that are taken back.
fn end_own_casts(cx: &mut Ctx, id: PlayerId) {
    let data = cx.data.clone();
    let class = cx.players[id].character().class;
    let own_skills = || data.skills.all.values().filter(|skill| skill.classes.contains(&class));
    let bearer = Combatant::Player(id);
    cx.end_buffs(bearer, |buff| {
        let mut given = own_skills().filter_map(|skill| skill.buff.as_ref());
        buff.source.attacker == bearer && given.any(|definition| buff.is_like(definition))
    });
    summons::dismiss_summon(cx, id);
}

/// Starts the way home, if the terms say so. The caller then sends the character again.
fn move_home_if_due(cx: &mut Ctx, id: PlayerId, terms: &Terms) {
    let class = cx.data.classes.get(cx.players[id].character().class);
    if let Some(gate) = class.map(|class| class.home_gate).filter(|_| terms.moves_home) {
        let (instance, tile) = travel::arrival_place(cx, gate, None);
        travel::depart(cx, id, instance, tile, cx.data.maps.arrival(gate).facing);
    }
}
