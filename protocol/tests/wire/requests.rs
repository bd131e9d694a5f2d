//! Requests from two recorded sessions: a scripted classic client, and MuMain driven by mouse and keyboard.

use bytes::BytesMut;
use devias_protocol::ClientMessage::{self, *};
use devias_protocol::Dialect::{self, Classic, Extended};
use devias_protocol::{
    Aim, Attribute, Casting, ChatLine, ClassId, ConnectRequest, Direction, GateId, GroundId, ObjectId,
    PacketCode, Password, QuestId, RavenOrder, ServerMessage, SkillId, Slot, Storage, Tile,
};
use proptest::prelude::*;

use crate::{hex, name, seeded};

#[track_caller]
fn reads(dialect: Dialect, packet: &str, message: ClientMessage) {
    assert_eq!(ClientMessage::decode(dialect, &hex(packet)), Ok(message));
}

/// Also checks that our bots send the very same bytes.
#[track_caller]
fn is(dialect: Dialect, packet: &str, message: ClientMessage) {
    let mut bytes = BytesMut::new();
    message.encode(dialect, &mut bytes);
    assert_eq!(bytes, hex(packet));
    reads(dialect, packet, message);
}

fn login(account: &str, password: &str, dialect: Dialect) -> ClientMessage {
    let password = Password::new(password).unwrap();
    Login(devias_protocol::Login { account: name(account), password, version: dialect.version() })
}

fn walk(x: u8, y: u8, steps: &[u8], facing: u8) -> ClientMessage {
    let steps = steps.iter().copied().map(Direction::new).collect();
    Walk { from: Tile::new(x, y), steps, facing: Direction::new(facing) }
}

#[test]
fn the_classic_session() {
    reads(
        Classic,
        "C33BF10188AAD888A8C6FCCFABFC88AAD888A8C6FCCFABFCCFABFCCFABFCCFABFCCFE7CB1800\
         31303430346B31506B326A63455434386D784C3362",
        login("testgm", "testgm", Classic),
    );
    reads(Classic, "C30C0E00FFCB180000000000", Ping);
    is(Classic, "C105F30000", ListCharacters);
    is(
        Classic,
        "C10FF3014E62636C61360000000020",
        CreateCharacter { name: name("Nbcla6"), class: ClassId(8) },
    );
    is(
        Classic,
        "C122F3024E62636C6136000000007465737436000000000000000000000000000000",
        DeleteCharacter { name: name("Nbcla6"), code: Password::new("test6").unwrap() },
    );
    is(Classic, "C10EF3034E62636C613600000000", SelectCharacter(name("Nbcla6")));
    is(Classic, "C104F312", Ready);
    is(Classic, "C107D493724244", walk(147, 114, &[4, 4], 4));
    is(Classic, "C108D4BA7E342223", walk(186, 126, &[2, 2, 2, 3], 3));
    reads(Classic, "C113004E62636C61360000000068656C6C6F00", Chat(ChatLine::new("hello")));
    is(
        Classic,
        "C1120274657374676D446B00007073737400",
        Whisper { to: name("testgmDk"), line: ChatLine::new("psst") },
    );
    reads(
        Classic,
        "C31324000000001200001000FFFFFFFFFF0028",
        MoveItem { from: (Storage::INVENTORY, Slot(0)), to: (Storage::INVENTORY, Slot(40)) },
    );
    is(Classic, "C30540033B", InviteToParty(ObjectId(0x33B)));
    is(Classic, "C3064101033A", AnswerInvitation { inviter: ObjectId(0x33A), accepted: true });
    is(Classic, "C1044301", RemoveFromParty { index: 1 });
    is(Classic, "C305300201", Talk(ObjectId(0x201)));
    is(Classic, "C306260E0000", UseItem { slot: Slot(14), target: Slot(0), removes: false });
    is(Classic, "C306237F580E", Drop { slot: Slot(14), at: Tile::new(127, 88) });
    is(Classic, "C305220000", PickUp(GroundId(0)));
    is(Classic, "C1071102167805", Hit { target: ObjectId(0x216), animation: 120, facing: Direction::new(5) });
    is(Classic, "C105F30602", AddPoint(Attribute::Vitality));
    is(Classic, "C3081C0001000000", EnterGate(GateId(1)));
    is(Classic, "C10A8E02000000000300", Warp { index: 3 });
    is(Classic, "C30536033B", ProposeTrade(ObjectId(0x33B)));
    is(Classic, "C1043701", AnswerTrade { accepted: true });
    is(Classic, "C1083A00A0860100", OfferZen(devias_protocol::Zen(100_000)));
    is(Classic, "C3043C01", AgreeToTrade(true));
    is(Classic, "C1088100F4010000", Deposit(devias_protocol::Zen(500)));
    is(Classic, "C10382", CloseVault);
    is(Classic, "C105860100", Mix { recipe: 1, socket: 0 });
    is(Extended, "C105862C02", Mix { recipe: 44, socket: 2 });
    is(Classic, "C10387", CloseChaosMachine);
    is(Classic, "C105F70101", ClientMessage::enter_fortress());
    is(Classic, "C305F10201", Logout(devias_protocol::Logout::ToCharacterList));
}

#[test]
fn the_mumain_session() {
    assert_eq!(ConnectRequest::decode(&hex("C104F406")), Ok(Some(ConnectRequest::ServerList)));
    assert_eq!(ConnectRequest::decode(&hex("C106F4030000")), Ok(Some(ConnectRequest::Address { server: 0 })));
    reads(
        Classic,
        "C33CF10188AAD888F6ABFCCFABFC88AAD888F6ABFCCFABFCCFABFCCFABFCCFABFCCF0000C873\
         32303430346B31506B326A63455434386D784C336200",
        login("test9", "test9", Extended),
    );
    is(Extended, "C10331", CloseWindow);
    is(
        Extended,
        "C10FF3014E65776269650000000010",
        CreateCharacter { name: name("Newbie"), class: ClassId(4) },
    );
    is(Extended, "C10518047A", Animate { facing: Direction::new(4), animation: 0x7A });
    is(Extended, "C108D48D84535550", walk(141, 132, &[5, 5, 5], 5));
    is(Extended, "C109D48D8725112220", walk(141, 135, &[1, 1, 2, 2, 2], 2));
    is(
        Extended,
        "C30724000C0230",
        MoveItem { from: (Storage::INVENTORY, Slot(12)), to: (Storage(2), Slot(48)) },
    );
    reads(
        Extended,
        "C11A007465737439446B0000002F616464207374722033303000",
        Chat(ChatLine::new("/add str 300")),
    );
    is(Extended, "C304320B", Buy(Slot(11)));
    is(Extended, "C3043328", Sell(Slot(40)));
    reads(Extended, "C10A8E02D7AF3C020800", Warp { index: 8 });
    is(
        Classic,
        "C307190016025C",
        Cast { skill: SkillId(22), target: ObjectId(0x25C), casting: Casting::Targeted },
    );
    let casting = Casting::Area(Aim { at: Tile::new(21, 87), angle: 42 });
    is(Extended, "C30D1E002A15572A0000020300", Cast { skill: SkillId(42), target: ObjectId(0x203), casting });
    is(Extended, "C3081C0034010000", EnterGate(GateId(308)));
    is(Extended, "C104F500", ListCommands);
}

#[test]
fn unknown_codes_are_handed_on_whole() {
    for packet in ["C105BF5201", "C104F406", "C20006AD0102"] {
        let packet = hex(packet);
        let code = PacketCode::of(&packet).unwrap();
        assert_eq!(ClientMessage::decode(Extended, &packet), Ok(Other { code, packet }));
    }
}

#[test]
fn a_known_packet_that_is_cut_short_is_an_error() {
    let error = ClientMessage::decode(Classic, &hex("C30724000C0230")).unwrap_err();
    assert_eq!(error.to_string(), "packet 24 of 7 bytes does not have the layout of Season 6 Episode 3");
}

#[test]
fn text_is_made_safe_for_clients_and_logs() {
    let Ok(SelectCharacter(name)) = ClientMessage::decode(Classic, &hex("C10EF303410A1B42FF00585858585858"))
    else {
        panic!()
    };
    assert_eq!(name.as_str(), "A??B?");
    assert_eq!(ChatLine::new("a\r\nb").text(), "ab");
    assert_eq!(ChatLine::new("é".repeat(100)).text(), "é".repeat(89));
    assert!(!format!("{:?}", login("name", "secret", Classic)).contains("secret"));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_packet_is_read_or_refused_by_its_own_code(
        code in prop_oneof![any::<u8>(), Just(0xF1), Just(0xF3), Just(0xD4)],
        body in prop::collection::vec(prop_oneof![any::<u8>(), 0u8..8], 0..64),
    ) {
        let packet = [&[0xC1, body.len() as u8 + 3, code], &body[..]].concat();
        for dialect in Dialect::ALL {
            let errors = [ClientMessage::decode(dialect, &packet).err(), ServerMessage::decode(dialect, &packet).err()];
            for error in errors.into_iter().flatten() {
                prop_assert_eq!((error.code, error.length), (code, packet.len()));
            }
        }
    }
}

/// No recording has these. The bytes follow OpenMU's packet definitions.
#[test]
fn quests_pets_and_the_rarer_skills() {
    let skill = SkillId(263);
    let target = ObjectId(0x203);
    is(Classic, "C3084A0107000203", Cast { skill, target, casting: Casting::Rage });
    is(Classic, "C1074B01070203", AskVictims { skill, target });
    is(Classic, "C1071B004D0000", CancelBuff(SkillId(77)));
    is(Classic, "C307B003021557", TeleportAlly { ally: target, to: Tile::new(21, 87) });
    is(Classic, "C107A700030203", OrderRaven { order: RavenOrder::AttackTarget, target });
    is(Classic, "C107BC00070200", PackJewels { jewel: 7, size: 2 });
    is(Classic, "C107BC0100000E", UnpackJewels(Slot(14)));
    is(Classic, "C105A20401", AdvanceQuest(QuestId(4)));
    is(Classic, "C306260E0001", UseItem { slot: Slot(14), target: Slot(0), removes: true });
}

#[test]
fn a_repair_says_whether_it_is_at_a_smiths() {
    reads(Extended, "C305340C00", Repair(Some(Slot(12))));
    reads(Extended, "C305340C01", RepairWithoutSmith(Slot(12)));
    reads(Extended, "C30534FF00", Repair(None));
}
