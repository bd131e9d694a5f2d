//! A guild's members: their list, their ranks, and their leaving.

use devias_protocol::{
    Appointment, GuildList, GuildNews, GuildRank, ListedMember, Name, Password, RankResult, RemovalResult,
};

use super::{asking, send};
use crate::actors::Ctx;
use crate::features::vetoes::Attempt;
use crate::features::{known_guilds, presence, vetoes};
use crate::kernel::PlayerId;
use crate::kernel::texts::Text;
use crate::ledger::{Guild, GuildChange, GuildMember, GuildRefusal};
use crate::text;

/// Sends a player its guild's members, each with the channel on which it is online.
pub(super) fn list_members(cx: &mut Ctx, id: PlayerId) {
    let listed = |member: &GuildMember| ListedMember {
        name: member.name,
        rank: member.rank,
        server: presence::find(cx, member.character).map(|online| online.channel.0.saturating_sub(1)),
    };
    let list = known_guilds::guild_of(cx, id).map(|guild| {
        let rival = guild.rival.and_then(|rival| known_guilds::all(cx).get(rival));
        Box::new(GuildList {
            score: guild.score,
            rival: rival.map(|rival| rival.name).unwrap_or_default(),
            members: guild.members.iter().map(listed).collect(),
        })
    });
    send(cx, id, GuildNews::Members(list));
}

/// Returns the player's guild, and its member of this name.
fn fellow_member(cx: &Ctx, id: PlayerId, name: Name) -> Result<(&Guild, GuildMember), Text> {
    let guild = known_guilds::guild_of(cx, id).ok_or(text!("guilds.you_have_no_guild"))?;
    let member = guild.member_called(name).ok_or(text!("guilds.no_such_member", name = name))?;
    Ok((guild, *member))
}

/// Returns what naming this member comes to, if no plugin is against it. The flag says whether someone else is to go.
fn removal(cx: &Ctx, id: PlayerId, name: Name) -> Result<(GuildChange, bool), Text> {
    let (guild, member) = fellow_member(cx, id, name)?;
    let guild = guild.id;
    let expels = member.character != cx.players[id].character().id;
    let (attempt, change) = if expels {
        (Attempt::ExpelFromGuild { player: id, guild, member }, GuildChange::Remove(member.character))
    } else if member.rank == GuildRank::Master {
        (Attempt::DisbandGuild { player: id, guild }, GuildChange::Disband(guild))
    } else {
        (Attempt::LeaveGuild { player: id, guild }, GuildChange::Remove(member.character))
    };
    // Plugins are asked only about what the rules would allow. The rules' own refusal follows when the change is asked for.
    if asking::check(cx, id, &change).is_ok() {
        vetoes::check_vetoes(cx, attempt)?;
    }
    Ok((change, expels))
}

/// Expels a member, leaves the guild or disbands it, if `code` is the account's password.
pub(super) fn remove(cx: &mut Ctx, id: PlayerId, name: Name, code: &Password) {
    let connection = cx.accounts.connections.get(&cx.players[id].connection);
    if !connection.is_some_and(|connection| connection.code.matches(code)) {
        return send(cx, id, GuildNews::Removed(RemovalResult::WrongCode));
    }
    let fail = move |cx: &mut Ctx, reason| {
        send(cx, id, GuildNews::Removed(RemovalResult::Failed));
        cx.tell(id, reason);
    };
    match removal(cx, id, name) {
        Ok((change, expels)) => asking::ask(cx, id, change, move |cx, outcome| match outcome {
            Ok(()) if expels => send(cx, id, GuildNews::Removed(RemovalResult::Expelled)),
            // Whoever has lost its guild was told when the channel's copy changed.
            Ok(()) => {}
            Err(GuildRefusal::NotAllowed) => send(cx, id, GuildNews::Removed(RemovalResult::NotTheMaster)),
            Err(refusal) => fail(cx, refusal.text()),
        }),
        Err(reason) => fail(cx, reason),
    }
}

/// Gives a member of the player's guild another rank.
pub(super) fn set_rank(cx: &mut Ctx, id: PlayerId, appointment: Appointment, rank: GuildRank, name: Name) {
    let answer = move |cx: &mut Ctx, result| send(cx, id, GuildNews::RankSet { appointment, result, name });
    let Some(guild) = known_guilds::guild_of(cx, id) else { return answer(cx, RankResult::NoGuild) };
    let Some(member) = guild.member_called(name) else { return answer(cx, RankResult::Invalid) };
    let change = GuildChange::SetRank(member.character, rank);
    asking::ask(cx, id, change, move |cx, outcome| match outcome {
        Ok(()) => {
            answer(cx, RankResult::Done);
            // The client has asked for the list right after its request, and so has got the old ranks.
            list_members(cx, id);
        }
        Err(GuildRefusal::NotAllowed) => answer(cx, RankResult::NotAllowed),
        Err(GuildRefusal::RankFull) => answer(cx, RankResult::RankFull),
        Err(refusal) => {
            answer(cx, RankResult::Invalid);
            cx.tell(id, refusal.text());
        }
    });
}

/// Makes another member the master of the player's guild.
pub(crate) fn hand_over(cx: &mut Ctx, id: PlayerId, name: Name) -> Result<(), Text> {
    let (guild, member) = fellow_member(cx, id, name)?;
    let attempt = Attempt::HandOverGuild { player: id, guild: guild.id, member };
    let change = GuildChange::HandOver(member.character);
    asking::check(cx, id, &change).map_err(GuildRefusal::text)?;
    if member.rank == GuildRank::Master {
        return Err(text!("guilds.new_master", name = member.name));
    }
    vetoes::check_vetoes(cx, attempt)?;
    asking::ask(cx, id, change, asking::tell_refusal(id));
    Ok(())
}
