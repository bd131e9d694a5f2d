//! European roulette, with the simple bets and zero.

use devias_world::panels::{Button, Colour, Entry, Panel, PanelId, Part, Pocket};
use devias_world::rand::seq::IndexedRandom;
use devias_world::seed::Record;
use devias_world::{Argument, Command, CommandError, PluginError, Text, text};
use serde::{Deserialize, Serialize};

use crate::achievements::Feat;
use crate::cookies::Cookies;
use crate::patron::{Game, Patron};
use crate::wager::{Amount, On, Wager};
use crate::{Desk, View};

pub const PANEL: PanelId = PanelId("roulette");

/// Clockwise. After the zero, red and black take turns.
const WHEEL: [u8; 37] = [
    0, 32, 15, 19, 4, 21, 2, 25, 17, 34, 6, 27, 13, 36, 11, 30, 8, 23, 10, 5, 24, 16, 33, 1, 20, 14, 31, 9,
    22, 18, 29, 7, 28, 12, 35, 3, 26,
];

fn colour_of(number: u8) -> Colour {
    match WHEEL.iter().position(|pocket| *pocket == number) {
        None | Some(0) => Colour::Green,
        Some(place) if place % 2 == 1 => Colour::Red,
        Some(_) => Colour::Black,
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bet {
    Red,
    Black,
    Odd,
    Even,
    Zero,
}

impl Bet {
    pub const NAMES: [(Bet, &str); 5] = [
        (Bet::Red, "red"),
        (Bet::Black, "black"),
        (Bet::Odd, "odd"),
        (Bet::Even, "even"),
        (Bet::Zero, "zero"),
    ];

    fn wins(self, number: u8) -> bool {
        match self {
            Bet::Red => colour_of(number) == Colour::Red,
            Bet::Black => colour_of(number) == Colour::Black,
            Bet::Odd => number % 2 == 1,
            Bet::Even => number > 0 && number.is_multiple_of(2),
            Bet::Zero => number == 0,
        }
    }

    pub(crate) fn title(self) -> Text {
        match self {
            Bet::Red => text!("saucer.red"),
            Bet::Black => text!("saucer.black"),
            Bet::Odd => text!("saucer.odd"),
            Bet::Even => text!("saucer.even"),
            Bet::Zero => text!("saucer.zero"),
        }
    }
}

/// So many to one, in the order of [`Bet::NAMES`].
pub struct Payouts([u16; 5]);

impl Payouts {
    pub fn read(record: &Record) -> Payouts {
        let pays = record.section("pays");
        Payouts(Bet::NAMES.map(|(_, name)| pays.get_as(name, 1..=999u16)))
    }

    /// All that comes back, the wager included.
    pub fn pays(&self, bet: Bet, number: u8, wager: Cookies) -> Cookies {
        wager.times(if bet.wins(number) { self.0[bet as usize] + 1 } else { 0 })
    }

    pub(crate) fn return_to_player(&self, bet: Bet) -> f64 {
        WHEEL.iter().map(|number| self.pays(bet, *number, Cookies(1)).0).sum::<u64>() as f64
            / WHEEL.len() as f64
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spin {
    wager: Wager,
    bet: Bet,
    number: u8,
    returned: Cookies,
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    desk.panel(PANEL, draw)?;
    let bets = "red|black|odd|even|zero";
    let command = Command::new("roulette", text!("saucer.help_roulette"))
        .takes(&[Argument::Optional(bets), Argument::Optional("AMOUNT")]);
    desk.command(command, |patron, visitor, arguments| {
        if let Some(bet) = arguments.optional_as(Bet::NAMES)? {
            spin(patron, bet, arguments.optional()?.ok_or(CommandError::Usage)?)?;
        }
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })?;
    let command =
        Command::new("roulette all", text!("saucer.help_roulette_all")).takes(&[Argument::Word(bets)]);
    desk.command(command, |patron, visitor, arguments| {
        spin(patron, arguments.take_as(Bet::NAMES)?, Amount::AllIn)?;
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })
}

pub(crate) fn spin(patron: &mut Patron, bet: Bet, amount: Amount) -> Result<(), Text> {
    let wager = patron.place_wager(On::Roulette(bet), amount)?;
    let number = WHEEL.choose(patron.world.rng()).copied().unwrap_or_default();
    let returned = patron.settings.roulette.pays(bet, number, wager.amount);
    patron.settle(wager, wager.amount, returned)?;
    patron.record.roulette = Some(Spin { wager, bet, number, returned });
    if (bet, number) == (Bet::Zero, 0) {
        patron.record.count(Feat::Zeros);
    }
    Ok(())
}

fn draw(view: &View) -> Panel {
    let mut panel = view.game_panel(Game::Roulette);
    let last = view.record.roulette;
    panel.parts.push(Part::Wheel {
        spin: view.record.tally(Game::Roulette).played,
        pockets: WHEEL.map(|number| Pocket { number, colour: colour_of(number) }).into(),
        ball: last.and_then(|spin| WHEEL.iter().position(|number| *number == spin.number)),
    });
    if let Some(Spin { bet, number, .. }) = last {
        let winners = Bet::NAMES.iter().filter(|(bet, _)| bet.wins(number)).map(|(bet, _)| bet.title());
        let winners = Text::join(winners, ", ");
        panel.line(text!("saucer.ball_stops", number = number, winners = winners, bet = bet.title()));
    }
    panel.parts.extend(view.outcome(PANEL, last.map(|spin| (spin.wager, spin.wager.amount, spin.returned))));
    if let Some(offers) = view.offers(&mut panel, On::Roulette(Bet::Red)) {
        let options = Bet::NAMES.map(|(bet, name)| (name.into(), bet.title())).into();
        let choice = Entry::Choice { options, usual: last.map_or(0, |spin| spin.bet as usize) };
        let button = |label, command| Button::new(label, command).with(text!("saucer.bet"), choice.clone());
        let mut buttons = Vec::from_iter(offers.again());
        buttons.push(offers.any_amount(button(text!("saucer.spin"), "roulette")));
        buttons.extend(offers.all_in(button(text!("saucer.all_in"), "roulette all")));
        panel.buttons.splice(..0, buttons);
    }
    let row = |(bet, _): (Bet, _)| {
        vec![bet.title(), text!("saucer.to_one", factor = view.settings.roulette.0[bet as usize])]
    };
    let head = vec![text!("saucer.bet"), text!("saucer.pays")];
    panel.details.push(Part::Table {
        caption: text!("saucer.zero_loses"),
        head,
        rows: Bet::NAMES.map(row).into(),
    });
    panel
}
