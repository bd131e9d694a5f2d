//! Bottles on shelves, each of which needs some gears.

use devias_world::seed::Record;
use devias_world::{Text, text};

use super::canvas::{Canvas, Pen, in_row, rectangle, solid};
use super::colours::{INK, OLD_GOLD, WOOD};
use super::{Motif, Picture, Setting};

const SHELF_HEIGHT: f64 = 150.0;
/// Each shelf has at least this many things that are not bottles.
const CLUTTER: usize = 2;

pub(super) fn read(record: &Record, _: &Setting) -> Option<Picture> {
    let shelves: Vec<u8> = record.list_as("bottles", 1..=8u8);
    let gears: u8 = record.get_as("gears", 1..=6u8);
    let problem = "there are 1 to 5 shelves";
    record
        .require((1..=5).contains(&shelves.len()), "bottles", problem, "write it like [4, 2, 3]")
        .then_some(())?;

    let legend_top = shelves.len() as f64 * SHELF_HEIGHT + 15.0;
    let mut canvas = Canvas::new(600.0, legend_top + 115.0);
    let places = usize::from(*shelves.iter().max()?) + CLUTTER;
    for (row, bottles) in shelves.iter().enumerate() {
        draw_shelf(canvas.pen(), row, usize::from(*bottles), places);
    }
    draw_legend(canvas.pen().at((300.0, legend_top + 55.0), 100.0), gears.into());

    let bottles: u16 = shelves.iter().copied().map(u16::from).sum();
    let answer = bottles * u16::from(gears);
    let description = text!("santa.shelves_words", bottles = Text::join(&shelves, ", "), gears = gears);
    let solution = text!("santa.shelves_solution", bottles = bottles, gears = gears, answer = answer);
    Some(Picture::new(canvas.described(description), Motif::Gear, answer, solution))
}

fn draw_shelf(mut pen: Pen, row: usize, bottles: usize, places: usize) {
    let board = (row + 1) as f64 * SHELF_HEIGHT - 32.0;
    let spacing = 540.0 / places as f64;
    let size = (spacing * 1.2).min(108.0);
    for place in 0..places {
        // This spreads exactly `bottles` over the places, and begins elsewhere on each shelf.
        let is_bottle = (place + row * 2) * bottles % places < bottles;
        let motif = match (place / 2 + row) % 3 {
            _ if is_bottle => Motif::Bottle,
            0 => Motif::Candle,
            1 => Motif::Gift,
            _ => Motif::Tree,
        };
        motif.draw(pen.at((in_row(place, places, 300.0, spacing), board - size * 0.49), size));
    }
    for x in [70.0, 530.0] {
        pen.patch(
            &[(x - 9.0, board), (x + 9.0, board), (x + 4.0, board + 26.0), (x - 4.0, board + 26.0)],
            WOOD,
        );
    }
    pen.patch(&rectangle((15.0, board), (585.0, board + 11.0)), WOOD);
}

/// Draws a bottle, an arrow, and the gears that the bottle needs.
fn draw_legend(mut pen: Pen, gears: usize) {
    const SPACING: f64 = 68.0;
    let places = gears + 2;
    let x = |place| in_row(place, places, 0.0, SPACING);
    pen.polygon(&rectangle((x(0) - 50.0, -52.0), (50.0 - x(0), 52.0)), None, Some(solid(OLD_GOLD, 2.0)));
    Motif::Bottle.draw(pen.at((x(0), 0.0), 80.0));
    pen.label((x(1) - 4.0, -16.0), 22.0, 76.0, INK, text!("santa.needs"));
    let tip = (x(1) + 22.0, 10.0);
    pen.line(&[(x(1) - 30.0, 10.0), tip, (tip.0 - 9.0, 3.0), tip, (tip.0 - 9.0, 17.0)], solid(INK, 3.0));
    for place in 2..places {
        Motif::Gear.draw(pen.at((x(place), 0.0), 60.0));
    }
}
