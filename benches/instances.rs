//! `cargo bench --bench instances`: the heap that 200 fortresses take, each in its first fight.

use std::alloc::System;

use devias::world::GameSource;
use devias::world::protocol::{ClientMessage, MonsterKind};
use devias::world::testkit::Kit;
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;
const INSTANCES: usize = 200;
const JERINT: MonsterKind = MonsterKind(522);

fn main() {
    let mut source =
        GameSource { files: devias::built_in_files(), plugins: devias::plugins(), ..GameSource::default() };
    // Their monsters would be counted as part of the fortresses.
    source.switched_off.push(devias_invasions::NAME.into());
    let mut kit = Kit::new(source.load().unwrap());
    let clients: Vec<_> = (0..INSTANCES).map(|number| kit.join(&format!("Hero{number}"))).collect();
    for client in &clients {
        for command in ["/setlevel 300", "/set vit 60000", "/item 14 102"] {
            kit.say(*client, command);
        }
    }
    for client in clients.iter() {
        _ = kit.received(*client);
    }
    let region = Region::new(HEAP);
    for client in &clients {
        kit.go_to_npc(*client, JERINT);
        kit.send(*client, ClientMessage::enter_fortress());
    }
    kit.wait_seconds(65);
    for client in clients.iter() {
        _ = kit.received(*client);
    }
    let change = region.change();
    let monsters = clients.iter().map(|client| kit.monsters(*client).count()).sum::<usize>();
    assert_eq!(kit.world().sessions().filter(|(_, session)| session.instance().is_some()).count(), INSTANCES);
    let each = (change.bytes_allocated as f64 - change.bytes_deallocated as f64) / 1024.0 / INSTANCES as f64;
    println!("{INSTANCES} instances with {monsters} monsters and gates: {each:.1} KiB each");
}
