//! Ancient sets, harmony, the level-380 option and sockets.

mod fights;
mod figures;
mod owning;
mod sources;

use devias_world::Role;
use devias_world::protocol::*;
use devias_world::seed::Parser;

use crate::*;

const BLADE_KNIGHT: ClassId = ClassId(6);
const GLADIATOR: ClassId = ClassId(12);
const ATTRIBUTES: [&str; 5] = ["str", "agi", "vit", "ene", "cmd"];

#[track_caller]
fn item(written: &str) -> ItemView {
    game().data.items.notation().parse(written).unwrap_or_else(|complaint| panic!("{written}: {complaint}"))
        [0]
}

/// A game master of level 400 who can wear anything of its class, and wears nothing yet.
fn veteran(kit: &mut Kit, name: &str, class: ClassId) -> Client {
    let client = kit.join_as(name, class, Role::GameMaster);
    kit.say(client, "/move Silent Map 100 100");
    kit.say(client, "/setlevel 400");
    for attribute in ATTRIBUTES {
        kit.say(client, &format!("/set {attribute} 2000"));
    }
    strip(kit, client);
    client
}

/// Destroys all that the client wears.
fn strip(kit: &mut Kit, client: Client) {
    let id = kit.id(client);
    let worn: Vec<_> = kit.player(client).belongings().worn().copied().collect();
    for placed in worn {
        let from = (Storage::INVENTORY, placed.slot);
        kit.request(client, ClientMessage::MoveItem { from, to: (Storage::INVENTORY, Slot(44)) });
        kit.act(|world| world.exchange(id, &[(placed.item.state.kind, 1)], &[])).unwrap();
    }
}

/// Puts an item into the first free slot that takes it.
#[track_caller]
fn put_on(kit: &mut Kit, client: Client, item: ItemView) {
    let slots = kit.world().data().items.get(item.kind).unwrap().slots.clone();
    let is_free = |slot: &Slot| kit.player(client).belongings().get(Storage::INVENTORY, *slot).is_none();
    let slot = slots.into_iter().find(is_free).unwrap();
    wear(kit, client, item, slot);
}

/// Lets the client wear these items, and nothing else.
#[track_caller]
fn dress(kit: &mut Kit, client: Client, items: &[&str]) {
    strip(kit, client);
    for written in items {
        put_on(kit, client, item(written));
    }
}

fn stat(kit: &Kit, client: Client, name: &str) -> f64 {
    kit.player(client).sheet().get(kit.world().data().stats.parse(name).unwrap())
}
