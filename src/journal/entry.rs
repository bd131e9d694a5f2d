//! What a journal holds, in the order in which it happened. Entries are encoded with `postcard`.
//!
//! That format does not describe itself. So no type inside an [`Input`] or a [`Run`] may use serde's `untagged`,
//! `flatten` or `skip_serializing_if` for it.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result};
use devias_world::Moment;
use devias_world::host::{Channel, ChannelId, ChannelSettings, Checkpoint, Input, Now, Run};
use jiff::Timestamp;
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// The SHA-256 of a file's contents.
pub(super) type FileHash = [u8; 32];

/// One set of data: each seed file and terrain file, by its path in the home.
pub(super) type Manifest = BTreeMap<String, FileHash>;

/// `I` is [`Input`], or a reference to one while the entry is written.
#[derive(Serialize, Deserialize)]
pub(super) enum Entry<I = Input> {
    /// The contents of a file that differs between two sets of data.
    File(Vec<u8>),
    /// A set of data. Sets are numbered from 0 in this order.
    Data(Manifest),
    /// The data that the channel's next beginning or reload uses.
    UseData(ChannelId, DataChoice),
    /// A new world, at the server's start or after a panic.
    Begin(ChannelId, Reading, Box<Beginning>),
    /// It is written before the step is taken, so that a step that never ends is in the journal too.
    Step(ChannelId, Reading, Step<I>),
    /// What came of the channel's last step.
    Outcome(ChannelId, Outcome),
    /// Nothing follows. The journal of a server that was killed has no end.
    End(Ending),
}

/// The place of a set of data among those of its journal.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct DataNumber(pub(super) usize);

/// All that a channel's game is loaded from, apart from the program.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct DataChoice {
    pub number: DataNumber,
    /// The names of the plugins that are off, by the settings or for their panics.
    pub switched_off: Vec<String>,
}

/// One thing that a server does to a channel. The server and a replay both do it through [`Step::apply`].
#[derive(Debug, Serialize, Deserialize)]
pub enum Step<I = Input> {
    /// Time passes.
    Advance,
    /// Time passes, and an input arrives.
    Input(I),
    /// Time passes, and a checkpoint is taken.
    Checkpoint,
}

impl Step {
    /// Returns the checkpoint, if the step takes one.
    pub fn apply(self, channel: &mut Channel, now: Now) -> Option<Checkpoint> {
        match self {
            Step::Advance => channel.advance(now),
            Step::Input(input) => channel.handle(now, input),
            Step::Checkpoint => {
                channel.advance(now);
                return channel.take_checkpoint();
            }
        }
        None
    }
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Outcome {
    /// The running digests of the world's output and, if the step took one, of its checkpoints.
    Done { output: u32, checkpoints: Option<u32> },
    /// The world panicked, in this plugin's code if one is named.
    Panicked(Option<String>),
}

/// Why a recording ended.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Ending {
    /// The server stopped.
    Stopped,
    /// The journal reached its limit.
    Full,
    /// The disk did not keep up.
    Behind,
}

/// A reading of the world's clock, in nanoseconds. [`Now`] would be written as text, at several times the size.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Reading {
    moment: u128,
    wall: i128,
}

impl From<Now> for Reading {
    fn from(now: Now) -> Reading {
        Reading { moment: now.moment.0.as_nanos(), wall: now.wall.as_nanosecond() }
    }
}

impl Reading {
    pub fn to_now(self) -> Result<Now> {
        let moment = Duration::from_nanos_u128(self.moment.min(Duration::MAX.as_nanos()));
        Ok(Now { moment: Moment(moment), wall: Timestamp::from_nanosecond(self.wall)? })
    }
}

/// All that a new world is given, apart from its data and the time.
#[derive(Serialize, Deserialize)]
pub(super) struct Beginning {
    channel: ChannelId,
    seed: [u8; 32],
    /// It is `None` for a system's zone that has no name. A replay then takes its own system's.
    time_zone: Option<String>,
    rehearsal: bool,
    max_players: usize,
    site: Option<String>,
    run: Run,
}

impl Beginning {
    pub fn new(settings: ChannelSettings, run: Run) -> Beginning {
        let ChannelSettings { channel, seed, time_zone, rehearsal, max_players, site } = settings;
        let time_zone = time_zone.iana_name().map(String::from);
        Beginning { channel, seed, time_zone, rehearsal, max_players, site, run }
    }

    pub fn into_parts(self) -> Result<(ChannelSettings, Run)> {
        let Beginning { channel, seed, time_zone, rehearsal, max_players, site, run } = self;
        let time_zone = match time_zone {
            Some(name) => TimeZone::get(&name).with_context(|| format!("the time zone {name} is unknown"))?,
            None => TimeZone::system(),
        };
        Ok((ChannelSettings { channel, seed, time_zone, rehearsal, max_players, site }, run))
    }
}
