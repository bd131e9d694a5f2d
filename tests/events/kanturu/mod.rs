//! Kanturu: the Gateway Machine, the battle, and the tower.

mod battle;
mod bots;
mod data;
mod gateway;
mod tower;

use std::time::Duration;

use devias::world::protocol::KanturuStage as Stage;
use devias_kanturu::RANKING;

use crate::*;

const FILE: &str = "seed-data/mini-games/kanturu.toml";
const RELICS: MapId = MapId(38);
const TOWER: MapId = MapId(39);
const NIGHTMARE: MonsterKind = MonsterKind(361);
const GATEWAY: MonsterKind = MonsterKind(367);
const ELPHIS: MonsterKind = MonsterKind(368);
const PENDANT: ItemKind = ItemKind::new(13, 38);
const DINORANT: ItemKind = ItemKind::new(13, 3);
const GEMSTONE: ItemKind = ItemKind::new(14, 41);
const RING: Slot = Slot(10);

fn request(code: PacketCode) -> ClientMessage {
    ClientMessage::Other { code, packet: vec![0xC1, 4, code.code, code.subcode.unwrap()] }
}

fn enter(kit: &mut Kit, client: Client) -> Vec<ServerMessage> {
    kit.request(client, request(PacketCode::ENTER_KANTURU))
}

fn move_item(kit: &mut Kit, client: Client, from: Slot, to: Slot) {
    kit.send(
        client,
        ClientMessage::MoveItem { from: (Storage::INVENTORY, from), to: (Storage::INVENTORY, to) },
    );
}

fn wear(kit: &mut Kit, client: Client, kind: ItemKind, slot: Slot) {
    give(kit, client, kind, 0);
    let from = *kit.slots_of(client, kind).last().unwrap();
    move_item(kit, client, from, slot);
    assert!(kit.player(client).belongings().worn().any(|worn| worn.item.state.kind == kind));
}

/// Stands at the Gateway Machine with all that it asks for.
fn guest(kit: &mut Kit, name: &str) -> Client {
    let client = hero(kit, name, 400, GATEWAY);
    wear(kit, client, DINORANT, Slot::PET);
    wear(kit, client, PENDANT, RING);
    client
}

/// Returns players at the start of Maya's first round.
fn fighters<const N: usize>(kit: &mut Kit, names: [&str; N]) -> [Client; N] {
    let clients = names.map(|name| guest(kit, name));
    for client in clients {
        enter(kit, client);
    }
    kit.wait_seconds(120 + 15);
    clients
}

fn kill_all(kit: &mut Kit, client: Client) -> usize {
    kit.kill(client, 200, |_| true)
}

/// From the start of the first round to the start of the fight with Nightmare.
fn beat_maya(kit: &mut Kit, client: Client) {
    for pause in [5 + 60, 5 + 60, 20 + 10 + 5 + 10] {
        kill_all(kit, client);
        kill_all(kit, client);
        kit.wait_seconds(pause);
    }
}

fn slay_nightmare(kit: &mut Kit, client: Client) {
    assert_eq!(kit.kill(client, 1, |monster| monster.kind() == NIGHTMARE), 1);
}

fn news(messages: &[ServerMessage]) -> Vec<Kanturu> {
    let of_kanturu = |message: &ServerMessage| match message {
        ServerMessage::Kanturu(news) => Some(*news),
        _ => None,
    };
    messages.iter().filter_map(of_kanturu).collect()
}

fn stages(messages: &[ServerMessage]) -> Vec<Stage> {
    let stage = |news| if let Kanturu::Stage(stage) = news { Some(stage) } else { None };
    let mut stages: Vec<_> = news(messages).into_iter().filter_map(stage).collect();
    stages.dedup();
    stages
}

/// Goes to the Gateway Machine, and returns its stage, whether its button works, and its time.
fn window(kit: &mut Kit, client: Client) -> (Stage, bool, Duration) {
    // MuMain talks from here without walking any nearer.
    kit.say(client, "/move Kanturu Relics 141 184");
    kit.received(client);
    match news(&kit.talk_to(client, GATEWAY))[..] {
        [Kanturu::Gateway { stage, may_enter, left, .. }] => (stage, may_enter, left),
        ref other => panic!("{other:?}"),
    }
}

fn count_on(kit: &Kit, map: MapId, fits: impl Fn(&devias::world::monsters::Monster) -> bool) -> usize {
    let instance = kit.world().standing_instance(map).unwrap();
    kit.world().monsters_in(instance).filter(|(_, monster)| fits(monster)).count()
}

fn foes(kit: &Kit) -> usize {
    count_on(kit, TOWER, |monster| monster.can_be_hurt())
}

/// Returns all pages of `/events`.
fn events(kit: &mut Kit, client: Client) -> String {
    (1..=3).map(|page| notices(&kit.say(client, &format!("/events {page}")))).collect()
}
