//! The castle's packets. The bytes are written from MuMain's structures, which are aligned to four bytes.

use bytes::BytesMut;
use devias_protocol::*;

use crate::{hex, name};

const GATE: StructureId = StructureId { kind: 277, number: 2 };

#[test]
fn requests_are_read_where_the_client_writes_them() {
    use CastleRequest as Request;
    for (packet, request) in [
        ("C104B200", Request::Status),
        ("C104B201", Request::Register),
        ("C105B20201", Request::Withdraw),
        ("C104B203", Request::Standing),
        ("C105B20400", Request::HandInSign),
        ("C10CB205 15010000 02000000", Request::Buy(GATE)),
        ("C10CB206 15010000 02000000", Request::Repair(GATE)),
        ("C114B207 15010000 02000000 03000000 A0252600", Request::Upgrade(GATE, Upgrade::Life, 2_500_000)),
        ("C104B208", Request::Finances),
        ("C109B209 03 000493E0", Request::SetLevy(Levy::TrialsFee, 300_000)),
        ("C108B210 000493E0", Request::TakeZen(Zen(300_000))),
        ("C105B21F01", Request::OpenTrials(true)),
        ("C104B301", Request::ListGates),
        ("C104B302", Request::ListStatues),
        ("C103B4", Request::ListContenders),
        ("C103B5", Request::ListSides),
        ("C104B902", Request::Emblem),
        ("C108B905 E0930400", Request::EnterTrials(Zen(300_000))),
    ] {
        let packet = hex(packet);
        assert_eq!(Request::decode(&packet), Ok(request));
        assert!(Request::codes().any(|code| code.covers(PacketCode::of(&packet).unwrap())));
        for dialect in Dialect::ALL {
            assert_eq!(ClientMessage::decode(dialect, &packet), Ok(ClientMessage::from(request)));
        }
    }
    for wrong in ["C108B205 15010000", "C109B209 04 00000001", "C104B303"] {
        assert!(Request::decode(&hex(wrong)).is_err(), "{wrong}");
    }
}

#[test]
fn replies_are_where_the_client_reads_them() {
    use CastleNews as News;
    let time = |day| WallTime { year: 2027, month: 1, day, hour: 20, minute: 5 };
    let owner = Some((name("Lords"), name("Ann")));
    let status =
        CastleStatus { phase: 3, began: time(6), ends: time(7), battle: time(9), owner, seconds_left: 258 };
    let times = "C12EB200 0103 07EB01061405 07EB01071405 07EB01091405";
    let reds = name("Reds");
    let contender = ContenderRow { guild: reds, signs: 258, has_withdrawn: true, place: 3 };
    let gate = StructureRow {
        id: GATE,
        defense_level: 1,
        regeneration_level: 2,
        max_life: 0x0304,
        life: 5,
        at: Tile::new(93, 114),
    };
    let guard = News::TrialsGuard {
        visitor: TrialsVisitor::Lord,
        is_open: true,
        fee: Zen(1),
        max_fee: Zen(2),
        fee_step: Zen(3),
    };
    for (news, packet) in [
        (News::Status(status), &*format!("{times} 4C6F726473000000 416E6E00000000000000 00000102")),
        (
            News::Status(CastleStatus { owner: None, ..status }),
            &*format!("{times} 2D00000000000000 00000000000000000000 00000102"),
        ),
        (News::Registered(Registered::TooFewMembers, reds), "C10DB201 08 5265647300000000"),
        (News::Withdrawn(Withdrawn::Done, reds), "C10EB202 0101 5265647300000000"),
        (News::Standing(Some(contender)), "C113B203 01 5265647300000000 00000102 0103"),
        (News::SignTaken(Ok((reds, 258))), "C111B204 01 5265647300000000 00000102"),
        (News::Bought(Ok(GATE)), "C110B205 01000000 15010000 02000000"),
        (News::Bought(Err(CastleRefusal::TooLittleZen)), "C110B205 03000000 00000000 00000000"),
        (News::Repaired(Ok((GATE, 9))), "C118B206 01000000 15010000 02000000 09000000 09000000"),
        (
            News::Upgraded(Ok((GATE, Upgrade::Defense, 3))),
            "C118B207 01000000 15010000 02000000 01000000 03000000",
        ),
        (
            News::Finances(Ok(Finances { mix_tax: 2, shop_tax: 3, treasury: 1 << 32 })),
            "C10FB208 010203 0000000100000000",
        ),
        (News::LevySet(Ok((Levy::ShopTax, 3))), "C10AB209 0102 00000003"),
        (News::ZenTaken(Ok(258)), "C10DB210 01 0000000000000102"),
        (News::TrialsOpened(Ok(true)), "C106B21F 0101"),
        (
            News::Structures(Ok(vec![gate])),
            "C20028B3 01000000 01000000 15010000 02000000 01000000 02000000 04030000 05000000 5D720100",
        ),
        (News::Contenders(vec![contender]), "C2001AB4 01000000 01000000 5265647300000000 00000102 0103"),
        (
            News::Sides(Some(vec![SideRow { side: 2, is_leader: true, guild: reds, score: 56 }])),
            "C2001CB5 01000000 01000000 0201 5265647300000000 0000 38000000",
        ),
        (News::Sides(None), "C2000CB5 02000000 00000000"),
        (News::Emblem(Emblem([0x45; 32])), &*format!("C124B902 {}", "45".repeat(32))),
        (guard, "C114B903 03010000 01000000 02000000 03000000"),
        (News::TrialsEntered(false), "C105B905 00"),
    ] {
        for dialect in Dialect::ALL {
            let mut bytes = BytesMut::new();
            ServerMessage::CastleAffairs(news.clone()).encode(dialect, &mut bytes);
            assert_eq!(bytes, hex(packet), "{news:?}");
        }
    }
    let mut bytes = BytesMut::new();
    ServerMessage::TaxRate { tax: Tax::Shop, percent: 3 }.encode(Dialect::Extended, &mut bytes);
    assert_eq!(bytes, hex("C106B21A 0203"));
}
