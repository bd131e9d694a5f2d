//! NPCs whose windows lead nowhere, and windows and games that no NPC leads to.

use std::collections::BTreeSet;

use devias_protocol::NpcWindow;

use crate::data::GameData;
use crate::data::monsters::MonsterDefinition;
use crate::plugins::Registry;
use crate::seed::{Finding, Origin};

pub(super) fn empty_shops(data: &GameData, registry: &Registry) -> Vec<Finding> {
    let mut kinds = data.spawned_kinds();
    // A plugin answers for its own NPC, whatever window that kind has.
    for stand_in in registry.stand_ins.iter().flat_map(|cast| cast(data)) {
        kinds.remove(&stand_in.kind);
    }
    let npcs = kinds.into_iter().filter_map(|kind| data.monsters.get(kind));
    npcs.filter(|npc| npc.window == Some(NpcWindow::Merchant) && data.goods_of(npc.kind).is_empty())
        .map(|npc| {
            let problem = format!("{} is a merchant, and shops.csv has nothing for it to sell", npc.name);
            npc.origin.finding(problem, "give it goods there, or empty its `window`")
        })
        .collect()
}

pub(super) fn unwired(data: &GameData, registry: &Registry) -> Vec<Finding> {
    let on_maps = data.reachable_kinds();
    let spawned: Vec<&MonsterDefinition> =
        data.monsters.iter().filter(|npc| npc.window.is_some() && on_maps.contains(&npc.kind)).collect();
    let mut found = Vec::new();
    for (npc, window) in spawned.iter().filter_map(|npc| Some((npc, npc.window?))) {
        let is_handled = registry.windows.contains_key(&window) || window.machine().is_some();
        if !is_handled && !registry.dormant_windows.contains(&window) {
            let problem = format!("{} opens the window {}, which nothing handles", npc.name, window.name());
            found.push(npc.origin.finding(problem, "empty the cell, or add the plugin that brings it"));
        }
    }
    for (window, handler) in registry.windows.iter().filter(|(_, handler)| handler.plugin != Registry::CORE) {
        if spawned.iter().all(|npc| npc.window != Some(*window)) {
            let hosts = data
                .mini_games
                .iter()
                .filter(|game| game.plugin == handler.plugin)
                .flat_map(|game| &game.entry.npcs);
            let host = hosts
                .filter_map(|kind| data.monsters.get(*kind))
                .find(|npc| npc.window.is_none_or(|own| own == *window));
            let problem = format!(
                "no NPC on any map opens the window {}, which the plugin {} handles",
                window.name(),
                handler.plugin
            );
            found.push(match host {
                Some(npc) if npc.window.is_none() => {
                    npc.origin.finding(problem, &format!("did you mean to give it to {}?", npc.name))
                }
                Some(npc) => npc.origin.finding(problem, &format!("add {} to a map's `spawns`", npc.name)),
                None => Origin::of_file("seed-data/monsters.csv")
                    .finding(problem, "put it into an NPC's `window`"),
            });
        }
    }
    let mut windows: BTreeSet<_> = spawned.iter().filter_map(|npc| npc.window).collect();
    for recipe in data.recipes.iter().filter(|recipe| windows.insert(recipe.window)) {
        let problem = format!(
            "no NPC on any map opens the window {}, so none of its recipes can be mixed",
            recipe.window.name()
        );
        found.push(
            recipe
                .origin
                .finding(problem, "put it into an NPC's `window`, and the NPC into a map's `spawns`"),
        );
    }
    let side_quest_givers = data.side_quests.groups_in_use().map(|(_, group)| (group.npc, &group.npc_origin));
    let needed = data.quests.npcs().chain(side_quest_givers).chain(data.gens.npcs());
    for (npc, origin) in needed.filter(|(npc, _)| !on_maps.contains(npc)) {
        found.push(
            origin.finding(
                format!("{} stands on no map", data.monsters.name(npc)),
                "add it to a map's `spawns`",
            ),
        );
    }
    for game in &data.mini_games {
        if !game.entry.npcs.is_empty() && !game.entry.npcs.iter().any(|npc| on_maps.contains(npc)) {
            let problem = format!("none of the NPCs that let players into {} stands on a map", game.name);
            found.push(game.origin.finding(problem, "add one to a map's `spawns`"));
        }
    }
    found
}
