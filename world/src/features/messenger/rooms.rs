//! A channel's part in chat rooms: who may get a ticket, and which lines may be said.

use devias_protocol::{Messenger, Name, PrivateText, RoomPass, RoomRole, ServerMessage};

use super::state::{self, Messengers, PATIENCE};
use super::{friends, visibility};
use crate::actors::{Audience, Ctx};
use crate::features::sanctions::check_not_muted;
use crate::features::{chat, presence, relay};
use crate::kernel::texts::Text;
use crate::kernel::{CharacterId, PlayerId};
use crate::ledger::{Contact, Guest, HostNews, HostRequest, MessengerNews, RelayMessage, RoomId};
use crate::text;

/// A player can invite friends into so many of its latest rooms.
const ROOMS_REMEMBERED: usize = 64;

fn tell_hosts(cx: &mut Ctx, request: HostRequest) {
    relay::send_to_others(cx, RelayMessage::Messenger(MessengerNews::ForHost(request)));
}

fn friend_online(cx: &Ctx, owner: CharacterId, name: Name) -> Result<Contact, Text> {
    let friend = state::record(cx, owner).and_then(|record| friends::named(&record.friends, name));
    friend
        .filter(|friend| visibility::seen_on(cx, friend.character).is_some())
        .ok_or(text!("messenger.not_online", name = name))
}

fn guest(cx: &Ctx, id: PlayerId, role: RoomRole, friend: Contact) -> Guest {
    let character = cx.players[id].character();
    let connection = cx.players.connection_of(id).and_then(|client| cx.accounts.connections.get(&client));
    let dialect = connection.map(|connection| connection.dialect).unwrap_or_default();
    Guest { contact: Contact { character: character.id, name: character.name }, dialect, role, friend }
}

/// Asks the hosts for a room in which the player can meet a friend. If none answers, the client is told so.
pub(super) fn ask_for_room(cx: &mut Ctx, id: PlayerId, name: Name) -> Result<(), Text> {
    let owner = cx.players[id].character().id;
    let friend = friend_online(cx, owner, name)?;
    let deadline = cx.now + PATIENCE;
    let Some(open) = state::messenger_mut(cx, owner) else { return Ok(()) };
    // The answer to the first request also frees a client that has asked twice.
    if open.wanted_rooms.contains_key(&friend.character) {
        return Ok(());
    }
    open.wanted_rooms.insert(friend.character, deadline);
    tell_hosts(cx, HostRequest::Open(guest(cx, id, RoomRole::Asker, friend)));
    cx.after(PATIENCE, move |cx| {
        if let Some(open) = state::messenger_mut(cx, owner)
            && open.wanted_rooms.get(&friend.character) == Some(&deadline)
        {
            open.wanted_rooms.remove(&friend.character);
            let player = open.player;
            state::send_at_once(cx, player, ServerMessage::Messenger(Messenger::NoRoom(name)));
            cx.tell(player, text!("messenger.no_room"));
        }
    });
    Ok(())
}

/// Invites a further friend into one of the owner's rooms.
pub(super) fn invite(
    cx: &mut Ctx,
    owner: CharacterId,
    name: Name,
    number: u16,
    window: u32,
) -> Result<(), Text> {
    let friend = friend_online(cx, owner, name)?;
    let numbered = |number| {
        state::messenger(cx, owner)?.rooms.iter().copied().rfind(|room: &RoomId| room.number == number)
    };
    // MuMain sends the number big-endian here alone, so another client may well keep to the usual order.
    let room =
        numbered(number).or_else(|| numbered(number.swap_bytes())).ok_or(text!("messenger.not_in_room"))?;
    state::show(cx, owner, Messenger::InvitationResult { window, is_invited: true });
    send_invitation(cx, room, owner, friend.character, RoomRole::Invited);
    Ok(())
}

fn send_invitation(cx: &mut Ctx, room: RoomId, from: CharacterId, to: CharacterId, role: RoomRole) {
    if state::messenger(cx, to).is_some() {
        receive_invitation(cx, room, from, to, role);
    } else {
        relay::send_to_others(
            cx,
            RelayMessage::Messenger(MessengerNews::Invitation { room, from, to, role }),
        );
    }
}

/// Asks the room's host for a ticket, if the invited character plays here and is still a friend that can be seen.
pub(super) fn receive_invitation(
    cx: &mut Ctx,
    room: RoomId,
    from: CharacterId,
    to: CharacterId,
    role: RoomRole,
) {
    let Some(open) = state::messenger(cx, to).filter(|_| visibility::seen_on(cx, to).is_some()) else {
        return;
    };
    let friend = match &open.record {
        Some(record) => record.friends.iter().copied().find(|friend| friend.character == from),
        // Friends see a character come online a moment before its list is read. The inviter's list must do until then.
        None => presence::locate(cx, from).map(|found| Contact { character: from, name: found.online.name }),
    };
    if let Some(friend) = friend {
        let guest = guest(cx, open.player, role, friend);
        tell_hosts(cx, HostRequest::Admit(room, guest));
    }
}

/// Takes a ticket or a line from a host.
pub(super) fn hear_from_host(cx: &mut Ctx, news: HostNews) {
    match news {
        HostNews::Admitted { guest, room, address, ticket } => {
            let Guest { contact, role, friend, .. } = guest;
            let pass = RoomPass { host: address, room: room.number, ticket, role, friend: friend.name };
            cx.features.get_mut::<Messengers>().guests.insert(contact.character);
            hand_out_pass(cx, guest, room, pass);
        }
        HostNews::Typed(room, speaker, line) => {
            if let Some(id) = state::messenger(cx, speaker).map(|open| open.player) {
                match admit_line(cx, id, &line) {
                    Ok(()) => tell_hosts(cx, HostRequest::Say(room, speaker, line)),
                    Err(reason) => cx.tell(id, reason),
                }
            }
        }
    }
}

fn hand_out_pass(cx: &mut Ctx, guest: Guest, room: RoomId, pass: RoomPass) {
    let owner = guest.contact.character;
    let Some(open) = state::messenger_mut(cx, owner) else { return };
    let is_asker = guest.role == RoomRole::Asker;
    // Another host was first, or the client has been refused meanwhile.
    if is_asker && open.wanted_rooms.remove(&guest.friend.character).is_none() {
        return;
    }
    if open.rooms.len() == ROOMS_REMEMBERED {
        open.rooms.pop_front();
    }
    open.rooms.push_back(room);
    state::show(cx, owner, Messenger::RoomOffered(pass));
    if is_asker {
        send_invitation(cx, room, owner, guest.friend.character, RoomRole::Asked);
    }
}

fn admit_line(cx: &mut Ctx, id: PlayerId, line: &PrivateText) -> Result<(), Text> {
    check_not_muted(cx, id)?;
    chat::admit_long_texts(cx, id, Audience::Room, &[line.as_str()])
}

/// Has the hosts put out a character that has left its channel. Every channel says so, since the character's own may
/// have died.
pub(super) fn leave_all(cx: &mut Ctx, character: CharacterId) {
    if cx.features.get_mut::<Messengers>().guests.remove(&character) {
        tell_hosts(cx, HostRequest::Gone(character));
    }
}
