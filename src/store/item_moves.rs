//! Working out the lines that one checkpoint adds to items' histories.
//!
//! The rows that left and entered the items table say where each item was and is. The world's notes say which way it
//! took and why. Whatever they leave unexplained still gets a line, so a rule without a note cannot break the audit.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::ItemKind;
use devias_world::ItemId;
use devias_world::host::{Cause, Checkpoint, DeliveryId, ItemMove, Place, Reason};
use devias_world::items::{Item, ItemState};

use super::economy::Flows;
use super::item_ledger::{self, Kept, Wear};
use super::sql::Db;
use super::{Terms, items};

/// From this level on an item is worth a history, whatever its kind.
const NOTABLE_LEVEL: u8 = 7;

/// Whether an item is not upgraded far, and has no rare option. Unless its kind is precious, the ledger then calls it
/// ordinary.
pub(super) fn is_plain(state: ItemState) -> bool {
    state.level < NOTABLE_LEVEL && state.excellent == 0 && !state.has_late_options()
}

/// Where an item is stored, and in which state.
type Stored = Option<(Place, Item)>;

/// The rows that one checkpoint took out of the items table, and those that it put in.
#[derive(Default)]
pub(super) struct Moves {
    left: BTreeMap<ItemId, (Place, Item)>,
    arrived: BTreeMap<ItemId, (Place, Item)>,
}

impl Moves {
    pub fn leave(&mut self, place: Place, items: impl IntoIterator<Item = Item>) {
        self.left.extend(items.into_iter().map(|item| (item.id, (place, item))));
    }

    pub fn arrive(&mut self, place: Place, items: impl IntoIterator<Item = Item>) {
        self.arrived.extend(items.into_iter().map(|item| (item.id, (place, item))));
    }

    /// Writes the lines. Nothing went into the deliveries that were `left_out`.
    pub async fn book(
        self,
        db: &mut Db,
        terms: &Terms,
        checkpoint: &Checkpoint,
        left_out: &[DeliveryId],
    ) -> sqlx::Result<()> {
        let mut notes: BTreeMap<ItemId, Vec<ItemMove>> = BTreeMap::new();
        for note in &checkpoint.item_moves {
            if !matches!(note.to, Place::Delivery(id) if left_out.contains(&id)) {
                notes.entry(note.item.id).or_default().push(note.clone());
            }
        }
        let ids: BTreeSet<_> =
            self.left.keys().chain(self.arrived.keys()).chain(notes.keys()).copied().collect();
        let mut worn = Vec::new();
        let mut used_up = BTreeMap::<ItemKind, i64>::new();
        let mut flows = Flows::default();
        for id in ids {
            let notes = notes.remove(&id).unwrap_or_default();
            let mut before = self.left.get(&id).copied();
            let mut after = self.arrived.get(&id).copied();
            if before.is_none() && after.is_none() && notes.first().is_some_and(|it| it.from != Place::Mint) {
                // It is back in its old slot, or else it was both made and ended since the last checkpoint.
                before = items::find(db, id).await?;
                after = before;
            }
            let lines = lines_of(before, notes, after, checkpoint);
            worn.extend(unbooked_wear(before, &lines, after));
            for (position, line) in lines.iter().enumerate() {
                let kind = line.item.state.kind;
                let is_precious = terms.precious.contains(&kind);
                let is_ordinary = is_plain(line.item.state) && !is_precious;
                let is_last = position + 1 == lines.len();
                if is_precious {
                    flows.add_move(line);
                }
                let kept = if is_ordinary && is_last && line.to == Place::Mint {
                    item_ledger::weigh_ordinary_end(db, checkpoint.at, line).await?
                } else {
                    Kept::Long
                };
                if kept == Kept::Never {
                    *used_up.entry(kind).or_default() += 1;
                    continue;
                }
                let now = after.filter(|_| is_last).map_or(line.item, |(_, item)| item);
                item_ledger::write(db, checkpoint.at, line, now.state.durability, kept).await?;
            }
        }
        let channel = terms.listing.channel.0;
        item_ledger::note_wear(db, worn).await?;
        item_ledger::count_used_up(db, channel, used_up).await?;
        flows.write(db, channel, checkpoint.at).await
    }
}

/// Returns what the item's last line will lack, if anything. A new line is written with the present durability.
fn unbooked_wear(before: Stored, lines: &[ItemMove], after: Stored) -> Option<Wear> {
    let (_, now) = after?;
    let booked = match lines.last() {
        Some(line) => ItemState { durability: now.state.durability, ..line.item.state },
        None => before?.1.state,
    };
    let durability = i64::from(now.state.durability) - i64::from(booked.durability);
    let pet_experience = i64::from(now.state.pet_experience) - i64::from(booked.pet_experience);
    (durability != 0 || pet_experience != 0).then_some(Wear { item: now.id, durability, pet_experience })
}

/// Returns an unbroken chain of lines that leads an item from `before` to `after`.
fn lines_of(before: Stored, notes: Vec<ItemMove>, after: Stored, checkpoint: &Checkpoint) -> Vec<ItemMove> {
    let mut chain = Chain { start: before, lines: Vec::new(), checkpoint };
    for note in notes {
        chain.lead_to(note.from, note.item);
        chain.lines.push(note);
    }
    match (chain.end(), after) {
        (Some((was, old)), Some((place, item))) if was == place => {
            if !item.state.is_same_but_for_use(&old.state) {
                chain.lines.push(ItemMove::new((place, place), item, Cause::default()));
            }
        }
        (_, Some((place, item))) => chain.lead_to(place, item),
        (Some((_, item)), None) => chain.lead_to(Place::Mint, item),
        (None, None) => {}
    }
    chain.lines
}

struct Chain<'c> {
    start: Stored,
    lines: Vec<ItemMove>,
    checkpoint: &'c Checkpoint,
}

impl Chain<'_> {
    /// Returns where the lines so far leave the item, or `None` if it has not been made yet.
    fn end(&self) -> Stored {
        self.lines.last().map(|line| (line.to, line.item)).or(self.start)
    }

    /// Adds the step that takes the item to a place, unless it is there.
    fn lead_to(&mut self, to: Place, item: Item) {
        let from = self.end().map_or(Place::Mint, |(place, _)| place);
        if from == to {
            return;
        }
        match self.lines.last_mut() {
            // A rule that takes an item out of a bag need not know that an escrow keeps it, as with a ticket.
            Some(last) if from == Place::Mint => last.to = to,
            _ => {
                let cause = self.likely_cause(from, to);
                self.lines.push(ItemMove::new((from, to), item, cause));
            }
        }
    }

    fn likely_cause(&self, from: Place, to: Place) -> Cause {
        match (from, to) {
            (Place::Character(id), Place::Mint) if self.checkpoint.deleted_characters.contains(&id) => {
                Reason::Deleted.into()
            }
            // The rules explain the end of every other escrow.
            (Place::Delivery(_), Place::Mint) => Reason::Entry.into(),
            (_, Place::Mint) => Reason::Used.into(),
            (Place::Delivery(id), _) | (_, Place::Delivery(id)) => {
                let delivery = self.checkpoint.deliveries.iter().find(|delivery| delivery.id == id);
                Cause { detail: delivery.map(|delivery| delivery.note.clone()), ..Reason::Delivery.into() }
            }
            (Place::Vault(_), Place::Character(_)) | (Place::Character(_), Place::Vault(_)) => {
                Reason::Vault.into()
            }
            _ => Cause::default(),
        }
    }
}
