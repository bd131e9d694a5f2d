//! Password hashes (Argon2id with the crate's defaults: 19 MiB, two passes).

use anyhow::{Context, Result, ensure};
use argon2::password_hash::phc::Output;
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, PasswordHasher, Version};
use devias_protocol::Password;
use rand::seq::IndexedRandom;

/// A password that every client can type.
pub fn parse(text: &str) -> Result<Password> {
    ensure!(!text.is_empty(), "the password is empty");
    ensure!(
        text.bytes().all(|byte| (b' '..=b'~').contains(&byte)),
        "game clients can only send ASCII passwords"
    );
    Password::new(text)
        .with_context(|| format!("game clients cannot send more than {} characters", Password::MAX))
}

/// Ten characters, since some clients' boxes take no more, and none that look alike.
pub fn generate() -> String {
    const ALPHABET: &[u8] = b"abcdefghijkmnpqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ23456789";
    (0..10).filter_map(|_| ALPHABET.choose(&mut rand::rng())).map(|byte| char::from(*byte)).collect()
}

pub fn hash(password: &Password) -> Result<String> {
    Ok(Argon2::default().hash_password(password.as_bytes())?.to_string())
}

/// For throw-away accounts. A hash names its own cost, so this one is checked like any other.
pub fn hash_cheaply(password: &Password) -> Result<String> {
    let cheapest = Params::new(Params::MIN_M_COST, Params::MIN_T_COST, 1, None)?;
    Ok(Argon2::from(cheapest).hash_password(password.as_bytes())?.to_string())
}

/// Checks passwords in memory that it keeps from one to the next; a fresh buffer for each would bloat the heap.
#[derive(Default)]
pub struct Verifier {
    memory: Vec<Block>,
}

impl Verifier {
    /// An allocation of this many blocks is always mapped apart, and so goes back to the system when it is freed.
    const MAPPED_APART: usize = 33 * 1024;

    pub fn matches(&mut self, password: &Password, stored: &str) -> Result<bool> {
        let stored = PasswordHash::new(stored)?;
        let (salt, expected) = stored.salt.zip(stored.hash).context("the hash is incomplete")?;
        let version = stored.version.map(Version::try_from).transpose()?.unwrap_or_default();
        let argon =
            Argon2::new(Algorithm::try_from(stored.algorithm.as_str())?, version, Params::try_from(&stored)?);
        if self.memory.is_empty() {
            self.memory.reserve(Self::MAPPED_APART);
        }
        self.memory.resize(argon.params().block_count(), Block::default());
        let mut found = vec![0; expected.len()];
        argon.hash_password_into_with_memory(password.as_bytes(), &salt, &mut found, &mut self.memory)?;
        // `Output` compares in constant time.
        Ok(Output::new(&found)? == expected)
    }
}
