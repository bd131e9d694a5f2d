//! Asking scripts before something happens, and for their rates. These handlers can only look.
//!
//! One that fails refuses nothing and changes no rate, so that a broken script cannot lock players out of the game.

use devias_world::protocol::Loot;
use devias_world::rates::Rates;
use devias_world::{Attempt, Registry, Text, World, text};
use mlua::Value;

use super::hooks::Fact;
use super::instance::Sight;
use super::{Handlers, Scripts, channel, guilds};
use crate::api::{Argument, Call, Cx};

/// The names that `devias.veto` takes.
pub(crate) const VETOES: [&str; 23] = [
    "enter",
    "attack",
    "travel",
    "gate",
    "cast",
    "pick_up",
    "drop",
    "trade",
    "buy",
    "sell",
    "open_store",
    "store_sale",
    "helper",
    "offlevel",
    "mix",
    "guild_found",
    "guild_join",
    "guild_leave",
    "guild_expel",
    "guild_hand_over",
    "guild_disband",
    "guild_treaty",
    "chat",
];

fn name_of(attempt: &Attempt) -> Option<&'static str> {
    Some(match attempt {
        Attempt::Enter { .. } => "enter",
        Attempt::Attack { .. } => "attack",
        Attempt::Travel { .. } => "travel",
        Attempt::PassGate { .. } => "gate",
        Attempt::Cast { .. } => "cast",
        Attempt::PickUp { .. } => "pick_up",
        Attempt::Drop { .. } => "drop",
        Attempt::ProposeTrade { .. } => "trade",
        Attempt::Buy { .. } => "buy",
        Attempt::Sell { .. } => "sell",
        Attempt::OpenStore { .. } => "open_store",
        Attempt::StoreSale { .. } => "store_sale",
        Attempt::StartHelper { .. } => "helper",
        Attempt::HuntOffline { .. } => "offlevel",
        Attempt::Mix { .. } => "mix",
        _ => return guilds::name_of_attempt(attempt),
    })
}

fn facts_of(world: &World, attempt: Attempt) -> Vec<Fact> {
    match attempt {
        Attempt::Enter { account, role, .. } => {
            vec![Fact::Account(account), Fact::Words(crate::api::name_of_role(role).into())]
        }
        Attempt::Attack { player, victim: other } | Attempt::ProposeTrade { player, partner: other } => {
            vec![Fact::Player(player), Fact::Player(other)]
        }
        Attempt::Travel { player, to } => {
            let name = world.data().maps.get(to).map(|map| map.name.clone());
            vec![Fact::Player(player), Fact::Words(name.unwrap_or_default()), Fact::Number(to.0)]
        }
        Attempt::PassGate { player, gate } => vec![Fact::Player(player), Fact::Id(gate.0)],
        Attempt::Cast { player, skill, target } => {
            vec![Fact::Player(player), Fact::Id(skill.0), Fact::Player(target)]
        }
        Attempt::PickUp { player, loot: Loot::Item(item) } => {
            vec![Fact::Player(player), Fact::Item(item.into())]
        }
        Attempt::PickUp { player, loot: Loot::Zen(zen) } => {
            vec![Fact::Player(player), Fact::Nil, Fact::Zen(zen)]
        }
        Attempt::Drop { player, item }
        | Attempt::Buy { player, item, .. }
        | Attempt::Sell { player, item, .. } => {
            vec![Fact::Player(player), Fact::Item(item)]
        }
        Attempt::OpenStore { player } | Attempt::StartHelper { player } | Attempt::HuntOffline { player } => {
            vec![Fact::Player(player)]
        }
        Attempt::StoreSale { player, keeper, item, price } => {
            Fact::of_sale(player, keeper, item, price).into()
        }
        Attempt::Mix { player, recipe } => vec![Fact::Player(player), Fact::Number(recipe)],
        _ => guilds::facts_of_attempt(attempt),
    }
}

/// A veto refuses by returning a text, or false. Returning nothing or true allows.
fn read_verdict(cx: &mut Cx, returned: &Value) -> mlua::Result<()> {
    match returned {
        Value::Nil | Value::Boolean(true) => Ok(()),
        Value::Boolean(false) => Err(cx.refuse(text!("core.not_now"))),
        reason => Err(cx.refuse(Argument::returned_by("veto", reason.clone()).text(cx.lua)?)),
    }
}

fn ask(world: &World, handlers: &Handlers, name: &str, facts: &[Fact]) -> Result<(), Text> {
    for (script, handler) in handlers.of(name) {
        let Some(running) = channel::running(world, script) else { continue };
        let arguments = |cx: &mut Cx| Fact::values(cx, facts);
        if let Sight::Refused(reason) =
            running.look(world, handler, Call::looking(&running), arguments, read_verdict)
        {
            return Err(reason);
        }
    }
    Ok(())
}

pub(super) fn register(scripts: &Scripts, registry: &mut Registry) {
    let collect = || Handlers::collect(scripts, |script| &script.declared.vetoes);
    let handlers = collect();
    if handlers.has("chat") {
        let handlers = collect();
        registry.veto_chat(move |world, chat| ask(world, &handlers, "chat", &Fact::of_chat(chat)));
    }
    if !handlers.0.is_empty() {
        registry.veto(move |world, attempt| match name_of(attempt).filter(|name| handlers.has(name)) {
            Some(name) => ask(world, &handlers, name, &facts_of(world, *attempt)),
            None => Ok(()),
        });
    }
    for script in scripts.iter() {
        for (reason, handler) in script.declared.rates.clone() {
            let script = script.clone();
            registry.rates(move |world, earner, factors| {
                let Some((player, running)) = earner.player.zip(channel::running(world, &script)) else {
                    return;
                };
                let mut rates = Rates::ONE;
                let arguments = |cx: &mut Cx| Fact::values(cx, &[Fact::Player(player)]);
                let read = |cx: &mut Cx, returned: &Value| read_rates(cx, returned).map(|read| rates = read);
                running.look(world, handler, Call::looking(&running), arguments, read);
                factors.multiply(rates, || reason.clone());
            });
        }
    }
}

fn read_rates(cx: &mut Cx, returned: &Value) -> mlua::Result<Rates> {
    // `condition and { ... }` gives false.
    let returned = if *returned == Value::Boolean(false) { Value::Nil } else { returned.clone() };
    let table = Argument::returned_by("rates", returned).options(cx.lua, &["experience", "zen", "drops"])?;
    let factor = |key| {
        Ok::<_, mlua::Error>(table.get(key).optional(|it| it.number(0.0..=Rates::HIGHEST))?.unwrap_or(1.0))
    };
    Ok(Rates { experience: factor("experience")?, zen: factor("zen")?, drops: factor("drops")? })
}
