//! Small drawings of things. Each fills a square from -50 to 50.

use devias_world::panels::{Illustration, Point, Rgb};
use devias_world::{Text, text};

use super::canvas::{Canvas, Pen, around, curve, rectangle, solid, star, symmetric};
use super::colours::*;

const MIDDLE: Point = (0.0, 0.0);

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Motif {
    Tree,
    Bell,
    Star,
    #[default]
    Gift,
    Candle,
    Bottle,
    Gear,
    Santa,
    Scroll,
    Envelope,
    Snowflake,
    Ornament,
}

impl Motif {
    /// The motifs that can stand in a sum, by the words for them in a seed file.
    pub(super) const SYMBOLS: [(Motif, &str); 12] = [
        (Motif::Tree, "tree"),
        (Motif::Bell, "bell"),
        (Motif::Star, "star"),
        (Motif::Gift, "gift"),
        (Motif::Candle, "candle"),
        (Motif::Bottle, "bottle"),
        (Motif::Gear, "gear"),
        (Motif::Santa, "santa"),
        (Motif::Scroll, "scroll"),
        (Motif::Envelope, "envelope"),
        (Motif::Snowflake, "snowflake"),
        (Motif::Ornament, "ornament"),
    ];

    pub(super) fn name(self) -> Text {
        match self {
            Motif::Tree => text!("santa.tree"),
            Motif::Bell => text!("santa.bell"),
            Motif::Star => text!("santa.star"),
            Motif::Gift => text!("santa.gift"),
            Motif::Candle => text!("santa.candle"),
            Motif::Bottle => text!("santa.bottle"),
            Motif::Gear => text!("santa.gear"),
            Motif::Santa => text!("santa.little_santa"),
            Motif::Scroll => text!("santa.scroll"),
            Motif::Envelope => text!("santa.envelope"),
            Motif::Snowflake => text!("santa.snowflake"),
            Motif::Ornament => text!("santa.ornament"),
        }
    }

    pub(super) fn draw(self, mut pen: Pen) {
        match self {
            Motif::Tree => tree(pen),
            Motif::Bell => bell(pen),
            Motif::Star => pen.patch(&star((0.0, 4.0), 5, 50.0, 22.0), GOLD),
            Motif::Gift => gift(pen),
            Motif::Candle => candle(pen),
            Motif::Bottle => bottle(pen),
            Motif::Gear => gear(pen),
            Motif::Santa => santa(pen),
            Motif::Scroll => scroll(pen),
            Motif::Envelope => envelope(pen),
            Motif::Snowflake => snowflake(pen, ICE),
            Motif::Ornament => ornament(pen, Colour::Purple),
        }
    }
}

fn tree(mut pen: Pen) {
    pen.patch(&rectangle((-7.0, 30.0), (7.0, 48.0)), WOOD);
    let half = [(0.0, -48.0), (20.0, -20.0), (10.0, -20.0), (31.0, 7.0), (18.0, 7.0), (41.0, 35.0)];
    pen.patch(&symmetric(&half), GREEN);
    for light in [(2.0, -24.0), (-10.0, -3.0), (9.0, 0.0), (-20.0, 26.0), (0.0, 19.0), (20.0, 26.0)] {
        pen.dot(light, 3.2, CREAM);
    }
}

fn bell(mut pen: Pen) {
    pen.circle((0.0, -40.0), 7.0, None, Some(solid(INK, 3.0)));
    pen.ball((0.0, 38.0), 9.0, GOLD);
    let shoulder = curve((0.0, -35.0), (24.0, -35.0), (25.0, -4.0));
    let skirt = curve((25.0, -4.0), (26.0, 18.0), (40.0, 26.0));
    pen.patch(&symmetric(&[shoulder, skirt].concat()), RED);
    pen.patch(&rectangle((-41.0, 26.0), (41.0, 35.0)), GOLD);
    pen.line(&curve((-7.0, -26.0), (-16.0, -22.0), (-16.0, -2.0)), solid(WHITE, 3.0));
}

fn gift(mut pen: Pen) {
    pen.patch(&rectangle((-33.0, -8.0), (33.0, 48.0)), RED);
    pen.patch(&rectangle((-38.0, -20.0), (38.0, -4.0)), RED);
    pen.patch(&rectangle((-6.0, -20.0), (6.0, 48.0)), GOLD);
    pen.patch(&symmetric(&[(0.0, -20.0), (16.0, -42.0), (27.0, -36.0), (25.0, -23.0), (0.0, -20.0)]), GOLD);
}

fn candle(mut pen: Pen) {
    pen.patch(&symmetric(&curve((0.0, -48.0), (19.0, -20.0), (0.0, -17.0))), GOLD);
    pen.line(&[(0.0, -24.0), (0.0, -10.0)], solid(INK, 2.2));
    pen.patch(&rectangle((-10.0, -10.0), (10.0, 40.0)), CREAM);
    pen.patch(&symmetric(&[(28.0, 38.0), (20.0, 48.0)]), OLD_GOLD);
}

fn bottle(mut pen: Pen) {
    pen.patch(&rectangle((-6.0, -49.0), (6.0, -38.0)), WOOD);
    let shoulder = curve((8.0, -20.0), (23.0, -14.0), (23.0, 2.0));
    pen.patch(&symmetric(&[&[(8.0, -39.0)], &shoulder[..], &[(23.0, 44.0), (19.0, 48.0)]].concat()), ICE);
    pen.patch(&symmetric(&[(23.0, 10.0), (23.0, 44.0), (19.0, 48.0)]), GREEN);
    pen.line(&[(-15.0, 18.0), (-15.0, 39.0)], solid(WHITE, 3.0));
}

fn gear(mut pen: Pen) {
    const TOOTH: [(f64, f64); 4] = [(35.0, -14.0), (48.0, -8.0), (48.0, 8.0), (35.0, 14.0)];
    let tooth = |index: u8| TOOTH.map(|(far, turn)| around(MIDDLE, far, f64::from(index) * 45.0 + turn));
    pen.patch(&(0..8).flat_map(tooth).collect::<Vec<_>>(), GOLD);
    pen.ball(MIDDLE, 14.0, WHITE);
}

fn santa(mut pen: Pen) {
    let beard = curve((29.0, -6.0), (38.0, 34.0), (0.0, 49.0));
    pen.patch(&symmetric(&beard), WHITE);
    pen.patch(&symmetric(&curve((22.0, -8.0), (24.0, 18.0), (0.0, 18.0))), SKIN);
    let front = curve((-27.0, -14.0), (-14.0, -62.0), (34.0, -41.0));
    let back = curve((34.0, -41.0), (14.0, -38.0), (27.0, -14.0));
    pen.patch(&[front, back].concat(), RED);
    pen.ball((37.0, -39.0), 7.5, WHITE);
    pen.patch(&symmetric(&curve((29.0, -18.0), (37.0, -11.5), (29.0, -5.0))), WHITE);
    let upper_edge = curve((0.0, 11.0), (10.0, 8.0), (23.0, 20.0));
    let lower_edge = curve((23.0, 20.0), (8.0, 27.0), (0.0, 18.0));
    pen.patch(&symmetric(&[upper_edge, lower_edge].concat()), WHITE);
    pen.dot((-10.0, 2.5), 2.5, INK);
    pen.dot((10.0, 2.5), 2.5, INK);
    pen.ball((0.0, 10.0), 4.5, RED);
}

fn scroll(mut pen: Pen) {
    pen.patch(&rectangle((-30.0, -36.0), (30.0, 36.0)), CREAM);
    pen.patch(&rectangle((-38.0, -44.0), (38.0, -32.0)), WOOD);
    pen.patch(&rectangle((-38.0, 32.0), (38.0, 44.0)), WOOD);
    pen.line(&[(-6.0, 22.0), (-6.0, -22.0), (14.0, -10.0), (-6.0, 2.0), (14.0, 20.0)], solid(RED, 5.0));
}

fn envelope(mut pen: Pen) {
    pen.patch(&rectangle((-45.0, -30.0), (45.0, 30.0)), WHITE);
    pen.patch(&[(-45.0, -30.0), (0.0, 8.0), (45.0, -30.0)], CREAM);
    pen.ball((0.0, 6.0), 9.0, RED);
}

/// Draws a snowflake with a dark edge, so that a white one shows too.
pub(super) fn snowflake(mut pen: Pen, colour: Rgb) {
    // One line runs out along each arm and twig, and back again.
    let mut line = Vec::new();
    for arm in 0..6 {
        let degrees = f64::from(arm) * 60.0;
        line.push(MIDDLE);
        for (distance, length) in [(22.0, 14.0), (35.0, 10.0)] {
            let fork = around(MIDDLE, distance, degrees);
            let twig = |turn: f64| around(fork, length, degrees + turn);
            line.extend([fork, twig(-50.0), fork, twig(50.0), fork]);
        }
        line.push(around(MIDDLE, 47.0, degrees));
    }
    pen.line(&line, solid(INK, 6.4));
    pen.line(&line, solid(colour, 4.2));
    pen.polygon(&star(MIDDLE, 6, 14.0, 8.5), Some(colour), Some(solid(INK, 1.1)));
}

/// Draws a bauble. Each colour has its own pattern, so that it can be told from the others in grey.
pub(super) fn ornament(mut pen: Pen, colour: Colour) {
    pen.circle((0.0, -44.0), 5.0, None, Some(solid(INK, 2.2)));
    pen.patch(&rectangle((-9.0, -40.0), (9.0, -28.0)), CREAM);
    pen.ball((0.0, 8.0), 40.0, colour.rgb());
    let mut pen = pen.at((0.0, 8.0), 100.0);
    match colour {
        Colour::Red => {
            for y in [-12.0, 8.0] {
                pen.line(&curve((-33.0, y), (0.0, y + 12.0), (33.0, y)), solid(WHITE, 6.0));
            }
        }
        Colour::Gold => pen.patch(&star(MIDDLE, 5, 26.0, 11.0), WHITE),
        Colour::Silver => {
            for spot in star(MIDDLE, 3, 23.0, 23.0).into_iter().chain([MIDDLE]) {
                pen.dot(spot, 5.0, INK);
            }
        }
        Colour::Green => {
            let zigzag = [(-30.0, 8.0), (-15.0, -9.0), (0.0, 8.0), (15.0, -9.0), (30.0, 8.0)];
            pen.line(&zigzag, solid(WHITE, 6.0));
        }
        Colour::Blue => pen.circle(MIDDLE, 19.0, None, Some(solid(WHITE, 7.0))),
        Colour::White => pen.patch(&star(MIDDLE, 2, 26.0, 17.0), INK),
        Colour::Purple => pen.patch(&star(MIDDLE, 4, 28.0, 9.0), WHITE),
    }
}

fn holly(mut pen: Pen) {
    const LEAF: [(f64, f64); 10] = [
        (0.0, 0.0),
        (20.0, -40.0),
        (24.0, -18.0),
        (37.0, -22.0),
        (37.0, -8.0),
        (52.0, 0.0),
        (37.0, 8.0),
        (37.0, 22.0),
        (24.0, 18.0),
        (20.0, 40.0),
    ];
    for degrees in [-105.0, 105.0] {
        pen.patch(&LEAF.map(|(far, turn)| around(MIDDLE, far, degrees + turn)), GREEN);
    }
    for berry in [(-7.0, -3.0), (7.0, -3.0), (0.0, 8.0)] {
        pen.ball(berry, 8.0, RED);
    }
}

/// Returns a golden rule with holly, to stand below a heading. It has nothing that a puzzle counts or looks for.
pub(crate) fn garland() -> Illustration {
    let mut canvas = Canvas::new(600.0, 34.0);
    let mut pen = canvas.pen();
    for side in [-1.0, 1.0] {
        let x = |distance: f64| 300.0 + side * distance;
        pen.polygon(&[(x(48.0), 15.8), (x(270.0), 17.0), (x(48.0), 18.2)], Some(OLD_GOLD), None);
        pen.polygon(&star((x(48.0), 17.0), 2, 4.5, 7.0), Some(OLD_GOLD), None);
    }
    holly(pen.at((300.0, 14.0), 66.0));
    canvas.into_decoration()
}

/// Returns a motif on a light medal.
pub(crate) fn emblem(motif: Motif) -> Illustration {
    let mut canvas = Canvas::new(100.0, 100.0);
    canvas.pen().circle((50.0, 50.0), 47.0, Some(CREAM), Some(solid(GOLD, 5.0)));
    motif.draw(canvas.pen().at((50.0, 50.0), 68.0));
    canvas.into_decoration()
}
