//! The rules of Devias, and the API that its plugins are written against.
//!
//! A [`World`] is a deterministic state machine. It has no sockets, database, clock or threads: a [`Channel`](host::Channel)
//! feeds it inputs and the time, and collects messages and [`Checkpoint`](host::Checkpoint)s. Plugins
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

// The layers. Each uses only those before it, and `tests/layers.rs` says so.
mod kernel;

mod data;

mod ledger;

mod space;

mod actors;

mod features;

mod plugins;

mod screens;

mod games;

mod step;

mod loading;

mod api;

pub mod testkit;

pub use actors::{Audience, ChannelMessage, Chat, Event, Killer, Leaving, Npc, Online, Player};
pub use api::{
    buffs, characters, drops, guilds, helper, host, items, maps, mini_games, monsters, panels,
    personal_stores, rates, saving, shops, stats, watching,
};
pub use data::games::Schedule;
pub use data::quests::QuestLog;
pub use data::rules::{PvpRules, Rules};
pub use data::stand_ins::StandIn;
pub use data::supply::{Need, Supply};
pub use data::{GameData, PluginData};
/// The message types, and the game's ids and coordinates.
pub use devias_protocol as protocol;
/// The reader of the files that admins edit.
#[doc(inline)]
pub use devias_seed as seed;
pub use features::channel_messages::NotSent;
pub use features::npcs::Talk;
pub use features::vetoes::Attempt;
/// Dates and times.
pub use jiff;
pub use kernel::texts::{AsWords, Language, MacroArgument, Text, Texts, Thousands, ToText};
pub use kernel::{
    AccountId, Calendar, ChannelId, CharacterId, InstanceId, ItemId, Moment, MonsterId, PartyId, PlayerId,
    Role, SessionId,
};
pub use ledger::{Ranking, Topic};
pub use loading::{GameSource, LoadError};
pub use plugins::{
    Argument, Arguments, Command, CommandError, Game, Plugin, PluginError, Registry, Trouble, World,
};
/// The traits of the world's random number generator.
pub use rand;
pub use seed::Chance;
