//! Everything that was loaded from seed files, ready for a world to run on.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::MapId;

use crate::accounts::ReservedNames;
use crate::buffs::BuffDefinitions;
use crate::characters::Classes;
use crate::crafting::{Bundles, Recipe};
use crate::drops::DropGroup;
use crate::items::{Boxes, Items};
use crate::maps::{Maps, Terrain};
use crate::mini_games::MiniGameDefinition;
use crate::monsters::Monsters;
use crate::npcs::Shops;
use crate::panels::{Handout, PanelId};
use crate::plugins::{Plugin, PluginData, PluginError, Registry};
use crate::quests::Quests;
use crate::seed::{Finding, Findings, Seed, SeedFiles};
use crate::skills::Skills;
use crate::stats::Stats;
use crate::{Ranking, Rules, Supply, Text, Texts};

/// The game's definitions. They do not change while a world runs on them.
#[non_exhaustive]
pub struct GameData {
    /// From `rules.toml`.
    pub rules: Rules,
    /// From `texts/`.
    pub texts: Texts,
    /// From `stats.csv`.
    pub stats: Stats,
    /// From `classes.csv`.
    pub classes: Classes,
    /// From `items.csv`.
    pub items: Items,
    /// From `monsters.csv`.
    pub monsters: Monsters,
    /// From `maps/` and `warps.csv`.
    pub maps: Maps,
    /// Plugins add their own while their seed data is read.
    pub drops: Vec<DropGroup>,
    /// From `mini-games/`, without those of plugins that are off. Empty until all plugins' data is read.
    pub mini_games: Vec<Arc<MiniGameDefinition>>,
    /// What turns into what, for [`Game::gaps`].
    pub supply: Supply,
    /// Figures that plugins work out for the admin, such as a game's odds. `devias check` prints them.
    pub remarks: Vec<String>,
    /// What is allowed, but is probably a mistake.
    pub warnings: Vec<Finding>,
    /// What [`Record::flag_unless`](crate::seed::Record::flag_unless) noted, for [`Game::gaps`].
    pub(crate) flagged: Vec<Finding>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) bundles: Bundles,
    pub(crate) boxes: Boxes,
    pub(crate) quests: Quests,
    pub(crate) reserved_names: ReservedNames,
    pub(crate) shops: Shops,
    pub(crate) skills: Skills,
    plugins: Vec<Arc<dyn Any + Send + Sync>>,
}

impl GameData {
    /// What a plugin's loader returned; see [`Registry::seed_data`].
    ///
    /// # Panics
    /// If the handle is of another registry, or its loader has not run yet.
    pub fn plugin<T: Send + Sync + 'static>(&self, handle: PluginData<T>) -> Arc<T> {
        let data = self.plugins.get(handle.index).and_then(|data| data.clone().downcast().ok());
        data.expect("a plugin's data is read only after its loader has run")
    }

    /// The definitions whose kind reads to this type, each with its own part.
    pub fn mini_games_of<R: Any>(&self) -> impl Iterator<Item = (&MiniGameDefinition, &R)> {
        self.mini_games.iter().filter_map(|game| Some((game.as_ref(), game.rules()?)))
    }

    fn load(seed: &Seed, registry: &Registry, terrain: &BTreeMap<MapId, Terrain>) -> GameData {
        let mut stats = Stats::load(seed);
        let buffs = BuffDefinitions::load(seed, &stats);
        let monsters = Monsters::load(seed, &buffs);
        let mut maps = Maps::load(seed, &monsters, &stats, terrain);
        let mut classes = Classes::load(seed, &mut stats, &maps);
        let items = Items::load(seed, &mut stats, &classes, &buffs);
        classes.load_starting_items(seed, &items);
        maps.find_forbidden_items(seed, &items);
        stats.settle_order();
        let (skills, mut supply) =
            (Skills::load(seed, &stats, &classes, &buffs, &monsters), Supply::default());
        let mut data = GameData {
            rules: Rules::load(seed, &items, &monsters, &buffs),
            texts: Texts::load(seed).with_names(
                items.iter().map(|item| (item.kind, item.name.clone())),
                monsters.iter().map(|monster| (monster.kind, monster.name.clone())),
                maps.iter().map(|map| (map.id, map.name.clone())),
            ),
            reserved_names: ReservedNames::load(seed),
            recipes: Recipe::load(seed, &items, &mut supply),
            bundles: Bundles::load(seed, &items, &mut supply),
            boxes: Boxes::load(seed, &items, &mut supply),
            shops: Shops::load(seed, &items, &monsters, &skills),
            stats,
            classes,
            items,
            monsters,
            maps,
            skills,
            supply,
            remarks: Vec::new(),
            warnings: Vec::new(),
            flagged: Vec::new(),
            drops: Vec::new(),
            mini_games: Vec::new(),
            quests: Quests::default(),
            plugins: Vec::new(),
        };
        data.quests = Quests::load(seed, &data);
        let groups = seed.document("seed-data/drops.toml").sections("drop");
        data.drops = groups.iter().map(|group| DropGroup::read(group, &data)).collect();
        for loader in &registry.loaders {
            let loaded = loader(seed, &mut data);
            data.plugins.push(loaded);
        }
        data.mini_games = MiniGameDefinition::load(seed, &mut data, registry);
        for stand_in in registry.stand_ins.iter().flat_map(|cast| cast(&data)).collect::<Vec<_>>() {
            data.maps.add_spawn(stand_in.map, stand_in.post());
        }
        data
    }
}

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

/// Why there is no game to run.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// The plugins do not go together.
    #[error(transparent)]
    Plugin(#[from] PluginError),
    /// The files have mistakes.
    #[error(transparent)]
    Seed(#[from] Findings),
}

/// All that goes into a [`Game`].
#[derive(Clone, Default)]
pub struct GameSource {
    /// Built in and edited.
    pub files: SeedFiles,
    /// Imported terrain. A map without any is open ground.
    pub terrain: BTreeMap<MapId, Terrain>,
    /// In the order in which their hooks run.
    pub plugins: Vec<Arc<dyn Plugin>>,
    /// The names of plugins that stay off.
    pub switched_off: Vec<String>,
}

impl GameSource {
    /// Adds the files that plugins bring along to the built-in ones.
    pub fn all_files(&self) -> Result<SeedFiles, PluginError> {
        Ok(Registry::build(&self.plugins, &self.switched_off)?.with_files(self.files.clone()))
    }

    /// Registers the plugins, and reads and checks all files.
    pub fn load(&self) -> Result<Game, LoadError> {
        let registry = Registry::build(&self.plugins, &self.switched_off)?;
        let files = registry.with_files(self.files.clone());
        let seed = Seed::new(&files);
        let mut data = GameData::load(&seed, &registry, &self.terrain);
        crate::wiring::flag_implausible_factors(&seed);
        data.warnings.extend(seed.take_warnings());
        data.warnings.extend(data.stats.take_warnings());
        data.flagged.extend(seed.take_flagged());
        seed.finish()?;
        data.warnings.extend(crate::wiring::overfull_off_the_maps(&data));
        Ok(Game { data: Arc::new(data), registry: Arc::new(registry) })
    }
}
