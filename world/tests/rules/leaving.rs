//! Faults that other servers have shipped around logging out.

use devias_world::protocol::*;

use crate::*;

const PASI: MonsterKind = MonsterKind(254);
const AMY: MonsterKind = MonsterKind(253);
const KRIS: ItemKind = ItemKind::new(0, 0);
const SECROMICON: ItemKind = ItemKind::new(14, 109);
const FIRE_BALL: ItemKind = ItemKind::new(15, 3);

fn buy_from_pasi(kit: &mut Kit, client: Client) -> Slot {
    visit(kit, client, "Lorencia", PASI);
    let [.., ServerMessage::Bought { slot, .. }] = kit.request(client, ClientMessage::Buy(Slot(0)))[..]
    else {
        panic!()
    };
    slot
}

#[test]
fn a_jewel_that_was_bought_or_found_and_spent_between_two_saves_does_not_come_back() {
    let game = edited(&[(
        "seed-data/shops.csv",
        "Pasi The Mage,0,Scroll of Fire Ball",
        "Pasi The Mage,0,Jewel of Bless",
    )]);
    for is_bought in [true, false] {
        let mut kit = Kit::new(game.load().unwrap());
        let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
        kit.say(ann, "/setmoney 100000000");
        let kris = fresh(&kit, "Kris", 0);
        let jewel = fresh(&kit, "Jewel of Bless", 0);
        let target = give(&mut kit, ann, kris);
        if is_bought {
            buy_from_pasi(&mut kit, ann);
            kit.pause_store(true);
        } else {
            let slot = give(&mut kit, bob, jewel);
            kit.send(bob, ClientMessage::Drop { slot, at: HERE });
            kit.wait_seconds(11);
            kit.pause_store(true);
            kit.send(ann, ClientMessage::PickUp(kit.drops(ann)[0].id));
        }
        assert_eq!((kit.count(ann, BLESS), kit.store.count(BLESS)), (1, usize::from(!is_bought)));
        let slot = kit.slots_of(ann, BLESS)[0];
        kit.send(ann, ClientMessage::UseItem { slot, target, removes: false });
        kit.send(ann, ClientMessage::Logout(Logout::ToCharacterList));
        kit.pause_store(false);
        kit.send(ann, ClientMessage::SelectCharacter(ann.name));
        let item_at = |slot| {
            kit.player(ann)
                .belongings()
                .get(Storage::INVENTORY, slot)
                .map(|it| (it.state.kind, it.state.level))
        };
        assert_eq!(([target, slot].map(item_at), kit.store.count(BLESS)), ([Some((KRIS, 1)), None], 0));
    }
}

#[test]
fn a_level_and_a_scroll_that_was_bought_and_read_are_saved_by_leaving_at_once() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", WIZARD, 100);
    kit.say(ann, "/setmoney 10000");
    kit.wait_seconds(2);
    kit.say(ann, "/setlevel 201");
    let slot = buy_from_pasi(&mut kit, ann);
    kit.send(ann, ClientMessage::UseItem { slot, target: Slot(0), removes: false });
    let zen = kit.player(ann).character().zen;
    assert!(zen < Zen(10_000));
    kit.send(ann, ClientMessage::Logout(Logout::ToServerList));
    kit.crash();
    let ann = kit.return_as(ann);
    assert!(kit.received(ann).contains(&ServerMessage::Skills(vec![SkillId(4), SkillId(17)])));
    let player = kit.player(ann);
    assert_eq!((player.level(), player.character().zen, kit.store.count(FIRE_BALL)), (201, zen, 0));
}

#[test]
fn what_is_crafted_and_sold_during_a_slow_save_is_in_the_next() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setlevel 10");
    kit.say(ann, "/setmoney 2500000");
    let fragments: Vec<_> = (103..=108).map(|number| ItemKind::new(14, number)).collect();
    for kind in fragments.iter() {
        _ = kit.say(ann, &format!("/item 14 {}", kind.number));
    }
    visit(&mut kit, ann, "Noria", CHAOS_GOBLIN);
    kit.pause_store(true);
    kit.say(ann, "/item 14 13");
    for (kind, cell) in fragments.iter().zip(0..) {
        let from = (Storage::INVENTORY, kit.slots_of(ann, *kind)[0]);
        kit.send(ann, ClientMessage::MoveItem { from, to: (Storage::CHAOS_MACHINE, Slot(cell)) });
    }
    kit.send(ann, ClientMessage::Mix { recipe: 0, socket: 0 });
    // Its client is told nothing meanwhile, so it must say unasked that it has loaded each map.
    kit.say(ann, "/move Lorencia 127 88");
    kit.send(ann, ClientMessage::Ready);
    kit.talk_to(ann, AMY);
    kit.send(ann, ClientMessage::Sell(kit.slots_of(ann, BLESS)[0]));
    let zen = kit.player(ann).character().zen;
    assert!(zen > Zen(1_500_000) && kit.store.count(SECROMICON) == 0);
    kit.pause_store(false);
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!([SECROMICON, fragments[0], BLESS].map(|kind| kit.store.count(kind)), [1, 0, 0]);
    assert_eq!(kit.player(ann).character().zen, zen);
}

#[test]
fn a_trade_that_fails_to_start_keeps_nobody_online_whatever_window_is_open() {
    for npc in [AMY, MonsterKind(240), CHAOS_GOBLIN, MonsterKind(256), MonsterKind(226)] {
        let mut kit = kit();
        let clients = ["Ann", "Bob"].map(|name| kit.join(name));
        for client in clients.iter() {
            kit.go_to_npc(*client, npc);
        }
        let [ann, bob] = clients;
        assert!(matches!(kit.talk_to(ann, npc)[..], [ServerMessage::Window { .. }, ..]), "{npc:?}");
        let refusal = kit.request(bob, ClientMessage::ProposeTrade(ObjectId(1)));
        assert_eq!(refusal, [ServerMessage::Trade(Trade::Busy)]);
        kit.send(ann, ClientMessage::ProposeTrade(kit.player(bob).object()));
        kit.send(bob, ClientMessage::ProposeTrade(kit.player(ann).object()));
        kit.disconnect(ann);
        kit.send(bob, ClientMessage::AnswerTrade { accepted: true });
        kit.disconnect(bob);
        assert!(kit.store.held.is_empty() && kit.channel().population() == 0, "{npc:?}");
        for client in clients.map(|client| kit.return_as(client)) {
            assert!(kit.player(client).can_act() && !kit.player(client).is_busy());
        }
    }
}
