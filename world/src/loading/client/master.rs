//! Compares the files of `master/` with the client's master tree, and with its table of skills.

use std::collections::BTreeMap;

use devias_protocol::{ClassId, SkillId};

use super::report::Comparison;
use super::rows_of;
use super::tables::{ClientMasterSkill, ClientSkill};
use crate::data::GameData;
use crate::seed::{Origin, Seed};

const TREE: &str = "seed-data/master/tree.csv";

/// Returns each master skill's name and row.
fn rows(seed: &Seed) -> BTreeMap<SkillId, (String, Origin)> {
    let rows = rows_of(seed, "seed-data/master/skills.csv", "skill", |row| {
        (SkillId(row.get("skill")), row.get::<String>("name"))
    });
    rows.into_iter().map(|((id, name), origin)| (id, (name, origin))).collect()
}

/// Compares what the master skills that are cast cost, and how far they reach.
pub(super) fn compare_casts(
    comparison: &mut Comparison,
    seed: &Seed,
    data: &GameData,
    table: &BTreeMap<SkillId, ClientSkill>,
) {
    for (id, (name, origin)) in rows(seed) {
        let Some(own) = data.master_tree.cast(id) else { continue };
        let mut subject = comparison.of(format!("skill {}", id.0), &name, &origin);
        let Some(shown) = table.get(&id) else {
            subject.only_on_server();
            continue;
        };
        subject.compare("mana", own.mana, shown.mana);
        subject.compare("ability", own.ability, shown.ability);
        if shown.range > 0 {
            subject.compare("range", own.range, shown.range);
        }
    }
}

/// Compares the tree of each class.
pub(super) fn compare_tree(
    comparison: &mut Comparison,
    seed: &Seed,
    data: &GameData,
    table: &BTreeMap<(ClassId, SkillId), ClientMasterSkill>,
) {
    let rows = rows(seed);
    let whole_tree = Origin::of_file(TREE);
    let places = rows_of(seed, TREE, "place", |row| (SkillId(row.get("skill")), data.classes.read_list(row)));
    for class in data.classes.iter() {
        let thing = |id: SkillId| format!("master skill {} of the {}", id.0, class.name);
        for (own, place) in data.master_tree.of_class(class.id) {
            let origin = rows.get(&own.id).map_or(&whole_tree, |(_, origin)| origin);
            let mut subject = comparison.of(thing(own.id), &own.name, origin);
            let Some(shown) = table.get(&(class.id, own.id)) else {
                subject.only_on_server();
                continue;
            };
            subject.compare("first_points", own.first_points, shown.first_points);
            subject.compare("max_level", own.max_level, shown.max_level);
            // The client's tree names no ordinary skills.
            let listed = |needs: &[SkillId]| {
                let in_tree = needs.iter().filter(|need| rows.contains_key(*need));
                let mut numbers: Vec<_> = in_tree.map(|need| need.0.to_string()).collect();
                numbers.sort();
                if numbers.is_empty() { "none".to_owned() } else { numbers.join(" ") }
            };
            subject.compare("needs", listed(&own.needs), listed(&shown.needs));
            // The client has rounded its figure, and has none for a skill whose text shows none.
            let theirs = f64::from(shown.first_figure);
            if theirs > 0.0 {
                let ours = if (own.value(1) - theirs).abs() <= 0.02 { theirs } else { own.value(1) };
                subject.compare("figure at level 1", format!("{ours:.2}"), format!("{theirs:.2}"));
            }
            let row = places.iter().find(|((id, classes), _)| *id == own.id && classes.contains(&class.id));
            subject.origin = row.map_or(&whole_tree, |(_, origin)| origin).clone();
            subject.compare("place", place.0, shown.place);
        }
        for (_, id) in table.keys().filter(|(owner, _)| *owner == class.id) {
            if data.master_tree.find(class.id, *id).is_none() {
                comparison.of(thing(*id), "", &whole_tree).only_in_client();
            }
        }
    }
}
