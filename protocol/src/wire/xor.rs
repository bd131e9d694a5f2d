//! The two XOR ciphers.

use super::head_size;

const XOR32_KEY: [u8; 32] = [
    0xAB, 0x11, 0xCD, 0xFE, 0x18, 0x23, 0xC5, 0xA3, 0xCA, 0x33, 0xC1, 0xCC, 0x66, 0x67, 0x21, 0xF3, //
    0x32, 0x12, 0x15, 0x35, 0x29, 0xFF, 0xFE, 0x1D, 0x44, 0xEF, 0xCD, 0x41, 0x26, 0x3C, 0x4E, 0x4D,
];

/// Xor32 covers everything after the code byte of what a client sends to a game server.
pub(super) fn apply_xor32(packet: &mut [u8]) {
    for at in head_size(packet[0]) + 1..packet.len() {
        packet[at] ^= packet[at - 1] ^ XOR32_KEY[at % 32];
    }
}

pub(super) fn undo_xor32(packet: &mut [u8]) {
    let covered = head_size(packet[0]) + 1;
    let whole = packet.len() / 8 * 8;
    for at in (covered.max(whole)..packet.len()).rev() {
        packet[at] ^= packet[at - 1] ^ XOR32_KEY[at % 32];
    }
    // The rest goes eight bytes at a time.
    let keys = XOR32_KEY.as_chunks().0;
    let mut mask = u64::MAX << (8 * covered);
    let mut before = 0;
    for (at, bytes) in packet.as_chunks_mut().0.iter_mut().enumerate() {
        let word = u64::from_le_bytes(*bytes);
        *bytes = (word ^ mask & ((word << 8 | before) ^ u64::from_le_bytes(keys[at % 4]))).to_le_bytes();
        mask = u64::MAX;
        before = word >> 56;
    }
}

/// Xor3 covers the login's account and password fields. It is its own inverse.
pub(crate) fn xor3<const N: usize>(mut field: [u8; N]) -> [u8; N] {
    xor3_in_place(&mut field);
    field
}

/// The same for a field of any length, such as a line in a chat room.
pub(crate) fn xor3_in_place(field: &mut [u8]) {
    for (byte, key) in field.iter_mut().zip([0xFC, 0xCF, 0xAB].iter().cycle()) {
        *byte ^= key;
    }
}
