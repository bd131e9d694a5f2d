//! Kundun and his Illusions.

use std::time::Duration;

use devias::world::panels::{PanelId, Part};
use devias::world::testkit::{Adventurer, Market};
use devias_kalima::RANKING;

use super::*;

const ILLUSION: MonsterKind = MonsterKind(161);
const KUNDUN: MonsterKind = MonsterKind(275);

fn at_lair(kit: &mut Kit, name: &str, map: u8) -> Client {
    let client = traveller(kit, name, 350);
    kit.say(client, &format!("/move {map} 27 76"));
    client
}

fn slay(kit: &mut Kit, client: Client, boss: MonsterKind) -> usize {
    kit.kill(client, 1, |monster| monster.kind() == boss)
}

#[test]
fn the_party_that_fought_is_paid_once_even_dead_or_with_a_full_bag() {
    let mut kit = kit_with(&[(FILE, "zen = 30_000,", "zen = 30_000, items = [\"Jewel of Life\"],")]);
    let all = ["Ann", "Bob", "Far", "Eve"].map(|name| at_lair(&mut kit, name, 24));
    let [ann, bob, far, _] = all;
    kit.form_party(&all[..3]);
    step_to(&mut kit, far, Tile::new(12, 20));
    kit.fill_bag(ann);
    kit.wait_seconds(1);
    die(&mut kit, bob);
    assert_eq!(slay(&mut kit, ann, ILLUSION), 1);
    for _ in 0..2 {
        kit.crash();
        let back = all.map(|client| kit.return_as(client));
        assert_eq!(back.map(|it| zen(&kit, it)), [30_000, 30_000, 0, 0]);
        assert_eq!(back.map(|it| score(&kit, it, RANKING)), [Some(1), Some(1), None, None]);
        assert_eq!(kit.store.count(ItemKind::new(14, 16)), 2);
        assert_eq!(slay(&mut kit, back[0], ILLUSION), 0);
    }
}

#[test]
fn a_scratch_earns_nothing() {
    let mut kit = kit();
    let [ann, eve] = ["Ann", "Eve"].map(|name| at_lair(&mut kit, name, 36));
    let is_hurt = |kit: &Kit| kit.nearest(eve, KUNDUN).health() < kit.nearest(eve, KUNDUN).figures().health;
    for _ in 0..20 {
        let boss = kit.nearest(eve, KUNDUN);
        let target = boss.object();
        let tile = boss.tile();
        step_to(&mut kit, eve, tile);
        kit.send(eve, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
        kit.wait_seconds(1);
        if is_hurt(&kit) {
            break;
        }
    }
    assert!(is_hurt(&kit));
    slay(&mut kit, ann, KUNDUN);
    assert_eq!([ann, eve].map(|it| score(&kit, it, RANKING)), [Some(30), None]);
}

#[test]
fn a_kill_that_was_never_saved_is_never_told_and_the_boss_is_back() {
    let mut kit = kit();
    let ann = at_lair(&mut kit, "Ann", 24);
    kit.wait_seconds(2);
    kit.pause_store(true);
    slay(&mut kit, ann, ILLUSION);
    assert!(!notices(&kit.received(ann)).contains("You get"));
    kit.crash();
    let ann = kit.return_as(ann);
    assert_eq!((zen(&kit, ann), slay(&mut kit, ann, ILLUSION)), (0, 1));
}

#[test]
fn kundun_drops_his_own_loot_and_returns_when_the_owner_says_across_a_restart_and_a_reload() {
    let mut quick = source(&[]);
    quick.files.add_patch("seed-data/monsters.csv", "name,respawn_ms\nKundun,120000\n");
    let mut kit = Kit::new(quick.load().unwrap());
    let ann = at_lair(&mut kit, "Ann", 36);
    let bob = traveller(&mut kit, "Bob", 10);
    slay(&mut kit, ann, KUNDUN);
    assert_told(&kit.received(bob), "Ann has killed Kundun in Kalima 7");
    kit.wait_seconds(2);
    assert!(lying(&kit, ann, ItemKind::new(14, 13)).len() >= 2 && kit.drops(ann).len() >= 7);

    kit.crash();
    let ann = kit.return_as(ann);
    kit.wait_seconds(28);
    kit.reload(quick.load().unwrap());
    let page = kit.browse("guest", PanelId("kalima"));
    let words = kit.page_text(page);
    assert!(words.contains("Kundun returns in") && words.contains("Kundun 1 is waiting"), "{words}");
    kit.wait_seconds(80);
    assert_eq!(slay(&mut kit, ann, KUNDUN), 0);
    kit.wait_seconds(15);
    assert_eq!(slay(&mut kit, ann, KUNDUN), 1);
    assert_eq!(score(&kit, ann, RANKING), Some(60));
}

#[test]
fn the_same_monster_elsewhere_gives_neither_reward_nor_bag() {
    let mut kit = kit();
    let ann = traveller(&mut kit, "Ann", 350);
    let instance = kit.player(ann).instance();
    let kundun = devias::world::monsters::NewMonster::new(KUNDUN, HERE, Direction::default());
    kit.act(|world| world.spawn_monster(instance, kundun));
    assert_eq!(slay(&mut kit, ann, KUNDUN), 1);
    kit.wait_seconds(2);
    assert!(score(&kit, ann, RANKING).is_none() && kit.drops(ann).len() <= 1);
}

#[test]
fn kalima_is_among_the_events_and_can_be_watched() {
    let mut kit = kit();
    let ann = at_lair(&mut kit, "Ann", 24);
    kit.expect(ann, "/events", "Kalima");
    kit.expect(ann, "/kalima", "Illusion of Kundun 1 is waiting");
    let page = kit.browse("guest", PanelId("watch"));
    kit.wait_seconds(2);
    kit.press(page, "watch Ann", "");
    assert!(matches!(kit.panel(page).parts[0], Part::LiveMap(_)));
    assert!(kit.page_text(page).contains("Illusion of Kundun 1"));
}

/// Lets a party throw a Lost Map and fight their way to the boss by ordinary requests. Returns whether they killed him
/// before all were dead or half an hour had passed.
fn expedition(map_level: u8, level: u16, size: usize, is_well_equipped: bool) -> bool {
    // Marlon, who has the class quests, would be wandering.
    let mut source = source(&[]);
    source.switched_off.push("invasions".into());
    let mut kit = Kit::new(source.load().unwrap());
    let market = Market::at(kit.world().data(), level);
    let outfit = if is_well_equipped { Market::well_equipped } else { Market::ill_equipped };
    let classes = [4, 8, 0, 12, 16].into_iter().take(size);
    let mut bots: Vec<_> =
        classes.map(|class| outfit(&market, &mut kit, &format!("Bot{class}"), ClassId(class))).collect();
    let clients: Vec<_> = bots.iter().map(|bot| bot.client).collect();
    for client in &clients {
        kit.say(*client, "/move Silent Map 100 100");
    }
    if size > 1 {
        kit.form_party(&clients);
    }
    let leader = kit.id(clients[0]);
    // This makes room for the map.
    _ = kit.act(|world| world.exchange(leader, &[(ItemKind::new(14, 3), 6)], &[]));
    throw_map(&mut kit, clients[0], map_level, HERE);
    kit.wait_seconds(4);
    let kalima = kit.place(clients[0]).0;
    assert_ne!(kalima, OUTSIDE);
    let began = kit.world().now();
    let has_won = |kit: &Kit| clients.iter().any(|it| kit.world().points(kit.id(*it), RANKING) > 0);
    while !has_won(&kit) && !bots.is_empty() && kit.world().now() - began < Duration::from_mins(30) {
        for bot in &mut bots {
            // The guards come back faster than a party kills them, so it goes straight for the boss.
            if bot.prepare(&mut kit) {
                bot.go_for(&mut kit, if map_level == 1 { ILLUSION } else { KUNDUN });
            }
            kit.received(bot.client);
        }
        kit.wait(Adventurer::TURN);
        bots.retain(|bot| kit.place(bot.client).0 == kalima);
    }
    let boss = kit.world().monsters_in(kit.world().standing_instance(kalima).unwrap());
    let life =
        boss.filter(|(_, it)| [ILLUSION, KUNDUN].contains(&it.kind())).map(|(_, it)| it.health()).max();
    println!(
        "{size} at level {level}: {:?}, {} left, his life {life:?}",
        kit.world().now() - began,
        bots.len()
    );
    for bot in &bots {
        println!(
            "one at level {level} is at {}, after {} potions",
            kit.place(bot.client).1,
            bot.deeds.potions
        );
    }
    has_won(&kit)
}

#[test]
fn a_knight_with_honest_figures_beats_the_first_illusion_in_good_gear_and_not_in_none() {
    assert!(expedition(1, 100, 1, true));
    assert!(!expedition(1, 40, 1, false));
}

#[test]
fn a_party_with_honest_figures_beats_kundun_and_one_without_gear_does_not() {
    assert!(expedition(7, 400, 5, true));
    assert!(!expedition(7, 350, 1, false));
}
