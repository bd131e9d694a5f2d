//! The settings of `seed-data/vault.toml`.

use std::time::Duration;

use devias_protocol::{Storage, Zen};

use crate::data::items::{MOST_BAG_EXTENSIONS, round_down};
use crate::seed::Seed;

/// The vault's fee, the limit on wrong PINs, and the extensions that everyone has.
#[derive(Debug, Clone)]
pub(crate) struct VaultRules {
    charges_fee: bool,
    fee_per_level_squared: f64,
    fee_per_level_with_pin: u16,
    pub pin_limit: PinLimit,
    bag_extensions: u8,
    /// The pages of a vault after its first.
    vault_extensions: u8,
}

/// How fast a vault's PIN can be guessed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PinLimit {
    /// This many wrong PINs in a row need no pause between them.
    pub free_tries: u16,
    /// The wait before each further try.
    pub pause: Duration,
}

impl VaultRules {
    /// Reads `vault.toml`. Mistakes are reported to `seed`.
    pub fn load(seed: &Seed) -> VaultRules {
        let file = seed.document("seed-data/vault.toml");
        let [fee, pin, extensions] = ["fee", "pin", "extensions"].map(|key| file.section(key));
        VaultRules {
            charges_fee: fee.get("charged"),
            fee_per_level_squared: fee.get_as("per_level_squared", 0.0..=1000.0),
            fee_per_level_with_pin: fee.get("per_level_with_pin"),
            pin_limit: PinLimit {
                free_tries: pin.get_as("free_tries", 1..=100u16),
                pause: pin.interval("pause"),
            },
            bag_extensions: extensions.get_as("bag", 0..=MOST_BAG_EXTENSIONS),
            vault_extensions: extensions.get_as("vault_pages", 1..=2u8).saturating_sub(1),
        }
    }

    /// Returns how many extensions every bag, or every vault, has without a grant.
    pub fn extensions_for_all(&self, storage: Storage) -> u8 {
        if storage == Storage::VAULT { self.vault_extensions } else { self.bag_extensions }
    }

    /// Returns what a character pays for each item that it takes out. It is the client's own formula, in which the
    /// price of a PIN does not grow with master levels.
    pub fn fee(&self, level: u16, master_level: u16, has_pin: bool) -> Zen {
        if !self.charges_fee {
            return Zen(0);
        }
        let total = f64::from(level) + f64::from(master_level);
        let by_level = (total * total * self.fee_per_level_squared) as u64;
        let for_pin = if has_pin { u64::from(level) * u64::from(self.fee_per_level_with_pin) } else { 0 };
        Zen(round_down((by_level + for_pin).max(1)).try_into().unwrap_or(u32::MAX))
    }
}
