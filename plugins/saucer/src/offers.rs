//! What the panels of slots, blackjack and roulette share: their head, their last outcome, and the buttons that wager.

use std::ops::RangeInclusive;

use devias_world::mini_games::EntryRefusal;
use devias_world::panels::{Button, Entry, Look, Panel, PanelId, Part};
use devias_world::{Text, ToText, text};

use crate::cookies::{self, Cookies};
use crate::patron::Game;
use crate::wager::{On, Wager, verdict};
use crate::{View, solo};

/// Makes the buttons with which one visitor can wager on one game.
pub(crate) struct Offers<'v> {
    view: &'v View<'v>,
    game: Game,
    /// The game's own limits, which hold for every wager.
    limits: RangeInclusive<Cookies>,
    /// The amounts that can be chosen freely. The Saucer's limits narrow them, but do not hold for All-In.
    amounts: RangeInclusive<Cookies>,
}

impl View<'_> {
    pub fn balance(&self) -> Cookies {
        cookies::balance(self.world, self.visitor.account)
    }

    /// Returns a panel with the game's title, the balance, any chain, and a way back.
    pub fn game_panel(&self, game: Game) -> Panel {
        let mut panel = Panel::new(game.title());
        let mut figures = vec![(text!("saucer.cookies"), self.balance().to_text())];
        if self.record.chain > 0 && self.last_wager_on(game).is_some() {
            figures.push((text!("saucer.chain"), Text::plain(self.record.chain)));
        }
        panel.parts.push(Part::Figures(figures));
        panel.version = self.record.moves;
        panel.buttons.push(Button::new(text!("saucer.back"), "saucer").looking(Look::Link));
        panel
    }

    fn last_wager_on(&self, game: Game) -> Option<Wager> {
        self.record.last_wager.filter(|wager| wager.on.game() == game)
    }

    /// Returns the panel's last outcome. `last` is the wager, the stake and the return of the play that it shows, which
    /// is all that version 0.1.0 saved.
    pub fn outcome(&self, panel: PanelId, last: Option<(Wager, Cookies, Cookies)>) -> Option<Part> {
        self.world.outcome(self.visitor.account, panel).or_else(|| {
            let (wager, staked, returned) = last?;
            let (text, tone) = verdict(wager, staked, returned);
            Some(Part::Headline(text, tone))
        })
    }

    /// Makes a button ask first if its amount is all that the visitor has, whatever the button is called.
    pub fn staking(&self, amount: Cookies, button: Button) -> Button {
        if amount == self.balance() {
            button.asking(text!("saucer.really_all_in", amount = amount))
        } else {
            button
        }
    }

    /// Returns `None` if the visitor cannot wager on this game, and then says why on the panel.
    pub fn offers(&self, panel: &mut Panel, on: On) -> Option<Offers<'_>> {
        let limits = match solo::admitting(self.world, self.visitor.account, on.kind()) {
            Ok(definition) => solo::limits(&definition),
            Err(closed @ EntryRefusal::Closed(_)) => {
                panel.line(closed.into());
                return None;
            }
            // Other refusals, such as a short cooldown, can pass while the page is open.
            Err(_) => Cookies(0)..=Cookies(u64::MAX),
        };
        let least = *self.settings.wagers.start().max(limits.start());
        let most = *self.settings.wagers.end().min(limits.end());
        if self.balance() < least {
            panel.line(text!("saucer.broke"));
            return None;
        }
        Some(Offers { view: self, game: on.game(), limits, amounts: least..=most.max(least) })
    }

    /// Offers every way to wager on a game whose command takes only an amount. `label` is for the amount's button.
    pub fn offer_wagers(&self, panel: &mut Panel, on: On, label: Text) {
        let Some(offers) = self.offers(panel, on) else { return };
        let command = on.kind();
        let mut buttons = Vec::from_iter(offers.again());
        buttons.push(offers.any_amount(Button::new(label, command)));
        buttons.extend(offers.all_in(Button::new(text!("saucer.all_in"), format!("{command} all"))));
        for &wager in &self.settings.usual_wagers {
            if offers.amounts.contains(&wager) && wager <= self.balance() {
                let chip = Button::new(wager.to_text(), format!("{command} {}", wager.0));
                buttons.push(self.staking(wager, chip.looking(Look::Chip)));
            }
        }
        panel.buttons.splice(..0, buttons);
    }
}

impl Offers<'_> {
    /// Returns the button for Run It Back, if the last wager was on this game and can be made again.
    pub fn again(&self) -> Option<Button> {
        let Wager { on, amount, .. } = self.view.last_wager_on(self.game)?;
        let label = match on {
            On::Roulette(bet) => text!("saucer.again_on", amount = amount, bet = bet.title()),
            On::Slots | On::Blackjack => text!("saucer.again", amount = amount),
        };
        let is_possible = amount <= self.view.balance() && self.limits.contains(&amount);
        is_possible.then(|| self.view.staking(amount, Button::new(label, "again").looking(Look::Main)))
    }

    /// Adds the box for an amount to a button.
    pub fn any_amount(&self, button: Button) -> Button {
        let least = *self.amounts.start();
        let most = *self.amounts.end();
        let last = self.view.last_wager_on(self.game).map_or(least, |wager| wager.amount);
        // One tap must not stake the whole balance, so the box never suggests it.
        let usual = if last < self.view.balance() { last.clamp(least, most) } else { least };
        let entry = Entry::Number { least: least.0, most: most.0, usual: usual.0 };
        let look = if self.again().is_some() { Look::Plain } else { Look::Main };
        self.view.staking(usual, button.with(text!("saucer.amount"), entry).looking(look))
    }

    /// Makes a button the All-In, or returns `None` if the game's own limits do not allow one.
    pub fn all_in(&self, button: Button) -> Option<Button> {
        let balance = self.view.balance();
        self.limits.contains(&balance).then(|| self.view.staking(balance, button.looking(Look::Risky)))
    }
}
