//! Drops that cannot happen as often as they say.

use std::collections::BTreeMap;

use crate::seed::{Finding, Origin};
use crate::{Chance, GameData};

pub(super) fn impossible(data: &GameData) -> Vec<Finding> {
    // One finding for each line, however many monsters it concerns.
    let mut found = BTreeMap::new();
    for (map, kind, level) in data.population() {
        let Some(monster) =
            data.monsters.get(kind).filter(|it| it.drops > 0 && it.behaviour.can_be_attacked())
        else {
            continue;
        };
        let groups = data.drops.iter().filter(|group| group.applies_to(map, kind, level));
        let (certain, possible): (Vec<_>, Vec<_>) = groups.partition(|group| group.chance == Chance::CERTAIN);
        let mut note = |origin: &Option<Origin>, problem: String, suggestion: &str| {
            let finding = origin
                .clone()
                .unwrap_or(Origin::of_file("seed-data/drops.toml"))
                .finding(problem, suggestion);
            found.entry((finding.file.clone(), finding.line)).or_insert(finding);
        };
        if let Some(group) = certain.get(usize::from(monster.drops)) {
            note(
                &group.origin,
                format!("{} has no turn left for this drop", monster.name),
                "raise its `drops` in monsters.csv",
            );
        }
        let total: f64 = possible.iter().map(|group| group.chance.value()).sum();
        let largest = possible.iter().max_by(|a, b| a.chance.value().total_cmp(&b.chance.value()));
        if let Some(group) = largest.filter(|_| total > 1.0 + 1e-9 && certain.len() < monster.drops.into()) {
            let problem = format!(
                "the chances of {}'s drops add up to {:.1}%, so each is scaled down",
                monster.name,
                total * 100.0
            );
            note(&group.origin, problem, "lower this one, which is the largest");
        }
    }
    found.into_values().collect()
}

/// Of a list, a monster drops only what its level has reached.
pub(super) fn out_of_reach(data: &GameData) -> Vec<Finding> {
    let (population, mut found) = (data.population(), Vec::new());
    for group in data.drops.iter().filter(|group| group.items.len() > 1 && group.monsters.is_empty()) {
        let levels = population.iter().filter(|(map, kind, level)| {
            data.monsters.get(*kind).is_some_and(|it| it.drops > 0) && group.applies_to(*map, *kind, *level)
        });
        let Some((highest, origin)) = levels.map(|(.., level)| *level).max().zip(group.origin.as_ref())
        else {
            continue;
        };
        for item in group
            .items
            .iter()
            .filter_map(|kind| data.items.get(*kind))
            .filter(|item| item.drop_level > highest)
        {
            let problem = format!(
                "{} drops from level {}, and this group's monsters reach only {highest}",
                item.name, item.drop_level
            );
            found.push(origin.finding(problem, "give it a [[drop]] of its own"));
        }
    }
    found
}
