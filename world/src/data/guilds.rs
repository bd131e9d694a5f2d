//! The levels, limits and fee of `seed-data/guilds.toml`.

use devias_protocol::{GuildList, MonsterKind, Zen};

use crate::data::monsters::Monsters;
use crate::seed::Seed;

/// The rules of guilds that an admin can change.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct GuildRules {
    /// The NPC at which guilds are founded, or `None` if players cannot found any.
    pub npc: Option<MonsterKind>,
    /// The level that a founder needs.
    pub founding_level: u16,
    /// What founding a guild costs.
    pub founding_fee: Zen,
    /// The level that an applicant needs.
    pub joining_level: u16,
    /// The sizes of guilds and alliances.
    pub limits: GuildLimits,
}

/// The sizes of guilds and alliances. A guild that is past a limit stays as it is, but cannot grow.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct GuildLimits {
    /// The most members of a guild, with its master.
    pub members: u8,
    /// The most assistants of a guild.
    pub assistants: u8,
    /// The most battle masters of a guild.
    pub battle_masters: u8,
    /// The most guilds of an alliance, with its leader.
    pub alliance_guilds: u8,
}

impl GuildLimits {
    /// The highest limits that an admin can set, which are those of the clients' lists.
    pub const WIDEST: GuildLimits = GuildLimits {
        members: GuildList::MOST_MEMBERS,
        assistants: GuildList::MOST_MEMBERS,
        battle_masters: GuildList::MOST_MEMBERS,
        alliance_guilds: 7,
    };
}

impl GuildRules {
    /// Reads `guilds.toml`. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed, monsters: &Monsters) -> GuildRules {
        let file = seed.document("seed-data/guilds.toml");
        let founding = file.section("founding");
        let members = file.section("members");
        let alliances = file.section("alliances");
        let widest = GuildLimits::WIDEST;
        GuildRules {
            npc: founding.optional_as("npc", monsters.npcs()),
            founding_level: founding.get_as("level", 1..=400u16),
            founding_fee: founding.get("fee"),
            joining_level: members.get_as("level", 1..=400u16),
            limits: GuildLimits {
                members: members.get_as("most", 1..=widest.members),
                assistants: members.get_as("assistants", 0..=widest.assistants),
                battle_masters: members.get_as("battle_masters", 0..=widest.battle_masters),
                alliance_guilds: alliances.get_as("most_guilds", 1..=widest.alliance_guilds),
            },
        }
    }
}
