use std::collections::BTreeSet;
use std::time::Duration;

use devias_world::maps::{Terrain, TerrainError};
use devias_world::monsters::NewMonster;
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit};

use crate::*;

const EAST: Direction = Direction::new(3);

/// Whether the server accepted the walk.
fn walk_east(kit: &mut Kit, client: Client, from: u8, steps: usize) -> bool {
    let walk = ClientMessage::Walk { from: Tile::new(from, 100), steps: vec![EAST; steps], facing: EAST };
    !kit.request(client, walk).iter().any(|message| matches!(message, ServerMessage::Placed { .. }))
}

fn x(kit: &Kit, client: Client) -> u8 {
    kit.player(client).tile().x
}

/// Replays messages as a client would, to the ids that it has in view.
fn follow(view: &mut BTreeSet<ObjectId>, messages: Vec<ServerMessage>) {
    for message in messages {
        match message {
            ServerMessage::PlayersAppear(players) => view.extend(players.iter().map(|player| player.id)),
            ServerMessage::MonstersAppear(monsters) => view.extend(monsters.iter().map(|monster| monster.id)),
            ServerMessage::Disappear(ids) => view.retain(|id| !ids.contains(id)),
            _ => {}
        }
        assert!(view.len() < 400, "a client holds 400 objects, itself included");
    }
}

#[test]
fn lorencia_has_its_290_monsters_and_the_gaion_npcs_stand_in_their_places() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    assert_eq!(kit.monsters(ann).filter(|monster| monster.can_be_hurt()).count(), 290);
    for (map, npc, x, y) in [("Devias", 522, 229, 221), ("Devias", 540, 233, 66), ("Elvenland", 540, 49, 216)]
    {
        kit.say(ann, &format!("/move {map} {x} {y}"));
        assert_eq!(kit.nearest(ann, MonsterKind(npc)).tile(), Tile::new(x, y));
    }
}

#[test]
fn a_walk_takes_a_third_of_a_second_a_step() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    assert!(walk_east(&mut kit, ann, 100, 9));
    assert_eq!(x(&kit, ann), 100);
    kit.wait_seconds(1);
    assert_eq!(x(&kit, ann), 103);
    kit.wait_seconds(5);
    assert_eq!(x(&kit, ann), 109);
}

#[test]
fn a_walk_through_a_wall_or_from_elsewhere_is_corrected() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let wall = Rect::new(Tile::new(102, 0), Tile::new(102, 255));
    kit.act(|world| world.change_terrain(instance, wall, TerrainFlags::WALL, true));
    for (from, steps) in [(100, 3), (103, 1), (90, 1), (102, 0)] {
        assert!(!walk_east(&mut kit, ann, from, steps), "from {from}");
        kit.wait_seconds(2);
        assert_eq!(x(&kit, ann), 100);
    }
    assert!(walk_east(&mut kit, ann, 98, 1), "a client may be a little off");
}

#[test]
fn lag_is_forgiven_but_speed_is_not() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    assert!(
        (0..3).all(|n| walk_east(&mut kit, ann, 100 + 6 * n, 6)),
        "four seconds of walking arrive at once"
    );
    kit.wait_seconds(10);
    let start = x(&kit, ann);
    for _ in 0..100 {
        let here = x(&kit, ann);
        walk_east(&mut kit, ann, here + 3, 1);
        kit.wait(Duration::from_millis(100));
    }
    assert!(
        x(&kit, ann) - start < 70,
        "ten seconds of claiming 30 steps a second went {} tiles",
        x(&kit, ann) - start
    );
}

#[test]
fn players_come_into_view_and_leave_it_together() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let bob = kit.join("Bob");
    kit.say(bob, "/move Silent Map 130 100");
    let mut anns = BTreeSet::new();
    let mut bobs = BTreeSet::new();
    let mut history = Vec::new();
    for from in (100..160).step_by(10) {
        kit.send(
            ann,
            ClientMessage::Walk { from: Tile::new(from, 100), steps: vec![EAST; 10], facing: EAST },
        );
        kit.wait_seconds(4);
        follow(&mut anns, kit.received(ann));
        follow(&mut bobs, kit.received(bob));
        history.push((anns.len(), bobs.len()));
    }
    assert_eq!(history, [(0, 0), (1, 1), (1, 1), (1, 1), (0, 0), (0, 0)]);
}

#[test]
fn in_a_crowd_a_client_gets_the_nearest_that_it_can_hold() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let statue = |tile| NewMonster::new(MonsterKind(526), tile, EAST);
    kit.act(|world| {
        Tile::new(100, 100)
            .around(11)
            .tiles()
            .for_each(|tile| _ = world.spawn_monster(instance, statue(tile)))
    });
    kit.wait_seconds(3);
    let mut view = BTreeSet::new();
    follow(&mut view, kit.received(ann));
    assert_eq!(view.len(), 399);
    let mut nearest = kit.monsters(ann).filter(|monster| monster.tile().distance(Tile::new(100, 100)) <= 9);
    assert!(nearest.all(|monster| view.contains(&monster.object())));
}

#[test]
fn a_refused_gate_is_a_full_map_change_to_a_tile_beside_it() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    let gate = Rect::new(Tile::new(121, 232), Tile::new(123, 233));
    let enter = |kit: &mut Kit, number| kit.request(ann, ClientMessage::EnterGate(GateId(number)));
    for number in [1, 0, 3, 9999] {
        assert!(
            matches!(enter(&mut kit, number)[0], ServerMessage::MapChanged { map: LORENCIA, .. }),
            "gate {number} from afar"
        );
    }
    kit.say(ann, "/move Lorencia 122 232");
    assert_told(&enter(&mut kit, 1), "level 20");
    assert_eq!((kit.place(ann).0, gate.distance(kit.place(ann).1)), (LORENCIA, 1));
    kit.say(ann, "/setlevel 20");
    enter(&mut kit, 1);
    assert!(matches!(kit.place(ann), (MapId(1), Tile { x: 107..=110, y: 247 })));
}

#[test]
fn warps_check_level_zen_and_gear() {
    let mut kit = kit();
    let lord = kit.join_as("Lord", ClassId(16), devias_world::Role::GameMaster);
    let warp = |kit: &mut Kit, index| kit.request(lord, ClientMessage::Warp { index });
    assert_told(&warp(&mut kit, 4), "level 13");
    kit.say(lord, "/setlevel 300");
    assert_told(&warp(&mut kit, 4), "2,000 Zen");
    kit.say(lord, "/setmoney 12000");
    assert_told(&warp(&mut kit, 23), "lack the equipment");
    assert_eq!(warp(&mut kit, 4)[0], ServerMessage::ZenTotal(Zen(10_000)));
    assert_eq!(kit.place(lord).0, MapId(2));
}

#[test]
fn imported_walls_move_arrivals_and_returning_players() {
    let mut kit = kit();
    let ann = kit.join("Ann");
    kit.say(ann, "/move Lorencia 200 200");
    let mut file = [vec![0x00, 0xFF, 0xFF], vec![0x04; 65536]].concat();
    // The "occupied" bit is left in most real files, and means nothing.
    file[3 + 256 * 120 + 140] = 0x03;
    let terrain = [(LORENCIA, Terrain::from_file(&file).unwrap())].into();
    kit.restart_with(GameSource { terrain, ..source() }.load().unwrap());
    let ann = kit.return_as(ann);
    let bob = kit.join("Bob");
    assert_eq!([ann, bob].map(|client| kit.place(client).1), [Tile::new(140, 120); 2]);
}

/// The first bytes of two of the client's files, and what they are known to decode to.
#[test]
fn client_terrain_files_are_decrypted() {
    let file = |start: [u8; 8], size: usize| [&start[..], &vec![0; size - 8]].concat();
    let first_tiles = |terrain: Terrain| [0, 1].map(|x| terrain.at(Tile::new(x, 0)));
    let wide = file([0x8B, 0xE5, 0x24, 0x92, 0x48, 0xAA, 0x14, 0x07], 131_076);
    let narrow = file([0x8B, 0xE0, 0x23, 0x95, 0x4F, 0xA1, 0x1D, 0x02], 65_540);
    for file in [&wide, &narrow] {
        assert_eq!(Terrain::from_file(file).map(first_tiles), Ok([TerrainFlags::WALL; 2]));
    }
    assert_eq!(Terrain::from_file(&wide[..70_000]), Err(TerrainError::WrongSize(70_000)));
    assert_eq!(Terrain::from_file(&narrow[1..]), Err(TerrainError::WrongHeader));
    assert_eq!(Terrain::from_file(&vec![0; 65_540]), Err(TerrainError::WrongHeader));
}

#[test]
fn a_walker_is_shown_each_drop_once_while_it_is_in_sight() {
    let mut kit = kit();
    let ann = loner(&mut kit, "Ann");
    let instance = kit.player(ann).instance();
    let mut shown = BTreeSet::new();
    for (x, lying) in [(100, 104..=108), (109, 127..=131), (118, 90..=94), (127, 150..=154)] {
        for x in lying {
            kit.act(|world| world.drop_loot(instance, Tile::new(x, 104), Loot::Zen(Zen(1)), None));
        }
        kit.send(ann, ClientMessage::Walk { from: Tile::new(x, 100), steps: vec![EAST; 9], facing: EAST });
        kit.wait_seconds(4);
        for message in kit.received(ann) {
            match message {
                ServerMessage::DropsAppear(drops) => assert!(drops.iter().all(|drop| shown.insert(drop.id))),
                ServerMessage::DropsDisappear(ids) => assert!(ids.iter().all(|id| shown.remove(id))),
                _ => {}
            }
        }
        // A view is the blocks of 8 tiles that come within 12 tiles of the player.
        let in_sight = (x + 9 - 12) / 8..=(x + 9 + 12) / 8;
        let expected = kit.world().loot_in(instance).filter(|(tile, _)| in_sight.contains(&(tile.x / 8)));
        assert_eq!(shown.len(), expected.count(), "at {}", x + 9);
    }
    assert_eq!(shown.len(), 7);
}
