//! News for readers outside the game.

use jiff::Timestamp;

use crate::kernel::texts::Text;

/// What a piece of published news is about. An owner chooses the topics of each webhook.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    /// An event is coming, or has opened.
    Events,
    /// A boss has arrived, or has been killed.
    Bosses,
    /// A raid has been planned, is coming, or has been cancelled.
    Raids,
}

/// Something that each channel may report, but that readers should hear of once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Occasion {
    /// What happens. It is the same on all channels.
    pub name: String,
    /// When it happens, by the game's calendar. The same name at a clearly different time is another occasion.
    pub at: Timestamp,
}

/// A piece of news whose checkpoint is written.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Publication {
    /// What it is about.
    pub topic: Topic,
    /// What to say.
    pub text: Text,
    /// If there is one, only the first report of it is passed on.
    pub occasion: Option<Occasion>,
    /// Whether it is true of all channels, so that readers need not be told where it comes from.
    pub is_for_all_channels: bool,
}
