//! Each item's history: a line for its making, for each new owner or upgrade, and for its end.

use std::collections::{BTreeMap, BTreeSet};

use devias_protocol::ItemKind;
use devias_world::ItemId;
use devias_world::host::{Checkpoint, Place};
use devias_world::items::{Item, ItemState};
use jiff::Timestamp;

use super::sql::{Db, query};
use super::{Terms, ledger};

/// From this level on an item is worth a history, whatever its kind.
const NOTABLE_LEVEL: u8 = 7;

/// What a line records of an item. Wear and the size of a stack change too often.
fn traits(state: ItemState) -> [i64; 5] {
    [
        state.kind.group.into(),
        state.kind.number.into(),
        state.level.into(),
        state.option.into(),
        state.excellent.into(),
    ]
}

pub(super) async fn add_line(
    db: &mut Db,
    at: Timestamp,
    (from, to): (Place, Place),
    item: Item,
) -> sqlx::Result<()> {
    let line = query(
        "INSERT INTO item_ledger (item, step, at, from_kind, from_owner, to_kind, to_owner, item_group, item_number, level,
             option_level, excellent)
         VALUES ($1, (SELECT coalesce(max(step), 0) + 1 FROM item_ledger WHERE item = $1), $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)",
    );
    let line = line
        .bind(item.id.0)
        .bind(at.as_second())
        .bind_all(ledger::place_values(from))
        .bind_all(ledger::place_values(to));
    line.bind_all(traits(item.state)).execute(db).await.map(drop)
}

/// The rows that one checkpoint took out of the items table, and those that it put in.
#[derive(Default)]
pub(super) struct Moves {
    left: BTreeMap<ItemId, (Place, Item)>,
    arrived: Vec<(Place, Item)>,
}

impl Moves {
    pub fn leave(&mut self, place: Place, items: impl IntoIterator<Item = Item>) {
        self.left.extend(items.into_iter().map(|item| (item.id, (place, item))));
    }

    pub fn arrive(&mut self, place: Place, items: impl IntoIterator<Item = Item>) {
        self.arrived.extend(items.into_iter().map(|item| (place, item)));
    }

    pub async fn book(mut self, db: &mut Db, terms: &Terms, checkpoint: &Checkpoint) -> sqlx::Result<()> {
        let dropped: BTreeSet<_> = checkpoint.items_dropped.iter().collect();
        for (to, item) in self.arrived {
            match self.left.remove(&item.id) {
                Some((from, _)) if dropped.contains(&item.id) && matches!(to, Place::Delivery(_)) => {
                    add_line(db, checkpoint.at, (from, Place::Ground), item).await?;
                    add_line(db, checkpoint.at, (Place::Ground, to), item).await?;
                }
                Some((from, old)) if from == to && traits(old.state) == traits(item.state) => {}
                old => {
                    add_line(db, checkpoint.at, (old.map_or(Place::Mint, |(from, _)| from), to), item).await?
                }
            }
        }
        let mut used_up = BTreeMap::<ItemKind, i64>::new();
        for (from, item) in self.left.into_values() {
            let ItemState { kind, level, excellent, .. } = item.state;
            let is_ordinary = level < NOTABLE_LEVEL && excellent == 0 && !terms.precious.contains(&kind);
            if dropped.contains(&item.id) {
                add_line(db, checkpoint.at, (from, Place::Ground), item).await?;
            } else if is_ordinary && forget_if_only_made(db, item.id).await? {
                *used_up.entry(kind).or_default() += 1;
            } else {
                add_line(db, checkpoint.at, (from, Place::Mint), item).await?;
            }
        }
        let channel = terms.listing.channel;
        let rows = used_up
            .into_iter()
            .map(|(kind, count)| vec![channel.0.into(), kind.group.into(), kind.number.into(), count.into()])
            .collect();
        let add = "ON CONFLICT (channel, item_group, item_number) DO UPDATE SET amount = items_used_up.amount + excluded.amount";
        db.insert_rows("INSERT INTO items_used_up (channel, item_group, item_number, amount)", rows, add)
            .await
    }
}

async fn forget_if_only_made(db: &mut Db, item: ItemId) -> sqlx::Result<bool> {
    let forget = query(
        "DELETE FROM item_ledger WHERE item = $1 AND (SELECT max(step) FROM item_ledger WHERE item = $1) = 1",
    );
    Ok(forget.bind(item.0).execute(db).await? == 1)
}

/// Of an item's old lines only the last stays, and only if the item was still owned then. Returns how many it looked at.
pub(super) async fn roll_up(db: &mut Db, before: Timestamp, most: u16) -> sqlx::Result<usize> {
    let mark = query(
        "UPDATE item_ledger SET rolled_up = 1 WHERE (item, step) IN
             (SELECT item, step FROM item_ledger WHERE rolled_up = 0 AND at < $1 ORDER BY at LIMIT $2)
         RETURNING item, step, to_kind",
    );
    let old = mark.bind(before.as_second()).bind(most).fetch_all(db).await?;
    let mut first_kept = Vec::new();
    for line in &old {
        let is_gone = ledger::is_nowhere(&line.text("to_kind")?);
        let step = line.number::<i64>("step")? + i64::from(is_gone);
        first_kept.push(vec![line.value("item")?, step.into()]);
    }
    // SQLite keeps to the order of a CROSS JOIN.
    db.with_rows(
        "DELETE FROM item_ledger WHERE (item, step) IN (SELECT line.item, line.step FROM (",
        first_kept,
        ") AS kept CROSS JOIN item_ledger AS line WHERE line.item = column1 AND line.step < column2)",
    )
    .await?;
    Ok(old.len())
}
