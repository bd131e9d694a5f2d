//! The answer in secret writing: in runes with their key, or as the address on an envelope.

use devias_world::panels::Illustration;
use devias_world::seed::Record;
use devias_world::text;

use super::canvas::{Canvas, Pen, curve, dashed, in_row, rectangle, solid};
use super::colours::{CREAM, GREEN, INK, OLD_GOLD, RED, SLATE, WHITE};
use super::{Motif, Picture, Setting};
use crate::hunt::encipher;

const LETTERS: u8 = 26;
/// The most runes on a line of the message, on the site.
const LINE_ON_SITE: usize = 9;
/// The same on a sign, which is higher than it is wide.
const LINE_ON_SIGN: usize = 7;
const LINE_HEIGHT: f64 = 150.0;
const KEY_ROW_HEIGHT: f64 = 132.0;

/// Draws the rune for a letter's place in the alphabet. It is a stem with one of five heads and one of six feet.
fn draw_rune(mut pen: Pen, place: u8) {
    // 7 has no factor in common with 30, so no two letters share a rune, and neighbours look unlike each other.
    let rune = (place * 7 + 3) % 30;
    let stroke = solid(INK, 6.0);
    pen.line(&[(0.0, -22.0), (0.0, 44.0)], stroke);
    match rune % 5 {
        0 => pen.circle((0.0, -34.0), 12.0, None, Some(stroke)),
        1 => pen.line(&curve((-20.0, -46.0), (0.0, 2.0), (20.0, -46.0)), stroke),
        2 => pen.polygon(&[(0.0, -46.0), (24.0, -31.0), (0.0, -16.0)], Some(INK), Some(stroke)),
        3 => pen.line(&[(-19.0, -24.0), (0.0, -46.0), (0.0, -22.0), (0.0, -46.0), (19.0, -24.0)], stroke),
        _ => {
            let hook = curve((0.0, -22.0), (2.0, -66.0), (-23.0, -33.0));
            pen.line(&hook, stroke);
        }
    }
    match rune / 5 {
        0 => {}
        1 => pen.line(&[(-18.0, 22.0), (18.0, 8.0)], stroke),
        2 => {
            pen.dot((-16.0, 18.0), 6.0, INK);
            pen.dot((16.0, 18.0), 6.0, INK);
        }
        3 => pen.line(&curve((0.0, 6.0), (44.0, 25.0), (0.0, 44.0)), stroke),
        4 => pen.line(&[(-20.0, 44.0), (0.0, 16.0), (20.0, 44.0)], stroke),
        _ => pen.line(&[(-20.0, 32.0), (-20.0, 44.0), (20.0, 44.0), (20.0, 32.0)], stroke),
    }
}

/// Breaks a message into lines, between words where it can.
fn lines_of(message: &str, longest: usize) -> Vec<Vec<char>> {
    let mut lines: Vec<Vec<char>> = Vec::new();
    for word in message.split_whitespace() {
        let letters: Vec<char> = word.chars().collect();
        match lines.last_mut() {
            Some(line) if line.len() + 1 + letters.len() <= longest => {
                line.push(' ');
                line.extend(letters);
            }
            _ => lines.extend(letters.chunks(longest).map(<[char]>::to_vec)),
        }
    }
    lines
}

/// Draws the message on a scroll, from the pen's origin down.
fn draw_message(mut pen: Pen, lines: &[Vec<char>]) {
    let bottom = message_height(lines) - 16.0;
    pen.polygon(&rectangle((16.0, 10.0), (584.0, bottom)), None, Some(solid(OLD_GOLD, 2.5)));
    for y in [10.0, bottom] {
        pen.polygon(&rectangle((4.0, y - 7.0), (596.0, y + 7.0)), Some(CREAM), Some(solid(OLD_GOLD, 2.5)));
    }
    let longest = lines.iter().map(Vec::len).max().unwrap_or(1);
    let spacing = (540.0 / longest as f64).min(76.0);
    for (row, line) in lines.iter().enumerate() {
        for (column, letter) in line.iter().enumerate() {
            let x = in_row(column, line.len(), 300.0, spacing);
            let centre = (x, 20.0 + (row as f64 + 0.5) * LINE_HEIGHT);
            match letter {
                'A'..='Z' => draw_rune(pen.at(centre, spacing * 1.4), *letter as u8 - b'A'),
                ' ' => {}
                _ => pen.sign(centre, 70.0, INK, letter),
            }
        }
    }
}

fn message_height(lines: &[Vec<char>]) -> f64 {
    lines.len() as f64 * LINE_HEIGHT + 56.0
}

fn key_height(columns: u8) -> f64 {
    f64::from(LETTERS.div_ceil(columns)) * KEY_ROW_HEIGHT + 6.0
}

/// Draws each rune above its letter, from the pen's origin down.
fn draw_key(mut pen: Pen, columns: u8) {
    let spacing = 590.0 / f64::from(columns);
    for place in 0..LETTERS {
        let row = place / columns;
        let in_this_row = columns.min(LETTERS - row * columns);
        let x = in_row((place % columns).into(), in_this_row.into(), 300.0, spacing);
        let mut pen = pen.at((x, 5.0 + f64::from(row) * KEY_ROW_HEIGHT), 100.0);
        let half = spacing / 2.0 - 3.0;
        pen.polygon(&rectangle((-half, 0.0), (half, KEY_ROW_HEIGHT - 6.0)), None, Some(solid(SLATE, 1.0)));
        draw_rune(pen.at((0.0, 46.0), 72.0), place);
        pen.sign((0.0, 105.0), 30.0, RED, char::from(b'A' + place));
    }
}

pub(super) fn read_runes(record: &Record, setting: &Setting) -> Option<Picture> {
    let message = setting.answer.to_uppercase();
    let has_runes = message.chars().all(|letter| letter.is_ascii_uppercase() || !letter.is_alphanumeric());
    let problem = format!("the answer of \"{}\" has a letter or a digit that has no rune", setting.title);
    record.require(has_runes, "kind", problem, "use only A to Z, spaces and punctuation").then_some(())?;
    let lines = lines_of(&message, LINE_ON_SITE);
    // Those who cannot see the runes get a cipher of letters.
    let description = text!("santa.runes_words", secret = encipher(&message, |place| LETTERS - 1 - place));

    let mut both = Canvas::new(600.0, message_height(&lines) + key_height(9));
    draw_message(both.pen(), &lines);
    draw_key(both.pen().at((0.0, message_height(&lines)), 100.0), 9);
    let lines = lines_of(&message, LINE_ON_SIGN);
    let mut scroll = Canvas::new(600.0, message_height(&lines));
    draw_message(scroll.pen(), &lines);
    let mut key = Canvas::new(600.0, key_height(7));
    draw_key(key.pen(), 7);

    Some(Picture {
        signs: vec![scroll.described(description.clone()), key.described(text!("santa.key_words"))],
        set_up: Some(text!("santa.runes_set_up")),
        ..Picture::new(
            both.described(description),
            Motif::Scroll,
            setting.answer,
            text!("santa.runes_solution"),
        )
    })
}

pub(super) fn read_envelope(record: &Record, setting: &Setting) -> Option<Picture> {
    let problem = "an envelope shows the answer after `shift` or `mirror`, and this puzzle has neither";
    record.require(setting.secret.is_some(), "kind", problem, "give the puzzle shift = 1");
    let secret = setting.secret?;
    let solution = text!("santa.envelope_solution", secret = secret, answer = setting.answer.to_uppercase());
    Some(Picture::new(draw_envelope(secret), Motif::Envelope, setting.answer, solution))
}

/// Draws a letter with the secret as its address, and the alphabet to count along.
fn draw_envelope(secret: &str) -> Illustration {
    let mut canvas = Canvas::new(600.0, 520.0);
    let mut pen = canvas.pen();
    pen.patch(&rectangle((10.0, 10.0), (590.0, 380.0)), WHITE);
    for stripe in 0..14 {
        let x = 22.0 + f64::from(stripe) * 40.0;
        let colour = if stripe % 2 == 0 { RED } else { GREEN };
        for y in [11.0, 365.0] {
            let corners = [(x + 12.0, y), (x + 36.0, y), (x + 24.0, y + 14.0), (x, y + 14.0)];
            pen.polygon(&corners, Some(colour), None);
        }
    }
    pen.polygon(&rectangle((470.0, 46.0), (564.0, 156.0)), Some(CREAM), Some(dashed(RED, 2.0)));
    Motif::Tree.draw(pen.at((517.0, 101.0), 84.0));
    pen.circle((428.0, 118.0), 50.0, None, Some(solid(SLATE, 2.0)));
    pen.label((428.0, 118.0), 16.0, 84.0, SLATE, text!("santa.postmark"));
    for y in [100.0, 118.0, 136.0] {
        let crest = curve((250.0, y), (280.0, y - 16.0), (310.0, y));
        let trough = curve((310.0, y), (340.0, y + 16.0), (370.0, y));
        pen.line(&[crest, trough].concat(), solid(SLATE, 2.0));
    }
    pen.label((90.0, 180.0), 30.0, 120.0, INK, text!("santa.addressed_to"));
    pen.label((300.0, 255.0), 104.0, 500.0, INK, secret);
    pen.line(&[(60.0, 312.0), (540.0, 312.0)], solid(OLD_GOLD, 2.0));
    for place in 0..LETTERS {
        let x = in_row((place % 13).into(), 13, 300.0, 44.0);
        pen.sign((x, 432.0 + f64::from(place / 13) * 52.0), 34.0, RED, char::from(b'A' + place));
    }
    canvas.described(text!("santa.envelope_words", secret = secret))
}
