//! What plugins hear of guilds.

use devias_protocol::{GuildId, GuildRank, Name};

use crate::kernel::PlayerId;
use crate::ledger::GuildMember;

/// A change to a guild, which the database has already saved.
///
/// Every running channel hears of every change, wherever it was made. To act only once, act where `player` is set: that
/// is the member's player if it is online on this channel. A channel that was cut off from the database hears only how
/// the guilds differ afterwards.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum GuildEvent {
    /// A guild has been founded or imported. No `Joined` comes for its first members.
    Founded {
        /// The new guild.
        guild: GuildId,
        /// Its master, if it is online here.
        player: Option<PlayerId>,
    },
    /// A character has joined a guild.
    Joined {
        /// The guild.
        guild: GuildId,
        /// The new member.
        member: GuildMember,
        /// The member, if it is online here.
        player: Option<PlayerId>,
    },
    /// A character has left its guild, or was expelled, deleted or banned. It also comes for each member of a guild that
    /// is disbanded, before `Disbanded`.
    Left {
        /// The guild, which may be gone.
        guild: GuildId,
        /// The member as it was.
        member: GuildMember,
        /// The member, if it is online here.
        player: Option<PlayerId>,
    },
    /// A member has another rank. When a guild is handed over, this comes for both masters.
    RankChanged {
        /// The guild.
        guild: GuildId,
        /// The member, with its new rank.
        member: GuildMember,
        /// The rank that it had.
        before: GuildRank,
        /// The member, if it is online here.
        player: Option<PlayerId>,
    },
    /// The guild has joined or left an alliance, or has gained or lost its rival. This comes for each guild that has.
    RelationsChanged(GuildId),
    /// A guild is gone.
    Disbanded {
        /// The id that it had.
        guild: GuildId,
        /// The name that it had.
        name: Name,
    },
}
