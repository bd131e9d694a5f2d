//! The class quests and their doors, from `quests.toml`.

use devias_protocol::{ClassId, GateId, MonsterKind, Quest as Message, QuestId, SkillId, Zen};
use serde::{Deserialize, Serialize};

use crate::data::GameData;
use crate::data::drops::{DropGroup, DropKind};
use crate::data::stats::{Contribution, Stat};
use crate::seed::{Origin, Record, Seed};

/// An item to bring, which drops only for those who are looking for it.
#[derive(Debug)]
pub(crate) struct Sought {
    pub drop: DropGroup,
    /// The classes that must bring the item. If the list is empty, all who have the quest must.
    pub(crate) classes: Vec<ClassId>,
    pub origin: Origin,
}

/// One class quest: who can take it, what it asks for, and what it gives.
#[derive(Debug)]
pub(crate) struct Quest {
    pub id: QuestId,
    pub name: String,
    pub npc: MonsterKind,
    pub classes: Vec<ClassId>,
    pub level: u16,
    pub fee: Zen,
    pub items: Vec<Sought>,
    pub kills: Vec<(MonsterKind, u16)>,
    pub points: u8,
    /// The extra points for each level above the quest's own.
    pub points_per_level: u8,
    pub promotes: Vec<(ClassId, ClassId)>,
    pub teaches: Vec<SkillId>,
    pub combo: bool,
    npc_origin: Origin,
}

/// An NPC who lets those with certain quests onto a map.
#[derive(Debug)]
pub(crate) struct Door {
    pub npc: MonsterKind,
    pub quests: Vec<QuestId>,
    pub fee: Zen,
    pub to: GateId,
    npc_origin: Origin,
}

/// All quests and doors.
#[derive(Debug, Default)]
pub(crate) struct Quests {
    /// The quests, in the order of their numbers.
    pub(crate) all: Vec<Quest>,
    pub(crate) doors: Vec<Door>,
}

impl Sought {
    fn read(entry: &Record, data: &GameData) -> Sought {
        let drop = DropGroup::read(entry, data);
        let is_one = drop.kind == DropKind::Items && drop.items.len() == 1;
        entry.require(is_one, "items", "each entry is one item to bring", "name exactly one");
        let is_bare = drop.patterns.iter().all(|pattern| pattern.is_bare());
        entry.require(
            is_bare,
            "items",
            "a quest's item has no options or count",
            "give its level as `item_level`",
        );
        Sought { drop, classes: entry.list_as("classes", &data.classes), origin: entry.origin("items") }
    }
}

impl Quest {
    fn read(record: &Record, data: &GameData) -> Quest {
        let quarry =
            |entry: &Record| (entry.get_as("monster", &data.monsters), entry.get_as("count", 1..=u16::MAX));
        let promotion =
            |entry: &Record| (entry.get_as("from", &data.classes), entry.get_as("to", &data.classes));
        let quest = Quest {
            id: QuestId(record.get_as("number", 0..=QuestId::LAST.0)),
            name: record.get("name"),
            npc: record.get_as("npc", data.monsters.npcs()),
            classes: data.classes.read_list(record),
            level: record.get("level"),
            fee: record.or_default("fee"),
            items: record.sections("bring").iter().map(|entry| Sought::read(entry, data)).collect(),
            kills: record.sections("kill").iter().map(quarry).collect(),
            points: record.or_default("points"),
            points_per_level: record.or_default("points_per_level"),
            promotes: record.sections("promotes").iter().map(promotion).collect(),
            teaches: record.list_as("teaches", &data.skills),
            combo: record.or_default("combo"),
            npc_origin: record.origin("npc"),
        };
        data.rules.flag_unreachable_level(record, "level", quest.level);
        let fits = quest.kills.len() <= Message::MOST_QUARRIES;
        record.require(fits, "kill", "clients count five kinds of monster at most", "remove some");
        quest
    }

    /// Returns the extra points that this quest gives a character of this level, over all its levels.
    pub fn extra_points(&self, level: u16) -> u32 {
        u32::from(self.points_per_level) * u32::from(level.saturating_sub(self.level))
    }
}

impl Quests {
    /// Reads `quests.toml`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, data: &GameData) -> Quests {
        let file = seed.document("seed-data/quests.toml");
        let mut quests = Quests::default();
        for record in file.sections("quest") {
            let quest = Quest::read(&record, data);
            record.require_new(quests.get(quest.id).is_none(), "number", format!("quest {}", quest.id.0));
            quests.all.push(quest);
        }
        quests.all.sort_by_key(|quest| quest.id);
        let door = |record: &Record| Door {
            npc: record.get_as("npc", data.monsters.npcs()),
            quests: record.list_as("quests", 0..=QuestId::LAST.0).into_iter().map(QuestId).collect(),
            fee: record.or_default("fee"),
            to: record.get_as("gate", data.maps.arrivals()),
            npc_origin: record.origin("npc"),
        };
        quests.doors = file.sections("door").iter().map(door).collect();
        quests
    }

    /// Returns a quest, or `None` if the data has no such quest.
    pub(super) fn get(&self, id: QuestId) -> Option<&Quest> {
        self.all.iter().find(|quest| quest.id == id)
    }

    /// Returns the items that any quest asks for.
    pub fn sought(&self) -> impl Iterator<Item = &Sought> {
        self.all.iter().flat_map(|quest| &quest.items)
    }

    /// Returns whether a quest of this level or a lower one promotes characters to this class.
    pub fn promote_to(&self, class: ClassId, level: u16) -> bool {
        self.all.iter().any(|quest| quest.level <= level && quest.promotes.iter().any(|(_, to)| *to == class))
    }

    /// Returns the NPCs who give quests or keep doors, each with the place where the data names it.
    pub fn npcs(&self) -> impl Iterator<Item = (MonsterKind, &Origin)> {
        let givers = self.all.iter().map(|quest| (quest.npc, &quest.npc_origin));
        givers.chain(self.doors.iter().map(|door| (door.npc, &door.npc_origin)))
    }

    fn done(&self, log: &QuestLog) -> impl Iterator<Item = &Quest> {
        log.done.iter().filter_map(|id| self.get(*id))
    }

    /// Returns what finished quests add to a character's sheet, which is only the ability to do combos.
    pub fn contributions(&self, log: &QuestLog) -> Option<Contribution> {
        self.done(log).any(|quest| quest.combo).then(|| Contribution::add(Stat::KNOWS_COMBO, 1.0))
    }

    /// Returns the sum of the points that finished quests gave once.
    pub fn points_won(&self, log: &QuestLog) -> u16 {
        self.done(log).fold(0, |sum, quest| sum.saturating_add(quest.points.into()))
    }

    /// Returns what finished quests add to the points of all levels up to this one.
    pub fn extra_points(&self, log: &QuestLog, level: u16) -> i64 {
        self.done(log).map(|quest| i64::from(quest.extra_points(level))).sum()
    }
}

/// A character's progress in the class quests.
#[derive(Debug, Clone, PartialEq, Eq, Default, Serialize, Deserialize)]
pub struct QuestLog {
    /// The finished quests, in the order in which they were handed in.
    pub done: Vec<QuestId>,
    /// The quest that has been taken and not yet handed in, if any.
    pub begun: Option<QuestId>,
    /// The number of kills of each kind of monster that the begun quest asks for.
    pub kills: Vec<u16>,
}
