//! The Saucer's front door: its host, its first panel, the balance and the daily gift.

use devias_world::panels::{Button, Look, Panel, PanelId, Part, Tone};
use devias_world::saving::{Daily, DailyLimit, Owner, Purse, SavedState};
use devias_world::{AccountId, Command, Event, PluginError, Talk, Text, ToText, World, text};
use serde::{Deserialize, Serialize};

use crate::cookies::{self, Cookies};
use crate::patron::{Game, Patron, Record};
use crate::settings::Settings;
use crate::{Desk, View};

pub const PANEL: PanelId = PanelId("saucer");
const GIFTS: DailyLimit = DailyLimit { key: "saucer.gifts", per_day: 1 };

#[derive(Default, Serialize, Deserialize)]
struct House {
    is_stocked: bool,
}

impl SavedState for House {
    const KEY: &str = "saucer.house";
}

pub(crate) fn register(desk: &mut Desk) -> Result<(), PluginError> {
    let settings = desk.settings;
    desk.panel(PANEL, draw)?;
    desk.registry.list_on_site(PANEL, text!("saucer.menu"));
    desk.registry.saved_state::<House>()?;
    desk.registry.daily_limit(GIFTS.key)?;
    desk.registry.ranking(cookies::RICHEST, text!("saucer.cookies"))?;
    desk.registry.on_event(move |world, event| {
        if *event == Event::Started {
            _ = open(world, &world.data().plugin(settings));
        }
    });
    desk.registry.stand_ins(move |data| vec![data.plugin(settings).host]);
    desk.registry.on_talk(move |world, player, npc| {
        let is_host = world.data().plugin(settings).host.is(world, npc);
        let Some(visitor) = world.visitor(player).filter(|_| is_host) else { return Talk::Ignored };
        world.speak(npc.id, player, text!("saucer.greeting"));
        world.show_panel(visitor, PANEL);
        Talk::Replaced
    });
    desk.command(Command::new("saucer", text!("saucer.help_saucer")), |patron, visitor, _| {
        patron.world.show_panel(visitor, PANEL);
        Ok(())
    })?;
    desk.command(Command::new("cookies", text!("saucer.help_cookies")), |patron, visitor, _| {
        patron.world.reply(visitor, text!("saucer.balance", balance = patron.balance()), Tone::Plain);
        if has_gift(patron.world, patron.settings, patron.account, &patron.record) {
            patron.world.reply(visitor, text!("saucer.gift_waits"), Tone::Plain);
        }
        Ok(())
    })?;
    desk.command(Command::new("cookies daily", text!("saucer.help_daily")), |patron, visitor, _| {
        take_gift(patron)?;
        let news = text!("saucer.gift_taken", gift = patron.settings.daily_gift, balance = patron.balance());
        patron.world.reply(visitor, news, Tone::Good);
        Ok(())
    })
}

fn open(world: &mut World, settings: &Settings) -> Result<(), Text> {
    let house: House = world.state(Owner::Channel)?;
    if !house.is_stocked {
        cookies::transfer(
            world,
            (Purse::Mint, Purse::House),
            settings.starting_vault,
            text!("saucer.for_opening"),
        )?;
        world.save_state(Owner::Channel, &House { is_stocked: true })?;
    }
    Ok(())
}

fn offers_gift(world: &World, settings: &Settings, record: &Record) -> bool {
    settings.daily_gift > Cookies(0) && record.last_gift != Some(world.calendar().today())
}

fn has_gift(world: &World, settings: &Settings, account: AccountId, record: &Record) -> bool {
    offers_gift(world, settings, record)
        && matches!(world.daily_limit_wait(Owner::Account(account), GIFTS), Ok(None))
}

fn take_gift(patron: &mut Patron) -> Result<(), Text> {
    let Patron { world, settings, account, record, .. } = patron;
    let taken = if offers_gift(world, settings, record) {
        world.within_daily_limit(Owner::Account(*account), GIFTS, |world| {
            cookies::give(world, *account, settings.daily_gift, text!("saucer.for_gift"))
        })?
    } else {
        Daily::Reached(world.calendar().until_tomorrow())
    };
    match taken {
        Daily::Done(()) => Ok(()),
        Daily::Reached(wait) => Err(text!("saucer.gift_tomorrow", time = wait)),
    }
}

fn draw(view: &View) -> Panel {
    let mut panel = Panel::new(text!("saucer.title"));
    let figures =
        [(text!("saucer.cookies"), view.balance()), (text!("saucer.vault"), cookies::vault(view.world))];
    panel.parts.push(Part::Figures(figures.map(|(label, amount)| (label, amount.to_text())).into()));
    let mut tile = |label, command: &str, picture: &str, note| {
        panel.buttons.push(Button::new(label, command).looking(Look::Tile(picture.into(), note)));
    };
    tile(Game::Slots.title(), "slots", "crown", text!("saucer.about_slots"));
    let blackjack = if view.record.open_round().is_some() {
        text!("saucer.hand_waits")
    } else {
        text!("saucer.about_blackjack")
    };
    tile(Game::Blackjack.title(), "blackjack", "cards", blackjack);
    tile(Game::Roulette.title(), "roulette", "wheel", text!("saucer.about_roulette"));
    tile(Game::Poker.title(), "poker", "chip", text!("saucer.about_poker"));
    tile(Game::Heist.title(), "heist", "vault", text!("saucer.about_heist"));
    tile(text!("saucer.profile"), "saucer profile", "trophy", text!("saucer.about_profile"));
    if has_gift(view.world, view.settings, view.visitor.account, &view.record) {
        let label = text!("saucer.take_gift", gift = view.settings.daily_gift);
        panel.buttons.push(Button::new(label, "cookies daily").looking(Look::Main));
    }
    if view.balance() < view.settings.bankruptcy.below {
        let label = text!("saucer.declare", amount = view.settings.bankruptcy.restores_to);
        let question = text!("saucer.really_declare", time = view.settings.bankruptcy.cooldown);
        panel.buttons.push(Button::new(label, "bankrupt").looking(Look::Risky).asking(question));
    }
    panel.details.push(Part::Line(text!("saucer.no_value")));
    panel
}
