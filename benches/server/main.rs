//! `cargo bench --bench server`. See docs/performance.md.

mod crowd;
mod drops;
mod packets;
mod scripts;

use criterion::{criterion_group, criterion_main};
use devias::world::GameSource;

fn source() -> GameSource {
    GameSource { files: devias::built_in_files(), plugins: devias::plugins(), ..GameSource::default() }
}

criterion_group!(
    benches,
    packets::packet_path,
    drops::drop_table,
    crowd::crowd,
    crowd::path_finding,
    scripts::hooks
);
criterion_main!(benches);
