use devias_world::protocol::{ItemView, Zen};
use devias_world::saving::Recipient;
use devias_world::seed::Record;
use devias_world::{AccountId, GameData, Text, World};

use crate::cookies::{self, Cookies};

/// What another game gives: items, Zen and Cookies.
#[derive(Debug, Clone, Default)]
pub struct Prize {
    pub items: Vec<ItemView>,
    pub zen: Zen,
    pub cookies: Cookies,
}

impl Prize {
    /// Reads the keys `items`, `zen` and `cookies`.
    pub fn read(record: &Record, data: &GameData) -> Prize {
        Prize {
            items: record.list_as("items", data.items.notation()).concat(),
            zen: record.or_default("zen"),
            cookies: record.or_default("cookies"),
        }
    }

    /// The goods are a delivery under `key`. The Cookies are paid each time, so note in the same step that it was given.
    pub fn give(&self, world: &mut World, account: AccountId, key: &str, note: Text) {
        if !self.items.is_empty() || self.zen > Zen(0) {
            world.deliver(Recipient { account, character: None }, key, self.zen, &self.items, note.clone());
        }
        if let Err(reason) = cookies::give(world, account, self.cookies, note) {
            world.tell_account(account, reason);
        }
    }
}
