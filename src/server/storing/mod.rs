//! The task that does a channel's database work, strictly in order, and keeps its lease.

mod clerk;
mod lease;
mod queue;
mod timing;
mod worker;

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use devias_world::host::SignInOffer;
use jiff::SignedDuration;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep_until};
use tokio_util::sync::CancellationToken;

use super::metrics::ChannelMetrics;
use super::relay::Relay;
use super::sign_in_code::SignInCode;
use super::{Inbox, Mail};
use crate::store::ChannelStore;
pub(crate) use clerk::{Answer, Clerk, Task};
use queue::Queue;
pub(crate) use timing::{HANDOVER, HEARTBEAT, SaveSchedule};
use worker::{Progress, Worker};

/// However often other channels wake this one, it rests this long between two looks at what they have saved.
const REST_AFTER_WAKING: Duration = Duration::from_millis(25);
/// A lease that cannot be given back in this time runs out by itself.
const PARTING: Duration = Duration::from_secs(3);

pub(super) enum Job {
    Task(Task),
    AddSignInCode(SignInOffer, SignInCode),
    BeginRun,
}

pub(super) struct Storing {
    pub store: ChannelStore,
    /// It needs no limit of its own: the world has one checkpoint in flight, and few jobs for each account.
    pub jobs: flume::Receiver<Job>,
    pub inbox: Inbox,
    pub metrics: ChannelMetrics,
    pub relay: Arc<Relay>,
    pub ledger_keeps: SignedDuration,
    /// Cancelled once the server has begun to stop.
    pub stopping: CancellationToken,
}

impl Storing {
    /// Returns once the world has ended. A failure that cannot pass is sent to the world, which stops for it.
    pub async fn run(self) {
        let Storing { mut store, jobs, inbox, metrics, relay, ledger_keeps, stopping } = self;
        let mut lease = store.take_lease();
        let mut queue = Queue::new(jobs.clone(), inbox.clone(), stopping);
        let has_news = relay.news_bell(store.channel());
        let mut worker = Worker::new(store, inbox.clone(), metrics.clone(), relay, ledger_keeps);
        let outcome = tokio::select! {
            served = serve(&mut queue, &mut worker, &has_news) => served,
            lost = lease::keep(lease.as_mut(), &metrics) => Err(lost.into()),
        };
        if let Err(error) = outcome {
            _ = inbox.send_async(Mail::StoreFailed(error)).await;
            // The world is to stop for this reason, and not for want of someone to take its jobs.
            while jobs.recv_async().await.is_ok() {}
        }
        let close = async {
            _ = worker.close().await;
            if let Some(lease) = lease {
                _ = lease.close().await;
            }
        };
        _ = tokio::time::timeout(PARTING, close).await;
    }
}

async fn serve(queue: &mut Queue, worker: &mut Worker, has_news: &Notify) -> Result<()> {
    let mut rests_until = Instant::now();
    let mut next_beat = Instant::now() + HEARTBEAT;
    loop {
        tokio::select! {
            biased;
            () = sleep_until(next_beat) => {
                queue.wait_for(worker.beat()).await?;
                for (account, until) in queue.take_awaited() {
                    run_job(queue, worker, Job::Task(Task::Load(account)), until).await?;
                }
                next_beat = Instant::now() + HEARTBEAT;
            }
            job = queue.next() => match job {
                Some(job) => run_job(queue, worker, job, Instant::now() + HANDOVER).await?,
                None => return Ok(()),
            },
            () = woken(has_news, rests_until) => {
                queue.wait_for(worker.read_shared_news()).await?;
                rests_until = Instant::now() + REST_AFTER_WAKING;
            }
        }
    }
}

/// Waits until another channel has saved something that this one follows, but at least until `earliest`.
async fn woken(has_news: &Notify, earliest: Instant) {
    sleep_until(earliest).await;
    has_news.notified().await;
}

/// An account that another channel holds is asked for again at each beat, until `patient_until`.
async fn run_job(queue: &mut Queue, worker: &mut Worker, job: Job, patient_until: Instant) -> Result<()> {
    if matches!(job, Job::BeginRun) {
        // The world that asked for them is gone.
        queue.take_awaited();
    }
    match queue.wait_for(worker.finish(job)).await? {
        Progress::Done => {}
        Progress::HeldElsewhere(account) => queue.ask_again(account, patient_until).await,
    }
    Ok(())
}
