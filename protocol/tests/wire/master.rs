//! The packets of master levels. The bytes are from the recorded session, or written from OpenMU's documented layouts.

use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::hex;
use crate::replies::writes;

const MAXIMUM: Vitals = Vitals { health: 0x1_0456, mana: 0x1A4, shield: 0x1F60, ability: 0x11D };
const VIEW: MasterSkillView = MasterSkillView { place: 37, level: 2, value: 1.5, next_value: 2.25 };

#[test]
fn the_classic_dialect_has_narrower_maxima() {
    let sheet = ServerMessage::Master(Master::Sheet {
        level: 0x102,
        experience: 0x1_0203_0405,
        next_level_at: 0x1_0203_0506,
        points: 7,
        maximum: MAXIMUM,
    });
    let start = "F350 0201 0000000102030405 0000000102030506 0700";
    writes(Classic, sheet.clone(), &format!("C120 {start} FFFF A401 601F 1D01"));
    writes(Extended, sheet, &format!("C128 {start} 56040100 A4010000 601F0000 1D010000"));

    let level_up = Master::LevelUp { level: 50, gained: 1, points: 3, most_points: 200, maximum: MAXIMUM };
    let start = "F351 3200 0100 0300 C800";
    writes(Classic, ServerMessage::Master(level_up.clone()), &format!("C114 {start} FFFF A401 601F 1D01"));
    writes(
        Extended,
        ServerMessage::Master(level_up),
        &format!("C11C {start} 56040100 A4010000 601F0000 1D010000"),
    );
}

#[test]
fn the_tree_is_the_same_in_both_dialects() {
    for dialect in [Classic, Extended] {
        let request = ClientMessage::decode(dialect, &hex("C106F352 4501"));
        assert_eq!(request, Ok(ClientMessage::AddMasterPoint(SkillId(325))));
        assert!(ClientMessage::decode(dialect, &hex("C105F352 45")).is_err());
        for (news, packet) in [
            (Master::Tree(Vec::new()), "C2000CF353 000000 00000000"),
            (Master::Tree(vec![VIEW]), "C20018F353 000000 01000000 25020000 0000C03F 00001040"),
            (
                Master::Learnt { skill: SkillId(325), view: VIEW, points: 9 },
                "C11CF352 0100 0900 25000000 45010000 02000000 0000C03F 00001040",
            ),
        ] {
            writes(dialect, ServerMessage::Master(news), packet);
        }
    }
}

#[test]
fn only_the_extended_dialect_marks_master_experience() {
    let news = Master::Experience { gained: 0x1234, victim: ObjectId(0x105), killer: ObjectId(0x200) };
    writes(Classic, ServerMessage::Master(news.clone()), "C30916 8105 1234 0000");
    writes(Extended, ServerMessage::Master(news), "C31016 02 34120000 00000000 0501 0002");
}
