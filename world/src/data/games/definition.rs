//! The files of `seed-data/mini-games/`.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use devias_protocol::{GateId, ItemKind, MapId, MonsterKind, Rect, Zen};

use super::schedule::Schedule;
use super::wave::Wave;
use crate::data::GameData;
use crate::data::maps::Maps;
use crate::seed::{Complaint, Origin, Record};

/// Who may come in, and at what price.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Players must stand beside one of these. Empty for anywhere.
    pub npcs: Vec<MonsterKind>,
    /// Of the character.
    pub levels: RangeInclusive<u16>,
    /// In place of `levels`, for the classes that have a discount at gates.
    pub discounted_levels: Option<RangeInclusive<u16>>,
    /// Whether only third classes are let in.
    pub masters_only: bool,
    /// Whether all who come play in one session. Otherwise each party has its own.
    pub shared: bool,
    /// The least size of the player's party; 1 allows playing alone.
    pub min_party: u8,
    /// In one session.
    pub max_players: u8,
    /// One piece is taken from the bag.
    pub ticket: Option<ItemKind>,
    /// `None` for a ticket of any level.
    pub ticket_level: Option<u8>,
    /// Admits in place of the ticket, at one piece of its stack each time.
    pub pass: Option<ItemKind>,
    /// Taken with the ticket.
    pub fee: Zen,
    /// Whether outlaws are let in.
    pub outlaws: bool,
}

/// The map of which each session gets its own instance.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Venue {
    /// That of the arrival.
    pub map: MapId,
    /// Where members land.
    pub arrival_gate: GateId,
    /// Where they are put out.
    pub exit_gate: GateId,
    /// If there are any, nobody walks outside them, with or without terrain.
    pub bounds: Vec<Rect>,
}

impl Venue {
    pub(crate) fn is_on(&self, maps: &Maps) -> bool {
        maps.has_arrival(self.exit_gate)
            && maps.has_arrival(self.arrival_gate)
            && maps.arrival(self.arrival_gate).map == self.map
    }
}

/// One `[[game]]`.
#[non_exhaustive]
pub struct MiniGameDefinition {
    /// Unique on the server.
    pub id: String,
    /// As players read it.
    pub name: String,
    /// What announcements call it, together with the others that open with it.
    pub series: String,
    /// As its plugin registered it.
    pub kind: &'static str,
    /// When it can be entered. [`World::is_open`](crate::World::is_open) says whether that is now.
    pub schedule: Schedule,
    /// Who may come in.
    pub entry: Entry,
    /// `None` for a game that is played wherever its members are.
    pub venue: Option<Venue>,
    /// They come once the game calls [`start_waves`](crate::World::start_waves).
    pub waves: Vec<Wave>,
    /// Where it is written, for findings about it.
    pub origin: Origin,
    /// The one that brought its kind.
    pub plugin: &'static str,
    /// `None` only while its kind is reading the definition.
    pub(crate) rules: Option<KindRules>,
}

/// What a plugin has read from a definition. Only later layers know the types.
pub(crate) struct KindRules {
    /// The plugin's own type.
    pub values: Arc<dyn Any + Send + Sync>,
    /// For a game that is played in sessions: the same value, as the rules that start one.
    pub for_sessions: Option<Box<dyn Any + Send + Sync>>,
}

impl MiniGameDefinition {
    /// The kind's own part, if it is of this type.
    pub fn rules<R: Any>(&self) -> Option<&R> {
        self.rules.as_ref()?.values.downcast_ref()
    }

    pub(crate) fn require_fit_for_tables(&self, record: &Record) {
        let Entry { ticket, fee, min_party, .. } = self.entry;
        let fits = ticket.is_none() && fee == Zen(0) && min_party == 1 && self.venue.is_none();
        record.require(fits, "entry", "this kind takes no ticket, fee, party or gates", "remove them");
    }

    pub(crate) fn read(
        record: &Record,
        data: &GameData,
        kind: &'static str,
        plugin: &'static str,
    ) -> MiniGameDefinition {
        let section = record.section("entry");
        let entry = Entry {
            npcs: section.list_as("npcs", data.monsters.npcs()),
            levels: section.optional("min_level").unwrap_or(1)
                ..=section.optional("max_level").unwrap_or(u16::MAX),
            discounted_levels: section.has("discounted_levels").then(|| section.range("discounted_levels")),
            masters_only: section.or_default("masters_only"),
            shared: section.or_default("shared"),
            min_party: section.optional_as("min_party", 1..=data.rules.party_size.max(1)).unwrap_or(1),
            max_players: section.optional_as("max_players", 1..=u8::MAX).unwrap_or(u8::MAX),
            ticket: section.optional_as("ticket", &data.items),
            ticket_level: section.optional_as("ticket_level", 0..=15u8),
            pass: section.optional_as("pass", &data.items),
            fee: section.or_default("fee"),
            outlaws: section.or_default("outlaws"),
        };
        section.require(
            !entry.levels.is_empty(),
            "max_level",
            "no level is allowed",
            "swap the minimum and the maximum",
        );
        section.require(
            entry.pass.is_none() || entry.ticket.is_some(),
            "pass",
            "there is no ticket to replace",
            "remove the pass",
        );
        let fits = entry.min_party <= entry.max_players;
        section.require(fits, "min_party", "a party this large would not fit in", "raise `max_players`");
        let gates = ["arrival_gate", "exit_gate"].map(|key| record.optional_as(key, data.maps.arrivals()));
        let paired = gates[0].is_some() == gates[1].is_some();
        record.require(
            paired,
            "arrival_gate",
            "a game with a map needs `arrival_gate` and `exit_gate`",
            "give both",
        );
        if let Some(exit) = gates[1] {
            data.maps.require_way_home(record, "exit_gate", exit);
        }
        let bounds: Vec<Rect> = record.list("bounds");
        let arrival = gates[0].map(|gate| data.maps.arrival(gate).area);
        let is_inside =
            bounds.is_empty() || bounds.iter().any(|area| arrival.is_some_and(|at| area.overlaps(at)));
        record.require(
            is_inside,
            "bounds",
            "players would arrive outside the bounds",
            "take in the `arrival_gate`",
        );
        let venue = gates[0].zip(gates[1]).map(|(arrival_gate, exit_gate)| Venue {
            map: data.maps.arrival(arrival_gate).map,
            arrival_gate,
            exit_gate,
            bounds,
        });
        let waves =
            record.sections("waves").iter().map(|wave| Wave::read(wave, venue.as_ref(), data)).collect();
        let id = record.get("id");
        let name = record.get::<String>("name");
        let schedule = Schedule::read(record);
        let series = record.optional("series").unwrap_or_else(|| name.clone());
        MiniGameDefinition {
            id,
            name,
            series,
            kind,
            schedule,
            entry,
            venue,
            waves,
            origin: record.origin("id"),
            plugin,
            rules: None,
        }
    }
}

impl GameData {
    /// The games that are played in sessions, as opposed to tables and puzzles.
    pub fn dungeons(&self) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
        self.mini_games
            .iter()
            .filter(|game| game.rules.as_ref().is_some_and(|rules| rules.for_sessions.is_some()))
    }

    /// The one with this id or name, or all of this series.
    pub fn dungeons_called(&self, name: &str) -> Result<Vec<Arc<MiniGameDefinition>>, Complaint> {
        fn names(game: &Arc<MiniGameDefinition>) -> [&str; 3] {
            [&game.id, &game.name, &game.series]
        }
        let is_meant = |game: &&Arc<_>| names(game).iter().any(|own| own.eq_ignore_ascii_case(name));
        let games: Vec<_> = self.dungeons().filter(is_meant).cloned().collect();
        if games.is_empty() {
            return Err(Complaint::unknown("event", name, self.dungeons().flat_map(names), "see /events"));
        }
        Ok(games)
    }
}
