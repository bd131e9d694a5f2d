//! A row of ornaments whose colours repeat. The puzzle asks for the next.

use devias_world::seed::Record;
use devias_world::{Text, text};

use super::canvas::{Canvas, Pen, curve, dashed, in_row, solid};
use super::colours::{GREEN, INK, OLD_GOLD, RED};
use super::motifs::ornament;
use super::{Colour, Motif, Picture, Setting};

const ROW_HEIGHT: f64 = 250.0;

/// Returns the length of the shortest pattern that the row repeats. At least two ornaments must show the repetition.
fn period(row: &[Colour]) -> Option<usize> {
    (1..row.len().saturating_sub(1)).find(|period| row.iter().zip(&row[*period..]).all(|(a, b)| a == b))
}

pub(super) fn read(record: &Record, setting: &Setting) -> Option<Picture> {
    let row = record.list_as("row", Colour::CHOICES);
    let suggestion = "write it like [\"red\", \"gold\", \"red\", \"gold\"]";
    record
        .require((3..=14).contains(&row.len()), "row", "a row has 3 to 14 ornaments", suggestion)
        .then_some(())?;
    let period = period(&row);
    let problem = format!("the row of \"{}\" does not repeat, so no colour comes next", setting.title);
    record.require(period.is_some(), "row", problem, "repeat at least the first two ornaments at its end");
    let period = period?;
    let next = row[row.len() - period].name();

    // A line as long as the pattern would give the answer away in a column.
    let columns = if 5_usize.is_multiple_of(period) { 4 } else { 5 };
    let places: Vec<Option<Colour>> = row.iter().copied().map(Some).chain([None]).collect();
    let mut canvas = Canvas::new(600.0, places.len().div_ceil(columns) as f64 * ROW_HEIGHT);
    let mut pen = canvas.pen();
    for (line, on_bough) in places.chunks(columns).enumerate() {
        let mut pen = pen.at((300.0, 30.0 + line as f64 * ROW_HEIGHT), 100.0);
        for (column, colour) in on_bough.iter().enumerate() {
            let x = in_row(column, on_bough.len(), 0.0, 116.0);
            draw_hanging(pen.at((x, 0.0), 100.0), line * columns + column + 1, *colour);
        }
        draw_bough(pen);
    }

    let names = |colours: &[Colour]| Text::join(colours.iter().map(|colour| colour.name()), ", ");
    let description = text!("santa.ornaments_words", row = names(&row));
    let solution = text!("santa.ornaments_solution", pattern = names(&row[..period]));
    let answer = setting.data.texts.render(&next);
    Some(Picture {
        set_up: Some(text!("santa.ornaments_set_up", row = names(&row))),
        ..Picture::new(canvas.described(description), Motif::Ornament, answer, solution)
    })
}

fn draw_hanging(mut pen: Pen, number: usize, colour: Option<Colour>) {
    pen.line(&[(0.0, 0.0), (0.0, if colour.is_some() { 38.0 } else { 58.0 })], solid(OLD_GOLD, 2.0));
    pen.sign((0.0, 196.0), 20.0, INK, number);
    match colour {
        Some(colour) => {
            ornament(pen.at((0.0, 94.0), 116.0), colour);
            pen.label((0.0, 170.0), 26.0, 110.0, INK, colour.name());
        }
        None => {
            pen.circle((0.0, 104.0), 46.0, None, Some(dashed(INK, 2.2)));
            pen.sign((0.0, 104.0), 64.0, RED, '?');
        }
    }
}

/// Draws a branch of fir, as one line that runs out to each needle and back.
fn draw_bough(mut pen: Pen) {
    let mut needles = Vec::new();
    for step in -24..=23 {
        let x = f64::from(step) * 12.0;
        let length = if step % 2 == 0 { 19.0 } else { 14.0 };
        needles.extend([(x, 0.0), (x + 15.0, -length), (x, 0.0), (x + 15.0, length), (x, 0.0)]);
    }
    pen.line(&needles, solid(GREEN, 3.2));
    pen.line(&curve((-292.0, 0.0), (0.0, 2.0), (286.0, 0.0)), solid(INK, 2.5));
}
