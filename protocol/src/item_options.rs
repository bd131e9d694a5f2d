//! An item's ancient set, harmony option and sockets, as packets hold them.

use serde::{Deserialize, Serialize};

/// What makes an item a piece of an ancient set.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ancient {
    /// A kind of item belongs to two sets at most. This says which of them it is, 1 or 2.
    pub variant: u8,
    /// The level of the piece's own bonus, from 0 to 2. Each level is 5 points of an attribute.
    pub bonus: u8,
}

/// The option that a Jewel of Harmony has added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Harmony {
    /// The option's number, from 1. Weapons, staffs and armour each have a list of their own.
    pub option: u8,
    /// The option's level, from 0 to 13. It works only while the item's level is at least as high.
    pub level: u8,
}

impl Harmony {
    /// Returns the byte that stands for the option in packets.
    pub fn to_byte(self) -> u8 {
        self.option << 4 | self.level & 15
    }

    /// Reads the byte that stands for an option in packets. Returns `None` if it names none.
    pub fn from_byte(byte: u8) -> Option<Harmony> {
        (byte >> 4 != 0).then_some(Harmony { option: byte >> 4, level: byte & 15 })
    }
}

/// What fills one socket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SeedSphere {
    /// The socket option's number, from 0 to 49.
    pub option: u8,
    /// The tier of the sphere, from 1 to 5. A higher one gives more.
    pub tier: u8,
}

impl SeedSphere {
    /// Options are numbered below this.
    pub const OPTIONS: u8 = 50;
    /// The highest tier.
    pub const TIERS: u8 = 5;
}

/// The sockets of an item. The default is an item without any.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sockets {
    /// One byte for each socket, as packets have them.
    bytes: [u8; Sockets::MOST as usize],
    /// The number of the bonus that the first three spheres have earned.
    pub bonus: Option<u8>,
}

const NO_SOCKET: u8 = 0xFF;
const EMPTY_SOCKET: u8 = 0xFE;

impl Default for Sockets {
    fn default() -> Sockets {
        Sockets::empty(0)
    }
}

impl Sockets {
    /// No item has more sockets.
    pub const MOST: u8 = 5;

    /// Makes this many empty sockets, or [`MOST`](Self::MOST) if the count is higher.
    pub fn empty(count: u8) -> Sockets {
        let bytes = std::array::from_fn(|at| if at < count.into() { EMPTY_SOCKET } else { NO_SOCKET });
        Sockets { bytes, bonus: None }
    }

    /// Returns the number of sockets, whether they are filled or not.
    pub fn count(&self) -> u8 {
        self.bytes.iter().take_while(|byte| **byte != NO_SOCKET).count() as u8
    }

    /// Returns what is in a socket, counted from 0. Returns `None` if it is empty or missing.
    pub fn get(&self, socket: u8) -> Option<SeedSphere> {
        let byte = *self.as_bytes().get(usize::from(socket))?;
        let sphere = SeedSphere { option: byte % SeedSphere::OPTIONS, tier: byte / SeedSphere::OPTIONS + 1 };
        (sphere.tier <= SeedSphere::TIERS).then_some(sphere)
    }

    /// Fills or empties a socket. Returns false, and changes nothing, if there is no such socket or no such sphere.
    pub fn set(&mut self, socket: u8, sphere: Option<SeedSphere>) -> bool {
        let byte = match sphere {
            None => EMPTY_SOCKET,
            Some(SeedSphere {
                option: option @ ..SeedSphere::OPTIONS,
                tier: tier @ 1..=SeedSphere::TIERS,
            }) => (tier - 1) * SeedSphere::OPTIONS + option,
            Some(_) => return false,
        };
        let exists = socket < self.count();
        if exists {
            self.bytes[usize::from(socket)] = byte;
        }
        exists
    }

    /// Returns what is in each socket, from the first.
    pub fn iter(self) -> impl Iterator<Item = Option<SeedSphere>> {
        (0..self.count()).map(move |socket| self.get(socket))
    }

    /// Returns the spheres in the sockets that are filled.
    pub fn spheres(self) -> impl Iterator<Item = SeedSphere> {
        self.iter().flatten()
    }

    /// Returns one byte for each socket, as packets have them.
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes[..self.count().into()]
    }

    /// Reads one byte for each socket, as packets have them. An item without sockets gets no bonus.
    pub fn from_bytes(bytes: &[u8], bonus: Option<u8>) -> Sockets {
        let mut sockets = Sockets::default();
        for (own, byte) in sockets.bytes.iter_mut().zip(bytes.iter().take_while(|byte| **byte != NO_SOCKET)) {
            *own = *byte;
        }
        sockets.bonus = bonus.filter(|_| sockets.count() > 0);
        sockets
    }
}
