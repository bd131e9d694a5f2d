//! Secromicon Fragments: who gets them, and combining them without the Chaos Goblin.

use devias_world::protocol::ItemKind;
use devias_world::rand::seq::IndexedRandom;
use devias_world::seed::Record;
use devias_world::{Chance, GameData, Need, PlayerId, World, text};

/// The settings for fragments, from `[fragments]` in `gaion.toml`.
pub(crate) struct Fragments {
    pub items: Vec<ItemKind>,
    pub secromicon: ItemKind,
    /// Each number of fragments that can drop for the whole party, with its chance. If the list is empty, each member
    /// gets one.
    odds: Vec<(usize, Chance)>,
    combine_automatically: bool,
}

impl Fragments {
    /// Reads `[fragments]`. If fragments combine automatically, that is also added to the game's supply.
    pub fn read(record: &Record, data: &mut GameData) -> Fragments {
        let original = record.get_as("drops", [(false, "one_each"), (true, "original")]);
        let odds: Vec<(usize, Chance)> =
            (1..).zip(record.list("original_odds")).filter(|_| original).collect();
        let total: f64 = odds.iter().map(|(_, chance)| chance.value()).sum();
        record.require(
            !original || (total - 1.0).abs() < 1e-6,
            "original_odds",
            "the odds do not add up to 100%",
            "make them",
        );
        let items = record.list_as("items", &data.items);
        let secromicon = record.get_as("secromicon", &data.items);
        let sound = !items.is_empty() && !items.contains(&secromicon);
        record.require(sound, "items", "the Secromicon needs fragments other than itself", "list them");
        let combine_automatically = record.get("combine_automatically");
        if combine_automatically {
            data.supply.add(
                items.iter().map(|item| Need::of(*item, 0).named_at(record, "items")),
                [(secromicon, 0)],
            );
        }
        Fragments { items, secromicon, odds, combine_automatically }
    }

    /// Returns who gets the fragments, with one entry for each fragment that drops. `members` has the killer first.
    pub fn recipients(&self, world: &mut World, members: &[PlayerId]) -> Vec<PlayerId> {
        let drawn = self.odds.choose_weighted(world.rng(), |(_, chance)| chance.value());
        members.iter().copied().cycle().take(drawn.map_or(members.len(), |(count, _)| *count)).collect()
    }

    /// Turns each full set of fragments in the player's bag into a Secromicon, if they combine automatically.
    pub fn combine(&self, world: &mut World, player: PlayerId) {
        if !self.combine_automatically {
            return;
        }
        let set: Vec<_> = self.items.iter().map(|fragment| (*fragment, 1)).collect();
        let items = &world.data().clone().items;
        while world.exchange(player, &set, &[items.fresh(self.secromicon, 0)]).is_ok() {
            world.tell(player, text!("gaion.combined", secromicon = self.secromicon));
        }
    }
}
