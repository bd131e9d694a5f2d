//! Compares `skills.csv` with the client's table of skills.

use std::collections::BTreeMap;

use devias_protocol::SkillId;

use super::classes::Codes;
use super::report::Comparison;
use super::rows_of;
use super::tables::ClientSkill;
use crate::data::GameData;
use crate::data::skills::Kind;
use crate::data::stats::Sheet;
use crate::seed::Seed;

/// Explosion and Requiem, which books lend. Their energy grows more slowly with their level.
const OF_BOOKS: [SkillId; 2] = [SkillId(223), SkillId(224)];

pub(super) fn compare(
    comparison: &mut Comparison,
    seed: &Seed,
    data: &GameData,
    table: &BTreeMap<SkillId, ClientSkill>,
    has_names: bool,
) {
    let codes = Codes::read(seed);
    let rows = rows_of(seed, "seed-data/skills.csv", "skill", |row| {
        (SkillId(row.get("skill")), row.get::<String>("name"))
    });
    for ((id, name), origin) in rows {
        let Some(own) = data.skills.all.get(&id) else { continue };
        let mut subject = comparison.of(format!("skill {}", id.0), &name, &origin);
        let Some(shown) = table.get(&id) else {
            subject.only_on_server();
            continue;
        };
        if has_names {
            subject.compare_name(&shown.name);
        }
        codes.compare(&mut subject, &own.classes, shown.classes);
        subject.compare("needs_level", own.needs_level.max(1), shown.needs_level.max(1));
        let [(_, energy), (_, command)] = own.needs;
        subject.compare("needs_energy", energy, shown_energy(id, shown));
        subject.compare("needs_command", command, shown.command);
        if own.kind == Kind::Charged {
            subject.compare("mana of all stages", u64::from(own.mana) * own.stages.len() as u64, shown.mana);
        } else {
            subject.compare("mana", own.mana, shown.mana);
        }
        subject.compare("ability", own.ability, shown.ability);
        // The client casts a skill without a range where its caster stands.
        if shown.range > 0 {
            subject.compare("range", own.range, shown.range);
        }
        subject.compare("delay", format!("{}ms", own.delay.as_millis()), format!("{}ms", shown.delay_ms));
        // The table has only the part of the damage that depends on no stat.
        subject.compare("damage", own.damage.value(&Sheet::default()).round(), shown.damage);
    }
}

fn shown_energy(id: SkillId, shown: &ClientSkill) -> u64 {
    let energy = u64::from(shown.energy);
    if energy == 0 || shown.needs_level == 0 {
        return energy;
    }
    let percent = if OF_BOOKS.contains(&id) { 3 } else { 4 };
    20 + energy * u64::from(shown.needs_level) * percent / 100
}
