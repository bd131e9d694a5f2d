//! Finding data that loads, but with which players could not get from scraps to Sunday's fortress.

use std::collections::HashMap;

use devias_world::GameData;
use devias_world::mini_games::MiniGameDefinition;
use devias_world::seed::{Finding, Origin};
use jiff::civil::Weekday;

use crate::{Day, GaionData};

/// Returns the gaps for `devias check`, such as a day without a fortress or a ticket that opens none.
pub(crate) fn gaps(data: &GameData, gaion: &GaionData) -> Vec<Finding> {
    let games: Vec<_> = data.mini_games_of::<Day>().map(|(game, _)| game).collect();
    let is_on = |game: &MiniGameDefinition, day| {
        game.schedule.weekdays.is_empty() || game.schedule.weekdays.contains(&day)
    };
    let week = || Weekday::Monday.cycle_forward().take(7);
    let file =
        games.first().map_or(Origin::of_file("seed-data/mini-games/gaion.toml"), |game| game.origin.clone());

    let mut found = Vec::from_iter(gaion.scraps.gap(data));
    for day in week().filter(|day| !games.iter().any(|game| is_on(game, *day))) {
        let problem = format!("{day:?} has no fortress, and so no boss");
        found.push(file.finding(problem, "add it to the `weekdays` of a game"));
    }
    // Of the fortresses that are open and take a player's ticket, Jerint chooses the first.
    let mut chosen: HashMap<_, &MiniGameDefinition> = HashMap::new();
    for game in &games {
        let days = || week().filter(|day| is_on(game, *day)).map(|day| (game.entry.ticket, day));
        let rivals: Option<Vec<_>> = days().map(|day| chosen.get(&day).copied()).collect();
        if game.schedule.is_all_day_all_year() {
            for day in days() {
                chosen.entry(day).or_insert(game);
            }
        }
        if let Some(rival) = rivals.unwrap_or_default().first() {
            let problem = format!(
                "{} can never be entered, since {} takes the same ticket on the same days",
                game.name, rival.name
            );
            found.push(game.origin.finding(problem, "give each its own `weekdays`"));
        }
    }
    for ticket in [gaion.scraps.pieces.ticket, gaion.fragments.secromicon] {
        if games.iter().all(|game| game.entry.ticket != Some(ticket)) {
            let problem = format!("{} opens no fortress", data.items.name(ticket));
            found.push(file.finding(problem, "make it the `ticket` of a game"));
        }
    }
    found.extend(ignored_drop_groups(data, gaion));
    found
}

/// Returns a finding for each group of `drops.toml` that names a monster whose loot is the fortress's own.
fn ignored_drop_groups(data: &GameData, gaion: &GaionData) -> Vec<Finding> {
    let kinds = data.monsters.iter().map(|monster| monster.kind);
    let bosses: Vec<_> =
        kinds.filter(|kind| gaion.fortress.has_loot_for(*kind) && !data.is_spawned(*kind)).collect();
    let ignored = data.drops.iter().filter_map(|group| {
        let boss = group.monsters.iter().find(|kind| bosses.contains(kind))?;
        let problem = format!(
            "in the fortress, {} drops only what its [[loot.source]] says",
            data.monsters.name(*boss)
        );
        Some(group.origin()?.finding(problem, "add the drop there, in seed-data/gaion/gaion.toml"))
    });
    ignored.collect()
}
