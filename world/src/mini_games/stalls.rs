//! What games do while the store is slow. Players are told nothing that is not saved, so they play blind meanwhile.
//! No clock runs against them then, and a stake that they lose blind comes back.

use crate::mini_games::Sessions;
use std::time::Duration;

use super::SessionId;
use crate::{PlayerId, World, text};

/// A shorter wait is ordinary lag.
pub(crate) const NOTICEABLE: Duration = Duration::from_secs(1);
/// Monsters do not wait, so after this long the game is no longer fair.
const INTOLERABLE: Duration = Duration::from_secs(10);

impl World {
    fn time_held(&self, id: PlayerId) -> Duration {
        let since = self.players.connection_of(id).and_then(|connection| self.outbox.held_since(connection));
        since.map_or(Duration::ZERO, |since| self.time_since(since))
    }

    /// Whether the player has seen nothing for a second or more, because the store is slow. A game that keeps its own
    /// time should stand still meanwhile. Deadlines of sessions and tables do so by themselves.
    pub fn is_waiting_for_store(&self, id: PlayerId) -> bool {
        self.time_held(id) >= NOTICEABLE
    }

    /// The longest that any member has been waiting.
    fn stall_of(&self, id: SessionId) -> Duration {
        let members =
            self.features.get::<Sessions>().get(id).into_iter().flat_map(|session| &session.members);
        members.map(|member| self.time_held(member.player)).max().unwrap_or_default()
    }

    pub(super) fn is_stalled(&self, id: SessionId) -> bool {
        self.stall_of(id) >= NOTICEABLE
    }

    /// Calls the session off if it is still undecided after a long stall. Returns whether it did.
    pub(super) fn cancel_if_stalled_for_long(&mut self, id: SessionId) -> bool {
        let Some(session) = self.features.get::<Sessions>().get(id).filter(|session| !session.decided) else {
            return false;
        };
        let is_hopeless = self.stall_of(id) >= INTOLERABLE;
        if is_hopeless {
            self.announce_to_members(id, text!("core.event_stalled", game = session.definition().name));
            self.cancel_session(id);
        }
        is_hopeless
    }
}
