//! Earning master levels, and what they count for.

use devias_world::characters::experience_for_master_level;
use devias_world::monsters::{Figures, NewMonster};

use super::*;

fn give_experience(kit: &mut Kit, client: Client, amount: u32) -> Vec<Master> {
    let id = kit.id(client);
    kit.received(client);
    kit.act(|world| world.give_experience(id, amount));
    master_news(kit.received(client))
}

fn kill_one_of_level(kit: &mut Kit, client: Client, level: u16) -> Vec<ServerMessage> {
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(SPIDER, Tile::new(HERE.x + 1, HERE.y), Direction::default());
    monster.figures = Some(Figures { level, health: 1, ..Figures::default() });
    let id = kit.act(|world| world.spawn_monster(instance, monster)).unwrap();
    kit.wait_seconds(1);
    kit.request(client, blow_at(kit.world().monster(id).unwrap().object()))
}

#[test]
fn each_master_level_asks_for_the_experience_of_the_samples() {
    let samples = samples::experience();
    assert!(samples.len() > 200);
    for (level, total) in samples {
        assert_eq!(experience_for_master_level(level), total, "{level}");
    }
}

#[test]
fn a_master_level_gives_a_point_fills_the_pools_and_keeps_the_experience_beyond_it() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    let before = kit.player(ann).character().clone();
    assert!(matches!(give_experience(&mut kit, ann, 35_507_049)[..], [Master::Experience { .. }]));
    let news = give_experience(&mut kit, ann, 101);
    let maximum = kit.player(ann).maximum();
    assert!(matches!(
        news[..],
        [Master::Experience { gained: 1, .. }, _, Master::Experience { gained: 100, .. }]
    ));
    assert_eq!(news[1], Master::LevelUp { level: 1, gained: 1, points: 1, most_points: 200, maximum });
    assert_eq!(
        mastery(&kit, ann),
        Mastery { level: 1, experience: 35_507_150, points: 1, skills: Vec::new() }
    );
    let after = kit.player(ann).character();
    assert_eq!((after.level, after.experience, after.points), (400, before.experience, before.points));
    // A knight has 2 life for each level.
    assert_eq!((after.vitals, maximum.health), (maximum, before.vitals.health + 2));
}

#[test]
fn nothing_is_earned_beyond_the_highest_master_level() {
    let mut kit =
        kit_with(&[(RULES, "max_level = 200", "max_level = 2"), (RULES, "per_level = 1", "per_level = 3")]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    give_experience(&mut kit, ann, u32::MAX);
    assert_eq!(give_experience(&mut kit, ann, u32::MAX), []);
    assert_eq!(
        mastery(&kit, ann),
        Mastery { level: 2, experience: 71_473_220, points: 6, skills: Vec::new() }
    );
}

#[test]
fn only_a_third_class_at_level_400_earns_master_experience() {
    let mut kit = kit_of_masters();
    let second_class = master(&mut kit, "Ann", ClassId(6));
    let too_low = master(&mut kit, "Bob", BLADE_MASTER);
    kit.say(too_low, "/setlevel 399");
    for client in [second_class, too_low] {
        assert_eq!(give_experience(&mut kit, client, 1000), []);
        assert_eq!(mastery(&kit, client), Mastery::default());
    }
    kit.expect(second_class, "/setmasterlevel 5", "Only a third class has master levels.");
}

/// A monster of level 95 is worth ((95 + 25) x 95 / 3 x 105 / L + 31 x 95 / 4) x 1.25 to a killer of level L, give or
/// take a fifth.
#[test]
fn monsters_give_master_experience_from_level_95_by_the_total_level_and_the_rate() {
    let mut kit = kit_with(&[(RULES, "experience_rate = 1", "experience_rate = 10")]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    assert_told(&kill_one_of_level(&mut kit, ann, 94), "Only monsters of level 95 and above");
    assert_eq!(devias_world::testkit::notices(&kill_one_of_level(&mut kit, ann, 94)), "", "once is enough");
    assert_eq!(mastery(&kit, ann).experience, 0);
    for (master_level, worth) in [(0, 21_672.0), (199, 17_530.0)] {
        kit.say(ann, &format!("/setmasterlevel {master_level}"));
        let before = mastery(&kit, ann).experience;
        for _ in 0..60 {
            kill_one_of_level(&mut kit, ann, 95);
        }
        let mean = (mastery(&kit, ann).experience - before) as f64 / 60.0;
        assert!((mean / worth - 1.0).abs() < 0.06, "{mean} at master level {master_level}");
    }
}

#[test]
fn a_penalty_takes_master_experience_but_no_level_and_a_respawn_shows_the_rest() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    let id = kit.id(ann);
    give_experience(&mut kit, ann, 35_508_050);
    assert_eq!([300, 5000].map(|most| kit.act(|world| world.take_experience(id, most))), [300, 700]);
    kit.act(|world| world.kill_player(id));
    kit.wait_seconds(10);
    let news = kit.received(ann);
    assert!(news.iter().any(|it| matches!(it, ServerMessage::Respawned { experience: 35_507_050, .. })));
    assert_eq!(mastery(&kit, ann).level, 1);
}

/// The client shows 0.04 x (400 + 100) x (400 + 100), and 2 x 400 more with a PIN.
#[test]
fn master_levels_count_in_the_vaults_fee() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    kit.say(ann, "/setmasterlevel 100");
    kit.say(ann, "/setmoney 15000");
    let jewel = fresh(&kit, "Jewel of Bless", 0);
    let in_bag = (Storage::INVENTORY, give(&mut kit, ann, jewel).0);
    vault::open(&mut kit, ann);
    assert!(vault::moves(&mut kit, ann, in_bag, (Storage::VAULT, 0)));
    assert!(vault::moves(&mut kit, ann, (Storage::VAULT, 0), in_bag));
    assert_eq!(kit.player(ann).character().zen, Zen(5000));

    kit.send(ann, ClientMessage::SetVaultPin { pin: Pin(1234), password: Password::new("Ann").unwrap() });
    kit.send(ann, ClientMessage::UnlockVault(Pin(1234)));
    kit.say(ann, "/setmoney 15000");
    assert!(vault::moves(&mut kit, ann, in_bag, (Storage::VAULT, 0)));
    assert!(vault::moves(&mut kit, ann, (Storage::VAULT, 0), in_bag));
    assert_eq!(kit.player(ann).character().zen, Zen(4200));
}

/// The first stage takes 20 Zen for each level.
#[test]
fn master_levels_count_in_the_helpers_charge() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    kit.say(ann, "/setmasterlevel 100");
    kit.say(ann, "/setmoney 15000");
    kit.send(ann, ClientMessage::Helper(HelperRequest::Start));
    assert_eq!(kit.player(ann).character().zen, Zen(5000));
}

#[test]
fn a_reset_keeps_master_levels_and_the_tree_unless_the_owner_says_otherwise() {
    for (setting, level, spent) in [("kept_by_resets = true", 30, 10), ("kept_by_resets = false", 0, 0)] {
        let mut kit = kit_with(&[(RULES, "kept_by_resets = true", setting)]);
        let ann = master(&mut kit, "Ann", GRAND_MASTER);
        let id = kit.id(ann);
        kit.say(ann, "/setmasterlevel 30");
        raise(&mut kit, ann, 325, 10);
        kit.act(|world| world.start_over(id, 0, Zen(0))).unwrap();
        let after = mastery(&kit, ann);
        assert_eq!((after.level, after.spent(), after.points), (level, spent, level - spent));
        // It levels again like any other character, also on weak monsters.
        kit.say(ann, "/move Silent Map 100 100");
        kill_one_of_level(&mut kit, ann, 20);
        assert!(kit.player(ann).level() > 1);
        assert_eq!(mastery(&kit, ann), after);
    }
}

#[test]
fn a_game_master_who_lowers_a_master_level_takes_its_points_back() {
    let mut kit = kit_with(&[]);
    let ann = master(&mut kit, "Ann", BLADE_MASTER);
    let boss = kit.join("Boss");
    kit.say(boss, "/setmasterlevel 30 Ann");
    raise(&mut kit, ann, 325, 20);
    kit.expect(boss, "/setmasterlevel 25 Ann", "Free points: 5. Points in the tree: 20.");
    kit.expect(boss, "/setmasterlevel 12 Ann", "Free points: 12. Points in the tree: 0.");
    kit.say(boss, "/setmasterlevel 201 Ann");
    let player = kit.join_as("Cat", BLADE_MASTER, Role::Player);
    kit.say(player, "/setmasterlevel 5");
    assert_eq!([ann, player].map(|client| mastery(&kit, client).level), [12, 0]);
}
