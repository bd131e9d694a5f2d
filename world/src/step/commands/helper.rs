//! The command and the saved states of the MU Helper.

use crate::features::helper::{HuntReport, SavedHelperSettings};
use crate::plugins::{Command, PluginError, Registry};
use crate::step::logins;
use crate::text;

/// Registers `/offlevel`, and all else that the Helper needs.
pub(super) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<SavedHelperSettings>()?;
    registry.saved_state::<HuntReport>()?;
    let offlevel = Command::new("offlevel", text!("helper.help_offlevel"));
    registry.core_command(offlevel, |cx, player, _| Ok(logins::hunt_offline(cx, player)?))
}
