//! Contests, such as duels and guild wars: the challenge, the sides, the fallen and the spectators.

use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{Direction, ObjectId, Tile};

use crate::data::games::MiniGameDefinition;
use crate::features::outlaws;
use crate::games::{self, EntryRefusal};
use crate::kernel::texts::Text;
use crate::kernel::{PlayerId, SessionId};
use crate::plugins::{MiniGame, World};

/// # Contests
impl World {
    /// Notes that one player of the pair challenges the other to a kind of game. Send the question yourself. If it is
    /// not [taken](Self::take_challenge) within `time`, it is forgotten and `on_timeout` runs.
    ///
    /// Fails while the challenger has an open challenge, or the other has any question on its screen, such as an
    /// invitation to a party. The error is the text to show the challenger.
    pub fn challenge(
        &mut self,
        kind: &'static str,
        from_and_to: (PlayerId, PlayerId),
        time: Duration,
        on_timeout: impl FnOnce(&mut World) + Send + 'static,
    ) -> Result<(), Text> {
        games::challenge(&mut self.cx, kind, from_and_to, time, on_timeout)
    }

    /// Ends the open challenge of this kind to a player, and returns the challenger. Call it for a yes and for a no.
    /// Returns `None` if there is no such challenge, or if the challenger has left the world.
    pub fn take_challenge(&mut self, kind: &str, to: PlayerId) -> Option<PlayerId> {
        games::take_challenge(&mut self.cx, kind, to)
    }

    /// Checks one player against the entry rules of a [contest](crate::mini_games::MiniGameRules::is_contest).
    pub fn check_contestant(&self, id: PlayerId, game: &MiniGameDefinition) -> Result<(), EntryRefusal> {
        games::check_contestant(&self.cx, id, game)
    }

    /// Opens a contest, admits all its sides and takes their stakes, or else changes nothing. The first side is team 0,
    /// the next team 1, and so on. Nobody is moved: the game does that when it starts, at the end of the step.
    pub fn open_contest(
        &mut self,
        game: &Arc<MiniGameDefinition>,
        sides: &[&[PlayerId]],
    ) -> Result<SessionId, EntryRefusal> {
        games::open_contest(&mut self.cx, game, sides)
    }

    /// Fails as [`add_spectator`](Self::add_spectator) would, and changes nothing. Ask it before you take a price.
    pub fn check_spectator(&self, session: SessionId, id: PlayerId) -> Result<(), EntryRefusal> {
        games::check_spectator(&self.cx, session, id).map(drop)
    }

    /// Makes a player a [spectator](crate::Player::is_spectator) of a contest that has a map of its own, and moves it
    /// to the definition's `arrival_gate`. It is a member without a team or a stake, and no entry rule applies to it.
    pub fn add_spectator(&mut self, session: SessionId, id: PlayerId) -> Result<(), EntryRefusal> {
        games::add_spectator(&mut self.cx, session, id)
    }

    /// Lets a member stay in its session when it dies, and return on this tile of the venue. It holds until the member
    /// leaves, and does nothing in a session without a venue.
    pub fn set_respawn_place(&mut self, id: PlayerId, tile: Tile, facing: Direction) {
        games::set_respawn_place(&mut self.cx, id, tile, facing);
    }

    /// Brings a player back now as if it had died: restored, without buffs or a summon, and at its
    /// [respawn place](Self::set_respawn_place) or else in its map's town. The player may be alive.
    pub fn respawn(&mut self, id: PlayerId) {
        games::respawn(&mut self.cx, id);
    }

    /// Returns a session's game if it is of this type. It is `None` before the game has started, and while it is called.
    pub fn game<G: MiniGame>(&self, session: SessionId) -> Option<&G> {
        games::game(&self.cx, session)
    }

    /// Lets a command or a packet's handler change a session's game. Returns `None`, and does nothing, if
    /// [`game`](Self::game) would.
    pub fn change_game<G: MiniGame, T>(
        &mut self,
        session: SessionId,
        change: impl FnOnce(&mut G, &mut World) -> T,
    ) -> Option<T> {
        games::change_game(self, session, change)
    }

    /// Returns the other player whom a client means by an id, or `None` if that is nobody in the viewer's sight.
    pub fn player_seen_by(&self, viewer: PlayerId, object: ObjectId) -> Option<PlayerId> {
        self.cx.players.get(viewer)?;
        self.cx.seen_by(viewer, object)?.player().filter(|other| *other != viewer)
    }

    /// Returns whether the player has attacked another or been attacked so lately that self-defence still holds.
    pub fn is_in_self_defence(&self, id: PlayerId) -> bool {
        outlaws::is_in_self_defence(&self.cx, id)
    }

    /// Returns whether the killer would get a sentence for killing the victim now. It is false if either has left.
    pub fn would_be_murder(&self, killer: PlayerId, victim: PlayerId) -> bool {
        self.player(killer).and(self.player(victim)).is_some()
            && outlaws::would_be_murder(&self.cx, killer, victim)
    }
}
