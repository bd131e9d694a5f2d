//! How an account's last game on each panel ended. It is saved, so it can still be read long after the notice has gone.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::showing;
use crate::actors::Ctx;
use crate::features::saved_state::{self, SavedState, StateError};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, Outcome, PanelId, Part, Tone};
use crate::ledger::Owner;

/// An outcome keeps at most this many lines.
const MOST_LINES: usize = 32;
/// For this long an outcome is plainly the answer to what the player has just done.
const NEW_FOR: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
struct SavedOutcome {
    at: Timestamp,
    tone: Tone,
    lines: Vec<Text>,
}

/// An account's outcomes, by the names of their panels.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Outcomes(BTreeMap<String, SavedOutcome>);

impl SavedState for Outcomes {
    const KEY: &str = "core.outcomes";
    const IS_DATED: bool = true;
}

/// See [`World::set_outcome`](crate::World::set_outcome).
pub(crate) fn set_outcome(
    cx: &mut Ctx,
    account: AccountId,
    panel: PanelId,
    tone: Tone,
    mut lines: Vec<Text>,
) {
    lines.truncate(MOST_LINES);
    let outcome = SavedOutcome { at: cx.calendar.instant(), tone, lines };
    // An outcome only tells of a game, so the game goes on even if it cannot be kept.
    match save(cx, account, panel, outcome) {
        Ok(()) => showing::redraw_for(cx, account),
        Err(StateError::NotHeld) => {}
        Err(error) => tracing::error!("{error}"),
    }
}

fn save(cx: &mut Ctx, account: AccountId, panel: PanelId, outcome: SavedOutcome) -> Result<(), StateError> {
    let owner = Owner::Account(account);
    let mut outcomes: Outcomes = saved_state::state(cx, owner)?;
    outcomes.0.insert(panel.0.into(), outcome);
    saved_state::save_state(cx, owner, &outcomes)
}

/// See [`World::outcome`](crate::World::outcome).
pub(crate) fn outcome(cx: &Ctx, account: AccountId, panel: PanelId) -> Option<Part> {
    let mut outcomes: Outcomes = saved_state::state(cx, Owner::Account(account)).ok()?;
    let SavedOutcome { at, tone, lines } = outcomes.0.remove(panel.0)?;
    Some(Part::Outcome(Outcome {
        lines,
        tone,
        at,
        local_time: Text::time(cx.calendar.zone().to_datetime(at)),
        is_new: cx.calendar.cooldown_left(Some(at), NEW_FOR).is_some(),
    }))
}
