//! Panels as a file to print.

use askama::Template;
use devias_world::GameData;
use devias_world::panels::{Handout, PanelId};

use super::drawing::Drawing;

#[derive(Template)]
#[template(path = "handout.html")]
struct Page<'a> {
    name: &'a str,
    style: &'static str,
    /// Already escaped.
    sheets: Vec<String>,
}

/// One file that needs no other.
pub fn printable(handout: &Handout, data: &GameData) -> askama::Result<String> {
    let style = concat!(
        include_str!("assets/site.css"),
        include_str!("assets/panel.css"),
        include_str!("assets/handout.css")
    );
    let sheets = handout
        .sheets
        .iter()
        .map(|panel| Drawing { data, id: PanelId(""), panel, ticket: 0, time_left: None }.render());
    Page { name: &handout.name, style, sheets: sheets.collect::<Result<_, _>>()? }.render()
}
