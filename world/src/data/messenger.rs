//! The limits and the fee of friends and letters, from `seed-data/messenger.toml`.

use std::time::Duration;

use devias_protocol::Zen;

use crate::seed::Seed;

/// The rules of friends and letters.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct MessengerRules {
    /// The limits, which the store enforces.
    pub limits: MessengerLimits,
    /// What a player pays for a letter.
    pub letter_fee: Zen,
}

/// The limits of a list of friends and of a mailbox.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct MessengerLimits {
    /// The most friends of a character. Its own open requests count too.
    pub friends: u8,
    /// The level that both friends must have.
    pub min_level: u16,
    /// The most requests that may wait for one character.
    pub waiting_requests: u8,
    /// How long an account must wait before it asks a character again who has not accepted.
    pub ask_again_after: Duration,
    /// The most letters from players in a mailbox.
    pub mailbox: u8,
    /// The last places of a mailbox, which only friends can fill.
    pub kept_for_friends: u8,
    /// The most letters in a mailbox from one account that is not a friend.
    pub from_one_stranger: u8,
}

impl MessengerLimits {
    /// The most letters that a client can count. Plugins' letters may fill a mailbox up to this.
    pub const MOST_LETTERS: u8 = u8::MAX;
}

impl MessengerRules {
    /// Reads `messenger.toml`. Mistakes are reported to `seed`.
    pub(crate) fn load(seed: &Seed) -> MessengerRules {
        let file = seed.document("seed-data/messenger.toml");
        let friends = file.section("friends");
        let letters = file.section("letters");
        let limits = MessengerLimits {
            friends: friends.get_as("most", 1..=u8::MAX),
            min_level: friends.get_as("min_level", 1..=400u16),
            waiting_requests: friends.get_as("waiting_requests", 1..=50u8),
            ask_again_after: friends.interval("ask_again_after"),
            mailbox: letters.get_as("mailbox", 1..=200u8),
            kept_for_friends: letters.get_as("kept_for_friends", 0..=200u8),
            from_one_stranger: letters.get_as("from_one_stranger", 0..=200u8),
        };
        letters.require(
            limits.kept_for_friends <= limits.mailbox,
            "kept_for_friends",
            "more places are kept for friends than the mailbox has",
            "lower \"kept_for_friends\", or raise \"mailbox\"",
        );
        MessengerRules { limits, letter_fee: letters.get("fee") }
    }
}
