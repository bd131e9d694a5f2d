//! Carrying signals between this process and the others, as lines of JSON in PostgreSQL's notifications.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use super::packing::{self, Joiner, ProcessId};
use super::{Signal, asking};
use crate::server::Control;
use crate::store::{Listener, Location, Notifications, Notifier};

/// A process hears its own beats too, so a connection that is silent for this long is broken.
const LONGEST_SILENCE: Duration = Duration::from_secs(4);
/// Connecting or sending is given up after this long. A line of chat is worth nothing much later.
const LONGEST_ATTEMPT: Duration = Duration::from_secs(3);
const RETRY: Duration = Duration::from_millis(500);
/// No more signals are added to a statement that has this many bytes.
const BATCH: usize = 64 << 10;
/// How long a server that is stopping tries to send its last signals.
const PARTING: Duration = Duration::from_secs(1);

/// The two tasks that send and listen. Without PostgreSQL there are none.
pub(in crate::server) struct Bridge {
    stopping: CancellationToken,
    sending: Option<JoinHandle<Option<()>>>,
}

/// What both tasks work with.
#[derive(Clone)]
struct Ends {
    control: Arc<Control>,
    database: Notifications,
    own: ProcessId,
}

impl Bridge {
    /// Returns once it listens, or has failed to and will try again. Channels that start next so miss no answer.
    pub async fn start(control: &Arc<Control>, location: &Location) -> Bridge {
        let stopping = CancellationToken::new();
        let (Some(database), Some((_, queue))) = (Notifications::of(location), &control.relay.outgoing)
        else {
            return Bridge { stopping, sending: None };
        };
        let ends = Ends { control: control.clone(), database, own: ProcessId(rand::random()) };
        let listener = in_time(ends.database.listener()).await;
        tokio::spawn(stopping.clone().run_until_cancelled_owned(ends.clone().listen(listener)));
        let sending = tokio::spawn(ends.send(queue.clone(), stopping.clone()));
        Bridge { stopping, sending: Some(sending) }
    }

    /// Sends what is left, such as the news that this process's players have gone.
    pub async fn finish(mut self) {
        self.stopping.cancel();
        if let Some(sending) = self.sending.take() {
            _ = timeout(PARTING, sending).await;
        }
    }
}

impl Drop for Bridge {
    fn drop(&mut self) {
        self.stopping.cancel();
    }
}

async fn in_time<T>(work: impl Future<Output = sqlx::Result<T>>) -> Result<T> {
    Ok(timeout(LONGEST_ATTEMPT, work).await.ok().context("the database does not answer")??)
}

/// Logs when something begins to fail and when it works again, but not each try between.
struct Health {
    work: &'static str,
    is_failing: bool,
}

impl Health {
    fn failed(&mut self, error: anyhow::Error) {
        if !std::mem::replace(&mut self.is_failing, true) {
            tracing::warn!("{} has failed, and will be tried again: {error}", self.work);
        }
    }

    fn worked(&mut self) {
        if std::mem::take(&mut self.is_failing) {
            tracing::info!("{} works again", self.work);
        }
    }
}

impl Ends {
    /// A statement that fails is not repeated, since it may have been carried out.
    async fn send(self, queue: flume::Receiver<Signal>, stopping: CancellationToken) -> Option<()> {
        let mut health = Health { work: "sending to other processes", is_failing: false };
        let mut notifier = None;
        loop {
            let first = tokio::select! {
                biased;
                signal = queue.recv_async() => signal.ok()?,
                () = stopping.cancelled() => return None,
            };
            let (lines, count) = gather(first, &queue);
            match self.notify(&mut notifier, &lines).await {
                Ok(()) => health.worked(),
                Err(error) => {
                    health.failed(error);
                    self.control.relay.lost.inc_by((count + queue.drain().count()) as u64);
                    sleep(RETRY).await;
                }
            }
        }
    }

    /// Keeps the connection in `kept` only if it has worked.
    async fn notify(&self, kept: &mut Option<Notifier>, lines: &str) -> Result<()> {
        let payloads = packing::cut(self.own, lines).context("a message is too long")?;
        let mut notifier = match kept.take() {
            Some(notifier) => notifier,
            None => in_time(self.database.notifier()).await?,
        };
        in_time(notifier.send(&payloads)).await?;
        *kept = Some(notifier);
        Ok(())
    }

    async fn listen(self, mut listener: Result<Listener>) {
        let mut health = Health { work: "listening to other processes", is_failing: false };
        let mut has_met_stranger = false;
        loop {
            let ended = match listener {
                Ok(listener) => {
                    health.worked();
                    self.receive_all(listener, &mut has_met_stranger).await
                }
                Err(error) => Err(error),
            };
            if let Err(error) = ended {
                health.failed(error);
            }
            sleep(RETRY).await;
            listener = in_time(self.database.listener()).await;
        }
    }

    /// Returns only when the connection is of no more use.
    async fn receive_all(&self, mut listener: Listener, has_met_stranger: &mut bool) -> Result<()> {
        let mut joiner = Joiner::new(self.own);
        let mut last_heard = Instant::now();
        loop {
            let payload =
                timeout(LONGEST_SILENCE, listener.next()).await.ok().context("nothing arrives")??;
            // What has piled up while this process was frozen is out of date, and goes with the connection.
            ensure!(last_heard.elapsed() <= LONGEST_SILENCE, "this process was held up");
            last_heard = Instant::now();
            for line in joiner.add(&payload).unwrap_or_default().lines() {
                match serde_json::from_str(line) {
                    Ok(signal) => self.receive(signal),
                    Err(_) => {
                        self.control.relay.lost.inc();
                        // The error is left out, since it may quote what a player has whispered.
                        if !std::mem::replace(has_met_stranger, true) {
                            tracing::warn!("another process sends messages that this version cannot read");
                        }
                    }
                }
            }
        }
    }

    fn receive(&self, signal: Signal) {
        let relay = &self.control.relay;
        match signal {
            Signal::FromWorld(envelope) => relay.deliver(&envelope),
            Signal::Stored => relay.wake_members(None),
            Signal::Request { id, to, request } => {
                asking::serve_other_process(&self.control, id, to, request)
            }
            Signal::Answer { id, answer } => relay.awaited.settle(id, answer),
        }
    }
}

/// Returns the first signal and those that wait behind it as lines of JSON, and how many they are.
fn gather(first: Signal, queue: &flume::Receiver<Signal>) -> (String, usize) {
    let mut lines = String::new();
    let mut count = 0;
    for signal in std::iter::once(first).chain(queue.try_iter()) {
        count += 1;
        match serde_json::to_string(&signal) {
            Ok(line) => lines.extend([&line, "\n"]),
            Err(error) => tracing::error!("a message to other processes cannot be written as JSON: {error}"),
        }
        if lines.len() >= BATCH {
            break;
        }
    }
    (lines, count)
}
