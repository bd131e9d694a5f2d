//! What a panel is made of.

use devias_protocol::{MapId, Rect};
use serde::{Deserialize, Serialize};

use super::texts::Text;

/// What colour news has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    /// Neither.
    Plain,
    /// Such as a win.
    Good,
    /// Such as a refusal.
    Bad,
}

/// One piece of a panel. A game client gets each as lines of text.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Part {
    /// A sentence.
    Line(Text),
    /// A sentence that stands out.
    Headline(Text, Tone),
    /// Labels and values.
    Figures(Vec<(Text, Text)>),
    /// Rows and columns.
    Table {
        /// Its heading.
        caption: Text,
        /// The columns' names.
        head: Vec<Text>,
        /// Each as long as the head.
        rows: Vec<Vec<Text>>,
    },
    /// Side by side.
    Hands(Vec<Hand>),
    /// `spin` counts spins: a browser lets the reels run past the `strip` when it changes.
    Reels {
        /// Which spin this is.
        spin: u64,
        /// Where each reel stopped.
        shown: Vec<Symbol>,
        /// All that are on a reel.
        strip: Vec<Symbol>,
    },
    /// Clockwise, with the place of the one under the ball. `spin` is as for reels.
    Wheel {
        /// Which spin this is.
        spin: u64,
        /// All of them.
        pockets: Vec<Pocket>,
        /// `None` before the first spin.
        ball: Option<usize>,
    },
    /// Such as life bars.
    Bars(Vec<Bar>),
    /// A list of boxes.
    Notes(Vec<Note>),
    /// For browsers alone.
    Grid(Grid),
    /// Things to earn.
    Badges {
        /// Their heading.
        caption: Text,
        /// Earned or not.
        badges: Vec<Badge>,
    },
}

/// Of a playing card.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Suit {
    /// ♣
    Clubs,
    /// ♦
    Diamonds,
    /// ♥
    Hearts,
    /// ♠
    Spades,
}

/// A playing card, saved as its place in a sorted deck.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Card(u8);

impl Card {
    /// Without jokers.
    pub const IN_A_DECK: usize = 52;

    /// Counts on through any number of decks.
    pub fn at(place: usize) -> Card {
        Card((place % Card::IN_A_DECK) as u8)
    }

    /// 2 to 10, then 11 to 14 for jack, queen, king and ace.
    pub fn rank(self) -> u8 {
        self.0 % 13 + 2
    }

    /// One of the four.
    pub fn suit(self) -> Suit {
        [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades][usize::from(self.0 / 13 % 4)]
    }

    /// What is printed in its corner.
    pub fn index(self) -> &'static str {
        ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"][usize::from(self.0 % 13)]
    }
}

/// Cards that lie together.
#[derive(Debug, Clone, PartialEq)]
pub struct Hand {
    /// Whose they are.
    pub label: Text,
    /// `None` lies face down.
    pub cards: Vec<Option<Card>>,
    /// Such as their total.
    pub note: Option<Text>,
    /// Whose turn it is, or who has won.
    pub stands_out: bool,
}

/// A small picture, with a name for those who cannot see it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Symbol {
    /// What a game client is told.
    pub name: Text,
    /// The name of one of the site's pictures, or else a character or two to show as they are.
    pub picture: String,
}

/// Of a pocket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// Half of the numbers.
    Red,
    /// The other half.
    Black,
    /// Zero.
    Green,
}

/// Of a roulette wheel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pocket {
    /// What is written on it.
    pub number: u8,
    /// Its background.
    pub colour: Colour,
}

/// A share of something.
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    /// What it measures.
    pub label: Text,
    /// Up to `full`.
    pub value: u64,
    /// At which it is filled.
    pub full: u64,
    /// Its colour.
    pub tone: Tone,
}

/// Something to earn.
#[derive(Debug, Clone, PartialEq)]
pub struct Badge {
    /// Its picture and name.
    pub symbol: Symbol,
    /// How it is earned, or by whom it was.
    pub note: Text,
    /// Otherwise it is drawn faded.
    pub is_earned: bool,
}

/// One of a list of boxes. A client shows its title and its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// Its heading.
    pub title: Text,
    /// What it says.
    pub lines: Vec<Text>,
    /// On a line to write on, which stays empty if the text is.
    pub answer: Option<Text>,
}

/// Cells over a part of a map, row by row along y.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// Whose terrain is drawn.
    pub map: MapId,
    /// The part that is covered.
    pub area: Rect,
    /// A file in the home's `pictures/`, in place of the terrain.
    pub picture: Option<String>,
    /// Cells to a row.
    pub columns: u8,
    /// All of them.
    pub cells: Vec<GridCell>,
}

/// One cell of a [`Grid`].
#[derive(Debug, Clone, PartialEq)]
pub struct GridCell {
    /// Such as `B4`.
    pub label: String,
    /// What has been found there.
    pub mark: Option<Symbol>,
    /// That of one of the panel's buttons with [`Look::Cell`](super::Look::Cell).
    pub command: Option<String>,
}
