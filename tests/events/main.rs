//! All shipped plugins together, through the test kit on the shipped data.

mod author_kit;
mod bad_requests;
mod blood_castle;
mod castle;
mod chaos_castle;
mod client_tables;
mod closing;
mod crywolf;
mod days;
mod devil_square;
mod doppelganger;
mod every_dungeon;
mod every_game;
mod goblin_rush_in_lua;
mod illusion_temple;
mod kalima;
mod kanturu;
mod mistakes;
mod odds;
mod patches;
mod publishing;
mod raklion;
mod recipes;
mod rejoining;
mod reload;
mod resaved;
mod season_drops;
mod siege_battle;
mod stalls;
mod switches;
mod timetable;
mod wiring;

use std::sync::OnceLock;

use devias::world::protocol::*;
use devias::world::testkit::{Client, Kit, notices};
use devias::world::{Game, GameSource, Ranking};

const JERINT: MonsterKind = MonsterKind(522);
const LUGARD: MonsterKind = MonsterKind(540);
const MESSENGER: MonsterKind = MonsterKind(233);
const CHARON: MonsterKind = MonsterKind(237);
const MIRROR: ItemKind = ItemKind::new(14, 111);
const CLOAK: ItemKind = ItemKind::new(13, 18);
const INVITATION: ItemKind = ItemKind::new(14, 19);

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    let mut files = devias::built_in_files();
    for (file, from, to) in edits {
        assert!(files.replace(file, from, to), "{file} does not say {from}");
    }
    GameSource { files, plugins: devias::plugins(), ..GameSource::default() }
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[]).load().unwrap()).clone()
}

/// Monday, 20:00, when Blood Castle and Devil Square have just opened and all three invasions have begun.
fn kit() -> Kit {
    Kit::new(game())
}

fn kit_with(edits: &[(&str, &str, &str)]) -> Kit {
    Kit::new(source(edits).load().unwrap())
}

/// Too tough to be killed by chance, beside an NPC.
fn hero(kit: &mut Kit, name: &str, level: u16, npc: MonsterKind) -> Client {
    let client = kit.join(name);
    for command in [&format!("/setlevel {level}"), "/set vit 60000", "/set agi 60000"] {
        kit.say(client, command);
    }
    kit.go_to_npc(client, npc);
    client
}

fn give(kit: &mut Kit, client: Client, kind: ItemKind, level: u8) {
    kit.say(client, &format!("/item {} {} {level}", kind.group, kind.number));
}

/// Within the map that the client is on.
fn step_to(kit: &mut Kit, client: Client, tile: Tile) {
    kit.say(client, &format!("/move {} {} {}", kit.place(client).0.0, tile.x, tile.y));
}

fn zen(kit: &Kit, client: Client) -> u32 {
    kit.player(client).character().zen.0
}

fn is_playing(kit: &Kit, client: Client) -> bool {
    kit.player(client).session().is_some()
}

/// Counts the running sessions, apart from the world events that the timetable has begun.
fn games_with_members(kit: &Kit) -> usize {
    kit.world().sessions().filter(|(_, session)| !session.definition().is_world_event()).count()
}

/// As the store has it.
fn score(kit: &Kit, client: Client, ranking: Ranking) -> Option<u64> {
    let mut scores = kit.store.scores.values();
    scores.find(|score| (score.ranking, score.name) == (ranking, client.name)).map(|score| score.value)
}

fn lying(kit: &Kit, client: Client, kind: ItemKind) -> Vec<GroundId> {
    let of_kind = |drop: &DropView| matches!(drop.loot, Loot::Item(item) if item.kind == kind);
    kit.drops(client).into_iter().filter(of_kind).map(|drop| drop.id).collect()
}

fn countdowns(messages: &[ServerMessage]) -> Vec<Countdown> {
    messages
        .iter()
        .filter_map(|message| if let ServerMessage::Countdown(it) = message { Some(*it) } else { None })
        .collect()
}

/// By a blow that nothing wards off.
fn die(kit: &mut Kit, client: Client) {
    let id = kit.id(client);
    let instance = kit.player(client).instance();
    let tile = kit.player(client).tile();
    kit.act(|world| {
        let spider = devias::world::monsters::NewMonster::new(MonsterKind(3), tile, Direction::default());
        let spider = world.spawn_monster(instance, spider).unwrap();
        world.wound(spider, id, devias::world::Chance::CERTAIN);
        world.remove_monster(spider);
    });
    assert!(kit.player(client).is_dead());
}

#[track_caller]
fn assert_told(messages: &[ServerMessage], words: &str) {
    assert!(notices(messages).contains(words), "expected {words:?} in {:?}", notices(messages));
}
