//! The Crumb Saucer: slots, blackjack, roulette, a vault heist and poker, played for [`cookies`].

mod achievements;
mod bankruptcy;
pub mod blackjack;
pub mod cookies;
mod deck;
mod heist;
mod hub;
mod offers;
pub mod orders;
mod patron;
pub mod poker;
mod prize;
mod profile;
pub mod roulette;
mod settings;
pub mod slots;
mod solo;
mod wager;

use devias_world::panels::{Panel, PanelId, Visitor};
use devias_world::{
    Arguments, Command, CommandError, Event, Plugin, PluginData, PluginError, Registry, Text, World,
};
pub use hub::PANEL;
use patron::{Cooldowns, Patron, Record};
pub use prize::Prize;
pub use profile::PANEL as PROFILE;
use settings::Settings;

pub struct Saucer;

type Outcome = Result<(), CommandError>;

/// Registers commands and panels that begin from the visitor's record.
struct Desk<'r> {
    registry: &'r mut Registry,
    settings: PluginData<Settings>,
    panels: Vec<PanelId>,
}

/// What a panel is drawn from.
struct View<'w> {
    world: &'w World,
    settings: &'w Settings,
    visitor: Visitor,
    record: Record,
    cooldowns: Cooldowns,
}

impl Desk<'_> {
    /// The record is saved if `run` succeeds, so `run` makes all its checks before it moves any Cookies.
    fn command(
        &mut self,
        command: Command,
        run: fn(&mut Patron, Visitor, &mut Arguments) -> Outcome,
    ) -> Result<(), PluginError> {
        let settings = self.settings;
        self.registry.panel_command(command, move |world, visitor, arguments| {
            let settings = world.data().plugin(settings);
            let mut patron = Patron::load(world, &settings, visitor.account)?;
            run(&mut patron, visitor, arguments)?;
            Ok(patron.save()?)
        })
    }

    fn panel(&mut self, id: PanelId, draw: fn(&View) -> Panel) -> Result<(), PluginError> {
        let settings = self.settings;
        self.panels.push(id);
        self.registry.panel(id, move |world, visitor| -> Result<Panel, Text> {
            let record = Record::of(world, visitor.account)?;
            let cooldowns = Cooldowns::of(world, visitor.account, &record)?;
            Ok(draw(&View { world, settings: &world.data().plugin(settings), visitor, record, cooldowns }))
        })
    }
}

impl Plugin for Saucer {
    fn name(&self) -> &'static str {
        "saucer"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let settings = registry.seed_data(Settings::load);
        registry.currency(cookies::CURRENCY)?;
        registry.saved_state::<Record>()?;
        registry.saved_state::<Cooldowns>()?;
        registry.account_order(orders::TOPIC, orders::obey)?;

        let mut desk = Desk { registry, settings, panels: Vec::new() };
        for register in [
            hub::register,
            profile::register,
            slots::register,
            blackjack::register,
            roulette::register,
            heist::register,
            bankruptcy::register,
            wager::register,
            solo::register,
            poker::register,
        ] {
            register(&mut desk)?;
        }
        let panels = desk.panels;
        registry.on_event(move |world, event| match *event {
            Event::PanelOpened(account, panel) if panels.contains(&panel) => {
                // A newcomer gets its Cookies, and anyone else what other games have brought meanwhile is noted.
                let settings = world.data().plugin(settings);
                _ = Patron::load(world, &settings, account).and_then(Patron::save);
            }
            Event::StakeMoved(account) | Event::CurrencySpent(account) => cookies::note_score(world, account),
            _ => {}
        });
        Ok(())
    }
}
