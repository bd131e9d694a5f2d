//! Which server runs which channel. Every write of a channel's names its run, and only the latest run's count.
//!
//! On PostgreSQL a lease runs out unless it is renewed. On SQLite the file's lock does that job, and the clock stands still.

use std::collections::BTreeSet;
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use devias_protocol::ItemKind;
use devias_world::saving::{CheckpointNumber, Owner, Run, RunNumber};
use devias_world::{ChannelId, DeliveryId};

use super::sql::{Db, Row, damaged, query};
use super::{Store, Transaction, WriteError, claims, deliveries, next_run, purses, states};

/// Ours among PostgreSQL's advisory locks: "Devi".
pub(super) const LOCK_SPACE: i32 = 0x4465_7669;
/// How long PostgreSQL may take to notice that a killed server's connection has closed.
const KILL_NOTICED: Duration = Duration::from_secs(1);

/// A running channel, as other servers see it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Listing {
    pub channel: ChannelId,
    pub players: usize,
    pub max_players: usize,
    /// `None` for the machine of whichever connect server is asked.
    pub host: Option<Ipv4Addr>,
    pub port: u16,
    pub site: Option<SocketAddr>,
}

pub struct Terms {
    pub listing: Listing,
    pub lease: Duration,
    /// Kinds of item whose whole history is kept even if they never change hands.
    pub precious: BTreeSet<ItemKind>,
}

/// The store as one run of one channel uses it.
pub struct ChannelStore {
    pub(super) store: Store,
    pub(super) terms: Terms,
    pub(super) run: RunNumber,
    /// What the channel has been told of, so that news is only what is new.
    pub(super) known_deliveries: BTreeSet<DeliveryId>,
    pub(super) known_claims: usize,
}

/// In milliseconds. Servers' own clocks may disagree.
pub(super) async fn clock(db: &mut Db) -> sqlx::Result<i64> {
    if !db.is_postgres() {
        return Ok(0);
    }
    query("SELECT (extract(epoch FROM clock_timestamp()) * 1000)::bigint AS now")
        .fetch_one(db)
        .await?
        .number("now")
}

/// A lock that lasts as long as the connection. It lets a killed server be replaced at once, without waiting
/// for its lease. Nothing's safety rests on it.
async fn show_presence(db: &mut Db, channel: ChannelId) -> sqlx::Result<bool> {
    if !db.is_postgres() {
        return Ok(true);
    }
    let lock = query("SELECT pg_try_advisory_lock($1::int, $2::int) AS is_ours");
    lock.bind(i64::from(LOCK_SPACE)).bind(channel.0).fetch_one(db).await?.flag("is_ours")
}

/// From here on its run can write nothing, so its accounts are free and its escrows go back to their owners.
pub(super) async fn end_run(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    query("UPDATE channels SET run = 0, players = 0 WHERE id = $1").bind(channel.0).execute(db).await?;
    query("DELETE FROM holds WHERE channel = $1").bind(channel.0).execute(db).await?;
    deliveries::release_escrows(db, channel).await
}

pub(super) async fn end_runs_but(db: &mut Db, spared: &[ChannelId]) -> sqlx::Result<()> {
    for row in query("SELECT id FROM channels WHERE run <> 0").fetch_all(db).await? {
        let channel = ChannelId(row.number("id")?);
        if !spared.contains(&channel) {
            end_run(db, channel).await?;
        }
    }
    Ok(())
}

pub(super) fn listing(row: &Row) -> sqlx::Result<Listing> {
    Ok(Listing {
        channel: ChannelId(row.number("id")?),
        players: row.number("players")?,
        max_players: row.number("max_players")?,
        host: row.optional_text("host")?.map(|host| host.parse()).transpose().map_err(|_| damaged("host"))?,
        port: row.number("port")?,
        site: row.optional_text("site")?.map(|site| site.parse()).transpose().map_err(|_| damaged("site"))?,
    })
}

impl Terms {
    fn lease_ms(&self) -> i64 {
        self.lease.as_millis() as i64
    }

    /// The channel's row must be locked.
    async fn begin_run(&self, db: &mut Db) -> sqlx::Result<Run> {
        let Listing { channel, max_players, host, port, site, .. } = self.listing;
        end_run(db, channel).await?;
        let (number, now) = (next_run(db).await?, clock(db).await?);
        query(
            "UPDATE channels SET run = $2, expires = $3, max_players = $4, port = $5, host = $6, site = $7,
                   last_checkpoint = 0, patient_until = 0 WHERE id = $1",
        )
        .bind_all([channel.0.into(), number.0, now + self.lease_ms(), max_players as i64, port.into()])
        .bind(host.map(|host| host.to_string()).as_deref())
        .bind(site.map(|site| site.to_string()).as_deref())
        .execute(db)
        .await?;
        Ok(Run {
            number,
            states: states::load(db, Owner::Channel, channel).await?,
            balances: purses::load_of_channel(db, channel).await?,
            claims: claims::load(db).await?,
        })
    }

    /// Locks the channel's row until the transaction ends, so that nobody can end the run meanwhile, and renews it.
    pub(super) async fn fence(&self, db: &mut Db, run: RunNumber) -> Result<Fence, WriteError> {
        let now = clock(db).await?;
        let renew = query(
            "UPDATE channels SET expires = $4, patient_until = CASE WHEN expires < $3 THEN $4 ELSE patient_until END
             WHERE id = $1 AND run = $2 RETURNING last_checkpoint, patient_until",
        );
        let renew = renew.bind_all([self.listing.channel.0.into(), run.0, now, now + self.lease_ms()]);
        let row = renew.fetch_optional(db).await?.ok_or(WriteError::Superseded)?;
        let last_checkpoint = CheckpointNumber(row.number("last_checkpoint")?);
        Ok(Fence { now, last_checkpoint, is_patient: now < row.number("patient_until")? })
    }
}

pub(super) struct Fence {
    pub now: i64,
    pub last_checkpoint: CheckpointNumber,
    /// Its own lease ran out not long ago. If the database was away, the others need time to renew theirs too.
    pub is_patient: bool,
}

impl Store {
    /// By number.
    pub async fn running_channels(&mut self) -> sqlx::Result<Vec<Listing>> {
        let mut db = self.read().await?;
        let running = query("SELECT * FROM channels WHERE run <> 0 AND expires >= $1 ORDER BY id");
        let rows = running.bind(clock(&mut db).await?).fetch_all(&mut db).await?;
        db.commit().await?;
        rows.iter().map(listing).collect()
    }

    /// For the server that has locked an SQLite file, and so knows that no other channel is alive.
    pub async fn end_runs_but(&mut self, spared: &[ChannelId]) -> sqlx::Result<()> {
        let mut db = self.write().await?;
        end_runs_but(&mut db, spared).await?;
        db.commit().await
    }

    /// Becomes the channel's only writer, unless a server that is alive has it.
    pub async fn take_channel(mut self, terms: Terms) -> Result<(ChannelStore, Run)> {
        let (channel, started) = (terms.listing.channel, Instant::now());
        loop {
            let mut db = self.write().await?;
            let is_alone = show_presence(&mut db, channel).await?;
            let lock = query(
                "INSERT INTO channels (id, run, last_checkpoint, expires, patient_until, players, max_players, port)
                 VALUES ($1, 0, 0, 0, 0, 0, 0, 0) ON CONFLICT (id) DO UPDATE SET id = $1 RETURNING run, expires",
            );
            let old = lock.bind(channel.0).fetch_one(&mut db).await?;
            if is_alone || !old.flag("run")? || old.number::<i64>("expires")? < clock(&mut db).await? {
                let run = terms.begin_run(&mut db).await?;
                db.commit().await?;
                let (known_deliveries, known_claims) = Default::default();
                return Ok((
                    ChannelStore { store: self, terms, run: run.number, known_deliveries, known_claims },
                    run,
                ));
            }
            db.roll_back().await?;
            ensure!(
                started.elapsed() < KILL_NOTICED,
                "another server is running channel {} on {}; give this one its own number with --channel",
                channel.0,
                self.location
            );
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

impl ChannelStore {
    pub fn channel(&self) -> ChannelId {
        self.terms.listing.channel
    }

    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    /// A transaction that only the channel's current run gets.
    pub(super) async fn write(&mut self) -> Result<(Transaction<'_>, &Terms, Fence), WriteError> {
        let mut db = self.store.write().await?;
        let fence = self.terms.fence(&mut db, self.run).await?;
        Ok((db, &self.terms, fence))
    }

    /// For a new world, after the last one was thrown away.
    pub async fn begin_next_run(&mut self) -> Result<Run, WriteError> {
        let (mut db, terms, _) = self.write().await?;
        let run = terms.begin_run(&mut db).await?;
        db.commit().await?;
        self.run = run.number;
        Ok(run)
    }

    pub async fn renew_lease(&mut self, players: usize) -> Result<(), WriteError> {
        if !self.store.location.is_shared() {
            return Ok(());
        }
        let (mut db, Terms { listing, .. }, _) = self.write().await?;
        // The connection may be a new one.
        show_presence(&mut db, listing.channel).await?;
        let count = query("UPDATE channels SET players = $2 WHERE id = $1 AND players <> $2");
        count.bind(listing.channel.0).bind(players as i64).execute(&mut db).await?;
        Ok(db.commit().await?)
    }

    /// Gives the lease back, so that nobody has to wait for it to run out.
    pub async fn close(mut self) -> Result<(), WriteError> {
        let (mut db, terms, _) = self.write().await?;
        end_run(&mut db, terms.listing.channel).await?;
        db.commit().await?;
        Ok(self.store.close().await?)
    }
}
