//! Who has logged in from where. Addresses are personal data, so they are kept only for a time.

use std::collections::BTreeSet;
use std::net::IpAddr;

use devias_world::AccountId;
use jiff::Timestamp;

use super::Store;
use super::sql::{Row, Value, damaged, query};
use crate::addresses::AddressRange;

/// One transaction deletes at most this stretch of logins, so that it holds no checkpoint up for long.
const SECONDS_DELETED_AT_ONCE: i64 = 6 * 3600;
/// How many of an account's latest addresses are searched for other accounts.
const ADDRESSES_COMPARED: u16 = 50;

/// Where an account has logged in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LoginPlace {
    Game,
    Site,
    Console,
}

impl LoginPlace {
    fn name(self) -> &'static str {
        match self {
            LoginPlace::Game => "game",
            LoginPlace::Site => "site",
            LoginPlace::Console => "console",
        }
    }
}

/// One login with the right password or code.
#[derive(Debug, Clone, Copy)]
pub struct Login {
    pub account: AccountId,
    pub at: Timestamp,
    pub place: LoginPlace,
    pub address: IpAddr,
}

/// All logins of one account from one address.
#[derive(Debug, Clone, PartialEq)]
pub struct AddressUse {
    /// The account's login name.
    pub account: String,
    pub address: String,
    pub first: Timestamp,
    pub last: Timestamp,
    pub count: u64,
}

fn key(address: IpAddr) -> Value {
    Value::Bytes(match address.to_canonical() {
        IpAddr::V4(address) => [&[4], &address.octets()[..]].concat(),
        IpAddr::V6(address) => [&[6], &address.octets()[..]].concat(),
    })
}

/// Returns the two values for `address_key BETWEEN`.
pub(super) fn bounds(range: AddressRange) -> [Value; 2] {
    range.ends().map(key)
}

/// Makes a statement that sums up the logins which meet a condition, the latest first. `$1` is the most rows.
fn uses_where(condition: &str) -> String {
    format!(
        "SELECT name, address, min(at) AS first_at, max(at) AS last_at, count(*) AS times
         FROM logins JOIN accounts ON id = account WHERE {condition}
         GROUP BY name, address ORDER BY max(at) DESC, name, address LIMIT $1"
    )
}

fn address_use(row: &Row) -> sqlx::Result<AddressUse> {
    let instant = |column| Timestamp::from_second(row.number(column)?).map_err(|_| damaged(column));
    Ok(AddressUse {
        account: row.text("name")?,
        address: row.text("address")?,
        first: instant("first_at")?,
        last: instant("last_at")?,
        count: row.number("times")?,
    })
}

impl Store {
    /// Of one account's logins at one place and from one address, it keeps one a minute.
    pub async fn record_logins(&mut self, logins: &[Login]) -> sqlx::Result<()> {
        let row = |login: &Login| {
            vec![
                login.account.0.into(),
                login.at.as_second().into(),
                login.place.name().into(),
                login.address.to_canonical().to_string().as_str().into(),
                key(login.address),
            ]
        };
        let rows = logins.iter().map(row).collect();
        let mut db = self.write().await?;
        let head = "INSERT INTO logins (account, at, place, address, address_key)";
        db.insert_rows(head, rows, "ON CONFLICT DO NOTHING").await?;
        db.commit().await
    }

    /// Returns the addresses that an account has used, the latest first.
    pub async fn addresses_of(&mut self, account: AccountId, most: u16) -> sqlx::Result<Vec<AddressUse>> {
        let own = query(uses_where("account = $2")).bind(most).bind(account.0);
        self.fetch(own).await?.iter().map(address_use).collect()
    }

    /// Returns who has logged in from these addresses, the latest first.
    pub async fn logins_from(&mut self, range: AddressRange, most: u16) -> sqlx::Result<Vec<AddressUse>> {
        let within = query(uses_where("address_key BETWEEN $2 AND $3")).bind(most).bind_all(bounds(range));
        self.fetch(within).await?.iter().map(address_use).collect()
    }

    /// Returns the other accounts that have used one of this account's addresses, the latest first. An IPv6 /64 counts
    /// as one address.
    pub async fn accounts_sharing_addresses(
        &mut self,
        account: AccountId,
        most: u16,
    ) -> sqlx::Result<Vec<AddressUse>> {
        let mut customers = BTreeSet::new();
        for own in self.addresses_of(account, ADDRESSES_COMPARED).await? {
            customers.insert(AddressRange::of_customer(own.address.parse().map_err(|_| damaged("address"))?));
        }
        let mut shared = Vec::new();
        for customer in customers {
            let others = query(uses_where("address_key BETWEEN $2 AND $3 AND account <> $4"));
            for row in self.fetch(others.bind(most).bind_all(bounds(customer)).bind(account.0)).await? {
                shared.push(address_use(&row)?);
            }
        }
        shared.sort_by_key(|other| std::cmp::Reverse(other.last));
        shared.truncate(most.into());
        Ok(shared)
    }

    /// Removes some of the addresses that were recorded before this instant: those of logins, and those of the site's
    /// sessions. Bans of addresses that had ended by then go too. Returns whether more may be left.
    pub async fn forget_addresses(&mut self, before: Timestamp) -> sqlx::Result<bool> {
        let oldest = self.fetch(query("SELECT min(at) AS at FROM logins")).await?;
        let oldest = oldest.first().map(|row| row.optional_number::<i64>("at")).transpose()?.flatten();
        let limit = oldest.map_or(i64::MAX, |at| at.saturating_add(SECONDS_DELETED_AT_ONCE));
        let limit = limit.min(before.as_second());
        let mut db = self.write().await?;
        query("DELETE FROM logins WHERE at < $1").bind(limit).execute(&mut db).await?;
        let sessions = query("UPDATE web_sessions SET address = '' WHERE began < $1 AND address <> ''");
        sessions.bind(before.as_second()).execute(&mut db).await?;
        let bans = query("DELETE FROM address_bans WHERE banned_until < $1");
        bans.bind(before.as_millisecond()).execute(&mut db).await?;
        db.commit().await?;
        Ok(limit < before.as_second())
    }
}
