//! `devias maps import`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use devias_world::maps::{MapDefinition, Terrain, TerrainError};

use super::{client_tables, data, say};
use crate::home::{Home, write_file};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read terrain from a client's Data folder, or from a folder of server .att files
    Import { dir: PathBuf },
}

pub fn run(home: &Home, Command::Import { dir }: Command) -> Result<()> {
    ensure!(dir.is_dir(), "{} is not a folder", dir.display());
    let source = home.edited_source()?;
    let game = data::load(home, &source)?;
    let mut imported = 0;
    let mut missing = Vec::new();
    let mut failures = Vec::new();
    for map in game.data.maps.iter() {
        let Some(path) = terrain_file(&dir, map) else {
            missing.push(map.name.as_str());
            continue;
        };
        match read(&path) {
            Ok(terrain) => {
                write_file(&home.terrain_path(map.id), &terrain.to_file())?;
                say!("{:>3} {:<22} {:>5} walkable tiles", map.id.0, map.name, terrain.walkable_tiles());
                imported += 1;
            }
            Err(error) => failures.push(format!("{}: {error:#}", path.display())),
        }
    }
    if imported == 0 && failures.is_empty() {
        bail!(
            "{} has no terrain: expected World1/EncTerrain1.att or Terrain1.att and their like",
            dir.display()
        );
    }
    say!("Imported {imported} maps into {}. A running server uses them after /reload.", home.root.display());
    if !missing.is_empty() {
        say!("No file for: {}.", missing.join(", "));
    }
    client_tables::mention(&source, &game, &dir)?;
    ensure!(failures.is_empty(), "some files could not be imported:\n{}", failures.join("\n"));
    Ok(())
}

fn read(path: &Path) -> Result<Terrain> {
    const LARGEST: u64 = 1 << 20;
    let size = fs::metadata(path)?.len();
    ensure!(size <= LARGEST, TerrainError::WrongSize(size as usize));
    Ok(Terrain::from_file(&fs::read(path).context("cannot read it")?)?)
}

/// Installed clients have stray files beside the real ones, so only exact names count.
fn terrain_file(dir: &Path, map: &MapDefinition) -> Option<PathBuf> {
    let shared = map.terrain_file;
    let own = u16::from(map.id.0) + 1;
    let client = format!("World{shared}/EncTerrain{shared}.att");
    let candidates =
        [format!("Data/{client}"), client, format!("Terrain{own}.att"), format!("Terrain{shared}.att")];
    candidates.iter().find_map(|candidate| file_below(dir, candidate))
}

/// Returns what lies at this path below a folder, in any letter case.
pub fn file_below(dir: &Path, path: &str) -> Option<PathBuf> {
    path.split('/').try_fold(dir.to_owned(), child_ignoring_case)
}

fn child_ignoring_case(folder: PathBuf, name: &str) -> Option<PathBuf> {
    fs::read_dir(folder)
        .ok()?
        .flatten()
        .find(|entry| entry.file_name().eq_ignore_ascii_case(name))
        .map(|entry| entry.path())
}
