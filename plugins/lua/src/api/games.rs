//! A kind of mini-game as a script holds it, and letting players into games.

use std::sync::Arc;

use devias_world::mini_games::{EntryRefusal, MiniGameDefinition};
use devias_world::{PlayerId, Text, World, text};
use mlua::{Error, Result, Value};

use super::arguments::Arguments;
use super::call::Cx;
use super::draft::{Counter, Sort};
use super::object::{Class, Field, Method};
use super::{MatchRef, PlayerRef};
use crate::sandbox::charge;

/// Holds the name of the kind.
#[derive(Clone)]
pub(super) struct GameRef(pub &'static str);

impl GameRef {
    pub fn definitions<'w>(
        &self,
        world: &'w World,
    ) -> impl Iterator<Item = &'w Arc<MiniGameDefinition>> + use<'w> {
        let kind = self.0;
        world.data().mini_games.iter().filter(move |game| game.kind == kind)
    }
}

impl Class for GameRef {
    const NAME: &str = "Game";

    const FIELDS: &[Field<Self>] = &[
        ("is_open", |cx, this| {
            charge(cx.lua, 500)?;
            cx.value(this.definitions(cx.world).any(|game| cx.world.is_open(game)))
        }),
        ("opens_in", |cx, this| {
            charge(cx.lua, 500)?;
            let wait = this.definitions(cx.world).filter_map(|game| cx.world.opens_in(game)).min();
            Ok(wait.map_or(Value::Nil, |wait| cx.seconds(wait)))
        }),
        ("is_running", |cx, this| {
            charge(cx.lua, 2 * cx.world.sessions().count() as u64)?;
            cx.value(cx.world.sessions().any(|(_, session)| session.definition().kind == this.0))
        }),
        ("matches", |cx, this| {
            charge(cx.lua, 2 * cx.world.sessions().count() as u64)?;
            let sessions = cx.world.sessions().filter(|(_, session)| session.definition().kind == this.0);
            cx.list(sessions.map(|(id, _)| id), MatchRef::value_of)
        }),
    ];

    const METHODS: &[Method<Self>] = &[("open_contest", super::contests::open), ("start", start)];
}

fn start(cx: &mut Cx, this: &GameRef, _: &mut Arguments) -> Result<Value> {
    /// It is saved and published. This also soon stops a match that keeps starting its successor.
    const STEPS_TO_START: u64 = 500_000;
    let game = this.definitions(cx.world).find(|game| game.is_world_event()).cloned();
    let game = game.ok_or_else(|| Error::runtime("only a game with `world_event = true` can be started"))?;
    cx.later(Sort::Effect, STEPS_TO_START, move |world| _ = world.start_world_event(&game))
}

/// Returns the first of these games that lets the player in. Fails with the reason of the one that suits its level.
pub(crate) fn best_game(
    world: &World,
    player: PlayerId,
    games: &[Arc<MiniGameDefinition>],
) -> std::result::Result<Arc<MiniGameDefinition>, Text> {
    let mut refusals = Vec::new();
    for game in games {
        match world.check_entry(player, game) {
            Ok(()) => return Ok(game.clone()),
            Err(refusal) => refusals.push(refusal),
        }
    }
    let is_for_others = |refusal: &EntryRefusal| {
        matches!(
            refusal,
            EntryRefusal::LevelTooLow(_) | EntryRefusal::LevelTooHigh(_) | EntryRefusal::MastersOnly
        )
    };
    Err(refusals.into_iter().min_by_key(is_for_others).map_or(text!("core.not_available"), Text::from))
}

/// Only what a game's `entry` takes comes back when its match is cut short.
pub(super) fn price_belongs_in_entry() -> Error {
    Error::runtime(
        "a handler that lets a player join cannot also take from that player; put the price into the game's `entry`",
    )
}

pub(super) fn join(cx: &mut Cx, this: &PlayerRef, arguments: &mut Arguments) -> Result<Value> {
    let game = arguments.take();
    let games = match game.object::<GameRef>() {
        Ok(own) => own.definitions(cx.world).cloned().collect(),
        Err(_) => game.parsed_by(cx.lua, |name| cx.world.data().games_called(name))?,
    };
    if cx.call.draft.count(&Counter::Takings(this.account)) > 0 {
        return Err(price_belongs_in_entry());
    }
    charge(cx.lua, 1000 * games.len() as u64)?;
    let id = this.playing(cx.world).map(|(id, _)| id).unwrap_or_default();
    let game = match best_game(cx.world, id, &games) {
        Ok(game) => game,
        Err(reason) => return cx.cannot(this.account, reason),
    };
    cx.call.draft.add_to(Counter::Entries(this.account), 1);
    cx.later(Sort::Effect, 1000, move |world| {
        // Others whom this same handler has let in may have taken the last places. Nothing is paid then.
        if let Err(refusal) = world.enter_mini_game(id, &game) {
            world.tell(id, refusal.into());
        }
    })?;
    Ok(Value::Boolean(true))
}
