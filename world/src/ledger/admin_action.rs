//! A line in the log of admins' actions.

use serde::{Deserialize, Serialize};

/// What an admin or a game master did.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminAction {
    /// The name of the account or character that acted.
    pub actor: String,
    /// What was done, as one line of text.
    pub action: String,
    /// An optional key that prevents repeats. The store keeps only the first line with each key.
    pub key: Option<String>,
}

impl AdminAction {
    const LONGEST: usize = 300;

    /// Creates a log line without a key. The action is made into one line of at most 300 characters.
    pub fn new(actor: impl ToString, action: impl AsRef<str>) -> AdminAction {
        let plain = |letter: char| if letter.is_control() { ' ' } else { letter };
        let action = action.as_ref().chars().take(Self::LONGEST).map(plain).collect();
        AdminAction { actor: actor.to_string(), action, key: None }
    }

    /// Writes the action to the server's own log.
    pub fn trace(&self) {
        let AdminAction { actor, action, .. } = self;
        tracing::info!(actor, "{actor} did this: {action}");
    }
}
