//! Panels as a file to print.

use askama::Template;
use devias_world::panels::{Handout, Layout, PanelId};
use devias_world::{GameData, Language, Texts};

use super::drawing::Drawing;

/// A size of paper, upright.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Paper {
    Letter,
    #[value(name = "11x17")]
    Tabloid,
    #[value(name = "24x36")]
    Poster,
    A4,
    A3,
    A1,
}

impl Paper {
    /// Returns the width and the height as lengths of CSS.
    fn size(self) -> (&'static str, &'static str) {
        match self {
            Paper::Letter => ("8.5in", "11in"),
            Paper::Tabloid => ("11in", "17in"),
            Paper::Poster => ("24in", "36in"),
            Paper::A4 => ("210mm", "297mm"),
            Paper::A3 => ("297mm", "420mm"),
            Paper::A1 => ("594mm", "841mm"),
        }
    }
}

/// The paper for each sort of sheet. A sheet without one fills the paper that is chosen in the browser.
#[derive(Debug, Clone, Copy, clap::Args)]
pub struct Papers {
    /// The paper of all but posters [default: what you choose when you print]
    #[arg(long, ignore_case = true, value_name = "SIZE")]
    paper: Option<Paper>,
    /// The paper of signs, if it differs
    #[arg(long, ignore_case = true, value_name = "SIZE")]
    sign_paper: Option<Paper>,
    /// The paper of posters
    #[arg(long, ignore_case = true, value_name = "SIZE", default_value = "24x36")]
    poster_paper: Paper,
}

impl Papers {
    fn of(self, layout: Layout) -> Option<Paper> {
        match layout {
            Layout::Sign => self.sign_paper.or(self.paper),
            Layout::Poster => Some(self.poster_paper),
            _ => self.paper,
        }
    }
}

struct Sheet {
    /// The layout's name in `handout.css`.
    layout: &'static str,
    /// The panel, already escaped.
    html: String,
}

#[derive(Template)]
#[template(path = "handout.html")]
struct Page<'a> {
    name: &'a str,
    language: Language,
    style: &'static str,
    size: Option<(&'static str, &'static str)>,
    sheets: Vec<Sheet>,
}

fn name_of(layout: Layout) -> &'static str {
    match layout {
        Layout::Card => "card",
        Layout::Sign => "sign",
        Layout::Poster => "poster",
        Layout::CutOuts => "cut-outs",
        Layout::Document => "document",
        _ => "screen",
    }
}

/// Returns a handout as one HTML file that needs no other.
pub fn printable(
    handout: &Handout,
    data: &GameData,
    texts: &Texts,
    papers: Papers,
) -> askama::Result<String> {
    let style = concat!(
        include_str!("assets/site.css"),
        include_str!("assets/panel.css"),
        include_str!("assets/illustration.css"),
        include_str!("assets/handout.css")
    );
    let mut sheets = Vec::new();
    for panel in &handout.sheets {
        let html = Drawing { data, texts, id: PanelId(""), panel, ticket: 0, time_left: None }.render()?;
        sheets.push(Sheet { layout: name_of(panel.layout), html });
    }
    let size = handout.sheets.first().and_then(|first| papers.of(first.layout)).map(Paper::size);
    Page { name: &handout.name, language: texts.language(), style, size, sheets }.render()
}
