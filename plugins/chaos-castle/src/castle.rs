//! One `[[game]]` of the kind `chaos_castle`.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use devias_world::drops::{DropGroup, DropKind, DropTable, Prize};
use devias_world::mini_games::{MiniGame, MiniGameDefinition, MiniGameRules, Reward};
use devias_world::protocol::{ItemKind, ItemView, MonsterKind, Tile};
use devias_world::rand::{Rng, RngExt};
use devias_world::seed::Record;
use devias_world::{Chance, GameData, SessionId, World};

use crate::battle::Battle;

/// Players and monsters together. The client shows this figure, and its edges fall at parts of it.
pub(crate) const FIGHTERS: u16 = 100;

/// What happens to those near a monster that dies.
pub(crate) struct Blast {
    pub chance: Chance,
    /// For each distance from 0, how many tiles a player is thrown along each axis.
    throws: Vec<RangeInclusive<u16>>,
}

impl Blast {
    fn read(record: &Record) -> Blast {
        let throws = record.sections("throws").iter().map(|throw| throw.range("tiles")).collect();
        Blast { chance: record.get("chance"), throws }
    }

    /// Draws where a player lands. Returns `None` if the player stands too far from the blast.
    pub fn landing(&self, blast: Tile, player: Tile, rng: &mut impl Rng) -> Option<Tile> {
        let throw = self.throws.get(usize::from(blast.distance(player)))?;
        let mut along = |blast: u8, player: u8| {
            let tiles = u8::try_from(rng.random_range(throw.clone())).unwrap_or(u8::MAX);
            let is_upwards = match player.cmp(&blast) {
                Ordering::Equal => rng.random(),
                order => order.is_gt(),
            };
            if is_upwards { player.saturating_add(tiles) } else { player.saturating_sub(tiles) }
        };
        Some(Tile::new(along(blast.x, player.x), along(blast.y, player.y)))
    }
}

/// The rules of one castle.
pub(crate) struct Castle {
    pub standby: Duration,
    pub fight: Duration,
    pub exit: Duration,
    /// From the warning that an edge will fall to its fall.
    pub warning: Duration,
    /// These take turns in filling the places that players leave free.
    pub monsters: Vec<MonsterKind>,
    /// One monster carries each of these. They drop nothing else.
    pub carried: Vec<ItemView>,
    pub blast: Blast,
    pub points_per_monster: u16,
    pub points_per_player: u16,
    /// What the winner is sure to get.
    pub reward: Reward,
    /// Each is drawn by itself for the winner.
    prizes: Vec<DropGroup>,
}

impl Castle {
    pub fn read(record: &Record, game: &MiniGameDefinition, data: &GameData) -> Castle {
        let has_room = u16::from(game.entry.max_players) < FIGHTERS;
        record.require(has_room, "entry", "a castle has room for 99 players", "lower `max_players`");
        let monsters: Vec<_> = record.list_as("monsters", &data.monsters);
        let can_die =
            |kind: &MonsterKind| data.monsters.get(*kind).is_some_and(|it| it.behaviour.can_be_attacked());
        let is_sound = !monsters.is_empty() && monsters.iter().all(can_die);
        record.require(is_sound, "monsters", "there is nothing to kill", "name monsters of monsters.csv");
        let read_prize = |record: &Record| {
            let prize = DropGroup::read(record, data);
            record.require(
                prize.kind != DropKind::Zen,
                "kind",
                "a prize is an item",
                "put Zen into `reward`",
            );
            prize
        };
        let phases = record.section("phases");
        Castle {
            standby: phases.time("standby"),
            fight: phases.time("fight"),
            exit: phases.time("exit"),
            warning: record.time("warning"),
            monsters,
            carried: record.list_as("carried", data.items.notation()).concat(),
            blast: Blast::read(&record.section("blast")),
            points_per_monster: record.get("points_per_monster"),
            points_per_player: record.get("points_per_player"),
            reward: Reward::read(&record.section("reward"), data),
            prizes: record.sections("prizes").iter().map(read_prize).collect(),
        }
    }

    /// Draws the winner's prizes, as if the castle's strongest monster dropped them. No drop rate applies.
    pub fn draw_prizes(&self, data: &GameData, rng: &mut impl Rng) -> Vec<ItemView> {
        let levels = self.monsters.iter().filter_map(|kind| Some(data.monsters.get(*kind)?.figures.level));
        let level = levels.max().unwrap_or_default();
        let mut items = Vec::new();
        for prize in &self.prizes {
            for drawn in DropTable::new(data, std::iter::once(prize), level, 1).roll_at(1.0, rng) {
                if let Prize::Item(item) = drawn {
                    items.push(item);
                }
            }
        }
        items
    }
}

impl MiniGameRules for Castle {
    fn start(self: Arc<Castle>, world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
        Box::new(Battle::open(self, world, session))
    }

    fn prizes(&self) -> Vec<ItemKind> {
        let drawn = self.prizes.iter().flat_map(|prize| prize.items.iter().copied());
        self.reward.kinds().chain(drawn).chain(self.carried.iter().map(|item| item.kind)).collect()
    }
}
