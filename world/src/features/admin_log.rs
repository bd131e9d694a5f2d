//! Lines for the log of admins' actions. Each is saved in the checkpoint of the step that it describes.

use crate::actors::Ctx;
use crate::ledger::{AdminAction, Checkpoint, FeatureState};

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

/// Saves the line in one transaction with everything else that this step changes, and asks for that to be done at once.
pub(crate) fn log_admin_action(cx: &mut Ctx, action: AdminAction) {
    log_with_next_checkpoint(cx, action);
    cx.saving.hurry();
}

/// Writes the line to the server's log now, and saves it with the next checkpoint without hurrying that.
pub(crate) fn log_with_next_checkpoint(cx: &mut Ctx, action: AdminAction) {
    action.trace();
    cx.features.get_mut::<AdminLog>().0.push(action);
}
