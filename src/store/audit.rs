//! Checking what is stored against the ledger, at one moment and without holding a server up.

use std::collections::BTreeMap;

use devias_protocol::{ItemKind, Storage};
use devias_world::host::Reason;
use devias_world::items::Item;
use devias_world::{AccountId, ItemId};
use futures_util::TryStreamExt;
use jiff::Timestamp;

use super::Store;
use super::ledger::{self, Sums, ZEN, is_nowhere};
use super::sql::{Db, Row, damaged, query};

/// Past this many, faults are only counted.
const FAULTS_KEPT: usize = 1000;
/// Each part of an item's state: its column in `items`, its column in the item's last line, and its name.
const TRAITS: [(&str, &str, &str); 14] = [
    ("item_group", "item_group", "group"),
    ("item_number", "item_number", "number"),
    ("level", "level", "level"),
    ("durability", "durability_now", "durability or stack size"),
    ("skill", "skill", "skill"),
    ("luck", "luck", "luck"),
    ("option_level", "option_level", "option level"),
    ("option_kind", "option_kind", "kind of option"),
    ("excellent", "excellent", "set of excellent options"),
    ("ancient", "ancient", "ancient set"),
    ("harmony", "harmony", "harmony option"),
    ("guardian", "guardian", "level-380 option"),
    ("sockets", "sockets", "set of sockets"),
    ("pet_experience", "pet_experience", "pet's experience"),
];

#[derive(Debug, Default)]
pub struct Audit {
    pub items: u64,
    pub used_up: u64,
    pub lines: u64,
    /// All that is owned of each currency.
    pub money: BTreeMap<String, i128>,
    pub faults: Vec<String>,
    pub fault_count: usize,
}

impl Audit {
    fn fault(&mut self, fault: String) {
        self.fault_count += 1;
        if self.faults.len() < FAULTS_KEPT {
            self.faults.push(fault);
        }
    }
}

/// A kind of place and its owner, as the ledger has them.
#[derive(Debug, Clone, PartialEq)]
struct Spot(String, i64);

impl std::fmt::Display for Spot {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let kind = self.0.escape_debug();
        if is_nowhere(&self.0) { write!(f, "the {kind}") } else { write!(f, "{kind} {}", self.1) }
    }
}

fn spot(line: &Row, end: &str) -> sqlx::Result<Spot> {
    Ok(Spot(line.text(&format!("{end}_kind"))?, line.number(&format!("{end}_owner"))?))
}

fn spots_of(item: &Row) -> sqlx::Result<Vec<Spot>> {
    let mut spots = Vec::new();
    for (kind, column) in [("character", "character_id"), ("vault", "vault"), ("delivery", "delivery")] {
        spots.extend(item.optional_number(column)?.map(|owner| Spot(kind.into(), owner)));
    }
    Ok(spots)
}

/// Names each part of an item's state that is not what its last line says.
fn differences(item: &Row) -> sqlx::Result<String> {
    let mut differences = Vec::new();
    for (stored, booked, name) in TRAITS {
        let has: i64 = item.number(stored)?;
        match item.optional_number::<i64>(&format!("booked_{booked}"))? {
            Some(due) if due == has => {}
            Some(due) => differences.push(format!("its {name} is {has} where the ledger has {due}")),
            None => differences.push(format!("its {name} is missing from the ledger")),
        }
    }
    Ok(differences.join(", and "))
}

/// Each stored item is in one place that exists, and is where and what its last line says.
async fn check_items(db: &mut Db, audit: &mut Audit) -> sqlx::Result<()> {
    let booked = TRAITS.map(|(_, booked, _)| format!("line.{booked} AS booked_{booked}")).join(", ");
    let mut items = query(format!(
        "SELECT items.*, step, to_kind, to_owner, {booked},
             coalesce(characters.id, accounts.id, deliveries.id) AS owner
         FROM items
         LEFT JOIN item_ledger AS line ON item = items.id AND step = (SELECT max(step) FROM item_ledger WHERE item = items.id)
         LEFT JOIN characters ON characters.id = items.character_id
         LEFT JOIN accounts ON accounts.id = vault
         LEFT JOIN deliveries ON deliveries.id = delivery AND state <> 'closed'
         ORDER BY items.id"
    ))
    .stream(db);
    while let Some(item) = items.try_next().await? {
        audit.items += 1;
        let is_null = |column| item.optional_number::<i64>(column).map(|number| number.is_none());
        let fault = match &spots_of(&item)?[..] {
            [at] if is_null("owner")? => format!("is with {at}, which is gone"),
            [at] if is_null("step")? => format!("is with {at}, but the ledger never saw it made"),
            [at] if *at != spot(&item, "to")? => {
                format!("is with {at}, but the ledger gave it to {}", spot(&item, "to")?)
            }
            [at] => match differences(&item)? {
                none if none.is_empty() => continue,
                differences => format!("is with {at}, but {differences}"),
            },
            spots => format!("is in {} places", spots.len()),
        };
        audit.fault(format!("item {} {fault}", item.number::<i64>("id")?));
    }
    Ok(())
}

/// Each line takes an item from where the one before left it, and an item that was last seen owned is stored.
async fn check_histories(db: &mut Db, audit: &mut Audit) -> sqlx::Result<()> {
    let mut lines = query(
        "SELECT item, from_kind, from_owner, to_kind, to_owner, reason, items.id AS stored,
             lead(item) OVER (ORDER BY item, step) AS next_item
         FROM item_ledger AS line LEFT JOIN items ON items.id = item ORDER BY item, step",
    )
    .stream(db);
    let mut before: Option<(i64, Spot)> = None;
    while let Some(line) = lines.try_next().await? {
        audit.lines += 1;
        let item: i64 = line.number("item")?;
        let from = spot(&line, "from")?;
        let to = spot(&line, "to")?;
        // Only an admin brings back what has ended. In version 0.1.0, an item that lay on the ground without a delivery
        // came back from outside the database, as a new one does.
        let is_undo = line.text("reason")? == Reason::Undo.as_str();
        let follows = |last: &Spot| match from.0.as_str() {
            "mint" => last.0 == "ground" || (last.0 == "mint" && is_undo),
            _ => from == *last,
        };
        if let Some((_, last)) = before.filter(|(other, last)| *other == item && !follows(last)) {
            audit.fault(format!("item {item} went to {last}, but then came from {from}"));
        }
        let is_last = line.optional_number("next_item")? != Some(item);
        if is_last && !is_nowhere(&to.0) && line.optional_number::<i64>("stored")?.is_none() {
            audit.fault(format!("item {item} is missing; the ledger gave it to {to}"));
        }
        before = Some((item, to));
    }
    Ok(())
}

async fn add_up(db: &mut Db, sql: String) -> sqlx::Result<Sums> {
    let mut rows = query(sql).stream(db);
    let mut sums = Sums::new();
    while let Some(row) = rows.try_next().await? {
        sums.insert((row.text("kind")?, row.number("owner")?, row.text("currency")?), row.number("amount")?);
    }
    Ok(sums)
}

/// Every balance is what the ledger brought it, less what the ledger took.
async fn check_money(db: &mut Db, audit: &mut Audit) -> sqlx::Result<()> {
    let stored = format!(
        "SELECT kind, owner, currency, amount FROM purses
         UNION ALL SELECT 'character', id, '{ZEN}', zen FROM characters WHERE zen <> 0
         UNION ALL SELECT 'vault', id, '{ZEN}', vault_zen FROM accounts WHERE vault_zen <> 0
         UNION ALL SELECT 'delivery', id, '{ZEN}', zen FROM deliveries WHERE zen <> 0"
    );
    let stored = add_up(db, stored).await?;
    let mut booked = add_up(db, "SELECT * FROM ledger_totals".into()).await?;
    let mut lines = query("SELECT * FROM ledger").stream(db);
    while let Some(line) = lines.try_next().await? {
        audit.lines += 1;
        ledger::add_line_to(&mut booked, &line)?;
    }
    for (place, amount) in &stored {
        *audit.money.entry(place.2.clone()).or_default() += amount;
        booked.entry(place.clone()).or_default();
    }
    for (place, due) in booked {
        let has = stored.get(&place).copied().unwrap_or(0);
        if has != due {
            let (kind, owner, currency) = place;
            audit.fault(format!(
                "{} has {has} {}, but the ledger comes to {due}",
                Spot(kind, owner),
                currency.escape_debug()
            ));
        }
    }
    Ok(())
}

/// A line of an item's history, for people.
#[derive(Debug)]
pub struct ItemStep {
    pub at: Timestamp,
    pub kind: ItemKind,
    pub level: u8,
    pub what: String,
}

/// With its owner's name, if that is still known.
async fn describe(db: &mut Db, spot: &Spot) -> sqlx::Result<String> {
    let (words, sql) = match spot.0.as_str() {
        "character" => ("", "SELECT name FROM characters WHERE id = $1"),
        "vault" => ("the vault of ", "SELECT name FROM accounts WHERE id = $1"),
        "delivery" => (
            "a delivery for ",
            "SELECT name FROM accounts WHERE id = (SELECT account FROM deliveries WHERE id = $1)",
        ),
        _ => return Ok(spot.to_string()),
    };
    let name = query(sql).bind(spot.1).fetch_optional(db).await?.map(|row| row.text("name")).transpose()?;
    Ok(name.map_or_else(|| spot.to_string(), |name| format!("{words}{}", name.escape_debug())))
}

impl Store {
    pub async fn audit(&mut self) -> sqlx::Result<Audit> {
        let mut db = self.read().await?;
        let mut audit = Audit::default();
        db.take_time().await?;
        check_items(&mut db, &mut audit).await?;
        check_histories(&mut db, &mut audit).await?;
        check_money(&mut db, &mut audit).await?;
        for fault in super::social::guilds::faults(&mut db).await? {
            audit.fault(fault);
        }
        for fault in super::personal_stores::faults(&mut db).await? {
            audit.fault(fault);
        }
        let used_up = query("SELECT CAST(coalesce(sum(amount), 0) AS BIGINT) AS amount FROM items_used_up");
        audit.used_up = used_up.fetch_one(&mut db).await?.number("amount")?;
        db.commit().await.map(|()| audit)
    }

    /// Oldest first.
    pub async fn history_of(&mut self, item: ItemId) -> sqlx::Result<Vec<ItemStep>> {
        let mut db = self.read().await?;
        let mut steps = Vec::new();
        let mut is_on_ground = false;
        for line in query("SELECT * FROM item_ledger WHERE item = $1 ORDER BY step")
            .bind(item.0)
            .fetch_all(&mut db)
            .await?
        {
            let from = spot(&line, "from")?;
            let to = spot(&line, "to")?;
            let giver = describe(&mut db, &from).await?;
            let taker = describe(&mut db, &to).await?;
            // A delivery holds a dropped item for as long as it lies there.
            let was_on_ground = std::mem::replace(&mut is_on_ground, from.0 == "ground");
            let reason = Reason::parse(&line.text("reason")?);
            let what = match (from.0.as_str(), to.0.as_str()) {
                ("ground", _) => continue,
                _ if reason == Reason::Drop => format!("dropped by {giver}"),
                _ if reason == Reason::PickUp => format!("picked up by {taker}"),
                _ if reason == Reason::Sale => format!("sold by {giver}"),
                _ if reason == Reason::StoreSale => format!("sold by {giver} to {taker}"),
                _ if reason == Reason::Undo && from.0 == "mint" => format!("restored to {taker} by an admin"),
                _ if reason == Reason::Undo && to.0 == "mint" => format!("taken from {giver} by an admin"),
                _ if reason == Reason::Merged && from != to => format!("added to a stack by {giver}"),
                _ if reason == Reason::Faded => "faded on the ground".into(),
                (_, "mint") if was_on_ground => "faded on the ground, or picked up onto a stack".into(),
                _ if was_on_ground => format!("picked up by {taker}"),
                ("mint", _) if line.number::<i64>("step")? == 1 => format!("made for {taker}"),
                ("mint", _) => format!("picked up by {taker}"),
                (_, "mint") => format!("used up, sold or deleted by {giver}"),
                _ if from == to => format!("changed by {giver}"),
                _ => format!("went from {giver} to {taker}"),
            };
            steps.push(ItemStep {
                at: Timestamp::from_second(line.number("at")?).map_err(|_| damaged("at"))?,
                kind: ItemKind::new(line.number("item_group")?, line.number("item_number")?),
                level: line.number("level")?,
                what,
            });
        }
        db.commit().await.map(|()| steps)
    }

    /// What an account's characters, vault, deliveries and escrows have, each with where it is.
    pub async fn items_of(&mut self, account: AccountId) -> sqlx::Result<Vec<(String, Item)>> {
        let mut db = self.read().await?;
        let record = super::holds::load_account(&mut db, account).await?;
        db.commit().await?;
        let mut items = Vec::new();
        for owner in record.characters {
            for placed in &owner.items {
                let part = if placed.storage == Storage::PERSONAL_STORE { "'s store" } else { "" };
                items.push((format!("{}{part}", owner.character.name), placed.item));
            }
        }
        items.extend(record.vault.items.iter().map(|placed| ("vault".into(), placed.item)));
        let mut after = Some(0);
        while let Some(id) = after {
            let page = self.waiting_for(account, id).await?;
            for delivery in page.deliveries {
                let place = if delivery.is_escrow { "escrow" } else { "delivery" };
                items.extend(delivery.goods.items.into_iter().map(|item| (place.into(), item)));
            }
            after = page.more;
        }
        Ok(items)
    }
}
