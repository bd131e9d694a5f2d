//! Deliveries that come through the API. One transaction holds the key, the goods, their ledger lines and the log's line.
//!
//! No world takes part. The channel that holds the account finds the goods with its next news, and any other when the
//! account logs in.

use devias_protocol::{ItemView, Zen};
use devias_world::host::{
    AccountOrder, AdminAction, Cause, ChannelId, Delivery, DeliveryId, DeliveryState, Goods, ItemMove,
    Payment, Place, Reason, Serials,
};
use devias_world::items::Item;
use devias_world::saving::Recipient;
use devias_world::{AccountId, ItemId, Text};
use jiff::Timestamp;

use super::sql::{Db, Query, Row, damaged, query};
use super::{Store, account_orders, deliveries, item_ledger, ledger};

/// The deliveries and orders that may wait for one account. Its channel reads them twice a second.
pub const MOST_WAITING: usize = 1000;
/// The stacks and single items that may wait for one account.
pub const MOST_ITEMS_WAITING: usize = 4096;

/// What makes a delivery happen once: the name of a token, and the key that its user chose.
pub struct DeliveryKey {
    pub token: String,
    pub key: String,
}

impl DeliveryKey {
    /// Returns the key that one part of the delivery has among its account's deliveries or orders.
    pub fn of_part(&self, part: &str) -> String {
        format!("api/{}/{part}/{}", self.token, self.key)
    }

    /// Returns the key of the part that holds the items and the Zen.
    pub fn of_goods(&self) -> String {
        self.of_part("goods")
    }

    fn look_up(&self) -> Query {
        query("SELECT * FROM api_deliveries WHERE token = $1 AND key = $2")
            .bind_all([self.token.as_str(), &self.key])
    }
}

/// What was asked under a key, and what was answered. Both are JSON.
#[derive(Debug, Clone, PartialEq)]
pub struct Receipt {
    pub account: AccountId,
    pub request: String,
    pub answer: String,
}

/// All that one request gives.
pub struct Parcel {
    pub to: Recipient,
    pub note: Text,
    pub zen: Zen,
    pub items: Vec<ItemView>,
    /// What plugins give, such as Cookies and VIP time.
    pub orders: Vec<AccountOrder>,
}

/// What came of a request. Only [`Sent::Now`] has changed anything.
#[derive(Debug, PartialEq)]
pub enum Sent {
    Now,
    /// The key has been used before.
    Before(Receipt),
    TooMuchWaits,
}

fn receipt(row: &Row) -> sqlx::Result<Receipt> {
    Ok(Receipt {
        account: AccountId(row.number("account")?),
        request: row.text("request")?,
        answer: row.text("answer")?,
    })
}

async fn has_room(db: &mut Db, parcel: &Parcel) -> sqlx::Result<bool> {
    let count = query(
        "SELECT (SELECT count(*) FROM deliveries WHERE account = $1 AND state = 'due')
              + (SELECT count(*) FROM account_orders WHERE account = $1 AND done = 0) AS waiting,
            (SELECT count(*) FROM deliveries JOIN items ON delivery = deliveries.id
             WHERE account = $1 AND state = 'due') AS items",
    );
    let row = count.bind(parcel.to.account.0).fetch_one(db).await?;
    let items = row.number::<usize>("items")? + parcel.items.len();
    Ok(row.number::<usize>("waiting")? < MOST_WAITING && items <= MOST_ITEMS_WAITING)
}

/// Makes the items and the Zen, and books them as a checkpoint would.
async fn add_goods(db: &mut Db, serials: &mut Serials, key: String, parcel: &Parcel) -> sqlx::Result<()> {
    let id = DeliveryId(serials.issue());
    let items = parcel.items.iter().map(|view| Item { id: ItemId(serials.issue()), state: (*view).into() });
    let delivery = Delivery {
        id,
        to: parcel.to,
        key: Some(key),
        note: parcel.note.clone(),
        goods: Goods { zen: parcel.zen, items: items.collect() },
        state: DeliveryState::Due,
    };
    // Only an escrow belongs to a channel.
    if !deliveries::write(db, ChannelId(0), &delivery).await? {
        return Err(damaged("key"));
    }
    let now = Timestamp::now();
    let from = Place::Mint;
    let to = Place::Delivery(id);
    let cause = Cause { detail: Some(delivery.note), ..Reason::Delivery.into() };
    for item in delivery.goods.items {
        item_ledger::book_move(db, now, &ItemMove::new((from, to), item, cause.clone())).await?;
    }
    if parcel.zen > Zen(0) {
        let payment =
            Payment { id: serials.issue(), from, to, amount: parcel.zen.0.into(), reason: "delivery" };
        ledger::book_payment(db, now, payment, &cause).await?;
    }
    Ok(())
}

impl Store {
    /// Returns what was delivered under a key, if anything was.
    pub async fn receipt(&mut self, key: &DeliveryKey) -> sqlx::Result<Option<Receipt>> {
        self.fetch(key.look_up()).await?.first().map(receipt).transpose()
    }

    /// Stores all of the parcel with its receipt, or nothing.
    pub async fn send_parcel(
        &mut self,
        serials: &mut Serials,
        key: &DeliveryKey,
        parcel: &Parcel,
        new: &Receipt,
        action: &AdminAction,
    ) -> sqlx::Result<Sent> {
        let mut db = self.write().await?;
        // If another process is writing the same key, PostgreSQL waits here to see whether that one commits.
        let claim = query(
            "INSERT INTO api_deliveries (token, key, request, answer, account) VALUES ($1, $2, $3, $4, $5)
             ON CONFLICT (token, key) DO NOTHING",
        );
        let claim = claim.bind_all([&key.token, &key.key, &new.request, &new.answer].map(String::as_str));
        if claim.bind(new.account.0).execute(&mut db).await? == 0 {
            let first = receipt(&key.look_up().fetch_one(&mut db).await?)?;
            return db.roll_back().await.map(|()| Sent::Before(first));
        }
        if !has_room(&mut db, parcel).await? {
            return db.roll_back().await.map(|()| Sent::TooMuchWaits);
        }
        if parcel.zen > Zen(0) || !parcel.items.is_empty() {
            add_goods(&mut db, serials, key.of_goods(), parcel).await?;
        }
        for order in &parcel.orders {
            if !account_orders::insert(&mut db, order).await? {
                return Err(damaged("key"));
            }
        }
        db.commit_as(action).await.map(|()| Sent::Now)
    }
}
