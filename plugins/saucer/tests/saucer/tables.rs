//! Poker's rules, one at a time.

use devias_saucer::poker::{PANEL, Poker};

use crate::*;

fn table(kit: &Kit) -> Poker {
    kit.world().matches::<Poker>().next().unwrap().game.clone()
}

fn stacks(kit: &Kit) -> Vec<u64> {
    let table = table(kit);
    table.seats.iter().map(|seat| table.stack(seat)).collect()
}

fn seat<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    let clients = names.map(|name| kit.join(name));
    say(kit, clients[0], "/poker open");
    for client in clients[1..].iter() {
        _ = kit.expect(*client, "/poker join 1", "table 1");
    }
    clients
}

#[track_caller]
fn play(kit: &mut Kit, moves: &[(Client, &str)]) {
    for (client, wanted) in moves {
        kit.expect(*client, &format!("/poker {wanted}"), "== ");
    }
}

#[test]
fn heads_up_the_button_posts_the_small_blind_and_acts_first_only_before_the_flop() {
    let mut kit = kit();
    let [ann, bob] = seat(&mut kit, ["Ann", "Bob"]);
    kit.expect(bob, "/poker deal", "Ann (D) (990, bet 10)");
    let ledger = kit.store.ledger.len();
    refuses(&mut kit, bob, "/poker check", "It is Ann's turn");
    refuses(&mut kit, ann, "/poker check", "10 to call");
    refuses(&mut kit, ann, "/poker bet 50", "Call it or raise");

    for amount in ["39", "1001"] {
        refuses(&mut kit, ann, &format!("/poker raise {amount}"), "40 to 1,000");
    }
    play(&mut kit, &[(ann, "call"), (bob, "check")]);
    refuses(&mut kit, ann, "/poker check", "It is Bob's turn");
    refuses(&mut kit, bob, "/poker call", "nothing to call");
    refuses(&mut kit, bob, "/poker bet 19", "20 to 980");
    play(&mut kit, &[(bob, "bet 50"), (ann, "raise 150")]);
    refuses(&mut kit, bob, "/poker raise 249", "250 to 980");
    kit.expect(bob, "/poker fold", "HAND COMPLETE");
    assert_eq!((stacks(&kit), kit.store.ledger.len()), (vec![1070, 930], ledger), "betting moves no Cookies");
    kit.expect(ann, "/poker deal", "Bob (D) (920, bet 10)");
}

#[test]
fn the_smallest_stack_caps_the_pot_and_the_rest_is_safe() {
    let mut kit = kit();
    let [ann, bob, cid] = seat(&mut kit, ["Ann", "Bob", "Cid"]);
    play(&mut kit, &[(ann, "deal"), (ann, "raise 995"), (bob, "call"), (cid, "fold"), (bob, "fold")]);
    assert_eq!(stacks(&kit), [2015, 5, 980]);
    kit.expect(ann, "/poker deal", "Pot 10  |  Cap 5");
    refuses(&mut kit, bob, "/poker raise 10", "at the cap");
    kit.expect(bob, "/poker allin", "HAND COMPLETE");
    let hand = table(&kit).hand.unwrap();
    let now = stacks(&kit);
    assert_eq!((hand.pot(), hand.board.len(), now.iter().sum::<u64>()), (15, 5, 3000));
    assert!(now[0] >= 2010 && now[2] >= 975);
}

#[test]
fn a_timeout_folds_and_the_lobby_waits_for_the_hand() {
    let mut kit = kit();
    let [ann, bob] = seat(&mut kit, ["Ann", "Bob"]);
    kit.wait_seconds(599);
    play(&mut kit, &[(ann, "deal")]);
    kit.wait_seconds(89);
    play(&mut kit, &[(ann, "call")]);
    kit.disconnect(bob);
    kit.wait_seconds(89);
    assert_eq!(table(&kit).to_act().unwrap().name, "Bob");
    kit.wait_seconds(1);
    assert!(notices(&kit.received(ann)).contains("Ann wins 40."));
    refuses(&mut kit, ann, "/poker deal", "two players");
    kit.wait_seconds(598);
    assert_eq!(stacks(&kit), [1020, 980]);
    kit.wait_seconds(1);
    assert!(notices(&kit.received(ann)).contains("You get 1,020 Cookies"));
    let bob = kit.return_as(bob);
    assert_eq!([balance(&kit, ann), balance(&kit, bob)], [2020, 1980]);
    assert!(
        !kit.store.states.keys().any(|(_, key)| key.starts_with("saucer.poker")),
        "a settled table is deleted"
    );
    kit.expect(bob, "/saucer profile", "Poker / 1 / 0 / -20 / 0");
}

#[test]
fn the_host_cancels_between_hands_and_the_question_then_disappears() {
    let mut kit = kit();
    let host = kit.browse("ann", PANEL);
    let bob = kit.join("Bob");
    kit.press(host, "poker open", "");
    play(&mut kit, &[(bob, "join 1"), (bob, "deal")]);
    assert_eq!(commands(&kit, host), ["poker fold", "poker call", "poker raise", "poker allin", "saucer"]);
    kit.press(host, "poker fold", "");
    refuses(&mut kit, bob, "/poker cancel", "Only the host");
    kit.press(host, "poker cancel", "");
    assert_eq!(commands(&kit, host), ["poker confirm", "poker keep", "saucer"]);
    let old = kit.press_line(host, "poker confirm", "");
    kit.press(host, "poker keep", "");
    assert_eq!(commands(&kit, host), ["poker deal", "poker leave", "poker cancel", "saucer"]);
    kit.press(host, "poker cancel", "");
    assert!(kit.send_press(host, old).contains("out of date"));
    assert!(kit.press(host, "poker confirm", "").contains("You get 990 Cookies"));
    assert_eq!(
        (commands(&kit, host), balance(&kit, bob)),
        (vec!["poker open".into(), "saucer".into()], 2010)
    );
    assert_eq!(kit.world().matches::<Poker>().count(), 0);
}

#[test]
fn a_host_who_asks_to_cancel_and_goes_away_does_not_stop_the_game() {
    let mut kit = kit();
    let host = kit.browse("ann", PANEL);
    let guest = kit.browse("bob", PANEL);
    kit.press(host, "poker open", "");
    kit.press(guest, "poker join 1", "");
    kit.press(host, "poker cancel", "");
    let confirm = kit.press_line(host, "poker confirm", "");
    assert!(kit.page_text(guest).contains("The host is thinking of closing the table"));
    kit.press(guest, "poker deal", "");
    assert!(kit.send_press(host, confirm).contains("out of date"));
    kit.press(host, "poker fold", "");
    assert!(commands(&kit, host).contains(&"poker deal".into()));
}

#[test]
fn when_one_of_two_is_bust_the_page_says_so_and_a_new_buy_in_goes_on() {
    let mut kit = kit();
    let pages = ["ann", "bob"].map(|name| kit.browse(name, PANEL));
    kit.press(pages[0], "poker open", "");
    kit.press(pages[1], "poker join 1", "");
    let offering = |kit: &Kit, command: &str| {
        pages.into_iter().find(|page| commands(kit, *page).contains(&command.into()))
    };
    // A split pot leaves nobody bust.
    while offering(&kit, "poker rebuy").is_none() {
        kit.press(pages[0], "poker deal", "");
        for command in ["poker allin", "poker call"] {
            let page = offering(&kit, command).unwrap();
            let panel = kit.panel(page);
            assert!(
                panel.buttons.iter().any(|button| button.command == command && button.question().is_some())
            );
            kit.press(page, command, "");
        }
    }
    assert!(pages.iter().all(|page| kit.page_text(*page).contains("has no chips left")));
    let bust = offering(&kit, "poker rebuy").unwrap();
    kit.press(bust, "poker rebuy", "");
    kit.crash();
    let pages = ["ann", "bob"].map(|name| kit.browse(name, PANEL));
    assert!(commands(&kit, pages[0]).contains(&"poker deal".into()));
    for page in pages {
        kit.press(page, "poker leave", "");
        let paid = if page.account == bust.account { 1000 } else { 3000 };
        assert_eq!(stored(&kit, Purse::Account(page.account)), paid);
        assert!(kit.page_text(page).contains("You leave the table with"));
    }
}

#[test]
fn the_last_of_many_tables_can_be_joined() {
    let mut kit = kit();
    for number in 1..=11 {
        let host = kit.browse(&format!("host{number}"), PANEL);
        kit.press(host, "poker open", "");
    }
    let page = kit.browse("ann", PANEL);
    kit.press(page, "list page 2", "");
    kit.press(page, "poker join 11", "");
    assert!(kit.page_text(page).contains("Poker, table 11"));
}

#[test]
fn seats_are_limited_and_each_costs_the_buy_in_once() {
    let mut kit = kit();
    let [ann, .., last] = seat(&mut kit, ["Ann", "Bob", "Cid", "Dan", "Eve", "Fay"]);
    let late = kit.join("Gus");
    set_balance(&mut kit, late, 999);
    refuses(&mut kit, late, "/poker join 1", "full");
    refuses(&mut kit, late, "/poker join 2", "no such table");
    refuses(&mut kit, late, "/poker open", "takes 1,000");
    refuses(&mut kit, last, "/poker open", "already");
    assert!(say(&mut kit, last, "/poker deal").lines().count() <= 6);
    refuses(&mut kit, ann, "/poker cancel", "being played");
}

#[test]
fn a_hand_waits_through_a_crash_and_through_a_time_without_the_plugin() {
    let mut kit = kit();
    let [ann, bob] = seat(&mut kit, ["Ann", "Bob"]);
    play(&mut kit, &[(ann, "deal"), (ann, "call"), (bob, "check")]);
    let before = say(&mut kit, bob, "/poker");
    kit.wait_seconds(80);
    kit.crash();
    kit.restart_with(GameSource { switched_off: vec!["saucer".into()], ..source(&[]) }.load().unwrap());
    kit.wait_seconds(700);
    kit.restart_with(game());
    let bob = kit.return_as(bob);
    assert_eq!(say(&mut kit, bob, "/poker"), before);
    kit.wait_seconds(90 + 600);
    assert_eq!(kit.store.balances.values().collect::<Vec<_>>(), [&25_000, &2020, &1980]);
}

#[test]
fn nobody_is_kept_at_a_table_and_a_bystander_spoils_no_button() {
    let mut kit = kit();
    let host = kit.browse("ann", PANEL);
    let bob = kit.join("Bob");
    let cid = kit.join("Cid");
    kit.press(host, "poker open", "");
    play(&mut kit, &[(bob, "join 1"), (bob, "deal")]);
    let call = kit.press_line(host, "poker call", "");
    play(&mut kit, &[(cid, "join 1"), (cid, "leave")]);
    refuses(&mut kit, cid, "/poker join 1", "just left");
    kit.expect(bob, "/poker leave", "You fold when your turn comes");
    assert!(!kit.send_press(host, call).contains("out of date"));
    assert_eq!((stacks(&kit), balance(&kit, bob)), (vec![1020], 1980));
}

#[test]
fn a_raise_that_can_only_be_an_all_in_asks_first() {
    let mut kit = kit();
    let pages = ["ann", "bob"].map(|name| kit.browse(name, PANEL));
    kit.press(pages[0], "poker open", "");
    kit.press(pages[1], "poker join 1", "");
    kit.press(pages[0], "poker deal", "");
    let asks = |kit: &Kit, page| {
        let panel = kit.panel(page);
        panel.buttons.iter().find(|button| button.command == "poker raise").unwrap().question().is_some()
    };
    assert!(!asks(&kit, pages[0]));
    kit.press(pages[0], "poker raise", "600");
    assert!(asks(&kit, pages[1]));
}

#[test]
fn a_hand_stands_still_while_an_admin_has_one_of_its_accounts_and_then_goes_on() {
    let mut kit = kit();
    let [ann, bob] = seat(&mut kit, ["Ann", "Bob"]);
    play(&mut kit, &[(bob, "deal"), (ann, "call")]);
    let recalled = account(&kit, ann);
    kit.browse("Ann", PANEL);
    kit.store.elsewhere.insert(recalled);
    kit.hear(devias_world::host::News { recalled: vec![recalled], ..Default::default() });
    assert!(!kit.store.held.contains(&recalled), "neither its seat nor its page keeps it");
    let before = stacks(&kit);
    kit.wait_seconds(300);
    say(&mut kit, bob, "/poker fold");
    assert_eq!(stacks(&kit), before);

    kit.store.elsewhere.clear();
    kit.wait_seconds(10);
    assert!(kit.store.held.contains(&recalled), "the seat asks for it again");
    kit.expect(bob, "/poker fold", "HAND COMPLETE");
    assert_eq!(stacks(&kit), [1020, 980]);
}
