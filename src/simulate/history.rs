//! One database's life: two channels that crash alone or together, and the network and the clock around them.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use bytes::BytesMut;
use devias_protocol::{ClientMessage, Dialect, ServerMessage};
use devias_world::host::{ChannelId, ConnectionId, Input, Now, Output};
use devias_world::{Game, Moment};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::admin::Admin;
use super::agenda::Board;
use super::host::{Host, create_database};
use super::model::ChannelIndex;
use super::pair::{Link, Pair};
use super::{Count, Tally};

/// Each has its own level of castle and square.
const PAIRS: u8 = 3;
const CHANNELS: [ChannelIndex; 2] = [0, 1];
/// Its clocks change twice a year.
const ZONE: &str = "Europe/Berlin";
const NEW_YEAR: Timestamp = Timestamp::constant(1_798_761_600, 0);
const HOUR: i64 = 3600;
/// As on a real socket.
const SILENCE_NOTICED: Duration = Duration::from_secs(120);

type Bots<'p> = Pin<Box<dyn Future<Output = String> + 'p>>;

pub async fn play(game: &Game, seed: u64, crashes: u32, only: &[String], tally: &mut Tally) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let board = Rc::new(RefCell::new(Board::default()));
    board.borrow_mut().only = only.to_vec();
    let pairs: Vec<_> =
        (1..=PAIRS).map(|number| Pair::new(number, game.data.clone(), board.clone(), rng.random())).collect();
    let database = create_database(folder.path(), game, pairs.iter().flat_map(Pair::names)).await?;
    let first_day = NEW_YEAR + SignedDuration::from_hours(rng.random_range(0..365 * 24));
    let mut history = History {
        game,
        admin: Admin::new(database).await?,
        hosts: Vec::new(),
        pairs: &pairs,
        bots: pairs.iter().map(|pair| Box::pin(pair.play()) as Bots).collect(),
        now: Now { moment: Moment::default(), wall: first_day },
        zone: TimeZone::get(ZONE)?,
        rng,
        tally,
        dialled: 0,
        silent: Vec::new(),
    };
    for channel in CHANNELS {
        let host = history.start(channel).await?;
        history.hosts.push(host);
    }
    for crashed in 0..crashes {
        history.play_until_crash().await.with_context(|| format!("after crash {crashed}"))?;
    }
    history.finish().await.with_context(|| format!("after crash {crashes}"))?;
    let History { admin, hosts, now, tally, .. } = history;
    drop(hosts);
    tally.add(Count::SecondsPlayed, now.moment.0.as_secs());
    tally.add(Count::CalendarHours, now.wall.duration_since(first_day).as_hours().max(0).unsigned_abs());
    for pair in pairs.iter() {
        tally.add_all(&pair.state().tally);
    }
    Ok(admin.database.close().await?)
}

struct History<'h> {
    game: &'h Game,
    admin: Admin,
    /// One for each channel.
    hosts: Vec<Host>,
    pairs: &'h [Pair],
    /// What each pair is doing.
    bots: Vec<Bots<'h>>,
    now: Now,
    zone: TimeZone,
    rng: ChaCha8Rng,
    tally: &'h mut Tally,
    dialled: u64,
    /// Connections that are gone, and when their channel will notice.
    silent: Vec<(Moment, ChannelIndex, ConnectionId)>,
}

impl History<'_> {
    async fn start(&mut self, channel: ChannelIndex) -> Result<Host> {
        let id = ChannelId(channel as u8 + 1);
        Host::start(id, self.game, &self.admin.database, &self.zone, self.rng.random(), self.now).await
    }

    async fn play_until_all_have_counted(&mut self) -> Result<()> {
        while !self.pairs.iter().all(|pair| pair.state().has_taken_census) {
            self.tick().await?;
        }
        Ok(())
    }

    async fn finish(&mut self) -> Result<()> {
        self.play_until_all_have_counted().await?;
        self.audit().await
    }

    async fn audit(&mut self) -> Result<()> {
        let audit = self.admin.database.audit().await?;
        ensure!(audit.fault_count == 0, "the audit says: {}", audit.faults.join("; "));
        self.tally.add(Count::Audits, 1);
        Ok(())
    }

    async fn play_until_crash(&mut self) -> Result<()> {
        // Some crashes come during the recovery from the one before.
        let is_early = self.rng.random_ratio(1, 12);
        if !is_early {
            self.play_until_all_have_counted().await?;
        }
        let lifetime = match self.rng.random_range(0..100) {
            _ if is_early => self.rng.random_range(1..10),
            0..70 => self.rng.random_range(1..20),
            70..94 => self.rng.random_range(20..80),
            _ => self.rng.random_range(80..400),
        };
        let last = self.tally.get(Count::Checkpoints) + lifetime;
        while self.tally.get(Count::Checkpoints) < last {
            self.tick().await?;
        }
        while self.rng.random() {
            self.tick().await?;
        }
        match self.rng.random_range(0..4) {
            0 => self.crash(&CHANNELS[..1]).await,
            1 => self.crash(&CHANNELS[1..]).await,
            _ => self.crash(&CHANNELS).await,
        }
    }

    /// Ends the channels' runs, and begins new ones. Only a crash of all can be followed by a long downtime.
    async fn crash(&mut self, channels: &[ChannelIndex]) -> Result<()> {
        let hosts = || channels.iter().map(|channel| &self.hosts[*channel]);
        let has_dungeon =
            |host: &Host| host.channel.world().sessions().any(|(_, it)| it.instance().is_some());
        self.tally.add(Count::Crashes, 1);
        self.tally.add(Count::CrashesOfOneChannel, (channels != CHANNELS).into());
        self.tally.add(Count::CrashesWhileWriting, hosts().any(Host::is_writing).into());
        self.tally.add(Count::CrashesInDungeons, hosts().any(has_dungeon).into());
        self.audit().await?;
        if channels == CHANNELS && self.rng.random() {
            self.now.wall += SignedDuration::from_secs(self.rng.random_range(1..48 * HOUR));
        }
        self.silent.retain(|(_, channel, _)| !channels.contains(channel));
        for (pair, bots) in self.pairs.iter().zip(&mut self.bots) {
            if pair.lose_channels(channels) {
                *bots = Box::pin(pair.play());
            }
        }
        for channel in channels {
            self.hosts[*channel] = self.start(*channel).await?;
        }
        Ok(())
    }

    async fn tick(&mut self) -> Result<()> {
        let step = Duration::from_millis(self.rng.random_range(10..150));
        self.now = Now { moment: self.now.moment + step, wall: self.now.wall + step };
        if self.rng.random_ratio(1, 1000) {
            self.now.wall += SignedDuration::from_secs(self.rng.random_range(-30 * HOUR..30 * HOUR));
            self.tally.add(Count::ClockChanges, 1);
        }
        for (_, channel, connection) in
            self.silent.extract_if(.., |(noticed, ..)| *noticed <= self.now.moment)
        {
            self.hosts[channel].channel.handle(self.now, Input::Disconnected(connection));
        }
        let first = self.rng.random_range(0..2);
        for pair in self.pairs {
            for side in [first, 1 - first] {
                self.carry_requests(pair, side);
            }
            self.admin.attend_to(pair).await?;
        }
        let first = self.rng.random_range(0..2);
        for channel in [first, 1 - first] {
            self.run_channel(channel).await?;
        }
        let today = self.zone.to_datetime(self.now.wall).date();
        for (pair, bots) in self.pairs.iter().zip(&mut self.bots) {
            pair.set_time(self.now.moment, today);
            if let Poll::Ready(fault) = bots.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                let [one, other] = pair.names();
                let errand = pair.state().last_errand;
                bail!("{one} (0) and {other} (1), whose last errand was `{errand}`, found that {fault}");
            }
        }
        Ok(())
    }

    async fn run_channel(&mut self, channel: ChannelIndex) -> Result<()> {
        let outgoing = self.hosts[channel].work(self.now, &mut self.rng, self.tally).await?;
        let other = &mut self.hosts[1 - channel];
        for envelope in outgoing.to_channels {
            if self.rng.random_ratio(1, 50) {
                self.tally.add(Count::LostRelays, 1);
            } else {
                other.receive(self.now, envelope);
            }
        }
        if outgoing.wakes_others {
            other.wake();
        }
        for output in outgoing.to_clients {
            match output {
                Output::Send { to, message } => self.carry_message(&to, &message),
                Output::Close(connection) => {
                    for pair in self.pairs.iter() {
                        pair.lose(connection);
                    }
                    self.hosts[channel].channel.handle(self.now, Input::Disconnected(connection));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// One client's requests keep their order, as on a socket, but those of others overtake them.
    fn carry_requests(&mut self, pair: &Pair, side: usize) {
        let mut state = pair.state();
        let noticed = self.now.moment + SILENCE_NOTICED;
        self.silent.extend(state.abandoned.drain(..).map(|(channel, id)| (noticed, channel, id)));
        let client = &mut state.clients[side];
        let index = client.channel;
        let channel = &mut self.hosts[index].channel;
        if client.link == Link::Dialling {
            self.dialled += 1;
            client.link = Link::Open(ConnectionId(self.dialled));
            channel.handle(self.now, Input::Connected(ConnectionId(self.dialled)));
        }
        let Link::Open(connection) = client.link else { return };
        while let Some(request) = client.unsent.pop_front_if(|_| self.rng.random_ratio(9, 10)) {
            channel.handle(self.now, Input::Request(connection, request));
        }
        drop(state);
        if self.rng.random_ratio(1, 2500) {
            pair.lose(connection);
            let delay = if self.rng.random_ratio(1, 20) { SILENCE_NOTICED } else { Duration::ZERO };
            self.silent.push((self.now.moment + delay, index, connection));
            self.tally.add(Count::Disconnects, 1);
        }
    }

    fn carry_message(&mut self, to: &[ConnectionId], message: &ServerMessage) {
        let mut packets = BytesMut::new();
        message.encode(Dialect::Extended, &mut packets);
        self.tally.note_sent(&packets);
        for pair in self.pairs {
            for client in &mut pair.state().clients {
                if matches!(client.link, Link::Open(connection) if to.contains(&connection)) {
                    client.sight.update(message);
                    client.unread.push(message.clone());
                    if matches!(message, ServerMessage::MapChanged { .. }) {
                        client.unsent.push_front(ClientMessage::Ready);
                    }
                }
            }
        }
    }
}
