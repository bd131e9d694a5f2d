//! Gaion's Event, played through the test kit on the shipped data.

mod calendar;
mod crashes;
mod data;
mod entry;
mod fair_fight;
mod leaving;
mod page;
mod rejoining;
mod rewards;
mod scraps;
mod stuns;
mod watching;
mod zones;

use std::path::Path;
use std::sync::{Arc, OnceLock};

use devias_gaion::{Day, Gaion, Zone};
use devias_world::protocol::*;
use devias_world::seed::SeedFiles;
use devias_world::testkit::{Client, Kit, notices};
use devias_world::{Game, GameSource};

const SETTINGS: &str = "seed-data/gaion/gaion.toml";
const DAYS: &str = "seed-data/mini-games/gaion.toml";

const DEVIAS: MapId = MapId(2);
const JERINT: MonsterKind = MonsterKind(522);
const LUGARD: MonsterKind = MonsterKind(540);
const DESTLER: MonsterKind = MonsterKind(508);
const SCRAP: ItemKind = ItemKind::new(14, 101);
const ORDER: ItemKind = ItemKind::new(14, 102);
const FIRST_FRAGMENT: ItemKind = ItemKind::new(14, 103);
const SECROMICON: ItemKind = ItemKind::new(14, 109);

fn source(edits: &[(&str, &str, &str)]) -> GameSource {
    let mut files =
        SeedFiles::built_in_from(Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))).unwrap();
    files.keep_mini_games(&["gaion.toml"]);
    for (file, from, to) in edits {
        assert!(files.replace(file, from, to), "{file} does not say {from}");
    }
    GameSource { files, plugins: vec![Arc::new(Gaion)], ..GameSource::default() }
}

fn game() -> Game {
    static GAME: OnceLock<Game> = OnceLock::new();
    GAME.get_or_init(|| source(&[]).load().unwrap()).clone()
}

/// Monday, 20:00.
fn kit() -> Kit {
    Kit::new(game())
}

fn kit_with(edits: &[(&str, &str, &str)]) -> Kit {
    Kit::new(source(edits).load().unwrap())
}

fn kit_at(local_time: &str) -> Kit {
    Kit::at(game(), local_time, "Europe/Berlin", 0)
}

fn give(kit: &mut Kit, client: Client, kind: ItemKind, count: u32) {
    kit.say(client, &format!("/item {} {} 0 {count}", kind.group, kind.number));
}

fn move_to(kit: &mut Kit, client: Client, map: MapId, tile: Tile) -> Vec<ServerMessage> {
    kit.say(client, &format!("/move {} {} {}", map.0, tile.x, tile.y))
}

/// Level 100, too tough to be killed by chance, beside Jerint.
fn hero(kit: &mut Kit, name: &str) -> Client {
    let client = kit.join(name);
    for command in ["/setlevel 100", "/set vit 60000", "/set agi 60000", "/move Devias 228 220"] {
        kit.say(client, command);
    }
    client
}

fn enter(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    kit.request(client, ClientMessage::enter_fortress())
}

/// A party, or a lone hero, each with one ticket.
fn ticket_holders<const N: usize>(kit: &mut Kit, names: [&str; N], ticket: ItemKind) -> [Client; N] {
    let clients = names.map(|name| hero(kit, name));
    kit.form_party(&clients);
    for client in clients.iter() {
        give(kit, *client, ticket, 1);
    }
    clients
}

/// The same, in the standby of the first zone.
fn run_of<const N: usize>(kit: &mut Kit, names: [&str; N], ticket: ItemKind) -> [Client; N] {
    let clients = ticket_holders(kit, names, ticket);
    for client in clients {
        enter(kit, client);
        assert!(kit.player(client).session().is_some());
    }
    clients
}

fn zones(kit: &Kit, client: Client) -> Vec<Zone> {
    let session = kit.world().session(kit.player(client).session().unwrap()).unwrap();
    session.definition().rules::<Day>().unwrap().layout.zones.clone()
}

fn is_guard(kind: MonsterKind) -> bool {
    (504..=521).contains(&kind.0)
}

/// Kills these, as far as they can be hurt, by this client's hand.
fn kill(kit: &mut Kit, client: Client, which: impl Fn(MonsterKind) -> bool) {
    let instance = kit.player(client).instance();
    let killer = kit.id(client);
    let victims = kit.world().monsters_in(instance).filter(|(_, monster)| which(monster.kind()));
    for victim in victims.map(|(id, _)| id).collect::<Vec<_>>() {
        kit.act(|world| world.kill_monster(victim, killer));
    }
}

/// Steps into the portal of the zone that the client is in.
fn take_portal(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    let (map, tile) = kit.place(client);
    let portal = zones(kit, client).iter().find(|zone| zone.bounds.contains(tile)).unwrap().portal.unwrap();
    let gates = &kit.world().data().maps.get(map).unwrap().gates;
    move_to(kit, client, map, gates.iter().find(|gate| gate.id == portal).unwrap().area.centre());
    kit.request(client, ClientMessage::EnterGate(portal))
}

/// From the standby of the first zone to the start of the last one's fight.
fn reach_boss(kit: &mut Kit, clients: &[Client]) {
    for _ in 1..zones(kit, clients[0]).len() {
        kit.wait_seconds(60);
        kill(kit, clients[0], is_guard);
        for client in clients.iter() {
            _ = take_portal(kit, *client);
        }
    }
    kit.wait_seconds(60);
}

fn win(kit: &mut Kit, clients: &[Client]) {
    reach_boss(kit, clients);
    kill(kit, clients[0], is_guard);
}

fn entries(messages: &[ServerMessage]) -> Vec<FortressEntry> {
    messages
        .iter()
        .filter_map(
            |message| if let ServerMessage::FortressEntry(entry) = message { Some(*entry) } else { None },
        )
        .collect()
}

fn outcomes(messages: &[ServerMessage]) -> Vec<FortressOutcome> {
    messages
        .iter()
        .filter_map(|message| if let ServerMessage::FortressOutcome(it) = message { Some(*it) } else { None })
        .collect()
}

fn lying(kit: &Kit, client: Client, kind: ItemKind) -> Vec<GroundId> {
    let of_kind = kit
        .drops(client)
        .into_iter()
        .filter(|drop| matches!(drop.loot, Loot::Item(item) if item.kind == kind));
    of_kind.map(|drop| drop.id).collect()
}

#[track_caller]
fn assert_in_town(kit: &Kit, client: Client) {
    let player = kit.player(client);
    let (map, tile) = kit.place(client);
    assert!(
        map == DEVIAS && Rect::new(Tile::new(197, 35), Tile::new(218, 50)).contains(tile),
        "{map:?} {tile}"
    );
    assert!(player.can_act() && player.session().is_none() && player.character().vitals.health > 0);
}

#[track_caller]
fn assert_told(messages: &[ServerMessage], words: &str) {
    assert!(notices(messages).contains(words), "expected {words:?} in {:?}", notices(messages));
}
