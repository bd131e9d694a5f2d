//! A star chart with a grid. The puzzle asks for the constellation at which a route ends.

use std::collections::BTreeMap;
use std::fmt;

use devias_world::panels::{Illustration, Point};
use devias_world::seed::{Complaint, Field, Parser, Record, quoted};
use devias_world::{Text, ToText, text};

use super::canvas::{Canvas, Pen, around, in_row, rectangle, solid, star};
use super::colours::{GOLD, INK, OLD_GOLD, RED, SLATE, WHITE};
use super::{Motif, Picture, Setting, constellations};

const CELL: f64 = 100.0;
/// The room for letters and numbers on each side of the grid.
const MARGIN: f64 = 40.0;
/// The height of the compass and the route, below the grid.
const LEGEND: f64 = 156.0;

/// A square of the chart. Both are counted from 0: the columns eastwards, and the rows northwards.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Cell {
    column: u8,
    row: u8,
}

impl Field for Cell {
    fn parse(text: &str) -> Result<Cell, Complaint> {
        match *text.to_uppercase().as_bytes() {
            [letter @ b'A'..=b'I', digit @ b'1'..=b'9'] => {
                Ok(Cell { column: letter - b'A', row: digit - b'1' })
            }
            _ => Err(Complaint::new(format!("{} is not a square of a chart", quoted(text)), "use A1 to I9")),
        }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", char::from(b'A' + self.column), self.row + 1)
    }
}

#[derive(Clone, Copy)]
enum Heading {
    North,
    East,
    South,
    West,
}

impl Heading {
    const CHOICES: [(Heading, &str); 4] = [
        (Heading::North, "north"),
        (Heading::East, "east"),
        (Heading::South, "south"),
        (Heading::West, "west"),
    ];

    fn name(self) -> Text {
        match self {
            Heading::North => text!("santa.north"),
            Heading::East => text!("santa.east"),
            Heading::South => text!("santa.south"),
            Heading::West => text!("santa.west"),
        }
    }

    fn degrees(self) -> f64 {
        f64::from(self as u8) * 90.0
    }
}

/// One straight piece of the route, such as `2 north`.
struct Leg {
    squares: u8,
    heading: Heading,
}

impl Field for Leg {
    fn parse(text: &str) -> Result<Leg, Complaint> {
        let (squares, heading) = text.split_once(' ').ok_or_else(|| {
            Complaint::new(
                format!("{} is not a number and a heading", quoted(text)),
                "write it like \"2 north\"",
            )
        })?;
        Ok(Leg { squares: (1..=8u8).parse(squares)?, heading: Heading::CHOICES.parse(heading)? })
    }
}

impl ToText for Leg {
    fn to_text(&self) -> Text {
        text!("santa.leg", squares = self.squares, heading = self.heading.name())
    }
}

struct Chart {
    /// The square in the north-east.
    corner: Cell,
    start: Cell,
    route: Vec<Leg>,
    constellations: BTreeMap<Cell, String>,
}

pub(super) fn read(record: &Record, setting: &Setting) -> Option<Picture> {
    let mut chart = Chart {
        corner: record.get("corner"),
        start: record.get("start"),
        route: record.list("route"),
        constellations: BTreeMap::new(),
    };
    let is_large = chart.corner.column >= 3 && chart.corner.row >= 3;
    let mut is_complete = true;
    for section in record.sections("constellations") {
        let name: String = section.get("name");
        let Some(cell) = section.optional::<Cell>("at") else {
            is_complete = section.require(false, "at", "\"at\" has no value", "give it a square, such as C2");
            continue;
        };
        is_complete &= !name.is_empty();
        // A corner that is wrong has its own finding.
        let is_on_chart = !is_large || chart.holds(cell);
        is_complete &= section.require(is_on_chart, "at", format!("{cell} is off the chart"), "move it");
        let is_free = chart.constellations.insert(cell, name).is_none();
        is_complete &= section.require(is_free, "at", format!("{cell} has two constellations"), "move one");
    }
    let has_route = (1..=6).contains(&chart.route.len());
    let is_sound = is_complete
        && record.require(is_large, "corner", "this chart is too small", "use D4 to I9")
        && record.require(
            has_route,
            "route",
            "a route has 1 to 6 legs",
            "write it like [\"2 north\", \"3 east\"]",
        );
    is_sound.then_some(())?;

    let stops = chart.stops();
    let problem = format!("the route of \"{}\" leaves the chart", setting.title);
    record.require(stops.is_some(), "route", problem, "change the start or the route");
    let stops = stops?;
    let end = stops.last()?;
    let name = chart.constellations.get(end);
    let problem =
        format!("the route of \"{}\" ends at {end}, where there is no constellation", setting.title);
    record.require(name.is_some(), "route", problem, "change the route, or put a constellation there");

    let solution = text!("santa.chart_solution", stops = Text::join(stops.iter().map(Cell::to_string), ", "));
    Some(Picture {
        is_poster: true,
        set_up: Some(text!("santa.chart_set_up")),
        ..Picture::new(chart.draw(), Motif::Star, name?, solution)
    })
}

/// Draws a figure above its name. A name of several words takes two lines, so that it can be read on a phone.
fn draw_constellation(mut pen: Pen, name: &str) {
    let last_line = match name.rsplit_once(' ') {
        Some((first_line, last_line)) => {
            constellations::draw(pen.at((0.0, -21.0), 56.0), name);
            pen.label((0.0, 16.0), 22.0, CELL, INK, first_line);
            last_line
        }
        None => {
            constellations::draw(pen.at((0.0, -12.0), 68.0), name);
            name
        }
    };
    pen.label((0.0, 36.0), 22.0, CELL, INK, last_line);
}

impl Chart {
    fn holds(&self, cell: Cell) -> bool {
        cell.column <= self.corner.column && cell.row <= self.corner.row
    }

    /// Returns the start and the end of each leg, or `None` if one of them is off the chart.
    fn stops(&self) -> Option<Vec<Cell>> {
        let mut here = self.start;
        let mut stops = vec![here];
        for leg in &self.route {
            match leg.heading {
                Heading::North => here.row += leg.squares,
                Heading::East => here.column += leg.squares,
                Heading::South => here.row = here.row.checked_sub(leg.squares)?,
                Heading::West => here.column = here.column.checked_sub(leg.squares)?,
            }
            stops.push(here);
        }
        stops.iter().all(|stop| self.holds(*stop)).then_some(stops)
    }

    fn centre_of(&self, cell: Cell) -> Point {
        let from_top = self.corner.row - cell.row;
        (MARGIN + (f64::from(cell.column) + 0.5) * CELL, MARGIN + (f64::from(from_top) + 0.5) * CELL)
    }

    fn draw(&self) -> Illustration {
        let right = MARGIN + f64::from(self.corner.column + 1) * CELL;
        let bottom = MARGIN + f64::from(self.corner.row + 1) * CELL;
        let width = right + MARGIN;
        let mut canvas = Canvas::new(width, bottom + MARGIN + LEGEND * width / 780.0);
        let mut pen = canvas.pen();
        self.draw_grid(&mut pen, (right, bottom));
        self.draw_faint_stars(&mut pen);
        for (cell, name) in &self.constellations {
            draw_constellation(pen.at(self.centre_of(*cell), 100.0), name);
        }
        let mut start = pen.at(self.centre_of(self.start), 100.0);
        if self.constellations.contains_key(&self.start) {
            start.polygon(&rectangle((-48.0, -48.0), (48.0, 48.0)), None, Some(solid(RED, 4.0)));
        } else {
            start.patch(&star((0.0, -11.0), 8, 34.0, 13.0), GOLD);
            start.label((0.0, 36.0), 20.0, CELL - 2.0, RED, text!("santa.start"));
        }
        self.draw_legend(pen.at((0.0, bottom + MARGIN), width / 7.8).at((0.0, 16.0), 100.0));

        let places = self.constellations.iter().map(|(cell, name)| format!("{cell} {name}"));
        canvas.described(text!(
            "santa.chart_words",
            start = self.start,
            route = Text::join(&self.route, ", "),
            places = Text::join(places, ", "),
        ))
    }

    fn draw_grid(&self, pen: &mut Pen, (right, bottom): Point) {
        for column in 0..=self.corner.column {
            let (x, _) = self.centre_of(Cell { column, row: 0 });
            pen.line(&[(x + CELL / 2.0, MARGIN), (x + CELL / 2.0, bottom)], solid(OLD_GOLD, 1.0));
            for y in [MARGIN - 22.0, bottom + 22.0] {
                pen.sign((x, y), 28.0, RED, char::from(b'A' + column));
            }
        }
        for row in 0..=self.corner.row {
            let (_, y) = self.centre_of(Cell { column: 0, row });
            pen.line(&[(MARGIN, y + CELL / 2.0), (right, y + CELL / 2.0)], solid(OLD_GOLD, 1.0));
            for x in [MARGIN - 22.0, right + 22.0] {
                pen.sign((x, y), 28.0, RED, row + 1);
            }
        }
        pen.polygon(&rectangle((MARGIN, MARGIN), (right, bottom)), None, Some(solid(INK, 3.0)));
    }

    /// Scatters a few small stars over each empty square.
    fn draw_faint_stars(&self, pen: &mut Pen) {
        /// Turning by this angle again and again never repeats a pattern.
        const GOLDEN_ANGLE: f64 = 137.5;
        let mut degrees = 0.0;
        for column in 0..=self.corner.column {
            for row in 0..=self.corner.row {
                let cell = Cell { column, row };
                if cell == self.start || self.constellations.contains_key(&cell) {
                    continue;
                }
                let centre = self.centre_of(cell);
                degrees += GOLDEN_ANGLE;
                pen.dot(around(centre, 36.0, degrees), 1.5, SLATE);
                pen.dot(around(centre, 14.0, degrees * 3.0), 1.1, SLATE);
                if (column + row * 2).is_multiple_of(3) {
                    pen.polygon(&star(around(centre, 28.0, degrees + 150.0), 4, 7.0, 2.0), Some(GOLD), None);
                }
            }
        }
    }

    /// Draws the compass, and the route as arrows, in a strip that is 780 wide.
    fn draw_legend(&self, mut pen: Pen) {
        let rose = (95.0, 70.0);
        pen.circle(rose, 27.0, None, Some(solid(OLD_GOLD, 2.0)));
        pen.patch(&star(rose, 4, 42.0, 11.0), GOLD);
        pen.dot(rose, 3.0, INK);
        for (heading, letter) in Heading::CHOICES.map(|(heading, _)| heading).into_iter().zip([
            text!("santa.north_letter"),
            text!("santa.east_letter"),
            text!("santa.south_letter"),
            text!("santa.west_letter"),
        ]) {
            pen.label(around(rose, 57.0, heading.degrees()), 21.0, 30.0, INK, letter);
        }
        pen.label((460.0, 16.0), 24.0, 540.0, INK, text!("santa.route_from", start = self.start));
        let spacing = (570.0 / self.route.len() as f64).min(115.0);
        for (place, leg) in self.route.iter().enumerate() {
            let centre = (in_row(place, self.route.len(), 460.0, spacing), 68.0);
            let point = |distance, turn: f64| around(centre, distance, leg.heading.degrees() + turn);
            pen.dot(centre, 26.0, RED);
            let tip = point(15.0, 0.0);
            pen.line(
                &[point(15.0, 180.0), tip, point(11.0, -75.0), tip, point(11.0, 75.0)],
                solid(WHITE, 4.5),
            );
            pen.label((centre.0, 116.0), 25.0, spacing - 6.0, INK, leg);
        }
    }
}
