//! Illusion Temple, against the rules in MuMain's source and the figures of the reference.

mod bots;
mod endings;
mod entry;
mod relic;
mod skills;

use devias::world::mini_games::Team;

use crate::*;

const FILE: &str = "seed-data/mini-games/illusion-temple.toml";
const SHORT: [(&str, &str, &str); 3] = [
    (FILE, "open_for = \"5m\"", "open_for = \"1m\""),
    (FILE, "standby = \"30s\"", "standby = \"5s\""),
    (FILE, "fight = \"15m\"", "fight = \"3m\""),
];
const MIRAGE: MonsterKind = MonsterKind(385);
const STATUE: MonsterKind = MonsterKind(380);
const STORAGES: [MonsterKind; 2] = [MonsterKind(383), MonsterKind(384)];
const SCROLL: ItemKind = ItemKind::new(13, 51);
const RELIC: ItemKind = ItemKind::new(14, 64);
/// The prize of the first temple.
const BLESS: ItemKind = ItemKind::new(14, 13);
const DEVIAS: MapId = MapId(2);
const FIRST_TEMPLE: MapId = MapId(45);
/// In the allies' camp, which no spirit comes near.
const QUIET: Tile = Tile::new(143, 43);

fn camps() -> [Rect; 2] {
    [Rect::new(Tile::new(141, 41), Tile::new(146, 45)), Rect::new(Tile::new(194, 124), Tile::new(198, 127))]
}

/// Returns a kit at the moment at which the temples open.
fn opened(game: Game) -> Kit {
    Kit::at(game, "2027-01-04T21:00", "Europe/Berlin", 1)
}

fn short_game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&SHORT).load().unwrap()).clone()
}

fn guest(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 250, MIRAGE);
    give(kit, client, SCROLL, 1);
    client
}

fn enter(kit: &mut Kit, client: Client, temple: u8) -> Vec<ServerMessage> {
    kit.request(client, TempleRequest::Enter { temple }.into())
}

fn news(messages: &[ServerMessage]) -> Vec<Temple> {
    let of_temple = |message: &ServerMessage| match message {
        ServerMessage::Temple(news) => Some(news.clone()),
        _ => None,
    };
    messages.iter().filter_map(of_temple).collect()
}

fn phases(messages: &[ServerMessage]) -> Vec<TemplePhase> {
    let phase = |news| if let Temple::Phase { phase, .. } = news { Some(phase) } else { None };
    news(messages).into_iter().filter_map(phase).collect()
}

fn outcome(messages: &[ServerMessage]) -> Option<([u8; 2], Vec<TempleRow>)> {
    let outcome =
        |news| if let Temple::Outcome { points, rows, .. } = news { Some((points, rows)) } else { None };
    news(messages).into_iter().find_map(outcome)
}

/// Waits a second, and returns what the client's panel then shows.
fn panel(kit: &mut Kit, client: Client) -> TempleState {
    kit.wait_seconds(1);
    let state = |news| if let Temple::State(state) = news { Some(state) } else { None };
    news(&kit.received(client)).into_iter().rev().find_map(state).unwrap()
}

fn team(kit: &Kit, client: Client) -> usize {
    let player = kit.player(client);
    let Team(team) = kit.world().team_of(player.session().unwrap(), player.character().account).unwrap();
    team.into()
}

/// Waits until the deadline of the client's game has passed.
fn wait_for_next_phase(kit: &mut Kit, client: Client) {
    kit.wait(kit.world().time_left(kit.player(client).session().unwrap()));
}

/// Returns a fight that has just begun, and its players with the allies first.
fn fight<const N: usize>() -> (Kit, [Client; N]) {
    let mut kit = opened(short_game());
    let mut clients: [Client; N] = std::array::from_fn(|number| guest(&mut kit, &format!("Guest{number}")));
    for client in clients {
        _ = enter(&mut kit, client, 1);
    }
    for _ in 0..2 {
        wait_for_next_phase(&mut kit, clients[0]);
    }
    clients.sort_by_key(|client| team(&kit, *client));
    (kit, clients)
}

fn relic_slot(kit: &Kit, client: Client) -> Option<Slot> {
    let all = kit.player(client).belongings().all();
    all.iter().find(|placed| placed.item.state.kind == RELIC).map(|placed| placed.slot)
}

fn has_statue(kit: &Kit, client: Client) -> bool {
    kit.monsters(client).any(|monster| monster.kind() == STATUE)
}

/// Stands beside an NPC for as long as the client's bar runs, and then talks to it.
fn hold(kit: &mut Kit, client: Client, npc: MonsterKind) -> Vec<ServerMessage> {
    let tile = kit.nearest(client, npc).tile();
    step_to(kit, client, Tile::new(tile.x + 1, tile.y));
    kit.wait_seconds(10);
    kit.talk_to(client, npc)
}

fn take_relic(kit: &mut Kit, client: Client) {
    kit.wait_until(|kit| has_statue(kit, client));
    _ = hold(kit, client, STATUE);
    assert!(relic_slot(kit, client).is_some());
}

fn score_point(kit: &mut Kit, client: Client) {
    take_relic(kit, client);
    let storage = STORAGES[team(kit, client)];
    assert_told(&hold(kit, client, storage), "scores for");
}
