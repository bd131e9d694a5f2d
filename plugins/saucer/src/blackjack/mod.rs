//! Blackjack. The hand is part of the player's record, so it waits through logouts and restarts.

mod hand;

use devias_world::panels::{self, Button, Card, Look, Panel, PanelId, Part};
use devias_world::{Argument, Command, PluginError, Text, text};
pub use hand::{Ending, Hand, Move, Rules, total};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::patron::{Game, Patron, Record};
use crate::wager::{Amount, On, Wager};
use crate::{Desk, Outcome, View};

pub const PANEL: PanelId = PanelId("blackjack");

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Round {
    wager: Wager,
    hand: Hand,
}

impl Record {
    pub fn open_round(&self) -> Option<&Round> {
        self.blackjack.as_ref().filter(|round| round.hand.ending.is_none())
    }
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.panel(PANEL, draw)?;
    let command =
        Command::new("blackjack", text!("saucer.help_blackjack")).takes(&[Argument::Optional("AMOUNT")]);
    desk.command(command, |patron, visitor, arguments| {
        arguments.optional()?.map_or(Ok(()), |amount| deal(patron, amount))?;
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })?;
    desk.command(Command::new("blackjack hit", text!("saucer.help_hit")), |patron, at, _| {
        play(patron, at, Move::Hit)
    })?;
    desk.command(Command::new("blackjack stand", text!("saucer.help_stand")), |patron, at, _| {
        play(patron, at, Move::Stand)
    })?;
    desk.command(Command::new("blackjack double", text!("saucer.help_double")), |patron, at, _| {
        play(patron, at, Move::Double)
    })
}

pub(crate) fn deal(patron: &mut Patron, amount: Amount) -> Result<(), Text> {
    if patron.record.open_round().is_some() {
        return Err(text!("saucer.hand_is_open"));
    }
    let wager = patron.place_wager(On::Blackjack, amount)?;
    let hand = Hand::deal(patron.settings.blackjack, patron.world.rng());
    keep(patron, Round { wager, hand })
}

fn play(patron: &mut Patron, visitor: panels::Visitor, wanted: Move) -> Outcome {
    let mut round = patron.record.open_round().cloned().ok_or(text!("saucer.no_hand"))?;
    if !round.hand.allows(wanted) {
        return Err(text!("saucer.double_first").into());
    }
    if wanted == Move::Double {
        patron.collect(On::Blackjack, round.wager.amount)?;
    }
    round.hand.play(wanted, patron.world.rng());
    patron.record.moves += 1;
    keep(patron, round)?;
    patron.world.show_panel(visitor, PANEL);
    Ok(())
}

/// The payment and the hand's end are one step, and so one checkpoint.
fn keep(patron: &mut Patron, round: Round) -> Result<(), Text> {
    let Round { wager, hand } = &round;
    if hand.ending.is_some() {
        patron.settle(*wager, hand.staked(wager.amount), hand.pays(wager.amount))?;
    }
    if hand.ending == Some(Ending::Natural) {
        patron.record.count(Feat::Naturals);
    }
    patron.record.blackjack = Some(round);
    Ok(())
}

fn show(label: Text, cards: &[Card], face_down: usize) -> Part {
    let note = Some(total(cards)).filter(|_| !cards.is_empty()).map(|total| match total {
        (total @ ..21, true) => text!("saucer.soft", total = total),
        (total, _) => Text::plain(total),
    });
    let cards = cards.iter().copied().map(Some).chain(std::iter::repeat_n(None, face_down)).collect();
    Part::Hands(vec![panels::Hand { label, cards, note, stands_out: false }])
}

fn describe(ending: Ending) -> Text {
    match ending {
        Ending::Natural => text!("saucer.natural"),
        Ending::DealerNatural => text!("saucer.dealer_natural"),
        Ending::Bust => text!("saucer.bust"),
        Ending::DealerBust => text!("saucer.dealer_bust"),
        Ending::Higher => text!("saucer.higher"),
        Ending::Lower => text!("saucer.lower"),
        Ending::Push => text!("saucer.push"),
    }
}

fn draw(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Blackjack);
    let rules = view.settings.blackjack;
    let dealer = text!("saucer.dealer");
    let you = text!("saucer.you");
    let odds = f64::from(rules.natural_pays) / 100.0;
    panel.details.push(Part::Line(text!(
        "saucer.blackjack_rules",
        total = rules.dealer_stands_on,
        odds = odds
    )));
    match &view.record.blackjack {
        None if view.visitor.player.is_some() => panel.parts.append(&mut panel.details),
        None => {
            panel.parts.extend([show(dealer, &[], 2), show(you, &[], 2)]);
            panel.parts.extend(view.outcome(PANEL, None));
        }
        Some(Round { wager, hand: hand @ Hand { ending: Some(ending), .. } }) => {
            panel.parts.extend([show(dealer, &hand.dealer, 0), show(you, &hand.player, 0)]);
            panel.line(describe(*ending));
            let last = (*wager, hand.staked(wager.amount), hand.pays(wager.amount));
            panel.parts.extend(view.outcome(PANEL, Some(last)));
        }
        Some(Round { wager, hand }) => {
            panel.parts.extend([
                show(dealer, hand.dealer.get(..1).unwrap_or_default(), 1),
                show(you, &hand.player, 0),
            ]);
            panel.line(text!("saucer.at_stake", amount = wager.amount));
            let hit = Button::new(text!("saucer.hit"), "blackjack hit").looking(Look::Main);
            let stand = Button::new(text!("saucer.stand"), "blackjack stand").looking(Look::Main);
            let can_double = hand.allows(Move::Double) && view.balance() >= wager.amount;
            let double = can_double
                .then(|| view.staking(wager.amount, Button::new(text!("saucer.double"), "blackjack double")));
            panel.buttons.splice(..0, [hit, stand].into_iter().chain(double));
            return panel;
        }
    }
    view.offer_wagers(&mut panel, On::Blackjack, text!("saucer.deal"));
    panel
}
