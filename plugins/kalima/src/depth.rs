//! One of Kalima's maps, as a `[[game]]` describes it.

use std::collections::BTreeSet;
use std::sync::Arc;

use devias_world::maps::Arrival;
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward};
use devias_world::protocol::{ItemKind, MapId, MonsterKind};
use devias_world::seed::{Finding, Record};
use devias_world::{Chance, GameData, Player, SessionId, World};

use crate::boss::Round;
use crate::symbols::Symbols;

/// The keys of one game that only this kind has.
pub(crate) struct Depth {
    /// The level of the Lost Map that leads here.
    pub map_level: u8,
    pub portal: MonsterKind,
    pub arrival: Arrival,
    pub min_level: u16,
    /// For the classes that have a discount at gates.
    pub discounted_min_level: u16,
    pub boss: MonsterKind,
    pub reward: Reward,
    /// The share of the damage to the boss for which a party is rewarded.
    pub least_share: Chance,
    /// Whoever is further from the boss than this when he dies is not rewarded.
    pub reward_range: u8,
    /// Whether the whole channel hears of his death.
    pub announces: bool,
}

impl Depth {
    pub fn read(record: &Record, _: &MiniGameDefinition, data: &GameData) -> Depth {
        let min_level = record.get("min_level");
        let depth = Depth {
            map_level: record.get_as("map_level", 0..=15u8),
            portal: record.get_as("portal", data.monsters.npcs()),
            arrival: data.maps.arrival(record.get_as("gate", data.maps.arrivals())),
            min_level,
            discounted_min_level: record.optional("discounted_min_level").unwrap_or(min_level),
            boss: record.get_as("boss", &data.monsters),
            reward: Reward::read(&record.section("reward"), data),
            least_share: record.get("least_share"),
            reward_range: record.get("reward_range"),
            announces: record.or_default("announce"),
        };
        data.rules.flag_unreachable_level(record, "min_level", min_level);
        if let Some(map) = data.maps.get(depth.arrival.map) {
            let is_there = map.spawns.iter().any(|spawn| spawn.monster == depth.boss && spawn.count > 0);
            let problem = format!("{} is not on the map {}", data.monsters.name(depth.boss), map.name);
            record.flag_unless(is_there, "boss", problem, "add him to its `spawns`");
        }
        depth
    }

    /// Returns the lowest level at which a character of this player's class is let in.
    pub fn level_for(&self, player: &Player, data: &GameData) -> u16 {
        let class = data.classes.get(player.character().class);
        let has_discount = class.is_some_and(|class| class.gate_discount.value() > 0.0);
        if has_discount { self.discounted_min_level } else { self.min_level }
    }
}

impl MiniGameRules for Depth {
    fn start(self: Arc<Self>, _: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Round { depth: self, session })
    }

    fn standing_map(&self) -> Option<MapId> {
        Some(self.arrival.map)
    }

    // Members of an ordinary session could not use the MU Helper, and Kalima is a hunting ground.
    fn is_world_event(&self) -> bool {
        true
    }

    fn leads_to(&self) -> Vec<MapId> {
        vec![self.arrival.map]
    }

    fn prizes(&self) -> Vec<ItemKind> {
        self.reward.kinds().collect()
    }
}

/// Returns the game to which a Lost Map of this level leads.
pub(crate) fn opened_by(data: &GameData, level: u8) -> Option<Arc<MiniGameDefinition>> {
    let mut games = data.mini_games.iter();
    games.find(|game| game.rules::<Depth>().is_some_and(|depth| depth.map_level == level)).cloned()
}

/// Finds the games that no Lost Map opens, and the Lost Maps that open none.
pub(crate) fn gaps(data: &GameData, symbols: &Symbols) -> Vec<Finding> {
    let name = data.items.name(symbols.lost_map);
    let mut levels = BTreeSet::new();
    let mut found = Vec::new();
    for (game, depth) in data.mini_games_of::<Depth>() {
        let level = depth.map_level;
        if !levels.insert(level) {
            let problem = format!("{name} +{level} opens an earlier game, and never {}", game.name);
            found.push(game.origin.finding(problem, "give it another `map_level`"));
        } else if !symbols.levels.contains(&level)
            && !data.obtainable_items().contains(&(symbols.lost_map, level))
        {
            let problem = format!("nothing drops, sells or makes {name} +{level}");
            found.push(game.origin.finding(problem, "add its level to `levels` in kalima.toml"));
        }
    }
    if let Some(level) = symbols.levels.clone().find(|level| !levels.contains(level)) {
        let problem = format!("{name} +{level} opens nothing");
        found
            .push(symbols.levels_origin.finding(problem, "narrow this, or add a game with that `map_level`"));
    }
    found
}
