//! Transformation rings: the shape that everyone sees, their bonuses, and their wear.

use devias_world::protocol::*;
use devias_world::stats::Stat;

use crate::*;

/// Returns each shape in which Ann appears, and `None` for her own.
fn shapes(messages: Vec<ServerMessage>) -> Vec<Option<u16>> {
    let shape = |message| match message {
        ServerMessage::TransformedAppears { shape, .. } => Some(Some(shape.0)),
        ServerMessage::PlayersAppear(players) if players[0].name.as_str() == "Ann" => Some(None),
        _ => None,
    };
    messages.into_iter().filter_map(shape).collect()
}

#[test]
fn a_transformation_ring_changes_the_shape_that_everyone_sees() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    kit.received(bob);
    let panda = fresh(&kit, "Panda Ring", 0);
    wear(&mut kit, ann, panda, Slot(10));
    wear(&mut kit, ann, panda, Slot(11));
    assert_eq!(shapes(kit.received(bob)), [Some(503)]);
    assert_eq!(shapes(kit.say(ann, "/move Silent Map 101 100")), [Some(503)]);
    kit.send(ann, ClientMessage::Drop { slot: Slot(10), at: HERE });
    assert_eq!(shapes(kit.request(ann, ClientMessage::Drop { slot: Slot(11), at: HERE })), [None]);
    assert_eq!(shapes(kit.received(bob)), [Some(503), None]);
}

/// The shapes are those of OpenMU's `CharacterTransformationSkin`.
#[test]
fn whoever_arrives_later_sees_each_rings_shape_also_after_a_login() {
    let by_level = [2, 7, 14, 8, 9, 41].into_iter().zip(0..).map(|(shape, level)| (10, level, shape));
    let others = [(39, 372), (40, 373), (41, 374), (42, 378), (68, 477), (76, 503), (122, 548)];
    let mut kit = kit();
    let mut ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let bob = caster(&mut kit, "Bob", KNIGHT, 10);
    for (number, level, shape) in by_level.chain(others.map(|(number, shape)| (number, 0, shape))) {
        kit.say(bob, "/move Noria 180 105");
        let ring = fresh(&kit, &format!("13/{number}"), level);
        wear(&mut kit, ann, ring, Slot(10));
        ann = kit.return_as(ann);
        assert_eq!(shapes(kit.received(ann)), [Some(shape)], "13/{number} on her own screen");
        assert!(shapes(kit.say(bob, "/move Silent Map 101 100")).contains(&Some(shape)), "13/{number}");
        kit.send(ann, ClientMessage::Drop { slot: Slot(10), at: HERE });
    }
}

/// These are the lines of the rings' tooltips in MuMain.
#[test]
fn the_skeleton_rings_give_life_by_level_and_experience_beside_their_pet() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let life = kit.player(ann).maximum().health;
    let mut put_on = |name, slot| {
        let item = fresh(&kit, name, 0);
        wear(&mut kit, ann, item, slot);
        let player = kit.player(ann);
        (player.maximum().health - life, (100.0 * player.sheet().get(Stat::EXPERIENCE_FACTOR)).round())
    };
    assert_eq!(put_on("Elite Transfer Skeleton Ring", Slot(10)), (200, 100.0));
    assert_eq!(put_on("Skeleton Transformation Ring", Slot(11)), (200, 100.0));
    assert_eq!(put_on("Pet Skeleton", Slot::PET), (200, 160.0));
}

#[test]
fn a_ring_wears_out_with_its_shape_and_is_not_repaired() {
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    kit.say(ann, "/setmoney 100000000");
    let ring = ItemView { durability: 1, ..fresh(&kit, "Snowman Transformation Ring", 0) };
    wear(&mut kit, ann, ring, Slot(10));
    kit.received(ann);
    brute(&mut kit, ann, SPIDER, 1000);
    kit.wait_seconds(15);
    assert_eq!(shapes(kit.received(ann)), [None]);
    assert_told(&kit.request(ann, ClientMessage::Repair(Some(Slot(10)))), "cannot be repaired");
}
