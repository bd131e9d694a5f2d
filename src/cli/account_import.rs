//! `devias account import`: crowds for load tests.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use devias_protocol::{Name, Tile};
use devias_world::characters::{Character, CharacterRecord, experience_for_level};
use devias_world::saving::Serials;
use devias_world::seed::{Record, Seed, SeedFiles};
use devias_world::{AccountId, GameData, Role};

use super::{data, say};
use crate::home::Home;
use crate::passwords;
use crate::store::{NewAccount, Store};

pub async fn run(home: &Home, store: &mut Store, file: &Path) -> Result<()> {
    let game = data::load(home, &home.edited_source()?)?;
    let mut serials = Serials::new(store.claim_run().await?);
    let characters = read(file, &game.data, &mut serials)?;
    ensure!(!characters.is_empty(), "{} has no rows", file.display());
    let count = characters.len();
    store.create_accounts(with_passwords(characters)?).await?;
    say!("Imported {count} accounts. Each has its name as its password, so keep them off a public server.");
    Ok(())
}

fn read(file: &Path, data: &GameData, serials: &mut Serials) -> Result<Vec<CharacterRecord>> {
    let label = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase().replace('\\', "/");
    let mut files = SeedFiles::default();
    files.add_edited(&label, std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?);
    let (seed, mut names) = (Seed::new(&files), BTreeSet::new());
    let rows = seed.table(&label, "name").into_iter();
    let characters = rows.filter_map(|row| read_row(&row, data, serials, &mut names)).collect();
    seed.finish().context("nothing was imported")?;
    Ok(characters)
}

fn read_row(
    row: &Record,
    data: &GameData,
    serials: &mut Serials,
    names: &mut BTreeSet<Name>,
) -> Option<CharacterRecord> {
    let (name, class) = (Name::new(&row.get::<String>("name")), row.get_as("class", &data.classes));
    let level = row.optional_as("level", 1..=data.rules.max_level).unwrap_or(1);
    let attributes = ["str", "agi", "vit", "ene", "cmd"].map(|key| row.optional::<u16>(key));
    let place = (row.optional_as("map", &data.maps), row.optional("x"), row.optional("y"));
    let name = name.filter(|name| Character::is_valid_name(*name));
    row.require(name.is_some(), "name", "a name is 3 to 10 letters and digits", "choose another");
    row.require_new(names.insert(name?.lowercase()), "name", name?);

    let mut record = CharacterRecord::new(data, serials, AccountId(0), 0, name?, data.classes.get(class)?);
    record.items.clear();
    let character = &mut record.character;
    (character.level, character.experience) = (level, experience_for_level(level));
    character.attributes = std::array::from_fn(|at| attributes[at].unwrap_or(character.attributes[at]));
    match place {
        (Some(map), Some(x), Some(y)) => (character.map, character.tile) = (map, Tile::new(x, y)),
        (None, None, None) => {}
        _ => _ = row.require(false, "map", "a place needs map, x and y", "give all three or none"),
    }
    Some(record)
}

/// Hashing is slow on purpose, so every core takes a share.
fn with_passwords(characters: Vec<CharacterRecord>) -> Result<Vec<NewAccount>> {
    let account = |record: &CharacterRecord| {
        let name = record.character.name;
        let password_hash = passwords::hash(&passwords::parse(name.as_str())?)?;
        Ok(NewAccount { name, password_hash, role: Role::Player, character: Some(record.clone()) })
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let shares = characters.chunks(characters.len().div_ceil(cores));
        let workers: Vec<_> =
            shares.map(|share| scope.spawn(move || share.iter().map(account).collect::<Vec<_>>())).collect();
        workers
            .into_iter()
            .flat_map(|worker| worker.join().unwrap_or_else(|_| vec![Err(anyhow!("hashing failed"))]))
            .collect()
    })
}
