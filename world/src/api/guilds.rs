//! Guilds, their members, alliances and rivals.
//!
//! The database owns the guilds. Each channel has a copy of all of them, which follows it within a moment, so reading
//! costs nothing. Plugins hear of changes as [`Event::Guild`](crate::Event::Guild), and can refuse what players ask for
//! with [`Registry::veto`](crate::Registry::veto).

pub use devias_protocol::{Emblem, GuildId, GuildRank, GuildRelation, Treaty};

pub use crate::actors::GuildEvent;
pub use crate::data::guilds::{GuildLimits, GuildRules};
use crate::features::{guilds, known_guilds};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
pub use crate::ledger::{Guild, GuildMember, Guilds};
use crate::plugins::World;

/// # Guilds
impl World {
    /// Returns all guilds of the server. Find one with [`Guilds::get`], [`Guilds::called`] or [`Guilds::of`], and its
    /// allies with [`Guilds::side_of`].
    pub fn guilds(&self) -> &Guilds {
        known_guilds::all(&self.cx)
    }

    /// Returns the player's guild, or `None` if it has none or has left the world.
    pub fn guild_of(&self, id: PlayerId) -> Option<&Guild> {
        known_guilds::guild_of(&self.cx, id)
    }

    /// Returns the player's rank in its guild, or `None` if it has no guild.
    pub fn guild_rank(&self, id: PlayerId) -> Option<GuildRank> {
        known_guilds::rank_of(&self.cx, id)
    }

    /// Returns the guild's members who are online on this channel, the highest ranks first.
    pub fn guild_players(&self, guild: GuildId) -> Vec<PlayerId> {
        known_guilds::players_of(&self.cx, guild)
    }

    /// Returns what the guild of `other` is to that of the first player. It is neutral if either has no guild.
    pub fn guild_relation(&self, id: PlayerId, other: PlayerId) -> GuildRelation {
        known_guilds::relation(&self.cx, id, other)
    }

    /// Adds to a guild's score, or takes from it. The score stays between 0 and [`Guild::HIGHEST_SCORE`].
    ///
    /// The store does the addition, once, in this step's checkpoint, so no channel's points are lost. The new score shows
    /// when that is saved. Nothing happens if the guild is gone by then.
    pub fn add_guild_score(&mut self, guild: GuildId, points: i64) {
        guilds::add_score(&mut self.cx, guild, points);
    }

    /// Writes one line in the blue log of each member who is online, on any channel.
    pub fn tell_guild(&mut self, guild: GuildId, text: Text) {
        guilds::tell_guild(&mut self.cx, guild, text);
    }
}
