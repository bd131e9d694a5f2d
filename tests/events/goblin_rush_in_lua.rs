//! Goblin Rush in Lua passes the very test that the one in Rust has. These two modules stand in for the crates it names.

mod devias {
    pub use ::devias::{plugins, world};

    pub fn built_in_files() -> world::seed::SeedFiles {
        let mut files = ::devias::built_in_files();
        files.add_patch("scripts/goblin-rush.lua", include_str!("../../examples/scripts/goblin-rush.lua"));
        files
    }
}

mod goblin_rush {
    use ::devias::world::panels::PanelId;
    use ::devias::world::{Plugin, PluginError, Registry};

    pub const PANEL: PanelId = PanelId("rush");

    /// It adds nothing, so the script has to do all.
    pub struct GoblinRush;

    impl Plugin for GoblinRush {
        fn name(&self) -> &'static str {
            "nothing"
        }

        fn register(&self, _: &mut Registry) -> Result<(), PluginError> {
            Ok(())
        }
    }
}

include!("../../examples/goblin-rush/tests/rush.rs");
