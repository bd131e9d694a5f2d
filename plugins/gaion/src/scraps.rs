//! Suspicious Scraps of Paper, and how they become Gaion's Order.

use devias_world::items::BagError;
use devias_world::mini_games::TicketPieces;
use devias_world::protocol::MonsterKind;
use devias_world::saving::{Owner, SavedState, StateError};
use devias_world::seed::Record;
use devias_world::{GameData, Npc, PlayerId, Talk, Text, World, text};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};

use crate::status::time_to_next_day;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Conversion {
    #[default]
    AtNpc,
    InStack,
}

pub(crate) struct Scraps {
    pub pieces: TicketPieces,
    conversion: Conversion,
    npcs: Vec<MonsterKind>,
    /// 0 is no limit.
    exchanges_per_day: u32,
}

/// A character's exchanges on the last day that it made any.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Exchanges {
    day: Option<Date>,
    count: u32,
}

impl SavedState for Exchanges {
    const KEY: &str = "gaion.exchanges";
}

impl Scraps {
    /// Also adds their drop to the monsters'.
    pub fn read(record: &Record, data: &mut GameData) -> Scraps {
        Scraps {
            pieces: TicketPieces::read(record, data),
            conversion: record
                .get_as("conversion", [(Conversion::AtNpc, "npc"), (Conversion::InStack, "stack")]),
            npcs: record.list_as("npcs", data.monsters.npcs()),
            exchanges_per_day: record.get("exchanges_per_day"),
        }
    }

    pub fn convert_stacks(&self, world: &mut World, player: PlayerId) {
        if self.conversion == Conversion::InStack {
            self.pieces.combine(world, player);
        }
    }

    pub fn hand_in(&self, world: &mut World, player: PlayerId, npc: Npc) -> Talk {
        if self.conversion != Conversion::AtNpc || !self.npcs.contains(&npc.kind) {
            return Talk::Ignored;
        }
        let answer = self.exchange(world, player).unwrap_or_else(|error| {
            tracing::error!("no exchange of scraps: {error}");
            text!("gaion.exchange_failed")
        });
        world.tell(player, answer);
        Talk::Answered
    }

    /// Returns what to tell the player, whether or not there was an exchange.
    fn exchange(&self, world: &mut World, player: PlayerId) -> Result<Text, StateError> {
        let owner = Owner::character(world.player(player).ok_or(StateError::NotHeld)?);
        let (today, order) = (Some(world.calendar().today()), world.data().items.name(self.pieces.ticket));
        let earlier: Exchanges = world.state(owner)?;
        let count = if earlier.day == today { earlier.count } else { 0 };
        if self.exchanges_per_day > 0 && count >= self.exchanges_per_day {
            let (hours, minutes) = time_to_next_day(world);
            return Ok(text!("gaion.daily_limit", order = order, hours = hours, minutes = minutes));
        }
        let (have, needed) = (world.count_items(player, self.pieces.item), self.pieces.per_ticket);
        Ok(match self.pieces.exchange(world, player) {
            Ok(()) => {
                world.save_state(owner, &Exchanges { day: today, count: count.saturating_add(1) })?;
                text!("gaion.exchanged", needed = needed, order = order)
            }
            Err(BagError::NoRoom) => text!("gaion.no_room", order = order),
            Err(_) => text!(
                "gaion.scraps_missing",
                have = have,
                needed = needed,
                missing = needed - have,
                order = order
            ),
        })
    }
}
