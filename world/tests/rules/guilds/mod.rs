//! Guilds, played through the kit. Its store checks all guilds' consistency after every request.

mod founding;
mod members;
mod talking;
mod treaties;

use devias_world::protocol::*;
use devias_world::testkit::notices;

use crate::*;

fn name(text: &str) -> Name {
    Name::new(text).unwrap()
}

/// Players of level 100 who see each other outside any safe zone.
fn gather<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    names.map(|name| {
        let client = loner(kit, name);
        kit.say(client, "/setlevel 100");
        client
    })
}

fn only_guild_news(messages: Vec<ServerMessage>) -> Vec<GuildNews> {
    let news = |message| if let ServerMessage::Guild(news) = message { Some(news) } else { None };
    messages.into_iter().filter_map(news).collect()
}

/// Takes what the client has received, and returns what is about guilds.
fn news(kit: &mut Kit, client: Client) -> Vec<GuildNews> {
    only_guild_news(kit.received(client))
}

/// Sends a request, and returns what came back about guilds.
fn ask(kit: &mut Kit, client: Client, action: GuildAction) -> Vec<GuildNews> {
    only_guild_news(kit.request(client, ClientMessage::Guild(action)))
}

/// Returns the badge of a player whose guild has no allies.
fn badge(kit: &Kit, client: Client, guild: GuildId, rank: GuildRank) -> GuildBadge {
    let id = kit.player(client).object();
    GuildBadge { id, guild, rank, relation: GuildRelation::Neutral, alliance: Name::default() }
}

/// Returns the names of a guild's members in the store, the master first. The channel's copy must agree.
#[track_caller]
fn members(kit: &Kit, guild: GuildId) -> Vec<String> {
    assert_eq!(kit.world().guilds(), kit.store.guilds());
    let members = kit.store.guilds().get(guild).into_iter().flat_map(|guild| &guild.members);
    members.map(|member| member.name.to_string()).collect()
}

/// Returns the request by which this client names a member, with its right password.
fn removal(client: Client, member: &str) -> GuildAction {
    GuildAction::Remove { name: name(member), code: Password::new(client.name.as_str()).unwrap() }
}
