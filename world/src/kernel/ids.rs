//! The ids of everything in a world, and the small numbers by which clients know things.

use std::collections::VecDeque;
use std::ops::Range;

use devias_protocol::Name;
use serde::{Deserialize, Serialize};

slotmap::new_key_type! {
    /// The id of a character's stay in the world. It stops being valid at logout, while a
    /// [`CharacterId`](crate::CharacterId) lasts.
    pub struct PlayerId;
}

slotmap::new_key_type! {
    /// The id of one life of a monster or NPC. A monster that respawns gets a new id.
    pub struct MonsterId;
}

slotmap::new_key_type! {
    /// The id of an item or a pile of Zen that lies on the ground.
    pub(crate) struct DropId;
}

slotmap::new_key_type! {
    /// The id of one copy of a map in play. It stops being valid when that instance is gone.
    pub struct InstanceId;
}

slotmap::new_key_type! {
    /// The id of a party. It stops being valid when the party breaks up.
    pub struct PartyId;
}

slotmap::new_key_type! {
    /// The id of the group of monsters that one call of [`World::man_posts`](crate::World::man_posts) created.
    pub struct Crew;
}

/// One playing of a mini-game. It stays the same across restarts, and is never issued again.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SessionId(pub i64);

impl SessionId {
    /// Returns a number that no other session has, for use in an address, for example.
    pub fn number(self) -> u64 {
        self.0 as u64
    }
}

/// The name of a plugin's currency, such as `Cookies`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Currency(pub &'static str);

impl Currency {
    /// The most that one purse can hold of a currency.
    pub const MOST: u64 = i64::MAX as u64;
}

/// The store's number for an account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default, Serialize, Deserialize)]
pub struct AccountId(pub i64);

/// The id of a character. It is never issued twice, on any channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(pub i64);

/// The id of an item, which it keeps for all its life. It is never issued twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub i64);

/// The id of a delivery. It is never issued twice, on any channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeliveryId(pub i64);

/// A channel's number, from 1, which the client's server list shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChannelId(pub u8);

/// The id of a client's socket or of a browser's page. Whoever drives the channel chooses these ids, and must never use
/// one twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ConnectionId(pub u64);

/// Hands out the numbers of a range, and finds what each stands for.
#[derive(Debug)]
pub(crate) struct WireIds<K> {
    range: Range<u16>,
    taken: Vec<Option<K>>,
    free: VecDeque<u16>,
}

impl<K: Copy> WireIds<K> {
    /// A freed number is reused only when this many are free, or when the range has no new ones. Requests that name its
    /// old owner may still be on their way.
    const RESTING: usize = 64;

    /// Creates a set in which all numbers of the range are free.
    pub fn new(range: Range<u16>) -> WireIds<K> {
        WireIds { range, taken: Vec::new(), free: VecDeque::new() }
    }

    /// Returns whether every number is in use.
    pub fn is_full(&self) -> bool {
        self.free.is_empty() && self.taken.len() == self.range.len()
    }

    /// Gives `key` a number and returns it, or returns `None` if every number is in use.
    pub fn insert(&mut self, key: K) -> Option<u16> {
        if self.free.len() < Self::RESTING && self.taken.len() < self.range.len() {
            self.free.push_front(self.range.start + self.taken.len() as u16);
            self.taken.push(None);
        }
        let number = self.free.pop_front()?;
        self.taken[usize::from(number - self.range.start)] = Some(key);
        Some(number)
    }

    /// Returns what a number stands for, or `None` if it is not in use.
    pub fn get(&self, number: u16) -> Option<K> {
        *self.taken.get(usize::from(number.checked_sub(self.range.start)?))?
    }

    /// Frees a number that `insert` has returned.
    pub fn remove(&mut self, number: u16) {
        if self.taken[usize::from(number - self.range.start)].take().is_some() {
            self.free.push_back(number);
        }
    }

    /// Returns everything that has a number, in the order of the numbers.
    pub fn iter(&self) -> impl Iterator<Item = K> {
        self.taken.iter().flatten().copied()
    }
}

/// The numbers by which clients know monsters and NPCs. Each map instance hands them out separately.
pub(crate) const MONSTER_IDS: Range<u16> = 1..0x4000;
/// The numbers by which clients know players. They are unique within a channel.
pub(crate) const PLAYER_IDS: Range<u16> = 0x4000..0x7FFF;

/// The number of one run of a channel, from its start to its stop. The store never gives one out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct RunNumber(pub i64);

/// Issues the ids of one run, for items, characters and deliveries.
#[derive(Debug)]
pub struct Serials(i64);

impl Serials {
    /// Starts the ids of a run. A run has 2^40 ids, which last three years at 10,000 a second.
    pub fn new(run: RunNumber) -> Serials {
        Serials(run.0 << 40)
    }

    /// Returns the id that was issued last.
    pub(crate) fn last(&self) -> i64 {
        self.0
    }

    /// Returns a new id, which no other call in any run returns.
    pub fn issue(&mut self) -> i64 {
        self.0 += 1;
        self.0
    }
}

impl AccountId {
    /// Returns the name by which other players know an account that has no character, such as `Guest-12`. No character
    /// or login can have such a name, since neither may hold a hyphen.
    pub fn guest_name(self) -> Name {
        let fitting = ["Guest", "G"].iter().find_map(|word| Name::new(&format!("{word}-{}", self.0)));
        fitting.unwrap_or_default()
    }
}
