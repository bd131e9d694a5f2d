//! A panel as HTML. The template escapes every word, whoever wrote it.

use std::time::Duration;

use askama::Template;
use devias_protocol::TerrainFlags;
use devias_world::panels::*;
use devias_world::{GameData, Text};

const PICTURES: &str = include_str!("templates/pictures.svg");

#[derive(Template)]
#[template(path = "panel.html")]
pub(super) struct Drawing<'a> {
    pub data: &'a GameData,
    pub id: PanelId,
    pub panel: &'a Panel,
    pub ticket: u16,
    pub time_left: Option<Duration>,
}

pub(super) fn tone(tone: &Tone) -> &'static str {
    match tone {
        Tone::Plain => "plain",
        Tone::Good => "good",
        Tone::Bad => "bad",
    }
}

impl Drawing<'_> {
    fn say(&self, text: &Text) -> String {
        self.data.texts.render(text)
    }

    /// In the order in which the rows of buttons stand.
    fn rows(&self) -> impl Iterator<Item = (&'static str, Vec<&Button>)> {
        let row_of = |button: &Button| match button.look {
            Look::Tile(..) => "tiles",
            Look::Chip => "chips",
            Look::Cell => "",
            Look::Link => "links",
            _ => "actions",
        };
        let buttons = move |row| {
            (row, self.panel.buttons.iter().filter(|button| row_of(button) == row).collect::<Vec<_>>())
        };
        ["tiles", "actions", "chips", "links"]
            .into_iter()
            .map(buttons)
            .filter(|(_, buttons)| !buttons.is_empty())
    }

    fn look(&self, button: &Button) -> &'static str {
        match button.look {
            Look::Main => "main",
            Look::Risky => "risky",
            _ => "",
        }
    }

    /// Buttons that take the same choice share one box, which the page's script copies to the others.
    fn is_repeated(&self, button: &Button, input: &Input) -> bool {
        let mut earlier = self.panel.buttons.iter().take_while(|other| *other != button);
        matches!(input.entry, Entry::Choice { .. }) && earlier.any(|other| other.inputs.contains(input))
    }

    fn has_picture(&self, name: &str) -> bool {
        PICTURES.contains(&format!("<symbol id=\"picture-{name}\""))
    }

    fn suit(&self, card: &Card) -> &'static str {
        match card.suit() {
            Suit::Clubs => "clubs",
            Suit::Diamonds => "diamonds",
            Suit::Hearts => "hearts",
            Suit::Spades => "spades",
        }
    }

    fn colour(&self, pocket: &Pocket) -> &'static str {
        match pocket.colour {
            Colour::Red => "red",
            Colour::Black => "black",
            Colour::Green => "green",
        }
    }

    /// What runs past before a reel stops; each reel starts elsewhere on the strip.
    fn blur<'s>(&self, strip: &'s [Symbol], reel: &usize) -> impl Iterator<Item = &'s Symbol> {
        strip.iter().cycle().skip(reel * 2).take(12)
    }

    /// The outline of the pocket at the top of a wheel of radius 92.
    fn wedge(&self, pockets: &[Pocket]) -> String {
        let (sin, cos) = (std::f64::consts::PI / pockets.len() as f64).sin_cos();
        format!("M0 0L{:.2} {y:.2}A92 92 0 0 1 {:.2} {y:.2}Z", -92.0 * sin, 92.0 * sin, y = -92.0 * cos)
    }

    fn under<'p>(&self, pockets: &'p [Pocket], ball: &Option<usize>) -> Option<&'p Pocket> {
        pockets.get((*ball)?)
    }

    /// A square for each tile that cannot be walked on, or else for each that is outside the town.
    fn tiles(&self, grid: &Grid, walls: bool) -> String {
        let Some(map) = self.data.maps.get(grid.map) else { return String::new() };
        let is_meant = |flags: TerrainFlags| {
            if walls { !flags.is_walkable() } else { !flags.contains(TerrainFlags::SAFE) }
        };
        super::terrain::outline(&map.terrain, grid.area, is_meant)
    }

    fn view_box(&self, grid: &Grid) -> String {
        let min = grid.area.min();
        let max = grid.area.max();
        format!("0 0 {} {}", u16::from(max.x - min.x) + 1, u16::from(max.y - min.y) + 1)
    }

    fn grid_rows<'g>(&self, grid: &'g Grid) -> impl Iterator<Item = &'g [GridCell]> {
        grid.cells.chunks(grid.columns.max(1).into())
    }

    /// In degrees, with the ball's pocket at the top.
    fn turn(&self, pockets: &[Pocket], place: &usize, ball: &Option<usize>) -> f64 {
        (*place as f64 - ball.unwrap_or(0) as f64) * 360.0 / pockets.len() as f64
    }
}
