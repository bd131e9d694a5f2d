//! Bans and mutes, and what a world and its store tell each other about them.
//!
//! The store counts in real time, and a rehearsal's world does not. So the two exchange lengths of time, and no dates.

use std::time::Duration;

use devias_protocol::Name;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::kernel::{AccountId, PlayerId, Role};
use crate::seed::{Complaint, Field, quoted};

/// What an account is kept from doing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum SanctionKind {
    /// It cannot log in to the game or the site.
    Ban,
    /// It cannot chat.
    Mute,
}

/// A ban or a mute, with the instant at which it ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sanction {
    /// When it ends. It is `None` if it lasts until somebody lifts it.
    pub until: Option<Timestamp>,
    /// What the player is told. It may be empty.
    pub reason: String,
}

/// A ban or a mute, with the time that it lasts from now.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Term {
    /// How long it lasts. It is `None` if it lasts until somebody lifts it.
    pub length: Option<Duration>,
    /// What the player is told. It may be empty.
    pub reason: String,
}

fn check_reason(typed: &str) -> Result<String, Complaint> {
    let reason = typed.trim();
    let length = reason.chars().count();
    if length > Sanction::LONGEST_REASON {
        let suggestion = format!("use at most {}", Sanction::LONGEST_REASON);
        return Err(Complaint::new(format!("the reason has {length} characters"), suggestion));
    }
    if reason.contains(char::is_control) {
        return Err(Complaint::new("the reason is not one line of text", "remove its line breaks"));
    }
    Ok(reason.into())
}

impl Sanction {
    /// The most characters in a reason.
    pub const LONGEST_REASON: usize = 100;

    /// Fails if the reason is too long, or is more than one line.
    pub fn new(until: Option<Timestamp>, reason: &str) -> Result<Sanction, Complaint> {
        Ok(Sanction { until, reason: check_reason(reason)? })
    }

    /// Returns whether it has not ended by then.
    pub fn holds_at(&self, now: Timestamp) -> bool {
        self.until.is_none_or(|until| now < until)
    }

    /// Returns what is left of it, or `None` if it has ended.
    pub fn left_at(&self, now: Timestamp) -> Option<Term> {
        self.holds_at(now).then(|| Term {
            length: self.until.map(|until| until.duration_since(now).unsigned_abs()),
            reason: self.reason.clone(),
        })
    }
}

impl Term {
    /// The length of a term that does not end by itself.
    pub const FOREVER: &str = "forever";

    /// Reads a length such as `30m`, `7d` or `forever`, and checks the reason.
    pub fn parse(length: &str, reason: &str) -> Result<Term, Complaint> {
        let typed = length.trim();
        let wrong = || {
            let problem = format!("{} is not a length from a second to a year", quoted(typed));
            Complaint::new(problem, "write it like 30m, 12h, 7d, forever")
        };
        let length = if typed.eq_ignore_ascii_case(Term::FOREVER) {
            None
        } else {
            let length = <Duration as Field>::parse(typed).ok();
            Some(length.filter(|length| length.as_secs() > 0).ok_or_else(wrong)?)
        };
        Ok(Term { length, reason: check_reason(reason)? })
    }

    /// Returns the ban or the mute that results if the term begins at this instant.
    pub fn starting_at(&self, now: Timestamp) -> Sanction {
        let until = self.length.map(|length| now.checked_add(length).unwrap_or(Timestamp::MAX));
        Sanction { until, reason: self.reason.clone() }
    }
}

/// What admins can change about an account while it plays.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct AccountStatus {
    /// The account's role.
    pub role: Role,
    /// What is left of its mute, if it has one.
    pub mute: Option<Term>,
}

/// A game master's ban or mute, or the lifting of one. The account may be offline, or on another channel.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SanctionRequest {
    /// The game master, who is told the outcome.
    pub moderator: PlayerId,
    /// The name of the game master's character, for the log.
    pub moderator_name: Name,
    /// The game master's role. The account's role must be below it.
    pub moderator_role: Role,
    /// The name of one of the account's characters, or its display name.
    pub name: Name,
    /// Whether it is about a ban or a mute.
    pub kind: SanctionKind,
    /// The new term, or `None` to lift the present one.
    pub term: Option<Term>,
}

/// What came of a [`SanctionRequest`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum SanctionOutcome {
    /// It is stored for this account.
    Stored(AccountId),
    /// Nobody has that name.
    UnknownName,
    /// The account's role is not below the game master's.
    NotSubordinate,
    /// There was nothing to lift.
    NotInForce,
}
