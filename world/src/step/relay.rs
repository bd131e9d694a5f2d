//! Which feature handles each message from another channel.

use devias_protocol::Name;

use crate::actors::Ctx;
use crate::features::{guilds, presence, relay};
use crate::kernel::{ChannelId, CharacterId};
use crate::ledger::RelayMessage;

/// Takes one message from another channel. What it names may be gone by now, or may not be known here yet.
pub(super) fn receive(cx: &mut Ctx, from: ChannelId, message: RelayMessage) {
    if from == relay::own_channel(cx) {
        return;
    }
    match message {
        RelayMessage::Presence(news) => presence::hear(cx, from, news),
        RelayMessage::Guild(talk) => guilds::hear(cx, talk),
    }
}

/// Tells the features that a character has come online on this channel or on another, or has gone offline if `channel`
/// is `None`.
pub(super) fn presence_changed(
    _cx: &mut Ctx,
    character: CharacterId,
    name: Name,
    channel: Option<ChannelId>,
) {
    tracing::trace!(?character, ?channel, "{name} has come or gone");
}
