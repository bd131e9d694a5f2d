//! What each option does to its wearer's figures. The samples are OpenMU's values.

use std::collections::{BTreeMap, BTreeSet};

use super::*;

/// Where MuMain shows something else than OpenMU gives, or OpenMU takes a percentage for a share.
const CORRECTIONS: [(&str, &str); 11] = [
    ("increase,add,3 5 7 9 10", "increase,add,0.03 0.05 0.07 0.09 0.1"),
    ("increase,add,4 6 8 10 13", "increase,add,0.04 0.06 0.08 0.1 0.13"),
    ("critical_damage_bonus,add,15 20 25 30 40", "critical_damage_bonus,add,30 32 35 40 50"),
    ("maximum_health,add,30 32 34 36 38", "total_vitality,add,30 32 34 36 38"),
    ("shield_recovery_multiplier,add,20", "shield_recovery_multiplier,mul,1.2"),
    ("maximum_shield,final,200", "maximum_shield,final,700"),
    ("skill_damage_bonus add 50;total_strength", "skill_damage_bonus add 40;total_strength"),
    ("excellent_damage_chance add 10", "excellent_damage_chance add 0.1"),
    (",7/13 2 ", ",7/13 1 "),
    (";11/13 2 ", ";11/13 1 "),
    ("13/21 2 total_vitality", "13/21 2 total_energy"),
];

/// The sets that MuMain has and OpenMU lacks.
const FIGHTERS_SETS: &str = "\
    Vega,0/32 1 total_strength;7/59 1 total_agility;8/59 1 total_strength;9/59 1 total_agility,\
    attack_rate_pvm add 50;total_vitality add 50;maximum_phys_base_dmg add 30;excellent_damage_chance add 0.15;\
    double_damage_chance add 0.05;defense_ignore_chance add 0.05\n\
    Chamer,0/32 2 total_strength;8/59 2 total_strength;9/59 2 total_agility;11/59 1 total_agility,\
    defense_base final 50;double_damage_chance add 0.05;final_damage_bonus add 30;critical_damage_bonus add 30;\
    excellent_damage_chance add 0.15;skill_damage_bonus add 30;excellent_damage_bonus add 20\n";

const TOTALS: [&str; 5] =
    ["total_strength", "total_agility", "total_vitality", "total_energy", "total_leadership"];

fn rows_of(samples: &str) -> Vec<Vec<String>> {
    let samples = CORRECTIONS.iter().fold(samples.to_owned(), |text, (from, to)| text.replace(from, to));
    samples.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
}

fn changed(figure: f64, mode: &str, value: &str) -> f64 {
    let value: f64 = value.parse().unwrap();
    match mode {
        // A stat with nothing but factors starts from 1.
        "mul" if figure == 0.0 => value,
        "mul" => figure * value,
        _ => figure + value,
    }
}

/// Returns the last class that can wear all of these kinds.
fn class_for(kinds: &[ItemKind]) -> ClassId {
    let data = game().data;
    let classes_of = |kind: &ItemKind| &data.items.get(*kind).unwrap().classes;
    let mut first = classes_of(&kinds[0]).iter().copied();
    first.rfind(|class| kinds.iter().all(|kind| classes_of(kind).contains(class))).unwrap()
}

#[test]
fn every_harmony_socket_and_380_option_gives_its_value_at_every_level() {
    let mut kit = kit_of_masters();
    let mut wearers = BTreeMap::new();
    let mut checked = 0;
    for row in rows_of(include_str!("option-samples.csv")) {
        let [written, first, name, mode, values] = &row[..] else { panic!("{row:?}") };
        for (level, value) in (first.parse::<u8>().unwrap()..).zip(values.split(' ')) {
            let written = written.replace('#', &level.to_string());
            let with = item(&written);
            let without = ItemView { harmony: None, guardian: false, sockets: Sockets::default(), ..with };
            let class = class_for(&[with.kind]);
            let ann =
                *wearers.entry(class).or_insert_with(|| veteran(&mut kit, &format!("Ann{}", class.0), class));
            let [before, after] = [without, with].map(|item| {
                strip(&mut kit, ann);
                put_on(&mut kit, ann, item);
                stat(&kit, ann, name)
            });
            let expected = changed(before, mode, value);
            assert!((after - expected).abs() < 1e-4, "{written}: {name} is {after}, not {expected}");
            checked += 1;
        }
    }
    assert_eq!(checked, 217 + 27 * 5 + 6 + 12);
}

/// Ann puts a set on, piece by piece. Bob wears ancient items of the same kinds that are in no set, and gets the
/// attributes that Ann should have by command. So their other figures differ by the set's options alone.
#[test]
fn every_set_switches_its_options_on_in_order() {
    let rows = rows_of(&format!("{}{FIGHTERS_SETS}", include_str!("ancient-samples.csv")));
    let entries = |cell: &str| -> Vec<Vec<String>> {
        cell.split(';').map(|entry| entry.split(' ').map(String::from).collect()).collect()
    };
    let all_options = rows.iter().flat_map(|row| entries(&row[2]));
    let stats: BTreeSet<String> = all_options.map(|option| option[0].clone()).collect();
    let mut kit = kit_of_masters();
    let mut pairs = BTreeMap::new();
    let mut all_pieces = 0;
    for row in &rows {
        let pieces = entries(&row[1]);
        let options = entries(&row[2]);
        let kinds: Vec<_> = pieces.iter().map(|piece| item(&piece[0]).kind).collect();
        let class = class_for(&kinds);
        let [ann, bob] = *pairs.entry(class).or_insert_with(|| {
            ["Ann", "Bob"].map(|it| veteran(&mut kit, &format!("{it}{}", class.0), class))
        });
        strip(&mut kit, ann);
        strip(&mut kit, bob);
        for (worn, piece) in (1..).zip(&pieces) {
            let bonus = if piece.len() > 2 { 10 } else { 0 };
            let of_set = item(&format!("{} ancient {} bonus {bonus}", piece[0], row[0]));
            assert_eq!(of_set.ancient.unwrap().variant.to_string(), piece[1]);
            let are_on = if worn == pieces.len() { &options[..] } else { &options[..worn - 1] };
            let with_options = |name: &str, figure: f64| {
                let of_stat = are_on.iter().filter(|option| option[0] == name);
                of_stat.fold(figure, |figure, option| changed(figure, &option[1], &option[2]))
            };
            for (word, total) in ATTRIBUTES.into_iter().zip(TOTALS) {
                let bonuses = pieces[..worn].iter().filter(|it| it.get(2).is_some_and(|it| it == total));
                let points = with_options(total, 2000.0) + 10.0 * bonuses.count() as f64;
                kit.say(bob, &format!("/set {word} {points}"));
            }
            put_on(&mut kit, ann, of_set);
            put_on(&mut kit, bob, ItemView { ancient: Some(Ancient { variant: 3, bonus: 0 }), ..of_set });
            for name in &stats {
                let bobs = stat(&kit, bob, name);
                let expected = if TOTALS.contains(&name.as_str()) { bobs } else { with_options(name, bobs) };
                let anns = stat(&kit, ann, name);
                assert!(
                    (anns - expected).abs() < 1e-4,
                    "{worn} of {}: {name} is {anns}, not {expected}",
                    row[0]
                );
            }
            all_pieces += 1;
        }
    }
    assert_eq!((rows.len(), all_pieces), (38, game().data.items.ancient_pieces().count()));
}

#[test]
fn only_different_unbroken_pieces_of_one_set_count() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let ring = "Ring of Ice ancient bonus 0";
    for (items, strength) in [
        ([ring, "Leather Helm ancient Warrior"], 2010.0),
        ([ring, ring], 2000.0),
        ([ring, "Leather Helm ancient Anonymous"], 2000.0),
        ([ring, "Leather Helm ancient Warrior durability 0"], 2000.0),
    ] {
        dress(&mut kit, ann, &items);
        assert_eq!(stat(&kit, ann, "total_strength"), strength, "{items:?}");
    }
}

#[test]
fn an_ancient_piece_is_stronger_than_an_excellent_one() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", GLADIATOR);
    for (name, figure, gain) in [
        // Damage 13 and drop level 13: 25 + 5 as if it were excellent, and 5 + 43 / 40.
        ("Morning Star", "minimum_phys_base_dmg_by_weapon", 36.0),
        ("Morning Star", "maximum_phys_base_dmg_by_weapon", 36.0),
        // Defense 10 and drop level 10: 12 + 2 + 4, and then 2 + 3 x 28 / 40 + 40 / 30.
        ("Leather Armor", "defense_base", 23.0),
        // Defense 1 and drop level 3: 2 + 20 x (1 + 9) / 33. Its rate of 3 gains 25 + 5.
        ("Small Shield +9", "defense_shield", 8.0),
        ("Small Shield +9", "defense_rate_pvm", 30.0),
    ] {
        let [plain, ancient] = [name.to_owned(), format!("{name} ancient 1 bonus 0")].map(|written| {
            dress(&mut kit, ann, &[&written]);
            stat(&kit, ann, figure)
        });
        assert!((ancient - plain - gain).abs() < 1e-6, "{name}: {figure} {plain} and {ancient}");
    }
    let data = game().data;
    let star = item("Morning Star ancient");
    // 3 x (13 + 30) x 100 / 100 + 20
    assert_eq!(data.items.get(star.kind).unwrap().requirements(star)[0], 149);
    assert_eq!((star.durability, star.skill), (25 + 20, true));
}

#[test]
fn harmony_lowers_what_an_item_needs_and_sleeps_while_the_items_level_is_lower() {
    let data = game().data;
    let needs = |written: &str| {
        let item = item(written);
        data.items.get(item.kind).unwrap().requirements(item)
    };
    let [strength, agility, ..] = needs("Blade +9");
    assert_eq!(needs("Blade +9 harmony 3 level 9")[..2], [strength - 29, agility]);
    assert_eq!(needs("Blade +9 harmony 4 level 9")[..2], [strength, agility - 29]);
    assert_eq!(needs("Blade +9 harmony 3 level 10")[..2], [strength, agility]);

    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    for (written, bonus) in [("Kris +9 harmony 7", 12.0), ("Kris +8 harmony 7", 0.0)] {
        dress(&mut kit, ann, &[written]);
        assert_eq!(stat(&kit, ann, "skill_damage_bonus"), bonus);
    }
}

#[test]
fn a_shields_defense_is_raised_only_while_a_shield_is_worn() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let mut defense = |items: &[&str]| {
        dress(&mut kit, ann, items);
        (stat(&kit, ann, "defense_pvm"), stat(&kit, ann, "defense_base"))
    };
    let sphere = "Titan Gloves spheres 12.5";
    assert_eq!(defense(&[sphere]), defense(&["Titan Gloves"]));
    let gain = defense(&[sphere, "Crimson Glory"]).0 - defense(&["Titan Gloves", "Crimson Glory"]).0;
    assert!((gain - 0.3 * 19.0).abs() < 1e-6, "{gain}");

    let set = [
        "Leather Helm ancient 2",
        "Leather Pants ancient 2",
        "Leather Boots ancient 2",
        "Small Shield ancient",
    ];
    let (whole, base) = defense(&set);
    assert!((whole - 1.25 * base / 2.0).abs() < 1e-6, "{whole} of {base}");
}

#[test]
fn spheres_of_every_element_make_a_package() {
    let mut kit = kit_of_masters();
    let ann = veteran(&mut kit, "Ann", BLADE_KNIGHT);
    let sword = "Flameberge spheres 1 19 29";
    let gloves = "Titan Gloves spheres 11 21 36";
    let helm = "Titan Helm spheres 11 21 36";
    for (items, double, ignore) in [
        (&[sword, "Titan Gloves spheres 11 21"][..], 0.0, 0.0),
        (&[sword, "Titan Gloves spheres 11 21 36 durability 0"], 0.0, 0.0),
        (&[sword, gloves], 0.03, 0.0),
        (&[sword, gloves, helm, "Titan Boots spheres 11"], 0.03, 0.0),
        (&[sword, gloves, helm, "Titan Boots spheres 11 21"], 0.03, 0.01),
    ] {
        dress(&mut kit, ann, items);
        let chances = ["double_damage_chance", "defense_ignore_chance"].map(|name| stat(&kit, ann, name));
        assert_eq!(chances, [double, ignore], "{items:?}");
    }
}
