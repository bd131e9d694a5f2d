//! A character as a script holds it. The object stays valid, and harmless, after the character has left.

use devias_world::buffs::StatBoost;
use devias_world::items::MOST_BAG_EXTENSIONS;
use devias_world::protocol::{Name, ServerMessage};
use devias_world::saving::{Owner, Recipient};
use devias_world::{AccountId, CharacterId, Player, PlayerId, Role, World, text};
use mlua::{Result, Value};

use super::arguments::Arguments;
use super::battles;
use super::call::Cx;
use super::draft::Sort;
use super::object::{self, Class, Field, Method};
use super::saved::Scope;
use super::{AccountRef, GuildRef, MatchRef, account, dialogue, games, goods, panel, places};
use crate::sandbox::charge;

#[derive(Clone)]
pub(crate) struct PlayerRef {
    pub account: AccountId,
    pub character: CharacterId,
    name: Name,
    /// Its id when it was last handed to the script. A new login gives it another.
    last_id: PlayerId,
}

impl PlayerRef {
    /// Returns `None` if the player has left.
    pub fn of(world: &World, id: PlayerId) -> Option<PlayerRef> {
        let character = world.player(id)?.character();
        Some(PlayerRef {
            account: character.account,
            character: character.id,
            name: character.name,
            last_id: id,
        })
    }

    /// Returns the script's object for a player, or nil if the player has left.
    pub fn value_of(cx: &mut Cx, id: PlayerId) -> Result<Value> {
        PlayerRef::of(cx.world, id).map_or(Ok(Value::Nil), |player| player.into_value(cx))
    }

    pub fn into_value(self, cx: &Cx) -> Result<Value> {
        object::unique(cx.lua, self.character.0, self)
    }

    /// Finds the character in the world, where a match may be keeping its place while it has no connection.
    pub fn find<'w>(&self, world: &'w World) -> Option<(PlayerId, &'w Player)> {
        let mut ids = [Some(self.last_id), world.player_of(self.account)].into_iter().flatten();
        ids.find_map(|id| Some((id, world.player(id).filter(|it| it.character().id == self.character)?)))
    }

    /// Returns the character's id. That of one who has left belongs to nobody, so the world ignores it.
    pub fn id(&self, world: &World) -> PlayerId {
        self.find(world).map(|(id, _)| id).unwrap_or_default()
    }

    /// Finds the character if it has a connection, or hunts offline.
    pub fn playing<'w>(&self, world: &'w World) -> Option<(PlayerId, &'w Player)> {
        self.find(world).filter(|(_, player)| !player.is_away() || player.is_hunting_offline())
    }

    /// Finds the character if it is alive and on a map.
    pub fn active(&self, world: &World) -> Option<PlayerId> {
        self.playing(world).filter(|(_, player)| player.can_act()).map(|(id, _)| id)
    }

    pub fn recipient(&self) -> Recipient {
        Recipient { account: self.account, character: Some(self.character) }
    }

    /// Returns a fact about the character, or nil if it has left.
    fn fact<T: mlua::IntoLua>(&self, cx: &Cx, read: impl FnOnce(PlayerId, &Player) -> T) -> Result<Value> {
        cx.value(self.find(cx.world).map(|(id, player)| read(id, player)))
    }

    /// Returns whether something holds of the character. Nothing does once it has left.
    fn is(&self, cx: &Cx, holds: impl FnOnce(PlayerId, &Player) -> bool) -> Result<Value> {
        cx.value(self.find(cx.world).is_some_and(|(id, player)| holds(id, player)))
    }

    fn account(&self, world: &World) -> AccountRef {
        AccountRef::of(world, self.account)
    }

    /// Does something to a living character, and returns true. See [`Cx::cannot`] for any other.
    fn affect(
        &self,
        cx: &mut Cx,
        effect: impl FnOnce(&mut World, PlayerId) + Send + 'static,
    ) -> Result<Value> {
        let Some(id) = self.active(cx.world) else { return cx.cannot(self.account, text!("core.not_now")) };
        cx.later(Sort::Effect, 400, move |world| effect(world, id)).map(|_| Value::Boolean(true))
    }
}

impl Class for PlayerRef {
    const NAME: &str = "Player";

    const FIELDS: &[Field<Self>] = &[
        ("name", |cx, this| cx.value(this.name.as_str())),
        ("id", |cx, this| cx.value(this.character.0)),
        ("saved", |cx, this| cx.value(Scope::Owner(Owner::Character(this.account, this.character)))),
        ("account", |cx, this| this.account(cx.world).into_value(cx)),
        ("online", |cx, this| this.is(cx, |_, player| !player.is_away())),
        ("uses_helper", |cx, this| this.is(cx, |id, _| cx.world.is_helper_running(id))),
        ("hunts_offline", |cx, this| this.is(cx, |_, player| player.is_hunting_offline())),
        ("alive", |cx, this| this.is(cx, |_, player| !player.is_dead())),
        ("outlaw", |cx, this| this.is(cx, |id, _| cx.world.is_outlaw(id))),
        ("in_safe_zone", |cx, this| this.is(cx, |id, _| cx.world.is_in_safe_zone(id))),
        ("level", |cx, this| this.fact(cx, |_, player| player.level())),
        ("master_level", |cx, this| this.fact(cx, |_, player| player.master_level())),
        ("master_points", |cx, this| this.fact(cx, |_, player| player.character().mastery.points)),
        ("resets", |cx, this| this.fact(cx, |id, _| cx.world.resets(id).ok())),
        ("bag_extensions", |cx, this| this.fact(cx, |id, _| cx.world.bag_extensions(id))),
        ("vault_pages", |cx, this| this.fact(cx, |id, _| cx.world.vault_pages(id))),
        ("class", |cx, this| {
            let classes = &cx.world.data().classes;
            this.fact(cx, |_, player| classes.get(player.character().class).map(|class| class.name.as_str()))
        }),
        ("friends", |cx, this| {
            let id = this.find(cx.world).map(|(id, _)| id).unwrap_or_default();
            let friends: Vec<_> = cx.world.friends_of(id).collect();
            cx.list(friends, |cx, (_, name)| cx.value(name.as_str()))
        }),
        ("role", |cx, this| this.fact(cx, |_, player| name_of_role(player.role()))),
        ("life", |cx, this| this.fact(cx, |_, player| player.character().vitals.health)),
        ("max_life", |cx, this| this.fact(cx, |_, player| player.maximum().health)),
        ("zen", |cx, this| cx.value(goods::zen_of(cx, this))),
        ("cookies", |cx, this| cx.value(account::cookies_of(cx, this.account))),
        ("map", |cx, this| this.fact(cx, |_, player| places::name_of_map(cx.world, player.instance()))),
        ("map_number", |cx, this| {
            this.fact(cx, |_, player| cx.world.map_of(player.instance()).map(|map| map.0))
        }),
        ("x", |cx, this| this.fact(cx, |_, player| player.tile().x)),
        ("y", |cx, this| this.fact(cx, |_, player| player.tile().y)),
        ("object_id", |cx, this| this.fact(cx, |_, player| player.object().0)),
        ("can_move", |cx, this| this.is(cx, |_, player| player.can_move())),
        ("can_fight", |cx, this| this.is(cx, |_, player| player.can_fight())),
        ("cloaked", |cx, this| this.is(cx, |_, player| player.is_cloaked())),
        ("map_team", |cx, this| this.fact(cx, |_, player| player.map_team().map(|team| team.0))),
        ("party", |cx, this| {
            let party = this.find(cx.world).map(|(id, _)| cx.world.party_of(id));
            cx.list(party.unwrap_or_default(), PlayerRef::value_of)
        }),
        ("lent_items", |cx, this| {
            let lent = this.find(cx.world).into_iter().flat_map(|(_, player)| player.belongings().lent());
            let lent: Vec<_> = lent.map(|placed| placed.item.state).collect();
            cx.list(lent, |cx, item| goods::item_table(cx, item))
        }),
        ("gens", |cx, this| {
            let standing = this.find(cx.world).and_then(|(id, _)| cx.world.gens_of(id));
            cx.value(standing.map(|own| own.family.name()))
        }),
        ("guild", |cx, this| {
            GuildRef::optional(cx, cx.world.guilds().of(this.character).map(|guild| guild.id))
        }),
        ("guild_rank", |cx, this| {
            let rank = cx.world.guilds().of(this.character).and_then(|guild| guild.rank_of(this.character));
            cx.value(rank.map(|rank| rank.as_str()))
        }),
        ("match", |cx, this| match this.find(cx.world).and_then(|(_, player)| player.session()) {
            Some(session) => MatchRef::value_of(cx, session),
            None => Ok(Value::Nil),
        }),
    ];

    const METHODS: &[Method<Self>] = &[
        ("tell", tell),
        ("announce", announce),
        ("show", |cx, this, arguments| panel::show(cx, this.account, arguments)),
        ("choose", dialogue::choose),
        ("ask", dialogue::ask),
        ("count", goods::count),
        ("has", goods::has),
        ("has_zen", goods::has_zen),
        ("items", goods::list),
        ("give", goods::give),
        ("take", goods::take),
        ("give_zen", goods::give_zen),
        ("take_zen", goods::take_zen),
        ("give_cookies", |cx, this, arguments| account::give_cookies(cx, this.account, arguments)),
        ("take_cookies", |cx, this, arguments| account::take_cookies(cx, this.account, arguments)),
        ("deliver", |cx, this, arguments| goods::deliver(cx, this.recipient(), arguments)),
        ("give_experience", give_experience),
        ("set_bag_extensions", set_bag_extensions),
        ("set_vault_pages", set_vault_pages),
        ("heal", |cx, this, _| this.affect(cx, |world, id| world.heal(id))),
        ("kill", |cx, this, _| this.affect(cx, |world, id| _ = world.kill_player(id))),
        ("stop_helper", |cx, this, _| this.affect(cx, |world, id| world.stop_helper(id))),
        ("buff", buff),
        ("end_buff", end_buff),
        ("buff_left", buff_left),
        ("set_map_team", battles::set_map_team),
        ("respawn_in", battles::respawn_in),
        ("lend_skills", battles::lend_skills),
        ("hurt_foe", battles::hurt_foe),
        ("restore_vitals", battles::restore_vitals),
        ("dispel", |cx, this, _| this.affect(cx, |world, id| world.dispel(id))),
        ("boost", boost),
        ("stat", stat),
        ("warp", places::warp),
        ("move", places::move_player),
        ("throw", |cx, this, arguments| {
            let goal = arguments.area(cx.lua)?.ok_or_else(|| mlua::Error::runtime("`throw` needs a tile"))?;
            this.affect(cx, move |world, id| world.throw_player(id, goal.centre()))
        }),
        ("disguise", super::roles::disguise),
        ("set_effect", super::roles::set_effect),
        ("drain_shield", super::roles::drain_shield),
        ("join", games::join),
        ("fireworks", fireworks),
        ("send_packet", super::packets::send),
        ("show_packet", super::packets::show),
        ("tax", |cx, this, arguments| {
            let tax = arguments.take().parsed(cx.lua, super::conditions::TAXES)?;
            this.fact(cx, |id, _| cx.world.tax_of(id, tax))
        }),
        ("collect_reserved", |cx, this, _| {
            let id = this.id(cx.world);
            cx.later(Sort::Effect, 10_000, move |world| world.collect_reserved(id))
        }),
    ];

    fn identity(&self) -> Option<i64> {
        Some(self.character.0)
    }

    fn label(&self) -> String {
        self.name.to_string()
    }
}

pub(crate) fn name_of_role(role: Role) -> &'static str {
    match role {
        Role::Player => "player",
        Role::GameMaster => "gm",
        Role::Admin => "admin",
    }
}

fn tell(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let text = arguments.take().text(cx.lua)?;
    let id = this.find(cx.world).map(|(id, _)| id).unwrap_or_default();
    account::say(cx, this.account, move |world| world.tell_at_length(id, &text))
}

fn announce(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let text = arguments.take().text(cx.lua)?;
    let id = this.find(cx.world).map(|(id, _)| id);
    account::say(cx, this.account, move |world| world.announce(id, text))
}

fn fireworks(cx: &mut Cx, this: &PlayerRef, _: &mut Arguments) -> Result<Value> {
    /// As far as a client sees.
    const SIGHT: u8 = 15;
    let Some((_, player)) = this.playing(cx.world) else { return Ok(Value::Nil) };
    let at = player.tile();
    let mut near = cx.world.players_in(player.instance());
    charge(cx.lua, 1000 + 5 * near.len() as u64)?;
    near.retain(|other| cx.world.player(*other).is_some_and(|other| other.tile().distance(at) <= SIGHT));
    account::say(cx, this.account, move |world| {
        world.send_to_each(near, ServerMessage::Fireworks { kind: 0, at })
    })
}

fn give_experience(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let amount = arguments.take().whole(0..=u32::MAX)?;
    let Some((id, _)) = this.find(cx.world) else { return cx.cannot(this.account, text!("core.not_now")) };
    cx.later(Sort::Effect, 400, move |world| world.give_experience(id, amount)).map(|_| Value::Boolean(true))
}

fn set_bag_extensions(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let count = arguments.take().whole(0..=MOST_BAG_EXTENSIONS)?;
    this.affect(cx, move |world, id| _ = world.set_bag_extensions(id, count))
}

fn set_vault_pages(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let pages = arguments.take().whole(1..=2u8)?;
    let account = this.account;
    this.affect(cx, move |world, _| _ = world.set_vault_pages(account, pages))
}

fn buff(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let buff = arguments.take().parsed(cx.lua, cx.world.data().buffs())?;
    let length = arguments.take().optional(|it| it.time(cx.lua))?;
    this.affect(cx, move |world, id| _ = world.give_buff(id, &buff, length))
}

fn end_buff(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let buff = arguments.take().parsed(cx.lua, cx.world.data().buffs())?;
    let id = this.find(cx.world).map(|(id, _)| id).unwrap_or_default();
    cx.later(Sort::Effect, 400, move |world| world.end_buff(id, &buff))
}

fn buff_left(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let buff = arguments.take().parsed(cx.lua, cx.world.data().buffs())?;
    let left = this.find(cx.world).and_then(|(id, _)| cx.world.buff_time_left(id, &buff));
    Ok(left.map_or(Value::Nil, |left| cx.seconds(left)))
}

fn boost(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let mut boosts = Vec::new();
    for (stat, amount) in arguments.take().pairs(cx.lua)? {
        let stat = stat.parsed(cx.lua, &cx.world.data().stats)?;
        boosts.push(StatBoost::adding(stat, amount.number(-1e9..=1e9)?));
    }
    let source = cx.call.running.script.ledger_reason;
    let id = this.find(cx.world).map(|(id, _)| id).unwrap_or_default();
    cx.later(Sort::Effect, 400, move |world| world.set_stat_boosts(id, source, &boosts))
}

fn stat(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let stat = arguments.take().parsed(cx.lua, &cx.world.data().stats)?;
    this.fact(cx, |_, player| player.sheet().get(stat))
}
