//! Guilds' packets, written out from OpenMU's layouts and, for `67` and `E1`, from MuMain's structs.

use bytes::BytesMut;
use devias_protocol::*;

use crate::{hex, name};

const EMBLEM: &str = "000102030405060708090A0B0C0D0E0F101112131415161718191A1B1C1D1E1F";
const ANN: &str = "416E6E00000000000000";
const RAVENS: &str = "526176656E730000";
const WOLFPACK: &str = "576F6C667061636B";

fn emblem() -> Emblem {
    Emblem(std::array::from_fn(|at| at as u8))
}

#[track_caller]
fn asks(packet: &str, action: GuildAction) {
    let message = ClientMessage::Guild(action);
    for dialect in Dialect::ALL {
        assert_eq!(ClientMessage::decode(dialect, &hex(packet)).as_ref(), Ok(&message));
        let mut bytes = BytesMut::new();
        message.encode(dialect, &mut bytes);
        assert_eq!(bytes, hex(packet));
    }
}

#[track_caller]
fn writes(news: GuildNews, packet: &str) {
    for dialect in Dialect::ALL {
        let mut bytes = BytesMut::new();
        ServerMessage::Guild(news.clone()).encode(dialect, &mut bytes);
        assert_eq!(format!("{:02X?}", &bytes[..]), format!("{:02X?}", hex(packet)));
    }
}

/// Also checks that our bots read it.
#[track_caller]
fn is(news: GuildNews, packet: &str) {
    assert_eq!(ServerMessage::decode(Dialect::Classic, &hex(packet)), Ok(ServerMessage::Guild(news.clone())));
    writes(news, packet);
}

#[test]
fn requests() {
    use GuildAction::*;
    let id = ObjectId(0x4002);
    asks("C105504002", Apply(id));
    asks("C10651 01 4002", AnswerApplicant { applicant: id, accepted: true });
    asks("C10352", ListMembers);
    asks(
        &format!("C11153 {ANN} 61626300"),
        Remove { name: name("Ann"), code: Password::new("abc").unwrap() },
    );
    asks("C1045401", AnswerGuildMaster { goes_on: true });
    asks(&format!("C12C5500 {WOLFPACK} {EMBLEM}"), Found { name: name("Wolfpack"), emblem: emblem() });
    asks("C10357", CancelFounding);
    asks("C1086600 07010000", Describe(GuildId(263)));
    let appointment = Appointment::Change;
    asks(
        &format!("C10FE1 02 40 {ANN}"),
        SetRank { appointment, rank: GuildRank::Assistant, name: name("Ann") },
    );
    asks("C107E5 0201 4002", Propose { treaty: Treaty::BeginRivalry, to: id });
    asks(
        "C108E6 0102 00 4002",
        AnswerTreaty { treaty: Treaty::LeaveAlliance, proposer: id, accepted: false },
    );
    asks("C103E9", ListAlliance);
    asks(&format!("C10CEB01 {RAVENS}"), ExpelAlly(name("Ravens")));
}

#[test]
fn a_rank_or_a_treaty_that_does_not_exist_is_no_request_about_guilds() {
    for packet in [format!("C10FE1 02 41 {ANN}"), format!("C10FE1 00 40 {ANN}"), "C107E5 0301 4002".into()] {
        assert!(matches!(
            ClientMessage::decode(Dialect::Extended, &hex(&packet)),
            Ok(ClientMessage::Other { .. })
        ));
    }
    assert!(ClientMessage::decode(Dialect::Extended, &hex(&format!("C10C5500 {RAVENS}"))).is_err());
}

#[test]
fn a_trade_names_the_partners_guild() {
    let opened = Trade::Opened { partner: name("Ann"), level: 400, guild: Some(GuildId(263)) };
    let packet = hex(&format!("C1143701 {ANN} 9001 07010000"));
    assert_eq!(ServerMessage::decode(Dialect::Classic, &packet), Ok(ServerMessage::Trade(opened)));
}

#[test]
fn short_answers() {
    use GuildNews::*;
    let id = ObjectId(0x4002);
    is(Applicant(id), "C105504002");
    is(Applied(ApplicationResult::AlreadyInGuild), "C1045105");
    is(FoundingOffered, "C10354");
    is(Founded(FoundingResult::Founded), "C105560100");
    writes(EmblemAsked, "C10355");
    writes(Removed(RemovalResult::Expelled), "C1045305");
    writes(BadgeLost { id, was_master: true }, "C1055DC002");
    let rank_set =
        RankSet { appointment: Appointment::Dismiss, result: RankResult::NotAllowed, name: name("Ann") };
    writes(rank_set, &format!("C10FE1 03 11 {ANN}"));
    writes(Proposed { treaty: Treaty::Ally, by: id }, "C107E5 0101 4002");
    let answered = TreatyAnswered { treaty: Treaty::EndRivalry, result: TreatyResult::Declined, other: id };
    writes(answered, "C108E6 0202 20 4002");
    writes(AllyExpelled(true), "C107EB01 01 02 01");
}

#[test]
fn badges_and_lists() {
    use GuildNews::*;
    let badge = GuildBadge {
        id: ObjectId(0x4002),
        guild: GuildId(263),
        rank: GuildRank::Master,
        relation: GuildRelation::RivalsAlly,
        alliance: Name::default(),
    };
    is(Badges(vec![badge]), "C2001165 01 07010000 80 00 08 4002 000000");
    writes(
        Relations(vec![GuildBadge { alliance: name("Ravens"), ..badge }]),
        &format!("C2001967 01 4002 0000 07010000 08 {RAVENS} 000000"),
    );
    let guild = GuildDescription {
        id: GuildId(263),
        name: name("Wolfpack"),
        alliance: name("Ravens"),
        emblem: emblem(),
    };
    writes(
        Description(Box::new(guild)),
        &format!("C13C6600 07010000 00 {RAVENS} {WOLFPACK} {EMBLEM} 000000"),
    );

    let online = ListedMember { name: name("Ann"), rank: GuildRank::Master, server: Some(1) };
    let offline = ListedMember { name: name("Ann"), rank: GuildRank::BattleMaster, server: None };
    writes(
        Members(Some(Box::new(GuildList {
            score: 258,
            rival: name("Wolfpack"),
            members: vec![online, offline],
        }))),
        &format!("C2003252 01 02 0000 02010000 00 {WOLFPACK} 000000 {ANN} 01 81 80 {ANN} FF 7F 20"),
    );
    writes(Members(None), &format!("C2001852 {}", "00".repeat(20)));
    writes(
        Alliance(vec![AlliedGuild { name: name("Ravens"), emblem: emblem(), members: 12 }]),
        &format!("C20031E9 01 01 00 01 0C {EMBLEM} {RAVENS}"),
    );
    writes(Alliance(Vec::new()), "C20008E9 00 00 00 00");
}
