//! Daily backups. They have their own thread and their own connection, so no checkpoint waits for one.

mod folder;
mod making;

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
pub use folder::DailyBackup;
use jiff::Timestamp;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use making::NoRoom;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::registry::{Registry, Unit};
use tokio_util::sync::CancellationToken;

use crate::home::Home;
use crate::settings::{BackupTime, ServeSettings};
use crate::store::Store;

/// The clock may be set, or the machine may sleep, so the time is looked at this often instead of being waited for.
const LOOK_EVERY: Duration = Duration::from_secs(10);
const FIRST_RETRY: Duration = Duration::from_secs(60);
const SLOWEST_RETRY: Duration = Duration::from_secs(3600);
/// A backup that takes longer than this is waiting for a database that will not answer.
const LONGEST_BACKUP: Duration = Duration::from_secs(6 * 3600);

/// What went wrong with the last backup.
#[derive(Clone)]
pub struct BackupFailure {
    pub at: Timestamp,
    pub cause: String,
}

/// A server's daily backups.
pub struct DailyBackups {
    home: Home,
    /// The time of day, or `None` if they are switched off.
    pub at: Option<Time>,
    pub keep: u16,
    zone: TimeZone,
    failure: Mutex<Option<BackupFailure>>,
    last_sound: Gauge,
    failures: Counter,
}

impl DailyBackups {
    pub(super) fn new(home: &Home, settings: &ServeSettings, registry: &mut Registry) -> DailyBackups {
        let last_sound = Gauge::default();
        let failures = Counter::default();
        let help = "When the newest sound daily backup was made, or 0";
        registry.register_with_unit("last_backup_timestamp", help, Unit::Seconds, last_sound.clone());
        registry.register("failed_backups", "Daily backups that failed or had faults", failures.clone());
        DailyBackups {
            home: home.clone(),
            at: match settings.backup_at {
                BackupTime::Off => None,
                BackupTime::At(time) => Some(time),
            },
            keep: settings.backup_keep,
            zone: settings.timezone.clone(),
            failure: Mutex::default(),
            last_sound,
            failures,
        }
    }

    /// Returns the daily backups that are there now, the newest first.
    pub fn list(&self) -> Result<Vec<DailyBackup>> {
        let folder = self.home.daily_backups();
        let backups = folder::list(&folder, Timestamp::now());
        let backups = backups.with_context(|| format!("cannot read {}", folder.display()))?;
        self.last_sound.set(backups.iter().find(|it| it.is_sound).map_or(0, |it| it.made.as_second()));
        Ok(backups)
    }

    /// Returns what went wrong with the last backup that this process tried, if anything did.
    pub fn failure(&self) -> Option<BackupFailure> {
        self.failure.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    fn set_failure(&self, failure: Option<BackupFailure>) {
        *self.failure.lock().unwrap_or_else(PoisonError::into_inner) = failure;
    }

    /// Blocks until the server stops. A backup that is under way then is given up, and leaves no file.
    pub(super) fn run(&self, store: Store, stopping: CancellationToken) {
        // This sets the metric, also if no more backups are made.
        _ = self.list();
        let Some(at) = self.at else { return };
        match tokio::runtime::Builder::new_current_thread().enable_all().build() {
            Ok(runtime) => _ = runtime.block_on(stopping.run_until_cancelled(self.follow_clock(at, store))),
            Err(error) => self.report(&error.into()),
        }
    }

    async fn follow_clock(&self, at: Time, store: Store) {
        let mut retry = FIRST_RETRY;
        loop {
            let mut next_look = Instant::now() + LOOK_EVERY;
            match self.back_up_if_due(at, store.another()).await {
                Ok(()) => retry = FIRST_RETRY,
                Err(error) => {
                    self.report(&error);
                    next_look = Instant::now() + retry;
                    retry = (retry * 2).min(SLOWEST_RETRY);
                }
            }
            tokio::time::sleep_until(next_look.into()).await;
        }
    }

    async fn back_up_if_due(&self, at: Time, mut store: Store) -> Result<()> {
        let now = Timestamp::now();
        let is_due = || self.list().map(|backups| folder::is_due(&backups, at, &self.zone, now));
        if !is_due()? {
            return Ok(());
        }
        let folder = self.home.daily_backups();
        let Some(_lock) = making::lock(&folder)? else { return Ok(()) };
        // Another server with this home may just have made it.
        if !is_due()? {
            return Ok(());
        }
        // An owner with a full disk may have lowered the number to keep, in order to make room for this one.
        making::prune(&folder, self.keep.into(), now)?;
        let made = tokio::time::timeout(LONGEST_BACKUP, making::make(&self.home, &mut store, now)).await;
        _ = store.close().await;
        let shortcoming = made.context("the database does not answer")??;
        making::prune(&folder, self.keep.into(), now)?;
        self.list()?;
        if let Some(shortcoming) = shortcoming {
            bail!(shortcoming);
        }
        self.set_failure(None);
        tracing::info!("the daily backup is sound");
        Ok(())
    }

    fn report(&self, error: &anyhow::Error) {
        self.failures.inc();
        self.set_failure(Some(BackupFailure { at: Timestamp::now(), cause: format!("{error:#}") }));
        let trouble = if error.is::<NoRoom>() {
            "The daily backup has failed, because the disk is too full."
        } else {
            "The daily backup has failed."
        };
        tracing::error!(trouble, "the daily backup has failed: {error:#}");
    }
}
