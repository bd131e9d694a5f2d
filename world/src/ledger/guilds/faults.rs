//! What must hold of all guilds together, beyond what the database's constraints can say.

use devias_protocol::GuildRank;

use super::guild::Guild;
use super::set::Guilds;
use crate::data::guilds::GuildLimits;

impl Guilds {
    /// Describes everything that the rules could not have brought about. The set must hold all of the server's guilds.
    pub fn faults(&self) -> Vec<String> {
        let describe = |guild: &Guild, fault| format!("guild {} ({}) {fault}", guild.id.0, guild.name);
        let of_guild = |guild| self.faults_of(guild).map(move |fault| describe(guild, fault));
        self.iter().flat_map(of_guild).collect()
    }

    fn faults_of(&self, guild: &Guild) -> impl Iterator<Item = &'static str> + use<> {
        let masters = guild.members.iter().filter(|member| member.rank == GuildRank::Master).count();
        let leader = guild.alliance.map(|leader| self.get(leader));
        let rival = guild.rival.map(|rival| self.get(rival));
        let side = self.side_of(guild).count();
        let leads = guild.alliance == Some(guild.id);
        let checks = [
            (masters == 0, "has no master"),
            (masters > 1, "has more than one master"),
            (
                guild.members.len() > GuildLimits::WIDEST.members.into(),
                "has more members than a client can list",
            ),
            (
                leader.is_some_and(|leader| leader.is_none_or(|leader| leader.alliance != Some(leader.id))),
                "is allied to a guild that leads no alliance",
            ),
            (leads && side == 1, "leads an alliance that has no other guild"),
            (
                leads && side > GuildLimits::WIDEST.alliance_guilds.into(),
                "leads an alliance of too many guilds",
            ),
            (
                rival.is_some_and(|rival| rival.is_none_or(|rival| rival.rival != Some(guild.id))),
                "has a rival whose rival it is not",
            ),
            (self.side_of(guild).any(|ally| Some(ally.id) == guild.rival), "is allied to its rival"),
        ];
        checks.into_iter().filter_map(|(is_broken, fault)| is_broken.then_some(fault))
    }
}
