//! The files `castle-siege/battle.toml` and `castle-siege/skills.csv`.

use std::time::Duration;

use devias_world::buffs::BuffKind;
use devias_world::guilds::GuildRank;
use devias_world::protocol::{Catapult, Direction, GateId, ItemKind, MonsterKind, Rect, SkillId, Tile, Zen};
use devias_world::seed::{Record, Seed};
use devias_world::{Chance, GameData};

const FILE: &str = "seed-data/castle-siege/battle.toml";
const SKILLS: &str = "seed-data/castle-siege/skills.csv";
/// Clients have a mark for the defenders and for three attacking sides.
const SIDES: usize = 4;

fn read_ranks(record: &Record) -> Vec<GuildRank> {
    record.list_as("ranks", GuildRank::ALL.map(|rank| (rank, rank.as_str())))
}

/// Reads a monster that players must be able to destroy.
fn read_target(record: &Record, key: &'static str, data: &GameData) -> MonsterKind {
    let kind = record.get_as(key, &data.monsters);
    let can_fall = data.monsters.get(kind).is_none_or(|monster| monster.behaviour.can_be_attacked());
    record.require(can_fall, key, "nobody could attack this", "name a `monster` or a `structure`");
    kind
}

pub(super) struct GateRules {
    pub lever: MonsterKind,
    /// How many tiles behind its gate a lever stands.
    pub lever_behind: u8,
}

pub(super) struct DoorRules {
    pub gate: GateId,
    pub shield: MonsterKind,
    pub shield_at: Tile,
}

pub(super) struct TowerRules {
    pub monster: MonsterKind,
    pub places: Vec<Tile>,
    pub range: u8,
    pub fires_every: Duration,
}

pub(super) struct GuardRules {
    pub archer: MonsterKind,
    pub spearman: MonsterKind,
    pub price: Zen,
    pub most: u8,
    pub ranks: Vec<GuildRank>,
}

pub(super) struct CatapultRules {
    pub kind: Catapult,
    pub monster: MonsterKind,
    pub places: Vec<Tile>,
    pub facing: Direction,
    /// In the order of the buttons in the client's window.
    pub zones: Vec<Rect>,
    pub damage: u32,
    pub radius: u8,
    pub flight: Duration,
    pub reload: Duration,
}

impl CatapultRules {
    fn read(record: &Record, kind: Catapult, buttons: usize, data: &GameData) -> CatapultRules {
        let zones: Vec<Rect> = record.list("zones");
        let problem = format!("the client's window has {buttons} buttons");
        record.require(zones.len() == buttons, "zones", problem, "give that many areas");
        CatapultRules {
            kind,
            monster: record.get_as("monster", &data.monsters),
            places: record.list("places"),
            facing: record.get("facing"),
            zones,
            damage: record.get_as("damage", 1..=1_000_000_000u32),
            radius: record.get_as("radius", 0..=10u8),
            flight: record.time("flight"),
            reload: record.interval("reload"),
        }
    }
}

pub(super) struct StoneRules {
    pub item: ItemKind,
    pub monster: MonsterKind,
    pub ranks: Vec<GuildRank>,
    /// How many one guild may place in one battle.
    pub per_guild: u8,
    pub build_time: Duration,
    pub radius: u8,
    /// The share of life, mana and AG that it gives each second.
    pub restores: Chance,
}

pub(super) struct CrownRules {
    pub monster: MonsterKind,
    pub switches: Vec<MonsterKind>,
    pub room: Rect,
    /// How far a player may be from what it holds.
    pub reach: u8,
    pub hold_for: Duration,
    pub needs_commander: bool,
}

/// A skill of the guilds' officers.
pub(super) struct RankSkill {
    pub skill: SkillId,
    pub ranks: Vec<GuildRank>,
    pub points: u8,
    pub is_for_allies: bool,
    pub radius: u8,
    pub gives: Option<BuffKind>,
    pub ends: Option<BuffKind>,
    pub dispels: bool,
}

impl RankSkill {
    fn read(row: &Record, data: &GameData) -> RankSkill {
        RankSkill {
            skill: row.get_as("skill", data.skills()),
            ranks: read_ranks(row),
            points: row.get("points"),
            is_for_allies: row.get_as("affects", [(true, "allies"), (false, "enemies")]),
            radius: row.get_as("radius", 0..=12u8),
            gives: row.optional_as("gives", data.buffs()),
            ends: row.optional_as("ends", data.buffs()),
            dispels: row.or_default("dispels"),
        }
    }
}

/// All seed data of the battle.
pub(super) struct Rules {
    /// All that lies behind the outer gates.
    pub castle: Rect,
    pub attackers_camp: Rect,
    pub defenders_camp: Rect,
    /// Where clients remove obstacles during the battle.
    pub cleared: Vec<Rect>,
    /// What the live map shows.
    pub view: Rect,
    /// The longest that the clock stands still while the server is down.
    pub longest_pause: Duration,
    /// The buff that marks each side, the defenders' first.
    pub marks: Vec<BuffKind>,
    pub class_skills: Vec<SkillId>,
    pub rank_skills: Vec<RankSkill>,
    pub extra_wear: u16,
    pub regenerate_every: Duration,
    pub gates: GateRules,
    pub door: DoorRules,
    pub towers: TowerRules,
    pub guards: GuardRules,
    pub catapults: [CatapultRules; 2],
    pub stones: StoneRules,
    pub crown: CrownRules,
}

impl Rules {
    pub fn load(seed: &Seed, data: &mut GameData) -> Rules {
        let data = &*data;
        let file = seed.document(FILE);
        let [gates, door, towers, guards, stones, crown] =
            ["gates", "door", "towers", "guards", "life_stones", "crown"].map(|key| file.section(key));
        let castle: Rect = file.get("castle");
        let attackers_camp: Rect = file.get("attackers_camp");
        let is_outside = castle == Rect::default() || !castle.overlaps(attackers_camp);
        file.require(is_outside, "attackers_camp", "this overlaps the `castle`", "move it outside the walls");
        let marks = file.list_as("marks", data.buffs());
        file.require(marks.len() == SIDES, "marks", "there are four sides", "name four buffs");
        let switches = crown.list_as("switches", &data.monsters);
        crown.require(switches.len() == 2, "switches", "the crown has two switches", "name two NPCs");
        let door_gate = GateId(door.get("gate"));
        let is_known = data.maps.iter().flat_map(|map| &map.gates).any(|gate| gate.id == door_gate);
        door.require(is_known, "gate", "no map has this gate", "see `gates` in the map's file");
        let mut rank_skills: Vec<RankSkill> = Vec::new();
        for row in seed.table(SKILLS, "skill") {
            let new = RankSkill::read(&row, data);
            let is_new = rank_skills.iter().all(|known| known.skill != new.skill);
            row.require_new(is_new, "skill", format!("skill {}", new.skill.0));
            rank_skills.push(new);
        }
        Rules {
            castle,
            attackers_camp,
            defenders_camp: file.get("defenders_camp"),
            cleared: file.list("cleared"),
            view: file.get("view"),
            longest_pause: file.time("longest_pause"),
            marks,
            class_skills: file.list_as("class_skills", data.skills()),
            rank_skills,
            extra_wear: file.get("extra_wear"),
            regenerate_every: file.interval("regenerate_every"),
            gates: GateRules {
                lever: gates.get_as("lever", &data.monsters),
                lever_behind: gates.get_as("lever_behind", 2..=6u8),
            },
            door: DoorRules {
                gate: door_gate,
                shield: door.get_as("shield", &data.monsters),
                shield_at: door.get("shield_at"),
            },
            towers: TowerRules {
                monster: read_target(&towers, "monster", data),
                places: towers.list("places"),
                range: towers.get_as("range", 1..=12u8),
                fires_every: towers.interval("fires_every"),
            },
            guards: GuardRules {
                archer: read_target(&guards, "archer", data),
                spearman: read_target(&guards, "spearman", data),
                price: guards.get("price"),
                most: guards.get_as("most", 0..=100u8),
                ranks: read_ranks(&guards),
            },
            catapults: [
                CatapultRules::read(&file.section("attackers_catapults"), Catapult::Attackers, 4, data),
                CatapultRules::read(&file.section("defenders_catapults"), Catapult::Defenders, 3, data),
            ],
            stones: StoneRules {
                item: stones.get_as("item", &data.items),
                monster: read_target(&stones, "monster", data),
                ranks: read_ranks(&stones),
                per_guild: stones.get("per_guild"),
                build_time: stones.interval("build_time"),
                radius: stones.get_as("radius", 1..=10u8),
                restores: stones.get("restores"),
            },
            crown: CrownRules {
                monster: crown.get_as("monster", &data.monsters),
                switches,
                room: crown.get("room"),
                reach: crown.get_as("reach", 1..=6u8),
                hold_for: crown.interval("hold_for"),
                needs_commander: crown.get("needs_commander"),
            },
        }
    }

    /// Returns the rules that are in force. Clone `world.data()` first to keep them while you change the world.
    pub fn of(data: &GameData) -> &Rules {
        data.plugin_of_type().expect("the battle's rules are loaded with its plugin")
    }

    pub fn rank_skill(&self, skill: SkillId) -> Option<&RankSkill> {
        self.rank_skills.iter().find(|known| known.skill == skill)
    }
}
