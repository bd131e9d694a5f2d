//! Bans of addresses and ranges.

use devias_world::host::{AdminAction, Sanction, SanctionKind};
use jiff::Timestamp;

use super::sql::{Row, damaged, query};
use super::{Store, sanctions};
use crate::addresses::AddressRange;

/// The most bans of addresses that can be in force. Each server keeps all of them in memory.
pub const MOST_ADDRESS_BANS: usize = 1000;

/// A ban of all who connect from certain addresses.
#[derive(Debug, Clone, PartialEq)]
pub struct AddressBan {
    pub addresses: AddressRange,
    pub sanction: Sanction,
}

fn address_ban(row: &Row) -> sqlx::Result<AddressBan> {
    Ok(AddressBan {
        addresses: row.text("addresses")?.parse().map_err(|_| damaged("addresses"))?,
        sanction: sanctions::read(row, SanctionKind::Ban)?,
    })
}

impl Store {
    /// Returns the bans that are in force, in the order of their addresses.
    pub async fn address_bans(&mut self) -> sqlx::Result<Vec<AddressBan>> {
        let in_force = query("SELECT * FROM address_bans WHERE banned_until IS NULL OR banned_until > $1");
        let rows = self.fetch(in_force.bind(Timestamp::now().as_millisecond())).await?;
        let mut bans: Vec<_> = rows.iter().map(address_ban).collect::<Result<_, _>>()?;
        bans.sort_by_key(|ban| ban.addresses);
        Ok(bans)
    }

    /// Adds a ban, or replaces that of the same range. Returns `false`, and changes nothing, if there would be more than
    /// [`MOST_ADDRESS_BANS`].
    pub async fn ban_addresses(&mut self, ban: &AddressBan, action: &AdminAction) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        let ended = query("DELETE FROM address_bans WHERE banned_until <= $1");
        ended.bind(Timestamp::now().as_millisecond()).execute(&mut db).await?;
        let add = query(
            "INSERT INTO address_bans (addresses, banned_until, banned_reason) VALUES ($1, $2, $3)
             ON CONFLICT (addresses) DO UPDATE SET banned_until = $2, banned_reason = $3",
        );
        add.bind(ban.addresses.to_string().as_str())
            .bind(ban.sanction.until.map(|until| until.as_millisecond()))
            .bind(ban.sanction.reason.as_str())
            .execute(&mut db)
            .await?;
        let count = query("SELECT count(*) AS bans FROM address_bans").fetch_one(&mut db).await?;
        if count.number::<usize>("bans")? > MOST_ADDRESS_BANS {
            return db.roll_back().await.map(|()| false);
        }
        db.commit_as(action).await.map(|()| true)
    }

    /// Lifts the ban of exactly this range. Returns `false`, and logs nothing, if there is none.
    pub async fn unban_addresses(
        &mut self,
        addresses: AddressRange,
        action: &AdminAction,
    ) -> sqlx::Result<bool> {
        let mut db = self.write().await?;
        let lift = query(
            "DELETE FROM address_bans WHERE addresses = $1 AND (banned_until IS NULL OR banned_until > $2)",
        );
        let lift = lift.bind(addresses.to_string().as_str()).bind(Timestamp::now().as_millisecond());
        if lift.execute(&mut db).await? == 0 {
            return db.roll_back().await.map(|()| false);
        }
        db.commit_as(action).await.map(|()| true)
    }
}
