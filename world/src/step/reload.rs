//! Changing the data under a running world.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::actors::{Combatant, Ctx, Event};
use crate::data::GameData;
use crate::data::maps::MapDefinition;
use crate::features::{
    absent_npcs, extending, gens, ground, helper, instances, known_gens, learning, loot, master_tree,
    own_shops, personal_stores, travel, windows,
};
use crate::games::{Session, Timetable};
use crate::kernel::PlayerId;
use crate::ledger::Output;
use crate::plugins::Game;
use crate::{games, plugins, screens, text};

/// Puts new data in force, in one step. It must have been loaded for the same plugins.
///
/// Sessions go on with the data and the rules that they began with. Only a session whose map or gates are gone is
/// cancelled.
pub(super) fn reload(cx: &mut Ctx, game: &Game) {
    let lost_its_map = |(_, session): &(_, &Session)| {
        session.definition().venue.as_ref().is_some_and(|venue| !venue.is_on(&game.data.maps))
    };
    for (session, name) in games::sessions(cx)
        .filter(lost_its_map)
        .map(|(id, it)| (id, it.definition().name.clone()))
        .collect::<Vec<_>>()
    {
        games::announce_to_members(cx, session, text!("core.event_called_off", game = name));
        games::cut_short(cx, session);
    }
    let players: Vec<_> = cx.players.iter().map(|(id, _)| id).collect();
    if !cx.data.stats.are_numbered_as(&game.data.stats) {
        // A boost and a buff name their stats by their numbers.
        for id in &players {
            cx.players[*id].boosts.clear();
        }
        let monsters = cx.monsters.keys().map(Combatant::Monster);
        for bearer in players.iter().copied().map(Combatant::Player).chain(monsters).collect::<Vec<_>>() {
            cx.end_buffs(bearer, |_| true);
        }
    }
    absent_npcs::bring_all_back(cx);
    let standings = players.iter().map(|id| (*id, known_gens::standing_of(cx, *id))).collect();
    let old = std::mem::replace(&mut cx.data, game.data.clone());
    let old_registry = plugins::registry(cx).clone();
    plugins::adopt_registry(cx, game.registry.clone());
    loot::forget_drop_tables(cx);
    cx.features.get_mut::<Timetable>().plan_anew();
    renew_standing_maps(cx, &old);
    personal_stores::close_forbidden_stores(cx);
    helper::stop_forbidden(cx);
    let has_new_commands = !old_registry.has_same_commands_as(&game.registry);
    for id in players {
        renew_player(cx, id, &old);
        if has_new_commands {
            screens::send_menu_again(cx, cx.players[id].character().account);
        }
    }
    for gone in old.maps.iter().filter(|map| game.data.maps.get(map.id).is_none()) {
        ground::return_dropped_items(cx, cx.standing_instance(gone.id).unwrap_or_default());
        instances::close_standing_map(cx, gone.id);
    }
    for panel in BTreeSet::from_iter(old_registry.panels.keys().chain(game.registry.panels.keys())) {
        screens::redraw(cx, *panel);
    }
    gens::show_everyone_again(cx, standings);
    cx.notify(Event::Reloaded);
}

fn renew_standing_maps(cx: &mut Ctx, old: &GameData) {
    let data = Arc::clone(&cx.data);
    let is_same = |map: &MapDefinition| {
        old.maps.get(map.id).is_some_and(|was| was.spawns == map.spawns && was.terrain == map.terrain)
    };
    for map in data.maps.iter().filter(|map| !is_same(map)) {
        instances::populate_standing_map(cx, map);
    }
    // The living keep their figures, and the next of their kind has the new ones.
    for monster in
        cx.monsters.values_mut().filter(|monster| cx.instances[monster.instance()].session.is_none())
    {
        if let Some(definition) = data.monsters.get(monster.kind()) {
            monster.definition = definition.clone();
        }
    }
}

fn renew_player(cx: &mut Ctx, id: PlayerId, old: &GameData) {
    let player = &cx.players[id];
    let maximum = player.maximum();
    let speeds = player.speeds();
    // Its client shows the old goods, and would buy whatever has taken their slots.
    let has_new_goods = |merchant| old.shops.goods(merchant) != cx.data.shops.goods(merchant);
    // A plugin's shop was built from the old data, and would go on selling at the old prices.
    let is_in_own_shop = own_shops::open_shop_of(cx, id).is_some();
    if player.merchant().is_some_and(has_new_goods) || is_in_own_shop || windows::has_misplaced_items(cx, id)
    {
        windows::dismiss_window(cx, id);
    }
    if windows::rearrange_misplaced_items(cx, id) {
        cx.send(id, cx.players[id].belongings().inventory_message());
    }
    extending::follow_new_data(cx, id);
    master_tree::fit_to_tree(cx, id);
    cx.recalculate(id);
    cx.send_mastery(id);
    learning::update_skill_list(cx, id);
    let player = &cx.players[id];
    if (player.maximum(), player.speeds()) != (maximum, speeds) {
        cx.send_maxima_and_vitals(id);
    }
    let player = &cx.players[id];
    if cx.data.maps.get(cx.instances[player.instance()].map).is_none() {
        let home = cx.data.classes.get(player.character().class).or(cx.data.classes.iter().next());
        travel::teleport_to_standing_map(cx, id, home.map(|class| class.home_gate).unwrap_or_default());
    }
}

/// Asks the server to read the files again. It tells the player how that went.
pub(crate) fn ask_for_reload(cx: &mut Ctx, player: PlayerId) {
    cx.outbox.push(Output::Reload(player));
}
