use std::hint::black_box;

use bytes::BytesMut;
use criterion::{BatchSize, Criterion, Throughput};
use devias::world::protocol::*;
use tokio_util::codec::{Decoder, Encoder};

/// One turn of the cipher's counter.
const PACKETS: usize = 256;

pub fn packet_path(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("256 packets");
    group.throughput(Throughput::Elements(PACKETS as u64));
    let plain = [&[0xC3, 32][..], &Vec::from_iter(0..30)].concat().repeat(PACKETS);
    let mut codec = Codec::game_server();
    let mut wire = BytesMut::new();
    group.bench_function("encrypt 32 bytes", |bench| {
        bench.iter(|| {
            wire.clear();
            codec.encode(black_box(&plain[..]), black_box(&mut wire)).unwrap();
        });
    });

    wire.clear();
    Codec::game_client().encode(&plain[..], &mut wire).unwrap();
    let mut read_all = |wire: &mut BytesMut| {
        while let Some(packet) = codec.decode(wire).unwrap() {
            black_box(packet);
        }
    };
    group.bench_function("decrypt and Xor32 32 bytes", |bench| {
        bench.iter_batched_ref(|| wire.clone(), &mut read_all, BatchSize::LargeInput)
    });

    let place = |slot| (Storage::INVENTORY, Slot(slot));
    let mut request = BytesMut::new();
    ClientMessage::MoveItem { from: place(12), to: place(40) }.encode(Dialect::Classic, &mut request);
    group.bench_function("decode an item move", |bench| {
        bench.iter(|| {
            (0..PACKETS)
                .for_each(|_| _ = black_box(ClientMessage::decode(Dialect::Classic, black_box(&request))))
        });
    });

    let axe = ItemView { kind: ItemKind::new(1, 0), durability: 18, ..ItemView::default() };
    let reply = ServerMessage::ItemMoved { storage: Storage::INVENTORY, slot: Slot(40), item: axe };
    group.bench_function("encode a moved item", |bench| {
        bench.iter(|| {
            wire.clear();
            for _ in 0..PACKETS {
                black_box(&reply).encode(Dialect::Classic, black_box(&mut wire));
            }
        });
    });
}
