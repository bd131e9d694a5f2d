//! `cargo bench`: the packet path and the drop table.

use std::hint::black_box;

use bytes::BytesMut;
use criterion::{BatchSize, Criterion, Throughput, criterion_group, criterion_main};
use devias::world::drops::{DropGroup, DropTable};
use devias::world::protocol::*;
use devias::world::{Chance, GameSource};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use tokio_util::codec::{Decoder, Encoder};

/// One turn of the cipher's counter.
const PACKETS: u64 = 256;

fn sealed(message: &ClientMessage) -> BytesMut {
    let (mut plain, mut wire) = (BytesMut::new(), BytesMut::new());
    (0..PACKETS).for_each(|_| message.encode(Dialect::Classic, &mut plain));
    Codec::game_client().encode(&plain[..], &mut wire).unwrap();
    wire
}

fn packet_path(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("256 packets");
    group.throughput(Throughput::Elements(PACKETS));
    let place = |slot| (Storage::INVENTORY, Slot(slot));
    for (name, request) in [
        ("decrypt and decode a pick-up (5 bytes)", ClientMessage::PickUp(GroundId(7))),
        (
            "decrypt and decode an item move (19 bytes)",
            ClientMessage::MoveItem { from: place(12), to: place(40) },
        ),
    ] {
        let (wire, mut codec) = (sealed(&request), Codec::game_server());
        let mut read_all = |wire: &mut BytesMut| {
            while let Some(packet) = codec.decode(wire).unwrap() {
                black_box(ClientMessage::decode(Dialect::Classic, &packet).unwrap());
            }
        };

        group.bench_function(name, |bench| {
            bench.iter_batched_ref(|| wire.clone(), &mut read_all, BatchSize::SmallInput)
        });
    }
    let axe = ItemView { kind: ItemKind::new(1, 0), durability: 18, ..ItemView::default() };
    for (name, reply) in [
        (
            "encode and encrypt a moved item (17 bytes)",
            ServerMessage::ItemMoved { storage: Storage::INVENTORY, slot: Slot(40), item: axe },
        ),
        (
            "encode and encrypt an inventory of two (32 bytes)",
            ServerMessage::Inventory(vec![(Slot(0), axe), (Slot(12), axe)]),
        ),
    ] {
        let (mut codec, mut plain, mut wire) = (Codec::game_server(), BytesMut::new(), BytesMut::new());
        group.bench_function(name, |bench| {
            bench.iter(|| {
                plain.clear();
                wire.clear();
                (0..PACKETS).for_each(|_| black_box(&reply).encode(Dialect::Classic, &mut plain));
                codec.encode(&plain[..], black_box(&mut wire)).unwrap();
            });
        });
    }
}

fn drop_table(criterion: &mut Criterion) {
    let (lost_tower, poison_shadow, level) = (MapId(4), MonsterKind(39), 50);
    let source =
        GameSource { files: devias::built_in_files(), plugins: devias::plugins(), ..GameSource::default() };
    let data = source.load().unwrap().data;
    let groups = data.drops.iter().filter(|group| group.applies_to(lost_tower, poison_shadow, level));
    let tenth = |group: &DropGroup| {
        let mut group = group.clone();
        group.chance = Chance::new(group.chance.value() / 10.0);
        vec![group; 10]
    };
    let tenfold: Vec<DropGroup> = groups.flat_map(tenth).collect();
    for (name, table) in [
        ("roll a level-50 monster's drop", DropTable::for_monster(&data, lost_tower, poison_shadow, level)),
        ("roll with ten times the groups", DropTable::new(&data, tenfold.iter(), level, 1)),
    ] {
        let mut rng = ChaCha8Rng::seed_from_u64(1);
        criterion.bench_function(name, |bench| bench.iter(|| table.roll(&mut rng)));
    }
}

criterion_group!(benches, packet_path, drop_table);
criterion_main!(benches);
