//! `devias load`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::say;
use super::signals::Signals;
use crate::home::Home;
use crate::load::{self, Plan, Report, Times, Workload};
use crate::settings::flag;
use crate::store::ScratchDatabase;

/// Past this, a round trip says more of the crowd than of the server.
const CROWD_IS_LATE: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct Flags {
    /// What the players do
    #[arg(long, value_enum, default_value_t = Workload::Hunting)]
    workload: Workload,
    /// Players who play all the time
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = flag(1..=16_000u32))]
    clients: u32,
    /// Let those players type /offlevel, so that their characters hunt without clients
    #[arg(long, conflicts_with_all = ["workload", "postgres"])]
    offline: bool,
    /// Channels that share the players
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = flag(1..=8u8))]
    channels: u8,
    /// Use a throw-away database on this PostgreSQL server, and one process for each channel
    #[arg(long, value_name = "URL")]
    postgres: Option<String>,
    /// How long to measure
    #[arg(long, default_value_t = 30, value_name = "N", value_parser = flag(1..=3600u32))]
    seconds: u32,
    /// Further players who all log in at once while it measures, at the full cost of a password
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = flag(0..=4000u32))]
    rush: u32,
    /// Further players in each second, who leave after ten
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = flag(0..=100u32))]
    visitors: u32,
    /// Further accounts in the database, who never log in
    #[arg(long, default_value_t = 0, value_name = "N", value_parser = flag(0..=1_000_000u32))]
    stored: u32,
    /// Have the server write a journal to this new file, for `devias replay`
    #[arg(long, value_name = "PATH", conflicts_with = "postgres")]
    record: Option<PathBuf>,
}

pub async fn run(home: &Home, flags: Flags) -> Result<()> {
    let Flags { workload, clients, offline, channels, postgres, seconds, rush, visitors, stored, record } =
        flags;
    if cfg!(debug_assertions) {
        say!("This is a debug build, and many times slower than one made with --release.");
    }
    let mut signals = Signals::listen()?;
    let database = match postgres {
        Some(server) => Some(ScratchDatabase::create(&server).await?),
        None => None,
    };
    let postgres = database.as_ref().map(|database| database.url.as_str());
    let journal = record.as_deref();
    let plan =
        Plan { workload, clients, channels, offline, seconds, rush, visitors, stored, postgres, journal };
    let report = tokio::select! {
        report = load::run(home, plan) => report,
        () = signals.stop() => Err(anyhow!("interrupted")),
    };
    if let Some(database) = database {
        database.remove().await?;
    }
    let report = report?;
    let who = if offline { "offline hunters" } else { "clients" };
    say!("{clients} {who} on {} maps, for {seconds} s", report.maps);
    if offline {
        say!("Each second  {:.0} kills", report.tally.kills as f64 / report.time.as_secs_f64());
    } else {
        print_play(&report, workload, clients);
    }
    print_costs(&report);
    match report.tally.first_fault {
        Some(fault) => {
            Err(fault.context(format!("{} were dropped or could not log in", report.tally.dropped)))
        }
        None => Ok(()),
    }
}

fn ms(time: Duration) -> String {
    format!("{:.1} ms", time.as_secs_f64() * 1000.0)
}

fn percentiles(times: &Times) -> String {
    let [p50, p90, p99, p999, most] =
        [50.0, 90.0, 99.0, 99.9, 100.0].map(|percent| ms(times.percentile(percent)));
    format!("p50 {p50}, p90 {p90}, p99 {p99}, p99.9 {p999}, longest {most}, of {}", times.count())
}

fn print_play(Report { time, tally, .. }: &Report, workload: Workload, clients: u32) {
    let each_second = |count: u64| (count as f64 / time.as_secs_f64()).round();
    let attacks = each_second(tally.attacks);
    let kills = each_second(tally.kills);
    let packets = each_second(tally.packets);
    say!("Round trip   {}", percentiles(&tally.round_trips));
    match workload {
        Workload::Hunting => say!("Each second  {attacks} hits, {kills} kills, {packets} packets to clients"),
        Workload::Evening => {
            let pick_ups = each_second(tally.pick_ups);
            say!(
                "Each second  {attacks} casts, {kills} kills, {pick_ups} pick-ups, {packets} packets to clients"
            );
            say!("Trades       {}", percentiles(&tally.trades));
            say!("Stores       {} sales", tally.sales);
        }
        Workload::Siege => {
            let casts = each_second(tally.casts_seen / u64::from(clients));
            let blows = each_second(tally.blows_seen / u64::from(clients));
            say!("Each second  {attacks} casts, {packets} packets to clients");
            say!("Each client  sees {casts} casts and {blows} blows a second");
            say!("Deaths       {}", tally.deaths);
        }
    }
}

fn print_costs(Report { time, tally, usage, metrics: [before, after], .. }: &Report) {
    let first = usage[0];
    let last = usage[usage.len() - 1];
    let [server, crowd] = [last.server_cpu - first.server_cpu, last.crowd_cpu - first.crowd_cpu]
        .map(|cpu| cpu.div_duration_f64(*time));
    say!("Cores busy   {server:.3} for the server, {crowd:.3} for the crowd");
    let quarters = [0, 1, 2, 3, 4].map(|quarter| {
        format!("{:.1}", usage[(usage.len() - 1) * quarter / 4].memory as f64 / f64::from(1 << 20))
    });
    say!("Memory       {} MiB, from start to end", quarters.join(", "));
    let checkpoints = after.checkpoints - before.checkpoints;
    let saving = after.seconds_saving - before.seconds_saving;
    say!("Saving       {checkpoints} checkpoints of {:.1} ms each", 1000.0 * saving / checkpoints.max(1.0));
    say!(
        "Late news    {:.0}% of the time",
        100.0 * (after.seconds_late - before.seconds_late) / time.as_secs_f64()
    );
    if tally.logins.count() > 0 {
        let [half, all] = [50.0, 100.0].map(|percent| ms(tally.logins.percentile(percent)));
        say!("Logins       {}, half within {half} and all within {all}", tally.logins.count());
    }
    say!("Dropped      {}", tally.dropped);
    if tally.lateness.percentile(99.0) > CROWD_IS_LATE {
        say!(
            "The crowd shares this machine and fell behind itself (p99 {}), so real players would see better.",
            ms(tally.lateness.percentile(99.0))
        );
    }
}
