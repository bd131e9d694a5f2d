//! Whether 500 offline hunters cost the server less CPU than 500 clients who hunt in the same places.
//!
//! It runs `devias load` twice, on loopback and in a throw-away home. `DEVIAS_BENCH_PLAYERS` sets a smaller crowd, and
//! `DEVIAS_BENCH_SECONDS` how long each run measures.

use std::process::Command;

use anyhow::{Context, Result, ensure};

/// Returns the figure that stands before these words in a report.
fn figure_before(words: &str, report: &str) -> Result<f64> {
    let figure =
        report.split_once(words).and_then(|(before, _)| before.split_whitespace().last()?.parse().ok());
    figure.with_context(|| format!("no figure before {words:?} in\n{report}"))
}

/// Runs one load test, and returns the cores that its server kept busy.
fn measure(title: &str, flags: &[&str]) -> Result<f64> {
    let setting = |name, default: &str| std::env::var(name).unwrap_or_else(|_| default.into());
    let players = setting("DEVIAS_BENCH_PLAYERS", "500");
    let seconds = setting("DEVIAS_BENCH_SECONDS", "60");
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let mut command = Command::new(env!("CARGO_BIN_EXE_devias"));
    command.arg("--home").arg(home.path()).args(["load", "--clients", &players, "--seconds", &seconds]);
    let output = command.args(flags).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let report = String::from_utf8(output.stdout)?;
    let cores = figure_before(" for the server", &report)?;
    let kills = figure_before(" kills", &report)?;
    println!("{players} {title:<16} {cores:.3} cores, {kills} kills a second");
    ensure!(kills > 0.0, "they did not hunt");
    Ok(cores)
}

fn main() -> Result<()> {
    let clients = measure("clients", &[])?;
    let hunters = measure("offline hunters", &["--offline"])?;
    println!("The hunters cost {:.0}% of what the clients do.", 100.0 * hunters / clients);
    ensure!(hunters < clients, "offline hunters must cost less than clients");
    Ok(())
}
