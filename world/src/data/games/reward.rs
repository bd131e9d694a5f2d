//! What a game pays at its end.

use devias_protocol::{ItemKind, ItemView, Zen};

use crate::data::GameData;
use crate::seed::Record;

/// Before the server's rates. Rewards can be added up.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reward {
    /// Given at once.
    pub experience: u32,
    /// Into the purse.
    pub zen: Zen,
    /// One piece of each, at +0.
    pub items: Vec<ItemKind>,
    /// The further items that are not one plain piece: stacks, and those with a level or options.
    pub special_items: Vec<ItemView>,
    /// How many pieces of ancient sets it gives. Each is drawn when the reward is paid.
    pub ancient_items: u8,
    /// For the game's ranking. A total never falls below zero.
    pub points: i32,
}

impl Reward {
    /// Reads the keys `experience`, `zen`, `items`, `ancient_items` and `points`, each of which may be left out.
    pub fn read(record: &Record, data: &GameData) -> Reward {
        let all = record.list_as("items", data.items.notation()).concat();
        let (plain, special_items): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|item| *item == data.items.fresh(item.kind, 0));
        Reward {
            experience: record.or_default("experience"),
            zen: record.or_default("zen"),
            items: plain.iter().map(|item| item.kind).collect(),
            special_items,
            ancient_items: record.optional_as("ancient_items", 0..=10u8).unwrap_or(0),
            points: record.optional_as("points", -1_000_000..=1_000_000i32).unwrap_or(0),
        }
    }

    /// Returns the kinds of all its items, for [`MiniGameRules::prizes`](crate::mini_games::MiniGameRules::prizes).
    pub fn kinds(&self) -> impl Iterator<Item = ItemKind> {
        self.items.iter().copied().chain(self.special_items.iter().map(|item| item.kind))
    }
}

impl std::ops::AddAssign<&Reward> for Reward {
    fn add_assign(&mut self, other: &Reward) {
        self.experience = self.experience.saturating_add(other.experience);
        self.zen = self.zen.checked_add(other.zen).unwrap_or(Zen::MAX);
        self.items.extend(&other.items);
        self.special_items.extend(&other.special_items);
        self.ancient_items = self.ancient_items.saturating_add(other.ancient_items);
        self.points = self.points.saturating_add(other.points);
    }
}
