//! What each client does in each second: walk, hit, ask something that is refused, hit.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use anyhow::{Result, ensure};
use devias_protocol::*;
use devias_world::GameData;
use tokio::time::{Instant, sleep};

use super::Tally;
use super::crowd::{Group, PASSWORD, is_wild};
use crate::bots::Bot;

pub(super) const BEAT: Duration = Duration::from_millis(250);
const LEASH: u8 = 6;
const REACH: u8 = 2;
/// No drop has this id. The request and its refusal are both encrypted.
const NOTHING: GroundId = GroundId(0x7FFF);
/// A probe that has waited this long counts as it is, since its answer may never come.
const OVERDUE: Duration = Duration::from_secs(1);
/// The last of a rush waits for all the others' passwords to be checked.
const LONGEST_LOGIN: Duration = Duration::from_mins(4);

/// What the clients share.
pub(super) struct Stage {
    server: SocketAddr,
    data: Arc<GameData>,
    pub began: Instant,
    tally: Mutex<Tally>,
}

impl Stage {
    pub fn new(server: SocketAddr, data: Arc<GameData>) -> Stage {
        Stage { server, data, began: Instant::now(), tally: Mutex::default() }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Forgets all but those who were dropped.
    pub fn begin_counting(&self) {
        let mut tally = self.tally();
        *tally = Tally { dropped: tally.dropped, ..Tally::default() };
    }

    pub fn take_tally(&self) -> Tally {
        std::mem::take(&mut self.tally())
    }

    async fn enter(&self, group: Group, number: u32) -> Result<Bot> {
        let dialect = if number.is_multiple_of(2) { Dialect::Classic } else { Dialect::Extended };
        let mut bot = Bot::connect(self.server, dialect, &group.name(number), 1.0).await?;
        bot.patience = LONGEST_LOGIN;
        let result = bot.log_in(PASSWORD).await?;
        ensure!(result == LoginResult::Accepted, "{} cannot log in: {result:?}", bot.name);
        bot.select_character().await?;
        Ok(bot)
    }

    /// Brings one of the crowd into the world. One that hunts offline has no connection afterwards.
    pub async fn enter_crowd(&self, number: u32, hunts_offline: bool) -> Result<Bot> {
        let mut bot = self.enter(Group::Crowd, number).await?;
        if hunts_offline {
            bot.hunt_offline().await?;
        }
        Ok(bot)
    }

    pub async fn visit(self: Arc<Self>, group: Group, number: u32, wait: Duration, stay: Option<Duration>) {
        sleep(wait).await;
        let began = Instant::now();
        let Ok(bot) = self.enter(group, number).await else { return self.tally().dropped += 1 };
        self.tally().logins.add(began.elapsed());
        self.play(bot, Instant::now(), stay.map(|stay| Instant::now() + stay)).await;
    }

    pub async fn play(self: Arc<Self>, mut bot: Bot, first_beat: Instant, leave: Option<Instant>) {
        if self.keep_time(&mut bot, first_beat, leave).await.is_err() {
            self.tally().dropped += 1;
        }
    }

    async fn keep_time(&self, bot: &mut Bot, first_beat: Instant, leave: Option<Instant>) -> Result<()> {
        let home = bot.sight.tile;
        let mut probes = VecDeque::<Instant>::new();
        let missed = first_beat.elapsed().div_duration_f32(BEAT).ceil() as u32;
        for (beat, due) in (missed..).map(|beat| (beat, first_beat + BEAT * beat)) {
            let kills = bot.sight.kills;
            let mut packets = 0;
            while let Some(message) = bot.receive(due).await? {
                packets += 1;
                if let Some(sent) = probes.pop_front_if(|_| message == ServerMessage::PickUpRefused) {
                    self.tally().round_trips.add(sent.elapsed());
                }
            }
            if leave.is_some_and(|leave| due >= leave) {
                break;
            }
            let request = self.choose(bot, beat, home);
            {
                let mut tally = self.tally();
                tally.packets += packets;
                tally.kills += u64::from(bot.sight.kills - kills);
                tally.lateness.add(due.elapsed());
                tally.hits += u64::from(matches!(request, Some(ClientMessage::Hit { .. })));
                if let Some(sent) = probes.front().filter(|sent| beat % 4 == 2 && sent.elapsed() > OVERDUE) {
                    tally.round_trips.add(sent.elapsed());
                }
            }
            probes.extend((beat % 4 == 2).then(Instant::now));
            if let Some(request) = request {
                bot.send(request).await?;
            }
        }
        Ok(())
    }

    fn choose(&self, bot: &mut Bot, beat: u32, home: Tile) -> Option<ClientMessage> {
        if beat % 4 == 2 {
            return Some(ClientMessage::PickUp(NOTHING));
        }
        let is_prey = |kind, _| self.data.monsters.get(kind).is_some_and(|it| it.behaviour.can_be_attacked());
        let prey = bot.sight.nearest_monster(is_prey).map(|id| (id, bot.sight.monsters[&id].1));
        let from = bot.sight.tile;
        if beat % 2 == 1 {
            let (target, tile) = prey.filter(|(_, tile)| tile.distance(from) <= REACH)?;
            return Some(ClientMessage::Hit {
                target,
                animation: 120,
                facing: from.towards(tile).unwrap_or_default(),
            });
        }
        let map = self.data.maps.get(bot.sight.map)?;
        let mut steps = Vec::new();
        for _ in 0..2 {
            let here = bot.sight.tile;
            let first = rand::random_range(0..8);
            let ways = (first..first + 8)
                .map(|way| Direction::new(way % 8))
                .filter_map(|way| Some((way, here.step(way)?)));
            let open = ways.filter(|(_, tile)| is_wild(map, *tile) && tile.distance(home) <= LEASH);
            let Some((way, tile)) =
                open.min_by_key(|(_, tile)| prey.map(|(_, at)| tile.distance(at).abs_diff(1)))
            else {
                break;
            };
            steps.push(way);
            bot.sight.tile = tile;
        }
        Some(ClientMessage::Walk { from, facing: *steps.last()?, steps })
    }
}
