//! Who is signed in to the site. Only hashes of the tokens are kept.

use devias_world::AccountId;
use devias_world::host::Credentials;
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::sql::{Row, damaged, query};
use super::{Account, Store, accounts, leases};

/// A further sign-in ends the oldest.
const PER_ACCOUNT: i64 = 10;
const PASS_LASTS_MS: i64 = 5000;

/// When and from where a session began, so that its owner can recognise it.
pub struct SessionOrigin {
    pub began: Timestamp,
    /// Words such as "Firefox on Android".
    pub device: String,
    pub address: String,
}

/// A session that still holds.
pub struct WebSession {
    pub token_hash: String,
    /// It is `None` for a session from release 0.1.0.
    pub origin: Option<SessionOrigin>,
}

fn web_session(row: &Row) -> sqlx::Result<WebSession> {
    let origin = match row.optional_number("began")? {
        Some(began) => Some(SessionOrigin {
            began: Timestamp::from_second(began).map_err(|_| damaged("began"))?,
            device: row.text("device")?,
            address: row.text("address")?,
        }),
        None => None,
    };
    Ok(WebSession { token_hash: row.text("token_hash")?, origin })
}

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
        origin: &SessionOrigin,
        expires: Timestamp,
    ) -> sqlx::Result<()> {
        let mut transaction = self.write().await?;
        let trim = query(
            "DELETE FROM web_sessions WHERE account = $1 AND token_hash NOT IN
             (SELECT token_hash FROM web_sessions WHERE account = $1 ORDER BY expires DESC LIMIT $2)",
        );
        trim.bind(account.0).bind(PER_ACCOUNT - 1).execute(&mut transaction).await?;
        let insert = query(
            "INSERT INTO web_sessions (token_hash, device, address, account, generation, began, expires)
             VALUES ($1, $2, $3, $4, $5, $6, $7)",
        );
        insert
            .bind_all([token_hash, &origin.device, &origin.address])
            .bind_all([account.0, generation.0, origin.began.as_second(), expires.as_second()])
            .execute(&mut transaction)
            .await?;
        transaction.commit().await
    }

    /// `None` if it has ended, as it does with a new password or a ban.
    pub async fn web_session(&mut self, token_hash: &str, now: Timestamp) -> sqlx::Result<Option<Account>> {
        let signed_in = query(
            "SELECT accounts.* FROM web_sessions JOIN accounts ON id = account AND accounts.generation = web_sessions.generation
             WHERE token_hash = $1 AND expires > $2",
        );
        let found = self.fetch(signed_in.bind(token_hash).bind(now.as_second())).await?;
        Ok(found.first().map(accounts::account).transpose()?.filter(|account| !account.banned))
    }

    pub async fn end_web_session(&mut self, token_hash: &str) -> sqlx::Result<()> {
        self.change(query("DELETE FROM web_sessions WHERE token_hash = $1").bind(token_hash)).await.map(drop)
    }

    /// Returns the account's sessions that still hold, the newest first.
    pub async fn web_sessions_of(
        &mut self,
        account: &Account,
        now: Timestamp,
    ) -> sqlx::Result<Vec<WebSession>> {
        let own = query(
            "SELECT * FROM web_sessions WHERE account = $1 AND generation = $2 AND expires > $3
             ORDER BY coalesce(began, 0) DESC, token_hash",
        );
        let own = own.bind_all([account.id.0, account.generation.0, now.as_second()]);
        self.fetch(own).await?.iter().map(web_session).collect()
    }

    /// Ends a session, but only if it is this account's.
    pub async fn end_own_web_session(&mut self, account: AccountId, token_hash: &str) -> sqlx::Result<()> {
        let end = query("DELETE FROM web_sessions WHERE account = $1 AND token_hash = $2");
        self.change(end.bind(account.0).bind(token_hash)).await.map(drop)
    }

    /// Ends all of the account's sessions but one.
    pub async fn end_other_web_sessions(&mut self, account: AccountId, kept_hash: &str) -> sqlx::Result<()> {
        let end = query("DELETE FROM web_sessions WHERE account = $1 AND token_hash <> $2");
        self.change(end.bind(account.0).bind(kept_hash)).await.map(drop)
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
        let current = query("SELECT * FROM accounts WHERE id = $1 AND generation = $2");
        let current =
            self.fetch(current.bind(used.value("account")?).bind(used.value("generation")?)).await?;
        let current = current.first().map(accounts::account).transpose()?;
        Ok(current.filter(|account| !account.banned).map(|account| account.credentials()))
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
