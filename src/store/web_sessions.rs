//! Who is signed in to the site. Only hashes of the tokens are kept.

use devias_world::AccountId;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::sql::query;
use super::{Account, Store, accounts};

/// A further sign-in ends the oldest.
const PER_ACCOUNT: i64 = 10;

/// Letter case, spaces and hyphens do not count.
fn hash_of(code: &str) -> String {
    let code: String = code.to_ascii_uppercase().chars().filter(char::is_ascii_alphanumeric).collect();
    hex::encode(Sha256::digest(code))
}

impl Store {
    pub async fn begin_web_session(
        &mut self,
        token_hash: &str,
        account: AccountId,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let mut transaction = self.write().await?;
        let trim = query(
            "DELETE FROM web_sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM web_sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)",
        );
        trim.bind(account.0).bind(PER_ACCOUNT - 1).execute(&mut transaction).await?;
        let insert = query("INSERT INTO web_sessions (token_hash, account, expires) VALUES ($1, $2, $3)");
        insert.bind(token_hash).bind(account.0).bind(expires.as_second()).execute(&mut transaction).await?;
        transaction.commit().await
    }

    /// `None` if it has ended or its account is banned.
    pub async fn web_session(&mut self, token_hash: &str, now: Timestamp) -> sqlx::Result<Option<Account>> {
        let signed_in = query(
            "SELECT accounts.* FROM web_sessions JOIN accounts ON id = account
             WHERE token_hash = $1 AND expires > $2 AND banned = 0",
        );
        self.fetch(signed_in.bind(token_hash).bind(now.as_second()))
            .await?
            .first()
            .map(accounts::account)
            .transpose()
    }

    pub async fn end_web_session(&mut self, token_hash: &str) -> sqlx::Result<()> {
        self.change(query("DELETE FROM web_sessions WHERE token_hash = $1").bind(token_hash)).await.map(drop)
    }

    /// In place of the account's earlier one.
    pub async fn add_sign_in_code(
        &mut self,
        account: AccountId,
        code: &str,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let add = query(
            "INSERT INTO sign_in_codes (account, code_hash, expires) VALUES ($1, $2, $3)
             ON CONFLICT (account) DO UPDATE SET code_hash = $2, expires = $3",
        );
        self.change(add.bind(account.0).bind(hash_of(code).as_str()).bind(expires.as_second()))
            .await
            .map(drop)
    }

    pub async fn use_sign_in_code(&mut self, code: &str, now: Timestamp) -> sqlx::Result<Option<AccountId>> {
        let take = query("DELETE FROM sign_in_codes WHERE code_hash = $1 AND expires > $2 RETURNING account");
        let used = self.change(take.bind(hash_of(code).as_str()).bind(now.as_second())).await?;
        used.first().map(|row| row.number("account").map(AccountId)).transpose()
    }
}
