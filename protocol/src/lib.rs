//! The MU Online Season 6 Episode 3 protocol, in the dialects of the original 1.04d client and of MuMain.
//!
//! [`Codec`] turns a TCP stream into plain packets and back. [`ClientMessage`] and [`ServerMessage`] are what
//! those packets mean. The crate knows none of the game's rules.

mod appearance;
mod castle;
mod client;
mod code_page;
mod connect;
mod duel;
#[cfg(feature = "seed")]
mod fields;
mod gens;
mod guild;
mod helper;
mod ids;
mod item;
mod item_options;
mod pet;
mod place;
mod private_text;
mod room;
mod server;
mod side_quest;
mod siege_battle;
mod skill;
mod store_title;
mod temple;
mod text;
mod vault;
mod war;
mod wire;

pub use appearance::{Appearance, Worn};
pub use castle::{
    CastleNews, CastleRefusal, CastleRequest, CastleStatus, ContenderRow, Finances, Levy, Registered,
    SideRow, SignRefusal, StructureId, StructureRow, Tax, TrialsVisitor, Upgrade, WallTime, Withdrawn,
};
pub use client::messenger::{Draft, MessengerRequest, Pose};
pub use client::{ClientMessage, GuildAction, Login, Logout};
pub use code_page::CodePage;
pub use connect::{ConnectReply, ConnectRequest, PLAIN_PORTS, ServerLoad};
pub use duel::{Duel, DuelRequest, DuelRoom, DuelStart, Duellist, WatchRefusal};
pub use gens::{
    Family, GensJoinRefusal, GensLeaveResult, GensNews, GensRequest, GensRewardResult, GensStanding,
};
pub use guild::{Appointment, Emblem, GuildId, GuildRank, GuildRelation, Treaty};
pub use helper::{Crowd, ExtraSkill, Gathering, HelperNews, HelperPlan, HelperRequest, HelperSettings};
pub use ids::{Attribute, ClassId, GroundId, MonsterKind, NpcWindow, ObjectId, QuestId, Standing, Zen};
pub use item::{ItemKind, ItemView, Slot, Storage};
pub use item_options::{Ancient, Harmony, SeedSphere, Sockets};
pub use pet::PetPlace;
pub use place::{Direction, GateId, MapId, Rect, TerrainFlags, Tile};
pub use private_text::PrivateText;
pub use room::{ROOM_PORT, RoomMember, RoomReply, RoomRequest, Ticket};
pub use server::*;
pub use side_quest::{QuestPrize, QuestSheet, QuestStep, QuestTask, SideQuestNews, SideQuestRequest};
pub use siege_battle::{BattleRequest, Catapult, CrownHold, SiegeBattle, SiegeOrder, SwitchHolder};
pub use skill::{Aim, BuffId, Casting, RavenOrder, SkillId};
pub use store_title::StoreTitle;
pub use temple::{
    Temple, TempleEntry, TemplePhase, TempleRequest, TempleRow, TempleSkill, TempleState, TempleTeam,
};
pub use text::{ChatLine, Name, Password};
pub use vault::{Pin, VaultLock};
pub use war::{Declaration, War, WarAnswer, WarKind, WarResult};
pub use wire::{Codec, Malformed, PacketCode, WireError, packets};

/// Which of the two clients is at the other end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, serde::Serialize, serde::Deserialize)]
pub enum Dialect {
    /// The original English client, 1.04d. Everything up to the login is the same for both.
    #[default]
    Classic,
    /// MuMain, which widens or rearranges about twenty packets.
    Extended,
}

impl Dialect {
    pub const ALL: [Dialect; 2] = [Dialect::Classic, Dialect::Extended];

    /// The version that this client logs in with.
    pub const fn version(self) -> [u8; 5] {
        match self {
            Dialect::Classic => *b"10404",
            Dialect::Extended => *b"20404",
        }
    }

    pub fn of_version(version: [u8; 5]) -> Option<Dialect> {
        Dialect::ALL.into_iter().find(|dialect| dialect.version() == version)
    }

    /// The format of this client on a server whose classic clients use `code_page`. MuMain always uses UTF-8.
    pub const fn with_code_page(self, code_page: CodePage) -> PacketFormat {
        match self {
            Dialect::Classic => PacketFormat { dialect: self, code_page },
            Dialect::Extended => PacketFormat { dialect: self, code_page: CodePage::UTF_8 },
        }
    }
}

/// All that decides the bytes of a message. A [`Dialect`] alone stands for its format with the default code page.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PacketFormat {
    dialect: Dialect,
    code_page: CodePage,
}

impl From<Dialect> for PacketFormat {
    fn from(dialect: Dialect) -> PacketFormat {
        dialect.with_code_page(CodePage::default())
    }
}
