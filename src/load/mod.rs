//! A crowd of scripted clients against a throw-away server on loopback.

mod client;
mod crowd;
mod evening;
mod hunting;
mod siege;
mod subject;
mod tally;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use devias_protocol::SkillId;
use devias_world::GameData;
use futures_util::{StreamExt, TryStreamExt, stream};
use indicatif::{ProgressBar, ProgressStyle};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep_until};

use crate::bots::Bot;
use crate::home::Home;
use crate::journal::FLUSH_INTERVAL;
use client::{Client, Probe, Stage};
use crowd::{Group, HuntingGrounds, Recruit};
use subject::Subject;
pub use subject::{Metrics, Usage};
pub use tally::{Tally, Times};

const LOGINS_AT_ONCE: usize = 16;
/// Long enough for the monsters to have noticed everyone.
const WARM_UP: Duration = Duration::from_secs(5);
const VISIT: Duration = Duration::from_secs(10);
/// A visitor's account comes again after this many seconds.
const VISITORS_TURN: u32 = 60;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Workload {
    /// Each walks and hits alone, spread over the maps
    Hunting,
    /// Parties with area skills, potions and loot; chat, stores and trades in towns; running events
    Evening,
    /// All fight with area skills in one view at Castle Siege
    Siege,
}

#[derive(Clone, Copy)]
pub struct Plan<'p> {
    pub workload: Workload,
    pub clients: u32,
    pub channels: u8,
    /// Whether those clients leave, and their characters hunt offline.
    pub offline: bool,
    pub seconds: u32,
    /// Further clients that all log in at once, with real password hashes.
    pub rush: u32,
    /// Further clients in each second, that stay a short while.
    pub visitors: u32,
    /// Further accounts that never log in.
    pub stored: u32,
    /// The URL of an empty PostgreSQL database. With one, each channel is a process of its own.
    pub postgres: Option<&'p str>,
    /// Where the server records its journal.
    pub journal: Option<&'p Path>,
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

/// What some clients do together.
#[derive(Clone, Copy, PartialEq)]
enum Part {
    Hunter,
    Party,
    SquareParty,
    Merchants,
    Fighter(SkillId),
}

/// Clients that play together, and so share a channel.
struct Company {
    part: Part,
    recruits: Vec<Recruit>,
}

impl Company {
    async fn enter(&self, stage: &Stage, turn: usize) -> Result<(Part, Vec<Bot>)> {
        let mut bots = Vec::new();
        for recruit in &self.recruits {
            bots.push(stage.enter(recruit.name(), turn).await?);
        }
        Ok((self.part, bots))
    }
}

impl Part {
    async fn play(self, mut clients: Vec<Client>) -> Result<()> {
        match self {
            Part::Hunter => hunting::hunt(clients.remove(0), None).await,
            Part::Party | Part::SquareParty => {
                evening::play_in_party(clients, self == Part::SquareParty).await
            }
            Part::Merchants => evening::deal(clients).await,
            Part::Fighter(skill) => siege::fight(clients.remove(0), skill).await,
        }
    }
}

/// All who have an account in the test.
struct Cast {
    companies: Vec<Company>,
    rush: Vec<Recruit>,
    visitors: Vec<Recruit>,
    stored: Vec<Recruit>,
    /// One for each channel.
    stewards: Vec<Recruit>,
}

impl Cast {
    fn of(plan: &Plan, data: &GameData) -> Result<Cast> {
        let mut grounds = HuntingGrounds::of(data)?;
        let companies = match plan.workload {
            Workload::Evening => evening::companies(data, &mut grounds, plan.clients, plan.channels.into())?,
            Workload::Siege => siege::companies(data, plan.clients)?,
            Workload::Hunting => (0..plan.clients)
                .map(|number| hunting::recruit(&mut grounds, Group::Crowd, number))
                .map(|recruit| Company { part: Part::Hunter, recruits: vec![recruit] })
                .collect(),
        };
        let mut hunters =
            |group, count| (0..count).map(|number| hunting::recruit(&mut grounds, group, number)).collect();
        Ok(Cast {
            companies,
            rush: hunters(Group::Rush, plan.rush),
            visitors: hunters(Group::Visitors, plan.visitors * VISITORS_TURN),
            stored: hunters(Group::Stored, plan.stored),
            stewards: hunters(Group::Stewards, plan.channels.into()),
        })
    }

    fn crowd(&self) -> impl Iterator<Item = &Recruit> {
        self.companies.iter().flat_map(|company| &company.recruits)
    }

    /// Stores everyone. Returns what a game master is to say on each channel before the crowd comes.
    async fn enrol(&self, home: &Home, data: &GameData, workload: Workload) -> Result<Vec<String>> {
        let others = [&self.rush, &self.visitors, &self.stored, &self.stewards];
        let everyone: Vec<_> = self.crowd().chain(others.into_iter().flatten()).copied().collect();
        let bar = progress("Making accounts", everyone.len() as u32)?;
        let mut store = home.open_store().await?;
        let ids = crowd::create(&mut store, data, &everyone, &bar).await?;
        let opening = match workload {
            Workload::Hunting => Vec::new(),
            Workload::Evening => evening::OPENING.map(String::from).into(),
            Workload::Siege => vec![siege::form_sides(&mut store, &ids[..self.crowd().count()]).await?],
        };
        store.close().await?;
        Ok(opening)
    }
}

fn progress(what: &'static str, length: u32) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{msg:18} [{bar:40}] {pos}/{len}")?.progress_chars("=> ");
    Ok(ProgressBar::new(length.into())
        .with_style(style)
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear))
}

impl Plan<'_> {
    fn check(&self, data: &GameData) -> Result<()> {
        let most_online = self.clients + self.rush + self.visitors * VISITORS_TURN;
        let on_one = most_online.div_ceil(self.channels.into());
        ensure!(on_one <= 16_000, "a channel holds 16,000 players, and this could bring {on_one}");
        let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
        ensure!(
            u64::from(most_online) + 100 < descriptors,
            "this process may open only {descriptors} files; raise `ulimit -n`"
        );
        let most_offline =
            if data.rules.helper.allows_offline() { data.rules.helper.most_offline } else { 0 };
        ensure!(
            !self.offline || self.clients <= most_offline.into(),
            "[helper] in seed-data/rules.toml allows {most_offline} offline hunters; change that, or lower --clients"
        );
        ensure!(
            self.workload != Workload::Siege || self.channels == 1,
            "a siege is held on one channel; leave out --channels"
        );
        Ok(())
    }
}

/// Logs the crowd in, sets it playing, and returns when its play is under way.
async fn bring_crowd(
    plan: &Plan<'_>,
    cast: &Cast,
    stage: &Arc<Stage>,
    opening: &[String],
) -> Result<JoinSet<()>> {
    for (turn, steward) in cast.stewards.iter().enumerate().filter(|_| !opening.is_empty()) {
        let mut bot = stage.enter(steward.name(), turn).await?;
        for line in opening {
            bot.say(line).await?;
        }
    }
    let opened = Instant::now();
    let bar = progress("Logging in", plan.clients)?;
    let mut players = JoinSet::new();
    let mut entering = stream::iter(cast.companies.iter().enumerate())
        .map(|(turn, company)| company.enter(stage, turn))
        .buffer_unordered(LOGINS_AT_ONCE);
    while let Some((part, bots)) = entering.try_next().await? {
        let mut clients = Vec::new();
        for mut bot in bots {
            if plan.offline {
                bot.hunt_offline().await?;
            } else {
                clients.push(Client::new(
                    bot,
                    stage.clone(),
                    bar.position() as f64 / f64::from(plan.clients),
                ));
            }
            bar.inc(1);
        }
        if !clients.is_empty() {
            players.spawn(stage.clone().supervise(part.play(clients)));
        }
    }
    let has_square = cast.companies.iter().any(|company| company.part == Part::SquareParty);
    let square_begins = if has_square { opened + evening::SQUARE_BEGINS } else { opened };
    bar.set_message("Warming up");
    sleep_until(square_begins.max(Instant::now() + WARM_UP)).await;
    Ok(players)
}

pub async fn run(own: &Home, plan: Plan<'_>) -> Result<Report> {
    let folder = tempfile::tempdir()?;
    let home = own.copy_data_to(folder.path(), plan.postgres)?;
    let data = home.source()?.load().context("the data cannot be used")?.data;
    plan.check(&data)?;
    let cast = Cast::of(&plan, &data)?;
    let opening = cast.enrol(&home, &data, plan.workload).await?;
    let token = subject::create_token(&home).await?;
    let mut subject = Subject::start(folder.path(), &plan).await?;
    let probe = if plan.workload == Workload::Evening { Probe::DropNothing } else { Probe::PickUpNothing };
    let stage = Arc::new(Stage::new(subject.game_ports(), data, probe));
    let mut players =
        bring_crowd(&plan, &cast, &stage, &opening).await.with_context(|| subject.last_words())?;

    let bar = progress("Measuring", plan.seconds)?;
    let mut seconds = interval(Duration::from_secs(1));
    let before = subject.metrics().await?;
    let kills_before = subject.kills_of_hunters(&token).await?;
    let began = Instant::now();
    let mut usage = Vec::new();
    stage.begin_counting();
    let visit = |recruit: &Recruit, wait, stay| {
        stage.clone().supervise(hunting::visit(stage.clone(), *recruit, wait, stay))
    };
    for recruit in &cast.rush {
        players.spawn(visit(recruit, Duration::ZERO, None));
    }
    let mut visitors = cast.visitors.iter().cycle();
    for second in 0..=plan.seconds {
        seconds.tick().await;
        usage.push(subject.usage().with_context(|| subject.last_words())?);
        for (place, recruit) in (0..plan.visitors).zip(&mut visitors) {
            players.spawn(visit(recruit, Duration::from_secs(1) * place / plan.visitors, Some(VISIT)));
        }
        while players.try_join_next().is_some() {}
        bar.set_position(second.into());
    }
    let time = began.elapsed();
    let mut tally = std::mem::take(&mut *stage.tally());
    tally.first_fault = tally.first_fault.map(|fault| fault.context(subject.last_words()));
    if plan.offline {
        let kills = subject.kills_of_hunters(&token).await?;
        ensure!(kills.len() == plan.clients as usize, "only {} are still hunting offline", kills.len());
        tally.kills += kills.iter().sum::<u64>() - kills_before.iter().sum::<u64>();
    }
    let after = subject.metrics().await?;
    players.shutdown().await;
    if plan.journal.is_some() {
        // The server is killed, and what it has not flushed by then is lost.
        tokio::time::sleep(5 * FLUSH_INTERVAL).await;
    }
    subject.stop().await?;
    let maps = cast.crowd().map(|recruit| recruit.map).collect::<BTreeSet<_>>().len();
    Ok(Report { maps, time, tally, usage, metrics: [before, after] })
}
