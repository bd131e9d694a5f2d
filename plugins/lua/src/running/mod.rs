//! Scripts in a running channel: what is registered for them, and how their handlers are called.

mod channel;
mod clock;
mod commands;
mod dialogues;
mod guilds;
mod hooks;
mod instance;
mod items;
mod matches;
mod messages;
mod npcs;
mod panels;
mod tasks;
pub(crate) mod traces;
mod vetoes;

use std::sync::Arc;

pub(crate) use channel::{Spawned, note_spawned, spawned_count};
use devias_world::seed::Complaint;
use devias_world::{PluginData, PluginError, Registry};
pub(crate) use hooks::EVENTS;
pub(crate) use instance::Running;
pub(crate) use matches::{MATCH_EVENTS, MatchState, Rules, clear_monsters, finish, repeat_in_match};
pub(crate) use vetoes::VETOES;

use crate::script::declarations::Handler;
use crate::script::{Mistake, Script, ScriptData};

/// All scripts of one loading, in the order of their names.
type Scripts = Arc<[Arc<Script>]>;
/// What the seed reader has made of them, in the same order.
type Data = PluginData<Vec<ScriptData>>;

pub(crate) fn register_memory(registry: &mut Registry) {
    registry.memory::<channel::Channel>();
    registry.troubles(channel::troubles);
}

/// Registers all that the scripts have declared. Returns a mistake for each name that is taken.
pub(crate) fn register(scripts: &Scripts, data: Data, registry: &mut Registry) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    // The command that answers comes first, so that a script which wants the same name is the one that is told.
    if let Some(script) = scripts.iter().find(|script| script.has_dialogues) {
        mistakes.extend(dialogues::register(registry).err().map(|error| conflict(script, 1, &error)));
    }
    for script in scripts.iter() {
        let mut note = |line, registered: Result<(), PluginError>| {
            mistakes.extend(registered.err().map(|error| conflict(script, line, &error)));
        };
        let declared = &script.declared;
        for command in &declared.commands {
            note(command.handler.line, commands::register(script, command, registry));
        }
        for panel in &declared.panels {
            note(panel.handler.line, panels::register(script, panel, registry));
        }
        for game in &declared.games {
            note(game.handler.line, matches::register(script, game, registry));
        }
        for (ranking, title, line) in &declared.rankings {
            note(*line, registry.ranking(*ranking, title.clone()));
        }
    }
    hooks::register(scripts, registry);
    items::register(scripts, data, registry);
    messages::register(scripts, registry);
    vetoes::register(scripts, registry);
    npcs::register(scripts, data, registry);
    clock::register(scripts, data, registry);
    mistakes
}

fn conflict(script: &Script, line: usize, error: &PluginError) -> Mistake {
    let problem = match error {
        PluginError::Conflict { what, first: "lua", .. } => {
            format!("{what} is declared twice, here or in another script")
        }
        PluginError::Conflict { what, first: "core", .. } => format!("{what} is the server's own"),
        PluginError::Conflict { what, first, .. } => format!("{what} belongs to the plugin \"{first}\""),
        other => other.to_string(),
    };
    Mistake::new(script.path(), line, Complaint::new(problem, "choose another name"))
}

/// The handlers of all scripts for some named things, such as events.
struct Handlers(Vec<(&'static str, Arc<Script>, Handler)>);

impl Handlers {
    fn collect(scripts: &Scripts, of: fn(&Script) -> &[(&'static str, Handler)]) -> Handlers {
        let of_script = |script: &Arc<Script>| {
            Vec::from_iter(of(script).iter().map(|(name, handler)| (*name, script.clone(), *handler)))
        };
        Handlers(scripts.iter().flat_map(of_script).collect())
    }

    fn of(&self, wanted: &str) -> impl Iterator<Item = (&Arc<Script>, Handler)> {
        self.0.iter().filter(move |(name, ..)| *name == wanted).map(|(_, script, handler)| (script, *handler))
    }

    fn has(&self, wanted: &str) -> bool {
        self.of(wanted).next().is_some()
    }
}
