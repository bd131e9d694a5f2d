//! What a client asks of a game server.

mod decode;
mod encode;
mod guild;
pub(crate) mod messenger;

use serde::{Deserialize, Serialize};

pub use guild::GuildAction;

use crate::{
    Attribute, Casting, ChatLine, ClassId, Direction, GateId, GroundId, Name, ObjectId, PacketCode, Password,
    Pin, QuestId, RavenOrder, SkillId, Slot, Storage, StoreTitle, Tile, Zen,
};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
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
    /// Asks for the next level of a skill in the master tree.
    AddMasterPoint(SkillId),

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
    Cast {
        skill: SkillId,
        target: ObjectId,
        casting: Casting,
    },
    /// Whom the cast that follows will strike.
    AskVictims {
        skill: SkillId,
        target: ObjectId,
    },
    /// Gives up the buff of this skill.
    CancelBuff(SkillId),
    TeleportAlly {
        ally: ObjectId,
        to: Tile,
    },
    OrderRaven {
        order: RavenOrder,
        target: ObjectId,
    },
    /// The bytes say which pet and where it is, and go back in the answer.
    AskAboutPet([u8; 3]),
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
    Messenger(messenger::MessengerRequest),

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
        /// A fruit is to take points away.
        removes: bool,
    },
    ListInventory,

    Talk(ObjectId),
    CloseWindow,
    Buy(Slot),
    Sell(Slot),
    /// `None` for everything that is worn.
    Repair(Option<Slot>),
    /// With the hammer of the player's own inventory, which costs more.
    RepairWithoutSmith(Slot),
    Deposit(Zen),
    Withdraw(Zen),
    CloseVault,
    UnlockVault(Pin),
    /// The password is the account's.
    SetVaultPin {
        pin: Pin,
        password: Password,
    },
    RemoveVaultPin(Password),
    /// The button of Julia's window, on either side of the trip. The client is frozen until its map changes.
    WarpToMarket,
    /// The recipe is the client's guess, from its own table.
    Mix {
        recipe: u8,
        /// The socket to fill or to empty, from 0. In other mixes it means nothing.
        #[serde(default)]
        socket: u8,
    },
    CloseChaosMachine,
    /// Lahap is to pack 10, 20 or 30 jewels, by a `size` of 0 to 2.
    PackJewels {
        jewel: u8,
        size: u8,
    },
    UnpackJewels(Slot),

    ListQuests,
    /// MuMain asks once, for its command window.
    ListCommands,
    /// Begins it, or hands it in if it has begun.
    AdvanceQuest(QuestId),
    /// The OK of the Werewolf's or the Gatekeeper's box.
    PassQuestDoor,
    Gens(crate::GensRequest),
    SideQuest(crate::SideQuestRequest),

    ProposeTrade(ObjectId),
    AnswerTrade {
        accepted: bool,
    },
    /// In place of any earlier amount.
    OfferZen(Zen),
    AgreeToTrade(bool),
    CancelTrade,

    /// Prices an item for the personal store. One that is being put there is named by the slot that it comes from.
    SetPrice {
        slot: Slot,
        price: Zen,
    },
    /// Opens the player's store, or changes its title.
    OpenStore(Box<StoreTitle>),
    CloseStore,
    BrowseStore {
        keeper: ObjectId,
        name: Name,
    },
    /// The request names neither the item nor its price.
    BuyFromStore {
        keeper: ObjectId,
        name: Name,
        slot: Slot,
    },
    /// The player has closed the window of another's store. MuMain does not send it.
    LeaveStore {
        keeper: ObjectId,
        name: Name,
    },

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
    Guild(GuildAction),
    Helper(crate::HelperRequest),

    /// Any other packet, plain and whole. Plugins can claim these by their code.
    Other {
        code: PacketCode,
        packet: Vec<u8>,
    },
}

impl ClientMessage {
    /// The Enter button of Lugard's window, as MuMain sends it.
    pub fn enter_doppelganger() -> ClientMessage {
        ClientMessage::Other { code: PacketCode::ENTER_DOPPELGANGER, packet: vec![0xC1, 5, 0xBF, 0x0E, 0xFF] }
    }

    /// The answer to the question that an Armor of Guardsman asks. The server finds the castle and the ticket itself.
    pub fn enter_chaos_castle() -> ClientMessage {
        ClientMessage::Other {
            code: PacketCode::ENTER_CHAOS_CASTLE,
            packet: vec![0xC1, 6, 0xAF, 0x01, 0, 12],
        }
    }

    /// The Enter button of Jerint's window. Its last byte is a constant, not a ticket's slot.
    pub fn enter_fortress() -> ClientMessage {
        ClientMessage::Other { code: PacketCode::ENTER_FORTRESS, packet: vec![0xC1, 5, 0xF7, 0x01, 0x01] }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Login {
    pub account: Name,
    pub password: Password,
    /// See [`Dialect::of_version`](crate::Dialect::of_version).
    pub version: [u8; 5],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Logout {
    Quit = 0,
    ToCharacterList = 1,
    ToServerList = 2,
}

impl Logout {
    pub(crate) const ALL: [Logout; 3] = [Self::Quit, Self::ToCharacterList, Self::ToServerList];
}
