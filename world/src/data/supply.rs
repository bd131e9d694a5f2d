//! What turns into what, so that `devias check` can tell which items have no source.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use devias_protocol::ItemKind;

use crate::data::GameData;
use crate::data::items::{ItemDefinition, Items};
use crate::seed::{Origin, Record};

/// An ingredient, for which any one of several items will do.
#[derive(Debug, Clone)]
pub struct Need {
    pub(crate) kinds: Vec<ItemKind>,
    pub(crate) levels: RangeInclusive<u8>,
    pub(crate) origin: Option<Origin>,
    /// What to call the kinds, if they are too many to list.
    pub(crate) sort: Option<&'static str>,
    pub(crate) is_ancient: bool,
}

impl Need {
    /// Returns a need for one kind of item at one level.
    pub fn of(kind: ItemKind, level: u8) -> Need {
        Need::any_of(vec![kind], level..=level)
    }

    /// Returns a need for any of these kinds, at any of these levels.
    pub fn any_of(kinds: Vec<ItemKind>, levels: RangeInclusive<u8>) -> Need {
        Need { kinds, levels, origin: None, sort: None, is_ancient: false }
    }

    /// Returns a need for any item that `fits`, at any level. `sort` names those, as in "an ancient item".
    pub(crate) fn of_sort(sort: &'static str, items: &Items, fits: impl Fn(&ItemDefinition) -> bool) -> Need {
        let kinds = items.iter().filter(|definition| fits(definition)).map(|definition| definition.kind);
        Need { sort: Some(sort), ..Need::any_of(kinds.collect(), 0..=15) }
    }

    /// Makes `devias check` report this key if the item has no source.
    pub fn named_at(self, record: &Record, key: &str) -> Need {
        Need { origin: Some(record.origin(key)), ..self }
    }

    /// Returns whether the stock has a fitting item. Gear of a lower level fits too, since jewels can raise it.
    pub(crate) fn is_met(&self, stock: &Stock, data: &GameData) -> bool {
        self.kinds.iter().any(|kind| {
            let least = if data.items.get(*kind).is_some_and(|item| item.is_gear()) {
                0
            } else {
                *self.levels.start()
            };
            (least..=*self.levels.end()).any(|level| stock.contains(&(*kind, level)))
        })
    }
}

/// A set of items, each as its kind and its level.
pub(crate) type Stock = BTreeSet<(ItemKind, u8)>;

/// Every way of turning items into others. A plugin adds its own while its seed data is read.
#[derive(Debug, Default)]
pub struct Supply(pub(crate) Vec<(Vec<Need>, Stock)>);

impl Supply {
    /// Notes that whoever has all of `needs` can get any of `gives`, which are kinds and levels.
    pub fn add(
        &mut self,
        needs: impl IntoIterator<Item = Need>,
        gives: impl IntoIterator<Item = (ItemKind, u8)>,
    ) {
        self.0.push((needs.into_iter().collect(), gives.into_iter().collect()));
    }
}
