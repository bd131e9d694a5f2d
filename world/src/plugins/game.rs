//! Checked data together with its plugins.

use std::sync::Arc;

use super::registry::Registry;
use crate::data::GameData;
use crate::kernel::texts::Text;
use crate::kernel::{Handout, PanelId};
use crate::ledger::Ranking;

/// Checked data together with the plugins that it was loaded for. Cloning is cheap.
#[derive(Clone)]
pub struct Game {
    /// All definitions.
    pub data: Arc<GameData>,
    pub(crate) registry: Arc<Registry>,
}

impl std::fmt::Debug for Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Game").finish_non_exhaustive()
    }
}

impl Game {
    /// If a plugin that is on has it.
    pub fn panel_called(&self, name: &str) -> Option<PanelId> {
        self.registry.panels.keys().find(|id| id.0 == name).copied()
    }

    /// The panels of the site's menu, with their titles.
    pub fn site_menu(&self) -> &[(PanelId, Text)] {
        &self.registry.site_menu
    }

    /// All that `devias print` writes.
    pub fn handouts(&self) -> Vec<Handout> {
        self.registry.handouts.iter().flat_map(|make| make(&self.data)).collect()
    }

    /// With their titles.
    pub fn rankings(&self) -> &[(Ranking, Text)] {
        &self.registry.rankings
    }
}
