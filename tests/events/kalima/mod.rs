//! Kalima, against the figures of OpenMU b29338b and the levels in MuMain's tooltip.

mod bosses;
mod data;
mod portals;
mod symbols;

use crate::*;

const SYMBOL: ItemKind = ItemKind::new(14, 29);
const LOST_MAP: ItemKind = ItemKind::new(14, 28);
const FILE: &str = "seed-data/mini-games/kalima.toml";
const SETTINGS: &str = "seed-data/kalima.toml";
/// The Silent Map, which has no monsters.
const OUTSIDE: MapId = MapId(40);
const HERE: Tile = Tile::new(100, 100);
/// A portal that is thrown there does not reach `HERE`.
const THERE: Tile = Tile::new(104, 100);
const FIRST: MapId = MapId(24);

/// Too tough to be killed by chance, and standing `HERE`.
fn traveller(kit: &mut Kit, name: &str, level: u16) -> Client {
    let client = hero(kit, name, level, CHARON);
    kit.say(client, "/move Silent Map 100 100");
    client
}

/// Gives the client a Lost Map, and throws its first one.
fn throw_map(kit: &mut Kit, client: Client, level: u8, at: Tile) -> Vec<ServerMessage> {
    give(kit, client, LOST_MAP, level);
    let slot = kit.slots_of(client, LOST_MAP)[0];
    kit.request(client, ClientMessage::Drop { slot, at })
}

fn portals(kit: &Kit) -> usize {
    let outside = kit.world().standing_instance(OUTSIDE).unwrap();
    kit.world().monsters_in(outside).filter(|(_, npc)| (152..=158).contains(&npc.kind().0)).count()
}
