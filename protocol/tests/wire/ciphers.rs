//! `vectors.tsv` holds what OpenMU and muonlinejs both produce, and one capture of an original client.

use bytes::BytesMut;
use devias_protocol::{Codec, WireError};
use proptest::prelude::*;
use tokio_util::codec::{Decoder, Encoder};

use crate::{hex, seeded};

fn encode(codec: &mut Codec, plain: &[u8]) -> BytesMut {
    let mut wire = BytesMut::new();
    codec.encode(plain, &mut wire).unwrap();
    wire
}

fn error_for(mut codec: Codec, wire: &[u8]) -> WireError {
    codec.decode(&mut BytesMut::from(wire)).unwrap_err()
}

#[test]
fn every_vector_holds() {
    let rows: Vec<Vec<&str>> =
        include_str!("vectors.tsv").lines().skip(1).map(|row| row.split('\t').collect()).collect();
    assert_eq!(rows.len(), 32);
    for row in rows {
        let [direction, usage, sent_before, plain, wire] = row[..] else { panic!("{row:?}") };
        let (mut sender, mut receiver) = match direction {
            "s2c" => (Codec::game_server(), Codec::game_client()),
            _ => (Codec::game_client(), Codec::game_server()),
        };
        for _ in 0..sent_before.parse().unwrap() {
            receiver.decode(&mut encode(&mut sender, &hex("C305F10201"))).unwrap();
        }
        if usage == "both" {
            assert_eq!(encode(&mut sender, &hex(plain)), hex(wire), "encrypting {plain}");
        }
        let decoded = receiver.decode(&mut BytesMut::from(&hex(wire)[..])).unwrap();
        assert_eq!(decoded.unwrap(), hex(plain), "decrypting {wire}");
    }
}

#[test]
fn packets_may_arrive_in_any_pieces() {
    let stream = hex("C105F30D15 C318BC9D35E2A22122915C2B1E18634728C31020F1C42A14 C10331");
    for size in 1..=stream.len() {
        let mut codec = Codec::game_server();
        let mut buffer = BytesMut::new();
        let mut packets = Vec::new();
        for piece in stream.chunks(size) {
            buffer.extend_from_slice(piece);
            packets.extend(std::iter::from_fn(|| codec.decode(&mut buffer).unwrap()));
        }
        assert_eq!(packets, [hex("C105F30000"), hex("C30C0E000133FE2700000000"), hex("C10331")]);
    }
}

#[test]
fn each_kind_of_nonsense_is_named() {
    let server = Codec::game_server;
    assert!(matches!(error_for(server(), b"GET / HTTP/1.1\r\n"), WireError::Http));
    assert!(matches!(error_for(server(), &hex("16030100")), WireError::BadStart(0x16)));
    assert!(matches!(error_for(server(), &hex("C100")), WireError::BadLength(0)));
    assert!(matches!(error_for(server(), &hex("C20003")), WireError::BadLength(3)));
    assert!(matches!(error_for(server(), &hex("C2FFFF")), WireError::BadLength(0xFFFF)));
    // Sealed with the other direction's keys, then not sealed at all.
    assert!(matches!(error_for(server(), &hex("C30DC5EE13615A5B519045330A")), WireError::WrongKeys));
    assert!(matches!(error_for(server(), &hex("C305F10201")), WireError::WrongKeys));
    let second = hex("C30D80B53589ED02419E29FBC2");
    assert!(matches!(error_for(server(), &second), WireError::WrongCounter { got: 1, expected: 0 }));
    assert!(matches!(error_for(Codec::connect_server(), &second), WireError::Encrypted));
    assert!(matches!(server().decode_eof(&mut BytesMut::from(&second[..5])), Err(WireError::CutShort)));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_bytes_give_a_whole_packet_or_an_error(
        first in 0xC1u8..=0xC4,
        body in prop::collection::vec(any::<u8>(), 0..70),
    ) {
        let head = if first % 2 == 1 { vec![first, body.len() as u8 + 2] } else { vec![first, 0, body.len() as u8 + 3] };
        let mut wire = BytesMut::from(&[&head[..], &body].concat()[..]);
        if let Ok(packet) = Codec::game_server().decode(&mut wire) {
            let packet = packet.expect("the packet was complete");
            prop_assert_eq!(usize::from(packet[head.len() - 1]), packet.len());
        }
    }
}
