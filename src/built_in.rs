//! The plugins and the data that are built into the binary.

use std::sync::Arc;

use devias_world::Plugin;
use devias_world::seed::SeedFiles;
use include_dir::{Dir, include_dir};

/// The built-in scripts, with their tests in a folder.
static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");

/// Returns the names of the built-in scripts. Each has a switch in the settings, as a plugin has.
pub fn script_names() -> impl Iterator<Item = &'static str> {
    SCRIPTS.files().filter_map(|file| file.path().to_str()?.strip_suffix(".lua"))
}

/// Returns a file of the built-in folder `scripts`, such as `tests/NAME.lua`.
pub fn script_file(path: &str) -> Option<&'static [u8]> {
    SCRIPTS.get_file(path).map(|file| file.contents())
}

/// The plugins that Devias ships with, in the order in which their hooks run.
pub fn plugins() -> Vec<Arc<dyn Plugin>> {
    vec![
        Arc::new(devias_rates::BonusRates),
        Arc::new(devias_death_penalty::DeathPenalty),
        Arc::new(devias_gaion::Gaion),
        Arc::new(devias_doppelganger::Doppelganger),
        Arc::new(devias_blood_castle::BloodCastle),
        Arc::new(devias_devil_square::DevilSquare),
        Arc::new(devias_illusion_temple::IllusionTemple),
        Arc::new(devias_chaos_castle::ChaosCastle),
        Arc::new(devias_kalima::Kalima),
        Arc::new(devias_castle_siege::CastleSiege),
        Arc::new(devias_invasions::Invasions),
        Arc::new(devias_crywolf::Crywolf),
        Arc::new(devias_kanturu::Kanturu),
        Arc::new(devias_duels::Duels),
        Arc::new(devias_guild_wars::GuildWars),
        Arc::new(devias_resets::Resets),
        Arc::new(devias_saucer::Saucer),
        Arc::new(devias_crumble_strike::CrumbleStrike),
        Arc::new(devias_raids::Raids),
        Arc::new(devias_siati::Siati),
        Arc::new(devias_santa::Santa),
        Arc::new(devias_starter_kits::StarterKits),
        Arc::new(devias_merchants::Merchants),
        Arc::new(devias_rewards::Rewards),
        Arc::new(devias_lua::LuaScripts),
    ]
}

/// The seed data, maps and scripts that are built into the binary.
pub fn built_in_files() -> SeedFiles {
    static SEED_DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/seed-data");
    static MAPS: Dir = include_dir!("$CARGO_MANIFEST_DIR/maps");

    fn add(files: &mut SeedFiles, prefix: &str, folder: &'static Dir) {
        for file in folder.files() {
            files.add_built_in(&format!("{prefix}/{}", file.path().display()), file.contents());
        }
        for inner in folder.dirs() {
            add(files, prefix, inner);
        }
    }

    let mut files = SeedFiles::default();
    add(&mut files, "seed-data", &SEED_DATA);
    add(&mut files, "maps", &MAPS);
    for name in script_names() {
        let file = format!("{name}.lua");
        files.add_built_in(&format!("{}/{file}", SeedFiles::SCRIPTS), script_file(&file).unwrap_or_default());
    }
    files
}
