//! The colours that pictures are drawn in, and those that a puzzle can ask for.

use devias_world::panels::Rgb;
use devias_world::{Text, text};

pub(super) const INK: Rgb = Rgb(0x1c, 0x25, 0x41);
pub(super) const WHITE: Rgb = Rgb(0xff, 0xff, 0xff);
pub(super) const CREAM: Rgb = Rgb(0xff, 0xf8, 0xe4);
pub(super) const RED: Rgb = Rgb(0xc2, 0x26, 0x38);
pub(super) const GOLD: Rgb = Rgb(0xf0, 0xbb, 0x3c);
pub(super) const OLD_GOLD: Rgb = Rgb(0xb8, 0x86, 0x2b);
pub(super) const GREEN: Rgb = Rgb(0x2f, 0x8a, 0x57);
pub(super) const BLUE: Rgb = Rgb(0x4a, 0x8f, 0xdc);
pub(super) const ICE: Rgb = Rgb(0xcf, 0xe6, 0xf5);
pub(super) const SILVER: Rgb = Rgb(0xbc, 0xc2, 0xcc);
pub(super) const SLATE: Rgb = Rgb(0x7d, 0x8b, 0xa8);
pub(super) const PURPLE: Rgb = Rgb(0x86, 0x52, 0xb5);
pub(super) const WOOD: Rgb = Rgb(0xb9, 0x83, 0x4f);
pub(super) const SKIN: Rgb = Rgb(0xfb, 0xd3, 0xb0);

/// The colour of an ornament or a snowflake. A picture always writes its name beside it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Colour {
    Red,
    Gold,
    Silver,
    Green,
    Blue,
    White,
    Purple,
}

impl Colour {
    pub const CHOICES: [(Colour, &str); 7] = [
        (Colour::Red, "red"),
        (Colour::Gold, "gold"),
        (Colour::Silver, "silver"),
        (Colour::Green, "green"),
        (Colour::Blue, "blue"),
        (Colour::White, "white"),
        (Colour::Purple, "purple"),
    ];

    pub fn name(self) -> Text {
        match self {
            Colour::Red => text!("santa.red"),
            Colour::Gold => text!("santa.gold"),
            Colour::Silver => text!("santa.silver"),
            Colour::Green => text!("santa.green"),
            Colour::Blue => text!("santa.blue"),
            Colour::White => text!("santa.white"),
            Colour::Purple => text!("santa.purple"),
        }
    }

    pub(super) fn rgb(self) -> Rgb {
        match self {
            Colour::Red => RED,
            Colour::Gold => GOLD,
            Colour::Silver => SILVER,
            Colour::Green => GREEN,
            Colour::Blue => BLUE,
            Colour::White => WHITE,
            Colour::Purple => PURPLE,
        }
    }
}
