//! SimpleModulus, the block cipher of C3 and C4 packets: 8 bytes become 11.

pub(super) const PLAIN_BLOCK: usize = 8;
pub(super) const SEALED_BLOCK: usize = 11;

/// One direction's keys. They are constants of a type so that each `%` compiles to multiplications.
pub(super) trait Keys {
    const MODULUS: [u64; 4];
    const ENCRYPT: [u64; 4];
    const DECRYPT: [u64; 4];
    const XOR: [u64; 4];
}

pub(super) struct ToServer;

impl Keys for ToServer {
    const MODULUS: [u64; 4] = [128079, 164742, 70235, 106898];
    const ENCRYPT: [u64; 4] = [23489, 11911, 19816, 13647];
    const DECRYPT: [u64; 4] = [31544, 2047, 57011, 10183];
    const XOR: [u64; 4] = [48413, 46165, 15171, 37433];
}

pub(super) struct ToClient;

impl Keys for ToClient {
    const MODULUS: [u64; 4] = [73326, 109989, 98843, 171058];
    const ENCRYPT: [u64; 4] = [13169, 19036, 35482, 29587];
    const DECRYPT: [u64; 4] = [18035, 30340, 24701, 11141];
    const XOR: [u64; 4] = [62004, 64409, 35374, 64599];
}

const SIZE_MASK: u8 = 0x3D;

fn low(value: u64) -> u64 {
    value & 0xFFFF
}

fn checksum(block: [u8; PLAIN_BLOCK]) -> u8 {
    block.iter().fold(0xF8, |sum, byte| sum ^ byte)
}

/// `used` of the block's bytes count; the rest is filler.
pub(super) fn seal<K: Keys>(block: [u8; PLAIN_BLOCK], used: usize) -> [u8; SEALED_BLOCK] {
    let words = u64::from_le_bytes(block);
    let mut ring = [0; 4];
    let mut previous = 0;
    for (i, value) in ring.iter_mut().enumerate() {
        *value = (low(words >> (16 * i)) ^ K::XOR[i] ^ previous) * K::ENCRYPT[i] % K::MODULUS[i];
        previous = low(*value);
    }
    let mut bits = 0u128;
    for i in 0..4 {
        let value = if i < 3 { ring[i] ^ K::XOR[i] ^ low(ring[i + 1]) } else { ring[i] };
        bits = bits << 18 | u128::from(u64::from((value as u16).swap_bytes()) << 2 | value >> 16);
    }
    let sum = checksum(block);
    let mut sealed = [0; SEALED_BLOCK];
    sealed[..9].copy_from_slice(&bits.to_be_bytes()[7..]);
    sealed[9] = used as u8 ^ SIZE_MASK ^ sum;
    sealed[10] = sum;
    sealed
}

/// The block and how many of its bytes count; `None` if it was not sealed with these keys.
pub(super) fn open<K: Keys>(sealed: &[u8; SEALED_BLOCK]) -> Option<([u8; PLAIN_BLOCK], usize)> {
    let mut wide = [0; 16];
    wide[7..].copy_from_slice(&sealed[..9]);
    let bits = u128::from_be_bytes(wide);
    let mut ring: [u64; 4] = std::array::from_fn(|i| {
        let field = (bits >> (54 - 18 * i)) as u64;
        u64::from(((field >> 2) as u16).swap_bytes()) | (field & 3) << 16
    });
    for i in (0..3).rev() {
        ring[i] ^= K::XOR[i] ^ low(ring[i + 1]);
    }
    let mut words = 0;
    let mut previous = 0;
    for (i, value) in ring.into_iter().enumerate() {
        words |= low((value * K::DECRYPT[i] % K::MODULUS[i]) ^ K::XOR[i] ^ previous) << (16 * i);
        previous = value;
    }
    let block = words.to_le_bytes();
    let used = usize::from(sealed[9] ^ sealed[10] ^ SIZE_MASK);
    // The sum covers the filler, which the original client does not clear.
    (checksum(block) == sealed[10] && used <= PLAIN_BLOCK).then_some((block, used))
}
