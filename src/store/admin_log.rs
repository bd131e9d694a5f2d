//! The log of what admins and game masters have done.

use jiff::{SignedDuration, Timestamp};

use super::Store;
use super::sql::{Row, damaged, query};

const KEPT_FOR: SignedDuration = SignedDuration::from_hours(366 * 24);
const LONGEST: usize = 300;

#[derive(Debug, Clone)]
pub struct AdminAction {
    pub at: Timestamp,
    pub actor: String,
    pub action: String,
}

impl AdminAction {
    /// Also writes it to the server's log.
    pub fn now(actor: impl ToString, action: impl AsRef<str>) -> AdminAction {
        let action: String =
            action.as_ref().chars().take(LONGEST).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let actor = actor.to_string();
        tracing::info!(actor, "{actor} did this: {action}");
        AdminAction { at: Timestamp::now(), actor, action }
    }
}

impl Store {
    pub async fn note(&mut self, AdminAction { at, actor, action }: &AdminAction) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        query("DELETE FROM admin_actions WHERE at < $1")
            .bind((*at - KEPT_FOR).as_microsecond())
            .execute(&mut db)
            .await?;
        let insert = query("INSERT INTO admin_actions (at, actor, action) VALUES ($1, $2, $3)");
        insert.bind(at.as_microsecond()).bind_all([actor.as_str(), action]).execute(&mut db).await?;
        db.commit().await
    }

    /// The latest first.
    pub async fn admin_actions(&mut self, before: Timestamp, count: u16) -> sqlx::Result<Vec<AdminAction>> {
        let latest = query("SELECT * FROM admin_actions WHERE at < $1 ORDER BY at DESC LIMIT $2");
        let read = |row: &Row| {
            let at = Timestamp::from_microsecond(row.number("at")?).map_err(|_| damaged("at"))?;
            Ok(AdminAction { at, actor: row.text("actor")?, action: row.text("action")? })
        };
        self.fetch(latest.bind(before.as_microsecond()).bind(i64::from(count)))
            .await?
            .iter()
            .map(read)
            .collect()
    }
}
