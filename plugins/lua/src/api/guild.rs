//! A guild as a script holds it. The object stays valid, and harmless, after the guild is disbanded.

use devias_world::World;
use devias_world::guilds::{Guild, GuildId, GuildRelation};
use devias_world::protocol::Name;
use mlua::{IntoLua, Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::draft::Sort;
use super::object::{self, Class, Field, Method};
use super::{PlayerRef, functions};
use crate::sandbox::charge;

#[derive(Clone)]
pub(crate) struct GuildRef {
    id: GuildId,
    /// Its name when it was last handed to the script, if that was known.
    last_name: Option<Name>,
}

impl GuildRef {
    /// Returns the script's object for a guild, which may be gone. `old_name` stands in for the name of one that is.
    pub fn value_of(cx: &mut Cx, id: GuildId, old_name: Option<Name>) -> Result<Value> {
        let held = object::contents::<GuildRef>(&object::recall::<GuildRef>(cx.lua, id.0.into())?);
        let present_name = cx.world.guilds().get(id).map(|guild| guild.name);
        let last_name = present_name.or(old_name).or(held.and_then(|held| held.last_name));
        object::unique(cx.lua, id.0.into(), GuildRef { id, last_name })
    }

    /// Returns the script's object for a guild, or nil.
    pub fn optional(cx: &mut Cx, id: Option<GuildId>) -> Result<Value> {
        id.map_or(Ok(Value::Nil), |id| GuildRef::value_of(cx, id, None))
    }

    pub fn id(&self) -> GuildId {
        self.id
    }

    fn find<'w>(&self, world: &'w World) -> Option<&'w Guild> {
        world.guilds().get(self.id)
    }

    /// Returns a fact about the guild, or nil if it is gone.
    fn fact<T: IntoLua>(&self, cx: &Cx, read: impl FnOnce(&Guild) -> T) -> Result<Value> {
        cx.value(self.find(cx.world).map(read))
    }
}

fn name_of_relation(relation: GuildRelation) -> &'static str {
    match relation {
        GuildRelation::Neutral => "neutral",
        GuildRelation::Ally | GuildRelation::AllianceLeader => "ally",
        GuildRelation::Rival | GuildRelation::RivalsAlly => "foe",
    }
}

impl Class for GuildRef {
    const NAME: &str = "Guild";

    const FIELDS: &[Field<Self>] = &[
        ("id", |cx, this| cx.value(this.id.0)),
        ("name", |cx, this| {
            let name = this.find(cx.world).map(|guild| guild.name).or(this.last_name);
            cx.value(name.as_ref().map(Name::as_str))
        }),
        ("exists", |cx, this| cx.value(this.find(cx.world).is_some())),
        ("score", |cx, this| this.fact(cx, |guild| guild.score)),
        ("notice", |cx, this| this.fact(cx, |guild| guild.notice.clone())),
        ("master", |cx, this| this.fact(cx, |guild| guild.master().map(|master| master.name.to_string()))),
        ("members", |cx, this| {
            let members = this.find(cx.world).map_or(&[][..], |guild| &guild.members);
            charge(cx.lua, 10 * members.len() as u64)?;
            cx.list(members, |cx, member| cx.value(member.name.as_str()))
        }),
        // Hidden game masters are left out, so that no script gives them away.
        ("players", |cx, this| {
            charge(cx.lua, 200)?;
            let mut players = cx.world.guild_players(this.id);
            players.retain(|id| cx.world.player(*id).is_some_and(|player| !player.is_hidden()));
            cx.list(players, PlayerRef::value_of)
        }),
        ("allies", |cx, this| {
            let world = cx.world;
            let side = this.find(world).into_iter().flat_map(|guild| world.guilds().side_of(guild));
            cx.list(side.filter(|ally| ally.id != this.id), |cx, ally| GuildRef::value_of(cx, ally.id, None))
        }),
        ("rival", |cx, this| GuildRef::optional(cx, this.find(cx.world).and_then(|guild| guild.rival))),
    ];

    const METHODS: &[Method<Self>] = &[
        ("tell", |cx, this, arguments| {
            let text = arguments.take().text(cx.lua)?;
            let guild = this.id;
            functions::broadcast(cx, 20_000, move |world| world.tell_guild(guild, text))
        }),
        ("add_score", |cx, this, arguments| {
            let points = arguments.take().whole(-2_000_000_000..=2_000_000_000)?;
            let guild = this.id;
            // The store reads and writes the guild for it, and then every channel reads it.
            cx.later(Sort::Effect, 20_000, move |world| world.add_guild_score(guild, points))
        }),
        ("rank_of", |cx, this, arguments| {
            let name = Name::new(&arguments.take().string()?);
            charge(cx.lua, 100)?;
            this.fact(cx, |guild| Some(guild.member_called(name?)?.rank.as_str()))
        }),
        ("relation", |cx, this, arguments| {
            let other = arguments.take().object::<GuildRef>()?;
            let both = this.find(cx.world).zip(other.find(cx.world));
            let relation = both.map(|(own, other)| cx.world.guilds().relation(own, other));
            cx.value(if this.id == other.id { "own" } else { name_of_relation(relation.unwrap_or_default()) })
        }),
    ];

    fn identity(&self) -> Option<i64> {
        Some(self.id.0.into())
    }

    fn label(&self) -> String {
        self.last_name.map_or(Self::NAME.into(), |name| name.to_string())
    }
}

/// `devias.guild`.
pub(super) fn called(cx: &mut Cx, arguments: &mut Arguments) -> Result<Value> {
    let name = Name::new(&arguments.take().string()?);
    GuildRef::optional(cx, name.and_then(|name| cx.world.guilds().called(name)).map(|guild| guild.id))
}

/// `devias.castle_owner`.
pub(super) fn castle_owner(cx: &mut Cx, _: &mut Arguments) -> Result<Value> {
    charge(cx.lua, 500)?;
    let owner = devias_castle_siege::Reign::of(cx.world).guild(cx.world).map(|guild| guild.id);
    GuildRef::optional(cx, owner)
}

/// `devias.guilds`.
pub(super) fn all(cx: &mut Cx, _: &mut Arguments) -> Result<Value> {
    let world = cx.world;
    cx.list(world.guilds().iter(), |cx, guild| GuildRef::value_of(cx, guild.id, None))
}
