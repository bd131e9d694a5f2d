//! A portal to Kalima, against the offsets of MuMain's `PCREATE_SUMMON` and `PCREATE_TRANSFORM_EXTENDED`.

use bytes::BytesMut;
use devias_protocol::{Dialect, Direction, MonsterKind, MonsterView, ObjectId, ServerMessage, Tile};

use crate::replies::writes;
use crate::{hex, name};

fn summon(kind: u16) -> ServerMessage {
    let at = Tile::new(183, 128);
    let monster = MonsterView {
        id: ObjectId(0x13F),
        kind: MonsterKind(kind),
        at,
        heading: at,
        facing: Direction::new(0),
        fresh: true,
        effect: None,
    };
    ServerMessage::SummonAppears { monster, owner: name("hero") }
}

#[test]
fn mumain_is_never_sent_the_summon_that_crashes_it() {
    writes(Dialect::Classic, summon(158), "C200191F01 813F 009E B780 B780 00 6865726F000000000000 00");
    writes(Dialect::Extended, summon(150), "C200191F01 813F 0096 B780 B780 00 6865726F000000000000 00");
    for kind in 152..=158 {
        let mut packet = BytesMut::new();
        summon(kind).encode(Dialect::Extended, &mut packet);
        let head = hex(&format!("C200444501 813F B780 00{kind:02X} 6865726F000000000000 B780"));
        assert_eq!(packet[..head.len()], head[..]);
    }
}
