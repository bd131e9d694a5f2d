//! Guilds from OpenMU.
//!
//! OpenMU's export repeats a guild with each of its members. They are gathered first, and then tried on the world's rules
//! in memory, so that a dry run can report all that a real import would change.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::{Result, anyhow};
use devias_protocol::{Emblem, GuildId, GuildRank, Name};
use devias_world::guilds::{Guild, Guilds};
use devias_world::host::{GuildAnswer, GuildChange, GuildFacts, GuildRequest, ImportedGuild};
use devias_world::{AccountId, CharacterId};
use serde::Deserialize;

use super::change_as_admin;
use crate::store::sql::{Db, query};

/// A row of OpenMU's table of guilds, with the status that one character has in it.
#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
pub struct OldMembership {
    id: String,
    pub name: String,
    /// PostgreSQL writes bytes as `\x` and their hexadecimal digits.
    logo: Option<String>,
    notice: Option<String>,
    #[serde(default)]
    score: i64,
    alliance_guild_id: Option<String>,
    hostility_id: Option<String>,
    member_status: i64,
}

impl OldMembership {
    fn rank(&self) -> GuildRank {
        match self.member_status {
            2 => GuildRank::Master,
            3 => GuildRank::BattleMaster,
            4 => GuildRank::Assistant,
            _ => GuildRank::Member,
        }
    }

    fn emblem(&self) -> Option<Emblem> {
        hex::decode(self.logo.as_deref()?.strip_prefix("\\x")?).ok()?.try_into().ok().map(Emblem)
    }
}

struct OldGuild {
    row: OldMembership,
    members: Vec<(CharacterId, GuildRank)>,
}

/// The guilds of the characters that have been seen so far, by OpenMU's ids.
#[derive(Default)]
pub struct OldGuilds(BTreeMap<String, OldGuild>);

/// The changes that bring the guilds in. A guild's id in them is its place among the plan's guilds.
#[derive(Default)]
pub struct GuildPlan {
    changes: Vec<GuildChange>,
    guilds: Guilds,
    /// What does not arrive as it was: a topic and a sentence for each.
    pub remarks: Vec<(&'static str, String)>,
}

/// Returns a name for each guild. All that can keep theirs go first, so that no new name takes one of those.
fn assign_names(guilds: &[OldGuild], mut taken: HashSet<String>) -> Vec<Name> {
    let mut claim = |text: &str| {
        // A name of dots alone could not be part of a page's address.
        let is_usable = text.len() <= GuildId::LONGEST_NAME
            && !text.contains(' ')
            && text.bytes().any(|byte| byte.is_ascii_alphanumeric());
        Name::new(text).filter(|_| is_usable && taken.insert(text.to_ascii_lowercase()))
    };
    let kept: Vec<_> = guilds.iter().map(|guild| claim(&guild.row.name)).collect();
    let mut last_numbers = HashMap::<String, u32>::new();
    let mut make_up = |old: &str| {
        let plain: String = old.chars().filter(char::is_ascii_alphanumeric).collect();
        let stem = if plain.len() + 1 < Guild::SHORTEST_NAME { format!("{plain}Guild") } else { plain };
        let number = last_numbers.entry(stem.to_ascii_lowercase()).or_insert(1);
        loop {
            *number += 1;
            let digits = number.to_string();
            let room = stem.len().min(GuildId::LONGEST_NAME.saturating_sub(digits.len()));
            if let Some(name) = claim(&format!("{}{digits}", &stem[..room])) {
                return name;
            }
        }
    };
    kept.into_iter()
        .zip(guilds)
        .map(|(kept, guild)| kept.unwrap_or_else(|| make_up(&guild.row.name)))
        .collect()
}

impl OldGuilds {
    /// Notes a character's membership. The character must not be banned for good.
    pub fn add(&mut self, character: CharacterId, membership: OldMembership) {
        let member = (character, membership.rank());
        let guild =
            self.0.entry(membership.id.clone()).or_insert(OldGuild { row: membership, members: Vec::new() });
        guild.members.push(member);
    }

    /// Works out what the guilds become. `taken` holds the names of the guilds that are here already, in lower case. Of
    /// two that collide, the larger guild keeps its name.
    pub fn plan(self, taken: HashSet<String>) -> GuildPlan {
        let mut all: Vec<_> = self.0.into_values().collect();
        all.sort_by_key(|guild| Reverse(guild.members.len()));
        let mut plan = GuildPlan::default();
        let mut ids = HashMap::new();
        for (old, name) in all.iter().zip(assign_names(&all, taken)) {
            if let Some(id) = plan.add_guild(old, name) {
                ids.insert(old.row.id.as_str(), id);
            }
        }
        let new_id = |old: &Option<String>| old.as_deref().map(|old| ids.get(old).copied());
        let arrived = all.iter().filter_map(|old| Some((*ids.get(old.row.id.as_str())?, &old.row)));
        for (id, row) in arrived.clone() {
            if let Some(leader) = new_id(&row.alliance_guild_id).filter(|leader| *leader != Some(id)) {
                plan.add_tie("alliance", &row.name, leader.map(|leader| GuildChange::Ally(leader, id)));
            }
        }
        for (id, row) in arrived {
            // Both rivals name each other, and the first of them has made the tie.
            let known = plan.guilds.get(id).and_then(|guild| guild.rival);
            if let Some(rival) = new_id(&row.hostility_id).filter(|rival| known.is_none() || *rival != known)
            {
                plan.add_tie("rivalry", &row.name, rival.map(|rival| GuildChange::BeginRivalry(id, rival)));
            }
        }
        plan
    }
}

impl GuildPlan {
    /// Returns how many guilds arrive.
    pub fn guild_count(&self) -> usize {
        self.guilds.iter().count()
    }

    /// Adds a change to the plan if the rules allow it.
    fn try_change(&mut self, change: GuildChange) -> GuildAnswer {
        // The rules only copy a member's account and name, so the plan needs neither.
        let members =
            change.subjects().characters.into_iter().map(|id| (id, (AccountId(0), Name::default())));
        let next_id = GuildId(self.changes.len() as u32);
        let facts = GuildFacts { next_id, characters: members.collect(), ..GuildFacts::default() };
        let request = GuildRequest::by_admin(change);
        let (id, update) = self.guilds.decide(&request, &facts)?;
        self.guilds.apply(update);
        self.changes.push(request.change);
        Ok(id)
    }

    fn add_guild(&mut self, OldGuild { row, members }: &OldGuild, name: Name) -> Option<GuildId> {
        let imported = ImportedGuild {
            name,
            emblem: row.emblem().unwrap_or_default(),
            notice: row.notice.clone().unwrap_or_default(),
            score: row.score.clamp(0, Guild::HIGHEST_SCORE.into()) as u32,
            members: members.clone(),
        };
        let old_name = &row.name;
        let Ok(id) = self.try_change(GuildChange::Import(imported.into())) else {
            self.remarks.push(("guild", format!("{old_name} cannot be carried")));
            return None;
        };
        let dropped = members.len() - self.guilds.get(id)?.members.len();
        let has_master = members.iter().any(|(_, rank)| *rank == GuildRank::Master);
        for (applies, topic, words) in [
            (name.as_str() != old_name, "guild name", format!("{old_name} is now {name}")),
            (row.emblem().is_none(), "guild emblem", format!("{old_name} has none that can be read")),
            (
                !has_master,
                "guild master",
                format!("that of {old_name} is not here, so its highest member leads it"),
            ),
            (dropped > 0, "guild members", format!("{old_name} has {dropped} more than a client can list")),
        ] {
            if applies {
                self.remarks.push((topic, words));
            }
        }
        Some(id)
    }

    /// Adds an alliance or a rivalry. `change` is `None` if the other guild does not arrive.
    fn add_tie(&mut self, topic: &'static str, old_name: &str, change: Option<GuildChange>) {
        let why = match change.map(|change| self.try_change(change)) {
            Some(Ok(_)) => return,
            Some(Err(refusal)) => format!("the rules here refuse it ({refusal:?})"),
            None => "the other guild is not here".into(),
        };
        self.remarks.push((topic, format!("that of {old_name} ends, because {why}")));
    }

    /// Carries the plan out. It fails if the database refuses a change, as it does if a name was taken meanwhile.
    pub(in crate::store) async fn write(self, db: &mut Db) -> Result<()> {
        let mut ids = Vec::new();
        for change in self.changes {
            let stored = |planned: GuildId| ids[planned.0 as usize];
            let change = match change {
                GuildChange::Ally(leader, guild) => GuildChange::Ally(stored(leader), stored(guild)),
                GuildChange::BeginRivalry(one, other) => {
                    GuildChange::BeginRivalry(stored(one), stored(other))
                }
                other => other,
            };
            let answer = change_as_admin(db, change).await?;
            ids.push(answer.map_err(|refusal| anyhow!("a guild cannot be written: {refusal:?}"))?);
        }
        Ok(())
    }
}

/// Returns the names of all guilds, in lower case.
pub(in crate::store) async fn taken_names(db: &mut Db) -> sqlx::Result<HashSet<String>> {
    let rows = query("SELECT name_in_lower_case FROM guilds").fetch_all(db).await?;
    rows.iter().map(|row| row.text("name_in_lower_case")).collect()
}

/// Turns the memberships that an earlier release's import has kept into guilds. One that cannot be read stays where it is.
pub(in crate::store) async fn adopt_leftovers(db: &mut Db) -> Result<()> {
    let kept = query(
        "SELECT import_leftovers.id, characters.id AS member, json FROM import_leftovers
         JOIN characters ON characters.id = character_id JOIN accounts ON accounts.id = characters.account
         WHERE topic = 'guild' AND (banned = 0 OR banned_until IS NOT NULL)
             AND characters.id NOT IN (SELECT character_id FROM guild_members)
         ORDER BY import_leftovers.id",
    );
    let mut guilds = OldGuilds::default();
    for row in kept.fetch_all(db).await? {
        let Ok(membership) = serde_json::from_str(&row.text("json")?) else { continue };
        guilds.add(CharacterId(row.number("member")?), membership);
        query("DELETE FROM import_leftovers WHERE id = $1").bind(row.value("id")?).execute(db).await?;
    }
    let plan = guilds.plan(taken_names(db).await?);
    for (topic, words) in &plan.remarks {
        tracing::warn!("an imported {topic}: {}", words.escape_debug());
    }
    plan.write(db).await
}
