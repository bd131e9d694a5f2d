//! A TCP stream as plain packets.

use bytes::{Buf, BytesMut};
use tokio_util::codec::{Decoder, Encoder};

use super::modulus::{self, Keys, PLAIN_BLOCK, SEALED_BLOCK, ToClient, ToServer};
use super::xor::{apply_xor32, undo_xor32};
use super::{C1, C3, C4, declared_length, head_size, packets, set_length};

/// Why a connection cannot go on.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    #[error("it sent an HTTP request, but this port speaks the MU Online protocol")]
    Http,
    #[error("broken framing: a packet starts with {0:#04X} instead of C1, C2, C3 or C4")]
    BadStart(u8),
    #[error("broken framing: a packet claims to be {0} bytes long, which is too short or over {max}", max = Codec::MAX_PACKET)]
    BadLength(usize),
    #[error("broken framing: the connection ended inside a packet")]
    CutShort,
    #[error("wrong encryption keys: the client's Enc1.dat is not Season 6's, or it does not encrypt")]
    WrongKeys,
    #[error("an encrypted packet has counter {got} where {expected} was due")]
    WrongCounter { got: u8, expected: u8 },
    #[error("it sent an encrypted packet to a connect server; the client must be given the game port")]
    Encrypted,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum End {
    Plain,
    GameServer,
    GameClient,
}

/// Frames, encrypts and decrypts one end of one connection.
///
/// It decodes to single plain packets, and encodes any number of plain packets that lie end to end.
#[derive(Debug)]
pub struct Codec {
    end: End,
    sent: u8,
    received: u8,
}

impl Codec {
    /// The size of the original client's buffer.
    pub const MAX_PACKET: usize = 8192;

    /// Either end of a connection to a connect server, where nothing is encrypted.
    pub fn connect_server() -> Codec {
        Codec { end: End::Plain, sent: 0, received: 0 }
    }

    /// The server's end of a game connection.
    pub fn game_server() -> Codec {
        Codec { end: End::GameServer, sent: 0, received: 0 }
    }

    /// The client's end of a game connection.
    pub fn game_client() -> Codec {
        Codec { end: End::GameClient, sent: 0, received: 0 }
    }

    fn encrypt<K: Keys>(&mut self, packet: &[u8], out: &mut BytesMut) {
        let start = out.len();
        let head = head_size(packet[0]);
        // The counter takes the place of the head's last byte.
        let plain = &packet[head - 1..];
        let mut counter = u64::from(packet[head - 1] ^ self.sent);
        let (whole, rest) = plain.as_chunks::<PLAIN_BLOCK>();
        out.resize(start + head + plain.len().div_ceil(PLAIN_BLOCK) * SEALED_BLOCK, packet[0]);
        let out = &mut out[start..];
        set_length(out);
        let (sealed, _) = out[head..].as_chunks_mut();
        for (block, sealed) in whole.iter().zip(&mut *sealed) {
            *sealed =
                modulus::seal::<K>(u64::from_le_bytes(*block) ^ std::mem::take(&mut counter), PLAIN_BLOCK);
        }
        if let Some(sealed) = sealed.get_mut(whole.len()) {
            let block = match plain.last_chunk() {
                Some(last) => u64::from_le_bytes(*last) >> (8 * (PLAIN_BLOCK - rest.len())),
                None => rest.iter().rev().fold(0, |block, byte| block << 8 | u64::from(*byte)),
            };
            *sealed = modulus::seal::<K>(block ^ counter, rest.len());
        }
        self.sent = self.sent.wrapping_add(1);
    }

    /// In place: plain text is shorter than what it came from, so writing stays behind reading.
    fn decrypt<K: Keys>(&mut self, packet: &mut BytesMut) -> Result<(), WireError> {
        let head = head_size(packet[0]);
        let mut end = head - 1;
        for at in (head..packet.len()).step_by(SEALED_BLOCK) {
            let opened = packet[at..].first_chunk().and_then(modulus::open::<K>);
            let (block, used) = opened.ok_or(WireError::WrongKeys)?;
            packet[end..end + PLAIN_BLOCK].copy_from_slice(&block.to_le_bytes());
            end += used;
        }
        if end <= head {
            return Err(WireError::BadLength(end));
        }
        let got = packet[head - 1];
        let expected = self.received;
        if got != expected {
            return Err(WireError::WrongCounter { got, expected });
        }
        self.received = expected.wrapping_add(1);
        packet.truncate(end);
        set_length(packet);
        Ok(())
    }
}

fn looks_like_http(bytes: &[u8]) -> bool {
    let methods = ["GET ", "HEAD ", "POST ", "PUT ", "DELETE ", "OPTIONS ", "CONNECT ", "PATCH ", "PRI "];
    methods.iter().any(|method| method.bytes().zip(bytes).all(|(a, b)| a == *b))
}

impl Decoder for Codec {
    type Item = BytesMut;
    type Error = WireError;

    fn decode(&mut self, buffer: &mut BytesMut) -> Result<Option<BytesMut>, WireError> {
        let Some(&first) = buffer.first() else { return Ok(None) };
        if !(C1..=C4).contains(&first) {
            return Err(if looks_like_http(buffer) { WireError::Http } else { WireError::BadStart(first) });
        }
        let Some(length) = declared_length(buffer) else { return Ok(None) };
        if length <= head_size(first) || length > Self::MAX_PACKET {
            return Err(WireError::BadLength(length));
        }
        if buffer.len() < length {
            return Ok(None);
        }
        let mut packet = buffer.split_to(length);
        if first >= C3 {
            match self.end {
                End::Plain => return Err(WireError::Encrypted),
                End::GameServer => self.decrypt::<ToServer>(&mut packet)?,
                End::GameClient => self.decrypt::<ToClient>(&mut packet)?,
            }
        }
        if self.end == End::GameServer {
            undo_xor32(&mut packet);
        }
        Ok(Some(packet))
    }

    fn decode_eof(&mut self, buffer: &mut BytesMut) -> Result<Option<BytesMut>, WireError> {
        match self.decode(buffer)? {
            None if buffer.has_remaining() => Err(WireError::CutShort),
            packet => Ok(packet),
        }
    }
}

impl Encoder<&[u8]> for Codec {
    type Error = WireError;

    fn encode(&mut self, plain: &[u8], out: &mut BytesMut) -> Result<(), WireError> {
        for packet in packets(plain) {
            match (self.end, packet[0] >= C3) {
                (End::GameServer, true) => self.encrypt::<ToClient>(packet, out),
                (End::GameClient, encrypted) => {
                    let mut packet = packet.to_vec();
                    apply_xor32(&mut packet);
                    if encrypted {
                        self.encrypt::<ToServer>(&packet, out);
                    } else {
                        out.extend_from_slice(&packet);
                    }
                }
                _ => out.extend_from_slice(packet),
            }
        }
        Ok(())
    }
}
