//! Scripts' NPCs, and the hosts who let players into scripts' games.

use std::sync::Arc;

use devias_world::{Npc, PlayerId, Registry, StandIn, Talk, World};

use super::tasks::Task;
use super::{Data, Handlers, Rules, Scripts};
use crate::api::{Cx, MonsterRef, PlayerRef, best_game};
use crate::script::NpcPlace;

pub(super) fn register(scripts: &Scripts, data: Data, registry: &mut Registry) {
    let listeners = Handlers::collect(scripts, |script| &script.declared.hooks);
    let has_npcs = scripts.iter().any(|script| script.declared.npcs.len() + script.declared.games.len() > 0);
    if !has_npcs && !listeners.has("talk") {
        return;
    }
    registry.stand_ins(move |all| {
        let mut cast: Vec<StandIn> = Vec::new();
        let hosts = all.mini_games_of::<Rules>().filter_map(|(_, rules)| rules.host);
        let scripts = all.plugin(data);
        let own = scripts.iter().flat_map(|script| &script.npcs).filter_map(|npc| npc.stand_in());
        for npc in hosts.chain(own) {
            // The games of one kind usually share their host.
            if cast.iter().all(|other| (other.kind, other.map, other.tile) != (npc.kind, npc.map, npc.tile)) {
                cast.push(npc);
            }
        }
        cast
    });
    let scripts = scripts.clone();
    registry.on_talk(move |world, player, npc| {
        for (script, handler) in listeners.of("talk") {
            if let Ok(task) = Task::of_script(world, script, handler) {
                _ = task.start(world, |cx| player_and_npc(cx, player, npc));
            }
        }
        let is_answered = let_in(world, player, npc) || run_handler(world, &scripts, data, player, npc);
        if is_answered { Talk::Replaced } else { Talk::Ignored }
    });
}

fn player_and_npc(cx: &mut Cx, player: PlayerId, npc: Npc) -> mlua::Result<Vec<mlua::Value>> {
    Ok(vec![PlayerRef::value_of(cx, player)?, MonsterRef::value_of(cx, npc.id)?])
}

/// Returns whether the NPC is the host of a game.
fn let_in(world: &mut World, player: PlayerId, npc: Npc) -> bool {
    let is_host = |rules: &Rules| rules.host.is_some_and(|host| host.is(world, npc));
    let hosted = world.data().mini_games.iter().filter(|game| game.rules().is_some_and(is_host));
    let games: Vec<Arc<_>> = hosted.cloned().collect();
    if games.is_empty() {
        return false;
    }
    let game = best_game(world, player, &games);
    if let Err(reason) = game.and_then(|game| Ok(world.enter_mini_game(player, &game)?)) {
        world.speak(npc.id, player, reason);
    }
    true
}

/// Returns whether a script speaks for the NPC. One that has placed it comes before one that speaks for its whole kind.
fn run_handler(world: &mut World, scripts: &Scripts, data: Data, player: PlayerId, npc: Npc) -> bool {
    let data = world.data().plugin(data);
    let mut fitting = Vec::new();
    for (script, data) in scripts.iter().zip(data.iter()) {
        for (place, (_, handler)) in data.npcs.iter().zip(&script.declared.npcs) {
            match place {
                NpcPlace::Own(own) if own.is(world, npc) => fitting.insert(0, (script, *handler)),
                NpcPlace::Anywhere(kind) if *kind == npc.kind => fitting.push((script, *handler)),
                NpcPlace::Own(_) | NpcPlace::Anywhere(_) => {}
            }
        }
    }
    let Some((script, handler)) = fitting.first() else { return false };
    let task = Task::of_script(world, script, *handler)
        .map(|task| task.asked_by(world.visitor(player)).at_npc(npc.id));
    if let Err(reason) = task.and_then(|task| task.start(world, |cx| player_and_npc(cx, player, npc))) {
        world.tell_at_length(player, &reason);
    }
    true
}
