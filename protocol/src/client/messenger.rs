//! Requests from the window of friends and letters.

use bytes::BytesMut;
use serde::{Deserialize, Serialize};

use crate::wire::{C1, C3, C4, Malformed, Reader, Writer};
use crate::{CodePage, Name, PrivateText};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum MessengerRequest {
    ListFriends,
    AskFriend(Name),
    AnswerFriend {
        asker: Name,
        accepted: bool,
    },
    RemoveFriend(Name),
    /// Begins or ends feigning to be offline.
    Hide(bool),
    ListLetters,
    SendLetter(Box<Draft>),
    ReadLetter(u16),
    DeleteLetter(u16),
    OpenRoom(Name),
    InviteToRoom {
        friend: Name,
        room: u16,
        /// The client's id of the chat window, which goes back in the answer.
        window: u32,
    },
}

/// A letter as its writer sends it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Draft {
    /// The client's id of the window, whose Send button is locked until an answer names it.
    pub window: u32,
    pub to: Name,
    pub title: PrivateText,
    pub text: PrivateText,
    pub pose: Pose,
}

/// How a letter's writer stands in the picture beside it. Only clients know what the numbers mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pose {
    pub rotation: u8,
    pub animation: u8,
}

impl MessengerRequest {
    /// Returns `None` if the packet is not one of the messenger's.
    pub(super) fn decode(p: Reader, code_page: CodePage) -> Result<Option<MessengerRequest>, Malformed> {
        let has_short_head = matches!(p.u8(0)?, C1 | C3);
        Ok(Some(match (p.code()?.code, has_short_head) {
            (0xC0, true) => Self::ListFriends,
            (0xC1, true) => Self::AskFriend(p.name(3)?),
            (0xC2, true) => Self::AnswerFriend { accepted: p.u8(3)? != 0, asker: p.name(4)? },
            (0xC3, true) => Self::RemoveFriend(p.name(3)?),
            // MuMain also sends 2, which does not mean offline.
            (0xC4, true) => Self::Hide(p.u8(3)? == 0),
            (0xC5, false) => Self::SendLetter(Box::new(Draft {
                window: p.le32(4)?,
                to: p.name(8)?,
                title: PrivateText::from_field(&p.array::<60>(18)?, code_page, PrivateText::title),
                pose: Pose { rotation: p.u8(78)?, animation: p.u8(79)? },
                // The length before the text is of no use, since MuMain counts characters and not bytes.
                text: PrivateText::from_field(p.rest(82)?, code_page, PrivateText::letter),
            })),
            (0xC7, true) => Self::ReadLetter(p.le16(4)?),
            (0xC8, true) => Self::DeleteLetter(p.le16(4)?),
            (0xC9, true) => Self::ListLetters,
            (0xCA, true) => Self::OpenRoom(p.name(3)?),
            (0xCB, true) => Self::InviteToRoom {
                friend: p.name(3)?,
                room: p.be16(13)?,
                window: u32::from_be_bytes(p.array(15)?),
            },
            _ => return Ok(None),
        }))
    }

    pub(super) fn encode(&self, code_page: CodePage, out: &mut BytesMut) {
        match self {
            Self::ListFriends => _ = Writer::new(out, C1, &[0xC0]),
            Self::AskFriend(name) => _ = Writer::new(out, C1, &[0xC1]).name(*name),
            Self::AnswerFriend { asker, accepted } => {
                Writer::new(out, C1, &[0xC2, u8::from(*accepted)]).name(*asker);
            }
            Self::RemoveFriend(name) => _ = Writer::new(out, C1, &[0xC3]).name(*name),
            Self::Hide(hides) => _ = Writer::new(out, C1, &[0xC4, u8::from(!hides)]),
            Self::SendLetter(draft) => {
                let text = code_page.encode(draft.text.as_str(), PrivateText::LONGEST_LETTER);
                Writer::new(out, C4, &[0xC5])
                    .le32(draft.window)
                    .name(draft.to)
                    .push(&code_page.encode(draft.title.as_str(), PrivateText::LONGEST_TITLE))
                    .pad(78)
                    .push(&[draft.pose.rotation, draft.pose.animation])
                    .le16(text.len() as u16)
                    .text(&text);
            }
            Self::ReadLetter(number) => _ = Writer::new(out, C1, &[0xC7, 0]).le16(*number),
            Self::DeleteLetter(number) => _ = Writer::new(out, C1, &[0xC8, 0]).le16(*number),
            Self::ListLetters => _ = Writer::new(out, C1, &[0xC9]),
            Self::OpenRoom(name) => _ = Writer::new(out, C1, &[0xCA]).name(*name),
            Self::InviteToRoom { friend, room, window } => {
                Writer::new(out, C1, &[0xCB]).name(*friend).be16(*room).push(&window.to_be_bytes());
            }
        }
    }
}
