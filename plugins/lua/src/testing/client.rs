//! A pretend player of a test. It acts by the requests that a game client sends.

use std::time::Duration;

use devias_saucer::cookies::{self, Cookies};
use devias_world::items::BagChange;
use devias_world::protocol::{ChatLine, ClientMessage, Direction, ItemView, MonsterKind, Slot, Tile};
use devias_world::testkit::{Client, Page};
use devias_world::{InstanceId, PlayerId, Text, World};
use mlua::{AnyUserData, Error, Lua, MultiValue, Result, UserData, UserDataFields, UserDataMethods, Value};

use super::stage::{Playing, Stage};
use crate::api::{Argument, Arguments};
use crate::running::Rules;
use crate::sandbox::Rank;
use crate::script::ScriptData;

#[derive(Clone)]
pub(super) struct ClientRef {
    pub stage: Stage,
    /// Its place among the test's players.
    pub place: usize,
}

pub(super) fn rank_of(object: &AnyUserData) -> Option<Rank> {
    Some(Rank("Client", object.borrow::<ClientRef>().ok()?.place as i64))
}

/// One of the test's players, with the world that it is in.
pub(super) struct Turn<'a> {
    pub lua: &'a Lua,
    pub playing: &'a mut Playing,
    pub place: usize,
}

impl Turn<'_> {
    fn client(&self) -> Client {
        self.playing.actors[self.place].client
    }

    pub fn world(&self) -> &World {
        self.playing.kit.world()
    }

    pub fn id(&self) -> Result<PlayerId> {
        let name = self.client().name;
        self.world().player_called(name).ok_or_else(|| Error::runtime(format!("{name} is not in the world")))
    }

    /// Sends a request, and returns the lines that came because of it. They can still be expected afterwards.
    pub fn send(&mut self, request: ClientMessage) -> Result<Value> {
        self.id()?;
        self.playing.collect();
        let before = self.playing.actors[self.place].unread.len();
        self.playing.kit.send(self.client(), request);
        self.playing.collect();
        self.lua.pack(self.unread_from(before))
    }

    fn unread_from(&self, first: usize) -> String {
        Vec::from_iter(self.playing.actors[self.place].unread.range(first..).map(String::as_str)).join("\n")
    }

    pub fn step_to(&mut self, instance: InstanceId, near: Tile) -> Result<()> {
        let id = self.id()?;
        self.playing.kit.act(|world| {
            let tile =
                [0, 1, 5].into_iter().find_map(|reach| world.random_walkable(instance, near.around(reach)));
            world.teleport(id, instance, tile.unwrap_or(near), Direction::default());
        });
        Ok(())
    }

    fn items_in(&self, argument: &Argument) -> Result<Vec<ItemView>> {
        let entries =
            if argument.value.is_table() { argument.list(self.lua)? } else { vec![argument.clone()] };
        let read = |entry: &Argument| entry.parsed(self.lua, self.world().data().items.notation());
        Ok(entries.iter().map(read).collect::<Result<Vec<_>>>()?.concat())
    }

    fn open_page(&mut self, argument: &Argument) -> Result<Page> {
        let name = argument.string()?;
        let panel = self.playing.panel_called(&name).ok_or_else(|| argument.is_not("the name of a panel"))?;
        Ok(self.playing.kit.browse(self.client().name.as_str(), panel))
    }
}

type Method = fn(&mut Turn, &mut Arguments) -> Result<Value>;

pub(super) const METHODS: &[(&str, Method)] = &[
    ("say", |turn, arguments| turn.send(ClientMessage::Chat(ChatLine::new(arguments.take().string()?)))),
    ("answer", |turn, arguments| {
        let answer = arguments.take().value.to_string()?;
        turn.send(ClientMessage::Chat(ChatLine::new(format!("/answer {answer}"))))
    }),
    ("talk", talk),
    ("use", use_item),
    ("throw", throw_item),
    ("go", go),
    ("kill", kill),
    ("defeat", defeat),
    ("enter_gate", super::fights::enter_gate),
    ("monsters", super::fights::monsters),
    ("wound", super::fights::wound),
    ("packets", super::fights::take_packets),
    ("die", |turn, _| {
        let id = turn.id()?;
        turn.playing.kit.act(|world| world.kill_player(id));
        Ok(Value::Nil)
    }),
    ("give", |turn, arguments| {
        give(turn.lua, turn.playing, turn.place, &arguments.take()).map(|()| Value::Nil)
    }),
    ("give_cookies", |turn, arguments| {
        let amount = Cookies(arguments.take().whole(0..=Cookies::LIMIT.0)?);
        let account = turn.playing.kit.player(turn.id().map(|_| turn.client())?).character().account;
        _ = turn.playing.kit.act(|world| cookies::give(world, account, amount, Text::from("a test")));
        Ok(Value::Nil)
    }),
    ("fill_bag", |turn, _| {
        turn.playing.kit.fill_bag(turn.id().map(|_| turn.client())?);
        Ok(Value::Nil)
    }),
    ("count", count),
    ("points", points),
    ("received", |turn, _| {
        turn.playing.collect();
        let lines = turn.unread_from(0);
        turn.playing.actors[turn.place].unread.clear();
        turn.lua.pack(lines)
    }),
    ("expect", expect),
    ("page", |turn, arguments| {
        let page = turn.open_page(&arguments.take())?;
        let text = turn.playing.kit.page_text(page);
        turn.playing.kit.close_page(page);
        turn.lua.pack(text)
    }),
    ("press", press),
    ("disconnect", |turn, _| {
        turn.playing.collect();
        turn.playing.kit.disconnect(turn.client());
        Ok(Value::Nil)
    }),
    ("reconnect", |turn, _| {
        turn.playing.collect();
        turn.playing.actors[turn.place].client = turn.playing.kit.return_as(turn.client());
        Ok(Value::Nil)
    }),
];

pub(super) const FIELDS: [&str; 10] =
    ["name", "online", "alive", "level", "zen", "cookies", "map", "x", "y", "in_match"];

fn field(turn: &Turn, name: &str) -> Result<Value> {
    let lua = turn.lua;
    match name {
        "name" => return lua.pack(turn.client().name.as_str()),
        "online" => return lua.pack(turn.id().is_ok()),
        _ => turn.id()?,
    };
    let player = turn.playing.kit.player(turn.client());
    let world = turn.world();
    match name {
        "alive" => lua.pack(!player.is_dead()),
        "level" => lua.pack(player.level()),
        "zen" => lua.pack(player.character().zen.0),
        "cookies" => lua.pack(cookies::balance(world, player.character().account).0),
        "map" => lua.pack(crate::api::name_of_map(world, player.instance())),
        "x" => lua.pack(player.tile().x),
        "y" => lua.pack(player.tile().y),
        _ => lua.pack(player.session().is_some()),
    }
}

pub(super) fn give(lua: &Lua, playing: &mut Playing, place: usize, items: &Argument) -> Result<()> {
    let turn = Turn { lua, playing, place };
    let changes = Vec::from_iter(turn.items_in(items)?.into_iter().map(BagChange::Give));
    let id = turn.id()?;
    turn.playing.kit.act(|world| world.change_bag(id, &changes)).map_err(Error::runtime)
}

fn count(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let wanted = turn.items_in(&arguments.take())?;
    let bag = turn.playing.kit.player(turn.id().map(|_| turn.client())?).belongings().bag();
    let alike =
        bag.map(|placed| placed.item.state).filter(|state| wanted.iter().any(|it| state.is_like(*it)));
    turn.lua.pack(alike.map(|state| turn.world().data().items.pieces(state)).sum::<u32>())
}

fn points(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let ranking =
        turn.playing.ranking_called(&first.string()?).ok_or_else(|| first.is_not("the name of a ranking"))?;
    turn.lua.pack(turn.world().points(turn.id()?, ranking))
}

/// Finds an NPC in the player's own match, or else one that a script has placed, or else one on any map.
fn find_npc(world: &World, player: PlayerId, kind: MonsterKind) -> Option<(InstanceId, Tile)> {
    let data = world.data();
    let in_instance = |instance: InstanceId| {
        let mut of_kind = world.monsters_in(instance).filter(|(_, npc)| npc.kind() == kind);
        of_kind.next().map(|(_, npc)| (instance, npc.tile()))
    };
    let in_match = world.player(player)?.session().and_then(|session| in_instance(world.venue_of(session)?));
    let scripts = data.plugin_of_type::<Vec<ScriptData>>().into_iter().flatten();
    let placed = scripts.flat_map(|script| &script.npcs).filter_map(|npc| npc.stand_in());
    let hosts = data.mini_games_of::<Rules>().filter_map(|(_, rules)| rules.host);
    let own = placed.chain(hosts).find(|npc| npc.kind == kind);
    let own = own.and_then(|npc| Some((world.standing_instance(npc.map)?, npc.tile)));
    in_match
        .or(own)
        .or_else(|| data.maps.iter().find_map(|map| in_instance(world.standing_instance(map.id)?)))
}

fn talk(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let first = arguments.take();
    let kind = first.parsed(turn.lua, turn.world().data().monsters.npcs())?;
    // Where the player stands beside one already, that one is meant.
    if !turn.world().is_beside_npc(turn.id()?, &[kind]) {
        let place = find_npc(turn.world(), turn.id()?, kind);
        let (instance, tile) = place.ok_or_else(|| first.is_not("an NPC that stands on a map"))?;
        turn.step_to(instance, Tile::new(tile.x.saturating_sub(1), tile.y))?;
    }
    let npc = turn.playing.kit.nearest(turn.client(), kind).object();
    turn.send(ClientMessage::Talk(npc))
}

/// Reads an item's name, and returns the first slot of the bag that holds one.
fn slot_of_item(turn: &mut Turn, arguments: &mut Arguments) -> Result<Slot> {
    let first = arguments.take();
    let kind = first.parsed(turn.lua, &turn.world().data().items)?;
    let slots = turn.playing.kit.slots_of(turn.id().map(|_| turn.client())?, kind);
    slots.first().copied().ok_or_else(|| first.is_not("an item in the bag"))
}

fn throw_item(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let slot = slot_of_item(turn, arguments)?;
    let (_, at) = turn.playing.kit.place(turn.client());
    turn.send(ClientMessage::Drop { slot, at })
}

fn use_item(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let slot = slot_of_item(turn, arguments)?;
    turn.send(ClientMessage::UseItem { slot, target: slot, removes: false })
}

fn go(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let place = arguments
        .take()
        .parsed_by(turn.lua, |name| crate::script::place_called(name, turn.world().data()))?;
    let area = arguments
        .area(turn.lua)?
        .or(place.area)
        .ok_or_else(|| Error::runtime("`go` needs a tile on this map"))?;
    let own = turn.world().player(turn.id()?).map(|player| player.instance());
    let own = own.filter(|instance| turn.world().map_of(*instance) == Some(place.map));
    let instance = own.or(turn.world().standing_instance(place.map)).unwrap_or_default();
    turn.step_to(instance, area.centre()).map(|()| Value::Nil)
}

fn kill(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let most = arguments.take().optional(|it| it.whole(0..=10_000_usize))?.unwrap_or(1);
    let kind = arguments.take().optional(|it| it.parsed(turn.lua, &turn.world().data().monsters))?;
    let client = turn.id().map(|_| turn.client())?;
    turn.lua
        .pack(turn.playing.kit.kill(client, most, |monster| kind.is_none_or(|kind| monster.kind() == kind)))
}

/// Strikes another player until it dies. Returns false if the rules do not allow that.
fn defeat(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    const MOST_BLOWS: usize = 400;
    let first = arguments.take();
    let other = first.value.as_userdata().and_then(|it| it.borrow::<ClientRef>().ok()).map(|it| it.place);
    let victim = turn.playing.actors[other.ok_or_else(|| first.is_not("one of the test's players"))?].client;
    let target = |turn: &Turn| {
        let player = turn.world().player(turn.world().player_called(victim.name)?)?;
        Some((player.instance(), player.tile(), player.object(), player.is_dead()))
    };
    let (instance, tile, object, _) = target(turn).ok_or_else(|| first.is_not("a player in the world"))?;
    turn.step_to(instance, tile)?;
    for _ in 0..MOST_BLOWS {
        let blow = ClientMessage::Hit { target: object, animation: 120, facing: Direction::default() };
        turn.playing.kit.send(turn.client(), blow);
        // A match may send the loser out at once, which brings it back to life.
        if target(turn).is_none_or(|(now_in, .., is_dead)| is_dead || now_in != instance) {
            return turn.lua.pack(true);
        }
        turn.playing.kit.wait(Duration::from_millis(250));
    }
    turn.lua.pack(false)
}

/// Passes over the lines up to the first that has these words, or fails with all that the player has received.
fn expect(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let words = arguments.take().string()?;
    turn.playing.collect();
    let name = turn.client().name;
    let unread = &mut turn.playing.actors[turn.place].unread;
    let Some(place) = unread.iter().position(|line| line.contains(&words)) else {
        let last = Vec::from_iter(unread.iter().rev().take(5).rev().map(|line| format!("{line:?}")));
        let received = if last.is_empty() { "nothing new".into() } else { last.join(", ") };
        return Err(Error::runtime(format!("{name} was not told {words:?}, but {received}")));
    };
    let line = unread.drain(..=place).next_back();
    turn.lua.pack(line)
}

/// Presses a button in a browser, and returns what the page is told.
fn press(turn: &mut Turn, arguments: &mut Arguments) -> Result<Value> {
    let panel = arguments.take();
    let command = format!("{} {}", panel.string()?, arguments.take().string()?);
    let entered = arguments.take().optional(|it| it.value.to_string())?.unwrap_or_default();
    let page = turn.open_page(&panel)?;
    let kit = &mut turn.playing.kit;
    if kit.panel(page).all_buttons().all(|button| button.command != command) {
        return Err(Error::runtime(format!("the page has no button /{command}: {}", kit.page_text(page))));
    }
    let news = kit.press(page, &command, &entered);
    kit.close_page(page);
    turn.lua.pack(news)
}

impl UserData for ClientRef {
    fn add_fields<F: UserDataFields<Self>>(fields: &mut F) {
        for name in FIELDS {
            fields.add_field_method_get(name, move |lua, this| {
                field(&Turn { lua, playing: &mut this.stage.lock(), place: this.place }, name)
            });
        }
    }

    fn add_methods<M: UserDataMethods<Self>>(methods: &mut M) {
        for (name, run) in METHODS {
            methods.add_method(*name, |lua, this, values: MultiValue| {
                let mut turn = Turn { lua, playing: &mut this.stage.lock(), place: this.place };
                run(&mut turn, &mut Arguments::new(name, values))
            });
        }
    }
}
