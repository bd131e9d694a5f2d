//! The files of `seed-data/mini-games/`.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use devias_protocol::{GateId, ItemKind, MapId, MonsterKind, Rect, Zen};

use super::schedule::Schedule;
use super::wave::Wave;
use crate::data::GameData;
use crate::data::items::ItemState;
use crate::data::maps::Maps;
use crate::kernel::Currency;
use crate::seed::{Complaint, Origin, Record};

const DEFAULT_GRACE: Duration = Duration::from_mins(2);

/// An amount of a plugin's currency that each member puts up.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Stake {
    /// What it is paid in.
    pub currency: Currency,
    /// How much it is.
    pub amount: u64,
}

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
    /// Whether anyone may join a session. Otherwise each party has its own.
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
    /// Taken with the ticket. A kind sets it in [`amend_entry`](crate::mini_games::MiniGameRules::amend_entry).
    pub stake: Option<Stake>,
    /// How long after its stake was spent an account is kept out of this kind of game.
    pub cooldown: Option<Duration>,
    /// How long a game with a map of its own keeps the place of a member who has lost its connection.
    pub grace: Duration,
    /// Whether the file has `grace`, `shared`, and `max_players`. What it means to leave them out depends on the kind.
    pub(crate) names_grace: bool,
    pub(crate) names_shared: bool,
    pub(crate) names_max_players: bool,
}

impl Entry {
    pub(crate) fn is_ticket(&self, item: ItemState) -> bool {
        self.ticket == Some(item.kind) && self.ticket_level.is_none_or(|level| level == item.level)
    }

    pub(crate) fn is_pass(&self, item: ItemState) -> bool {
        self.pass == Some(item.kind)
    }

    fn for_nobody() -> Entry {
        Entry {
            npcs: Vec::new(),
            levels: 1..=u16::MAX,
            discounted_levels: None,
            masters_only: false,
            shared: true,
            min_party: 1,
            max_players: 0,
            ticket: None,
            ticket_level: None,
            pass: None,
            fee: Zen(0),
            outlaws: false,
            stake: None,
            cooldown: None,
            grace: Duration::ZERO,
            names_grace: false,
            names_shared: false,
            names_max_players: false,
        }
    }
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
    /// `None` while its kind is reading the definition, and in one that stands for a removed definition.
    pub(crate) rules: Option<KindRules>,
    pub(crate) resumes: bool,
    pub(crate) standing_map: Option<MapId>,
    pub(crate) is_world_event: bool,
    pub(crate) is_contest: bool,
    /// The monsters that it may bring to ordinary maps.
    pub(crate) visiting_monsters: Vec<(MapId, MonsterKind)>,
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

    /// Whether its members are accounts, and its sessions go on after a restart.
    pub fn resumes(&self) -> bool {
        self.resumes
    }

    /// The ordinary map on which it is played, if its kind names one.
    pub fn standing_map(&self) -> Option<MapId> {
        self.standing_map
    }

    /// Whether its sessions begin by themselves, and nobody enters them.
    pub fn is_world_event(&self) -> bool {
        self.is_world_event
    }

    /// Whether it is played between sides that have agreed to, as a duel is.
    pub fn is_contest(&self) -> bool {
        self.is_contest
    }

    fn has_sessions(&self) -> bool {
        self.rules.as_ref().is_some_and(|rules| rules.for_sessions.is_some())
    }

    /// Whether its members are characters, who enter by [`World::enter_mini_game`](crate::World::enter_mini_game).
    pub(crate) fn is_for_characters(&self) -> bool {
        self.has_sessions() && !self.resumes && !self.is_world_event
    }

    /// Whether it is neither a game for one, nor one that resumes, nor one on a standing map, nor a contest.
    fn is_dungeon(&self) -> bool {
        self.is_for_characters() && self.standing_map.is_none() && !self.is_contest
    }

    /// Applies the defaults of its kind, and reports the keys that cannot apply to that kind.
    pub(crate) fn fit_to_kind(&mut self, record: &Record) {
        if self.is_dungeon() {
            return;
        }
        if self.is_contest {
            let problem = "nobody joins a contest later, or comes back to it";
            let fits = !self.entry.names_shared && !self.entry.names_grace;
            record.require(fits, "entry", problem, "remove `shared` and `grace`");
            self.entry.grace = Duration::ZERO;
            return;
        }
        let problem = "this kind has no map of its own";
        if record.require(self.venue.is_none(), "arrival_gate", problem, "remove the gates") {
            record.require(self.waves.is_empty(), "waves", problem, "remove the waves");
        }
        if self.is_world_event {
            let suggestion = "give `starts`, such as [\"21:00\"], and `open_for`";
            let can_begin = self.schedule.is_timed() || self.standing_map.is_some();
            record.require(can_begin, "starts", "this kind begins at set times", suggestion);
            record.require(
                !record.has("entry"),
                "entry",
                "nobody enters this kind of game",
                "remove `entry`",
            );
            return;
        }
        let has_sessions = self.has_sessions();
        let entry = &mut self.entry;
        record.require(
            has_sessions || !(entry.names_shared || entry.names_max_players),
            "entry",
            "this kind is played alone",
            "remove `shared` and `max_players`",
        );
        entry.shared |= !entry.names_shared;
    }

    /// Stands for the definition of a saved session that the data no longer has. It lets nobody in.
    pub(crate) fn removed(id: &str, kind: &'static str, plugin: &'static str) -> Arc<MiniGameDefinition> {
        Arc::new(MiniGameDefinition {
            id: id.into(),
            name: id.into(),
            series: id.into(),
            kind,
            schedule: Schedule::default(),
            entry: Entry::for_nobody(),
            venue: None,
            waves: Vec::new(),
            origin: Origin::of_file("seed-data/mini-games"),
            plugin,
            rules: None,
            resumes: false,
            standing_map: None,
            is_world_event: false,
            is_contest: false,
            visiting_monsters: Vec::new(),
        })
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
            stake: None,
            cooldown: section.has("cooldown").then(|| section.interval("cooldown")),
            grace: section.optional("grace").unwrap_or(DEFAULT_GRACE),
            names_grace: section.has("grace"),
            names_shared: section.has("shared"),
            names_max_players: section.has("max_players"),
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
        section.require(
            !section.has("grace") || record.has("arrival_gate"),
            "grace",
            "only a game with a map of its own keeps a member's place",
            "remove `grace`",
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
            resumes: false,
            standing_map: None,
            is_world_event: false,
            is_contest: false,
            visiting_monsters: Vec::new(),
        }
    }
}

impl GameData {
    /// The games that characters enter, other than contests and those on a standing map. A restart ends their sessions.
    pub fn dungeons(&self) -> impl Iterator<Item = &Arc<MiniGameDefinition>> {
        self.mini_games.iter().filter(|game| game.is_dungeon())
    }

    /// Whether a series is one of contests that never close. Players begin those when they like, so they are no events.
    pub fn is_standing_contest(&self, series: &str) -> bool {
        let mut games = self.mini_games.iter().filter(|game| game.series == series);
        games.all(|game| game.is_contest && game.schedule.never_closes())
    }

    /// The game with this id or name, or all of this series.
    pub fn games_called(&self, name: &str) -> Result<Vec<Arc<MiniGameDefinition>>, Complaint> {
        fn names(game: &Arc<MiniGameDefinition>) -> [&str; 3] {
            [&game.id, &game.name, &game.series]
        }
        let is_meant = |game: &&Arc<_>| names(game).iter().any(|own| own.eq_ignore_ascii_case(name));
        let games: Vec<_> = self.mini_games.iter().filter(is_meant).cloned().collect();
        if games.is_empty() {
            return Err(Complaint::unknown(
                "event",
                name,
                self.mini_games.iter().flat_map(names),
                "see /events",
            ));
        }
        Ok(games)
    }
}
