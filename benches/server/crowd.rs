//! The world alone, with its output thrown away.

use std::hint::black_box;
use std::time::Duration;

use criterion::Criterion;
use devias::world::host::{Channel, Input, Now};
use devias::world::protocol::*;
use devias::world::testkit::{Client, Kit};

const PLAYERS: usize = 1000;

/// Evenly over Lorencia, so that each sees about 25 others.
fn thousand() -> (Channel, Now, Vec<(Client, Tile)>) {
    let mut kit = Kit::new(crate::source().load().unwrap());
    let mut players = Vec::new();
    for number in 0..PLAYERS {
        let client = kit.join(&format!("Hero{number}"));
        let tile = Tile::new(24 + 6 * (number % 32) as u8, 24 + 6 * (number / 32) as u8);
        kit.say(client, "/set vit 60000");
        kit.say(client, "/set agi 60000");
        kit.say(client, &format!("/move 0 {} {}", tile.x, tile.y));
        players.push((client, tile));
    }
    let (channel, now) = kit.into_channel();
    (channel, now, players)
}

pub fn crowd(criterion: &mut Criterion) {
    let (mut channel, mut now, mut players) = thousand();
    let mut turn = 0;
    let between = Duration::from_secs(1) / PLAYERS as u32;
    criterion.bench_function("a world step: one of 1,000 walks, and a millisecond passes", |bench| {
        bench.iter(|| {
            let way = Direction::new(if (turn / PLAYERS).is_multiple_of(2) { 3 } else { 7 });
            let (client, tile) = &mut players[turn % PLAYERS];
            let from = std::mem::replace(tile, tile.step(way).and_then(|next| next.step(way)).unwrap());
            turn += 1;
            now = Now { moment: now.moment + between, wall: now.wall + between };
            channel.handle(
                now,
                Input::Request(
                    client.connection,
                    ClientMessage::Walk { from, steps: vec![way; 2], facing: way },
                ),
            );
            channel.drain_output().count()
        });
    });

    let id = channel.world().player_called(players[500].0.name).unwrap();
    let mut is_away = false;
    criterion.bench_function("a viewport update: a player is thrown into the next block", |bench| {
        bench.iter(|| {
            is_away = !is_away;
            devias_world::testkit::act(&mut channel, now, |world| {
                let tile = world.player(id).unwrap().tile();
                let behind = Direction::new(if is_away { 7 } else { 3 });
                world.knock_back(id, tile.step(behind).unwrap(), 8);
            });
            channel.drain_output().count()
        });
    });
}

pub fn path_finding(criterion: &mut Criterion) {
    let mut kit = Kit::new(crate::source().load().unwrap());
    let lorencia = kit.world().standing_instance(MapId(0)).unwrap();
    let from = Tile::new(50, 50);
    let to = Tile::new(58, 50);
    for name in ["a path of 8 tiles over open ground", "a path round a wall of 9 tiles"] {
        assert!(kit.world().way_between(lorencia, from, to).is_some());
        criterion.bench_function(name, |bench| {
            bench.iter(|| kit.world().way_between(lorencia, black_box(from), to))
        });
        kit.act(|world| {
            world.change_terrain(
                lorencia,
                Rect::new(Tile::new(54, 46), Tile::new(54, 54)),
                TerrainFlags::WALL,
                true,
            )
        });
    }
}
