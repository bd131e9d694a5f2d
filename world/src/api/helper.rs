//! The MU Helper, and the characters that hunt with it while their players are offline.
//!
//! Refuse either with [`Attempt::StartHelper`](crate::Attempt::StartHelper) and
//! [`Attempt::HuntOffline`](crate::Attempt::HuntOffline). Between [`Event::HuntBegan`](crate::Event::HuntBegan) and
//! [`Event::HuntEnded`](crate::Event::HuntEnded), a hunter [is away](crate::Player::is_away), but meets the same vetoes
//! and causes the same events as any player.

use crate::features::helper;
use crate::kernel::PlayerId;
use crate::plugins::World;

pub use crate::actors::HuntEnding;
pub use crate::data::helper::HelperRules;
pub use crate::features::helper::{OfflineHunt, SavedHelperSettings};

/// # The MU Helper
impl World {
    /// Returns whether the player pays for a running Helper, online or offline.
    pub fn is_helper_running(&self, id: PlayerId) -> bool {
        helper::is_running(&self.cx, id)
    }

    /// Stops the player's Helper, if it runs. An offline hunter leaves the world after this step.
    pub fn stop_helper(&mut self, id: PlayerId) {
        helper::stop(&mut self.cx, id, HuntEnding::Stopped);
    }

    /// Returns the characters that hunt offline on this channel. [`players`](Self::players) leaves them out.
    pub fn offline_hunters(&self) -> impl ExactSizeIterator<Item = PlayerId> {
        helper::hunters(&self.cx)
    }

    /// Returns how the player's offline hunt has gone so far, or `None` if it is not on one.
    pub fn offline_hunt(&self, id: PlayerId) -> Option<OfflineHunt> {
        helper::offline_hunt(&self.cx, id)
    }
}
