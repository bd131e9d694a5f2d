//! Cutting a text into notifications that PostgreSQL takes, and joining them again.
//!
//! A payload is `PROCESS INDEX COUNT PART`, such as `71 0 2 {"From…`. The parts of one text arrive in a row.

use crate::store::Notifications;

/// The three numbers and their spaces take no more than this.
const HEAD: usize = 32;
const PART: usize = Notifications::LARGEST_PAYLOAD - HEAD;
/// This allows two megabytes, and the list of a channel with the most players has about two thirds of that.
const MOST_PARTS: usize = 256;

/// A random number by which a process knows its own notifications.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ProcessId(pub u64);

/// Returns the payloads for a text, or `None` if it is too long.
pub(super) fn cut(from: ProcessId, mut text: &str) -> Option<Vec<String>> {
    let mut parts = Vec::new();
    while !text.is_empty() {
        let (part, rest) = text.split_at(text.floor_char_boundary(PART));
        parts.push(part);
        text = rest;
    }
    let count = parts.len();
    let with_head = |(index, part)| format!("{} {index} {count} {part}", from.0);
    (count <= MOST_PARTS).then(|| parts.into_iter().enumerate().map(with_head).collect())
}

/// Collects the parts of the text that is arriving.
pub(super) struct Joiner {
    own: ProcessId,
    text: String,
    next_index: usize,
}

impl Joiner {
    pub fn new(own: ProcessId) -> Joiner {
        Joiner { own, text: String::new(), next_index: 0 }
    }

    /// Returns the text that this payload completes. It ignores this process's own payloads, and any that make no sense.
    pub fn add(&mut self, payload: &str) -> Option<String> {
        let mut fields = payload.splitn(4, ' ');
        let from = ProcessId(fields.next()?.parse().ok()?);
        let index: usize = fields.next()?.parse().ok()?;
        let count: usize = fields.next()?.parse().ok()?;
        if index == 0 {
            self.text.clear();
            self.next_index = 0;
        }
        if from == self.own || index != self.next_index || index >= count.min(MOST_PARTS) {
            return None;
        }
        self.text += fields.next()?;
        self.next_index += 1;
        (self.next_index == count).then(|| std::mem::take(&mut self.text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SENDER: ProcessId = ProcessId(u64::MAX);

    #[test]
    fn a_long_text_is_cut_between_characters_and_arrives_whole() {
        let text = "ab €𝄞".repeat(5000);
        let payloads = cut(SENDER, &text).unwrap();
        assert!(payloads.len() == 7 && payloads.iter().all(|payload| payload.len() < 8000));
        let mut joiner = Joiner::new(ProcessId(1));
        assert_eq!(Vec::from_iter(payloads.iter().filter_map(|payload| joiner.add(payload))), [text]);
        assert_eq!(cut(SENDER, &"a".repeat(3 << 20)), None);
    }

    #[test]
    fn own_broken_and_foreign_payloads_are_ignored() {
        let mut joiner = Joiner::new(ProcessId(1));
        for payload in ["1 0 1 own", "", "hello", "2 1 2 end", "2 0 0 none", "2 0 1", "2 0 2 start"] {
            assert_eq!(joiner.add(payload), None, "{payload}");
        }
        assert_eq!(joiner.add("2 0 1 two words").unwrap(), "two words");
    }
}
