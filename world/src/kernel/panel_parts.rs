//! What a panel is made of.

use std::sync::Arc;

use devias_protocol::{MapId, Rect};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::illustration::Illustration;
use super::live_map::LiveMap;
use super::panel_list::List;
use super::texts::Text;
use super::track::Stop;

/// Whether news is good or bad, which decides its colour.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tone {
    /// The news is neither good nor bad.
    Plain,
    /// The news is good, such as a win.
    Good,
    /// The news is bad, such as a refusal.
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
    /// How the visitor's last game ended, and when. See [`World::outcome`](crate::World::outcome).
    Outcome(Outcome),
    /// One page of a long list. A browser shows it below the panel's own buttons.
    List(List),
    /// Several values, each after its label.
    Figures(Vec<(Text, Text)>),
    /// A table with rows and columns.
    Table {
        /// The table's heading.
        caption: Text,
        /// The names of the columns.
        head: Vec<Text>,
        /// The rows. Each has as many cells as `head`.
        rows: Vec<Vec<Text>>,
    },
    /// Hands of cards, shown side by side.
    Hands(Vec<Hand>),
    /// The reels of a slot machine.
    Reels {
        /// The number of this spin. When it changes, a browser lets the reels run past the symbols of `strip`.
        spin: u64,
        /// The symbol at which each reel stopped.
        shown: Vec<Symbol>,
        /// All symbols that are on a reel.
        strip: Vec<Symbol>,
    },
    /// A roulette wheel.
    Wheel {
        /// The number of this spin. When it changes, a browser shows the wheel spinning.
        spin: u64,
        /// All pockets of the wheel, in clockwise order.
        pockets: Vec<Pocket>,
        /// The index of the pocket that the ball lies in, or `None` before the first spin.
        ball: Option<usize>,
    },
    /// A running game on its map. Get it from [`World::live_map`](crate::World::live_map).
    LiveMap(Arc<LiveMap>),
    /// A row of stops on the way to a goal, such as the days of a week.
    Track {
        /// Says what the row is, for those who cannot see it.
        caption: Text,
        /// The stops, in their order.
        stops: Vec<Stop>,
    },
    /// Bars that are partly filled, such as life bars.
    Bars(Vec<Bar>),
    /// A list of boxes with text.
    Notes(Vec<Note>),
    /// A list of boxes with text, each of which may have an illustration. A decoration stands in its box's corner.
    IllustratedNotes(Vec<(Note, Option<Illustration>)>),
    /// A drawing. A game client gets its description.
    Illustration(Illustration),
    /// Cells over a map. Only browsers show this part.
    Grid(Grid),
    /// A button with this label that prints the page, black on white. Only browsers show this part.
    Print(Text),
    /// Badges that a player can earn.
    Badges {
        /// The heading above the badges.
        caption: Text,
        /// All badges, whether or not they are earned.
        badges: Vec<Badge>,
    },
}

/// How a game ended for one account.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What happened. The first line stands out.
    pub lines: Vec<Text>,
    /// The tone that gives the first line its colour.
    pub tone: Tone,
    /// When it happened. A browser shows this in the visitor's own time zone.
    pub at: Timestamp,
    /// The same moment in the server's time zone.
    pub local_time: Text,
    /// Whether it has only just happened. A game client's log then leaves the time out.
    pub is_new: bool,
}

/// The suit of a playing card.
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
    /// The number of cards in a deck, which has no jokers.
    pub const IN_A_DECK: usize = 52;

    /// Returns the card at this place in a sorted deck, counted from 0. Places from 52 on continue with the next deck.
    pub fn at(place: usize) -> Card {
        Card((place % Card::IN_A_DECK) as u8)
    }

    /// Returns the rank: 2 to 10, then 11 to 14 for jack, queen, king and ace.
    pub fn rank(self) -> u8 {
        self.0 % 13 + 2
    }

    /// Returns the card's suit.
    pub fn suit(self) -> Suit {
        [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades][usize::from(self.0 / 13 % 4)]
    }

    /// Returns what is printed in the card's corner, such as `10` or `K`.
    pub fn index(self) -> &'static str {
        ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"][usize::from(self.0 % 13)]
    }
}

/// Cards that lie together.
#[derive(Debug, Clone, PartialEq)]
pub struct Hand {
    /// Says whose cards these are.
    pub label: Text,
    /// The cards. A card that lies face down is `None`.
    pub cards: Vec<Option<Card>>,
    /// A remark beside the cards, such as their total.
    pub note: Option<Text>,
    /// Whether the hand is highlighted, for example because it is its turn or it has won.
    pub stands_out: bool,
}

/// A small picture, with a name for those who cannot see it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Symbol {
    /// The symbol's name, which a game client shows in place of the picture.
    pub name: Text,
    /// The name of one of the site's pictures, or else a character or two to show as they are.
    pub picture: String,
}

/// The colour of a roulette pocket.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Colour {
    /// The colour of half of the numbers.
    Red,
    /// The colour of the other half of the numbers.
    Black,
    /// The colour of zero.
    Green,
}

/// One pocket of a roulette wheel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Pocket {
    /// The number that is written on the pocket.
    pub number: u8,
    /// The colour behind the number.
    pub colour: Colour,
}

/// A bar that shows a share of something, such as the life that is left.
#[derive(Debug, Clone, PartialEq)]
pub struct Bar {
    /// Says what the bar measures.
    pub label: Text,
    /// The present value, from 0 to `full`.
    pub value: u64,
    /// The value at which the bar is full.
    pub full: u64,
    /// The tone that gives the bar its colour.
    pub tone: Tone,
}

/// A badge that a player can earn.
#[derive(Debug, Clone, PartialEq)]
pub struct Badge {
    /// The badge's picture and name.
    pub symbol: Symbol,
    /// Says how the badge is earned, or who has earned it.
    pub note: Text,
    /// Whether the badge is earned. It is drawn faded if it is not.
    pub is_earned: bool,
}

/// One box in a list of boxes. A game client shows only its title and its answer.
#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    /// The box's heading.
    pub title: Text,
    /// The text in the box.
    pub lines: Vec<Text>,
    /// The answer, shown on a line to write on. An empty text gives an empty line, and `None` gives no line.
    pub answer: Option<Text>,
}

/// A grid of cells that is drawn over a part of a map.
#[derive(Debug, Clone, PartialEq)]
pub struct Grid {
    /// The map whose terrain is drawn behind the cells.
    pub map: MapId,
    /// The part of the map that the cells cover.
    pub area: Rect,
    /// A file in the home's `pictures/` that is drawn in place of the terrain.
    pub picture: Option<String>,
    /// The number of cells in a row.
    pub columns: u8,
    /// All cells, row by row. The rows follow each other along the map's y axis.
    pub cells: Vec<GridCell>,
}

/// One cell of a [`Grid`].
#[derive(Debug, Clone, PartialEq)]
pub struct GridCell {
    /// The cell's name, such as `B4`.
    pub label: String,
    /// A symbol for what has been found in the cell, if anything.
    pub mark: Option<Symbol>,
    /// The command that a click on the cell runs. It must be the command of one of the panel's buttons with
    /// [`Look::Cell`](super::Look::Cell).
    pub command: Option<String>,
}
