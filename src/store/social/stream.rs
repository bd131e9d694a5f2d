//! The numbered stream of changes to guilds, friends and letters.
//!
//! It records only what has changed, and when last. A channel that is behind reads those subjects as they are now, so
//! catching up costs no more than their number, however long the gap was.

use devias_world::host::ChangeNumber;

use crate::store::sql::{Db, query};

/// A kind of subject, such as `"guild"`. The word is stored.
#[derive(Debug, Clone, Copy)]
pub(in crate::store) struct Kind(pub &'static str);

/// The changes that a channel has missed.
#[derive(Debug, Clone, Copy)]
pub(in crate::store) struct Missed {
    /// The last change that it has seen.
    pub after: ChangeNumber,
    pub up_to: ChangeNumber,
}

/// Waits until no other transaction is changing guilds, friends or letters, and keeps it so until this one ends. Call it
/// before reading anything that a change depends on, and before deleting or renaming a character.
pub(in crate::store) async fn take_turn(db: &mut Db) -> sqlx::Result<()> {
    query("UPDATE social_stream SET last_change = last_change").execute(db).await.map(drop)
}

/// Makes every channel read these subjects again, once the transaction commits.
pub(in crate::store) async fn note_changes(db: &mut Db, kind: Kind, subjects: &[i64]) -> sqlx::Result<()> {
    if subjects.is_empty() {
        return Ok(());
    }
    let next = query("UPDATE social_stream SET last_change = last_change + 1 RETURNING last_change");
    let number: i64 = next.fetch_one(db).await?.number("last_change")?;
    // PostgreSQL refuses a statement that changes one row twice.
    let distinct = std::collections::BTreeSet::from_iter(subjects.iter().copied());
    let rows = distinct.into_iter().map(|subject| vec![kind.0.into(), subject.into(), number.into()]);
    let replace = "ON CONFLICT (kind, subject) DO UPDATE SET last_change = excluded.last_change";
    db.insert_rows("INSERT INTO social_changes (kind, subject, last_change)", rows.collect(), replace).await
}

pub(super) async fn last_change(db: &mut Db) -> sqlx::Result<ChangeNumber> {
    let row = query("SELECT last_change FROM social_stream").fetch_one(db).await?;
    row.number("last_change").map(ChangeNumber)
}

/// Returns the subjects of this kind that have changed meanwhile, by their ids. Some may be gone.
pub(in crate::store) async fn changed(db: &mut Db, kind: Kind, missed: Missed) -> sqlx::Result<Vec<i64>> {
    // The kind is compared here and not by the database, which would then walk the primary key through all of that kind.
    let recent =
        query("SELECT kind, subject FROM social_changes WHERE last_change > $1 AND last_change <= $2");
    let mut subjects = Vec::new();
    for row in recent.bind(missed.after.0).bind(missed.up_to.0).fetch_all(db).await? {
        if row.text("kind")? == kind.0 {
            subjects.push(row.number("subject")?);
        }
    }
    subjects.sort_unstable();
    Ok(subjects)
}
