//! How long `devias check` takes on the shipped data, and on patches that make it ten times as large.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use devias::world::GameSource;
use devias::world::seed::SeedFiles;

/// Some small tables cannot grow, so the others must grow a little more than ten times.
const COPIES: usize = 11;
/// These have two plural forms, as Portuguese has, so its files can stand in for theirs.
const LANGUAGES: &str =
    "af az bg ca da de el eo et eu fi fo fy gl hu it ka kk lb ml mn nb nl nn sq sv sw ta te tr ur uz";
const RUNS: usize = 5;

fn text<'f>(files: &'f SeedFiles, path: &str) -> &'f str {
    str::from_utf8(files.built_in(path).expect("a shipped file")).expect("text")
}

/// Adds copies of a table's rows. `rename` makes the cells of one copy those of a new row.
fn copy_rows(files: &mut SeedFiles, path: &str, mut rename: impl FnMut(usize, &mut Vec<String>)) {
    let (header, rows) = text(files, path).split_once('\n').expect("a header");
    let mut patch = format!("patch,{header}\n");
    for copy in 1..=COPIES {
        for row in rows.lines() {
            let mut cells: Vec<String> = row.split(',').map(String::from).collect();
            rename(copy, &mut cells);
            if !cells.is_empty() {
                patch += &format!("add,{}\n", cells.join(","));
            }
        }
    }
    files.add_patch(path, patch);
}

/// Copies of a spawn of many monsters would go over a map's limit, and Santa counts his helpers.
fn is_single_spawn(line: &str) -> bool {
    line.trim_start().starts_with("{ monster") && !line.contains("count") && !line.contains("Santa")
}

fn enlarged() -> SeedFiles {
    let mut files = devias::built_in_files();
    let numbers = |row: &str| row.splitn(3, ',').take(2).collect::<Vec<_>>().join(",");
    let taken: BTreeSet<String> = text(&files, "seed-data/items.csv").lines().map(numbers).collect();
    let all = (0..16).flat_map(|group| (0..512).map(move |number| format!("{group},{number}")));
    let mut free = all.filter(|kind| !taken.contains(kind));
    copy_rows(&mut files, "seed-data/items.csv", |copy, cells| {
        cells[2] += &format!(" Mk{copy}");
        match free.next() {
            Some(kind) => _ = cells.splice(..2, [kind]),
            None => cells.clear(),
        }
    });
    copy_rows(&mut files, "seed-data/item-stats.csv", |copy, cells| {
        // The last copy of the items did not fit.
        if !cells[0].contains('/') {
            cells[0] += &format!(" Mk{}", copy.min(COPIES - 1));
        }
    });
    // Clients know no monster above 1023, so this table cannot even double.
    let mut free = 700..1024;
    copy_rows(&mut files, "seed-data/monsters.csv", |copy, cells| {
        cells[1] += &format!(" Mk{copy}");
        match free.next() {
            Some(number) => cells[0] = number.to_string(),
            None => cells.clear(),
        }
    });
    let is_portuguese = |path: &&str| path.starts_with("seed-data/texts/pt/");
    let translations: Vec<String> = files.paths().into_iter().filter(is_portuguese).map(Into::into).collect();
    for language in LANGUAGES.split(' ') {
        for path in &translations {
            files.add_patch(&path.replace("/pt/", &format!("/{language}/")), text(&files, path).to_owned());
        }
    }
    copy_rows(&mut files, "seed-data/class-stats.csv", |_, _| {});
    copy_rows(&mut files, "seed-data/gaion/garrisons.csv", |copy, cells| cells[0] += &copy.to_string());
    let drops = text(&files, "seed-data/drops.toml").replace("[[drop]]", "[[drop]]\npatch = 'add'");
    files.add_patch("seed-data/drops.toml", drops.repeat(COPIES));
    let maps: Vec<String> =
        files.paths().into_iter().filter(|path| path.starts_with("maps/")).map(Into::into).collect();
    for path in maps {
        let spawns = text(&files, &path).lines().filter(|line| is_single_spawn(line));
        let spawns: String = spawns.map(|spawn| spawn.replacen('{', "{ patch = 'add',", 1) + "\n").collect();
        if !spawns.is_empty() {
            files.add_patch(&path, format!("spawns = [\n{}]", spawns.repeat(COPIES)));
        }
    }
    files
}

/// Returns the bytes of all files, and the shortest time that loading and checking them takes.
fn measure(files: SeedFiles) -> (usize, Duration) {
    let built_in = files.paths().into_iter().filter_map(|path| files.built_in(path));
    let own = files.paths().into_iter().filter(|path| files.get(path) != files.built_in(path));
    let bytes = built_in.chain(own.filter_map(|path| files.get(path))).map(<[u8]>::len).sum();
    let source = GameSource { files, plugins: devias::plugins(), ..GameSource::default() };
    let run = |_| {
        let started = Instant::now();
        std::hint::black_box(source.load().unwrap_or_else(|error| panic!("{error}")).gaps());
        started.elapsed()
    };
    (bytes, (0..RUNS).map(run).min().unwrap_or_default())
}

fn main() {
    let (shipped_bytes, shipped_time) = measure(devias::built_in_files());
    let (bytes, time) = measure(enlarged());
    println!("shipped: {shipped_bytes} bytes in {shipped_time:.0?}");
    println!("enlarged: {bytes} bytes in {time:.2?}");
    println!(
        "{:.1} times the data takes {:.1} times as long",
        bytes as f64 / shipped_bytes as f64,
        time.div_duration_f64(shipped_time)
    );
}
