//! Any bytes as a terrain file: as they are, and repeated to each size that such a file can have.
#![no_main]

use devias_protocol::Tile;
use devias_world::maps::Terrain;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for size in [bytes.len(), 65_539, 65_540, 131_076] {
        let mut file = bytes.repeat(size.div_ceil(bytes.len().max(1)));
        file.truncate(size);
        if let Ok(terrain) = Terrain::from_file(&file) {
            terrain.at(Tile::new(255, 255));
            assert_eq!(Terrain::from_file(&terrain.to_file()), Ok(terrain));
        }
    }
});
