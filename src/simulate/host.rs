//! One channel of the server: a real world and a real SQLite store, with a slow and unreliable way between them.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use devias_protocol::{ClassId, LoginResult, Name, Zen};
use devias_world::guilds::Guilds;
use devias_world::host::{
    Channel, ChannelId, ChannelSettings, CharacterRecord, Checkpoint, ConnectionId, Input, NotLoaded, Now,
    Output, Serials, StoreReply, StoreRequest,
};
use devias_world::saving::Claim;
use devias_world::{AccountId, Game, Moment, Role};
use jiff::tz::TimeZone;
use rand::RngExt;
use rand::rngs::ChaCha8Rng;

use super::{Count, Tally};
use crate::server::relay::{BEAT, Envelope, Peers, Reaction};
use crate::server::storing::{Answer, Clerk, HANDOVER, HEARTBEAT, SaveSchedule, Task};
use crate::store::{Calendar, Listing, Location, NewAccount, Opening, Store, Terms};

enum Work {
    Task(Task),
    Authenticate(ConnectionId, Name),
    ReadNews,
    ReadSharedNews,
    /// The work is done, but the world has yet to hear of it.
    Reply(StoreReply),
    /// The guilds that the database had when the news before this was read.
    CompareGuilds(Guilds),
}

/// What a channel has for the others and for its clients.
#[derive(Default)]
pub struct Outgoing {
    pub to_clients: Vec<Output>,
    pub to_channels: Vec<Envelope>,
    /// Whether it has saved something that the other channels follow.
    pub wakes_others: bool,
}

/// One run of a channel. Dropping it is a crash.
pub struct Host {
    pub channel: Channel,
    clerk: Clerk,
    peers: Peers,
    work: VecDeque<Work>,
    /// Accounts that another channel holds, and until when to go on asking.
    awaited: BTreeMap<AccountId, Moment>,
    busy_until: Moment,
    saves: SaveSchedule<Moment>,
    next_heartbeat: Moment,
    next_relay_beat: Moment,
    outgoing: Outgoing,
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
        // A starting ring cannot be dropped at every level, and nobody resets in gear.
        record.items.clear();
        NewAccount { name, password_hash: String::new(), role: Role::GameMaster, character: Some(record) }
    };
    store.create_accounts(names.map(account).collect()).await?;
    Ok(store)
}

impl Host {
    pub async fn start(
        id: ChannelId,
        game: &Game,
        database: &Store,
        zone: &TimeZone,
        seed: [u8; 32],
        now: Now,
    ) -> Result<Host> {
        let listing = Listing { channel: id, players: 0, max_players: 100, host: None, port: 0, site: None };
        let precious = game.data.items.iter().filter(|item| item.precious).map(|item| item.kind).collect();
        let calendar = Calendar { zone: zone.clone(), is_rehearsal: false };
        let terms = Terms { listing, lease: Duration::from_secs(10), calendar, precious };
        let (store, run) = database.another().take_channel(terms).await?;
        let settings = ChannelSettings {
            channel: id,
            seed,
            time_zone: zone.clone(),
            rehearsal: false,
            max_players: 100,
            site: None,
        };
        Ok(Host {
            peers: Peers::new(id, run.number),
            channel: Channel::new(game.clone(), settings, run, now),
            clerk: Clerk::new(store),
            work: VecDeque::new(),
            awaited: BTreeMap::new(),
            busy_until: now.moment,
            saves: SaveSchedule::new(now.moment),
            next_heartbeat: now.moment + HEARTBEAT,
            next_relay_beat: now.moment,
            outgoing: Outgoing::default(),
        })
    }

    pub fn is_writing(&self) -> bool {
        self.work
            .iter()
            .any(|it| matches!(it, Work::Task(Task::Write(_)) | Work::Reply(StoreReply::Saved { .. })))
    }

    /// Takes what another channel has sent.
    pub fn receive(&mut self, now: Now, envelope: Envelope) {
        let reactions = self.peers.receive(envelope);
        self.react(now, reactions);
    }

    /// Another channel has saved something that this one follows.
    pub fn wake(&mut self) {
        if !self.work.iter().any(|work| matches!(work, Work::ReadSharedNews)) {
            self.work.push_back(Work::ReadSharedNews);
        }
    }

    fn react(&mut self, now: Now, reactions: Vec<Reaction>) {
        for reaction in reactions {
            match reaction {
                Reaction::Send(envelope) => self.outgoing.to_channels.push(envelope),
                Reaction::Tell(from, message) => self.channel.handle(now, Input::Relay(from, message)),
            }
        }
    }

    /// Lets the world and the store do what is due.
    pub async fn work(&mut self, now: Now, rng: &mut ChaCha8Rng, tally: &mut Tally) -> Result<Outgoing> {
        self.channel.advance(now);
        if now.moment >= self.next_relay_beat {
            self.next_relay_beat = now.moment + BEAT;
            let reactions = self.peers.beat();
            self.react(now, reactions);
        }
        if now.moment >= self.next_heartbeat && !self.work.iter().any(|work| matches!(work, Work::ReadNews)) {
            self.work.push_back(Work::ReadNews);
        }
        while let Some(work) = self.work.pop_front_if(|_| now.moment >= self.busy_until) {
            let takes_time = matches!(work, Work::Task(_) | Work::Authenticate(..));
            self.attempt(work, now, rng, tally).await?;
            if takes_time {
                self.take_time(now, rng, tally);
            }
        }
        for output in Vec::from_iter(self.channel.drain_output()) {
            match output {
                Output::Store(request) => self.work.push_back(work_for(request)?),
                Output::Relay(message) => self.outgoing.to_channels.push(self.peers.wrap(*message)),
                other => self.outgoing.to_clients.push(other),
            }
        }
        if self.saves.is_due(self.channel.checkpoint_urgency(), now.moment)
            && let Some(checkpoint) = self.channel.take_checkpoint()
        {
            self.saves.note_checkpoint(now.moment);
            self.work.push_back(Work::Task(Task::Write(checkpoint.into())));
            self.take_time(now, rng, tally);
            tally.add(Count::Checkpoints, 1);
        }
        Ok(std::mem::take(&mut self.outgoing))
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

    async fn attempt(&mut self, work: Work, now: Now, rng: &mut ChaCha8Rng, tally: &mut Tally) -> Result<()> {
        let reply = match work {
            Work::Reply(reply) => {
                self.channel.handle(now, Input::Store(reply));
                None
            }
            Work::CompareGuilds(stored) => {
                let known = self.channel.world().guilds();
                ensure!(
                    *known == stored,
                    "the channel's guilds are {known:?}, and the database's {stored:?}"
                );
                None
            }
            // Hashing passwords would take longer than all the rest.
            Work::Authenticate(connection, name) => {
                let account = self.clerk.store.store().account(name).await?;
                let outcome = account.map(|it| it.credentials()).ok_or(LoginResult::UnknownAccount);
                Some(StoreReply::Authenticated { connection, outcome })
            }
            Work::ReadNews => {
                self.next_heartbeat = now.moment + HEARTBEAT;
                for account in self.awaited.keys() {
                    self.work.push_front(Work::Task(Task::Load(*account)));
                }
                if rng.random_ratio(1, 4) {
                    self.work.push_front(Work::CompareGuilds(self.clerk.store.store().guilds().await?));
                }
                self.clerk.read_news().await?
            }
            Work::ReadSharedNews => self.clerk.read_shared_news().await?,
            Work::Task(task) if self.goes_wrong(&task, rng, tally).await? => {
                self.work.push_front(Work::Task(task));
                None
            }
            Work::Task(task) => self.finish(&task, now.moment).await?,
        };
        if let Some(reply) = reply {
            self.work.push_front(Work::Reply(reply));
        }
        Ok(())
    }

    async fn finish(&mut self, task: &Task, now: Moment) -> Result<Option<StoreReply>> {
        let answer = self.clerk.attempt(task).await?;
        self.outgoing.wakes_others |= answer.concerns_other_channels();
        let reply = match answer {
            Answer::Reply(reply) => reply,
            Answer::HeldElsewhere(account)
                if now < *self.awaited.entry(account).or_insert(now + HANDOVER) =>
            {
                return Ok(None);
            }
            Answer::HeldElsewhere(account) => StoreReply::AccountLoaded(account, Err(NotLoaded::Elsewhere)),
        };
        if let Task::Load(account) = task {
            self.awaited.remove(account);
        }
        Ok(Some(reply))
    }

    /// Now and then lets a write fail or lose its answer. Returns whether it did.
    async fn goes_wrong(&mut self, task: &Task, rng: &mut ChaCha8Rng, tally: &mut Tally) -> Result<bool> {
        let Task::Write(checkpoint) = task else { return Ok(false) };
        match rng.random_range(0..100) {
            0..2 => {
                self.fail_to_write(checkpoint).await?;
                tally.add(Count::FailedWrites, 1);
            }
            2..6 => {
                self.clerk.attempt(task).await?;
                tally.add(Count::LostAnswers, 1);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Fails at the claims, near the transaction's end, so that the database has all that came before to undo.
    async fn fail_to_write(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        let mut doomed = checkpoint.clone();
        doomed.claims.push(Claim { key: "doomed".into(), account: AccountId(-1), name: Name::default() });
        let written = self.clerk.attempt(&Task::Write(doomed.into())).await;
        ensure!(written.is_err(), "a claim was stored for no account");
        Ok(())
    }
}

fn work_for(request: StoreRequest) -> Result<Work> {
    Ok(Work::Task(match request {
        StoreRequest::Authenticate { connection, account, .. } => {
            return Ok(Work::Authenticate(connection, account));
        }
        StoreRequest::VaultPin(..) => bail!("no bot uses a vault's PIN"),
        StoreRequest::LoadAccount(account) => Task::Load(account),
        StoreRequest::ReleaseAccounts(accounts) => Task::Release(accounts),
        StoreRequest::Sanction(request) => Task::Sanction(request),
        StoreRequest::ReadMessenger(question) => Task::ReadMessenger(question),
        StoreRequest::CreateCharacter(record) => Task::Create(record.into()),
    }))
}
