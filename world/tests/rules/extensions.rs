use devias_world::host::{ExtensionOrder, News};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::vault::{moves, open};
use crate::*;

const BAG: Storage = Storage::INVENTORY;

/// Returns the number of extensions that the latest of these messages tells the client.
fn told_extensions(messages: &[ServerMessage]) -> Option<u8> {
    messages.iter().rev().find_map(|message| match message {
        ServerMessage::EnteredWorld(sheet) => Some(sheet.bag_extensions),
        _ => None,
    })
}

/// Goes to the list of characters and back. Returns the extensions and the vault's pages that the client is told.
fn select_again(kit: &mut Kit, client: Client) -> (u8, u8) {
    kit.send(client, ClientMessage::Logout(Logout::ToCharacterList));
    let ServerMessage::Characters { has_second_vault_page, .. } =
        kit.request(client, ClientMessage::ListCharacters)[0]
    else {
        panic!("no list")
    };
    let entered = kit.request(client, ClientMessage::SelectCharacter(client.name));
    (told_extensions(&entered).unwrap(), 1 + u8::from(has_second_vault_page))
}

fn set_bag(kit: &mut Kit, client: Client, count: u8) {
    kit.say(client, &format!("/setbag {} {count}", client.name));
    kit.wait_seconds(1);
}

#[test]
fn an_item_lies_within_one_open_grid() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert!(!moves(&mut kit, ann, (BAG, 0), (BAG, 76)));
    set_bag(&mut kit, ann, 2);
    // The axe is three cells high, and an extension has four rows.
    for (slot, fits) in [(60, false), (92, false), (140, false), (204, false), (255, false), (123, true)] {
        assert_eq!(moves(&mut kit, ann, (BAG, 0), (BAG, slot)), fits, "{slot}");
    }
    open(&mut kit, ann);
    assert!(!moves(&mut kit, ann, (BAG, 123), (Storage::VAULT, 120)));
    kit.expect(ann, "/setvault Ann 2", "The vault of Ann has 2 pages.");
    for (slot, fits) in [(112, false), (224, false), (240, false), (223, true)] {
        assert_eq!(moves(&mut kit, ann, (BAG, 123), (Storage::VAULT, slot)), fits, "{slot}");
    }
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(select_again(&mut kit, ann), (2, 2));
    assert_eq!(open(&mut kit, ann).0, [(223, ItemKind::new(1, 0))]);
}

#[test]
fn deliveries_pick_ups_and_trades_use_the_extensions() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let bob = loner(&mut kit, "Bob");
    let soul = ItemKind::new(14, 14);
    kit.fill_bag(ann);
    let account = kit.player(ann).character().account;
    let gift = ItemView { kind: soul, durability: 1, ..ItemView::default() };
    let to = devias_world::saving::Recipient { account, character: None };
    kit.order(devias_world::host::Order::Give { to, key: "gift".into(), item: gift, count: 1 });
    assert_eq!(kit.count(ann, soul), 0);
    set_bag(&mut kit, ann, 1);
    assert_eq!(kit.slots_of(ann, soul), [Slot(76)]);

    kit.say(bob, "/item Jewel of Soul x2");
    let [thrown, traded] = kit.slots_of(bob, soul)[..] else { panic!("no jewels") };
    kit.send(bob, ClientMessage::Drop { slot: thrown, at: kit.place(ann).1 });
    kit.send(ann, ClientMessage::PickUp(kit.drops(ann)[0].id));
    kit.send(bob, ClientMessage::ProposeTrade(kit.player(ann).object()));
    kit.send(ann, ClientMessage::AnswerTrade { accepted: true });
    assert!(moves(&mut kit, bob, (BAG, traded.0), (Storage::TRADE, 0)));
    kit.wait_seconds(10);
    for side in [ann, bob] {
        kit.send(side, ClientMessage::AgreeToTrade(true));
    }
    assert_eq!(kit.slots_of(ann, soul), [76, 77, 78].map(Slot));
    assert_eq!(kit.player(ann).belongings().extensions(BAG), 1);
}

#[test]
fn a_reload_gives_those_who_are_online_the_extensions_for_everyone() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.reload(edited(&[("seed-data/vault.toml", "bag = 0", "bag = 2")]).load().unwrap());
    kit.wait_seconds(1);
    assert_eq!(told_extensions(&kit.received(ann)), Some(2));
    assert!(moves(&mut kit, ann, (BAG, 0), (BAG, 108)));
}

#[test]
fn nothing_takes_an_extension_from_under_an_item() {
    let generous = [
        ("seed-data/vault.toml", "bag = 0", "bag = 4"),
        ("seed-data/vault.toml", "vault_pages = 1", "vault_pages = 2"),
    ];
    let mut kit = Kit::new(edited(&generous).load().unwrap());
    let ann = kit.join("Ann");
    assert_eq!(select_again(&mut kit, ann), (4, 2));
    kit.say(ann, "/setmoney 10");
    kit.say(ann, "/item Jewel of Bless");
    open(&mut kit, ann);
    let jewel = kit.slots_of(ann, BLESS)[0].0;
    assert!(moves(&mut kit, ann, (BAG, jewel), (Storage::VAULT, 239)));
    assert!(moves(&mut kit, ann, (BAG, 0), (BAG, 140)));

    kit.reload(game());
    kit.expect(ann, "/setbag Ann 0", "The bag of Ann has 3 extensions.");
    kit.expect(ann, "/setvault Ann 1", "The vault of Ann has 2 pages.");
    assert_eq!(select_again(&mut kit, ann), (3, 2));
    open(&mut kit, ann);
    assert!(moves(&mut kit, ann, (BAG, 140), (BAG, 0)));
    assert!(moves(&mut kit, ann, (Storage::VAULT, 239), (BAG, jewel)));
    assert_eq!(select_again(&mut kit, ann), (0, 1));
}

#[test]
fn an_order_waits_until_the_client_can_be_told() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let character = kit.player(ann).character().clone();
    open(&mut kit, ann);
    let order = ExtensionOrder::Bag { character: character.id, count: 4 }
        .for_account(character.account, "one".into());
    kit.hear(News { orders: vec![order], ..News::default() });
    kit.wait_seconds(3);
    assert_eq!(told_extensions(&kit.received(ann)), None, "it would close the vault");
    assert!(!moves(&mut kit, ann, (BAG, 0), (BAG, 172)));
    kit.send(ann, ClientMessage::CloseVault);
    kit.wait_seconds(1);
    assert_eq!(told_extensions(&kit.received(ann)), Some(4));
    assert!(moves(&mut kit, ann, (BAG, 0), (BAG, 172)));
}

#[test]
fn a_certificate_is_used_up_only_if_it_adds_something() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (kind, useful) in [(ItemKind::new(14, 162), 4), (ItemKind::new(14, 163), 1)] {
        kit.say(ann, &format!("/item {kind} x6"));
        for (turn, slot) in kit.slots_of(ann, kind).into_iter().enumerate() {
            let right_click = ClientMessage::UseItem { slot, target: Slot(0), removes: false };
            let throw = ClientMessage::Drop { slot, at: kit.place(ann).1 };
            let replies = kit.request(ann, if turn % 2 == 0 { throw } else { right_click });
            assert_eq!(
                devias_world::testkit::notices(&replies).contains("already"),
                turn >= useful,
                "{replies:?}"
            );
        }
        assert_eq!(kit.count(ann, kind) as usize, 6 - useful);
    }
    assert!(kit.drops(ann).is_empty());
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(select_again(&mut kit, ann), (4, 2));
    assert_eq!(kit.count(ann, ItemKind::new(14, 162)), 2);
}
