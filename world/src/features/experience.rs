//! Experience and levels.

use devias_protocol::{Effect, ObjectId, ServerMessage};

use crate::actors::{Ctx, Event};
use crate::features::rates;
use crate::kernel::PlayerId;
use crate::space::Entity;

/// Returns the total experience at which a level is reached. The client has this formula built in, so it cannot be a
/// setting.
pub fn experience_for_level(level: u16) -> u64 {
    let curve = |steps: u64| steps * steps * (steps + 9);
    let done = u64::from(level.saturating_sub(1));
    10 * curve(done) + 1000 * curve(done.saturating_sub(255))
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
    let rules = &cx.data.rules;
    let room = experience_for_level(rules.max_level).saturating_sub(player.character().experience);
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
    while amount > 0 && cx.players[id].level() < cx.data.rules.max_level {
        let character = &mut cx.players[id].hero.character;
        let missing = experience_for_level(character.level + 1).saturating_sub(character.experience);
        let gained = amount.min(u32::try_from(missing).unwrap_or(u32::MAX));
        character.experience += u64::from(gained);
        amount -= gained;
        cx.send(id, ServerMessage::Experience { gained, victim, killer });
        if u64::from(gained) == missing {
            change_level(cx, id, cx.players[id].level() + 1);
            let effect = ServerMessage::Effect { id: cx.players[id].object(), effect: Effect::LevelUp };
            cx.show_all(Entity::Player(id), effect);
            cx.notify(Event::LevelGained(id));
        }
    }
}

/// Sets a player's level, and its experience to the start of that level. Points are granted for levels gained, and
/// unspent points are taken back for levels lost.
pub(crate) fn change_level(cx: &mut Ctx, id: PlayerId, level: u16) {
    let character = &mut cx.players[id].hero.character;
    character.points = character.points_at_level(&cx.data, level);
    character.level = level;
    character.experience = experience_for_level(level);
    cx.recalculate(id);
    if !cx.players[id].is_dead() {
        cx.refill(id);
    }
    cx.send_level(id);
    cx.send_vitals(id);
}
