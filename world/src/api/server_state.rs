//! State that belongs to the whole server.

use crate::features::saved_state::StateError;
use crate::features::server_state;
use crate::plugins::World;

/// # State of the whole server
///
/// All channels share one set of keys, each with a JSON text. Begin your keys with your plugin's name, as in
/// `fishing/catches`. A change shows on the other channels within a second, where plugins then hear
/// [`Event::ServerStateChanged`](crate::Event::ServerStateChanged).
impl World {
    /// Returns the JSON text of a key, or `None` if there is no such key. It comes from this channel's copy, and includes
    /// the channel's own unsaved changes.
    pub fn server_value(&self, key: &str) -> Option<&str> {
        server_state::value(&self.cx, key)
    }

    /// Returns the keys that begin with `prefix`, each with its JSON text, in the order of their bytes.
    pub fn server_values_under(&self, prefix: &str) -> impl Iterator<Item = (&str, &str)> {
        server_state::values_under(&self.cx, prefix)
    }

    /// Sets the JSON text of a key, or deletes the key with `None`. The text is kept as it is, and is saved together with
    /// everything else that this step changed. If two channels set one key, the one that is saved last wins everywhere.
    ///
    /// Fails, and changes nothing, only if [`check_server_values`](Self::check_server_values) does. A full state does not
    /// stop a deletion.
    pub fn set_server_value(&mut self, key: &str, json: Option<String>) -> Result<(), StateError> {
        server_state::set(&mut self.cx, key, json)
    }

    /// Adds to the whole number under a key. A missing key or any other value counts as 0, and the sum stops at the ends
    /// of an `i64`. The store does the addition, once, in this step's checkpoint, so no channel's addition is lost.
    ///
    /// Fails, and changes nothing, only if [`check_server_values`](Self::check_server_values) refuses the sum's text, which
    /// has at most 20 bytes.
    pub fn add_to_server_value(&mut self, key: &str, amount: i64) -> Result<(), StateError> {
        server_state::add(&mut self.cx, key, amount)
    }

    /// Returns what [`set_server_value`](Self::set_server_value) would now say to these keys, one after another. Each
    /// comes with the number of bytes of its text.
    ///
    /// The limits are [`LONGEST_SERVER_KEY`](crate::saving::LONGEST_SERVER_KEY),
    /// [`LARGEST_SERVER_VALUE`](crate::saving::LARGEST_SERVER_VALUE), [`MOST_SERVER_KEYS`](crate::saving::MOST_SERVER_KEYS)
    /// and [`MOST_SERVER_BYTES`](crate::saving::MOST_SERVER_BYTES). A new key is also refused while 200,000 changed keys
    /// wait for the store.
    pub fn check_server_values<'k>(
        &self,
        values: impl IntoIterator<Item = (&'k str, usize)>,
    ) -> Result<(), StateError> {
        server_state::check(&self.cx, values)
    }
}
