//! Walking, warping, and choosing where to hunt.

use std::collections::BTreeMap;

use devias_protocol::{ClientMessage, Direction, Loot, MapId, Storage, Tile};
use pathfinding::prelude::astar;

use crate::data::maps::Warp;
use crate::data::monsters::Figures;
use crate::data::stats::Stat;
use crate::features::travel;
use crate::testkit::Kit;
use crate::testkit::adventurer::Adventurer;
use crate::testkit::adventurer::fighting::best_attack;

/// The most steps in one walk. It is short, so that the bot can change its mind.
const STEPS: usize = 6;
const SIGHT: u8 = 9;

/// The place that the bot has chosen for hunting.
#[derive(Debug, Clone, Copy)]
pub(super) struct HuntingGround {
    map: MapId,
    tile: Tile,
    reached: bool,
    /// The bot's level and number of deaths when it chose this place.
    chosen_at: (u16, u32),
}

impl Adventurer {
    /// Returns the way to a tile for which `is_goal` is true, searching towards `near`. The bot's own tile is first.
    /// Returns `None` if there is no way.
    pub(super) fn way(&self, kit: &Kit, near: Tile, is_goal: impl Fn(Tile) -> bool) -> Option<Vec<Tile>> {
        let player = kit.player(self.client);
        let map = &kit.world().cx.instances[player.instance()];
        let onwards = |&tile: &Tile| {
            let steps =
                Direction::ALL.map(|step| Some((tile.step(step)?, 2 + u32::from(step.is_diagonal()))));
            steps.into_iter().flatten().filter(move |(next, _)| map.lets_player_move(tile, *next))
        };
        astar(&player.tile(), onwards, |tile| 3 * u32::from(tile.distance(near)), |tile| is_goal(*tile))
            .map(|(way, _)| way)
    }

    /// Walks the first steps of a way. Returns false if there is no way, or if the bot is at its end.
    pub(super) fn follow(&mut self, kit: &mut Kit, way: Option<Vec<Tile>>) -> bool {
        let steps: Vec<_> = way
            .unwrap_or_default()
            .windows(2)
            .filter_map(|pair| pair[0].towards(pair[1]))
            .take(STEPS)
            .collect();
        let body = &kit.player(self.client).body;
        let Some(facing) = steps.last().copied() else { return false };
        if body.heading() == body.tile {
            self.send(kit, ClientMessage::Walk { from: body.tile, steps, facing });
        }
        true
    }

    /// Stops the bot if it is walking.
    pub(super) fn halt(&mut self, kit: &mut Kit) {
        let body = &kit.player(self.client).body;
        if body.heading() != body.tile {
            self.send(kit, ClientMessage::Walk { from: body.tile, steps: Vec::new(), facing: body.facing });
        }
    }

    /// Plays one turn of walking. Returns false once the bot is within `range` of the tile, or if there is no way.
    pub fn walk_towards(&mut self, kit: &mut Kit, goal: Tile, range: u8) -> bool {
        let way = self.way(kit, goal, |tile| tile.distance(goal) <= range);
        self.follow(kit, way)
    }

    fn warps<'k>(&self, kit: &'k Kit, map: MapId) -> impl Iterator<Item = (u16, &'k Warp)> + use<'k> {
        let world = kit.world();
        let id = kit.id(self.client);
        let zen = kit.player(self.client).character().zen;
        let all = world.data().maps.warps.iter().map(|(index, warp)| (*index, warp));
        all.filter(move |(_, warp)| {
            world.data().maps.arrival(warp.to).map == map
                && warp.fee <= zen
                && travel::check_travel(&world.cx, id, warp.to, warp.level).is_ok()
        })
    }

    /// Works like [`walk_towards`](Self::walk_towards), but warps first if the bot is on another map.
    pub(super) fn travel(&mut self, kit: &mut Kit, map: MapId, goal: Tile, range: u8) -> bool {
        if kit.place(self.client).0 == map {
            return self.walk_towards(kit, goal, range);
        }
        let distance = |warp: &Warp| kit.world().data().maps.arrival(warp.to).area.centre().distance(goal);
        let nearest = self.warps(kit, map).min_by_key(|(_, warp)| distance(warp)).map(|(index, _)| index);
        nearest.map(|index| self.send(kit, ClientMessage::Warp { index })).is_some()
    }

    /// Plays one turn of fetching Zen or an item from the ground. Returns false if nothing is near, or if the bag has
    /// no room.
    pub fn loot(&mut self, kit: &mut Kit) -> bool {
        let player = kit.player(self.client);
        let items = &kit.world().data().items;
        let is_wanted = |loot: Loot| match loot {
            Loot::Item(item) => player.belongings().free_slot(Storage::INVENTORY, item.kind, items).is_some(),
            Loot::Zen(_) => true,
        };
        let drops = kit.drops(self.client).into_iter().filter(|drop| is_wanted(drop.loot));
        let near = drops
            .map(|drop| (drop.at.distance(player.tile()), drop))
            .filter(|(distance, _)| *distance <= SIGHT);
        match near.min_by_key(|(distance, _)| *distance) {
            Some((..=2, drop)) => self.send(kit, ClientMessage::PickUp(drop.id)),
            Some((_, drop)) => return self.walk_towards(kit, drop.at, 2),
            None => return false,
        }
        true
    }

    /// Plays one turn of hunting. The bot chooses a new place after a death, and after every five levels.
    pub(super) fn hunt(&mut self, kit: &mut Kit) {
        let state = (kit.player(self.client).level(), self.deeds.deaths);
        if self.ground.is_none_or(|ground| state.0 >= ground.chosen_at.0 + 5 || state.1 > ground.chosen_at.1)
        {
            self.ground = self.choose_ground(kit).map(|(map, tile)| HuntingGround {
                map,
                tile,
                reached: false,
                chosen_at: state,
            });
        }
        let Some(ground) = self.ground else { return };
        if !ground.reached && !self.travel(kit, ground.map, ground.tile, SIGHT) {
            self.ground = Some(HuntingGround { reached: true, ..ground });
        } else if ground.reached && !self.fight(kit, 3 * SIGHT) {
            self.ground = None;
        }
    }

    /// Returns the place of the strongest monsters that the bot would beat with ease, or else of the weakest.
    fn choose_ground(&self, kit: &Kit) -> Option<(MapId, Tile)> {
        let world = kit.world();
        let id = kit.id(self.client);
        let player = kit.player(self.client);
        let is_easy = |monster: &Figures| {
            let lands = 1.0 - f64::from(monster.defense_rate) / player.sheet.get(Stat::ATTACK_RATE);
            let blows =
                f64::from(monster.health) / best_attack(world, id, monster.defense).1 / lands.max(0.03);
            let taken = f64::from(monster.max_damage.saturating_sub(player.sheet.whole(Stat::DEFENSE)));
            // A monster strikes about once in four turns.
            let lands_on_it = 1.0 - player.sheet.get(Stat::DEFENSE_RATE) / f64::from(monster.attack_rate);
            blows < 20.0 + f64::from(player.level()) / 8.0
                && taken * lands_on_it.max(0.03) * (1.0 + blows / 4.0) < f64::from(player.maximum().health)
        };
        let (here, at) = kit.place(self.client);
        let maps =
            world.data().maps.iter().filter(|map| map.id == here || self.warps(kit, map.id).next().is_some());
        let monsters = maps.flat_map(|map| {
            world.monsters_in(world.cx.standing_maps[&map.id]).map(|(_, monster)| (map.id, monster))
        });
        let is_master = player.character().earns_master_experience(world.data());
        let least_level = if is_master { world.data().master.min_monster_level } else { 0 };
        let creatures = monsters.filter(|(_, monster)| {
            monster.definition.behaviour.roams()
                && monster.definition.respawn_time.as_secs() < 60
                && monster.figures.level >= least_level
        });
        let mut verdicts = BTreeMap::new();
        let best = creatures.max_by_key(|(map, monster)| {
            let level = i32::from(monster.figures.level);
            let is_easy = *verdicts.entry(monster.kind()).or_insert_with(|| is_easy(&monster.figures));
            (if is_easy { level } else { -level }, *map == here, u8::MAX - monster.tile().distance(at))
        });
        best.map(|(map, monster)| (map, monster.tile()))
    }
}
