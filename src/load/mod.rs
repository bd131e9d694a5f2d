//! A crowd of scripted clients against a throw-away server on loopback.

mod crowd;
mod player;
mod subject;
mod tally;

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval};

use crate::home::Home;
use crate::journal::FLUSH_INTERVAL;
use crowd::Group;
use player::{BEAT, Stage};
use subject::Subject;
pub use subject::{Metrics, Usage};
pub use tally::Tally;

const LOGINS_AT_ONCE: usize = 16;
/// Long enough for the monsters to have noticed everyone.
const WARM_UP: Duration = Duration::from_secs(5);
const VISIT: Duration = Duration::from_secs(10);
/// A visitor's account comes again after this many seconds.
const VISITORS_TURN: u32 = 60;

#[derive(Clone, Copy)]
pub struct Plan {
    pub clients: u32,
    /// Whether those clients leave, and their characters hunt offline.
    pub offline: bool,
    pub seconds: u32,
    /// Further clients that all log in at once, with real password hashes.
    pub rush: u32,
    /// Further clients in each second, that stay a short while.
    pub visitors: u32,
    /// Further accounts that never log in.
    pub stored: u32,
}

pub struct Report {
    pub maps: usize,
    pub time: Duration,
    pub tally: Tally,
    /// One for each second, from before the first to after the last.
    pub usage: Vec<Usage>,
    /// Before and after.
    pub metrics: [Metrics; 2],
}

fn progress(what: &'static str, length: u32) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:18} [{bar:40}] {pos}/{len}")?.progress_chars("=> ");
    Ok(ProgressBar::new(length.into())
        .with_style(style)
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear))
}

/// The server records to `journal`, if one is given.
pub async fn run(own: &Home, plan: Plan, journal: Option<&Path>) -> Result<Report> {
    let most_online = plan.clients + plan.rush + plan.visitors * VISITORS_TURN;
    ensure!(most_online <= 16_000, "a channel holds 16,000 players, and this could bring {most_online}");
    let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
    ensure!(
        u64::from(most_online) + 100 < descriptors,
        "this process may open only {descriptors} files; raise `ulimit -n`"
    );
    let folder = tempfile::tempdir()?;
    let home = own.copy_data_to(folder.path())?;
    let data = home.source()?.load().context("the data cannot be used")?.data;
    let most_offline = if data.rules.helper.allows_offline() { data.rules.helper.most_offline } else { 0 };
    ensure!(
        !plan.offline || plan.clients <= most_offline.into(),
        "[helper] in seed-data/rules.toml allows {most_offline} offline hunters; change that, or lower --clients"
    );
    let groups = [
        (Group::Crowd, plan.clients),
        (Group::Rush, plan.rush),
        (Group::Visitors, plan.visitors * VISITORS_TURN),
        (Group::Stored, plan.stored),
    ];
    let maps =
        crowd::create(&home, &data, groups, &progress("Making accounts", most_online + plan.stored)?).await?;
    let token = subject::create_token(&home).await?;
    let mut subject = Subject::start(folder.path(), journal).await?;
    let stage = Arc::new(Stage::new(subject.game_port, data));
    let mut players = JoinSet::new();

    let bar = progress("Logging in", plan.clients)?;
    let mut entering = stream::iter(0..plan.clients)
        .map(|number| stage.enter_crowd(number, plan.offline))
        .buffer_unordered(LOGINS_AT_ONCE);
    while let Some(bot) = entering.try_next().await.with_context(|| subject.last_words())? {
        if !plan.offline {
            let first_beat = stage.began + BEAT * 4 * bar.position() as u32 / plan.clients;
            players.spawn(stage.clone().play(bot, first_beat, None));
        }
        bar.inc(1);
    }
    drop(bar);
    tokio::time::sleep(WARM_UP).await;

    let bar = progress("Measuring", plan.seconds)?;
    let mut seconds = interval(Duration::from_secs(1));
    let before = subject.metrics().await?;
    let kills_before = subject.kills_of_hunters(&token).await?;
    let began = Instant::now();
    let mut usage = Vec::new();
    stage.begin_counting();
    for number in 0..plan.rush {
        players.spawn(stage.clone().visit(Group::Rush, number, Duration::ZERO, None));
    }
    for second in 0..=plan.seconds {
        seconds.tick().await;
        usage.push(subject.usage().with_context(|| subject.last_words())?);
        for place in 0..plan.visitors {
            let number = second % VISITORS_TURN * plan.visitors + place;
            let wait = Duration::from_secs(1) * place / plan.visitors;
            players.spawn(stage.clone().visit(Group::Visitors, number, wait, Some(VISIT)));
        }
        while players.try_join_next().is_some() {}
        bar.set_position(second.into());
    }
    let time = began.elapsed();
    let mut tally = stage.take_tally();
    if plan.offline {
        let kills = subject.kills_of_hunters(&token).await?;
        ensure!(kills.len() == plan.clients as usize, "only {} are still hunting offline", kills.len());
        tally.kills += kills.iter().sum::<u64>() - kills_before.iter().sum::<u64>();
    }
    let after = subject.metrics().await?;
    players.shutdown().await;
    if journal.is_some() {
        // The server is killed, and what it has not flushed by then is lost.
        tokio::time::sleep(5 * FLUSH_INTERVAL).await;
    }
    subject.stop().await?;
    Ok(Report { maps, time, tally, usage, metrics: [before, after] })
}
