//! How admins write this crate's types in data files and chat commands.
//!
//! Only the crate of a type or of a trait may join the two, and the reader knows no game. So they are joined here.

use devias_seed::{Complaint, Field, Parser, quoted};

use crate::{Attribute, Direction, NpcWindow, Rect, Tile, Zen};

impl Field for Rect {
    /// Reads `x1,y1-x2,y2`, or `x,y` for a single tile.
    fn parse(text: &str) -> Result<Rect, Complaint> {
        let tile = |text: &str| {
            let (x, y) = text.split_once(',')?;
            Some(Tile::new(x.trim().parse().ok()?, y.trim().parse().ok()?))
        };
        // Word processors turn a hyphen into an en dash.
        let (first, last) = text.split_once(['-', '\u{2013}']).unwrap_or((text, text));
        tile(first).zip(tile(last)).map(|(a, b)| Rect::new(a, b)).ok_or_else(|| {
            Complaint::new(
                format!("{} is not an area", quoted(text)),
                "write \"x,y\" or \"x1,y1-x2,y2\" with 0 to 255",
            )
        })
    }
}

impl Field for Tile {
    fn parse(text: &str) -> Result<Tile, Complaint> {
        let area = Rect::parse(text).ok().filter(|area| area.min() == area.max());
        area.map(Rect::min).ok_or_else(|| {
            Complaint::new(format!("{} is not a tile", quoted(text)), "write \"x,y\" with 0 to 255")
        })
    }
}

impl Field for Direction {
    fn parse(text: &str) -> Result<Direction, Complaint> {
        (0..=7u8).parse(text).map(Direction::new)
    }
}

impl Field for Zen {
    fn parse(text: &str) -> Result<Zen, Complaint> {
        (0..=Zen::MAX.0).parse(text).map(Zen)
    }
}

impl Field for NpcWindow {
    fn parse(text: &str) -> Result<NpcWindow, Complaint> {
        NpcWindow::NAMES.parse(text)
    }
}

impl Field for Attribute {
    fn parse(text: &str) -> Result<Attribute, Complaint> {
        use Attribute::*;
        [(Strength, "str"), (Agility, "agi"), (Vitality, "vit"), (Energy, "ene"), (Command, "cmd")]
            .parse(text)
    }
}
