//! Loading all data for a list of plugins.

use std::collections::BTreeMap;
use std::sync::Arc;

use devias_protocol::MapId;

use super::gaps::{flag_implausible_factors, overfull_off_the_maps};
use crate::data::GameData;
use crate::data::buffs::BuffDefinitions;
use crate::data::classes::Classes;
use crate::data::crafting::{Bundles, Recipe};
use crate::data::drops::{Bags, DropGroup};
use crate::data::games::MiniGameDefinition;
use crate::data::gens::GensRules;
use crate::data::guilds::GuildRules;
use crate::data::items::{Boxes, Items};
use crate::data::maps::{Maps, Terrain};
use crate::data::master::{MasterRules, MasterTree};
use crate::data::messenger::MessengerRules;
use crate::data::monsters::Monsters;
use crate::data::quests::Quests;
use crate::data::relearning::Relearning;
use crate::data::reserved_names::ReservedNames;
use crate::data::rules::Rules;
use crate::data::shops::Shops;
use crate::data::side_quests::SideQuests;
use crate::data::skills::Skills;
use crate::data::stats::Stats;
use crate::data::supply::Supply;
use crate::data::vault::VaultRules;
use crate::features::purses::Owed;
use crate::features::resets::ResetCount;
use crate::features::side_quests::{SideQuestLog, TakenToday};
use crate::features::spawning::Fallen;
use crate::games::{AwayFrom, Cooldowns, Points, WorldEvents};
use crate::kernel::texts::{Names, Texts};
use crate::plugins::{Game, Plugin, PluginError, Registry};
use crate::seed::{Findings, Seed, SeedFiles};

impl GameData {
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
        let skills = Skills::load(seed, &stats, &classes, &buffs, &monsters);
        let names = Names {
            items: items.iter().map(|item| (item.kind, item.name.clone())).collect(),
            monsters: monsters.iter().map(|monster| (monster.kind, monster.name.clone())).collect(),
            maps: maps.iter().map(|map| (map.id, map.name.clone())).collect(),
        };
        let mut supply = Supply::default();
        let rules = Rules::load(seed, &items, &monsters, &buffs);
        let mut data = GameData {
            master: MasterRules::load(seed),
            master_tree: MasterTree::load(seed, &stats, &classes, &items, &skills),
            relearning: Relearning::load(seed, &items, &rules),
            rules,
            guilds: GuildRules::load(seed, &monsters),
            texts: Texts::load(seed, names),
            messenger: MessengerRules::load(seed),
            reserved_names: ReservedNames::load(seed),
            vault: VaultRules::load(seed),
            recipes: Recipe::load(seed, &items, &mut supply),
            bundles: Bundles::load(seed, &items, &mut supply),
            boxes: Boxes::load(seed, &items, &mut supply),
            shops: Shops::load(seed, &items, &monsters, &skills),
            stats,
            buffs,
            classes,
            items,
            monsters,
            maps,
            skills,
            supply,
            remarks: Vec::new(),
            warnings: Vec::new(),
            patches: Vec::new(),
            flagged: Vec::new(),
            drops: Vec::new(),
            bags: Bags::default(),
            currencies: registry.currencies.clone(),
            own_shops: Vec::new(),
            mini_games: Vec::new(),
            quests: Quests::default(),
            side_quests: SideQuests::default(),
            gens: GensRules::default(),
            plugins: Vec::new(),
        };
        data.remarks.extend(data.texts.all_languages().filter_map(|texts| remark_on_gaps(&texts)));
        data.quests = Quests::load(seed, &data);
        data.side_quests = SideQuests::load(seed, &mut data);
        data.gens = GensRules::load(seed, &data);
        let groups = seed.document("seed-data/drops.toml").sections("drop");
        data.drops = groups.iter().map(|group| DropGroup::read(group, &data)).collect();
        Bags::load(seed, &mut data);
        for loader in &registry.loaders {
            let loaded = loader(seed, &mut data);
            data.plugins.push(loaded);
        }
        data.mini_games = MiniGameDefinition::load(seed, &mut data, registry);
        for stand_in in registry.stand_ins.iter().flat_map(|cast| cast(&data)).collect::<Vec<_>>() {
            data.maps.add_spawn(stand_in.map, stand_in.post());
        }
        let unreachable = data.remark_on_unreachable_maps();
        data.remarks.extend(unreachable);
        data
    }
}

/// Says how much of a language is still English, if anything is.
fn remark_on_gaps(texts: &Texts) -> Option<String> {
    let keys = texts.untranslated();
    let first = keys.first()?;
    Some(format!("Texts that {} shows in English: {}, such as {first}.", texts.language(), keys.len()))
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
        Ok(Registry::build(self)?.with_files(self.files.clone()))
    }

    /// Works like [`all_files`](Self::all_files), but leaves out the files that plugins make of other files. So the
    /// result can be the `files` of another source, which will make those anew.
    pub fn shipped_files(&self) -> Result<SeedFiles, PluginError> {
        let mut registry = Registry::build(self)?;
        registry.forget_derived_files();
        Ok(registry.with_files(self.files.clone()))
    }

    /// Registers the plugins, and reads and checks all files.
    pub fn load(&self) -> Result<Game, LoadError> {
        let registry = Registry::build(self)?;
        let files = registry.with_files(self.files.clone());
        let seed = Seed::new(&files);
        let mut data = GameData::load(&seed, &registry, &self.terrain);
        flag_implausible_factors(&seed);
        // Only a comparison with a client uses this file, but its mistakes are named with all others.
        super::client::read_accepted(&seed);
        data.warnings.extend(seed.take_warnings());
        data.warnings.extend(data.stats.take_warnings());
        data.flagged.extend(seed.take_flagged());
        data.patches = seed.take_patch_summaries();
        seed.finish().map_err(|findings| Findings(registry.trace_to_sources(findings.0)))?;
        data.warnings.extend(overfull_off_the_maps(&data));
        data.warnings = registry.trace_to_sources(data.warnings);
        Ok(Game { data: Arc::new(data), registry: Arc::new(registry) })
    }
}

impl Registry {
    fn build(source: &GameSource) -> Result<Registry, PluginError> {
        let GameSource { files, plugins, switched_off, .. } = source;
        let mut registry =
            Registry { current: Self::CORE, switched_off: switched_off.clone(), ..Registry::default() };
        crate::step::commands::register(&mut registry)?;
        crate::step::talking::register(&mut registry)?;
        crate::step::vault::register(&mut registry)?;
        crate::step::gens::register(&mut registry)?;
        crate::step::commands::events::register(&mut registry)?;
        registry.saved_state::<Points>()?;
        registry.saved_state::<Cooldowns>()?;
        registry.saved_state::<AwayFrom>()?;
        registry.saved_state::<Fallen>()?;
        registry.saved_state::<WorldEvents>()?;
        registry.saved_state::<Owed>()?;
        registry.saved_state::<ResetCount>()?;
        registry.saved_state::<SideQuestLog>()?;
        registry.saved_state::<TakenToday>()?;
        for plugin in plugins {
            registry.current = plugin.name();
            registry.claim(format!("the name \"{}\"", plugin.name()))?;
            if switched_off.iter().any(|name| name == plugin.name()) {
                let registered = plugins.iter().map(|plugin| plugin.name()).collect();
                let mut dormant = Registry { current: plugin.name(), registered, ..Registry::default() };
                plugin.register(&mut dormant)?;
                plugin.register_from_files(files, &mut dormant)?;
                registry.dormant_kinds.extend(dormant.kinds.into_keys());
                registry.dormant_windows.extend(dormant.windows.into_keys());
                registry.files.extend(dormant.files);
                registry.derivations.extend(dormant.derivations);
                registry.currencies.extend(dormant.currencies);
            } else {
                plugin.register(&mut registry)?;
                plugin.register_from_files(files, &mut registry)?;
                registry.registered.push(plugin.name());
            }
        }
        Ok(registry)
    }
}
