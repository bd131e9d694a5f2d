use std::time::Duration;

use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};
use devias_world::{MonsterId, Player};

use crate::*;

/// A structure, which neither moves nor strikes back.
const STATUE: MonsterKind = MonsterKind(526);

fn place_monster(
    kit: &mut Kit,
    near: Client,
    kind: MonsterKind,
    tile: Tile,
    figures: Option<Figures>,
) -> MonsterId {
    let instance = kit.player(near).instance();
    let mut monster = NewMonster::new(kind, tile, Direction::default());
    monster.figures = figures;
    kit.act(|world| world.spawn_monster(instance, monster)).unwrap()
}

fn dummy(kit: &mut Kit, near: Client, x: u8, defense: u32, defense_rate: u32) -> MonsterId {
    let figures = Figures { health: u32::MAX, defense, defense_rate, ..Figures::default() };
    place_monster(kit, near, STATUE, Tile::new(x, 100), Some(figures))
}

/// `None` if the blow was not accepted.
fn hit(kit: &mut Kit, client: Client, monster: MonsterId) -> Option<u32> {
    let target = kit.world().monster(monster).unwrap().object();
    let replies =
        kit.request(client, ClientMessage::Hit { target, animation: 120, facing: Direction::default() });
    replies
        .into_iter()
        .find_map(|message| if let ServerMessage::Hit(hit) = message { Some(hit.damage) } else { None })
}

fn health(player: &Player) -> u32 {
    player.character().vitals.health
}

/// Strength 600 gives 100 to 150, the Small Axe 1 to 6, and the attack rate is 5 + 30 + 150.
#[test]
fn blows_follow_the_formula() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kit.say(ann, "/set str 600");
    let mut blows = |defense, defense_rate| {
        let target = dummy(&mut kit, ann, 101, defense, defense_rate);
        let landed = (0..2000).filter_map(|_| {
            kit.wait(Duration::from_millis(400));
            hit(&mut kit, ann, target).filter(|damage| *damage > 0)
        });
        let landed: Vec<_> = landed.collect();
        (landed.len(), *landed.iter().min().unwrap(), *landed.iter().max().unwrap())
    };
    assert_eq!(blows(20, 0), (2000, 81, 135));
    assert!(matches!(blows(1000, 111), (730..=870, 1, 1)), "a 40% chance, and at least one point");
    assert!(matches!(blows(0, 186), (35..=90, 30..=33, 43..=46)), "a 3% chance, and 30% of the damage");
}

#[test]
fn blows_from_afar_or_from_a_town_do_nothing() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let bob = kit.join("Bob");
    let near = dummy(&mut kit, ann, 103, 0, 0);
    let far = dummy(&mut kit, ann, 104, 0, 0);
    assert!(hit(&mut kit, ann, near).is_some());
    assert_eq!(hit(&mut kit, ann, far), None);
    let tile = kit.player(bob).tile();
    let in_town = place_monster(&mut kit, bob, SPIDER, tile, None);
    assert_eq!(hit(&mut kit, bob, in_town), None);
    kit.wait_seconds(10);
    assert_eq!(health(kit.player(bob)), 112);
}

#[test]
fn blows_that_bunch_up_after_lag_count_but_a_flood_does_not() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let target = dummy(&mut kit, ann, 101, 0, 0);
    let accepted = (0..100).filter(|_| hit(&mut kit, ann, target).is_some()).count();
    assert_eq!(accepted, 20, "six seconds' worth at attack speed 21");
    kit.wait_seconds(1);
    assert!(hit(&mut kit, ann, target).is_some() && !kit.is_closed(ann));
}

/// A spider of level 2 is worth 1.25 x 27 x 2 / 3 = 22.5, times 0.8 to 1.2.
#[test]
fn a_kill_gives_experience_and_the_monster_returns() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let spiders = |kit: &Kit| kit.monsters(ann).filter(|monster| monster.kind() == SPIDER).count();
    let before = spiders(&kit);
    let instance = kit.player(ann).instance();
    let id = kit.id(ann);
    let (spider, _) =
        kit.world().monsters_in(instance).find(|(_, monster)| monster.kind() == SPIDER).unwrap();
    assert!(kit.act(|world| world.kill_monster(spider, id)));
    assert!((18..=27).contains(&kit.player(ann).character().experience));
    kit.wait_seconds(9);
    assert_eq!(spiders(&kit), before - 1);
    kit.wait_seconds(1);
    assert_eq!(spiders(&kit), before);
}

#[test]
fn a_monster_finds_its_way_round_a_wall() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let wall = Rect::new(Tile::new(102, 95), Tile::new(102, 105));
    kit.act(|world| world.change_terrain(instance, wall, TerrainFlags::WALL, true));
    let spider = place_monster(&mut kit, ann, SPIDER, Tile::new(103, 100), None);
    for _ in 0..100 {
        kit.wait(Duration::from_millis(100));
        assert!(!wall.contains(kit.world().monster(spider).unwrap().tile()));
    }
    assert_eq!(kit.world().monster(spider).unwrap().tile().distance(Tile::new(100, 100)), 1);
    assert!(kit.received(ann).iter().any(|message| matches!(message, ServerMessage::Hit(_))));
}

#[test]
fn monsters_that_nobody_sees_stand_still() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let unseen = |kit: &Kit| -> Vec<Tile> {
        kit.monsters(ann)
            .map(|monster| monster.tile())
            .filter(|tile| tile.distance(kit.player(ann).tile()) > 30)
            .collect()
    };
    let before = unseen(&kit);
    kit.wait_seconds(30);
    assert!(before.len() > 250);
    assert_eq!(unseen(&kit), before);
}

fn kill_player(kit: &mut Kit, victim: Client) {
    kit.say(victim, "/createmonster Iron Wheel");
    kit.wait_until(|kit| kit.player(victim).is_dead());
}

#[test]
fn the_dead_return_to_town_after_three_seconds_fully_restored() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kill_player(&mut kit, ann);
    let order: Vec<_> = kit
        .received(ann)
        .iter()
        .rev()
        .take(3)
        .map(|message| format!("{message:?}")[..3].to_owned())
        .collect();
    assert_eq!(
        order,
        ["Kil", "Vit", "Hit"],
        "the client subtracts the hit itself, so its life must follow it"
    );
    kit.wait_seconds(3);
    assert!(matches!(
        kit.received(ann)[..],
        [.., ServerMessage::Respawned { map: LORENCIA, .. }, ServerMessage::MonstersAppear(_)]
    ));
    assert!(kit.player(ann).can_act() && kit.world().is_in_safe_zone(kit.id(ann)));
    assert_eq!(health(kit.player(ann)), 112);
}

#[test]
fn logging_out_dead_is_no_way_to_stay_dead_or_to_stay_there() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    kill_player(&mut kit, ann);
    let ann = kit.return_as(ann);
    assert_eq!((kit.place(ann).0, health(kit.player(ann))), (LORENCIA, 112));
}

/// With 3,037 life, a large potion restores 30% and 199, and a town 1% every three seconds.
#[test]
fn potions_and_rest_restore_life() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    for command in ["/set vit 1000", "/item 14 3 0 2", "/createmonster Iron Wheel"] {
        kit.say(ann, command);
    }
    kit.wait_until(|kit| health(kit.player(ann)) <= 1500);
    kit.say(ann, "/move Silent Map 20 20");
    let wounded = health(kit.player(ann));
    let slot = kit.slots_of(ann, ItemKind::new(14, 3))[0];
    kit.wait_seconds(30);
    assert_eq!(health(kit.player(ann)), wounded, "no life comes back outside towns");

    let drink = ClientMessage::UseItem { slot, target: Slot(0), removes: false };
    assert_eq!(
        kit.request(ann, drink.clone()),
        [ServerMessage::Durability { slot, durability: 1, used: true }]
    );
    assert!(matches!(kit.request(ann, drink.clone())[..], [ServerMessage::UseRefused(_)]), "the cooldown");
    kit.wait(Duration::from_millis(200));
    assert_eq!(health(kit.player(ann)), wounded + 222);
    kit.wait(Duration::from_millis(800));
    assert_eq!(health(kit.player(ann)), wounded + 1110);

    kit.say(ann, "/move Lorencia 140 120");
    kit.wait_seconds(30);
    assert_eq!(health(kit.player(ann)), wounded + 1110 + 303);
    assert_eq!(kit.request(ann, drink), [ServerMessage::SlotEmptied(slot)]);
}

#[test]
fn a_bow_reaches_further_but_not_through_a_wall() {
    let mut kit = kit();
    let elf = kit.join_as("Elf", ClassId(8), devias_world::Role::GameMaster);
    kit.say(elf, "/move Silent Map 100 100");
    let spider = place_monster(&mut kit, elf, SPIDER, Tile::new(106, 100), None);
    let gate = dummy(&mut kit, elf, 107, 0, 0);
    assert!(hit(&mut kit, elf, spider).is_some());
    let instance = kit.player(elf).instance();
    let wall = Tile::new(103, 100).around(1);
    kit.act(|world| world.change_terrain(instance, wall, TerrainFlags::BARRIER, true));
    assert_eq!([spider, gate].map(|target| hit(&mut kit, elf, target).is_some()), [false, true]);
}
