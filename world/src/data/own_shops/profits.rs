//! Finding prices with which a player could get rich by buying and selling alone.
//!
//! Every offer, sale, bundle and box is a trade of one asset for others. For each asset that some price is paid in,
//! a few rounds over all trades find how much of it each other asset can be turned into. An offer whose goods come to
//! more than its price is then a profit that can be repeated.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::{ItemKind, ItemView};

use super::price::{Price, is_plain};
use super::shop::{Offer, Shop};
use crate::data::GameData;
use crate::data::crafting::LARGEST_BUNDLE;
use crate::seed::Finding;

/// A chain of up to this many trades after the purchase is always found.
const ROUNDS: usize = 6;

/// Something that a price can be paid in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Asset {
    Zen,
    Currency(&'static str),
    /// A piece of this kind and level, without options.
    Item(ItemKind, u8),
}

/// A way to turn `cost` of one asset into Zen and items.
struct Trade {
    pays: Asset,
    cost: f64,
    zen: f64,
    /// Each item or stack, with how many of it one trade gives on average.
    items: Vec<(ItemView, f64)>,
}

impl Trade {
    fn of(offer: &Offer) -> Trade {
        let (pays, cost) = match offer.price {
            Price::Zen(zen) => (Asset::Zen, f64::from(zen.0)),
            Price::Currency(currency, amount) => (Asset::Currency(currency.0), amount as f64),
            Price::Items { kind, level, count } => (Asset::Item(kind, level), f64::from(count)),
        };
        Trade { pays, cost, zen: 0.0, items: offer.items.iter().map(|item| (*item, 1.0)).collect() }
    }

    /// Returns what the trade gives, counted in the asset that `worths` is for. Each item is either sold to a
    /// merchant or traded on, whichever brings more.
    fn proceeds(&self, worths: &BTreeMap<Asset, f64>, data: &GameData) -> f64 {
        let worth = |asset| worths.get(&asset).copied().unwrap_or(0.0);
        let of_item = |(item, number): &(ItemView, f64)| {
            let sold = f64::from(data.items.selling_price(*item).0) * worth(Asset::Zen);
            let pieces = if is_plain((*item).into()) { data.items.pieces(*item) } else { 0 };
            number * sold.max(f64::from(pieces) * worth(Asset::Item(item.kind, item.level)))
        };
        self.zen * worth(Asset::Zen) + self.items.iter().map(of_item).sum::<f64>()
    }
}

/// Returns all trades that a player can repeat. Lahap's fees are left out, and a box counts as its average contents
/// at their lowest level.
fn all_trades(data: &GameData) -> Vec<Trade> {
    let is_replaced = |npc| data.own_shops.iter().any(|shop| shop.replaces_usual && shop.npc() == npc);
    let usual = data.shops.0.keys().filter(|npc| !is_replaced(**npc) && data.is_spawned(**npc));
    let usual: Vec<Shop> = usual.map(|npc| Shop::of_merchant(data, *npc)).collect();
    let shops = usual.iter().chain(data.own_shops.iter().map(|shop| &**shop));
    let mut trades: Vec<Trade> = shops.flat_map(Shop::offers).map(|(_, offer)| Trade::of(offer)).collect();

    for (jewel, bundle) in data.bundles.0.values() {
        for level in 0..=LARGEST_BUNDLE {
            let count = 10.0 * f64::from(level + 1);
            let packed = vec![(data.items.fresh(*bundle, level), 1.0)];
            let unpacked = vec![(data.items.fresh(*jewel, 0), count)];
            trades.push(Trade { pays: Asset::Item(*jewel, 0), cost: count, zen: 0.0, items: packed });
            trades.push(Trade { pays: Asset::Item(*bundle, level), cost: 1.0, zen: 0.0, items: unpacked });
        }
    }
    for ((kind, level), all) in &data.boxes.0 {
        let mut opening = Trade { pays: Asset::Item(*kind, *level), cost: 1.0, zen: 0.0, items: Vec::new() };
        for contents in all {
            let chance = contents.chance.value();
            opening.zen += chance * f64::from(contents.zen.unwrap_or_default().0);
            for item in contents.items.iter().flat_map(|pattern| pattern.least()) {
                let excellent = item.excellent.max(contents.excellent.into());
                let can_be = data
                    .items
                    .get(item.kind)
                    .is_some_and(|it| it.is_excellent(ItemView { excellent, ..item }));
                let item = if can_be { ItemView { excellent, ..item } } else { item };
                opening.items.push((item, chance / contents.items.len() as f64));
            }
        }
        trades.push(opening);
    }
    trades
}

/// Returns how much of `money` one piece of each asset can be turned into.
fn worths_in(money: Asset, trades: &[Trade], data: &GameData) -> BTreeMap<Asset, f64> {
    let mut worths = BTreeMap::from([(money, 1.0)]);
    for _ in 0..ROUNDS {
        for trade in trades.iter().filter(|trade| trade.pays != money && trade.cost > 0.0) {
            let each = trade.proceeds(&worths, data) / trade.cost;
            let best = worths.entry(trade.pays).or_default();
            *best = best.max(each);
        }
    }
    worths
}

/// Returns a finding for each offer of a plugin's shop whose goods can be turned into more than they cost.
pub(crate) fn profitable_offers(data: &GameData) -> Vec<Finding> {
    if data.own_shops.is_empty() {
        return Vec::new();
    }
    let trades = all_trades(data);
    let offers = || data.own_shops.iter().flat_map(|shop| shop.offers()).map(|(_, offer)| offer);
    let moneys: BTreeSet<Asset> = offers().map(|offer| Trade::of(offer).pays).collect();
    let worths: BTreeMap<_, _> =
        moneys.into_iter().map(|money| (money, worths_in(money, &trades, data))).collect();
    let mut found = Vec::new();
    for offer in offers() {
        let Some(origin) = &offer.origin else { continue };
        let trade = Trade::of(offer);
        // What costs nothing is a profit in any money, so it is judged in Zen.
        let money = if trade.cost > 0.0 { trade.pays } else { Asset::Zen };
        let proceeds = match worths.get(&money) {
            Some(worths) => trade.proceeds(worths, data),
            None => trade.proceeds(&BTreeMap::from([(Asset::Zen, 1.0)]), data),
        };
        // The margin keeps a rounding error from turning an even exchange into a profit.
        if proceeds <= trade.cost * (1.0 + 1e-12) {
            continue;
        }
        let unit = match money {
            Asset::Zen => "Zen".to_owned(),
            Asset::Currency(name) => name.to_owned(),
            Asset::Item(kind, level) => data.items.write(&data.items.fresh(kind, level)),
        };
        let goods = data.items.write_all(&offer.items).join(", ");
        let fair = (proceeds * (1.0 - 1e-12)).ceil();
        let problem = format!(
            "{goods} costs {} {unit}, and selling or trading it on brings more, so a player can profit without end",
            trade.cost
        );
        found.push(origin.finding(problem, &format!("ask at least {fair} {unit}")));
    }
    found
}
