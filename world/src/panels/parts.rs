//! What a panel is made of.

use devias_protocol::{MapId, Rect};
use serde::{Deserialize, Serialize};

use crate::Text;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Good,
    Bad,
}

#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Part {
    Line(Text),
    Headline(Text, Tone),
    /// Labels and values.
    Figures(Vec<(Text, Text)>),
    Table {
        caption: Text,
        head: Vec<Text>,
        rows: Vec<Vec<Text>>,
    },
    /// Side by side.
    Hands(Vec<Hand>),
    /// `spin` counts spins: a browser lets the reels run past the `strip` when it changes.
    Reels {
        spin: u64,
        shown: Vec<Symbol>,
        strip: Vec<Symbol>,
    },
    /// Clockwise, with the place of the one under the ball. `spin` is as for reels.
    Wheel {
        spin: u64,
        pockets: Vec<Pocket>,
        ball: Option<usize>,
    },
    Bars(Vec<Bar>),
    Notes(Vec<Note>),
    /// For browsers alone.
    Grid(Grid),
    Badges {
        caption: Text,
        badges: Vec<Badge>,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Suit {
    Clubs,
    Diamonds,
    Hearts,
    Spades,
}

/// A playing card, saved as its place in a sorted deck.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Card(u8);

impl Card {
    pub const IN_A_DECK: usize = 52;

    /// Counts on through any number of decks.
    pub fn at(place: usize) -> Card {
        Card((place % Card::IN_A_DECK) as u8)
    }

    /// 2 to 10, then 11 to 14 for jack, queen, king and ace.
    pub fn rank(self) -> u8 {
        self.0 % 13 + 2
    }

    pub fn suit(self) -> Suit {
        [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades][usize::from(self.0 / 13 % 4)]
    }

    /// What is printed in its corner.
    pub fn index(self) -> &'static str {
        ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"][usize::from(self.0 % 13)]
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Hand {
    pub label: Text,
    /// `None` lies face down.
    pub cards: Vec<Option<Card>>,
    pub note: Option<Text>,
    /// Whose turn it is, or who has won.
    pub stands_out: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Symbol {
    pub name: String,
    /// The name of one of the site's pictures, or else a character or two to show as they are.
    pub picture: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    Red,
    Black,
    Green,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pocket {
    pub number: u8,
    pub colour: Colour,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    pub label: Text,
    pub value: u64,
    pub full: u64,
    pub tone: Tone,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Badge {
    pub symbol: Symbol,
    pub note: Text,
    pub is_earned: bool,
}

/// One of a list of boxes. A client shows its title and its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub title: Text,
    pub lines: Vec<Text>,
    /// On a line to write on, which stays empty if the text is.
    pub answer: Option<Text>,
}

/// Cells over a part of a map, row by row along y.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    pub map: MapId,
    pub area: Rect,
    /// A file in the home's `pictures/`, in place of the terrain.
    pub picture: Option<String>,
    pub columns: u8,
    pub cells: Vec<GridCell>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct GridCell {
    pub label: String,
    pub mark: Option<Symbol>,
    /// That of one of the panel's buttons with [`Look::Cell`](super::Look::Cell).
    pub command: Option<String>,
}
