//! A panel as HTML. The template escapes every word, whoever wrote it.

use std::time::Duration;

use askama::Template;
use devias_protocol::TerrainFlags;
use devias_world::panels::*;
use devias_world::{GameData, Text, Texts, ToText, text};

const PICTURES: &str = include_str!("templates/pictures.svg");

#[derive(Template)]
#[template(path = "panel.html")]
pub(super) struct Drawing<'a> {
    pub data: &'a GameData,
    /// The texts in the reader's language.
    pub texts: &'a Texts,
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
        self.texts.render_for_page(text)
    }

    /// Returns what a screen reader says for a card.
    fn card_name(&self, card: &Card) -> String {
        self.say(&Text::with_key(format!("site.{}", self.suit(card)), [("rank", card.index().to_text())]))
    }

    fn hidden_card_name(&self) -> String {
        self.say(&text!("site.face_down"))
    }

    /// Returns those of the panel's own buttons that stand in one group: `actions`, `chips`, `tiles` or `links`.
    fn group(&self, name: &str) -> Vec<&Button> {
        let group_of = |button: &Button| match button.look {
            Look::Tile(..) => "tiles",
            Look::Chip => "chips",
            Look::Cell => "cells",
            Look::Link => "links",
            _ => "actions",
        };
        self.panel.buttons.iter().filter(|button| group_of(button) == name).collect()
    }

    fn look(&self, button: &Button) -> &'static str {
        match button.look {
            Look::Main => "main",
            Look::Risky => "risky",
            _ => "",
        }
    }

    /// Buttons side by side that take the same choice share one box. Returns the command of the button that shows the
    /// box and the box's place there, unless that is this button.
    fn shared_box<'b>(
        &self,
        neighbours: &'b [Button],
        button: &Button,
        input: &Input,
    ) -> Option<(&'b str, usize)> {
        if !matches!(input.entry, Entry::Choice { .. }) {
            return None;
        }
        let mut earlier = neighbours.iter().take_while(|other| *other != button);
        earlier.find_map(|other| {
            Some((other.command.as_str(), other.inputs.iter().position(|shown| shown == input)?))
        })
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
