//! The economy's page, and its charts.

use askama::Template;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use devias_world::Thousands;
use serde::Deserialize;

use super::{Answer, Frame, Outcome};
use crate::store::history::{Economy, Side, Wares, signed};
use crate::web::Shared;
use crate::web::layout::Layout;
use crate::web::session::Browser;

const PERIODS: [u16; 4] = [7, 30, 90, 365];
const USUAL_DAYS: u16 = 30;
/// This many of the largest sources have a colour of their own, and so do as many of the largest sinks.
const COLOURS: usize = 3;
/// The height of each half of a chart, in its own units. Each day is one unit wide.
const HALF: f64 = 100.0;

/// One source or sink on one day.
struct Bar {
    day: usize,
    top: f64,
    height: f64,
    colour: String,
    title: String,
}

/// A line of a chart's legend.
struct Share {
    colour: String,
    label: String,
    amount: Thousands,
    percent: u128,
}

/// Gains rise from the middle and losses hang from it, on one scale. The drawing has no text, so that it can be
/// stretched to any screen.
struct Chart {
    economy: Economy,
    /// The amount at the top and at the bottom edge.
    scale: u64,
}

/// Returns a source's or a sink's class, from its rank among the totals.
fn colour(side: &str, totals: &Side, label: &str) -> String {
    let rank = totals.0.iter().position(|(other, _)| other == label);
    format!("{side}-{}", rank.unwrap_or(COLOURS).min(COLOURS))
}

/// Rounds up to 1, 2 or 5 times a power of ten.
fn round_up(amount: u64) -> u64 {
    let power = 10_u64.pow(amount.max(1).ilog10());
    let round = [1, 2, 5, 10].map(|factor| power.saturating_mul(factor));
    round.into_iter().find(|round| *round >= amount).unwrap_or(amount)
}

impl Chart {
    fn new(economy: Economy) -> Chart {
        let largest = economy.days.iter().map(|day| day.gained.total().max(day.lost.total())).max();
        Chart { scale: round_up(largest.unwrap_or(0)), economy }
    }

    fn is_empty(&self) -> bool {
        self.economy.gained.0.is_empty() && self.economy.lost.0.is_empty()
    }

    fn bars(&self) -> Vec<Bar> {
        let Economy { days, gained, lost, .. } = &self.economy;
        let mut bars = Vec::new();
        for (position, day) in days.iter().enumerate() {
            for (side, amounts, totals) in [("gained", &day.gained, gained), ("lost", &day.lost, lost)] {
                let mut stacked = 0.0;
                // The order is that of the totals, so that a colour is at the same end of each day's bar.
                for (label, _) in &totals.0 {
                    let Some((_, amount)) = amounts.0.iter().find(|(other, _)| other == label) else {
                        continue;
                    };
                    let height = *amount as f64 / self.scale as f64 * HALF;
                    bars.push(Bar {
                        day: position,
                        top: if side == "gained" { HALF - stacked - height } else { HALF + stacked },
                        height,
                        colour: colour(side, totals, label),
                        title: format!("{}, {label}: {} {side}", day.date, Thousands(*amount)),
                    });
                    stacked += height;
                }
            }
        }
        bars
    }

    /// Returns the captions and the lines of the legend's two tables.
    fn legend(&self) -> [(&'static str, Vec<Share>); 2] {
        let shares = |side, totals: &Side| {
            let share = |(label, amount): &(String, u64)| Share {
                colour: colour(side, totals, label),
                label: label.clone(),
                amount: Thousands(*amount),
                percent: (u128::from(*amount) * 200 / u128::from(totals.total())).div_ceil(2),
            };
            totals.0.iter().map(share).collect()
        };
        [
            ("Comes from", shares("gained", &self.economy.gained)),
            ("Goes to", shares("lost", &self.economy.lost)),
        ]
    }

    fn edge(&self) -> Thousands {
        Thousands(self.scale)
    }

    /// Returns the first, the middle and the last day.
    fn dates(&self) -> Vec<String> {
        let days = &self.economy.days;
        let marked = [days.first(), days.get(days.len() / 2).filter(|_| days.len() > 2), days.last()];
        marked.into_iter().flatten().map(|day| day.date.strftime("%-d %b").to_string()).collect()
    }
}

fn total(side: &Side) -> Thousands {
    Thousands(side.total())
}

#[derive(Template)]
#[template(path = "console/economy.html")]
struct EconomyPage {
    layout: Layout,
    outcome: Option<Outcome>,
    /// The choices of the form, each with whether it is the chosen one.
    periods: Vec<(u16, bool)>,
    items: Vec<(String, bool)>,
    charts: Vec<Chart>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub(super) struct Choice {
    days: String,
    item: String,
}

pub(super) async fn page(State(site): Shared, browser: Browser, Query(choice): Query<Choice>) -> Answer {
    let data = site.game().data;
    let days = if choice.days.is_empty() { Some(USUAL_DAYS) } else { choice.days.parse().ok() };
    let days = days.filter(|days| (1..=Economy::MOST_DAYS).contains(days));
    let Frame { layout, mut outcome } = site.frame(&browser, "/economy");
    let mut charts = Vec::new();
    match (days, Wares::item_called(&choice.item, &data)) {
        (Some(days), Ok(item)) => {
            let mut store = site.history.lock().await;
            for wares in [Wares::zen(), item] {
                charts.push(Chart::new(Economy::read(&mut store, wares, &site.zone, days).await?));
            }
        }
        (None, _) => outcome = Some(Err(format!("Choose from 1 to {} days.", Economy::MOST_DAYS))),
        (_, Err(error)) => outcome = Some(Err(format!("{error}."))),
    }
    let chosen = days.unwrap_or(USUAL_DAYS);
    let periods = std::collections::BTreeSet::from_iter(PERIODS.into_iter().chain([chosen]));
    let periods = periods.into_iter().map(|days| (days, days == chosen)).collect();
    let is_chosen = |wares: &Wares| wares.name.eq_ignore_ascii_case(&choice.item);
    let items = Wares::items(&data).iter().map(|wares| (wares.name.clone(), is_chosen(wares))).collect();
    let status = if charts.is_empty() { StatusCode::BAD_REQUEST } else { StatusCode::OK };
    site.respond(&browser, status, EconomyPage { layout, outcome, periods, items, charts })
}
