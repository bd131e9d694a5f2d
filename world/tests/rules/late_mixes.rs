//! The mixes for harmony, the level-380 option, sockets and the Condor's feather. Fees, chances and ingredients are those
//! that MuMain's mix window shows.

use std::collections::BTreeSet;

use devias_world::protocol::*;
use devias_world::seed::Parser;

use crate::*;

const RICH: u32 = 2_000_000_000;
const CHAOS_AND_CREATION: &str = "Jewel of Chaos; Jewel of Creation";

/// Returns the map, the NPC and the client's number of the grid for a recipe.
fn place_of(recipe: u8) -> (&'static str, MonsterKind, Storage) {
    let (map, npc, grid) = match recipe {
        33 => ("Kanturu Relics", 368, 6),
        34 => ("Aida", 369, 7),
        35 => ("Aida", 370, 8),
        42 => ("Elvenland", 452, 11),
        43 => ("Elvenland", 452, 12),
        44 => ("Elvenland", 453, 13),
        45 => ("Elvenland", 453, 14),
        _ => ("Noria", 238, 3),
    };
    (map, MonsterKind(npc), Storage(grid))
}

/// Reads items in the notation, with semicolons between them.
pub fn written(kit: &Kit, list: &str) -> Vec<ItemView> {
    let notation = kit.world().data().items.notation();
    let parse = |text| notation.parse(text).unwrap_or_else(|complaint| panic!("{text}: {complaint:?}"));
    list.split("; ").flat_map(parse).collect()
}

struct Mixer {
    kit: Kit,
    ann: Client,
}

#[derive(Debug)]
struct Mixed {
    result: MixResult,
    fee: u32,
    /// What lies in the machine afterwards.
    left: Vec<ItemView>,
    notices: String,
}

impl Mixer {
    fn new(game: Game) -> Mixer {
        let mut kit = Kit::new(game);
        let ann = kit.join("Ann");
        kit.say(ann, "/setlevel 10");
        Mixer { kit, ann }
    }

    /// Opens the recipe's window, and puts these items into it.
    fn load(&mut self, recipe: u8, list: &str) {
        let Mixer { kit, ann } = self;
        let (map, npc, machine) = place_of(recipe);
        kit.say(*ann, &format!("/setmoney {RICH}"));
        visit(kit, *ann, map, npc);
        for item in written(kit, list) {
            let from = (Storage::INVENTORY, give(kit, *ann, item));
            let is_moved = (0..32).any(|slot| {
                let replies = kit.request(*ann, ClientMessage::MoveItem { from, to: (machine, Slot(slot)) });
                matches!(replies[0], ServerMessage::ItemMoved { .. })
            });
            assert!(is_moved, "{item:?}");
        }
    }

    fn mix_at(&mut self, recipe: u8, list: &str, socket: u8) -> Mixed {
        self.load(recipe, list);
        let Mixer { kit, ann } = self;
        let replies = kit.request(*ann, ClientMessage::Mix { recipe, socket });
        let result = replies.iter().find_map(|reply| match reply {
            ServerMessage::Mixed { result, .. } => Some(*result),
            _ => None,
        });
        let left = kit.player(*ann).belongings().in_storage(place_of(recipe).2);
        let left = left.map(|placed| placed.item.state.view()).collect();
        let fee = RICH - kit.player(*ann).character().zen.0;
        kit.send(*ann, ClientMessage::CloseChaosMachine);
        let id = kit.id(*ann);
        let items = &kit.world().data().items;
        let held = kit.player(*ann).belongings().bag().map(|placed| placed.item.state);
        let held: Vec<_> = held.map(|item| (item.kind, items.pieces(item))).collect();
        kit.act(|world| world.exchange(id, &held, &[])).unwrap();
        Mixed { result: result.unwrap(), fee, left, notices: devias_world::testkit::notices(&replies) }
    }

    fn mix(&mut self, recipe: u8, list: &str) -> Mixed {
        self.mix_at(recipe, list, 0)
    }

    /// Mixes until the result is this one, and returns what is left.
    fn until(&mut self, result: MixResult, recipe: u8, list: &str) -> Vec<ItemView> {
        let mut tries = (0..200).map(|_| self.mix(recipe, list));
        tries.find(|mixed| mixed.result == result).unwrap_or_else(|| panic!("{list}")).left
    }
}

/// Returns the shipped game, in which these recipes also charge one Zen for each percent of their chance. The fee then
/// gives the chance away exactly.
fn telling_chances(recipes: &[u8]) -> Game {
    let mut source = source();
    for number in recipes {
        let line = format!("\nnumber = {number}\n");
        let telling = format!("\nfee_per_percent = 1\nnumber={number}\n");
        while source.files.replace("seed-data/recipes.toml", &line, &telling) {}
    }
    source.load().unwrap()
}

#[track_caller]
fn assert_fee_and_chance(mixer: &mut Mixer, recipe: u8, list: &str, fee: u32, percent: u32) {
    let mixed = mixer.mix(recipe, list);
    assert_eq!((mixed.fee / 1000 * 1000, mixed.fee % 1000), (fee, percent), "{list}: {mixed:?}");
}

#[test]
fn upgrades_are_harder_for_rare_items_and_the_penalties_do_not_add_up() {
    let steps = [(3, 60), (4, 60), (22, 55), (23, 55), (49, 50), (50, 50)];
    let mut mixer = Mixer::new(telling_chances(&steps.map(|(recipe, _)| recipe)));
    for ((recipe, plain), jewels) in steps.into_iter().zip(1..) {
        for (kind, options, percent) in [
            ("Kris", "", plain),
            ("Kris", " luck", plain + 25),
            ("Kris", " excellent 1", plain - 10),
            ("Leather Armor", " ancient Warrior", plain - 10),
            ("Bone Blade", "", plain - 10),
            ("Bone Blade", " luck excellent 1", plain + 15),
            ("Frost Mace", " sockets 2", plain - 20),
        ] {
            let level = 8 + jewels;
            let list = format!(
                "{kind} +{level}{options}; Jewel of Chaos; Jewel of Bless x{jewels}; Jewel of Soul x{jewels}"
            );
            assert_fee_and_chance(&mut mixer, recipe, &list, 2_000_000 * jewels, percent);
        }
    }
}

#[test]
fn the_level_380_option_is_likelier_on_a_higher_item_which_survives_a_failure() {
    let mut mixer = Mixer::new(telling_chances(&[36]));
    let list = |level| format!("Bone Blade +{level} skill option 1; Jewel of Guardian; Jewel of Harmony");
    for (level, percent) in [(4, 50), (6, 50), (7, 60), (9, 60), (10, 70), (15, 70)] {
        assert_fee_and_chance(&mut mixer, 36, &list(level), 10_000_000, percent);
    }
    for (result, left) in [(MixResult::Succeeded, " guardian"), (MixResult::Failed, "")] {
        let expected = written(&mixer.kit, &format!("Bone Blade +7 skill option 1{left}"));
        assert_eq!(mixer.until(result, 36, &list(7)), expected);
    }
}

#[test]
fn elphis_and_osbourne_refine_for_nothing() {
    let mut mixer = Mixer::new(telling_chances(&[33, 34]));
    for (recipe, item, percent, product) in [
        (33, "Gemstone", 80, "14/42"),
        (34, "Dragon Armor", 20, "14/43"),
        (34, "Kris +4", 20, "14/43"),
        (34, "Dragon Armor excellent 2", 50, "14/44"),
    ] {
        assert_fee_and_chance(&mut mixer, recipe, item, 0, percent);
        assert_eq!(mixer.until(MixResult::Succeeded, recipe, item), written(&mixer.kit, product));
        assert_eq!(mixer.until(MixResult::Failed, recipe, item), []);
    }
}

#[test]
fn jerridon_charges_by_the_options_level_and_takes_nothing_else() {
    let mut mixer = Mixer::new(game());
    let thousands = [100, 110, 120, 130, 140, 150, 200, 220, 240, 280, 320, 360, 400, 500];
    let restored = written(&mixer.kit, "Bone Blade +13 luck option 3 guardian");
    for (level, fee) in thousands.into_iter().enumerate() {
        let mixed = mixer.mix(35, &format!("Bone Blade +13 luck option 3 guardian harmony 2 level {level}"));
        assert_eq!((mixed.result, mixed.fee, &mixed.left), (MixResult::Succeeded, 1000 * fee, &restored));
    }
}

#[test]
fn the_feather_grows_likelier_with_the_worth_of_the_ancient_items_alone() {
    let mut mixer = Mixer::new(game());
    let list = |ancient: &str| format!("Wings of Soul +9 option 1; {ancient}; 12/31; {CHAOS_AND_CREATION}");
    let cheap = "Leather Gloves +7 option 1 ancient Warrior";
    let dear = "Dragon Gloves +15 luck option 4 ancient 1";
    let price = |text| mixer.kit.world().data().items.buying_price(written(&mixer.kit, text)[0]).0;
    let percents = [1 + price(cheap) / 300_000, (1 + 2 * price(dear) / 300_000).min(60)];
    assert!(percents[0] < 3 && percents[1] > 20, "{percents:?}");
    assert_eq!(mixer.mix(38, &list(cheap)).fee, 200_000 * percents[0]);
    let rich = list(&format!("{dear} x2"));
    assert_eq!(mixer.mix(38, &rich).fee, 200_000 * percents[1]);
    assert_eq!(mixer.until(MixResult::Succeeded, 38, &rich), written(&mixer.kit, "13/53"));
    let left = mixer.until(MixResult::Failed, 38, &list(cheap));
    assert!(
        matches!(left[..], [ItemView { level: 0..9, .. }, ItemView { level: 0..7, ancient: Some(_), .. }]),
        "{left:?}"
    );
}

#[test]
fn the_seed_masters_chances_grow_from_80_to_90_percent_with_all_but_the_jewels() {
    let mut mixer = Mixer::new(telling_chances(&[42, 43]));
    let mut percents = BTreeSet::new();
    for (recipe, goods, jewel) in [
        (42, "Kris +4 excellent 1; Leather Gloves +4 ancient Warrior", "; Jewel of Harmony"),
        (42, "Kris +9 excellent 1; Leather Gloves +11 ancient Warrior", "; Jewel of Harmony"),
        (42, "Bone Blade +9 excellent 1; Leather Gloves +4 ancient Warrior", "; Jewel of Harmony"),
        (43, "Seed (Fire); Sphere (Mono)", ""),
    ] {
        let items = &mixer.kit.world().data().items;
        let worth: u32 = written(&mixer.kit, goods).into_iter().map(|item| items.buying_price(item).0).sum();
        let percent = (80 + worth / 200_000).min(90);
        assert_fee_and_chance(
            &mut mixer,
            recipe,
            &format!("{goods}; {CHAOS_AND_CREATION}{jewel}"),
            1_000_000,
            percent,
        );
        percents.insert(percent);
    }
    assert!(percents.len() >= 3 && percents.contains(&90), "{percents:?}");
}

/// The number of each seed in group 12, the levels that clients have an option for, and the first of those options.
const SEEDS: [(u16, std::ops::RangeInclusive<u8>, u8); 6] =
    [(60, 0..=5, 0), (61, 0..=4, 10), (62, 0..=4, 16), (63, 0..=5, 21), (64, 0..=3, 29), (65, 2..=2, 36)];

#[test]
fn every_seed_can_be_extracted_and_no_other() {
    let mut mixer = Mixer::new(game());
    let list = format!("Kris +4 excellent 1; Leather Gloves +4 ancient Warrior; 14/42; {CHAOS_AND_CREATION}");
    let seeds = (0..400).flat_map(|_| mixer.mix(42, &list).left);
    let made: BTreeSet<_> = seeds.map(|seed| (seed.kind, seed.level)).collect();
    let all = SEEDS
        .into_iter()
        .flat_map(|(seed, levels, _)| levels.map(move |level| (ItemKind::new(12, seed), level)));
    assert_eq!(made, all.collect());
}

#[test]
fn each_seed_keeps_its_option_in_a_sphere_of_each_tier_and_then_in_a_socket() {
    let mut mixer = Mixer::new(game());
    for (seed, levels, first_option) in SEEDS {
        let gear = if seed % 2 == 0 { "Frost Mace" } else { "Titan Armor" };
        for (level, option) in levels.zip(first_option..) {
            for (sphere, tier) in (70..=74).zip(1..) {
                let filled = format!("12/{} +{level}", 100 + seed - 60 + 6 * (sphere - 70));
                let list = format!("12/{seed} +{level}; 12/{sphere}; {CHAOS_AND_CREATION}");
                assert_eq!(mixer.until(MixResult::Succeeded, 43, &list), written(&mixer.kit, &filled));
                let mixed = mixer.mix_at(44, &format!("{gear} sockets 2; {filled}; {CHAOS_AND_CREATION}"), 1);
                let expected = written(&mixer.kit, &format!("{gear} spheres empty {option}.{tier}"));
                assert_eq!((mixed.fee, mixed.left), (1_000_000, expected));
            }
        }
    }
}

#[test]
fn three_spheres_in_the_right_order_bring_a_bonus_three_times_in_ten() {
    let mut mixer = Mixer::new(game());
    let mut bonuses = |spheres: &str, tries: usize| {
        let list = format!("Frost Mace spheres {spheres} empty; 12/102; {CHAOS_AND_CREATION}");
        (0..tries).filter_map(|_| mixer.mix_at(44, &list, 2).left[0].sockets.bonus).collect::<Vec<_>>()
    };
    // Fire, lightning and ice. The bounds are three standard deviations.
    let won = bonuses("0 29", 300);
    assert!((66..=114).contains(&won.len()) && won.iter().all(|bonus| *bonus == 0), "{won:?}");
    assert_eq!(bonuses("29 0", 30), [0u8; 0]);
}

#[test]
fn a_removed_sphere_is_gone_and_takes_the_bonus_with_it() {
    let mut mixer = Mixer::new(game());
    let mixed = mixer.mix_at(45, "Frost Mace +5 spheres 0.2 29.1 16.3 bonus 0", 1);
    let expected = written(&mixer.kit, "Frost Mace +5 spheres 0.2 empty 16.3");
    assert_eq!((mixed.result, mixed.fee, mixed.left), (MixResult::Succeeded, 1_000_000, expected));
}

#[test]
fn a_repeated_request_to_mount_a_sphere_does_not_remove_it() {
    let mut mixer = Mixer::new(game());
    mixer.load(44, &format!("Frost Mace sockets 2; 12/100; {CHAOS_AND_CREATION}"));
    let Mixer { mut kit, ann } = mixer;
    for _ in 0..2 {
        kit.send(ann, ClientMessage::Mix { recipe: 44, socket: 0 });
    }
    let left = kit.player(ann).belongings().in_storage(Storage::SPHERE_MOUNTING);
    let left: Vec<_> = left.map(|placed| placed.item.state.view()).collect();
    assert_eq!(left, written(&kit, "Frost Mace spheres 0.1 empty"));
    assert_eq!(kit.player(ann).character().zen.0, RICH - 1_000_000);
}

#[test]
fn near_misses_are_refused_with_a_reason_and_cost_nothing() {
    let mut mixer = Mixer::new(game());
    let guardian = |item| format!("{item}; Jewel of Guardian; Jewel of Harmony");
    let mounting = |item, sphere| format!("{item}; {sphere}; {CHAOS_AND_CREATION}");
    let feather = |wings, item| format!("{wings}; {item}; 12/31; {CHAOS_AND_CREATION}");
    for (recipe, list, socket, reason) in [
        (33, "Gemstone x2".into(), 0, "no recipe"),
        (34, "Kris +3".into(), 0, "no recipe"),
        (34, "Wings of Elf".into(), 0, "no recipe"),
        (34, "Dragon Armor x2".into(), 0, "no recipe"),
        (35, "Dragon Armor".into(), 0, "no harmony option"),
        (36, guardian("Kris +7 option 1"), 0, "cannot get"),
        (36, guardian("Bone Blade +7 option 1 guardian"), 0, "already has it"),
        (36, guardian("Bone Blade +3 option 1"), 0, "no recipe"),
        (36, guardian("Bone Blade +7"), 0, "no recipe"),
        (38, feather("Wings of Soul +9 option 1", "Leather Gloves +7 option 1"), 0, "no recipe"),
        (38, feather("Wings of Soul +8 option 1", "Leather Gloves +7 option 1 ancient 1"), 0, "no recipe"),
        (44, mounting("Frost Mace sockets 2", "12/101"), 0, "does not fit"),
        (44, mounting("Kris", "12/100"), 0, "does not fit"),
        (44, mounting("Frost Mace spheres 0.1 empty", "12/106"), 1, "already has a sphere"),
        (44, mounting("Frost Mace spheres 1.1 empty", "12/100"), 0, "an empty socket"),
        (44, mounting("Frost Mace sockets 2", "12/100"), 2, "an empty socket"),
        (44, mounting("Frost Mace sockets 2", "12/100"), 255, "an empty socket"),
        (45, "Frost Mace spheres 1.1 empty".into(), 1, "holds a sphere"),
        (45, "Frost Mace spheres 1.1 empty".into(), 255, "holds a sphere"),
    ] {
        let mixed = mixer.mix_at(recipe, &list, socket);
        assert_eq!((mixed.result, mixed.fee), (MixResult::WrongItems, 0), "{list}");
        assert!(mixed.notices.contains(reason), "{list}: {mixed:?}");
        let put_in = written(&mixer.kit, &list);
        assert!(
            mixed.left.len() == put_in.len() && put_in.iter().all(|item| mixed.left.contains(item)),
            "{list}"
        );
    }
}

#[test]
fn an_npcs_second_grid_is_shut_while_its_first_holds_an_item() {
    let mut mixer = Mixer::new(game());
    mixer.load(44, "Frost Mace sockets 1");
    let Mixer { mut kit, ann } = mixer;
    let from = (
        Storage::INVENTORY,
        give(&mut kit, ann, ItemView { kind: BLESS, durability: 1, ..Default::default() }),
    );
    for grid in [3, 12, 14] {
        let replies = kit.request(ann, ClientMessage::MoveItem { from, to: (Storage(grid), Slot(7)) });
        assert!(matches!(replies[0], ServerMessage::MoveRefused(_)), "{grid}");
    }
}

#[test]
fn a_changed_item_stays_the_same_item_and_comes_back_from_the_machine_after_a_crash() {
    for (recipe, list, changed) in [
        (35, "Bone Blade harmony 1", "Bone Blade"),
        (44, "Frost Mace sockets 1; 12/100; Jewel of Chaos; Jewel of Creation", "Frost Mace spheres 0.1"),
        (45, "Frost Mace spheres 0.1", "Frost Mace sockets 1"),
    ] {
        let mut mixer = Mixer::new(game());
        mixer.load(recipe, list);
        let Mixer { mut kit, ann } = mixer;
        let before = kit.player(ann).belongings().get(place_of(recipe).2, Slot(0)).unwrap();
        kit.send(ann, ClientMessage::Mix { recipe, socket: 0 });
        kit.crash();
        let ann = kit.return_as(ann);
        let bag = kit.player(ann).belongings().bag().map(|placed| (placed.item.id, placed.item.state.view()));
        let same_kind: Vec<_> = bag.filter(|(_, item)| item.kind == before.state.kind).collect();
        assert_eq!(same_kind, [(before.id, written(&kit, changed)[0])]);
        assert_eq!(kit.store.count(ItemKind::new(12, 100)), 0);
    }
}

#[test]
fn a_recipe_with_two_purposes_or_several_subjects_is_refused() {
    for (from, to, problem) in [
        (
            "does = \"remove_sphere\"",
            "does = \"remove_sphere\"\nmakes = \"Kris\"",
            "`upgrades_from` or `does`",
        ),
        ("does = \"remove_sphere\"", "does = \"remove_sphere\"\nmakes_one_for_each = true", "needs `makes`"),
        ("min_level = 4, with_option = true, level_bonus", "count = 2, level_bonus", "must be one item"),
    ] {
        let Err(error) = edited(&[("seed-data/recipes.toml", from, to)]).load() else { panic!("{to}") };
        assert!(error.to_string().contains(problem), "{error}");
    }
}
