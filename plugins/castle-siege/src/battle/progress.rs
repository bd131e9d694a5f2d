//! What the channel saves of a battle, so that it can go on after a restart.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::guilds::GuildId;
use devias_world::jiff::Timestamp;
use devias_world::protocol::{MonsterKind, Name, Tile};
use devias_world::saving::{Owner, SavedState};
use devias_world::{AccountId, CharacterId, MonsterId, World};
use serde::{Deserialize, Serialize};

use super::rules::Rules;
use crate::game::{Fighter, Outcome};
use crate::{Phase, Round, Side, Structure};

pub(super) fn load<T: SavedState + Default>(world: &World) -> T {
    world.state(Owner::Channel).unwrap_or_default()
}

pub(super) fn save<T: SavedState>(world: &mut World, state: &T) {
    if let Err(error) = world.save_state(Owner::Channel, state) {
        tracing::error!("the siege's battle cannot be saved: {error}");
    }
}

/// Something that stands on the map and can be destroyed.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unit {
    pub kind: u16,
    pub at: Tile,
    /// As of the last save. Zero for one that has fallen.
    pub life: u32,
    #[serde(skip)]
    pub monster: MonsterId,
}

impl Unit {
    /// Describes one that has its full life.
    pub fn new(kind: MonsterKind, at: Tile) -> Unit {
        Unit { kind: kind.0, at, life: u32::MAX, monster: MonsterId::default() }
    }

    pub fn stands(&self, world: &World) -> bool {
        world.monster(self.monster).is_some_and(|monster| monster.is_alive())
    }
}

/// A Life Stone.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Stone {
    pub guild: GuildId,
    pub unit: Unit,
    /// The seconds since it was placed.
    pub age: u32,
}

/// The state of the battle. It has no sides while none is being fought.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// The number of the week whose battle it is.
    pub round: u32,
    pub is_practice: bool,
    /// As they are now. A capture swaps the numbers of two.
    pub sides: Vec<Side>,
    pub captures: u16,
    /// When this was saved, and the time that was left then. It is `None` until the battle has begun.
    pub clock: Option<(Timestamp, Duration)>,
    pub structures: Vec<(Structure, Unit)>,
    pub towers: Vec<Unit>,
    pub guards: Vec<Unit>,
    pub stones: Vec<Stone>,
    /// The guild of each Life Stone that has been placed, including those that have fallen.
    pub stones_placed: Vec<GuildId>,
    /// How long each side has held the crown since the last capture, by its number.
    pub crown_times: BTreeMap<u8, Duration>,
}

impl SavedState for Progress {
    const KEY: &str = "castle-siege.battle";
    const IS_DATED: bool = true;
}

impl Progress {
    /// Returns the battle that is not over yet, if there is one.
    pub fn load(world: &World) -> Option<Progress> {
        let progress: Progress = load(world);
        let round = Round::of(world);
        let is_current = if progress.is_practice {
            round.phase != Phase::Battle && progress.time_left_now(world) != Some(Duration::ZERO)
        } else {
            round.phase == Phase::Battle && round.number == progress.round
        };
        (is_current && !progress.sides.is_empty()).then_some(progress)
    }

    pub fn forget(world: &mut World) {
        save(world, &Progress::default());
        save(world, &Fighters::default());
    }

    /// Returns the time with which the battle would resume now, or `None` if it has not begun.
    pub fn time_left_now(&self, world: &World) -> Option<Duration> {
        let (saved_at, left) = self.clock?;
        let down =
            Duration::try_from(world.calendar().instant().duration_since(saved_at)).unwrap_or_default();
        Some(left.saturating_sub(down.saturating_sub(Rules::of(world.data()).longest_pause)))
    }

    pub fn side(&self, number: u8) -> Option<&Side> {
        self.sides.iter().find(|side| side.number == number)
    }

    pub fn side_of(&self, guild: GuildId) -> Option<&Side> {
        self.sides.iter().find(|side| side.guilds.contains(&guild))
    }

    pub fn units_mut(&mut self) -> impl Iterator<Item = &mut Unit> {
        let structures = self.structures.iter_mut().map(|(_, unit)| unit);
        let stones = self.stones.iter_mut().map(|stone| &mut stone.unit);
        structures.chain(&mut self.towers).chain(&mut self.guards).chain(stones)
    }

    pub fn outcome(&self, fighters: &Fighters) -> Outcome {
        let fighter = |(character, record): (&i64, &Record)| Fighter {
            account: record.account,
            character: CharacterId(*character),
            name: record.name,
            guild: record.guild,
            time: Duration::from_secs(record.seconds.into()),
            kills: record.kills,
        };
        Outcome {
            holder: self.side(Side::DEFENDERS).map(|side| side.leader),
            lives: self.structures.iter().map(|(structure, unit)| (*structure, unit.life)).collect(),
            fighters: fighters.0.iter().map(fighter).collect(),
        }
    }
}

/// The part that one character has had in the battle.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Record {
    pub account: AccountId,
    pub name: Name,
    pub guild: GuildId,
    pub seconds: u32,
    pub kills: u32,
    /// The number of captures when it was last on the map.
    pub captures_seen: u16,
}

/// All who have fought on a side, by their characters' ids. It is large, and so is saved less often than the rest.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Fighters(pub BTreeMap<i64, Record>);

impl SavedState for Fighters {
    const KEY: &str = "castle-siege.fighters";
    const IS_DATED: bool = true;
}

impl Fighters {
    pub fn load(world: &World) -> Fighters {
        load(world)
    }
}
