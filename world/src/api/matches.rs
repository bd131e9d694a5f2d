//! Sessions whose members are accounts and whose state is saved, games for one, and the teams and stakes of any session.

use std::sync::Arc;

use jiff::Timestamp;

use crate::data::GameData;
use crate::data::games::MiniGameDefinition;
use crate::features::outlaws::{Hostility, Team};
use crate::features::saved_state::StateError;
use crate::games::{self, EntryRefusal, Match, SavedGame};
use crate::kernel::texts::Text;
use crate::kernel::{AccountId, Currency, SessionId};
use crate::plugins::{MiniGameRules, PluginError, Registry, SavedGameKind, World};
use crate::seed::Record;

impl Registry {
    /// As [`mini_game_kind`](Self::mini_game_kind), for a game whose members are accounts and which resumes after a
    /// restart from its state `G`. Open its sessions with [`World::open_match`].
    pub fn resumable_kind<G: SavedGame, R: MiniGameRules>(
        &mut self,
        kind: &'static str,
        read: impl Fn(&Record, &MiniGameDefinition, &GameData) -> R + Send + Sync + 'static,
    ) -> Result<(), PluginError> {
        self.saved_state::<G>()?;
        self.saved_games
            .insert(G::KEY, self.own(Box::new(SavedGameKind { kind, restore: games::restore::<G> })));
        self.mini_game_kind(kind, read)
    }
}

/// # Mini-games that resume
impl World {
    /// Opens a session with this state, and returns a copy to change. The opener is admitted first, and pays its stake.
    /// Without an opener no entry rule is checked.
    ///
    /// Such a session goes on without members, until the game [ends](Self::end_session) it.
    ///
    /// # Panics
    /// If the definition's kind was not [registered](Registry::resumable_kind) with this type of state.
    pub fn open_match<G: SavedGame>(
        &mut self,
        definition: &Arc<MiniGameDefinition>,
        opener: Option<AccountId>,
        game: G,
    ) -> Result<Match<G>, EntryRefusal> {
        games::open_match(&mut self.cx, definition, opener, game)
    }

    /// Admits an account to a session that resumes, and takes its stake. The channel then holds the account, so its
    /// purse and its saved state are there even while it is away.
    pub fn join_match(&mut self, id: SessionId, account: AccountId) -> Result<(), EntryRefusal> {
        games::join_match(&mut self.cx, id, account)
    }

    /// What [`join_match`](Self::join_match) would say.
    pub fn check_joining(&self, id: SessionId, account: AccountId) -> Result<(), EntryRefusal> {
        games::check_joining(&self.cx, id, account)
    }

    /// All running matches of this game, the oldest first.
    pub fn matches<G: SavedGame>(&self) -> impl Iterator<Item = &Match<G>> {
        games::matches(&self.cx)
    }

    /// The match of this game of which the account is a member.
    pub fn match_of<G: SavedGame>(&self, account: AccountId) -> Option<&Match<G>> {
        games::match_of(&self.cx, account)
    }

    /// A copy to change. It is refused until all members are loaded, which after a restart takes a moment.
    pub fn copy_match<G: SavedGame>(&self, id: SessionId) -> Result<Match<G>, Text> {
        games::copy_match(&self.cx, id)
    }

    /// Saves the state with all else that this step changes, and tells nobody anything until it is written.
    ///
    /// # Panics
    /// If the match was saved or ended since this copy was taken, or its game cannot be written as JSON. The channel
    /// then returns to its last checkpoint, so nothing is paid twice.
    pub fn save_match<G: SavedGame>(&mut self, copy: Match<G>) {
        games::save_match(&mut self.cx, copy);
    }
}

/// # Mini-games for one
impl World {
    /// Lets an account play once at a game [without sessions](Registry::plain_kind). It spends the ticket and the fee, and
    /// starts the cooldown.
    pub fn admit(&mut self, account: AccountId, definition: &MiniGameDefinition) -> Result<(), EntryRefusal> {
        games::admit(&mut self.cx, account, definition)
    }

    /// What [`admit`](Self::admit) would say, or [`open_match`](Self::open_match) of this opener.
    pub fn check_admission(
        &self,
        account: AccountId,
        definition: &MiniGameDefinition,
    ) -> Result<(), EntryRefusal> {
        games::check_admission(&self.cx, account, definition)
    }
}

/// # Teams and stakes of mini-games
impl World {
    /// Puts a member into a team, or into none.
    pub fn set_team(&mut self, id: SessionId, account: AccountId, team: Option<Team>) {
        games::set_team(&mut self.cx, id, account, team);
    }

    /// The member's team, if it has one.
    pub fn team_of(&self, id: SessionId, account: AccountId) -> Option<Team> {
        games::team_of(&self.cx, id, account)
    }

    /// Says which members may strike each other on the session's [venue](Self::venue_of), or anywhere if it has none.
    ///
    /// Between members this replaces the server's rules on fights between players, and a kill makes no outlaw. Safe zones
    /// and vetoes still hold.
    pub fn set_hostility(&mut self, id: SessionId, hostility: Hostility) {
        games::set_hostility(&mut self.cx, id, hostility);
    }

    /// Takes a member out of a session, and spends its stake.
    pub fn leave_match(&mut self, id: SessionId, account: AccountId) {
        games::leave_match(&mut self.cx, id, account);
    }

    /// Takes a member out of a session, and gives its stake back.
    pub fn withdraw(&mut self, id: SessionId, account: AccountId) {
        games::withdraw(&mut self.cx, id, account);
    }

    /// From now on, a stake that is spent in this session starts no cooldown.
    pub fn waive_cooldown(&mut self, id: SessionId) {
        games::waive_cooldown(&mut self.cx, id);
    }

    /// Starts an account's cooldown for a kind of game as of this time. Spending a stake does so by itself.
    pub fn start_cooldown(
        &mut self,
        account: AccountId,
        kind: &str,
        began: Timestamp,
    ) -> Result<(), StateError> {
        games::start_cooldown(&mut self.cx, account, kind, began)
    }

    /// What the purses of all the account's sessions hold, its own stakes among it.
    pub fn at_stake(&self, currency: Currency, account: AccountId) -> u64 {
        games::at_stake(&self.cx, currency, account)
    }
}
