//! The languages that accounts have chosen, in the game or on the site.

use devias_world::{AccountId, Language};

use super::Store;
use super::sql::{Db, Row, query};

/// Reads the column `language`.
pub(super) fn in_row(row: &Row) -> sqlx::Result<Option<Language>> {
    Ok(row.optional_text("language")?.and_then(|code| Language::new(&code)))
}

pub(super) async fn load(db: &mut Db, account: AccountId) -> sqlx::Result<Option<Language>> {
    in_row(&query("SELECT language FROM accounts WHERE id = $1").bind(account.0).fetch_one(db).await?)
}

pub(super) async fn write(db: &mut Db, account: AccountId, language: Language) -> sqlx::Result<()> {
    let set = query("UPDATE accounts SET language = $2 WHERE id = $1");
    set.bind(account.0).bind(language.as_str()).execute(db).await.map(drop)
}

impl Store {
    /// Sets the account's language. A channel that holds the account hears of it with its next news.
    pub async fn set_language(&mut self, account: AccountId, language: Language) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        write(&mut db, account, language).await?;
        db.commit().await
    }
}
