//! The whole server's state in the kit's store, and pretending that another channel changes it.

use std::collections::BTreeMap;

use super::{Kit, MemoryStore};
use crate::ledger::{ChangeNumber, News, ServerChanges, ServerUpdate, ValueChange};

/// The server's state, with the numbers of its changes.
#[derive(Debug, Default)]
pub(super) struct ServerStream {
    /// Each key's text, or `None` if it is deleted, and its last change.
    values: BTreeMap<String, (Option<String>, ChangeNumber)>,
    last: ChangeNumber,
    /// The last change that the kit's channel has been told of.
    told: ChangeNumber,
}

impl ServerStream {
    fn change(&mut self, key: &str, change: &ValueChange) {
        self.last.0 += 1;
        let (json, number) = self.values.entry(key.to_owned()).or_default();
        *json = change.apply(json.as_deref());
        *number = self.last;
    }

    fn update_since(&mut self, seen: ChangeNumber) -> ServerUpdate {
        self.told = self.last;
        let changed = self.values.iter().filter(|(_, (_, number))| *number > seen);
        let values = changed.map(|(key, (json, _))| (key.clone(), json.clone())).collect();
        ServerUpdate { up_to: self.last, is_complete: false, values }
    }

    /// Returns the whole state, for a new run.
    pub fn load(&mut self) -> ServerUpdate {
        ServerUpdate { is_complete: true, ..self.update_since(ChangeNumber(0)) }
    }

    /// Saves a checkpoint's changes, and returns the answer to them if there are any.
    pub fn write(&mut self, own: &ServerChanges) -> Option<ServerUpdate> {
        for (key, change) in &own.changes {
            self.change(key, change);
        }
        (!own.changes.is_empty()).then(|| self.update_since(own.seen))
    }
}

impl MemoryStore {
    /// Returns the JSON text that is saved under a key of the server's state.
    pub fn server_value(&self, key: &str) -> Option<&str> {
        self.server_stream.values.get(key)?.0.as_deref()
    }

    /// Sets or deletes a key of the server's state, as another channel would. See [`Kit::on_another_channel`].
    pub fn set_server_value(&mut self, key: &str, json: Option<&str>) {
        self.server_stream.change(key, &ValueChange::Set(json.map(String::from)));
    }

    /// Adds to a key of the server's state, as another channel would. See [`Kit::on_another_channel`].
    pub fn add_to_server_value(&mut self, key: &str, amount: i64) {
        self.server_stream.change(key, &ValueChange::adding(amount));
    }
}

impl Kit {
    /// Changes the server's state as another channel would, and tells the world at once, even if the store is paused.
    ///
    /// ```
    /// # fn test(mut kit: devias_world::testkit::Kit) {
    /// kit.on_another_channel(|store| store.add_to_server_value("fishing/catches", 3));
    /// assert_eq!(kit.world().server_value("fishing/catches"), Some("3"));
    /// # }
    /// ```
    pub fn on_another_channel(&mut self, change: impl FnOnce(&mut MemoryStore)) {
        change(&mut self.store);
        let stream = &mut self.store.server_stream;
        let update = stream.update_since(stream.told);
        self.hear(News { server_values: Some(update), ..News::default() });
    }
}
