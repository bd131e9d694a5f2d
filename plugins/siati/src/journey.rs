//! How the escort and the boss fight look while they happen: bars for the route, the wave and the boss, and a live map.

use devias_world::mini_games::Match;
use devias_world::panels::{Bar, Panel, Part, Tone, Visitor};
use devias_world::protocol::{Rect, Tile};
use devias_world::watching::{Life, Mark, Passage, Scene};
use devias_world::{SessionId, Text, ToText, World, text};

use crate::Rules;
use crate::quest::{Phase, Quest, rules_of};

/// The live map shows this many tiles around the stretch of road that the party is on.
const MARGIN: u8 = 8;

/// Adds the escort's or the boss's parts to a quest's panel.
pub(crate) fn add(panel: &mut Panel, world: &World, running: &Match<Quest>, rules: &Rules, visitor: Visitor) {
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
        _ => return,
    }
    if visitor.player.is_none() {
        panel.details.extend(world.live_map(running.id()));
    }
}

/// Describes a quest for its live map, which shows only its own fairies and monsters. There is none before the escort.
pub(crate) fn scene(world: &World, id: SessionId) -> Option<Scene> {
    let running = world.matches::<Quest>().find(|quest| quest.id() == id)?;
    let quest = &running.game;
    let rules = rules_of(running.definition(), quest)?;
    let steps = &rules.escort.steps;
    let mut scene = Scene::default();
    scene.shows_only_marked = true;
    scene.marks.extend(quest.stage.fairies.iter().map(|fairy| (*fairy, Mark::Npc)));
    let attempts = match quest.phase {
        Phase::Escort { step } => {
            let from = step.checked_sub(1).map_or(rules.fairy.tile, |before| steps[before].tile);
            let area = stretch(from, steps[step].tile);
            let stops = steps.iter().enumerate().filter(|(_, stop)| area.contains(stop.tile));
            scene.exits = stops
                .map(|(place, stop)| Passage { area: stop.tile.around(0), is_open: place == step })
                .collect();
            scene.area = Some(area);
            scene.status = wave_in_words(quest, rules, step);
            scene.marks.extend(quest.stage.actors.iter().map(|monster| (*monster, Mark::Foe)));
            rules.escort.attempts
        }
        Phase::Boss { life, full_life } => {
            scene.area = Some(rules.boss.tile.around(rules.boss.reach + 4));
            scene.status = text!("siati.boss");
            for boss in &quest.stage.actors {
                scene.marks.push((*boss, Mark::Boss));
                scene.lives.push((*boss, Life { left: life, full: full_life }));
            }
            rules.boss.attempts
        }
        _ => return None,
    };
    scene.figures.push((text!("siati.tries_left"), attempts.saturating_sub(quest.losses).to_text()));
    Some(scene)
}

fn stretch(from: Tile, to: Tile) -> Rect {
    let min = Tile::new(from.x.min(to.x), from.y.min(to.y));
    let max = Tile::new(from.x.max(to.x), from.y.max(to.y));
    Rect::new(min.around(MARGIN).min(), max.around(MARGIN).max())
}

fn wave_in_words(quest: &Quest, rules: &Rules, step: usize) -> Text {
    let wave = &rules.escort.steps[step].wave;
    if wave.is_empty() || quest.stage.actors.is_empty() {
        text!("siati.in_escort", step = step + 1)
    } else {
        text!("siati.under_attack", monsters = Text::join(wave, ", "))
    }
}
