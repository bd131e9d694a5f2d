//! Two bots who deal only with each other, and how they talk to the server.
//!
//! Their errands are futures that the history polls once a tick, and drops at a crash.

use std::cell::{RefCell, RefMut};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::rc::Rc;
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use devias_protocol::{
    ChatLine, ClientMessage, ItemView, MapId, MonsterKind, Name, ServerMessage, Slot, Tile,
};
use devias_world::host::ConnectionId;
use devias_world::{GameData, Moment};
use jiff::civil::Date;
use rand::distr::uniform::{SampleRange, SampleUniform};
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use super::admin::Wish;
use super::agenda::Board;
use super::assets::{Asset, Keepsake};
use super::model::{Change, ChannelIndex, Model, Outcome, Question, Side, exactly};
use super::rewards::daily_reward;
use super::{Count, Tally};
use crate::bots::Sight;

pub const BOTH: [Side; 2] = [0, 1];
/// Far longer than any outage that the history makes.
const PATIENCE: Duration = Duration::from_secs(600);

/// Why an errand ended early.
#[derive(Debug)]
pub enum Stop {
    Disconnected,
    /// Something was refused or too late, as may happen.
    GaveUp,
    /// The server broke a promise.
    Fault(String),
}

pub type Errand<T = ()> = Result<T, Stop>;

#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Link {
    #[default]
    Down,
    Dialling,
    Open(ConnectionId),
}

#[derive(Default)]
pub struct Client {
    pub channel: ChannelIndex,
    pub link: Link,
    pub is_logged_in: bool,
    pub unsent: VecDeque<ClientMessage>,
    pub unread: Vec<ServerMessage>,
    pub sight: Sight,
    /// Requests of earlier errands, to be sent again out of their time.
    pub stale: Vec<ClientMessage>,
}

pub struct State {
    pub clients: [Client; 2],
    pub model: Model,
    pub tally: Tally,
    /// Where the two meet, and where their seats and stakes are.
    pub channel: ChannelIndex,
    /// Connections that a bot has left open, and will not use again.
    pub abandoned: Vec<(ChannelIndex, ConnectionId)>,
    /// What the admin has yet to do for them, and from when.
    pub wish: Option<(Moment, Wish)>,
    /// Since the last crash that concerned them.
    pub has_taken_census: bool,
    pub last_errand: &'static str,
    /// What each sends before the next census, to end what its last errand has begun.
    pub farewell: [Vec<ClientMessage>; 2],
    /// Whether a prize may lie on an ordinary map. It reaches its owner only when it has faded.
    pub has_prize_lying: bool,
    /// The one who has the castle, until the pair has left it.
    pub lord: Option<Side>,
    /// What the pair had in the castle when it left that, until the census.
    pub left_in_castle: Change,
    /// The one whose level may be high enough for the daily reward.
    pub earns_daily: Option<Side>,
    /// The days on which each was told that it got a gift that comes once a day.
    pub gifts: BTreeSet<(Side, Count, Date)>,
    /// The keepsakes that each was told of or has seen.
    pub keepsakes: BTreeSet<(Side, Keepsake)>,
    /// What each was told of that can happen only once.
    firsts: BTreeSet<(Side, &'static str)>,
    /// The years that the calendar has shown.
    pub years: BTreeSet<i16>,
    pub today: Date,
    /// How often the date has changed.
    pub days: u32,
    pub now: Moment,
    rng: ChaCha8Rng,
    echoes: u16,
}

impl State {
    pub fn note_farewell_saved(&mut self) {
        self.farewell = Default::default();
        self.has_prize_lying = false;
        self.lord = None;
        self.earns_daily = None;
    }

    /// The bot stops using its connection, and does not close it.
    pub fn abandon_connection(&mut self, side: Side) {
        let client = std::mem::take(&mut self.clients[side]);
        if let Link::Open(connection) = client.link {
            self.abandoned.push((client.channel, connection));
            self.model.note_leaving();
        }
    }
}

pub struct Pair {
    /// From 1.
    pub number: u8,
    /// What any player could look up: where NPCs stand and what events there are.
    pub data: Arc<GameData>,
    pub board: Rc<RefCell<Board>>,
    state: RefCell<State>,
}

pub fn chat(line: impl AsRef<str>) -> ClientMessage {
    ClientMessage::Chat(ChatLine::new(line))
}

impl Pair {
    pub fn new(number: u8, data: Arc<GameData>, board: Rc<RefCell<Board>>, seed: u64) -> Pair {
        let rng = ChaCha8Rng::seed_from_u64(seed);
        let state = State {
            clients: Default::default(),
            model: Model::default(),
            tally: Tally::default(),
            channel: usize::from(number % 2),
            abandoned: Vec::new(),
            wish: None,
            has_taken_census: false,
            last_errand: "none",
            farewell: Default::default(),
            has_prize_lying: false,
            lord: None,
            left_in_castle: Change::new(),
            earns_daily: None,
            gifts: BTreeSet::new(),
            keepsakes: BOTH.map(|side| (side, Keepsake::StarterKit)).into(),
            firsts: BTreeSet::new(),
            years: BTreeSet::new(),
            today: Date::default(),
            days: 0,
            now: Moment::default(),
            rng,
            echoes: 0,
        };
        Pair { number, data, board, state: state.into() }
    }

    pub fn names(&self) -> [Name; 2] {
        ["Ann", "Bob"].map(|name| Name::new(&format!("{name}{}", self.number)).unwrap_or_default())
    }

    pub fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    pub fn set_time(&self, now: Moment, today: Date) {
        let mut state = self.state();
        if state.today != today {
            state.days += 1;
            state.years.insert(today.year());
            if let Some(side) = state.earns_daily {
                state.model.ask(vec![exactly(&daily_reward(side))]);
            }
        }
        state.now = now;
        state.today = today;
    }

    /// Returns whether the crash of these channels concerns the pair. It must then begin anew, with a census.
    pub fn lose_channels(&self, crashed: &[ChannelIndex]) -> bool {
        let state = &mut *self.state();
        let is_on_crashed = |client: &Client| client.link != Link::Down && crashed.contains(&client.channel);
        if !crashed.contains(&state.channel)
            && !state.clients.iter().any(is_on_crashed)
            && !state.model.has_thrown_on(crashed)
        {
            return false;
        }
        state.model.note_crash(crashed, state.now);
        state.has_taken_census = false;
        for side in BOTH {
            if crashed.contains(&state.clients[side].channel) {
                state.clients[side] = Client::default();
            }
            state.abandon_connection(side);
        }
        true
    }

    pub fn lose(&self, connection: ConnectionId) {
        let state = &mut *self.state();
        for client in state.clients.iter_mut().filter(|client| client.link == Link::Open(connection)) {
            *client = Client::default();
            state.model.note_leaving();
        }
    }

    /// Returns only if the server breaks a promise.
    pub async fn play(&self) -> String {
        loop {
            let played = async {
                self.take_census().await?;
                self.run_errands().await
            };
            match played.await {
                Ok(()) | Err(Stop::Disconnected) => {}
                Err(Stop::GaveUp) => self.count(Count::GivenUp),
                Err(Stop::Fault(fault)) => return fault,
            }
        }
    }

    pub fn roll<T: SampleUniform>(&self, range: impl SampleRange<T>) -> T {
        self.state().rng.random_range(range)
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> Option<T> {
        choices.get(self.roll(0..choices.len().max(1))).cloned()
    }

    pub fn count(&self, count: Count) {
        self.state().tally.add(count, 1);
        self.board.borrow_mut().done.insert(count);
    }

    /// Fails if the bot has been told of this before.
    pub fn note_first(&self, side: Side, what: &'static str) -> Errand {
        let is_first = self.state().firsts.insert((side, what));
        if is_first { Ok(()) } else { Err(Stop::Fault(format!("{side} was told twice of {what}"))) }
    }

    pub fn may_come_to(&self, outcomes: Vec<Outcome>) -> Question {
        self.state().model.ask(outcomes)
    }

    pub fn confirm(&self, question: Question, change: &[(Side, Asset, i64)]) -> Errand {
        self.state().model.confirm(question, change).map_err(Stop::Fault)
    }

    pub fn look<T>(&self, side: Side, at: impl FnOnce(&Sight) -> T) -> T {
        at(&self.state().clients[side].sight)
    }

    /// As an impatient player would: once, or a few times over.
    pub fn insist(&self, request: ClientMessage) -> Vec<ClientMessage> {
        let repeats = self.roll(0..5_usize).saturating_sub(2);
        self.state().tally.add(Count::Repeats, repeats as u64);
        vec![request; 1 + repeats]
    }

    /// In any order, and to be sent again after the errand. That must cost or gain nothing.
    pub fn jumble(&self, side: Side, requests: &[ClientMessage]) -> Vec<ClientMessage> {
        let state = &mut *self.state();
        let mut jumbled = requests.to_vec();
        jumbled.shuffle(&mut state.rng);
        state
            .tally
            .add(Count::OutOfOrder, jumbled.iter().zip(requests).filter(|(a, b)| a != b).count() as u64);
        state.clients[side].stale.clone_from(&jumbled);
        jumbled
    }

    pub fn send(&self, side: Side, requests: impl IntoIterator<Item = ClientMessage>) {
        self.state().clients[side].unsent.extend(requests);
    }

    pub async fn wait_until(&self, holds: impl Fn(&State) -> bool) {
        std::future::poll_fn(|_| if holds(&self.state()) { Poll::Ready(()) } else { Poll::Pending }).await;
    }

    pub async fn pause(&self, milliseconds: u64) {
        let end = self.state().now + Duration::from_millis(milliseconds);
        self.wait_until(|state| state.now >= end).await;
    }

    /// Returns all that came since the last call, up to and including the awaited message.
    pub async fn read_until(
        &self,
        side: Side,
        is_awaited: impl Fn(&ServerMessage) -> bool,
    ) -> Errand<Vec<ServerMessage>> {
        let end = self.state().now + PATIENCE;
        let place = |client: &Client| client.unread.iter().position(&is_awaited);
        self.wait_until(|state| {
            let client = &state.clients[side];
            client.link == Link::Down || place(client).is_some() || state.now >= end
        })
        .await;
        let client = &mut self.state().clients[side];
        match place(client) {
            Some(at) => Ok(client.unread.drain(..=at).collect()),
            None if client.link == Link::Down => Err(Stop::Disconnected),
            None => Err(Stop::Fault(format!("{side} got no answer in {PATIENCE:?}"))),
        }
    }

    /// Sends these, and returns all that the client has been told once they are answered. Only in the world.
    pub async fn ask(
        &self,
        side: Side,
        requests: impl IntoIterator<Item = ClientMessage>,
    ) -> Errand<Vec<ServerMessage>> {
        let [high, low] = {
            let mut state = self.state();
            state.echoes = state.echoes.wrapping_add(1);
            state.echoes.to_be_bytes()
        };
        // The server sends the bytes of this harmless request back, behind all that it has to say before.
        let echo = [0, high, low];
        self.send(side, requests.into_iter().chain([ClientMessage::AskAboutPet(echo)]));
        self.read_until(side, |message| matches!(message, ServerMessage::Pet { which, .. } if *which == echo))
            .await
    }

    /// Returns when all that the bot has done so far is saved.
    pub async fn wait_for_save(&self, side: Side) -> Errand {
        self.ask(side, [chat("/save")]).await.map(drop)
    }

    pub async fn go_to(&self, side: Side, map: MapId, tile: Tile) -> Errand {
        self.ask(side, [chat(format!("/move {} {} {}", map.0, tile.x, tile.y)), ClientMessage::Ready])
            .await
            .map(drop)
    }

    /// Goes to the first such NPC of any map, and returns the request to talk to it.
    pub async fn go_to_npc(&self, side: Side, npc: MonsterKind) -> Errand<ClientMessage> {
        let mut spawns = self.data.maps.iter().flat_map(|map| map.spawns.iter().map(|spawn| (map.id, spawn)));
        let (map, spawn) = spawns.find(|(_, spawn)| spawn.monster == npc).ok_or(Stop::GaveUp)?;
        self.go_to(side, map, spawn.area.centre()).await?;
        self.talk_to(side, npc)
    }

    pub fn talk_to(&self, side: Side, npc: MonsterKind) -> Errand<ClientMessage> {
        self.look(side, |sight| sight.nearest_monster(|kind, _| kind == npc))
            .map(ClientMessage::Talk)
            .ok_or(Stop::GaveUp)
    }

    /// Asks for all that a bot wears, carries, and has in its store.
    pub async fn inventory(&self, side: Side) -> Errand<BTreeMap<Slot, ItemView>> {
        self.ask(side, [ClientMessage::ListInventory]).await?;
        Ok(self.look(side, |sight| sight.inventory.clone()))
    }

    pub async fn bag(&self, side: Side) -> Errand<Vec<(Slot, ItemView)>> {
        let inventory = self.inventory(side).await?;
        Ok(inventory
            .into_iter()
            .filter(|(slot, _)| !slot.is_worn() && *slot < Slot::FIRST_IN_STORE)
            .collect())
    }
}
