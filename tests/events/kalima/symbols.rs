//! From a monster's drop to a Lost Map.

use super::*;

fn levels_of(kit: &Kit, client: Client, kind: ItemKind) -> Vec<(u8, u8)> {
    let bag = kit.player(client).belongings().bag().map(|placed| placed.item.state);
    bag.filter(|item| item.kind == kind).map(|item| (item.level, item.durability)).collect()
}

fn find_symbol(kit: &mut Kit, client: Client, level: u8) {
    let instance = kit.player(client).instance();
    let symbol = kit.world().data().items.fresh(SYMBOL, level);
    kit.act(|world| world.drop_loot(instance, HERE, Loot::Item(symbol), None));
    let drop = lying(kit, client, SYMBOL)[0];
    kit.send(client, ClientMessage::PickUp(drop));
}

#[test]
fn a_monsters_level_decides_the_level_of_its_symbol() {
    let data = game().data;
    let bands = [(25, 46), (47, 65), (66, 77), (78, 84), (85, 91), (92, 107), (108, 255)];
    let dropped_at = |level| {
        let groups = data.drops.iter().filter(|group| group.items == [SYMBOL]);
        Vec::from_iter(
            groups.filter(|it| it.applies_to(OUTSIDE, MonsterKind(3), level)).map(|it| it.item_level),
        )
    };
    assert_eq!(dropped_at(24), []);
    for (symbol, (least, most)) in (1..).zip(bands) {
        assert_eq!([dropped_at(least), dropped_at(most)], [[Some(symbol)]; 2]);
    }
    let obtainable = data.obtainable_items();
    assert!((1..=7).all(|level| obtainable.contains(&(LOST_MAP, level))));
}

#[test]
fn five_of_one_level_become_a_map_even_in_a_full_bag_and_only_once() {
    let mut kit = kit();
    let ann = traveller(&mut kit, "Ann", 100);
    for level in [2, 2, 3, 2, 2] {
        find_symbol(&mut kit, ann, level);
    }
    assert_eq!(levels_of(&kit, ann, SYMBOL), [(2, 4), (3, 1)]);
    kit.fill_bag(ann);
    find_symbol(&mut kit, ann, 2);
    assert_told(&kit.received(ann), "become a Lost Map +2");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((levels_of(&kit, ann, SYMBOL), levels_of(&kit, ann, LOST_MAP)), (vec![(3, 1)], vec![(2, 1)]));
}

#[test]
fn a_stack_that_was_collected_without_the_plugin_becomes_a_map_at_the_next_login() {
    let mut without = source(&[]);
    without.switched_off.push("kalima".into());
    let mut kit = Kit::new(without.load().unwrap());
    let ann = traveller(&mut kit, "Ann", 100);
    kit.say(ann, "/item Symbol of Kundun +4 x5");
    assert_eq!(levels_of(&kit, ann, SYMBOL), [(4, 5)]);
    kit.restart_with(game());
    let ann = kit.return_as(ann);
    assert_eq!((kit.count(ann, SYMBOL), levels_of(&kit, ann, LOST_MAP)), (0, vec![(4, 1)]));
}
