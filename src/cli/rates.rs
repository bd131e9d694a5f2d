//! The rates that `devias drops` works with: for whom, when, and why.

use anyhow::{Result, anyhow};
use devias_protocol::MapId;
use devias_rates::{Situation, all_rates, factor_line, factors_in, vip};
use devias_world::rates::Rates;
use devias_world::{GameData, Text, text};
use jiff::Timestamp;
use jiff::civil::DateTime;
use jiff::tz::TimeZone;

use super::say;
use crate::home::Home;
use crate::settings::{Zones, flag};

#[derive(clap::Args)]
#[group(id = "rates")]
pub struct Flags {
    /// Use the bonuses of this local time, such as 2027-01-09T20:00 [default: now]
    #[arg(long, value_name = "TIME")]
    clock: Option<DateTime>,
    /// The zone in which it is now, such as Europe/Berlin [default: the server's]
    #[arg(long, env = "DEVIAS_TIMEZONE", value_name = "ZONE", value_parser = flag(Zones))]
    timezone: Option<TimeZone>,
    /// The killer's level
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = flag(1..=400u16))]
    level: u16,
    /// The killer's number of resets
    #[arg(long, default_value_t = 0, value_name = "N")]
    resets: u16,
    /// The killer's VIP tier [default: none]
    #[arg(long, value_name = "TIER")]
    vip: Option<String>,
}

/// The rates of one killer at one time, on every map.
pub struct RatesInForce {
    server: Rates,
    /// Each map, with the factors that apply on it.
    maps: Vec<(MapId, Vec<(Text, Rates)>)>,
    /// The factors that apply on every map.
    everywhere: Vec<(Text, Rates)>,
    heading: String,
}

impl RatesInForce {
    /// Works the rates out. Fails if the flags name a tier that does not exist.
    pub fn new(home: &Home, data: &GameData, flags: Flags) -> Result<RatesInForce> {
        let Flags { clock, timezone, level, resets, vip } = flags;
        let now = || timezone.unwrap_or_else(|| home.settings().timezone).to_datetime(Timestamp::now());
        let time = clock.unwrap_or_else(now);
        let tier = vip.map(|name| vip::tier_called(data, &name)).transpose();
        let tier = tier.map_err(|complaint| anyhow!("--vip: {complaint}"))?;
        let anywhere =
            Situation { time, map: None, level: Some(level), resets: Some(resets), tier: tier.as_deref() };
        let on_map = |map| (map, factors_in(data, Situation { map: Some(map), ..anywhere }));
        Ok(RatesInForce {
            server: data.rules.rates(),
            maps: data.maps.iter().map(|map| on_map(map.id)).collect(),
            everywhere: factors_in(data, anywhere),
            heading: format!(
                "Rates on {}, for level {level}, resets {resets} and VIP tier {}",
                time.strftime("%A %Y-%m-%d at %H:%M"),
                tier.as_deref().unwrap_or("none"),
            ),
        })
    }

    fn product(&self, factors: &[(Text, Rates)]) -> Rates {
        factors.iter().fold(self.server, |product, (_, factor)| product * *factor)
    }

    /// Returns the drop rate on a map.
    pub fn drop_rate_on(&self, map: MapId) -> f64 {
        let own = self.maps.iter().find(|(other, _)| *other == map);
        self.product(own.map_or(&self.everywhere, |(_, factors)| factors)).drops
    }

    /// Returns each drop rate that some map has, once.
    pub fn drop_rates(&self) -> Vec<f64> {
        let mut rates: Vec<_> = self.maps.iter().map(|(_, factors)| self.product(factors).drops).collect();
        rates.sort_by(f64::total_cmp);
        rates.dedup();
        rates
    }

    /// Prints the rates with their reasons, and then those of each map that has a bonus of its own.
    pub fn print(&self, data: &GameData) {
        let total = |factors: &[(Text, Rates)]| data.texts.render(&all_rates(self.product(factors)));
        let print_factor =
            |reason: &Text, factor| say!("  {}", data.texts.render(&factor_line(reason, factor)));
        say!("{}: {}", self.heading, total(&self.everywhere));
        if self.server != Rates::ONE {
            print_factor(&text!("core.server_rates"), self.server);
        }
        for (reason, factor) in &self.everywhere {
            print_factor(reason, *factor);
        }
        for (map, factors) in self.maps.iter().filter(|(_, factors)| *factors != self.everywhere) {
            say!("In {}: {}", data.maps.get(*map).map_or("", |map| &map.name), total(factors));
            for (reason, factor) in factors.iter().filter(|factor| !self.everywhere.contains(factor)) {
                print_factor(reason, *factor);
            }
        }
    }
}
