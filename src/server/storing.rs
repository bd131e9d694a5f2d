//! The task that does the world's database work, strictly in order.

use std::time::Duration;

use devias_world::characters::CharacterRecord;
use devias_world::saving::{Checkpoint, StoreReply};
use devias_world::{AccountId, Input};
use tokio::task::JoinHandle;

use super::{Inbox, Mail};
use crate::store::{Store, WriteError};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const SLOWEST_RETRY: Duration = Duration::from_secs(5);

pub(super) enum Job {
    Write(Checkpoint),
    Load(AccountId),
    Create(CharacterRecord),
    BeginRun,
}

/// The queue needs no limit of its own: the world has one checkpoint in flight, and one job for each account.
pub(super) fn start(mut store: Store, inbox: Inbox) -> (flume::Sender<Job>, JoinHandle<()>) {
    let (jobs, waiting) = flume::unbounded();
    let task = tokio::spawn(async move {
        while let Ok(job) = waiting.recv_async().await {
            let mail = work(&mut store, job).await.unwrap_or_else(Mail::StoreFailed);
            _ = inbox.send_async(mail).await;
        }
        _ = store.close().await;
    });
    (jobs, task)
}

async fn work(store: &mut Store, job: Job) -> anyhow::Result<Mail> {
    let reply = match job {
        Job::Write(checkpoint) => write(store, &checkpoint).await?,
        Job::Load(account) => {
            let record = store.load_account(account).await;
            StoreReply::AccountLoaded(
                account,
                record
                    .inspect_err(|error| tracing::error!("cannot load account {}: {error}", account.0))
                    .ok(),
            )
        }
        Job::Create(record) => {
            let stored = store.create_character(&record).await;
            let stored = stored
                .inspect_err(|error| tracing::error!("cannot create {}: {error}", record.character.name));
            StoreReply::CharacterCreated { record, stored: stored.unwrap_or(false) }
        }
        Job::BeginRun => return Ok(Mail::RunBegun(store.begin_run().await?)),
    };
    Ok(Mail::Input(Input::Store(reply)))
}

/// Tries until it is written or can never be. Meanwhile the world confirms nothing.
async fn write(store: &mut Store, checkpoint: &Checkpoint) -> Result<StoreReply, WriteError> {
    let mut wait = FIRST_RETRY;
    loop {
        match store.write_checkpoint(checkpoint).await {
            Err(WriteError::Passing(error)) => tracing::error!("cannot save, and will try again: {error}"),
            written => {
                if wait > FIRST_RETRY && written.is_ok() {
                    tracing::info!("saving works again");
                }
                return written.map(|repeated| StoreReply::Saved { number: checkpoint.number, repeated });
            }
        }
        tokio::time::sleep(wait).await;
        wait = (wait * 2).min(SLOWEST_RETRY);
    }
}
