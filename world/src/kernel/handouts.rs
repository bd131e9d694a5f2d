//! Panels that are printed.

use super::panels::Panel;

/// A file to print, with a sheet for each panel.
#[derive(Debug, Clone)]
pub struct Handout {
    /// The name of the file, without an extension.
    pub name: String,
    /// The panels to print. They are not drawn for any one visitor. Each begins a new page, and the
    /// [layout](Panel::layout) of the first decides the paper of all.
    pub sheets: Vec<Panel>,
}

/// How a panel is laid out on paper. The site and game clients ignore it.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// Dark, as the site shows the panel.
    #[default]
    Screen,
    /// Dark with gold, and filling the page. Each note's answer is a light field to write in.
    Card,
    /// White, and filling the page, to be read from a few steps away. An illustration takes all room that is left.
    Sign,
    /// Like a sign, with smaller words and on larger paper.
    Poster,
    /// White and without a frame, for things to cut out.
    CutOuts,
    /// Black on white, with notes and tables to read. It continues on as many pages as it needs.
    Document,
}
