//! The Slaughterers' chests and the winners' chest: what they hold, from `chests.csv`, and those that stand.

use std::ops::RangeInclusive;
use std::time::Duration;

use devias_world::drops::Extras;
use devias_world::items::ItemPattern;
use devias_world::monsters::NewMonster;
use devias_world::protocol::{Direction, ItemKind, ItemView, Loot, MonsterKind, Tile};
use devias_world::rand::RngExt;
use devias_world::rand::seq::IndexedRandom;
use devias_world::seed::{Record, Seed};
use devias_world::{Chance, GameData, Moment, MonsterId, PlayerId, SessionId, World, text};

/// A chest can be opened from at most this many tiles away.
const REACH: u8 = 3;

/// The kind of a chest. A Slaughterer leaves interim chests, and a win brings the final one.
#[derive(Clone, Copy, PartialEq, Default)]
pub(crate) enum Chest {
    #[default]
    Interim,
    Final,
}

/// A row of `chests.csv`. Each draw picks evenly among the rows for the party's level.
struct Draw {
    chest: Chest,
    party_levels: RangeInclusive<u16>,
    chance: Chance,
    /// The level and the extras below are for those items that are given by their name alone.
    items: Vec<ItemPattern>,
    max_item_level: u8,
    extras: Extras,
}

/// The settings for chests, and the rows of `chests.csv`.
pub(crate) struct Chests {
    interim: MonsterKind,
    interim_count: u8,
    interim_lifetime: Duration,
    pub larva: MonsterKind,
    pub larva_chance: Chance,
    last: MonsterKind,
    least_draws: u8,
    /// The final chest has one more draw for a party above each of these levels.
    more_draws_above: Vec<u16>,
    draws: Vec<Draw>,
}

impl Chests {
    /// Reads the chests' settings from `record`, and their contents from `chests.csv`.
    pub fn load(seed: &Seed, record: &Record, data: &GameData) -> Chests {
        let interim = record.section("interim");
        let last = record.section("final");
        let mut common = Extras::default();
        common.option_levels = record.list("option_levels");
        common.second_excellent = record.get("second_excellent");
        let draw = |row: &Record| {
            let mut extras = common.clone();
            [extras.skill, extras.luck, extras.option, extras.excellent] =
                ["skill", "luck", "option", "excellent"].map(|key| row.or_default(key));
            let draw = Draw {
                chest: row.get_as("chest", [(Chest::Interim, "interim"), (Chest::Final, "final")]),
                party_levels: row.or_default("min_level")..=row.optional("max_level").unwrap_or(u16::MAX),
                chance: row.get("chance"),
                items: row.list_as("items", data.items.patterns()),
                max_item_level: row.optional_as("max_item_level", 0..=15u8).unwrap_or(0),
                extras,
            };
            row.require(!draw.items.is_empty(), "items", "the row has no items", "name some");
            row.require(!draw.party_levels.is_empty(), "max_level", "no level is allowed", "swap the two");
            draw
        };
        Chests {
            interim: interim.get_as("npc", data.monsters.npcs()),
            interim_count: interim.get_as("count", 1..=9u8),
            interim_lifetime: interim.time("lifetime"),
            larva: interim.get_as("larva", data.monsters.fighters()),
            larva_chance: interim.get("larva_chance"),
            last: last.get_as("npc", data.monsters.npcs()),
            least_draws: last.get_as("draws", 1..=50u8),
            more_draws_above: last.list("more_draws_above"),
            draws: seed.table("seed-data/doppelganger/chests.csv", "chest").iter().map(draw).collect(),
        }
    }

    /// Returns every kind of item that a chest can hold.
    pub fn items(&self) -> impl Iterator<Item = ItemKind> {
        self.draws.iter().flat_map(|draw| draw.items.iter().map(ItemPattern::kind))
    }

    fn draw(&self, world: &mut World, chest: Chest, level: u16) -> Option<Vec<ItemView>> {
        let rows: Vec<_> =
            self.draws.iter().filter(|row| row.chest == chest && row.party_levels.contains(&level)).collect();
        let data = world.data().clone();
        let rng = world.rng();
        let row = rows.choose(rng).filter(|row| row.chance.happens(rng))?;
        let pattern = row.items.choose(rng)?;
        if !pattern.is_bare() {
            return Some(pattern.roll(rng));
        }
        let level = rng.random_range(0..=row.max_item_level);
        Some(vec![row.extras.roll(&data, pattern.kind(), level, rng)])
    }

    /// Draws a chest's prizes, and hands them to the members in turn. Each prize is reserved for its member.
    pub fn share_out(&self, world: &mut World, chest: Chest, level: u16, members: &[PlayerId]) {
        let more = self.more_draws_above.iter().filter(|above| level > **above).count();
        let draws = if chest == Chest::Final { usize::from(self.least_draws) + more } else { 1 };
        let prizes: Vec<_> = (0..draws).filter_map(|_| self.draw(world, chest, level)).collect();
        if prizes.is_empty() {
            for member in members.iter() {
                world.tell(*member, text!("doppelganger.chest_empty"));
            }
        }
        for (member, items) in members.iter().cycle().zip(prizes) {
            for item in items {
                let note = text!("doppelganger.from_chest", item = item.kind);
                world.drop_reserved(*member, Loot::Item(item), note);
            }
        }
    }
}

/// Chests that appeared together. Only one of them can be opened.
struct Set {
    chest: Chest,
    npcs: Vec<MonsterId>,
    expires: Moment,
}

/// The chests that stand on the map now.
#[derive(Default)]
pub(crate) struct Standing(Vec<Set>);

impl Standing {
    /// Puts a set of interim chests, or the final chest, on the map near a tile.
    pub fn put(&mut self, world: &mut World, session: SessionId, rules: &Chests, chest: Chest, near: Tile) {
        let (kind, count, expires) = match chest {
            Chest::Interim => (rules.interim, rules.interim_count, world.now() + rules.interim_lifetime),
            Chest::Final => (rules.last, 1, Moment::NEVER),
        };
        let instance = world.instance_of(session);
        let mut tiles: Vec<_> =
            near.around(2).tiles().filter(|tile| world.is_walkable(instance, *tile)).collect();
        // The tile itself comes last, so that chests stand beside whoever is there and can be clicked on.
        tiles.sort_by_key(|tile| (*tile == near, tile.distance(near)));
        let place =
            |tile: &Tile| world.spawn_monster(instance, NewMonster::new(kind, *tile, Direction::new(1)));
        let npcs = tiles.iter().chain([&near]).take(count.into()).filter_map(place).collect();
        self.0.push(Set { chest, npcs, expires });
    }

    /// Opens a chest, and removes its whole set. Returns the chest's kind and tile, or `None` if the NPC is no chest,
    /// is gone or is out of reach.
    pub fn open(&mut self, world: &mut World, player: PlayerId, npc: MonsterId) -> Option<(Chest, Tile)> {
        let place = self.0.iter().position(|set| set.npcs.contains(&npc))?;
        let tile = world.monster(npc)?.tile();
        if world.player(player)?.reach_to(tile) > REACH {
            world.tell(player, text!("core.too_far"));
            return None;
        }
        let set = self.0.remove(place);
        for npc in set.npcs.iter() {
            world.remove_monster(*npc);
        }
        Some((set.chest, tile))
    }

    /// Removes the chests whose time is up.
    pub fn expire(&mut self, world: &mut World) {
        let now = world.now();
        for npc in self.0.extract_if(.., |set| set.expires <= now).flat_map(|set| set.npcs) {
            world.remove_monster(npc);
        }
    }
}
