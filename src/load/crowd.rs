//! The crowd's accounts: knights who hit softly and do not die, each beside some monster's spawn.

use anyhow::{Context, Result, ensure};
use devias_protocol::{ClassId, MapId, Name, TerrainFlags, Tile, Zen};
use devias_world::characters::experience_for_level;
use devias_world::host::{CharacterRecord, Serials};
use devias_world::maps::MapDefinition;
use devias_world::{AccountId, GameData, Role};
use indicatif::ProgressBar;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;

use crate::home::Home;
use crate::passwords;
use crate::store::NewAccount;

pub(super) const PASSWORD: &str = "crowd";
const KNIGHT: ClassId = ClassId(4);
const ATTRIBUTES: [u16; 5] = [300, 5_000, 30_000, 10, 0];
/// Enough for the MU Helper in the longest run.
const PURSE: Zen = Zen(10_000_000);
const ACCOUNTS_AT_ONCE: usize = 1000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Group {
    Crowd,
    Rush,
    Visitors,
    Stored,
}

impl Group {
    pub fn name(self, number: u32) -> String {
        format!("{}{number:07}", ["crw", "rsh", "vis", "old"][self as usize])
    }
}

pub(super) fn is_wild(map: &MapDefinition, tile: Tile) -> bool {
    map.terrain.at(tile).is_walkable() && !map.terrain.at(tile).contains(TerrainFlags::SAFE)
}

/// For each spawn on a map that anyone may visit, its open tiles and its number of monsters.
fn hunting_grounds(data: &GameData) -> Vec<(MapId, Vec<Tile>, u16)> {
    let mut grounds = Vec::new();
    for map in data.maps.iter().filter(|map| !map.event_only && map.needs.is_none()) {
        for spawn in &map.spawns {
            let tiles: Vec<_> = spawn.area.grown(3).tiles().filter(|tile| is_wild(map, *tile)).collect();
            if !tiles.is_empty()
                && data
                    .monsters
                    .get(spawn.monster)
                    .is_some_and(|it| it.behaviour.roams() && it.behaviour.can_be_attacked())
            {
                grounds.push((map.id, tiles, spawn.count));
            }
        }
    }
    grounds
}

/// Returns the number of maps that they are spread over.
pub(super) async fn create(
    home: &Home,
    data: &GameData,
    groups: [(Group, u32); 4],
    bar: &ProgressBar,
) -> Result<usize> {
    let grounds = hunting_grounds(data);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    ensure!(!grounds.is_empty(), "no map has monsters to hunt");
    let class =
        data.classes.get(KNIGHT).context("the crowd is of Dark Knights, and there is no such class")?;
    let mut store = home.open_store().await?;
    let password = passwords::parse(PASSWORD)?;
    let mut serials = Serials::new(store.claim_run().await?);
    let real = passwords::hash(&password)?;
    let cheap = passwords::hash_cheaply(&password)?;
    let everyone: Vec<_> =
        groups.into_iter().flat_map(|(group, count)| (0..count).map(move |number| (group, number))).collect();
    let mut maps = std::collections::BTreeSet::new();
    for batch in everyone.chunks(ACCOUNTS_AT_ONCE) {
        let mut accounts = Vec::new();
        for (group, number) in batch {
            let name = Name::new(&group.name(*number)).context("too many accounts")?;
            let mut record = CharacterRecord::new(data, &mut serials, AccountId(0), 0, name, class);
            let character = &mut record.character;
            let (map, tiles, _) = grounds.choose_weighted(&mut rng, |ground| u32::from(ground.2))?;
            character.level = data.rules.max_level.min(300);
            character.attributes = ATTRIBUTES;
            character.experience = experience_for_level(character.level);
            character.zen = PURSE;
            character.map = *map;
            character.tile = tiles.choose(&mut rng).copied().unwrap_or_default();
            maps.extend((*group == Group::Crowd).then_some(*map));
            let password_hash = if *group == Group::Rush { real.clone() } else { cheap.clone() };
            accounts.push(NewAccount { name, password_hash, role: Role::Player, character: Some(record) });
        }
        store.create_accounts(accounts).await?;
        bar.inc(batch.len() as u64);
    }
    store.close().await?;
    Ok(maps.len())
}
