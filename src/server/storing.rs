//! The task that does a channel's database work, strictly in order, and keeps its lease.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use devias_world::characters::CharacterRecord;
use devias_world::saving::{Checkpoint, News, NotLoaded, StoreReply};
use devias_world::{AccountId, Input};
use jiff::{SignedDuration, Timestamp};
use tokio::time::{Instant, sleep, sleep_until};

use super::clock::Clock;
use super::metrics::ChannelMetrics;
use super::{Inbox, Mail};
use crate::store::{AdminAction, ChannelStore, WriteError};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(2);
/// How often the lease is renewed and the news is read.
const HEARTBEAT: Duration = Duration::from_millis(500);
/// How long another channel gets to hear that an account is wanted, save it and let go.
const HANDOVER: Duration = Duration::from_secs(3);
const ROLL_UP_EVERY: Duration = Duration::from_secs(10 * 60);
const CODE_LASTS: SignedDuration = SignedDuration::from_mins(5);
/// A lease that cannot be given back in this time runs out by itself.
const PARTING: Duration = Duration::from_secs(3);

pub(super) enum Job {
    Write(Box<Checkpoint>),
    Load(AccountId),
    Release(Vec<AccountId>),
    Create(Box<CharacterRecord>),
    AddSignInCode(AccountId, String),
    Note(AdminAction),
    BeginRun,
}

pub(super) struct Storing {
    store: ChannelStore,
    inbox: Inbox,
    metrics: ChannelMetrics,
    clock: Clock,
    ledger_keeps: SignedDuration,
    next_roll_up: Instant,
    /// Accounts that another channel holds, and until when to go on asking.
    awaited: BTreeMap<AccountId, Instant>,
    /// Accounts that a load may have taken before it failed.
    strays: BTreeSet<AccountId>,
    is_out_of_touch: bool,
}

impl Storing {
    pub fn new(
        store: ChannelStore,
        inbox: Inbox,
        metrics: ChannelMetrics,
        clock: Clock,
        ledger_keeps: SignedDuration,
    ) -> Storing {
        let (awaited, strays) = Default::default();
        let next_roll_up = Instant::now();
        Storing {
            store,
            inbox,
            metrics,
            clock,
            ledger_keeps,
            next_roll_up,
            awaited,
            strays,
            is_out_of_touch: false,
        }
    }

    /// `jobs` needs no limit of its own: the world has one checkpoint in flight, and few jobs for each account.
    pub async fn run(mut self, jobs: flume::Receiver<Job>) {
        if let Err(error) = self.serve(&jobs).await {
            _ = self.inbox.send_async(Mail::StoreFailed(error.into())).await;
            // The world is to stop for this reason, and not for want of someone to take its jobs.
            while jobs.recv_async().await.is_ok() {}
        }
        _ = tokio::time::timeout(PARTING, self.store.close()).await;
    }

    async fn serve(&mut self, jobs: &flume::Receiver<Job>) -> Result<(), WriteError> {
        let mut next_beat = Instant::now() + HEARTBEAT;
        loop {
            tokio::select! {
                biased;
                () = sleep_until(next_beat) => {
                    self.beat().await?;
                    next_beat = Instant::now() + HEARTBEAT;
                }
                job = jobs.recv_async() => match job {
                    Ok(job) => self.finish(&job).await?,
                    Err(_world_has_ended) => return Ok(()),
                },
            }
        }
    }

    /// Tries until it is done or can never be. Meanwhile the world confirms nothing.
    async fn finish(&mut self, job: &Job) -> Result<(), WriteError> {
        let (channel, mut wait) = (self.store.channel().0, FIRST_RETRY);
        loop {
            match self.attempt(job).await {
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

    async fn attempt(&mut self, job: &Job) -> Result<(), WriteError> {
        let reply = match job {
            Job::Write(checkpoint) => {
                let (began, reply) = (Instant::now(), self.store.write_checkpoint(checkpoint).await?);
                self.metrics.checkpoints.observe(began.elapsed().as_secs_f64());
                tracing::trace!(number = checkpoint.number.0, "a checkpoint is written");
                reply
            }
            Job::Note(action) => return Ok(self.store.store().note(action).await?),
            Job::Load(account) => return self.load(*account, Instant::now() + HANDOVER).await,
            Job::Release(accounts) => {
                self.store.release_accounts(accounts).await.map(|()| StoreReply::AccountsReleased)?
            }
            Job::Create(record) => {
                let stored = self.store.create_character(record).await?;
                StoreReply::CharacterCreated { record: (**record).clone(), stored }
            }
            Job::AddSignInCode(account, code) => {
                return Ok(self
                    .store
                    .store()
                    .add_sign_in_code(*account, code, Timestamp::now() + CODE_LASTS)
                    .await?);
            }
            Job::BeginRun => {
                let run = self.store.begin_next_run().await?;
                (self.awaited, self.strays) = Default::default();
                _ = self.inbox.send_async(Mail::RunBegun(run)).await;
                return Ok(());
            }
        };
        self.reply(reply).await;
        Ok(())
    }

    async fn reply(&mut self, reply: StoreReply) {
        _ = self.inbox.send_async(Mail::Input(Input::Store(reply))).await;
    }

    async fn load(&mut self, account: AccountId, patient_until: Instant) -> Result<(), WriteError> {
        self.strays.remove(&account);
        let record = match self.store.take_account(account).await {
            Ok(Some(record)) => Ok(record),
            Ok(None) if Instant::now() < patient_until => {
                self.awaited.insert(account, patient_until);
                return Ok(());
            }
            Ok(None) => Err(NotLoaded::Elsewhere),
            Err(WriteError::Superseded) => return Err(WriteError::Superseded),
            Err(error) => {
                tracing::error!("cannot load account {}: {error}", account.0);
                self.strays.insert(account);
                Err(NotLoaded::Unreadable)
            }
        };
        self.reply(StoreReply::AccountLoaded(account, record)).await;
        Ok(())
    }

    async fn beat(&mut self) -> Result<(), WriteError> {
        let (channel, kept) = (self.store.channel().0, self.keep_in_touch().await);
        self.metrics.database_is_failing.set(kept.is_err().into());
        match (std::mem::replace(&mut self.is_out_of_touch, kept.is_err()), kept) {
            (false, Err(WriteError::Passing(error))) => {
                tracing::error!("channel {channel} cannot reach the database: {error}")
            }
            (true, Err(WriteError::Passing(_))) | (false, Ok(())) => {}
            (true, Ok(())) => tracing::info!("channel {channel} reaches the database again"),
            (_, Err(lasting)) => return Err(lasting),
        }
        for (account, patient_until) in std::mem::take(&mut self.awaited) {
            self.load(account, patient_until).await?;
        }
        if !self.is_out_of_touch && Instant::now() >= self.next_roll_up {
            self.roll_up_ledger().await;
        }
        Ok(())
    }

    async fn keep_in_touch(&mut self) -> Result<(), WriteError> {
        self.store.renew_lease(self.metrics.players.get() as usize).await?;
        if !self.strays.is_empty() {
            self.store.release_accounts(&Vec::from_iter(self.strays.iter().copied())).await?;
            self.strays.clear();
        }
        let news = self.store.news().await?;
        if news != News::default() {
            self.reply(StoreReply::News(news)).await;
        }
        Ok(())
    }

    async fn roll_up_ledger(&mut self) {
        // A rehearsal in the future must not wipe the history of the present.
        let now = self.clock.now().wall.min(Timestamp::now());
        let before = now.checked_sub(self.ledger_keeps).unwrap_or(Timestamp::MIN);
        let rolled = self.store.store().roll_up_ledger(before).await;
        if !rolled.inspect_err(|error| tracing::warn!("cannot roll up the ledger: {error}")).unwrap_or(false)
        {
            self.next_roll_up = Instant::now() + ROLL_UP_EVERY;
        }
    }
}
