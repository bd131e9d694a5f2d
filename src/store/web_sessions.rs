//! Who is signed in to the site. Only hashes of the tokens are kept.

use devias_world::AccountId;
use jiff::Timestamp;

use super::{Account, Store, accounts};

/// A further sign-in ends the oldest.
const PER_ACCOUNT: i64 = 10;

impl Store {
    pub async fn begin_web_session(
        &mut self,
        token_hash: &str,
        account: AccountId,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let mut transaction = self.write().await?;
        let trim = sqlx::query(
            "DELETE FROM web_sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM web_sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)",
        );
        trim.bind(account.0).bind(PER_ACCOUNT - 1).execute(&mut *transaction).await?;
        let insert =
            sqlx::query("INSERT INTO web_sessions (token_hash, account, expires) VALUES ($1, $2, $3)");
        insert.bind(token_hash).bind(account.0).bind(expires.as_second()).execute(&mut *transaction).await?;
        transaction.commit().await
    }

    /// `None` if it has ended or its account is banned.
    pub async fn web_session(&mut self, token_hash: &str, now: Timestamp) -> sqlx::Result<Option<Account>> {
        let query = sqlx::query(
            "SELECT accounts.* FROM web_sessions JOIN accounts ON id = account
             WHERE token_hash = $1 AND expires > $2 AND NOT banned",
        );
        let row = query.bind(token_hash).bind(now.as_second()).fetch_optional(&mut self.db).await?;
        row.as_ref().map(accounts::account).transpose()
    }

    pub async fn end_web_session(&mut self, token_hash: &str) -> sqlx::Result<()> {
        sqlx::query("DELETE FROM web_sessions WHERE token_hash = $1")
            .bind(token_hash)
            .execute(&mut self.db)
            .await
            .map(drop)
    }
}
