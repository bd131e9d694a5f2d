//! A drawing that a plugin makes of shapes and labels. It holds no markup, so it cannot change the page around it.

use std::fmt;
use std::sync::Arc;

use super::texts::Text;

/// A place in an [`Illustration`]: the distance from its left edge, and then from its top edge.
pub type Point = (f64, f64);

/// A vector drawing. Browsers and handouts show it on a light ground, as large as there is room for.
///
/// A clone shares the shapes, so make an illustration once, when the data is read, and clone it into each panel.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Illustration {
    /// The width, in the units of the shapes.
    pub width: f64,
    /// The height, in the units of the shapes.
    pub height: f64,
    /// Says in words all that the drawing says. Game clients and screen readers get it in place of the drawing.
    /// It is `None` for a decoration.
    pub description: Option<Text>,
    /// The shapes. A later one covers an earlier one.
    pub shapes: Arc<[Shape]>,
}

impl Illustration {
    /// Creates an illustration that tells the reader something.
    pub fn new(width: f64, height: f64, shapes: Vec<Shape>, description: Text) -> Illustration {
        Illustration { description: Some(description), ..Illustration::decoration(width, height, shapes) }
    }

    /// Creates an illustration that only adorns. It has no ground, and game clients and screen readers skip it.
    pub fn decoration(width: f64, height: f64, shapes: Vec<Shape>) -> Illustration {
        Illustration { width, height, description: None, shapes: shapes.into() }
    }
}

/// One piece of an [`Illustration`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// Straight lines from each point to the next.
    Line {
        /// The points, in order.
        points: Vec<Point>,
        /// How the line is drawn.
        stroke: Stroke,
    },
    /// An area with straight edges.
    Polygon {
        /// The corners, in order. The last is joined to the first.
        points: Vec<Point>,
        /// The colour of the inside, if it has one.
        fill: Option<Rgb>,
        /// How the edge is drawn, if it is.
        stroke: Option<Stroke>,
    },
    /// A circle or a disc.
    Circle {
        /// The middle of the circle.
        centre: Point,
        /// Half of the circle's width.
        radius: f64,
        /// The colour of the inside, if it has one.
        fill: Option<Rgb>,
        /// How the edge is drawn, if it is.
        stroke: Option<Stroke>,
    },
    /// Words on one line.
    Label {
        /// The middle of the words.
        centre: Point,
        /// The size of the letters.
        size: f64,
        /// The width that the words may take. Longer words get smaller letters.
        room: f64,
        /// The colour of the letters.
        colour: Rgb,
        /// The words.
        text: Text,
    },
}

/// How a line or an edge is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    /// The line's colour.
    pub colour: Rgb,
    /// The line's thickness.
    pub width: f64,
    /// Whether the line is broken into dashes, as one to cut along is.
    pub is_dashed: bool,
}

/// A colour, as its red, green and blue. It is displayed like `#c9972b`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Rgb(pub u8, pub u8, pub u8);

impl fmt::Display for Rgb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}
