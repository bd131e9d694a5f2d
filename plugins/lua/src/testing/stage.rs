//! The object `kit` of a test: one world with its store and its pretend players.

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use devias_world::characters::{Character, experience_for_level};
use devias_world::host::{GuildChange, Order};
use devias_world::jiff::civil::DateTime;
use devias_world::panels::PanelId;
use devias_world::protocol::{ClassId, ClientMessage, Emblem, Name, ServerMessage};
use devias_world::seed::Field;
use devias_world::testkit::{Client, Kit};
use devias_world::{Game, Ranking, Role, Trouble};
use mlua::{Error, Lua, MultiValue, Result, UserData, UserDataMethods, Value};

use super::client::{self, ClientRef};
use crate::api::{Argument, Arguments, Options};

/// Strength, agility, vitality, energy and command. Such a character survives ordinary monsters for a whole event.
const ATTRIBUTES: [u16; 5] = [30_000, 3_000, 30_000, 1_000, 1_000];
const KNIGHT: ClassId = ClassId(4);
const MOST_MESSAGES: usize = 100_000;
const LONGEST_WAIT: Duration = Duration::from_hours(8 * 24);

/// One of the test's players.
pub(super) struct Actor {
    pub client: Client,
    /// The lines that it has received and the test has not looked at.
    pub unread: VecDeque<String>,
    /// The latest of all its messages that the test has not looked at.
    pub messages: VecDeque<ServerMessage>,
}

pub(super) struct Playing {
    pub kit: Kit,
    game: Game,
    pub actors: Vec<Actor>,
    /// The errors of scripts that the test has not taken.
    errors: Vec<String>,
    /// How often each line had failed when the errors were last collected.
    errors_seen: BTreeMap<(String, usize), u64>,
}

#[derive(Clone)]
pub(super) struct Stage(Arc<Mutex<Playing>>);

impl Stage {
    pub fn new(game: &Game, clock: &str, seed: u8) -> Result<Stage> {
        let time = DateTime::parse(clock).map_err(Error::runtime)?;
        let kit = Kit::at(game.clone(), &time.to_string(), "UTC", seed);
        let playing = Playing {
            kit,
            game: game.clone(),
            actors: Vec::new(),
            errors: Vec::new(),
            errors_seen: BTreeMap::new(),
        };
        Ok(Stage(Arc::new(Mutex::new(playing))))
    }

    pub fn lock(&self) -> MutexGuard<'_, Playing> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Returns the words that a player reads in a message, if it has any.
fn line_of(message: ServerMessage) -> Option<String> {
    match message {
        ServerMessage::Notice { text, .. } => Some(text),
        ServerMessage::Speech { line, .. } => Some(line.text().into()),
        _ => None,
    }
}

impl Playing {
    /// Takes what each player has received, and the scripts' new errors.
    pub fn collect(&mut self) {
        for actor in &mut self.actors {
            let received = self.kit.received(actor.client);
            actor.unread.extend(received.iter().cloned().filter_map(line_of));
            actor.messages.extend(received);
            actor.messages.drain(..actor.messages.len().saturating_sub(MOST_MESSAGES));
        }
        for Trouble { file, line, message, traceback, count, .. } in self.kit.world().troubles() {
            if self.errors_seen.insert((file.clone(), line), count) != Some(count) {
                let calls: String = traceback.iter().flat_map(|call| ["\n    ", call]).collect();
                self.errors.push(format!("{file}:{line}: {message}{calls}"));
            }
        }
    }

    pub fn panel_called(&self, name: &str) -> Option<PanelId> {
        self.game.panel_called(name)
    }

    pub fn ranking_called(&self, name: &str) -> Option<Ranking> {
        self.game.rankings().iter().map(|(ranking, _)| *ranking).find(|ranking| ranking.0 == name)
    }

    pub fn take_errors(&mut self) -> Vec<String> {
        self.collect();
        std::mem::take(&mut self.errors)
    }

    /// Starts the world anew from its store, and logs those in again who were in it.
    fn start_again(&mut self, stop: impl FnOnce(&mut Kit, Game)) {
        self.collect();
        let is_in = |actor: &Actor| self.kit.world().player_called(actor.client.name).is_some();
        let were_in: Vec<bool> = self.actors.iter().map(is_in).collect();
        stop(&mut self.kit, self.game.clone());
        self.errors_seen.clear();
        for (actor, was_in) in self.actors.iter_mut().zip(were_in) {
            if was_in {
                actor.client = self.kit.return_as(actor.client);
            }
        }
    }

    /// Creates an account and its character, and changes the character in the store before it first enters.
    fn create(&mut self, lua: &Lua, name: Name, options: &Options) -> Result<Client> {
        const ROLES: [(Role, &str); 3] =
            [(Role::Player, "player"), (Role::GameMaster, "gm"), (Role::Admin, "admin")];
        let role = options.get("role").optional(|it| it.parsed(lua, ROLES))?.unwrap_or_default();
        let data = self.game.data.clone();
        let class = options.get("class").optional(|it| it.parsed(lua, &data.classes))?.unwrap_or(KNIGHT);
        let level = options.get("level").optional(|it| it.whole(1..=data.rules.max_level))?.unwrap_or(50);

        self.kit.add_account(name.as_str(), role);
        let client = self.kit.connect(name.as_str());
        self.kit.log_in(client);
        self.kit.send(client, ClientMessage::CreateCharacter { name, class: KNIGHT });
        self.kit.disconnect(client);
        let record = self.kit.store.characters.values_mut().find(|record| record.character.name == name);
        let character = &mut record
            .ok_or_else(|| Error::runtime(format!("no character may be called {name}")))?
            .character;
        character.class = class;
        character.level = level;
        character.experience = experience_for_level(level);

        character.attributes = ATTRIBUTES;
        // Entering the world lowers it to the character's full life.
        character.vitals.health = u32::MAX;
        Ok(client)
    }
}

type Method = fn(&Lua, &Stage, &mut Arguments) -> Result<Value>;

pub(super) const METHODS: &[(&str, Method)] = &[
    ("join", join),
    ("guild", form_guild),
    ("wait", |lua, stage, arguments| {
        let first = arguments.take();
        let time = Some(first.time(lua)?).filter(|time| *time <= LONGEST_WAIT);
        stage.lock().kit.wait(time.ok_or_else(|| first.is_not("at most \"8d\""))?);
        Ok(Value::Nil)
    }),
    ("crash", |_, stage, _| {
        stage.lock().start_again(|kit, _| kit.crash());
        Ok(Value::Nil)
    }),
    ("restart", |_, stage, _| {
        stage.lock().start_again(Kit::restart_with);
        Ok(Value::Nil)
    }),
    ("pause_database", |_, stage, arguments| {
        stage.lock().kit.pause_store(arguments.take().flag(true)?);
        Ok(Value::Nil)
    }),
    ("open", |lua, stage, arguments| {
        let mut playing = stage.lock();
        let name = arguments.take();
        name.parsed_by(lua, |name| playing.game.data.games_called(name))?;
        playing.kit.order(Order::OpenDoors(name.string()?));
        Ok(Value::Nil)
    }),
    ("errors", |lua, stage, _| lua.pack(stage.lock().take_errors())),
];

fn join(lua: &Lua, stage: &Stage, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let name = Name::new(&first.string()?).filter(|name| Character::is_valid_name(*name));
    let name = name.ok_or_else(|| first.is_not("a name of 3 to 10 letters and digits"))?;
    let options = arguments.take().options(lua, &["level", "class", "role", "zen", "items", "language"])?;
    let mut playing = stage.lock();
    if playing.actors.iter().any(|actor| actor.client.name.lowercase() == name.lowercase()) {
        return Err(Error::runtime(format!("{name} has joined already")));
    }
    let client = playing.create(lua, name, &options)?;
    if let Some(code) = options.get("language").optional(Argument::string)? {
        let language = playing.game.data.texts.find_language(&code);
        let language =
            language.ok_or_else(|| options.get("language").is_not("one of the server's languages"))?;
        let account = playing.kit.store.characters.values().find(|it| it.character.name == name);
        let account = account.map(|record| record.character.account);
        playing.kit.store.languages.extend(account.map(|account| (account, language)));
    }
    let client = playing.kit.return_as(client);
    playing.actors.push(Actor { client, unread: VecDeque::new(), messages: VecDeque::new() });
    let place = playing.actors.len() - 1;
    if let Some((id, zen)) =
        playing.kit.world().player_called(name).zip(options.get("zen").optional(Argument::zen)?)
    {
        _ = playing.kit.act(|world| world.give_zen(id, zen, "a test"));
    }
    options.get("items").optional(|items| client::give(lua, &mut playing, place, items))?;
    lua.pack(ClientRef { stage: stage.clone(), place })
}

fn form_guild(lua: &Lua, stage: &Stage, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let name = Name::new(&first.string()?).ok_or_else(|| first.is_not("a guild's name"))?;
    let mut playing = stage.lock();
    let mut guild = None;
    for member in arguments.take().list(lua)? {
        let world = playing.kit.world();
        let player = Name::new(&member.string()?).and_then(|name| world.player(world.player_called(name)?));
        let character = player.ok_or_else(|| member.is_not("a player who is in the world"))?.character().id;
        let change = match guild {
            None => GuildChange::Found(character, name, Emblem::default()),
            Some(guild) => GuildChange::Admit(guild, character),
        };
        let answer = playing.kit.change_guilds(change);
        guild =
            Some(answer.map_err(|refusal| Error::runtime(playing.game.data.texts.render(&refusal.text())))?);
    }
    Ok(Value::Nil)
}

impl UserData for Stage {
    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for (name, run) in METHODS {
            methods.add_method(*name, |lua, stage, values: MultiValue| {
                run(lua, stage, &mut Arguments::new(name, values))
            });
        }
    }
}
