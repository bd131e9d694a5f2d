//! The keys of a `[[game]]` of the kind `invasion`.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use devias_world::mini_games::{MiniGame, MiniGameRules};
use devias_world::protocol::{Dragons, MapId, MonsterKind, Rect};
use devias_world::seed::{Origin, Record};
use devias_world::{GameData, SessionId, Text, World, text};

use crate::invasion::Invasion;

/// The most monsters of one invasion. They all appear in one step.
const MOST_MONSTERS: u16 = 1000;
const USUAL_WARNING: Duration = Duration::from_secs(3);
const DRAGONS: [(Dragons, &str); 2] = [(Dragons::Red, "red"), (Dragons::Golden, "golden")];

pub(crate) struct Rules {
    /// One of these is drawn for all the groups that have no maps of their own.
    pub maps: Vec<MapId>,
    pub groups: Vec<Group>,
    /// The time between the announcement and the monsters.
    pub warning: Duration,
}

/// One entry of `invaders`: monsters of one kind, on one map.
pub(crate) struct Group {
    pub monster: MonsterKind,
    pub count: u16,
    /// Empty if the group goes to the map that the invasion has drawn.
    pub own_maps: Vec<MapId>,
    pub area: Option<Rect>,
    /// Whether everyone is told who has killed each of them.
    pub is_boss: bool,
    /// What flies over the group's map.
    pub dragons: Option<Dragons>,
    pub origin: Origin,
}

impl Rules {
    pub fn read(record: &Record, data: &GameData) -> Rules {
        let maps = read_maps(record, data);
        let mut groups = Vec::new();
        for section in record.sections("invaders") {
            let has_maps = section.has("maps") || record.has("maps");
            section.require(
                has_maps,
                "maps",
                "these invaders have no map",
                "give `maps` here or for the game",
            );
            groups.push(Group::read(&section, data));
        }
        let example = "write it like invaders = [{ monster = \"Balrog\" }]";
        record.require(!groups.is_empty(), "invaders", "the invasion has no monsters", example);
        let total: usize = groups.iter().map(|group| usize::from(group.count)).sum();
        record.require(
            total <= MOST_MONSTERS.into(),
            "invaders",
            format!("the invasion has {total} monsters"),
            &format!("keep it to {MOST_MONSTERS}"),
        );
        let warning = record.optional("warning").unwrap_or(USUAL_WARNING);
        record.require(
            record
                .optional::<Duration>("open_for")
                .is_none_or(|time| warning < time || !record.has("warning")),
            "warning",
            "the invasion would be over before its monsters come",
            "make it shorter than `open_for`",
        );
        Rules { maps, groups, warning }
    }

    /// Returns the maps that a group may appear on.
    pub fn maps_for<'r>(&'r self, group: &'r Group) -> &'r [MapId] {
        if group.own_maps.is_empty() { &self.maps } else { &group.own_maps }
    }
}

impl Group {
    fn read(record: &Record, data: &GameData) -> Group {
        let count = record.optional_as("count", 1..=MOST_MONSTERS).unwrap_or(1);
        Group {
            monster: record.get_as("monster", data.monsters.fighters()),
            count,
            own_maps: read_maps(record, data),
            area: record.optional("area"),
            is_boss: record.optional("boss").unwrap_or(count == 1),
            dragons: record.optional_as("dragons", DRAGONS),
            origin: record.origin("monster"),
        }
    }
}

fn read_maps(record: &Record, data: &GameData) -> Vec<MapId> {
    let maps = record.list_as("maps", &data.maps);
    record.require(!maps.is_empty() || !record.has("maps"), "maps", "the list has no map", "name some");
    for map in maps.iter().filter_map(|id| data.maps.get(*id)) {
        let problem = format!("{} is only for events, so nobody would meet the invaders", map.name);
        record.require(!map.event_only, "maps", problem, "name an ordinary map");
    }
    maps
}

impl MiniGameRules for Rules {
    fn start(self: Arc<Self>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Invasion::start(self, world, session))
    }

    fn is_world_event(&self) -> bool {
        true
    }

    fn highlight(&self) -> Option<Text> {
        let maps: BTreeSet<MapId> = self.visiting_monsters().into_iter().map(|(map, _)| map).collect();
        Some(text!("invasions.maps", maps = Text::join(maps, ", ")))
    }

    fn visiting_monsters(&self) -> Vec<(MapId, MonsterKind)> {
        let mut visitors = BTreeSet::new();
        for group in &self.groups {
            visitors.extend(self.maps_for(group).iter().map(|map| (*map, group.monster)));
        }
        visitors.into_iter().collect()
    }
}
