//! What each tile of a map is, read from the game's `.att` files.

use std::fmt;
use std::sync::Arc;

use devias_protocol::{Rect, TerrainFlags, Tile};

const TILES: usize = 256 * 256;
const SERVER_HEADER: [u8; 3] = [0x00, 0xFF, 0xFF];

/// Why a file could not be read as terrain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum TerrainError {
    /// The file has the wrong size. The value is its size in bytes.
    #[error("it has {0} bytes, but a terrain file has 65,539 (server) or 65,540 or 131,076 (client)")]
    WrongSize(usize),
    /// The file has the wrong header, or it was encrypted with other keys.
    #[error("it does not start as a Season 6 terrain file does; other versions use other keys")]
    WrongHeader,
}

/// One map's 256 x 256 tiles. Clones share them.
#[derive(Clone, PartialEq, Eq)]
pub struct Terrain(Arc<[TerrainFlags]>);

impl Terrain {
    /// Returns terrain without any walls, in which these areas are safe zones.
    pub(crate) fn open_ground(safe_zones: &[Rect]) -> Terrain {
        let mut tiles = vec![TerrainFlags::empty(); TILES];
        for tile in safe_zones.iter().flat_map(|zone| zone.tiles()) {
            tiles[index(tile)] = TerrainFlags::SAFE;
        }
        Terrain(tiles.into())
    }

    /// Reads a server's `TerrainN.att` or a client's `EncTerrainN.att`, and tells them apart by their sizes. Fails if
    /// the size or the header fits neither.
    pub fn from_file(bytes: &[u8]) -> Result<Terrain, TerrainError> {
        let flags = |bytes: &[u8], stride| {
            Terrain(
                bytes.iter().step_by(stride).map(|byte| TerrainFlags::from_bits_truncate(*byte)).collect(),
            )
        };
        if bytes.len() == SERVER_HEADER.len() + TILES {
            return bytes
                .strip_prefix(&SERVER_HEADER)
                .map(|tiles| flags(tiles, 1))
                .ok_or(TerrainError::WrongHeader);
        }
        if ![4 + TILES, 4 + 2 * TILES].contains(&bytes.len()) {
            return Err(TerrainError::WrongSize(bytes.len()));
        }
        match &decrypt(bytes)[..] {
            // Of a two-byte tile the client keeps the low byte.
            [0, _, 0xFF, 0xFF, tiles @ ..] => Ok(flags(tiles, tiles.len() / TILES)),
            _ => Err(TerrainError::WrongHeader),
        }
    }

    /// Returns the terrain as the bytes of a file in the server's format.
    pub fn to_file(&self) -> Vec<u8> {
        SERVER_HEADER.into_iter().chain(self.0.iter().map(|flags| flags.bits())).collect()
    }

    /// Returns a tile's flags, without the changes that an instance may have made.
    pub fn at(&self, tile: Tile) -> TerrainFlags {
        self.0[index(tile)]
    }

    /// Counts the walkable tiles among the map's 65,536.
    pub fn walkable_tiles(&self) -> usize {
        self.0.iter().filter(|flags| flags.is_walkable()).count()
    }
}

impl fmt::Debug for Terrain {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Terrain({} walkable tiles)", self.walkable_tiles())
    }
}

fn index(tile: Tile) -> usize {
    usize::from(tile.y) * 256 + usize::from(tile.x)
}

fn decrypt(file: &[u8]) -> Vec<u8> {
    const OUTER: [u8; 16] =
        [0xD1, 0x73, 0x52, 0xF6, 0xD2, 0x9A, 0xCB, 0x27, 0x3E, 0xAF, 0x59, 0x31, 0x37, 0xB3, 0xE7, 0xA2];
    const INNER: [u8; 3] = [0xFC, 0xCF, 0xAB];
    let rolling = std::iter::once(0x5E).chain(file.iter().map(|byte| byte.wrapping_add(0x3D)));
    let plain =
        |(at, (byte, key)): (usize, (&u8, u8))| (byte ^ OUTER[at % 16]).wrapping_sub(key) ^ INNER[at % 3];
    file.iter().zip(rolling).enumerate().map(plain).collect()
}
