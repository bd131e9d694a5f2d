//! Each item's history: a line for its making, for each new owner or upgrade, and for its end.

use std::collections::BTreeMap;

use devias_protocol::ItemKind;
use devias_world::host::{Cause, ItemMove, Place, Reason};
use devias_world::items::{Item, ItemState};
use devias_world::{ItemId, Text};
use jiff::{SignedDuration, Timestamp};

use super::economy::{Flows, NO_CHANNEL};
use super::sql::{Db, Row, Value, query};
use super::{item_options, items, ledger};

/// The lines of junk are kept this long after its end.
pub(super) const JUNK_KEPT: SignedDuration = SignedDuration::from_hours(3 * 24);
/// An item that was owned for this many seconds was worth something to its owner, and so is not junk.
const OWNED_LONG: i64 = 24 * 3600;

/// For how long an item's lines stay.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Kept {
    /// They stay for `ledger_days`.
    Long,
    /// They stay for [`JUNK_KEPT`].
    Briefly,
    /// The item is only counted.
    Never,
}

/// Appends a line to an item's history. `durability_now` is what the stored item has, if this is its last line.
pub(super) async fn write(
    db: &mut Db,
    at: Timestamp,
    line: &ItemMove,
    durability_now: u8,
    kept: Kept,
) -> sqlx::Result<()> {
    // Every field is named, so that a new one cannot go unrecorded.
    let ItemMove { item, from, to, growth, cause } = line;
    let ItemState {
        kind,
        level,
        durability,
        skill,
        luck,
        option,
        option_kind,
        excellent,
        ancient,
        harmony,
        guardian,
        sockets,
        pet_experience,
    } = item.state;
    let Cause { reason, deal, dropped_by, merged_into, price, spot, detail, reverses } = cause;
    if *reason == Reason::Undo {
        query("UPDATE item_ledger SET brief = 0 WHERE item = $1 AND brief = 1")
            .bind(item.id.0)
            .execute(db)
            .await?;
    }
    let insert = query(
        "INSERT INTO item_ledger (item, step, at, from_kind, from_owner, to_kind, to_owner, item_group, item_number,
             level, durability, option_level, option_kind, excellent, durability_now, skill, luck, brief, growth,
             reason, deal, dropped_by, merged_into, reverses, price, map, x, y, detail, ancient, harmony, guardian, sockets,
             pet_experience)
         VALUES ($1, (SELECT coalesce(max(step), 0) + 1 FROM item_ledger WHERE item = $1), $2, $3, $4, $5, $6, $7, $8,
             $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28,
             $29, $30, $31, $32, $33)",
    );
    let insert = insert
        .bind(item.id.0)
        .bind(at.as_second())
        .bind_all(ledger::place_values(*from))
        .bind_all(ledger::place_values(*to))
        .bind(kind.group)
        .bind(kind.number)
        .bind_all([level, durability, option, option_kind, excellent, durability_now])
        .bind_all([skill, luck, kept == Kept::Briefly])
        .bind(i64::from(*growth))
        .bind(reason.as_str())
        .bind_all([*deal, dropped_by.map(|id| id.0), merged_into.map(|id| id.0), *reverses])
        .bind(price.map(|zen| zen.0))
        .bind_all(spot.map_or([None; 3], |(map, tile)| [map.0, tile.x, tile.y].map(Some)))
        .bind(detail.as_ref().map(Text::to_column).as_deref())
        .bind_all(item_options::values(ancient, harmony, guardian, sockets, pet_experience));
    insert.execute(db).await.map(drop)
}

/// Books a step that the caller takes in the items table itself, outside any checkpoint.
pub(super) async fn book_move(db: &mut Db, at: Timestamp, line: &ItemMove) -> sqlx::Result<()> {
    write(db, at, line, line.item.state.durability, Kept::Long).await?;
    let mut flows = Flows::default();
    if line.cause.reason != Reason::Created {
        flows.add_move(line);
    }
    flows.write(db, NO_CHANNEL, at).await
}

/// Books a new item that the caller has stored, for a new character or in a delivery.
pub(super) async fn add_line(
    db: &mut Db,
    at: Timestamp,
    way: (Place, Place),
    item: Item,
) -> sqlx::Result<()> {
    let reason = if matches!(way.1, Place::Delivery(_)) { Reason::Delivery } else { Reason::Created };
    book_move(db, at, &ItemMove::new(way, item, reason.into())).await
}

/// Writes the first lines of imported items in few statements, and adds them to `flows`, which the caller has to write.
pub(super) async fn write_imported(
    db: &mut Db,
    at: Timestamp,
    to: Place,
    items: &[Item],
    flows: &mut Flows,
) -> sqlx::Result<()> {
    let mut rows = Vec::new();
    for item in items {
        flows.add_move(&ItemMove::new((Place::Mint, to), *item, Reason::Import.into()));
        let ItemState {
            kind,
            level,
            durability,
            skill,
            luck,
            option,
            option_kind,
            excellent,
            ancient,
            harmony,
            guardian,
            sockets,
            pet_experience,
        } = item.state;
        let mut row =
            vec![item.id.0.into(), 1u8.into(), at.as_second().into(), Reason::Import.as_str().into()];
        row.extend([Place::Mint, to].into_iter().flat_map(ledger::place_values));
        row.extend([kind.group.into(), kind.number.into(), skill.into(), luck.into()]);
        row.extend([level, durability, durability, option, option_kind, excellent].map(Value::from));
        row.extend(
            item_options::values(ancient, harmony, guardian, sockets, pet_experience).map(Value::from),
        );
        rows.push(row);
    }
    let head = "INSERT INTO item_ledger (item, step, at, reason, from_kind, from_owner, to_kind, to_owner, item_group,
        item_number, skill, luck, level, durability, durability_now, option_level, option_kind, excellent, ancient, harmony,
        guardian, sockets, pet_experience)";
    db.insert_rows(head, rows, "").await
}

/// Returns the item's whole state on a line, or `None` if version 0.1.0 wrote the line.
pub(super) fn state_of(line: &Row) -> sqlx::Result<Option<ItemState>> {
    line.optional_number::<i64>("durability")?.map(|_| items::state(line)).transpose()
}

/// What has changed in an item since its last line, and gets no line of its own.
pub(super) struct Wear {
    pub item: ItemId,
    /// This is the size of a stack too.
    pub durability: i64,
    pub pet_experience: i64,
}

/// Adds such changes to the items' last lines. Since it adds, a figure that somebody has edited in the items table stays
/// wrong when its owner plays on.
pub(super) async fn note_wear(db: &mut Db, changes: Vec<Wear>) -> sqlx::Result<()> {
    let rows = changes
        .into_iter()
        .map(|wear| [wear.item.0, wear.durability, wear.pet_experience].map(Value::from).into())
        .collect();
    db.with_rows(
        "UPDATE item_ledger SET durability_now = durability_now + worn.change, pet_experience = pet_experience + worn.learnt FROM (
             SELECT column1 AS id, column2 AS change, column3 AS learnt,
                 (SELECT max(step) FROM item_ledger WHERE item = column1) AS last
             FROM (",
        rows,
        ") AS changes) AS worn WHERE item = worn.id AND step = worn.last",
    )
    .await
    .map(drop)
}

/// Decides for how long the history of an ordinary item stays, now that this line ends it. It may delete the line of
/// the item's making.
pub(super) async fn weigh_ordinary_end(db: &mut Db, at: Timestamp, end: &ItemMove) -> sqlx::Result<Kept> {
    let item = end.item.id;
    let long_ago = at.as_second() - OWNED_LONG;
    match end.cause.reason {
        _ if end.cause.deal.is_some() => return Ok(Kept::Long),
        Reason::Undo | Reason::Deleted => return Ok(Kept::Long),
        Reason::Used | Reason::Merged if forget_if_only_made(db, item, i64::MIN).await? => {
            return Ok(Kept::Never);
        }
        Reason::Sale if forget_if_only_made(db, item, long_ago).await? => return Ok(Kept::Briefly),
        _ => {}
    }
    let of_note = query(
        "SELECT step FROM item_ledger WHERE item = $1 AND (at < $2 OR deal IS NOT NULL OR reason = 'undo'
             OR (reason = 'pick-up' AND dropped_by <> to_owner) OR (reason = '' AND step > 1))",
    );
    let is_junk = of_note.bind(item.0).bind(long_ago).fetch_all(db).await?.is_empty();
    Ok(if is_junk { Kept::Briefly } else { Kept::Long })
}

/// Deletes an item's only line, if that is an ordinary making at this second or later.
async fn forget_if_only_made(db: &mut Db, item: ItemId, since: i64) -> sqlx::Result<bool> {
    let forget = query(
        "DELETE FROM item_ledger WHERE item = $1 AND at >= $2 AND deal IS NULL AND reason <> 'undo'
             AND (SELECT max(step) FROM item_ledger WHERE item = $1) = 1",
    );
    Ok(forget.bind(item.0).bind(since).execute(db).await? == 1)
}

pub(super) async fn count_used_up(
    db: &mut Db,
    channel: u8,
    counts: BTreeMap<ItemKind, i64>,
) -> sqlx::Result<()> {
    let rows = counts
        .into_iter()
        .map(|(kind, count)| vec![channel.into(), kind.group.into(), kind.number.into(), count.into()])
        .collect();
    let add = "ON CONFLICT (channel, item_group, item_number) DO UPDATE SET amount = items_used_up.amount + excluded.amount";
    db.insert_rows("INSERT INTO items_used_up (channel, item_group, item_number, amount)", rows, add).await
}

/// Replaces the lines of junk that ended before this time by a count. Returns how many items that was.
pub(super) async fn forget_junk(db: &mut Db, before: Timestamp, most: u16) -> sqlx::Result<usize> {
    let forget = query(
        "DELETE FROM item_ledger
         WHERE item IN (SELECT item FROM item_ledger WHERE brief = 1 AND at < $1 ORDER BY at LIMIT $2)
         RETURNING brief, item_group, item_number",
    );
    let mut counts = BTreeMap::new();
    let mut forgotten = 0;
    for line in forget.bind(before.as_second()).bind(most).fetch_all(db).await? {
        if line.flag("brief")? {
            let kind = ItemKind::new(line.number("item_group")?, line.number("item_number")?);
            *counts.entry(kind).or_default() += 1;
            forgotten += 1;
        }
    }
    count_used_up(db, NO_CHANNEL, counts).await.map(|()| forgotten)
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
