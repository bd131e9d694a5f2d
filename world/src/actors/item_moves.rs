//! Telling the ledger why items are made, moved, changed and ended.
//!
//! The store writes a line for every such change, also if no rule explains it. These notes give it the reason, and the
//! steps that an item took between two checkpoints.

use devias_protocol::{MapId, Tile};

use super::context::Ctx;
use crate::data::items::{Belongings, Item, ItemState};
use crate::kernel::PlayerId;
use crate::ledger::{Cause, ItemMove, Place, Reason};

/// Returns the items that `other` does not have in the same slot and state.
fn unshared(items: &Belongings, other: &Belongings) -> Vec<Item> {
    let differing = items.all().iter().filter(|it| other.get(it.storage, it.slot) != Some(it.item));
    differing.map(|placed| placed.item).collect()
}

fn counterpart(item: &Item, among: &[Item]) -> Option<Item> {
    among.iter().copied().find(|other| other.id == item.id)
}

impl Ctx {
    /// Returns a cause with a new id, which ties all lines that are booked with it together.
    pub(crate) fn new_deal(&mut self, reason: Reason) -> Cause {
        Cause { deal: Some(self.serials.issue()), ..reason.into() }
    }

    /// Returns the map and the tile on which a player stands.
    pub(crate) fn spot_of(&self, id: PlayerId) -> Option<(MapId, Tile)> {
        let player = &self.players[id];
        Some((self.map_of(player.instance())?, player.tile()))
    }

    /// Books one step of an item that the caller moves.
    pub(crate) fn book_item(&mut self, way: (Place, Place), item: Item, cause: Cause) {
        self.books.add_move(ItemMove::new(way, item, cause));
    }

    /// Books what an edited copy of a player's belongings has made, changed and ended. Call it before the copy is
    /// adopted.
    pub(crate) fn book_bag(&mut self, id: PlayerId, new: &Belongings, cause: &Cause) {
        let old = self.players[id].belongings();
        let before = unshared(old, new);
        let after = unshared(new, old);
        self.book_differences(self.place_of(id), &before, &after, cause);
    }

    /// Books items that came from elsewhere into an edited copy of a player's belongings, and the stacks that they
    /// joined. Call it before the copy is adopted.
    pub(crate) fn book_arrivals(
        &mut self,
        id: PlayerId,
        new: &Belongings,
        from: Place,
        arrivals: &[Item],
        cause: &Cause,
    ) {
        let own = self.place_of(id);
        for item in arrivals {
            self.book_item((from, own), *item, cause.clone());
        }
        let old = self.players[id].belongings();
        let after = unshared(new, old);
        let mut before = unshared(old, new);
        // What the player gave in exchange is the caller's to book.
        before.retain(|item| counterpart(item, &after).is_some());
        before.extend(arrivals);
        self.book_differences(own, &before, &after, &Reason::Merged.into());
    }

    /// Books how some items in one place became others.
    pub(crate) fn book_differences(&mut self, place: Place, before: &[Item], after: &[Item], cause: &Cause) {
        for old in before.iter().filter(|old| counterpart(old, after).is_none()) {
            let took_its_pieces = |new: &&Item| {
                (new.state.kind, new.state.level) == (old.state.kind, old.state.level)
                    && counterpart(new, before).is_some_and(|it| it.state.durability < new.state.durability)
            };
            let stack = after.iter().find(took_its_pieces).filter(|_| cause.reason == Reason::Merged);
            let cause = Cause { merged_into: stack.map(|stack| stack.id), ..cause.clone() };
            self.book_item((place, Place::Mint), *old, cause);
        }
        for new in after {
            match counterpart(new, before) {
                Some(old) => self.book_change(place, old.state, *new, cause),
                None => self.book_item((Place::Mint, place), *new, cause.clone()),
            }
        }
    }

    /// A new size of an ordinary stack gets no line outside a deal, since every potion would add one.
    fn book_change(&mut self, place: Place, old: ItemState, item: Item, cause: &Cause) {
        let items = &self.data.items;
        let growth = items.pieces(item.state) as i16 - items.pieces(old) as i16;
        let is_upgraded = !item.state.is_same_but_for_use(&old);
        let is_precious = items.get(old.kind).is_some_and(|kind| kind.precious);
        if is_upgraded || (growth != 0 && is_precious) || (item.state != old && cause.deal.is_some()) {
            self.books.note_items_moved(1);
            self.books.add_move(ItemMove { item, from: place, to: place, growth, cause: cause.clone() });
        }
    }
}
