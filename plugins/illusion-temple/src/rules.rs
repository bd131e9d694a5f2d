//! One `[[game]]` of the kind `illusion_temple`.

use std::sync::Arc;
use std::time::Duration;

use devias_world::drops::Source;
use devias_world::maps::Spawn;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward};
use devias_world::monsters::{Behaviour, NewMonster};
use devias_world::protocol::{Direction, ItemKind, ItemView, MapId, MonsterKind, Rect, Tile};
use devias_world::seed::Record;
use devias_world::{GameData, SessionId, World};

use crate::battle::Battle;
use crate::skills::Skills;

/// Two parties. The client's panel and its result have no room for more.
const MOST_PLAYERS: u8 = 10;

/// An NPC with its place.
#[derive(Clone, Copy)]
pub(crate) struct Post {
    pub kind: MonsterKind,
    tile: Tile,
    facing: Direction,
}

impl Post {
    fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Post {
        let kind = record.get_as("npc", &data.monsters);
        let is_npc = data.monsters.get(kind).is_some_and(|npc| npc.behaviour == Behaviour::Npc);
        record.require(is_npc, "npc", "players cannot talk to this", "name an NPC of monsters.csv");
        let tile: Tile = record.get("at");
        require_inside(record, "at", tile.around(0), game);
        Post { kind, tile, facing: record.or_default("facing") }
    }

    pub fn new_monster(self) -> NewMonster {
        NewMonster::new(self.kind, self.tile, self.facing)
    }
}

fn require_inside(record: &Record, key: &str, area: Rect, game: &MiniGameDefinition) {
    let bounds = game.venue.as_ref().map_or(&[][..], |venue| &venue.bounds);
    let is_inside = bounds.is_empty() || bounds.iter().any(|part| part.overlaps(area));
    record.require(is_inside, key, "this is outside the game's `bounds`", "move it, or widen them");
}

/// What belongs to one team.
pub(crate) struct Camp {
    /// Where its members start, and return after a death.
    pub area: Rect,
    /// It is shut until the fight begins.
    pub barrier: Rect,
    /// What its members look like.
    pub shape: MonsterKind,
    pub leader: Post,
    pub storage: Post,
}

impl Camp {
    fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Camp {
        let area = record.get("camp");
        require_inside(record, "camp", area, game);
        Camp {
            area,
            barrier: record.get("barrier"),
            shape: record.get_as("shape", &data.monsters),
            leader: Post::read(&record.section("leader"), game, data),
            storage: Post::read(&record.section("storage"), game, data),
        }
    }
}

/// The relic, and the statues that hold it.
pub(crate) struct RelicRules {
    pub item: ItemView,
    /// One of these is drawn each time.
    pub statues: Vec<Post>,
    /// From a point to the next statue.
    pub returns_after: Duration,
    /// How long a player must have been beside a statue or a storage. The client's bar alone could be skipped.
    pub wait: Duration,
}

impl RelicRules {
    fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> RelicRules {
        let statues: Vec<_> =
            record.sections("statues").iter().map(|it| Post::read(it, game, data)).collect();
        record.require(!statues.is_empty(), "statues", "nothing holds the relic", "add a statue");
        let wait = record.interval("wait");
        let fits = wait <= Duration::from_secs(9);
        record.require(fits, "wait", "the client's bar would end too early", "give 9 seconds or less");
        let item = data.items.fresh(record.get_as("item", &data.items), 0);
        RelicRules { item, statues, returns_after: record.time("returns_after"), wait }
    }
}

/// The rules of one temple.
pub(crate) struct Rules {
    /// The client's number for the temple.
    pub number: u8,
    pub map: MapId,
    pub min_players: u8,
    pub standby: Duration,
    pub fight: Duration,
    pub exit: Duration,
    /// In the order of the client's teams.
    pub camps: [Camp; 2],
    pub relic: RelicRules,
    pub spirits: Vec<Spawn>,
    pub skills: Skills,
    pub winner: Reward,
    pub loser: Reward,
    /// For the ranking.
    pub points_per_relic: u16,
}

impl Rules {
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Rules {
        record.require(game.venue.is_some(), "arrival_gate", "a temple needs a map", "give it its gates");
        let fits = game.entry.shared && (2..=MOST_PLAYERS).contains(&game.entry.max_players);
        record.require(
            fits,
            "entry",
            "a temple is `shared` by 2 to 10 players",
            "set `shared` and `max_players`",
        );
        let min_players = record.get_as("min_players", 2..=MOST_PLAYERS);
        let can_begin = min_players <= game.entry.max_players;
        record.require(can_begin, "min_players", "this is above `max_players`", "lower it");
        let camps = ["allies", "illusion"].map(|key| Camp::read(&record.section(key), game, data));
        let phases = record.section("phases");
        let rewards = record.section("rewards");
        Rules {
            number: record.get_as("temple", 1..=6u8),
            map: game.venue.as_ref().map(|venue| venue.map).unwrap_or_default(),
            min_players,
            standby: phases.time("standby"),
            fight: phases.time("fight"),
            exit: phases.time("exit"),
            camps,
            relic: RelicRules::read(&record.section("relic"), game, data),
            spirits: read_spirits(record, game, data),
            skills: Skills::read(&record.section("skills"), data),
            winner: Reward::read(&rewards.section("winner"), data),
            loser: Reward::read(&rewards.section("loser"), data),
            points_per_relic: rewards.get("points_per_relic"),
        }
    }
}

/// The kinds take turns in filling the places.
fn read_spirits(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Vec<Spawn> {
    let kinds: Vec<MonsterKind> = record.list_as("spirits", &data.monsters);
    let can_die =
        |kind: &MonsterKind| data.monsters.get(*kind).is_some_and(|it| it.behaviour.can_be_attacked());
    record.require(kinds.iter().all(can_die), "spirits", "one of these cannot be killed", "name monsters");
    let places: Vec<Rect> = record.list("spirit_places");
    for place in &places {
        require_inside(record, "spirit_places", *place, game);
    }
    kinds.iter().cycle().zip(places).map(|(kind, place)| Spawn::new(*kind, place, 1)).collect()
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Rules>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Battle::open(self, world, session))
    }

    fn prizes(&self) -> Vec<ItemKind> {
        self.winner.kinds().chain(self.loser.kinds()).collect()
    }

    fn drop_sources(&self, game: &MiniGameDefinition, data: &GameData) -> Vec<Source> {
        let spirits =
            data.monsters.iter().filter(|it| self.spirits.iter().any(|post| post.monster == it.kind));
        spirits
            .map(|it| Source::ordinary(data, game.name.clone(), self.map, it.kind, it.figures.level))
            .collect()
    }
}
