//! The one thread that owns a channel's world. Its clients' sockets are served there too, since waking another thread costs
//! more than most requests do.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use devias_protocol::{ClientMessage, Dialect};
use devias_world::saving::{Run, StoreRequest};
use devias_world::{Channel, ChannelId, ChannelSettings, Game, GameSource, Input, Order, Output, Urgency};
use futures_util::FutureExt;
use jiff::tz::TimeZone;

use super::clock::Clock;
use super::links::Links;
use super::logins::Logins;
use super::metrics::ChannelMetrics;
use super::sign_in_code::SignInCode;
use super::storing::Job;
use super::{Control, Inbox, Mail};

/// How long ordinary progress may go unsaved.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// Inputs that are handled together before their output is written.
const BATCH: usize = 128;
/// For the last words to be written, once the world has ended.
const PARTING: Duration = Duration::from_millis(50);
/// Gathered news that is overdue by this much counts as late.
const LATE: Duration = Duration::from_millis(20);
const PANICS_PER_PLUGIN: u32 = 3;
/// A world that panics this often with no plugin to blame will not get better.
const PANICS_IN_CORE: u32 = 10;

pub(super) struct WorldThread {
    pub source: GameSource,
    pub game: Game,
    pub time_zone: TimeZone,
    pub rehearsal: bool,
    pub max_players: usize,
    pub site: Option<String>,
    pub inbox: Inbox,
    pub clock: Clock,
    pub mail: flume::Receiver<Mail>,
    pub jobs: flume::Sender<Job>,
    pub logins: Logins,
    pub links: Links,
    pub id: ChannelId,
    pub metrics: ChannelMetrics,
    pub control: Arc<Control>,
}

impl WorldThread {
    /// Blocks until the world has ended. `accept` serves the game port meanwhile.
    pub fn run(
        self,
        run: Run,
        accept: impl Future<Output = std::io::Result<()>> + Send + 'static,
    ) -> Result<()> {
        tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
            let ended = tokio::select! {
                biased;
                ended = self.run_worlds(run) => ended,
                failed = tokio::spawn(accept) => failed?.context("cannot use the game port"),
            };
            tokio::time::sleep(PARTING).await;
            ended
        })
    }

    /// A panic is a small crash: that world is thrown away, and a new one starts from the last checkpoint.
    async fn run_worlds(mut self, mut run: Run) -> Result<()> {
        let (mut panics, mut stopping) = (BTreeMap::new(), false);
        loop {
            let (time_zone, rehearsal, max_players) =
                (self.time_zone.clone(), self.rehearsal, self.max_players);
            let settings = ChannelSettings {
                seed: rand::random(),
                time_zone,
                rehearsal,
                max_players,
                site: self.site.clone(),
            };
            let mut channel = Channel::new(self.game.clone(), settings, run, self.clock.now());
            let served = AssertUnwindSafe(self.serve(&mut channel, &mut stopping)).catch_unwind().await;
            self.links.close_all();
            if let Ok(ended) = served {
                return ended;
            }
            self.metrics.panics.inc();
            let culprit = channel.plugin_to_blame();
            tracing::error!("{} panicked; everyone is disconnected", culprit.unwrap_or("the server"));
            match (culprit, *panics.entry(culprit).and_modify(|count| *count += 1).or_insert(1)) {
                _ if stopping => bail!("the world panicked while it was stopping"),
                (None, PANICS_IN_CORE) => bail!("the world has panicked {PANICS_IN_CORE} times"),
                (Some(plugin), PANICS_PER_PLUGIN) => self.switch_off(plugin)?,
                _ => {}
            }
            let Some(next) = self.await_new_run().await? else { return Ok(()) };
            tracing::warn!("the world is back at the last checkpoint");
            run = next;
        }
    }

    fn switch_off(&mut self, plugin: &str) -> Result<()> {
        tracing::error!(
            "the plugin {plugin} has panicked {PANICS_PER_PLUGIN} times, and is off until the server restarts"
        );
        self.source.switched_off.push(plugin.to_owned());
        self.game = self.source.load().with_context(|| format!("the server cannot run without {plugin}"))?;
        Ok(())
    }

    /// A plugin that was switched off for its panics stays off.
    fn adopt(&mut self, mut source: GameSource, game: Game) {
        let is_alike = source.switched_off == self.source.switched_off;
        source.switched_off.clone_from(&self.source.switched_off);
        match if is_alike { Ok(game) } else { source.load() } {
            Ok(game) => (self.source, self.game) = (source, game),
            Err(error) => tracing::error!("channel {} keeps the old data: {error}", self.id.0),
        }
    }

    /// All that arrives before the store's answer was meant for the old world. `None` if told to stop meanwhile.
    async fn await_new_run(&mut self) -> Result<Option<Run>> {
        self.submit(Job::BeginRun)?;
        loop {
            match self.mail.recv_async().await {
                Ok(Mail::RunBegun(run)) => return Ok(Some(run)),
                Ok(Mail::StoreFailed(error)) => return Err(error),
                Ok(Mail::Opened(_, link)) => link.close(),
                Ok(Mail::Input(Input::Shutdown)) | Err(_) => return Ok(None),
                Ok(Mail::Reload(source, game)) => self.adopt(*source, game),
                Ok(Mail::Input(_) | Mail::PageOpened(..) | Mail::SignInCodeStored(..)) => {}
                Ok(Mail::Order(..) | Mail::Question(_)) => {}
            }
        }
    }

    fn submit(&self, job: Job) -> Result<()> {
        self.jobs.send(job).ok().context("the database task has ended")
    }

    async fn next_mail(&self, deadline: Option<Instant>) -> Option<Mail> {
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) || !self.mail.is_empty() {
            // The sockets get their turn, however much there is to do.
            tokio::task::yield_now().await;
            return self.mail.try_recv().ok();
        }
        match deadline {
            Some(deadline) => {
                tokio::time::timeout_at(deadline.into(), self.mail.recv_async()).await.ok()?.ok()
            }
            None => self.mail.recv_async().await.ok(),
        }
    }

    async fn serve(&mut self, channel: &mut Channel, stopping: &mut bool) -> Result<()> {
        let (mut next_save, mut last_turn, mut next_flush) = (Instant::now(), Instant::now(), None);
        while !(*stopping && channel.is_saved()) {
            let timer = channel.next_deadline().and_then(|moment| self.clock.instant_of(moment));
            let save = (channel.checkpoint_urgency() != Urgency::None).then_some(next_save);
            let mut first = self.next_mail([timer, save, next_flush].into_iter().flatten().min()).await;
            let woke = Instant::now();
            // One at a time, so that a panic loses no other.
            for _ in 0..BATCH {
                let Some(mail) = first.take().or_else(|| self.mail.try_recv().ok()) else { break };
                self.handle(channel, mail, stopping)?;
            }
            channel.advance(self.clock.now());
            self.pass_output_on(channel, false)?;
            next_flush = self.links.flush(Instant::now());
            if let Some(due) = next_flush.filter(|due| *due + LATE < woke) {
                self.metrics.late_news.inc_by(woke.duration_since(due.max(last_turn)).as_secs_f64());
            }
            last_turn = woke;
            if (*stopping || channel.checkpoint_urgency() == Urgency::Now || Instant::now() >= next_save)
                && let Some(checkpoint) = channel.take_checkpoint()
            {
                next_save = Instant::now() + SAVE_INTERVAL;
                self.submit(Job::Write(checkpoint.into()))?;
            }
            self.metrics.players.set(channel.population() as i64);
            self.metrics.busy.inc_by(woke.elapsed().as_secs_f64());
        }
        Ok(())
    }

    fn handle(&mut self, channel: &mut Channel, mail: Mail, stopping: &mut bool) -> Result<()> {
        let input = match mail {
            Mail::Opened(_, link) if *stopping => {
                link.close();
                return Ok(());
            }
            Mail::Opened(id, link) => {
                self.links.open(id, link);
                Input::Connected(id)
            }
            Mail::PageOpened(..) if *stopping => return Ok(()),
            Mail::PageOpened(id, page, request) => {
                self.links.open_page(id, page);
                Input::Page(id, request)
            }
            Mail::Input(input) => input,
            Mail::StoreFailed(error) => return Err(error.context("it cannot save")),
            Mail::RunBegun(_) => return Ok(()),
            Mail::Order(order, line, reply) => {
                let now = self.clock.now();
                channel.advance(now);
                let has_effect = order.has_effect(channel.world());
                channel.handle(now, Input::Order(order, line));
                _ = reply.send(has_effect);
                return Ok(());
            }
            Mail::Question(ask) => {
                channel.advance(self.clock.now());
                ask(channel.world());
                return Ok(());
            }
            Mail::SignInCodeStored(offer, code) => {
                let message = offer.message(&self.game.data.texts, &code.to_string());
                self.links.send(Instant::now(), &[offer.to], &message);
                self.links.hurry(offer.to);
                return Ok(());
            }
            Mail::Reload(source, game) => {
                self.adopt(*source, game);
                Input::Order(Order::Reload(Some(self.game.clone())), None)
            }
        };
        self.metrics.inputs.inc();
        if let Input::Request(id, _) = input {
            self.links.hurry(id);
        }
        match &input {
            Input::Request(id, ClientMessage::Login(login)) => {
                tracing::debug!(connection = id.0, "{:?} asks to log in", login.account);
                self.links.set_dialect(*id, Dialect::of_version(login.version).unwrap_or_default());
            }
            Input::Disconnected(id) => self.links.close(*id),
            Input::Shutdown => *stopping = true,
            // Whoever is told something by this has been waiting for it.
            Input::Store(_) => {
                channel.advance(self.clock.now());
                self.pass_output_on(channel, false)?;
                channel.handle(self.clock.now(), input);
                return self.pass_output_on(channel, true);
            }
            _ => {}
        }
        channel.handle(self.clock.now(), input);
        Ok(())
    }

    fn pass_output_on(&mut self, channel: &mut Channel, is_awaited: bool) -> Result<()> {
        let now = Instant::now();
        for output in channel.drain_output() {
            match output {
                Output::Send { to, message } => {
                    self.links.send(now, &to, &message);
                    if let ([only], true) = (&to[..], is_awaited) {
                        self.links.hurry(*only);
                    }
                }
                Output::Page(pages, update) => {
                    for id in pages {
                        self.links.update_page(id, update.clone());
                    }
                }
                Output::SignInCode(offer) => self.submit(Job::AddSignInCode(offer, SignInCode::draw()))?,
                Output::Reload(player) => _ = tokio::spawn(self.control.clone().reload_for(self.id, player)),

                Output::Close(id) => self.links.close(id),
                Output::Pause(id) => self.links.pause(id, true),
                Output::Resume(id) => self.links.pause(id, false),
                Output::Store(StoreRequest::LoadAccount(account)) => self.submit(Job::Load(account))?,
                Output::Store(StoreRequest::ReleaseAccounts(accounts)) => {
                    self.submit(Job::Release(accounts))?
                }
                Output::Store(StoreRequest::CreateCharacter(record)) => {
                    self.submit(Job::Create(record.into()))?
                }
                Output::Store(StoreRequest::Authenticate { connection, account, password }) => {
                    let link = self.links.find(connection);
                    self.logins.check_for_client(self.inbox.clone(), connection, link, account, password);
                }
            }
        }

        Ok(())
    }
}
