//! Who passes a portal, and what becomes of its Lost Map.

use super::*;

#[test]
fn each_map_opens_its_own_portal_at_the_level_that_the_client_names() {
    let mut kit = kit();
    let maps = [24, 25, 26, 27, 28, 29, 36];
    let knight = (ClassId(4), [40, 131, 181, 231, 281, 331, 350]);
    let gladiator = (ClassId(12), [20, 111, 161, 211, 261, 311, 350]);
    for (class, levels) in [knight, gladiator] {
        for (number, (map, level)) in (1..).zip(maps.into_iter().zip(levels)) {
            let old = traveller(&mut kit, &format!("C{}x{number}", class.0), level - 1);
            kit.disconnect(old);
            let mut records = kit.store.characters.values_mut();
            records.find(|it| it.character.name == old.name).unwrap().character.class = class;
            let client = kit.return_as(old);
            assert_told(&throw_map(&mut kit, client, number, HERE), &format!("level {level}"));
            kit.say(client, &format!("/setlevel {level}"));
            let shown = throw_map(&mut kit, client, number, HERE).into_iter().find_map(|it| match it {
                ServerMessage::SummonAppears { monster, owner } => {
                    Some((monster.kind.0, monster.fresh, owner))
                }
                _ => None,
            });
            assert_eq!(shown, Some((151 + u16::from(number), true, client.name)));
            kit.wait_seconds(3);
            let (arrived, tile) = kit.place(client);
            assert_eq!((arrived, kit.count(client, LOST_MAP)), (MapId(map), 1));
            assert!(Rect::new(Tile::new(10, 16), Tile::new(17, 22)).contains(tile));
            assert_eq!(kit.monsters(client).count(), 62);
            kit.disconnect(client);
        }
    }
}

#[test]
fn a_refusal_gives_its_reason_and_leaves_the_map_in_the_bag() {
    let mut kit = kit();
    let ann = traveller(&mut kit, "Ann", 100);
    let mut maps = 0;
    let mut refused = |kit: &mut Kit, reason: &str| {
        let replies = throw_map(kit, ann, 1, THERE);
        maps += 1;
        assert_told(&replies, reason);
        assert!(replies.iter().any(|it| matches!(it, ServerMessage::Dropped { accepted: false, .. })));
        assert_eq!(kit.count(ann, LOST_MAP), maps);
    };
    for place in ["Lorencia 135 128", "24 12 20", "9 135 100"] {
        kit.say(ann, &format!("/move {place}"));
        refused(&mut kit, "only outside towns");
    }
    kit.say(ann, "/move Silent Map 100 100");
    kit.say(ann, "/event close Kalima");
    refused(&mut kit, "closed");
    kit.say(ann, "/event reopen Kalima");
    throw_map(&mut kit, ann, 1, THERE);
    refused(&mut kit, "still open");
    assert_eq!(portals(&kit), 1);
}

#[test]
fn the_party_passes_for_one_map_and_strangers_and_children_stay() {
    let mut kit = kit();
    let [ann, bob, eve] = ["Ann", "Bob", "Eve"].map(|name| traveller(&mut kit, name, 100));
    let child = traveller(&mut kit, "Child", 39);
    kit.form_party(&[ann, bob, child]);
    throw_map(&mut kit, ann, 1, THERE);
    assert_told(&kit.received(bob), "Ann has opened a portal to Kalima 1");
    for client in [ann, eve, child] {
        step_to(&mut kit, client, Tile::new(102, 100));
    }
    step_to(&mut kit, bob, Tile::new(101, 100));
    kit.wait_seconds(50);
    assert_eq!([ann, bob, eve, child].map(|it| kit.place(it).0), [FIRST, OUTSIDE, OUTSIDE, OUTSIDE]);
    assert_eq!(notices(&kit.received(child)).matches("level 40").count(), 1);
    step_to(&mut kit, bob, THERE);
    kit.wait_seconds(10);
    assert_eq!((kit.place(bob).0, portals(&kit), kit.store.count(LOST_MAP)), (FIRST, 0, 0));
}

#[test]
fn a_portal_closes_after_its_passages_even_within_one_second() {
    let mut kit = kit_with(&[(SETTINGS, "passages = 5", "passages = 2")]);
    let party = ["Ann", "Bob", "Cat"].map(|name| traveller(&mut kit, name, 100));
    kit.form_party(&party);
    throw_map(&mut kit, party[0], 1, HERE);
    kit.wait_seconds(2);
    assert_eq!(kit.place(party[0]).0, OUTSIDE);
    kit.wait_seconds(1);
    assert_eq!((party.map(|it| kit.place(it).0), portals(&kit)), ([FIRST, FIRST, OUTSIDE], 0));
}

#[test]
fn a_map_whose_portal_nobody_used_comes_back_once_whatever_ends_it() {
    type Ending = fn(&mut Kit, Client) -> Client;
    let endings: [Ending; 7] = [
        |kit, ann| {
            kit.wait_seconds(60);
            assert_told(&kit.received(ann), "whose portal nobody used");
            ann
        },
        |kit, ann| {
            kit.wait(std::time::Duration::from_millis(2999));
            step_to(kit, ann, THERE);
            die(kit, ann);
            ann
        },
        |kit, ann| {
            kit.disconnect(ann);
            kit.return_as(ann)
        },
        |kit, ann| {
            kit.crash();
            kit.return_as(ann)
        },
        |kit, ann| {
            kit.say(ann, "/event close Kalima");
            ann
        },
        |kit, ann| {
            kit.reload(game());
            kit.wait_seconds(60);
            ann
        },
        // The passage is never saved.
        |kit, ann| {
            step_to(kit, ann, THERE);
            _ = kit.received(ann);
            kit.pause_store(true);
            kit.wait_seconds(5);
            assert!(!kit.received(ann).iter().any(|it| matches!(it, ServerMessage::MapChanged { .. })));
            kit.crash();
            kit.return_as(ann)
        },
    ];
    for (number, ending) in endings.into_iter().enumerate() {
        let mut kit = kit();
        let ann = traveller(&mut kit, "Ann", 100);
        throw_map(&mut kit, ann, 1, THERE);
        assert_eq!((kit.count(ann, LOST_MAP), portals(&kit)), (0, 1));
        let ann = ending(&mut kit, ann);
        kit.wait_seconds(5);
        assert_eq!((kit.count(ann, LOST_MAP), portals(&kit)), (1, 0), "ending {number}");
        kit.crash();
        let ann = kit.return_as(ann);
        assert_eq!((kit.store.count(LOST_MAP), kit.place(ann).0 == FIRST), (1, false), "ending {number}");
    }
}

#[test]
fn a_returning_map_waits_for_room_in_a_full_bag() {
    let mut kit = kit();
    let ann = traveller(&mut kit, "Ann", 100);
    throw_map(&mut kit, ann, 1, THERE);
    kit.fill_bag(ann);
    kit.wait_seconds(61);
    assert_eq!((kit.count(ann, LOST_MAP), kit.store.count(LOST_MAP)), (0, 1));
    let slot = kit.slots_of(ann, ItemKind::new(14, 13))[0];
    kit.send(ann, ClientMessage::Drop { slot, at: HERE });
    kit.wait_seconds(2);
    assert_eq!(kit.count(ann, LOST_MAP), 1);
}

#[test]
fn after_a_crash_all_who_passed_are_in_kalima_and_the_map_is_spent() {
    let mut kit = kit();
    let [ann, bob] = ["Ann", "Bob"].map(|name| traveller(&mut kit, name, 100));
    kit.form_party(&[ann, bob]);
    throw_map(&mut kit, ann, 1, THERE);
    for client in [ann, bob] {
        step_to(&mut kit, client, THERE);
        kit.wait_until(|kit| kit.place(client).0 == FIRST);
    }
    kit.crash();
    let back = [ann, bob].map(|client| kit.return_as(client));
    assert_eq!((back.map(|it| kit.place(it).0), kit.store.count(LOST_MAP)), ([FIRST; 2], 0));
}

#[test]
fn a_portal_waits_for_the_end_of_an_outage() {
    let mut kit = kit();
    let ann = traveller(&mut kit, "Ann", 100);
    give(&mut kit, ann, LOST_MAP, 1);
    kit.pause_store(true);
    let slot = kit.slots_of(ann, LOST_MAP)[0];
    kit.send(ann, ClientMessage::Drop { slot, at: THERE });
    kit.wait_seconds(90);
    kit.pause_store(false);
    kit.wait_seconds(50);
    step_to(&mut kit, ann, THERE);
    kit.wait_seconds(1);
    assert_eq!((kit.place(ann).0, kit.store.count(LOST_MAP)), (FIRST, 0));
}

#[test]
fn a_scroll_that_layla_sells_a_warp_and_death_lead_out() {
    const SCROLL: ItemKind = ItemKind::new(14, 10);
    let mut kit = kit();
    assert!(kit.world().data().sellers_of(SCROLL).contains(&MonsterKind(259)));
    let party = ["Ann", "Bob", "Cat"].map(|name| traveller(&mut kit, name, 100));
    let [ann, bob, cat] = party;
    kit.form_party(&party);
    throw_map(&mut kit, ann, 1, HERE);
    kit.wait_seconds(4);
    assert_eq!(party.map(|it| kit.place(it).0), [FIRST; 3]);
    assert_told(&kit.received(ann), "To leave Kalima");
    give(&mut kit, ann, SCROLL, 0);
    let slot = kit.slots_of(ann, SCROLL)[0];
    kit.send(ann, ClientMessage::UseItem { slot, target: slot, removes: false });
    kit.say(bob, "/setmoney 10000");
    kit.say(bob, "/move Noria");
    die(&mut kit, cat);
    kit.wait_seconds(4);
    assert_eq!(party.map(|it| kit.place(it).0), [MapId(0), MapId(3), MapId(0)]);
}
