//! The thread of one webhook. It gathers lines into messages, and sends them as fast as the webhook allows.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;
use devias_world::host::Occasion;
use prometheus_client::metrics::counter::Counter;

use super::discord::{Answer, Client, Verdict};
use super::plain_text::{LONGEST_MESSAGE, length};
use crate::store::Store;

/// The least time between two requests, for a webhook that names no limit.
const SHORTEST_GAP: Duration = Duration::from_millis(250);
const FIRST_RETRY: Duration = Duration::from_secs(1);
const SLOWEST_RETRY: Duration = Duration::from_secs(60);
/// A line that has waited this long would mislead, as "opens in 5 min" does.
const STALE: Duration = Duration::from_secs(10 * 60);
const MOST_LINES_IN_MESSAGE: usize = 50;
const LONGEST_CLAIM: Duration = Duration::from_secs(10);

/// One line that waits to be sent.
pub(super) struct Note {
    /// It is escaped already, and fits into a message.
    pub line: String,
    pub occasion: Option<Occasion>,
    pub since: Instant,
}

/// The time before which no webhook may be used, because of a limit on the whole machine.
pub(super) struct Pause(Mutex<Instant>);

impl Pause {
    pub fn new() -> Pause {
        Pause(Mutex::new(Instant::now()))
    }

    fn end(&self) -> Instant {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn extend_to(&self, end: Instant) {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        *known = end.max(*known);
    }
}

/// What has become of one webhook's lines.
pub(super) struct Progress {
    pub sent: Counter,
    pub dropped: Counter,
    waiting: AtomicUsize,
    problem: Mutex<Option<String>>,
}

impl Progress {
    pub fn new(sent: Counter, dropped: Counter) -> Progress {
        Progress { sent, dropped, waiting: AtomicUsize::new(0), problem: Mutex::default() }
    }

    pub fn note_added(&self) {
        self.waiting.fetch_add(1, Ordering::SeqCst);
    }

    fn note_done(&self, lines: usize) {
        self.waiting.fetch_sub(lines, Ordering::SeqCst);
    }

    fn note_sent(&self, lines: usize) {
        self.sent.inc_by(lines as u64);
        self.note_done(lines);
    }

    pub fn note_dropped(&self, lines: usize) {
        self.dropped.inc_by(lines as u64);
        self.note_done(lines);
    }

    pub fn has_lines_waiting(&self) -> bool {
        self.waiting.load(Ordering::SeqCst) > 0
    }

    /// Returns why the last attempt failed, if it did.
    pub fn problem(&self) -> Option<String> {
        self.problem.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns whether that is a change.
    fn set_problem(&self, problem: Option<&str>) -> bool {
        let mut known = self.problem.lock().unwrap_or_else(PoisonError::into_inner);
        let has_changed = known.as_deref() != problem;
        *known = problem.map(String::from);
        has_changed
    }
}

pub(super) struct Sender {
    pub number: usize,
    pub client: Client,
    pub notes: flume::Receiver<Note>,
    pub progress: Arc<Progress>,
    pub common_pause: Arc<Pause>,
    pub store: Store,
    pub is_rehearsal: bool,
}

/// Joins as many of the first lines as fit into one message. Returns it with their number.
fn compose(notes: &VecDeque<Note>) -> (String, usize) {
    let mut lines = Vec::new();
    let mut used = 0;
    for note in notes {
        used += length(&note.line) + usize::from(!lines.is_empty());
        if used > LONGEST_MESSAGE {
            break;
        }
        lines.push(note.line.as_str());
    }
    (lines.join("\n"), lines.len())
}

impl Sender {
    /// Blocks until the queue is closed.
    pub fn run(self) {
        let mut ready = VecDeque::new();
        let mut next_request = Instant::now();
        let mut retry = FIRST_RETRY;
        loop {
            while ready.is_empty() {
                let Ok(note) = self.notes.recv() else { return };
                ready.extend(self.admit(note));
            }
            self.sleep_until(next_request);
            for note in self.notes.try_iter().take(MOST_LINES_IN_MESSAGE - ready.len()) {
                ready.extend(self.admit(note));
            }
            while ready.pop_front_if(|note| note.since.elapsed() > STALE).is_some() {
                self.progress.note_dropped(1);
            }
            let (message, lines) = compose(&ready);
            if lines == 0 {
                continue;
            }
            let Answer { verdict, wait } = self.client.post(&message);
            let mut gap = wait.max(SHORTEST_GAP);
            match verdict {
                Verdict::Accepted => {
                    if self.progress.set_problem(None) {
                        tracing::info!("webhook {} works again", self.number);
                    }
                    ready.drain(..lines);
                    self.progress.note_sent(lines);
                    retry = FIRST_RETRY;
                }
                Verdict::Limited { is_global: true } => self.common_pause.extend_to(Instant::now() + wait),
                Verdict::Limited { is_global: false } => {}
                Verdict::Unavailable(cause) => {
                    self.complain(&cause);
                    gap = gap.max(retry);
                    retry = (retry * 2).min(SLOWEST_RETRY);
                }
                Verdict::Refused(cause) => {
                    self.complain(&cause);
                    ready.drain(..lines);
                    self.progress.note_dropped(lines);
                    // Discord bans an address that makes many bad requests.
                    gap = gap.max(retry);
                    retry = (retry * 2).min(SLOWEST_RETRY);
                }
                Verdict::Gone(cause) => return self.give_up(&cause, ready.len()),
            }
            next_request = Instant::now() + gap;
        }
    }

    fn sleep_until(&self, own_turn: Instant) {
        // Another webhook may lengthen the common pause meanwhile.
        while let Some(left) = own_turn.max(self.common_pause.end()).checked_duration_since(Instant::now()) {
            std::thread::sleep(left);
        }
    }

    fn complain(&self, cause: &str) {
        if self.progress.set_problem(Some(cause)) {
            tracing::warn!("webhook {} has failed: {cause}", self.number);
        }
    }

    /// Drops every line from now on.
    fn give_up(&self, cause: &str, unsent: usize) {
        let number = self.number;
        self.progress.set_problem(Some(&format!("{cause}; it is off until the server restarts")));
        self.progress.note_dropped(unsent);
        let trouble = format!("Webhook {number} no longer exists.");
        tracing::error!(trouble, "webhook {number} is off until the server restarts: {cause}");
        for _ in self.notes.iter() {
            self.progress.note_dropped(1);
        }
    }

    /// Returns the note, unless it is empty or this webhook has had its occasion.
    fn admit(&self, note: Note) -> Option<Note> {
        let is_wanted = !note.line.is_empty() && note.occasion.as_ref().is_none_or(|it| self.is_first(it));
        if !is_wanted {
            self.progress.note_done(1);
        }
        is_wanted.then_some(note)
    }

    /// If the database cannot say, it is better to repeat the news than to lose it.
    fn is_first(&self, occasion: &Occasion) -> bool {
        self.claim(occasion).unwrap_or_else(|error| {
            tracing::warn!("webhook {} may repeat a line, since the database failed: {error}", self.number);
            true
        })
    }

    fn claim(&self, occasion: &Occasion) -> Result<bool> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let mut store = self.store.another();
            let webhook = self.client.fingerprint();
            let claim = store.claim_occasion(&webhook, occasion, self.is_rehearsal, jiff::Timestamp::now());
            let is_first = tokio::time::timeout(LONGEST_CLAIM, claim).await??;
            _ = store.close().await;
            Ok(is_first)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_takes_whole_lines_up_to_its_limit() {
        let lines_taken = |lengths: &[usize]| {
            let note =
                |length: &usize| Note { line: "a".repeat(*length), occasion: None, since: Instant::now() };
            let (message, lines) = compose(&lengths.iter().map(note).collect());
            assert!(message.len() <= LONGEST_MESSAGE && message.lines().count() == lines);
            lines
        };
        assert_eq!(lines_taken(&[2000, 1]), 1);
        assert_eq!(lines_taken(&[1000, 999, 1]), 2);
        assert_eq!(lines_taken(&[1000, 1000, 1]), 1);
    }
}
