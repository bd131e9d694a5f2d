//! Bringing the channel's copy up to date, and showing players and plugins what has changed.

use std::collections::BTreeSet;

use devias_protocol::{GuildId, GuildNews, GuildRank, RemovalResult, ServerMessage};

use super::{badges, send, talking};
use crate::actors::{Ctx, Event, GuildEvent};
use crate::features::{known_guilds, presence};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Guild, GuildMember, GuildUpdate, Guilds};
use crate::space::Entity;
use crate::text;

/// Takes the store's word on these guilds. If the update `is_complete`, all other guilds are gone.
pub(crate) fn follow_update(cx: &mut Ctx, mut update: GuildUpdate, is_complete: bool) {
    let known = known_guilds::all(cx);
    if is_complete {
        let listed: BTreeSet<_> = update.iter().map(|(id, _)| *id).collect();
        update.extend(known.iter().filter(|guild| !listed.contains(&guild.id)).map(|guild| (guild.id, None)));
    }
    update.retain(|(id, guild)| known.get(*id) != guild.as_ref());
    let has_new_ties = |(id, guild): &&(GuildId, Option<Guild>)| ties(known.get(*id)) != ties(guild.as_ref());
    let retied: Vec<_> = update.iter().filter(has_new_ties).map(|(id, _)| *id).collect();
    let mut concerned = related_to(known, &retied);
    let before = known_guilds::apply(cx, update.clone());
    concerned.extend(related_to(known_guilds::all(cx), &retied));

    let mut shown = Shown::default();
    let changes = || before.iter().zip(&update).map(|((_, old), (_, new))| (old.as_ref(), new.as_ref()));
    // A member may have gone from one guild to another, and its client must forget the first before it hears of the second.
    for (old, new) in changes() {
        if let Some(old) = old {
            shown.departures(cx, old, new);
        }
    }
    for (old, new) in changes() {
        match (old, new) {
            (None, Some(new)) => shown.founding(cx, new),
            (Some(old), Some(new)) => shown.changes(cx, old, new),
            (_, None) => {}
        }
    }
    for guild in shown.new_looks {
        badges::describe_again(cx, guild);
    }
    // These come last, because a client needs a badge before its relation.
    shown.new_relations.extend(concerned.into_iter().flat_map(|guild| known_guilds::players_of(cx, guild)));
    for player in shown.new_relations {
        badges::show_relations(cx, player);
    }
}

/// Returns a guild's alliance and rival.
fn ties(guild: Option<&Guild>) -> (Option<GuildId>, Option<GuildId>) {
    guild.map_or((None, None), |guild| (guild.alliance, guild.rival))
}

/// Returns these guilds, and all that are their allies or foes.
fn related_to(guilds: &Guilds, ids: &[GuildId]) -> BTreeSet<GuildId> {
    let named = ids.iter().filter_map(|id| guilds.get(*id));
    let with_rivals = named.flat_map(|guild| guilds.rivals_of_side(guild).chain([guild]));
    with_rivals.flat_map(|guild| guilds.side_of(guild)).map(|guild| guild.id).collect()
}

/// What is left to send when all guilds of an update have been gone through.
#[derive(Default)]
struct Shown {
    /// The guilds whose name, emblem or alliance has changed.
    new_looks: BTreeSet<GuildId>,
    /// The players to whom the guilds around them may be something else now.
    new_relations: BTreeSet<PlayerId>,
}

impl Shown {
    fn departures(&mut self, cx: &mut Ctx, old: &Guild, new: Option<&Guild>) {
        let has_left = |member: &&GuildMember| new.is_none_or(|new| new.member(member.character).is_none());
        for member in old.members.iter().filter(has_left) {
            let player = presence::player_here(cx, member.character);
            match player {
                Some(id) => {
                    take_badge(cx, id, member.rank);
                    let result = if new.is_some() { RemovalResult::Left } else { RemovalResult::Disbanded };
                    send(cx, id, GuildNews::Removed(result));
                    self.note_new_side(id, old);
                }
                // One that has just lost its connection in a dungeon may still be seen.
                None => {
                    if let Some(id) = waiting_player(cx, member) {
                        take_badge(cx, id, member.rank);
                    }
                }
            }
            talking::tell_here(cx, old.id, text!("guilds.member_left", name = member.name));
            cx.notify(Event::Guild(GuildEvent::Left { guild: old.id, member: *member, player }));
        }
        if new.is_none() {
            cx.notify(Event::Guild(GuildEvent::Disbanded { guild: old.id, name: old.name }));
        }
    }

    /// Notes that a player has joined or left this guild, and with it the guild's allies and foes.
    fn note_new_side(&mut self, id: PlayerId, guild: &Guild) {
        if ties(Some(guild)) != (None, None) {
            self.new_relations.insert(id);
        }
    }

    fn arrival(&mut self, cx: &mut Ctx, guild: &Guild, member: &GuildMember) -> Option<PlayerId> {
        let player = presence::player_here(cx, member.character);
        if let Some(id) = player.or_else(|| waiting_player(cx, member)) {
            badges::show_new_badge(cx, id);
            talking::show_notice(cx, id);
            self.note_new_side(id, guild);
        }
        player
    }

    fn founding(&mut self, cx: &mut Ctx, guild: &Guild) {
        for member in &guild.members {
            self.arrival(cx, guild, member);
        }
        let player = guild.master().and_then(|master| presence::player_here(cx, master.character));
        cx.notify(Event::Guild(GuildEvent::Founded { guild: guild.id, player }));
    }

    fn changes(&mut self, cx: &mut Ctx, old: &Guild, new: &Guild) {
        let guild = new.id;
        for member in new.members.iter().copied() {
            match old.rank_of(member.character) {
                None => {
                    let player = self.arrival(cx, new, &member);
                    talking::tell_here(cx, guild, text!("guilds.member_joined", name = member.name));
                    cx.notify(Event::Guild(GuildEvent::Joined { guild, member, player }));
                }
                Some(before) if before != member.rank => show_new_rank(cx, guild, member, before),
                Some(_) => {}
            }
        }
        if old.notice != new.notice {
            let players = known_guilds::players_of(cx, guild);
            talking::send_notice(cx, players, &new.notice);
        }
        if (old.name, old.emblem, old.alliance) != (new.name, new.emblem, new.alliance) {
            self.new_looks.insert(guild);
        }
        // An alliance has its leader's name.
        if old.name != new.name && new.alliance == Some(guild) {
            self.new_looks.extend(known_guilds::all(cx).side_of(new).map(|ally| ally.id));
        }
        if ties(Some(old)) != ties(Some(new)) {
            for line in words_for_ties(known_guilds::all(cx), old, new) {
                talking::tell_here(cx, guild, line);
            }
            cx.notify(Event::Guild(GuildEvent::RelationsChanged(guild)));
        }
    }
}

/// Returns the member's player if it waits in a dungeon for its lost connection.
fn waiting_player(cx: &Ctx, member: &GuildMember) -> Option<PlayerId> {
    cx.accounts.away_player(member.account).filter(|id| cx.players[*id].character().id == member.character)
}

fn take_badge(cx: &mut Ctx, id: PlayerId, rank: GuildRank) {
    let lost = GuildNews::BadgeLost { id: cx.players[id].object(), was_master: rank == GuildRank::Master };
    cx.show_all(Entity::Player(id), ServerMessage::Guild(lost));
}

fn show_new_rank(cx: &mut Ctx, guild: GuildId, member: GuildMember, before: GuildRank) {
    let player = presence::player_here(cx, member.character);
    if let Some(id) = player {
        badges::show_new_badge(cx, id);
    }
    if member.rank == GuildRank::Master {
        talking::tell_here(cx, guild, text!("guilds.new_master", name = member.name));
    }
    cx.notify(Event::Guild(GuildEvent::RankChanged { guild, member, before, player }));
}

/// Returns what a guild's members are told of its new alliance and its new rival.
fn words_for_ties(guilds: &Guilds, old: &Guild, new: &Guild) -> Vec<Text> {
    let name_of = |id: Option<GuildId>| Some(guilds.get(id?)?.name);
    let mut lines = Vec::new();
    if old.alliance != new.alliance {
        lines.push(match name_of(new.alliance) {
            Some(name) => text!("guilds.alliance_joined", name = name),
            None => text!("guilds.alliance_left"),
        });
    }
    if old.rival != new.rival {
        lines.push(match name_of(new.rival) {
            Some(name) => text!("guilds.rivalry_begun", name = name),
            None => text!("guilds.rivalry_ended"),
        });
    }
    lines
}
