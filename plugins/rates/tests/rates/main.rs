//! Bonuses and VIP tiers, played through the test kit.

mod bonuses;
mod vip;

use std::sync::Arc;

use devias_rates::BonusRates;
use devias_world::monsters::{Figures, NewMonster};
use devias_world::protocol::{Direction, MonsterKind};
use devias_world::testkit::{Client, Kit, source_with};
use devias_world::{Game, GameSource};

const RATES: &str = "seed-data/rates.toml";
const BERLIN: &str = "Europe/Berlin";

fn source(rates: &str) -> GameSource {
    let mut source =
        source_with(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), vec![Arc::new(BonusRates)], &[], &[]);
    source.files.add_patch(RATES, rates);
    source
}

fn game(rates: &str) -> Game {
    source(rates).load().unwrap()
}

/// Brings a game master to a map without monsters.
fn loner(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    kit.say(client, "/move Silent Map 100 100");
    client
}

fn experience_rate(kit: &Kit, client: Client) -> f64 {
    kit.world().rates_of(kit.id(client)).experience
}

/// Lets the client kill a monster of level 60 where it stands.
fn kill_one(kit: &mut Kit, client: Client) {
    let killer = kit.id(client);
    let instance = kit.player(client).instance();
    let mut monster = NewMonster::new(MonsterKind(3), kit.player(client).tile(), Direction::default());
    monster.figures = Some(Figures { level: 60, health: 1, ..Figures::default() });
    kit.act(|world| {
        let victim = world.spawn_monster(instance, monster).unwrap();
        assert!(world.kill_monster(victim, killer));
    });
}
