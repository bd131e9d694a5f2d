//! Keeping a player's derived figures, and its client's copy of them, up to date.

use std::time::Duration;

use devias_protocol::{Attribute, FruitPoints, ServerMessage, Standing};

use super::context::Ctx;
use super::notices::Notice;
use crate::data::pools::Pool;
use crate::data::stats::Stat;
use crate::kernel::PlayerId;

impl Ctx {
    /// Calculates a player's sheet again, after a change of level, attributes, equipment or buffs. Life, mana, shield
    /// and AG are cut down to their new maxima. The client is not told.
    pub(crate) fn recalculate(&mut self, id: PlayerId) {
        let safe = self.is_in_safe_zone(id);
        let underwater = self.is_underwater(self.players[id].instance());
        let player = &mut self.players[id];
        player.sheet = player.hero.sheet(&self.data, safe, player.effects(&self.data.stats));
        if underwater {
            player.sheet.set(Stat::MOVEMENT_SPEED, player.sheet.get(Stat::SWIMMING_SPEED));
        }
        let mut maximum = player.maximum();
        for pool in Pool::ALL {
            let current = pool.of(&mut player.hero.character.vitals);
            *current = (*current).min(*pool.of(&mut maximum));
        }
        self.watch_gear(id);
    }

    /// Fills a player's life, mana, shield and AG. The client is not told.
    pub(crate) fn refill(&mut self, id: PlayerId) {
        let player = &mut self.players[id];
        player.hero.character.vitals = player.maximum();
    }

    /// Sends a player its present life, mana, shield, AG and speeds.
    pub(crate) fn send_vitals(&mut self, id: PlayerId) {
        let player = &self.players[id];
        self.send(id, ServerMessage::Vitals { current: player.character().vitals, speeds: player.speeds() });
    }

    /// Sends a player the maxima of its life, mana, shield and AG, and then their present values.
    pub(crate) fn send_maxima_and_vitals(&mut self, id: PlayerId) {
        self.send(id, ServerMessage::MaximumVitals(self.players[id].maximum()));
        self.send_vitals(id);
    }

    /// Restores these shares of a player's maximum life and mana.
    pub(crate) fn restore_shares(&mut self, id: PlayerId, health: f64, mana: f64) {
        let maximum = self.players[id].maximum();
        for (pool, share, whole) in [(Pool::Health, health, maximum.health), (Pool::Mana, mana, maximum.mana)]
        {
            if let amount @ 1.. = (share * f64::from(whole)) as u32 {
                self.restore(id, pool, amount);
            }
        }
    }

    /// Adds to one of a player's pools, up to its maximum, and tells the client. It does nothing if the player is dead
    /// or gone.
    pub(crate) fn restore(&mut self, id: PlayerId, pool: Pool, amount: u32) {
        let Some(player) = self.players.get_mut(id).filter(|player| !player.is_dead()) else { return };
        let limit = *pool.of(&mut player.maximum());
        let current = pool.of(&mut player.hero.character.vitals);
        *current = current.saturating_add(amount).min(limit);
        self.send_vitals(id);
    }

    /// See [`World::heal`](crate::World::heal).
    pub(crate) fn heal(&mut self, id: PlayerId) {
        if self.players.get(id).is_some() {
            self.restore_shares(id, 1.0, 0.0);
        }
    }

    /// See [`World::drain_shield`](crate::World::drain_shield).
    pub(crate) fn drain_shield(&mut self, id: PlayerId, share: f64) -> u32 {
        let Some(player) = self.players.get_mut(id) else { return 0 };
        let shield = &mut player.hero.character.vitals.shield;
        let drained = (f64::from(*shield) * share) as u32;
        *shield -= drained;
        self.send_vitals(id);
        drained
    }

    /// Sends the level and points again if there are more points than a packet's field holds. A client adds new points
    /// to its own count, which overflows at the same limit.
    pub(crate) fn resend_points_if_cut_short(&mut self, id: PlayerId) {
        if self.players[id].character().points > u16::MAX.into() {
            self.send_level(id);
        }
    }

    /// Sends a player its level and points. The message with the character's sheet lacks the level, so a client in the
    /// world learns it only from this.
    pub(crate) fn send_level(&mut self, id: PlayerId) {
        let player = &self.players[id];
        let message = ServerMessage::LevelUp {
            level: player.level(),
            points: player.character().shown_points(),
            maximum: player.maximum(),
            fruit: self.fruit_points(id),
        };
        self.send(id, message);
    }

    /// Returns the points that fruits have added and removed, and the limit at the player's level.
    pub(crate) fn fruit_points(&self, id: PlayerId) -> FruitPoints {
        let character = self.players[id].character();
        let divisor = self.data.classes.get(character.class).map_or(u32::MAX, |class| class.fruit_divisor);
        let tens = (10..=u32::from(character.level)).step_by(10);
        let limit = 2 + tens.map(|level| 2 + 3 * (level + 10) / divisor).sum::<u32>();
        let [added, removed] = character.fruit_points;
        FruitPoints { added, removed, limit: limit.try_into().unwrap_or(u16::MAX) }
    }

    /// Returns whether the player's class has this attribute. Only some classes have Command.
    pub(crate) fn has_attribute(&self, id: PlayerId, attribute: Attribute) -> bool {
        let class = self.data.classes.get(self.players[id].character().class);
        attribute != Attribute::Command || class.is_some_and(|class| class.has_command())
    }

    /// See [`World::standing`](crate::World::standing).
    pub(crate) fn standing(&self, id: PlayerId) -> Standing {
        let left = self.players.get(id).map_or(Duration::ZERO, |player| player.character().sentence);
        match left.as_millis().div_ceil(self.data.rules.pvp.sentence.as_millis()) {
            0 => Standing::Commoner,
            1 => Standing::Warned,
            2 => Standing::Outlaw,
            _ => Standing::Murderer,
        }
    }

    /// See [`World::is_outlaw`](crate::World::is_outlaw).
    pub(crate) fn is_outlaw(&self, id: PlayerId) -> bool {
        self.standing(id) >= Standing::Outlaw
    }

    /// Has the player's gear checked against its map's demands at the end of the step. The check waits because gear can
    /// break in the middle of a blow.
    pub(crate) fn watch_gear(&mut self, id: PlayerId) {
        let map = self.data.maps.get(self.map_under(id));
        if map.is_some_and(|map| map.needs.is_some() || !map.forbids.is_empty()) {
            self.notices.push_back(Notice::GearChanged(id));
        }
    }
}
