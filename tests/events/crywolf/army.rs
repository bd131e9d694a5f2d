//! The march, the Dark Elves and the Tankers.

use devias::world::maps::Terrain;

use super::*;

/// Returns a battle of four minutes, in which the army turns on the statue after a minute.
fn quick_assault(terrain: Option<Terrain>) -> (Kit, Client, Client) {
    let mut source = source(&[
        (FORTRESS, "assault_after = \"5m\"", "assault_after = \"60s\""),
        (FORTRESS, "battle = \"15m\"", "battle = \"4m\""),
        (FORTRESS, "balgass_after = \"10m\"", "balgass_after = \"2m\""),
        ("seed-data/mini-games/crywolf.toml", "32m 55s", "21m 55s"),
    ]);
    source.terrain.extend(terrain.map(|terrain| (MAP, terrain)));
    battle_of(source.load().unwrap())
}

fn near(kit: &Kit, kind: MonsterKind, tile: Tile, radius: u8) -> usize {
    all(kit, kind).iter().filter(|at| at.distance(tile) <= radius).count()
}

#[test]
fn the_army_advances_then_turns_on_the_statue_and_the_battle_is_lost_when_time_is_up() {
    let (mut kit, _, ann) = quick_assault(None);
    let tankers = all(&kit, TANKER);
    let statue = Tile::new(121, 31);
    kit.wait_seconds(47);
    assert_eq!(near(&kit, DARK_ELF, Tile::new(109, 42), 2), 1, "{:?}", all(&kit, DARK_ELF));
    assert_eq!(near(&kit, SORAM, Tile::new(109, 42), 6), 5, "{:?}", all(&kit, SORAM));
    assert_eq!(near(&kit, DARK_ELF, statue, 8), 0);
    assert_eq!(all(&kit, BALGASS), []);
    kit.wait_seconds(170);
    assert_eq!(near(&kit, DARK_ELF, statue, 15), 9, "{:?}", all(&kit, DARK_ELF));
    assert_eq!(near(&kit, BALGASS, statue, 8), 1);
    assert_eq!(all(&kit, TANKER), tankers);
    kit.wait_seconds(12);
    let heard = kit.received(ann);
    assert_told(&heard, "Time is up, and Balgass lives");
    let seconds = |news| if let Crywolf::Clock(left) = news { Some(left.as_secs()) } else { None };
    let clock: Vec<_> = news(&heard).into_iter().filter_map(seconds).collect();
    assert_eq!(clock, [240, 220, 200, 180, 160, 140, 120, 100, 80, 60, 40, 20]);
    assert!(news(&heard).contains(&Crywolf::Leaders { balgass: 100, dark_elves: 12 }));
}

#[test]
fn balgass_walks_round_a_wall() {
    // A wall along y = 60, which ends at x = 135.
    let mut file = vec![0x00, 0xFF, 0xFF];
    file.extend((0..256 * 256).map(|at| if at / 256 == 60 && at % 256 <= 135 { 0x04u8 } else { 0 }));
    let (mut kit, ..) = quick_assault(Some(Terrain::from_file(&file).unwrap()));
    kit.wait_seconds(110);
    let mut way = Vec::new();
    for _ in 0..110 {
        way.push(all(&kit, BALGASS)[0]);
        kit.wait_seconds(1);
    }
    assert!(way.windows(2).all(|step| step[0].distance(step[1]) <= 3), "{way:?}");
    assert!(way.iter().any(|tile| tile.x > 135) && way.last().unwrap().y < 40, "{way:?}");
}

#[test]
fn a_dark_elf_revives_one_follower_every_five_seconds_for_as_long_as_she_lives() {
    let (mut kit, _, ann) = battle();
    slay(&mut kit, ann, 6, TANKER);
    kit.wait_seconds(5);
    assert_eq!(all(&kit, TANKER).len(), 3, "one in each of three groups");
    slay(&mut kit, ann, 12, DARK_ELF);
    kit.wait_seconds(20);
    assert_eq!((all(&kit, TANKER).len(), all(&kit, DARK_ELF).len()), (3, 0));
}

#[test]
fn a_tanker_hurts_those_near_its_target_until_it_is_dead() {
    let (mut kit, _, ann) = battle_of(game());
    slay(&mut kit, ann, 12, DARK_ELF);
    kit.kill(ann, 100, |monster| monster.kind() != TANKER);
    let bob = kit.join("Bob");
    kit.say(bob, "/set vit 60000");
    let id = kit.id(bob);
    kit.act(|world| world.heal(id));
    go(&mut kit, bob, Tile::new(101, 31));
    kit.wait_seconds(24);
    let shot = |news| if let Crywolf::Shot { from, to } = news { Some((from, to)) } else { None };
    let mut shots: Vec<_> = news(&kit.received(bob)).into_iter().filter_map(shot).collect();
    shots.retain(|(from, _)| *from == Tile::new(62, 37));
    assert!(
        shots.len() == 2 && shots.iter().all(|(_, to)| to.distance(Tile::new(101, 31)) <= 4),
        "{shots:?}"
    );
    assert!(kit.player(bob).character().vitals.health < kit.player(bob).maximum().health);
    slay(&mut kit, ann, 6, TANKER);
    kit.act(|world| world.heal(id));
    kit.wait_seconds(24);
    assert_eq!(kit.player(bob).character().vitals.health, kit.player(bob).maximum().health);
}
