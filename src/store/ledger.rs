//! The ledger of Zen and of plugins' currencies, and keeping it short.

use std::collections::BTreeMap;

use devias_world::Text;
use devias_world::host::{Cause, ChannelId, Checkpoint, DeliveryId, Movement, Payment, Place};
use jiff::Timestamp;

use super::economy::{Flows, NO_CHANNEL};
use super::sql::{Db, Row, Value, damaged, query};
use super::{ChannelStore, Store, economy, item_ledger, leases, purses};

pub(super) const ZEN: &str = "Zen";
const INSERT: &str =
    "INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason)";
/// Few enough that a checkpoint does not wait long behind them.
const ROLLED_AT_ONCE: u16 = 250;

pub(super) fn place_values(place: Place) -> [Value; 2] {
    let (kind, owner) = match place {
        Place::Mint => ("mint", 0),
        Place::Ground => ("ground", 0),
        Place::Character(id) => ("character", id.0),
        Place::Vault(account) => ("vault", account.0),
        Place::Delivery(id) => ("delivery", id.0),
    };
    [kind.into(), owner.into()]
}

/// Whether what goes to this kind of place is no longer stored.
pub(super) fn is_nowhere(kind: &str) -> bool {
    matches!(kind, "mint" | "ground")
}

fn line(
    id: i64,
    at: Timestamp,
    currency: &str,
    ends: [[Value; 2]; 2],
    amount: u64,
    reason: &str,
) -> Vec<Value> {
    let mut line = vec![id.into(), at.as_second().into(), currency.into()];
    line.extend(ends.into_iter().flatten().chain([(amount as i64).into(), reason.into()]));
    line
}

pub(super) async fn write_payments(
    db: &mut Db,
    channel: u8,
    at: Timestamp,
    payments: Vec<(Payment, &Cause)>,
) -> sqlx::Result<()> {
    let mut flows = Flows::default();
    write_lines(db, at, payments, &mut flows).await?;
    flows.write(db, channel, at).await
}

/// Writes the lines of payments, and adds them to `flows`, which the caller has to write.
pub(super) async fn write_lines(
    db: &mut Db,
    at: Timestamp,
    payments: Vec<(Payment, &Cause)>,
    flows: &mut Flows,
) -> sqlx::Result<()> {
    let mut rows = Vec::new();
    for (payment, cause) in payments {
        flows.add_payment(&payment);
        let Payment { id, from, to, amount, reason } = payment;
        let mut row = line(id, at, ZEN, [from, to].map(place_values), amount, reason);
        let detail = cause.detail.as_ref().map(Text::to_column);
        row.extend([cause.deal.into(), detail.as_deref().into(), cause.reverses.into()]);
        rows.push(row);
    }
    db.insert_rows(
        "INSERT INTO ledger (id, at, currency, from_kind, from_owner, to_kind, to_owner, amount, reason, deal, detail,
             reverses)",
        rows,
        "ON CONFLICT (id) DO UPDATE SET amount = ledger.amount + excluded.amount",
    )
    .await
}

/// Books Zen that the caller moves itself, outside any checkpoint.
pub(super) async fn book_payment(
    db: &mut Db,
    at: Timestamp,
    payment: Payment,
    cause: &Cause,
) -> sqlx::Result<()> {
    write_payments(db, NO_CHANNEL, at, vec![(payment, cause)]).await
}

/// Books payments as [`book_payment`] does, if their own reasons are all that there is to say.
pub(super) async fn book_zen(db: &mut Db, at: Timestamp, payments: Vec<Payment>) -> sqlx::Result<()> {
    for payment in payments {
        book_payment(db, at, payment, &Cause::default()).await?;
    }
    Ok(())
}

/// Nothing was paid into a delivery that was left out.
pub(super) async fn book_payments(
    db: &mut Db,
    channel: ChannelId,
    checkpoint: &Checkpoint,
    left_out: &[DeliveryId],
) -> sqlx::Result<()> {
    let no_cause = Cause::default();
    let mut payments = Vec::new();
    for payment in &checkpoint.payments {
        if !matches!(payment.to, Place::Delivery(id) if left_out.contains(&id)) {
            payments.push((*payment, checkpoint.payment_causes.get(&payment.id).unwrap_or(&no_cause)));
        }
    }
    write_payments(db, channel.0, checkpoint.at, payments).await
}

pub(super) async fn book_movements(
    db: &mut Db,
    channel: ChannelId,
    movements: &[Movement],
) -> sqlx::Result<()> {
    let row = |Movement { id, at, currency, from, to, amount, reason }: &Movement| {
        line(
            *id,
            *at,
            currency,
            [from, to].map(|purse| purses::values(*purse, channel)),
            *amount,
            &reason.to_column(),
        )
    };
    db.insert_rows(INSERT, movements.iter().map(row).collect(), "").await
}

/// Amounts by kind of place, owner and currency.
pub(super) type Sums = BTreeMap<(String, i64, String), i128>;

pub(super) fn add_line_to(sums: &mut Sums, line: &Row) -> sqlx::Result<()> {
    let amount: i128 = line.number("amount")?;
    for (kind, owner, change) in [("from_kind", "from_owner", -amount), ("to_kind", "to_owner", amount)] {
        let kind = line.text(kind)?;
        if !is_nowhere(&kind) {
            *sums.entry((kind, line.number(owner)?, line.text("currency")?)).or_default() += change;
        }
    }
    Ok(())
}

async fn roll_up(db: &mut Db, before: Timestamp) -> sqlx::Result<usize> {
    let old = query(
        "DELETE FROM ledger WHERE id IN (SELECT id FROM ledger WHERE at < $1 ORDER BY at LIMIT $2) RETURNING *",
    );
    let old = old.bind(before.as_second()).bind(ROLLED_AT_ONCE).fetch_all(db).await?;
    let mut sums = Sums::new();
    old.iter().try_for_each(|line| add_line_to(&mut sums, line))?;
    let mut totals = Vec::new();
    for ((kind, owner, currency), sum) in sums {
        let sum = i64::try_from(sum).map_err(|_| damaged("amount"))?;
        totals.push(vec![kind.as_str().into(), owner.into(), currency.as_str().into(), sum.into()]);
    }
    db.insert_rows(
        "INSERT INTO ledger_totals (kind, owner, currency, amount)",
        totals.clone(),
        "ON CONFLICT (kind, owner, currency) DO UPDATE SET amount = ledger_totals.amount + excluded.amount",
    )
    .await?;
    db.with_rows(
        "DELETE FROM ledger_totals WHERE amount = 0 AND (kind, owner, currency) IN (SELECT column1, column2, column3 FROM (",
        totals,
        ") AS changed)",
    )
    .await?;
    Ok(old.len())
}

impl ChannelStore {
    /// Whether it has written a batch's worth of lines since [`keep_ledger_short`](Self::keep_ledger_short).
    pub fn owes_roll_up(&self) -> bool {
        self.lines_written >= ROLLED_AT_ONCE.into()
    }

    /// Rolls up lines from before this time: twice as many as the channel has written since the last call, and one
    /// batch more. However fast it writes, the ledger so shrinks while any line is overdue. True if there may be more.
    pub async fn keep_ledger_short(&mut self, before: Timestamp) -> sqlx::Result<bool> {
        let owed = 2 * std::mem::take(&mut self.lines_written);
        for _ in 0..=owed.div_ceil(ROLLED_AT_ONCE.into()) {
            if !self.store.roll_up_ledger(before).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Store {
    /// Rolls up one batch of the lines from before this time. True if there may be more.
    pub(super) async fn roll_up_ledger(&mut self, before: Timestamp) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        if db.is_postgres() {
            // Otherwise two channels would pick the same lines, and the second would think that none are left.
            query("SELECT pg_advisory_xact_lock($1::int, -1)")
                .bind(i64::from(leases::LOCK_SPACE))
                .execute(&mut db)
                .await?;
        }
        let of_money = roll_up(&mut db, before).await?;
        let of_items = item_ledger::roll_up(&mut db, before, ROLLED_AT_ONCE).await?;
        let junk_before = before.max(Timestamp::now() - item_ledger::JUNK_KEPT);
        let of_junk = item_ledger::forget_junk(&mut db, junk_before, ROLLED_AT_ONCE).await?;
        economy::forget_old(&mut db, before).await?;
        db.commit().await?;
        Ok(of_money.max(of_items).max(of_junk) == usize::from(ROLLED_AT_ONCE))
    }
}
