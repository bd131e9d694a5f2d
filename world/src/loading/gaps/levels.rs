//! Games that no character can grow into.

use crate::data::GameData;
use crate::seed::Finding;

pub(super) fn out_of_reach(data: &GameData) -> Vec<Finding> {
    let highest = data.rules.max_level;
    let mut masters = data.classes.iter().filter(|class| class.master);
    let has_masters = masters.any(|class| class.creatable || data.quests.promote_to(class.id, highest));
    let mut found = Vec::new();
    for game in &data.mini_games {
        let entry = &game.entry;
        let discounted = entry.discounted_levels.as_ref().map_or(u16::MAX, |levels| *levels.start());
        let least = discounted.min(*entry.levels.start());
        if least > highest {
            let problem = format!(
                "nobody can enter {}: it needs level {least}, and `max_level` in rules.toml is {highest}",
                game.name
            );
            found.push(game.origin.finding(problem, "lower its levels, or remove the game"));
        } else if entry.masters_only && !has_masters {
            let problem = format!(
                "nobody can enter {}: it is for third classes, and no quest up to level {highest} gives one",
                game.name
            );
            found.push(game.origin.finding(problem, "lower the quests' levels, or remove the game"));
        }
    }
    found
}
