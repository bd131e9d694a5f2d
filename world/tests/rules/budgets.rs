//! One player's share of the channel's time, memory and ledger.

use std::time::Duration;

use devias_world::protocol::*;

use crate::*;

const BAZ: MonsterKind = MonsterKind(240);

fn inventories(messages: &[ServerMessage]) -> usize {
    messages.iter().filter(|message| matches!(message, ServerMessage::Inventory(_))).count()
}

#[test]
fn past_its_budget_a_player_waits_alone_and_loses_no_request() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| loner(&mut kit, name));
    kit.fill_bag(ann);
    kit.received(ann);
    kit.enforce_budgets(true);
    for _ in 0..5000 {
        kit.send(ann, ClientMessage::ListInventory);
    }
    let at_once = inventories(&kit.received(ann));
    assert!(kit.is_paused(ann) && (1000..4000).contains(&at_once), "{at_once}");
    assert_eq!(inventories(&kit.request(bob, ClientMessage::ListInventory)), 1);
    kit.wait_seconds(10);
    assert_eq!(inventories(&kit.received(ann)), 5000 - at_once);
    assert!(!kit.is_paused(ann));
}

#[test]
fn zen_moved_in_and_out_of_the_vault_makes_two_ledger_lines_an_hour() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/setmoney 10");
    visit(&mut kit, ann, "Lorencia", BAZ);
    for _ in 0..200 {
        kit.send(ann, ClientMessage::Deposit(Zen(1)));
        kit.send(ann, ClientMessage::Withdraw(Zen(1)));
        kit.wait(Duration::from_millis(100));
    }
    let of_vault = kit.store.payments.iter().filter(|payment| payment.reason == "vault");
    assert_eq!(of_vault.map(|payment| payment.id).collect::<std::collections::BTreeSet<_>>().len(), 2);
}

#[test]
fn an_item_moved_in_and_out_of_the_vault_slows_to_four_moves_a_second() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let jewel = fresh(&kit, "Jewel of Bless", 0);
    let mut from = (Storage::INVENTORY, give(&mut kit, ann, jewel));
    let mut to = (Storage::VAULT, Slot(0));
    kit.say(ann, "/setmoney 100000");
    visit(&mut kit, ann, "Lorencia", BAZ);
    kit.enforce_budgets(true);
    let mut moves_by_second = [0; 70];
    for moves in &mut moves_by_second {
        for _ in 0..200 {
            if !kit.is_paused(ann) {
                kit.send(ann, ClientMessage::MoveItem { from, to });
                std::mem::swap(&mut from, &mut to);
            }
            kit.wait(Duration::from_millis(5));
        }
        *moves = kit.received(ann).iter().filter(|it| matches!(it, ServerMessage::ItemMoved { .. })).count();
    }
    assert_eq!((moves_by_second[0], moves_by_second[69]), (200, 4));
}

#[test]
fn during_an_outage_a_player_who_keeps_asking_is_paused_and_not_dropped() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kit.fill_bag(ann);
    kit.received(ann);
    kit.enforce_budgets(true);
    kit.pause_store(true);
    kit.send(ann, ClientMessage::Drop { slot: Slot(75), at: HERE });
    let mut asked = 0;
    for _ in 0..45 * 190 {
        if !kit.is_paused(ann) {
            kit.send(ann, ClientMessage::ListInventory);
            asked += 1;
        }
        kit.wait(Duration::from_millis(5));
    }
    assert!(asked < 400 && !kit.is_closed(ann), "{asked}");
    kit.pause_store(false);
    kit.wait_seconds(1);
    assert_eq!(inventories(&kit.received(ann)), asked);
}

#[test]
fn held_output_is_limited_by_its_size_and_not_by_its_count() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let id = kit.id(ann);
    kit.pause_store(true);
    let mut sent = 0;
    while !kit.is_closed(ann) {
        kit.act(|world| {
            world.confirm_when_saved();
            world.send(id, ServerMessage::Other(vec![0; 60_000]));
        });
        sent += 1;
    }
    assert_eq!(sent, 35, "2 MiB");
}
