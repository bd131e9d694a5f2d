//! The connect server, which lists the game servers and hands out their addresses.

use std::net::SocketAddrV4;
use std::ops::RangeInclusive;

use bytes::BytesMut;

use crate::text::until_zero;
use crate::wire::{C1, C2, Malformed, Reader, Writer};

/// MuMain encrypts on every port but these, so connect servers belong inside and game servers outside.
pub const PLAIN_PORTS: RangeInclusive<u16> = 0xAD00..=0xADFF;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ConnectRequest {
    ServerList,
    Address { server: u16 },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ConnectReply {
    Hello,
    ServerList(Vec<ServerLoad>),
    Address(SocketAddrV4),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ServerLoad {
    pub server: u16,
    /// 100 and above shows as full.
    pub percent: u8,
}

impl ConnectRequest {
    /// `None` for a code that has no meaning here.
    pub fn decode(packet: &[u8]) -> Result<Option<ConnectRequest>, Malformed> {
        let packet = Reader(packet);
        let code = packet.code()?;
        Ok(match (code.code, code.subcode) {
            (0xF4, Some(0x06)) => Some(Self::ServerList),
            (0xF4, Some(0x03)) => Some(Self::Address { server: packet.le16(4)? }),
            _ => None,
        })
    }

    pub fn encode(self, out: &mut BytesMut) {
        let mut packet = Writer::new(out, C1, &[0xF4]);
        match self {
            Self::ServerList => packet.u8(0x06),
            Self::Address { server } => packet.u8(0x03).le16(server),
        };
    }
}

impl ConnectReply {
    pub fn encode(&self, out: &mut BytesMut) {
        match self {
            Self::Hello => _ = Writer::new(out, C1, &[0x00, 0x01]),
            Self::ServerList(servers) => {
                let mut packet = Writer::new(out, C2, &[0xF4, 0x06]);
                packet.be16(servers.len() as u16);
                for load in servers {
                    packet.le16(load.server).push(&[load.percent, 0]);
                }
            }
            Self::Address(address) => {
                let host = address.ip().to_string();
                Writer::new(out, C1, &[0xF4, 0x03]).push(host.as_bytes()).pad(20).le16(address.port());
            }
        }
    }

    pub fn decode(packet: &[u8]) -> Result<ConnectReply, Malformed> {
        let packet = Reader(packet);
        let code = packet.code()?;
        match (code.code, code.subcode) {
            (0x00, Some(0x01)) => Ok(Self::Hello),
            (0xF4, Some(0x06)) => (0..usize::from(packet.be16(5)?))
                .map(|n| Ok(ServerLoad { server: packet.le16(7 + 4 * n)?, percent: packet.u8(9 + 4 * n)? }))
                .collect::<Result<_, _>>()
                .map(Self::ServerList),
            (0xF4, Some(0x03)) => {
                let host = String::from_utf8_lossy(until_zero(packet.rest(4)?)).parse();
                Ok(Self::Address(SocketAddrV4::new(host.map_err(|_| packet.malformed())?, packet.le16(20)?)))
            }
            _ => Err(packet.malformed()),
        }
    }
}
