//! What a shop can ask for its goods.

use devias_protocol::{ItemKind, ItemView, Zen};

use crate::data::GameData;
use crate::data::items::{ItemState, Items};
use crate::kernel::Currency;
use crate::kernel::texts::{Text, Thousands};
use crate::seed::{Complaint, Field, Parser, quoted};
use crate::text;

/// The price of an offer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Price {
    /// Zen from the character's purse.
    Zen(Zen),
    /// An amount of a plugin's currency, from the account's purse.
    Currency(Currency, u64),
    /// Pieces from the bag. Only those without any option are taken.
    Items {
        /// The kind of item.
        kind: ItemKind,
        /// The level that each piece must have.
        level: u8,
        /// The number of pieces.
        count: u32,
    },
}

impl Default for Price {
    fn default() -> Price {
        Price::Zen(Zen(0))
    }
}

/// Returns whether an item has no option, so that a shop may take it as money.
pub(super) fn is_plain(item: ItemState) -> bool {
    !item.skill && !item.luck && item.option == 0 && item.excellent == 0 && !item.has_late_options()
}

impl Price {
    /// Returns what a player is told of the price, such as "300 Cookies".
    pub fn describe(self, items: &Items) -> Text {
        match self {
            Price::Zen(zen) => text!("core.price_in_zen", zen = zen),
            Price::Currency(currency, amount) => {
                text!(
                    "core.price_in_currency",
                    amount = Thousands(amount),
                    currency = Text::currency(currency.0, amount)
                )
            }
            Price::Items { kind, level, count } => {
                text!("core.item_count", item = items.describe(&items.fresh(kind, level)), count = count)
            }
        }
    }

    /// Returns whether this item is of those that the price is paid in.
    pub(crate) fn is_paid_with(self, item: ItemState) -> bool {
        matches!(self, Price::Items { kind, level, .. } if item.kind == kind && item.level == level && is_plain(item))
    }
}

/// The [`Parser`] of [`GameData::prices`].
#[derive(Clone, Copy)]
pub struct Prices<'d>(&'d GameData);

impl Prices<'_> {
    fn in_items(&self, written: &str) -> Result<Price, Complaint> {
        let items = &self.0.items;
        let pieces: Vec<ItemView> = items.notation().parse(written)?;
        let ItemView { kind, level, .. } = pieces[0];
        if items.piece_of(&pieces[0]) != items.fresh(kind, level) {
            return Err(Complaint::new(
                "a price cannot ask for options",
                "give only an item, its level and a count",
            ));
        }
        let count = pieces.iter().map(|stack| items.pieces(*stack)).sum();
        let definition = items.get(kind);
        let cells_each = definition.map_or(1, |it| usize::from(it.width) * usize::from(it.height));
        if pieces.len() * cells_each > 64 {
            let problem = format!("no bag holds {}", quoted(written));
            return Err(Complaint::new(problem, "ask for fewer, or for packed jewels"));
        }
        Ok(Price::Items { kind, level, count })
    }
}

impl Parser for Prices<'_> {
    type Value = Price;

    fn parse(&self, text: &str) -> Result<Price, Complaint> {
        let (amount, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
        let amount = amount.trim();
        if amount.is_empty() {
            return self.in_items(text);
        }
        // An item may be given by its numbers, as in `14/13 x5` and `5 14/13`.
        if amount.contains(['/', ':']) {
            return match text.split_once(' ').filter(|(count, _)| count.parse::<u32>().is_ok()) {
                Some((count, item)) => self.in_items(&format!("{item} x{count}")),
                None => self.in_items(text),
            };
        }
        if unit.is_empty() || unit.eq_ignore_ascii_case("zen") {
            return Zen::parse(amount).map(Price::Zen);
        }
        let currencies = &self.0.currencies;
        if let Some(currency) = currencies.iter().find(|currency| currency.0.eq_ignore_ascii_case(unit)) {
            return Ok(Price::Currency(*currency, (0..=Currency::MOST).parse(amount)?));
        }
        self.in_items(&format!("{unit} x{}", u32::parse(amount)?)).map_err(|mut complaint| {
            let names: Vec<_> =
                ["Zen"].into_iter().chain(currencies.iter().map(|currency| currency.0)).collect();
            complaint.suggestion += &format!(" (a price is in {} or an item)", names.join(", "));
            complaint
        })
    }
}

impl GameData {
    /// Returns the parser for a price, such as `5000 Zen`, `300 Cookies` or `20 Jewel of Bless`. It knows the
    /// currencies that plugins have [registered](crate::Registry::currency).
    pub fn prices(&self) -> Prices<'_> {
        Prices(self)
    }
}
