//! `devias simulate`.

use std::sync::Arc;

use anyhow::{Context, Result};
use clap::builder::PossibleValuesParser;
use devias_world::{GameSource, Plugin};

use super::say;
use crate::simulate::{self, CRASHES_PER_HISTORY, Count, Tally};

#[derive(clap::Args)]
pub struct Flags {
    /// Decides everything, so the same one gives the same run [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// After every 50 it starts on a new database, with the next seed
    #[arg(long, value_name = "N", default_value_t = CRASHES_PER_HISTORY, value_parser = clap::value_parser!(u32).range(1..))]
    crashes: u32,
    /// Run only these errands, such as `trade,siege` [default: all]
    #[arg(long, value_name = "NAMES", value_delimiter = ',', value_parser = PossibleValuesParser::new(simulate::errand_names()))]
    errands: Vec<String>,
}

pub async fn run(plugins: Vec<Arc<dyn Plugin>>, flags: Flags) -> Result<()> {
    let game = simulate::load(GameSource {
        files: crate::built_in::built_in_files(),
        plugins,
        ..GameSource::default()
    })?;
    let mut seed = flags.seed.unwrap_or_else(|| rand::random::<u32>().into());
    let only = if flags.errands.is_empty() {
        String::new()
    } else {
        format!(" --errands {}", flags.errands.join(","))
    };
    let mut tally = Tally::default();
    for done in (0..flags.crashes).step_by(CRASHES_PER_HISTORY as usize) {
        let crashes = CRASHES_PER_HISTORY.min(flags.crashes - done);
        let replay = || {
            format!(
                "seed {seed} failed; replay it with `devias simulate --seed {seed} --crashes {crashes}{only}`"
            )
        };
        simulate::play(&game, seed, crashes, &flags.errands, &mut tally).await.with_context(replay)?;
        say!("Seed {seed} passed: {} of {} crashes.", tally.get(Count::Crashes), flags.crashes);
        seed = seed.wrapping_add(1);
    }
    for line in tally.summary().iter() {
        say!("{line}");
    }
    let unplayed = Vec::from_iter(simulate::unplayed_kinds(&game, &tally));
    for (heading, names) in
        [("Errands left out", simulate::unfinished_errands(&tally)), ("Games left out", unplayed)]
    {
        if !names.is_empty() {
            say!("{heading}: {}", names.join(","));
        }
    }
    say!("Nothing existed twice, nothing confirmed was lost, and nothing was paid twice.");
    Ok(())
}
