//! The messenger: friends, letters and chat rooms. The store owns the first two, and a room belongs to its host.

mod changes;
mod friends;
mod letters;
mod listing;
mod rooms;
mod state;
mod visibility;

pub(crate) use changes::receive_answers;
pub(crate) use letters::send_from_plugin;
pub(crate) use listing::{friends_of, read_again};
pub(crate) use state::Messengers;
pub(crate) use visibility::show_to_friends;

use devias_protocol::{LetterResult, Messenger, MessengerRequest, ServerMessage};

use crate::actors::Ctx;
use crate::features::{presence, relay};
use crate::kernel::{ChannelId, CharacterId, PlayerId};
use crate::ledger::{MessengerNews, MessengerReading};
use crate::text;

/// Answers a request from a player's messenger.
pub(crate) fn handle_request(cx: &mut Ctx, id: PlayerId, request: MessengerRequest) {
    let owner = cx.players[id].character().id;
    let refusal = unlocking_refusal(&request);
    let outcome = match request {
        MessengerRequest::Hide(hides) => return presence::hide_from_friends(cx, id, hides),
        MessengerRequest::AskFriend(name) => friends::ask(cx, id, name),
        MessengerRequest::SendLetter(draft) => letters::send(cx, id, *draft),
        // The rest needs the lists, which are on their way for a moment after the login.
        MessengerRequest::ListFriends if state::record(cx, owner).is_none() => return,
        _ if state::record(cx, owner).is_none() => Err(text!("core.not_now")),
        MessengerRequest::ListFriends => return listing::show_everything(cx, owner),
        MessengerRequest::ListLetters => return listing::show_letters(cx, owner),
        MessengerRequest::AnswerFriend { asker, accepted } => friends::answer(cx, id, asker, accepted),
        MessengerRequest::RemoveFriend(name) => friends::remove(cx, id, name),
        MessengerRequest::ReadLetter(number) => letters::open(cx, owner, number),
        MessengerRequest::DeleteLetter(number) => letters::delete(cx, id, number),
        MessengerRequest::OpenRoom(name) => rooms::ask_for_room(cx, id, name),
        MessengerRequest::InviteToRoom { friend, room, window } => {
            rooms::invite(cx, owner, friend, room, window)
        }
    };
    if let Err(reason) = outcome {
        if let Some(refusal) = refusal {
            state::send_at_once(cx, id, refusal);
        }
        cx.tell(id, reason);
    }
}

/// Returns the refusal that frees a client which waits for the answer to this request, if it does.
pub(crate) fn unlocking_refusal(request: &MessengerRequest) -> Option<ServerMessage> {
    Some(ServerMessage::Messenger(match *request {
        MessengerRequest::SendLetter(ref draft) => {
            Messenger::LetterResult { window: draft.window, result: LetterResult::TryAgain }
        }
        MessengerRequest::OpenRoom(friend) => Messenger::NoRoom(friend),
        MessengerRequest::InviteToRoom { window, .. } => {
            Messenger::InvitationResult { window, is_invited: false }
        }
        _ => return None,
    }))
}

/// Takes what the store has read.
pub(crate) fn receive_reading(cx: &mut Ctx, reading: MessengerReading) {
    match reading {
        MessengerReading::Messenger(owner, record) => listing::receive_record(cx, owner, record),
        MessengerReading::Letter(owner, letter, body) => letters::receive_body(cx, owner, letter, body),
    }
}

/// Takes a message from another channel, or from a host of chat rooms.
pub(crate) fn hear(cx: &mut Ctx, news: MessengerNews) {
    match news {
        MessengerNews::Invitation { room, from, to, role } => {
            rooms::receive_invitation(cx, room, from, to, role)
        }
        MessengerNews::FromHost(news) => rooms::hear_from_host(cx, news),
        MessengerNews::ForHost(_) => {}
    }
}

/// Opens or closes the messenger of a character that has come or gone on any channel, and tells its friends here.
pub(crate) fn presence_changed(cx: &mut Ctx, character: CharacterId, channel: Option<ChannelId>) {
    listing::close(cx, character);
    rooms::leave_all(cx, character);
    if channel == Some(relay::own_channel(cx))
        && let Some(player) = presence::player_here(cx, character)
    {
        listing::open(cx, character, player);
    }
    show_to_friends(cx, character);
}
