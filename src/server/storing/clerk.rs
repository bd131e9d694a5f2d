//! What the database does for each of a channel's jobs. The simulator uses it too, so it knows no clock and no mail.

use std::collections::BTreeSet;

use devias_world::AccountId;
use devias_world::host::{
    CharacterRecord, Checkpoint, MessengerQuestion, News, NotLoaded, SanctionRequest, StoreReply,
};

use crate::store::{ChannelStore, WriteError};

/// Work that a world waits for. It must be done in the order in which the world has asked.
pub(crate) enum Task {
    Write(Box<Checkpoint>),
    Load(AccountId),
    Release(Vec<AccountId>),
    Create(Box<CharacterRecord>),
    Sanction(SanctionRequest),
    ReadMessenger(MessengerQuestion),
}

#[expect(clippy::large_enum_variant, reason = "an answer is passed on at once, and never stored")]
pub(crate) enum Answer {
    Reply(StoreReply),
    /// The account was not loaded, and the channel that holds it has been asked to let go.
    HeldElsewhere(AccountId),
}

impl Answer {
    /// Returns whether a checkpoint has changed the server's state or the social stream.
    pub fn concerns_other_channels(&self) -> bool {
        let Answer::Reply(StoreReply::Saved { server_values, social, .. }) = self else { return false };
        server_values.is_some() || social.as_ref().is_some_and(|social| social.update.is_some())
    }
}

pub(crate) struct Clerk {
    pub store: ChannelStore,
    /// Accounts that a load may have taken before it failed.
    strays: BTreeSet<AccountId>,
}

fn unless_empty(news: News) -> Option<StoreReply> {
    (news != News::default()).then(|| StoreReply::News(Box::new(news)))
}

impl Clerk {
    pub fn new(store: ChannelStore) -> Clerk {
        Clerk { store, strays: BTreeSet::new() }
    }

    /// Makes one attempt. After a failure, the same task may be given again.
    pub async fn attempt(&mut self, task: &Task) -> Result<Answer, WriteError> {
        Ok(Answer::Reply(match task {
            Task::Write(checkpoint) => self.store.write_checkpoint(checkpoint).await?,
            Task::Load(account) => return self.load(*account).await,
            Task::Release(accounts) => {
                self.store.release_accounts(accounts).await?;
                StoreReply::AccountsReleased
            }
            Task::Create(record) => {
                let stored = self.store.create_character(record).await?;
                StoreReply::CharacterCreated { record: (**record).clone(), stored }
            }
            Task::Sanction(request) => {
                StoreReply::Sanctioned(request.clone(), self.store.sanction(request).await?)
            }
            Task::ReadMessenger(question) => {
                StoreReply::MessengerRead(self.store.store().read_messenger(*question).await?)
            }
        }))
    }

    /// A failure costs only this login, since it may come of this account's rows alone.
    async fn load(&mut self, account: AccountId) -> Result<Answer, WriteError> {
        let record = match self.store.take_account(account).await {
            Ok(Some(record)) => {
                self.strays.remove(&account);
                Ok(record)
            }
            Ok(None) => return Ok(Answer::HeldElsewhere(account)),
            Err(WriteError::Superseded) => return Err(WriteError::Superseded),
            Err(error) => {
                tracing::error!("cannot load account {}: {error}", account.0);
                self.strays.insert(account);
                Err(NotLoaded::Unreadable)
            }
        };
        Ok(Answer::Reply(StoreReply::AccountLoaded(account, record)))
    }

    /// Call it when a new run has freed all the channel's accounts.
    pub fn forget_strays(&mut self) {
        self.strays.clear();
    }

    /// Reads all that others have done to the channel's accounts and to what channels share. It is due at each heartbeat.
    pub async fn read_news(&mut self) -> Result<Option<StoreReply>, WriteError> {
        if !self.strays.is_empty() {
            self.store.release_accounts(&Vec::from_iter(self.strays.iter().copied())).await?;
            self.strays.clear();
        }
        self.store.news().await.map(unless_empty)
    }

    /// Reads what another channel has just saved for all.
    pub async fn read_shared_news(&mut self) -> Result<Option<StoreReply>, WriteError> {
        self.store.shared_news().await.map(unless_empty)
    }
}
