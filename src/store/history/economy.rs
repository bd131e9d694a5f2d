//! Where Zen and jewels come from and go, by day.

use std::collections::BTreeMap;

use anyhow::{Context, Result};
use devias_world::items::ItemDefinition;
use devias_world::{GameData, Thousands};
use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};

use crate::store::Store;
use crate::store::economy::Commodity;

const ALL_JEWELS: &str = "All jewels";

/// Something whose flows can be shown: Zen, all jewels together, or one kind of precious item.
#[derive(Debug, Clone)]
pub struct Wares {
    pub name: String,
    commodities: Vec<Commodity>,
}

impl Wares {
    pub fn zen() -> Wares {
        Wares { name: "Zen".into(), commodities: vec![Commodity::Zen] }
    }

    /// Returns all jewels together, then each jewel, and then the other precious items that cannot be worn.
    pub fn items(data: &GameData) -> Vec<Wares> {
        let is_jewel = |item: &ItemDefinition| item.name.starts_with("Jewel of");
        let mut kinds: Vec<_> =
            data.items.iter().filter(|item| item.precious && item.slots.is_empty()).collect();
        kinds.sort_by_key(|item| (!is_jewel(item), &item.name));
        let jewels = kinds.iter().filter(|item| is_jewel(item)).map(|item| Commodity::Item(item.kind));
        let mut all = vec![Wares { name: ALL_JEWELS.into(), commodities: jewels.collect() }];
        all.extend(
            kinds
                .iter()
                .map(|it| Wares { name: it.name.clone(), commodities: vec![Commodity::Item(it.kind)] }),
        );
        all
    }

    /// Finds one of [`items`](Self::items). No name means all jewels.
    pub fn item_called(name: &str, data: &GameData) -> Result<Wares> {
        let name = if name.is_empty() { ALL_JEWELS } else { name };
        let found = Wares::items(data).into_iter().find(|wares| wares.name.eq_ignore_ascii_case(name));
        found.with_context(|| {
            format!("{name:?} is not counted; give the name of a jewel or another precious item")
        })
    }
}

/// Returns what a reason is called when players gain by it, and when they lose by it.
fn labels(reason: &str) -> (&str, &str) {
    match reason {
        "" => ("not recorded", "not recorded"),
        "shop" => ("sales to merchants", "purchases"),
        "purchase" => ("purchases", "paid for purchases"),
        "sale" => ("sales", "sales to merchants"),
        "pick-up" | "drop" => ("players' drops", "dropped"),
        "mix" => ("mixes", "mixes"),
        "jewel" => ("jewels", "used on items"),
        "bundle" => ("Lahap", "Lahap"),
        "delivery" => ("deliveries", "waiting for room"),
        "exchange" => ("events and plugins", "events and plugins"),
        "entry" => ("entries", "entries to games"),
        "quest" => ("quests", "quests"),
        "game master" => ("game masters", "game masters"),
        "undo" => ("admins", "admins"),
        "created" => ("new characters", "new characters"),
        "import" => ("imports", "imports"),
        "deleted" => ("deleted characters", "deleted characters"),
        other => (other, other),
    }
}

/// What came in, or what went out: amounts by what they were for, the largest first.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Side(pub Vec<(String, u64)>);

impl Side {
    fn of<'l>(amounts: impl Iterator<Item = (&'l str, u64)>) -> Side {
        let mut sums = BTreeMap::<String, u64>::new();
        for (label, amount) in amounts.filter(|(_, amount)| *amount > 0) {
            *sums.entry(label.into()).or_default() += amount;
        }
        let mut sums = Vec::from_iter(sums);
        sums.sort_by_key(|(_, amount)| std::cmp::Reverse(*amount));
        Side(sums)
    }

    fn sum<'s>(sides: impl Iterator<Item = &'s Side>) -> Side {
        Side::of(sides.flat_map(|side| &side.0).map(|(label, amount)| (label.as_str(), *amount)))
    }

    pub fn total(&self) -> u64 {
        self.0.iter().map(|(_, amount)| amount).sum()
    }

    /// Returns a list such as "loot 1,200; deliveries 50".
    pub fn listed(&self) -> String {
        let parts: Vec<_> =
            self.0.iter().map(|(label, amount)| format!("{label} {}", Thousands(*amount))).collect();
        parts.join("; ")
    }
}

/// Returns by how much the gains exceed the losses, with its sign.
pub fn signed(gained: &Side, lost: &Side) -> String {
    let difference = Thousands(gained.total().abs_diff(lost.total()));
    match gained.total().cmp(&lost.total()) {
        std::cmp::Ordering::Less => format!("-{difference}"),
        std::cmp::Ordering::Equal => "0".into(),
        std::cmp::Ordering::Greater => format!("+{difference}"),
    }
}

#[derive(Debug)]
pub struct Day {
    pub date: Date,
    pub gained: Side,
    pub lost: Side,
}

/// What all players together gained and lost of some wares.
#[derive(Debug)]
pub struct Economy {
    pub name: String,
    /// The oldest day comes first, and today last.
    pub days: Vec<Day>,
    pub gained: Side,
    pub lost: Side,
}

impl Economy {
    /// It can be read for this many days at once.
    pub const MOST_DAYS: u16 = 366;

    pub async fn read(store: &mut Store, wares: Wares, zone: &TimeZone, count: u16) -> Result<Economy> {
        let first = zone.to_datetime(Timestamp::now()).date().checked_sub((i64::from(count) - 1).days())?;
        let dates: Vec<Date> = first.series(1.day()).take(usize::from(count) + 1).collect();
        let midnights = dates.iter().map(|date| zone.to_timestamp((*date).into()));
        let midnights = midnights.collect::<Result<Vec<_>, _>>()?;
        let mut days = Vec::new();
        for (date, flows) in dates.into_iter().zip(store.flows(&wares.commodities, &midnights).await?) {
            let gains = flows.iter().map(|(reason, flow)| (labels(reason).0, flow.gained.unsigned_abs()));
            let losses = flows.iter().map(|(reason, flow)| (labels(reason).1, flow.lost.unsigned_abs()));
            days.push(Day { date, gained: Side::of(gains), lost: Side::of(losses) });
        }
        let gained = Side::sum(days.iter().map(|day| &day.gained));
        let lost = Side::sum(days.iter().map(|day| &day.lost));
        Ok(Economy { name: wares.name, days, gained, lost })
    }
}
