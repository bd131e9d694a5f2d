//! Sending, opening and deleting letters.

use devias_protocol::{Draft, LetterResult, Messenger, Name, Portrait, PrivateText, ServerMessage, Zen};

use super::changes;
use super::state::{self, Messengers, PATIENCE};
use crate::actors::{Audience, Ctx};
use crate::features::sanctions::check_not_muted;
use crate::features::{chat, deliveries};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId, Role};
use crate::ledger::{
    LetterBody, LetterId, MessengerChange, MessengerQuestion, MessengerRefusal, NewLetter, Output,
    StoreRequest,
};
use crate::text;

/// The word under which the ledger books fees and their refunds.
const LEDGER_REASON: &str = "letters";
/// The most letters of one character that the store may be reading.
const MOST_BEING_OPENED: usize = 4;

/// Takes the fee and hands the letter to the store. The client hears of both when the store has decided.
pub(super) fn send(cx: &mut Ctx, id: PlayerId, draft: Draft) -> Result<(), Text> {
    let Draft { window, to, title, text, pose } = draft;
    check_not_muted(cx, id)?;
    changes::check_may_queue(cx, id)?;
    let player = &cx.players[id];
    // The fee could be Zen that is on offer.
    if player.trade().is_some() {
        return Err(text!("core.not_now"));
    }
    let character = player.character();
    let writer = (character.account, character.id);
    let sender = character.name;
    let portrait = Portrait {
        appearance: player.hero.appearance(&cx.data.items, player.role() >= Role::GameMaster),
        pose,
    };
    let fee = cx.data.messenger.letter_fee;
    let left = match character.zen.checked_sub(fee) {
        _ if to.lowercase() == sender.lowercase() => Err(LetterResult::Oneself),
        left => left.ok_or(LetterResult::NotEnoughZen),
    };
    let left = match left {
        Ok(left) => left,
        Err(result) => {
            state::send_at_once(cx, id, ServerMessage::Messenger(Messenger::LetterResult { window, result }));
            return Ok(());
        }
    };
    chat::admit_long_texts(cx, id, Audience::Letter(to), &[title.as_str(), text.as_str()])?;
    cx.book_zen(id, left, LEDGER_REASON);
    let letter = NewLetter {
        id: LetterId(cx.serials.issue()),
        writer: Some(writer),
        sender,
        to,
        title,
        body: LetterBody { text, portrait },
        refund: (fee > Zen(0))
            .then(|| deliveries::prepare_refund(cx, id, fee, text!("messenger.refund"), LEDGER_REASON)),
    };
    changes::queue(cx, id, MessengerChange::Send(Box::new(letter)), Some(window));
    Ok(())
}

/// Hands a plugin's letter to the store. Returns `false` if too many are waiting for it.
pub(crate) fn send_from_plugin(cx: &mut Ctx, sender: Name, to: Name, title: &str, text: &str) -> bool {
    let letter = NewLetter {
        id: LetterId(cx.serials.issue()),
        writer: None,
        sender,
        to,
        title: PrivateText::title(title),
        body: LetterBody { text: PrivateText::letter(text), portrait: Portrait::default() },
        refund: None,
    };
    changes::queue_for_plugin(cx, MessengerChange::Send(Box::new(letter)))
}

/// Tells a letter's writer what the store has decided. `window` is `None` if the client has stopped waiting.
pub(super) fn report(
    cx: &mut Ctx,
    writer: Option<PlayerId>,
    window: Option<u32>,
    letter: NewLetter,
    answer: Result<(), MessengerRefusal>,
) {
    if let Some(id) = writer {
        let result = match answer {
            Ok(()) => LetterResult::Sent,
            Err(MessengerRefusal::MailboxFull) => LetterResult::MailboxFull,
            Err(_) => LetterResult::NoSuchName,
        };
        match (window, answer) {
            (Some(window), _) => {
                cx.send(id, ServerMessage::Messenger(Messenger::LetterResult { window, result }))
            }
            (None, Ok(())) => cx.tell(id, text!("messenger.letter_sent", name = letter.to)),
            (None, Err(_)) => cx.tell(id, text!("messenger.letter_refused", name = letter.to)),
        }
    }
    match (answer, letter.refund, writer) {
        // It shows the purse when it lands.
        (Err(_), Some(refund), _) => deliveries::receive_delivery(cx, refund.delivery),
        (Err(why), ..) if letter.writer.is_none() => {
            tracing::warn!("the letter from {} to {} was not sent: {why:?}", letter.sender, letter.to)
        }
        (Ok(()), _, Some(id)) => cx.show_zen(id),
        _ => {}
    }
}

fn letter_numbered(cx: &Ctx, owner: CharacterId, number: u16) -> Option<LetterId> {
    state::record(cx, owner)?.letters.iter().find(|letter| letter.number == number).map(|letter| letter.id)
}

/// Asks the store for a letter's body.
pub(super) fn open(cx: &mut Ctx, owner: CharacterId, number: u16) -> Result<(), Text> {
    let letter = letter_numbered(cx, owner, number).ok_or(text!("messenger.letter_gone"))?;
    let being_opened = cx.features.get_mut::<Messengers>().being_opened.entry(owner).or_default();
    if being_opened.len() >= MOST_BEING_OPENED {
        return Err(text!("core.not_now"));
    }
    if being_opened.insert(letter) {
        cx.outbox.push(Output::Store(StoreRequest::ReadMessenger(MessengerQuestion::Letter(owner, letter))));
        cx.after(PATIENCE, move |cx| {
            let being_opened = cx.features.get::<Messengers>().being_opened.get(&owner);
            if being_opened.is_some_and(|letters| letters.contains(&letter))
                && let Some(player) = state::messenger(cx, owner).map(|open| open.player)
            {
                cx.tell(player, text!("messenger.delayed"));
            }
        });
    }
    Ok(())
}

/// Shows a letter that the store has read, and marks it as read.
pub(super) fn receive_body(cx: &mut Ctx, owner: CharacterId, letter: LetterId, body: Option<LetterBody>) {
    let being_opened = &mut cx.features.get_mut::<Messengers>().being_opened;
    if being_opened.get_mut(&owner).is_some_and(|letters| letters.remove(&letter) && letters.is_empty()) {
        being_opened.remove(&owner);
    }
    let Some(open) = state::messenger_mut(cx, owner) else { return };
    let id = open.player;
    let header =
        open.record.iter_mut().flat_map(|record| &mut record.letters).find(|header| header.id == letter);
    let Some((header, LetterBody { text, portrait })) = header.zip(body) else {
        return cx.tell(id, text!("messenger.letter_gone"));
    };
    let number = header.number;
    let was_read = std::mem::replace(&mut header.is_read, true);
    state::show(cx, owner, Messenger::LetterOpened { number, portrait: Box::new(portrait), text });
    // Without the mark, the letter only shows as unread again at the next login.
    if !was_read && changes::check_may_queue(cx, id).is_ok() {
        changes::queue(cx, id, MessengerChange::MarkRead(letter), None);
    }
}

/// Asks the store to delete a letter. It leaves the client's list when that is saved.
pub(super) fn delete(cx: &mut Ctx, id: PlayerId, number: u16) -> Result<(), Text> {
    let owner = cx.players[id].character().id;
    match letter_numbered(cx, owner, number) {
        Some(letter) => changes::queue_deletion(cx, id, letter)?,
        None => state::show(cx, owner, Messenger::LetterNotDeleted(number)),
    }
    Ok(())
}
