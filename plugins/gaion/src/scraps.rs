//! Suspicious Scraps of Paper, and how they become Gaion's Order.

use std::time::Duration;

use devias_world::mini_games::TicketPieces;
use devias_world::protocol::{ItemKind, MonsterKind};
use devias_world::saving::{Daily, DailyLimit, Owner};
use devias_world::seed::{Finding, Origin, Record};
use devias_world::{GameData, Npc, PlayerId, Talk, Text, World, text};

use crate::entry::{open_today, weekday};
use crate::{GaionData, status};

/// The key of a character's daily limit.
pub(crate) const EXCHANGES: &str = "gaion.exchanges";

/// Whether scraps become an Order at an NPC, or by themselves in the bag.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
enum Conversion {
    #[default]
    AtNpc,
    InStack,
}

/// The settings for scraps, from `[scraps]` in `gaion.toml`.
pub(crate) struct Scraps {
    pub pieces: TicketPieces,
    conversion: Conversion,
    npcs: Vec<MonsterKind>,
    npcs_origin: Origin,
    limit: DailyLimit,
}

impl Scraps {
    /// Reads `[scraps]`, and adds the scraps to what monsters drop.
    pub fn read(record: &Record, data: &mut GameData) -> Scraps {
        Scraps {
            pieces: TicketPieces::read(record, data),
            conversion: record
                .get_as("conversion", [(Conversion::AtNpc, "npc"), (Conversion::InStack, "stack")]),
            npcs: record.list_as("npcs", data.monsters.npcs()),
            npcs_origin: record.origin("npcs"),
            limit: DailyLimit { key: EXCHANGES, per_day: record.get("exchanges_per_day") },
        }
    }

    /// Returns a finding if scraps must be handed to an NPC, but no such NPC is on any map.
    pub fn gap(&self, data: &GameData) -> Option<Finding> {
        let is_taken =
            self.conversion == Conversion::InStack || self.npcs.iter().any(|npc| data.is_spawned(*npc));
        let problem = format!("no NPC on any map turns scraps into {}", data.items.name(self.pieces.ticket));
        (!is_taken).then(|| {
            self.npcs_origin.finding(problem, "name one that is spawned, or set conversion = \"stack\"")
        })
    }

    /// Tells a character with enough scraps where to hand them in, or when it may do so again.
    pub fn how_to_hand_in(&self, world: &World, owner: Owner) -> Text {
        let order = self.pieces.ticket;
        let or = Text::join([" ".into(), text!("gaion.or"), " ".into()], "");
        match world.daily_limit_wait(owner, self.limit) {
            Ok(None) => text!("gaion.hand_in", npcs = Text::join(&self.npcs, or), order = order),
            Ok(Some(wait)) => come_back(order, wait),
            Err(error) => error.into(),
        }
    }

    /// Turns the player's scraps into Orders, if they are set to convert in the bag.
    pub fn convert_stacks(&self, world: &mut World, player: PlayerId) {
        if self.conversion == Conversion::InStack {
            self.pieces.combine(world, player);
        }
    }

    /// Answers a talk with an NPC who takes scraps. The player gets an Order, or else advice. Any other NPC is ignored.
    pub fn hand_in(&self, world: &mut World, player: PlayerId, npc: Npc, gaion: &GaionData) -> Talk {
        if self.conversion != Conversion::AtNpc || !self.npcs.contains(&npc.kind) {
            return Talk::Ignored;
        }
        let has_enough = world.count_items(player, self.pieces.item) >= self.pieces.per_ticket;
        let answer =
            if has_enough { self.exchange(world, player) } else { self.advice(world, player, gaion) };
        let (Ok(words) | Err(words)) = answer;
        world.tell_at_length(player, &words);
        Talk::Answered
    }

    fn exchange(&self, world: &mut World, player: PlayerId) -> Result<Text, Text> {
        let order = self.pieces.ticket;
        let outcome = world.within_daily_limit(owner(world, player)?, self.limit, |world| {
            self.pieces.exchange(world, player).map_err(|_| text!("gaion.no_room", order = order))
        })?;
        Ok(match outcome {
            Daily::Done(()) => text!("gaion.exchanged", needed = self.pieces.per_ticket, order = order),
            Daily::Reached(wait) => come_back(order, wait),
        })
    }

    /// Returns advice for a player with too few scraps: what today's fortress takes, given what is in the bag.
    fn advice(&self, world: &World, player: PlayerId, gaion: &GaionData) -> Result<Text, Text> {
        let day = weekday(world);
        let tickets: Vec<_> = open_today(world).filter_map(|game| game.entry.ticket).collect();
        if let Some(held) = tickets.iter().find(|ticket| world.count_items(player, **ticket) > 0) {
            return Ok(text!("gaion.ready", ticket = *held, day = day));
        }
        if tickets.contains(&gaion.fragments.secromicon) && !tickets.contains(&self.pieces.ticket) {
            let ticket = gaion.fragments.secromicon;
            let fragments = status::fragments(world, gaion, |kind| world.count_items(player, kind));
            return Ok(text!("gaion.finale_needs", day = day, ticket = ticket, fragments = fragments));
        }
        let order = self.pieces.ticket;
        if let Some(wait) = world.daily_limit_wait(owner(world, player)?, self.limit)? {
            return Ok(come_back(order, wait));
        }
        let have = world.count_items(player, self.pieces.item);
        let needed = self.pieces.per_ticket;
        Ok(text!(
            "gaion.scraps_missing",
            have = have,
            needed = needed,
            missing = needed - have,
            order = order
        ))
    }
}

fn owner(world: &World, player: PlayerId) -> Result<Owner, Text> {
    world.player(player).map(Owner::character).ok_or(text!("gaion.exchange_failed"))
}

fn come_back(order: ItemKind, wait: Duration) -> Text {
    let (hours, minutes) = status::hours_and_minutes(wait);
    text!("gaion.daily_limit", order = order, hours = hours, minutes = minutes)
}
