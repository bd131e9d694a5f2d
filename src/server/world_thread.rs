//! The one thread that owns a channel's world. Its clients' sockets are served there too, since waking another thread costs
//! more than most requests do.

use std::collections::BTreeMap;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use devias_protocol::{ClientMessage, Dialect, Messenger, ServerMessage};
use devias_world::host::{
    Channel, ChannelId, ChannelSettings, Input, MessengerNews, Now, Order, Output, RelayMessage, Run,
    StoreRequest, Urgency,
};
use futures_util::FutureExt;
use jiff::tz::TimeZone;

use super::clock::Clock;
use super::control::Control;
use super::links::Links;
use super::logins::Logins;
use super::mail::{Inbox, LoadedData, Mail};
use super::metrics::ChannelMetrics;
use super::relay::{BEAT, Peers, Reaction};
use super::rooms::RoomHost;
use super::sign_in_code::SignInCode;
use super::storing::{Job, SaveSchedule, Task};
use super::vault_pins::VaultPins;
use crate::journal::{Recorder, Step};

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
    pub id: ChannelId,
    pub data: LoadedData,
    pub time_zone: TimeZone,
    pub rehearsal: bool,
    pub max_players: usize,
    pub site: Option<String>,
    pub clock: Clock,
    /// What is sent to the inbox arrives in the mailbox.
    pub inbox: Inbox,
    pub mailbox: flume::Receiver<Mail>,
    pub jobs: flume::Sender<Job>,
    pub logins: Logins,
    pub vault_pins: VaultPins,
    pub links: Links,
    pub metrics: ChannelMetrics,
    pub control: Arc<Control>,
    pub recorder: Recorder,
    /// What the present world knows of the other channels.
    pub peers: Peers,
    /// The process's host of chat rooms, if this is its first channel.
    pub rooms: Option<RoomHost>,
    /// Whether the world has been told to shut down.
    pub is_stopping: bool,
}

/// Returns how many clients a message of this step may go to and still be written at once, without being gathered.
fn most_hurried(step: &Step) -> usize {
    match step {
        // Whoever is told something by the store's reply has been waiting for it.
        Step::Input(Input::Store(_)) => 1,
        Step::Input(Input::Relay(_, RelayMessage::Presence(_))) => 0,
        // A line from another channel has been on its way already. This is enough for a guild, but not for a crowd.
        Step::Input(Input::Relay(..)) => 100,
        _ => 0,
    }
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
        let mut panics_by_culprit = BTreeMap::new();
        loop {
            let mut channel = self.begin_world(run);
            let served = AssertUnwindSafe(self.serve(&mut channel)).catch_unwind().await;
            self.links.close_all();
            if let Ok(ended) = served {
                return ended;
            }
            self.metrics.panics.inc();
            let culprit = channel.plugin_to_blame();
            self.recorder.note_panic(culprit);
            let blamed = culprit.unwrap_or("the server");
            let trouble = format!(
                "Channel {} has gone back to its last checkpoint after a panic in {blamed}.",
                self.id.0
            );
            tracing::error!(trouble, "{blamed} panicked; everyone is disconnected");
            let panics = panics_by_culprit.entry(culprit).or_insert(0);
            *panics += 1;
            match (culprit, *panics) {
                _ if self.is_stopping => bail!("the world panicked while it was stopping"),
                (None, PANICS_IN_CORE) => bail!("the world has panicked {PANICS_IN_CORE} times"),
                (Some(plugin), PANICS_PER_PLUGIN) => self.switch_off(plugin)?,
                _ => {}
            }
            let Some(next) = self.await_new_run().await? else { return Ok(()) };
            tracing::warn!("the world is back at the last checkpoint");
            run = next;
        }
    }

    fn begin_world(&mut self, run: Run) -> Channel {
        let settings = ChannelSettings {
            channel: self.id,
            seed: rand::random(),
            time_zone: self.time_zone.clone(),
            rehearsal: self.rehearsal,
            max_players: self.max_players,
            site: self.site.clone(),
        };
        let now = self.clock.now();
        self.recorder.use_data(self.data.choice());
        self.peers = Peers::new(self.id, run.number);
        self.recorder.begin(&settings, &run, now);
        Channel::new(self.data.game.clone(), settings, run, now)
    }

    fn switch_off(&mut self, plugin: &str) -> Result<()> {
        tracing::error!(
            trouble = format!("The plugin {plugin} is off until the server restarts."),
            "the plugin {plugin} has panicked {PANICS_PER_PLUGIN} times, and is off until the server restarts"
        );
        let LoadedData { source, game, .. } = &mut self.data;
        source.switched_off.push(plugin.to_owned());
        *game = source.load().with_context(|| format!("the server cannot run without {plugin}"))?;
        Ok(())
    }

    /// Takes the data of a reload. A plugin that was switched off for its panics stays off.
    fn adopt(&mut self, mut data: LoadedData) {
        if data.source.switched_off != self.data.source.switched_off {
            data.source.switched_off.clone_from(&self.data.source.switched_off);
            match data.source.load() {
                Ok(game) => data.game = game,
                Err(error) => return tracing::error!("channel {} keeps the old data: {error}", self.id.0),
            }
        }
        self.data = data;
    }

    /// All that arrives before the store's answer was meant for the old world. Returns `None` if told to stop meanwhile.
    async fn await_new_run(&mut self) -> Result<Option<Run>> {
        self.submit(Job::BeginRun)?;
        loop {
            match self.mailbox.recv_async().await {
                Ok(Mail::RunBegun(run)) => return Ok(Some(run)),
                Ok(Mail::StoreFailed(error)) => return Err(error),
                Ok(Mail::Opened(_, link)) => link.close(),
                Ok(Mail::Input(Input::Shutdown)) | Err(_) => return Ok(None),
                Ok(Mail::Reload(data)) => self.adopt(*data),
                Ok(Mail::Input(_) | Mail::PageOpened(..) | Mail::SignInCodeStored(..)) => {}
                Ok(Mail::Order(..) | Mail::Question(_) | Mail::Relayed(_) | Mail::FromRoomHost(_)) => {}
            }
        }
    }

    fn submit(&self, job: Job) -> Result<()> {
        self.jobs.send(job).ok().context("the database task has ended")
    }

    /// Returns `None` if the deadline comes first.
    async fn next_mail(&self, deadline: Option<Instant>) -> Option<Mail> {
        if deadline.is_some_and(|deadline| deadline <= Instant::now()) || !self.mailbox.is_empty() {
            // The sockets get their turn, however much there is to do.
            tokio::task::yield_now().await;
            return self.mailbox.try_recv().ok();
        }
        match deadline {
            Some(deadline) => {
                tokio::time::timeout_at(deadline.into(), self.mailbox.recv_async()).await.ok()?.ok()
            }
            None => self.mailbox.recv_async().await.ok(),
        }
    }

    /// Runs one world until it has been shut down and saved.
    async fn serve(&mut self, channel: &mut Channel) -> Result<()> {
        let mut saves = SaveSchedule::new(Instant::now());
        let mut last_turn = Instant::now();
        let mut next_flush = None;
        let mut next_beat = (!self.control.relay.is_alone()).then(Instant::now);
        while !(self.is_stopping && channel.is_saved()) {
            let timer = channel.next_deadline().and_then(|moment| self.clock.instant_of(moment));
            let save = saves.next_save(channel.checkpoint_urgency());
            let mut first =
                self.next_mail([timer, save, next_flush, next_beat].into_iter().flatten().min()).await;
            let woke = Instant::now();
            // Mail is taken one at a time, so that a panic loses no other.
            for _ in 0..BATCH {
                let Some(mail) = first.take().or_else(|| self.mailbox.try_recv().ok()) else { break };
                self.handle_mail(channel, mail)?;
            }
            let now = self.clock.now();
            if next_beat.is_some_and(|due| due <= woke) {
                next_beat = Some(woke + BEAT);
                let reactions = self.peers.beat();
                self.react(channel, now, reactions)?;
            }
            self.take_step(channel, now, Step::Advance)?;
            next_flush = self.links.flush(Instant::now());
            if let Some(due) = next_flush.filter(|due| *due + LATE < woke) {
                self.metrics.late_news.inc_by(woke.duration_since(due.max(last_turn)).as_secs_f64());
            }
            last_turn = woke;
            let urgency = channel.checkpoint_urgency();
            if saves.is_due(urgency, Instant::now()) || self.is_stopping && urgency != Urgency::None {
                self.take_step(channel, now, Step::Checkpoint)?;
                saves.note_checkpoint(Instant::now());
            }
            self.metrics.players.set(channel.population() as i64);
            self.metrics.offline_hunters.set(channel.world().offline_hunters().len() as i64);
            self.metrics.busy.inc_by(woke.elapsed().as_secs_f64());
        }
        Ok(())
    }

    fn handle_mail(&mut self, channel: &mut Channel, mail: Mail) -> Result<()> {
        let now = self.clock.now();
        match mail {
            Mail::Opened(_, link) if self.is_stopping => link.close(),
            Mail::Opened(id, link) => {
                self.links.open(id, link);
                self.handle_input(channel, now, Input::Connected(id))?;
            }
            Mail::PageOpened(..) if self.is_stopping => {}
            Mail::PageOpened(id, page, request) => {
                self.links.open_page(id, page);
                self.handle_input(channel, now, Input::Page(id, request))?;
            }
            Mail::Input(input) => self.handle_input(channel, now, input)?,
            Mail::Relayed(envelope) => {
                let reactions = self.peers.receive(*envelope);
                self.react(channel, now, reactions)?;
            }
            Mail::FromRoomHost(news) => {
                let message = RelayMessage::Messenger(MessengerNews::FromHost(*news));
                self.control.relay.send(self.peers.wrap(message.clone()));
                self.handle_input(channel, now, Input::Relay(RoomHost::SENDER, message))?;
            }
            Mail::Order(order, line, reply) => {
                self.take_step(channel, now, Step::Advance)?;
                let has_effect = order.has_effect(channel.world());
                self.take_step(channel, now, Step::Input(Input::Order(order, line)))?;
                _ = reply.send(has_effect);
            }
            Mail::Question(ask) => {
                self.take_step(channel, now, Step::Advance)?;
                ask(channel.world());
            }
            Mail::SignInCodeStored(offer, code) => {
                let message = offer.message(&self.data.game.data.texts, &code.to_string());
                self.links.send(Instant::now(), &[offer.to], &message);
                self.links.hurry(offer.to);
            }
            Mail::Reload(data) => {
                self.adopt(*data);
                self.recorder.use_data(self.data.choice());
                let order = Order::Reload(Some(self.data.game.clone()));
                self.take_step(channel, now, Step::Input(Input::Order(order, None)))?;
            }
            Mail::RunBegun(_) => {}
            Mail::StoreFailed(error) => return Err(error.context("it cannot save")),
        }
        Ok(())
    }

    fn react(&mut self, channel: &mut Channel, now: Now, reactions: Vec<Reaction>) -> Result<()> {
        for reaction in reactions {
            match reaction {
                Reaction::Send(envelope) => self.control.relay.send(envelope),
                Reaction::Tell(from, message) => {
                    self.handle_input(channel, now, Input::Relay(from, message))?
                }
            }
        }
        Ok(())
    }

    fn handle_input(&mut self, channel: &mut Channel, now: Now, input: Input) -> Result<()> {
        self.metrics.inputs.inc();
        match &input {
            Input::Request(id, request) => {
                self.links.hurry(*id);
                if let ClientMessage::Login(login) = request {
                    tracing::debug!(connection = id.0, "{:?} asks to log in", login.account);
                    self.links.set_dialect(*id, Dialect::of_version(login.version).unwrap_or_default());
                }
            }
            Input::Relay(_, message @ RelayMessage::Messenger(MessengerNews::ForHost(_))) => {
                self.tell_room_host(message);
                return Ok(());
            }
            Input::Disconnected(id) => self.links.close(*id),
            Input::Shutdown => self.is_stopping = true,
            // The timers get a step of their own, so that only what the input itself causes is hurried.
            Input::Store(_) | Input::Relay(..) => self.take_step(channel, now, Step::Advance)?,
            Input::Connected(_) | Input::Page(..) | Input::Order(..) => {}
        }
        self.take_step(channel, now, Step::Input(input))
    }

    /// Takes one step, and passes on all that comes of it. Nothing else may change the channel, or a replay would differ.
    fn take_step(&mut self, channel: &mut Channel, now: Now, step: Step) -> Result<()> {
        let most_hurried = most_hurried(&step);
        self.recorder.start_step(channel, now, &step);
        let checkpoint = step.apply(channel, now);
        let sent_at = Instant::now();
        for output in channel.drain_output() {
            self.recorder.add_output(&output);
            self.pass_on(output, sent_at, most_hurried)?;
        }
        self.recorder.finish_step(checkpoint.as_ref());
        match checkpoint {
            Some(checkpoint) => self.submit(Job::Task(Task::Write(checkpoint.into()))),
            None => Ok(()),
        }
    }

    /// Gives the message to this process's host of chat rooms, if it is meant for hosts.
    fn tell_room_host(&self, message: &RelayMessage) {
        if let (Some(host), RelayMessage::Messenger(MessengerNews::ForHost(request))) = (&self.rooms, message)
        {
            host.serve(request.clone());
        }
    }

    fn pass_on(&mut self, output: Output, now: Instant, most_hurried: usize) -> Result<()> {
        match output {
            Output::Send { to, mut message } => {
                if let ServerMessage::Messenger(Messenger::RoomOffered(pass)) = &mut message {
                    pass.host = pass.host.or_else(|| self.links.find(*to.first()?).upgrade()?.dialled());
                }
                self.links.send(now, &to, &message);
                if to.len() <= most_hurried {
                    for id in to {
                        self.links.hurry(id);
                    }
                }
            }
            Output::Page(pages, update) => {
                for id in pages {
                    self.links.update_page(id, update.clone());
                }
            }
            Output::SignInCode(offer) => self.submit(Job::AddSignInCode(offer, SignInCode::draw()))?,
            Output::Reload(player) => _ = tokio::spawn(self.control.clone().reload_for(self.id, player)),
            Output::Publish(news) => {
                self.control.webhooks.publish(self.id, *news, &self.data.game.data.texts)
            }
            Output::Relay(message) => {
                self.tell_room_host(&message);
                self.control.relay.send(self.peers.wrap(*message));
            }
            Output::Close(id) => self.links.close(id),
            Output::Pause(id) => self.links.pause(id, true),
            Output::Resume(id) => self.links.pause(id, false),
            Output::Store(StoreRequest::LoadAccount(account)) => {
                self.submit(Job::Task(Task::Load(account)))?
            }
            Output::Store(StoreRequest::ReleaseAccounts(accounts)) => {
                self.submit(Job::Task(Task::Release(accounts)))?
            }
            Output::Store(StoreRequest::Sanction(request)) => {
                self.submit(Job::Task(Task::Sanction(request)))?
            }
            Output::Store(StoreRequest::ReadMessenger(question)) => {
                self.submit(Job::Task(Task::ReadMessenger(question)))?
            }
            Output::Store(StoreRequest::CreateCharacter(record)) => {
                self.submit(Job::Task(Task::Create(record.into())))?
            }
            Output::Store(StoreRequest::VaultPin(asker, action)) => {
                // A client that has hung up is asked nothing more, and its next login begins afresh.
                if let Some(link) = self.links.find(asker.connection).upgrade() {
                    self.vault_pins.serve(self.inbox.clone(), link.address, asker, action);
                }
            }
            Output::Store(StoreRequest::Authenticate { connection, account, password }) => {
                let link = self.links.find(connection);
                let addresses = self.control.addresses.clone();
                self.logins.check_for_client(
                    self.inbox.clone(),
                    addresses,
                    connection,
                    link,
                    account,
                    password,
                );
            }
        }
        Ok(())
    }
}
