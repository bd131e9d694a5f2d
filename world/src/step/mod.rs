//! The step loop. It takes one input or timer, hands it to the feature or plugin that it is for, and then works through
//! the notices that this has caused.

mod absent;
mod account_orders;
mod budget;
mod channel;
mod checkpoints;
pub(crate) mod commands;
pub(crate) mod gens;
mod kicks;
pub(crate) mod logins;
mod notices;
mod orders;
mod relay;
mod reload;
mod requests;
mod social;
mod start;
pub(crate) mod talking;
mod throwing;
mod using;
pub(crate) mod vault;

pub use channel::{Channel, ChannelSettings, Input, Urgency};
pub(crate) use notices::handle_notices;
pub use orders::Order;
pub(crate) use reload::ask_for_reload;
