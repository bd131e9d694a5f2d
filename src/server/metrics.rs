//! What `/metrics` reports.

use std::sync::atomic::AtomicU64;

use devias_world::host::ChannelId;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Metric, Registry, Unit};

#[derive(Clone)]
pub struct ChannelMetrics {
    pub players: Gauge,
    pub offline_hunters: Gauge,
    pub sessions: Gauge,
    pub inputs: Counter,
    pub busy: Counter<f64, AtomicU64>,
    pub late_news: Counter<f64, AtomicU64>,
    pub panics: Counter,
    pub checkpoints: Histogram,
    pub failed_writes: Counter,
    pub database_is_failing: Gauge,
}

#[derive(Clone)]
pub struct ServerMetrics {
    pub reloads: Counter,
    pub failed_reloads: Counter,
    pub lost_clients: Counter,
    pub lost_messages: Counter,
}

type ByChannel<M> = Family<[(&'static str, u32); 1], M>;

/// The metrics of all channels. OpenMetrics allows each name once, with every channel's figures below it.
pub struct ChannelFamilies {
    players: ByChannel<Gauge>,
    offline_hunters: ByChannel<Gauge>,
    sessions: ByChannel<Gauge>,
    inputs: ByChannel<Counter>,
    busy: ByChannel<Counter<f64, AtomicU64>>,
    late_news: ByChannel<Counter<f64, AtomicU64>>,
    panics: ByChannel<Counter>,
    checkpoints: ByChannel<Histogram>,
    failed_writes: ByChannel<Counter>,
    database_is_failing: ByChannel<Gauge>,
}

fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
    let metric = M::default();
    registry.register(name, help, metric.clone());
    metric
}

fn add_seconds<M: Metric + Clone>(registry: &mut Registry, name: &str, help: &str, metric: M) -> M {
    registry.register_with_unit(name, help, Unit::Seconds, metric.clone());
    metric
}

impl ChannelFamilies {
    pub fn register(registry: &mut Registry) -> ChannelFamilies {
        let histograms = ByChannel::<Histogram>::new_with_constructor(|| {
            Histogram::new(exponential_buckets(0.001, 4.0, 7))
        });
        ChannelFamilies {
            players: add(registry, "players", "Accounts that are logged in"),
            offline_hunters: add(registry, "offline_hunters", "Characters that hunt without a client"),
            sessions: add(registry, "sessions", "Mini-game sessions that are running"),
            inputs: add(registry, "inputs", "Requests and other inputs that the world has handled"),
            busy: add_seconds(
                registry,
                "world_busy",
                "Time spent on rules and writes, without reads",
                Family::default(),
            ),
            late_news: add_seconds(
                registry,
                "late_news",
                "Time in which gathered news was over 20 ms overdue",
                Family::default(),
            ),
            panics: add(registry, "panics", "Times that the world went back to its last checkpoint"),
            checkpoints: add_seconds(registry, "checkpoint", "Time taken to write a checkpoint", histograms),
            failed_writes: add(registry, "failed_writes", "Database jobs that had to be tried again"),
            database_is_failing: add(registry, "database_failing", "1 while the database cannot be written"),
        }
    }

    pub fn of_channel(&self, channel: ChannelId) -> ChannelMetrics {
        let label = [("channel", channel.0.into())];
        ChannelMetrics {
            players: self.players.get_or_create_owned(&label),
            offline_hunters: self.offline_hunters.get_or_create_owned(&label),
            sessions: self.sessions.get_or_create_owned(&label),
            inputs: self.inputs.get_or_create_owned(&label),
            busy: self.busy.get_or_create_owned(&label),
            late_news: self.late_news.get_or_create_owned(&label),
            panics: self.panics.get_or_create_owned(&label),
            checkpoints: self.checkpoints.get_or_create_owned(&label),
            failed_writes: self.failed_writes.get_or_create_owned(&label),
            database_is_failing: self.database_is_failing.get_or_create_owned(&label),
        }
    }
}

impl ServerMetrics {
    pub fn register(registry: &mut Registry) -> ServerMetrics {
        ServerMetrics {
            reloads: add(registry, "reloads", "Reloads that took effect"),
            failed_reloads: add(registry, "failed_reloads", "Reloads that were refused"),
            lost_messages: add(registry, "lost_messages", "Messages between channels that were dropped"),
            lost_clients: add(
                registry,
                "lost_clients",
                "Clients that were sent to a game port and never came",
            ),
        }
    }
}
