//! Characters, and players: characters who are in the world.

use devias_protocol::{Name, Standing, Zen};

use crate::features::saved_state::StateError;
use crate::features::{experience, party, points, resets};
use crate::kernel::AccountId;
use crate::kernel::texts::Text;
use crate::plugins::World;

pub use crate::actors::Player;
pub use crate::data::classes::{Class, Classes};
pub use crate::features::experience::experience_for_level;
pub use crate::kernel::PlayerId;
pub use crate::ledger::Character;

/// # Players
impl World {
    /// What other players know an account by: the character that it plays, or its highest, or failing that its
    /// [guest name](AccountId::guest_name). It is never the login name. `None` if the channel does not hold the account.
    pub fn name_of(&self, id: AccountId) -> Option<Name> {
        self.cx.name_of(id)
    }

    /// The account's character, if it is in the world.
    pub fn player_of(&self, account: AccountId) -> Option<PlayerId> {
        self.cx.player_of(account)
    }

    /// Without regard to letter case.
    pub fn player_called(&self, name: Name) -> Option<PlayerId> {
        self.cx.player_called(name)
    }

    /// One step for each murder that is not yet wholly served.
    pub fn standing(&self, id: PlayerId) -> Standing {
        self.cx.standing(id)
    }

    /// Past the warning: fair game for players and guards, and barred from events.
    pub fn is_outlaw(&self, id: PlayerId) -> bool {
        self.cx.is_outlaw(id)
    }

    /// Fills a living player's life.
    pub fn heal(&mut self, id: PlayerId) {
        self.cx.heal(id);
    }

    /// The player's party with its leader first, or just the player.
    pub fn party_of(&self, id: PlayerId) -> Vec<PlayerId> {
        party::party_of(&self.cx, id)
    }

    /// Grants this much experience times the server's rate, with any levels that it brings.
    pub fn give_experience(&mut self, id: PlayerId, amount: u32) {
        experience::give_experience(&mut self.cx, id, amount);
    }

    /// What [`give_experience`](Self::give_experience) would really add: the amount at the server's rate, but no more
    /// than the player lacks for the highest level. Show this figure to the player.
    pub fn experience_gain(&self, id: PlayerId, amount: u32) -> u32 {
        experience::experience_gain(&self.cx, id, amount)
    }

    /// Returns how often the player's character has [started over](Self::start_over).
    pub fn resets(&self, id: PlayerId) -> Result<u16, StateError> {
        resets::resets(&self.cx, id)
    }

    /// For a fee, makes a character level 1 at its class's home, with its class's attributes, and `points` and its
    /// quests' to spend. It counts as one of its [`resets`](Self::resets).
    /// It keeps its items, but must wear none. All of it happens, and is saved before it is shown, or none of it does.
    pub fn start_over(&mut self, id: PlayerId, points: u32, fee: Zen) -> Result<(), Text> {
        points::start_over(&mut self.cx, id, points, fee)
    }
}
