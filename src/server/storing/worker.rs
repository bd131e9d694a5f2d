//! Doing one job, or one beat, on a channel's connection.

use std::sync::Arc;
use std::time::Duration;

use devias_world::AccountId;
use devias_world::host::{Checkpoint, Input, StoreReply};
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, sleep};

use super::{Answer, Clerk, Job, Task};
use crate::server::metrics::ChannelMetrics;
use crate::server::relay::Relay;
use crate::server::{Inbox, Mail};
use crate::store::{ChannelStore, WriteError};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);
/// How often a channel that writes few lines looks for old ones.
const ROLL_UP_EVERY: Duration = Duration::from_secs(10 * 60);
/// How often deleted characters whose week is over are removed. Their names are free at once.
const REMOVE_EVERY: Duration = Duration::from_secs(60 * 60);
const CODE_LASTS: SignedDuration = SignedDuration::from_mins(5);

/// How a job has ended.
pub(super) enum Progress {
    /// The world has its answer.
    Done,
    /// The account was not loaded, and the channel that holds it has been asked to let go.
    HeldElsewhere(AccountId),
}

pub(super) struct Worker {
    clerk: Clerk,
    inbox: Inbox,
    metrics: ChannelMetrics,
    relay: Arc<Relay>,
    ledger_keeps: SignedDuration,
    next_roll_up: Instant,
    next_removal: Instant,
    is_out_of_touch: bool,
}

/// Lines with a made-up time would be rolled up a year late, or at once and with their items' real histories.
fn stamp_with_real_time(checkpoint: &mut Checkpoint) {
    checkpoint.at = Timestamp::now();
    for movement in &mut checkpoint.movements {
        movement.at = checkpoint.at;
    }
}

impl Worker {
    pub fn new(
        store: ChannelStore,
        inbox: Inbox,
        metrics: ChannelMetrics,
        relay: Arc<Relay>,
        ledger_keeps: SignedDuration,
    ) -> Worker {
        Worker {
            clerk: Clerk::new(store),
            inbox,
            metrics,
            relay,
            ledger_keeps,
            next_roll_up: Instant::now(),
            next_removal: Instant::now(),
            is_out_of_touch: false,
        }
    }

    pub async fn close(self) -> Result<(), WriteError> {
        self.clerk.store.close().await
    }

    /// Tries until it is done or can never be. Meanwhile the world confirms nothing.
    pub async fn finish(&mut self, mut job: Job) -> Result<Progress, WriteError> {
        if let Job::Task(Task::Write(checkpoint)) = &mut job
            && self.clerk.store.is_rehearsal()
        {
            stamp_with_real_time(checkpoint);
        }
        let channel = self.clerk.store.channel().0;
        let mut wait = FIRST_RETRY;
        loop {
            match self.attempt(&job).await {
                Err(WriteError::Passing(error)) => {
                    self.metrics.failed_writes.inc();
                    self.metrics.database_is_failing.set(1);
                    tracing::error!("channel {channel} cannot save, and will try again: {error}")
                }
                done => {
                    if wait > FIRST_RETRY && done.is_ok() {
                        self.metrics.database_is_failing.set(0);
                        tracing::info!("saving works again on channel {channel}");
                    }
                    return done;
                }
            }
            sleep(wait).await;
            wait = (wait * 2).min(SLOWEST_RETRY);
        }
    }

    async fn attempt(&mut self, job: &Job) -> Result<Progress, WriteError> {
        match job {
            Job::Task(task) => return self.attempt_task(task).await,
            Job::AddSignInCode(offer, code) => {
                let expires = Timestamp::now() + CODE_LASTS;
                self.clerk.store.store().add_sign_in_code(offer.credentials, code.letters(), expires).await?;
                _ = self.inbox.send_async(Mail::SignInCodeStored(offer.clone(), code.clone())).await;
            }
            Job::BeginRun => {
                let run = self.clerk.store.begin_next_run().await?;
                self.clerk.forget_strays();
                _ = self.inbox.send_async(Mail::RunBegun(run)).await;
            }
        }
        Ok(Progress::Done)
    }

    async fn reply(&mut self, reply: StoreReply) {
        _ = self.inbox.send_async(Mail::Input(Input::Store(reply))).await;
    }

    async fn attempt_task(&mut self, task: &Task) -> Result<Progress, WriteError> {
        let began = Instant::now();
        let answer = self.clerk.attempt(task).await?;
        if let Task::Write(checkpoint) = task {
            self.metrics.checkpoints.observe(began.elapsed().as_secs_f64());
            tracing::trace!(number = checkpoint.number.0, "a checkpoint is written");
        }
        if answer.concerns_other_channels() {
            self.relay.wake_others(self.clerk.store.channel());
        }
        match answer {
            Answer::Reply(reply) => self.reply(reply).await,
            Answer::HeldElsewhere(account) => return Ok(Progress::HeldElsewhere(account)),
        }
        Ok(Progress::Done)
    }

    /// Reads the news and tidies up. Fails only for a cause that cannot pass.
    pub async fn beat(&mut self) -> Result<(), WriteError> {
        let channel = self.clerk.store.channel().0;
        let kept = self.keep_in_touch().await;
        self.metrics.database_is_failing.set(kept.is_err().into());
        match (std::mem::replace(&mut self.is_out_of_touch, kept.is_err()), kept) {
            (false, Err(WriteError::Passing(error))) => {
                tracing::error!("channel {channel} cannot reach the database: {error}")
            }
            (true, Err(WriteError::Passing(_))) | (false, Ok(())) => {}
            (true, Ok(())) => tracing::info!("channel {channel} reaches the database again"),
            (_, Err(lasting)) => return Err(lasting),
        }
        if !self.is_out_of_touch && Instant::now() >= self.next_removal {
            self.remove_expired_characters().await;
        }
        if !self.is_out_of_touch && (self.clerk.store.owes_roll_up() || Instant::now() >= self.next_roll_up) {
            self.roll_up_ledger().await;
        }
        Ok(())
    }

    /// Reads what another channel has just saved. A failure that can pass is left to the next beat.
    pub async fn read_shared_news(&mut self) -> Result<(), WriteError> {
        match self.clerk.read_shared_news().await {
            Ok(Some(news)) => self.reply(news).await,
            Ok(None) | Err(WriteError::Passing(_)) => {}
            Err(lasting) => return Err(lasting),
        }
        Ok(())
    }

    async fn keep_in_touch(&mut self) -> Result<(), WriteError> {
        if let Some(news) = self.clerk.read_news().await? {
            self.reply(news).await;
        }
        Ok(())
    }

    async fn remove_expired_characters(&mut self) {
        if let Err(error) = self.clerk.store.store().remove_expired_characters(Timestamp::now()).await {
            tracing::warn!("cannot remove the characters that were deleted a week ago: {error}");
        }
        self.next_removal = Instant::now() + REMOVE_EVERY;
    }

    async fn roll_up_ledger(&mut self) {
        let before = Timestamp::now().checked_sub(self.ledger_keeps).unwrap_or(Timestamp::MIN);
        let has_more = self.clerk.store.keep_ledger_short(before).await.unwrap_or_else(|error| {
            tracing::warn!("cannot roll up the ledger: {error}");
            false
        });
        self.next_roll_up = Instant::now() + if has_more { Duration::ZERO } else { ROLL_UP_EVERY };
    }
}
