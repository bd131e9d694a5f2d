//! The log of what admins and game masters have done. A line is written in the transaction of its action.

use devias_world::host::AdminAction;
use jiff::{SignedDuration, Timestamp};

use super::sql::{Db, Row, containing, damaged, query};
use super::{Store, Transaction};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(366 * 24);

/// One line of the log.
#[derive(Debug, Clone)]
pub struct LoggedAction {
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
}

pub(super) async fn write(db: &mut Db, actions: &[AdminAction]) -> sqlx::Result<()> {
    if actions.is_empty() {
        return Ok(());
    }
    let now = Timestamp::now();
    query("DELETE FROM admin_actions WHERE at < $1")
        .bind((now - KEPT_FOR).as_microsecond())
        .execute(db)
        .await?;
    // A microsecond apart, which keeps them in order.
    let row = |(at, line): (i64, &AdminAction)| {
        vec![at.into(), line.actor.as_str().into(), line.action.as_str().into(), line.key.as_deref().into()]
    };
    let rows = (now.as_microsecond()..).zip(actions).map(row).collect();
    db.insert_rows("INSERT INTO admin_actions (at, actor, action, key)", rows, "ON CONFLICT (key) DO NOTHING")
        .await
}

impl Transaction<'_> {
    /// Commits what was done together with its line in the log.
    pub(super) async fn commit_as(mut self, action: &AdminAction) -> sqlx::Result<()> {
        write(&mut self, std::slice::from_ref(action)).await?;
        self.commit().await?;
        action.trace();
        Ok(())
    }
}

impl Store {
    /// Returns all lines from before an instant, the latest first.
    #[cfg(test)]
    pub async fn admin_actions(&mut self, before: Timestamp, count: u16) -> sqlx::Result<Vec<LoggedAction>> {
        self.find_admin_actions("", "", before, count).await
    }

    /// Whether a line with this key has been saved.
    pub async fn has_admin_action(&mut self, key: &str) -> sqlx::Result<bool> {
        Ok(!self.fetch(query("SELECT at FROM admin_actions WHERE key = $1").bind(key)).await?.is_empty())
    }

    /// Returns lines from before an instant, the latest first. Unless they are empty, `actor` is the whole name of who
    /// acted, and `letters` are in the line. Letter case does not count.
    pub async fn find_admin_actions(
        &mut self,
        actor: &str,
        letters: &str,
        before: Timestamp,
        count: u16,
    ) -> sqlx::Result<Vec<LoggedAction>> {
        let latest = query(
            "SELECT * FROM admin_actions
             WHERE ($1 = '' OR lower(actor) = lower($1)) AND lower(action) LIKE lower($2) ESCAPE '!' AND at < $3
             ORDER BY at DESC LIMIT $4",
        );
        let latest = latest.bind(actor).bind(containing(letters).as_str());
        let read = |row: &Row| {
            let at = Timestamp::from_microsecond(row.number("at")?).map_err(|_| damaged("at"))?;
            Ok(LoggedAction { at, actor: row.text("actor")?, action: row.text("action")? })
        };
        self.fetch(latest.bind(before.as_microsecond()).bind(i64::from(count)))
            .await?
            .iter()
            .map(read)
            .collect()
    }
}
