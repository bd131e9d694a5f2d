//! Accounts, players and monsters, what they carry, and what they see.
//!
//! This layer and those below it make up the [`Ctx`] that every feature is given.

mod accounts;
mod activity;
mod bag;
mod buffs;
mod channels;
mod chat;
mod combatant;
mod context;
mod drop;
mod effects;
mod figures;
mod guild_events;
mod hero;
mod holding;
mod hunt_ending;
mod item_moves;
mod looks;
mod march;
mod mastery;
mod messages;
mod monster;
mod notices;
mod places;
mod player;
mod sight;
mod steps;
mod team;
mod vault;
mod zen;

pub(crate) use accounts::{Account, Accounts, Connection, DeletionCode, Keeper, Stage};
pub(crate) use activity::{Action, OpenStore, TradeSide, Window};
pub use bag::{BagChange, BagError};
pub(crate) use buffs::{Buff, Buffs, Source};
pub use channels::{ChannelMessage, Online};
pub use chat::{Audience, Chat};
pub(crate) use combatant::Combatant;
pub(crate) use context::Ctx;
pub(crate) use drop::GroundDrop;
pub(crate) use effects::Effects;
pub use guild_events::GuildEvent;
pub(crate) use hero::Hero;
pub use hunt_ending::HuntEnding;
pub use march::March;
pub use monster::{Monster, SpecialAttack, Stun, Temper};
pub(crate) use notices::Notice;
pub use notices::{Event, Killer, Leaving, Npc, SessionEvent};
pub use player::Player;
pub(crate) use player::{Players, Presence};
pub(crate) use steps::LENIENCY;
pub use team::Team;
pub(crate) use vault::{Lock, Vault};
