//! Which channel each character is online on, this channel included.
//!
//! Each channel tells the others who comes and goes. The server notices when news was lost or a channel has fallen
//! silent, and then this feature is given that channel's whole list.
//!
//! Who hides is part of that list, so it heals in the same way.

use std::collections::BTreeMap;

use devias_protocol::Name;

use crate::actors::{Ctx, Event, Notice, Online};
use crate::features::relay::{own_channel, send_to_others};
use crate::kernel::{ChannelId, CharacterId, PlayerId};
use crate::ledger::{FeatureState, Hiding, PresenceNews, RelayMessage};

/// What a channel's list says of one character.
#[derive(Clone, Copy, PartialEq)]
struct Entry {
    name: Name,
    hiding: Hiding,
}

/// The characters that are online on one channel.
#[derive(Default)]
struct Roster {
    entries: BTreeMap<CharacterId, Entry>,
    /// The keys are in lower case.
    by_name: BTreeMap<Name, CharacterId>,
}

impl Roster {
    fn set(&mut self, character: CharacterId, entry: Option<Entry>) {
        if let Some(old) = self.entries.remove(&character).map(|old| old.name.lowercase())
            && self.by_name.get(&old) == Some(&character)
        {
            self.by_name.remove(&old);
        }
        if let Some(entry) = entry {
            self.entries.insert(character, entry);
            self.by_name.insert(entry.name.lowercase(), character);
        }
    }
}

/// A character that is online, whether or not it lets anyone know.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Located {
    pub online: Online,
    pub hiding: Hiding,
}

impl Located {
    /// Returns what players and plugins may know, which is nothing of a hidden game master.
    fn in_public(self) -> Option<Online> {
        (!self.hiding.from_everyone).then_some(self.online)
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
fn search(cx: &Ctx, find: impl Fn(&Roster) -> Option<CharacterId>) -> Option<Located> {
    let rosters = &cx.features.get::<Presence>().rosters;
    let own = rosters.get_key_value(&own_channel(cx));
    own.into_iter().chain(rosters).find_map(|(channel, roster)| {
        let character = find(roster)?;
        let Entry { name, hiding } = *roster.entries.get(&character)?;
        Some(Located { online: Online { character, name, channel: *channel }, hiding })
    })
}

/// Returns where the character really is, or `None` if it is offline. One that waits in a dungeon for its lost
/// connection is offline.
pub(crate) fn locate(cx: &Ctx, character: CharacterId) -> Option<Located> {
    search(cx, |_| Some(character))
}

/// Works like [`locate`] for a character's name, in any letter case.
pub(crate) fn locate_by_name(cx: &Ctx, name: Name) -> Option<Located> {
    search(cx, |roster| roster.by_name.get(&name.lowercase()).copied())
}

/// Returns where the character is online, or `None` if it is offline or is a hidden game master.
pub(crate) fn find(cx: &Ctx, character: CharacterId) -> Option<Online> {
    locate(cx, character)?.in_public()
}

/// Works like [`find`] for a character's name, in any letter case.
pub(crate) fn find_by_name(cx: &Ctx, name: Name) -> Option<Online> {
    locate_by_name(cx, name)?.in_public()
}

/// Returns the character's player, or `None` if it is not online on this channel.
pub(crate) fn player_here(cx: &Ctx, character: CharacterId) -> Option<PlayerId> {
    cx.features.get::<Presence>().players.get(&character).copied()
}

/// Puts a character on a channel's list, or takes it off if `entry` is `None`.
fn note(cx: &mut Ctx, channel: ChannelId, character: CharacterId, entry: Option<Entry>) {
    let before = locate(cx, character);
    cx.features.get_mut::<Presence>().rosters.entry(channel).or_default().set(character, entry);
    let after = locate(cx, character);
    if before.map(|it| it.online) != after.map(|it| it.online) {
        cx.notices
            .push_back(Notice::PresenceChanged { character, channel: after.map(|it| it.online.channel) });
    } else if before != after {
        cx.notices.push_back(Notice::HidingChanged(character));
    }
    let seen_before = before.and_then(Located::in_public);
    let seen_after = after.and_then(Located::in_public);
    if seen_before != seen_after
        && let Some(Online { name, .. }) = seen_after.or(seen_before)
    {
        cx.notify(Event::PresenceChanged { character, name, channel: seen_after.map(|it| it.channel) });
    }
}

fn entry_of(cx: &Ctx, channel: ChannelId, character: CharacterId) -> Option<Entry> {
    cx.features.get::<Presence>().rosters.get(&channel)?.entries.get(&character).copied()
}

/// Tells all channels from whom the player hides now, if `change` makes a difference.
fn change_hiding(cx: &mut Ctx, id: PlayerId, change: impl FnOnce(&mut Hiding)) {
    let character = cx.players[id].character().id;
    let Some(old) = entry_of(cx, own_channel(cx), character) else { return };
    let mut new = old;
    change(&mut new.hiding);
    if new != old {
        note(cx, own_channel(cx), character, Some(new));
        send_to_others(cx, RelayMessage::Presence(PresenceNews::Hides(character, new.hiding)));
    }
}

/// Makes the player begin or end feigning to be offline in its friends' messengers.
pub(crate) fn hide_from_friends(cx: &mut Ctx, id: PlayerId, hides: bool) {
    change_hiding(cx, id, |hiding| hiding.from_friends = hides);
}

/// Hides a game master on its map and makes it seem offline on all channels, or shows it again.
pub(crate) fn hide_from_everyone(cx: &mut Ctx, id: PlayerId, hides: bool) {
    cx.set_hidden(id, hides);
    change_hiding(cx, id, |hiding| hiding.from_everyone = hides);
}

/// Tells all channels that the player has entered the world, or is back on a new connection.
pub(crate) fn come_online(cx: &mut Ctx, id: PlayerId) {
    let character = cx.players[id].character().id;
    let name = cx.players[id].name();
    cx.features.get_mut::<Presence>().players.insert(character, id);
    note(cx, own_channel(cx), character, Some(Entry { name, hiding: Hiding::default() }));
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
        PresenceNews::Came(character, name) => {
            note(cx, from, character, Some(Entry { name, hiding: Hiding::default() }))
        }
        PresenceNews::Went(character) => note(cx, from, character, None),
        PresenceNews::Hides(character, hiding) => {
            let entry = entry_of(cx, from, character).map(|entry| Entry { hiding, ..entry });
            note(cx, from, character, entry)
        }
        PresenceNews::Everyone(online) => {
            let entries =
                online.into_iter().map(|(character, name, hiding)| (character, Entry { name, hiding }));
            replace_roster(cx, from, entries.collect())
        }
        PresenceNews::Wanted => {
            let entries = roster_of(cx, own_channel(cx)).into_iter();
            let online = entries.map(|(character, entry)| (character, entry.name, entry.hiding)).collect();
            send_to_others(cx, RelayMessage::Presence(PresenceNews::Everyone(online)));
        }
    }
}

fn roster_of(cx: &Ctx, channel: ChannelId) -> BTreeMap<CharacterId, Entry> {
    let roster = cx.features.get::<Presence>().rosters.get(&channel);
    roster.map(|roster| roster.entries.clone()).unwrap_or_default()
}

/// Only the differences cause notices, so a list that repeats what is known goes unnoticed.
fn replace_roster(cx: &mut Ctx, channel: ChannelId, mut online: BTreeMap<CharacterId, Entry>) {
    for (character, known) in roster_of(cx, channel) {
        let entry = online.remove(&character);
        if entry != Some(known) {
            note(cx, channel, character, entry);
        }
    }
    for (character, entry) in online {
        note(cx, channel, character, Some(entry));
    }
}
