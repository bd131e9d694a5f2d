//! A challenge, its timeout and its refusals.

use crate::*;

#[track_caller]
fn assert_refused(kit: &mut Kit, challenger: Client, opponent: Client, result: DuelStart, words: &str) {
    let purses = [challenger, opponent].map(|client| zen(kit, client));
    kit.received(opponent);
    let answer = challenge(kit, challenger, opponent);
    assert!(matches!(news(&answer)[..], [Duel::Start(found, _)] if found == result), "{answer:?}");
    assert_told(&answer, words);
    assert_eq!(news(&kit.received(opponent)), []);
    assert_eq!([challenger, opponent].map(|client| zen(kit, client)), purses);
}

#[test]
fn a_challenge_can_be_declined_and_made_again() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    challenge(&mut kit, ann, bob);
    let question = kit.received(bob);
    assert_eq!(news(&question), [Duel::Challenged(duellist(&kit, ann))]);
    assert_told(&question, "30,000 Zen");
    answer(&mut kit, bob, ann, false);
    assert_eq!(news(&kit.received(ann)), [Duel::Start(DuelStart::Declined, duellist(&kit, bob))]);
    assert_told(&answer(&mut kit, bob, ann, true), "run out");

    // The first challenge's timer must not end the second.
    kit.wait_seconds(20);
    challenge(&mut kit, ann, bob);
    kit.wait_seconds(20);
    answer(&mut kit, bob, ann, true);
    assert_eq!([ann, bob].map(|client| zen(&kit, client)), [PURSE - FEE; 2]);
}

#[test]
fn an_unanswered_challenge_times_out_and_blocks_others_until_then() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    challenge(&mut kit, ann, bob);
    assert_refused(&mut kit, ann, cid, DuelStart::Failed, "still waiting");
    assert_refused(&mut kit, cid, bob, DuelStart::Failed, "Bob is busy");
    assert_told(&kit.request(cid, ClientMessage::InviteToParty(kit.player(bob).object())), "Bob is busy");
    kit.wait_seconds(30);
    let heard = kit.received(ann);
    assert_eq!(news(&heard), [Duel::Start(DuelStart::Declined, duellist(&kit, bob))]);
    assert_told(&heard, "has not answered");
    assert_told(&answer(&mut kit, bob, ann, true), "run out");
    agree(&mut kit, ann, bob);
}

#[test]
fn a_yes_in_an_old_box_does_not_accept_the_next_challenger() {
    let mut kit = kit();
    let [ann, bob, cid] = fighters(&mut kit, ["Ann", "Bob", "Cid"]);
    challenge(&mut kit, ann, bob);
    kit.wait_seconds(30);
    challenge(&mut kit, cid, bob);
    assert_told(&answer(&mut kit, bob, ann, true), "run out");
    assert_eq!(news(&kit.received(cid)), [Duel::Start(DuelStart::Declined, duellist(&kit, bob))]);
    assert_eq!((kit.player(bob).session(), zen(&kit, bob)), (None, PURSE));
}

#[test]
fn each_of_the_two_needs_the_level_and_the_fee() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    kit.say(bob, "/setmoney 29999");
    assert_refused(&mut kit, ann, bob, DuelStart::TooLittleZen, "Bob cannot pay");
    assert_refused(&mut kit, bob, ann, DuelStart::TooLittleZen, "30,000 Zen");
    kit.say(bob, "/setlevel 29");
    assert_refused(&mut kit, ann, bob, DuelStart::BelowLevel30, "Bob needs level 30");
    assert_refused(&mut kit, bob, ann, DuelStart::BelowLevel30, "level 30");

    // The client's own words would name the wrong level.
    kit.reload(source(&[("min_level = 30", "min_level = 50")]).load().unwrap());
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "level 50");
}

#[test]
fn both_must_see_each_other() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    assert_refused(&mut kit, bob, bob, DuelStart::Failed, "too far");
    kit.say(ann, "/hide");
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "too far");
    kit.say(ann, "/hide");
    kit.say(bob, "/move Silent Map 200 200");
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "too far");
}

#[test]
fn traders_brawlers_and_outlaws_cannot_duel() {
    let mut kit = kit();
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    kit.send(bob, ClientMessage::ProposeTrade(kit.player(cid).object()));
    kit.send(cid, ClientMessage::AnswerTrade { accepted: true });
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "Bob cannot duel");
    kit.send(bob, ClientMessage::CancelTrade);

    score(&mut kit, bob, cid);
    gather(&mut kit, cid);
    for brawler in [bob, cid] {
        assert_refused(&mut kit, brawler, ann, DuelStart::Failed, "so soon after a fight");
    }
    kill(&mut kit, bob, dan);
    kit.wait_seconds(61);
    assert_refused(&mut kit, bob, ann, DuelStart::Failed, "Outlaws");
    agree(&mut kit, cid, ann);
    assert_refused(&mut kit, cid, ann, DuelStart::Failed, "already taking part");
}

#[test]
fn the_keeper_of_an_open_store_cannot_duel() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    kit.say(bob, "/item 14 13");
    let slot = kit.slots_of(bob, ItemKind::new(14, 13))[0];
    kit.send(bob, ClientMessage::SetPrice { slot, price: Zen(5) });
    kit.send(
        bob,
        ClientMessage::MoveItem {
            from: (Storage::INVENTORY, slot),
            to: (Storage::PERSONAL_STORE, Slot(204)),
        },
    );
    kit.say(bob, "/openstore Gems");
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "Bob cannot duel");
    kit.send(bob, ClientMessage::CloseStore);
    agree(&mut kit, ann, bob);
}

#[test]
fn everything_is_checked_again_at_the_answer() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    challenge(&mut kit, ann, bob);
    kit.say(ann, "/setmoney 5");
    assert_told(&answer(&mut kit, bob, ann, true), "Ann cannot pay");
    assert_eq!(news(&kit.received(ann)), [Duel::Start(DuelStart::TooLittleZen, duellist(&kit, bob))]);

    kit.say(ann, "/setmoney 30000");
    challenge(&mut kit, ann, bob);
    kit.say(ann, "/move Noria 176 117");
    assert_told(&answer(&mut kit, bob, ann, true), "too far");

    gather(&mut kit, ann);
    challenge(&mut kit, ann, bob);
    kit.disconnect(ann);
    assert_told(&answer(&mut kit, bob, ann, true), "run out");
    assert_eq!((zen(&kit, bob), kit.world().sessions().count()), (PURSE, 0));
}

#[test]
fn four_duels_fill_the_rooms_and_an_ended_one_frees_its_own() {
    let mut kit = kit();
    let all = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan", "Eve", "Fay", "Gus", "Hal", "Ivy", "Jon"]);
    for pair in all[..8].chunks(2) {
        agree(&mut kit, pair[0], pair[1]);
    }
    let corners =
        [(101, 64), (101, 75), (101, 113), (101, 124), (154, 64), (154, 75), (154, 113), (154, 124)];
    for (client, (x, y)) in all.iter().zip(corners) {
        assert_eq!(kit.place(*client), (ARENA, Tile::new(x, y)));
    }
    assert_refused(&mut kit, all[8], all[9], DuelStart::NoRoom, "All duel rooms");
    ask(&mut kit, all[2], DuelRequest::Stop);
    agree(&mut kit, all[8], all[9]);
    assert_eq!(kit.place(all[8]).1, Tile::new(101, 113));
}

#[test]
fn an_admin_closes_one_room_or_all() {
    let mut kit = kit();
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    kit.say(ann, "/event close duel-1");
    agree(&mut kit, cid, dan);
    assert_eq!(kit.place(cid).1, Tile::new(101, 113));
    kit.say(ann, "/event close duel");
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "closed");
}

#[test]
fn events_lists_duels_only_if_they_have_hours() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    assert!(!notices(&kit.say(ann, "/events")).contains("Duel"));
    kit.reload(
        source(&[("exit_gate = 17", "exit_gate = 17\nstarts = ['21:00']\nopen_for = '1h'")]).load().unwrap(),
    );
    kit.expect(ann, "/events", "Duel opens in");
    assert_refused(&mut kit, ann, bob, DuelStart::Failed, "It opens in");
}

#[test]
fn without_the_plugin_a_challenge_is_refused_in_words() {
    let mut kit = Kit::new(GameSource { switched_off: vec!["duels".into()], ..source(&[]) }.load().unwrap());
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    assert_told(&challenge(&mut kit, ann, bob), "no duels");
}
