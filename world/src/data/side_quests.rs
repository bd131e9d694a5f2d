//! The quests of the T window, from `side-quests.csv` and `side-quest-groups.csv`.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use devias_protocol::{ClassId, ItemView, MonsterKind, QuestSheet, QuestStep, SideQuestNews, Zen};

use crate::data::GameData;
use crate::data::monsters::Monsters;
use crate::data::supply::Need;
use crate::seed::{Complaint, Origin, Parser, Record, Seed};

/// A client shows a step of this number as the end of a quest, and has no page for it.
const STEP_OF_AN_END: u16 = 255;

/// The quests that share a line of the T window, so that only one of them can run at a time.
#[derive(Debug)]
pub(crate) struct SideQuestGroup {
    pub npc: MonsterKind,
    /// Whether a character can finish each offer only once.
    pub once: bool,
    /// How often a character can take each offer in a day.
    pub per_day: Option<u16>,
    /// Whether a kill counts for the party in sight too.
    pub shares_kills: bool,
    pub npc_origin: Origin,
}

/// Some pieces of one item.
#[derive(Debug)]
pub(crate) struct Pieces {
    pub stacks: Vec<ItemView>,
    /// The first stack, which stands for all of them in the client's window.
    pub sample: ItemView,
    pub count: u32,
}

/// One quest: who is offered it, what it asks for, and what it gives.
#[derive(Debug)]
pub(crate) struct SideQuest {
    /// The page of the running quest, which also identifies it.
    pub step: QuestStep,
    /// The page that offers it. If several quests of one offer suit a player, one of them is drawn.
    pub offer: QuestStep,
    pub refusal: QuestStep,
    pub name: String,
    pub classes: Vec<ClassId>,
    pub levels: RangeInclusive<u16>,
    pub kills: Vec<(MonsterKind, u16)>,
    pub bring: Vec<Pieces>,
    pub experience: u32,
    pub zen: Zen,
    pub items: Vec<Pieces>,
    pub kills_origin: Origin,
}

/// All side quests and their groups.
#[derive(Debug, Default)]
pub(crate) struct SideQuests {
    pub groups: BTreeMap<u16, SideQuestGroup>,
    pub all: BTreeMap<QuestStep, SideQuest>,
    /// Every kind of monster that some quest asks for.
    pub quarries: BTreeSet<MonsterKind>,
}

/// Reads a kind of monster and a count, such as `Spider x10`.
struct Quarries<'m>(&'m Monsters);

impl Parser for Quarries<'_> {
    type Value = (MonsterKind, u16);

    fn parse(&self, text: &str) -> Result<(MonsterKind, u16), Complaint> {
        let counted = text.rsplit_once(" x").filter(|(_, count)| count.starts_with(char::is_numeric));
        let (monster, count) = counted.unwrap_or((text, "1"));
        Ok((self.0.fighters().parse(monster.trim())?, (1..=u16::MAX).parse(count)?))
    }

    fn split(&self, cell: &str) -> Option<Vec<String>> {
        Some(
            cell.split([';', '|']).map(str::trim).filter(|part| !part.is_empty()).map(String::from).collect(),
        )
    }
}

fn read_pieces(row: &Record, key: &'static str, data: &GameData) -> Vec<Pieces> {
    let entries = row.list_as(key, data.items.notation()).into_iter();
    let pieces = |stacks: Vec<ItemView>| {
        let count = stacks.iter().map(|stack| data.items.pieces(*stack)).sum();
        Some(Pieces { sample: *stacks.first()?, count, stacks })
    };
    entries.filter_map(pieces).collect()
}

fn are_distinct<T: Ord>(values: impl ExactSizeIterator<Item = T>) -> bool {
    values.len() == values.collect::<BTreeSet<_>>().len()
}

impl SideQuest {
    fn read(row: &Record, data: &GameData) -> SideQuest {
        let group = row.get("group");
        let step = |key| {
            let number = row.get(key);
            let problem = "clients take this number for the end of a quest";
            row.require(number != STEP_OF_AN_END, key, problem, "choose another");
            QuestStep { group, number }
        };
        let quest = SideQuest {
            step: step("number"),
            offer: step("offer"),
            refusal: step("refusal"),
            name: row.get("name"),
            classes: data.classes.read_list(row),
            levels: row.get("min_level")..=row.optional("max_level").unwrap_or(u16::MAX),
            kills: row.list_as("kills", Quarries(&data.monsters)),
            bring: read_pieces(row, "bring", data),
            experience: row.or_default("experience"),
            zen: row.or_default("zen"),
            items: read_pieces(row, "items", data),
            kills_origin: row.origin("kills"),
        };
        quest.check(row);
        quest
    }

    fn check(&self, row: &Record) {
        row.require(!self.levels.is_empty(), "max_level", "this is below `min_level`", "raise it");
        let problem = "the running quest needs a page of its own";
        row.require(self.step != self.offer, "number", problem, "do not repeat the number of `offer`");
        let tasks = self.kills.len() + self.bring.len();
        let problem = format!("the quest has {tasks} tasks, and clients show {}", QuestSheet::MOST_LINES);
        row.require(tasks <= QuestSheet::MOST_LINES, "kills", problem, "remove some");
        let prizes = self.items.len() + usize::from(self.experience > 0) + usize::from(self.zen > Zen(0));
        let problem = format!("the reward has {prizes} parts, and clients show {}", QuestSheet::MOST_LINES);
        row.require(prizes <= QuestSheet::MOST_LINES, "items", problem, "remove some");
        let monsters = self.kills.iter().map(|(monster, _)| monster);
        row.require(are_distinct(monsters), "kills", "a monster is named twice", "add the counts up");
        let items = self.bring.iter().map(|pieces| pieces.sample.kind);
        row.require(are_distinct(items), "bring", "an item is named twice", "add the counts up");
    }
}

impl SideQuests {
    /// Reads both files, and notes what the quests need in the data's supply. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed, data: &mut GameData) -> SideQuests {
        let mut quests = SideQuests::default();
        for row in seed.table("seed-data/side-quest-groups.csv", "group") {
            let number = row.get_as("group", 1..=u16::MAX);
            let group = SideQuestGroup {
                npc: row.get_as("npc", data.monsters.npcs()),
                once: row.or_default("once"),
                per_day: row.optional_as("per_day", 1..=u16::MAX),
                shares_kills: row.or_default("party_kills"),
                npc_origin: row.origin("npc"),
            };
            row.require_new(
                quests.groups.insert(number, group).is_none(),
                "group",
                format!("group {number}"),
            );
            let most = SideQuestNews::MOST_RUNNING;
            let problem = format!("clients list the quests of at most {most} groups");
            row.require(quests.groups.len() <= most, "group", problem, "remove some");
        }
        for row in seed.table("seed-data/side-quests.csv", "group") {
            let quest = SideQuest::read(&row, data);
            let QuestStep { group, number } = quest.step;
            let problem = format!("there is no group {group}");
            row.require(
                quests.groups.contains_key(&group),
                "group",
                problem,
                "add it to side-quest-groups.csv",
            );
            // A reward is no source: it comes too seldom, and only at some levels.
            let need =
                |pieces: &Pieces| Need::of(pieces.sample.kind, pieces.sample.level).named_at(&row, "bring");
            if !quest.bring.is_empty() {
                data.supply.add(quest.bring.iter().map(need), []);
            }
            quests.quarries.extend(quest.kills.iter().map(|(monster, _)| *monster));
            let is_new = quests.all.insert(quest.step, quest).is_none();
            row.require_new(is_new, "number", format!("quest {number} of group {group}"));
        }
        quests
    }

    /// Returns the quests of one group.
    pub fn of_group(&self, group: u16) -> impl Iterator<Item = &SideQuest> {
        let steps = QuestStep { group, number: 0 }..=QuestStep { group, number: u16::MAX };
        self.all.range(steps).map(|(_, quest)| quest)
    }

    /// Returns the groups that have quests, with their numbers.
    pub fn groups_in_use(&self) -> impl Iterator<Item = (u16, &SideQuestGroup)> {
        let groups = self.groups.iter().map(|(number, group)| (*number, group));
        groups.filter(|(number, _)| self.of_group(*number).next().is_some())
    }

    /// Returns whether this NPC has any quest to give.
    pub fn are_given_by(&self, npc: MonsterKind) -> bool {
        self.groups_in_use().any(|(_, group)| group.npc == npc)
    }
}

impl GameData {
    /// Returns the name of a side quest, or of a class quest if the group is 0. Returns `None` if there is no such quest.
    pub fn quest_name(&self, quest: QuestStep) -> Option<&str> {
        if quest.group == 0 {
            let found = self.quests.all.iter().find(|own| u16::from(own.id.0) == quest.number);
            return found.map(|own| own.name.as_str());
        }
        self.side_quests.all.get(&quest).map(|own| own.name.as_str())
    }
}
