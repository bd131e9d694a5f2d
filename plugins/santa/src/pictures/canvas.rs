//! Tools to draw with.

use devias_world::panels::{Illustration, Point, Rgb, Shape, Stroke};
use devias_world::{Text, ToText};

use super::colours::INK;

/// The thickness of the dark edge of a filled shape.
const OUTLINE: f64 = 2.2;

/// The shapes of an illustration that is being drawn.
pub(super) struct Canvas {
    width: f64,
    height: f64,
    shapes: Vec<Shape>,
}

/// Draws on a canvas, with an origin and a scale of its own.
pub(super) struct Pen<'c> {
    shapes: &'c mut Vec<Shape>,
    origin: Point,
    scale: f64,
}

impl Canvas {
    pub fn new(width: f64, height: f64) -> Canvas {
        Canvas { width, height, shapes: Vec::new() }
    }

    /// Returns a pen that draws in the canvas's own units.
    pub fn pen(&mut self) -> Pen<'_> {
        Pen { shapes: &mut self.shapes, origin: (0.0, 0.0), scale: 1.0 }
    }

    pub fn described(self, description: Text) -> Illustration {
        Illustration::new(self.width, self.height, self.shapes, description)
    }

    pub fn into_decoration(self) -> Illustration {
        Illustration::decoration(self.width, self.height, self.shapes)
    }
}

pub(super) fn solid(colour: Rgb, width: f64) -> Stroke {
    Stroke { colour, width, is_dashed: false }
}

pub(super) fn dashed(colour: Rgb, width: f64) -> Stroke {
    Stroke { colour, width, is_dashed: true }
}

/// Returns the point at a distance from `centre`. The angle is in degrees, clockwise from straight up.
pub(super) fn around(centre: Point, distance: f64, degrees: f64) -> Point {
    let (sin, cos) = degrees.to_radians().sin_cos();
    (centre.0 + distance * sin, centre.1 - distance * cos)
}

/// Returns the corners of a star, whose tips are at the distance `outer` and whose notches are at `inner`.
pub(super) fn star(centre: Point, tips: u8, outer: f64, inner: f64) -> Vec<Point> {
    let corner = |index: u8| {
        let distance = if index.is_multiple_of(2) { outer } else { inner };
        around(centre, distance, f64::from(index) * 180.0 / f64::from(tips))
    };
    (0..tips * 2).map(corner).collect()
}

/// Returns points along a curve from `from` to `to`, which bends towards `pull`.
pub(super) fn curve(from: Point, pull: Point, to: Point) -> Vec<Point> {
    const STEPS: u8 = 10;
    let point = |step: u8| {
        let done = f64::from(step) / f64::from(STEPS);
        let left = 1.0 - done;
        let blend =
            |from: f64, pull: f64, to: f64| left * left * from + 2.0 * left * done * pull + done * done * to;
        (blend(from.0, pull.0, to.0), blend(from.1, pull.1, to.1))
    };
    (0..=STEPS).map(point).collect()
}

pub(super) fn rectangle((left, top): Point, (right, bottom): Point) -> [Point; 4] {
    [(left, top), (right, top), (right, bottom), (left, bottom)]
}

/// Completes the right half of an outline with its mirror image.
pub(super) fn symmetric(half: &[Point]) -> Vec<Point> {
    half.iter().copied().chain(half.iter().rev().map(|(x, y)| (-x, *y))).collect()
}

/// Returns the middle of one of `count` places that stand in a row around `middle`.
pub(super) fn in_row(place: usize, count: usize, middle: f64, spacing: f64) -> f64 {
    middle + (place as f64 - (count as f64 - 1.0) / 2.0) * spacing
}

/// Keeps the numbers of a page short.
fn rounded(length: f64) -> f64 {
    (length * 10.0).round() / 10.0
}

impl Pen<'_> {
    /// Returns a pen whose origin is at `centre`, and for which a length of 100 is `size`.
    pub fn at(&mut self, centre: Point, size: f64) -> Pen<'_> {
        Pen { origin: self.place(centre), scale: self.scale * size / 100.0, shapes: self.shapes }
    }

    fn place(&self, (x, y): Point) -> Point {
        (rounded(self.origin.0 + x * self.scale), rounded(self.origin.1 + y * self.scale))
    }

    fn places(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|point| self.place(*point)).collect()
    }

    fn scaled(&self, stroke: Stroke) -> Stroke {
        Stroke { width: rounded(stroke.width * self.scale), ..stroke }
    }

    pub fn line(&mut self, points: &[Point], stroke: Stroke) {
        self.shapes.push(Shape::Line { points: self.places(points), stroke: self.scaled(stroke) });
    }

    pub fn polygon(&mut self, points: &[Point], fill: Option<Rgb>, stroke: Option<Stroke>) {
        let stroke = stroke.map(|stroke| self.scaled(stroke));
        self.shapes.push(Shape::Polygon { points: self.places(points), fill, stroke });
    }

    pub fn circle(&mut self, centre: Point, radius: f64, fill: Option<Rgb>, stroke: Option<Stroke>) {
        let stroke = stroke.map(|stroke| self.scaled(stroke));
        let radius = rounded(radius * self.scale);
        self.shapes.push(Shape::Circle { centre: self.place(centre), radius, fill, stroke });
    }

    /// Draws a filled polygon with a dark edge.
    pub fn patch(&mut self, points: &[Point], fill: Rgb) {
        self.polygon(points, Some(fill), Some(solid(INK, OUTLINE)));
    }

    /// Draws a filled circle with a dark edge.
    pub fn ball(&mut self, centre: Point, radius: f64, fill: Rgb) {
        self.circle(centre, radius, Some(fill), Some(solid(INK, OUTLINE)));
    }

    /// Draws a filled circle without an edge.
    pub fn dot(&mut self, centre: Point, radius: f64, fill: Rgb) {
        self.circle(centre, radius, Some(fill), None);
    }

    /// Writes words that are at most `room` wide.
    pub fn label(&mut self, centre: Point, size: f64, room: f64, colour: Rgb, words: impl ToText) {
        self.shapes.push(Shape::Label {
            centre: self.place(centre),
            size: size * self.scale,
            room: room * self.scale,
            colour,
            text: words.to_text(),
        });
    }

    /// Writes a letter, a number or a sign.
    pub fn sign(&mut self, centre: Point, size: f64, colour: Rgb, sign: impl ToString) {
        self.label(centre, size, size * 2.0, colour, sign.to_string());
    }
}
