//! What an admin needs to know to start, stop or close an event.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{closures, timetable};
use crate::actors::Ctx;
use crate::data::games::MiniGameDefinition;
use crate::plugins::World;

/// How the games of one name stand on one channel.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EventState {
    /// How many games with members are running. Stopping calls them off.
    pub running_games: usize,
    /// Whether a world event, such as an invasion, is under way. Stopping ends it.
    pub is_under_way: bool,
    /// Whether doors are open for a limited time. Stopping shuts them.
    pub has_open_doors: bool,
    /// Whether a game is open for the whole day. Stopping does not change that, and closing does.
    pub is_open_all_day: bool,
    /// How many of the games an admin has closed.
    pub closed_games: usize,
    /// Whether a game can be moved on to its next stage.
    pub has_next_stage: bool,
    /// How many games have this name.
    pub games: usize,
}

impl EventState {
    /// Looks at the games that have this id, name or series. If there are none, every count is zero.
    pub fn of(world: &World, name: &str) -> EventState {
        EventState::of_games(&world.cx, &world.cx.data.games_called(name).unwrap_or_default())
    }

    pub(crate) fn of_games(cx: &Ctx, games: &[Arc<MiniGameDefinition>]) -> EventState {
        let mut state = EventState { games: games.len(), ..EventState::default() };
        let mut running = Vec::new();
        for game in games {
            let sessions = timetable::sessions_to_call_off(cx, game);
            if game.is_world_event() {
                state.is_under_way |= !sessions.is_empty() && super::world_events::wait(cx, game).is_zero();
            } else {
                running.extend(sessions);
                state.has_open_doors |= !timetable::entry_time_left(cx, game).is_zero();
            }
            state.has_next_stage |= super::next_stage_of(cx, game).is_some();
            if closures::is_closed(cx, game) {
                state.closed_games += 1;
            } else {
                state.is_open_all_day |= timetable::is_open_all_day(cx, game);
            }
        }
        // A session whose game a reload has renamed counts for every game of its series.
        running.sort_by_key(|id| id.number());
        running.dedup();
        EventState { running_games: running.len(), ..state }
    }

    /// Returns whether stopping would change anything.
    pub fn can_be_stopped(&self) -> bool {
        self.running_games > 0 || self.is_under_way || self.has_open_doors
    }

    /// Returns whether an admin has closed all of the games.
    pub fn is_closed(&self) -> bool {
        self.closed_games == self.games
    }
}
