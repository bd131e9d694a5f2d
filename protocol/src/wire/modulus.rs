//! SimpleModulus, the block cipher of C3 and C4 packets: 8 bytes become 11.

pub(super) const PLAIN_BLOCK: usize = 8;
pub(super) const SEALED_BLOCK: usize = 11;

/// One direction's keys. They are constants of a type so that what follows from them is worked out by the compiler.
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

/// Each factor divided by its modulus, as a fraction of 2^64 that is rounded up.
const fn fractions(factors: [u64; 4], moduli: [u64; 4]) -> [u64; 4] {
    let mut fractions = [0; 4];
    let mut i = 0;
    while i < 4 {
        fractions[i] = ((factors[i] as u128) << 64).div_ceil(moduli[i] as u128) as u64;
        i += 1;
    }
    fractions
}

/// `value * factor % modulus` in two multiplications, after Lemire, Kaser and Kurz. It is exact for 18-bit numbers.
fn times(value: u64, fraction: u64, modulus: u64) -> u64 {
    ((u128::from(value.wrapping_mul(fraction)) * u128::from(modulus)) >> 64) as u64
}

fn checksum(block: u64) -> u8 {
    [32, 16, 8].into_iter().fold(block, |sum, half| sum ^ sum >> half) as u8 ^ 0xF8
}

/// The block's first byte is its lowest. `used` of its bytes count; the rest is filler.
#[inline(always)]
pub(super) fn seal<K: Keys>(block: u64, used: usize) -> [u8; SEALED_BLOCK] {
    let factors = const { fractions(K::ENCRYPT, K::MODULUS) };
    let mut ring = [0; 4];
    let mut previous = 0;
    for (i, value) in ring.iter_mut().enumerate() {
        *value = times(low(block >> (16 * i) ^ K::XOR[i] ^ previous), factors[i], K::MODULUS[i]);
        previous = *value;
    }
    let [a, b, c, d] = std::array::from_fn(|i| {
        let value = if i < 3 { ring[i] ^ K::XOR[i] ^ low(ring[i + 1]) } else { ring[i] };
        u64::from((value as u16).swap_bytes()) << 2 | value >> 16
    });
    let sum = checksum(block);
    let mut sealed = [0; SEALED_BLOCK];
    sealed[..8].copy_from_slice(&(a << 46 | b << 28 | c << 10 | d >> 8).to_be_bytes());
    sealed[8..].copy_from_slice(&[d as u8, used as u8 ^ SIZE_MASK ^ sum, sum]);
    sealed
}

/// The block and how many of its bytes count; `None` if it was not sealed with these keys.
#[inline(always)]
pub(super) fn open<K: Keys>(sealed: &[u8; SEALED_BLOCK]) -> Option<(u64, usize)> {
    let [first @ .., last, size, sum] = *sealed;
    let bits = u64::from_be_bytes(first);
    let mut ring = [bits >> 46, bits >> 28, bits >> 10, bits << 8 | u64::from(last)]
        .map(|field| u64::from(((field >> 2) as u16).swap_bytes()) | (field & 3) << 16);
    for i in (0..3).rev() {
        ring[i] ^= K::XOR[i] ^ low(ring[i + 1]);
    }
    let factors = const { fractions(K::DECRYPT, K::MODULUS) };
    let mut block = 0;
    let mut previous = 0;
    for (i, value) in ring.into_iter().enumerate() {
        block |= low(times(value, factors[i], K::MODULUS[i]) ^ K::XOR[i] ^ previous) << (16 * i);
        previous = value;
    }
    let used = usize::from(size ^ sum ^ SIZE_MASK);
    // The sum covers the filler, which the original client does not clear.
    (checksum(block) == sum && used <= PLAIN_BLOCK).then_some((block, used))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn agrees_with_division<K: Keys>() {
        for factors in [K::ENCRYPT, K::DECRYPT] {
            for (i, fraction) in fractions(factors, K::MODULUS).into_iter().enumerate() {
                assert!(
                    (0..1 << 18)
                        .all(|value| times(value, fraction, K::MODULUS[i])
                            == value * factors[i] % K::MODULUS[i])
                );
            }
        }
    }

    #[test]
    fn every_product_is_exact() {
        agrees_with_division::<ToServer>();
        agrees_with_division::<ToClient>();
    }
}
