use std::time::Duration;

use crate::*;

#[test]
fn entering_takes_one_order_however_often_the_button_is_clicked() {
    let mut kit = kit();
    let ann = hero(&mut kit, "Ann");
    give(&mut kit, ann, ORDER, 2);
    let replies = enter(&mut kit, ann);
    assert!(matches!(
        replies[..],
        [ServerMessage::SlotEmptied(_), ServerMessage::MapChanged { map: MapId(69), .. }, ..]
    ));
    assert!(
        matches!(entries(&replies)[..], [FortressEntry::Entered { day: 1, zone: 1, left, .. }] if left == Duration::from_secs(60))
    );
    assert_eq!(enter(&mut kit, ann), []);
    assert_eq!(kit.count(ann, ORDER), 1);
    assert!(Rect::new(Tile::new(231, 15), Tile::new(233, 17)).contains(kit.place(ann).1));
}

#[test]
fn the_command_works_beside_either_npc_and_nowhere_else() {
    let mut kit = kit();
    for (name, place) in
        [("Ann", "/move Devias 228 220"), ("Bob", "/move Devias 232 66"), ("Cat", "/move Elvenland 49 215")]
    {
        let [client] = ticket_holders(&mut kit, [name], ORDER);
        kit.say(client, "/move Devias 228 200");
        assert_told(&kit.say(client, "/gaion enter"), "Stand beside Adviser Jerinteu or Lugard");
        kit.say(client, place);
        kit.say(client, "/gaion enter");
        assert_eq!((kit.place(client).0, kit.count(client, ORDER)), (MapId(69), 0));
    }
}

#[test]
fn a_refusal_gives_the_true_reason_and_keeps_the_ticket() {
    let mut kit =
        kit_with(&[(DAYS, "min_party = 1", "min_party = 2"), (DAYS, "max_players = 5", "max_players = 2")]);
    let refusal = |kit: &mut Kit, client, tickets| {
        let replies = enter(kit, client);
        assert_eq!((kit.place(client).0, kit.count(client, ORDER)), (DEVIAS, tickets));
        (entries(&replies).pop(), notices(&replies))
    };
    let [alone] = ticket_holders(&mut kit, ["Alone"], ORDER);
    assert_eq!(
        refusal(&mut kit, alone, 1),
        (Some(FortressEntry::PartyNeeded), "You need a party of at least 2.".into())
    );

    let [ann, bob, cat] = ["Ann", "Bob", "Cat"].map(|name| hero(&mut kit, name));
    kit.form_party(&[ann, bob, cat]);
    assert_eq!(
        refusal(&mut kit, ann, 0),
        (Some(FortressEntry::TicketMissing), "You need this to enter: Gaion's Order.".into())
    );
    for client in [ann, bob, cat] {
        give(&mut kit, client, ORDER, 1);
    }
    kit.say(ann, "/setlevel 14");
    assert_eq!(refusal(&mut kit, ann, 1), (None, "You need to be level 15.".into()));
    enter(&mut kit, bob);
    enter(&mut kit, cat);
    assert_eq!(refusal(&mut kit, ann, 1), (Some(FortressEntry::Full), "The event is full.".into()));
}

#[test]
fn each_ticket_is_refused_on_the_others_day_and_kept() {
    for (time, ticket, reason) in [
        (
            "2027-01-10T12:00",
            ORDER,
            "Gaion's Order does not open the fortress on Sunday. Today it takes Complete Secromicon.",
        ),
        (
            "2027-01-09T12:00",
            SECROMICON,
            "Complete Secromicon does not open the fortress on Saturday. Today it takes Gaion's Order.",
        ),
    ] {
        let mut kit = kit_at(time);
        let [ann] = ticket_holders(&mut kit, ["Ann"], ticket);
        let replies = enter(&mut kit, ann);
        assert_eq!(
            (notices(&replies).as_str(), entries(&replies)),
            (reason, vec![FortressEntry::TicketMissing])
        );
        assert_eq!((kit.place(ann).0, kit.count(ann, ticket)), (DEVIAS, 1));
    }
}

#[test]
fn each_party_has_its_own_instance() {
    let mut kit = kit();
    let [ann, bob] = run_of(&mut kit, ["Ann", "Bob"], ORDER);
    let [cat] = run_of(&mut kit, ["Cat"], ORDER);
    let [anns, bobs, cats] = [ann, bob, cat].map(|client| kit.player(client).instance());
    assert!(anns == bobs && anns != cats);
    kit.wait_seconds(60);
    kill(&mut kit, ann, is_guard);
    kit.say(ann, "hello");
    assert_eq!(kit.monsters(cat).filter(|monster| is_guard(monster.kind())).count(), 7);
    let overheard = |message: &ServerMessage| {
        matches!(message, ServerMessage::Chat { .. } | ServerMessage::FortressOutcome(_))
    };
    assert!(!kit.received(cat).iter().any(overheard));
}

#[test]
fn latecomers_get_in_during_the_first_standby_if_they_were_in_the_party() {
    let mut kit = kit();
    let [ann, bob, cat] = ticket_holders(&mut kit, ["Ann", "Bob", "Cat"], ORDER);
    enter(&mut kit, cat);
    let [newcomer] = ticket_holders(&mut kit, ["Newcomer"], ORDER);
    kit.send(ann, ClientMessage::InviteToParty(kit.player(newcomer).object()));
    kit.send(newcomer, ClientMessage::AnswerInvitation { inviter: kit.player(ann).object(), accepted: true });
    assert_eq!(entries(&enter(&mut kit, newcomer)), [FortressEntry::ZoneInProgress]);
    kit.wait_seconds(59);
    enter(&mut kit, ann);
    assert_eq!(kit.player(ann).instance(), kit.player(cat).instance());
    kit.wait_seconds(1);
    assert_told(&enter(&mut kit, bob), "has begun without you");
    assert_eq!([bob, newcomer].map(|client| kit.count(client, ORDER)), [1, 1]);
}

#[test]
fn an_outlaw_is_told_why_and_keeps_its_ticket_and_nobody_fights_another_inside() {
    let mut kit = kit();
    let blow_at = |kit: &Kit, victim| ClientMessage::Hit {
        target: kit.player(victim).object(),
        animation: 120,
        facing: Direction::default(),
    };
    let [ann] = ticket_holders(&mut kit, ["Ann"], ORDER);
    kit.say(ann, "/set str 60000");
    for victim in ["One", "Two"].map(|name| kit.join(name)) {
        kit.say(victim, "/setlevel 6");
        for client in [ann, victim] {
            _ = kit.say(client, "/move Silent Map 100 100");
        }
        kit.send(ann, blow_at(&kit, victim));
    }
    kit.say(ann, "/move Devias 228 220");
    assert_told(&enter(&mut kit, ann), "Outlaws are not let in");
    assert_eq!(kit.count(ann, ORDER), 1);

    let [bob, cat] = run_of(&mut kit, ["Bob", "Cat"], ORDER);
    let (map, tile) = kit.place(bob);
    move_to(&mut kit, cat, map, tile);
    assert_told(&kit.request(bob, blow_at(&kit, cat)), "cannot fight each other here");
}
