//! Games that an admin has closed until further notice.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::data::games::MiniGameDefinition;
use crate::features::saved_state::{self, SavedState};
use crate::ledger::{FeatureState, Owner};

/// The ids of the games that are closed on this channel.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Closures(BTreeSet<String>);

impl FeatureState for Closures {}

impl SavedState for Closures {
    const KEY: &str = "core.closed_games";
}

/// Reads what the channel has saved. It must run before any game opens.
pub(crate) fn load_closures(cx: &mut Ctx) {
    match saved_state::state::<Closures>(cx, Owner::Channel) {
        Ok(closures) => *cx.features.get_mut::<Closures>() = closures,
        Err(error) => tracing::error!("{error}"),
    }
}

/// Returns whether an admin has closed this game.
pub(crate) fn is_closed(cx: &Ctx, game: &MiniGameDefinition) -> bool {
    cx.features.get::<Closures>().0.contains(&game.id)
}

/// Closes a game, or lets it follow its schedule again. The step's messages wait until that is saved.
pub(super) fn set_closed(cx: &mut Ctx, game: &MiniGameDefinition, is_closed: bool) {
    let closures = cx.features.get_mut::<Closures>();
    if is_closed {
        closures.0.insert(game.id.clone());
    } else {
        closures.0.remove(&game.id);
    }
    let closures = closures.clone();
    if let Err(error) = saved_state::save_state(cx, Owner::Channel, &closures) {
        tracing::error!("{error}");
    }
    cx.confirm_when_saved();
}
