//! `devias replay`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use devias_protocol::Name;

use super::say;
use crate::home::Home;
use crate::journal::{Ending, Replay, Replayed, Wishes};

#[derive(clap::Args)]
pub struct Flags {
    /// A file that --record wrote
    #[arg(value_name = "PATH")]
    journal: PathBuf,
    /// Stop after this step
    #[arg(long, value_name = "STEP", value_parser = clap::value_parser!(u64).range(1..))]
    until: Option<u64>,
    /// Print every message that this character's client was sent
    #[arg(long, value_name = "NAME", value_parser = character_name)]
    player: Option<Name>,
    /// Print every step
    #[arg(long)]
    steps: bool,
    /// Try it even if another build recorded it, such as before you added a line for debugging
    #[arg(long)]
    any_build: bool,
}

fn character_name(text: &str) -> Result<Name, &'static str> {
    Name::new(text).ok_or("a character's name has up to 10 letters and digits")
}

pub fn run(home: &Home, flags: Flags) -> Result<()> {
    let wishes = Wishes {
        until: flags.until,
        player: flags.player,
        shows_steps: flags.steps,
        takes_any_build: flags.any_build,
    };
    let replayed = Replay::open(&flags.journal, home, &wishes, |line| say!("{line}")).and_then(Replay::run);
    let Replayed { steps, checkpoints, panics, ending, has_seen_player } =
        replayed.with_context(|| format!("cannot replay {}", flags.journal.display()))?;

    say!("All came out the same. Steps: {steps}. Checkpoints: {checkpoints}. Panics: {panics}.");
    match ending {
        _ if flags.until == Some(steps) => say!("The replay stopped after step {steps}."),
        Some(Ending::Stopped) => say!("The journal ends where the server stopped."),
        Some(Ending::Full) => say!("The journal ends where it reached its limit. The server went on."),
        Some(Ending::Behind) => say!("The journal ends where the disk did not keep up. The server went on."),
        None => say!("The journal has no end: the server still runs, was killed, or could write no more."),
    }
    if let Some(name) = flags.player.filter(|_| !has_seen_player) {
        bail!("nobody played a character called {name} in these steps");
    }
    Ok(())
}
