//! Reading guilds from their rows.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{Emblem, GuildId, GuildRank};
use devias_world::guilds::{Guild, GuildMember, Guilds};
use devias_world::host::{GuildFacts, GuildSubjects};
use devias_world::{AccountId, CharacterId};
use jiff::Timestamp;

use crate::store::sql::{Db, Query, Row, damaged, query};

const GUILDS: &str = "SELECT guilds.*, leader, rival FROM guilds
    LEFT JOIN guild_allies ON guild_allies.guild = id LEFT JOIN guild_rivals ON guild_rivals.guild = id";
const MEMBERS: &str =
    "SELECT guild_members.*, account, name FROM guild_members JOIN characters ON id = character_id";

fn time(row: &Row, column: &str) -> sqlx::Result<Timestamp> {
    Timestamp::from_second(row.number(column)?).map_err(|_| damaged(column))
}

pub(super) fn guild_without_members(row: &Row) -> sqlx::Result<Guild> {
    Ok(Guild {
        id: GuildId(row.number("id")?),
        name: row.name("name")?,
        emblem: Emblem(row.bytes("emblem")?.try_into().map_err(|_| damaged("emblem"))?),
        notice: row.text("notice")?,
        score: row.number("score")?,
        founded: time(row, "founded_at")?,
        alliance: row.optional_number("leader")?.map(GuildId),
        rival: row.optional_number("rival")?.map(GuildId),
        members: Vec::new(),
    })
}

pub(super) fn member(row: &Row) -> sqlx::Result<GuildMember> {
    let rank = row.text("rank")?;
    Ok(GuildMember {
        character: CharacterId(row.number("character_id")?),
        account: AccountId(row.number("account")?),
        name: row.name("name")?,
        rank: GuildRank::ALL
            .into_iter()
            .find(|known| known.as_str() == rank)
            .ok_or_else(|| damaged("rank"))?,
        joined: time(row, "joined_at")?,
    })
}

async fn assemble(db: &mut Db, guilds: Query, members: Query) -> sqlx::Result<BTreeMap<GuildId, Guild>> {
    let mut all = BTreeMap::new();
    for row in guilds.fetch_all(db).await? {
        let guild = guild_without_members(&row)?;
        all.insert(guild.id, guild);
    }
    for row in members.fetch_all(db).await? {
        if let Some(guild) = all.get_mut(&GuildId(row.number("guild")?)) {
            guild.members.push(member(&row)?);
        }
    }
    for guild in all.values_mut() {
        guild.sort_members();
    }
    Ok(all)
}

pub(super) async fn load_all(db: &mut Db) -> sqlx::Result<BTreeMap<GuildId, Guild>> {
    assemble(db, query(GUILDS), query(MEMBERS)).await
}

pub(super) async fn load(db: &mut Db, id: GuildId) -> sqlx::Result<Option<Guild>> {
    let guild = query(format!("{GUILDS} WHERE id = $1")).bind(id.0);
    let members = query(format!("{MEMBERS} WHERE guild = $1")).bind(id.0);
    Ok(assemble(db, guild, members).await?.remove(&id))
}

/// Runs a query whose column `guild` holds guilds' ids.
async fn ids(db: &mut Db, query: Query) -> sqlx::Result<Vec<GuildId>> {
    query.fetch_all(db).await?.iter().map(|row| row.number("guild").map(GuildId)).collect()
}

pub(super) async fn guild_of(db: &mut Db, character: CharacterId) -> sqlx::Result<Option<GuildId>> {
    Ok(ids(db, query("SELECT guild FROM guild_members WHERE character_id = $1").bind(character.0))
        .await?
        .pop())
}

/// Adds the guilds of these ids that exist and are not in the set yet.
async fn load_into(db: &mut Db, guilds: &mut Guilds, ids: Vec<GuildId>) -> sqlx::Result<()> {
    for id in ids {
        if guilds.get(id).is_none()
            && let Some(guild) = load(db, id).await?
        {
            guilds.insert(guild);
        }
    }
    Ok(())
}

/// Reads the guilds that the rules need for one change, and no others.
pub(super) async fn load_subjects(db: &mut Db, subjects: &GuildSubjects) -> sqlx::Result<Guilds> {
    let mut named = subjects.guilds.clone();
    for character in &subjects.characters {
        named.extend(guild_of(db, *character).await?);
    }
    if let Some(name) = subjects.name {
        let called = query("SELECT id AS guild FROM guilds WHERE name_in_lower_case = $1");
        named.extend(ids(db, called.bind(name.lowercase().as_str())).await?);
    }
    let mut guilds = Guilds::default();
    load_into(db, &mut guilds, named).await?;
    if subjects.with_relations {
        let leaders: BTreeSet<_> = guilds.iter().filter_map(|guild| guild.alliance).collect();
        for leader in leaders {
            let allies =
                ids(db, query("SELECT guild FROM guild_allies WHERE leader = $1").bind(leader.0)).await?;
            load_into(db, &mut guilds, allies).await?;
        }
        let rivals = guilds.iter().filter_map(|guild| guild.rival).collect();
        load_into(db, &mut guilds, rivals).await?;
    }
    Ok(guilds)
}

/// Reads what the rules need to know of these characters and of their fellow members.
pub(super) async fn load_facts(
    db: &mut Db,
    guilds: &Guilds,
    characters: &[CharacterId],
    now: Timestamp,
) -> sqlx::Result<GuildFacts> {
    let counter = query("SELECT last_guild + 1 AS next FROM guild_counter").fetch_one(db).await?;
    let mut facts = GuildFacts { now, next_id: GuildId(counter.number("next")?), ..GuildFacts::default() };
    for character in characters {
        let available = query(
            "SELECT account, characters.name FROM characters JOIN accounts ON accounts.id = account
             WHERE characters.id = $1 AND (banned = 0 OR banned_until IS NOT NULL)",
        );
        if let Some(row) = available.bind(character.0).fetch_optional(db).await? {
            facts.characters.insert(*character, (AccountId(row.number("account")?), row.name("name")?));
        }
    }
    let theirs: BTreeSet<_> =
        characters.iter().filter_map(|id| guilds.of(*id)).map(|guild| guild.id).collect();
    for guild in theirs {
        let banned = query(
            "SELECT account FROM guild_members
             JOIN characters ON characters.id = character_id JOIN accounts ON accounts.id = account
             WHERE guild = $1 AND banned <> 0 AND (banned_until IS NULL OR banned_until > $2)",
        );
        // Bans end by the real time, also on a server that rehearses another date.
        for row in banned.bind(guild.0).bind(Timestamp::now().as_millisecond()).fetch_all(db).await? {
            facts.banned.insert(AccountId(row.number("account")?));
        }
    }
    Ok(facts)
}
