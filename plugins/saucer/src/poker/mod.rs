//! Texas Hold'em for two to six. Cookies move at the buy-in and the cash-out; between them there are only chips.

mod commands;
mod hand;
mod panel;
mod strength;
mod table;

use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::MiniGameDefinition;
use devias_world::panels::PanelId;
use devias_world::seed::Record;
use devias_world::{PluginError, World};
pub use hand::{Contender, Hand, Move};
use serde::{Deserialize, Serialize};
pub use strength::Strength;
pub use table::{Poker, Seat};

use crate::Desk;

pub const PANEL: PanelId = PanelId("poker");
const KIND: &str = "poker";

/// A number of chips. One chip is bought for one Cookie.
pub type Chips = u64;

/// The amounts and times of one kind of table. A table keeps the stakes that it opened with.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
struct Stakes {
    buy_in: Chips,
    blinds: [Chips; 2],
    turn_time: Duration,
    lobby_time: Duration,
}

impl Stakes {
    fn read(record: &Record, definition: &MiniGameDefinition) -> Stakes {
        let chips = |key| record.get_as(key, 1..=1_000_000_000u64);
        let stakes = Stakes {
            buy_in: chips("buy_in"),
            blinds: [chips("small_blind"), chips("big_blind")],
            turn_time: record.get("turn_time"),
            lobby_time: record.get("lobby_time"),
        };
        let rises = stakes.blinds[0] <= stakes.blinds[1] && stakes.blinds[1] <= stakes.buy_in;
        record.require(
            rises,
            "big_blind",
            "this must be from `small_blind` to `buy_in`",
            "change one of them",
        );
        for (key, time) in [("turn_time", stakes.turn_time), ("lobby_time", stakes.lobby_time)] {
            record.require(
                time >= Duration::from_secs(5),
                key,
                "nobody is that quick",
                "allow at least \"5s\"",
            );
        }
        let fits = (2..=6).contains(&definition.entry.max_players);
        record.require(fits, "entry", "a poker table seats 2 to 6", "set `max_players`");
        stakes
    }
}

/// The kinds of table that can be opened.
fn definitions(world: &World) -> Vec<(Arc<MiniGameDefinition>, Stakes)> {
    world.data().mini_games.iter().filter_map(|game| Some((game.clone(), *game.rules()?))).collect()
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.registry
        .resumable_kind::<Poker, _>(KIND, |record, definition, _| Stakes::read(record, definition))?;
    desk.panel(PANEL, panel::draw)?;
    commands::register(desk)
}
