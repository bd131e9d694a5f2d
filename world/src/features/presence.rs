//! Which channel each character is online on, this channel included.
//!
//! Each channel tells the others who comes and goes. The server notices when news was lost or a channel has fallen
//! silent, and then this feature is given that channel's whole list.

use std::collections::BTreeMap;

use devias_protocol::Name;

use crate::actors::{Ctx, Notice, Online};
use crate::features::relay::{own_channel, send_to_others};
use crate::kernel::{ChannelId, CharacterId, PlayerId};
use crate::ledger::{FeatureState, PresenceNews, RelayMessage};

/// The characters that are online on one channel.
#[derive(Default)]
struct Roster {
    names: BTreeMap<CharacterId, Name>,
    /// The keys are in lower case.
    by_name: BTreeMap<Name, CharacterId>,
}

impl Roster {
    fn set(&mut self, character: CharacterId, name: Option<Name>) {
        if let Some(old) = self.names.remove(&character).map(Name::lowercase)
            && self.by_name.get(&old) == Some(&character)
        {
            self.by_name.remove(&old);
        }
        if let Some(name) = name {
            self.names.insert(character, name);
            self.by_name.insert(name.lowercase(), character);
        }
    }
}

/// Who is online, by channel.
///
/// A character that changes channels can be on two lists for a moment, since the news of its coming may overtake that of
/// its going. Each list is changed only by its own channel, so the order makes no difference in the end.
#[derive(Default)]
pub(crate) struct Presence {
    rosters: BTreeMap<ChannelId, Roster>,
    /// The players of the characters that are online on this channel.
    players: BTreeMap<CharacterId, PlayerId>,
}

impl FeatureState for Presence {}

/// Searches this channel's list first, which is never out of date, and then the others.
fn search(cx: &Ctx, find: impl Fn(&Roster) -> Option<CharacterId>) -> Option<Online> {
    let rosters = &cx.features.get::<Presence>().rosters;
    let own = rosters.get_key_value(&own_channel(cx));
    own.into_iter().chain(rosters).find_map(|(channel, roster)| {
        let character = find(roster)?;
        Some(Online { character, name: *roster.names.get(&character)?, channel: *channel })
    })
}

/// Returns where the character is online, or `None` if it is offline. One that waits in a dungeon for its lost
/// connection is offline.
pub(crate) fn find(cx: &Ctx, character: CharacterId) -> Option<Online> {
    search(cx, |_| Some(character))
}

/// Returns the character of this name, in any letter case, or `None` if none is online.
pub(crate) fn find_by_name(cx: &Ctx, name: Name) -> Option<Online> {
    search(cx, |roster| roster.by_name.get(&name.lowercase()).copied())
}

/// Returns the character's player, or `None` if it is not online on this channel.
pub(crate) fn player_here(cx: &Ctx, character: CharacterId) -> Option<PlayerId> {
    cx.features.get::<Presence>().players.get(&character).copied()
}

/// Puts a character on a channel's list, or takes it off if `name` is `None`.
fn note(cx: &mut Ctx, channel: ChannelId, character: CharacterId, name: Option<Name>) {
    let before = find(cx, character);
    cx.features.get_mut::<Presence>().rosters.entry(channel).or_default().set(character, name);
    let after = find(cx, character);
    if before != after
        && let Some(Online { name, .. }) = after.or(before)
    {
        let channel = after.map(|online| online.channel);
        cx.notices.push_back(Notice::PresenceChanged { character, name, channel });
    }
}

/// Tells all channels that the player has entered the world, or is back on a new connection.
pub(crate) fn come_online(cx: &mut Ctx, id: PlayerId) {
    let character = cx.players[id].character().id;
    let name = cx.players[id].name();
    cx.features.get_mut::<Presence>().players.insert(character, id);
    note(cx, own_channel(cx), character, Some(name));
    send_to_others(cx, RelayMessage::Presence(PresenceNews::Came(character, name)));
}

/// Tells all channels that the player is leaving the world, or has lost its connection.
pub(crate) fn go_offline(cx: &mut Ctx, id: PlayerId) {
    let character = cx.players[id].character().id;
    cx.features.get_mut::<Presence>().players.remove(&character);
    note(cx, own_channel(cx), character, None);
    send_to_others(cx, RelayMessage::Presence(PresenceNews::Went(character)));
}

/// Takes what another channel says of its characters.
pub(crate) fn hear(cx: &mut Ctx, from: ChannelId, news: PresenceNews) {
    match news {
        PresenceNews::Came(character, name) => note(cx, from, character, Some(name)),
        PresenceNews::Went(character) => note(cx, from, character, None),
        PresenceNews::Everyone(online) => replace_roster(cx, from, online.into_iter().collect()),
        PresenceNews::Wanted => {
            let online = roster_of(cx, own_channel(cx)).into_iter().collect();
            send_to_others(cx, RelayMessage::Presence(PresenceNews::Everyone(online)));
        }
    }
}

fn roster_of(cx: &Ctx, channel: ChannelId) -> BTreeMap<CharacterId, Name> {
    let roster = cx.features.get::<Presence>().rosters.get(&channel);
    roster.map(|roster| roster.names.clone()).unwrap_or_default()
}

/// Only the differences cause notices, so a list that repeats what is known goes unnoticed.
fn replace_roster(cx: &mut Ctx, channel: ChannelId, mut online: BTreeMap<CharacterId, Name>) {
    for (character, known_name) in roster_of(cx, channel) {
        let name = online.remove(&character);
        if name != Some(known_name) {
            note(cx, channel, character, name);
        }
    }
    for (character, name) in online {
        note(cx, channel, character, Some(name));
    }
}
