//! Buffs, and lasting contributions to a player's stats.
//!
//! A buff is a row of `buffs.csv`. It has a length, clients may show it, and death ends it. Read its name with the
//! parser [`GameData::buffs`](crate::GameData::buffs), and pass the [`BuffKind`] to
//! [`give_buff`](crate::World::give_buff). For something that stays while the player is in the world, use
//! [`set_stat_boosts`](crate::World::set_stat_boosts).

use std::time::Duration;

use crate::features::buffs;
use crate::kernel::PlayerId;
use crate::plugins::World;

pub use crate::data::buffs::BuffKind;
pub use crate::data::stats::StatBoost;

/// # Buffs and stats
impl World {
    /// Gives a player a buff, which lasts for `length` or else as long as `buffs.csv` says, and at most for a day. Its
    /// formulas read the player's own stats. It replaces a buff of the same family or picture, unless that is the same
    /// buff and stronger. Nobody resists it, and it deals no damage.
    ///
    /// Returns whether the player has the buff afterwards. A player who is dead or has left gets none.
    pub fn give_buff(&mut self, id: PlayerId, buff: &BuffKind, length: Option<Duration>) -> bool {
        buffs::give_buff(&mut self.cx, id, buff, length)
    }

    /// Returns how much longer the player has this buff, or one that it would replace. Returns `None` if it has none.
    pub fn buff_time_left(&self, id: PlayerId, buff: &BuffKind) -> Option<Duration> {
        buffs::buff_time_left(&self.cx, id, buff)
    }

    /// Ends this buff, if the player has it.
    pub fn end_buff(&mut self, id: PlayerId, buff: &BuffKind) {
        buffs::end_buff(&mut self.cx, id, buff);
    }

    /// Sets what one `source`, such as `"fishing.rod"`, contributes to a player's stats, in place of what it contributed
    /// before. An empty list ends the contribution, and the same list again costs almost nothing.
    ///
    /// Boosts outlast death, travel and resets, but are not saved. Set them at [`Event::Entered`](crate::Event::Entered),
    /// and again at [`Event::Reloaded`](crate::Event::Reloaded), since a change to `stats.csv` ends them.
    pub fn set_stat_boosts(&mut self, id: PlayerId, source: &'static str, boosts: &[StatBoost]) {
        buffs::set_stat_boosts(&mut self.cx, id, source, boosts);
    }
}
