//! Guild and alliance chat, a guild's notice, and the server's lines to a guild.

use devias_protocol::{ChatLine, GuildId, Name, NoticeStyle, ServerMessage};

use super::asking;
use crate::actors::{Audience, Ctx};
use crate::features::{chat, known_guilds, relay, sanctions};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, Unworded};
use crate::ledger::{GuildChange, GuildRefusal, GuildTalk, RelayMessage};
use crate::text;

const ALLIANCE_MARK: &str = "@@";
/// The original game's way to set the notice.
const NOTICE_MARK: &str = "@>";

/// Returns how many bytes of a line that starts with `@` decide what happens to it.
pub(crate) fn bytes_that_choose_audience(line: &ChatLine) -> usize {
    match line.text() {
        // A notice is saved, and so is part of the world's state.
        notice if notice.starts_with(NOTICE_MARK) => notice.len(),
        words if words.starts_with(ALLIANCE_MARK) => ALLIANCE_MARK.len(),
        _ => 1,
    }
}

/// Passes a line that starts with `@` on to the player's guild, or with `@@` to its alliance, on every channel. Fails if
/// the player has no such audience or is muted, or if a plugin refuses the line.
pub(crate) fn say(cx: &mut Ctx, id: PlayerId, line: ChatLine) -> Result<(), Text> {
    if let Some(notice) = line.text().strip_prefix(NOTICE_MARK) {
        return set_notice(cx, id, notice);
    }
    sanctions::check_not_muted(cx, id)?;
    let own = known_guilds::guild_of(cx, id).ok_or(text!("guilds.you_have_no_guild"))?;
    let to_alliance = line.text().starts_with(ALLIANCE_MARK);
    if to_alliance && own.alliance.is_none() {
        return Err(GuildRefusal::NoAlliance.text());
    }
    let guild = own.id;
    let audience = if to_alliance { Audience::Alliance(guild) } else { Audience::Guild(guild) };
    chat::admit_line(cx, id, audience, line.clone())?;
    let sender = cx.players[id].name();
    send_everywhere(cx, GuildTalk::Chat { guild, to_alliance, sender, line });
    Ok(())
}

/// See [`World::tell_guild`](crate::World::tell_guild).
pub(crate) fn tell_guild(cx: &mut Ctx, guild: GuildId, text: Text) {
    if known_guilds::all(cx).get(guild).is_some() {
        send_everywhere(cx, GuildTalk::Line(guild, text));
    }
}

fn send_everywhere(cx: &mut Ctx, talk: GuildTalk) {
    relay::send_to_others(cx, RelayMessage::Guild(talk.clone()));
    hear(cx, talk);
}

/// Shows what was said to a guild to its members on this channel.
pub(crate) fn hear(cx: &mut Ctx, talk: GuildTalk) {
    match talk {
        GuildTalk::Chat { guild, to_alliance, sender, line } => {
            show_chat(cx, guild, to_alliance, sender, line)
        }
        GuildTalk::Line(guild, text) => tell_here(cx, guild, text),
    }
}

fn show_chat(cx: &mut Ctx, guild: GuildId, to_alliance: bool, sender: Name, line: ChatLine) {
    let guilds = known_guilds::all(cx);
    let Some(own) = guilds.get(guild) else { return };
    let hearing = guilds.side_of(own).filter(|other| to_alliance || other.id == guild);
    let players: Vec<_> = hearing.flat_map(|guild| known_guilds::players_of(cx, guild.id)).collect();
    cx.send_to_each(players, ServerMessage::Chat { sender, line });
}

/// Writes a line in the logs of a guild's members on this channel.
pub(super) fn tell_here(cx: &mut Ctx, guild: GuildId, text: Text) {
    cx.send_unworded(known_guilds::players_of(cx, guild), Unworded::Notice(NoticeStyle::Blue, text));
}

/// Replaces the notice of the player's guild, or removes it if there are no words. It counts as chat for mutes and for
/// plugins.
pub(crate) fn set_notice(cx: &mut Ctx, id: PlayerId, words: &str) -> Result<(), Text> {
    sanctions::check_not_muted(cx, id)?;
    let guild = known_guilds::guild_of(cx, id).ok_or(text!("guilds.you_have_no_guild"))?.id;
    let line = ChatLine::new(words.trim());
    let change = GuildChange::SetNotice(guild, line.clone());
    asking::check(cx, id, &change).map_err(GuildRefusal::text)?;
    let done = if line.text().is_empty() {
        text!("guilds.notice_removed")
    } else {
        chat::admit_line(cx, id, Audience::GuildNotice(guild), line)?;
        text!("guilds.notice_set")
    };
    asking::ask(cx, id, change, move |cx, outcome| {
        cx.tell(id, outcome.map_or_else(GuildRefusal::text, |()| done))
    });
    Ok(())
}

/// Shows a player its guild's notice, if there is one.
pub(super) fn show_notice(cx: &mut Ctx, id: PlayerId) {
    if let Some(notice) = known_guilds::guild_of(cx, id).map(|guild| guild.notice.clone()) {
        send_notice(cx, vec![id], &notice);
    }
}

pub(super) fn send_notice(cx: &mut Ctx, players: Vec<PlayerId>, notice: &str) {
    if !notice.is_empty() {
        cx.send_to_each(players, ServerMessage::Notice { style: NoticeStyle::Guild, text: notice.into() });
    }
}
