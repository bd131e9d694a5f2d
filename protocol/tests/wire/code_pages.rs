//! Text in the classic client's code pages.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::{
    ChatLine, ClientMessage, CodePage, NoticeStyle, ObjectId, PacketFormat, ServerMessage, packets,
};
use proptest::prelude::*;

use crate::{hex, name, seeded};

/// A page, a text, and the bytes that Python's `str.encode` makes of it.
const VECTORS: [(&str, &str, &str); 15] = [
    ("windows-1252", "/post ação, 5 €", "2F706F73742061E7E36F2C20352080"),
    ("1250", "Zażółć gęślą", "5A61BFF3B3E62067EA9C6CB9"),
    ("cp1251", "Площадь Дьявола", "CFEBEEF9E0E4FC20C4FCFFE2EEEBE0"),
    ("windows-1253", "Καλημέρα", "CAE1EBE7ECDDF1E1"),
    ("windows-1254", "Işık ğ İ", "49FEFD6B20F020DD"),
    ("1255", "שלום", "F9ECE5ED"),
    ("1256", "مرحبا", "E3D1CDC8C7"),
    ("1257", "Ačiū", "41E869FB"),
    ("1258", "Đi chơi", "D069206368F569"),
    ("windows-874", "สวัสดี", "CAC7D1CAB4D5"),
    ("shift_jis", "ソ表示ｱ", "835C955C8EA6B1"),
    ("GBK", "恶魔广场", "B6F1C4A7B9E3B3A1"),
    ("cp949", "악마의 광장 똠", "BEC7B8B6C0C720B1A4C0E5208C63"),
    ("big5", "惡魔廣場功", "B463C55DBC73B3F5A55C"),
    ("utf-8", "ação Ж ♠", "61C3A7C3A36F20D09620E299A0"),
];

fn classic(page: &str) -> PacketFormat {
    Classic.with_code_page(CodePage::named(page).unwrap())
}

/// The text that ends each packet, from its offset up to its terminator.
fn parts(format: PacketFormat, message: ServerMessage, offset: usize) -> Vec<Vec<u8>> {
    let mut bytes = BytesMut::new();
    message.encode(format, &mut bytes);
    packets(&bytes).map(|packet| packet[offset..].strip_suffix(&[0]).unwrap().to_vec()).collect()
}

fn sent(format: PacketFormat, message: ServerMessage, offset: usize) -> Vec<u8> {
    let [only] = parts(format, message, offset).try_into().unwrap();
    only
}

fn said(text: &str) -> ServerMessage {
    ServerMessage::Chat { sender: name("Ann"), line: ChatLine::new(text) }
}

fn told(text: &str) -> ServerMessage {
    ServerMessage::Notice { style: NoticeStyle::Blue, text: text.into() }
}

fn chat(format: PacketFormat, text: &str) -> Vec<u8> {
    sent(format, said(text), 13)
}

fn notice(format: PacketFormat, text: &str) -> Vec<u8> {
    sent(format, told(text), 13)
}

fn heard(format: PacketFormat, code: u8, text: &[u8]) -> ClientMessage {
    let packet = [&[0xC1, 14 + text.len() as u8, code], &b"Ann\0\0\0\0\0\0\0"[..], text, &[0]].concat();
    ClientMessage::decode(format, &packet).unwrap()
}

#[test]
fn every_text_field_is_in_the_code_page_both_ways() {
    for (page, text, bytes) in VECTORS {
        let format = classic(page);
        let bytes = hex(bytes);
        let line = || ChatLine::new(text);
        assert_eq!(heard(format, 0x00, &bytes), ClientMessage::Chat(line()));
        assert_eq!(heard(format, 0x02, &bytes), ClientMessage::Whisper { to: name("Ann"), line: line() });
        assert_eq!(chat(format, text), bytes, "{page}");
        assert_eq!(notice(format, text), bytes, "{page}");
        assert_eq!(sent(format, ServerMessage::Whisper { sender: name("Ann"), line: line() }, 13), bytes);
        assert_eq!(sent(format, ServerMessage::Speech { id: ObjectId(1), line: line() }, 5), bytes);
    }
}

#[test]
fn the_default_is_western_and_mumain_has_utf_8_whatever_the_page() {
    assert_eq!(chat(Classic.into(), "ação"), b"a\xE7\xE3o");
    for page in CodePage::ALL {
        let format = Extended.with_code_page(page);
        assert_eq!(notice(format, "ação ♠"), "ação ♠".as_bytes());
        assert_eq!(heard(format, 0x00, "Жук".as_bytes()), ClientMessage::Chat(ChatLine::new("Жук")));
        assert_eq!(CodePage::named(&page.to_string()), Some(page));
    }
    // The first two would put zeros or escapes into a packet, and the others are no page of Windows.
    assert_eq!(["utf-16", "iso-2022-jp", "koi8-r", "437", ""].map(CodePage::named), [None; 5]);
}

#[test]
fn what_does_not_fit_continues_in_another_packet() {
    assert_eq!(chat(classic("1251"), &"Ж".repeat(100)), [0xC6; 89]);
    let demon = |count| hex("C4A7").repeat(count);
    assert_eq!(
        parts(classic("gbk"), said(&"魔".repeat(60)), 13),
        [demon(44), [b" ", &demon(16)[..]].concat()]
    );
    assert_eq!(parts(classic("gbk"), told(&"魔".repeat(130)), 13), [demon(120), demon(10)]);
    assert_eq!(parts(classic("1251"), told(&"Ж".repeat(300)), 13), [vec![0xC6; 241], vec![0xC6; 59]]);
}

#[test]
fn a_full_line_of_a_classic_client_reaches_mumain_whole_and_in_its_channel() {
    let text = "ส".repeat(88);
    let party_chat = parts(Extended.into(), said(&format!("~{text}")), 13);
    let words = party_chat.iter().map(|part| str::from_utf8(part).unwrap().strip_prefix('~').unwrap().trim());
    assert_eq!(String::from_iter(words), text);

    let whisper =
        ServerMessage::Whisper { sender: name("Ann"), line: ChatLine::new("é".repeat(44) + "a@all") };
    assert_eq!(parts(Extended.into(), whisper, 13)[1], b" @all");
}

#[test]
fn what_the_page_lacks_is_spelled_in_ascii() {
    assert_eq!(notice(classic("1252"), "A♠ 10♥ K♦ 2♣ × 3"), b"As 10h Kd 2c \xD7 3");
    assert_eq!(notice(classic("1251"), "ação × 3"), b"acao x 3");
    assert_eq!(chat(classic("1252"), "Привет"), b"Privet");
    assert_eq!(chat(classic("1252"), "a\u{10FFFF}b"), b"a?b");
}

#[test]
fn a_spelling_cannot_pass_for_guild_or_party_chat() {
    assert_eq!(chat(classic("1252"), "＠hello"), b" @hello");
    assert_eq!(chat(classic("shift_jis"), "‾hello"), b" ~hello");
    assert_eq!(chat(classic("1252"), "~olá"), b"~ol\xE1");
}

#[test]
fn half_a_character_from_a_client_spoils_only_itself() {
    assert_eq!(heard(classic("gbk"), 0x00, &hex("C4A7C4")), ClientMessage::Chat(ChatLine::new("魔\u{FFFD}")));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_chat_fits_its_field_and_holds_no_control_character(
        page in prop::sample::select(&CodePage::ALL[..]),
        text in prop::collection::vec(any::<char>(), 0..120),
    ) {
        for bytes in parts(Classic.with_code_page(page), said(&String::from_iter(text)), 13) {
            prop_assert!(bytes.len() <= ChatLine::MAX && bytes.iter().all(|byte| *byte >= b' '));
        }
    }
}
