//! One channel's part in a journal.

use devias_world::host::{Channel, ChannelId, ChannelSettings, Checkpoint, Now, Output, Run};

use super::digest::Digests;
use super::entry::{Beginning, DataChoice, Entry, Outcome, Step};
use super::secrets::Secrets;
use super::writer::Journal;

/// A world's thread tells it of each step and its output. It does next to nothing unless the journal is recording.
pub struct Recorder {
    journal: Journal,
    channel: ChannelId,
    secrets: Secrets,
    digests: Digests,
    /// Whether the step that is being taken is in the journal.
    is_step_recorded: bool,
}

impl Recorder {
    pub fn new(journal: Journal, channel: ChannelId) -> Recorder {
        Recorder {
            journal,
            channel,
            secrets: Secrets::new(),
            digests: Digests::default(),
            is_step_recorded: false,
        }
    }

    /// Call it before each [`begin`](Self::begin), and before each step that reloads.
    pub fn use_data(&self, choice: DataChoice) {
        self.journal.append(&Entry::UseData(self.channel, choice));
    }

    /// A new world is about to be made of these.
    pub fn begin(&mut self, settings: &ChannelSettings, run: &Run, now: Now) {
        if self.journal.is_recording() {
            self.digests = Digests::default();
            let beginning = Beginning::new(settings.clone(), run.clone());
            self.journal.append(&Entry::Begin(self.channel, now.into(), Box::new(beginning)));
        }
    }

    pub fn start_step(&mut self, channel: &Channel, now: Now, step: &Step) {
        self.is_step_recorded = self.journal.is_recording() && matters(channel, now, step);
        if !self.is_step_recorded {
            return;
        }
        let stand_in;
        let step = match step {
            Step::Advance => Step::Advance,
            Step::Checkpoint => Step::Checkpoint,
            Step::Input(input) => {
                stand_in = self.secrets.blot_out(input, channel);
                Step::Input(stand_in.as_ref().unwrap_or(input))
            }
        };
        self.journal.append(&Entry::Step(self.channel, now.into(), step));
    }

    pub fn add_output(&mut self, output: &Output) {
        if self.journal.is_recording() {
            self.digests.add_output(output);
        }
    }

    pub fn finish_step(&mut self, checkpoint: Option<&Checkpoint>) {
        if std::mem::take(&mut self.is_step_recorded) {
            self.journal.append(&Entry::Outcome(self.channel, self.digests.finish_step(checkpoint)));
        }
    }

    /// The world has panicked, in this plugin's code if one is named.
    pub fn note_panic(&mut self, culprit: Option<&str>) {
        if std::mem::take(&mut self.is_step_recorded) {
            self.journal.append(&Entry::Outcome(self.channel, Outcome::Panicked(culprit.map(String::from))));
        }
    }
}

/// An advance with nothing due only sets the world's clock, and the next step sets it again before it does anything.
fn matters(channel: &Channel, now: Now, step: &Step) -> bool {
    !matches!(step, Step::Advance) || channel.next_deadline().is_some_and(|due| due <= now.moment)
}
