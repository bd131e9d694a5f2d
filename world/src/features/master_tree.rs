//! Spending master points, and changing a character's master level or its tree from outside.

use devias_protocol::{Master, ServerMessage, SkillId};

use crate::actors::Ctx;
use crate::data::master::{MasterSkill, Mastery, Place};
use crate::features::learning;
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::text;

/// Raises a master skill by one step, or tells the player why it cannot. A refusal takes no point.
pub(crate) fn add_master_point(cx: &mut Ctx, id: PlayerId, number: SkillId) {
    let data = cx.data.clone();
    let Some((skill, place)) = data.master_tree.find(cx.players[id].character().class, number) else {
        return cx.tell(id, text!("master.not_in_tree"));
    };
    let price = match check_learnable(cx, id, skill, place) {
        Ok(price) => price,
        Err(reason) => return cx.tell(id, reason),
    };
    let mastery = &mut cx.players[id].hero.character.mastery;
    mastery.raise(number, price);
    let view = skill.view(place, mastery.level_of(number));
    let learnt = Master::Learnt { skill: number, view, points: mastery.points };
    cx.send(id, ServerMessage::Master(learnt));
    // MuMain has now put the skill into the first free place of its list, even if it is passive. The whole list puts
    // that right, and keeps a replaced skill's place and so its hot key.
    let skills = learning::new_skill_list(cx, id);
    cx.send(id, skills);
    cx.recalculate(id);
    cx.send_maxima_and_vitals(id);
}

/// Returns the points that the next step of a skill costs. Fails with the reason if the player cannot take it now.
pub(crate) fn check_learnable(cx: &Ctx, id: PlayerId, skill: &MasterSkill, place: Place) -> Result<u8, Text> {
    let mastery = &cx.players[id].character().mastery;
    let level = mastery.level_of(skill.id);
    if level >= skill.max_level {
        return Err(text!("master.at_top"));
    }
    if level == 0 {
        check_open(cx, id, skill, place)?;
    }
    let price = skill.price_after(level);
    if mastery.points < price.into() {
        return Err(text!("master.too_few_points", needed = price, points = mastery.points));
    }
    Ok(price)
}

/// Fails unless the player has the rank and the skills that the first point of a skill needs.
fn check_open(cx: &Ctx, id: PlayerId, skill: &MasterSkill, place: Place) -> Result<(), Text> {
    let character = cx.players[id].character();
    let tree = &cx.data.master_tree;
    let opening = cx.data.master.opening_level;
    let is_rank_open = place.rank() == 1
        || tree.learnt(character.class, &character.mastery).any(|(_, other, level)| {
            other.branch() == place.branch() && other.rank() + 1 == place.rank() && level >= opening
        });
    if !is_rank_open {
        return Err(text!("master.rank_closed", rank = place.rank() - 1, level = opening));
    }
    for need in &skill.needs {
        match tree.find(character.class, *need) {
            Some((needed, _)) if character.mastery.level_of(*need) < opening.min(needed.max_level) => {
                let level = opening.min(needed.max_level);
                return Err(text!("master.skill_needed", skill = needed.name.clone(), level = level));
            }
            None if learning::known_skill(cx, id, &cx.data, |known| known.answers_to(*need)).is_none() => {
                return Err(text!("master.base_needed"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// Changes a player's mastery, and brings its figures, its skills and its client up to date.
pub(crate) fn change_mastery(cx: &mut Ctx, id: PlayerId, change: impl FnOnce(&mut Mastery)) {
    change(&mut cx.players[id].hero.character.mastery);
    cx.recalculate(id);
    cx.send_mastery(id);
    learning::update_skill_list(cx, id);
    cx.send_maxima_and_vitals(id);
}

/// Fails unless the player is in the world and of a third class.
pub(crate) fn check_master(cx: &Ctx, id: PlayerId) -> Result<(), Text> {
    let is_master = cx.players.get(id).is_some_and(|player| player.character().is_master(&cx.data));
    if is_master { Ok(()) } else { Err(text!("master.third_class_only")) }
}

/// See [`World::set_master_level`](crate::World::set_master_level).
pub(crate) fn set_master_level(cx: &mut Ctx, id: PlayerId, level: u16) -> Result<(), Text> {
    check_master(cx, id)?;
    let rules = cx.data.master.clone();
    change_mastery(cx, id, |mastery| mastery.set_level(&rules, level.min(rules.max_level)));
    Ok(())
}

/// Gives back the points that the player has in skills or levels which the data no longer has, and tells it so. The
/// caller sends the tree.
pub(crate) fn fit_to_tree(cx: &mut Ctx, id: PlayerId) {
    let character = &mut cx.players[id].hero.character;
    if let points @ 1.. = character.mastery.fit_to_tree(&cx.data, character.class) {
        cx.tell(id, text!("master.points_returned", points = points));
    }
}
