//! The rules of one hand of blackjack.

use devias_world::panels::Card;
use devias_world::rand::Rng;
use devias_world::seed::Record;
use serde::{Deserialize, Serialize};

use crate::cookies::Cookies;
use crate::deck;

/// A hand keeps those that it was dealt under.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    decks: u8,
    pub(super) dealer_stands_on: u8,
    /// In hundredths of the wager, on top of it.
    pub(super) natural_pays: u16,
}

impl Rules {
    pub fn read(record: &Record) -> Rules {
        Rules {
            decks: record.get_as("decks", 1..=8u8),
            dealer_stands_on: record.get_as("dealer_stands_on", 12..=21u8),
            natural_pays: (record.get_as("natural_pays", 1.0..=10.0) * 100.0).round() as u16,
        }
    }
}

/// The best total, and whether an ace counts 11 in it.
pub fn total(cards: &[Card]) -> (u8, bool) {
    let hard: u8 = cards.iter().map(|card| if card.rank() == 14 { 1 } else { card.rank().min(10) }).sum();
    let is_soft = hard <= 11 && cards.iter().any(|card| card.rank() == 14);
    (if is_soft { hard + 10 } else { hard }, is_soft)
}

fn is_natural(cards: &[Card]) -> bool {
    cards.len() == 2 && total(cards).0 == 21
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Move {
    Hit,
    Stand,
    Double,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Natural,
    DealerNatural,
    Bust,
    DealerBust,
    Higher,
    Lower,
    Push,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    rules: Rules,
    pub player: Vec<Card>,
    /// The first lies face up.
    pub dealer: Vec<Card>,
    is_doubled: bool,
    pub ending: Option<Ending>,
}

impl Hand {
    /// The dealer looks for a natural first, so it may be over at once.
    pub fn deal(rules: Rules, rng: &mut impl Rng) -> Hand {
        let mut hand =
            Hand { rules, player: Vec::new(), dealer: Vec::new(), is_doubled: false, ending: None };
        for _ in 0..2 {
            hand.player.push(hand.draw(rng));
            hand.dealer.push(hand.draw(rng));
        }
        hand.ending = match (is_natural(&hand.player), is_natural(&hand.dealer)) {
            (true, true) => Some(Ending::Push),
            (true, false) => Some(Ending::Natural),
            (false, true) => Some(Ending::DealerNatural),
            (false, false) => None,
        };
        hand
    }

    fn draw(&self, rng: &mut impl Rng) -> Card {
        deck::draw(rng, self.rules.decks, self.player.iter().chain(&self.dealer).copied())
    }

    pub fn allows(&self, wanted: Move) -> bool {
        self.ending.is_none() && (wanted != Move::Double || self.player.len() == 2)
    }

    /// Does nothing unless it is [allowed](Self::allows). A player who reaches 21 stands.
    pub fn play(&mut self, wanted: Move, rng: &mut impl Rng) {
        if !self.allows(wanted) {
            return;
        }
        self.is_doubled = wanted == Move::Double;
        if wanted != Move::Stand {
            self.player.push(self.draw(rng));
        }
        self.ending = match total(&self.player).0 {
            22.. => Some(Ending::Bust),
            player if player < 21 && wanted == Move::Hit => None,
            player => Some(self.play_dealer(player, rng)),
        };
    }

    fn play_dealer(&mut self, player: u8, rng: &mut impl Rng) -> Ending {
        while total(&self.dealer).0 < self.rules.dealer_stands_on {
            self.dealer.push(self.draw(rng));
        }
        match total(&self.dealer).0 {
            22.. => Ending::DealerBust,
            dealer if dealer < player => Ending::Higher,
            dealer if dealer > player => Ending::Lower,
            _ => Ending::Push,
        }
    }

    pub fn staked(&self, wager: Cookies) -> Cookies {
        wager.times(1 + u16::from(self.is_doubled))
    }

    /// All that comes back, the stake included. Fractions round down.
    pub fn pays(&self, wager: Cookies) -> Cookies {
        match self.ending {
            Some(Ending::Natural) => wager + Cookies(wager.times(self.rules.natural_pays).0 / 100),
            Some(Ending::DealerBust | Ending::Higher) => self.staked(wager).times(2),
            Some(Ending::Push) => self.staked(wager),
            Some(Ending::DealerNatural | Ending::Bust | Ending::Lower) | None => Cookies(0),
        }
    }
}
