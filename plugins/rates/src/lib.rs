//! Bonuses to the rates of experience, Zen and drops: by schedule, map, level and resets, and by [VIP](vip) tier.
//!
//! A player's rates are those of `rules.toml`, times every bonus that applies, times those of the account's tier.

#![warn(missing_docs)]

mod announcements;
mod bonus;
mod timing;
pub mod vip;
mod words;

use std::time::Duration;

use devias_world::jiff::civil::DateTime;
use devias_world::protocol::MapId;
use devias_world::rates::{Earner, RateFactors, Rates};
use devias_world::seed::Seed;
use devias_world::{
    AccountId, Command, Event, GameData, PlayerId, Plugin, PluginError, Registry, Text, World, text,
};

use bonus::Bonus;
use vip::Tiers;
pub use words::{all_rates, factor_line};

const FILE: &str = "seed-data/rates.toml";

/// The plugin that adds bonuses and VIP tiers, with `/rates` and `/vip`.
pub struct BonusRates;

/// All that decides which bonuses apply. A bonus that asks for something which is `None` here does not apply.
#[derive(Debug, Clone, Copy)]
pub struct Situation<'a> {
    /// The date and the time of day, in the server's time zone.
    pub time: DateTime,
    /// The map on which something is gained.
    pub map: Option<MapId>,
    /// The character's level.
    pub level: Option<u16>,
    /// The number of the character's resets.
    pub resets: Option<u16>,
    /// The name of the account's VIP tier, as [`vip::tier_called`] returns it.
    pub tier: Option<&'a str>,
}

/// Returns the factors that this plugin contributes in a situation, each with its reason. The list is empty if the
/// plugin is off.
pub fn factors_in(data: &GameData, situation: Situation) -> Vec<(Text, Rates)> {
    let mut found = Vec::new();
    if let Some(settings) = data.plugin_of_type::<Settings>() {
        settings.for_each_factor(situation, |rates, reason| found.push((reason(), rates)));
    }
    found.retain(|(_, rates)| *rates != Rates::ONE);
    found
}

/// The contents of `rates.toml`.
struct Settings {
    bonuses: Vec<Bonus>,
    tiers: Tiers,
}

impl Settings {
    fn load(seed: &Seed, data: &mut GameData) -> Settings {
        let file = seed.document(FILE);
        let tiers = Tiers::read(&file.sections("vip"), data);
        let bonuses = Bonus::read_all(&file.sections("bonus"), data, &tiers);
        Settings { bonuses, tiers }
    }

    /// Looks up what is known of someone. Saved states are read only if something depends on them, since this runs at
    /// every kill.
    fn situation(
        &self,
        world: &World,
        account: Option<AccountId>,
        player: Option<PlayerId>,
    ) -> Situation<'_> {
        let needs_resets = self.bonuses.iter().any(Bonus::depends_on_resets);
        let tier = account.and_then(|account| self.tiers.of_account(world, account));
        Situation {
            time: world.calendar().local_time(),
            map: None,
            level: player.and_then(|id| world.player(id)).map(|player| player.level()),
            resets: player.filter(|_| needs_resets).and_then(|id| world.resets(id).ok()),
            tier: tier.map(|tier| tier.name.as_str()),
        }
    }

    /// Calls `visit` with each factor that applies, and with a function that names it.
    fn for_each_factor(&self, situation: Situation, mut visit: impl FnMut(Rates, &dyn Fn() -> Text)) {
        for bonus in self.bonuses.iter().filter(|bonus| bonus.applies_in(situation)) {
            visit(bonus.rates, &|| Text::phrase(&bonus.name));
        }
        if let Some(tier) = self.tiers.iter().find(|tier| Some(tier.name.as_str()) == situation.tier) {
            visit(tier.rates, &|| text!("rates.vip_tier", tier = tier.name));
        }
    }
}

fn contribute(world: &World, earner: Earner, factors: &mut RateFactors) {
    let Some(settings) = world.data().plugin_of_type::<Settings>() else { return };
    if settings.bonuses.is_empty() && settings.tiers.is_empty() {
        return;
    }
    let situation = Situation { map: earner.map, ..settings.situation(world, earner.account, earner.player) };
    settings.for_each_factor(situation, |rates, reason| factors.multiply(rates, reason));
}

/// Answers `/rates`. The total comes last, so that a long list of reasons cannot push it out of the client's log.
fn show_rates(world: &mut World, player: PlayerId) {
    for (reason, factor) in world.explain_rates(player) {
        world.tell(player, factor_line(&reason, factor));
    }
    world.tell(player, text!("rates.yours", rates = all_rates(world.rates_of(player))));
}

impl Plugin for BonusRates {
    fn name(&self) -> &'static str {
        "rates"
    }

    fn register(&self, registry: &mut Registry) -> Result<(), PluginError> {
        let settings = registry.seed_data(Settings::load);
        registry.saved_state::<announcements::Running>()?;
        registry.rates(contribute);
        // The rates themselves follow the calendar exactly. Only notices, stats and buffs wait for this chore.
        registry.every(Duration::from_secs(1), move |world| {
            let settings = world.data().plugin(settings);
            announcements::announce_changes(world, &settings);
            if !settings.tiers.is_empty() {
                vip::update_everyone(world, &settings.tiers);
            }
        });
        registry.on_event(move |world, event| match *event {
            Event::Entered(player) => {
                let settings = world.data().plugin(settings);
                vip::update_player(world, &settings.tiers, player);
                announcements::tell_newcomer(world, &settings, player);
            }
            Event::Started | Event::Reloaded => {
                let settings = world.data().plugin(settings);
                announcements::announce_changes(world, &settings);
                vip::update_everyone(world, &settings.tiers);
            }
            _ => {}
        });
        registry.command(Command::new("rates", text!("rates.help_rates")), |world, player, _| {
            show_rates(world, player);
            Ok(())
        })?;
        vip::register(registry, settings)
    }
}
