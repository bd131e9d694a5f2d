//! The definitions of mini-games.

mod definition;
mod reward;
mod schedule;
mod starts;
mod wave;

pub(crate) use definition::KindRules;
pub use definition::{Entry, MiniGameDefinition, Stake, Venue};
pub use reward::Reward;
pub use schedule::Schedule;
pub use starts::Start;
pub use wave::Wave;
