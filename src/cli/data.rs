//! `devias init`, `check` and `print`.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use devias_world::seed::Findings;
use devias_world::{Game, GameSource};

use super::say;
use crate::home::{Home, write_file};
use crate::settings;

pub fn load(home: &Home, source: &GameSource) -> Result<Game> {
    source.load().with_context(|| format!("the data in {} cannot be used", home.root.display()))
}

/// What to tell the admin if some maps are still open ground.
pub fn missing_terrain(game: &Game) -> Option<String> {
    let maps = &game.data.maps;
    let without = maps.iter().filter(|map| !map.has_imported_terrain).count();
    (without > 0).then(|| {
        format!(
            "{without} of {} maps have no terrain, so the server knows none of their walls; run `devias maps import` on a client's Data folder",
            maps.iter().count()
        )
    })
}

/// Never overwrites, so running it again only adds what is missing.
pub fn init(home: &Home) -> Result<()> {
    let files = home.built_in_source().all_files()?;
    let seed_files = files.paths().into_iter().filter_map(|path| Some((path, files.get(path)?)));
    let (mut written, mut kept) = (0, 0);
    for (path, bytes) in seed_files.chain([(settings::FILE, settings::TEMPLATE.as_bytes())]) {
        let path = home.root.join(path);
        if path.exists() {
            kept += 1;
        } else {
            write_file(&path, bytes)?;
            written += 1;
        }
    }
    say!("Wrote {written} files to {}, and kept {kept} that were there.", home.root.display());
    say!("Edit what you like and delete the rest; then run `devias check --home {}`.", home.root.display());
    Ok(())
}

pub fn check(home: &Home) -> Result<()> {
    ensure!(home.root.is_dir(), "there is no home at {}; `devias init` makes one", home.root.display());
    home.settings.channels()?;
    let game = load(home, &home.source()?)?;
    let data = &game.data;
    let gaps = data.gaps();
    ensure!(gaps.is_empty(), "the server would run, but players would be stuck: {}", Findings(gaps));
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
    data.remarks.iter().for_each(|remark| say!("{remark}"));
    data.warnings.iter().for_each(|warning| say!("Warning: {warning}"));
    if let Some(warning) = missing_terrain(&game) {
        say!("Note: {warning}.");
    }
    Ok(())
}

pub fn print(home: &Home, folder: &Path) -> Result<()> {
    let game = load(home, &home.source()?)?;
    let handouts = game.handouts();
    ensure!(!handouts.is_empty(), "no game that is switched on has anything to print");
    for handout in handouts {
        let name = handout.name.replace(|letter: char| !letter.is_alphanumeric(), "-");
        let path = folder.join(format!("{name}.html"));
        write_file(&path, crate::web::printable(&handout, &game.data)?.as_bytes())?;
        say!("Wrote {}", path.display());
    }
    Ok(())
}
