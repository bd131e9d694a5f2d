//! What a client asks of a game server.

mod decode;
mod encode;

use crate::{
    Aim, Attribute, ChatLine, ClassId, Direction, GateId, GroundId, Name, ObjectId, PacketCode, Password,
    SkillId, Slot, Storage, Tile, Zen,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ClientMessage {
    Login(Login),
    Logout(Logout),
    Ping,
    /// The original client threw away a packet that it distrusted.
    Distrusted {
        kind: u8,
    },

    ListCharacters,
    CreateCharacter {
        name: Name,
        class: ClassId,
    },
    /// MuMain sends only the first ten bytes of what was typed as the code.
    DeleteCharacter {
        name: Name,
        code: Password,
    },
    SelectCharacter(Name),
    /// The client has loaded the map that it was sent to.
    Ready,
    SaveKeys(Vec<u8>),
    AddPoint(Attribute),

    /// With no steps, only a turn.
    Walk {
        from: Tile,
        steps: Vec<Direction>,
        facing: Direction,
    },
    Animate {
        facing: Direction,
        animation: u8,
    },
    /// Gate 0 is the teleport skill.
    EnterGate(GateId),
    Warp {
        index: u16,
    },
    /// With an aim it is an area skill's request, whose target is only the one under the pointer.
    Cast {
        skill: SkillId,
        target: ObjectId,
        aim: Option<Aim>,
    },
    Teleport(Tile),
    /// The short move that some skills make.
    Lunge(Tile),
    Hit {
        target: ObjectId,
        animation: u8,
        facing: Direction,
    },

    Chat(ChatLine),
    Whisper {
        to: Name,
        line: ChatLine,
    },

    PickUp(GroundId),
    Drop {
        slot: Slot,
        at: Tile,
    },
    MoveItem {
        from: (Storage, Slot),
        to: (Storage, Slot),
    },
    UseItem {
        slot: Slot,
        target: Slot,
    },
    ListInventory,

    Talk(ObjectId),
    CloseWindow,
    Buy(Slot),
    Sell(Slot),
    /// `None` for everything that is worn.
    Repair(Option<Slot>),
    Deposit(Zen),
    Withdraw(Zen),
    CloseVault,
    /// The recipe is the client's guess, from its own table.
    Mix {
        recipe: u8,
    },
    CloseChaosMachine,

    ProposeTrade(ObjectId),
    AnswerTrade {
        accepted: bool,
    },
    /// In place of any earlier amount.
    OfferZen(Zen),
    AgreeToTrade(bool),
    CancelTrade,

    InviteToParty(ObjectId),
    AnswerInvitation {
        inviter: ObjectId,
        accepted: bool,
    },
    ListParty,
    /// Leaves, or expels the member at this place in the list.
    RemoveFromParty {
        index: u8,
    },

    /// Any other packet, plain and whole. Plugins can claim these by their code.
    Other {
        code: PacketCode,
        packet: Vec<u8>,
    },
}

impl ClientMessage {
    /// The Enter button of Jerint's window. Its last byte is a constant, not a ticket's slot.
    pub fn enter_fortress() -> ClientMessage {
        ClientMessage::Other { code: PacketCode::ENTER_FORTRESS, packet: vec![0xC1, 5, 0xF7, 0x01, 0x01] }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Login {
    pub account: Name,
    pub password: Password,
    /// See [`Dialect::of_version`](crate::Dialect::of_version).
    pub version: [u8; 5],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Logout {
    Quit = 0,
    ToCharacterList = 1,
    ToServerList = 2,
}

impl Logout {
    pub(crate) const ALL: [Logout; 3] = [Self::Quit, Self::ToCharacterList, Self::ToServerList];
}
