//! Boxes, which open when they are thrown on the ground, from `boxes.csv`.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use devias_protocol::{ItemKind, ItemView, Loot, ServerMessage, Tile, Zen};
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{ItemDefinition, Items};
use crate::drops::Candidate;
use crate::maps::Entity;
use crate::seed::{Record, Seed};
use crate::{Chance, PlayerId, Text, World, text};
use crate::{Need, Supply};

/// One thing that a box may hold.
#[derive(Debug)]
struct Contents {
    chance: Chance,
    needs_level: u16,
    zen: Option<Zen>,
    items: Vec<ItemKind>,
    levels: RangeInclusive<u8>,
    excellent: bool,
    fireworks: Option<u8>,
}

/// By the box's kind and level.
#[derive(Debug, Default)]
pub(crate) struct Boxes(BTreeMap<(ItemKind, u8), Vec<Contents>>);

impl Contents {
    fn read(row: &Record, items: &Items) -> Contents {
        let least = row.optional_as("min_item_level", 0..=15u8).unwrap_or(0);
        let contents = Contents {
            chance: row.get("chance"),
            needs_level: row.or_default("needs_level"),
            zen: row.optional("zen"),
            items: row.list_as("items", items),
            levels: least..=row.optional_as("max_item_level", least..=15).unwrap_or(least),
            excellent: row.or_default("excellent"),
            fireworks: row.optional("fireworks"),
        };
        let given = [contents.zen.is_some(), !contents.items.is_empty(), contents.fireworks.is_some()];
        let is_one = given.into_iter().filter(|given| *given).count() == 1;
        row.require(is_one, "items", "a row holds `zen`, `items` or `fireworks`", "give exactly one of them");
        contents
    }
}

impl Boxes {
    pub fn load(seed: &Seed, items: &Items, supply: &mut Supply) -> Boxes {
        let mut boxes = Boxes::default();
        let mut totals: BTreeMap<_, f64> = BTreeMap::new();
        for row in seed.table("seed-data/boxes.csv", "box") {
            let (kind, level) = (row.get_as("box", items), row.optional_as("level", 0..=15u8).unwrap_or(0));
            let (contents, all) = (Contents::read(&row, items), boxes.0.entry((kind, level)).or_default());
            supply.add(
                [Need::of(kind, level)],
                contents.items.iter().map(|kind| (*kind, *contents.levels.start())),
            );
            let total = totals.entry((kind, level)).or_default();
            *total += contents.chance.value();
            all.push(contents);
            row.require(
                *total < 1.000_001,
                "chance",
                "this box's chances add up to over 100%",
                "lower one of them",
            );
        }
        boxes
    }

    pub fn has(&self, item: ItemView) -> bool {
        self.0.contains_key(&(item.kind, item.level))
    }
}

impl World {
    /// What comes out is reserved for the thrower, and so cannot be lost. The caller takes the box away.
    pub(super) fn open_box(&mut self, id: PlayerId, item: ItemView, at: Tile) -> Result<(), Text> {
        let data = self.data.clone();
        let all = data.boxes.0.get(&(item.kind, item.level)).map_or(&[][..], Vec::as_slice);
        let level = all.iter().map(|contents| contents.needs_level).max().unwrap_or(0);
        if self.players[id].level() < level {
            return Err(text!("core.level_needed", level = level));
        }
        self.check_few_deliveries_wait(id)?;
        let mut roll: f64 = self.rng.random();
        let drawn = all.iter().find(|contents| {
            roll -= contents.chance.value();
            roll < 0.0
        });
        let Some(contents) = drawn else { return Ok(()) };
        if let Some(kind) = contents.fireworks {
            self.show_all(Entity::Player(id), ServerMessage::Fireworks { kind, at });
        }
        let prize = contents.items.choose(&mut self.rng).and_then(|kind| data.items.get(*kind));
        let prize = prize.map(|definition| Loot::Item(self.roll_prize(definition, contents)));
        if let Some(loot) = prize.or(contents.zen.map(Loot::Zen)) {
            // A box holds what its row says. The rates have had their say in how often it is found.
            self.lay_reserved(id, loot, text!("core.from_a_box", name = item.kind));
        }
        Ok(())
    }

    fn roll_prize(&mut self, definition: &ItemDefinition, contents: &Contents) -> ItemView {
        let level = self.rng.random_range(contents.levels.clone());
        let candidate = |excellent| Candidate::equipment(definition, level, excellent, &self.data);
        let candidate = candidate(contents.excellent).or_else(|| candidate(false));
        candidate.map_or_else(
            || self.data.items.fresh(definition.kind, 0),
            |candidate| candidate.roll(&mut self.rng),
        )
    }
}
