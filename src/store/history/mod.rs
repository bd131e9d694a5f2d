//! The ledgers as the console and the command line show them: timelines, searches, an item's way, and the economy.
//!
//! Each read is one short transaction that holds no writer up. Its work depends on the size of a page, and not on that
//! of the ledgers.

mod economy;
mod lines;
mod question;
mod search;
mod subjects;
mod words;

use devias_protocol::Zen;
use devias_world::host::{DeliveryId, Goods};
use devias_world::{AccountId, ItemId, Text};
pub use economy::{Economy, Side, Wares, signed};
pub use lines::{Entry, ItemLine, Line, LoginLine, Moved, Party, Whereabouts};
pub use question::Question;
#[cfg(test)]
pub use search::Timeline;
pub use search::{MOST_ACCOUNTS, Search, Show};
pub use subjects::{KnownCharacter, Subject, Who};
pub use words::{Link, Sentence, Words};

use self::lines::Reader;
use super::sql::query;
use super::{Store, items};

/// A page of deliveries has this many.
const DELIVERIES_LISTED: usize = 50;

/// One page of an item's history.
#[derive(Debug)]
pub struct ItemHistory {
    /// The item's last line, with the state that the item has today.
    pub last: Line,
    /// The newest entry comes first.
    pub entries: Vec<Entry>,
    /// The step before which the next page begins.
    pub older: Option<i64>,
}

/// A delivery that has not arrived, or an escrow.
#[derive(Debug)]
pub struct Waiting {
    pub is_escrow: bool,
    pub note: Text,
    pub goods: Goods,
}

/// One page of an account's deliveries and escrows, the oldest first.
#[derive(Debug)]
pub struct WaitingPage {
    pub deliveries: Vec<Waiting>,
    /// The id after which the next page begins.
    pub more: Option<i64>,
}

impl Store {
    /// Returns at most `most` steps of an item from before this one, or `None` if the ledger has no line about it.
    pub async fn item_history(
        &mut self,
        id: ItemId,
        before: i64,
        most: u16,
    ) -> sqlx::Result<Option<ItemHistory>> {
        let mut db = self.read().await?;
        let newest = query("SELECT * FROM item_ledger WHERE item = $1 ORDER BY step DESC LIMIT 1").bind(id.0);
        let Some(newest) = newest.fetch_optional(&mut db).await? else {
            return db.commit().await.map(|()| None);
        };
        // Version 0.1.0 gave a drop a second line, which says nothing new.
        let steps = query(
            "SELECT * FROM item_ledger WHERE item = $1 AND step < $2 AND from_kind <> 'ground'
             ORDER BY step DESC LIMIT $3",
        );
        let mut rows = steps.bind(id.0).bind(before).bind(u32::from(most) + 1).fetch_all(&mut db).await?;
        let has_older = rows.len() > most.into();
        rows.truncate(most.into());
        let older = rows.last().filter(|_| has_older).map(|row| row.number("step")).transpose()?;
        let stored = items::find(&mut db, id).await?;
        let mut reader = Reader::new(&mut db);
        let mut last = reader.item_line(&newest).await?;
        if let (Moved::Item(line), Some((_, item))) = (&mut last.moved, stored) {
            line.item = item;
        }
        let mut entries = Vec::new();
        for row in &rows {
            entries.push(reader.item_entry(row).await?);
        }
        db.commit().await.map(|()| Some(ItemHistory { last, entries, older }))
    }

    /// Returns the account's deliveries and escrows whose ids are above `after`.
    pub async fn waiting_for(&mut self, account: AccountId, after: i64) -> sqlx::Result<WaitingPage> {
        let mut db = self.read().await?;
        let open = query(format!(
            "SELECT * FROM deliveries WHERE account = $1 AND state <> 'closed' AND id > $2 ORDER BY id LIMIT {}",
            DELIVERIES_LISTED + 1
        ));
        let rows = open.bind(account.0).bind(after).fetch_all(&mut db).await?;
        let mut deliveries = Vec::new();
        let mut last = None;
        for row in rows.iter().take(DELIVERIES_LISTED) {
            let id = DeliveryId(row.number("id")?);
            let items = items::load_in_delivery(&mut db, id).await?;
            deliveries.push(Waiting {
                is_escrow: row.text("state")? == "escrow",
                note: Text::from_column(&row.text("note")?),
                goods: Goods { zen: Zen(row.number("zen")?), items },
            });
            last = Some(id.0);
        }
        let more = last.filter(|_| rows.len() > DELIVERIES_LISTED);
        db.commit().await.map(|()| WaitingPage { deliveries, more })
    }
}
