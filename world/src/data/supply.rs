//! What turns into what, so that `devias check` can tell which items have no source.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use devias_protocol::ItemKind;

use crate::data::GameData;
use crate::seed::{Origin, Record};

/// Any one of some items.
#[derive(Debug, Clone)]
pub struct Need {
    pub(crate) kinds: Vec<ItemKind>,
    pub(crate) levels: RangeInclusive<u8>,
    pub(crate) origin: Option<Origin>,
}

impl Need {
    /// One kind at one level.
    pub fn of(kind: ItemKind, level: u8) -> Need {
        Need::any_of(vec![kind], level..=level)
    }

    /// Any of these kinds, at any of these levels.
    pub fn any_of(kinds: Vec<ItemKind>, levels: RangeInclusive<u8>) -> Need {
        Need { kinds, levels, origin: None }
    }

    /// Makes it a finding at this key if nothing gives it.
    pub fn named_at(self, record: &Record, key: &str) -> Need {
        Need { origin: Some(record.origin(key)), ..self }
    }

    /// Jewels bring gear to any level.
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

/// Kinds and levels.
pub(crate) type Stock = BTreeSet<(ItemKind, u8)>;

/// Every way of turning items into others. A plugin adds its own while its seed data is read.
#[derive(Debug, Default)]
pub struct Supply(pub(crate) Vec<(Vec<Need>, Stock)>);

impl Supply {
    /// Whoever has all of `needs` can get any of `gives`, as kinds and levels.
    pub fn add(
        &mut self,
        needs: impl IntoIterator<Item = Need>,
        gives: impl IntoIterator<Item = (ItemKind, u8)>,
    ) {
        self.0.push((needs.into_iter().collect(), gives.into_iter().collect()));
    }
}
