//! The packets of the Gens. The bytes are written from MuMain's structures, which are aligned to four bytes.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::hex;

#[test]
fn mumains_requests_are_understood_although_their_family_is_written_over_the_subcode() {
    for (dialect, packet, request) in [
        (Classic, "C105F80102", GensRequest::Join),
        (Classic, "C105F80901", GensRequest::AskForReward),
        (Classic, "C104F803", GensRequest::Leave),
        (Extended, "C105F801CD", GensRequest::JoinOrAskForReward),
        (Extended, "C105F80200", GensRequest::JoinOrAskForReward),
        (Extended, "C104F803", GensRequest::Leave),
        (Extended, "C104F80B", GensRequest::AskStanding),
    ] {
        assert_eq!(ClientMessage::decode(dialect, &hex(packet)), Ok(ClientMessage::Gens(request)));
    }
}

#[test]
fn replies_are_where_the_client_reads_them() {
    let own = GensStanding { family: Family::Vanert, rank: 13, place: Some(258), contribution: 512 };
    for (news, packet) in [
        (GensNews::Joined(Ok(Family::Vanert)), "C106F802 0002"),
        (GensNews::Joined(Err(GensJoinRefusal::InParty)), "C106F802 0600"),
        (GensNews::Left(GensLeaveResult::OtherFamily), "C105F804 03"),
        (GensNews::Reward(GensRewardResult::AlreadyGiven), "C105F80A 04"),
        (
            GensNews::Own { standing: Some(own), lacking: 9 },
            "C118F807 02000000 02010000 0D000000 00020000 09000000",
        ),
        (
            GensNews::Marks(vec![(ObjectId(0x0203), Some(own)), (ObjectId(0x0204), None)]),
            "C20026F80502 02020300 02010000 0D000000 00020000 00020400 00000000 00000000 00000000",
        ),
    ] {
        for dialect in [Classic, Extended] {
            let mut bytes = BytesMut::new();
            ServerMessage::Gens(news.clone()).encode(dialect, &mut bytes);
            assert_eq!(bytes, hex(packet), "{news:?}");
        }
    }
}
