//! The tokens of the API. Only their hashes are kept.

use std::collections::BTreeSet;

use devias_world::host::AdminAction;
use devias_world::seed::{Complaint, quoted};
use jiff::Timestamp;
use sha2::{Digest, Sha256};

use super::Store;
use super::sql::{Row, damaged, query};

/// It lets people and secret scanners recognise a token.
const PREFIX: &str = "devias_";
const LONGEST_NAME: usize = 32;

/// One kind of thing that a token may do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Scope {
    pub name: &'static str,
    /// What it allows, as part of a sentence.
    pub allows: &'static str,
}

impl Scope {
    pub const ALL: [Scope; 11] = [
        Scope {
            name: "read",
            allows: "look at accounts, characters, guilds, stores, who is online and events",
        },
        Scope {
            name: "accounts",
            allows: "create accounts, set players' passwords, and clear their vaults' PINs",
        },
        Scope { name: "logins", allows: "check passwords" },
        Scope { name: "deliveries", allows: "give items, Zen, Cookies, VIP time and extensions" },
        Scope { name: "bans", allows: "ban accounts, and lift bans" },
        Scope { name: "letters", allows: "read players' private letters, and remove them" },
        Scope { name: "stores", allows: "close personal stores" },
        Scope { name: "hunters", allows: "end offline hunts" },
        Scope { name: "guilds", allows: "disband, rename and change guilds" },
        Scope { name: "notices", allows: "show notices to all players" },
        Scope { name: "events", allows: "start, stop, close and reopen events" },
    ];

    /// Finds a scope by its name.
    pub fn parse(text: &str) -> Result<Scope, Complaint> {
        Scope::ALL.into_iter().find(|scope| scope.name == text).ok_or_else(|| {
            let names = Scope::ALL.map(|scope| scope.name);
            Complaint::unknown("scope", text, names.into_iter(), &format!("use {}", names.join(", ")))
        })
    }
}

/// What is known of a token, which is everything but its secret.
#[derive(Debug, Clone)]
pub struct ApiToken {
    pub name: String,
    /// The names of its scopes, with spaces between.
    pub scopes: String,
    pub created: Timestamp,
    pub last_used: Option<Timestamp>,
    pub revoked: Option<Timestamp>,
}

impl ApiToken {
    /// Returns whether the token has the scope of this name.
    pub fn has_scope(&self, name: &str) -> bool {
        self.scopes.split(' ').any(|own| own == name)
    }

    /// Returns the name under which the admins' log shows what the token does.
    pub fn actor(&self) -> String {
        format!("(token {})", self.name)
    }
}

/// The secret is 256 random bits, so a fast hash is enough.
fn hash_of(secret: &str) -> String {
    hex::encode(Sha256::digest(secret))
}

fn token(row: &Row) -> sqlx::Result<ApiToken> {
    let time = |column: &str| {
        let second = row.optional_number(column)?;
        second.map(Timestamp::from_second).transpose().map_err(|_| damaged(column))
    };
    Ok(ApiToken {
        name: row.text("name")?,
        scopes: row.text("scopes")?,
        created: time("created")?.ok_or_else(|| damaged("created"))?,
        last_used: time("last_used")?,
        revoked: time("revoked")?,
    })
}

fn parse_name(text: &str) -> Result<String, Complaint> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if is_plain && (1..=LONGEST_NAME).contains(&text.len()) {
        return Ok(text.to_ascii_lowercase());
    }
    Err(Complaint::new(
        format!("{} cannot be a token's name", quoted(text)),
        format!("use 1 to {LONGEST_NAME} letters, digits, hyphens, dots or underscores"),
    ))
}

impl Store {
    /// Makes a token, logs that under `actor`, and returns its secret, which cannot be found out later.
    pub async fn create_token(
        &mut self,
        name: &str,
        scopes: &[Scope],
        actor: &str,
    ) -> sqlx::Result<Result<String, Complaint>> {
        let name = match parse_name(name) {
            Ok(name) => name,
            Err(complaint) => return Ok(Err(complaint)),
        };
        if scopes.is_empty() {
            return Ok(Err(Complaint::new("the token could do nothing", "choose at least one scope")));
        }
        let scopes = Vec::from_iter(BTreeSet::from_iter(scopes.iter().map(|scope| scope.name))).join(" ");
        let secret = format!("{PREFIX}{}", hex::encode(rand::random::<[u8; 32]>()));
        let mut db = self.write().await?;
        let insert = query(
            "INSERT INTO api_tokens (token_hash, name, scopes, created) VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING",
        );
        let insert = insert.bind_all([hash_of(&secret).as_str(), &name, &scopes]);
        if insert.bind(Timestamp::now().as_second()).execute(&mut db).await? == 0 {
            db.roll_back().await?;
            let problem = format!("there already is a token called {name}");
            return Ok(Err(Complaint::new(problem, "revoke it first, or choose another name")));
        }
        let line =
            AdminAction::new(actor, format!("Created the API token {name}, with the scopes: {scopes}."));
        db.commit_as(&line).await?;
        Ok(Ok(secret))
    }

    /// Revokes the token of this name, and logs that under `actor`. Returns false if no such token is in force.
    pub async fn revoke_token(&mut self, name: &str, actor: &str) -> sqlx::Result<bool> {
        let name = name.to_ascii_lowercase();
        let mut db = self.write().await?;
        let revoke = query("UPDATE api_tokens SET revoked = $1 WHERE name = $2 AND revoked IS NULL");
        if revoke.bind(Timestamp::now().as_second()).bind(name.as_str()).execute(&mut db).await? == 0 {
            return db.roll_back().await.map(|()| false);
        }
        db.commit_as(&AdminAction::new(actor, format!("Revoked the API token {name}."))).await?;
        Ok(true)
    }

    /// Returns all tokens: those in force by name, and then the revoked ones.
    pub async fn tokens(&mut self) -> sqlx::Result<Vec<ApiToken>> {
        let all = query("SELECT * FROM api_tokens ORDER BY revoked IS NOT NULL, name, created");
        self.fetch(all).await?.iter().map(token).collect()
    }

    /// Returns the token that has this secret, even if it is revoked.
    pub async fn token_with(&mut self, secret: &str) -> sqlx::Result<Option<ApiToken>> {
        let with_hash =
            query("SELECT * FROM api_tokens WHERE token_hash = $1").bind(hash_of(secret).as_str());
        self.fetch(with_hash).await?.first().map(token).transpose()
    }

    /// Writes down when the token of this name was last used.
    pub async fn note_token_use(&mut self, name: &str, now: Timestamp) -> sqlx::Result<()> {
        let note = query("UPDATE api_tokens SET last_used = $1 WHERE name = $2 AND revoked IS NULL");
        self.change(note.bind(now.as_second()).bind(name)).await.map(drop)
    }
}
