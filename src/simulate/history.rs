//! One database's life: runs of the server that each end in a crash, and the network and the clock around them.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use anyhow::{Context as _, Result, bail, ensure};
use bytes::BytesMut;
use devias_protocol::{ClientMessage, Dialect, ServerMessage};
use devias_world::host::{ConnectionId, Input, Now, Output};
use devias_world::{Game, Moment};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use super::host::{Host, create_database};
use super::pair::{Link, Pair};
use super::{Count, Tally};

/// Each has its own level of castle and square.
const PAIRS: u8 = 3;
/// Its clocks change twice a year.
const ZONE: &str = "Europe/Berlin";
const NEW_YEAR: Timestamp = Timestamp::constant(1_798_761_600, 0);
const HOUR: i64 = 3600;
/// As on a real socket.
const SILENCE_NOTICED: Duration = Duration::from_secs(120);

type Bots<'p> = Pin<Box<dyn Future<Output = String> + 'p>>;

pub async fn play(game: &Game, seed: u64, crashes: u32, tally: &mut Tally) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let zone = TimeZone::get(ZONE)?;
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let pairs: Vec<_> =
        (1..=PAIRS).map(|number| Pair::new(number, game.data.clone(), rng.random())).collect();
    let mut database = create_database(folder.path(), game, pairs.iter().flat_map(Pair::names)).await?;
    let first_day = NEW_YEAR + SignedDuration::from_hours(rng.random_range(0..365 * 24));
    let mut wall = first_day;
    for crashed in 0..=crashes {
        let now = Now { moment: Moment::default(), wall };
        let host = Host::start(game, &database, &zone, rng.random(), now).await?;
        let mut run = Run {
            host,
            pairs: &pairs,
            now,
            zone: &zone,
            rng: &mut rng,
            tally,
            dialled: 0,
            silent: Vec::new(),
        };
        let played = async {
            run.play(crashed < crashes).await?;
            let audit = database.audit().await?;
            ensure!(audit.fault_count == 0, "the audit says: {}", audit.faults.join("; "));
            Ok(())
        };
        played.await.with_context(|| format!("after crash {crashed}"))?;
        wall = run.now.wall;
        drop(run);
        tally.add(Count::Audits, 1);
        wall += SignedDuration::from_secs(if rng.random() { 1 } else { rng.random_range(1..48 * HOUR) });
    }
    tally.add(Count::CalendarHours, wall.duration_since(first_day).as_hours().max(0).unsigned_abs());
    for pair in pairs.iter() {
        tally.add_all(&pair.state().tally);
    }
    Ok(database.close().await?)
}

/// From a start of the server to its crash.
struct Run<'h> {
    host: Host,
    pairs: &'h [Pair],
    now: Now,
    zone: &'h TimeZone,
    rng: &'h mut ChaCha8Rng,
    tally: &'h mut Tally,
    dialled: u64,
    /// Connections that are gone, and when the server will notice.
    silent: Vec<(Moment, ConnectionId)>,
}

impl Run<'_> {
    /// Without a crash, it ends when all have taken their census.
    async fn play(&mut self, crashes: bool) -> Result<()> {
        self.pairs.iter().for_each(Pair::lose_server);
        let mut bots: Vec<Bots> = self.pairs.iter().map(|pair| Box::pin(pair.play()) as Bots).collect();
        // Some crashes come during the recovery from the one before.
        let is_early = crashes && self.rng.random_ratio(1, 12);
        while !is_early && !self.pairs.iter().all(|pair| pair.state().has_taken_census) {
            self.tick(&mut bots).await?;
        }
        if crashes {
            let lifetime = match self.rng.random_range(0..100) {
                _ if is_early => self.rng.random_range(1..10),
                0..70 => self.rng.random_range(1..20),
                70..94 => self.rng.random_range(20..80),
                _ => self.rng.random_range(80..400),
            };
            let last = self.host.checkpoints + lifetime;
            while self.host.checkpoints < last {
                self.tick(&mut bots).await?;
            }
            while self.rng.random() {
                self.tick(&mut bots).await?;
            }
            self.tally.add(Count::Crashes, 1);
            self.tally.add(Count::CrashesWhileWriting, self.host.is_writing().into());
            self.tally.add(
                Count::CrashesInDungeons,
                self.host.channel.world().sessions().any(|(_, it)| it.instance().is_some()).into(),
            );
        }
        self.tally.add(Count::SecondsPlayed, self.now.moment.0.as_secs());
        Ok(())
    }

    async fn tick(&mut self, bots: &mut [Bots<'_>]) -> Result<()> {
        let step = Duration::from_millis(self.rng.random_range(10..150));
        self.now = Now { moment: self.now.moment + step, wall: self.now.wall + step };
        if self.rng.random_ratio(1, 1000) {
            self.now.wall += SignedDuration::from_secs(self.rng.random_range(-30 * HOUR..30 * HOUR));
            self.tally.add(Count::ClockChanges, 1);
        }
        for (_, connection) in self.silent.extract_if(.., |(noticed, _)| *noticed <= self.now.moment) {
            self.host.channel.handle(self.now, Input::Disconnected(connection));
        }
        let first = self.rng.random_range(0..2);
        for pair in self.pairs {
            for side in [first, 1 - first] {
                self.carry_requests(pair, side);
            }
        }
        for output in self.host.work(self.now, self.rng, self.tally).await? {
            match output {
                Output::Send { to, message } => self.carry_message(&to, &message),
                Output::Close(connection) => {
                    for pair in self.pairs.iter() {
                        pair.lose(connection);
                    }
                    self.host.channel.handle(self.now, Input::Disconnected(connection));
                }
                _ => {}
            }
        }
        let today = self.zone.to_datetime(self.now.wall).date();
        for (pair, bots) in self.pairs.iter().zip(bots) {
            pair.set_time(self.now.moment, today);
            if let Poll::Ready(fault) = bots.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                let [one, other] = pair.names();
                bail!("{one} (0) and {other} (1) found that {fault}");
            }
        }
        Ok(())
    }

    /// One client's requests keep their order, as on a socket, but those of others overtake them.
    fn carry_requests(&mut self, pair: &Pair, side: usize) {
        let mut state = pair.state();
        let channel = &mut self.host.channel;
        let client = &mut state.clients[side];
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
            self.silent.push((self.now.moment + delay, connection));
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
