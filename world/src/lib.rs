//! The rules of Devias, and the API that its plugins are written against.
//!
//! A [`World`] is a deterministic state machine. It has no sockets, database, clock or threads: a [`Channel`]
//! feeds it inputs and the time, and collects messages and [`Checkpoint`](saving::Checkpoint)s. Plugins
//! implement [`Plugin`] and act through the methods of [`World`]; [`testkit`] plays them without a server.
//!
//! ```
//! use devias_world::{Command, Event, Plugin, PluginError, Registry, Text};
//!
//! struct Greeter;
//!
//! impl Plugin for Greeter {
//!     fn name(&self) -> &'static str {
//!         "greeter"
//!     }
//!
//!     fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
//!         registry.on_event(|world, event| {
//!             if let Event::Entered(player) = *event {
//!                 world.tell(player, Text::plain("Welcome!"));
//!             }
//!         });
//!         registry.command(Command::new("who", Text::plain("counts the players")), |world, player, _| {
//!             world.tell(player, Text::plain(world.players().count()));
//!             Ok(())
//!         })
//!     }
//! }
//! ```
//!
//! | To | See |
//! |---|---|
//! | Add commands, hooks, NPCs and files | [`Registry`] |
//! | Run an event | [`mini_games`] |
//! | Read what admins edit | [`seed`] |
//! | Keep something, or hand out prizes | [`saving`], [`World::exchange`], [`World::deliver`] |
//! | Show something | [`text!`], [`panels`] |
//! | Test it | [`testkit`] |

#![warn(missing_docs)]

mod absent;
mod accounts;
mod budget;
mod buffs;
mod channel;
pub mod characters;
mod chat;
mod combat;
mod crafting;
mod data;
pub mod drops;
mod feature_state;
mod ids;
pub mod items;
pub mod maps;
pub mod mini_games;
pub mod monsters;
mod npcs;
mod orders;
mod outbox;
pub mod panels;
mod party;
mod plugins;
mod quests;
mod rates;
mod reload;
mod requests;
mod rules;
pub mod saving;
mod sizes;
mod skills;
pub mod stats;
pub mod testkit;
mod texts;
mod time;
mod trade;
mod wiring;
mod wording;
mod world;

pub use accounts::Role;
pub use channel::{Channel, ChannelSettings, Input, Urgency};
pub use characters::{Player, PlayerId};
pub use chat::{Argument, Arguments, Command, CommandError};
pub use data::{Game, GameData, GameSource, LoadError};
/// The message types, and the game's ids and coordinates.
pub use devias_protocol as protocol;
/// The reader of the files that admins edit.
#[doc(inline)]
pub use devias_seed as seed;
pub use ids::{AccountId, ChannelId, CharacterId, ConnectionId, DeliveryId, ItemId};
/// Dates and times.
pub use jiff;
pub use maps::InstanceId;
pub use mini_games::{Leaving, SessionId};
pub use monsters::MonsterId;
pub use npcs::{Npc, StandIn, Talk};
pub use orders::Order;
pub use outbox::{Output, SignInOffer};
pub use party::PartyId;
pub use plugins::{Attempt, Event, Plugin, PluginData, PluginError, Registry};
pub use quests::QuestLog;
/// The traits of the world's random number generator.
pub use rand;
pub use rules::{PvpRules, Rules};
pub use saving::Ranking;
pub use seed::Chance;
pub use texts::{AsWords, MacroArgument, Text, Texts, Thousands, ToText};
pub use time::{Calendar, Moment, Now, Schedule};
pub use wiring::{Need, Supply};
pub use world::World;
