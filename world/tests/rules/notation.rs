//! The notation for an item with its options and a count.

use devias_world::protocol::*;
use devias_world::rand::SeedableRng;
use devias_world::rand::rngs::ChaCha8Rng;
use devias_world::seed::Parser;
use proptest::prelude::*;

use crate::*;

fn read(text: &str) -> Vec<ItemView> {
    game().data.items.notation().parse(text).unwrap_or_else(|complaint| panic!("{text}: {complaint}"))
}

fn patched(path: &str, patch: &str) -> Game {
    let mut source = source();
    source.files.add_patch(path, patch);
    source.load().unwrap()
}

fn in_bag(kit: &Kit, client: Client) -> Vec<String> {
    let bag: Vec<_> = kit.player(client).belongings().bag().map(|placed| placed.item.state.view()).collect();
    kit.world().data().items.write_all(&bag)
}

#[test]
fn an_item_reads_the_same_however_an_admin_spells_it() {
    let [armor] = read("Dragon Armor +9 luck option 4 excellent 1,3")[..] else { panic!("not one item") };
    let expected = ItemView { level: 9, luck: true, option: 4, excellent: 0b101, ..read("8/1")[0] };
    assert_eq!(armor, ItemView { durability: expected.durability + 14 + 15, ..expected });
    for text in ["dragon armor+9+LUCK exc 3 1 opt 4", "8/1 +9, luck, option 4, excellent 1, 3 x1"] {
        assert_eq!(read(text), [armor]);
    }
    assert_eq!(read("Box of Luck +8")[0].level, 8);
    assert_eq!(read("Kris excellent all")[0].excellent, 0b11_1111);
}

#[test]
fn a_count_becomes_stacks_or_pieces() {
    let sizes = |text| read(text).iter().map(|item| item.durability).collect::<Vec<_>>();
    assert_eq!(sizes("Apple x7"), [3, 3, 1]);
    assert_eq!(sizes("Jewel of Bless × 2"), [1, 1]);
    assert_eq!(sizes("Arrow x2"), [255, 255]);
    let data = game().data;
    let all = [read("Apple x7"), read("Kris +7 luck excellent 2")].concat();
    assert_eq!(data.items.write_all(&all), ["Apple x7", "Kris +7 luck excellent 2"]);
    let told: Vec<_> = data.items.describe_all(&all).iter().map(|text| data.texts.render(text)).collect();
    assert_eq!(told, ["Apple x7", "Excellent Kris +7 +luck"]);
}

#[test]
fn what_an_item_cannot_have_is_named() {
    for (text, expected) in [
        ("Jewel of Bless luck", "Jewel of Bless cannot have luck"),
        ("Box of Luck luck", "Box of Luck cannot have luck"),
        ("Dragon Armor skill", "Dragon Armor cannot have a skill"),
        ("Kris +16", "Kris cannot be +16; use +0 to +15"),
        ("Ring of Ice option 4", "cannot have option 4; use 1, 2, 3"),
        ("Kris option", "\"option\" needs a number"),
        ("Wings of Soul excellent 4", "cannot have excellent option 4; use 1, 2, 3"),
        ("Wings of Soul option 1 variant 3", "cannot have variant 3; use 0, 2"),
        ("Apple excellent 1", "Apple cannot have excellent options"),
        ("Kris durability 21", "use 0 to 20"),
        ("Kris +1 +2", "\"+2\" repeats"),
        ("Kris +1 lucky", "\"lucky\" is not an option"),
        ("Kris x0", "use 1 to 1000"),
        ("Kris +7-9", "leaves something to chance"),
        ("Kris excellent", "leaves something to chance"),
        ("Dragon Armor ancient 1", "not in the ancient set"),
        ("Dragon Armr +9 luck", "did you mean \"Dragon Armor\"?"),
        ("Bx of Luck +8", "did you mean \"Box of Luck\"?"),
        ("Sphere +4", "there is no item \"Sphere\""),
        (",", "there is no item"),
    ] {
        let complaint = game().data.items.notation().parse(text).expect_err(text).to_string();
        assert!(complaint.contains(expected), "{text}: {complaint}");
    }
}

#[test]
fn every_item_with_every_option_is_written_so_that_it_reads_back() {
    // These names are shared, look like another item with an option, or hold a list's separator.
    let added = "group,number,name,width,height,durability\n14,200,Twin,1,1,1\n14,201,Twin,1,1,1\n\
        14,202,Blade +3,1,1,1\n14,203,Blade luck,1,1,1\n14,204,One; Two,1,1,1\n";
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    for game in [game(), patched("seed-data/items.csv", added)] {
        let items = &game.data.items;
        let mut with_options = 0;
        for definition in items.iter() {
            let mut text = format!("{} +0-{}", definition.kind, definition.max_level);
            for clause in
                ["skill 50%", "luck 50%", "option 1-3 70%", "variant 2", "excellent any 1-2 50%", "x1-3"]
            {
                if items.patterns().parse(&format!("{text} {clause}")).is_ok() {
                    text = format!("{text} {clause}");
                }
            }
            let pattern = items.patterns().parse(&text).unwrap();
            for turn in 0..4 {
                let mut item = pattern.roll(&mut rng)[0];
                item.durability /= if turn == 0 && !definition.slots.is_empty() { 2 } else { 1 };
                with_options += usize::from(item.option > 0 && item.excellent != 0);
                let written = items.write(&item);
                assert_eq!(items.notation().parse(&written), Ok(vec![item]), "{written}");
                assert!(written.len() + "/item ".len() <= 89 || turn == 0, "{written}");
            }
        }
        assert!(with_options > 300, "{with_options}");
    }
}

proptest! {
    #[test]
    fn no_text_makes_the_reader_panic(
        text in "(Kris|Apple|13/3|12/4|é)?( ?(\\+|x|×|-|,|%|[0-9]{1,3}|luck|option|exc|any|all|variant|durability)){0,8}"
    ) {
        let data = game().data;
        if let Ok(pattern) = data.items.patterns().parse(&text) {
            prop_assert!(!pattern.roll(&mut ChaCha8Rng::seed_from_u64(1)).is_empty());
        }
    }
}

#[test]
fn a_game_master_types_the_notation_or_numbers() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    for line in ["/item kris +7 luck option 2", "/item 14 13 0 2", "/item 14 13 x3", "/item 0 2 4 luck"] {
        kit.say(ann, line);
    }
    assert_eq!(in_bag(&kit, ann)[2..], ["Kris +7 luck option 2", "Jewel of Bless x5", "Rapier +4 luck"]);
    kit.expect(ann, "/item Apple luck", "Apple cannot have luck");
}

#[test]
fn a_shops_row_that_writes_its_item_out_ignores_the_built_in_options() {
    let mut kit = Kit::new(patched("seed-data/shops.csv", "npc,slot,item\nAlex,0,Kris +7 excellent 2\n"));
    let ann = kit.join("Ann");
    let alex = MonsterKind(230);
    kit.say(ann, "/setmoney 100000000");
    kit.go_to_npc(ann, alex);
    kit.talk_to(ann, alex);
    kit.send(ann, ClientMessage::Buy(Slot(0)));
    assert_eq!(in_bag(&kit, ann)[2..], ["Kris +7 excellent 2"]);
}

#[test]
fn a_reward_keeps_counts_and_options() {
    let mut files = devias_world::seed::SeedFiles::default();
    files.add_edited("seed-data/prize.toml", "items = ['Jewel of Bless x2', 'Kris +7 luck']");
    let seed = devias_world::seed::Seed::new(&files);
    let read_once =
        devias_world::mini_games::Reward::read(&seed.document("seed-data/prize.toml"), &game().data);
    let mut reward = read_once.clone();
    reward += &read_once;
    assert_eq!(reward.items, [BLESS; 4]);
    assert_eq!(reward.special_items, read("Kris +7 luck x2"));
}

#[test]
fn starting_items_and_boxes_take_the_notation() {
    let mut source = source();
    source.files.add_patch("seed-data/starting-items.csv", "classes,slot,item\nDK,14,Apple x3\n");
    let boxes = "box,chance,items\nRena,50%,Kris +7 luck x2; Rapier +1\nRena,50%,0/3 +2 0/5 +3 skill\n";
    source.files.add_patch("seed-data/boxes.csv", boxes);
    let mut kit = Kit::new(source.load().unwrap());
    let ann = loner(&mut kit, "Ann");
    assert_eq!(in_bag(&kit, ann)[2..], ["Apple x3"]);
    let rena = fresh(&kit, "Rena", 0);
    for _ in 0..40 {
        let slot = give(&mut kit, ann, rena);
        kit.send(ann, ClientMessage::Drop { slot, at: HERE });
    }
    let write = |drop: &DropView| match drop.loot {
        Loot::Item(item) => kit.world().data().items.write(&item),
        Loot::Zen(zen) => zen.to_string(),
    };
    let lying: Vec<_> = kit.drops(ann).iter().map(write).collect();
    assert_eq!(lying.len(), 40 + lying.iter().filter(|item| item.starts_with("Kris")).count() / 2);
    let kinds = std::collections::BTreeSet::from_iter(lying);
    assert_eq!(Vec::from_iter(kinds), ["Blade +3 skill", "Katana +2", "Kris +7 luck", "Rapier +1"]);
}
