//! Whom the Gateway Machine lets in, and when.

use super::*;

#[track_caller]
fn assert_refused(kit: &mut Kit, client: Client, answer: KanturuRefusal, words: &str) {
    kit.received(client);
    let messages = enter(kit, client);
    assert_eq!(news(&messages), [Kanturu::Refused(answer)]);
    assert_told(&messages, words);
    assert_ne!(kit.place(client).0, TOWER);
}

#[test]
fn each_refusal_has_its_box_and_its_true_reason() {
    let mut kit = kit_with(&[
        (FILE, "max_players = 15", "max_players = 1"),
        (FILE, "min_level = 1", "min_level = 300"),
    ]);
    let ann = hero(&mut kit, "Ann", 299, CHARON);
    assert_refused(&mut kit, ann, KanturuRefusal::Failed, "too far");
    assert_eq!(news(&kit.request(ann, request(PacketCode::ASK_ABOUT_KANTURU))), []);
    kit.go_to_npc(ann, GATEWAY);
    assert_refused(&mut kit, ann, KanturuRefusal::Failed, "level 300");
    kit.say(ann, "/setlevel 300");
    assert_refused(&mut kit, ann, KanturuRefusal::CannotFly, "wings");
    wear(&mut kit, ann, DINORANT, Slot::PET);
    give(&mut kit, ann, PENDANT, 0);
    assert_refused(&mut kit, ann, KanturuRefusal::NoPendant, "Moonstone Pendant");
    wear(&mut kit, ann, PENDANT, RING);
    wear(&mut kit, ann, ItemKind::new(13, 76), Slot(11));
    assert_refused(&mut kit, ann, KanturuRefusal::Failed, "Panda Ring");
    move_item(&mut kit, ann, Slot(11), Slot(70));

    let bob = guest(&mut kit, "Bob");
    assert_eq!(stages(&enter(&mut kit, bob)), [Stage::Entry(0)]);
    assert_refused(&mut kit, ann, KanturuRefusal::Full, "full");
    kit.wait_seconds(120);
    assert_refused(&mut kit, ann, KanturuRefusal::Failed, "under way");
    assert_eq!(kit.store.count(PENDANT), 3, "the pendant is not used up");
    let id = kit.id(ann);
    assert!(kit.act(|world| world.travel(id, TOWER, Tile::new(197, 57))).is_err());

    kit.say(ann, "/event close kanturu");
    assert_eq!(kit.place(bob).0, RELICS);
    assert_refused(&mut kit, ann, KanturuRefusal::Failed, "closed");
    assert_eq!(window(&mut kit, ann), (Stage::Shut, false, Duration::ZERO));
}

#[test]
fn the_gateway_waits_for_its_first_player_and_again_if_that_one_leaves() {
    let mut kit = kit();
    let ann = guest(&mut kit, "Ann");
    kit.wait_seconds(130);
    assert!(events(&mut kit, ann).contains("Kanturu: The Gateway is open."));
    kit.expect(ann, "/raid post kanturu 22:00", "Kanturu");
    enter(&mut kit, ann);
    kit.wait_seconds(100);
    assert!(events(&mut kit, ann).contains("Kanturu: The Gateway closes in 20 s."));
    kit.go_to_npc(ann, GATEWAY);
    kit.wait_seconds(60);
    assert_told(&enter(&mut kit, ann), "begins in 120 s");
    assert_eq!(kit.place(ann).0, TOWER);
}

#[test]
fn the_fallen_and_the_disconnected_come_back_between_rounds_but_not_without_a_pendant() {
    let mut kit = kit();
    let [ann, bob, cid, dan] = fighters(&mut kit, ["Ann", "Bob", "Cid", "Dan"]);
    die(&mut kit, bob);
    kit.disconnect(cid);
    move_item(&mut kit, dan, RING, Slot(70));
    kit.wait_seconds(10);
    let cid = kit.return_as(cid);
    assert_eq!([bob, cid, dan].map(|client| kit.place(client).0), [RELICS; 3]);
    assert!(news(&kit.received(ann)).contains(&Kanturu::Tally { monsters: 40, players: 1 }));
    assert!(matches!(window(&mut kit, bob), (Stage::Horde(0), false, _)));

    kill_all(&mut kit, ann);
    kill_all(&mut kit, ann);
    kit.wait_seconds(5);
    for client in [bob, cid] {
        assert_eq!(window(&mut kit, client), (Stage::Entry(1), true, Duration::from_mins(1)));
        enter(&mut kit, client);
    }
    kit.wait_seconds(60);
    assert!(news(&kit.received(ann)).contains(&Kanturu::Tally { monsters: 40, players: 3 }));
    assert_eq!([ann, bob].map(|client| score(&kit, client, RANKING)), [Some(1), None]);
}

#[test]
fn one_who_walks_in_and_out_does_not_flood_the_channel() {
    let mut kit = kit();
    let ann = guest(&mut kit, "Ann");
    let bob = kit.join("Bob");
    kit.wait_seconds(1);
    for _ in 0..15 {
        enter(&mut kit, ann);
        assert_eq!(kit.place(ann).0, TOWER);
        kit.go_to_npc(ann, GATEWAY);
        kit.wait_seconds(10);
    }
    assert_eq!(notices(&kit.received(bob)).matches("begins in 120 s").count(), 2);
}
