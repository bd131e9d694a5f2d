//! A duel's rounds, and each way in which it can end.

use crate::*;

fn is_struck(kit: &mut Kit, attacker: Client, victim: Client) -> bool {
    let answer = kit.request(attacker, blow_at(kit, victim));
    answer.iter().any(|message| matches!(message, ServerMessage::Hit(_)))
}

#[test]
fn a_duel_is_played_to_ten_points() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    let duellists = [ann, bob].map(|client| duellist(&kit, client));
    let ids = duellists.map(|it| it.id);
    agree(&mut kit, ann, bob);
    step_up(&mut kit, ann, bob);
    assert!(!is_struck(&mut kit, ann, bob), "a blow landed during the countdown");
    kit.wait_seconds(5);
    let heard = kit.received(ann);
    assert_told(&heard, "The duel begins in 1 s.");
    let start = Duel::Start(DuelStart::Begun, duellists[1]);
    assert_eq!(news(&heard)[..3], [start, Duel::Score(ids, [0, 0]), Duel::Entered { room: 0, duellists }]);

    score(&mut kit, bob, ann);
    for _ in 0..9 {
        score(&mut kit, ann, bob);
    }
    assert_eq!(news(&kit.received(bob)).last(), Some(&Duel::Score(ids, [9, 1])));
    kill(&mut kit, ann, bob);
    for client in [ann, bob] {
        let heard = news(&kit.received(client));
        assert!(
            heard.ends_with(&[Duel::Score(ids, [10, 1]), Duel::Won { winner: ann.name, loser: bob.name }])
        );
        assert!(kit.player(client).character().sentence.is_zero());
    }
    kit.wait_seconds(9);
    step_up(&mut kit, ann, bob);
    assert!(!is_struck(&mut kit, ann, bob), "a blow landed after the end");
    kit.wait_seconds(1);
    assert_eq!(news(&kit.received(ann)), [Duel::Ended(duellists[1])]);
    for client in [ann, bob] {
        assert_home(&kit, client, PURSE - FEE);
    }
    assert_eq!(kit.world().sessions().count(), 0);
}

#[test]
fn after_a_kill_both_are_restored_in_their_corners() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    kit.say(ann, "/set vit 60000");
    begin(&mut kit, ann, bob);
    step_up(&mut kit, bob, ann);
    while kit.player(ann).character().vitals.health == kit.player(ann).maximum().health {
        kit.send(bob, blow_at(&kit, ann));
        kit.wait(Duration::from_millis(400));
    }
    score(&mut kit, ann, bob);
    for (client, corner) in [(ann, Tile::new(101, 64)), (bob, Tile::new(101, 75))] {
        let full = kit.player(client).maximum();
        let is_respawn = |message: &ServerMessage| matches!(message, ServerMessage::Respawned { map: ARENA, at, vitals, .. } if (*at, *vitals) == (corner, full));
        assert_eq!(kit.received(client).iter().filter(|message| is_respawn(message)).count(), 1);
    }
}

#[test]
fn if_both_fall_only_the_first_death_counts() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    begin(&mut kit, ann, bob);
    kill(&mut kit, ann, bob);
    kit.wait_seconds(1);
    let id = kit.id(ann);
    assert!(kit.act(|world| world.kill_player(id)));
    kit.wait_seconds(2);
    assert!(kit.player(ann).can_act() && kit.player(bob).can_act());
    score(&mut kit, bob, ann);
    assert!(matches!(news(&kit.received(bob)).last(), Some(Duel::Score(_, [1, 1]))));
}

#[test]
fn at_the_time_limit_the_leader_wins_and_equals_draw() {
    let mut kit = kit_with(&[("fight = \"10m\"", "fight = \"90s\"")]);
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    agree(&mut kit, cid, dan);
    begin(&mut kit, ann, bob);
    score(&mut kit, bob, ann);
    kit.wait_seconds(100);
    let heard = kit.received(ann);
    assert_told(&heard, "The duel ends in 60 s.");
    assert!(news(&heard).contains(&Duel::Won { winner: bob.name, loser: ann.name }));
    let heard = kit.received(cid);
    assert_told(&heard, "draw");
    assert!(!news(&heard).iter().any(|news| matches!(news, Duel::Won { .. })));
    assert_eq!([ann, bob, cid, dan].map(|client| rating(&kit, client)), [Some(984), Some(1016), None, None]);
    for client in [ann, bob, cid, dan] {
        assert_home(&kit, client, PURSE - FEE);
    }
}

#[test]
fn whoever_leaves_a_fight_loses_it() {
    let ways: [fn(&mut Kit, Client) -> Client; 3] = [
        |kit, client| {
            assert!(matches!(news(&ask(kit, client, DuelRequest::Stop))[..], [Duel::Ended(_)]));
            client
        },
        |kit, client| {
            assert!(matches!(news(&kit.say(client, "/move Lorencia 140 125"))[..], [Duel::Ended(_)]));
            client
        },
        |kit, client| kit.return_as(client),
    ];
    for leave in ways {
        let mut kit = kit();
        let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
        begin(&mut kit, ann, bob);
        score(&mut kit, ann, bob);
        let ann = leave(&mut kit, ann);
        assert_eq!(news(&kit.received(bob)).last(), Some(&Duel::Won { winner: bob.name, loser: ann.name }));
        kit.wait_seconds(10);
        assert_eq!([ann, bob].map(|client| rating(&kit, client)), [Some(984), Some(1016)]);
        for client in [ann, bob] {
            assert_home(&kit, client, PURSE - FEE);
        }
    }
}

#[test]
fn leaving_before_the_fight_calls_it_off_at_the_leavers_cost() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    agree(&mut kit, ann, bob);
    let ann = kit.return_as(ann);
    assert_told(&kit.received(bob), "called off");
    assert_home(&kit, ann, PURSE - FEE);
    assert_home(&kit, bob, PURSE);
    assert_eq!(rating(&kit, bob), None);
}

#[test]
fn a_client_that_never_loads_the_room_costs_nobody_anything() {
    let mut kit = kit();
    let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
    kit.pause_loading(true);
    agree(&mut kit, ann, bob);
    kit.pause_loading(false);
    kit.send(ann, ClientMessage::Ready);
    kit.wait_seconds(30);
    assert_told(&kit.received(ann), "has not arrived");
    for client in [ann, bob] {
        assert_home(&kit, client, PURSE);
    }
}

#[test]
fn an_admins_order_and_a_stalled_store_give_the_fees_back_and_free_the_clients() {
    let ways: [fn(&mut Kit, Client); 2] = [
        |kit, client| kit.send(client, ClientMessage::Chat(ChatLine::new("/event stop duel"))),
        |kit, client| {
            kit.pause_store(true);
            kit.send(client, ClientMessage::Chat(ChatLine::new("/item 14 13")));
            kit.wait_seconds(12);
            kit.pause_store(false);
        },
    ];
    for call_off in ways {
        let mut kit = kit();
        let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
        begin(&mut kit, ann, bob);
        kill(&mut kit, ann, bob);
        call_off(&mut kit, ann);
        for client in [ann, bob] {
            assert!(matches!(news(&kit.received(client)).last(), Some(Duel::Ended(_))));
            assert_home(&kit, client, PURSE);
            assert_eq!(rating(&kit, client), None);
        }
    }
}

#[test]
fn a_crash_or_a_restart_gives_the_fees_back_and_strands_nobody() {
    let ways: [fn(&mut Kit); 2] = [Kit::crash, |kit| kit.restart_with(game())];
    for stop in ways {
        let mut kit = kit();
        let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
        begin(&mut kit, ann, bob);
        score(&mut kit, ann, bob);
        stop(&mut kit);
        for client in [ann, bob] {
            let client = kit.return_as(client);
            assert_home(&kit, client, PURSE);
            assert_eq!(rating(&kit, client), None);
        }
    }
}

#[test]
fn the_result_and_the_fees_are_saved_together() {
    for (is_saved, purse, winners_rating) in [(false, PURSE, None), (true, PURSE - FEE, Some(1016))] {
        let mut kit = kit();
        let [ann, bob] = fighters(&mut kit, ["Ann", "Bob"]);
        begin(&mut kit, ann, bob);
        kit.pause_store(!is_saved);
        ask(&mut kit, bob, DuelRequest::Stop);
        let has_heard = news(&kit.received(ann)).iter().any(|news| matches!(news, Duel::Won { .. }));
        assert_eq!(has_heard, is_saved);
        kit.crash();
        for client in [ann, bob] {
            let client = kit.return_as(client);
            assert_home(&kit, client, purse);
        }
        assert_eq!(rating(&kit, ann), winners_rating);
    }
}
