//! The ids of everything in a world, and the small ids of the wire.

use std::collections::VecDeque;
use std::ops::Range;

use devias_protocol::Name;
use serde::{Deserialize, Serialize};

slotmap::new_key_type! {
    /// A character's stay in the world. It stops being valid at logout; [`CharacterId`](crate::CharacterId) lasts.
    pub struct PlayerId;
}

slotmap::new_key_type! {
    /// One life of a monster or NPC. A respawn has a new id.
    pub struct MonsterId;
}

slotmap::new_key_type! {
    pub(crate) struct DropId;
}

slotmap::new_key_type! {
    /// A map in play. It means nothing once that is gone.
    pub struct InstanceId;
}

slotmap::new_key_type! {
    /// It means nothing once the party has broken up.
    pub struct PartyId;
}

slotmap::new_key_type! {
    /// The monsters of one call of [`World::man_posts`].
    pub struct Crew;
}

slotmap::new_key_type! {
    /// One playing of a mini-game. It means nothing once that has ended.
    pub struct SessionId;
}

impl SessionId {
    /// Tells it from all others of its channel's run, as in an address.
    pub fn number(self) -> u64 {
        slotmap::Key::data(&self).as_ffi()
    }
}

/// Never issued again.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct TableId(pub i64);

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

/// Counts every start of a channel. The store never gives one out twice.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default, Serialize, Deserialize)]
pub struct RunNumber(pub i64);

/// The ids of one run, for items, characters and deliveries.
#[derive(Debug)]
pub struct Serials(i64);

impl Serials {
    /// A run has 2^40 ids: three years' worth at 10,000 a second.
    pub fn new(run: RunNumber) -> Serials {
        Serials(run.0 << 40)
    }

    pub(crate) fn last(&self) -> i64 {
        self.0
    }

    /// An id that no run has had or will have.
    pub fn issue(&mut self) -> i64 {
        self.0 += 1;
        self.0
    }
}

impl AccountId {
    /// What other players know an account by while it has no character, such as `Guest-12`. No character or login can
    /// have such a name, since neither may hold a hyphen.
    pub fn guest_name(self) -> Name {
        let fitting = ["Guest", "G"].iter().find_map(|word| Name::new(&format!("{word}-{}", self.0)));
        fitting.unwrap_or_default()
    }
}
