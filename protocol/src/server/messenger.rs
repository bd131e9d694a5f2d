//! The window of friends and letters.

use std::net::Ipv4Addr;

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::wire::{C1, C2, C3, C4, Malformed, Reader, Writer};
use crate::{Appearance, Dialect, Name, PacketFormat, Pose, PrivateText, Ticket};

const OFFLINE: u8 = 0xFF;

/// One change in a client's messenger.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Messenger {
    /// Empties the messenger, and lists these friends as offline.
    Opened {
        friends: Vec<Name>,
        letters: u8,
        mailbox_size: u8,
    },
    /// With [`FriendResult::Added`], the client lists the name as offline.
    FriendResult(Name, FriendResult),
    AskedBy(Name),
    FriendRemoved(Name),
    FriendNotRemoved(Name),
    /// `server` counts channels from 0, and is `None` for a friend who is offline.
    FriendIsOn {
        name: Name,
        server: Option<u8>,
    },
    /// Frees the window's Send button. MuMain crashes if that window has been closed.
    LetterResult {
        window: u32,
        result: LetterResult,
    },
    LetterListed(Box<ListedLetter>),
    LetterOpened {
        number: u16,
        portrait: Box<Portrait>,
        text: PrivateText,
    },
    LetterDeleted(u16),
    LetterNotDeleted(u16),
    RoomOffered(RoomPass),
    /// Lets the client ask for a room with this friend again.
    NoRoom(Name),
    InvitationResult {
        window: u32,
        is_invited: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FriendResult {
    NoSuchName = 0,
    Added = 1,
    ListFull = 3,
    AlreadyListed = 4,
    Oneself = 5,
    /// Clients word this as "over level 6".
    LevelTooLow = 6,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LetterResult {
    TryAgain = 0,
    Sent = 1,
    MailboxFull = 2,
    NoSuchName = 3,
    Oneself = 4,
    NotEnoughZen = 7,
}

impl LetterResult {
    const ALL: [LetterResult; 6] =
        [Self::TryAgain, Self::Sent, Self::MailboxFull, Self::NoSuchName, Self::Oneself, Self::NotEnoughZen];
}

/// A row of the mailbox.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListedLetter {
    /// The client keeps this as the letter's id.
    pub number: u16,
    pub sender: Name,
    /// Such as `2027-01-04 20:00:00`.
    pub date: String,
    pub title: PrivateText,
    pub state: LetterState,
}

/// The numbers are those of the client's source. OpenMU's tables have the first two the other way round.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LetterState {
    Unread = 0,
    Read = 1,
    /// Unread, and the client announces it.
    New = 2,
}

/// The picture of a letter's writer.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Portrait {
    pub appearance: Appearance,
    pub pose: Pose,
}

/// What a client needs to enter a chat room.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RoomPass {
    /// `None` stands for the address that the client dialled, which its server fills in.
    pub host: Option<Ipv4Addr>,
    pub room: u16,
    pub ticket: Ticket,
    pub role: RoomRole,
    /// The friend who was asked for, or who has asked or invited.
    pub friend: Name,
}

/// Why a client is offered a room. Only the asker's window opens at once; the others' wait for the first line.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum RoomRole {
    Asker = 0,
    Asked = 1,
    Invited = 2,
}

impl Messenger {
    /// Estimates the bytes that the message holds on the heap.
    pub fn heap_size(&self) -> usize {
        match self {
            Self::Opened { friends, .. } => size_of_val(&friends[..]),
            Self::LetterListed(letter) => size_of::<ListedLetter>() + letter.title.as_str().len(),
            Self::LetterOpened { text, .. } => size_of::<Portrait>() + text.as_str().len(),
            _ => 0,
        }
    }

    /// Reads the answer to a letter, which is all of the messenger that bots act on.
    pub(super) fn decode_letter_result(p: Reader) -> Result<Messenger, Malformed> {
        let result = p.one_of(3, &LetterResult::ALL, |result| result as u8)?;
        Ok(Messenger::LetterResult { window: p.le32(4)?, result })
    }

    pub(super) fn encode(&self, format: PacketFormat, out: &mut BytesMut) {
        match self {
            Self::Opened { friends, letters, mailbox_size } => {
                let friends = &friends[..friends.len().min(u8::MAX.into())];
                let mut packet = Writer::new(out, C2, &[0xC0, *letters, *mailbox_size, friends.len() as u8]);
                for friend in friends {
                    packet.name(*friend).u8(OFFLINE);
                }
            }
            Self::FriendResult(name, result) => {
                _ = Writer::new(out, C1, &[0xC1, *result as u8]).name(*name).u8(OFFLINE)
            }
            Self::AskedBy(name) => _ = Writer::new(out, C1, &[0xC2]).name(*name),
            Self::FriendRemoved(name) => _ = Writer::new(out, C1, &[0xC3, 1]).name(*name),
            Self::FriendNotRemoved(name) => _ = Writer::new(out, C1, &[0xC3, 0]).name(*name),
            Self::FriendIsOn { name, server } => {
                _ = Writer::new(out, C1, &[0xC4]).name(*name).u8(server.unwrap_or(OFFLINE))
            }
            Self::LetterResult { window, result } => {
                _ = Writer::new(out, C1, &[0xC5, *result as u8]).le32(*window)
            }
            Self::LetterListed(letter) => letter.encode(format, out),
            Self::LetterOpened { number, portrait, text } => opened(format, *number, portrait, text, out),
            Self::LetterDeleted(number) => _ = Writer::new(out, C1, &[0xC8, 1]).le16(*number),
            Self::LetterNotDeleted(number) => _ = Writer::new(out, C1, &[0xC8, 0]).le16(*number),
            Self::RoomOffered(pass) => {
                Writer::new(out, C3, &[0xCA])
                    .push(pass.host.unwrap_or(Ipv4Addr::LOCALHOST).to_string().as_bytes())
                    .pad(18)
                    .le16(pass.room)
                    .le32(pass.ticket.0)
                    .u8(pass.role as u8)
                    .name(pass.friend)
                    .u8(1);
            }
            Self::NoRoom(friend) => _ = Writer::new(out, C3, &[0xCA]).pad(25).name(*friend).u8(0),
            Self::InvitationResult { window, is_invited } => {
                _ = Writer::new(out, C3, &[0xCB, u8::from(*is_invited)]).push(&window.to_be_bytes())
            }
        }
    }
}

impl ListedLetter {
    fn encode(&self, PacketFormat { dialect, code_page }: PacketFormat, out: &mut BytesMut) {
        const TITLE_AT: usize = 46;
        // OpenMU sends 32 bytes to both clients, and MuMain then reads the state from beyond the packet's end.
        let field = if dialect == Dialect::Extended { 60 } else { 32 };
        Writer::new(out, C3, &[0xC6, 0])
            .le16(self.number)
            .name(self.sender)
            .push(&code_page.encode(&self.date, 29))
            .pad(TITLE_AT)
            .push(&code_page.encode(self.title.as_str(), field - 1))
            .pad(TITLE_AT + field)
            .u8(self.state as u8);
    }
}

fn opened(format: PacketFormat, number: u16, portrait: &Portrait, text: &PrivateText, out: &mut BytesMut) {
    let text = format.code_page.encode(text.as_str(), PrivateText::LONGEST_LETTER);
    let mut packet = Writer::new(out, C4, &[0xC7]);
    packet.le16(number);
    if format.dialect == Dialect::Classic {
        packet.le16(text.len() as u16);
    }
    portrait.appearance.write(format.dialect, &mut packet);
    if format.dialect == Dialect::Extended {
        packet.pad(48);
    }
    packet.push(&[portrait.pose.rotation, portrait.pose.animation]).push(&text);
    // MuMain copies the whole packet into a buffer that has no room for a zero after the longest text.
    if text.len() < PrivateText::LONGEST_LETTER {
        packet.u8(0);
    }
}
