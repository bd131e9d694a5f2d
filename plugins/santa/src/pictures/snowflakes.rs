//! Numbered snowflakes to find. The puzzle asks for the colour of the last.

use devias_world::panels::Illustration;
use devias_world::seed::Record;
use devias_world::{Text, text};

use super::canvas::{Canvas, Pen, dashed, in_row};
use super::colours::{INK, RED, SLATE};
use super::motifs::snowflake;
use super::{Colour, Motif, Picture, Setting, cut_outs};

const COLUMNS: usize = 3;
const SPACING: f64 = 200.0;

fn caption(index: usize, colour: Colour) -> Text {
    text!("santa.snowflake_caption", number = index + 1, colour = colour.name())
}

pub(super) fn read(record: &Record, setting: &Setting) -> Option<Picture> {
    let colours: Option<Vec<Colour>> = setting.marks.iter().map(|mark| mark.colour).collect();
    let colours = colours.filter(|colours| (1..=9).contains(&colours.len()));
    let problem = "snowflakes need 1 to 9 `marks`, each with a `colour`";
    record.require(colours.is_some(), "kind", problem, "give the puzzle a mark for each snowflake");
    let colours = colours?;
    let last = colours.last()?.name();

    let draw_one = |index: usize, mut pen: Pen| {
        snowflake(pen.at((0.0, -13.0), 62.0), colours[index].rgb());
        pen.label((0.0, 27.0), 9.0, 72.0, INK, caption(index, colours[index]));
    };
    let solution =
        Text::join(colours.iter().enumerate().map(|(index, colour)| caption(index, *colour)), ", ");
    let answer = setting.data.texts.render(&last);
    Some(Picture {
        stages: (0..=colours.len()).map(|found| draw(&colours, found)).collect(),
        cut_outs: cut_outs::sheets(colours.len(), setting.title, Motif::Snowflake.name(), draw_one),
        shows_marks: true,
        set_up: Some(text!("santa.snowflakes_set_up", count = colours.len())),
        ..Picture::new(draw_sign(colours.len()), Motif::Snowflake, answer, solution)
    })
}

/// Draws the place of a snowflake that has not been found.
fn draw_missing(mut pen: Pen, index: usize) {
    pen.circle((0.0, 0.0), 48.0, None, Some(dashed(SLATE, 1.4)));
    pen.sign((0.0, 0.0), 56.0, RED, '?');
    pen.label((0.0, 64.0), 17.0, 110.0, INK, text!("santa.snowflake_number", number = index + 1));
}

/// Draws the snowflakes that were found, and an empty place for each of the others.
fn draw(colours: &[Colour], found: usize) -> Illustration {
    let mut canvas = Canvas::new(600.0, colours.len().div_ceil(COLUMNS) as f64 * 230.0);
    let mut pen = canvas.pen();
    for (index, colour) in colours.iter().enumerate() {
        let x = in_row(index % COLUMNS, colours.len().min(COLUMNS), 300.0, SPACING);
        let mut pen = pen.at((x, 95.0 + (index / COLUMNS) as f64 * 230.0), 165.0);
        if index < found {
            pen.label((0.0, 64.0), 17.0, 118.0, INK, caption(index, *colour));
            snowflake(pen, colour.rgb());
        } else {
            draw_missing(pen, index);
        }
    }
    canvas.described(text!("santa.snowflakes_words", found = found, all = colours.len()))
}

/// Draws one large snowflake, to show what to look for, above the empty places.
fn draw_sign(count: usize) -> Illustration {
    let mut canvas = Canvas::new(600.0, 590.0);
    let mut pen = canvas.pen();
    Motif::Snowflake.draw(pen.at((300.0, 185.0), 350.0));
    let spacing = (580.0 / count as f64).min(180.0);
    for index in 0..count {
        draw_missing(pen.at((in_row(index, count, 300.0, spacing), 470.0), spacing * 0.8), index);
    }
    canvas.described(text!("santa.snowflakes_words", found = 0, all = count))
}
