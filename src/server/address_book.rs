//! What a server does with its visitors' addresses: it records logins, and keeps banned addresses out.
//!
//! Neither a login nor a connection waits for the database here. One task writes the logins and reads the bans.

use std::net::IpAddr;
use std::time::Duration;

use devias_world::AccountId;
use devias_world::host::Sanction;
use jiff::{SignedDuration, Timestamp};
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::store::{AddressBan, Login, LoginPlace, Store};

/// How often logins are written and bans are read.
const BEAT: Duration = Duration::from_millis(500);
/// How often old addresses are removed.
const TIDY_EVERY: Duration = Duration::from_hours(1);
/// Logins that may wait to be written. Further ones go ahead without a record.
const QUEUE: usize = 16_384;
/// How long a server that stops waits for its last logins to be written.
const PARTING: Duration = Duration::from_secs(2);

/// The way to record a login, and to ask about bans.
#[derive(Clone)]
pub struct AddressBook {
    /// How many days an address is kept. With 0, no login is recorded.
    pub days_kept: u16,
    logins: flume::Sender<Login>,
    bans: watch::Receiver<Vec<AddressBan>>,
}

/// The task behind an [`AddressBook`].
pub(super) struct Bookkeeper {
    store: Store,
    kept_for: SignedDuration,
    logins: flume::Receiver<Login>,
    /// Logins that have left the queue, and stay here until they are written.
    unwritten: Vec<Login>,
    bans: watch::Sender<Vec<AddressBan>>,
    next_tidying: Instant,
}

impl AddressBook {
    /// Reads the bans, so that they hold from the first connection on.
    pub(super) async fn open(mut store: Store, days_kept: u16) -> sqlx::Result<(AddressBook, Bookkeeper)> {
        let (bans, seen_bans) = watch::channel(store.address_bans().await?);
        let (new_logins, logins) = flume::bounded(QUEUE);
        let keeper = Bookkeeper {
            store,
            kept_for: SignedDuration::from_hours(24 * i64::from(days_kept)),
            logins,
            unwritten: Vec::new(),
            bans,
            next_tidying: Instant::now(),
        };
        Ok((AddressBook { days_kept, logins: new_logins, bans: seen_bans }, keeper))
    }

    /// Notes a login, without waiting.
    pub fn record_login(&self, account: AccountId, place: LoginPlace, address: IpAddr) {
        let login = Login { account, at: Timestamp::now(), place, address };
        if self.days_kept > 0 && self.logins.try_send(login).is_err() {
            tracing::warn!(
                "a login of account {} is not recorded, since too many wait to be saved",
                account.0
            );
        }
    }

    /// Returns the ban that keeps this address out. Of several, it is the one that lasts longest.
    pub fn ban_of(&self, address: IpAddr) -> Option<Sanction> {
        let now = Timestamp::now();
        let bans = self.bans.borrow();
        let covering = bans.iter().filter(|ban| ban.addresses.contains(address)).map(|ban| &ban.sanction);
        covering
            .filter(|ban| ban.holds_at(now))
            .max_by_key(|ban| ban.until.unwrap_or(Timestamp::MAX))
            .cloned()
    }

    /// Completes as soon as this address is banned, which may be never.
    pub async fn until_banned(mut self, address: IpAddr) {
        while self.ban_of(address).is_none() {
            if self.bans.changed().await.is_err() {
                return std::future::pending().await;
            }
        }
    }
}

impl Bookkeeper {
    /// Works until the server stops.
    pub async fn run(mut self, stopping: CancellationToken) {
        stopping.run_until_cancelled(self.keep_books()).await;
        _ = timeout(PARTING, self.write_logins()).await;
        _ = timeout(PARTING, self.store.close()).await;
    }

    /// While the database is away, the bans stay as they were and the logins wait.
    async fn keep_books(&mut self) {
        let mut is_failing = false;
        loop {
            sleep(BEAT).await;
            let outcome = self.beat().await;
            if let Err(error) = &outcome
                && !is_failing
            {
                tracing::warn!("logins and address bans wait for the database: {error}");
            }
            is_failing = outcome.is_err();
        }
    }

    async fn beat(&mut self) -> sqlx::Result<()> {
        // Each connection looks through the bans when they change, so an equal list is not sent.
        let read = self.store.address_bans().await.map(|bans| {
            if *self.bans.borrow() != bans {
                self.bans.send_replace(bans);
            }
        });
        self.write_logins().await?;
        if Instant::now() >= self.next_tidying
            && !self.store.forget_addresses(Timestamp::now() - self.kept_for).await?
        {
            self.next_tidying = Instant::now() + TIDY_EVERY;
        }
        read
    }

    async fn write_logins(&mut self) -> sqlx::Result<()> {
        let room = QUEUE - self.unwritten.len();
        self.unwritten.extend(self.logins.try_iter().take(room));
        if !self.unwritten.is_empty() {
            self.store.record_logins(&self.unwritten).await?;
            self.unwritten.clear();
        }
        Ok(())
    }
}
