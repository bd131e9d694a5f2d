//! The shipped data with one file damaged, loaded with all plugins. What loads must also start.
//!
//! An input is two bytes that choose the file, and then edits of five bytes and a text each: where, how many bytes
//! go, and how many come.
#![no_main]

use std::sync::LazyLock;

use devias::world::GameSource;
use devias::world::testkit::Kit;

/// Values at the edges, which a text of one byte stands for. Loading is too slow for the fuzzer to find them itself.
const EDGES: [&str; 12] = [
    "0",
    "-1",
    "255",
    "256",
    "65535",
    "4294967295",
    "9223372036854775807",
    "1e308",
    "nan",
    "0s",
    "99999999h",
    "",
];

static SHIPPED: LazyLock<GameSource> = LazyLock::new(|| GameSource {
    files: devias::built_in_files(),
    plugins: devias::plugins(),
    ..GameSource::default()
});

fn damage(file: &mut Vec<u8>, mut edits: &[u8]) {
    while let Some((&[low, middle, high, gone, new], rest)) = edits.split_first_chunk() {
        let at = u32::from_le_bytes([low, middle, high, 0]) as usize % (file.len() + 1);
        let text;
        (text, edits) = rest.split_at(usize::from(new % 32).min(rest.len()));
        if let [edge] = text {
            let start = at + file[at..].iter().take_while(|byte| !byte.is_ascii_digit()).count();
            let end = start + file[start..].iter().take_while(|byte| byte.is_ascii_alphanumeric()).count();
            file.splice(start..end, EDGES[usize::from(*edge) % EDGES.len()].bytes());
        } else {
            file.splice(at..file.len().min(at + usize::from(gone)), text.iter().copied());
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((choice, edits)) = bytes.split_first_chunk() else { return };
    let paths = Vec::from_iter(SHIPPED.files.paths());
    let path = paths[usize::from(u16::from_le_bytes(*choice)) % paths.len()];
    let mut source = SHIPPED.clone();
    let mut file = SHIPPED.files.get(path).unwrap().to_vec();
    damage(&mut file, edits);
    source.files.add_patch(path, file);
    match source.load() {
        Ok(game) => Kit::new(game).wait_seconds(1),
        Err(findings) => assert!(!findings.to_string().is_empty()),
    }
});
