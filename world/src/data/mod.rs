//! The game's definitions, read from the seed files. They do not change while a world runs on them.
//!
//! Definitions name each other, so the modules of this layer may use each other freely.

pub(crate) mod buffs;
pub(crate) mod classes;
pub(crate) mod crafting;
pub(crate) mod drops;
pub(crate) mod experience;
pub(crate) mod games;
pub(crate) mod gens;
pub(crate) mod guilds;
pub(crate) mod helper;
pub(crate) mod items;
pub(crate) mod maps;
pub(crate) mod master;
pub(crate) mod messenger;
pub(crate) mod monsters;
pub(crate) mod own_shops;
pub(crate) mod personal_stores;
pub(crate) mod pools;
pub(crate) mod quests;
pub(crate) mod ranges;
pub(crate) mod rates;
pub(crate) mod relearning;
pub(crate) mod reserved_names;
pub(crate) mod rules;
pub(crate) mod shops;
pub(crate) mod side_quests;
pub(crate) mod skill_hits;
pub(crate) mod skills;
pub(crate) mod stand_ins;
pub(crate) mod stats;
pub(crate) mod supply;
pub(crate) mod vault;

use std::any::Any;
use std::marker::PhantomData;
use std::sync::Arc;

use crate::kernel::Currency;
use crate::kernel::texts::Texts;
use crate::seed::{Finding, Parser, PatchSummary};
use buffs::{BuffDefinitions, BuffKind};
use classes::Classes;
use crafting::{Bundles, Recipe};
use drops::{Bags, DropGroup};
use games::MiniGameDefinition;
use guilds::GuildRules;
use items::{Boxes, Items};
use maps::Maps;
use messenger::MessengerRules;
use monsters::Monsters;
use quests::Quests;
use reserved_names::ReservedNames;
use rules::Rules;
use shops::Shops;
use skills::Skills;
use stats::Stats;
use supply::Supply;

/// The game's definitions. They do not change while a world runs on them.
#[non_exhaustive]
pub struct GameData {
    /// The server-wide settings, from `rules.toml`.
    pub rules: Rules,
    /// The levels, limits and fee of guilds, from `guilds.toml`.
    pub guilds: GuildRules,
    /// How master levels are earned, from `master/master.toml`.
    pub master: master::MasterRules,
    /// The words of all texts, from `texts/`.
    pub texts: Texts,
    /// The limits and the fee of friends and letters, from `messenger.toml`.
    pub messenger: MessengerRules,
    /// The stats that seed data may name, from `stats.csv`.
    pub stats: Stats,
    /// The character classes, from `classes.csv`.
    pub classes: Classes,
    /// The kinds of item, from `items.csv`.
    pub items: Items,
    /// The kinds of monster and NPC, from `monsters.csv`.
    pub monsters: Monsters,
    /// The maps and warps, from `maps/` and `warps.csv`.
    pub maps: Maps,
    /// The groups of things that monsters drop. Plugins add their own while their seed data is read.
    pub drops: Vec<DropGroup>,
    /// The mini-games of `mini-games/`, without those of plugins that are off. The list is empty until all plugins'
    /// data is read.
    pub mini_games: Vec<Arc<MiniGameDefinition>>,
    /// What turns into what, for [`Game::gaps`](crate::Game::gaps).
    pub supply: Supply,
    /// Figures that plugins work out for the admin, such as a game's odds. `devias check` prints them.
    pub remarks: Vec<String>,
    /// What each of the admin's patches has changed.
    pub patches: Vec<PatchSummary>,
    /// Findings about data that is allowed, but is probably a mistake.
    pub warnings: Vec<Finding>,
    /// What [`Record::flag_unless`](crate::seed::Record::flag_unless) noted, for [`Game::gaps`](crate::Game::gaps).
    pub(crate) flagged: Vec<Finding>,
    pub(crate) recipes: Vec<Recipe>,
    pub(crate) buffs: BuffDefinitions,
    pub(crate) bundles: Bundles,
    pub(crate) boxes: Boxes,
    pub(crate) bags: Bags,
    /// The currencies that a price may name.
    pub(crate) currencies: Vec<Currency>,
    pub(crate) own_shops: Vec<Arc<own_shops::Shop>>,
    pub(crate) quests: Quests,
    pub(crate) reserved_names: ReservedNames,
    pub(crate) shops: Shops,
    pub(crate) gens: gens::GensRules,
    pub(crate) side_quests: side_quests::SideQuests,
    pub(crate) skills: Skills,
    pub(crate) master_tree: master::MasterTree,
    pub(crate) relearning: relearning::Relearning,
    pub(crate) vault: vault::VaultRules,
    pub(crate) plugins: Vec<Arc<dyn Any + Send + Sync>>,
}

impl GameData {
    /// Returns what a plugin's loader returned; see [`Registry::seed_data`](crate::Registry::seed_data).
    ///
    /// # Panics
    /// If the handle is of another registry, or its loader has not run yet.
    pub fn plugin<T: Send + Sync + 'static>(&self, handle: PluginData<T>) -> Arc<T> {
        let data = self.plugins.get(handle.index).and_then(|data| data.clone().downcast().ok());
        data.expect("a plugin's data is read only after its loader has run")
    }

    /// Finds a plugin's data by its type, for a function that other plugins call and that so has no handle. Returns
    /// `None` if that plugin is off, or if its loader has not run yet.
    pub fn plugin_of_type<T: Send + Sync + 'static>(&self) -> Option<&T> {
        self.plugins.iter().find_map(|data| data.downcast_ref())
    }

    /// Returns a skill that can be cast, whether it is an ordinary one or a master skill.
    pub(crate) fn skill(&self, id: devias_protocol::SkillId) -> Option<&skills::Skill> {
        self.skills.all.get(&id).or_else(|| self.master_tree.cast(id))
    }

    /// Returns a parser that finds a buff of `buffs.csv` by its name.
    pub fn buffs(&self) -> impl Parser<Value = BuffKind> {
        self.buffs.kinds()
    }

    /// Returns the mini-games whose own rules are of type `R`, each with those rules.
    pub fn mini_games_of<R: Any>(&self) -> impl Iterator<Item = (&MiniGameDefinition, &R)> {
        self.mini_games.iter().filter_map(|game| Some((game.as_ref(), game.rules()?)))
    }
}

/// A handle for a plugin's loaded seed data. Pass it to [`GameData::plugin`] to get the data.
pub struct PluginData<T> {
    pub(crate) index: usize,
    pub(crate) marker: PhantomData<fn() -> T>,
}

impl<T> Clone for PluginData<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for PluginData<T> {}
