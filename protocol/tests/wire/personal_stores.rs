//! Personal stores. The bytes are written from the layouts that OpenMU documents, and from what MuMain reads.

use bytes::BytesMut;
use devias_protocol::Dialect::{Classic, Extended};
use devias_protocol::*;

use crate::{hex, name};

const KEEPER: ObjectId = ObjectId(0x4102);
const ANN: &str = "416E6E 00000000000000";
/// "Gems" in a field of 36 bytes.
const GEMS: &str = "47656D73 00000000 00000000 00000000 00000000 00000000 00000000 00000000 00000000";
const CLASSIC_BLESS: &str = "0D 00 01 00 00 E0 00 FFFFFFFFFF";
const EXTENDED_BLESS: &str = "E00D 00 01 00";

fn bless() -> ItemView {
    ItemView { kind: ItemKind::new(14, 13), durability: 1, ..ItemView::default() }
}

fn goods() -> Box<StoreGoods> {
    let items = vec![(Slot(205), bless(), Zen(1_000_000))];
    Box::new(StoreGoods { keeper: KEEPER, name: name("Ann"), title: StoreTitle::new("Gems"), items })
}

fn bytes(format: impl Into<PacketFormat>, message: &ServerMessage) -> Vec<u8> {
    let mut bytes = BytesMut::new();
    message.encode(format, &mut bytes);
    bytes.to_vec()
}

/// Checks that the server writes the packet, and that our bots read it.
#[track_caller]
fn is(dialect: Dialect, news: PersonalStore, packet: &str) {
    let message = ServerMessage::PersonalStore(news);
    assert_eq!(format!("{:02X?}", bytes(dialect, &message)), format!("{:02X?}", hex(packet)));
    assert_eq!(ServerMessage::decode(dialect, &hex(packet)), Ok(message));
}

#[test]
fn the_requests_are_the_same_in_both_dialects() {
    let name = name("Ann");
    for dialect in Dialect::ALL {
        for (packet, request) in [
            (
                "C309 3F01 24 40420F00".into(),
                ClientMessage::SetPrice { slot: Slot(0x24), price: Zen(1_000_000) },
            ),
            (format!("C328 3F02 {GEMS}"), ClientMessage::OpenStore(StoreTitle::new("Gems").into())),
            ("C304 3F03".into(), ClientMessage::CloseStore),
            (format!("C310 3F05 4102 {ANN}"), ClientMessage::BrowseStore { keeper: KEEPER, name }),
            (
                format!("C311 3F06 4102 {ANN} CD"),
                ClientMessage::BuyFromStore { keeper: KEEPER, name, slot: Slot(205) },
            ),
            (format!("C310 3F07 4102 {ANN}"), ClientMessage::LeaveStore { keeper: KEEPER, name }),
        ] {
            let mut bytes = BytesMut::new();
            request.encode(dialect, &mut bytes);
            assert_eq!(bytes, hex(&packet));
            assert_eq!(ClientMessage::decode(dialect, &hex(&packet)), Ok(request));
        }
    }
}

#[test]
fn the_answers_that_both_dialects_share() {
    for dialect in Dialect::ALL {
        let titles = PersonalStore::Titles(vec![(KEEPER, StoreTitle::new("Gems"))]);
        is(dialect, titles, &format!("C2002C 3F00 01 4102 {GEMS}"));
        is(dialect, PersonalStore::Priced { slot: Slot(0x24), result: PriceResult::Set }, "C306 3F01 01 24");
        is(
            dialect,
            PersonalStore::Priced { slot: Slot(12), result: PriceResult::LevelTooLow },
            "C306 3F01 06 0C",
        );
        is(dialect, PersonalStore::Opened(true), "C105 3F02 01");
        is(dialect, PersonalStore::Closed(KEEPER), "C107 3F03 01 4102");
        is(dialect, PersonalStore::WindowClosed(KEEPER), "C106 3F12 4102");
        is(
            dialect,
            PersonalStore::Sold { slot: Slot(205), buyer: name("Ann") },
            &format!("C10F 3F08 CD {ANN}"),
        );
        is(dialect, PersonalStore::NotOpen(KEEPER), &format!("C20037 3F05 03 4102 {}", "00".repeat(47)));
    }
}

#[test]
fn lists_and_purchases_differ() {
    let head = format!("01 4102 {ANN} {GEMS} 01");
    let classic = format!("{head} CD {CLASSIC_BLESS} 000000 40420F00");
    let extended = format!("{head} 40420F00 0000 0000 CD {EXTENDED_BLESS}");
    is(Classic, PersonalStore::Goods(goods()), &format!("C2004B 3F05 {classic}"));
    is(Classic, PersonalStore::GoodsChanged(goods()), &format!("C2004B 3F13 {classic}"));
    is(Extended, PersonalStore::Goods(goods()), &format!("C20045 3F05 {extended}"));
    is(Extended, PersonalStore::GoodsChanged(goods()), &format!("C20045 3F13 {extended}"));

    let own = ServerMessage::PersonalStore(PersonalStore::OwnPrices(goods()));
    assert_eq!(bytes(Extended, &own), hex(&format!("C20045 3F13 {extended} C107 3F03 01 4102")));
    assert!(bytes(Classic, &own).is_empty());

    let bought = PersonalStore::Bought { keeper: KEEPER, slot: Slot(12), item: bless() };
    is(Classic, bought.clone(), &format!("C115 3F06 01 4102 {CLASSIC_BLESS} 00 0C"));
    is(Extended, bought, &format!("C10D 3F06 0241 01 0C {EXTENDED_BLESS}"));
    let refused = PersonalStore::NotBought { keeper: KEEPER, why: PurchaseRefusal::TooPoor };
    is(Classic, refused.clone(), "C115 3F06 07 4102 00000000000000 FFFFFFFFFF 00 00");
    is(Extended, refused, "C10D 3F06 0241 07 00 0000000000");
}

#[test]
fn a_move_into_the_store_is_asked_with_its_number_and_answered_with_the_inventorys() {
    let asked = ClientMessage::MoveItem {
        from: (Storage::INVENTORY, Slot(0x24)),
        to: (Storage::PERSONAL_STORE, Slot(204)),
    };
    assert_eq!(ClientMessage::decode(Extended, &hex("C307 24 00 24 04 CC")), Ok(asked));
    let moved = ServerMessage::ItemMoved { storage: Storage::PERSONAL_STORE, slot: Slot(204), item: bless() };
    assert_eq!(bytes(Extended, &moved), hex(&format!("C30A 24 00 CC {EXTENDED_BLESS}")));
}

#[test]
fn a_title_stays_whole_characters_of_text_in_each_code_page() {
    let cyrillic = Classic.with_code_page(CodePage::named("1251").unwrap());
    let read = |format: PacketFormat, field: &str| match ClientMessage::decode(
        format,
        &hex(&format!("C31E 3F02 {field}")),
    ) {
        Ok(ClientMessage::OpenStore(title)) => *title,
        other => panic!("{other:?}"),
    };
    // A line break, rubbish after the terminator, and half a character at the end.
    assert_eq!(read(cyrillic, "20 DF 0A 41 00 42").text(), "ЯA");
    assert_eq!(read(Extended.into(), "D0AF D0").text(), "Я");
    let long = read(cyrillic, &"DF".repeat(200));
    assert_eq!(long.text(), "Я".repeat(35));

    let titles = ServerMessage::PersonalStore(PersonalStore::Titles(vec![(KEEPER, long)]));
    assert_eq!(bytes(cyrillic, &titles)[8..], hex(&format!("{} 00", "DF".repeat(35))));
    assert_eq!(bytes(Extended, &titles)[8..], hex(&format!("{} 0000", "D0AF".repeat(17))));
}
