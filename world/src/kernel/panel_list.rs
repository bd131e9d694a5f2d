//! A list that may be longer than a screen, and is shown one page at a time.

use super::panels::Button;
use super::texts::Text;
use crate::text;

/// One page of a list whose rows have their own buttons. Make one with [`Visitor::list`](crate::panels::Visitor::list).
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct List {
    /// The rows of this page.
    pub rows: Vec<Row>,
    /// Says which page this is, or is `None` if the whole list fits on one.
    pub place: Option<Text>,
    /// The buttons that lead to the page before and the page after, where there is one.
    pub turns: Vec<Button>,
}

/// One entry of a [`List`], such as a table that can be joined.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Row {
    /// The row's heading.
    pub title: Text,
    /// The text below the heading. A game client shows only the first line.
    pub lines: Vec<Text>,
    /// What can be done with this entry. Each command must name the entry, as `poker join 3` does. A game client's log
    /// shows the first button, and its command window all of them.
    pub buttons: Vec<Button>,
}

impl Row {
    /// Creates a row with a heading and one line of text.
    pub fn new(title: Text, line: Text) -> Row {
        Row { title, lines: vec![line], buttons: Vec::new() }
    }

    /// Returns the row with one more button.
    pub fn with(mut self, button: Button) -> Row {
        self.buttons.push(button);
        self
    }
}

impl List {
    /// The command that turns to another page. The page's number follows it.
    pub(crate) const TURN: &str = "list page";

    /// Makes the rows of one page, counted from 1. If the list has become too short for it, the last page is shown.
    pub(crate) fn page<T>(all: Vec<T>, wanted: usize, per_page: usize, row: impl FnMut(T) -> Row) -> List {
        let pages = all.len().div_ceil(per_page).max(1);
        let page = wanted.clamp(1, pages);
        let turn = |label, to: usize| Button::new(label, format!("{} {to}", List::TURN));
        let mut turns = Vec::new();
        if page > 1 {
            turns.push(turn(text!("core.previous_page"), page - 1));
        }
        if page < pages {
            turns.push(turn(text!("core.next_page"), page + 1));
        }
        List {
            rows: all.into_iter().skip((page - 1) * per_page).take(per_page).map(row).collect(),
            place: (pages > 1).then(|| text!("core.page_of", page = page, pages = pages)),
            turns,
        }
    }

    /// Returns the buttons of all rows, and then those that turn the page.
    pub fn buttons(&self) -> impl Iterator<Item = &Button> {
        self.rows.iter().flat_map(|row| &row.buttons).chain(&self.turns)
    }
}
