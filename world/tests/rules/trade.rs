use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

const RENA: ItemKind = ItemKind::new(14, 21);
pub const BEFORE: [(u32, u32); 2] = [(1, 1000), (0, 1000)];
const AFTER: [(u32, u32); 2] = [(0, 1300), (1, 700)];

fn offer(kit: &mut Kit, client: Client, kind: ItemKind) {
    kit.send(
        client,
        ClientMessage::MoveItem {
            from: (Storage::INVENTORY, kit.slots_of(client, kind)[0]),
            to: (Storage::TRADE, Slot(0)),
        },
    );
}

/// Ann gives a Rena for one of Bob's jewels and 300 Zen. Both bags are full.
pub const STEPS: [fn(&mut Kit, Client, Client); 7] = [
    |kit, ann, bob| kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object())),
    |kit, _, bob| kit.send(bob, ClientMessage::AnswerTrade { accepted: true }),
    |kit, ann, _| offer(kit, ann, RENA),
    |kit, _, bob| offer(kit, bob, BLESS),
    |kit, _, bob| kit.send(bob, ClientMessage::OfferZen(Zen(300))),
    |kit, ann, _| {
        kit.wait_seconds(2);
        kit.send(ann, ClientMessage::AgreeToTrade(true))
    },
    |kit, _, bob| kit.send(bob, ClientMessage::AgreeToTrade(true)),
];

pub fn traders(kit: &mut Kit, steps: usize) -> [Client; 2] {
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(kit, name));
    kit.say(ann, "/item 14 21");
    for client in [ann, bob] {
        kit.say(client, "/setmoney 1000");
        kit.fill_bag(client);
    }
    for step in STEPS[..steps].iter() {
        step(kit, ann, bob);
    }
    [ann, bob]
}

#[track_caller]
pub fn holdings(kit: &Kit, clients: [Client; 2]) -> [(u32, u32); 2] {
    assert_eq!(
        clients.map(|client| kit.player(client).belongings().in_storage(Storage::INVENTORY).count()),
        [65; 2]
    );
    clients.map(|client| (kit.count(client, RENA), kit.player(client).character().zen.0))
}

#[test]
fn a_trade_is_whole_or_never_happened_however_it_ends() {
    type Ending = fn(&mut Kit, [Client; 2]) -> [Client; 2];
    let endings: [Ending; 4] = [
        |kit, both| (kit.send(both[0], ClientMessage::CancelTrade), both).1,
        |kit, [ann, bob]| [ann, kit.return_as(bob)],
        |kit, both| (kit.say(both[1], "/move Lorencia 140 120"), both).1,
        |kit, both| {
            kit.wait_seconds(2);
            kit.crash();
            both.map(|client| kit.return_as(client))
        },
    ];
    for (steps, ending) in (1..=STEPS.len()).flat_map(|steps| endings.map(|ending| (steps, ending))) {
        let mut kit = kit();
        let both = traders(&mut kit, steps);
        let both = ending(&mut kit, both);
        assert_eq!(
            holdings(&kit, both),
            if steps == STEPS.len() { AFTER } else { BEFORE },
            "after {steps} steps"
        );
    }
}

#[test]
fn a_trade_that_was_not_saved_was_not_confirmed() {
    let mut kit = kit();
    let [ann, bob] = traders(&mut kit, 6);
    kit.received(ann);
    kit.pause_store(true);
    assert_eq!((kit.request(bob, ClientMessage::AgreeToTrade(true)), kit.received(ann)), (vec![], vec![]));
    kit.crash();
    let both = [ann, bob].map(|client| kit.return_as(client));
    assert_eq!(holdings(&kit, both), BEFORE);
}

#[test]
fn a_changed_offer_takes_both_agreements_back() {
    let mut kit = kit();
    let [ann, bob] = traders(&mut kit, 6);
    kit.received(ann);
    assert!(kit.request(bob, ClientMessage::OfferZen(Zen(1))).contains(&ServerMessage::ZenTotal(Zen(999))));
    assert_eq!(
        kit.received(ann),
        [Trade::PartnersZen(Zen(1)), Trade::Button(TradeButton::Reset)].map(ServerMessage::Trade)
    );
    // This one was on its way when the offer changed.
    assert_eq!(
        kit.request(ann, ClientMessage::AgreeToTrade(true)),
        [ServerMessage::Trade(Trade::Button(TradeButton::Reset))]
    );
    kit.wait_seconds(2);
    kit.send(bob, ClientMessage::AgreeToTrade(true));
    assert!(kit.player(ann).is_busy());
    assert_told(&kit.request(bob, ClientMessage::OfferZen(Zen(1001))), "You need 1,001 Zen");
}

#[test]
fn a_trade_without_room_for_items_or_zen_is_called_off() {
    let mut kit = kit();
    let [ann, bob] = traders(&mut kit, 3);
    for step in STEPS[5..].iter() {
        step(&mut kit, ann, bob);
    }
    assert_told(&kit.received(ann), "Bob has no room");
    assert_eq!(holdings(&kit, [ann, bob]), BEFORE);

    kit.say(ann, "/setmoney 2147483637");
    for step in STEPS.iter() {
        step(&mut kit, ann, bob);
    }
    assert_told(&kit.received(bob), "Ann cannot carry that much Zen");
    assert_eq!(holdings(&kit, [ann, bob]), [(1, Zen::MAX.0 - 10), (0, 1000)]);
}

#[test]
fn a_third_player_cannot_slip_into_a_trade() {
    let mut kit = kit();
    let [ann, bob] = traders(&mut kit, 1);
    let cat = loner(&mut kit, "Cat");
    let busy = [ServerMessage::Trade(Trade::Busy)];
    for proposer in [cat, ann] {
        assert_eq!(kit.request(proposer, ClientMessage::ProposeTrade(kit.player(bob).object()))[..1], busy);
    }
    let opened = kit.request(bob, ClientMessage::AnswerTrade { accepted: true });
    assert_eq!(opened, [ServerMessage::Trade(Trade::Opened { partner: ann.name, level: 1, guild: None })]);
    for target in [ann, cat] {
        assert_eq!(kit.request(cat, ClientMessage::ProposeTrade(kit.player(target).object())), busy);
    }
}

#[test]
fn a_full_bag_gets_its_small_and_large_items_back_after_a_cancel_or_a_crash() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    kit.say(ann, "/item 6 0");
    kit.fill_bag(ann);
    let before = kit.player(ann).belongings().clone();
    let offer_both = |kit: &mut Kit| {
        for step in STEPS[..2].iter() {
            step(kit, ann, bob);
        }
        for (from, to) in [(75, 0), (14, 1)] {
            let from = (Storage::INVENTORY, Slot(from));
            let to = (Storage::TRADE, Slot(to));
            kit.send(ann, ClientMessage::MoveItem { from, to });
        }
        assert_eq!(kit.player(ann).belongings().in_storage(Storage::TRADE).count(), 2);
    };
    offer_both(&mut kit);
    kit.send(bob, ClientMessage::CancelTrade);
    assert_eq!(kit.player(ann).belongings(), &before);
    offer_both(&mut kit);
    kit.wait_seconds(2);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(kit.player(ann).belongings(), &before);
}
