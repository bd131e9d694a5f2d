//! Lines for the log of admins' actions. Each is saved in the checkpoint of the step that it describes.

use serde::{Deserialize, Serialize};

use crate::World;
use crate::feature_state::FeatureState;
use crate::saving::Checkpoint;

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

/// The lines for the next checkpoint.
#[derive(Default)]
pub(crate) struct AdminLog(Vec<AdminAction>);

impl FeatureState for AdminLog {
    fn has_changes(&self) -> bool {
        !self.0.is_empty()
    }

    fn add_changes_to(&mut self, checkpoint: &mut Checkpoint) {
        checkpoint.admin_actions.append(&mut self.0);
    }
}

impl World {
    /// Saves the line in one transaction with all else that this step changes, and asks for that to be done at once.
    pub(crate) fn log_admin_action(&mut self, action: AdminAction) {
        self.log_with_next_checkpoint(action);
        self.saving.hurry();
    }

    pub(crate) fn log_with_next_checkpoint(&mut self, action: AdminAction) {
        action.trace();
        self.features.get_mut::<AdminLog>().0.push(action);
    }
}
