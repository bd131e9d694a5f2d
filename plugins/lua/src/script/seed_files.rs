//! A script's declarations as seed files. The seed reader then checks them, and admins can patch them like any other.

use std::sync::Arc;

use devias_world::drops::DropGroup;
use devias_world::protocol::{ItemKind, MonsterKind};
use devias_world::seed::{Complaint, Record, Seed, SeedFiles};
use devias_world::{GameData, Registry, Schedule, StandIn};
use serde_json::Value as Json;

use super::declarations::Table;
use super::{Mistake, Script, lasting};

/// A TOML file that is being written, with the script's line for each of its own.
struct Document<'s> {
    script: &'s Script,
    lines: Vec<(usize, String)>,
}

impl Document<'_> {
    fn add(&mut self, heading: &str, table: &Table, line: usize) {
        self.lines.push((line, heading.into()));
        self.add_keys("", table, line);
    }

    /// A table that is too long for a line is written key by key, so that an admin can read it and copy from it.
    fn add_keys(&mut self, prefix: &str, table: &Table, line: usize) {
        const WIDEST: usize = 120;
        for (key, value) in table {
            let path = format!("{prefix}{}", toml_key(key));
            let written = format!("{path} = {}", toml_value(value));
            let line = self.script.line_of_key(key, line);
            match value.as_object().filter(|inner| !inner.is_empty() && written.len() > WIDEST) {
                Some(inner) => self.add_keys(&format!("{path}."), inner, line),
                None => self.lines.push((line, written)),
            }
        }
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_bare { key.into() } else { Json::from(key).to_string() }
}

/// JSON's strings, numbers and booleans are also TOML's.
fn toml_value(value: &Json) -> String {
    match value {
        Json::Array(members) => format!("[{}]", Vec::from_iter(members.iter().map(toml_value)).join(", ")),
        Json::Object(table) => {
            let pairs = table.iter().map(|(key, value)| format!("{} = {}", toml_key(key), toml_value(value)));
            format!("{{ {} }}", Vec::from_iter(pairs).join(", "))
        }
        single => single.to_string(),
    }
}

impl Script {
    fn data_path(&self) -> String {
        format!("seed-data/scripts/{}.toml", self.name)
    }

    fn has_data_file(&self) -> bool {
        let declared = &self.declared;
        declared.npcs.len()
            + declared.schedules.len()
            + declared.uses.len()
            + declared.throws.len()
            + declared.drops.len()
            > 0
    }

    /// Returns each file's path and its lines.
    fn documents(&self) -> Vec<(String, Document<'_>)> {
        let new_document = || Document { script: self, lines: Vec::new() };
        let mut documents = Vec::new();
        for game in &self.declared.games {
            let mut document = new_document();
            document.add("[defaults]", &game.defaults, game.handler.line);
            for keys in &game.games {
                document.add("[[game]]", keys, game.handler.line);
            }
            documents.push((format!("seed-data/mini-games/{}.toml", game.kind), document));
        }
        if let Some((languages, line)) = &self.declared.texts {
            for (language, templates) in languages {
                let mut document = new_document();
                let line = self.line_of_key(language, *line);
                document.add(&format!("# The texts of {}.", self.path()), templates, line);
                let folder = if language == "en" { String::new() } else { format!("{language}/") };
                documents.push((format!("seed-data/texts/{folder}script-{}.toml", self.name), document));
            }
        }
        if self.has_data_file() {
            documents.push((self.data_path(), self.data_document(new_document())));
        }
        documents
    }

    fn data_document<'s>(&self, mut document: Document<'s>) -> Document<'s> {
        for (number, (npc, handler)) in (1..).zip(&self.declared.npcs) {
            document.add(&format!("[npc_{number}]"), npc, handler.line);
        }
        for (number, (schedule, handler)) in (1..).zip(&self.declared.schedules) {
            document.add(&format!("[schedule_{number}]"), schedule, handler.line);
        }
        for (name, items) in [("use", &self.declared.uses), ("throw", &self.declared.throws)] {
            for (number, (item, handler)) in (1..).zip(items) {
                document.add(&format!("[{name}_{number}]"), &Table::new(), handler.line);
                document.lines.push((handler.line, format!("item = {}", Json::from(item.as_str()))));
            }
        }
        for (group, line) in &self.declared.drops {
            document.add("[[drop]]", group, *line);
        }
        document
    }
}

/// Registers the seed files of a script. Returns a mistake for each whose name is taken.
pub(crate) fn register_files(script: &Script, files: &SeedFiles, registry: &mut Registry) -> Vec<Mistake> {
    let mut mistakes = Vec::new();
    for (path, Document { lines, .. }) in script.documents() {
        if registry.derived_file(files, &path, script.path(), &lines).is_err() {
            let complaint = Complaint::new(format!("there is a {path} already"), "choose another name");
            mistakes.push(Mistake::new(script.path(), lines[0].0, complaint));
        }
    }
    mistakes
}

/// Which NPC a script speaks for.
#[derive(Clone, Copy)]
pub(crate) enum NpcPlace {
    /// Every NPC of this kind that stands on a map anyway.
    Anywhere(MonsterKind),
    Own(StandIn),
}

impl NpcPlace {
    /// Returns the NPC that the script places itself, if it does.
    pub fn stand_in(&self) -> Option<StandIn> {
        if let NpcPlace::Own(own) = self { Some(*own) } else { None }
    }
}

/// What the seed reader has made of one script's declarations, each list in the order of those.
#[derive(Default)]
pub(crate) struct ScriptData {
    pub npcs: Vec<NpcPlace>,
    pub schedules: Vec<Schedule>,
    pub uses: Vec<ItemKind>,
    pub throws: Vec<ItemKind>,
}

impl ScriptData {
    pub fn load_all(scripts: &[Arc<Script>], seed: &Seed, data: &mut GameData) -> Vec<ScriptData> {
        scripts.iter().map(|script| ScriptData::load(script, seed, data)).collect()
    }

    fn load(script: &Script, seed: &Seed, data: &mut GameData) -> ScriptData {
        script.check_names(seed, data);
        if !script.has_data_file() {
            return ScriptData::default();
        }
        let file = seed.document(&script.data_path());
        for group in file.sections("drop") {
            data.drops.push(DropGroup::read(&group, data));
        }
        let sections = |name: &str, count: usize| -> Vec<Record> {
            (1..=count).map(|number| file.section(lasting(&format!("{name}_{number}")))).collect()
        };
        let items = |name: &str, count: usize| -> Vec<ItemKind> {
            sections(name, count).iter().map(|it| it.get_as("item", &data.items)).collect()
        };
        let declared = &script.declared;
        ScriptData {
            npcs: sections("npc", declared.npcs.len()).iter().map(|npc| read_npc(npc, data)).collect(),
            schedules: sections("schedule", declared.schedules.len()).iter().map(Schedule::read).collect(),
            uses: items("use", declared.uses.len()),
            throws: items("throw", declared.throws.len()),
        }
    }
}

fn read_npc(record: &Record, data: &GameData) -> NpcPlace {
    if record.has("map") || record.has("at") {
        return NpcPlace::Own(StandIn::read(record, data));
    }
    NpcPlace::Anywhere(record.get_as("npc", data.monsters.npcs()))
}
