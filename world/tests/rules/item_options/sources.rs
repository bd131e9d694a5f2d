//! Where such items come from, and the data that describes them.

use std::collections::{BTreeMap, BTreeSet};

use devias_world::drops::{Drop, DropTable, Prize};
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;

use super::*;

fn patched(path: &str, patch: &str) -> GameSource {
    let mut source = source();
    source.files.add_patch(path, patch);
    source
}

/// Returns what a spider of this level drops in so many kills, if it always drops from this group.
fn drops_of(group: &str, level: u16, kills: usize) -> (Vec<ItemView>, BTreeMap<Drop, f64>) {
    let patch = format!("[[drop]]\npatch = 'remove all'\n[[drop]]\nchance = '100%'\n{group}");
    let data = patched("seed-data/drops.toml", &patch).load().unwrap().data;
    let table = DropTable::for_monster(&data, LORENCIA, SPIDER, level);
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let prizes = (0..kills).flat_map(|_| table.roll(&mut rng));
    let items = prizes.filter_map(|prize| if let Prize::Item(item) = prize { Some(item) } else { None });
    (items.collect(), table.odds())
}

#[test]
fn an_ancient_drop_is_any_piece_that_the_monsters_level_allows() {
    let data = game().data;
    let (items, odds) = drops_of("kind = 'ancient'", 30, 3000);
    let dropped: BTreeSet<_> = items.iter().map(|item| (item.kind, item.ancient.unwrap().variant)).collect();
    let possible = data.items.ancient_pieces().filter(|(kind, _)| kind.drop_level <= 30);
    assert_eq!(dropped, possible.map(|(kind, piece)| (kind.kind, piece.variant)).collect());
    assert!(odds.keys().all(|drop| matches!(drop, Drop::Ancient(_, 0))), "{odds:?}");
    let with_ten = items.iter().filter(|item| item.ancient.unwrap().bonus == 2).count();
    assert!((1350..=1650).contains(&with_ten), "{with_ten}");
    for item in items {
        let definition = data.items.get(item.kind).unwrap();
        assert_eq!((item.skill, item.durability), (definition.skill.is_some(), definition.durability + 20));
    }
}

#[test]
fn a_kind_with_sockets_drops_with_any_number_of_them() {
    for group in ["items = ['Flameberge']", "items = ['Flameberge +3 luck']", "kind = 'equipment'"] {
        let (items, _) = drops_of(group, 140, 6000);
        let counts: Vec<_> =
            items.iter().filter(|it| it.kind == ItemKind::new(0, 26)).map(|it| it.sockets.count()).collect();
        let shares =
            [0, 1, 2, 3].map(|count| counts.iter().filter(|it| **it == count).count() * 100 / counts.len());
        assert!(
            shares[0] == 0 && shares[1..].iter().all(|share| (25..=42).contains(share)),
            "{group}: {shares:?}"
        );
    }
    let (items, _) = drops_of("items = ['Flameberge sockets 2']", 140, 20);
    assert_eq!(items, [item("Flameberge sockets 2"); 20]);
}

#[test]
fn a_random_ancient_item_can_be_every_piece() {
    let data = game().data;
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let drawn = (0..3000).map(|_| data.items.random_ancient(&mut rng).unwrap());
    let pieces: BTreeSet<_> = drawn.map(|item| (item.kind, item.ancient.unwrap().variant)).collect();
    assert_eq!(pieces.len(), 157);
}

#[test]
fn an_admin_who_has_removed_an_item_need_not_remove_its_options() {
    let mut source = source();
    for file in ["seed-data/items.csv", "seed-data/item-stats.csv"] {
        let key = if file.ends_with("items.csv") { "name" } else { "item" };
        source.files.add_patch(file, format!("{key},patch\nTitan Gloves,remove\n"));
    }
    let data = source.load().unwrap().data;
    assert_eq!(data.items.iter().filter(|kind| kind.sockets > 0).count(), 50);
    source.files.add_patch("seed-data/socket-items.csv", "item,sockets\nFlameberge,5\n");
    assert!(source.load().err().unwrap().to_string().contains("Titan Gloves"));
}

#[test]
fn mistakes_in_the_tables_are_named() {
    for (file, patch, expected) in [
        ("ancient-items", "item,variant,set\nKris,3,Warrior\n", "use 1 to 2"),
        ("ancient-items", "item,variant,set\nKris,1,Warior\n", "did you mean \"Warrior\"?"),
        ("ancient-items", "item,variant,set\nApple,1,Warrior\n", "Apple cannot be worn"),
        ("harmony-options", "fits,number,level_5\nweapon,1,-\n", "this level of the option has no value"),
        ("socket-items", "item,sockets\nRing of Ice,1\n", "Ring of Ice cannot have sockets"),
        ("socket-bonuses", "bonus,elements\n0,fire ice\n", "needs three elements"),
    ] {
        let findings = patched(&format!("seed-data/{file}.csv"), patch).load().err().unwrap().to_string();
        assert!(findings.contains(&format!("{file}.csv:2")) && findings.contains(expected), "{findings}");
    }
}

#[test]
fn an_import_keeps_the_options_that_the_data_knows() {
    use devias_world::host::importing::without_unknown_options;

    let data = game().data;
    let imported = |item: ItemView| {
        data.items
            .write(&without_unknown_options(&data, data.items.get(item.kind).unwrap(), item.into()).view())
    };
    // OpenMU's variant of this piece is 2.
    let karis = ItemView { ancient: Some(Ancient { variant: 2, bonus: 3 }), ..item("7/13 ancient") };
    assert!(imported(karis).ends_with("ancient Karis bonus 10"));
    let everything = ItemView {
        ancient: Some(Ancient { variant: 1, bonus: 1 }),
        harmony: Some(Harmony { option: 5, level: 200 }),
        guardian: true,
        sockets: Sockets::from_bytes(&[11, 51, 0xFE, 0xFE], Some(4)),
        ..item("Kris")
    };
    assert_eq!(imported(everything), "Kris harmony 5 level 13");
    let sword = ItemView { sockets: everything.sockets, harmony: everything.harmony, ..item("Flameberge") };
    assert_eq!(imported(sword), "Flameberge sockets 4 spheres empty 1.2");
}
