//! Crashes, restarts and reloads in the middle of an invasion.

use devias_world::maps::Terrain;

use crate::*;

#[test]
fn after_a_crash_or_a_restart_the_survivors_return_to_their_map_until_the_same_end() {
    let mut kit = invaded(friday(&[]));
    let ann = kit.join("Ann");
    let map = living(&kit, RED_DRAGON)[0].0;
    slay(&mut kit, ann, RED_DRAGON);
    slay(&mut kit, ann, GOLDEN_GOBLIN);
    kit.wait_seconds(2);
    for round in 0..6 {
        if round < 3 {
            kit.crash();
        } else {
            kit.restart_with(friday(&[]));
        }
        kit.wait_seconds(5);
        assert_eq!(dragons_and_goblins(&kit), [0, 2]);
        assert_eq!(living(&kit, GOLDEN_GOBLIN)[0].0, map);
    }
    kit.wait_seconds(300 - 35 - 1);
    assert_eq!(dragons_and_goblins(&kit), [0, 2]);
    kit.wait_seconds(1);
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);
}

#[test]
fn a_start_that_was_beaten_or_stopped_does_not_come_again() {
    for is_beaten in [true, false] {
        let mut kit = invaded(friday(&[(", { monster = \"Golden Goblin\", count = 3 }", "")]));
        let ann = kit.join("Ann");
        if is_beaten {
            slay(&mut kit, ann, RED_DRAGON);
        } else {
            kit.say(ann, "/event stop friday");
        }
        kit.wait_seconds(2);
        kit.crash();
        kit.wait_seconds(5);
        assert_eq!(dragons_and_goblins(&kit), [0, 0]);

        // A server's clock that has been set back a little does not bring it back either.
        kit.restart_at("2027-01-15T21:00", BERLIN);
        kit.wait_seconds(5);
        assert_eq!(dragons_and_goblins(&kit), [1, 0], "next Friday it comes again");
        let ann = kit.return_as(ann);
        slay(&mut kit, ann, RED_DRAGON);
        kit.restart_at("2027-01-15T20:59:50", BERLIN);
        kit.wait_seconds(20);
        assert_eq!(dragons_and_goblins(&kit), [0, 0]);
    }
}

#[test]
fn a_rehearsal_can_be_repeated() {
    let mut kit = invaded(friday(&[]));
    let ann = kit.join("Ann");
    slay(&mut kit, ann, RED_DRAGON);
    kit.restart_as_rehearsal("2027-01-08T20:59:50", BERLIN);
    kit.wait_seconds(15);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
}

#[test]
fn a_server_that_was_down_at_the_start_has_the_rest_of_the_time() {
    let mut kit = Kit::at(friday(&[]), "2027-01-08T21:04", BERLIN, 0);
    kit.wait_seconds(3);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    kit.restart_as_rehearsal("2027-01-08T21:05", BERLIN);
    kit.wait_seconds(5);
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);
    let ann = kit.join("Ann");
    for town in ["Noria 176 110", "Lorencia 140 120"] {
        assert_eq!(skies(&kit.say(ann, &format!("/move {town}"))), []);
    }
}

#[test]
fn a_game_masters_invasion_outlasts_a_crash_too() {
    let mut kit = Kit::new(friday(&[]));
    let ann = kit.join("Ann");
    kit.say(ann, "/event start friday");
    kit.wait_seconds(2);
    kit.crash();
    kit.wait_seconds(3);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
}

#[test]
fn a_reload_leaves_the_invaders_alone_unless_it_removes_their_game() {
    let mut kit = invaded(friday(&[("\"Lorencia\", ", "")]));
    let dragon = living(&kit, RED_DRAGON)[0].1;
    let mut edited = friday_source(&[("count = 3", "count = 9")]);
    edited.files.add_patch("maps/03-noria.toml", "spawns = [{ monster = 'Spider', area = '60,60' }]");
    kit.reload(edited.load().unwrap());
    kit.wait_seconds(5);
    assert_eq!(dragons_and_goblins(&kit), [1, 3]);
    assert_eq!(living(&kit, RED_DRAGON)[0].1, dragon);

    kit.reload(source(&[]).load().unwrap());
    kit.wait_seconds(1);
    assert_eq!(dragons_and_goblins(&kit), [0, 0]);
}

/// Returns Noria as walls, with a town round its arrival, one field beside that, and a larger one that is walled in.
fn walled_noria(field: Rect) -> Terrain {
    let town = Rect::new(Tile::new(165, 100), Tile::new(185, 125));
    let walled_in = Rect::new(Tile::new(60, 100), Tile::new(120, 160));
    let mut file = vec![0x00, 0xFF, 0xFF];
    for tile in Rect::new(Tile::new(0, 0), Tile::new(255, 255)).tiles() {
        let flags = if town.contains(tile) {
            TerrainFlags::SAFE
        } else if field.contains(tile) || walled_in.contains(tile) {
            TerrainFlags::empty()
        } else {
            TerrainFlags::WALL
        };
        file.push(flags.bits());
    }
    Terrain::from_file(&file).unwrap()
}

#[test]
fn invaders_stand_outside_towns_where_players_can_reach_them() {
    let field = Rect::new(Tile::new(186, 100), Tile::new(205, 125));
    let mut source = friday_source(&[("\"Lorencia\", ", ""), ("count = 3", "count = 100")]);
    let mut kit = invaded(source.load().unwrap());
    let noria = kit.world().data().maps.get(NORIA).unwrap();
    for (_, _, goblin) in living(&kit, GOLDEN_GOBLIN) {
        assert!(!noria.terrain.at(goblin.tile()).contains(TerrainFlags::SAFE));
    }

    source.terrain.insert(NORIA, walled_noria(field));
    kit.reload(source.load().unwrap());
    kit.wait_seconds(1);
    let terrain = walled_noria(field);
    assert_eq!(dragons_and_goblins(&kit), [1, 100]);
    assert!(living(&kit, GOLDEN_GOBLIN).iter().all(|(_, _, goblin)| terrain.at(goblin.tile()).is_empty()));

    let kit = invaded(source.load().unwrap());
    assert_eq!(dragons_and_goblins(&kit), [1, 100]);
    assert!(living(&kit, GOLDEN_GOBLIN).iter().all(|(_, _, goblin)| field.contains(goblin.tile())));
}
