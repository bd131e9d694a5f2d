//! The three invasions that are built in.

use crate::*;

const BOX: ItemKind = ItemKind::new(14, 11);

/// Starts a world on Monday at 20:00, when all three begin.
fn all_three() -> Kit {
    let mut kit = Kit::new(source(&["invasions.toml"]).load().unwrap());
    kit.wait_seconds(3);
    kit
}

#[test]
fn they_bring_their_monsters_and_save_nothing_while_nobody_fights() {
    let mut kit = all_three();
    let kinds = [43, 78, 54, 53, 81, 80, 83, 82, 79, 44, 135, 136, 137].map(MonsterKind);
    assert_eq!(
        kinds.map(|kind| living(&kit, kind).len()),
        [20, 20, 20, 10, 20, 10, 20, 10, 10, 5, 1, 15, 10]
    );
    let places = |kit: &Kit| kinds.map(|kind| living(kit, kind)[0].2.tile());
    let before = places(&kit);
    kit.pause_store(true);
    kit.wait_seconds(60);
    assert!(kit.channel().is_saved());
    assert_eq!(places(&kit), before, "monsters that nobody sees do not move");
}

#[test]
fn golden_monsters_drop_the_five_boxes_of_kundun_and_each_opens() {
    let mut kit = all_three();
    let ann = kit.join("Ann");
    for (monster, level) in [(78, 8), (53, 9), (79, 10), (80, 11), (82, 12)] {
        slay(&mut kit, ann, MonsterKind(monster));
        kit.wait_seconds(1);
        let is_box = |drop: &DropView| matches!(drop.loot, Loot::Item(item) if item.kind == BOX && item.level == level);
        let dropped = kit.drops(ann).into_iter().find(is_box).expect("a box");
        kit.send(ann, ClientMessage::PickUp(dropped.id));
        let slot = kit.slots_of(ann, BOX)[0];
        let lying = kit.drops(ann).len();
        kit.send(ann, ClientMessage::Drop { at: kit.player(ann).tile(), slot });
        assert_eq!(kit.count(ann, BOX), 0);
        assert_eq!(kit.drops(ann).len(), lying + 1);
        assert!(!kit.drops(ann).iter().any(is_box));
    }
}
