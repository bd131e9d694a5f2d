//! Watching a running game on its map.
//!
//! A game that returns a [`Scene`] from [`MiniGame::scene`](crate::mini_games::MiniGame::scene) is listed on the site's
//! page `/play/watch`. To show a game in a panel of your own, add its [`live_map`](World::live_map):
//!
//! ```
//! # use devias_world::panels::Panel;
//! # use devias_world::{SessionId, Text, World};
//! fn draw(world: &World, session: SessionId) -> Panel {
//!     let mut panel = Panel::new(Text::plain("The arena"));
//!     panel.parts.extend(world.live_map(session));
//!     panel
//! }
//! ```

use std::sync::Arc;

use crate::games;
use crate::kernel::{AccountId, Button, Part, SessionId};
use crate::plugins::World;

pub use crate::games::Watchable;
pub use crate::kernel::{Life, LiveMap, Mark, Member, Passage, Piece};
pub use crate::plugins::Scene;

/// # Watching
impl World {
    /// Returns a part that shows the session on its map. A page that has it is drawn again about twice a second, and
    /// less often if more than 100 pages watch. A game client gets a few lines in its place.
    ///
    /// Returns `None` if the session has ended, has no venue or no member who can be seen there, or if a member
    /// forbids watching. Hidden game masters and unseen traps are never in it.
    pub fn live_map(&self, id: SessionId) -> Option<Part> {
        games::live_map(&self.cx, id)
    }

    /// Returns the channel's running games that have a [`Scene`] and may be watched, the oldest first.
    pub fn watchable_games(&self) -> Arc<[Watchable]> {
        games::watchable_games(&self.cx)
    }

    /// Returns the button with which an account forbids others to watch its games, or allows it again.
    pub fn privacy_button(&self, account: AccountId) -> Button {
        games::privacy_button(&self.cx, account)
    }
}
