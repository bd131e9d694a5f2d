//! The jobs that wait their turn, and what becomes of them while the database holds one up.

use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::time::Duration;

use anyhow::{Result, ensure};
use devias_world::AccountId;
use devias_world::host::{Input, NotLoaded, StoreReply};
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::{HEARTBEAT, Job, Task};
use crate::server::{Inbox, Mail};
use crate::store::WriteError;

/// Once one piece of work has taken this long, the logins behind it are refused instead of kept waiting.
const LOGINS_WAIT: Duration = Duration::from_secs(5);
/// How long a server that is stopping waits for one piece of work. `compose.yaml` allows the whole stop 30 seconds.
const STOP_WAITS: Duration = Duration::from_secs(20);

pub(super) struct Queue {
    incoming: flume::Receiver<Job>,
    /// Jobs that were taken from `incoming` in search of logins. They come first.
    set_aside: VecDeque<Job>,
    /// Accounts that another channel holds, and until when to go on asking.
    awaited: BTreeMap<AccountId, Instant>,
    inbox: Inbox,
    stopping: CancellationToken,
}

impl Queue {
    pub fn new(incoming: flume::Receiver<Job>, inbox: Inbox, stopping: CancellationToken) -> Queue {
        Queue { incoming, set_aside: VecDeque::new(), awaited: BTreeMap::new(), inbox, stopping }
    }

    /// Returns `None` once the world has ended and all its jobs are taken.
    pub async fn next(&mut self) -> Option<Job> {
        match self.set_aside.pop_front() {
            None => self.incoming.recv_async().await.ok(),
            job => job,
        }
    }

    pub fn take_awaited(&mut self) -> BTreeMap<AccountId, Instant> {
        std::mem::take(&mut self.awaited)
    }

    /// Notes that another channel holds the account. If its time is up, the login is refused instead.
    pub async fn ask_again(&mut self, account: AccountId, until: Instant) {
        if Instant::now() < until {
            self.awaited.insert(account, until);
        } else {
            self.refuse(account, NotLoaded::Elsewhere).await;
        }
    }

    /// Waits for the work however long it takes, but lets neither logins nor a stop of the server hang behind it.
    pub async fn wait_for<T>(&mut self, work: impl Future<Output = Result<T, WriteError>>) -> Result<T> {
        let mut work = pin!(work);
        let began = Instant::now();
        let mut last_running = began;
        loop {
            if let Ok(done) = timeout(HEARTBEAT, &mut work).await {
                return Ok(done?);
            }
            if began.elapsed() >= LOGINS_WAIT {
                self.refuse_logins().await;
            }
            if !self.stopping.is_cancelled() {
                last_running = Instant::now();
            }
            ensure!(
                last_running.elapsed() < STOP_WAITS,
                "the database took nothing for {} seconds of the stop; all that players were told is safe, but \
                 their progress since the last save is lost",
                STOP_WAITS.as_secs()
            );
        }
    }

    async fn refuse_logins(&mut self) {
        let mut accounts: Vec<_> = self.take_awaited().into_keys().collect();
        for job in self.incoming.drain() {
            match job {
                Job::Task(Task::Load(account)) => accounts.push(account),
                other => self.set_aside.push_back(other),
            }
        }
        for account in accounts {
            self.refuse(account, NotLoaded::Unreadable).await;
        }
    }

    async fn refuse(&mut self, account: AccountId, why: NotLoaded) {
        let reply = StoreReply::AccountLoaded(account, Err(why));
        _ = self.inbox.send_async(Mail::Input(Input::Store(reply))).await;
    }
}
