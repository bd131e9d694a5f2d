//! Asking the store for a change, and telling the player what came of it.

use std::time::Duration;

use devias_protocol::{LetterResult, Messenger, ServerMessage};

use super::state::{self, Messengers, PATIENCE};
use super::{friends, letters};
use crate::actors::Ctx;
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, CharacterId, PlayerId};
use crate::ledger::{LetterId, MessengerChange, MessengerRefusal};
use crate::text;

/// The most changes of one account that may wait for the store.
const MOST_OF_AN_ACCOUNT: usize = 16;
/// All channels take turns to change friends and letters, which no account's budget pays for. So an account may ask for four
/// changes a second, after 24 at once.
const TIME_PER_CHANGE: Duration = Duration::from_millis(250);
/// The most letters of plugins that may wait for the store.
const MOST_OF_PLUGINS: usize = 1000;

/// A change that the store has yet to decide.
pub(super) struct Pending {
    pub change: MessengerChange,
    /// `None` for a plugin's letter.
    author: Option<Author>,
    /// The window whose Send button is locked until this is answered.
    window: Option<u32>,
}

#[derive(Clone, Copy)]
struct Author {
    account: AccountId,
    character: CharacterId,
    visit: u64,
}

impl Author {
    /// Returns the player, unless it has left since. A new client must not hear of the old one's windows.
    fn player(self, cx: &Ctx) -> Option<PlayerId> {
        state::messenger(cx, self.character).filter(|open| open.visit == self.visit).map(|open| open.player)
    }
}

/// Fails if the store is behind, if too many changes of the player wait for it, or if the player asks too often.
pub(super) fn check_may_queue(cx: &mut Ctx, id: PlayerId) -> Result<(), Text> {
    let account = cx.players[id].character().account;
    let has_room = !cx.is_store_behind() && pending_count(cx, Some(account)) < MOST_OF_AN_ACCOUNT;
    let pace = cx.features.get_mut::<Messengers>().paces.entry(account).or_default();
    if has_room && pace.allows(cx.now, TIME_PER_CHANGE) { Ok(()) } else { Err(text!("core.not_now")) }
}

/// Puts a letter's deletion into the next checkpoint, unless it is on its way. Fails if the store is behind.
///
/// A client asks for all checked letters at once. So these are limited only by the size of the mailbox.
pub(super) fn queue_deletion(cx: &mut Ctx, id: PlayerId, letter: LetterId) -> Result<(), Text> {
    if cx.is_store_behind() {
        return Err(text!("core.not_now"));
    }
    if cx.features.get_mut::<Messengers>().being_deleted.insert(letter) {
        queue(cx, id, MessengerChange::Delete(letter), None);
    }
    Ok(())
}

fn pending_count(cx: &Ctx, account: Option<AccountId>) -> usize {
    cx.features.get::<Messengers>().pending_counts.get(&account).copied().unwrap_or(0)
}

/// Puts a player's change into the next checkpoint. Call [`check_may_queue`] first.
pub(super) fn queue(cx: &mut Ctx, id: PlayerId, change: MessengerChange, window: Option<u32>) {
    let character = cx.players[id].character();
    let visit = state::messenger(cx, character.id).map_or(0, |open| open.visit);
    let author = Author { account: character.account, character: character.id, visit };
    let number = push(cx, Pending { change, author: Some(author), window });
    cx.after(PATIENCE, move |cx| report_delay(cx, number));
}

/// Puts a plugin's change into the next checkpoint. Returns `false` if too many are waiting.
pub(super) fn queue_for_plugin(cx: &mut Ctx, change: MessengerChange) -> bool {
    let has_room = pending_count(cx, None) < MOST_OF_PLUGINS;
    if has_room {
        push(cx, Pending { change, author: None, window: None });
    } else {
        tracing::warn!("a plugin's letter was not sent, since {MOST_OF_PLUGINS} are waiting to be saved");
    }
    has_room
}

fn push(cx: &mut Ctx, pending: Pending) -> u64 {
    cx.saving.hurry();
    let messengers = cx.features.get_mut::<Messengers>();
    messengers.limits = cx.data.messenger.limits;
    *messengers.pending_counts.entry(pending.author.map(|author| author.account)).or_default() += 1;
    let number = messengers.next_number();
    messengers.queued.insert(number, pending);
    number
}

/// Frees the Send button, and says that the change still waits. It cannot be called off, since the store may have
/// written it already.
fn report_delay(cx: &mut Ctx, number: u64) {
    let messengers = cx.features.get_mut::<Messengers>();
    let Some(pending) = messengers.being_written.get_mut(&number).or(messengers.queued.get_mut(&number))
    else {
        return;
    };
    let window = pending.window.take();
    let notice = match &pending.change {
        MessengerChange::Send(letter) => text!("messenger.letter_delayed", name = letter.to),
        MessengerChange::MarkRead(_) => return,
        _ => text!("messenger.delayed"),
    };
    let author = pending.author;
    let Some(player) = author.and_then(|author| author.player(cx)) else { return };
    if let Some(window) = window {
        let refusal = Messenger::LetterResult { window, result: LetterResult::TryAgain };
        state::send_at_once(cx, player, ServerMessage::Messenger(refusal));
    }
    cx.tell(player, notice);
}

/// Takes the store's answers to the changes that were being written. What has succeeded shows in the lists, when the
/// store has read them again.
pub(crate) fn receive_answers(cx: &mut Ctx, answers: Vec<Result<(), MessengerRefusal>>) {
    let written = std::mem::take(&mut cx.features.get_mut::<Messengers>().being_written);
    for (Pending { change, author, window }, answer) in written.into_values().zip(answers) {
        let counts = &mut cx.features.get_mut::<Messengers>().pending_counts;
        let account = author.map(|author| author.account);
        if let Some(count @ 2..) = counts.remove(&account) {
            counts.insert(account, count - 1);
        }
        let player = author.and_then(|author| author.player(cx));
        match (change, player, answer) {
            (MessengerChange::Send(letter), ..) => letters::report(cx, player, window, *letter, answer),
            (MessengerChange::Ask(_, name), Some(player), Err(why)) => friends::refuse(cx, player, name, why),
            (MessengerChange::Answer { asker, .. }, Some(player), Err(why)) => {
                friends::refuse_answer(cx, player, asker, why)
            }
            (MessengerChange::Delete(letter), ..) => {
                cx.features.get_mut::<Messengers>().being_deleted.remove(&letter);
            }
            _ => {}
        }
    }
}
