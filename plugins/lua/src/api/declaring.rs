//! The functions of `devias` that a script's top level calls.

use std::collections::BTreeMap;
use std::time::Duration;

use devias_world::panels::PanelId;
use devias_world::saving::DailyLimit;
use devias_world::{Ranking, Role, Text};
use mlua::{Error, Function, Lua, Result, Value};
use serde_json::{Value as Json, json};

use super::arguments::{Argument, Arguments};
use super::games::GameRef;
use super::panel::PanelRef;
use super::scores::{LimitRef, RankingRef};
use super::{json, new_object, texts};
use crate::running::{EVENTS, VETOES};
use crate::sandbox::charge;
use crate::script::declarations::{
    CommandDeclaration, Declarations, GameDeclaration, Handler, PanelDeclaration, Stages, Table,
};
use crate::script::parameters::Parameter;
use crate::script::{is_plain_name, lasting};

/// This allows a script about a thousand declarations.
const STEPS_PER_DECLARATION: u64 = 4000;

/// A script whose top level is running.
pub(super) struct Declaring {
    script: &'static str,
    pub declared: Declarations,
    pub handlers: Vec<Function>,
    /// The line of the present declaration.
    line: usize,
}

type Declare = fn(&mut Declaring, &Lua, &mut Arguments) -> Result<Value>;

pub(super) const DECLARATIONS: &[(&str, Declare)] = &[
    ("command", Declaring::command),
    ("npc", Declaring::npc),
    ("on", Declaring::on),
    ("veto", Declaring::veto),
    ("on_use", Declaring::on_use),
    ("on_throw", Declaring::on_throw),
    ("every", Declaring::every),
    ("at", Declaring::at),
    ("rates", Declaring::rates),
    ("game", Declaring::game),
    ("stages", Declaring::stages),
    ("panel", Declaring::panel),
    ("ranking", Declaring::ranking),
    ("daily_limit", Declaring::daily_limit),
    ("drop", Declaring::drop),
    ("texts", Declaring::texts),
];

pub(super) fn function(lua: &Lua, name: &'static str, declare: Declare) -> Result<Function> {
    lua.create_function(move |lua, values| {
        charge(lua, STEPS_PER_DECLARATION)?;
        let too_late = || {
            Error::runtime(format!("devias.{name} belongs at the top level of a script, not in a handler"))
        };
        let mut declaring = lua.app_data_mut::<Declaring>().ok_or_else(too_late)?;
        declaring.line = lua.inspect_stack(1, |caller| caller.current_line()).flatten().unwrap_or(1);
        declare(&mut declaring, lua, &mut Arguments::new(name, values))
    })
}

/// Reads a name that becomes part of a path, a command or an address.
fn plain_name(argument: &Argument) -> Result<&'static str> {
    let name = argument.string().ok().filter(|name| is_plain_name(name));
    name.map(|name| lasting(&name)).ok_or_else(|| argument.is_not("a name of a-z, 0-9, - and _"))
}

/// Reads a text of a declaration. A string is English that a language's `phrases.csv` may translate.
fn phrase(lua: &Lua, argument: &Argument) -> Result<Text> {
    if argument.value.is_string() { argument.string().map(Text::phrase) } else { argument.text(lua) }
}

/// Reads a table of keys for the seed reader. An empty table counts as left out, since it could also be an empty list.
fn seed_table(lua: &Lua, argument: &Argument) -> Result<Table> {
    let mut table = match json::from_lua(lua, &argument.value)? {
        Json::Object(table) => table,
        Json::Array(list) if list.is_empty() => Table::new(),
        _ => return Err(argument.is_not("a table with keys")),
    };
    table.retain(|_, value| *value != json!([]));
    Ok(table)
}

impl Declaring {
    pub fn new(script: &'static str) -> Declaring {
        Declaring { script, declared: Declarations::default(), handlers: Vec::new(), line: 1 }
    }

    fn handler(&mut self, argument: Argument) -> Result<Handler> {
        self.handlers.push(argument.function()?);
        Ok(Handler { index: self.handlers.len() - 1, line: self.line })
    }

    fn command(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        const ROLES: [(Role, &str); 3] =
            [(Role::Player, "player"), (Role::GameMaster, "gm"), (Role::Admin, "admin")];
        let first = arguments.take();
        let name = first.string()?.trim_start_matches('/').to_lowercase();
        if !name.split(' ').all(is_plain_name) {
            return Err(first.is_not("words of a-z, 0-9, - and _"));
        }
        let options = arguments.options_before_function(lua, &["help", "role", "args"])?;
        let written = options.get("args").optional(|it| it.list(lua))?.unwrap_or_default();
        let parameters =
            written.iter().map(|it| it.parsed_by(lua, Parameter::read)).collect::<Result<Vec<_>>>()?;
        let command = CommandDeclaration {
            name: lasting(&name),
            help: options.get("help").optional(|it| phrase(lua, it))?.unwrap_or_else(|| name.into()),
            role: options.get("role").optional(|it| it.parsed(lua, ROLES))?.unwrap_or_default(),
            arguments: Parameter::arguments(&parameters).map_err(Error::runtime)?,
            parameters,
            handler: self.handler(arguments.take())?,
        };
        self.declared.commands.push(command);
        Ok(Value::Nil)
    }

    fn npc(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let who = arguments.take();
        let table = match who.string() {
            Ok(name) => Table::from_iter([("npc".into(), name.into())]),
            Err(_) => seed_table(lua, &who)?,
        };
        let handler = self.handler(arguments.take())?;
        self.declared.npcs.push((table, handler));
        Ok(Value::Nil)
    }

    fn on(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let event = arguments.take().choice(lua, "event", &EVENTS)?;
        let handler = self.handler(arguments.take())?;
        self.declared.hooks.push((event, handler));
        Ok(Value::Nil)
    }

    fn veto(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let attempt = arguments.take().choice(lua, "veto", &VETOES)?;
        let handler = self.handler(arguments.take())?;
        self.declared.vetoes.push((attempt, handler));
        Ok(Value::Nil)
    }

    fn on_use(&mut self, _: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let item = arguments.take().string()?;
        let handler = self.handler(arguments.take())?;
        self.declared.uses.push((item, handler));
        Ok(Value::Nil)
    }

    fn on_throw(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let item = arguments.take().string()?;
        let options = arguments.options_before_function(lua, &["hold"])?;
        let note = options.get("hold").optional(|it| phrase(lua, it))?;
        let handler = self.handler(arguments.take())?;
        self.declared.holds.extend(note.map(|note| (handler, note)));
        self.declared.throws.push((item, handler));
        Ok(Value::Nil)
    }

    fn every(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let first = arguments.take();
        let interval = first.time(lua)?;
        if interval < Duration::from_millis(100) {
            return Err(first.is_not("at least \"100ms\""));
        }
        let handler = self.handler(arguments.take())?;
        self.declared.chores.push((interval, handler));
        Ok(Value::Nil)
    }

    fn at(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let when = arguments.take();
        let mut table = match json::from_lua(lua, &when.value)? {
            Json::Object(table) if table.contains_key("starts") => table,
            times @ (Json::String(_) | Json::Array(_)) => Table::from_iter([("starts".into(), times)]),
            _ => return Err(when.is_not("a time like \"20:00\", a list of times, or a table with `starts`")),
        };
        // A start that the server misses by more than this is left out.
        table.entry("open_for").or_insert("1m".into());
        let handler = self.handler(arguments.take())?;
        self.declared.schedules.push((table, handler));
        Ok(Value::Nil)
    }

    fn rates(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let reason = phrase(lua, &arguments.take())?;
        let handler = self.handler(arguments.take())?;
        self.declared.rates.push((reason, handler));
        Ok(Value::Nil)
    }

    fn game(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let kind = plain_name(&arguments.take())?;
        let keys = arguments.take();
        let mut defaults = seed_table(lua, &keys)?;
        let games = match defaults.remove("games").unwrap_or_else(|| json!([{ "id": kind }])) {
            Json::Array(games) => games.into_iter().map(|game| game.as_object().cloned()).collect(),
            _ => None,
        };
        let games =
            games.ok_or_else(|| Error::runtime("`games` must be a list of tables, each with an `id`"))?;
        let ranges = serde_json::from_value::<BTreeMap<String, (i32, i32)>>(
            defaults.remove("ranges").unwrap_or(json!({})),
        );
        let ranges = ranges.map_err(|_| Error::runtime("write `ranges` like { radius = { 1, 15 } }"))?;
        let ranges = ranges.into_iter().map(|(name, (least, most))| (name, least..=most)).collect();
        defaults.entry("name").or_insert(kind.into());
        defaults.insert("kind".into(), kind.into());
        if ["world_event", "contest"].iter().all(|key| defaults.get(*key) != Some(&Json::Bool(true)))
            && let Json::Object(entry) = defaults.entry("entry").or_insert(json!({}))
        {
            // Dungeons give each party its own match. An event is usually meant for all who come.
            entry.entry("shared").or_insert(true.into());
        }
        let handler = self.handler(arguments.take())?;
        let stages = Stages::default();
        self.declared.games.push(GameDeclaration { kind, defaults, games, ranges, handler, stages });
        new_object(lua, GameRef(kind))
    }

    fn stages(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let GameRef(kind) = arguments.take().object::<GameRef>()?;
        let options = arguments.take().options(lua, &["outlook", "quiet", "next", "advance"])?;
        let mut handler = |key| {
            let given = options.get(key);
            if given.value.is_nil() { Ok(None) } else { self.handler(given).map(Some) }
        };
        let outlook = handler("outlook")?;
        let quiet = handler("quiet")?;
        let next = handler("next")?;
        let advance = handler("advance")?;
        if next.is_some() != advance.is_some() {
            return Err(Error::runtime("devias.stages needs both `next` and `advance`, or neither"));
        }
        for game in self.declared.games.iter_mut().filter(|game| game.kind == kind) {
            game.stages = Stages { outlook, quiet, next: next.zip(advance) };
        }
        Ok(Value::Nil)
    }

    fn panel(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let id = PanelId(plain_name(&arguments.take())?);
        let options = arguments.options_before_function(lua, &["title", "help", "menu", "live"])?;
        let title = options.get("title").optional(|it| phrase(lua, it))?.unwrap_or_else(|| id.0.into());
        let panel = PanelDeclaration {
            id,
            help: options.get("help").optional(|it| phrase(lua, it))?.unwrap_or_else(|| title.clone()),
            title,
            is_in_menu: options.get("menu").flag(true)?,
            is_live: options.get("live").flag(false)?,
            handler: self.handler(arguments.take())?,
        };
        self.declared.panels.push(panel);
        new_object(lua, PanelRef(id))
    }

    fn ranking(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let ranking = Ranking(plain_name(&arguments.take())?);
        self.declared.rankings.push((ranking, phrase(lua, &arguments.take())?, self.line));
        new_object(lua, RankingRef(ranking))
    }

    fn daily_limit(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        let key = lasting(&format!("lua.{}.{}", self.script, plain_name(&arguments.take())?));
        let per_day = arguments.take().optional(|it| it.whole(1..=u32::MAX))?.unwrap_or(1);
        new_object(lua, LimitRef(DailyLimit { key, per_day }))
    }

    fn drop(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        self.declared.drops.push((seed_table(lua, &arguments.take())?, self.line));
        Ok(Value::Nil)
    }

    fn texts(&mut self, lua: &Lua, arguments: &mut Arguments) -> Result<Value> {
        if self.declared.texts.is_some() {
            return Err(Error::runtime("a script has one devias.texts; put all its texts there"));
        }
        let mut table = seed_table(lua, &arguments.take())?;
        if table.values().all(Json::is_string) {
            table = Table::from_iter([("en".into(), table.into())]);
        }
        let wrong =
            || Error::runtime("write texts like { en = { hello = \"Hello!\" }, pt = { hello = \"Olá!\" } }");
        let mut languages = Vec::new();
        for (code, templates) in &table {
            let is_sound =
                |templates: &&Table| is_plain_name(code) && templates.values().all(Json::is_string);
            languages.push((code.clone(), templates.as_object().filter(is_sound).ok_or_else(wrong)?.clone()));
        }
        let english = table.get("en").and_then(Json::as_object).ok_or_else(wrong)?;
        self.declared.texts = Some((languages, self.line));
        texts::table_of(lua, self.script, english).map(Value::Table)
    }
}
