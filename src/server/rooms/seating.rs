//! Who sits in which room, and who has a ticket for one.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use devias_protocol::{Dialect, PrivateText, RoomMember, RoomReply, Ticket};
use devias_world::CharacterId;
use devias_world::host::Guest;

const TICKET_LASTS: Duration = Duration::from_secs(30);
/// A third of the numbers that there are, so that a free one is soon drawn.
const MOST_ROOMS: usize = 20_000;
/// Tickets that have not been used yet count too.
const MOST_ROOMS_OF_A_CHARACTER: usize = 16;
/// A client that leaves more replies than this unread is put out.
const MOST_UNREAD: usize = 256;

/// A character's place in a room.
struct Seat {
    member: RoomMember,
    dialect: Dialect,
    ticket: Ticket,
    /// It is `None` until the ticket has been used. Dropping it ends the connection.
    replies: Option<flume::Sender<RoomReply>>,
}

/// Names one stay in one room. The ticket tells it from the character's later stays there.
#[derive(Clone, Copy)]
pub(super) struct Stay {
    pub room: u16,
    pub character: CharacterId,
    ticket: Ticket,
}

/// What a client gets for a valid ticket.
pub(super) struct Entry {
    pub stay: Stay,
    pub dialect: Dialect,
    pub replies: flume::Receiver<RoomReply>,
}

#[derive(Default)]
pub(super) struct Seating {
    rooms: HashMap<u16, BTreeMap<CharacterId, Seat>>,
    rooms_of: HashMap<CharacterId, BTreeSet<u16>>,
    /// The tickets, in the order in which they run out.
    tickets: VecDeque<(Instant, Stay)>,
}

impl Seating {
    /// Opens a room with a ticket for its first guest. Returns `None` if the host or the guest has too many rooms.
    pub fn open(&mut self, guest: &Guest, now: Instant) -> Option<(u16, Ticket)> {
        self.expire_tickets(now);
        if self.rooms.len() >= MOST_ROOMS {
            return None;
        }
        let room = std::iter::repeat_with(rand::random).find(|room| !self.rooms.contains_key(room))?;
        Some((room, self.issue_ticket(room, guest, now)?))
    }

    /// Gives a ticket to a guest whose friend has a seat in the room. Returns `None` if the guest has a seat already, or
    /// if there is no place for it.
    pub fn admit(&mut self, room: u16, guest: &Guest, now: Instant) -> Option<Ticket> {
        self.expire_tickets(now);
        let seats = self.rooms.get(&room)?;
        let is_invited =
            seats.contains_key(&guest.friend.character) && !seats.contains_key(&guest.contact.character);
        if is_invited { self.issue_ticket(room, guest, now) } else { None }
    }

    fn issue_ticket(&mut self, room: u16, guest: &Guest, now: Instant) -> Option<Ticket> {
        let character = guest.contact.character;
        if self.rooms_of.get(&character).is_some_and(|rooms| rooms.len() >= MOST_ROOMS_OF_A_CHARACTER) {
            return None;
        }
        let seats = self.rooms.entry(room).or_default();
        let place = (0..RoomMember::MAX as u8)
            .find(|place| seats.values().all(|seat| seat.member.place != *place))?;
        let ticket = Ticket(rand::random_range(Ticket::USABLE));
        let member = RoomMember { place, name: guest.contact.name };
        seats.insert(character, Seat { member, dialect: guest.dialect, ticket, replies: None });
        self.rooms_of.entry(character).or_default().insert(room);
        self.tickets.push_back((now + TICKET_LASTS, Stay { room, character, ticket }));
        Some(ticket)
    }

    fn expire_tickets(&mut self, now: Instant) {
        while let Some((_, stay)) = self.tickets.pop_front_if(|(until, _)| *until <= now) {
            if self.seat(stay).is_some_and(|seat| seat.replies.is_none()) {
                self.leave(stay);
            }
        }
    }

    fn seat(&self, stay: Stay) -> Option<&Seat> {
        self.rooms.get(&stay.room)?.get(&stay.character).filter(|seat| seat.ticket == stay.ticket)
    }

    /// Seats the bearer of a ticket, which is good once. Returns `None` for any other ticket.
    pub fn enter(&mut self, room: u16, ticket: Ticket, now: Instant) -> Option<Entry> {
        self.expire_tickets(now);
        let is_unused = |seat: &Seat| seat.ticket == ticket && seat.replies.is_none();
        let (&character, seat) = self.rooms.get(&room)?.iter().find(|(_, seat)| is_unused(seat))?;
        let dialect = seat.dialect;
        self.tell_room(room, RoomReply::Joined(seat.member));

        let seats = self.rooms.get_mut(&room)?;
        let (sender, replies) = flume::bounded(MOST_UNREAD);
        seats.get_mut(&character)?.replies = Some(sender.clone());
        let members = seats.values().filter(|seat| seat.replies.is_some()).map(|seat| seat.member).collect();
        _ = sender.try_send(RoomReply::Members(members));
        Some(Entry { stay: Stay { room, character, ticket }, dialect, replies })
    }

    /// Passes a line on to everyone in the room, if its speaker is still there. Clients wait for their own lines too.
    pub fn say(&mut self, room: u16, speaker: CharacterId, line: PrivateText) {
        let seat = self.rooms.get(&room).and_then(|seats| seats.get(&speaker));
        if let Some(Seat { member, replies: Some(_), .. }) = seat {
            self.tell_room(room, RoomReply::Said { place: member.place, line });
        }
    }

    fn tell_room(&mut self, room: u16, reply: RoomReply) {
        let mut not_reading = Vec::new();
        for (character, seat) in self.rooms.get(&room).into_iter().flatten() {
            if seat.replies.as_ref().is_some_and(|replies| replies.try_send(reply.clone()).is_err()) {
                not_reading.push(*character);
            }
        }
        for character in not_reading {
            self.remove(room, character);
        }
    }

    /// Ends this stay, unless it is over.
    pub fn leave(&mut self, stay: Stay) {
        if self.seat(stay).is_some() {
            self.remove(stay.room, stay.character);
        }
    }

    /// Puts the character out of all its rooms, and takes its tickets away.
    pub fn leave_all(&mut self, character: CharacterId) {
        for room in self.rooms_of.remove(&character).unwrap_or_default() {
            self.remove(room, character);
        }
    }

    fn remove(&mut self, room: u16, character: CharacterId) {
        let Some(seats) = self.rooms.get_mut(&room) else { return };
        let Some(seat) = seats.remove(&character) else { return };
        if seats.is_empty() {
            self.rooms.remove(&room);
        }
        if self.rooms_of.get_mut(&character).is_some_and(|rooms| rooms.remove(&room) && rooms.is_empty()) {
            self.rooms_of.remove(&character);
        }
        if seat.replies.is_some() {
            self.tell_room(room, RoomReply::Left(seat.member));
        }
    }
}

#[cfg(test)]
mod tests {
    use devias_protocol::{Name, RoomRole};
    use devias_world::host::Contact;

    use super::*;

    fn guest(character: i64, friend: i64) -> Guest {
        let contact =
            |id| Contact { character: CharacterId(id), name: Name::new(&format!("P{id}")).unwrap() };
        Guest {
            contact: contact(character),
            dialect: Dialect::Classic,
            role: RoomRole::Invited,
            friend: contact(friend),
        }
    }

    #[test]
    fn a_ticket_is_good_once_for_one_room_and_for_thirty_seconds() {
        let mut seating = Seating::default();
        let now = Instant::now();
        let (room, first) = seating.open(&guest(1, 2), now).unwrap();
        let second = seating.admit(room, &guest(2, 1), now).unwrap();
        assert!(seating.admit(room, &guest(3, 4), now).is_none(), "the inviter is not in the room");
        assert!(seating.enter(room.wrapping_add(1), first, now).is_none());
        assert!(seating.enter(room, Ticket(7), now).is_none());
        let entry = seating.enter(room, first, now + Duration::from_secs(29)).unwrap();
        assert!(seating.enter(room, first, now + Duration::from_secs(29)).is_none());
        assert!(seating.enter(room, second, now + Duration::from_secs(30)).is_none());

        seating.leave(entry.stay);
        assert!(seating.rooms.is_empty() && seating.rooms_of.is_empty());
    }

    #[test]
    fn rooms_and_seats_are_limited_and_a_client_that_does_not_read_is_put_out() {
        let mut seating = Seating::default();
        let now = Instant::now();
        let rooms: Vec<_> = std::iter::from_fn(|| seating.open(&guest(1, 2), now)).collect();
        assert_eq!(rooms.len(), MOST_ROOMS_OF_A_CHARACTER);
        let (room, ticket) = rooms[0];
        let tickets: Vec<_> = (2..100).filter_map(|id| seating.admit(room, &guest(id, 1), now)).collect();
        assert_eq!(tickets.len(), RoomMember::MAX - 1);

        let speaker = seating.enter(room, ticket, now).unwrap();
        let deaf = seating.enter(room, tickets[0], now).unwrap();
        let mut heard = Vec::new();
        for _ in 0..MOST_UNREAD {
            seating.say(room, CharacterId(1), PrivateText::line("hello"));
            heard.extend(speaker.replies.drain());
        }
        assert!(deaf.replies.is_disconnected());
        assert!(matches!(heard.last(), Some(RoomReply::Left(member)) if member.place == 1));
    }
}
