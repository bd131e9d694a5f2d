//! The MU Helper, and characters that hunt by its settings without a client.
//!
//! While a player is online, its client does the playing and this feature only charges for it. Offline, [`plan_turn`]
//! takes the client's place. It only chooses requests, and the step loop answers them as it answers any player's.

mod fighting;
mod gathering;
mod hunts;
mod running;
mod support;
mod turn;

pub use hunts::OfflineHunt;
pub(crate) use hunts::{
    HuntReport, Hunts, begin_hunt, check_may_hunt, end_hunt, finish_hunt, hunter_called, hunters,
    offline_hunt,
};
pub use running::SavedHelperSettings;
pub(crate) use running::{Helpers, handle_request, is_running, note_event, stop, stop_forbidden};
pub(crate) use turn::{TURN, plan_turn};
