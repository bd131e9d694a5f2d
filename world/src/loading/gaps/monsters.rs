//! Cells of `monsters.csv` that load, but make a monster that nobody could have meant.

use std::time::Duration;

use crate::data::GameData;
use crate::data::monsters::Behaviour;
use crate::seed::Finding;

pub(super) fn implausible(data: &GameData) -> Vec<Finding> {
    let spawned = data.spawned_kinds();
    let mut found = Vec::new();
    for monster in data.monsters.iter() {
        let strikes = monster.behaviour.attacks() && monster.behaviour != Behaviour::Guard;
        // Events bring their monsters back by rules of their own.
        let respawns = monster.behaviour.can_be_attacked() && spawned.contains(&monster.kind);
        // The reader raises an empty cell or a zero to the shortest time that a timer can run on.
        let times = [
            (monster.behaviour.roams(), "step_ms", monster.step_time, 50, 400),
            (strikes, "attack_ms", monster.attack_time, 100, 1600),
            (respawns, "respawn_ms", monster.respawn_time, 100, 10_000),
        ];
        for (is_used, column, time, shortest, usual) in times {
            if is_used && time <= Duration::from_millis(shortest) {
                let problem = format!("{}'s `{column}` is empty, or {shortest} or less", monster.name);
                found.push(monster.origin.finding(problem, &format!("give milliseconds, such as {usual}")));
            }
        }
        if monster.figures.min_damage > monster.figures.max_damage {
            let problem = format!("{}'s `min_damage` is above its `max_damage`", monster.name);
            found.push(monster.origin.finding(problem, "raise the maximum too"));
        }
    }
    found
}
