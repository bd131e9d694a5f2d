//! The MU Online Season 6 Episode 3 protocol, in the dialects of the original 1.04d client and of MuMain.
//!
//! [`Codec`] turns a TCP stream into plain packets and back. [`ClientMessage`] and [`ServerMessage`] are what
//! those packets mean. The crate knows none of the game's rules.

mod appearance;
mod client;
mod connect;
mod ids;
mod item;
mod place;
mod server;
mod skill;
mod text;
mod wire;

pub use appearance::{Appearance, Worn};
pub use client::{ClientMessage, Login, Logout};
pub use connect::{ConnectReply, ConnectRequest, PLAIN_PORTS, ServerLoad};
pub use ids::{Attribute, ClassId, GroundId, MonsterKind, NpcWindow, ObjectId, QuestId, Standing, Zen};
pub use item::{ItemKind, ItemView, Slot, Storage};
pub use place::{Direction, GateId, MapId, Rect, TerrainFlags, Tile};
pub use server::*;
pub use skill::{Aim, BuffId, Casting, RavenOrder, SkillId};
pub use text::{ChatLine, Name, Password};
pub use wire::{Codec, Malformed, PacketCode, WireError, packets};

/// Which of the two clients is at the other end.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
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
}
