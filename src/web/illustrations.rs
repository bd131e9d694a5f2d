//! An illustration as SVG. Only numbers and colours reach its attributes, and the template escapes every word.

use askama::Template;
use devias_world::panels::{Illustration, Point, Shape};
use devias_world::{Text, Texts};

use super::drawing::Drawing;

/// About how wide a small letter of a label is, as a share of its size.
const SMALL_LETTER: f64 = 0.53;
/// The same for a capital.
const CAPITAL: f64 = 0.76;
/// The same for a letter of a script such as Chinese or Korean.
const SQUARE_LETTER: f64 = 1.0;

#[derive(Template)]
#[template(path = "illustration.html")]
pub(super) struct Svg<'a> {
    texts: &'a Texts,
    illustration: &'a Illustration,
}

impl Drawing<'_> {
    pub(super) fn svg<'a>(&'a self, illustration: &'a Illustration) -> Svg<'a> {
        Svg { texts: self.texts, illustration }
    }
}

impl Svg<'_> {
    fn say(&self, text: &Text) -> String {
        self.texts.render(text)
    }

    fn list(&self, points: &[Point]) -> String {
        points.iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ")
    }

    /// Returns the size at which a label fits its room. The reader's font is not known, so the width is an estimate.
    fn fitted(&self, text: &Text, size: &f64, room: &f64) -> String {
        let width_of = |letter: char| match letter {
            '\u{2e80}'.. => SQUARE_LETTER,
            _ if letter.is_uppercase() => CAPITAL,
            _ => SMALL_LETTER,
        };
        let width: f64 = self.say(text).chars().map(width_of).sum();
        format!("{:.2}", size.min(room / width))
    }
}
