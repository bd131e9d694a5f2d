//! The server's side: a real channel and a real SQLite store, with a slow and unreliable way between them.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use devias_protocol::{ClassId, LoginResult, Name, Zen};
use devias_world::host::{
    Channel, ChannelId, ChannelSettings, CharacterRecord, Checkpoint, Input, NotLoaded, Now, Output, Serials,
    StoreReply, StoreRequest, Urgency,
};
use devias_world::saving::Claim;
use devias_world::{AccountId, Game, Moment, Role};
use jiff::tz::TimeZone;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::{Count, Tally};
use crate::store::{Calendar, ChannelStore, Listing, Location, NewAccount, Opening, Store, Terms};

const SAVE_INTERVAL: Duration = Duration::from_secs(1);

enum Job {
    Serve(StoreRequest),
    Write(Box<Checkpoint>),
    /// The work is done, but the world has yet to hear of it.
    Answer(StoreReply),
}

/// One run of the server. Dropping it is a crash.
pub struct Host {
    pub channel: Channel,
    store: ChannelStore,
    jobs: VecDeque<Job>,
    busy_until: Moment,
    next_save: Moment,
    /// How many checkpoints this run has taken.
    pub checkpoints: u32,
}

/// Game masters, so that they can make their own goods, and too tough to die.
pub async fn create_database(folder: &Path, game: &Game, names: impl Iterator<Item = Name>) -> Result<Store> {
    let location = Location::Sqlite(folder.join("simulated.db"));
    let mut store = Store::open(&location, Opening { if_missing: None, backups: None }).await?;
    let mut serials = Serials::new(store.claim_run().await?);
    let knight = game.data.classes.get(ClassId(4)).context("there is no Dark Knight")?;
    let account = |name| {
        let mut record = CharacterRecord::new(&game.data, &mut serials, AccountId(0), 0, name, knight);
        record.character.attributes = [1000, 60_000, 60_000, 100, 0];
        record.character.zen = Zen(500_000_000);
        // A starting ring cannot be dropped at every level.
        record.items.retain(|placed| placed.slot.is_worn());
        NewAccount { name, password_hash: String::new(), role: Role::GameMaster, character: Some(record) }
    };
    store.create_accounts(names.map(account).collect()).await?;
    Ok(store)
}

impl Host {
    pub async fn start(
        game: &Game,
        database: &Store,
        zone: &TimeZone,
        seed: [u8; 32],
        now: Now,
    ) -> Result<Host> {
        let listing =
            Listing { channel: ChannelId(1), players: 0, max_players: 100, host: None, port: 0, site: None };
        let precious = game.data.items.iter().filter(|item| item.precious).map(|item| item.kind).collect();
        let calendar = Calendar { zone: zone.clone(), is_rehearsal: false };
        let terms = Terms { listing, lease: Duration::from_secs(10), calendar, precious };
        let (store, run) = database.another().take_channel(terms).await?;
        let settings = ChannelSettings {
            channel: ChannelId(1),
            seed,
            time_zone: zone.clone(),
            rehearsal: false,
            max_players: 100,
            site: None,
        };
        let channel = Channel::new(game.clone(), settings, run, now);
        Ok(Host {
            channel,
            store,
            jobs: VecDeque::new(),
            busy_until: Moment::default(),
            next_save: Moment::default(),
            checkpoints: 0,
        })
    }

    pub fn is_writing(&self) -> bool {
        self.jobs.iter().any(|job| matches!(job, Job::Write(_) | Job::Answer(StoreReply::Saved { .. })))
    }

    /// Lets the world and the store do what is due, and returns what the world has for clients.
    pub async fn work(&mut self, now: Now, rng: &mut ChaCha8Rng, tally: &mut Tally) -> Result<Vec<Output>> {
        self.channel.advance(now);
        while let Some(job) = self.jobs.pop_front_if(|_| now.moment >= self.busy_until) {
            self.attempt(job, now, rng, tally).await?;
            self.take_time(now, rng, tally);
        }
        if self.jobs.is_empty() && rng.random_ratio(1, 100) {
            let news = self.store.news().await?;
            self.jobs.push_back(Job::Answer(StoreReply::News(Box::new(news))));
        }
        let mut outputs = Vec::new();
        for output in self.channel.drain_output() {
            match output {
                Output::Store(request) => self.jobs.push_back(Job::Serve(request)),
                other => outputs.push(other),
            }
        }
        if (self.channel.checkpoint_urgency() == Urgency::Now || now.moment >= self.next_save)
            && let Some(checkpoint) = self.channel.take_checkpoint()
        {
            self.next_save = now.moment + SAVE_INTERVAL;
            self.checkpoints += 1;
            self.jobs.push_back(Job::Write(checkpoint.into()));
            self.take_time(now, rng, tally);
            tally.add(Count::Checkpoints, 1);
        }
        Ok(outputs)
    }

    fn take_time(&mut self, now: Now, rng: &mut ChaCha8Rng, tally: &mut Tally) {
        let milliseconds = match rng.random_range(0..100) {
            0..2 if self.is_writing() => {
                tally.add(Count::SlowWrites, 1);
                rng.random_range(1000..6000)
            }
            0..40 => rng.random_range(1..200),
            _ => 0,
        };
        self.busy_until = self.busy_until.max(now.moment + Duration::from_millis(milliseconds));
    }

    async fn attempt(&mut self, job: Job, now: Now, rng: &mut ChaCha8Rng, tally: &mut Tally) -> Result<()> {
        let next = match job {
            Job::Answer(reply) => {
                let is_saved = matches!(reply, StoreReply::Saved { .. });
                self.channel.handle(now, Input::Store(reply));
                return if is_saved { self.compare_guilds().await } else { Ok(()) };
            }
            Job::Serve(request) => Job::Answer(self.serve(request).await?),
            Job::Write(checkpoint) => match rng.random_range(0..100) {
                0..2 => {
                    self.fail_to_write(&checkpoint).await?;
                    tally.add(Count::FailedWrites, 1);
                    Job::Write(checkpoint)
                }
                2..6 => {
                    self.store.write_checkpoint(&checkpoint).await?;
                    tally.add(Count::LostAnswers, 1);
                    Job::Write(checkpoint)
                }
                _ => Job::Answer(self.store.write_checkpoint(&checkpoint).await?),
            },
        };
        self.jobs.push_front(next);
        Ok(())
    }

    /// Nobody else writes here, so after each checkpoint's answer the channel's guilds must be the database's.
    async fn compare_guilds(&mut self) -> Result<()> {
        let stored = self.store.store().guilds().await?;
        let known = self.channel.world().guilds();
        ensure!(*known == stored, "the channel's guilds are {known:?}, and the database's {stored:?}");
        Ok(())
    }

    /// Fails at the claims, near the transaction's end, so that the database has all that came before to undo.
    async fn fail_to_write(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let mut doomed = checkpoint.clone();
        doomed.claims.push(Claim { key: "doomed".into(), account: AccountId(-1), name: Name::default() });
        ensure!(self.store.write_checkpoint(&doomed).await.is_err(), "a claim was stored for no account");
        Ok(())
    }

    async fn serve(&mut self, request: StoreRequest) -> Result<StoreReply> {
        Ok(match request {
            // Hashing passwords would take longer than all the rest.
            StoreRequest::Authenticate { connection, account, .. } => {
                let account = self.store.store().account(account).await?;
                let outcome = account.map(|it| it.credentials()).ok_or(LoginResult::UnknownAccount);
                StoreReply::Authenticated { connection, outcome }
            }
            StoreRequest::VaultPin(..) => anyhow::bail!("no bot uses a vault's PIN"),
            StoreRequest::LoadAccount(id) => {
                StoreReply::AccountLoaded(id, self.store.take_account(id).await?.ok_or(NotLoaded::Elsewhere))
            }
            StoreRequest::Sanction(request) => {
                let outcome = self.store.sanction(&request).await?;
                StoreReply::Sanctioned(request, outcome)
            }
            StoreRequest::ReadMessenger(question) => {
                StoreReply::MessengerRead(self.store.store().read_messenger(question).await?)
            }
            StoreRequest::ReleaseAccounts(accounts) => {
                self.store.release_accounts(&accounts).await.map(|()| StoreReply::AccountsReleased)?
            }
            StoreRequest::CreateCharacter(record) => {
                StoreReply::CharacterCreated { stored: self.store.create_character(&record).await?, record }
            }
        })
    }
}
