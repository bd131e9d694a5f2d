//! What players gain and lose of Zen and of precious items, summed by the hour as the ledgers are written.

use std::collections::BTreeMap;

use devias_protocol::ItemKind;
use devias_world::host::{ItemMove, Payment, Place, Reason};
use jiff::Timestamp;

use super::Store;
use super::ledger::ZEN;
use super::sql::{Db, query};

/// Stands for the channel in the rows of what the console, the command line or a roll-up did.
pub(super) const NO_CHANNEL: u8 = 0;
const HOUR: i64 = 3600;
/// The sums outlast the ledgers' lines by this many hours.
const HOURS_KEPT_LONGER: i64 = 366 * 24;

/// What the economy counts.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Commodity {
    Zen,
    Item(ItemKind),
}

impl Commodity {
    fn column(self) -> String {
        match self {
            Commodity::Zen => ZEN.into(),
            Commodity::Item(kind) => format!("{} {}", kind.group, kind.number),
        }
    }
}

/// What came into characters and vaults, and what left them. What went from one of them to another is neither.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Flow {
    pub gained: i64,
    pub lost: i64,
}

/// The flows of one transaction. They are written in one order, so that two transactions cannot lock each other out.
#[derive(Default)]
pub(super) struct Flows(BTreeMap<(Commodity, &'static str), Flow>);

fn is_owned(place: Place) -> bool {
    matches!(place, Place::Character(_) | Place::Vault(_))
}

impl Flows {
    fn add(&mut self, commodity: Commodity, reason: &'static str, change: i64) {
        if change != 0 {
            let flow = self.0.entry((commodity, reason)).or_default();
            flow.gained += change.max(0);
            flow.lost -= change.min(0);
        }
    }

    pub fn add_payment(&mut self, payment: &Payment) {
        let direction = i64::from(is_owned(payment.to)) - i64::from(is_owned(payment.from));
        self.add(Commodity::Zen, payment.reason, direction * payment.amount as i64);
    }

    /// It takes the durability for the number of pieces, which is right for all that cannot be worn.
    pub fn add_move(&mut self, line: &ItemMove) {
        if line.cause.reason != Reason::Merged {
            let direction = i64::from(is_owned(line.to)) - i64::from(is_owned(line.from));
            let change = direction * i64::from(line.item.state.durability.max(1)) + i64::from(line.growth);
            self.add(Commodity::Item(line.item.state.kind), line.cause.reason.as_str(), change);
        }
    }

    pub async fn write(self, db: &mut Db, channel: u8, at: Timestamp) -> sqlx::Result<()> {
        let hour = at.as_second().div_euclid(HOUR);
        let mut rows = Vec::new();
        for ((commodity, reason), Flow { gained, lost }) in self.0 {
            let goods = commodity.column().as_str().into();
            rows.push(vec![goods, hour.into(), channel.into(), reason.into(), gained.into(), lost.into()]);
        }
        db.insert_rows(
            "INSERT INTO economy (goods, hour, channel, reason, gained, lost)",
            rows,
            "ON CONFLICT (goods, hour, channel, reason)
             DO UPDATE SET gained = economy.gained + excluded.gained, lost = economy.lost + excluded.lost",
        )
        .await
    }
}

/// Deletes the oldest hour's sums, if it lies a year before the lines that are rolled up now.
pub(super) async fn forget_old(db: &mut Db, lines_before: Timestamp) -> sqlx::Result<()> {
    let forget = query("DELETE FROM economy WHERE hour < $1 AND hour = (SELECT min(hour) FROM economy)");
    forget.bind(lines_before.as_second() / HOUR - HOURS_KEPT_LONGER).execute(db).await.map(drop)
}

impl Store {
    /// Returns the flows of these commodities together, by reason, for the time between each two neighbouring
    /// instants. An hour counts for the span in which it begins.
    pub async fn flows(
        &mut self,
        commodities: &[Commodity],
        bounds: &[Timestamp],
    ) -> sqlx::Result<Vec<BTreeMap<String, Flow>>> {
        let goods: Vec<_> = commodities.iter().map(|commodity| commodity.column()).collect();
        let sql = format!(
            "SELECT reason, CAST(sum(gained) AS BIGINT) AS gained, CAST(sum(lost) AS BIGINT) AS lost FROM economy
             WHERE goods IN ('{}') AND hour >= $1 AND hour < $2 GROUP BY reason",
            goods.join("', '")
        );
        let first_hour = |at: &Timestamp| (at.as_second() + HOUR - 1).div_euclid(HOUR);
        let mut db = self.read().await?;
        let mut spans = Vec::new();
        for span in bounds.windows(2) {
            let mut flows = BTreeMap::new();
            for row in query(sql.clone()).bind_all(span.iter().map(first_hour)).fetch_all(&mut db).await? {
                flows.insert(
                    row.text("reason")?,
                    Flow { gained: row.number("gained")?, lost: row.number("lost")? },
                );
            }
            spans.push(flows);
        }
        db.commit().await.map(|()| spans)
    }
}
