//! A set of guilds, with its indexes.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{GuildId, GuildRelation, Name};

use super::guild::Guild;
use crate::kernel::CharacterId;

/// Guilds as they are after a change. A guild that was disbanded is `None`.
pub type GuildUpdate = Vec<(GuildId, Option<Guild>)>;

/// All guilds of the server, or those that one request concerns.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Guilds {
    all: BTreeMap<GuildId, Guild>,
    /// The names are in lower case.
    by_name: BTreeMap<Name, GuildId>,
    by_member: BTreeMap<CharacterId, GuildId>,
    /// Each allied guild, after the leader of its alliance.
    by_leader: BTreeSet<(GuildId, GuildId)>,
}

impl FromIterator<Guild> for Guilds {
    fn from_iter<I: IntoIterator<Item = Guild>>(all: I) -> Guilds {
        let mut guilds = Guilds::default();
        for guild in all {
            guilds.insert(guild);
        }
        guilds
    }
}

impl Guilds {
    /// Returns the guilds, the oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Guild> {
        self.all.values()
    }

    /// Returns the guild with this id, if there is one.
    pub fn get(&self, id: GuildId) -> Option<&Guild> {
        self.all.get(&id)
    }

    /// Returns the guild of this name, in any case of its letters.
    pub fn called(&self, name: Name) -> Option<&Guild> {
        self.get(*self.by_name.get(&name.lowercase())?)
    }

    /// Returns the guild that this character is a member of, if any.
    pub fn of(&self, character: CharacterId) -> Option<&Guild> {
        self.get(*self.by_member.get(&character)?)
    }

    /// Returns the guilds of this guild's alliance with the leader first, or only the guild itself if it has no allies.
    pub fn side_of<'g>(&'g self, guild: &'g Guild) -> impl Iterator<Item = &'g Guild> {
        let leader = guild.alliance.and_then(|leader| self.get(leader)).unwrap_or(guild);
        let allied = self.by_leader.range((leader.id, GuildId(0))..=(leader.id, GuildId(u32::MAX)));
        let followers = allied.filter(|(leader, id)| leader != id).filter_map(|(_, id)| self.get(*id));
        std::iter::once(leader).chain(followers)
    }

    /// Returns the rivals of this guild and of its allies.
    pub(crate) fn rivals_of_side<'g>(&'g self, guild: &'g Guild) -> impl Iterator<Item = &'g Guild> {
        self.side_of(guild).filter_map(|ally| self.get(ally.rival?))
    }

    /// Returns what `other` is to `own`. A rivalry extends to the allies of both rivals.
    pub fn relation(&self, own: &Guild, other: &Guild) -> GuildRelation {
        let is_on_other_side = |guild: &Guild| {
            guild.id == other.id || guild.alliance.is_some() && guild.alliance == other.alliance
        };
        if own.alliance == Some(other.id) {
            GuildRelation::AllianceLeader
        } else if own.alliance.is_some() && own.alliance == other.alliance {
            GuildRelation::Ally
        } else if own.rival == Some(other.id) {
            GuildRelation::Rival
        } else if self.rivals_of_side(own).any(is_on_other_side) {
            GuildRelation::RivalsAlly
        } else {
            GuildRelation::Neutral
        }
    }

    /// Replaces, adds and removes guilds. Returns them as they were before, in the same order.
    pub fn apply(&mut self, update: GuildUpdate) -> GuildUpdate {
        // All leave first, since a member or a name may pass from one of them to another.
        let before = update.iter().map(|(id, _)| (*id, self.remove(*id))).collect();
        for guild in update.into_iter().filter_map(|(_, guild)| guild) {
            self.insert(guild);
        }
        before
    }

    /// Adds a guild that is not in the set.
    pub fn insert(&mut self, guild: Guild) {
        self.by_name.insert(guild.name.lowercase(), guild.id);
        self.by_member.extend(guild.members.iter().map(|member| (member.character, guild.id)));
        self.by_leader.extend(guild.alliance.map(|leader| (leader, guild.id)));
        self.all.insert(guild.id, guild);
    }

    fn remove(&mut self, id: GuildId) -> Option<Guild> {
        let guild = self.all.remove(&id)?;
        self.by_name.remove(&guild.name.lowercase());
        for member in &guild.members {
            self.by_member.remove(&member.character);
        }
        if let Some(leader) = guild.alliance {
            self.by_leader.remove(&(leader, id));
        }
        Some(guild)
    }
}
