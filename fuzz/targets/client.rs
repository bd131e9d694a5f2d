//! Any bytes as one of a client's tables: as they are, and as the start of a file of the right size. What can be read
//! is also compared with the shipped data.
#![no_main]

use std::sync::LazyLock;

use devias_world::host::client::{ClientTables, Table};
use devias_world::seed::SeedFiles;
use devias_world::{Game, GameSource};

static SHIPPED: LazyLock<(Game, SeedFiles)> = LazyLock::new(|| {
    let source =
        GameSource { files: devias::built_in_files(), plugins: devias::plugins(), ..GameSource::default() };
    (source.load().unwrap(), source.all_files().unwrap())
});

/// Returns `count` masked records that begin with these bytes, and go on with zeros.
fn records(bytes: &[u8], size: usize, count: usize) -> Vec<u8> {
    let plain = bytes.iter().copied().chain(std::iter::repeat(0));
    (0..size * count).zip(plain).map(|(at, byte)| byte ^ [0xFC, 0xCF, 0xAB][at % size % 3]).collect()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, bytes)) = input.split_first() else { return };
    let table = Table::ALL[usize::from(choice) % Table::ALL.len()];
    let sized = match table {
        Table::Items => records(bytes, 84 * 8192 + 4, 1),
        Table::Skills => records(bytes, 88 * 650 + 4, 1),
        Table::Warps => [vec![1, 0, 0, 0], records(bytes, 84, 1)].concat(),
        Table::MasterTree => records(bytes, 24 * 512 + 4, 1),
        Table::Quests => records(bytes, 41, 1 + bytes.len() / 41),
        Table::Gates => records(bytes, 14, 512),
        Table::Mixes => {
            let mut counts = [0; 56];
            counts[usize::from(choice) / Table::ALL.len() % 14 * 4] = 1;
            [records(&counts, 56, 1), records(bytes, 656, 1)].concat()
        }
    };
    for file in [bytes, &sized] {
        let mut tables = ClientTables::default();
        if tables.read(table, file, true).is_ok() {
            tables.compare(&SHIPPED.0.data, &SHIPPED.1);
        }
    }
});
