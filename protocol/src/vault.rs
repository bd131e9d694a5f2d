//! The vault's PIN.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A vault's PIN as a client sends it: four digits, read as a number. It never prints, but it does serialize: replace
/// it before writing a message anywhere.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pin(pub u16);

impl Pin {
    /// Returns whether the client's keypad can type this PIN.
    pub fn is_valid(self) -> bool {
        self.0 <= 9999
    }
}

impl fmt::Debug for Pin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Pin(..)")
    }
}

/// What a client is told about the lock of its vault.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum VaultLock {
    NoPin = 0,
    Locked = 1,
    /// The client puts back the item that was waiting for the PIN.
    WrongPin = 10,
    /// A PIN cannot be set, because the vault has one.
    HasPinAlready = 11,
    /// The vault has a PIN and is open. A client that knew it as locked makes the move that was waiting.
    Open = 12,
    WrongPassword = 13,
}
