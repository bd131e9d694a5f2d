//! What players say to each other.

use devias_protocol::{ChatLine, Name, NoticeStyle, ServerMessage};

use crate::actors::{Audience, Chat, Ctx, Notice, Online};
use crate::features::sanctions::check_not_muted;
use crate::features::{party, presence, relay, vetoes};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId, Role, Unworded};
use crate::ledger::{RelayMessage, SideTable, Whisper};
use crate::space::Entity;

/// The hidden game master who has last whispered to each player.
pub(crate) type HiddenWhisperers = SideTable<PlayerId, CharacterId>;

/// Passes a line on to those who see the player, or to its party if the line starts with `~`. Fails if the player is
/// muted, or if a plugin refuses the line.
pub(crate) fn say(cx: &mut Ctx, id: PlayerId, line: ChatLine) -> Result<(), Text> {
    check_not_muted(cx, id)?;
    let audience = match line.as_bytes().first() {
        Some(b'~') => Audience::Party,
        _ => Audience::Nearby,
    };
    admit_line(cx, id, audience, line.clone())?;
    let said = ServerMessage::Chat { sender: cx.players[id].name(), line };
    if audience == Audience::Party {
        cx.send_to_each(party::party_of(cx, id), said);
    } else {
        cx.show_all(Entity::Player(id), said);
    }
    Ok(())
}

/// Returns the character of this name, if it is online as far as the speaker may know. Only the staff can whisper to a
/// hidden game master, and whoever answers its own whisper.
fn receiver_of_whisper(cx: &Ctx, speaker: PlayerId, name: Name) -> Option<Online> {
    let located = presence::locate_by_name(cx, name)?;
    let is_answer = cx.features.get::<HiddenWhisperers>().get(speaker) == Some(&located.online.character);
    let is_staff = cx.players[speaker].role >= Role::GameMaster;
    (!located.hiding.from_everyone || is_answer || is_staff).then_some(located.online)
}

/// Sends a private line to the player of this name, on any channel. The sender is told if it is muted, if that player is
/// not online, or if a plugin refuses the line.
pub(crate) fn whisper(cx: &mut Ctx, id: PlayerId, to: Name, line: ChatLine) {
    if let Err(reason) = check_not_muted(cx, id) {
        return cx.tell(id, reason);
    }
    let Some(receiver) = receiver_of_whisper(cx, id, to) else {
        return cx.send(id, ServerMessage::NobodyToWhisperTo);
    };
    let here = presence::player_here(cx, receiver.character);
    let audience = Audience::Whisper(here.unwrap_or_default());
    if let Err(reason) =
        admit(cx, Chat { player: id, audience, receiver: Some(receiver), line: line.clone() })
    {
        return cx.tell(id, reason);
    }
    let whisper = Whisper {
        speaker: cx.players[id].character().id,
        speaker_name: cx.players[id].name(),
        receiver: receiver.character,
        channel: receiver.channel,
        line,
    };
    match here {
        Some(_) => hear_whisper(cx, whisper),
        None => relay::send_to_others(cx, RelayMessage::Whisper(whisper)),
    }
}

/// Gives a whisper to its receiver, if it was sent to this channel. The speaker is told if the receiver has just left.
pub(crate) fn hear_whisper(cx: &mut Ctx, whisper: Whisper) {
    if whisper.channel != relay::own_channel(cx) {
        return;
    }
    match presence::player_here(cx, whisper.receiver) {
        Some(receiver) => {
            if presence::locate(cx, whisper.speaker).is_some_and(|speaker| speaker.hiding.from_everyone) {
                cx.features.get_mut::<HiddenWhisperers>().insert(receiver, whisper.speaker);
            }
            cx.send(receiver, ServerMessage::Whisper { sender: whisper.speaker_name, line: whisper.line })
        }
        None => relay::send_to_others(cx, RelayMessage::WhisperMissed(whisper.speaker)),
    }
}

/// Tells a character of this channel that nobody has heard its whisper to another channel.
pub(crate) fn tell_of_missed_whisper(cx: &mut Ctx, speaker: CharacterId) {
    if let Some(speaker) = presence::player_here(cx, speaker) {
        cx.send(speaker, ServerMessage::NobodyToWhisperTo);
    }
}

/// Shows a line to every player of this channel.
pub(crate) fn show_to_all(cx: &mut Ctx, style: NoticeStyle, text: Text) {
    let everyone: Vec<_> = cx.players.iter().map(|(id, _)| id).collect();
    cx.send_unworded(everyone, Unworded::Notice(style, text));
}

/// Does what [`admit_line`] does, for texts that may be longer than a line of chat. Plugins get them line by line, and
/// hear of none unless all may be said.
pub(crate) fn admit_long_texts(
    cx: &mut Ctx,
    player: PlayerId,
    audience: Audience,
    texts: &[&str],
) -> Result<(), Text> {
    let lines = texts.iter().flat_map(|text| into_lines(text));
    let chats: Vec<_> = lines.map(|line| Chat { player, audience, receiver: None, line }).collect();
    for chat in &chats {
        vetoes::check_chat_vetoes(cx, chat)?;
    }
    cx.notices.extend(chats.into_iter().map(Notice::Chat));
    Ok(())
}

/// Breaks a text at spaces where it can, so that a filter still finds each word.
fn into_lines(text: &str) -> Vec<ChatLine> {
    let characters: Vec<char> = text.replace('\n', " ").chars().collect();
    let mut rest = &characters[..];
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let end = match rest.get(..=ChatLine::MAX) {
            Some(start) => {
                start[..ChatLine::MAX].iter().rposition(|it| *it == ' ').map_or(ChatLine::MAX, |at| at + 1)
            }
            None => rest.len(),
        };
        lines.push(ChatLine::new(String::from_iter(&rest[..end])));
        rest = &rest[end..];
    }
    lines
}

/// Asks the plugins whether a line may be said. If it may, they hear of it afterwards, so the caller must pass it on.
pub(crate) fn admit_line(
    cx: &mut Ctx,
    player: PlayerId,
    audience: Audience,
    line: ChatLine,
) -> Result<(), Text> {
    admit(cx, Chat { player, audience, receiver: None, line })
}

fn admit(cx: &mut Ctx, chat: Chat) -> Result<(), Text> {
    vetoes::check_chat_vetoes(cx, &chat)?;
    cx.notices.push_back(Notice::Chat(chat));
    Ok(())
}
