//! How the escort and the boss fight look while they happen: bars for the route, the wave and the boss, and a live map.

use devias_world::mini_games::Match;
use devias_world::panels::{Bar, Panel, Part, Tone};
use devias_world::{World, text};

use crate::Rules;
use crate::quest::{Phase, Quest};

/// Adds the escort's or the boss's parts to a quest's panel.
pub(crate) fn add(panel: &mut Panel, world: &World, running: &Match<Quest>, rules: &Rules) {
    let quest = &running.game;
    let steps = &rules.escort.steps;
    let bar =
        |label, value: usize, full: usize, tone| Bar { label, value: value as u64, full: full as u64, tone };
    match quest.phase {
        Phase::Escort { step } => {
            let goal = steps[step].tile;
            panel.line(text!("siati.next_step", step = step + 1, steps = steps.len(), tile = goal));
            let wave = &quest.stage.actors;
            let second = if wave.is_empty() {
                let present =
                    world.venue_of(running.id()).map(|venue| quest.present(world, venue)).unwrap_or_default();
                let gathered = present.iter().filter(|(_, tile)| tile.distance(goal) <= rules.escort.reach);
                bar(text!("siati.gathered"), gathered.count(), quest.members.len(), Tone::Plain)
            } else {
                let alive = wave.iter().filter(|id| world.monster(**id).is_some_and(|it| it.is_alive()));
                bar(text!("siati.wave_left"), alive.count(), wave.len(), Tone::Bad)
            };
            panel
                .parts
                .push(Part::Bars(vec![bar(text!("siati.route"), step, steps.len(), Tone::Good), second]));
        }
        Phase::Boss { life, full_life } => {
            panel.line(text!("siati.boss_story", tile = rules.boss.tile));
            let boss = bar(text!("siati.boss_life"), life as usize, full_life as usize, Tone::Bad);
            panel.parts.push(Part::Bars(vec![boss]));
        }
        _ => {}
    }
}
