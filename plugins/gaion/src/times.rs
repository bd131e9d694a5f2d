//! How long runs take: the whole server's best time in each fortress, and each character's own.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::mini_games::MiniGameDefinition;
use devias_world::protocol::Name;
use devias_world::saving::{Owner, SavedState};
use devias_world::{Moment, Role, SessionId, Text, World, text};
use serde::{Deserialize, Serialize};

/// The most names that are kept with a best time.
const MOST_NAMES: usize = 10;

/// A character's best times in seconds, by the id of the game.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct OwnTimes(BTreeMap<String, u64>);

impl SavedState for OwnTimes {
    const KEY: &str = "gaion.times";
}

impl OwnTimes {
    /// Returns the best time in this fortress, or `None` if the character has never won it.
    pub fn best_in(&self, game: &MiniGameDefinition) -> Option<Duration> {
        self.0.get(&game.id).copied().map(Duration::from_secs)
    }
}

/// The fastest win of one fortress, on any channel.
pub(crate) struct BestTime<'w> {
    pub time: Duration,
    /// The names of the party, with commas between them.
    pub party: &'w str,
}

/// Each new best time is a claim with the key `gaion.best/GAME/SECONDS/NAMES`. Claims reach every channel and are never
/// overwritten, so two channels cannot undo each other's times. Only a better time adds one, so they stay few.
fn claim_prefix(game: &MiniGameDefinition) -> String {
    format!("gaion.best/{}/", game.id)
}

/// Returns the server's best time in this fortress, or `None` if nobody has won it.
pub(crate) fn best_time<'w>(world: &'w World, game: &MiniGameDefinition) -> Option<BestTime<'w>> {
    let prefix = claim_prefix(game);
    let times = world.claims_under(&prefix).filter_map(|claim| {
        let (seconds, party) = claim.key.strip_prefix(&prefix)?.split_once('/')?;
        Some(BestTime { time: Duration::from_secs(seconds.parse().ok()?), party })
    });
    times.min_by_key(|best| best.time)
}

/// Times one run, from the beginning of its first fight to the win.
#[derive(Default)]
pub(crate) struct Stopwatch {
    started: Option<Moment>,
    stopped: Option<Moment>,
    /// Everyone who was in when the first fight began. Those who fall later have still helped.
    party: Vec<(Name, Role)>,
}

impl Stopwatch {
    /// Starts the stopwatch, unless it has been started before.
    pub fn start(&mut self, world: &World, session: SessionId) {
        self.started.get_or_insert(world.session_time(session));
        self.note_members(world, session);
    }

    fn note_members(&mut self, world: &World, session: SessionId) {
        for player in world.members(session).into_iter().filter_map(|id| world.player(id)) {
            if self.party.iter().all(|(name, _)| *name != player.name()) {
                self.party.push((player.name(), player.role()));
            }
        }
    }

    /// Returns the time so far, in whole seconds.
    pub fn time(&self, world: &World, session: SessionId) -> Duration {
        let end = self.stopped.unwrap_or(world.session_time(session));
        Duration::from_secs(self.started.map_or(0, |started| (end - started).as_secs()))
    }

    /// Stops the stopwatch at a win, tells the members their time, and saves it where it is a new best.
    pub fn finish(&mut self, world: &mut World, session: SessionId) {
        self.stopped = Some(world.session_time(session));
        self.note_members(world, session);
        let Some(game) = world.session(session).map(|session| session.definition().clone()) else { return };
        let time = self.time(world, session);
        // Staff can make themselves as strong as they like, and are left out of the rankings too.
        let counts = self.party.iter().all(|(_, role)| *role == Role::Player);
        for member in world.members(session) {
            let Some(owner) = world.player(member).map(Owner::character) else { continue };
            let shown = Text::stopwatch(time);
            let words = match save_own_time(world, owner, &game, time) {
                Err(reason) => reason,
                Ok(_) if !counts => text!("gaion.time_with_staff", time = shown),
                Ok(true) => text!("gaion.time_is_own_best", time = shown),
                Ok(false) => text!("gaion.time_taken", time = shown),
            };
            world.tell(member, words);
        }
        if counts && best_time(world, &game).is_none_or(|best| time < best.time) {
            self.claim_best_time(world, session, &game, time);
        }
    }

    fn claim_best_time(
        &self,
        world: &mut World,
        session: SessionId,
        game: &MiniGameDefinition,
        time: Duration,
    ) {
        // A claim needs an account that is still on this channel.
        let present = world.members(session).into_iter().find_map(|id| world.player(id));
        let Some(account) = present.map(|player| player.character().account) else { return };
        let names: Vec<_> = self.party.iter().take(MOST_NAMES).map(|(name, _)| name.as_str()).collect();
        let party = names.join(", ");
        let key = format!("{}{}/{party}", claim_prefix(game), time.as_secs());
        let news = text!(
            "gaion.new_best",
            game = Text::phrase(&game.name),
            time = Text::stopwatch(time),
            party = party
        );
        world.claim(&key, account, news);
    }
}

/// Saves the time if it is the character's best in this fortress, and returns whether it is.
fn save_own_time(
    world: &mut World,
    owner: Owner,
    game: &MiniGameDefinition,
    time: Duration,
) -> Result<bool, Text> {
    let mut times: OwnTimes = world.state(owner)?;
    let is_best = times.best_in(game).is_none_or(|best| time < best);
    if is_best {
        times.0.insert(game.id.clone(), time.as_secs());
        world.save_state(owner, &times)?;
    }
    Ok(is_best)
}
