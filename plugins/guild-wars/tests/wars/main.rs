//! Guild war and Battle Soccer, played through the test kit on the shipped data.

mod declaring;
mod mistakes;
mod soccer;
mod war;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use devias_death_penalty::DeathPenalty;
use devias_guild_wars::GuildWars;
use devias_world::host::GuildChange;
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, GameSource};

const FILE: &str = "seed-data/mini-games/guild-wars.toml";

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");
    source_with(root, vec![Arc::new(GuildWars), Arc::new(DeathPenalty)], &["guild-wars.toml"], edits)
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[]).load().unwrap()).clone()
}

/// A guild whose master and member are in one party.
#[derive(Clone, Copy)]
struct Side {
    guild: GuildId,
    name: Name,
    master: Client,
    member: Client,
}

/// Brings in a player who kills any other with one blow that lands, where all others of a test stand too.
fn fighter(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    for line in ["/setlevel 30", "/set str 30000", "/setmoney 1000", "/move Silent Map 100 100"] {
        kit.say(client, line);
    }
    client
}

fn side(kit: &mut Kit, name: &str) -> Side {
    let [master, member] = ["1", "2"].map(|number| fighter(kit, &format!("{name}{number}")));
    kit.form_party(&[master, member]);
    Side { guild: kit.form_guild(name, &[master, member]), name: Name::new(name).unwrap(), master, member }
}

/// Returns a world with the guilds Reds and Blues.
fn two_guilds(game: Game) -> (Kit, Side, Side) {
    let mut kit = Kit::new(game);
    let reds = side(&mut kit, "Reds");
    let blues = side(&mut kit, "Blues");
    (kit, reds, blues)
}

fn answer(kit: &mut Kit, master: Client, accepted: bool) -> Vec<ServerMessage> {
    kit.request(master, WarAnswer { accepted }.into())
}

fn agree(kit: &mut Kit, command: &str, challengers: Side, challenged: Side) {
    kit.say(challengers.master, &format!("/{command} {}", challenged.name));
    kit.send(challenged.master, WarAnswer { accepted: true }.into());
    assert!(kit.player(challengers.master).session().is_some());
}

/// Plays until the countdown is over.
fn begin(kit: &mut Kit, command: &str, challengers: Side, challenged: Side) {
    agree(kit, command, challengers, challenged);
    kit.wait_seconds(10);
}

fn blow_at(target: ObjectId) -> ClientMessage {
    ClientMessage::Hit { target, animation: 120, facing: Direction::default() }
}

fn step_to(kit: &mut Kit, client: Client, (map, tile): (MapId, Tile)) {
    kit.say(client, &format!("/move {} {} {}", map.0, tile.x, tile.y));
}

/// Kills, and waits until the victim is back.
fn kill(kit: &mut Kit, killer: Client, victim: Client) {
    if kit.world().is_in_safe_zone(kit.id(victim)) {
        kit.say(victim, "/move Silent Map 100 100");
    }
    let id = kit.id(killer);
    let instance = kit.player(victim).instance();
    let tile = kit.player(victim).tile();
    kit.act(|world| world.teleport(id, instance, tile, Direction::default()));
    for _ in 0..100 {
        kit.send(killer, blow_at(kit.player(victim).object()));
        if kit.player(victim).character().vitals.health == 0 || kit.player(victim).tile() != tile {
            return kit.wait_until(|kit| kit.player(victim).can_act());
        }
        kit.wait(Duration::from_millis(400));
    }
    panic!("{} lives", victim.name);
}

fn news(messages: &[ServerMessage]) -> Vec<War> {
    let of_war = |message: &ServerMessage| match message {
        ServerMessage::War(War::Clock(_)) => None,
        ServerMessage::War(news) => Some(*news),
        _ => None,
    };
    messages.iter().filter_map(of_war).collect()
}

/// Takes a client's messages, and returns the last that is about the war.
fn latest(kit: &mut Kit, client: Client) -> Option<War> {
    news(&kit.received(client)).pop()
}

/// Returns a guild's score as the store has it.
fn guild_score(kit: &Kit, side: Side) -> u32 {
    kit.store.guilds().get(side.guild).unwrap().score
}

#[track_caller]
fn assert_told(messages: &[ServerMessage], words: &str) {
    assert!(notices(messages).contains(words), "expected {words:?} in {:?}", notices(messages));
}

#[track_caller]
fn assert_ended(kit: &mut Kit, client: Client, enemy: Side, result: WarResult) {
    assert_eq!(latest(kit, client), Some(War::Ended { enemy: enemy.name, result }), "{}", client.name);
    assert_eq!(kit.player(client).session(), None);
}
