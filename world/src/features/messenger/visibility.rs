//! Showing friends on which channel a character is, unless it feigns to be offline.

use devias_protocol::Messenger;

use super::state::{self, Messengers};
use crate::actors::Ctx;
use crate::features::presence::{self, Located};
use crate::kernel::{ChannelId, CharacterId};
use crate::ledger::Contact;

/// Returns the channel on which friends see the character, or `None` if they see it as offline.
pub(super) fn seen_on(cx: &Ctx, character: CharacterId) -> Option<ChannelId> {
    let Located { online, hiding } = presence::locate(cx, character)?;
    (!hiding.from_friends && !hiding.from_everyone).then_some(online.channel)
}

/// Tells the owner's client where this friend is, unless it shows that already.
pub(super) fn show_friend(cx: &mut Ctx, owner: CharacterId, friend: Contact) {
    let channel = seen_on(cx, friend.character);
    let Some(open) = state::messenger_mut(cx, owner) else { return };
    let shown = match channel {
        Some(channel) => open.online.insert(friend.character, channel),
        None => open.online.remove(&friend.character),
    };
    if shown != channel {
        let server = channel.map(|channel| channel.0.saturating_sub(1));
        state::show(cx, owner, Messenger::FriendIsOn { name: friend.name, server });
    }
}

/// Tells the character's friends on this channel where they see it now.
pub(crate) fn show_to_friends(cx: &mut Ctx, character: CharacterId) {
    let pairs = (character, CharacterId(i64::MIN))..=(character, CharacterId(i64::MAX));
    let watchers = cx.features.get::<Messengers>().watchers.range(pairs);
    for owner in watchers.map(|(_, owner)| *owner).collect::<Vec<_>>() {
        let friends = state::record(cx, owner).map_or(&[][..], |record| &record.friends);
        if let Some(friend) = friends.iter().copied().find(|friend| friend.character == character) {
            show_friend(cx, owner, friend);
        }
    }
}
