//! The API's one connection for writing.
//!
//! SQLite has one lock for all writers, and no queue for it. A flood of writes without pauses could keep the channels from
//! saving, so this connection rests after each one.

use std::time::Duration;

use devias_world::host::Serials;
use tokio::sync::{Mutex, MutexGuard};
use tokio::time::{Instant, sleep_until};

use crate::store::Store;

/// A write that took longer than this was itself waiting for the lock.
const LONGEST_REST: Duration = Duration::from_millis(250);

pub(super) struct Writer(Mutex<State>);

struct State {
    store: Store,
    /// The ids for new items. A run of them is claimed at the first delivery.
    serials: Option<Serials>,
    rested: Instant,
}

/// The right to write. The rest begins when it is dropped, and lasts twice as long as the turn did.
pub(super) struct Turn<'w> {
    state: MutexGuard<'w, State>,
    began: Instant,
}

impl Writer {
    pub fn new(store: Store) -> Writer {
        Writer(Mutex::new(State { store, serials: None, rested: Instant::now() }))
    }

    /// Waits for those who came earlier, and then for the end of the rest.
    pub async fn turn(&self) -> Turn<'_> {
        let state = self.0.lock().await;
        sleep_until(state.rested).await;
        Turn { state, began: Instant::now() }
    }
}

impl Turn<'_> {
    pub fn store(&mut self) -> &mut Store {
        &mut self.state.store
    }

    pub async fn store_and_serials(&mut self) -> sqlx::Result<(&mut Store, &mut Serials)> {
        let State { store, serials, .. } = &mut *self.state;
        let own = match serials.take() {
            Some(own) => own,
            None => Serials::new(store.claim_run().await?),
        };
        Ok((store, serials.insert(own)))
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.state.rested = Instant::now() + (2 * self.began.elapsed()).min(LONGEST_REST);
    }
}
