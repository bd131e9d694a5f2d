//! Which hand beats which.

use std::sync::LazyLock;

use ::poker::evaluate::FiveCardHandClass as Class;
use ::poker::{Eval, Evaluator, FiveCard, Rank, Suit};
use devias_world::panels::Card;
use devias_world::{Text, text};

static EVALUATOR: LazyLock<Evaluator> = LazyLock::new(Evaluator::new);

/// The greater wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Strength(Eval<FiveCard>);

fn convert(card: &Card) -> ::poker::Card {
    use Rank::*;
    let ranks = [Two, Three, Four, Five, Six, Seven, Eight, Nine, Ten, Jack, Queen, King, Ace];
    let suits = [Suit::Clubs, Suit::Diamonds, Suit::Hearts, Suit::Spades];
    ::poker::Card::new(ranks[usize::from(card.rank() - 2)], suits[card.suit() as usize])
}

impl Strength {
    /// Of the best five. `None` unless there are five or more different cards.
    pub fn of(cards: &[Card]) -> Option<Strength> {
        EVALUATOR.evaluate_five(cards.iter().map(convert).collect::<Vec<_>>()).ok().map(Strength)
    }

    pub fn name(self) -> Text {
        match self.0.classify() {
            Class::HighCard { .. } => text!("poker.high_card"),
            Class::Pair { .. } => text!("poker.pair"),
            Class::TwoPair { .. } => text!("poker.two_pair"),
            Class::ThreeOfAKind { .. } => text!("poker.three_of_a_kind"),
            Class::Straight { .. } => text!("poker.straight"),
            Class::Flush { .. } => text!("poker.flush"),
            Class::FullHouse { .. } => text!("poker.full_house"),
            Class::FourOfAKind { .. } => text!("poker.four_of_a_kind"),
            Class::StraightFlush { rank: Rank::Ace } => text!("poker.royal_flush"),
            Class::StraightFlush { .. } => text!("poker.straight_flush"),
        }
    }
}
