use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

const AMY: MonsterKind = MonsterKind(253);

/// With Potion Girl Amy's window open.
pub fn shopper(kit: &mut Kit, name: &str, zen: u32) -> Client {
    let client = kit.join(name);
    kit.say(client, "/move Lorencia 127 88");
    kit.say(client, &format!("/setmoney {zen}"));
    assert!(
        matches!(&kit.talk_to(client, AMY)[..], [ServerMessage::Window { .. }, ServerMessage::WindowItems(goods)] if goods.len() == 32)
    );
    client
}

/// `price-samples.csv` holds the prices that OpenMU computes, and the cost of repair that MuMain shows for them.
/// Items for which the client shows another price are left out.
/// OpenMU uses single precision, which can be one trimming step off.
#[test]
fn prices_match_the_samples() {
    let data = game().data;
    let mut exact = 0;
    let mut wrong = Vec::new();
    for row in include_str!("price-samples.csv").lines().skip(1) {
        let n: Vec<i64> =
            row.split(',').filter(|cell| !cell.is_empty()).map(|cell| cell.parse().unwrap()).collect();
        let kind = ItemKind::new(n[0] as u8, n[1] as u16);
        let level = n[2] as u8;
        let durability = n[3] as u8;
        let option = n[6] as u8;
        let excellent = (1u8 << n[7]) - 1;
        let item = ItemView {
            kind,
            level,
            durability,
            skill: n[4] == 1,
            luck: n[5] == 1,
            option,
            excellent,
            ..ItemView::default()
        };
        let items = &data.items;
        let prices = [
            items.buying_price(item),
            items.selling_price(item),
            items.repair_price(item, true),
            items.repair_price(item, false),
        ];
        // What cannot be worn has no repair price, and one ticket that cannot exist has a negative price.
        for (found, expected) in prices.into_iter().zip(&n[8..]).filter(|_| n[8] >= 0) {
            match (i64::from(found.0) - expected).abs() {
                0 => exact += 1,
                100 if *expected > 100_000 => {}
                _ => wrong.push(format!("{row}: {} for {expected}", found.0)),
            }
        }
    }
    assert_eq!(wrong, [""; 0]);
    assert!(exact > 2200, "{exact}");
}

/// The recorded session bought this potion for 80 Zen.
#[test]
fn buying_fills_a_stack_and_then_a_new_slot() {
    let mut kit = kit();
    let ann = shopper(&mut kit, "Ann", 399);
    let mut buy = || kit.request(ann, ClientMessage::Buy(Slot(1)));
    let item = ItemView { kind: POTION, durability: 1, ..ItemView::default() };
    assert_eq!(buy(), [ServerMessage::ZenTotal(Zen(319)), ServerMessage::Bought { slot: Slot(14), item }]);
    assert_eq!(
        buy()[1..],
        [ServerMessage::BuyRefused, ServerMessage::Durability { slot: Slot(14), durability: 2, used: false }]
    );
    buy();
    assert_eq!(buy()[1], ServerMessage::Bought { slot: Slot(15), item });
    assert_told(&buy(), "You need 80 Zen.");
    assert_eq!((kit.count(ann, POTION), kit.player(ann).character().zen), (4, Zen(79)));
}

#[test]
fn nothing_is_bought_without_room_or_away_from_the_shop() {
    let mut kit = kit();
    let full = shopper(&mut kit, "Full", 1000);
    let gone = shopper(&mut kit, "Gone", 1000);
    kit.fill_bag(full);
    kit.say(gone, "/move Lorencia 140 120");
    for (client, slot) in [(full, 1), (full, 119), (gone, 1)] {
        assert_eq!(kit.request(client, ClientMessage::Buy(Slot(slot)))[0], ServerMessage::BuyRefused);
        assert_eq!(kit.player(client).character().zen, Zen(1000));
    }
    assert_eq!(
        kit.request(gone, ClientMessage::Sell(Slot::WEAPON))[0],
        ServerMessage::Sold { accepted: false, purse: Zen(1000) }
    );
}

#[test]
fn a_sale_past_the_zen_cap_is_refused() {
    let mut kit = kit();
    let ann = shopper(&mut kit, "Ann", Zen::MAX.0 - 10);
    kit.say(ann, "/item 14 13");
    let sell = ClientMessage::Sell(kit.slots_of(ann, BLESS)[0]);
    assert_told(&kit.request(ann, sell.clone()), "cannot carry that much");
    kit.say(ann, "/setmoney 0");
    assert_eq!(
        kit.request(ann, sell.clone()),
        [ServerMessage::Sold { accepted: true, purse: Zen(3_000_000) }]
    );
    assert_eq!(kit.request(ann, sell)[0], ServerMessage::Sold { accepted: false, purse: Zen(3_000_000) });
}

#[test]
fn a_shop_does_not_follow_one_who_lunges_away() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 100000");
    visit(&mut kit, ann, "Noria", MonsterKind(242));
    let tile = kit.place(ann).1;
    kit.send(ann, ClientMessage::Lunge(Tile::new(tile.x + 2, tile.y)));
    assert!(kit.request(ann, ClientMessage::Buy(Slot(0))).contains(&ServerMessage::BuyRefused));
}
