//! Experience and levels.

use devias_protocol::{Effect, ObjectId, ServerMessage};

use super::PlayerId;
use crate::maps::Entity;
use crate::{Event, World};

/// The total at which a level is reached. The client has this built in, so it is no setting.
pub fn experience_for_level(level: u16) -> u64 {
    let curve = |steps: u64| steps * steps * (steps + 9);
    let done = u64::from(level.saturating_sub(1));
    10 * curve(done) + 1000 * curve(done.saturating_sub(255))
}

/// What a monster is worth to a killer of this level, before rates and luck.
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

impl World {
    /// Grants this much experience times the server's rate, with any levels that it brings.
    pub fn give_experience(&mut self, id: PlayerId, amount: u32) {
        let gain = self.experience_gain(id, amount);
        if gain > 0 {
            self.gain_experience(id, gain, ObjectId::NOBODY, ObjectId::NOBODY);
        }
    }

    /// What [`give_experience`](Self::give_experience) would really add: the amount at the server's rate, but no more
    /// than the player lacks for the highest level. Show this figure to the player.
    pub fn experience_gain(&self, id: PlayerId, amount: u32) -> u32 {
        let Some(player) = self.players.get(id) else { return 0 };
        let rules = &self.data.rules;
        let room = experience_for_level(rules.max_level).saturating_sub(player.character().experience);
        rules.experience_at_rate(amount.into()).min(room.try_into().unwrap_or(u32::MAX))
    }

    /// One level at a time, because MuMain discards whatever exceeds the current one.
    pub(crate) fn gain_experience(
        &mut self,
        id: PlayerId,
        mut amount: u32,
        victim: ObjectId,
        killer: ObjectId,
    ) {
        while amount > 0 && self.players[id].level() < self.data.rules.max_level {
            let character = &mut self.players[id].hero.character;
            let missing = experience_for_level(character.level + 1).saturating_sub(character.experience);
            let gained = amount.min(u32::try_from(missing).unwrap_or(u32::MAX));
            character.experience += u64::from(gained);
            amount -= gained;
            self.send(id, ServerMessage::Experience { gained, victim, killer });
            if u64::from(gained) == missing {
                self.change_level(id, self.players[id].level() + 1);
                let effect = ServerMessage::Effect { id: self.players[id].object(), effect: Effect::LevelUp };
                self.show_all(Entity::Player(id), effect);
                self.notify(Event::LevelGained(id));
            }
        }
    }

    /// Points are granted for levels gained, and unspent ones taken back for levels lost.
    pub(crate) fn change_level(&mut self, id: PlayerId, level: u16) {
        let character = &mut self.players[id].hero.character;
        let per_level = self.data.classes.get(character.class).map_or(0, |class| class.points_per_level);
        let earned = |level: u16| {
            i64::from(level) * i64::from(per_level) + self.data.quests.extra_points(&character.quests, level)
        };
        let points = i64::from(character.points) + earned(level) - earned(character.level);
        character.points = points.clamp(0, u32::MAX.into()) as u32;
        character.level = level;
        character.experience = experience_for_level(level);
        self.recalculate(id);
        if !self.players[id].is_dead() {
            self.refill(id);
        }
        self.send_level(id);
        self.send_vitals(id);
    }

    /// A client adds new points to its own count, which overflows where a packet's field does.
    pub(crate) fn resend_points_if_cut_short(&mut self, id: PlayerId) {
        if self.players[id].character().points > u16::MAX.into() {
            self.send_level(id);
        }
    }

    /// The character's sheet lacks the level, so a client in the world learns it only from this.
    pub(super) fn send_level(&mut self, id: PlayerId) {
        let player = &self.players[id];
        let message = ServerMessage::LevelUp {
            level: player.level(),
            points: player.character().shown_points(),
            maximum: player.maximum(),
            fruit: self.fruit_points(id),
        };
        self.send(id, message);
    }
}
