//! The siege's battle, against the offsets of the structures that MuMain reads and sends.

use std::time::Duration;

use bytes::BytesMut;
use devias_protocol::*;

use crate::{hex, name};

#[track_caller]
fn assert_bytes(message: ServerMessage, expected: &str) {
    for dialect in Dialect::ALL {
        let mut out = BytesMut::new();
        message.encode(dialect, &mut out);
        assert_eq!(out[..], hex(expected)[..], "{message:?}");
    }
}

#[test]
fn the_news_of_a_siege_have_the_clients_offsets() {
    use SiegeBattle::*;
    let id = ObjectId(0x0102);
    let at = Tile::new(0x40, 0x50);
    let holder = SwitchHolder { side: 3, guild: name("Wolves"), name: name("Ann") };
    for (news, expected) in [
        (Running(true), "C1 05 B2 17 01"),
        (Side(4), "C1 05 B2 19 04"),
        (TimeLeft(Duration::from_secs(3661)), "C1 06 B2 1E 01 02"),
        (Lever(id), "C1 07 B2 11 01 0102"),
        (LeverMoved { gate: id, is_open: false }, "C1 08 B2 12 01 00 0102"),
        (GateMoved { gate: id, is_open: true }, "C1 07 B2 13 01 0102"),
        (
            Switch { number: 0, holder: Some(holder) },
            "C1 1B B2 20 0142 01 03 576F6C7665730000 416E6E0000000000000000",
        ),
        (
            Switch { number: 1, holder: None },
            "C1 1B B2 20 0143 00 00 0000000000000000 0000000000000000000000",
        ),
        (SwitchHeld(0), "C1 09 B2 14 0142 0000 01"),
        (SwitchReleased(1), "C1 09 B2 14 0143 0000 00"),
        (SwitchTaken { switch: id, holder: ObjectId(7) }, "C1 09 B2 14 0102 0007 02"),
        (CrownShield(false), "C1 05 B2 16 00"),
        (Crown { hold: CrownHold::Broken, left: Duration::from_secs(50) }, "C1 0C B2 15 02 000000 10270000"),
        (Sealing(name("Wolves")), "C1 0D B2 18 00 576F6C7665730000"),
        (Captured(name("Wolves")), "C1 0D B2 18 01 576F6C7665730000"),
        (Order(SiegeOrder::new(6, at, 2).unwrap()), "C1 08 B2 1D 06 40 50 02"),
        (Allies(vec![at]), "C2 000A B6 01000000 4050"),
        (Structures { gates: vec![at], statues: vec![at] }, "C2 000B BB 02 004050 014050"),
        (CatapultWindow { catapult: id, kind: Catapult::Defenders }, "C1 08 B7 00 01 02 0102"),
        (CatapultFired { catapult: id, kind: Catapult::Attackers, at }, "C1 0A B7 01 02 0102 01 4050"),
        (StoneFalls { kind: Catapult::Attackers, at }, "C1 07 B7 02 01 4050"),
        (KillPoints(9), "C1 05 B8 01 09"),
        (Building { stone: id, step: 3 }, "C1 07 B9 01 0102 03"),
    ] {
        assert_bytes(ServerMessage::SiegeBattle(news), expected);
    }
}

#[test]
fn an_open_gate_appears_with_its_effect() {
    let at = Tile::new(67, 114);
    let gate = MonsterView {
        id: ObjectId(5),
        kind: MonsterKind(277),
        at,
        heading: at,
        facing: Direction::new(1),
        fresh: false,
        effect: Some(BuffId(13)),
    };
    assert_bytes(ServerMessage::MonstersAppear(vec![gate]), "C2 0010 13 01 0005 0115 4372 4372 10 01 0D");
}

#[test]
fn the_requests_of_a_siege_are_read_and_an_order_for_no_group_is_not() {
    let id = ObjectId(0x0102);
    for (request, bytes) in [
        (BattleRequest::MoveGate { gate: id, open: true }, "C1 07 B2 12 01 0102"),
        (BattleRequest::Order(SiegeOrder::new(1, Tile::new(2, 3), 0).unwrap()), "C1 08 B2 1D 01 02 03 00"),
        (BattleRequest::Fire { catapult: id, zone: 4 }, "C1 07 B7 01 0102 04"),
    ] {
        let bytes = hex(bytes);
        assert_eq!(BattleRequest::read(&bytes), Some(request));
        assert_eq!(BattleRequest::read(&bytes[..bytes.len() - 1]), None);
        assert!(
            matches!(ClientMessage::from(request), ClientMessage::Other { packet, .. } if packet == bytes)
        );
    }
    assert_eq!(BattleRequest::read(&hex("C1 08 B2 1D 07 02 03 00")), None);
}
