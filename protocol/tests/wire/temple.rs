//! Illusion Temple, against bytes that were written from MuMain's structs with their padding.

use std::time::Duration;

use devias_protocol::*;

use crate::replies::writes;
use crate::{hex, name};

#[test]
fn temple_requests_are_read_in_both_dialects() {
    let restriction = TempleRequest::Skill { skill: Some(TempleSkill::Restriction), target: 0x05 };
    for (packet, request) in [
        ("C1 05 91 03 02", TempleRequest::AskWhen),
        ("C1 05 91 05 02", TempleRequest::AskWhen),
        ("C1 06 BF 00 04 FF", TempleRequest::Enter { temple: 4 }),
        ("C1 08 BF 02 00 D3 05 03", restriction),
        // The older struct has the whole id, with its low byte first.
        ("C1 0A BF 02 00 D3 05 02 03 00", restriction),
        ("C1 08 BF 02 01 D3 05 03", TempleRequest::Skill { skill: None, target: 0x05 }),
        ("C1 04 BF 05", TempleRequest::ClaimPrize),
    ] {
        for dialect in Dialect::ALL {
            let Ok(ClientMessage::Other { code, packet }) = ClientMessage::decode(dialect, &hex(packet))
            else {
                panic!("{packet} is not passed on to plugins")
            };
            assert!(TempleRequest::CODES.contains(&code));
            assert_eq!(TempleRequest::read(&packet), Some(request));
        }
    }
    for packet in ["C1 03 BF", "C1 04 BF 00", "C1 06 BF 02 00 D3", "C1 04 BF 0E", "C1 05 91 04 00"] {
        assert_eq!(TempleRequest::read(&hex(packet)), None);
    }
}

#[test]
fn temple_news_have_the_clients_offsets() {
    let ann = ObjectId(0x205);
    let bob = ObjectId(0x306);
    let state = TempleState {
        left: Duration::from_mins(15),
        carrier: Some((bob, Tile::new(170, 84))),
        points: [3, 1],
        own_team: TempleTeam::Illusion,
        map: MapId(46),
        mates: vec![(ann, Tile::new(194, 124))],
    };
    let crowded = TempleState { carrier: None, mates: vec![(ann, Tile::new(1, 2)); 6], ..state.clone() };
    let five_mates = format!("C1 2C BF 01 84 03 FF FF 00 00 03 01 01 05 {}", "05 02 2E 01 02 00 ".repeat(5));
    for dialect in Dialect::ALL {
        for (news, packet) in [
            (Temple::OpensIn(Duration::from_secs(61)), "C1 07 91 05 02 00 00"),
            (Temple::Waiting([1, 2, 3, 4, 5, 6]), "C1 0A BF 03 01 02 03 04 05 06"),
            (Temple::Entry(TempleEntry::Transformed), "C1 05 BF 00 08"),
            (Temple::Phase { temple: 6, phase: TemplePhase::Fight }, "C1 06 BF 09 06 02"),
            (Temple::State(state.clone()), "C1 14 BF 01 84 03 06 03 AA 54 03 01 01 01 05 02 2E C2 7C 00"),
            (Temple::State(crowded.clone()), five_mates.as_str()),
            (Temple::SkillPoints(90), "C1 05 BF 06 5A"),
            (
                Temple::SkillUsed { skill: TempleSkill::ShieldBurn, caster: ann, target: bob },
                "C1 0C BF 02 01 00 D5 00 05 02 06 03",
            ),
            (Temple::SkillRefused { caster: ann }, "C1 0C BF 02 00 00 00 00 05 02 05 02"),
        ] {
            writes(dialect, ServerMessage::Temple(news), packet);
        }
    }
    let row =
        TempleRow { name: name("Ann"), team: TempleTeam::Illusion, class: ClassId(6), experience: 200_000 };
    for (dialect, class) in [(Dialect::Classic, "30"), (Dialect::Extended, "06")] {
        let outcome = Temple::Outcome { points: [1, 2], map: MapId(46), rows: vec![row] };
        let packet =
            format!("C1 1B BF 04 01 02 01 41 6E 6E 00 00 00 00 00 00 00 2E 01 {class} 00 00 00 40 0D 03 00");
        writes(dialect, ServerMessage::Temple(outcome), &packet);
    }
}
