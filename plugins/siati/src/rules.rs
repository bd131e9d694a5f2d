//! What a `[[game]]` of this kind says, and the escort's table roll.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Duration;

use devias_saucer::Prize;
use devias_world::protocol::{ItemKind, ItemView, MonsterKind, Rect, Tile};
use devias_world::saving::DailyLimit;
use devias_world::seed::{Complaint, Record, Seed};
use devias_world::{Chance, GameData, StandIn};

/// The key of an account's daily limit on items from the market.
pub(crate) const FINDS: &str = "siati.finds";
/// The highest `most_quests`. All quests share one road, and a client sees only so many fairies and monsters.
const MOST_QUESTS: u8 = 8;
pub(crate) const DIE: RangeInclusive<u8> = 1..=20;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) enum Effect {
    #[default]
    Nothing,
    MoreMonsters,
    Heal,
}

#[derive(Clone)]
pub(crate) struct Fortune {
    pub rolls: RangeInclusive<u8>,
    pub effect: Effect,
    pub amount: u8,
    pub story: String,
}

impl Fortune {
    pub fn load(seed: &Seed, _: &mut GameData) -> Vec<Fortune> {
        const FILE: &str = "seed-data/siati/escort-rolls.csv";
        let effects =
            [(Effect::Nothing, "nothing"), (Effect::MoreMonsters, "more_monsters"), (Effect::Heal, "heal")];
        let read = |row: &Record| Fortune {
            rolls: row.get_as("from", DIE)..=row.get_as("to", DIE),
            effect: row.get_as("effect", effects),
            amount: row.or_default("amount"),
            story: row.get("story"),
        };
        let all: Vec<_> = seed.table(FILE, "effect").iter().map(read).collect();
        let rows_for = |roll: u8| all.iter().filter(|row| row.rolls.contains(&roll)).count();
        if let Some(roll) = DIE.clone().find(|roll| rows_for(*roll) != 1).filter(|_| seed.is_clean()) {
            let problem = format!("a roll of {roll} is in {} rows", rows_for(roll));
            seed.complain(FILE, 1, Complaint::new(problem, "put each of 1 to 20 in exactly one"));
        }
        all
    }
}

/// Lettered rows along y, and numbered columns along x.
pub(crate) struct Board {
    pub area: Rect,
    pub rows: u8,
    pub columns: u8,
    pub picture: Option<String>,
}

impl Board {
    pub fn cells(&self) -> usize {
        usize::from(self.rows) * usize::from(self.columns)
    }

    pub fn label(&self, cell: usize) -> String {
        let columns = usize::from(self.columns);
        format!("{}{}", char::from(b'A' + (cell / columns) as u8), cell % columns + 1)
    }

    pub fn cell_called(&self, typed: &str) -> Option<usize> {
        (0..self.cells()).find(|cell| self.label(*cell).eq_ignore_ascii_case(typed))
    }

    /// In tiles.
    fn size(&self) -> (usize, usize) {
        let min = self.area.min();
        let max = self.area.max();
        (usize::from(max.x - min.x) + 1, usize::from(max.y - min.y) + 1)
    }

    pub fn area_of(&self, cell: usize) -> Rect {
        let columns = usize::from(self.columns);
        let min = self.area.min();
        let width = self.size().0 / columns;
        let height = self.size().1 / usize::from(self.rows);
        let corner = |x: usize, y: usize| Tile::new(min.x + x as u8, min.y + y as u8);
        let x = cell % columns * width;
        let y = cell / columns * height;
        Rect::new(corner(x, y), corner(x + width - 1, y + height - 1))
    }

    pub fn cell_at(&self, tile: Tile) -> Option<usize> {
        (0..self.cells()).find(|cell| self.area_of(*cell).contains(tile))
    }
}

pub(crate) struct HuntRules {
    pub board: Board,
    pub strays: u8,
    pub ordinary_fairies: u8,
    pub item_cells: u8,
    pub items: Vec<(ItemKind, u16)>,
    /// What the finder of each of those kinds gets, with its options and count.
    pub goods: BTreeMap<ItemKind, Vec<ItemView>>,
    /// The quest can be begun again and again, so the items that it gives need a limit.
    pub finds: DailyLimit,
    pub pause: Duration,
    pub time: Duration,
}

pub(crate) struct Step {
    pub tile: Tile,
    pub wave: Vec<MonsterKind>,
}

pub(crate) struct EscortRules {
    pub steps: Vec<Step>,
    pub fortunes: Vec<Fortune>,
    pub reach: u8,
    pub monsters: u8,
    pub monsters_per_player: u8,
    pub most_monsters: u8,
    /// The party's average levels at which monsters have their own life, and their own damage.
    pub usual_levels: [u16; 2],
    pub patience: Duration,
    pub wave_time: Duration,
    pub attempts: u8,
    pub time: Duration,
}

pub(crate) struct BossRules {
    pub monster: MonsterKind,
    pub tile: Tile,
    pub life: u16,
    pub life_per_player: u16,
    pub reach: u8,
    pub pause: Duration,
    pub reroll_below: u8,
    pub blow: Chance,
    pub blow_interval: Duration,
    pub attempts: u8,
    pub time: Duration,
}

/// What a `[[game]]` of the kind `fairy_quest` says.
pub struct Rules {
    /// How many quests the channel may have at a time.
    pub(crate) most_quests: u8,
    pub(crate) fairy: StandIn,
    pub(crate) fountain: StandIn,
    pub(crate) siati: StandIn,
    pub(crate) lobby_time: Duration,
    pub(crate) finale_time: Duration,
    pub(crate) manual_time: Duration,
    pub(crate) hunt: HuntRules,
    pub(crate) escort: EscortRules,
    pub(crate) boss: BossRules,
    pub(crate) reward: Prize,
    pub(crate) per_stray: Prize,
    pub(crate) last_blow: Prize,
}

fn fighter(record: &Record, key: &str, kind: MonsterKind, data: &GameData) -> MonsterKind {
    let can_fight = data.monsters.get(kind).is_some_and(|monster| monster.behaviour.roams());
    record.require(
        can_fight,
        key,
        format!("{} cannot be fought", data.monsters.name(kind)),
        "name a monster",
    );
    kind
}

impl HuntRules {
    fn read(record: &Record, data: &GameData) -> HuntRules {
        let rows = record.get_as("rows", 1..=26u8).max(1);
        let columns = record.get_as("columns", 1..=26u8).max(1);
        let board = Board { area: record.get("area"), rows, columns, picture: record.optional("picture") };
        let divides =
            board.size().0.is_multiple_of(columns.into()) && board.size().1.is_multiple_of(rows.into());
        record.require(
            divides,
            "area",
            "this does not divide into equal cells",
            "change it, `rows` or `columns`",
        );
        let mut items = Vec::new();
        let mut goods = BTreeMap::new();
        for entry in record.sections("items") {
            let given = entry.get_as("item", data.items.notation());
            let kind = given.first().map(|item| item.kind).unwrap_or_default();
            items.push((kind, entry.get_as("weight", 1..=u16::MAX)));
            // The hidden grid saves only the kind of each find.
            let is_clear = goods.insert(kind, given.clone()).is_none_or(|earlier| earlier == given);
            entry.require(is_clear, "item", "this kind of item is listed in two forms", "keep one of them");
        }
        let rules = HuntRules {
            board,
            strays: record.get_as("strays", 1..=100u8),
            ordinary_fairies: record.get("ordinary_fairies"),
            item_cells: record.get("item_cells"),
            finds: DailyLimit { key: FINDS, per_day: record.optional("finds_per_day").unwrap_or(8) },
            items,
            goods,
            pause: record.interval("pause"),
            time: record.time("time"),
        };
        let hidden: usize =
            [rules.strays, rules.ordinary_fairies, rules.item_cells].into_iter().map(usize::from).sum();
        record.require(
            hidden <= rules.board.cells(),
            "strays",
            "more is hidden than there are cells",
            "hide less",
        );
        record.require(
            rules.item_cells == 0 || !rules.items.is_empty(),
            "item_cells",
            "there are no `items`",
            "list some",
        );
        rules
    }
}

impl EscortRules {
    fn read(record: &Record, data: &GameData, fortunes: Vec<Fortune>) -> EscortRules {
        let step = |step: &Record| Step {
            tile: step.get("at"),
            wave: step
                .list_as("wave", &data.monsters)
                .into_iter()
                .map(|kind| fighter(step, "wave", kind, data))
                .collect(),
        };
        let steps: Vec<_> = record.sections("steps").iter().map(step).collect();
        record.require(!steps.is_empty(), "steps", "the route has no steps", "add one");
        EscortRules {
            steps,
            fortunes,
            reach: record.get_as("reach", 1..=15u8),
            monsters: record.get("monsters"),
            monsters_per_player: record.get("monsters_per_player"),
            most_monsters: record.get("most_monsters"),
            usual_levels: ["usual_life_at_level", "usual_damage_at_level"]
                .map(|key| record.get_as(key, 1..=u16::MAX)),
            patience: record.interval("patience"),
            wave_time: record.time("wave_time"),
            attempts: record.get_as("attempts", 1..=u8::MAX),
            time: record.time("time"),
        }
    }
}

impl BossRules {
    fn read(record: &Record, data: &GameData) -> BossRules {
        BossRules {
            monster: fighter(record, "monster", record.get_as("monster", &data.monsters), data),
            tile: record.get("at"),
            life: record.get_as("life", 1..=u16::MAX),
            life_per_player: record.get("life_per_further_player"),
            reach: record.get_as("reach", 1..=15u8),
            pause: record.interval("pause"),
            reroll_below: record.get_as("reroll_below", DIE),
            blow: record.get("blow"),
            blow_interval: record.time("blow_interval"),
            attempts: record.get_as("attempts", 1..=u8::MAX),
            time: record.time("time"),
        }
    }
}

impl Rules {
    pub(crate) fn read(record: &Record, data: &GameData, fortunes: Vec<Fortune>) -> Rules {
        let [fairy, fountain, siati] =
            ["fairy", "fountain", "siati"].map(|key| StandIn::read(&record.section(key), data));
        let [reward, per_stray, last_blow] =
            ["reward", "per_stray", "last_blow"].map(|key| Prize::read(&record.section(key), data));
        Rules {
            most_quests: record.optional_as("most_quests", 1..=MOST_QUESTS).unwrap_or(4),
            fairy,
            fountain,
            siati,
            lobby_time: record.time("lobby_time"),
            manual_time: record.time("manual_time"),
            finale_time: record.time("finale_time"),
            hunt: HuntRules::read(&record.section("hunt"), data),
            escort: EscortRules::read(&record.section("escort"), data, fortunes),
            boss: BossRules::read(&record.section("boss"), data),
            reward,
            per_stray,
            last_blow,
        }
    }
}
