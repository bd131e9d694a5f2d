//! Keeping a client's lists the same as the store's.
//!
//! After any change the store reads the whole messenger again, and the client is sent the difference. So it does not
//! matter who made the change, or whether the channel heard of each step.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use devias_protocol::{FriendResult, LetterState, ListedLetter, Messenger};

use super::state::{self, Messengers, OpenMessenger};
use super::visibility;
use crate::actors::Ctx;
use crate::kernel::{CharacterId, PlayerId};
use crate::ledger::{Contact, LetterHeader, MessengerQuestion, MessengerRecord, Output, StoreRequest};
use crate::text;

/// Begins to read the messenger of a character that has entered the world.
pub(super) fn open(cx: &mut Ctx, owner: CharacterId, player: PlayerId) {
    let messengers = cx.features.get_mut::<Messengers>();
    let open = OpenMessenger {
        player,
        visit: messengers.next_number(),
        record: None,
        online: BTreeMap::new(),
        wanted_rooms: BTreeMap::new(),
        rooms: VecDeque::new(),
    };
    messengers.open.insert(owner, open);
    read(cx, owner);
}

/// Forgets the character's messenger, if it is open.
pub(super) fn close(cx: &mut Ctx, owner: CharacterId) {
    let messengers = cx.features.get_mut::<Messengers>();
    if let Some(record) = messengers.open.remove(&owner).and_then(|open| open.record) {
        for friend in record.friends {
            messengers.watchers.remove(&(friend.character, owner));
        }
    }
}

/// Replies come in the order of the store's work. So a reading that is under way is newer than all that the channel has
/// heard of, and a second one is not needed.
fn read(cx: &mut Ctx, owner: CharacterId) {
    let messengers = cx.features.get_mut::<Messengers>();
    if messengers.open.contains_key(&owner) && messengers.being_read.insert(owner) {
        cx.outbox.push(Output::Store(StoreRequest::ReadMessenger(MessengerQuestion::Messenger(owner))));
    }
}

/// Reads the messengers of those changed characters that are online here. With `None`, any may have changed.
pub(crate) fn read_again(cx: &mut Ctx, changed: Option<Vec<CharacterId>>) {
    let all = || cx.features.get::<Messengers>().open.keys().copied().collect();
    for owner in changed.unwrap_or_else(all) {
        read(cx, owner);
    }
}

/// Returns the player's friends. The list is empty for a moment after the player has entered the world.
pub(crate) fn friends_of(cx: &Ctx, id: PlayerId) -> &[Contact] {
    let record = cx.players.get(id).and_then(|player| state::record(cx, player.character().id));
    record.map_or(&[], |record| &record.friends)
}

/// Takes a messenger as the store has it now, and brings the client up to date.
pub(super) fn receive_record(cx: &mut Ctx, owner: CharacterId, record: Option<MessengerRecord>) {
    let messengers = cx.features.get_mut::<Messengers>();
    messengers.being_read.remove(&owner);
    let Some(open) = messengers.open.get_mut(&owner) else { return };
    let Some(new) = record else {
        let player = open.player;
        return cx.tell(player, text!("messenger.unreadable"));
    };
    let old = open.record.replace(new.clone());
    for friend in old.iter().flat_map(|old| &old.friends) {
        messengers.watchers.remove(&(friend.character, owner));
    }
    messengers.watchers.extend(new.friends.iter().map(|friend| (friend.character, owner)));
    match old {
        None => show_everything(cx, owner),
        Some(old) => {
            show_changed_friends(cx, owner, &old, &new);
            show_changed_letters(cx, owner, &old.letters, &new.letters);
        }
    }
}

/// A client lists those whom it has asked among its friends, as offline.
fn listed(record: &MessengerRecord) -> impl Iterator<Item = &Contact> {
    record.friends.iter().chain(&record.asked)
}

/// Empties the client's messenger and fills it again.
pub(super) fn show_everything(cx: &mut Ctx, owner: CharacterId) {
    let Some(open) = state::messenger_mut(cx, owner) else { return };
    let Some(record) = open.record.clone() else { return };
    open.online.clear();
    let opened = Messenger::Opened {
        friends: listed(&record).map(|friend| friend.name).collect(),
        letters: record.letters.len().try_into().unwrap_or(u8::MAX),
        mailbox_size: cx.data.messenger.limits.mailbox,
    };
    state::show(cx, owner, opened);
    for asker in &record.askers {
        state::show(cx, owner, Messenger::AskedBy(asker.name));
    }
    show_letters(cx, owner);
    for friend in record.friends {
        visibility::show_friend(cx, owner, friend);
    }
}

/// Sends the client every row of its mailbox.
pub(super) fn show_letters(cx: &mut Ctx, owner: CharacterId) {
    for letter in state::record(cx, owner).map(|record| record.letters.clone()).unwrap_or_default() {
        show_letter(cx, owner, &letter, LetterState::Unread);
    }
}

fn show_letter(cx: &mut Ctx, owner: CharacterId, letter: &LetterHeader, if_unread: LetterState) {
    let listed = ListedLetter {
        number: letter.number,
        sender: letter.sender,
        date: cx.calendar.zone().to_datetime(letter.sent_at).strftime("%Y-%m-%d %H:%M:%S").to_string(),
        title: letter.title.clone(),
        state: if letter.is_read { LetterState::Read } else { if_unread },
    };
    state::show(cx, owner, Messenger::LetterListed(Box::new(listed)));
}

/// Returns the contacts of the first list that the second does not have under the same name.
fn missing_in<'c>(
    contacts: impl Iterator<Item = &'c Contact>,
    others: impl Iterator<Item = &'c Contact>,
) -> Vec<Contact> {
    let others: BTreeSet<_> = others.map(|other| (other.character, other.name)).collect();
    contacts.copied().filter(|contact| !others.contains(&(contact.character, contact.name))).collect()
}

fn show_changed_friends(cx: &mut Ctx, owner: CharacterId, old: &MessengerRecord, new: &MessengerRecord) {
    // A friend can become a mere request between two readings, and must not go on showing as online.
    let mut gone = missing_in(listed(old), listed(new));
    let mut added = missing_in(listed(new), listed(old));
    let demoted = new.asked.iter().filter(|asked| old.friends.contains(asked));
    gone.extend(demoted.clone());
    added.extend(demoted);
    for Contact { character, name } in gone {
        if let Some(open) = state::messenger_mut(cx, owner) {
            open.online.remove(&character);
        }
        // This also locks a chat window with that friend.
        state::show(cx, owner, Messenger::FriendIsOn { name, server: None });
        state::show(cx, owner, Messenger::FriendRemoved(name));
    }
    for friend in added {
        state::show(cx, owner, Messenger::FriendResult(friend.name, FriendResult::Added));
    }
    for asker in missing_in(new.askers.iter(), old.askers.iter()) {
        state::show(cx, owner, Messenger::AskedBy(asker.name));
    }
    for friend in missing_in(new.friends.iter(), old.friends.iter()) {
        visibility::show_friend(cx, owner, friend);
    }
}

/// Removals come first, since a new letter may have the number of one that is gone.
fn show_changed_letters(cx: &mut Ctx, owner: CharacterId, old: &[LetterHeader], new: &[LetterHeader]) {
    let ids = |letters: &[LetterHeader]| letters.iter().map(|letter| letter.id).collect::<BTreeSet<_>>();
    let old_ids = ids(old);
    let new_ids = ids(new);
    for letter in old.iter().filter(|letter| !new_ids.contains(&letter.id)) {
        state::show(cx, owner, Messenger::LetterDeleted(letter.number));
    }
    for letter in new.iter().filter(|letter| !old_ids.contains(&letter.id)) {
        show_letter(cx, owner, letter, LetterState::New);
    }
}
