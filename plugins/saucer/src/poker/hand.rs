//! The rules of one hand of Texas Hold'em with a single pot.
//!
//! Nobody can put in more than the cap, which is the smallest stack at the deal. So an all-in is always to the cap,
//! and nobody can raise after one.

use std::ops::RangeInclusive;

use devias_world::panels::Card;
use devias_world::rand::Rng;
use devias_world::{AccountId, Text, Thousands, text};
use serde::{Deserialize, Serialize};

use super::{Chips, Seat, Strength};
use crate::deck;

/// Amounts are all that the player then has out in this round of betting.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Move {
    Fold,
    Check,
    Call,
    Bet(Chips),
    Raise(Chips),
    AllIn,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contender {
    pub account: AccountId,
    pub name: String,
    pub hole: Vec<Card>,
    /// In the whole hand.
    pub committed: Chips,
    pub has_folded: bool,
    has_acted: bool,
    pub won: Chips,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hand {
    /// From the button's left round to the button.
    pub contenders: Vec<Contender>,
    pub board: Vec<Card>,
    pub cap: Chips,
    big_blind: Chips,
    /// What each had committed when this round of betting began.
    pub(super) floor: Chips,
    /// What each must have committed to stay in.
    pub(super) level: Chips,
    least_raise: Chips,
    /// `None` once it is over.
    turn: Option<usize>,
    pub(super) last_move: Option<(usize, Move)>,
}

impl Hand {
    /// For two or more seats with chips, the button last.
    pub(super) fn deal(seats: &[&Seat], [small, big]: [Chips; 2], rng: &mut impl Rng) -> Hand {
        let cap = seats.iter().map(|seat| seat.chips).min().unwrap_or(0);
        let mut hand = Hand {
            contenders: Vec::new(),
            board: Vec::new(),
            cap,
            big_blind: big,
            floor: 0,
            level: big.min(cap),
            least_raise: big,
            turn: None,
            last_move: None,
        };
        for (place, seat) in seats.iter().enumerate() {
            let account = seat.account;
            let name = seat.name.clone();
            hand.contenders.push(Contender {
                account,
                name,
                hole: Vec::new(),
                committed: 0,
                has_folded: false,
                has_acted: false,
                won: 0,
            });
            for _ in 0..2 {
                let card = hand.draw(rng);
                hand.contenders[place].hole.push(card);
            }
        }
        // Heads-up, the button posts the small blind.
        let (small_place, big_place) = if seats.len() == 2 { (1, 0) } else { (0, 1) };
        hand.contenders[small_place].committed = small.min(cap);
        hand.contenders[big_place].committed = hand.level;
        hand.pass_on_from(big_place, rng);
        hand
    }

    fn draw(&self, rng: &mut impl Rng) -> Card {
        deck::draw(
            rng,
            1,
            self.contenders.iter().flat_map(|contender| &contender.hole).chain(&self.board).copied(),
        )
    }

    pub fn to_act(&self) -> Option<&Contender> {
        self.contenders.get(self.turn?)
    }

    pub fn contender(&self, account: AccountId) -> Option<&Contender> {
        self.contenders.iter().find(|contender| contender.account == account)
    }

    pub fn pot(&self) -> Chips {
        self.contenders.iter().map(|contender| contender.committed).sum()
    }

    fn still_in(&self) -> usize {
        self.contenders.iter().filter(|contender| !contender.has_folded).count()
    }

    /// Whether everyone may see these cards: only at a showdown, and never a folded hand's.
    pub fn shows(&self, contender: &Contender) -> bool {
        self.turn.is_none() && self.still_in() > 1 && !contender.has_folded
    }

    /// `None` before the flop.
    pub fn strength(&self, contender: &Contender) -> Option<Strength> {
        Strength::of(&[&contender.hole[..], &self.board].concat())
    }

    /// What a bet or a raise may be. `None` once the cap is reached.
    pub fn raises(&self) -> Option<RangeInclusive<Chips>> {
        (self.level < self.cap)
            .then(|| (self.level + self.least_raise).min(self.cap) - self.floor..=self.cap - self.floor)
    }

    /// The level that the move leaves the player at, or `None` for a fold.
    fn judge(&self, contender: &Contender, wanted: Move) -> Result<Option<Chips>, Text> {
        let owed = self.level - contender.committed;
        let is_opened = self.level > self.floor;
        Ok(Some(match wanted {
            Move::Fold => return Ok(None),
            Move::Check if owed > 0 => return Err(text!("poker.cannot_check", owed = Thousands(owed))),
            Move::Call if owed == 0 => return Err(text!("poker.nothing_to_call")),
            Move::Check | Move::Call => self.level,
            Move::AllIn => self.cap,
            Move::Bet(_) if is_opened => return Err(text!("poker.raise_instead")),
            Move::Raise(_) if !is_opened => return Err(text!("poker.bet_instead")),
            Move::Bet(amount) | Move::Raise(amount) => match self.raises().ok_or(text!("poker.capped"))? {
                allowed if allowed.contains(&amount) => self.floor + amount,
                allowed => {
                    return Err(text!(
                        "poker.range",
                        least = Thousands(*allowed.start()),
                        most = Thousands(*allowed.end())
                    ));
                }
            },
        }))
    }

    /// A refusal changes nothing.
    pub(super) fn play(&mut self, account: AccountId, wanted: Move, rng: &mut impl Rng) -> Result<(), Text> {
        let place = self.turn.ok_or(text!("poker.no_hand"))?;
        let contender = &self.contenders[place];
        if contender.account != account {
            return Err(text!("poker.not_your_turn", name = contender.name));
        }
        match self.judge(contender, wanted)? {
            None => self.contenders[place].has_folded = true,
            Some(level) => {
                self.least_raise = self.least_raise.max(level - self.level);
                self.level = level;
                self.contenders[place].committed = level;
                self.contenders[place].has_acted = true;
            }
        }
        self.last_move = Some((place, wanted));
        self.pass_on_from(place, rng);
        Ok(())
    }

    /// To the next who has something to decide, dealing on for as long as nobody has.
    fn pass_on_from(&mut self, mut place: usize, rng: &mut impl Rng) {
        let count = self.contenders.len();
        while self.still_in() > 1 {
            self.turn = (place + 1..=place + count).map(|next| next % count).find(|next| {
                let Contender { has_folded, has_acted, committed, .. } = self.contenders[*next];
                !has_folded && committed < self.cap && (!has_acted || committed < self.level)
            });
            if self.turn.is_some() {
                return;
            }
            if self.board.len() == 5 {
                break;
            }
            for _ in 0..if self.board.is_empty() { 3 } else { 1 } {
                self.board.push(self.draw(rng));
            }
            for contender in self.contenders.iter_mut() {
                contender.has_acted = false;
            }
            self.floor = self.level;
            self.least_raise = self.big_blind;
            place = count - 1;
        }
        self.turn = None;
        self.award_pot();
    }

    /// Odd chips go to the first winner left of the button.
    fn award_pot(&mut self) {
        let claims: Vec<_> = self
            .contenders
            .iter()
            .map(|contender| (!contender.has_folded).then(|| self.strength(contender)))
            .collect();
        let winners: Vec<_> =
            (0..claims.len()).filter(|place| claims.iter().all(|other| *other <= claims[*place])).collect();
        let pot = self.pot();
        let shares = winners.len() as Chips;
        for (order, place) in winners.into_iter().enumerate() {
            self.contenders[place].won = pot / shares + if order == 0 { pot % shares } else { 0 };
        }
    }
}
