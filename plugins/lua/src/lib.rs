//! Events without a compiler: this plugin runs each `scripts/*.lua` of a home. It uses only the public API.
//!
//! A script's top level only declares things. It runs once when the data is loaded, which gives the commands, games and
//! seed files to register, and once more in each channel, which gives that channel its handlers.
//!
//! A handler never changes the world itself. It fills a draft, which is applied when the handler ends or waits, and
//! thrown away if it fails.
//!
//! | Module | Job |
//! |---|---|
//! | `sandbox` | A Lua state with counted limits |
//! | `script` | What a script declares, and the checks of it |
//! | `api` | The objects and functions that scripts see. `types/devias.lua` describes them |
//! | `running` | Calling handlers from a channel's hooks |
//! | [`testing`] | Tests that are written in Lua |

mod api;
mod running;
mod sandbox;
mod script;
pub mod testing;

use std::sync::Arc;

use devias_world::seed::{Complaint, Seed, SeedFiles};
use devias_world::{GameData, Plugin, PluginError, Registry};

pub use crate::script::is_plain_name;
use crate::script::{Mistake, Script, ScriptData};

/// The annotations that give editors with the Lua language server their completion and types.
pub const ANNOTATIONS: &str = include_str!("../types/devias.lua");
/// The same for tests that are written in Lua.
pub const TEST_ANNOTATIONS: &str = include_str!("../types/tests.lua");

/// The plugin that runs the admin's scripts.
pub struct LuaScripts;

impl Plugin for LuaScripts {
    fn name(&self) -> &'static str {
        "lua"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        running::register_memory(registry);
        Ok(())
    }

    fn register_from_files(&self, files: &SeedFiles, registry: &mut Registry) -> Result<(), PluginError> {
        let mut scripts = Vec::new();
        let mut mistakes = Vec::new();
        for path in files.scripts() {
            match Script::read(files, path) {
                Ok(script) if files.built_in(path).is_some() && registry.is_switched_off(script.name) => {
                    // Its files stay, so that the admin's patches to them are no mistakes.
                    mistakes.extend(script::register_files(&script, files, registry));
                    for game in &script.declared.games {
                        registry.dormant_kind(game.kind);
                    }
                }
                Ok(script) => scripts.push(Arc::new(script)),
                Err(mistake) => mistakes.push(mistake),
            }
        }
        let scripts: Arc<[Arc<Script>]> = scripts.into();
        for script in scripts.iter() {
            mistakes.extend(script::register_files(script, files, registry));
        }
        let all = scripts.clone();
        let script_data = registry.seed_data(move |seed, data| ScriptData::load_all(&all, seed, data));
        let all = scripts.clone();
        registry.check(move |data| all.iter().flat_map(|script| script.doubtful_names(data)).collect());
        mistakes.extend(running::register(&scripts, script_data, registry));
        registry.seed_data(move |seed: &Seed, _: &mut GameData| {
            for Mistake { path, line, problem, suggestion } in &mistakes {
                seed.complain(path, *line, Complaint::new(problem, suggestion));
            }
        });
        Ok(())
    }
}
