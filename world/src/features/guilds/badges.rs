//! Showing clients which guilds the players around them are in.

use std::collections::BTreeSet;

use devias_protocol::{GuildBadge, GuildDescription, GuildId, GuildNews, GuildRelation, Name, ServerMessage};

use super::send;
use crate::actors::Ctx;
use crate::features::known_guilds;
use crate::kernel::PlayerId;
use crate::ledger::{Guild, SideTable};
use crate::space::Entity;

/// The guilds whose name and emblem a client has asked for. It keeps them until its player logs out.
#[derive(Default)]
pub(crate) struct DescribedGuilds(BTreeSet<GuildId>);

/// What each player's client remembers.
pub(crate) type Described = SideTable<PlayerId, DescribedGuilds>;

fn alliance_name(cx: &Ctx, guild: &Guild) -> Name {
    let leader = guild.alliance.and_then(|leader| known_guilds::all(cx).get(leader));
    leader.map(|leader| leader.name).unwrap_or_default()
}

/// Returns the badges of those of these players who are in a guild, as someone without a guild sees them.
fn badges_of<'cx>(cx: &'cx Ctx, players: &[PlayerId]) -> Vec<(PlayerId, &'cx Guild, GuildBadge)> {
    let badge_of = |id: &PlayerId| {
        let guild = known_guilds::guild_of(cx, *id)?;
        let player = &cx.players[*id];
        let badge = GuildBadge {
            id: player.object(),
            guild: guild.id,
            rank: guild.rank_of(player.character().id)?,
            relation: GuildRelation::Neutral,
            alliance: alliance_name(cx, guild),
        };
        Some((*id, guild, badge))
    };
    players.iter().filter_map(badge_of).collect()
}

/// Sends each viewer the badges of those of `seen` that it sees, or is. Viewers who see the same share a message.
fn show(cx: &mut Ctx, viewers: &[PlayerId], seen: &[PlayerId], news: fn(Vec<GuildBadge>) -> GuildNews) {
    let all = badges_of(cx, seen);
    if all.is_empty() {
        return;
    }
    let mut groups: Vec<(Vec<GuildBadge>, Vec<PlayerId>)> = Vec::new();
    let mut badges = Vec::new();
    for viewer in viewers {
        let Some(player) = cx.players.get(*viewer) else { continue };
        let own = known_guilds::guild_of(cx, *viewer);
        // A client looks the id up without a check, so it must never get one that is out of its view.
        let visible = all.iter().filter(|(id, ..)| id == viewer || player.view.contains(Entity::Player(*id)));
        badges.clear();
        badges.extend(visible.map(|(_, guild, badge)| GuildBadge {
            relation: own.map(|own| known_guilds::all(cx).relation(own, guild)).unwrap_or_default(),
            ..*badge
        }));
        match groups.iter_mut().find(|(shared, _)| *shared == badges) {
            Some((_, group)) => group.push(*viewer),
            None if badges.is_empty() => {}
            None => groups.push((badges.clone(), vec![*viewer])),
        }
    }
    for (badges, group) in groups {
        cx.send_to_each(group, ServerMessage::Guild(news(badges)));
    }
}

/// Tells these viewers which guilds the players are in who have just appeared on their clients.
pub(crate) fn show_badges(cx: &mut Ctx, viewers: &[PlayerId], seen: &[PlayerId]) {
    show(cx, viewers, seen, GuildNews::Badges);
}

/// Shows a player's new guild or rank to itself and to all who see it.
pub(super) fn show_new_badge(cx: &mut Ctx, id: PlayerId) {
    let viewers = [&cx.players[id].body.observers[..], &[id]].concat();
    show_badges(cx, &viewers, &[id]);
}

/// Tells a player again what its own guild and those in its view are to it.
pub(super) fn show_relations(cx: &mut Ctx, id: PlayerId) {
    let in_view = cx.players[id].view.entities().iter().filter_map(|entity| entity.player());
    let seen: Vec<_> = in_view.chain([id]).collect();
    show(cx, &[id], &seen, GuildNews::Relations);
}

fn description(cx: &Ctx, id: GuildId) -> Option<GuildNews> {
    let guild = known_guilds::all(cx).get(id)?;
    let alliance = alliance_name(cx, guild);
    Some(GuildNews::Description(Box::new(GuildDescription {
        id,
        name: guild.name,
        alliance,
        emblem: guild.emblem,
    })))
}

/// Answers a client that asks for a guild's name and emblem. It waits for nothing, so a guild that is gone gets no answer.
pub(super) fn describe(cx: &mut Ctx, id: PlayerId, guild: GuildId) {
    if let Some(description) = description(cx, guild) {
        cx.features.get_mut::<Described>().entry(id).0.insert(guild);
        send(cx, id, description);
    }
}

/// Sends a guild's new name, emblem or alliance to the clients that remember the old one. They would never ask again.
pub(super) fn describe_again(cx: &mut Ctx, guild: GuildId) {
    let Some(description) = description(cx, guild) else { return };
    let described = cx.features.get::<Described>();
    let remembers = |id: &PlayerId| described.get(*id).is_some_and(|known| known.0.contains(&guild));
    let players: Vec<_> = cx.players.iter().map(|(id, _)| id).filter(remembers).collect();
    cx.send_to_each(players, ServerMessage::Guild(description));
}

/// Notes that the player has a client which remembers no guild.
pub(super) fn forget_descriptions(cx: &mut Ctx, id: PlayerId) {
    cx.features.get_mut::<Described>().remove(id);
}
