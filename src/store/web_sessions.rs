//! Who is signed in to the site. Only hashes of the tokens are kept.

use devias_world::host::Credentials;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::sql::query;
use super::{Account, Store, accounts, leases};

/// A further sign-in ends the oldest.
const PER_ACCOUNT: i64 = 10;
const PASS_LASTS_MS: i64 = 5000;

/// Letter case, spaces and hyphens do not count.
fn hash_of(code: &str) -> String {
    let code: String = code.to_ascii_uppercase().chars().filter(char::is_ascii_alphanumeric).collect();
    hex::encode(Sha256::digest(code))
}

impl Store {
    pub async fn begin_web_session(
        &mut self,
        token_hash: &str,
        Credentials { account, generation, .. }: Credentials,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let mut transaction = self.write().await?;
        let trim = query(
            "DELETE FROM web_sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM web_sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)",
        );
        trim.bind(account.0).bind(PER_ACCOUNT - 1).execute(&mut transaction).await?;
        let insert = query(
            "INSERT INTO web_sessions (token_hash, account, generation, expires) VALUES ($1, $2, $3, $4)",
        );
        insert
            .bind(token_hash)
            .bind_all([account.0, generation.0, expires.as_second()])
            .execute(&mut transaction)
            .await?;
        transaction.commit().await
    }

    /// `None` if it has ended, as it does with a new password or a ban.
    pub async fn web_session(&mut self, token_hash: &str, now: Timestamp) -> sqlx::Result<Option<Account>> {
        let signed_in = query(
            "SELECT accounts.* FROM web_sessions JOIN accounts ON id = account AND accounts.generation = web_sessions.generation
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
        Credentials { account, generation, .. }: Credentials,
        code: &str,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let add = query(
            "INSERT INTO sign_in_codes (code_hash, account, generation, expires) VALUES ($1, $2, $3, $4)
             ON CONFLICT (account) DO UPDATE SET code_hash = $1, generation = $3, expires = $4",
        );
        let add = add.bind(hash_of(code).as_str()).bind_all([account.0, generation.0, expires.as_second()]);
        self.change(add).await.map(drop)
    }

    /// `None` if the code is wrong, used, too old, or from before a new password or a ban.
    pub async fn use_sign_in_code(
        &mut self,
        code: &str,
        now: Timestamp,
    ) -> sqlx::Result<Option<Credentials>> {
        let take = query(
            "DELETE FROM sign_in_codes WHERE code_hash = $1 AND expires > $2 RETURNING account, generation",
        );
        let used = self.change(take.bind(hash_of(code).as_str()).bind(now.as_second())).await?;
        let Some(used) = used.first() else { return Ok(None) };
        let current = query("SELECT * FROM accounts WHERE id = $1 AND generation = $2 AND banned = 0");
        let current =
            self.fetch(current.bind(used.value("account")?).bind(used.value("generation")?)).await?;
        Ok(current.first().map(accounts::account).transpose()?.map(|account| account.credentials()))
    }

    /// Lets one request stand for the session, for a few seconds.
    pub async fn add_relay_pass(&mut self, request_hash: &str, token_hash: &str) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        let now = leases::clock(&mut db).await?;
        query("DELETE FROM relay_passes WHERE expires < $1").bind(now).execute(&mut db).await?;
        let add = query("INSERT INTO relay_passes (request_hash, token_hash, expires) VALUES ($1, $2, $3)");
        add.bind_all([request_hash, token_hash]).bind(now + PASS_LASTS_MS).execute(&mut db).await?;
        db.commit().await
    }

    /// Returns the hash of the session's token, once.
    pub async fn use_relay_pass(&mut self, request_hash: &str) -> sqlx::Result<Option<String>> {
        let mut db = self.write().await?;
        let take =
            query("DELETE FROM relay_passes WHERE request_hash = $1 AND expires >= $2 RETURNING token_hash");
        let used =
            take.bind(request_hash).bind(leases::clock(&mut db).await?).fetch_optional(&mut db).await?;
        db.commit().await?;
        used.map(|row| row.text("token_hash")).transpose()
    }
}
