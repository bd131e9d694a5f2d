//! Gathering the guilds of the imported characters, and reporting what becomes of them.

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use super::report::{Fate, Notes, Report};
use crate::store::{GuildPlan, ImportedCharacter, OldGuilds, OldMembership};

/// Adds a character to its guild. An account that is banned for good is in none here.
pub fn gather(
    guilds: &mut OldGuilds,
    character: &ImportedCharacter,
    old: &Value,
    is_banned: bool,
    notes: &mut Notes,
) {
    match OldMembership::deserialize(old) {
        Ok(membership) if is_banned => {
            notes.add(Fate::LeftOut, "guild", format!("it is banned, and so leaves {}", membership.name))
        }
        Ok(membership) => guilds.add(character.record.character.id, membership),
        Err(_) => notes.keep("guild", "its guild cannot be read", old),
    }
}

/// Lists what the plan changes. These lines belong to no account.
pub fn list(plan: &GuildPlan, report: &mut Report) -> Result<()> {
    let mut notes = Notes::default();
    for (topic, words) in &plan.remarks {
        notes.add(Fate::Changed, topic, words);
    }
    report.count_guilds(plan.guild_count());
    report.list("", notes)
}
