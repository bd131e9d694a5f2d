//! Duels, played through the test kit on the shipped data.

mod challenges;
mod endings;
mod mistakes;
mod ratings;
mod spectators;

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use devias_duels::{Duels, RANKING};
use devias_world::protocol::*;
use devias_world::testkit::{Client, Kit, notices, source_with};
use devias_world::{Game, GameSource};

const FILE: &str = "seed-data/mini-games/duels.toml";
const LORENCIA: MapId = MapId(0);
const ARENA: MapId = MapId(64);
const PURSE: u32 = 1_000_000;
const FEE: u32 = 30_000;

/// Each edit replaces a text in the duels' file.
fn source(edits: &[(&str, &str)]) -> GameSource {
    let edits: Vec<_> = edits.iter().map(|(from, to)| (FILE, *from, *to)).collect();
    source_with(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."), vec![Arc::new(Duels)], &["duels.toml"], &edits)
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[]).load().unwrap()).clone()
}

fn kit() -> Kit {
    Kit::new(game())
}

fn kit_with(edits: &[(&str, &str)]) -> Kit {
    Kit::new(source(edits).load().unwrap())
}

/// Puts a player outside the town of a map without monsters, where all others of a test stand too.
fn gather(kit: &mut Kit, client: Client) {
    kit.say(client, "/move Silent Map 100 100");
}

/// Brings in players who may duel, and who kill each other with one blow that lands.
fn fighters<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    names.map(|name| {
        let client = kit.join(name);
        for line in ["/setlevel 30", "/set str 30000", &format!("/setmoney {PURSE}")] {
            kit.say(client, line);
        }
        gather(kit, client);
        client
    })
}

fn ask(kit: &mut Kit, client: Client, request: DuelRequest) -> Vec<ServerMessage> {
    kit.request(client, request.into())
}

fn challenge(kit: &mut Kit, challenger: Client, opponent: Client) -> Vec<ServerMessage> {
    let request = DuelRequest::Challenge(kit.player(opponent).object());
    ask(kit, challenger, request)
}

fn answer(kit: &mut Kit, opponent: Client, challenger: Client, accepted: bool) -> Vec<ServerMessage> {
    ask(kit, opponent, DuelRequest::Answer { accepted, challenger: challenger.name })
}

fn agree(kit: &mut Kit, challenger: Client, opponent: Client) {
    challenge(kit, challenger, opponent);
    answer(kit, opponent, challenger, true);
    assert_eq!([challenger, opponent].map(|client| kit.place(client).0), [ARENA; 2]);
}

/// Plays up to the first second of the fight.
fn begin(kit: &mut Kit, challenger: Client, opponent: Client) {
    agree(kit, challenger, opponent);
    kit.wait_seconds(5);
}

fn blow_at(kit: &Kit, victim: Client) -> ClientMessage {
    ClientMessage::Hit { target: kit.player(victim).object(), animation: 120, facing: Direction::default() }
}

/// Puts a player beside another, within its instance.
fn step_up(kit: &mut Kit, client: Client, other: Client) {
    let id = kit.id(client);
    let instance = kit.player(other).instance();
    let tile = kit.player(other).tile();
    kit.act(|world| world.teleport(id, instance, tile, Direction::default()));
}

fn kill(kit: &mut Kit, killer: Client, victim: Client) {
    step_up(kit, killer, victim);
    for _ in 0..100 {
        kit.send(killer, blow_at(kit, victim));
        if kit.player(victim).is_dead() {
            return;
        }
        kit.wait(Duration::from_millis(400));
    }
    panic!("{} lives", victim.name);
}

/// Kills, and waits for the next round.
fn score(kit: &mut Kit, killer: Client, victim: Client) {
    kill(kit, killer, victim);
    kit.wait_until(|kit| !kit.player(victim).is_dead());
}

fn news(messages: &[ServerMessage]) -> Vec<Duel> {
    let of_duels = |message: &ServerMessage| match message {
        ServerMessage::Duel(news) => Some(news.clone()),
        _ => None,
    };
    messages.iter().filter_map(of_duels).collect()
}

fn duellist(kit: &Kit, client: Client) -> Duellist {
    Duellist { id: kit.player(client).object(), name: client.name }
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

/// Returns a rating as the store has it.
fn rating(kit: &Kit, client: Client) -> Option<u64> {
    let mut scores = kit.store.scores.values();
    scores.find(|score| (score.ranking, score.name) == (RANKING, client.name)).map(|score| score.value)
}

#[track_caller]
fn assert_told(messages: &[ServerMessage], words: &str) {
    assert!(notices(messages).contains(words), "expected {words:?} in {:?}", notices(messages));
}

#[track_caller]
fn assert_home(kit: &Kit, client: Client, purse: u32) {
    assert_eq!((kit.place(client).0, zen(kit, client)), (LORENCIA, purse), "{}", client.name);
    assert!(kit.player(client).session().is_none() && kit.player(client).can_act());
}
