//! The crowd's accounts and characters.

use anyhow::{Context, Result, ensure};
use devias_protocol::{
    ClassId, ItemKind, ItemView, MapId, Name, SkillId, Slot, Storage, TerrainFlags, Tile, Zen,
};
use devias_world::characters::experience_for_level;
use devias_world::host::{CharacterRecord, Serials};
use devias_world::items::{Item, PlacedItem};
use devias_world::maps::MapDefinition;
use devias_world::{AccountId, CharacterId, GameData, ItemId, Role};
use indicatif::ProgressBar;
use rand::SeedableRng;
use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::passwords;
use crate::store::{NewAccount, Store};

pub(super) const PASSWORD: &str = "crowd";
pub(super) const WIZARD: ClassId = ClassId(0);
pub(super) const KNIGHT: ClassId = ClassId(4);
pub(super) const EVIL_SPIRIT: SkillId = SkillId(9);
pub(super) const HEALING_POTION: ItemKind = ItemKind::new(14, 3);
pub(super) const MANA_POTION: ItemKind = ItemKind::new(14, 6);
const LEVEL: u16 = 300;
/// Enough for the MU Helper in the longest run.
const PURSE: Zen = Zen(10_000_000);
const FIRST_IN_BAG: u8 = 12;
const ACCOUNTS_AT_ONCE: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Group {
    Crowd,
    /// Only these have a password hash of the real strength.
    Rush,
    Visitors,
    Stored,
    /// Game masters, who start the events.
    Stewards,
}

/// What a character is, and what it carries.
#[derive(Clone, Copy)]
pub(super) struct Build {
    pub class: ClassId,
    pub attributes: [u16; 5],
    pub skill: Option<SkillId>,
    /// Kinds of items that take one cell, each with its level and its number of full stacks.
    pub bag: &'static [(ItemKind, u8, u8)],
}

/// An account and its character, which have one name.
#[derive(Clone, Copy)]
pub(super) struct Recruit {
    pub group: Group,
    pub number: u32,
    pub build: Build,
    pub map: MapId,
    pub tile: Tile,
}

impl Recruit {
    pub fn name(&self) -> Name {
        let prefix = ["crw", "rsh", "vis", "old", "stw"][self.group as usize];
        Name::new(&format!("{prefix}{:07}", self.number)).unwrap_or_default()
    }

    fn character(&self, data: &GameData, serials: &mut Serials) -> Result<CharacterRecord> {
        let Build { class, attributes, skill, bag } = self.build;
        let class = data.classes.get(class).with_context(|| format!("the crowd needs class {}", class.0))?;
        let mut record = CharacterRecord::new(data, serials, AccountId(0), 0, self.name(), class);
        let character = &mut record.character;
        character.level = data.rules.max_level.min(LEVEL);
        character.attributes = attributes;
        character.experience = experience_for_level(character.level);
        character.skills.extend(skill);
        character.zen = PURSE;
        character.map = self.map;
        character.tile = self.tile;
        if !bag.is_empty() {
            record.items.retain(|placed| placed.slot.is_worn());
        }
        let stacks = bag.iter().flat_map(|&(kind, level, stacks)| (0..stacks).map(move |_| (kind, level)));
        for ((kind, level), slot) in stacks.zip(FIRST_IN_BAG..) {
            let definition = data.items.get(kind).with_context(|| format!("the crowd needs item {kind}"))?;
            let one = data.items.fresh(kind, level);
            let stack = ItemView { durability: definition.maximum_durability(one), ..one };
            let item = Item { id: ItemId(serials.issue()), state: stack.into() };
            record.items.push(PlacedItem { storage: Storage::INVENTORY, slot: Slot(slot), item });
        }
        Ok(record)
    }
}

pub(super) fn is_wild(map: &MapDefinition, tile: Tile) -> bool {
    map.terrain.at(tile).is_walkable() && !map.terrain.at(tile).contains(TerrainFlags::SAFE)
}

/// Draws places beside the monsters' spawns, on the maps that anyone may visit. A larger spawn is drawn more often.
pub(super) struct HuntingGrounds {
    grounds: Vec<(MapId, Vec<Tile>)>,
    weights: WeightedIndex<u32>,
    rng: ChaCha8Rng,
}

impl HuntingGrounds {
    pub fn of(data: &GameData) -> Result<HuntingGrounds> {
        let mut grounds = Vec::new();
        let mut weights = Vec::new();
        for map in data.maps.iter().filter(|map| !map.event_only && map.needs.is_none()) {
            for spawn in &map.spawns {
                let tiles: Vec<_> = spawn.area.grown(3).tiles().filter(|tile| is_wild(map, *tile)).collect();
                let behaviour = data.monsters.get(spawn.monster).map(|monster| monster.behaviour);
                if !tiles.is_empty() && behaviour.is_some_and(|it| it.roams() && it.can_be_attacked()) {
                    grounds.push((map.id, tiles));
                    weights.push(u32::from(spawn.count));
                }
            }
        }
        ensure!(!grounds.is_empty(), "no map has monsters to hunt");
        Ok(HuntingGrounds {
            grounds,
            weights: WeightedIndex::new(weights)?,
            rng: ChaCha8Rng::seed_from_u64(1),
        })
    }

    pub fn draw(&mut self) -> (MapId, Tile) {
        let (map, tiles) = &self.grounds[self.weights.sample(&mut self.rng)];
        (*map, tiles.choose(&mut self.rng).copied().unwrap_or_default())
    }
}

/// Stores the recruits, and returns the ids of their characters in the same order.
pub(super) async fn create(
    store: &mut Store,
    data: &GameData,
    recruits: &[Recruit],
    bar: &ProgressBar,
) -> Result<Vec<CharacterId>> {
    let password = passwords::parse(PASSWORD)?;
    let mut serials = Serials::new(store.claim_run().await?);
    let real = passwords::hash(&password)?;
    let cheap = passwords::hash_cheaply(&password)?;
    let mut ids = Vec::new();
    for batch in recruits.chunks(ACCOUNTS_AT_ONCE) {
        let mut accounts = Vec::new();
        for recruit in batch {
            let record = recruit.character(data, &mut serials)?;
            ids.push(record.character.id);
            accounts.push(NewAccount {
                name: recruit.name(),
                password_hash: if recruit.group == Group::Rush { real.clone() } else { cheap.clone() },
                role: if recruit.group == Group::Stewards { Role::GameMaster } else { Role::Player },
                character: Some(record),
            });
        }
        store.create_accounts(accounts).await?;
        bar.inc(batch.len() as u64);
    }
    Ok(ids)
}
