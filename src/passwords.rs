//! Password hashes (Argon2id with the crate's defaults: 19 MiB, two passes). An imported account has a bcrypt hash until
//! its first login.

use anyhow::{Context, Result, ensure};
use argon2::password_hash::phc::{Output, ParamsString, Salt};
use argon2::{Algorithm, Argon2, Block, Params, PasswordHash, PasswordHasher, Version};
use devias_protocol::Password;
use rand::seq::IndexedRandom;

/// Stands in the place of a hash for an account that no password opens.
pub const NO_PASSWORD: &str = "!";
/// Each step doubles the work of a check. OpenMU uses 11, and at 31 one wrong guess would keep a core busy for days.
const BCRYPT_COSTS: std::ops::RangeInclusive<u32> = 4..=13;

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

/// Memory for one hash at a time. It is larger than a hash needs, because an allocation of over 32 MiB is always mapped
/// apart and goes back to the system when it is freed. One of 19 MiB would stay in the heap of each thread that hashed.
fn working_memory() -> Vec<Block> {
    Vec::with_capacity(33 * 1024)
}

pub fn hash(password: &Password) -> Result<String> {
    let argon = Argon2::default();
    let salt = Salt::generate();
    let mut memory = working_memory();
    memory.resize(argon.params().block_count(), Block::default());
    let mut output = [0; Params::DEFAULT_OUTPUT_LEN];
    argon.hash_password_into_with_memory(password.as_bytes(), &salt, &mut output, &mut memory)?;
    let hash = PasswordHash {
        algorithm: Algorithm::default().ident(),
        version: Some(Version::default().into()),
        params: ParamsString::try_from(argon.params())?,
        salt: Some(salt),
        hash: Some(Output::new(&output)?),
    };
    Ok(hash.to_string())
}

/// For throw-away accounts. A hash names its own cost, so this one is checked like any other.
pub fn hash_cheaply(password: &Password) -> Result<String> {
    let cheapest = Params::new(Params::MIN_M_COST, Params::MIN_T_COST, 1, None)?;
    Ok(Argon2::from(cheapest).hash_password(password.as_bytes())?.to_string())
}

/// Returns whether a stored hash is bcrypt's, and so should be replaced by one of ours.
pub fn is_bcrypt(stored: &str) -> bool {
    stored.starts_with("$2")
}

/// Fails unless this is a bcrypt hash that can be checked in good time. The error repeats nothing of the hash.
pub fn check_bcrypt(stored: &str) -> Result<()> {
    let parts: bcrypt::HashParts = stored.parse().ok().context("the hash is not bcrypt's")?;
    let cost = parts.get_cost();
    ensure!(
        BCRYPT_COSTS.contains(&cost),
        "the hash has the cost {cost}, and only {} to {} are checked",
        BCRYPT_COSTS.start(),
        BCRYPT_COSTS.end()
    );
    Ok(())
}

/// Checks passwords in memory that it keeps from one to the next; a fresh buffer for each would bloat the heap.
#[derive(Default)]
pub struct Verifier {
    memory: Vec<Block>,
}

impl Verifier {
    pub fn matches(&mut self, password: &Password, stored: &str) -> Result<bool> {
        if stored == NO_PASSWORD {
            return Ok(false);
        }
        if is_bcrypt(stored) {
            check_bcrypt(stored)?;
            return Ok(bcrypt::verify(password.as_bytes(), stored)?);
        }
        let stored = PasswordHash::new(stored)?;
        let (salt, expected) = stored.salt.zip(stored.hash).context("the hash is incomplete")?;
        let version = stored.version.map(Version::try_from).transpose()?.unwrap_or_default();
        let argon =
            Argon2::new(Algorithm::try_from(stored.algorithm.as_str())?, version, Params::try_from(&stored)?);
        if self.memory.is_empty() {
            self.memory = working_memory();
        }
        self.memory.resize(argon.params().block_count(), Block::default());
        let mut found = vec![0; expected.len()];
        argon.hash_password_into_with_memory(password.as_bytes(), &salt, &mut found, &mut self.memory)?;
        // `Output` compares in constant time.
        Ok(Output::new(&found)? == expected)
    }
}

#[cfg(test)]
mod tests {
    use argon2::PasswordVerifier;

    use super::*;

    #[test]
    fn an_imported_hash_is_checked_unless_it_costs_too_much() {
        // This is one of the test vectors of Openwall's crypt_blowfish.
        let stored = "$2a$05$CCCCCCCCCCCCCCCCCCCCC.E5YPO9kmyuRGyh0XouQYb4YMJKvyOeW";
        let matches = |password, stored: &str| Verifier::default().matches(&parse(password).unwrap(), stored);
        assert!(matches("U*U", stored).unwrap());
        assert!(!matches("U*U*", stored).unwrap());
        assert!(!matches("!", NO_PASSWORD).unwrap());
        let error = matches("U*U", &stored.replace("$05$", "$31$")).unwrap_err();
        assert!(error.to_string().contains("the cost 31"), "{error}");
    }

    #[test]
    fn a_hash_is_one_that_the_crate_itself_accepts() {
        let stored = hash(&parse("secret").unwrap()).unwrap();
        assert!(stored.starts_with("$argon2id$v=19$m=19456,t=2,p=1$"), "{stored}");
        let stored = PasswordHash::new(&stored).unwrap();
        let accepts =
            |password: &str| Argon2::default().verify_password(password.as_bytes(), &stored).is_ok();
        assert_eq!(["secret", "Secret"].map(accepts), [true, false]);
    }
}
