//! `devias init` and `check`.

use anyhow::{Context, Result, ensure};
use devias_world::seed::Findings;
use devias_world::{Game, GameSource};
use sha2::{Digest, Sha256};

use super::say;
use crate::home::{Home, missing_terrain, write_file};
use crate::settings;

pub fn load(home: &Home, source: &GameSource) -> Result<Game> {
    source.load().with_context(|| format!("the data in {} cannot be used", home.root.display()))
}

/// What `init` wrote, so that an unedited copy can be told from an edited one after an upgrade.
const RECORD: &str = ".written-by-init";

fn line_for(path: &str, bytes: &[u8]) -> String {
    format!("{}  {path}\n", hex::encode(Sha256::digest(bytes)))
}

fn outdated_copies(home: &Home) -> Result<Vec<String>> {
    let record = std::fs::read_to_string(home.root.join(RECORD)).unwrap_or_default();
    let shipped = home.built_in_source().all_files()?;
    let own = home.edited_source()?.all_files()?;
    let is_outdated = |path: &&str| {
        own.get(path)
            .is_some_and(|bytes| Some(bytes) != shipped.get(path) && record.contains(&line_for(path, bytes)))
    };
    Ok(own.paths().into_iter().filter(is_outdated).map(String::from).collect())
}

/// Files in the home itself that look as if the admin expects them to be read, each with the path that is.
fn misplaced_files(home: &Home) -> Result<Vec<(String, String)>> {
    let shipped = home.built_in_source().all_files()?;
    let paths = shipped.paths();
    let mut found = Vec::new();
    for entry in
        std::fs::read_dir(&home.root).with_context(|| format!("cannot read {}", home.root.display()))?
    {
        let name = entry?.file_name().to_string_lossy().into_owned();
        let meant = name.to_lowercase();
        let meant = meant.trim_end_matches(".txt");
        if meant == settings::FILE && !name.eq_ignore_ascii_case(settings::FILE) {
            found.push((name, settings::FILE.to_owned()));
        } else if let Some(path) = paths.iter().find(|path| path.rsplit('/').next() == Some(meant)) {
            found.push((name, (*path).to_owned()));
        }
    }
    found.sort();
    Ok(found)
}

/// Never overwrites, so running it again only adds what is missing.
pub fn init(home: &Home) -> Result<()> {
    let files = home.built_in_source().all_files()?;
    let seed_files = files.paths().into_iter().filter_map(|path| Some((path, files.get(path)?)));
    let mut written = 0;
    let mut kept = 0;
    let mut record = std::fs::read_to_string(home.root.join(RECORD)).unwrap_or_default();
    for (path, bytes) in seed_files.chain([(settings::FILE, settings::TEMPLATE.as_bytes())]) {
        if home.root.join(path).exists() {
            kept += 1;
        } else {
            write_file(&home.root.join(path), bytes)?;
            record += &line_for(path, bytes);
            written += 1;
        }
    }
    write_file(&home.root.join(RECORD), record.as_bytes())?;
    say!("Wrote {written} files to {}, and kept {kept} that were there.", home.root.display());
    say!("Edit what you like and delete the rest; then run `devias check --home {}`.", home.root.display());
    Ok(())
}

pub fn check(home: &Home) -> Result<()> {
    ensure!(home.root.is_dir(), "there is no home at {}; `devias init` makes one", home.root.display());
    home.settings().channels()?;
    let source = home.source()?;
    let game = load(home, &source)?;
    let data = &game.data;
    let (gaps, of_switches) = crate::home::gaps(&source, &game);
    ensure!(gaps.is_empty(), "the server would run, but not as the data means it to: {}", Findings(gaps));
    let spawns = data.maps.iter().flat_map(|map| &map.spawns);
    say!(
        "No mistakes: {} classes, {} items, {} maps with {} monsters and NPCs, {} drop groups, {} mini-games.",
        data.classes.iter().count(),
        data.items.iter().count(),
        data.maps.iter().count(),
        spawns.map(|spawn| u32::from(spawn.count)).sum::<u32>(),
        data.drops.len(),
        data.mini_games.len(),
    );
    for remark in data.remarks.iter() {
        say!("{remark}");
    }
    for warning in data.warnings.iter() {
        say!("Warning: {warning}");
    }
    for gap in of_switches.iter() {
        say!("Note: with {} switched off, {}.", source.switched_off.join(", "), gap.problem);
    }
    for (name, path) in misplaced_files(home)? {
        say!("Warning: {name}: the server does not read this file; to use it, rename it to {path}");
    }
    for path in outdated_copies(home)? {
        say!(
            "Note: {path} is an unedited copy from an earlier release, and hides this release's; delete it."
        );
    }
    if let Some(warning) = missing_terrain(&game) {
        say!("Note: {warning}.");
    }
    Ok(())
}
