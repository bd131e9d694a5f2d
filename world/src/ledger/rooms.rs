//! What channels and the hosts of chat rooms tell each other. None of it is saved.
//!
//! Clients look for every room at one fixed port, so only one process on a machine can host rooms. A host knows only
//! who sits where. Whether two are friends, and whether a line may be said, is decided by the player's own channel.

use std::net::Ipv4Addr;

use devias_protocol::{Dialect, PrivateText, RoomRole, Ticket};
use serde::{Deserialize, Serialize};

use super::messenger::Contact;
use crate::kernel::{ChannelId, CharacterId};

/// A room, among those of all hosts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct RoomId {
    /// The first channel of the process that hosts the room.
    pub host: ChannelId,
    /// The number by which clients know the room.
    pub number: u16,
}

/// A player who is to get a ticket.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guest {
    /// The player's character.
    pub contact: Contact,
    /// The dialect of the player's client, which decides how the room's text is encoded.
    pub dialect: Dialect,
    /// Why the player comes.
    pub role: RoomRole,
    /// The friend whom the player has asked for, or who has asked or invited it.
    pub friend: Contact,
}

/// What a channel tells the hosts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum HostRequest {
    /// A player wants a new room. Every host offers one, and the channel takes the first offer.
    Open(Guest),
    /// A player wants to join its friend, who must be in the room or have a ticket for it.
    Admit(RoomId, Guest),
    /// This character's line may be passed on.
    Say(RoomId, CharacterId, PrivateText),
    /// This character has left the world, and so leaves all rooms.
    Gone(CharacterId),
}

/// What a host tells the channels. Only the one on which the character plays acts on it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum HostNews {
    /// The guest may enter.
    Admitted {
        /// The guest, as the request named it.
        guest: Guest,
        /// The room that the ticket is for.
        room: RoomId,
        /// The host's address, or `None` for the one that the client dialled.
        address: Option<Ipv4Addr>,
        /// The host has drawn it, because a journal gives a world's own random numbers away.
        ticket: Ticket,
    },
    /// This character has typed a line in a room.
    Typed(RoomId, CharacterId, PrivateText),
}

/// What the channels' messengers tell each other and the hosts.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum MessengerNews {
    /// A character wants its friend to come into a room.
    Invitation {
        /// The room to come into.
        room: RoomId,
        /// The character that is in the room.
        from: CharacterId,
        /// The friend that is to come.
        to: CharacterId,
        /// Whether the friend is the first one, or a further one.
        role: RoomRole,
    },
    /// A request that servers give to their hosts, and not to their worlds.
    ForHost(HostRequest),
    /// News from a host.
    FromHost(HostNews),
}

impl MessengerNews {
    /// Takes out the ticket, and also a player's line unless `keeps_lines` is set. A world treats the rest alike.
    pub fn blot(&mut self, keeps_lines: bool) {
        match self {
            MessengerNews::FromHost(HostNews::Admitted { ticket, .. }) => *ticket = Ticket::default(),
            MessengerNews::FromHost(HostNews::Typed(.., line))
            | MessengerNews::ForHost(HostRequest::Say(.., line))
                if !keeps_lines =>
            {
                *line = line.blotted();
            }
            _ => {}
        }
    }
}
