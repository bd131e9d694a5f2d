//! The admin's hold on a running server: asking its worlds, and giving them new data.

use std::collections::BTreeSet;
use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use devias_world::host::{AdminAction, ChannelId, Order};
use devias_world::seed::Finding;
use devias_world::{Game, GameSource, LoadError, PlayerId, World};
use prometheus_client::registry::Registry;
use tokio::sync::{Mutex, Semaphore, oneshot};

use super::AddressBook;
use super::backups::DailyBackups;
use super::mail::{Inbox, LoadedData, Mail};
use super::metrics::{ChannelFamilies, ChannelMetrics, ServerMetrics};
use super::relay::Relay;
use super::webhooks::Webhooks;
use crate::home::{Home, missing_terrain, terrain_file};
use crate::journal::Journal;
use crate::settings::ServeSettings;
use crate::store::{Listing, Store};

/// A world that takes longer than this to answer is stuck.
const PATIENCE: Duration = Duration::from_secs(5);
/// Reloads that may wait their turn.
const WAITING_RELOADS: usize = 4;
/// A game master is told this many of a reload's findings, which is what a client's log has room for.
const FINDINGS_TOLD: usize = 4;

/// A channel that this process runs.
pub struct OwnChannel {
    pub id: ChannelId,
    pub max_players: usize,
    pub metrics: ChannelMetrics,
    pub(super) inbox: Inbox,
}

pub struct Control {
    pub home: Home,
    /// The channels that this process runs. There is at least one.
    pub channels: Vec<OwnChannel>,
    pub metrics: ServerMetrics,
    pub registry: Registry,
    pub started: Instant,
    pub addresses: AddressBook,
    pub backups: DailyBackups,
    pub webhooks: Arc<Webhooks>,
    pub(super) relay: Arc<Relay>,
    game: RwLock<Game>,
    /// What the data in force was loaded from.
    source: RwLock<GameSource>,
    journal: Journal,
    reloading: Mutex<()>,
    waiting_reloads: Semaphore,
}

impl Control {
    pub(super) fn new(
        home: Home,
        settings: &ServeSettings,
        store: &Store,
        data: &LoadedData,
        journal: Journal,
        addresses: AddressBook,
        channels: impl Iterator<Item = (Listing, Inbox)>,
    ) -> Control {
        let mut registry = Registry::with_prefix("devias");
        let metrics = ServerMetrics::register(&mut registry);
        let families = ChannelFamilies::register(&mut registry);
        let backups = DailyBackups::new(&home, settings, &mut registry);
        let webhooks = Webhooks::start(settings, store, &mut registry);
        webhooks.check_languages(&data.game.data.texts);
        let channels = channels.map(|(listing, inbox)| OwnChannel {
            id: listing.channel,
            max_players: listing.max_players,
            inbox,
            metrics: families.of_channel(listing.channel),
        });
        let channels: Vec<_> = channels.collect();
        let inboxes = channels.iter().map(|channel| (channel.id, channel.inbox.clone()));
        let relay = Relay::new(inboxes, store.location().is_shared(), metrics.lost_messages.clone());
        Control {
            home,
            channels,
            relay: Arc::new(relay),
            metrics,
            registry,
            started: Instant::now(),
            backups,
            webhooks,
            addresses,
            game: RwLock::new(data.game.clone()),
            source: RwLock::new(data.source.clone()),
            journal,
            reloading: Mutex::default(),
            waiting_reloads: Semaphore::new(WAITING_RELOADS),
        }
    }

    /// The data in force.
    pub fn game(&self) -> Game {
        self.game.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Returns the files that `source` has added, changed or removed, compared with the data in force.
    pub fn files_that_differ(&self, source: &GameSource) -> BTreeSet<String> {
        let in_force = self.source.read().unwrap_or_else(PoisonError::into_inner);
        let paths = source.files.paths().into_iter().chain(in_force.files.paths());
        let files = paths.filter(|path| source.files.get(path) != in_force.files.get(path));
        let terrain = |source: &GameSource, map| source.terrain.get(&map).map(|terrain| terrain.to_file());
        let maps = source.terrain.keys().chain(in_force.terrain.keys()).copied();
        let maps = maps.filter(|map| terrain(source, *map) != terrain(&in_force, *map));
        files.map(String::from).chain(maps.map(terrain_file)).collect()
    }

    pub fn channel(&self, id: ChannelId) -> Option<&OwnChannel> {
        self.channels.iter().find(|channel| channel.id == id)
    }

    /// Puts the question to each channel in turn.
    pub async fn ask_all<T: Send + 'static>(
        &self,
        question: impl FnOnce(&World) -> T + Clone + Send + 'static,
    ) -> Result<Vec<(ChannelId, T)>> {
        let mut answers = Vec::new();
        for channel in &self.channels {
            answers.push((channel.id, channel.ask(question.clone()).await?));
        }
        Ok(answers)
    }

    /// Reads the home's data and terrain again. All channels get it or, if it has a mistake, none does. Returns its gaps
    /// and warnings.
    pub async fn reload(self: &Arc<Self>) -> Result<Vec<Finding>> {
        // In a task of its own, so that a caller who gives up cannot leave the channels with different data.
        let control = self.clone();
        let outcome = tokio::spawn(async move { control.try_reload().await }).await?;
        match &outcome {
            Ok(findings) => {
                self.metrics.reloads.inc();
                for finding in findings {
                    tracing::warn!("{finding}");
                }
                tracing::info!("the new data is in force");
            }
            Err(error) => {
                self.metrics.failed_reloads.inc();
                tracing::error!("the old data stays in force: {error:#}");
            }
        }
        outcome
    }

    async fn try_reload(self: Arc<Self>) -> Result<Vec<Finding>> {
        let _place = self.waiting_reloads.try_acquire().map_err(|_| anyhow!("other reloads are waiting"))?;
        let _turn = self.reloading.lock().await;
        let control = self.clone();
        let (data, findings) = tokio::task::spawn_blocking(move || control.load_data()).await??;
        *self.game.write().unwrap_or_else(PoisonError::into_inner) = data.game.clone();
        *self.source.write().unwrap_or_else(PoisonError::into_inner) = data.source.clone();
        for channel in &self.channels {
            _ = channel.inbox.send_async(Mail::Reload(Box::new(data.clone()))).await;
        }
        // Each world takes its mail in order. One that is stuck has the new data waiting.
        _ = self.ask_all(|_| ()).await;
        Ok(findings)
    }

    /// Reads and checks the home's data, and returns it with its warnings.
    fn load_data(&self) -> Result<(LoadedData, Vec<Finding>)> {
        let source = self.home.source()?;
        let game = source.load()?;
        let findings = self.home.warnings(&source, &game);
        if let Some(warning) = missing_terrain(&game) {
            tracing::warn!("{warning}");
        }
        let number = self.journal.add_data(&source)?;
        Ok((LoadedData { source, game, number }, findings))
    }

    /// Reloads for a game master who has typed `/reload`, and tells it how that went.
    pub(super) async fn reload_for(self: Arc<Self>, channel: ChannelId, player: PlayerId) {
        let outcome = self.reload().await;
        let findings = match &outcome {
            Ok(warnings) => &warnings[..],
            Err(error) => match error.downcast_ref() {
                Some(LoadError::Seed(mistakes)) => &mistakes.0[..],
                _ => &[],
            },
        };
        let findings = findings.iter().take(FINDINGS_TOLD).map(Finding::to_string).collect();
        let refusal = outcome.err().map(|error| format!("{error:#}").lines().take(1).collect());
        if let Some(channel) = self.channel(channel) {
            _ = channel.order(Order::ReportReload { player, refusal, findings }, None).await;
        }
    }
}

impl OwnChannel {
    /// Looks at the world between two of its steps.
    pub async fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(&World) -> T + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let mail = Mail::Question(Box::new(move |world| _ = reply.send(question(world))));
        self.send_and_wait(mail, answer).await
    }

    /// Has the world carry out the order and log `line` in one step. Returns false if it had no effect.
    pub async fn order(&self, order: Order, line: Option<AdminAction>) -> Result<bool> {
        let (reply, answer) = oneshot::channel();
        self.send_and_wait(Mail::Order(order, line, reply), answer).await
    }

    async fn send_and_wait<T>(&self, mail: Mail, answer: oneshot::Receiver<T>) -> Result<T> {
        let asking = async {
            self.inbox.send_async(mail).await.ok()?;
            answer.await.ok()
        };
        let answer = tokio::time::timeout(PATIENCE, asking).await.ok().flatten();
        answer.with_context(|| format!("channel {} does not answer", self.id.0))
    }
}
