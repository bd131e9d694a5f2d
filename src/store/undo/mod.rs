//! An admin's corrections: taking, returning and restoring items and Zen, and changing characters.
//!
//! A [`Request`] becomes a plan, which the admin sees as a [`Preview`]. To carry it out, the plan is made again inside one
//! transaction, and applied only if it is still the same.
//!
//! What a channel holds is newer than the database, so that transaction changes only accounts that no channel holds.
//! Those that are in use are recalled first. An account that only receives something gets a delivery, and can play on.

mod apply;
mod backups;
mod characters;
mod edit;
mod items;
mod lookup;
mod plan;
mod zen;

use std::collections::BTreeSet;
use std::time::Duration;

pub use backups::BackedUpCharacter;
use devias_protocol::{Name, Zen};
use devias_world::host::{AdminAction, ChannelId, Holder};
use devias_world::{AccountId, CharacterId, GameData, ItemId};
pub use edit::Edit;
use jiff::Timestamp;
pub use lookup::Person;
pub use plan::Preview;
use plan::{Plan, Planner};
use tokio::time::Instant;

use super::sql::{Db, query};
use super::{Store, WriteError, deleted_characters, leases, recalls};

/// How long the channels get to give the accounts up. It is shorter than a browser's wait for its answer.
const LONGEST_WAIT: Duration = Duration::from_secs(15);
/// After an outage all leases have run out, and the channels that are alive need a moment to renew theirs.
const TIME_TO_RENEW: Duration = Duration::from_secs(3);
const TRY_EVERY: Duration = Duration::from_millis(100);

/// What an admin wants done.
#[derive(Debug, Clone)]
pub enum Request {
    TakeItem(ItemId),
    /// Without `to`, the item goes to the owner before the present one. If it has ended, it is restored.
    ReturnItem {
        item: ItemId,
        to: Option<CharacterId>,
    },
    /// Without `to`, the item goes to its last owner. With `takes_price`, who sold it pays the price back.
    RestoreItem {
        item: ItemId,
        to: Option<CharacterId>,
        takes_price: bool,
    },
    /// Without `to`, the Zen is destroyed.
    TakeZen {
        from: Holder,
        amount: Zen,
        to: Option<CharacterId>,
    },
    /// The number is the `deal` of the trade's lines in the ledgers.
    ReverseTrade(i64),
    EditCharacter(CharacterId, Edit),
    RenameCharacter(CharacterId, Name),
    BringBack(CharacterId),
    RestoreCharacter(Box<BackedUpCharacter>),
}

/// An admin's consent to a preview.
#[derive(Debug, Clone)]
pub struct Approval {
    actor: String,
    reason: String,
    key: String,
    code: String,
}

impl Approval {
    /// With the summary of what was done, a reason of this length still fits into a line of the admins' log.
    pub const LONGEST_REASON: usize = 150;

    /// `code` is that of the preview. At most one correction is ever made with each `key`. Fails for a bad reason.
    pub fn new(actor: &str, reason: &str, key: String, code: &str) -> Result<Approval, String> {
        let reason = reason.trim().replace(char::is_control, " ");
        if !(1..=Self::LONGEST_REASON).contains(&reason.chars().count()) {
            return Err(format!("give a reason of 1 to {} characters", Self::LONGEST_REASON));
        }
        Ok(Approval { actor: actor.into(), reason, key, code: code.into() })
    }

    fn log_line(&self, summary: &str) -> AdminAction {
        let summary: String = summary.chars().take(140).collect();
        AdminAction::new(&self.actor, format!("{summary} Reason: {}", self.reason))
    }
}

/// What came of an approved request. Only [`Done`](Self::Done) has changed anything.
#[derive(Debug, Clone, PartialEq)]
pub enum Verdict {
    /// It holds a sentence that says what was done.
    Done(String),
    /// The approval's key has been used.
    DoneBefore,
    /// The request would now do something other than its preview said, or nothing.
    Changed,
    /// This channel still holds one of the accounts.
    Held(ChannelId),
}

impl Verdict {
    /// Returns the words for the admin, as an error if the correction has not been made.
    pub fn words(self) -> Result<String, String> {
        match self {
            Verdict::Done(summary) => Ok(summary),
            Verdict::DoneBefore => Ok("That was done before, so nothing more was changed.".into()),
            Verdict::Changed => {
                Err("Nothing was changed, because things are no longer as the preview showed them.".into())
            }
            Verdict::Held(channel) => Err(format!(
                "Nothing was changed, because channel {} has not given the account up. Try again in a minute.",
                channel.0
            )),
        }
    }
}

async fn is_done(db: &mut Db, key: &str) -> sqlx::Result<bool> {
    Ok(query("SELECT at FROM corrections WHERE key = $1").bind(key).fetch_optional(db).await?.is_some())
}

/// Returns a channel that holds one of the accounts, if there is any.
async fn holder(db: &mut Db, accounts: &BTreeSet<AccountId>) -> sqlx::Result<Option<ChannelId>> {
    for account in accounts {
        let hold = query("SELECT channel FROM holds WHERE account = $1").bind(account.0);
        if let Some(row) = hold.fetch_optional(db).await? {
            return row.number("channel").map(|channel| Some(ChannelId(channel)));
        }
    }
    Ok(None)
}

/// Keeps every channel from taking the accounts until the transaction ends, or returns one that has any of them.
async fn lock_unless_held(db: &mut Db, accounts: &BTreeSet<AccountId>) -> sqlx::Result<Option<ChannelId>> {
    let channel = holder(db, accounts).await?;
    // SQLite has only one writer, so nobody can take an account meanwhile.
    if channel.is_some() || !db.is_postgres() {
        return Ok(channel);
    }
    // A new row in `holds` refers to its account, and so has to wait for this lock. If it came first, the lock waits.
    for account in accounts {
        query("SELECT id FROM accounts WHERE id = $1 FOR UPDATE").bind(account.0).fetch_all(db).await?;
    }
    holder(db, accounts).await
}

async fn end_run_if_lapsed(db: &mut Db, channel: ChannelId) -> sqlx::Result<()> {
    let lapsed = query("UPDATE channels SET run = 0 WHERE id = $1 AND expires < $2");
    if lapsed.bind(channel.0).bind(leases::clock(db).await?).execute(db).await? == 1 {
        tracing::warn!("channel {} has not renewed its lease, so its accounts are free", channel.0);
        leases::end_run(db, channel).await?;
    }
    Ok(())
}

impl Store {
    /// Says what the request would do, going by what was last saved. It changes nothing.
    pub async fn preview_undo(&mut self, data: &GameData, request: &Request) -> sqlx::Result<Preview> {
        let mut db = self.read().await?;
        let plan = Planner::plan(&mut db, data, request, Timestamp::now()).await?;
        db.commit().await.map(|()| plan.preview())
    }

    /// Whether a correction has been made with this key.
    pub async fn has_correction(&mut self, key: &str) -> sqlx::Result<bool> {
        let mut db = self.read().await?;
        let is_done = is_done(&mut db, key).await?;
        db.commit().await.map(|()| is_done)
    }

    /// Carries the request out as it was previewed: all of it together with its lines in the ledgers and the log, or
    /// nothing. It may wait for channels for several seconds, so give it a connection of its own.
    pub async fn undo(
        &mut self,
        data: &GameData,
        request: &Request,
        approval: &Approval,
    ) -> Result<Verdict, WriteError> {
        let started = Instant::now();
        loop {
            let attempt = self.try_undo(data, request, approval).await.map_err(WriteError::from);
            match attempt {
                _ if started.elapsed() >= LONGEST_WAIT => return attempt,
                Ok(Verdict::Held(channel)) if started.elapsed() >= TIME_TO_RENEW => {
                    let mut db = self.write().await?;
                    end_run_if_lapsed(&mut db, channel).await?;
                    db.commit().await?;
                }
                Ok(Verdict::Held(_)) | Err(WriteError::Passing(_)) => {}
                _ => return attempt,
            }
            tokio::time::sleep(TRY_EVERY).await;
        }
    }

    /// Makes one attempt of [`undo`](Self::undo). If a channel holds one of the accounts, they are recalled for a few
    /// seconds, within which the caller should try again.
    pub async fn try_undo(
        &mut self,
        data: &GameData,
        request: &Request,
        approval: &Approval,
    ) -> sqlx::Result<Verdict> {
        // This first look finds the accounts, and logs nobody out for a request that is already out of date.
        let mut db = self.read().await?;
        let was_done = is_done(&mut db, &approval.key).await?;
        let expected = Planner::plan(&mut db, data, request, Timestamp::now()).await?;
        db.commit().await?;
        if was_done {
            return Ok(Verdict::DoneBefore);
        }
        if !expected.has_code(&approval.code) {
            return Ok(Verdict::Changed);
        }
        self.apply_if_free(data, request, approval, expected).await
    }

    async fn apply_if_free(
        &mut self,
        data: &GameData,
        request: &Request,
        approval: &Approval,
        expected: Plan,
    ) -> sqlx::Result<Verdict> {
        let mut db = self.write().await?;
        // This lock lets only one correction run at a time, in all processes.
        query("UPDATE counters SET last_run = last_run").execute(&mut db).await?;
        if is_done(&mut db, &approval.key).await? {
            return db.commit().await.map(|()| Verdict::DoneBefore);
        }
        if let Some(channel) = lock_unless_held(&mut db, &expected.accounts).await? {
            recalls::renew(&mut db, &expected.accounts).await?;
            return db.commit().await.map(|()| Verdict::Held(channel));
        }
        recalls::end(&mut db, &expected.accounts).await?;
        // An item whose character has expired by this clock must not come back with it by another machine's clock.
        let now = Timestamp::now();
        deleted_characters::remove_expired(&mut db, now).await?;
        let plan = Planner::plan(&mut db, data, request, now).await?;
        if !plan.has_code(&approval.code) || plan.accounts != expected.accounts {
            return db.commit().await.map(|()| Verdict::Changed);
        }
        apply::apply(&mut db, &plan, approval, now).await?;
        db.commit_as(&approval.log_line(&plan.summary)).await?;
        Ok(Verdict::Done(plan.summary))
    }

    /// Frees the accounts of a server that was killed, if no server runs on this SQLite file. Leases on it never run out.
    pub async fn end_runs_of_killed_server(&mut self) -> sqlx::Result<()> {
        if self.running_channels().await?.is_empty() {
            return Ok(());
        }
        match self.location.lock() {
            Ok(Some(_lock)) => self.end_runs_but(&[]).await,
            _ => Ok(()),
        }
    }
}
