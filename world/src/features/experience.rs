//! Experience, levels and master levels.

use std::time::Duration;

use devias_protocol::{Effect, Master, ObjectId, ServerMessage};

use crate::actors::{Ctx, Event};
use crate::data::experience::{experience_for_level, experience_for_master_level};
use crate::features::rates;
use crate::kernel::{Moment, PlayerId};
use crate::ledger::SideTable;
use crate::space::Entity;
use crate::text;

/// A player is told this seldom that its prey gives no master experience.
const BETWEEN_REMINDERS: Duration = Duration::from_secs(5 * 60);

/// When a player may next be told that its prey gives no master experience.
#[derive(Default)]
pub(crate) struct NextReminder(Moment);

/// That time for each player.
pub(crate) type Reminders = SideTable<PlayerId, NextReminder>;

/// Returns the level by which a kill's experience is reckoned and shared. Master levels count only while they are being
/// earned, so that they do not slow down a character that has started over.
pub(crate) fn hunting_level(cx: &Ctx, id: PlayerId) -> u16 {
    let character = cx.players[id].character();
    if character.earns_master_experience(&cx.data) { character.total_level() } else { character.level }
}

/// Returns whether a monster of this level gives the player experience. If not, the player is told so now and then.
pub(crate) fn accept_prey(cx: &mut Ctx, id: PlayerId, monster_level: u16) -> bool {
    let character = cx.players[id].character();
    let least = cx.data.master.min_monster_level;
    if monster_level >= least || !character.earns_master_experience(&cx.data) {
        return true;
    }
    let can_grow = character.mastery.level < cx.data.master.max_level;
    let NextReminder(next) = cx.features.get_mut::<Reminders>().entry(id);
    if can_grow && *next <= cx.now {
        *next = cx.now + BETWEEN_REMINDERS;
        cx.tell(id, text!("master.weak_prey", level = least));
    }
    false
}

/// Returns the experience that a monster is worth to a killer of this level, before rates and luck.
pub(crate) fn kill_experience(monster_level: u16, killer_level: f64) -> f64 {
    let monster = f64::from(monster_level);
    let mut worth = (monster + 25.0) * monster / 3.0;
    if killer_level > monster + 10.0 {
        worth *= (monster + 10.0) / killer_level;
    }
    if monster >= 65.0 {
        worth += (monster - 64.0) * monster / 4.0;
    }
    1.25 * worth
}

/// See [`World::give_experience`](crate::World::give_experience).
pub(crate) fn give_experience(cx: &mut Ctx, id: PlayerId, amount: u32) {
    let gain = experience_gain(cx, id, amount);
    if gain > 0 {
        gain_experience(cx, id, gain, ObjectId::NOBODY, ObjectId::NOBODY);
    }
}

/// See [`World::experience_gain`](crate::World::experience_gain).
pub(crate) fn experience_gain(cx: &Ctx, id: PlayerId, amount: u32) -> u32 {
    let Some(player) = cx.players.get(id) else { return 0 };
    let character = player.character();
    let room = if character.earns_master_experience(&cx.data) {
        experience_for_master_level(cx.data.master.max_level).saturating_sub(character.mastery.experience)
    } else {
        experience_for_level(cx.data.rules.max_level).saturating_sub(character.experience)
    };
    rates::rates_of(cx, id).scale_experience(amount.into()).min(room.try_into().unwrap_or(u32::MAX))
}

/// Adds experience, to which the rate is already applied, and raises the level as needed. It is sent one level at a
/// time, because MuMain discards whatever exceeds the current level.
pub(crate) fn gain_experience(
    cx: &mut Ctx,
    id: PlayerId,
    mut amount: u32,
    victim: ObjectId,
    killer: ObjectId,
) {
    if cx.players[id].character().earns_master_experience(&cx.data) {
        return gain_master_experience(cx, id, amount, victim, killer);
    }
    while amount > 0 && cx.players[id].level() < cx.data.rules.max_level {
        let character = &mut cx.players[id].hero.character;
        let missing = experience_for_level(character.level + 1).saturating_sub(character.experience);
        let gained = amount.min(u32::try_from(missing).unwrap_or(u32::MAX));
        character.experience += u64::from(gained);
        amount -= gained;
        cx.send(id, ServerMessage::Experience { gained, victim, killer });
        if u64::from(gained) == missing {
            change_level(cx, id, cx.players[id].level() + 1);
            show_level_up(cx, id);
            cx.notify(Event::LevelGained(id));
        }
    }
}

fn gain_master_experience(cx: &mut Ctx, id: PlayerId, mut amount: u32, victim: ObjectId, killer: ObjectId) {
    while amount > 0 && cx.players[id].master_level() < cx.data.master.max_level {
        let mastery = &mut cx.players[id].hero.character.mastery;
        let missing = experience_for_master_level(mastery.level + 1).saturating_sub(mastery.experience);
        let gained = amount.min(u32::try_from(missing).unwrap_or(u32::MAX));
        mastery.experience += u64::from(gained);
        amount -= gained;
        cx.send(id, ServerMessage::Master(Master::Experience { gained, victim, killer }));
        if u64::from(gained) == missing {
            gain_master_level(cx, id);
        }
    }
}

fn gain_master_level(cx: &mut Ctx, id: PlayerId) {
    let rules = cx.data.master.clone();
    let level = cx.players[id].master_level() + 1;
    cx.players[id].hero.character.mastery.set_level(&rules, level);
    renew_figures(cx, id);
    let level_up = Master::LevelUp {
        level,
        gained: rules.points_per_level,
        points: cx.players[id].character().mastery.points,
        most_points: rules.max_level * rules.points_per_level,
        maximum: cx.players[id].maximum(),
    };
    cx.send(id, ServerMessage::Master(level_up));
    cx.send_vitals(id);
    show_level_up(cx, id);
    cx.notify(Event::MasterLevelGained(id));
}

fn show_level_up(cx: &mut Ctx, id: PlayerId) {
    let effect = ServerMessage::Effect { id: cx.players[id].object(), effect: Effect::LevelUp };
    cx.show_all(Entity::Player(id), effect);
}

/// Works out a player's figures for a new level, and fills the pools of one that is alive.
fn renew_figures(cx: &mut Ctx, id: PlayerId) {
    cx.recalculate(id);
    if !cx.players[id].is_dead() {
        cx.refill(id);
    }
}

/// Sets a player's level, and its experience to the start of that level. Points are granted for levels gained, and
/// unspent points are taken back for levels lost.
pub(crate) fn change_level(cx: &mut Ctx, id: PlayerId, level: u16) {
    let character = &mut cx.players[id].hero.character;
    character.points = character.points_at_level(&cx.data, level);
    character.level = level;
    character.experience = experience_for_level(level);
    renew_figures(cx, id);
    cx.send_level(id);
    cx.send_vitals(id);
}
