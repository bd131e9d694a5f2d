//! Which feature handles each message from another channel.

use devias_protocol::NoticeStyle;

use super::{kicks, logins};
use crate::actors::{ChannelMessage, Ctx, Notice};
use crate::features::{chat, gens, guilds, messenger, presence, relay};
use crate::kernel::ChannelId;
use crate::ledger::RelayMessage;

/// Takes one message from another channel. What it names may be gone by now, or may not be known here yet.
pub(super) fn receive(cx: &mut Ctx, from: ChannelId, message: RelayMessage) {
    if from == relay::own_channel(cx) {
        return;
    }
    match message {
        RelayMessage::Presence(news) => presence::hear(cx, from, news),
        RelayMessage::Messenger(news) => messenger::hear(cx, news),
        RelayMessage::Guild(talk) => guilds::hear(cx, talk),
        RelayMessage::GensChat { family, sender, line } => gens::hear(cx, family, sender, line),
        RelayMessage::Whisper(whisper) => chat::hear_whisper(cx, whisper),
        RelayMessage::WhisperMissed(speaker) => chat::tell_of_missed_whisper(cx, speaker),
        RelayMessage::Post(line) => chat::show_to_all(cx, NoticeStyle::Blue, line),
        RelayMessage::GoldenNotice(notice) => chat::show_to_all(cx, NoticeStyle::Golden, notice),
        RelayMessage::Tell(character, text) => {
            if let Some(player) = presence::player_here(cx, character) {
                cx.tell(player, text);
            }
        }
        RelayMessage::Kick(request) => kicks::answer_request(cx, request),
        RelayMessage::Barred(account) => logins::bar(cx, account),
        RelayMessage::FromPlugin { topic, body } => {
            cx.notices.push_back(Notice::ChannelMessage(ChannelMessage { from, topic, body }))
        }
    }
}
