//! Members who could not follow through a portal, because they had lost their connection.

use std::collections::BTreeMap;

use devias_world::PlayerId;

/// The seconds of standby that each member has missed while it was away in an earlier zone. It has exactly that long
/// to follow on foot, so being away neither costs time nor gains any.
#[derive(Default)]
pub(super) struct Stragglers(BTreeMap<PlayerId, u32>);

impl Stragglers {
    /// Notes that a member has missed another second of a standby.
    pub fn miss_second(&mut self, member: PlayerId) {
        *self.0.entry(member).or_default() += 1;
    }

    /// Uses up one of a member's seconds. Returns false if it had none left.
    pub fn use_second(&mut self, member: PlayerId) -> bool {
        let Some(seconds) = self.0.get_mut(&member).filter(|seconds| **seconds > 0) else { return false };
        *seconds -= 1;
        true
    }

    /// Returns how many seconds a member has for following after the standby, or `None` if it has missed none.
    pub fn seconds_of(&self, member: PlayerId) -> Option<u32> {
        self.0.get(&member).copied()
    }

    /// Forgets a member that has caught up.
    pub fn forget(&mut self, member: PlayerId) {
        self.0.remove(&member);
    }

    /// Returns every member that has missed some standby and has not caught up.
    pub fn members(&self) -> Vec<PlayerId> {
        self.0.keys().copied().collect()
    }
}
