//! Counting what somebody has going at the same time.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Arc, Mutex, PoisonError, Weak};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// The same number of places for each key. A key is remembered only while one of its places is taken.
pub(super) struct Places<K> {
    most: usize,
    all: Mutex<HashMap<K, Weak<Semaphore>>>,
}

impl<K: Hash + Eq> Places<K> {
    pub fn new(most: usize) -> Places<K> {
        Places { most, all: Mutex::default() }
    }

    /// Takes a place until the result is dropped. Returns `None` if all of this key's are taken.
    pub fn take(&self, key: K) -> Option<OwnedSemaphorePermit> {
        let mut all = self.all.lock().unwrap_or_else(PoisonError::into_inner);
        all.retain(|_, places| places.strong_count() > 0);
        let entry = all.entry(key).or_default();
        let places = entry.upgrade().unwrap_or_else(|| Arc::new(Semaphore::new(self.most)));
        *entry = Arc::downgrade(&places);
        places.try_acquire_owned().ok()
    }
}
