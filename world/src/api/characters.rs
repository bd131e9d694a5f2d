//! Characters, and players: characters who are in the world.
//!
//! A [`Character`] is what is saved. A [`Player`] is a character from its login to its logout, and a [`PlayerId`] is
//! valid only for that time. Find a player with [`player`](crate::World::player),
//! [`player_of`](crate::World::player_of) or [`player_called`](crate::World::player_called), and ask about it with
//! [`name_of`](crate::World::name_of), [`party_of`](crate::World::party_of), [`standing`](crate::World::standing) and
//! [`is_outlaw`](crate::World::is_outlaw). Reward it with [`heal`](crate::World::heal) and
//! [`give_experience`](crate::World::give_experience). Resets are made by [`start_over`](crate::World::start_over) and
//! counted by [`resets`](crate::World::resets).

use devias_protocol::{Name, Standing, Zen};

use crate::data::items::Belongings;
use crate::features::saved_state::StateError;
use crate::features::{experience, master_tree, party, points, resets};
use crate::kernel::AccountId;
use crate::kernel::texts::Text;
use crate::plugins::World;

pub use crate::actors::Player;
pub use crate::data::classes::{Class, Classes};
pub use crate::data::experience::{experience_for_level, experience_for_master_level};
pub use crate::data::master::{MasterRules, Mastery};
pub use crate::kernel::PlayerId;
pub use crate::ledger::Character;

/// # Players
impl World {
    /// Returns the name by which other players know an account. That is the name of the character that it is playing,
    /// or else the display name that it has chosen on the site, or else the name of its highest character, or else its
    /// [guest name](AccountId::guest_name). It is never the login name.
    /// Returns `None` if the channel does not hold the account.
    pub fn name_of(&self, id: AccountId) -> Option<Name> {
        self.cx.name_of(id)
    }

    /// Returns the player that the account is playing, or `None` if none of its characters is in the world.
    pub fn player_of(&self, account: AccountId) -> Option<PlayerId> {
        self.cx.player_of(account)
    }

    /// Returns an account's characters with their items, whether or not they are in the world. The one that is being
    /// played comes first, and then the highest. The list is empty if the channel does not hold the account.
    pub fn characters_of(&self, account: AccountId) -> Vec<(&Character, &Belongings)> {
        self.cx.characters_of(account)
    }

    /// Finds a player by its character's name, ignoring letter case. Returns `None` if no such character is in the
    /// world.
    pub fn player_called(&self, name: Name) -> Option<PlayerId> {
        self.cx.player_called(name)
    }

    /// Returns the player's standing as a killer of players. It is one step worse for each murder whose sentence is not
    /// yet fully served.
    pub fn standing(&self, id: PlayerId) -> Standing {
        self.cx.standing(id)
    }

    /// Returns whether the player's standing is worse than a warning. Players and guards may attack an outlaw without
    /// blame, and it cannot enter events.
    pub fn is_outlaw(&self, id: PlayerId) -> bool {
        self.cx.is_outlaw(id)
    }

    /// Restores all of a player's life. It does nothing for a dead player.
    pub fn heal(&mut self, id: PlayerId) {
        self.cx.heal(id);
    }

    /// Returns the members of the player's party, with the leader first. The list holds only the player if it has no
    /// party, and is empty if the player has left.
    pub fn party_of(&self, id: PlayerId) -> Vec<PlayerId> {
        party::party_of(&self.cx, id)
    }

    /// Gives the player `amount` times its [rate](Self::rates_of) of experience, and any levels that this brings. A third
    /// class at level 400 gets master experience and master levels instead.
    pub fn give_experience(&mut self, id: PlayerId, amount: u32) {
        experience::give_experience(&mut self.cx, id, amount);
    }

    /// Returns what [`give_experience`](Self::give_experience) would really add: the amount at the player's rate, but
    /// no more than the player needs for the highest level. Show this figure to the player.
    pub fn experience_gain(&self, id: PlayerId, amount: u32) -> u32 {
        experience::experience_gain(&self.cx, id, amount)
    }

    /// Sets the player's master level, but no higher than the data allows. The points follow, as
    /// [`Mastery::set_level`] says. Fails if the player has left or is not of a third class.
    pub fn set_master_level(&mut self, id: PlayerId, level: u16) -> Result<(), Text> {
        master_tree::set_master_level(&mut self.cx, id, level)
    }

    /// Empties the player's master tree for free, and gives it the points back. Fails if the player has left or is not
    /// of a third class.
    pub fn unlearn_master_tree(&mut self, id: PlayerId) -> Result<(), Text> {
        master_tree::check_master(&self.cx, id)?;
        master_tree::change_mastery(&mut self.cx, id, Mastery::unlearn);
        Ok(())
    }

    /// Returns how often the player's character has [started over](Self::start_over). Fails if the player has left, or
    /// if the saved count cannot be read.
    pub fn resets(&self, id: PlayerId) -> Result<u16, StateError> {
        resets::resets(&self.cx, id)
    }

    /// Resets a character for a fee, and adds one to its [`resets`](Self::resets). The character returns to level 1, to
    /// its class's home and to its class's starting attributes. It keeps its items. It gets `points` to spend, plus the
    /// points that its quests gave. It keeps its master levels unless [`MasterRules::kept_by_resets`] is off.
    ///
    /// Either all of this happens, and is saved before the player sees it, or nothing does. It fails if the player
    /// wears an item, cannot pay, is in a mini-game, or is dead, asleep, busy or between maps. The error is the text to
    /// show the player.
    pub fn start_over(&mut self, id: PlayerId, points: u32, fee: Zen) -> Result<(), Text> {
        let resets = self.resets(id)?.saturating_add(1);
        self.start_over_with_resets(id, points, fee, resets)
    }

    /// Works like [`start_over`](Self::start_over), but leaves the character with this number of resets. A grand reset
    /// uses it to take resets away.
    pub fn start_over_with_resets(
        &mut self,
        id: PlayerId,
        points: u32,
        fee: Zen,
        resets: u16,
    ) -> Result<(), Text> {
        points::start_over(&mut self.cx, id, points, fee, resets)
    }
}
