//! The files of `seed-data/mini-games/`.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;

use devias_protocol::{GateId, ItemKind, MapId, MonsterKind, Zen};

use super::MiniGameRules;
use crate::seed::{NameIndex, Record, Seed};
use crate::{GameData, Need, Registry, Schedule};

/// Who may come in, and at what price.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Entry {
    /// Players must stand beside one of these. Empty for anywhere.
    pub npcs: Vec<MonsterKind>,
    pub levels: RangeInclusive<u16>,
    /// The least size of the player's party; 1 allows playing alone.
    pub min_party: u8,
    pub max_players: u8,
    pub ticket: Option<ItemKind>,
    pub fee: Zen,
    /// Whether outlaws are let in.
    pub outlaws: bool,
}

/// The map of which each session gets its own instance.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Venue {
    pub map: MapId,
    pub arrival_gate: GateId,
    pub exit_gate: GateId,
}

#[non_exhaustive]
pub struct MiniGameDefinition {
    pub id: String,
    pub name: String,
    pub kind: &'static str,
    pub schedule: Schedule,
    pub entry: Entry,
    /// `None` for a game that is played wherever its members are.
    pub venue: Option<Venue>,
    /// The one that brought its kind.
    pub plugin: &'static str,
    /// `None` only while its kind is reading the definition.
    pub(super) rules: Option<KindRules>,
}

#[derive(Clone)]
pub(crate) enum KindRules {
    Session(Arc<dyn MiniGameRules>),
    Table(Arc<dyn Any + Send + Sync>),
}

impl MiniGameDefinition {
    /// The kind's own part, if it is of this type.
    pub fn rules<R: Any>(&self) -> Option<&R> {
        match self.rules.as_ref()? {
            KindRules::Session(rules) => (rules.as_ref() as &dyn Any).downcast_ref(),
            KindRules::Table(rules) => rules.downcast_ref(),
        }
    }

    pub(crate) fn require_fit_for_tables(&self, record: &Record) {
        let Entry { ticket, fee, min_party, .. } = self.entry;
        let fits = ticket.is_none() && fee == Zen(0) && min_party == 1 && self.venue.is_none();
        record.require(fits, "entry", "this kind takes no ticket, fee, party or gates", "remove them");
    }

    pub(crate) fn load(
        seed: &Seed,
        data: &mut GameData,
        registry: &Registry,
    ) -> Vec<Arc<MiniGameDefinition>> {
        let mut kinds = NameIndex::new("mini-game kind", "the docs of the plugins that this server has");
        for kind in registry.kinds.keys().chain(&registry.dormant_kinds) {
            kinds.add(kind, *kind);
        }
        let mut games: Vec<Arc<MiniGameDefinition>> = Vec::new();
        for path in seed.documents_in("seed-data/mini-games") {
            for record in seed.document(&path).sections_with_defaults("game", "defaults") {
                let Some((kind, reader)) = registry.kinds.get_key_value(record.get_as("kind", &kinds)) else {
                    record.skip();
                    continue;
                };
                let mut game = MiniGameDefinition::read(&record, data, kind, reader.plugin);
                let rules = (reader.inner)(&record, &game, data);
                let ticket = game
                    .entry
                    .ticket
                    .map(|ticket| Need::any_of(vec![ticket], 0..=15).named_at(&record, "entry"));
                if let KindRules::Session(rules) = &rules {
                    data.supply.add(ticket, rules.prizes().into_iter().map(|prize| (prize, 0)));
                }
                game.rules = Some(rules);
                record.require_new(games.iter().all(|other| other.id != game.id), "id", &game.id);
                games.push(Arc::new(game));
            }
        }
        games
    }

    fn read(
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
            min_party: section.optional_as("min_party", 1..=data.rules.party_size.max(1)).unwrap_or(1),
            max_players: section.optional_as("max_players", 1..=u8::MAX).unwrap_or(u8::MAX),
            ticket: section.optional_as("ticket", &data.items),
            fee: section.or_default("fee"),
            outlaws: section.or_default("outlaws"),
        };
        section.require(
            !entry.levels.is_empty(),
            "max_level",
            "no level is allowed",
            "swap the minimum and the maximum",
        );
        let gates = ["arrival_gate", "exit_gate"].map(|key| record.optional_as(key, data.maps.arrivals()));
        let paired = gates[0].is_some() == gates[1].is_some();
        record.require(
            paired,
            "arrival_gate",
            "a game with a map needs `arrival_gate` and `exit_gate`",
            "give both",
        );
        gates[1].into_iter().for_each(|exit| data.maps.require_way_home(record, "exit_gate", exit));
        let venue = gates[0].zip(gates[1]).map(|(arrival_gate, exit_gate)| Venue {
            map: data.maps.arrival(arrival_gate).map,
            arrival_gate,
            exit_gate,
        });
        let (id, name, schedule) = (record.get("id"), record.get("name"), Schedule::read(record));
        MiniGameDefinition { id, name, kind, schedule, entry, venue, plugin, rules: None }
    }
}
