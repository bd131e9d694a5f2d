//! Showing friends on which channel a character is, unless it feigns to be offline.

use std::collections::BTreeSet;

use devias_protocol::Messenger;

use super::state::{self, Messengers};
use crate::actors::Ctx;
use crate::features::{presence, relay};
use crate::kernel::{ChannelId, CharacterId};
use crate::ledger::{Contact, MessengerNews, RelayMessage};

/// Returns the channel on which friends see the character, or `None` if they see it as offline.
pub(super) fn seen_on(cx: &Ctx, character: CharacterId) -> Option<ChannelId> {
    let channel = presence::find(cx, character)?.channel;
    (cx.features.get::<Messengers>().hiding.get(&character) != Some(&channel)).then_some(channel)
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

fn show_to_friends(cx: &mut Ctx, character: CharacterId) {
    let pairs = (character, CharacterId(i64::MIN))..=(character, CharacterId(i64::MAX));
    let watchers = cx.features.get::<Messengers>().watchers.range(pairs);
    for owner in watchers.map(|(_, owner)| *owner).collect::<Vec<_>>() {
        let friends = state::record(cx, owner).map_or(&[][..], |record| &record.friends);
        if let Some(friend) = friends.iter().copied().find(|friend| friend.character == character) {
            show_friend(cx, owner, friend);
        }
    }
}

/// Takes the news that a character has come or gone. Feigning ends with the login, as it does in the client.
pub(super) fn note_move(cx: &mut Ctx, character: CharacterId, channel: Option<ChannelId>) {
    let hiding = &mut cx.features.get_mut::<Messengers>().hiding;
    if hiding.get(&character).copied() != channel {
        hiding.remove(&character);
    }
    show_to_friends(cx, character);
}

/// Makes a character of this channel begin or end feigning to be offline.
pub(super) fn hide(cx: &mut Ctx, character: CharacterId, hides: bool) {
    if cx.features.get::<Messengers>().hiding.contains_key(&character) != hides {
        note_hiding(cx, relay::own_channel(cx), character, hides);
        relay::send_to_others(cx, RelayMessage::Messenger(MessengerNews::Hides(character, hides)));
    }
}

/// Notes whether a character on this channel or on another feigns to be offline.
pub(super) fn note_hiding(cx: &mut Ctx, channel: ChannelId, character: CharacterId, hides: bool) {
    let hiding = &mut cx.features.get_mut::<Messengers>().hiding;
    if hides {
        hiding.insert(character, channel);
    } else if hiding.get(&character) == Some(&channel) {
        hiding.remove(&character);
    }
    show_to_friends(cx, character);
}

fn hiding_on(cx: &Ctx, channel: ChannelId) -> BTreeSet<CharacterId> {
    let hiding = cx.features.get::<Messengers>().hiding.iter();
    hiding.filter(|(_, on)| **on == channel).map(|(character, _)| *character).collect()
}

/// Tells the other channels who feigns to be offline here. One of them may have missed some news.
pub(crate) fn announce_hiding(cx: &mut Ctx) {
    let hiding = hiding_on(cx, relay::own_channel(cx)).into_iter().collect();
    relay::send_to_others(cx, RelayMessage::Messenger(MessengerNews::AllHiding(hiding)));
}

/// Takes another channel's whole list of those who feign to be offline.
pub(super) fn replace_hiding(cx: &mut Ctx, channel: ChannelId, characters: Vec<CharacterId>) {
    let hiding = BTreeSet::from_iter(characters);
    for character in hiding_on(cx, channel).symmetric_difference(&hiding) {
        note_hiding(cx, channel, *character, hiding.contains(character));
    }
}
