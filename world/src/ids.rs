//! Ids that outlast a player's stay, and the small ids of the wire.

use std::collections::VecDeque;
use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The store's number for an account.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct AccountId(pub i64);

/// Never issued twice, on any channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(pub i64);

/// One item's for all its life, and never issued twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ItemId(pub i64);

/// Never issued twice, on any channel.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeliveryId(pub i64);

/// A channel's number, from 1, which the client's server list shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ChannelId(pub u8);

/// A client's socket or a browser's page. Whoever drives the channel chooses these, and never uses one twice.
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
    /// A freed number rests behind this many others, since requests that name it may be under way.
    const RESTING: usize = 64;

    pub fn new(range: Range<u16>) -> WireIds<K> {
        WireIds { range, taken: Vec::new(), free: VecDeque::new() }
    }

    pub fn is_full(&self) -> bool {
        self.free.is_empty() && self.taken.len() == self.range.len()
    }

    pub fn insert(&mut self, key: K) -> Option<u16> {
        if self.free.len() < Self::RESTING && self.taken.len() < self.range.len() {
            self.free.push_front(self.range.start + self.taken.len() as u16);
            self.taken.push(None);
        }
        let number = self.free.pop_front()?;
        self.taken[usize::from(number - self.range.start)] = Some(key);
        Some(number)
    }

    pub fn get(&self, number: u16) -> Option<K> {
        *self.taken.get(usize::from(number.checked_sub(self.range.start)?))?
    }

    pub fn remove(&mut self, number: u16) {
        if self.taken[usize::from(number - self.range.start)].take().is_some() {
            self.free.push_back(number);
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = K> {
        self.taken.iter().flatten().copied()
    }
}

/// Monsters and NPCs are numbered per map instance, and players per channel.
pub(crate) const MONSTER_IDS: Range<u16> = 1..0x4000;
pub(crate) const PLAYER_IDS: Range<u16> = 0x4000..0x7FFF;
