//! The changes that a channel makes to the whole server's state, and the updates that it gets of that state.

use serde::{Deserialize, Serialize};

/// A place in the one stream of changes to the server's state. Changes count from 1, in the order of their saving.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct ChangeNumber(pub i64);

/// What a channel has done to the server's state since its last checkpoint.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ServerChanges {
    /// The last change that the channel has heard of. The store answers with all that came after it.
    pub seen: ChangeNumber,
    /// The changes, each with its key. No key comes twice.
    pub changes: Vec<(String, ValueChange)>,
}

/// What is to happen to one key of the server's state.
#[derive(Debug, Clone, PartialEq)]
pub enum ValueChange {
    /// The key gets this JSON text, or is deleted.
    Set(Option<String>),
    /// An amount is added to whatever the key holds at that moment.
    Add(Addition),
}

/// One or more additions in a row. Each of them stops at the ends of an `i64`, so the bounds are kept beside the sum.
/// The result is then the same wherever a checkpoint falls between them.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Addition {
    sum: i128,
    least: i64,
    most: i64,
}

impl Addition {
    const NOTHING: Addition = Addition { sum: 0, least: i64::MIN, most: i64::MAX };

    fn followed_by(self, amount: i64) -> Addition {
        Addition {
            sum: self.sum.saturating_add(amount.into()),
            least: self.least.saturating_add(amount),
            most: self.most.saturating_add(amount),
        }
    }

    fn apply(self, json: Option<&str>) -> String {
        let old = json.and_then(whole_number).unwrap_or(0);
        self.sum.saturating_add(old.into()).clamp(self.least.into(), self.most.into()).to_string()
    }
}

/// Reads JSON such as `5` or `5.0`. A number beyond an `i64` counts as the nearest one.
fn whole_number(json: &str) -> Option<i64> {
    let number: serde_json::Number = serde_json::from_str(json).ok()?;
    number.as_i64().or_else(|| number.as_f64().filter(|real| real.fract() == 0.0).map(|real| real as i64))
}

impl ValueChange {
    /// Returns the change that adds this amount.
    pub fn adding(amount: i64) -> ValueChange {
        ValueChange::Add(Addition::NOTHING.followed_by(amount))
    }

    /// Returns the one change that does what this one does, and then adds the amount.
    pub(crate) fn then_adding(&self, amount: i64) -> ValueChange {
        match self {
            ValueChange::Set(json) => ValueChange::Set(ValueChange::adding(amount).apply(json.as_deref())),
            ValueChange::Add(earlier) => ValueChange::Add(earlier.followed_by(amount)),
        }
    }

    /// Returns what a key holds after this change, given what it held before. `None` stands for a missing key.
    pub fn apply(&self, old: Option<&str>) -> Option<String> {
        match self {
            ValueChange::Set(json) => json.clone(),
            ValueChange::Add(addition) => Some(addition.apply(old)),
        }
    }
}

/// What brings a channel's copy of the server's state up to date.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ServerUpdate {
    /// The last change that it covers.
    pub up_to: ChangeNumber,
    /// Whether it lists every key, so that any other is gone. Otherwise it lists only the keys that have changed.
    pub is_complete: bool,
    /// The keys with their present JSON text, or with `None` if they are deleted. The channel may know of some already.
    pub values: Vec<(String, Option<String>)>,
}
