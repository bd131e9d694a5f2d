//! The figures of constellations, as simple sketches.

use devias_world::panels::Point;

use super::canvas::{Pen, around, solid, star};
use super::colours::{GOLD, INK, SLATE};
use crate::hunt::essence;

/// A figure is one line from star to star, in a square from -50 to 50. The line may pass a star more than once.
#[rustfmt::skip]
const FIGURES: [(&str, &[(i8, i8)]); 12] = [
    ("ursaminor", &[(-46, -34), (-26, -26), (-10, -12), (2, 6), (-4, 28), (30, 38), (36, 14), (2, 6)]),
    ("ursamajor", &[(-50, 4), (-32, -14), (-12, -10), (8, -2), (14, 22), (42, 22), (50, -8), (8, -2)]),
    ("orion", &[(-13, 6), (-26, -32), (0, -44), (22, -28), (13, -2), (0, 2), (-13, 6), (-20, 42), (28, 36), (13, -2)]),
    ("cassiopeia", &[(-48, -22), (-26, 18), (0, -4), (22, 26), (48, -16)]),
    ("lyra", &[(4, -16), (28, -38), (2, -42), (4, -16), (-20, -6), (-28, 40), (-4, 30), (4, -16)]),
    ("draco", &[(-48, 34), (-22, 38), (-8, 16), (-30, -8), (-14, -34), (10, -10), (28, -12), (30, -36), (48, -28), (28, -12)]),
    ("cygnus", &[(-22, -38), (-6, -10), (-44, 16), (-6, -10), (40, -32), (-6, -10), (10, 16), (26, 42)]),
    ("leo", &[(40, -30), (24, -40), (10, -24), (22, -4), (30, 26), (-22, 22), (-48, 26), (-24, 0), (22, -4)]),
    ("cepheus", &[(-24, -4), (-4, -44), (24, -8), (-24, -4), (-22, 38), (28, 32), (24, -8)]),
    ("gemini", &[(-34, 40), (-22, 8), (-26, -20), (-20, -42), (-26, -20), (14, -22), (10, -44), (14, -22), (20, 6), (36, 36)]),
    ("taurus", &[(-46, -14), (-6, 10), (14, 22), (10, -2), (-24, -40), (10, -2), (14, 22), (46, 34)]),
    ("pegasus", &[(-48, -36), (-16, -22), (20, -24), (46, -38), (20, -24), (20, 14), (44, 34), (20, 14), (-18, 16), (-16, -22)]),
];

/// Returns the line of a constellation. One that is not in the table gets a figure that follows from its name.
fn figure(name: &str) -> Vec<Point> {
    let name = essence(name);
    if let Some((_, line)) = FIGURES.iter().find(|(known, _)| *known == name) {
        return line.iter().map(|(x, y)| (f64::from(*x), f64::from(*y))).collect();
    }
    let point = |(letter, step): (u8, u8)| {
        around(
            (0.0, 0.0),
            18.0 + f64::from(letter % 7) * 4.5,
            f64::from(step) * 55.0 + f64::from(letter % 20),
        )
    };
    name.bytes().cycle().zip(0..6).map(point).collect()
}

pub(super) fn draw(mut pen: Pen, name: &str) {
    let line = figure(name);
    pen.line(&line, solid(SLATE, 2.2));
    for (index, point) in line.iter().enumerate() {
        if index == 0 {
            pen.polygon(&star(*point, 4, 12.0, 4.5), Some(GOLD), Some(solid(INK, 1.4)));
        } else if !line[..index].contains(point) {
            pen.dot(*point, 4.0, INK);
        }
    }
}
