//! The Jewel of Harmony and the refining stones. Chances and weights are OpenMU's.

use devias_world::protocol::*;

use crate::late_mixes::written;
use crate::*;

const HARMONY: &str = "14/42";
const LOWER_STONE: &str = "14/43";
const HIGHER_STONE: &str = "14/44";

/// Uses a new jewel on a new item. Returns the item's harmony option afterwards, or the words of a refusal.
fn apply(kit: &mut Kit, ann: Client, jewel: &str, item: &str) -> Result<Option<Harmony>, String> {
    let before = written(kit, item)[0];
    let jewel = written(kit, jewel)[0];
    let target = give(kit, ann, before);
    let slot = give(kit, ann, jewel);
    let replies = kit.request(ann, ClientMessage::UseItem { slot, target, removes: false });
    let after = kit.player(ann).belongings().get(Storage::INVENTORY, target).unwrap().state.view();
    assert_eq!(ItemView { harmony: before.harmony, ..after }, before);
    let is_refused = kit.count(ann, jewel.kind) == 1;
    let id = kit.id(ann);
    let held = [(before.kind, 1), (jewel.kind, 1)];
    kit.act(|world| world.exchange(id, &held[..1 + usize::from(is_refused)], &[])).unwrap();
    if is_refused {
        assert_eq!(after, before);
        return Err(devias_world::testkit::notices(&replies));
    }
    assert!(replies.contains(&ServerMessage::SlotFilled { slot: target, item: after }));
    Ok(after.harmony)
}

#[track_caller]
fn assert_share(count: usize, tries: usize, chance: f64) {
    let expected = tries as f64 * chance;
    let deviation = (expected * (1.0 - chance)).sqrt();
    assert!((count as f64 - expected).abs() <= 3.5 * deviation, "{count} of {tries}, for {chance}");
}

#[test]
fn the_jewel_works_six_times_in_ten_and_draws_by_weight_what_the_items_level_allows() {
    const TRIES: usize = 1500;
    let mut kit = kit();
    let ann = kit.join("Ann");
    // The weight and the first level of each option that is allowed, from option 1.
    let weapon = [(40, 0), (40, 0), (40, 0), (40, 0), (30, 6), (30, 6), (20, 9), (20, 9), (20, 9), (10, 13)];
    let staff = [(40, 0), (40, 0), (40, 0), (30, 6), (30, 6), (20, 9), (20, 9)];
    let armor = [(50, 0), (40, 3), (40, 3)];
    for (item, options) in [
        ("Bone Blade +13 luck", &weapon[..]),
        ("Skull Staff +12", &staff),
        ("Dragon Armor +5", &armor),
        ("Buckler +2", &armor[..1]),
    ] {
        let drawn: Vec<_> = (0..TRIES).filter_map(|_| apply(&mut kit, ann, HARMONY, item).unwrap()).collect();
        assert_share(drawn.len(), TRIES, 0.6);
        let total: u32 = options.iter().map(|(weight, _)| weight).sum();
        let mut counted = 0;
        for (&(weight, level), option) in options.iter().zip(1..) {
            let count = drawn.iter().filter(|harmony| **harmony == Harmony { option, level }).count();
            assert_share(count, drawn.len(), f64::from(weight) / f64::from(total));
            counted += count;
        }
        assert_eq!(counted, drawn.len(), "{item}");
    }
}

#[test]
fn a_stone_adds_a_level_or_returns_the_option_to_its_first() {
    const TRIES: usize = 400;
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (stone, chance) in [(LOWER_STONE, 0.2), (HIGHER_STONE, 0.8)] {
        let item = "Bone Blade +11 harmony 5 level 10";
        let levels: Vec<_> =
            (0..TRIES).map(|_| apply(&mut kit, ann, stone, item).unwrap().unwrap().level).collect();
        assert!(levels.iter().all(|level| [6, 11].contains(level)), "{levels:?}");
        assert_share(levels.iter().filter(|level| **level == 11).count(), TRIES, chance);
    }
}

#[test]
fn what_cannot_be_improved_costs_no_jewel() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (jewel, item, reason) in [
        (HARMONY, "Leather Armor ancient Warrior", "cannot improve"),
        (HARMONY, "Frost Mace sockets 1", "cannot improve"),
        (HARMONY, "Bone Blade harmony 1", "cannot improve"),
        (HARMONY, "Wings of Elf", "cannot improve"),
        (HARMONY, "Ring of Ice", "cannot improve"),
        (HIGHER_STONE, "Bone Blade +9", "cannot improve"),
        (HIGHER_STONE, "Bone Blade +15 harmony 1 level 13", "cannot improve"),
        (HIGHER_STONE, "Bone Blade +4 harmony 1 level 4", "Raise the item's level"),
    ] {
        let refusal = apply(&mut kit, ann, jewel, item).expect_err(item);
        assert!(refusal.contains(reason), "{item}: {refusal}");
    }
}
