//! The battle for the castle, and the gates and statues on the map.

mod catapults;
mod commands;
mod crown;
mod defences;
mod fight;
mod gates;
mod orders;
mod progress;
mod rules;
mod scene;
mod sides;
mod skills;
mod stones;

use std::time::Duration;

use devias_world::mini_games::MiniGame;
use devias_world::protocol::{BattleRequest, MonsterKind, ServerMessage, SiegeBattle};
use devias_world::{
    Attempt, Event, InstanceId, MonsterId, Npc, PlayerId, PluginError, Registry, SessionId, Talk, Text, World,
};

use self::fight::Battle;
use self::progress::{Fighters, Progress};
use self::rules::Rules;
use crate::game::Outcome;
use crate::settings::Settings;
use crate::{KIND, Reign, seat};

pub(crate) fn register(registry: &mut Registry) -> Result<(), PluginError> {
    registry.seed_data(Rules::load);
    registry.saved_state::<Progress>()?;
    registry.saved_state::<Fighters>()?;
    registry.saved_state::<gates::Shut>()?;
    registry.on_event(hear);
    registry.veto(veto);
    registry.on_talk(talk);
    registry.on_use(stones::use_item);
    for code in BattleRequest::CODES {
        registry.packet(code, answer)?;
    }
    commands::register(registry)
}

/// Begins the battle, or resumes the one that is saved. It is called only on the siege's channel, and only for a practice
/// or when [`Round::sides`](crate::Round::sides) has an attacker.
pub(crate) fn start(world: &mut World, session: SessionId) -> Box<dyn MiniGame> {
    Box::new(Battle::begin(world, session))
}

/// Returns whether the battle that begins or runs is a game master's practice, which decides nothing.
pub(crate) fn is_practice(world: &World) -> bool {
    seat::is_siege_channel(world) && Progress::load(world).is_some_and(|progress| progress.is_practice)
}

/// Ends a battle whose time has run out while the server was down, and returns how it stood when that stopped.
pub(crate) fn end_saved(world: &mut World) -> Outcome {
    let outcome = match Progress::load(world).filter(|progress| !progress.is_practice) {
        Some(progress) => progress.outcome(&Fighters::load(world)),
        None => Outcome { holder: Reign::of(world).owner, lives: Vec::new(), fighters: Vec::new() },
    };
    gates::set_all(world, true);
    Progress::forget(world);
    outcome
}

/// Is called on the siege's channel after the phase, the owner, the sides or a structure has changed.
pub(crate) fn castle_changed(world: &mut World) {
    // The battle itself may be the caller, and cannot be looked at until it has returned.
    world.after(Duration::ZERO, |world| {
        if running(world).is_none() {
            gates::arrange_for_peace(world);
        }
    });
}

/// Returns the castle's map on this channel.
fn ground(world: &World) -> InstanceId {
    world.standing_instance(Settings::of(world.data()).map).unwrap_or_default()
}

/// Returns the living monsters or NPCs of one kind on the castle's map.
fn all_of(world: &World, kind: MonsterKind) -> Vec<MonsterId> {
    let all = world.monsters_in(ground(world));
    all.filter(|(_, monster)| monster.kind() == kind && monster.is_alive()).map(|(id, _)| id).collect()
}

fn news(news: SiegeBattle) -> ServerMessage {
    ServerMessage::SiegeBattle(news)
}

/// Returns the battle that is being fought on this channel. It is `None` while that is being called.
fn running(world: &World) -> Option<&Battle> {
    let sieges = world.sessions().filter(|(_, session)| session.definition().kind == KIND);
    sieges.filter_map(|(id, _)| world.game::<Battle>(id)).find(|battle| !battle.is_over)
}

/// Changes the battle that is being fought. Returns `None` if there is none.
fn change<T>(world: &mut World, action: impl FnOnce(&mut Battle, &mut World) -> T) -> Option<T> {
    let session = running(world)?.session;
    world.change_game(session, action)
}

fn hear(world: &mut World, event: &Event) {
    match *event {
        Event::Started | Event::Reloaded if seat::is_siege_channel(world) => castle_changed(world),
        Event::Arrived(player) => {
            let is_in_battle = change(world, |battle, world| battle.follow(world, player, true)).is_some();
            if !is_in_battle && world.player(player).is_some_and(|it| it.instance() == ground(world)) {
                // Its client may remember a battle from an earlier character or another channel.
                gates::show_terrain(world, &[player], false);
            }
        }
        Event::Leaving(player) => _ = change(world, |battle, world| battle.discharge(world, player)),
        Event::Cast { player, skill, target } => {
            change(world, |battle, world| battle.apply_skill(world, player, skill, target));
        }
        _ => {}
    }
}

/// The core does not resume a battle whose end has passed, but its clock has stood still while the server was down.
pub(crate) fn resume_if_overdue(world: &mut World) {
    let has_time = |progress: Progress| progress.time_left_now(world) != Some(Duration::ZERO);
    if seat::is_siege_channel(world) && Progress::load(world).is_some_and(has_time) {
        open_session(world);
    }
}

/// Opens the siege's session, and returns whether that has worked.
fn open_session(world: &mut World) -> bool {
    let game = world.data().mini_games.iter().find(|game| game.kind == KIND).cloned();
    !crate::game::is_running(world) && game.is_some_and(|game| world.start_world_event(&game))
}

fn veto(world: &World, attempt: &Attempt) -> Result<(), Text> {
    match *attempt {
        Attempt::PassGate { player, gate } => {
            running(world).map_or(Ok(()), |battle| battle.check_door(world, player, gate))
        }
        Attempt::Cast { player, skill, target } => {
            running(world).map_or(Ok(()), |battle| battle.check_skill(world, player, skill, target))
        }
        _ => Ok(()),
    }
}

fn talk(world: &mut World, player: PlayerId, npc: Npc) -> Talk {
    if world.monster(npc.id).is_none_or(|it| it.instance() != ground(world)) {
        return Talk::Ignored;
    }
    let data = world.data().clone();
    let rules = Rules::of(&data);
    let answer = if npc.kind == rules.gates.lever {
        Some(gates::open_lever_window(world, player, npc.id))
    } else if npc.kind == rules.crown.monster {
        change(world, |battle, world| battle.take_crown(world, player, npc.id))
    } else if let Some(number) = rules.crown.switches.iter().position(|switch| *switch == npc.kind) {
        change(world, |battle, world| battle.press_switch(world, player, number, npc.id))
    } else if rules.catapults.iter().any(|catapults| catapults.monster == npc.kind) {
        change(world, |battle, world| battle.open_catapult_window(world, player, npc.id))
    } else {
        None
    };
    let Some(answer) = answer else { return Talk::Ignored };
    if let Err(reason) = answer {
        world.tell(player, reason);
    }
    Talk::Replaced
}

fn answer(world: &mut World, player: PlayerId, packet: &[u8]) {
    let result = match BattleRequest::read(packet) {
        Some(BattleRequest::MoveGate { gate, open }) => Some(gates::pull_lever(world, player, gate, open)),
        Some(BattleRequest::Order(order)) => {
            change(world, |battle, world| battle.give_order(world, player, order))
        }
        Some(BattleRequest::Fire { catapult, zone }) => {
            change(world, |battle, world| battle.fire(world, player, catapult, zone))
        }
        None => None,
    };
    if let Some(Err(reason)) = result {
        world.tell(player, reason);
    }
}
