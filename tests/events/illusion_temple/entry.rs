//! Mirage, the ticket, the draw of the teams, and mistakes in the data.

use super::*;

#[test]
fn each_temple_takes_its_levels_with_its_own_scroll() {
    let mut kit = opened(game());
    let knight = ClassId(6);
    let master = ClassId(7);
    let cases = [
        (knight, 220, 1),
        (knight, 271, 2),
        (knight, 350, 3),
        (knight, 351, 4),
        (knight, 400, 5),
        (master, 400, 6),
    ];
    for (class, level, temple) in cases {
        let client = guest(&mut kit, &format!("Case{temple}"));
        kit.disconnect(client);
        let record = kit.store.characters.values_mut().find(|it| it.character.name == client.name).unwrap();
        record.character.class = class;
        record.character.level = level;
        let client = kit.return_as(client);
        if temple > 1 {
            assert_told(&enter(&mut kit, client, temple), "You need this to enter");
            give(&mut kit, client, SCROLL, temple);
        }
        let other = if temple == 6 { 1 } else { temple + 1 };
        assert_eq!(news(&enter(&mut kit, client, other)), [Temple::Entry(TempleEntry::WrongLevel)]);
        let welcome =
            [Temple::Entry(TempleEntry::Entered), Temple::Phase { temple, phase: TemplePhase::Waiting }];
        assert_eq!(news(&enter(&mut kit, client, temple)), welcome);
        assert_eq!(
            (kit.place(client).0, kit.count(client, SCROLL)),
            (MapId(44 + temple), u32::from(temple > 1))
        );
    }
}

#[test]
fn a_refusal_gives_its_reason_and_takes_nothing() {
    let mut kit = opened(short_game());
    let ann = guest(&mut kit, "Ann");
    let refused = |kit: &mut Kit, temple: u8, reason: &str, answer: TempleEntry| {
        let replies = enter(kit, ann, temple);
        assert_told(&replies, reason);
        assert_eq!(news(&replies), [Temple::Entry(answer)]);
        assert_eq!((is_playing(kit, ann), kit.count(ann, SCROLL)), (false, 1));
    };
    refused(&mut kit, 0, "not available", TempleEntry::Refused);
    kit.say(ann, "/setlevel 219");
    refused(&mut kit, 1, "level 220", TempleEntry::WrongLevel);
    kit.say(ann, "/setlevel 220");
    kit.say(ann, "/move Lorencia 130 130");
    refused(&mut kit, 1, "too far", TempleEntry::Refused);
    kit.go_to_npc(ann, MIRAGE);

    let ring = ItemKind::new(13, 10);
    give(&mut kit, ann, ring, 0);
    let in_bag = (Storage::INVENTORY, kit.slots_of(ann, ring)[0]);
    let on_finger = (Storage::INVENTORY, Slot(10));
    kit.send(ann, ClientMessage::MoveItem { from: in_bag, to: on_finger });
    refused(&mut kit, 1, "Transformation Ring", TempleEntry::Transformed);
    kit.send(ann, ClientMessage::MoveItem { from: on_finger, to: in_bag });

    for number in 0..10 {
        let other = guest(&mut kit, &format!("Guest{number}"));
        _ = enter(&mut kit, other, 1);
    }
    refused(&mut kit, 1, "full", TempleEntry::Full);
    kit.wait_seconds(61);
    refused(&mut kit, 1, "is closed", TempleEntry::Refused);
}

#[test]
fn mirage_counts_those_inside_and_a_pass_admits_like_a_scroll() {
    let mut kit = opened(short_game());
    let ann = guest(&mut kit, "Ann");
    let opening = kit.talk_to(ann, MIRAGE);
    assert_eq!(opening[0], ServerMessage::Window { window: NpcWindow::IllusionTemple, parameter: 0 });
    assert_eq!(news(&opening), [Temple::Waiting([0; 6])]);

    let bob = hero(&mut kit, "Bob", 300, MIRAGE);
    let pass = ItemKind::new(13, 61);
    kit.say(bob, "/item 13 61 0 3");
    _ = enter(&mut kit, bob, 2);
    assert_eq!((kit.place(bob).0, kit.count(bob, pass)), (MapId(46), 2));
    assert_eq!(news(&kit.received(ann)), [Temple::Waiting([0, 1, 0, 0, 0, 0])]);

    let ask = |kit: &mut Kit| news(&kit.request(ann, TempleRequest::AskWhen.into()));
    assert_eq!(ask(&mut kit), [Temple::OpensIn(std::time::Duration::ZERO)]);
    kit.wait_seconds(120);
    assert_eq!(ask(&mut kit), [Temple::OpensIn(std::time::Duration::from_mins(238))]);
    // Nobody came to play against Bob.
    assert_told(&kit.received(bob), "Fewer than 2 players");
    assert_eq!((kit.place(bob).0, kit.count(bob, pass)), (DEVIAS, 3));
}

#[test]
fn players_can_make_a_scroll_for_each_temple() {
    let obtainable = game().data.obtainable_items();
    assert!((1..=6).all(|level| obtainable.contains(&(SCROLL, level))));
}

#[test]
fn the_teams_get_camps_shapes_and_parties_and_the_old_party_returns() {
    let mut kit = opened(short_game());
    let all = ["Ann", "Bob", "Cid", "Dee", "Eve", "Fay"].map(|name| guest(&mut kit, name));
    let [ann, bob, .., fay] = all;
    let old_party = [ann, fay, bob];
    kit.form_party(&old_party);
    let inside = &all[..5];
    for client in inside {
        _ = enter(&mut kit, *client, 1);
    }
    wait_for_next_phase(&mut kit, ann);
    for &client in inside {
        let own = team(&kit, client);
        let messages = kit.received(client);
        let object = kit.player(client).object();
        let is_dressed = |message: &ServerMessage| {
            matches!(message, ServerMessage::TransformedAppears { player, shape }
                if player.id == object && shape.0 == [404, 405][own])
        };
        assert!(messages.iter().any(is_dressed) && camps()[own].contains(kit.place(client).1));
        assert_eq!(phases(&messages), [TemplePhase::Ready]);
        assert!(news(&messages).contains(&Temple::SkillPoints(10)));
        let mates: Vec<_> =
            inside.iter().filter(|it| team(&kit, **it) == own).map(|it| kit.id(*it)).collect();
        let party = kit.world().party_of(kit.id(client));
        assert!((2..=3).contains(&party.len()) && party.len() == mates.len());
        assert!(mates.iter().all(|mate| party.contains(mate)));
    }
    let is_open = |kit: &Kit| {
        [Tile::new(142, 52), Tile::new(196, 118)]
            .map(|it| kit.world().is_walkable(kit.player(ann).instance(), it))
    };
    assert_eq!(is_open(&kit), [false; 2]);
    wait_for_next_phase(&mut kit, ann);
    assert_eq!((is_open(&kit), phases(&kit.received(ann))), ([true; 2], vec![TemplePhase::Fight]));
    let spirits = kit.monsters(ann).filter(|monster| (386..=388).contains(&monster.kind().0));
    assert_eq!(spirits.count(), 32);

    for _ in 0..2 {
        wait_for_next_phase(&mut kit, ann);
    }
    assert_eq!(kit.world().party_of(kit.id(bob)), old_party.map(|client| kit.id(client)));
    assert_eq!((kit.place(ann).0, kit.player(all[2]).party()), (DEVIAS, None));
}

#[test]
fn a_mistake_in_the_data_is_named() {
    let mistakes = [
        ("max_players = 10", "max_players = 12", "2 to 10 players"),
        ("wait = \"8s\"", "wait = \"10s\"", "the client's bar"),
        ("at = \"207,47\"", "at = \"20,47\"", "outside the game's `bounds`"),
        ("npc = \"Illusion Item Storage\"", "npc = \"Spider\"", "cannot talk"),
        ("\"Ice Spirit 3\"", "\"Mirage\"", "cannot be killed"),
    ];
    let edits = mistakes.map(|(from, to, _)| (FILE, from, to));
    let report = source(&edits).load().err().unwrap().to_string();
    for (_, _, words) in mistakes {
        assert!(report.contains(words), "no {words:?} in {report}");
    }
}

#[test]
fn the_draw_is_announced_in_words_since_the_client_ignores_its_countdown() {
    let mut kit = opened(game());
    let clients = ["Ann", "Bob"].map(|name| guest(&mut kit, name));
    for client in clients {
        _ = enter(&mut kit, client, 1);
    }
    wait_for_next_phase(&mut kit, clients[0]);
    kit.wait_seconds(1);
    let messages = kit.received(clients[0]);
    assert_eq!(notices(&messages).matches("The teams are drawn in 30 s").count(), 1);
    assert_eq!(countdowns(&messages), [Countdown::TempleBegins]);
}
