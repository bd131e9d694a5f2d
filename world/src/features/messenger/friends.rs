//! Asking for a friendship, answering, and ending one.

use devias_protocol::{FriendResult, Messenger, Name, ServerMessage};

use super::{changes, state};
use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId};
use crate::ledger::{Contact, MessengerChange, MessengerRefusal};
use crate::text;

/// Returns the contact of this name, in any letter case.
pub(super) fn named<'c>(contacts: impl IntoIterator<Item = &'c Contact>, name: Name) -> Option<Contact> {
    contacts.into_iter().copied().find(|contact| contact.name.lowercase() == name.lowercase())
}

/// Asks the character of this name to be the player's friend. That one is asked now, or at its next login.
pub(super) fn ask(cx: &mut Ctx, id: PlayerId, name: Name) -> Result<(), Text> {
    changes::check_may_queue(cx, id)?;
    changes::queue(cx, id, MessengerChange::Ask(cx.players[id].character().id, name), None);
    Ok(())
}

/// Answers a request. It does nothing if the asker has taken that back.
pub(super) fn answer(cx: &mut Ctx, id: PlayerId, asker: Name, accepted: bool) -> Result<(), Text> {
    let asked = cx.players[id].character().id;
    if let Some(asker) = state::record(cx, asked).and_then(|record| named(&record.askers, asker)) {
        changes::check_may_queue(cx, id)?;
        changes::queue(cx, id, MessengerChange::Answer { asked, asker: asker.character, accepted }, None);
    }
    Ok(())
}

/// Ends a friendship on both sides, or takes a request back.
pub(super) fn remove(cx: &mut Ctx, id: PlayerId, name: Name) -> Result<(), Text> {
    let owner = cx.players[id].character().id;
    match state::record(cx, owner).and_then(|record| named(record.friends.iter().chain(&record.asked), name))
    {
        Some(friend) => {
            changes::check_may_queue(cx, id)?;
            changes::queue(cx, id, MessengerChange::Part(owner, friend.character), None);
        }
        None => state::show(cx, owner, Messenger::FriendNotRemoved(name)),
    }
    Ok(())
}

/// Tells the player why it cannot have this friend. Clients have their own words for most reasons.
pub(super) fn refuse(cx: &mut Ctx, id: PlayerId, name: Name, why: MessengerRefusal) {
    let result = match why {
        MessengerRefusal::NoSuchName => FriendResult::NoSuchName,
        MessengerRefusal::Oneself => FriendResult::Oneself,
        MessengerRefusal::AlreadyListed => FriendResult::AlreadyListed,
        MessengerRefusal::ListFull | MessengerRefusal::MailboxFull => FriendResult::ListFull,
        MessengerRefusal::LevelTooLow => {
            cx.tell(id, text!("messenger.level_needed", level = cx.data.messenger.limits.min_level));
            FriendResult::LevelTooLow
        }
        MessengerRefusal::TooManyWaiting => {
            return cx.tell(id, text!("messenger.too_many_waiting", name = name));
        }
        MessengerRefusal::AskedRecently => {
            return cx.tell(id, text!("messenger.asked_recently", name = name));
        }
    };
    cx.send(id, ServerMessage::Messenger(Messenger::FriendResult(name, result)));
}

/// Tells the player why it cannot accept a request. The request stays open.
pub(super) fn refuse_answer(cx: &mut Ctx, id: PlayerId, asker: CharacterId, why: MessengerRefusal) {
    let record = state::record(cx, cx.players[id].character().id);
    let asker = record.and_then(|record| record.askers.iter().find(|contact| contact.character == asker));
    if let Some(name) = asker.map(|asker| asker.name) {
        refuse(cx, id, name, why);
    }
}
