//! Taking a journal's steps again, and comparing what comes of each.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use devias_protocol::{ClientMessage, Name};
use devias_world::Game;
use devias_world::host::{Channel, ChannelId, ConnectionId, Input, Now, Order, Output};

use super::build::Build;
use super::data::Library;
use super::digest::Digests;
use super::entry::{Beginning, Ending, Entry, Outcome, Step};
use super::file::FileReader;
use crate::home::Home;

/// An error shows no more of an input than this many characters.
const LONGEST_DESCRIPTION: usize = 300;

/// What to do besides comparing.
pub struct Wishes {
    /// The last step to take.
    pub until: Option<u64>,
    /// The character whose messages are printed.
    pub player: Option<Name>,
    /// Whether each step is printed.
    pub shows_steps: bool,
    /// Whether a journal of another build is tried too.
    pub takes_any_build: bool,
}

/// What a replay has done. Steps are numbered from 1, across all channels.
#[derive(Default)]
pub struct Replayed {
    pub steps: u64,
    pub checkpoints: u64,
    pub panics: u64,
    /// It is `None` if the replay stopped early, or if the journal has no end.
    pub ending: Option<Ending>,
    /// Whether the wished-for player has appeared.
    pub has_seen_player: bool,
}

/// A step that has been taken, and whose recorded outcome has yet to be read.
struct Taken {
    number: u64,
    now: Now,
    description: String,
    outcome: Outcome,
}

/// One channel's world.
struct Stage {
    channel: Channel,
    digests: Digests,
    /// The connections that play the wished-for character.
    watched: BTreeSet<ConnectionId>,
}

pub struct Replay<'a> {
    path: &'a Path,
    wishes: &'a Wishes,
    print: fn(fmt::Arguments),
    reader: FileReader,
    library: Library,
    /// Each channel's data for its next beginning or reload.
    games: BTreeMap<ChannelId, Game>,
    stages: BTreeMap<ChannelId, Stage>,
    taken: BTreeMap<ChannelId, Taken>,
    replayed: Replayed,
}

impl<'a> Replay<'a> {
    /// Refuses the journal of another build. `print` gets each line that is wished for, and one for each panic.
    pub fn open(
        path: &'a Path,
        home: &Home,
        wishes: &'a Wishes,
        print: fn(fmt::Arguments),
    ) -> Result<Replay<'a>> {
        let (reader, recorded) = FileReader::open(path)?;
        let own = Build::this(home.plugin_names())?;
        ensure!(
            recorded.plugins == own.plugins,
            "it was recorded by {recorded} with the plugins {}, and this is {own} with {}",
            recorded.plugins.join(", "),
            own.plugins.join(", ")
        );
        ensure!(
            recorded == own || wishes.takes_any_build,
            "it was recorded by {recorded}, and this is {own}; use that program, or try this one with --any-build"
        );
        Ok(Replay {
            path,
            wishes,
            print,
            reader,
            library: Library::new(home)?,
            games: BTreeMap::new(),
            stages: BTreeMap::new(),
            taken: BTreeMap::new(),
            replayed: Replayed::default(),
        })
    }

    /// Fails at the first step that comes out differently, or where the journal cannot be read.
    pub fn run(mut self) -> Result<Replayed> {
        while !(self.has_taken_enough() && self.taken.is_empty()) {
            let steps = self.replayed.steps;
            let entry = self.reader.next_entry();
            let entry =
                entry.with_context(|| format!("{steps} steps came out the same, but no more can be read"))?;
            let Some(entry) = entry else { break };
            self.follow(entry)?;
        }
        // The journal ends amid these steps, so there is nothing to compare them with.
        if let Some(taken) = self.taken.values().find(|taken| matches!(taken.outcome, Outcome::Panicked(_))) {
            bail!(
                "step {} ({}) {}, and the journal ends there",
                taken.number,
                taken.description,
                taken.outcome
            );
        }
        Ok(self.replayed)
    }

    fn has_taken_enough(&self) -> bool {
        self.wishes.until.is_some_and(|last| self.replayed.steps >= last)
    }

    fn follow(&mut self, entry: Entry) -> Result<()> {
        match entry {
            Entry::Outcome(channel, recorded) => self.compare(channel, &recorded)?,
            // Other channels' steps may come between the last step and its outcome.
            _ if self.has_taken_enough() => {}
            Entry::File(bytes) => self.library.add_file(bytes),
            Entry::Data(manifest) => self.library.add_set(manifest, self.path)?,
            Entry::UseData(channel, choice) => _ = self.games.insert(channel, self.library.load(choice)?),
            Entry::Begin(channel, reading, beginning) => {
                self.begin(channel, reading.to_now()?, *beginning)?
            }
            Entry::Step(channel, reading, step) => self.take_step(channel, reading.to_now()?, step)?,
            Entry::End(ending) => self.replayed.ending = Some(ending),
        }
        Ok(())
    }

    fn game_for(&self, channel: ChannelId) -> Result<Game> {
        self.games
            .get(&channel)
            .cloned()
            .with_context(|| format!("it names no data for channel {}", channel.0))
    }

    fn begin(&mut self, id: ChannelId, now: Now, beginning: Beginning) -> Result<()> {
        let game = self.game_for(id)?;
        let (settings, run) = beginning.into_parts()?;
        let Ok(channel) = catch_unwind(AssertUnwindSafe(|| Channel::new(game, settings, run, now))) else {
            bail!("channel {} panics as it begins, after step {}", id.0, self.replayed.steps);
        };
        self.stages.insert(id, Stage { channel, digests: Digests::default(), watched: BTreeSet::new() });
        Ok(())
    }

    fn take_step(&mut self, id: ChannelId, now: Now, mut step: Step) -> Result<()> {
        if let Step::Input(Input::Order(Order::Reload(game), _)) = &mut step {
            *game = Some(self.game_for(id)?);
        }
        self.replayed.steps += 1;
        let number = self.replayed.steps;
        let description = describe(&step);
        if self.wishes.shows_steps {
            (self.print)(format_args!("step {number} on channel {} at {:.3}: {description}", id.0, now.wall));
        }
        let stage =
            self.stages.get_mut(&id).with_context(|| format!("step {number} is for no running world"))?;
        if let Step::Input(Input::Request(connection, ClientMessage::SelectCharacter(name))) = &step {
            if self.wishes.player.is_some_and(|wished| wished.lowercase() == name.lowercase()) {
                stage.watched.insert(*connection);
                self.replayed.has_seen_player = true;
            } else {
                stage.watched.remove(connection);
            }
        }

        let print = self.print;
        let outcome = catch_unwind(AssertUnwindSafe(|| {
            let checkpoint = step.apply(&mut stage.channel, now);
            for output in stage.channel.drain_output() {
                stage.digests.add_output(&output);
                if let Output::Send { to, message } = &output
                    && to.iter().any(|connection| stage.watched.contains(connection))
                {
                    print(format_args!("step {number} sent {message:?}"));
                }
            }
            stage.digests.finish_step(checkpoint.as_ref())
        }));
        let outcome =
            outcome.unwrap_or_else(|_| Outcome::Panicked(stage.channel.plugin_to_blame().map(String::from)));
        self.taken.insert(id, Taken { number, now, description, outcome });
        Ok(())
    }

    fn compare(&mut self, channel: ChannelId, recorded: &Outcome) -> Result<()> {
        // There is none for a step that came after the last one wished for.
        let Some(Taken { number, now, description, outcome }) = self.taken.remove(&channel) else {
            return Ok(());
        };
        if outcome != *recorded {
            let how = match (&outcome, recorded) {
                (Outcome::Done { output, .. }, Outcome::Done { output: theirs, .. }) if output != theirs => {
                    "its output is not the recorded one".into()
                }
                (Outcome::Done { .. }, Outcome::Done { .. }) => {
                    "its checkpoint is not the recorded one".into()
                }
                _ => format!("it {outcome}, while in the recording it {recorded}"),
            };
            bail!(
                "step {number} differs: {how}\n  on channel {} at {:.3}: {description}",
                channel.0,
                now.wall
            );
        }
        match outcome {
            Outcome::Done { checkpoints, .. } => {
                self.replayed.checkpoints += u64::from(checkpoints.is_some())
            }
            Outcome::Panicked(_) => {
                self.replayed.panics += 1;
                self.stages.remove(&channel);
                (self.print)(format_args!(
                    "step {number} {outcome}, as it did in the recording: {description}"
                ));
            }
        }
        Ok(())
    }
}

fn describe(step: &Step) -> String {
    match step {
        Step::Advance => "timers".into(),
        Step::Checkpoint => "a checkpoint".into(),
        Step::Input(input) => format!("{input:?}").chars().take(LONGEST_DESCRIPTION).collect(),
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Outcome::Done { .. } => write!(f, "ran to its end"),
            Outcome::Panicked(Some(plugin)) => write!(f, "panicked in the plugin {plugin}"),
            Outcome::Panicked(None) => write!(f, "panicked in the server"),
        }
    }
}
