//! The codes that `/web` gives. They are drawn here, so that neither a world nor its journal ever holds one.

use std::fmt;

use rand::seq::IndexedRandom;

/// No two of these look alike. Eight of them are 39 bits.
const ALPHABET: &[u8] = b"ABCDEFGHJKMNPQRSTUVWXYZ2345689";
const LENGTH: usize = 8;

#[derive(Clone)]
pub(super) struct SignInCode(String);

impl SignInCode {
    pub fn draw() -> SignInCode {
        let letters = (0..LENGTH).filter_map(|_| ALPHABET.choose(&mut rand::rng()));
        SignInCode(letters.map(|letter| char::from(*letter)).collect())
    }

    /// The code as the store knows it, without the hyphen.
    pub fn letters(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for SignInCode {
    /// Writes `ABCD-EFGH`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second) = self.0.split_at(LENGTH / 2);
        write!(f, "{first}-{second}")
    }
}
