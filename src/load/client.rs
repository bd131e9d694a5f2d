//! A client of the crowd. It acts on four beats in each second, and on one of them it measures a round trip.

use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use devias_protocol::*;
use devias_world::GameData;
use tokio::time::{Instant, sleep_until};

use super::Tally;
use super::crowd::{PASSWORD, is_wild};
use crate::bots::Bot;

const BEAT: Duration = Duration::from_millis(250);
/// A probe that has waited this long counts as it is, since its answer may never come.
const OVERDUE: Duration = Duration::from_secs(1);
/// The last of a rush waits for all the others' passwords to be checked.
const LONGEST_LOGIN: Duration = Duration::from_mins(4);
/// The codes of two packets that are only counted.
const HIT: u8 = 0x11;
const AREA_CAST: u8 = 0x1E;

/// A request that changes nothing, and whose refusal ends a round trip.
#[derive(Clone, Copy)]
pub(super) enum Probe {
    /// The request and its refusal are both encrypted.
    PickUpNothing,
    /// For clients whose real pick-ups can be refused too.
    DropNothing,
}

impl Probe {
    const NO_DROP: GroundId = GroundId(0x7FFF);
    const NO_SLOT: Slot = Slot(u8::MAX - 1);

    fn request(self, at: Tile) -> ClientMessage {
        match self {
            Probe::PickUpNothing => ClientMessage::PickUp(Probe::NO_DROP),
            Probe::DropNothing => ClientMessage::Drop { slot: Probe::NO_SLOT, at },
        }
    }

    fn is_answered_by(self, message: &ServerMessage) -> bool {
        match self {
            Probe::PickUpNothing => matches!(message, ServerMessage::PickUpRefused),
            Probe::DropNothing => matches!(message, ServerMessage::Dropped { slot: Probe::NO_SLOT, .. }),
        }
    }
}

/// Returns a loopback address for each turn, since the server checks the passwords from one address one at a time.
/// macOS has only one such address.
fn own_address(turn: usize) -> Ipv4Addr {
    let offset = if cfg!(target_os = "macos") { 0 } else { turn as u32 };
    Ipv4Addr::from_bits(Ipv4Addr::LOCALHOST.to_bits() + offset)
}

/// What the clients share.
pub(super) struct Stage {
    pub data: Arc<GameData>,
    /// The game port of each channel.
    channels: Vec<SocketAddr>,
    probe: Probe,
    began: Instant,
    tally: Mutex<Tally>,
}

impl Stage {
    pub fn new(channels: Vec<SocketAddr>, data: Arc<GameData>, probe: Probe) -> Stage {
        Stage { data, channels, probe, began: Instant::now(), tally: Mutex::default() }
    }

    pub fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets all but those who were dropped.
    pub fn begin_counting(&self) {
        let mut tally = self.tally();
        *tally = Tally { dropped: tally.dropped, first_fault: tally.first_fault.take(), ..Tally::default() };
    }

    /// Brings a character into the world. Each `turn` leads to the next channel, and each round of them to the other
    /// dialect.
    pub async fn enter(&self, name: Name, turn: usize) -> Result<Bot> {
        let round = turn / self.channels.len();
        let dialect = if round.is_multiple_of(2) { Dialect::Classic } else { Dialect::Extended };
        let channel = self.channels[turn % self.channels.len()];
        let mut bot = Bot::connect_from(own_address(turn), channel, dialect, name.as_str()).await?;
        bot.patience = LONGEST_LOGIN;
        let result = bot.log_in(PASSWORD).await?;
        ensure!(result == LoginResult::Accepted, "{name} cannot log in: {result:?}");
        bot.select_character().await?;
        Ok(bot)
    }

    /// Runs what some clients do, and counts it if they lose their connection or get no answer.
    pub async fn supervise(self: Arc<Self>, play: impl Future<Output = Result<()>>) {
        if let Err(error) = play.await {
            let mut tally = self.tally();
            tally.dropped += 1;
            tally.first_fault.get_or_insert(error);
        }
    }
}

/// What a client may do now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Beat {
    /// Once in each second.
    Move,
    /// Twice in each second.
    Strike,
}

/// What a client has heard since it last told the tally.
#[derive(Default)]
struct Heard {
    packets: u64,
    casts: u64,
    blows: u64,
    deaths: u64,
}

pub(super) struct Client {
    pub bot: Bot,
    pub stage: Arc<Stage>,
    first_beat: Instant,
    next_beat: u32,
    probes: VecDeque<Instant>,
    heard: Heard,
}

impl Client {
    /// `phase` is from 0 to 1. It spreads the clients' beats over the second.
    pub fn new(bot: Bot, stage: Arc<Stage>, phase: f64) -> Client {
        let first_beat = stage.began + Duration::from_secs(1).mul_f64(phase);
        let mut client =
            Client { bot, stage, first_beat, next_beat: 0, probes: VecDeque::new(), heard: Heard::default() };
        client.skip_missed_beats();
        client
    }

    /// Must follow anything for which the client has left its beats, or they would all count as late.
    pub fn skip_missed_beats(&mut self) {
        self.next_beat = self.first_beat.elapsed().div_duration_f64(BEAT).ceil() as u32;
    }

    /// Waits for the next beat on which the client is free to act.
    pub async fn next_beat(&mut self) -> Result<Beat> {
        loop {
            let beat = self.next_beat;
            self.next_beat += 1;
            self.listen_until(self.first_beat + BEAT * beat).await?;
            match beat % 4 {
                0 => return Ok(Beat::Move),
                2 => self.send_probe().await?,
                _ => return Ok(Beat::Strike),
            }
        }
    }

    /// Only a probe's answer is read as it comes. Waking for every other packet would cost the crowd as much time as
    /// the server has, on the cores that they share.
    async fn listen_until(&mut self, due: Instant) -> Result<()> {
        while !self.probes.is_empty()
            && let Some(message) = self.bot.receive(due).await?
        {
            self.note(&message);
        }
        sleep_until(due).await;
        while let Some(message) = self.bot.receive_without_waiting().await? {
            self.note(&message);
        }
        let heard = std::mem::take(&mut self.heard);
        let mut tally = self.stage.tally();
        tally.packets += heard.packets;
        tally.casts_seen += heard.casts;
        tally.blows_seen += heard.blows;
        tally.deaths += heard.deaths;
        tally.kills += u64::from(std::mem::take(&mut self.bot.sight.kills));
        tally.lateness.add(due.elapsed());
        Ok(())
    }

    fn note(&mut self, message: &ServerMessage) {
        self.heard.packets += 1;
        match message {
            ServerMessage::Other(packet) if packet.get(2) == Some(&HIT) => self.heard.blows += 1,
            ServerMessage::Other(packet) if packet.get(2) == Some(&AREA_CAST) => self.heard.casts += 1,
            ServerMessage::Respawned { .. } => self.heard.deaths += 1,
            _ => {}
        }
        if let Some(sent) = self.probes.pop_front_if(|_| self.stage.probe.is_answered_by(message)) {
            self.stage.tally().round_trips.add(sent.elapsed());
        }
    }

    async fn send_probe(&mut self) -> Result<()> {
        if let Some(sent) = self.probes.front().filter(|sent| sent.elapsed() > OVERDUE) {
            self.stage.tally().round_trips.add(sent.elapsed());
        }
        self.probes.push_back(Instant::now());
        self.bot.send(self.stage.probe.request(self.bot.sight.tile)).await
    }

    /// Waits until no probe is open. The bot's own ways of waiting would take its answer for nothing.
    pub async fn leave_beats(&mut self) -> Result<()> {
        while !self.probes.is_empty() {
            let answer = self.bot.expect("any packet", |message| Some(message.clone())).await?;
            self.note(&answer);
        }
        Ok(())
    }

    /// Returns the nearest monster that can be attacked, and where it is.
    pub fn prey(&self) -> Option<(ObjectId, Tile)> {
        let monsters = &self.stage.data.monsters;
        let is_prey = |kind, _| monsters.get(kind).is_some_and(|it| it.behaviour.can_be_attacked());
        self.bot.sight.nearest_monster(is_prey).map(|id| (id, self.bot.sight.monsters[&id].1))
    }

    /// Walks two steps within `bounds`: up to `goal` if there is one, and otherwise at random.
    pub async fn stroll(&mut self, bounds: Rect, goal: Option<Tile>) -> Result<()> {
        let Some(map) = self.stage.data.maps.get(self.bot.sight.map) else { return Ok(()) };
        let from = self.bot.sight.tile;
        let mut steps = Vec::new();
        for _ in 0..2 {
            let here = self.bot.sight.tile;
            let first = rand::random_range(0..8);
            let ways = (first..first + 8)
                .map(|way| Direction::new(way % 8))
                .filter_map(|way| Some((way, here.step(way)?)));
            let open = ways.filter(|(_, tile)| is_wild(map, *tile) && bounds.contains(*tile));
            let Some((way, tile)) = open.min_by_key(|(_, tile)| goal.map(|at| tile.distance(at).abs_diff(1)))
            else {
                break;
            };
            steps.push(way);
            self.bot.sight.tile = tile;
        }
        let Some(&facing) = steps.last() else { return Ok(()) };
        self.bot.send(ClientMessage::Walk { from, facing, steps }).await
    }

    pub async fn attack(&mut self, request: ClientMessage) -> Result<()> {
        self.stage.tally().attacks += 1;
        self.bot.send(request).await
    }

    pub async fn cast(&mut self, skill: SkillId, target: ObjectId, at: Tile) -> Result<()> {
        let casting = Casting::Area(Aim::from_to(self.bot.sight.tile, at));
        self.attack(ClientMessage::Cast { skill, target, casting }).await
    }

    /// Does nothing once the potions of this kind are used up.
    pub async fn drink(&mut self, potion: ItemKind) -> Result<()> {
        let Some(slot) = self.bot.sight.slot_of(potion) else { return Ok(()) };
        self.bot.send(ClientMessage::UseItem { slot, target: Slot(0), removes: false }).await
    }
}
