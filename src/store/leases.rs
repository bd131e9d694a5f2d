//! Which server runs which channel.
//!
//! A lease is a row of `channels`, and is known by the run with which it was taken. On PostgreSQL it runs out unless it
//! is renewed. On SQLite the file's lock does that job, and the clock stands still.
//!
//! Every write first locks the channel's row in `fences`, and is refused unless that row names its lease. Whoever ends a
//! lease clears both rows, and so waits for a write that is under way. Renewing touches only `channels`, and waits for none.

use std::collections::{BTreeMap, BTreeSet};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use devias_protocol::{ItemKind, Name};
use devias_world::host::{ChangeNumber, ChannelId, CheckpointNumber, DeliveryId, Run, RunNumber};
use devias_world::saving::Owner;
use devias_world::{AccountId, Language};

use super::sql::{Db, Row, damaged, query};
use super::{
    Calendar, Store, Transaction, WriteError, claims, deliveries, next_run, personal_stores, purses,
    server_state, social, states,
};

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
    pub calendar: Calendar,
    /// Kinds of item whose whole history is kept even if they never change hands.
    pub precious: BTreeSet<ItemKind>,
}

/// The store as one run of one channel uses it.
pub struct ChannelStore {
    pub(super) store: Store,
    pub(super) terms: Terms,
    /// The run with which the lease was taken.
    first_run: RunNumber,
    /// The run of the present world. It differs from the first after a panic.
    pub(super) run: RunNumber,
    /// `None` on SQLite, and once it has been handed out.
    lease: Option<Lease>,
    /// Lines that it has added to the ledgers since it last rolled some up.
    pub(super) lines_written: usize,
    /// What the channel has been told of, so that news is only what is new.
    pub(super) known_deliveries: BTreeSet<DeliveryId>,
    pub(super) known_names: BTreeMap<AccountId, Name>,
    pub(super) known_languages: BTreeMap<AccountId, Language>,
    pub(super) known_statuses: BTreeMap<AccountId, super::sanctions::StoredStatus>,
    pub(super) known_claims: BTreeSet<String>,
    pub(super) known_change: ChangeNumber,
    pub(super) known_social: ChangeNumber,
    pub(super) known_census: super::gens::KnownCensus,
}

/// Renews a channel's lease on PostgreSQL, through a connection that does nothing else.
pub struct Lease {
    store: Store,
    channel: ChannelId,
    first_run: RunNumber,
    length_ms: i64,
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

/// Whether a server's connection holds the lock of [`show_presence`].
async fn is_present(db: &mut Db, channel: ChannelId) -> sqlx::Result<bool> {
    if !db.is_postgres() {
        return Ok(false);
    }
    let lock = query("SELECT pg_try_advisory_xact_lock($1::int, $2::int) AS is_free");
    Ok(!lock.bind(i64::from(LOCK_SPACE)).bind(channel.0).fetch_one(db).await?.flag("is_free")?)
}

/// From here on its server can write nothing, so its accounts are free and its escrows go back to their owners.
pub(super) async fn end_run(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    query("UPDATE channels SET run = 0, players = 0 WHERE id = $1").bind(channel.0).execute(db).await?;
    query("UPDATE fences SET run = 0 WHERE channel = $1").bind(channel.0).execute(db).await?;
    free_accounts_and_escrows(db, channel).await
}

async fn free_accounts_and_escrows(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    query("DELETE FROM holds WHERE channel = $1").bind(channel.0).execute(db).await?;
    personal_stores::close_all_of(db, channel).await?;
    deliveries::release_escrows(db, channel).await
}

async fn load_run(db: &mut Db, channel: ChannelId, number: RunNumber) -> sqlx::Result<Run> {
    Ok(Run {
        number,
        states: states::load(db, Owner::Channel, channel).await?,
        balances: purses::load_of_channel(db, channel).await?,
        claims: claims::load(db).await?,
        server_values: server_state::load(db).await?,
        social: social::load(db, channel).await?,
    })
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

    /// Returns the first run, or why the channel cannot be had. In that case the transaction must be rolled back.
    async fn claim(&self, db: &mut Db) -> sqlx::Result<Result<Run, String>> {
        let channel = self.listing.channel;
        // This locks the counter, so that servers which start at the same time see each other.
        let number = next_run(db).await?;
        let is_alone = show_presence(db, channel).await?;
        let lock = query(
            "INSERT INTO channels (id, run, expires, patient_until, players, max_players, port)
             VALUES ($1, 0, 0, 0, 0, 0, 0) ON CONFLICT (id) DO UPDATE SET run = channels.run RETURNING run, expires",
        );
        let old = lock.bind(channel.0).fetch_one(db).await?;
        if !is_alone && old.flag("run")? && old.number::<i64>("expires")? >= clock(db).await? {
            return Ok(Err(format!(
                "another server is running channel {}; give this one its own number with --channel",
                channel.0
            )));
        }
        if let Some(conflict) = self.settle_calendars(db).await? {
            return Ok(Err(conflict));
        }
        end_run(db, channel).await?;
        self.write_lease(db, number).await?;
        load_run(db, channel, number).await.map(Ok)
    }

    /// Returns the conflict with a live channel that has another calendar. One that is dead or frozen loses its lease
    /// instead, so that it cannot come back beside this one.
    async fn settle_calendars(&self, db: &mut Db) -> sqlx::Result<Option<String>> {
        let others = query("SELECT * FROM channels WHERE run <> 0 AND id <> $1 ORDER BY id");
        for other in others.bind(self.listing.channel.0).fetch_all(db).await? {
            let Some(conflict) = self.calendar.conflict_with(&other)? else { continue };
            let channel = ChannelId(other.number("id")?);
            if other.number::<i64>("expires")? >= clock(db).await? && is_present(db, channel).await? {
                return Ok(Some(conflict));
            }
            end_run(db, channel).await?;
        }
        Ok(None)
    }

    async fn write_lease(&self, db: &mut Db, run: RunNumber) -> sqlx::Result<()> {
        let Listing { channel, max_players, host, port, site, .. } = self.listing;
        let expires = clock(db).await? + self.lease_ms();
        query(
            "UPDATE channels SET run = $2, expires = $3, max_players = $4, port = $5, host = $6, site = $7,
                 zone_name = $8, zone_offsets = $9, started = $10, is_rehearsal = $11, patient_until = 0 WHERE id = $1",
        )
        .bind_all([channel.0.into(), run.0, expires, max_players as i64, port.into()])
        .bind(host.map(|host| host.to_string()).as_deref())
        .bind(site.map(|site| site.to_string()).as_deref())
        .bind_all(self.calendar.columns())
        .execute(db)
        .await?;
        let fence = query(
            "INSERT INTO fences (channel, run, last_checkpoint) VALUES ($1, $2, 0)
             ON CONFLICT (channel) DO UPDATE SET run = $2, last_checkpoint = 0",
        );
        fence.bind(channel.0).bind(run.0).execute(db).await.map(drop)
    }
}

/// Locks the channel's fence until the transaction ends, so that nobody can end the lease meanwhile.
async fn fence(db: &mut Db, channel: ChannelId, first_run: RunNumber) -> Result<Fence, WriteError> {
    let lock = query(
        "UPDATE fences SET run = $2 WHERE channel = $1 AND run = $2 RETURNING last_checkpoint,
             (SELECT expires FROM channels WHERE id = $1) AS expires,
             (SELECT patient_until FROM channels WHERE id = $1) AS patient_until",
    );
    let row =
        lock.bind(channel.0).bind(first_run.0).fetch_optional(db).await?.ok_or(WriteError::Superseded)?;
    let now = clock(db).await?;
    Ok(Fence {
        now,
        last_checkpoint: CheckpointNumber(row.number("last_checkpoint")?),
        is_patient: row.number::<i64>("expires")? < now || now < row.number("patient_until")?,
    })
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

    /// Becomes the channel's only writer, unless a server that is alive has it or runs by another calendar.
    pub async fn take_channel(mut self, terms: Terms) -> Result<(ChannelStore, Run)> {
        let started = Instant::now();
        loop {
            let mut db = self.write().await?;
            match terms.claim(&mut db).await? {
                Ok(run) => {
                    db.commit().await?;
                    return Ok((ChannelStore::new(self, terms, &run), run));
                }
                Err(refusal) => {
                    db.roll_back().await?;
                    ensure!(started.elapsed() < KILL_NOTICED, "on {}, {refusal}", self.location);
                }
            }
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

impl Lease {
    pub fn channel(&self) -> ChannelId {
        self.channel
    }

    pub async fn renew(&mut self, players: usize) -> Result<(), WriteError> {
        let mut db = self.store.write().await?;
        // The connection may be a new one.
        show_presence(&mut db, self.channel).await?;
        let now = clock(&mut db).await?;
        let renew = query(
            "UPDATE channels SET players = $5, expires = $4,
                 patient_until = CASE WHEN expires < $3 THEN $4 ELSE patient_until END
             WHERE id = $1 AND run = $2",
        );
        let values = [self.channel.0.into(), self.first_run.0, now, now + self.length_ms, players as i64];
        if renew.bind_all(values).execute(&mut db).await? == 0 {
            return Err(WriteError::Superseded);
        }
        Ok(db.commit().await?)
    }

    /// Closes its connection. [`ChannelStore::close`] gives the lease back.
    pub async fn close(self) -> sqlx::Result<()> {
        self.store.close().await
    }
}

impl ChannelStore {
    /// `taker` has taken the lease, and its connection shows the channel's presence.
    fn new(taker: Store, terms: Terms, run: &Run) -> ChannelStore {
        let mut store = taker;
        let lease = store.location.is_shared().then(|| {
            let writer = store.another();
            Lease {
                store: std::mem::replace(&mut store, writer),
                channel: terms.listing.channel,
                first_run: run.number,
                length_ms: terms.lease_ms(),
            }
        });
        ChannelStore {
            store,
            terms,
            first_run: run.number,
            run: run.number,
            lease,
            lines_written: 0,
            known_deliveries: BTreeSet::new(),
            known_names: BTreeMap::new(),
            known_languages: BTreeMap::new(),
            known_statuses: BTreeMap::new(),
            known_claims: BTreeSet::new(),
            known_change: run.server_values.up_to,
            known_social: run.social.up_to,
            known_census: Default::default(),
        }
    }

    /// Hands out what renews the lease, once. On SQLite there is nothing to renew.
    pub fn take_lease(&mut self) -> Option<Lease> {
        self.lease.take()
    }

    pub fn is_rehearsal(&self) -> bool {
        self.terms.calendar.is_rehearsal
    }

    pub fn channel(&self) -> ChannelId {
        self.terms.listing.channel
    }

    pub fn store(&mut self) -> &mut Store {
        &mut self.store
    }

    /// A transaction that only the holder of the channel's lease gets.
    pub(super) async fn write(&mut self) -> Result<(Transaction<'_>, &Terms, Fence), WriteError> {
        let mut db = self.store.write().await?;
        let fence = fence(&mut db, self.terms.listing.channel, self.first_run).await?;
        Ok((db, &self.terms, fence))
    }

    /// For a new world, after the last one was thrown away.
    pub async fn begin_next_run(&mut self) -> Result<Run, WriteError> {
        let channel = self.channel();
        let (mut db, ..) = self.write().await?;
        let number = next_run(&mut db).await?;
        free_accounts_and_escrows(&mut db, channel).await?;
        query("UPDATE fences SET last_checkpoint = 0 WHERE channel = $1")
            .bind(channel.0)
            .execute(&mut db)
            .await?;
        let run = load_run(&mut db, channel, number).await?;
        db.commit().await?;
        self.run = run.number;
        self.known_change = run.server_values.up_to;
        self.known_social = run.social.up_to;
        self.known_census = Default::default();
        Ok(run)
    }

    /// Gives the lease back, so that nobody has to wait for it to run out.
    pub async fn close(mut self) -> Result<(), WriteError> {
        let (mut db, terms, _) = self.write().await?;
        end_run(&mut db, terms.listing.channel).await?;
        db.commit().await?;
        Ok(self.store.close().await?)
    }
}
