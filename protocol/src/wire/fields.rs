//! Fields of a plain packet, by their offset from its first byte.

use bytes::BytesMut;

use super::{PacketCode, head_size, set_length};
use crate::{Name, ObjectId, Tile};

/// A packet with a known code that ends before its fields do, or holds a value that they cannot have.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("packet {code:02X} of {length} bytes does not have the layout of Season 6 Episode 3")]
pub struct Malformed {
    pub code: u8,
    pub length: usize,
}

#[derive(Clone, Copy)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn malformed(self) -> Malformed {
        Malformed { code: PacketCode::of(self.0).map_or(0, |code| code.code), length: self.0.len() }
    }

    pub fn code(self) -> Result<PacketCode, Malformed> {
        PacketCode::of(self.0).ok_or_else(|| self.malformed())
    }

    pub fn rest(self, at: usize) -> Result<&'a [u8], Malformed> {
        self.0.get(at..).ok_or_else(|| self.malformed())
    }

    pub fn array<const N: usize>(self, at: usize) -> Result<[u8; N], Malformed> {
        self.rest(at)?.first_chunk().copied().ok_or_else(|| self.malformed())
    }

    pub fn u8(self, at: usize) -> Result<u8, Malformed> {
        self.array(at).map(u8::from_le_bytes)
    }

    pub fn le16(self, at: usize) -> Result<u16, Malformed> {
        self.array(at).map(u16::from_le_bytes)
    }

    pub fn be16(self, at: usize) -> Result<u16, Malformed> {
        self.array(at).map(u16::from_be_bytes)
    }

    pub fn le32(self, at: usize) -> Result<u32, Malformed> {
        self.array(at).map(u32::from_le_bytes)
    }

    /// Big-endian, as most ids are.
    pub fn id(self, at: usize) -> Result<ObjectId, Malformed> {
        self.be16(at).map(ObjectId::unflagged)
    }

    pub fn tile(self, at: usize) -> Result<Tile, Malformed> {
        self.array(at).map(|[x, y]| Tile::new(x, y))
    }

    pub fn name(self, at: usize) -> Result<Name, Malformed> {
        self.array::<{ Name::MAX }>(at).map(|field| Name::from_field(&field))
    }

    /// The option whose wire value is the byte at `at`.
    pub fn one_of<T: Copy>(self, at: usize, options: &[T], value: fn(T) -> u8) -> Result<T, Malformed> {
        let byte = self.u8(at)?;
        options.iter().copied().find(|option| value(*option) == byte).ok_or_else(|| self.malformed())
    }
}

/// Appends one packet to a buffer. Gaps are zeros, and the length is filled in on drop.
pub(crate) struct Writer<'a> {
    out: &'a mut BytesMut,
    start: usize,
}

impl<'a> Writer<'a> {
    /// `bytes` follow the head, the code first.
    pub fn new(out: &'a mut BytesMut, header: u8, bytes: &[u8]) -> Writer<'a> {
        let start = out.len();
        out.extend_from_slice(&[header, 0, 0][..head_size(header)]);
        out.extend_from_slice(bytes);
        Writer { out, start }
    }

    pub fn push(&mut self, bytes: &[u8]) -> &mut Self {
        self.out.extend_from_slice(bytes);
        self
    }

    /// Pads with zeros up to this offset.
    pub fn pad(&mut self, offset: usize) -> &mut Self {
        debug_assert!(self.out.len() <= self.start + offset, "fields overlap at {offset}");
        self.out.resize(self.start + offset, 0);
        self
    }

    pub fn u8(&mut self, value: u8) -> &mut Self {
        self.push(&[value])
    }

    pub fn le16(&mut self, value: u16) -> &mut Self {
        self.push(&value.to_le_bytes())
    }

    pub fn be16(&mut self, value: u16) -> &mut Self {
        self.push(&value.to_be_bytes())
    }

    pub fn le32(&mut self, value: u32) -> &mut Self {
        self.push(&value.to_le_bytes())
    }

    pub fn id(&mut self, id: ObjectId) -> &mut Self {
        self.be16(id.0)
    }

    pub fn tile(&mut self, tile: Tile) -> &mut Self {
        self.push(&[tile.x, tile.y])
    }

    pub fn name(&mut self, name: Name) -> &mut Self {
        self.push(name.field())
    }

    /// Text that ends a packet. MuMain reads until it finds a zero.
    pub fn text(&mut self, text: &[u8]) -> &mut Self {
        self.push(text).u8(0)
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        set_length(&mut self.out[self.start..]);
    }
}
