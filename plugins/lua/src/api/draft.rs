//! What a handler has asked for so far. Each change is checked when it is asked for, against the world and the earlier
//! changes, so that applying the draft cannot fail half-way.

use std::collections::BTreeMap;

use devias_world::items::{Belongings, HeldItem};
use devias_world::saving::Owner;
use devias_world::{AccountId, CharacterId, PlayerId, Ranking, World};
use serde_json::Value as Json;

use super::saved::Slot;

/// What a change is, which decides when it is applied.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sort {
    /// It takes items, Zen or Cookies from a player.
    Taking,
    /// It puts them into a bag or a purse.
    Giving,
    /// It pays a member of a match, which must happen before another change can end that membership.
    Reward,
    /// It changes the world in any other way.
    Effect,
    /// It only tells or shows something, or concerns only the handler's own waiting.
    Message,
}

/// Something that a handler counts until its draft is applied.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Counter {
    /// The change of a purse.
    Zen(PlayerId),
    Cookies(AccountId),
    Points(Ranking, CharacterId),
    Uses(&'static str, Owner),
    /// What is added to one of the server's values.
    ServerSum(String),
    /// How often something is taken from the account.
    Takings(AccountId),
    /// How often something could not be done for the account.
    Failures(AccountId),
    Entries(AccountId),
    Rewards(AccountId),
    /// How often a held item is spent or given back.
    Settlements(HeldItem),
    /// Deliveries that have no key, and so would be paid again.
    Parcels,
    Lines(AccountId),
    Announcements,
    ChannelMessages,
    Monsters,
}

type Action = Box<dyn FnOnce(&mut World) + Send>;

/// One entry of a draft's log. All but an action hold what they have replaced, so that they can be undone.
enum Entry {
    Action(Sort, Action),
    Bag(PlayerId, Option<Belongings>),
    Count(Counter, i64),
    Saved(Slot, Option<Json>),
}

#[derive(Default)]
pub(super) struct Draft {
    log: Vec<Entry>,
    bags: BTreeMap<PlayerId, Belongings>,
    counts: BTreeMap<Counter, i64>,
    /// The saved values that are to change. `Null` deletes one.
    saved: BTreeMap<Slot, Json>,
}

impl Draft {
    pub fn add(&mut self, sort: Sort, action: impl FnOnce(&mut World) + Send + 'static) {
        self.log.push(Entry::Action(sort, Box::new(action)));
    }

    /// Returns a player's items as they will be, if the draft changes them.
    pub fn bag(&self, player: PlayerId) -> Option<&Belongings> {
        self.bags.get(&player)
    }

    pub fn set_bag(&mut self, player: PlayerId, bag: Belongings) {
        self.log.push(Entry::Bag(player, self.bags.insert(player, bag)));
    }

    pub fn count(&self, counter: &Counter) -> i64 {
        self.counts.get(counter).copied().unwrap_or(0)
    }

    /// Returns the keys of the server's values that are added to.
    pub fn server_sums(&self) -> impl Iterator<Item = &String> {
        self.counts.keys().filter_map(|counter| match counter {
            Counter::ServerSum(key) => Some(key),
            _ => None,
        })
    }

    /// Adds to a counter, and returns its new value.
    pub fn add_to(&mut self, counter: Counter, amount: i64) -> i64 {
        let before = self.count(&counter);
        self.counts.insert(counter.clone(), before.saturating_add(amount));
        self.log.push(Entry::Count(counter, before));
        before.saturating_add(amount)
    }

    pub fn saved(&self) -> &BTreeMap<Slot, Json> {
        &self.saved
    }

    pub fn set_saved(&mut self, slot: Slot, value: Json) {
        self.log.push(Entry::Saved(slot.clone(), self.saved.insert(slot, value)));
    }

    /// Returns whether the draft has a change of this sort.
    pub fn has(&self, wanted: Sort) -> bool {
        self.log.iter().any(|entry| matches!(entry, Entry::Action(sort, _) if *sort == wanted))
    }

    /// Returns a mark for [`undo_since`](Self::undo_since).
    pub fn mark(&self) -> usize {
        self.log.len()
    }

    pub fn undo_since(&mut self, mark: usize) {
        for entry in self.log.split_off(mark.min(self.log.len())).into_iter().rev() {
            match entry {
                Entry::Action(..) => {}
                Entry::Bag(player, Some(bag)) => _ = self.bags.insert(player, bag),
                Entry::Bag(player, None) => _ = self.bags.remove(&player),
                Entry::Count(counter, count) => _ = self.counts.insert(counter, count),
                Entry::Saved(slot, Some(value)) => _ = self.saved.insert(slot, value),
                Entry::Saved(slot, None) => _ = self.saved.remove(&slot),
            }
        }
    }

    /// Makes the changes. Bags and purses come first, because another effect could land a delivery in them.
    pub fn apply(self, world: &mut World) {
        let mut rewards = Vec::new();
        let mut later = Vec::new();
        for entry in self.log {
            match entry {
                Entry::Action(Sort::Taking | Sort::Giving, action) => action(world),
                Entry::Action(Sort::Reward, action) => rewards.push(action),
                Entry::Action(Sort::Effect | Sort::Message, action) => later.push(action),
                Entry::Bag(..) | Entry::Count(..) | Entry::Saved(..) => {}
            }
        }
        for action in rewards.into_iter().chain(later) {
            action(world);
        }
    }
}
