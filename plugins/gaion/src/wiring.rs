//! Data that loads, but with which players could not get from scraps to Sunday.

use devias_world::GameData;
use devias_world::mini_games::MiniGameDefinition;
use devias_world::seed::{Finding, Origin};
use jiff::civil::Weekday;

use crate::{Day, GaionData};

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
    for (place, game) in games.iter().enumerate() {
        // Of those that are open and take a player's ticket, Jerint chooses the first.
        let rivals = games[..place]
            .iter()
            .filter(|other| other.entry.ticket == game.entry.ticket && other.schedule.is_all_day_all_year());
        if let Some(rival) = rivals.clone().next().filter(|_| {
            week().filter(|day| is_on(game, *day)).all(|day| rivals.clone().any(|other| is_on(other, day)))
        }) {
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
    found
}
