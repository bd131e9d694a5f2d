//! Where monsters stand, and when they come back.

use std::collections::BTreeSet;

use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::*;

use crate::*;

#[test]
fn a_crowd_of_monsters_takes_a_tile_each() {
    const BULL_FIGHTER: MonsterKind = MonsterKind(0);
    let mut kit = kit();
    let ann = caster(&mut kit, "Ann", KNIGHT, 10);
    let instance = kit.player(ann).instance();
    let mut bull = NewMonster::new(BULL_FIGHTER, Tile::new(104, 100), Direction::default());
    bull.figures = Some(Figures { level: 1, health: 100, ..Figures::default() });
    let tiles = |kit: &Kit| {
        kit.monsters(ann)
            .filter(|it| it.kind() == BULL_FIGHTER)
            .map(|it| it.tile())
            .collect::<BTreeSet<_>>()
            .len()
    };
    for _ in 0..40 {
        let id = kit.act(|world| world.spawn_monster(instance, bull.clone())).unwrap();
        let prey = kit.id(ann);
        kit.act(|world| world.provoke(id, prey));
    }
    assert_eq!(tiles(&kit), 40);
    // The walk ends on a monster's tile, and that one strikes too.
    for (steps, in_reach) in [(vec![], 8), (vec![Direction::new(3)], 9)] {
        kit.send(
            ann,
            ClientMessage::Walk {
                from: kit.place(ann).1,
                steps: steps.into_iter().collect(),
                facing: Direction::default(),
            },
        );
        kit.wait_seconds(20);
        kit.received(ann);
        kit.wait_seconds(5);
        let attacker = |message| match message {
            ServerMessage::Animated { id, .. } => Some(id.0),
            _ => None,
        };
        let attackers: BTreeSet<_> = kit.received(ann).into_iter().filter_map(attacker).collect();
        assert_eq!((tiles(&kit), attackers.len()), (40, in_reach));
    }
}

#[test]
fn a_boss_stays_dead_for_its_time_through_a_restart_and_a_reload() {
    /// It returns after three hours.
    const KUNDUN: MonsterKind = MonsterKind(275);
    let with_spawns = |spawns: &str| {
        let mut source = source();
        let map = format!("number = 40\nname = 'Silent Map'\nrespawn_gate = 17\nspawns = [{spawns}]");
        source.files.add_edited("maps/40-silent-map.toml", map);
        source.load().unwrap()
    };
    let alive = |kit: &Kit| {
        let map = kit.world().standing_instance(MapId(40)).unwrap();
        let bosses = kit.world().monsters_in(map).filter(|(_, it)| it.kind() == KUNDUN && it.is_alive());
        bosses.map(|(_, it)| it.tile().x).collect::<BTreeSet<_>>()
    };
    let two = "{ monster = 275, area = '10,10' }, { monster = 275, area = '20,10' }";
    let mut kit = Kit::new(with_spawns(two));
    let respawn_time = kit.world().data().monsters.get(KUNDUN).unwrap().respawn_time.as_secs();
    assert_eq!(respawn_time, 3 * 3600);
    let ann = loner(&mut kit, "Ann");
    kit.kill(ann, 1, |monster| monster.tile().x == 20);
    kit.wait_seconds(3600);
    kit.crash();
    assert_eq!(alive(&kit), [10].into());
    kit.wait_seconds(3600);
    kit.reload(with_spawns(&format!("{two}, {{ monster = 3, area = '50,50' }}")));
    assert_eq!(alive(&kit), [10].into());
    kit.wait_seconds(3599);
    assert_eq!(alive(&kit), [10].into());
    kit.wait_seconds(2);
    assert_eq!(alive(&kit), [10, 20].into());
    kit.restart_with(with_spawns(two));
    assert_eq!(alive(&kit), [10, 20].into());
}

#[test]
fn a_maps_own_monster_comes_back_after_a_plugin_destroys_it() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let before = kit.monsters(ann).count();
    let mut lorencia = kit.world().monsters_in(kit.player(ann).instance());
    let (spider, _) = lorencia.find(|(_, monster)| monster.kind() == MonsterKind(3)).unwrap();
    drop(lorencia);
    kit.act(|world| world.destroy_monster(spider));
    assert_eq!(kit.monsters(ann).count(), before - 1);
    kit.wait_seconds(30);
    assert_eq!(kit.monsters(ann).count(), before);
}
