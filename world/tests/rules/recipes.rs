//! Each recipe's fee, odds and product. What holds for any mix is in `crafting.rs`.

use devias_world::protocol::*;

use crate::*;

const RICH: u32 = 2_000_000_000;

/// Written as `3 Jewel of Life +0`. A `*` before the level adds a normal option, and a `!` an excellent one too.
fn items(kit: &Kit, list: &str) -> Vec<ItemView> {
    let entries = list.split(", ").flat_map(|entry| {
        let (count, _) = entry.split_once(' ').unwrap();
        let (_, level) = entry.rsplit_once('+').unwrap();
        let name = entry[count.len()..entry.len() - level.len() - 1].trim();
        let item = ItemView {
            option: name.ends_with(['*', '!']).into(),
            excellent: name.ends_with('!').into(),
            ..fresh(kit, name.trim_end_matches(['*', '!']), level.parse().unwrap())
        };
        let count: u8 = count.parse().unwrap();
        let stacks = kit.world().data().items.get(item.kind).unwrap().stacks();
        if stacks { vec![ItemView { durability: count, ..item }] } else { vec![item; count.into()] }
    });
    entries.collect()
}

/// Returns the result, the fee, and what lies in the machine afterwards.
fn mix(kit: &mut Kit, ann: Client, recipe: u8, list: &str) -> (MixResult, u32, Vec<ItemView>) {
    let (map, npc, machine) = match recipe {
        13 | 14 => ("Lorencia", MonsterKind(226), Storage(5)),
        41 => ("Noria", MonsterKind(450), Storage(10)),
        _ => ("Noria", CHAOS_GOBLIN, Storage(3)),
    };
    // The Chaos Goblin asks for level 10, and for level 15 to make a cloak.
    if kit.player(ann).level() < 15 {
        kit.say(ann, "/setlevel 15");
    }
    kit.say(ann, &format!("/setmoney {RICH}"));
    visit(kit, ann, map, npc);
    for item in items(kit, list) {
        let from = (Storage::INVENTORY, give(kit, ann, item));
        let mut places = (0..32).map(|slot| (machine, Slot(slot)));
        assert!(places.any(|to| matches!(
            kit.request(ann, ClientMessage::MoveItem { from, to })[0],
            ServerMessage::ItemMoved { .. }
        )));
    }
    let replies = kit.request(ann, ClientMessage::Mix { recipe, socket: 0 });
    let result = replies
        .iter()
        .find_map(|it| if let ServerMessage::Mixed { result, .. } = it { Some(*result) } else { None });
    let left =
        kit.player(ann).belongings().in_storage(machine).map(|placed| placed.item.state.view()).collect();
    let fee = RICH - kit.player(ann).character().zen.0;
    kit.send(ann, ClientMessage::CloseChaosMachine);
    let held: Vec<_> = kit.player(ann).belongings().bag().map(|placed| placed.item.state.view()).collect();
    let id = kit.id(ann);
    let catalogue = &kit.world().data().items;
    let held: Vec<_> = held.into_iter().map(|item| (item.kind, catalogue.pieces(item))).collect();
    kit.act(|world| world.exchange(id, &held, &[])).unwrap();
    (result.unwrap(), fee, left)
}

/// The number, what goes in, the fee, the chance in percent, and the start of what comes out, by OpenMU's tables.
const RECIPES: [(u8, &str, u32, u32, &str); 23] = [
    // (40,000 + 2 x 100,000 + 2 x 70,000 + an axe of 2,900) / 20,000
    (1, "1 Small Axe*+4, 1 Jewel of Chaos+0, 2 Jewel of Bless+0, 2 Jewel of Soul+0", 190_000, 19, "Chaos"),
    (11, "1 Chaos Dragon Axe*+9, 1 Jewel of Chaos+0, 9 Jewel of Bless+0", 1_000_000, 100, "Wing"),
    // Wings of 55,400,000 / 4,000,000
    (7, "1 Wings of Elf+0, 1 Jewel of Chaos+0, 1 Loch's Feather+0", 5_000_000, 13, "Wing"),
    (
        24,
        "1 Wings of Elf+0, 1 Dark Breaker!+9, 1 Jewel of Chaos+0, 1 Loch's Feather+1",
        5_000_000,
        90,
        "Cape of",
    ),
    (
        39,
        "1 Kris!+9, 1 Jewel of Chaos+0, 1 Jewel of Creation+0, 1 12/30+0, 1 12/31+0, 1 Condor Feather+0, 1 Condor Flame+0",
        200_000,
        1,
        "",
    ),
    (5, "1 Jewel of Chaos+0, 10 Horn of Uniria+0", 500_000, 70, "Horn of Dinorant"),
    (6, "1 Jewel of Chaos+0, 1 Jewel of Creation+0", 3_000_000, 90, "Fruits"),
    (
        13,
        "1 Spirit+0, 5 Jewel of Bless+0, 5 Jewel of Soul+0, 1 Jewel of Chaos+0, 1 Jewel of Creation+0",
        5_000_000,
        60,
        "Dark Horse",
    ),
    (
        14,
        "1 Spirit+1, 2 Jewel of Bless+0, 2 Jewel of Soul+0, 1 Jewel of Chaos+0, 1 Jewel of Creation+0",
        1_000_000,
        60,
        "Dark Raven",
    ),
    (15, "3 Jewel of Bless+0", 300_000, 100, "Potion of"),
    (16, "1 Jewel of Soul+0", 50_000, 100, "Potion of"),
    (
        17,
        "1 Jewel of Guardian+0, 5 Jewel of Bless+0, 5 Jewel of Soul+0, 1 Jewel of Chaos+0",
        5_000_000,
        100,
        "Life Stone",
    ),
    (25, "20 Bless of Guardian+0, 20 Splinter of Armor+0, 1 Jewel of Chaos+0", 0, 70, "Fragment of Horn"),
    (26, "5 Fragment of Horn+0, 10 Claw of Beast+0, 1 Jewel of Chaos+0", 0, 50, "Broken Horn"),
    (27, "1 Broken Horn+0, 3 Jewel of Life+0, 1 Jewel of Chaos+0", 10_000_000, 30, "Horn of Fenrir"),
    (
        28,
        "1 Dark Breaker!+9, 1 Horn of Fenrir+0, 5 Jewel of Life+0, 1 Jewel of Chaos+0",
        10_000_000,
        79,
        "Horn of Fenrir",
    ),
    (30, "3 Large Healing Potion+0", 100_000, 50, "Small SD Potion"),
    (31, "3 Small Complex Potion+0", 500_000, 30, "SD Potion"),
    (32, "3 Complex Potion+0", 1_000_000, 30, "Large SD Potion"),
    (2, "1 Devil's Eye+5, 1 Devil's Key+5, 1 Jewel of Chaos+0", 1_100_000, 70, "Devil's Invitation"),
    (8, "1 Scroll of Archangel+8, 1 Blood Bone+8, 1 Jewel of Chaos+0", 1_050_000, 80, "Invisibility Cloak"),
    (
        37,
        "1 Old Scroll+1, 1 Illusion Sorcerer Covenant+1, 1 Jewel of Chaos+0",
        3_000_000,
        70,
        "Scroll of Blood",
    ),
    (41, "255 Golden Cherry Blossom Branch+0", 0, 100, ""),
];

#[test]
fn every_recipe_has_its_fee_its_odds_and_its_product() {
    const TRIES: u32 = 40;
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (recipe, list, fee, percent, product) in RECIPES {
        let mut successes = 0.0;
        for _ in 0..TRIES {
            let (result, paid, left) = mix(&mut kit, ann, recipe, list);
            assert!(
                matches!(result, MixResult::Succeeded | MixResult::Failed) && paid == fee,
                "{recipe}: {result:?} for {paid}"
            );
            if result == MixResult::Succeeded {
                successes += 1.0;
                assert!(
                    kit.world().data().items.name(left[0].kind).starts_with(product),
                    "{recipe}: {left:?}"
                );
            }
        }
        let tries = f64::from(TRIES);
        let chance = f64::from(percent) / 100.0;
        let deviation = (tries * chance * (1.0 - chance)).sqrt();
        assert!((successes - tries * chance).abs() <= 3.5 * deviation, "{recipe}: {successes} of {TRIES}");
    }
}

#[test]
fn products_have_their_level_count_and_options() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let mut made = |recipe: u8| {
        let list = RECIPES.iter().find(|(number, ..)| *number == recipe).unwrap().1;
        std::iter::repeat_with(|| mix(&mut kit, ann, recipe, list))
            .find(|(result, ..)| *result == MixResult::Succeeded)
            .unwrap()
            .2
    };
    assert!(
        matches!(made(15)[..], [a @ ItemView { level: 0, durability: 10, .. }, b, c] if a == b && b == c)
    );
    assert!(matches!(made(8)[..], [ItemView { level: 8, .. }]));
    assert!(matches!(made(28)[..], [ItemView { excellent: 1, skill: true, durability: 255, .. }]));
    assert!(
        matches!(made(41)[..], [item] if item.excellent.count_ones() == 1 && (7..=11).contains(&item.kind.group))
    );
}

#[test]
fn a_failed_chaos_weapon_leaves_the_gear_lesser_and_takes_the_jewels() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let (result, fee, left) = mix(&mut kit, ann, 1, "1 Kris*+4, 1 Jewel of Chaos+0");
    assert!(
        matches!((result, fee, &left[..]), (MixResult::Failed, 20_000, [ItemView { level: 0..4, .. }])),
        "{left:?}"
    );
}

#[test]
fn near_misses_are_refused_for_nothing() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for (recipe, list) in [
        (1, "1 Kris+4, 1 Jewel of Chaos+0"),
        (1, "1 Kris*+3, 1 Jewel of Chaos+0"),
        (2, "1 Devil's Eye+5, 1 Devil's Key+4, 1 Jewel of Chaos+0"),
        (2, "1 Devil's Eye+0, 1 Devil's Key+0, 1 Jewel of Chaos+0"),
        (5, "1 Jewel of Chaos+0, 9 Horn of Uniria+0"),
        (28, "1 Horn of Fenrir+0, 5 Jewel of Life+0, 1 Jewel of Chaos+0, 1 Kris*+4, 1 Pad Helm*+4"),
        // The Pet Trainer does not know the Goblin's recipes.
        (13, "1 Jewel of Chaos+0, 1 Jewel of Creation+0"),
    ] {
        let (result, fee, left) = mix(&mut kit, ann, recipe, list);
        assert_eq!((result, fee, left.len()), (MixResult::WrongItems, 0, items(&kit, list).len()), "{list}");
    }
}

#[test]
fn lahap_packs_and_unpacks_whole_or_not_at_all() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let bundle = ItemKind::new(12, 30);
    let twenty = ClientMessage::PackJewels { jewel: 0, size: 1 };
    let state =
        |kit: &Kit, ann| (kit.count(ann, BLESS), kit.count(ann, bundle), kit.player(ann).character().zen.0);
    kit.say(ann, "/item 14 13 0 25");
    kit.say(ann, "/setmoney 2000000");
    assert_told(&kit.request(ann, twenty.clone()), "cannot do that");
    visit(&mut kit, ann, "Devias", MonsterKind(256));
    kit.send(ann, twenty.clone());
    assert_told(&kit.request(ann, twenty), "You need 20");
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!(state(&kit, ann), (5, 1, 1_000_000));
    let unpack = ClientMessage::UnpackJewels(kit.slots_of(ann, bundle)[0]);
    kit.say(ann, "/item 14 14 0 38");
    assert_told(&kit.request(ann, unpack.clone()), "no room");
    kit.send(ann, ClientMessage::Drop { slot: kit.slots_of(ann, ItemKind::new(14, 14))[0], at: HERE });
    kit.send(ann, unpack);
    assert_eq!(state(&kit, ann), (25, 0, 0));
}
