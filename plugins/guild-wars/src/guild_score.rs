//! What a win adds to a guild's score.
//!
//! Two friendly guilds could trade wins all day, so a win over the same guild counts only once in a while. So does one
//! over the same master's account, which could otherwise found a new guild for each defeat. The times of such wins are
//! state of the whole server, since the rematch may be on another channel.

use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::seed::Record;
use devias_world::{AccountId, SessionId, World, text};

/// The `guild_score` of a game.
pub(crate) struct ScoreRules {
    points: u16,
    again_after: Duration,
}

impl ScoreRules {
    pub fn read(record: &Record) -> ScoreRules {
        ScoreRules { points: record.get("points"), again_after: record.interval("again_after") }
    }

    /// Raises the winner's score, or tells its members when a win over that guild will count again.
    pub fn award(
        &self,
        world: &mut World,
        session: SessionId,
        winner: GuildId,
        (loser, losing_master): (GuildId, AccountId),
    ) {
        let Some(game) = world.session(session).filter(|_| self.points > 0) else { return };
        let prefix = format!("guild-wars/wins/{}/", game.definition().id);
        let keys = [
            format!("{prefix}{}/{}", winner.0, loser.0),
            format!("{prefix}{}/account-{}", winner.0, losing_master.0),
        ];
        let waits = keys.iter().filter_map(|key| self.wait_after(world, world.server_value(key)?));
        if let Some(wait) = waits.max() {
            return world.tell_guild(winner, text!("guild-wars.no_score", time = wait));
        }
        world.add_guild_score(winner, self.points.into());
        world.tell_guild(winner, text!("guild-wars.score", points = self.points));

        let old_wins =
            world.server_values_under(&prefix).filter(|(_, won)| self.wait_after(world, won).is_none());
        let mut changes: Vec<_> = old_wins.map(|(old, _)| (old.to_owned(), None)).collect();
        let now = world.calendar().instant().as_second();
        changes.extend(keys.map(|key| (key, Some(now.to_string()))));
        for (key, value) in changes {
            if let Err(error) = world.set_server_value(&key, value) {
                tracing::error!("the time of a guild's win was not kept: {error}");
            }
        }
    }

    /// Returns how long a win at this Unix time still keeps the next from counting.
    fn wait_after(&self, world: &World, won: &str) -> Option<Duration> {
        let won = won.parse().ok().and_then(|second| Timestamp::from_second(second).ok());
        world.calendar().cooldown_left(won, self.again_after)
    }
}
