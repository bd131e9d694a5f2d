//! The names and arguments by which scripts know guilds' events and vetoes.

use devias_world::Attempt;
use devias_world::guilds::{GuildEvent, GuildId, Treaty};

use super::hooks::Fact;

fn guild(id: GuildId) -> Fact {
    Fact::Guild(id, None)
}

/// Returns an event's name and arguments. An event of a member comes only on the channel where it is online.
pub(super) fn facts_of_event(event: GuildEvent) -> Option<(&'static str, Vec<Fact>)> {
    Some(match event {
        GuildEvent::Founded { guild: id, player } => ("guild_found", vec![Fact::Player(player?), guild(id)]),
        GuildEvent::Joined { guild: id, player, .. } => {
            ("guild_join", vec![Fact::Player(player?), guild(id)])
        }
        GuildEvent::Left { guild: id, player, .. } => ("guild_leave", vec![Fact::Player(player?), guild(id)]),
        GuildEvent::RankChanged { guild: id, member, player, .. } => {
            ("guild_rank", vec![Fact::Player(player?), guild(id), Fact::Words(member.rank.as_str().into())])
        }
        GuildEvent::RelationsChanged(id) => ("guild_relations", vec![guild(id)]),
        GuildEvent::Disbanded { guild: id, name } => ("guild_disband", vec![Fact::Guild(id, Some(name))]),
        _ => return None,
    })
}

/// Returns an attempt's name, or `None` if it is not about guilds.
pub(super) fn name_of_attempt(attempt: &Attempt) -> Option<&'static str> {
    Some(match attempt {
        Attempt::FoundGuild { .. } => "guild_found",
        Attempt::JoinGuild { .. } => "guild_join",
        Attempt::LeaveGuild { .. } => "guild_leave",
        Attempt::ExpelFromGuild { .. } => "guild_expel",
        Attempt::HandOverGuild { .. } => "guild_hand_over",
        Attempt::DisbandGuild { .. } => "guild_disband",
        Attempt::GuildTreaty { .. } => "guild_treaty",
        _ => return None,
    })
}

/// Returns the arguments of an attempt that is about guilds.
pub(super) fn facts_of_attempt(attempt: Attempt) -> Vec<Fact> {
    match attempt {
        Attempt::FoundGuild { player, name } => vec![Fact::Player(player), Fact::Words(name.to_string())],
        Attempt::JoinGuild { player, guild: id }
        | Attempt::LeaveGuild { player, guild: id }
        | Attempt::DisbandGuild { player, guild: id } => vec![Fact::Player(player), guild(id)],
        Attempt::ExpelFromGuild { player, guild: id, member }
        | Attempt::HandOverGuild { player, guild: id, member } => {
            vec![Fact::Player(player), guild(id), Fact::Words(member.name.to_string())]
        }
        Attempt::GuildTreaty { player, treaty, other } => {
            let treaty = match treaty {
                Treaty::Ally => "ally",
                Treaty::LeaveAlliance => "leave_alliance",
                Treaty::BeginRivalry => "begin_rivalry",
                Treaty::EndRivalry => "end_rivalry",
            };
            vec![Fact::Player(player), guild(other), Fact::Words(treaty.into())]
        }
        _ => Vec::new(),
    }
}
