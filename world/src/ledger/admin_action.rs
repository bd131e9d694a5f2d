//! A line in the log of admins' actions.

use serde::{Deserialize, Serialize};

/// What an admin or a game master did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminAction {
    /// An account's or a character's name.
    pub actor: String,
    /// One line of text.
    pub action: String,
    /// The store keeps only the first line with each key.
    pub key: Option<String>,
}

impl AdminAction {
    const LONGEST: usize = 300;

    /// Makes the action one line of at most 300 characters.
    pub fn new(actor: impl ToString, action: impl AsRef<str>) -> AdminAction {
        let plain = |letter: char| if letter.is_control() { ' ' } else { letter };
        let action = action.as_ref().chars().take(Self::LONGEST).map(plain).collect();
        AdminAction { actor: actor.to_string(), action, key: None }
    }

    /// Writes it to the server's own log.
    pub fn trace(&self) {
        let AdminAction { actor, action, .. } = self;
        tracing::info!(actor, "{actor} did this: {action}");
    }
}
