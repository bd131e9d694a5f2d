//! Guilds as the site, the console and the API list them.

use devias_protocol::{ClassId, GuildId, Name};
use devias_world::guilds::{Guild, GuildMember, Guilds};
use devias_world::host::GuildSubjects;
use jiff::Timestamp;

use super::reading;
use crate::store::Store;
use crate::store::sql::{Row, containing, query};

/// One line of a list of guilds.
pub struct ListedGuild {
    /// Its list of members is empty.
    pub guild: Guild,
    pub member_count: u16,
    pub master: Name,
    /// Like a character, a guild is in no ranking if its master is of the staff or is banned.
    pub is_ranked: bool,
}

/// A member with what its character has reached.
pub struct RosterLine {
    pub member: GuildMember,
    pub class: ClassId,
    pub level: u16,
}

fn listed(row: &Row) -> sqlx::Result<ListedGuild> {
    Ok(ListedGuild {
        guild: reading::guild_without_members(row)?,
        member_count: row.number("member_count")?,
        master: row.name("master")?,
        is_ranked: row.number::<i64>("is_ranked")? == 1,
    })
}

impl Store {
    /// Lists up to `count` guilds by name, beginning after the name `after`. Each has `letters` in its name, or a member
    /// of exactly that name.
    pub async fn find_guilds(
        &mut self,
        letters: &str,
        after: &str,
        count: u32,
    ) -> sqlx::Result<Vec<ListedGuild>> {
        let find = query(
            "SELECT guilds.*, leader, rival, characters.name AS master,
                 (SELECT count(*) FROM guild_members AS everyone WHERE everyone.guild = guilds.id) AS member_count,
                 CAST(CASE WHEN role = 'player' AND (banned = 0 OR banned_until <= $5) THEN 1 ELSE 0 END AS BIGINT)
                     AS is_ranked
             FROM guilds
             JOIN guild_members ON guild_members.guild = guilds.id AND rank = 'master'
             JOIN characters ON characters.id = character_id
             JOIN accounts ON accounts.id = account
             LEFT JOIN guild_allies ON guild_allies.guild = guilds.id
             LEFT JOIN guild_rivals ON guild_rivals.guild = guilds.id
             WHERE name_in_lower_case > $3 AND (name_in_lower_case LIKE $1 ESCAPE '!' OR guilds.id IN (
                 SELECT guild FROM characters JOIN guild_members ON character_id = id WHERE lower(name) = $2))
             ORDER BY name_in_lower_case LIMIT $4",
        );
        let letters = letters.to_ascii_lowercase();
        let find = find.bind_all([containing(&letters).as_str(), &letters, &after.to_ascii_lowercase()]);
        self.fetch(find.bind(count).bind(Timestamp::now().as_millisecond()))
            .await?
            .iter()
            .map(listed)
            .collect()
    }

    /// Returns a guild's members, the master first. The list is empty if there is no such guild.
    pub async fn roster(&mut self, guild: GuildId) -> sqlx::Result<Vec<RosterLine>> {
        let members = query(
            "SELECT guild_members.*, account, name, class, level FROM guild_members
             JOIN characters ON id = character_id WHERE guild = $1 ORDER BY joined_at, id",
        );
        let line = |row: &Row| {
            let class = ClassId(row.number("class")?);
            Ok(RosterLine { member: reading::member(row)?, class, level: row.number("level")? })
        };
        let mut roster =
            self.fetch(members.bind(guild.0)).await?.iter().map(line).collect::<sqlx::Result<Vec<_>>>()?;
        roster.sort_by_key(|line| std::cmp::Reverse(line.member.rank));
        Ok(roster)
    }

    /// Works like [`guild_with_relations`](Self::guild_with_relations), for the guild with this id.
    pub async fn guild_numbered(&mut self, id: GuildId) -> sqlx::Result<Guilds> {
        self.some_guilds(GuildSubjects { guilds: vec![id], with_relations: true, ..GuildSubjects::default() })
            .await
    }
}
