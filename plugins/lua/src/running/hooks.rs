//! Telling scripts of what has happened.

use devias_world::items::ItemState;
use devias_world::protocol::{GuildId, Name, Zen};
use devias_world::{AccountId, Audience, Chat, Event, Killer, MonsterId, PlayerId, Registry, World};
use mlua::{Result, Value};

use super::tasks::Task;
use super::{Handlers, Scripts, channel, guilds};
use crate::api::{AccountRef, Cx, GuildRef, MonsterRef, PlayerRef, item_table};

/// The names that `devias.on` takes.
pub(crate) const EVENTS: [&str; 28] = [
    "start",
    "message",
    "presence",
    "enter",
    "arrive",
    "leave",
    "offlevel",
    "level_up",
    "master_level_up",
    "quest",
    "kill",
    "death",
    "cast",
    "items_gained",
    "trade",
    "buy",
    "sell",
    "store_sale",
    "mix",
    "tax",
    "talk",
    "guild_found",
    "guild_join",
    "guild_leave",
    "guild_rank",
    "guild_relations",
    "guild_disband",
    "chat",
];

/// One argument of a hook or a veto.
#[derive(Clone)]
pub(super) enum Fact {
    Nil,
    Player(PlayerId),
    Account(AccountId),
    Monster(MonsterId),
    /// With its name if it is gone.
    Guild(GuildId, Option<Name>),
    Item(ItemState),
    Zen(Zen),
    Number(u8),
    /// The number of a gate or a skill.
    Id(u16),
    Flag(bool),
    Words(String),
}

impl Fact {
    pub fn values(cx: &mut Cx, facts: &[Fact]) -> Result<Vec<Value>> {
        facts.iter().map(|fact| fact.value(cx)).collect()
    }

    fn value(&self, cx: &mut Cx) -> Result<Value> {
        match self {
            Fact::Nil => Ok(Value::Nil),
            Fact::Player(id) => PlayerRef::value_of(cx, *id),
            Fact::Account(id) => AccountRef::of(cx.world, *id).into_value(cx),
            Fact::Monster(id) => MonsterRef::value_of(cx, *id),
            Fact::Guild(id, old_name) => GuildRef::value_of(cx, *id, *old_name),
            Fact::Item(item) => item_table(cx, *item),
            Fact::Zen(zen) => cx.value(zen.0),
            Fact::Number(number) => cx.value(*number),
            Fact::Id(number) => cx.value(*number),
            Fact::Flag(flag) => cx.value(*flag),
            Fact::Words(words) => cx.value(words.as_str()),
        }
    }

    /// Returns the arguments for a sale in a personal store.
    pub fn of_sale(buyer: PlayerId, keeper: PlayerId, item: ItemState, price: Zen) -> [Fact; 4] {
        [Fact::Player(buyer), Fact::Player(keeper), Fact::Item(item), Fact::Zen(price)]
    }

    pub fn of_chat(chat: &Chat) -> [Fact; 3] {
        let audience = match chat.audience {
            Audience::Party => "party",
            Audience::Guild(_) => "guild",
            Audience::Alliance(_) => "alliance",
            Audience::Gens(_) => "gens",
            Audience::GuildNotice(_) => "guild_notice",
            Audience::Whisper(_) => "whisper",
            Audience::Letter(_) => "letter",
            Audience::Room => "room",
            Audience::Everyone => "post",
            Audience::StoreTitle => "store",
            _ => "nearby",
        };
        [Fact::Player(chat.player), Fact::Words(chat.words().into()), Fact::Words(audience.into())]
    }
}

/// Returns an event's name for scripts, with the player whom it concerns and one or two more facts.
fn facts_of(world: &World, event: Event) -> Option<(&'static str, PlayerId, [Fact; 2])> {
    let none = [Fact::Nil, Fact::Nil];
    Some(match event {
        Event::Entered(player) => ("enter", player, none),
        Event::Arrived(player) => ("arrive", player, none),
        Event::Leaving(player) => ("leave", player, none),
        Event::HuntBegan(player) => ("offlevel", player, none),
        Event::LevelGained(player) => ("level_up", player, none),
        Event::MasterLevelGained(player) => ("master_level_up", player, none),
        Event::QuestFinished { player, quest } => {
            ("quest", player, [Fact::Words(world.data().quest_name(quest)?.into()), Fact::Nil])
        }
        Event::ItemsGained(player) => ("items_gained", player, none),
        Event::MonsterKilled { monster, killer, .. } => ("kill", killer, [Fact::Monster(monster), Fact::Nil]),
        Event::PlayerDied { player, killer, .. } => match killer {
            Some(Killer::Player(killer)) => ("death", player, [Fact::Player(killer), Fact::Nil]),
            Some(Killer::Monster(killer, _)) => ("death", player, [Fact::Nil, Fact::Monster(killer)]),
            None => ("death", player, none),
        },
        Event::Cast { player, skill, target } => ("cast", player, [Fact::Id(skill.0), Fact::Player(target)]),
        Event::Traded { player, partner, .. } => ("trade", player, [Fact::Player(partner), Fact::Nil]),
        Event::Bought { player, item, .. } => ("buy", player, [Fact::Item(item), Fact::Nil]),
        Event::Sold { player, item, .. } => ("sell", player, [Fact::Item(item), Fact::Nil]),
        Event::TaxPaid { source, player, zen, .. } => {
            ("tax", player, [Fact::Zen(zen), Fact::Words(source.into())])
        }
        Event::Mixed { player, recipe, succeeded, .. } => {
            ("mix", player, [Fact::Number(recipe), Fact::Flag(succeeded)])
        }
        _ => return None,
    })
}

/// Runs an event's handlers. If its first fact is a player, they run only while that player is in the world.
fn tell(world: &mut World, handlers: &Handlers, event: &str, facts: &[Fact]) {
    for (script, handler) in handlers.of(event) {
        if !matches!(facts.first(), Some(Fact::Player(player)) if world.player(*player).is_none())
            && let Ok(task) = Task::of_script(world, script, handler)
        {
            _ = task.start(world, |cx| Fact::values(cx, facts));
        }
    }
}

pub(super) fn register(scripts: &Scripts, registry: &mut Registry) {
    let handlers = Handlers::collect(scripts, |script| &script.declared.hooks);
    // A journal holds all chat while any plugin listens to it.
    if handlers.has("chat") {
        let handlers = Handlers::collect(scripts, |script| &script.declared.hooks);
        registry.on_chat(move |world, chat| tell(world, &handlers, "chat", &Fact::of_chat(chat)));
    }
    let all = scripts.clone();
    registry.on_event(move |world, event| match *event {
        Event::Started | Event::Reloaded => channel::adopt(world, &all),
        Event::ServerStateChanged => {
            for panel in all.iter().flat_map(|script| &script.declared.panels) {
                world.redraw(panel.id);
            }
        }
        Event::StoreSale { player, keeper, item, price } => {
            tell(world, &handlers, "store_sale", &Fact::of_sale(player, keeper, item.state, price));
        }
        Event::Guild(event) if let Some((name, facts)) = guilds::facts_of_event(event) => {
            tell(world, &handlers, name, &facts);
        }
        event if let Some((name, player, [second, third])) = facts_of(world, event) => {
            tell(world, &handlers, name, &[Fact::Player(player), second, third]);
        }
        _ => {}
    });
}
