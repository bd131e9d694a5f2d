//! The columns of a character's master level and tree.

use devias_protocol::SkillId;
use devias_world::characters::{MasterRules, Mastery, experience_for_master_level};
use serde::Deserialize;

use super::sql::{Db, Row, Value, damaged, query};

/// Returns the values of `master_level`, `master_experience`, `master_points` and `master_skills`.
pub(super) fn values(mastery: &Mastery) -> [Value; 4] {
    let skills: Vec<_> = mastery.skills.iter().map(|(skill, level)| format!("{}:{level}", skill.0)).collect();
    [
        Value::Number(mastery.level.into()),
        Value::Number(mastery.experience as i64),
        Value::Number(mastery.points.into()),
        Value::Text(skills.join(" ")),
    ]
}

/// Reads those columns from a row of `characters`.
pub(super) fn read(row: &Row) -> sqlx::Result<Mastery> {
    let pair = |word: &str| {
        let (skill, level) = word.split_once(':')?;
        Some((SkillId(skill.parse().ok()?), level.parse().ok()?))
    };
    let skills: Option<_> = row.text("master_skills")?.split_whitespace().map(pair).collect();
    Ok(Mastery {
        level: row.number("master_level")?,
        experience: row.number("master_experience")?,
        points: row.number("master_points")?,
        skills: skills.ok_or_else(|| damaged("master_skills"))?,
    })
}

/// What an import from OpenMU kept of a character while there were no master levels.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Kept {
    level: u16,
    experience: u64,
    points: u16,
    skills: Vec<KeptSkill>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct KeptSkill {
    number: u16,
    level: u8,
}

/// Gives each character the master level that an earlier import kept for it. A leftover stays if its character has been
/// deleted or has earned master levels here, or if its figures are out of range. The world fits the skills to the tree
/// when the character enters.
pub(super) async fn adopt_leftovers(db: &mut Db) -> sqlx::Result<()> {
    let leftovers = query(
        "SELECT import_leftovers.id, character_id, json FROM import_leftovers
         JOIN characters ON characters.id = character_id WHERE topic = 'master level' AND master_level = 0",
    );
    for row in leftovers.fetch_all(db).await? {
        let kept = serde_json::from_str::<Kept>(&row.text("json")?).ok();
        let Some(kept) = kept.filter(|kept| kept.level <= MasterRules::HIGHEST_LEVEL) else { continue };
        // The other server may have had another curve. The level is what a player would miss, so it decides.
        let least = experience_for_master_level(kept.level);
        let mastery = Mastery {
            level: kept.level,
            experience: kept.experience.clamp(least, experience_for_master_level(kept.level + 1) - 1),
            points: kept.points,
            skills: kept.skills.iter().map(|skill| (SkillId(skill.number), skill.level)).collect(),
        };
        let update = query(
            "UPDATE characters SET master_level = $1, master_experience = $2, master_points = $3, master_skills = $4
             WHERE id = $5",
        );
        update.bind_all(values(&mastery)).bind(row.value("character_id")?).execute(db).await?;
        query("DELETE FROM import_leftovers WHERE id = $1").bind(row.value("id")?).execute(db).await?;
    }
    Ok(())
}
