//! Guilds, friends and letters belong to the database, and not to any channel.
//!
//! A channel asks for a change with a request in its next checkpoint. The store decides it, and the reply to that
//! checkpoint has the answer. What came of all channels' requests reaches each channel as an update. Each of these types
//! has its own fields for each feature, and `step/social.rs` passes them on.

use serde::{Deserialize, Serialize};

use super::guilds::{GuildAnswer, GuildRequest, GuildUpdate};
use super::messenger::{MessengerChanges, MessengerRefusal};
use super::server_state::ChangeNumber;
use crate::kernel::CharacterId;

/// What a checkpoint asks the store to decide.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SocialRequests {
    /// The changes to guilds, which are decided in this order.
    pub guilds: Vec<GuildRequest>,
    /// The changes to friends and letters.
    pub messenger: MessengerChanges,
}

impl SocialRequests {
    /// Returns whether there is nothing to decide.
    pub fn is_empty(&self) -> bool {
        *self == SocialRequests::default()
    }
}

/// What the store has decided. Each list has one answer for each request of its kind, in the same order.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SocialAnswers {
    /// The answers about guilds.
    pub guilds: Vec<GuildAnswer>,
    /// The answers to the changes to friends and letters.
    pub messenger: Vec<Result<(), MessengerRefusal>>,
}

/// What brings a channel's copies up to date. It has the present state of what changed, and not the steps that led there.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SocialUpdate {
    /// The last change that it covers.
    pub up_to: ChangeNumber,
    /// Whether it has all that the channel keeps a copy of, so that anything else is gone.
    pub is_complete: bool,
    /// The guilds that have changed.
    pub guilds: GuildUpdate,
    /// The characters whose friends or letters have changed. If the update is complete, anyone's may have.
    pub messengers: Vec<CharacterId>,
}

/// The part of a checkpoint's reply that is about its [`SocialRequests`] and its deleted characters.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct SocialReply {
    /// The answers, which are the same if the checkpoint is written again.
    pub answers: SocialAnswers,
    /// All that the channel had not seen, which includes what its own requests did. `None` if nothing has changed.
    pub update: Option<SocialUpdate>,
}
