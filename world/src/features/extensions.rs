//! How many extensions a character's bag has, and how many pages an account's vault.
//!
//! The count is the largest of three: what was granted, what the seed data gives everyone, and what the items need. So
//! no change of data, no order and no restored backup can take an extension away from under an item.

use devias_protocol::Storage;
use serde::{Deserialize, Serialize};

use crate::actors::Ctx;
use crate::data::GameData;
use crate::data::items::{Belongings, PlacedItem};
use crate::features::saved_state::{self, SavedState};
use crate::kernel::{AccountId, CharacterId, PlayerId};
use crate::ledger::{AccountOrder, AccountRecord, CharacterRecord, Owner};

/// The extensions that were granted: to a character for its bag, or to an account for its vault.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Granted(pub u8);

impl SavedState for Granted {
    const KEY: &str = "core.extensions";
}

/// An admin's change to the extensions of an account that may be offline. Orders hold it as JSON, so its names must not
/// change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExtensionOrder {
    /// Sets how many extensions a character's bag has.
    Bag {
        /// The character, which must be of the order's account.
        character: CharacterId,
        /// The number of extensions, from 0 to 4.
        count: u8,
    },
    /// Sets how many pages the vault has.
    Vault {
        /// The number of pages, 1 or 2.
        pages: u8,
    },
}

impl ExtensionOrder {
    pub(crate) const TOPIC: &str = "core.extensions";

    /// Returns the order to store. An account gets at most one order with each `key`.
    pub fn for_account(self, account: AccountId, key: String) -> AccountOrder {
        let details = serde_json::to_string(&self).expect("numbers can be written as JSON");
        AccountOrder { account, key, topic: Self::TOPIC.into(), details }
    }

    /// Returns who is granted something, and how many extensions.
    fn grant(self, account: AccountId) -> (Owner, u8) {
        match self {
            ExtensionOrder::Bag { character, count } => (Owner::Character(account, character), count),
            ExtensionOrder::Vault { pages } => (Owner::Account(account), pages.saturating_sub(1)),
        }
    }
}

/// Returns the storage that an owner's extensions belong to.
fn storage_of(owner: Owner) -> Storage {
    if matches!(owner, Owner::Character(..)) { Storage::INVENTORY } else { Storage::VAULT }
}

/// Returns the extensions that are granted to an owner or to everyone. A grant that cannot be read counts as none.
fn allowed(cx: &Ctx, owner: Owner) -> u8 {
    let Granted(granted) = saved_state::state(cx, owner).unwrap_or_default();
    granted.max(cx.data.vault.extensions_for_all(storage_of(owner)))
}

/// Returns how many extensions a player's bag is to have. Its client may not have been told yet.
pub(crate) fn bag_extensions(cx: &Ctx, id: PlayerId) -> u8 {
    let player = &cx.players[id];
    player.belongings().extensions_with(Storage::INVENTORY, allowed(cx, Owner::character(player)))
}

/// Opens the extensions of a player's bag, and returns their number. Call it only to tell the client that number, since
/// a client does not show what is put into an extension that it does not know of.
pub(crate) fn open_bag_extensions(cx: &mut Ctx, id: PlayerId) -> u8 {
    let count = bag_extensions(cx, id);
    cx.players[id].hero.items.open_extensions(Storage::INVENTORY, count);
    count
}

/// Opens the pages of an account's vault, and returns their number.
pub(crate) fn open_vault_pages(cx: &mut Ctx, account: AccountId) -> u8 {
    let count = allowed(cx, Owner::Account(account));
    let Some(vault) = cx.vault_of(account) else { return 1 };
    vault.items.open_extensions(Storage::VAULT, count);
    1 + vault.items.extensions(Storage::VAULT)
}

/// Returns how many pages the vault of a player's account has.
pub(crate) fn vault_pages(cx: &Ctx, id: PlayerId) -> u8 {
    let player = &cx.players[id];
    1 + player
        .vault
        .items
        .extensions_with(Storage::VAULT, allowed(cx, Owner::Account(player.character().account)))
}

/// Returns how many extensions the bag of a stored character has, once the orders that wait are carried out.
pub fn saved_bag_extensions(data: &GameData, record: &AccountRecord, own: &CharacterRecord) -> u8 {
    saved(data, record, Owner::Character(own.character.account, own.character.id), &own.items)
}

/// Returns how many pages the vault of a stored account has, once the orders that wait are carried out.
pub fn saved_vault_pages(data: &GameData, record: &AccountRecord, account: AccountId) -> u8 {
    1 + saved(data, record, Owner::Account(account), &record.vault.items)
}

fn saved(data: &GameData, record: &AccountRecord, owner: Owner, items: &[PlacedItem]) -> u8 {
    let orders = record.orders.iter().filter(|order| order.topic == ExtensionOrder::TOPIC);
    let mut grants = orders.filter_map(|order| {
        Some(serde_json::from_str::<ExtensionOrder>(&order.details).ok()?.grant(order.account))
    });
    let ordered = grants.rfind(|(to, _)| *to == owner).map(|(_, count)| count);
    let state = record.states.iter().find(|state| state.owner == owner && state.key == Granted::KEY);
    let granted = ordered.or_else(|| serde_json::from_str(&state?.json).ok()).unwrap_or(0);
    let storage = storage_of(owner);
    Belongings::new(items.to_vec())
        .extensions_with(storage, granted.max(data.vault.extensions_for_all(storage)))
}
