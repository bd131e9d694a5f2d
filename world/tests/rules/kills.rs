//! Who gets a kill's experience and loot.

use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;

use crate::*;

/// Every blow of a knight of level 200 without strength does the least damage, which is 20.
fn fight(names: &[&str]) -> (Kit, Vec<Client>, ObjectId) {
    let edits = [
        ("seed-data/class-stats.csv", "max_multiplier,add,1.2", "max_multiplier,add,1"),
        ("seed-data/class-stats.csv", "min_multiplier,add,0.8", "min_multiplier,add,1"),
        ("seed-data/drops.toml", "[[drop]]\n", "[[drop]]\nchance = '100%'\nkind = 'zen'\n[[drop]]\n"),
    ];
    let mut kit = Kit::new(edited(&edits).load().unwrap());
    let knights: Vec<_> = names.iter().map(|name| caster(&mut kit, name, KNIGHT, 10)).collect();
    let mut monster = NewMonster::new(SPIDER, Tile::new(101, 100), Direction::default());
    monster.figures = Some(Figures { level: 60, health: 1000, defense: 10_000, ..Figures::default() });
    let instance = kit.player(knights[0]).instance();
    let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    let object = kit.world().monster(id).unwrap().object();
    (kit, knights, object)
}

fn strike(kit: &mut Kit, client: Client, target: ObjectId, blows: u32) {
    for _ in 0..blows {
        kit.wait(std::time::Duration::from_millis(400));
        assert_eq!(hits(&kit.request(client, blow_at(target)))[0].damage, 20);
    }
}

fn gained(kit: &Kit, client: Client) -> u64 {
    kit.player(client).character().experience - devias_world::characters::experience_for_level(200)
}

fn can_take_the_loot(kit: &mut Kit, client: Client) -> bool {
    let drop = kit.drops(client)[0].id;
    !kit.request(client, ClientMessage::PickUp(drop)).contains(&ServerMessage::PickUpRefused)
        || kit.drops(client).is_empty()
}

/// The whole kill is worth 1.25 x (85 x 60 / 3) x 70 / 200 = 743.75.
#[test]
fn experience_goes_by_damage_and_loot_to_who_dealt_most() {
    let (mut kit, knights, spider) = fight(&["Ann", "Stranger"]);
    let [ann, stranger] = knights[..] else { unreachable!() };
    strike(&mut kit, ann, spider, 43);
    strike(&mut kit, stranger, spider, 7);
    assert_eq!([ann, stranger].map(|client| gained(&kit, client)), [639, 104]);
    kit.wait_seconds(1);
    assert_eq!([stranger, ann].map(|client| can_take_the_loot(&mut kit, client)), [false, true]);
}

/// The party's 60% is 743.75 x 1.05 x 0.6 each.
#[test]
fn a_partys_damage_counts_together() {
    let (mut kit, knights, spider) = fight(&["Ann", "Bob", "Stranger"]);
    let [ann, bob, stranger] = knights[..] else { unreachable!() };
    kit.form_party(&[ann, bob]);
    for (client, blows) in [(ann, 18), (bob, 12), (stranger, 20)] {
        strike(&mut kit, client, spider, blows);
    }
    assert_eq!([ann, bob, stranger].map(|client| gained(&kit, client)), [468, 468, 297]);
    kit.wait_seconds(1);
    assert_eq!([stranger, bob].map(|client| can_take_the_loot(&mut kit, client)), [false, true]);
}

#[test]
fn the_share_of_one_who_has_left_goes_to_nobody() {
    let (mut kit, knights, spider) = fight(&["Ann", "Stranger"]);
    let [ann, stranger] = knights[..] else { unreachable!() };
    strike(&mut kit, ann, spider, 43);
    kit.disconnect(ann);
    strike(&mut kit, stranger, spider, 7);
    kit.wait_seconds(1);
    assert_eq!((gained(&kit, stranger), can_take_the_loot(&mut kit, stranger)), (104, true));
}
