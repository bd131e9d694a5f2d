//! `devias init` and `check`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use devias_world::seed::{Findings, PatchSummary};
use devias_world::{Game, GameSource};
use include_dir::{Dir, include_dir};

use super::{client_tables, say};
use crate::home::{Home, find_file, missing_terrain, write_file};
use crate::settings;

pub fn load(home: &Home, source: &GameSource) -> Result<Game> {
    let loaded = source.load().map_err(anyhow::Error::from);
    if loaded.is_err() && home.has_copies()? {
        let remark = "its files are of version 0.1.0, and these lines are those of the patches that `devias init` makes of them";
        return loaded.context(format!("the data in {} cannot be used; {remark}", home.root.display()));
    }
    loaded.with_context(|| format!("the data in {} cannot be used", home.root.display()))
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

/// Writes the settings and the examples of patches. It never overwrites, so running it again only adds what is missing.
pub fn init(home: &Home) -> Result<()> {
    static EXAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/starter");
    if let Some(news) = home.turn_copies_into_patches()? {
        say!("{news}");
    }
    let mut files = vec![(settings::FILE.to_owned(), settings::TEMPLATE.as_bytes())];
    let mut folders = vec![&EXAMPLES];
    while let Some(folder) = folders.pop() {
        folders.extend(folder.dirs());
        files.extend(
            folder.files().map(|file| (file.path().to_string_lossy().replace('\\', "/"), file.contents())),
        );
    }
    let (kept, missing): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(path, _)| find_file(&home.root, path).is_ok());
    for (path, bytes) in &missing {
        write_file(&home.root.join(path), bytes)?;
    }
    let root = home.root.display();
    say!("Wrote {} files to {root}, and kept {} that were there.", missing.len(), kept.len());
    say!("Your data files hold only what you change. `devias data show` lists all that can be changed.");
    say!("After an edit, run `devias check --home {root}`.");
    Ok(())
}

/// Says what a patch does, so that an admin sees a row that was added where a change was meant.
fn describe(patch: &PatchSummary) -> Option<String> {
    /// A few repeated values are usual, and not worth a remark.
    const MANY: usize = 10;
    let PatchSummary { path, changed, added, removed, repeated } = patch;
    let mut line = format!("Your {path}: {changed} changed, {added} added, {removed} removed.");
    if *repeated >= MANY {
        line += &format!(
            " It repeats {repeated}, which hides later corrections; `devias data trim` takes them out."
        );
    }
    (changed + added + removed > 0 || *repeated >= MANY).then_some(line)
}

pub fn check(home: &Home, client: Option<&Path>) -> Result<()> {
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
    for line in data.patches.iter().filter_map(describe) {
        say!("{line}");
    }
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
    if home.has_copies()? {
        say!("Note: the next start backs up the data files of version 0.1.0, and turns them into patches.");
    }
    if let Some(warning) = missing_terrain(&game) {
        say!("Note: {warning}.");
    }
    client.map_or(Ok(()), |dir| client_tables::check(&source, &game, dir))
}
