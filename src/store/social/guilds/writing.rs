//! Writing the rows that a decision has changed.

use devias_protocol::GuildId;
use devias_world::guilds::{Guild, GuildMember, Guilds};
use devias_world::host::GuildUpdate;

use crate::store::sql::{Db, Value, query};

/// A table that ties a guild to another one.
struct Tie {
    table: &'static str,
    column: &'static str,
    of: fn(&Guild) -> Option<GuildId>,
}

const TIES: [Tie; 2] = [
    Tie { table: "guild_allies", column: "leader", of: |guild| guild.alliance },
    Tie { table: "guild_rivals", column: "rival", of: |guild| guild.rival },
];

/// Returns the members of `guild` whose rows are not the same in `other`.
fn members_only_in<'g>(guild: &'g Guild, other: Option<&Guild>) -> Vec<&'g GuildMember> {
    guild.members.iter().filter(|member| other.is_none_or(|other| !other.members.contains(member))).collect()
}

/// Makes the rows of `before` into those of `update`. Old rows go before new ones come, so that no constraint is broken
/// on the way.
pub(super) async fn write(db: &mut Db, before: &Guilds, update: &GuildUpdate) -> sqlx::Result<()> {
    for (id, new) in update {
        if let Some(old) = before.get(*id) {
            remove_outdated_rows(db, old, new.as_ref()).await?;
        }
    }
    for (id, new) in update {
        match new {
            Some(new) => write_guild(db, before.get(*id), new).await?,
            None => _ = query("DELETE FROM guilds WHERE id = $1").bind(id.0).execute(db).await?,
        }
    }
    Ok(())
}

async fn remove_outdated_rows(db: &mut Db, old: &Guild, new: Option<&Guild>) -> sqlx::Result<()> {
    if new.is_none() {
        query("DELETE FROM guild_members WHERE guild = $1").bind(old.id.0).execute(db).await?;
    } else {
        for member in members_only_in(old, new) {
            query("DELETE FROM guild_members WHERE character_id = $1")
                .bind(member.character.0)
                .execute(db)
                .await?;
        }
    }
    for Tie { table, of, .. } in TIES {
        if of(old) != new.and_then(of) {
            query(format!("DELETE FROM {table} WHERE guild = $1")).bind(old.id.0).execute(db).await?;
        }
    }
    Ok(())
}

async fn write_guild(db: &mut Db, old: Option<&Guild>, new: &Guild) -> sqlx::Result<()> {
    if old.is_none() {
        query("UPDATE guild_counter SET last_guild = $1").bind(new.id.0).execute(db).await?;
    }
    let write = query(
        "INSERT INTO guilds (id, name, name_in_lower_case, notice, emblem, score, founded_at)
         VALUES ($1, $2, $3, $4, $5, $6, $7)
         ON CONFLICT (id) DO UPDATE SET name = excluded.name, name_in_lower_case = excluded.name_in_lower_case,
             notice = excluded.notice, emblem = excluded.emblem, score = excluded.score",
    );
    write
        .bind(new.id.0)
        .bind_all([new.name.as_str(), new.name.lowercase().as_str(), &new.notice])
        .bind(Value::Bytes(new.emblem.0.to_vec()))
        .bind(new.score)
        .bind(new.founded.as_second())
        .execute(db)
        .await?;
    let row = |member: &GuildMember| {
        let joined = member.joined.as_second();
        vec![member.character.0.into(), new.id.0.into(), member.rank.as_str().into(), joined.into()]
    };
    let rows = members_only_in(new, old).into_iter().map(row).collect();
    db.insert_rows("INSERT INTO guild_members (character_id, guild, rank, joined_at)", rows, "").await?;
    for Tie { table, column, of } in TIES {
        if let Some(other) = of(new).filter(|_| of(new) != old.and_then(of)) {
            let insert = query(format!("INSERT INTO {table} (guild, {column}) VALUES ($1, $2)"));
            insert.bind_all([new.id.0, other.0]).execute(db).await?;
        }
    }
    Ok(())
}
