//! Sheets of round things to cut out.

use devias_world::panels::Illustration;
use devias_world::{Text, text};

use super::canvas::{Canvas, Pen, dashed, in_row};
use super::colours::{INK, SLATE};

const COLUMNS: usize = 2;
const ON_A_SHEET: usize = 4;
const SPACING: f64 = 300.0;

/// Returns as many sheets as `count` things need. `draw` gets each one's index, and a pen for a circle of radius 50.
/// Each thing bears the puzzle's title, so that it is not taken for part of another puzzle.
pub(super) fn sheets(count: usize, title: &str, thing: Text, draw: impl Fn(usize, Pen)) -> Vec<Illustration> {
    let indices: Vec<usize> = (0..count).collect();
    let sheet = |on_sheet: &[usize]| {
        let mut canvas = Canvas::new(SPACING * 2.0, SPACING * 2.0 + 20.0);
        let mut pen = canvas.pen();
        for (row, in_this_row) in on_sheet.chunks(COLUMNS).enumerate() {
            for (column, index) in in_this_row.iter().enumerate() {
                let x = in_row(column, in_this_row.len(), SPACING, SPACING);
                let mut pen = pen.at((x, SPACING / 2.0 + row as f64 * (SPACING + 20.0)), SPACING - 12.0);
                pen.circle((0.0, 0.0), 50.0, None, Some(dashed(SLATE, 0.4)));
                pen.label((0.0, 37.0), 4.6, 56.0, INK, title);
                draw(*index, pen);
            }
        }
        canvas.described(text!("santa.cut_outs_words", count = on_sheet.len(), thing = thing))
    };
    indices.chunks(ON_A_SHEET).map(sheet).collect()
}
