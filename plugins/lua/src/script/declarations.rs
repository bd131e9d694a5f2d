//! What a script's top level has asked for. It is plain data, and the same in every channel.

use std::time::Duration;

use devias_world::panels::PanelId;
use devias_world::{Argument, Ranking, Role, Text};
use serde_json::{Map, Value as Json};

use super::parameters::Parameter;

/// One of a script's functions, by the order in which the script has declared them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Handler {
    pub index: usize,
    /// The line of its declaration.
    pub line: usize,
}

/// A table that the script has written, and that the seed reader is to read.
pub(crate) type Table = Map<String, Json>;

#[derive(Default)]
pub(crate) struct Declarations {
    pub commands: Vec<CommandDeclaration>,
    pub npcs: Vec<(Table, Handler)>,
    /// By the name of the event, as `devias.on` takes it.
    pub hooks: Vec<(&'static str, Handler)>,
    pub vetoes: Vec<(&'static str, Handler)>,
    /// By the name of the item.
    pub uses: Vec<(String, Handler)>,
    /// By the name of the item.
    pub throws: Vec<(String, Handler)>,
    /// The handlers whose thrown items are held, each with the note of the delivery in which one comes back.
    pub holds: std::collections::BTreeMap<Handler, Text>,
    pub chores: Vec<(Duration, Handler)>,
    pub schedules: Vec<(Table, Handler)>,
    /// Each with the reason that `/rates` shows.
    pub rates: Vec<(Text, Handler)>,
    pub games: Vec<GameDeclaration>,
    pub panels: Vec<PanelDeclaration>,
    /// Each with its title and its line.
    pub rankings: Vec<(Ranking, Text, usize)>,
    /// Each with its line.
    pub drops: Vec<(Table, usize)>,
    /// The templates of each language by their keys, and the line of the declaration.
    pub texts: Option<(Vec<(String, Table)>, usize)>,
}

#[derive(Clone)]
pub(crate) struct CommandDeclaration {
    pub name: &'static str,
    pub help: Text,
    pub role: Role,
    pub parameters: Vec<Parameter>,
    /// The same, as the usage line has them.
    pub arguments: Vec<Argument>,
    pub handler: Handler,
}

pub(crate) struct GameDeclaration {
    pub kind: &'static str,
    /// The keys that all its games share.
    pub defaults: Table,
    /// The keys of each game. There is at least one.
    pub games: Vec<Table>,
    pub ranges: super::settings::Ranges,
    pub handler: Handler,
    pub stages: Stages,
}

/// The handlers that `devias.stages` has given a kind of game.
#[derive(Clone, Copy, Default)]
pub(crate) struct Stages {
    pub outlook: Option<Handler>,
    pub quiet: Option<Handler>,
    /// The handler that names the next stage, and the one that begins it.
    pub next: Option<(Handler, Handler)>,
}

#[derive(Clone)]
pub(crate) struct PanelDeclaration {
    pub id: PanelId,
    pub title: Text,
    pub help: Text,
    pub is_in_menu: bool,
    pub is_live: bool,
    pub handler: Handler,
}
