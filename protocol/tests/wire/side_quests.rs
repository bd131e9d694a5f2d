//! The packets of the T window. The bytes and offsets are written from OpenMU's documented layouts.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::hex;

const STEP: QuestStep = QuestStep { group: 18, number: 0x0105 };

fn bytes(dialect: Dialect, news: SideQuestNews) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    ServerMessage::SideQuest(news).encode(dialect, &mut bytes);
    bytes.to_vec()
}

#[test]
fn requests_and_short_replies_are_the_same_in_both_dialects() {
    use SideQuestRequest::*;
    let npc = MonsterKind(257);
    for dialect in [Classic, Extended] {
        for (packet, request) in [
            ("C104F630", ListOffers),
            ("C104F631", AskForBuff),
            ("C109F60A 05011200 01", Choose(STEP)),
            ("C109F60B 05011200 01", Answer { offer: STEP, accepts: true }),
            ("C109F60B 05011200 02", Answer { offer: STEP, accepts: false }),
            ("C108F60D 05011200", HandIn(STEP)),
            ("C108F60F 05011200", GiveUp(STEP)),
            ("C104F61A", ListRunning),
            ("C108F61B 05011200", AskProgress(STEP)),
        ] {
            let request = ClientMessage::SideQuest(request);
            assert_eq!(ClientMessage::decode(dialect, &hex(packet)).as_ref(), Ok(&request));
            let mut written = BytesMut::new();
            request.encode(dialect, &mut written);
            assert_eq!(written, hex(packet));
        }
        assert!(ClientMessage::decode(dialect, &hex("C106F60D0501")).is_err());
        for (news, packet) in [
            (SideQuestNews::Dialogue { npc, contribution: 7 }, "C30CF901 01010000 07000000"),
            (SideQuestNews::Offers(npc, vec![STEP]), "C10CF60A 01010100 05011200"),
            (SideQuestNews::Step(STEP), "C10BF60B 05011200 000000"),
            (SideQuestNews::Closed(STEP), "C109F60D 05011200 01"),
            (SideQuestNews::GivenUp(STEP), "C108F60F 05011200"),
            (SideQuestNews::Running(vec![STEP]), "C109F61A 01 05011200"),
        ] {
            assert_eq!(bytes(dialect, news), hex(packet));
        }
    }
}

#[test]
fn tasks_and_prizes_are_where_each_client_reads_them() {
    let item = ItemView { kind: ItemKind::new(14, 13), durability: 1, ..ItemView::default() };
    let sheet = QuestSheet {
        step: STEP,
        tasks: vec![
            QuestTask::Kill { monster: MonsterKind(3), wanted: 10, done: 4 },
            QuestTask::Bring { item, wanted: 2, done: 1 },
        ],
        prizes: vec![QuestPrize::Zen(Zen(0x0300)), QuestPrize::Item { item, count: 3 }],
    };
    let classic = [
        (0, "C1FBF60C 05011200 020200"),
        (11, "01000000 0300 0A000000 04000000"),
        (37, "04000000 0D1C 02000000 01000000 0D00010000E0"),
        (141, "02000000 0000 00030000"),
        (163, "04000000 0D1C 03000000 0D00010000E0"),
    ];
    let extended = [
        (0, "C20110F60C 020200 05011200"),
        (12, "0100 0300 0A000000 04000000"),
        (40, "0300 0D1C 02000000 01000000"),
        (152, "0200 0000 00030000"),
        (176, "0400 0D1C 03000000"),
    ];
    for (dialect, length, parts) in [(Classic, 251, classic), (Extended, 272, extended)] {
        let packet = bytes(dialect, SideQuestNews::Quest(sheet.clone()));
        assert_eq!(packet.len(), length);
        for (at, part) in parts {
            assert_eq!(packet[at..][..hex(part).len()], hex(part), "{dialect:?} at {at}");
        }
    }
}
