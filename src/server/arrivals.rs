//! Noticing clients that the connect server sent on, and that never came.

use std::collections::HashMap;
use std::net::{IpAddr, SocketAddrV4};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use prometheus_client::metrics::counter::Counter;
use tokio::time::Instant;

/// A client dials at once.
const WAIT: Duration = Duration::from_secs(10);
const BETWEEN_WARNINGS: Duration = Duration::from_secs(60);
const MOST_AWAITED: usize = 10_000;

#[derive(Default)]
struct Awaited {
    since: HashMap<IpAddr, Instant>,
    last_warning: Option<Instant>,
}

#[derive(Clone)]
pub(super) struct Arrivals {
    awaited: Arc<Mutex<Awaited>>,
    lost: Counter,
}

impl Arrivals {
    pub fn new(lost: Counter) -> Arrivals {
        Arrivals { awaited: Arc::default(), lost }
    }

    fn lock(&self) -> MutexGuard<'_, Awaited> {
        self.awaited.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn expect(&self, client: IpAddr, sent_to: SocketAddrV4) {
        let mut awaited = self.lock();
        let since = Instant::now();
        let arrivals = self.clone();
        if awaited.since.len() < MOST_AWAITED && *awaited.since.entry(client).or_insert(since) == since {
            tokio::spawn(async move {
                tokio::time::sleep(WAIT).await;
                arrivals.give_up_on(client, since, sent_to);
            });
        }
    }

    pub fn came(&self, client: IpAddr) {
        self.lock().since.remove(&client);
    }

    fn give_up_on(&self, client: IpAddr, since: Instant, sent_to: SocketAddrV4) {
        let mut awaited = self.lock();
        if awaited.since.get(&client) != Some(&since) {
            return;
        }
        awaited.since.remove(&client);
        self.lost.inc();
        if awaited.last_warning.is_none_or(|last| last.elapsed() >= BETWEEN_WARNINGS) {
            awaited.last_warning = Some(Instant::now());
            tracing::warn!(
                "the client at {client} was sent to {sent_to} and never arrived; if it cannot reach that address, set \
                 --public-host and forward port {}. `devias doctor` shows the steps",
                sent_to.port()
            );
        }
    }
}
