//! The keys of a `[[game]]` of the kind `kanturu`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::maps::Spawn;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward};
use devias_world::protocol::{GateId, ItemKind, Kanturu, KanturuStage, MapId, MonsterKind, Rect, Tile};
use devias_world::seed::{Finding, Record};
use devias_world::stats::Stat;
use devias_world::{Chance, GameData, SessionId, World};

use crate::assault::Assault;
use crate::gateway::PENDANT;

/// The most monsters of one list. The client's counter shows up to 255.
const MOST_MONSTERS: u16 = 200;

/// Who may pass the Gateway Machine, and where it leads.
pub(crate) struct Gateway {
    pub npc: MonsterKind,
    pub max_players: u8,
    pub min_level: u16,
    pub needs: Option<Stat>,
    pub forbids: Vec<ItemKind>,
    pub arrival_gate: GateId,
    pub exit_gate: GateId,
}

/// The lengths of the stages that are no fights.
pub(crate) struct Phases {
    /// From the first player's entry to the film of Maya's rise.
    pub entry: Duration,
    pub refill: Duration,
    /// After a fight, and before Nightmare's film.
    pub pause: Duration,
    /// In place of the pause after the last round, whose loot stays behind on Maya's platform.
    pub loot: Duration,
    pub maya_rises: Duration,
    pub maya_falls: Duration,
    pub nightmare_rises: Duration,
    pub after_loss: Duration,
    pub after_tower: Duration,
}

/// One of Maya's rounds.
pub(crate) struct Round {
    /// For the monsters and the hands together.
    pub time: Duration,
    pub monsters: Vec<Spawn>,
    pub hands: Vec<Spawn>,
    pub points: i32,
}

/// Where Nightmare goes when his life has fallen to a share of its whole.
pub(crate) struct Jump {
    pub life: Chance,
    pub to: Tile,
}

pub(crate) struct Nightmare {
    pub time: Duration,
    pub arrival_gate: GateId,
    pub spawn: Spawn,
    pub guards: Vec<Spawn>,
    /// In the order in which they come due.
    pub jumps: Vec<Jump>,
    /// What he summons around him after each jump.
    pub helpers: Vec<(MonsterKind, u16)>,
}

pub(crate) struct Tower {
    pub open_for: Duration,
    pub warning: Duration,
    pub arrival_gate: GateId,
    /// These areas are walls while it is closed.
    pub way: Vec<Rect>,
    pub refiner: MonsterKind,
    /// Whether the refiner stands on the Gateway's map while the tower is closed.
    pub refiner_waits_outside: bool,
    /// What the open tower adds to the chance of the `recipes`.
    pub bonus: Chance,
    pub recipes: Vec<u8>,
}

pub(crate) struct Rules {
    pub map: MapId,
    /// The floors of the two fights, for a server that has no terrain.
    pub floors: Vec<Rect>,
    pub gateway: Gateway,
    pub phases: Phases,
    pub rounds: Vec<Round>,
    pub nightmare: Nightmare,
    pub tower: Tower,
    /// For each fighter who is there when Nightmare dies.
    pub reward: Reward,
}

/// What the keys of one game are checked against.
struct Reader<'r> {
    data: &'r GameData,
    map: MapId,
    floors: &'r [Rect],
}

impl Reader<'_> {
    fn is_on_floor(&self, area: Rect) -> bool {
        self.floors.iter().any(|floor| floor.overlaps(area))
    }

    fn arrival(&self, record: &Record) -> GateId {
        let gate = record.get_as("arrival_gate", self.data.maps.arrivals());
        let arrival = self.data.maps.arrival(gate);
        let is_inside = arrival.map == self.map && self.is_on_floor(arrival.area);
        let suggestion = "name an arrival of the tower's map that lies within `floors`";
        record.require(is_inside, "arrival_gate", "players would arrive outside the tower", suggestion);
        gate
    }

    fn spawn(&self, record: &Record) -> Spawn {
        let area = record.get("area");
        record.require(
            self.is_on_floor(area),
            "area",
            "nobody could reach this area",
            "keep it within `floors`",
        );
        let count = record.optional_as("count", 1..=MOST_MONSTERS).unwrap_or(1);
        Spawn::new(record.get_as("monster", self.data.monsters.fighters()), area, count)
    }

    fn spawns(&self, record: &Record, key: &'static str) -> Vec<Spawn> {
        let spawns: Vec<_> = record.sections(key).iter().map(|section| self.spawn(section)).collect();
        let total: usize = spawns.iter().map(|spawn| usize::from(spawn.count)).sum();
        let suggestion = format!("keep it to {MOST_MONSTERS}");
        record.require(
            total <= MOST_MONSTERS.into(),
            key,
            format!("these are {total} monsters"),
            &suggestion,
        );
        spawns
    }

    fn gateway(&self, record: &Record) -> Gateway {
        let data = self.data;
        let exit_gate = record.get_as("exit_gate", data.maps.arrivals());
        data.maps.require_way_home(record, "exit_gate", exit_gate);
        Gateway {
            npc: record.get_as("npc", data.monsters.npcs()),
            max_players: record.get_as("max_players", 1..=Kanturu::PLACES),
            min_level: record.or_default("min_level"),
            needs: record.optional_as("needs", &data.stats),
            forbids: record.list_as("forbids", &data.items),
            arrival_gate: self.arrival(record),
            exit_gate,
        }
    }

    fn round(&self, record: &Record) -> Round {
        let hands = self.spawns(record, "hands");
        record.require(!hands.is_empty(), "hands", "the round has no boss", "name one of Maya's hands");
        Round {
            time: record.time("time"),
            monsters: self.spawns(record, "monsters"),
            hands,
            points: record.optional_as("points", 0..=1_000_000i32).unwrap_or(0),
        }
    }

    fn nightmare(&self, record: &Record) -> Nightmare {
        let read_jump = |record: &Record| {
            let jump = Jump { life: record.get("life"), to: record.get("to") };
            let is_reachable = self.is_on_floor(jump.to.around(0));
            record.require(is_reachable, "to", "nobody could follow him there", "keep it within `floors`");
            jump
        };
        let read_helper = |record: &Record| {
            (record.get_as("monster", self.data.monsters.fighters()), record.get_as("count", 1..=20u16))
        };
        let mut jumps: Vec<_> = record.sections("jumps").iter().map(read_jump).collect();
        jumps.sort_by(|a, b| b.life.value().total_cmp(&a.life.value()));
        let spawn = self.spawn(record);
        record.require(
            spawn.count == 1,
            "count",
            "there is only one Nightmare",
            "put the others into `guards`",
        );
        Nightmare {
            time: record.time("time"),
            arrival_gate: self.arrival(record),
            spawn,
            guards: self.spawns(record, "guards"),
            jumps,
            helpers: record.sections("helpers").iter().map(read_helper).collect(),
        }
    }

    fn tower(&self, record: &Record) -> Tower {
        let recipes: Vec<u8> = record.list("recipes");
        for number in &recipes {
            let problem = format!("there is no recipe {number}");
            record.require(
                self.data.has_recipe(*number),
                "recipes",
                problem,
                "see the numbers in recipes.toml",
            );
        }
        Tower {
            open_for: record.time("open_for"),
            warning: record.interval("warning"),
            arrival_gate: self.arrival(record),
            way: record.list("way"),
            refiner: record.get_as("refiner", self.data.monsters.npcs()),
            refiner_waits_outside: record.get("refiner_waits_outside"),
            bonus: record.or_default("bonus"),
            recipes,
        }
    }
}

impl Rules {
    pub fn read(record: &Record, data: &GameData) -> Rules {
        let map = record.get_as("map", &data.maps);
        let is_for_events = data.maps.get(map).is_none_or(|map| map.event_only);
        let suggestion = "set `event_only = true` in that map's file";
        record.require(is_for_events, "map", "players could log in in the middle of a battle", suggestion);
        let floors: Vec<Rect> = record.list("floors");
        let reader = Reader { data, map, floors: &floors };
        let rounds: Vec<_> = record.sections("rounds").iter().map(|round| reader.round(round)).collect();
        let has_all = rounds.len() == usize::from(KanturuStage::ROUNDS);
        record.require(has_all, "rounds", "the client knows exactly three rounds", "list three");
        let phases = record.section("phases");
        Rules {
            map,
            gateway: reader.gateway(&record.section("gateway")),
            phases: Phases {
                entry: phases.time("entry"),
                refill: phases.time("refill"),
                pause: phases.time("pause"),
                loot: phases.time("loot"),
                maya_rises: phases.time("maya_rises"),
                maya_falls: phases.time("maya_falls"),
                nightmare_rises: phases.time("nightmare_rises"),
                after_loss: phases.time("after_loss"),
                after_tower: phases.time("after_tower"),
            },
            rounds,
            nightmare: reader.nightmare(&record.section("nightmare")),
            tower: reader.tower(&record.section("tower")),
            reward: Reward::read(&record.section("reward"), data),
            floors,
        }
    }

    /// Returns the game of the present data. A battle that is running may have begun with an earlier one.
    pub fn in_force(world: &World) -> Option<(&MiniGameDefinition, &Rules)> {
        world.data().mini_games_of::<Rules>().next()
    }

    fn spawns(&self) -> impl Iterator<Item = &Spawn> {
        let of_rounds = self.rounds.iter().flat_map(|round| round.monsters.iter().chain(&round.hands));
        of_rounds.chain(&self.nightmare.guards).chain([&self.nightmare.spawn])
    }
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Assault::start(self, world, session))
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.map)
    }

    fn is_world_event(&self) -> bool {
        true
    }

    fn leads_to(&self) -> Vec<MapId> {
        vec![self.map]
    }

    fn visiting_monsters(&self) -> Vec<(MapId, MonsterKind)> {
        let helpers = self.nightmare.helpers.iter().map(|(kind, _)| *kind);
        let kinds: BTreeSet<_> = self.spawns().map(|spawn| spawn.monster).chain(helpers).collect();
        kinds.into_iter().map(|kind| (self.map, kind)).collect()
    }

    fn prizes(&self) -> Vec<ItemKind> {
        self.reward.kinds().collect()
    }
}

/// Finds what would keep players from getting in, or from winning.
pub(crate) fn check(data: &GameData) -> Vec<Finding> {
    let mut found = Vec::new();
    for (index, (game, rules)) in data.mini_games_of::<Rules>().enumerate() {
        let mut report =
            |problem: String, suggestion: &str| found.push(game.origin.finding(problem, suggestion));
        if index > 0 {
            report(
                "there is one tower, so only the first game of Kanturu is played".into(),
                "remove this one",
            );
        }
        let npc = rules.gateway.npc;
        if !data.maps.iter().flat_map(|map| &map.spawns).any(|spawn| spawn.monster == npc) {
            report(format!("{} stands on no map", data.monsters.name(npc)), "add it to a map's `spawns`");
        }
        if !data.obtainable_items().iter().any(|(kind, _)| *kind == PENDANT) {
            report(
                format!("nothing gives {}", data.items.name(PENDANT)),
                "let it drop, or sell it in a shop",
            );
        }
        let Some(map) = data.maps.get(rules.map) else { continue };
        for spawn in rules.spawns() {
            if !spawn.area.tiles().any(|tile| map.terrain.at(tile).is_walkable()) {
                let problem =
                    format!("{} has no walkable tile in {}", data.monsters.name(spawn.monster), map.name);
                report(problem, "change its `area`");
            }
        }
    }
    found
}
