//! What loading and checking allocate for each row of large data. The count is the process's, so this test is alone.

use std::alloc::System;

use devias::world::GameSource;
use devias::world::drops::DropTable;
use devias::world::protocol::{MapId, MonsterKind};
use stats_alloc::{INSTRUMENTED_SYSTEM, Region, StatsAlloc};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

/// The bytes that a start allocates, up to the first kill, with this text appended to a file so many times.
fn allocated(file: &str, entry: &str, times: usize) -> usize {
    let mut files = devias::built_in_files();
    files.add_edited(file, [files.get(file).unwrap(), entry.repeat(times).as_bytes()].concat());
    let source = GameSource { files, plugins: devias::plugins(), ..GameSource::default() };
    let region = Region::new(HEAP);
    let game = source.load().unwrap();
    assert_eq!(game.gaps(), []);
    DropTable::for_monster(&game.data, MapId(1), MonsterKind(18), 55);
    region.change().bytes_allocated
}

#[test]
fn each_entry_costs_a_few_kilobytes_however_many_there_are() {
    for (file, entry) in [
        ("seed-data/drops.toml", "[[drop]]\nchance = '0.0001%'\nkind = 'random'\n"),
        ("seed-data/drops.toml", "[[drop]]\nchance = '0.0001%'\nitems = ['Apple', 'Ale']\n"),
        ("seed-data/boxes.csv", "Apple,,,0.0001%,,,,,,0/3 0/5\n"),
        ("seed-data/class-stats.csv", "maximum_health,add,total_vitality * 0.001,DK\n"),
    ] {
        let each = (allocated(file, entry, 4000) - allocated(file, entry, 1000)) / 3000;
        assert!(each < 10_000, "{each} bytes for each {entry}");
    }
}
