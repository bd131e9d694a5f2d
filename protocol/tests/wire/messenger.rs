//! The messenger and its chat rooms. The bytes are written from OpenMU's tables of fields and from MuMain's source.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::{hex, name};

const ANN: &str = "416E6E00000000000000";

fn zeros(count: usize) -> String {
    "00".repeat(count)
}

fn bytes(dialect: Dialect, change: Messenger) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    ServerMessage::Messenger(change).encode(dialect, &mut bytes);
    bytes.to_vec()
}

#[test]
fn requests_are_alike_in_both_dialects() {
    use MessengerRequest::*;
    let ann = name("Ann");
    let pose = Pose { rotation: 0x5E, animation: 3 };
    let draft = Draft {
        window: 0x0107,
        to: ann,
        title: PrivateText::title("Hi"),
        text: PrivateText::letter("a\nb"),
        pose,
    };
    for (packet, request) in [
        ("C103C0".into(), ListFriends),
        (format!("C10DC1{ANN}"), AskFriend(ann)),
        (format!("C10EC201{ANN}"), AnswerFriend { asker: ann, accepted: true }),
        (format!("C10DC3{ANN}"), RemoveFriend(ann)),
        ("C104C400".into(), Hide(true)),
        ("C104C401".into(), Hide(false)),
        (format!("C40056C5 07010000 {ANN} 4869{} 5E03 0300 610A6200", zeros(58)), SendLetter(draft.into())),
        ("C106C7000201".into(), ReadLetter(0x0102)),
        ("C106C8000201".into(), DeleteLetter(0x0102)),
        ("C103C9".into(), ListLetters),
        (format!("C10DCA{ANN}"), OpenRoom(ann)),
        (format!("C113CB{ANN} 0102 00000009"), InviteToRoom { friend: ann, room: 0x0102, window: 9 }),
    ] {
        for dialect in Dialect::ALL {
            let message = ClientMessage::Messenger(request.clone());
            let mut encoded = BytesMut::new();
            message.encode(dialect, &mut encoded);
            assert_eq!(encoded, hex(&packet));
            assert_eq!(ClientMessage::decode(dialect, &hex(&packet)), Ok(message));
        }
    }
    assert_eq!(ClientMessage::decode(Extended, &hex("C104C402")), Ok(ClientMessage::Messenger(Hide(false))));
    assert!(ClientMessage::decode(Classic, &hex(&format!("C40051C5{}", zeros(77)))).is_err());
}

#[test]
fn a_letter_is_read_in_its_clients_encoding_without_control_characters_and_up_to_its_limit() {
    for (dialect, word) in [(Classic, "61E7E36F"), (Extended, "61C3A7C3A36F")] {
        let title = format!("{word}0A1B{}", zeros(58 - word.len() / 2));
        let packet = hex(&format!("C40FFFC5 01000000 {ANN} {title} 0000 FFFF {word}07{}", "78".repeat(3000)));
        let Ok(ClientMessage::Messenger(MessengerRequest::SendLetter(draft))) =
            ClientMessage::decode(dialect, &packet)
        else {
            panic!()
        };
        assert_eq!(draft.title.as_str(), "ação");
        assert_eq!(draft.text.as_str(), format!("ação{}", "x".repeat(996)));
        assert!(!format!("{draft:?}").contains("xxx"));
    }
}

#[test]
fn replies_are_alike_in_both_dialects() {
    let ann = name("Ann");
    let host = Some([10, 0, 0, 7].into());
    let pass =
        RoomPass { host, room: 0x0102, ticket: Ticket(0x4A3B2C1D), role: RoomRole::Asked, friend: ann };
    for (change, packet) in [
        (
            Messenger::Opened { friends: vec![ann], letters: 2, mailbox_size: 50 },
            format!("C20012C0023201{ANN}FF"),
        ),
        (Messenger::FriendResult(ann, FriendResult::Added), format!("C10FC101{ANN}FF")),
        (Messenger::FriendResult(ann, FriendResult::LevelTooLow), format!("C10FC106{ANN}FF")),
        (Messenger::AskedBy(ann), format!("C10DC2{ANN}")),
        (Messenger::FriendRemoved(ann), format!("C10EC301{ANN}")),
        (Messenger::FriendIsOn { name: ann, server: Some(2) }, format!("C10EC4{ANN}02")),
        (Messenger::FriendIsOn { name: ann, server: None }, format!("C10EC4{ANN}FF")),
        (
            Messenger::LetterResult { window: 0x0107, result: LetterResult::NotEnoughZen },
            "C108C50707010000".into(),
        ),
        (Messenger::LetterDeleted(0x0102), "C106C8010201".into()),
        (
            Messenger::RoomOffered(pass),
            format!("C324CA 31302E302E302E37{} 0201 1D2C3B4A 01 {ANN} 01", zeros(7)),
        ),
        (Messenger::NoRoom(ann), format!("C324CA{}{ANN}00", zeros(22))),
        (Messenger::InvitationResult { window: 9, is_invited: true }, "C308CB0100000009".into()),
    ] {
        for dialect in Dialect::ALL {
            assert_eq!(bytes(dialect, change.clone()), hex(&packet), "{change:?}");
        }
    }
}

#[test]
fn a_row_of_the_mailbox_cuts_its_title_to_the_field() {
    let row = || {
        Messenger::LetterListed(Box::new(ListedLetter {
            number: 0x0102,
            sender: name("Ann"),
            date: "2027-01-04 20:00:00".into(),
            title: PrivateText::title(&"x".repeat(60)),
            state: LetterState::New,
        }))
    };
    let start = format!("C6 00 0201 {ANN} 323032372D30312D30342032303A30303A3030{}", zeros(11));
    let narrow = hex(&format!("C34F {start} {}00 02", "78".repeat(31)));
    assert_eq!(bytes(Classic, row()), narrow);
    // MuMain's FS_LETTER_ALERT has 107 bytes.
    assert_eq!(bytes(Extended, row()), hex(&format!("C36B {start} {}00 02", "78".repeat(59))));
}

#[test]
fn an_open_letter_has_its_text_after_the_portrait_and_fits_mu_mains_buffer() {
    let opened = |text: &str| Messenger::LetterOpened {
        number: 0x0102,
        portrait: Box::new(Portrait { pose: Pose { rotation: 0x5E, animation: 3 }, ..Portrait::default() }),
        text: PrivateText::letter(text),
    };
    let classic = bytes(Classic, opened("é!"));
    assert_eq!((&classic[..8], &classic[26..]), (&hex("C4001FC7 0201 0200")[..], &hex("5E03 E92100")[..]));
    let extended = bytes(Extended, opened("é!"));
    assert_eq!((&extended[..6], &extended[48..]), (&hex("C40036C7 0201")[..], &hex("5E03 C3A92100")[..]));
    assert_eq!(bytes(Extended, opened(&"é".repeat(1000))).len(), 1050);
}

#[test]
fn a_rooms_tickets_and_lines_are_under_xor3() {
    let read = |packet| RoomRequest::decode(Extended, &hex(packet));
    let enter = RoomRequest::Enter { room: 0x0102, ticket: Ticket(1_234_567_890) };
    assert_eq!(read("C1100000 0201 CDFD98C8FA9DCBF792CC"), Ok(Some(enter)));
    assert_eq!(read("C1090400 03 94AAD2 00"), Ok(Some(RoomRequest::Say(PrivateText::line("hey")))));
    assert_eq!(read("C10301"), Ok(Some(RoomRequest::Leave)));
    assert_eq!(read("C10305"), Ok(Some(RoomRequest::KeepAlive)));
    assert!(read("C1080400 09 94AAD2").is_err());
    assert!(read("C1100000 0201 94AAD294AAD294AAD294").is_err());

    let ann = RoomMember { place: 3, name: name("Ann") };
    for (reply, packet) in [
        (RoomReply::Members(vec![ann]), format!("C2001302 0000 0100 03{ANN}")),
        (RoomReply::Joined(ann), format!("C10F010003{ANN}")),
        (RoomReply::Left(ann), format!("C10F010103{ANN}")),
        (RoomReply::Said { place: 3, line: PrivateText::line("hey") }, "C1080403 03 94AAD2".into()),
    ] {
        let mut bytes = BytesMut::new();
        reply.encode(Classic, &mut bytes);
        assert_eq!(bytes, hex(&packet));
    }
}
