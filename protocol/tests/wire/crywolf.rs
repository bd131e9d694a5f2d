//! Crywolf's packets, at the offsets of MuMain's padded structs.

use std::time::Duration;

use devias_protocol::*;

use crate::replies::writes;
use crate::{hex, name};

#[test]
fn each_message_has_the_layout_of_the_clients_struct() {
    let altar = |state, attempts_left| Altar { state, attempts_left };
    let altars = [
        altar(AltarState::Free, 2),
        altar(AltarState::Contracted, 1),
        altar(AltarState::Attempting, 0),
        altar(AltarState::Spent, 0),
        altar(AltarState::Free, 200),
    ];
    for dialect in Dialect::ALL {
        for (message, packet) in [
            (Crywolf::State(Occupation::War, CrywolfPhase::Battle), "C1 06 BD 00 02 04"),
            (Crywolf::Altars { shield: 80, altars }, "C1 10 BD 02 50 00 00 00 02 11 20 30 0F 00 00 00"),
            (Crywolf::Contract { accepted: true, index: 0, altar: altars[2] }, "C1 08 BD 03 01 20 01 3D"),
            (Crywolf::Contract { accepted: false, index: 9, altar: altars[0] }, "C1 08 BD 03 00 02 01 41"),
            (Crywolf::Clock(Duration::from_mins(15)), "C1 06 BD 04 00 0E"),
            (Crywolf::Clock(Duration::from_secs(860)), "C1 06 BD 04 00 0E"),
            (Crywolf::Clock(Duration::from_mins(14)), "C1 06 BD 04 00 0D"),
            (Crywolf::Leaders { balgass: 100, dark_elves: 12 }, "C1 0C BD 05 64 00 00 00 0C 00 00 00"),
            (Crywolf::Rank { rank: 4, experience: 1_800_000 }, "C1 0C BD 07 04 00 00 00 40 77 1B 00"),
            (Crywolf::Rank { rank: 9, experience: u32::MAX }, "C1 0C BD 07 04 00 00 00 FF FF FF 7F"),
            (Crywolf::MixBonus(5), "C1 05 BD 09 05"),
            (
                Crywolf::Shot { from: Tile::new(122, 90), to: Tile::new(121, 52) },
                "C1 0A BD 0C 00 00 7A 5A 79 34",
            ),
        ] {
            writes(dialect, ServerMessage::Crywolf(message), packet);
        }
    }
}

#[test]
fn the_list_of_heroes_has_at_most_five_lines_of_twenty_bytes() {
    let hero = CrywolfHero { name: name("Ann"), class: ClassId(10), score: 7000 };
    for (dialect, class) in [(Dialect::Extended, "0A"), (Dialect::Classic, "50")] {
        let line = |place| format!("0{place} 41 6E 6E 00 00 00 00 00 00 00 00 58 1B 00 00 {class} 00 00 00 ");
        let lines: String = (0..5).map(line).collect();
        let message = ServerMessage::Crywolf(Crywolf::Heroes(vec![hero; 6]));
        writes(dialect, message, &format!("C1 69 BD 08 05 {lines}"));
    }
}

#[test]
fn a_request_for_a_contract_names_its_altar_with_the_high_byte_first() {
    assert_eq!(Crywolf::altar_in(&hex("C1 06 BD 03 01 02")), Some(ObjectId(0x0102)));
    assert_eq!(Crywolf::altar_in(&hex("C1 05 BD 03 01")), None);
}
