//! Friendships and the requests for them. Whoever calls these has the stream's turn.

use devias_protocol::Name;
use devias_world::CharacterId;
use devias_world::host::{AskingFacts, MessengerLimits, MessengerRefusal, SanctionKind};
use jiff::Timestamp;

use super::{Answer, Party, note_changes};
use crate::store::sanctions;
use crate::store::sql::{Db, query};

/// Returns the asker, unless it has been deleted or banned since it asked.
async fn asker_in_good_standing(db: &mut Db, id: CharacterId) -> sqlx::Result<Option<Party>> {
    let asker = query(
        "SELECT characters.id, account, level, banned, banned_until, banned_reason
         FROM characters JOIN accounts ON accounts.id = account WHERE characters.id = $1",
    );
    match asker.bind(id.0).fetch_optional(db).await? {
        Some(row) if sanctions::in_row(&row, SanctionKind::Ban)?.is_none() => Party::in_row(&row).map(Some),
        _ => Ok(None),
    }
}

/// Counts a character's friends and open requests.
pub(super) async fn count_listed(db: &mut Db, owner: CharacterId) -> sqlx::Result<usize> {
    let count = query(
        "SELECT (SELECT count(*) FROM friends WHERE character_id = $1)
              + (SELECT count(*) FROM friend_requests WHERE asker = $1) AS listed",
    );
    count.bind(owner.0).fetch_one(db).await?.number("listed")
}

async fn asking_facts(db: &mut Db, asker: Party, other: Party) -> sqlx::Result<AskingFacts> {
    let facts = query(
        "SELECT (SELECT count(*) FROM friends WHERE character_id = $1 AND friend = $2)
              + (SELECT count(*) FROM friend_requests WHERE asker = $1 AND asked = $2) AS is_listed,
            (SELECT count(*) FROM friend_requests WHERE asker = $2 AND asked = $1) AS is_mutual,
            (SELECT count(*) FROM friend_requests WHERE asked = $2) AS waiting,
            (SELECT count(*) FROM friend_requests JOIN characters ON id = asker WHERE asked = $2 AND account = $3)
              + (SELECT count(*) FROM failed_friend_requests WHERE account = $3 AND asked = $2) AS has_asked_before,
            (SELECT count(*) FROM failed_friend_requests WHERE account = $3) AS failed_recently",
    );
    let row = facts.bind_all([asker.id.0, other.id.0, asker.account.0]).fetch_one(db).await?;
    Ok(AskingFacts {
        lower_level: asker.level.min(other.level),
        is_listed: row.flag("is_listed")?,
        listed: count_listed(db, asker.id).await?,
        is_mutual: row.flag("is_mutual")?,
        waiting: row.number("waiting")?,
        has_asked_before: row.flag("has_asked_before")?,
        failed_recently: row.number("failed_recently")?,
    })
}

/// Stores a request. If the other character has asked too, the two become friends.
pub(super) async fn ask(
    db: &mut Db,
    asker: CharacterId,
    name: Name,
    limits: &MessengerLimits,
    now: Timestamp,
) -> sqlx::Result<Answer> {
    let Some((asker, other)) = asker_in_good_standing(db, asker).await?.zip(Party::named(db, name).await?)
    else {
        return Ok(Err(MessengerRefusal::NoSuchName));
    };
    if asker.id == other.id {
        return Ok(Err(MessengerRefusal::Oneself));
    }
    let over_before = now.as_second().saturating_sub_unsigned(limits.ask_again_after.as_secs());
    let forget = query("DELETE FROM failed_friend_requests WHERE account = $1 AND at <= $2");
    forget.bind_all([asker.account.0, over_before]).execute(db).await?;
    let facts = asking_facts(db, asker, other).await?;
    let answer = facts.check(limits);
    if answer.is_ok() && facts.is_mutual {
        accept(db, other.id, asker.id).await?;
    } else if answer.is_ok() {
        let insert = query("INSERT INTO friend_requests (asker, asked) VALUES ($1, $2)");
        insert.bind_all([asker.id.0, other.id.0]).execute(db).await?;
        note_changes(db, &[asker.id, other.id]).await?;
    }
    Ok(answer)
}

/// Returns whether there was such a request.
async fn remove_request(db: &mut Db, asker: CharacterId, asked: CharacterId) -> sqlx::Result<bool> {
    let remove = query("DELETE FROM friend_requests WHERE asker = $1 AND asked = $2");
    let was_open = remove.bind_all([asker.0, asked.0]).execute(db).await? == 1;
    if was_open {
        note_changes(db, &[asker, asked]).await?;
    }
    Ok(was_open)
}

async fn accept(db: &mut Db, asker: CharacterId, asked: CharacterId) -> sqlx::Result<()> {
    if remove_request(db, asker, asked).await? {
        // An import can bring a request in each direction.
        remove_request(db, asked, asker).await?;
        insert_friendship(db, asker, asked).await?;
    }
    Ok(())
}

pub(super) async fn insert_friendship(db: &mut Db, one: CharacterId, other: CharacterId) -> sqlx::Result<()> {
    let insert =
        query("INSERT INTO friends (character_id, friend) VALUES ($1, $2), ($2, $1) ON CONFLICT DO NOTHING");
    insert.bind_all([one.0, other.0]).execute(db).await.map(drop)
}

/// Accepts a request, unless the list of the one who accepts is full. The asker's list has kept a place.
pub(super) async fn accept_if_room(
    db: &mut Db,
    asker: CharacterId,
    asked: CharacterId,
    limits: &MessengerLimits,
) -> sqlx::Result<Answer> {
    if count_listed(db, asked).await? >= limits.friends.into() {
        return Ok(Err(MessengerRefusal::ListFull));
    }
    accept(db, asker, asked).await.map(Ok)
}

/// Ends a request that was declined or taken back, and notes when, so that it cannot be repeated at once.
pub(super) async fn close_request(
    db: &mut Db,
    asker: CharacterId,
    asked: CharacterId,
    now: Timestamp,
) -> sqlx::Result<()> {
    if remove_request(db, asker, asked).await? {
        let note = query(
            "INSERT INTO failed_friend_requests (account, asked, at)
             VALUES ((SELECT account FROM characters WHERE id = $1), $2, $3)
             ON CONFLICT (account, asked) DO UPDATE SET at = excluded.at",
        );
        note.bind_all([asker.0, asked.0, now.as_second()]).execute(db).await?;
    }
    Ok(())
}

/// Ends a friendship on both sides, or takes back the first character's request.
pub(super) async fn part(
    db: &mut Db,
    one: CharacterId,
    other: CharacterId,
    now: Timestamp,
) -> sqlx::Result<()> {
    let remove = query(
        "DELETE FROM friends WHERE character_id = $1 AND friend = $2 OR character_id = $2 AND friend = $1",
    );
    if remove.bind_all([one.0, other.0]).execute(db).await? > 0 {
        note_changes(db, &[one, other]).await?;
    }
    close_request(db, one, other, now).await
}

pub(super) async fn are_friends(db: &mut Db, one: CharacterId, other: CharacterId) -> sqlx::Result<bool> {
    let friends = query("SELECT friend FROM friends WHERE character_id = $1 AND friend = $2");
    Ok(friends.bind_all([one.0, other.0]).fetch_optional(db).await?.is_some())
}

/// Returns the characters whose messengers list this one, as a friend or in a request.
pub(super) async fn those_who_list(db: &mut Db, character: CharacterId) -> sqlx::Result<Vec<CharacterId>> {
    let others = query(
        "SELECT friend AS other FROM friends WHERE character_id = $1
         UNION ALL SELECT asked FROM friend_requests WHERE asker = $1
         UNION ALL SELECT asker FROM friend_requests WHERE asked = $1",
    );
    let rows = others.bind(character.0).fetch_all(db).await?;
    rows.iter().map(|row| row.number("other").map(CharacterId)).collect()
}
