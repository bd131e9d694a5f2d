//! Figures that the client shows, and what becomes of characters who were made under other figures.

use std::time::Duration;

use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

const KNIGHT: ClassId = ClassId(4);

/// The first three come from the client's program, which `check --client` cannot read.
#[test]
fn prices_are_those_of_the_clients_tooltips() {
    let kit = kit();
    for (name, level, price) in [
        ("Life Stone", 1, 2_400_000),
        ("Wizard's Ring", 0, 3000),
        ("Devil's Invitation", 7, 180_000),
        ("Chain Drive Parchment", 0, 100_000),
        ("Increase Block Parchment", 0, 25_000),
    ] {
        assert_eq!(kit.world().data().items.buying_price(fresh(&kit, name, level)), Zen(price), "{name}");
    }
}

#[test]
fn vulcanus_is_reached_from_both_places_at_which_clients_list_it() {
    for index in [37, 42] {
        let mut kit = kit();
        let ann = caster(&mut kit, "Ann", KNIGHT, 10);
        gens::order(&mut kit, ann, Some(Family::Duprian), 10);
        kit.say(ann, "/setmoney 15000");
        kit.send(ann, ClientMessage::Warp { index });
        assert_eq!((kit.place(ann).0, kit.player(ann).character().zen), (MapId(63), Zen(0)));
    }
}

#[test]
fn earthshake_waits_ten_seconds_however_often_it_is_asked_for() {
    const EARTHSHAKE: u16 = 62;
    let mut kit = kit_of_masters();
    let ann = caster(&mut kit, "Ann", LORD, 30_000);
    let mut seconds_of_casts = Vec::new();
    for second in 0..=30 {
        let replies = kit.request(ann, around(EARTHSHAKE, kit.player(ann).object()));
        if replies.iter().any(|reply| matches!(reply, ServerMessage::Cast(_))) {
            seconds_of_casts.push(second);
        }
        kit.wait(Duration::from_secs(1));
    }
    // A second is allowed for lag, but only once.
    assert_eq!(seconds_of_casts, [0, 9, 19, 29]);
}

#[test]
fn what_the_data_has_since_forbidden_stays_on_its_wearer_and_can_be_taken_off() {
    let allowing =
        ("seed-data/items.csv", "Dark Phoenix Armor,2,3,armor,", "Dark Phoenix Armor,2,3,armor,DK ");
    let mut kit = Kit::new(edited(&[allowing]).load().unwrap());
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    for command in ["/set str 2000", "/set agi 2000"] {
        kit.say(ann, command);
    }
    let armor = fresh(&kit, "Dark Phoenix Armor", 13);
    let slot = Slot::ARMOR[1];
    let bare = kit.player(ann).sheet().get(Stat::BASE_DEFENSE);
    wear(&mut kit, ann, armor, slot);
    let worn = |kit: &Kit, client| kit.player(client).belongings().get(Storage::INVENTORY, slot);
    let before = worn(&kit, ann).unwrap();
    let defense = kit.player(ann).sheet().get(Stat::BASE_DEFENSE);
    assert!(defense > bare);

    kit.restart_with(game());
    let ann = kit.return_as(ann);
    assert_eq!(worn(&kit, ann), Some(before));
    // It still defends. It was the only piece that this class could wear, and no longer counts as a whole set.
    assert!(
        kit.player(ann).sheet().get(Stat::BASE_DEFENSE) < defense
            && kit.player(ann).sheet().get(Stat::BASE_DEFENSE) > bare
    );
    let on_body = (Storage::INVENTORY, slot);
    let in_bag = (Storage::INVENTORY, Slot(44));
    kit.send(ann, ClientMessage::MoveItem { from: on_body, to: in_bag });
    kit.send(ann, ClientMessage::MoveItem { from: in_bag, to: on_body });
    assert_eq!(worn(&kit, ann), None);
    assert_eq!(kit.player(ann).belongings().get(in_bag.0, in_bag.1), Some(before));
}
