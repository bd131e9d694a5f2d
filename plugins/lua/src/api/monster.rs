//! A monster or an NPC as a script holds it. The object stays valid, and harmless, after the monster is gone.

use std::sync::{Arc, OnceLock};

use devias_world::monsters::{Monster, NewMonster, Temper};
use devias_world::protocol::{Direction, Loot, Name, Rect, Tile};
use devias_world::{InstanceId, MonsterId, PlayerId, SessionId, World};
use mlua::{AnyUserData, Error, Lua, Result, Value};
use slotmap::Key;

use super::arguments::{Argument, Arguments, Options};
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::object::{self, Class, Field, Method, Object};
use super::{PlayerRef, account, goods, places, powers};
use crate::running;
use crate::sandbox::charge;

/// The most living monsters that the scripts of one channel have brought.
const MOST_SPAWNED: i64 = 5000;
const STEPS_TO_SPAWN: u64 = 1000;
pub(super) const TEMPERS: [(Temper, &str); 4] = [
    (Temper::Hostile, "hostile"),
    (Temper::Provoked, "provoked"),
    (Temper::Rooted, "rooted"),
    (Temper::Passive, "passive"),
];

#[derive(Clone)]
pub(crate) struct MonsterRef {
    name: Arc<str>,
    identity: i64,
    /// It is empty while the monster is only in a draft, and names nothing if that draft was thrown away.
    id: Arc<OnceLock<MonsterId>>,
    /// What it will be when the draft is applied.
    planned: Facts,
}

#[derive(Clone, Copy, Default)]
struct Facts {
    instance: InstanceId,
    tile: Tile,
    level: u16,
    life: u32,
    max_life: u32,
}

impl Facts {
    fn of(monster: &Monster) -> Facts {
        let figures = monster.figures();
        let life = monster.health();
        Facts {
            instance: monster.instance(),
            tile: monster.tile(),
            level: figures.level,
            life,
            max_life: figures.health,
        }
    }
}

/// Goes into a draft with a new monster, and marks the monster as gone if the draft is thrown away.
struct Birth(Arc<OnceLock<MonsterId>>);

impl Birth {
    fn happen(self, id: MonsterId) {
        _ = self.0.set(id);
    }
}

impl Drop for Birth {
    fn drop(&mut self) {
        _ = self.0.set(MonsterId::null());
    }
}

fn key_of(id: MonsterId) -> i64 {
    id.data().as_ffi().cast_signed()
}

impl MonsterRef {
    /// Returns the script's object for a monster, or nil if the monster is gone and the script holds none.
    pub fn value_of(cx: &mut Cx, id: MonsterId) -> Result<Value> {
        let known = object::recall::<MonsterRef>(cx.lua, key_of(id))?;
        let Some(monster) = cx.world.monster(id).filter(|_| known.is_nil()) else { return Ok(known) };
        let name = cx.world.data().monsters.name(monster.kind()).into();
        let new =
            MonsterRef { name, identity: key_of(id), id: Arc::new(id.into()), planned: Facts::default() };
        object::unique(cx.lua, key_of(id), new)
    }

    /// Returns `None` if the monster is gone.
    fn facts(&self, world: &World) -> Option<Facts> {
        self.id.get().map_or(Some(self.planned), |id| world.monster(*id).map(Facts::of))
    }

    /// Returns where it stands, or `None` if it is gone.
    pub(super) fn place(&self, world: &World) -> Option<(InstanceId, Tile)> {
        self.facts(world).map(|facts| (facts.instance, facts.tile))
    }

    /// Does something to the monster when the draft is applied, by which time a new one has its id.
    pub(super) fn later(
        &self,
        cx: &mut Cx,
        action: impl FnOnce(&mut World, MonsterId) + Send + 'static,
    ) -> Result<Value> {
        let id = self.id.clone();
        cx.later(Sort::Effect, STEPS_TO_SPAWN, move |world| {
            if let Some(id) = id.get().filter(|id| world.monster(**id).is_some()) {
                action(world, *id);
            }
        })
    }
}

/// Lets later events hand out the same objects that `spawn` has returned.
pub(super) fn remember_new(lua: &Lua, monsters: &[AnyUserData]) -> Result<()> {
    for monster in monsters {
        let id = monster.borrow::<Object<MonsterRef>>()?.0.id.get().copied();
        if let Some(id) = id.filter(|id| !id.is_null()) {
            object::remember::<MonsterRef>(lua, key_of(id), monster)?;
        }
    }
    Ok(())
}

impl Class for MonsterRef {
    const NAME: &str = "Monster";

    const FIELDS: &[Field<Self>] = &[
        ("name", |cx, this| cx.value(&*this.name)),
        ("alive", |cx, this| cx.value(this.facts(cx.world).is_some_and(|facts| facts.life > 0))),
        ("level", |cx, this| cx.value(this.facts(cx.world).map(|facts| facts.level))),
        ("life", |cx, this| cx.value(this.facts(cx.world).map_or(0, |facts| facts.life))),
        ("max_life", |cx, this| cx.value(this.facts(cx.world).map(|facts| facts.max_life))),
        ("map", |cx, this| {
            cx.value(this.facts(cx.world).and_then(|it| places::name_of_map(cx.world, it.instance)))
        }),
        ("x", |cx, this| cx.value(this.facts(cx.world).map(|facts| facts.tile.x))),
        ("y", |cx, this| cx.value(this.facts(cx.world).map(|facts| facts.tile.y))),
        ("object_id", |cx, this| {
            cx.value(this.id.get().and_then(|id| cx.world.monster(*id)).map(|monster| monster.object().0))
        }),
        ("target", |cx, this| {
            let target = cx.world.target_of(this.id.get().copied().unwrap_or_default());
            PlayerRef::value_of(cx, target.unwrap_or_default())
        }),
    ];

    const METHODS: &[Method<Self>] = &[
        ("say", say),
        ("remove", |cx, this, _| this.later(cx, |world, id| world.remove_monster(id))),
        ("kill", kill),
        ("heal", |cx, this, arguments| {
            let amount = arguments.take().optional(|it| it.whole(0..=u32::MAX))?.unwrap_or(u32::MAX);
            this.later(cx, move |world, id| world.heal_monster(id, amount))
        }),
        ("set_immune", |cx, this, arguments| {
            let is_immune = arguments.take().flag(true)?;
            this.later(cx, move |world, id| world.set_immune(id, is_immune))
        }),
        ("set_effect", |cx, this, arguments| {
            let effect = devias_world::protocol::BuffId(arguments.take().whole(1..=u8::MAX)?);
            let on = arguments.take().flag(true)?;
            this.later(cx, move |world, id| world.set_monster_effect(id, effect, on))
        }),
        ("set_team", |cx, this, arguments| {
            let team = super::battles::team_in(&arguments.take())?;
            this.later(cx, move |world, id| world.set_monster_team(id, team))
        }),
        ("attack", |cx, this, arguments| {
            let Some(target) = player_in(cx, &arguments.take())? else { return Ok(Value::Nil) };
            this.later(cx, move |world, id| world.provoke(id, target))
        }),
        ("walk_to", |cx, this, arguments| {
            let goal = arguments.area(cx.lua)?.ok_or_else(|| Error::runtime("`walk_to` needs a tile"))?;
            this.later(cx, move |world, id| world.lead_monster(id, goal.centre(), 0))
        }),
        ("strike_around", |cx, this, arguments| {
            let radius = arguments.take().whole(1..=15)?;
            this.later(cx, move |world, id| _ = world.strike_around(id, radius))
        }),
        ("players_near", |cx, this, arguments| {
            let radius = arguments.take().whole(1..=15)?;
            let mut near = cx.world.players_in_reach(this.id.get().copied().unwrap_or_default(), radius);
            near.retain(|id| cx.world.player(*id).is_some_and(|player| !player.is_hidden()));
            cx.list(near, PlayerRef::value_of)
        }),
        ("damage_share", |cx, this, arguments| {
            let player = player_in(cx, &arguments.take())?.unwrap_or_default();
            cx.value(cx.world.damage_share(this.id.get().copied().unwrap_or_default(), player))
        }),
        ("drop", drop_items),
        ("show_skill", powers::show_skill),
        ("strike", powers::strike),
        ("strike_area", powers::strike_area),
        ("players_around", powers::players_around),
        ("stun", powers::stun),
        ("jump", powers::jump),
        ("set_temper", powers::set_temper),
        ("set_figures", powers::set_figures),
    ];

    fn identity(&self) -> Option<i64> {
        Some(self.identity)
    }

    fn label(&self) -> String {
        self.name.to_string()
    }
}

/// Reads a player, and returns its id unless it has left.
pub(super) fn player_in(cx: &Cx, argument: &Argument) -> Result<Option<PlayerId>> {
    Ok(argument.object::<PlayerRef>()?.find(cx.world).map(|(id, _)| id))
}

fn say(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let listener = arguments.take().object::<PlayerRef>()?;
    let text = arguments.take().text(cx.lua)?;
    // Another map has other monsters under the same numbers.
    let here = this.facts(cx.world).map(|facts| facts.instance);
    let Some((to, _)) = listener.find(cx.world).filter(|(_, player)| Some(player.instance()) == here) else {
        return Ok(Value::Nil);
    };
    let id = this.id.clone();
    account::say(cx, listener.account, move |world| {
        world.speak(id.get().copied().unwrap_or_default(), to, text)
    })
}

fn kill(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let killer = arguments.take().optional(|it| player_in(cx, it))?.flatten();
    this.later(cx, move |world, id| match killer {
        Some(killer) => _ = world.kill_monster(id, killer),
        None => world.destroy_monster(id),
    })
}

fn drop_items(cx: &mut Cx, this: &MonsterRef, arguments: &mut Arguments) -> Result<Value> {
    let items = goods::items_in(cx, &arguments.take(), true)?;
    let owner = arguments.take().optional(|it| player_in(cx, it))?.flatten();
    let Some(Facts { instance, tile, .. }) = this.facts(cx.world) else { return Ok(Value::Nil) };
    cx.later(Sort::Effect, STEPS_TO_SPAWN * items.len() as u64, move |world| {
        for item in items {
            world.drop_loot(instance, tile, Loot::Item(item), owner);
        }
    })
}

/// Returns the living monsters of a map, without its NPCs. A name narrows them to one kind, which may be an NPC's.
pub(super) fn list(cx: &mut Cx, instance: InstanceId, name: &Argument) -> Result<Value> {
    let kinds = &cx.world.data().monsters;
    let wanted = name.optional(|it| it.parsed(cx.lua, kinds))?;
    let is_wanted = |monster: &Monster| match wanted {
        Some(kind) => monster.kind() == kind,
        None => kinds.get(monster.kind()).is_some_and(|kind| kind.behaviour.can_be_attacked()),
    };
    charge(cx.lua, 3 * cx.world.monsters_in(instance).count() as u64)?;
    let found =
        cx.world.monsters_in(instance).filter(|(_, monster)| monster.is_alive() && is_wanted(monster));
    cx.list(found.map(|(id, _)| id), MonsterRef::value_of)
}

/// Where a match puts its monsters unless it says otherwise.
pub(super) struct Venue {
    pub session: SessionId,
    pub instance: Option<InstanceId>,
    pub area: Option<Rect>,
}

/// Returns `None` if the monster is to be near someone who is gone.
fn place_to_spawn(
    cx: &mut Cx,
    options: &Options,
    venue: Option<&Venue>,
) -> Result<Option<(InstanceId, Rect)>> {
    /// A monster appears within so many tiles of whom it is to be near.
    const NEAR: u8 = 3;
    let near = options.get("near");
    if !near.value.is_nil() {
        let place = match near.object::<PlayerRef>() {
            Ok(player) => player.find(cx.world).map(|(_, player)| (player.instance(), player.tile())),
            Err(_) => near.object::<MonsterRef>()?.facts(cx.world).map(|facts| (facts.instance, facts.tile)),
        };
        return Ok(place.map(|(instance, tile)| (instance, tile.around(NEAR))));
    }
    let named = options.get("map").optional(|it| places::standing_map_in(cx, it))?;
    let instance = named.or(venue.and_then(|venue| venue.instance));
    let own_area = venue.and_then(|venue| venue.area).filter(|_| named.is_none());
    let area = options.get("at").optional(|it| it.area(cx.lua))?.or(own_area);
    instance.zip(area).map(Some).ok_or_else(|| Error::runtime("`spawn` needs `map` and `at`, or `near`"))
}

pub(super) fn spawn(cx: &mut Cx, arguments: &mut Arguments, venue: Option<Venue>) -> Result<Value> {
    const OPTIONS: [&str; 13] = [
        "map",
        "at",
        "near",
        "life",
        "life_left",
        "damage",
        "defense",
        "temper",
        "loot",
        "boss",
        "facing",
        "summoner",
        "extra_wear",
    ];
    let kinds = &cx.world.data().monsters;
    let kind = arguments.take().parsed(cx.lua, kinds)?;
    let options = arguments.take().options(cx.lua, &OPTIONS)?;
    let Some((instance, area)) = place_to_spawn(cx, &options, venue.as_ref())? else {
        cx.check_may_change()?;
        let never_born = new_monster(cx, kinds.name(kind), Facts::default())?;
        drop(Birth(never_born.id.clone()));
        return cx.value(Object(never_born));
    };
    let facing = options.get("facing").optional(|it| it.whole(0..=7))?.unwrap_or(0);
    let mut new = NewMonster::new(kind, places::tile_in(cx, instance, area)?, Direction::new(facing));

    let figure = |key, least| options.get(key).optional(|it| it.whole(least..=2_000_000_000_u32));
    let mut figures = kinds.get(kind).map(|definition| definition.figures).unwrap_or_default();
    figures.health = figure("life", 1)?.unwrap_or(figures.health).max(1);
    figures.defense = figure("defense", 0)?.unwrap_or(figures.defense);
    if let Some(damage) = figure("damage", 0)? {
        figures.min_damage = damage;
        figures.max_damage = damage;
    }
    new.figures = Some(figures);
    new.health = figure("life_left", 1)?;
    new.temper = options.get("temper").optional(|it| it.parsed(cx.lua, TEMPERS))?.unwrap_or_default();
    new.ordinary_loot = options.get("loot").flag(true)?;
    new.summoner = options
        .get("summoner")
        .optional(|it| Name::new(&it.string()?).ok_or_else(|| it.is_not("the name of a character")))?;
    new.extra_wear = options.get("extra_wear").optional(|it| it.whole(0..=u16::MAX))?.unwrap_or(0);
    new.session = venue.map(|venue| venue.session);
    let planned = Facts {
        instance,
        tile: new.tile,
        level: figures.level,
        life: new.health.map_or(figures.health, |life| life.min(figures.health)),
        max_life: figures.health,
    };
    add_to_draft(cx, new, planned, options.get("boss").flag(false)?)
}

fn new_monster(cx: &mut Cx, name: &str, planned: Facts) -> Result<MonsterRef> {
    let in_draft = cx.call.draft.add_to(Counter::Monsters, 1);
    if running::spawned_count(cx.world) as i64 + in_draft > MOST_SPAWNED {
        return Err(Error::runtime(format!(
            "scripts have over {MOST_SPAWNED} living monsters on this channel"
        )));
    }
    Ok(MonsterRef {
        name: name.into(),
        // Below the identities of all other monsters, and rising in the order of spawning.
        identity: i64::MIN + cx.call.number * MOST_SPAWNED + in_draft,
        id: Arc::default(),
        planned,
    })
}

fn add_to_draft(cx: &mut Cx, new: NewMonster, planned: Facts, is_boss: bool) -> Result<Value> {
    let kinds = &cx.world.data().monsters;
    let monster = new_monster(cx, kinds.name(new.kind), planned)?;
    let birth = Birth(monster.id.clone());
    let script = cx.call.running.script.name;
    cx.later(Sort::Effect, STEPS_TO_SPAWN, move |world| {
        let session = new.session;
        if let Some(id) = world.spawn_monster(planned.instance, new) {
            birth.happen(id);
            running::note_spawned(world, running::Spawned { id, script, session, is_boss });
        }
    })?;
    let object = cx.lua.create_userdata(Object(monster))?;
    cx.call.new_monsters.push(object.clone());
    Ok(Value::UserData(object))
}
