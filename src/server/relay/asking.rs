//! What the console and the API ask of a channel that may run in another process.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use devias_world::World;
use devias_world::host::{AdminAction, ChannelId, EventState, Order};
use serde::{Deserialize, Serialize};
use tokio::sync::oneshot;

use super::Signal;
use crate::server::{Control, OwnChannel};

/// How long a channel in another process gets to answer. One that was killed is listed until its lease runs out.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
pub(in crate::server) enum Request {
    /// Carry the order out, and log the line if it has an effect.
    Order(Box<Order>, AdminAction),
    /// Say how the events of these names stand.
    EventStates(Vec<String>),
}

#[derive(Serialize, Deserialize)]
pub(in crate::server) enum Answer {
    /// Whether the order had an effect.
    Obeyed(bool),
    EventStates(Vec<EventState>),
}

type Askers = BTreeMap<u64, (Instant, oneshot::Sender<Answer>)>;

/// The requests that wait for other processes, by id, each with the time at which it was sent.
#[derive(Default)]
pub(super) struct Awaited(Mutex<Askers>);

impl Awaited {
    fn lock(&self) -> MutexGuard<'_, Askers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Returns a new request's id, and where its answer will arrive. Requests that were never answered are forgotten.
    fn add(&self) -> (u64, oneshot::Receiver<Answer>) {
        let id = rand::random();
        let (reply, answer) = oneshot::channel();
        let mut askers = self.lock();
        askers.retain(|_, (sent, _)| sent.elapsed() <= PATIENCE);
        askers.insert(id, (Instant::now(), reply));
        (id, answer)
    }

    /// Hands an answer to whoever waits for it. Every process hears every answer, so usually nobody does.
    pub fn settle(&self, id: u64, answer: Answer) {
        if let Some((_, reply)) = self.lock().remove(&id) {
            _ = reply.send(answer);
        }
    }
}

async fn serve(channel: &OwnChannel, request: Request) -> Result<Answer> {
    match request {
        Request::Order(order, line) => channel.order(*order, Some(line)).await.map(Answer::Obeyed),
        Request::EventStates(names) => {
            let states = move |world: &World| names.iter().map(|name| EventState::of(world, name)).collect();
            channel.ask(states).await.map(Answer::EventStates)
        }
    }
}

/// Answers another process's request, if it is for a channel of this one.
pub(super) fn serve_other_process(control: &Arc<Control>, id: u64, to: ChannelId, request: Request) {
    let control = control.clone();
    tokio::spawn(async move {
        if let Some(channel) = control.channel(to)
            && let Ok(answer) = serve(channel, request).await
        {
            control.relay.send_to_other_processes(Signal::Answer { id, answer });
        }
    });
}

impl Control {
    /// Works like [`OwnChannel::order`] for a channel of any process. If it fails, the order may still be carried out.
    pub async fn order_on(&self, channel: ChannelId, order: Order, line: AdminAction) -> Result<bool> {
        match self.request(channel, Request::Order(Box::new(order), line)).await? {
            Answer::Obeyed(has_effect) => Ok(has_effect),
            Answer::EventStates(_) => bail!("channel {} has answered another request", channel.0),
        }
    }

    /// Returns how each of these events stands on a channel of any process.
    pub async fn event_states(&self, channel: ChannelId, names: &[String]) -> Result<Vec<EventState>> {
        match self.request(channel, Request::EventStates(names.to_vec())).await? {
            Answer::EventStates(states) if states.len() == names.len() => Ok(states),
            _ => bail!("channel {} has answered another request", channel.0),
        }
    }

    async fn request(&self, to: ChannelId, request: Request) -> Result<Answer> {
        if let Some(own) = self.channel(to) {
            return serve(own, request).await;
        }
        let (id, answer) = self.relay.awaited.add();
        self.relay.send_to_other_processes(Signal::Request { id, to, request });
        let answer = tokio::time::timeout(PATIENCE, answer).await.ok().and_then(Result::ok);
        answer.with_context(|| format!("channel {} does not answer", to.0))
    }
}
