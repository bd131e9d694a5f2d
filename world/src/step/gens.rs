//! Registering the Gens' saved states, stewards and admins' orders.

use crate::features::gens::{self, GensOrder, KillsToday, LastReward};
use crate::features::known_gens::Membership;
use crate::plugins::{PluginError, Registry};

/// Registers all of these.
pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.saved_state::<Membership>()?;
    registry.saved_state::<KillsToday>()?;
    registry.saved_state::<LastReward>()?;
    registry.on_talk(|world, player, npc| gens::open_dialogue(&mut world.cx, player, npc));
    registry.account_order(GensOrder::TOPIC, |world, account, details| {
        gens::obey_order(&mut world.cx, account, details)
    })
}
