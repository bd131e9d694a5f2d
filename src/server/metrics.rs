//! What `/metrics` reports.

use std::sync::atomic::AtomicU64;

use devias_world::ChannelId;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::{Registry, Unit};

#[derive(Clone)]
pub struct ChannelMetrics {
    pub players: Gauge,
    pub sessions: Gauge,
    pub inputs: Counter,
    pub busy: Counter<f64, AtomicU64>,
    pub late_news: Counter<f64, AtomicU64>,
    pub panics: Counter,
    pub checkpoints: Histogram,
    pub failed_writes: Counter,
    pub database_is_failing: Gauge,
}

#[derive(Clone, Default)]
pub struct ServerMetrics {
    pub reloads: Counter,
    pub failed_reloads: Counter,
    pub lost_clients: Counter,
}

impl ChannelMetrics {
    pub fn register(registry: &mut Registry, channel: ChannelId) -> ChannelMetrics {
        let (players, sessions, inputs, busy, late_news, panics, failed_writes, database_is_failing) =
            Default::default();
        let checkpoints = Histogram::new(exponential_buckets(0.001, 4.0, 7));
        let it = ChannelMetrics {
            players,
            sessions,
            inputs,
            busy,
            late_news,
            panics,
            checkpoints,
            failed_writes,
            database_is_failing,
        };
        let registry = registry.sub_registry_with_label(("channel".into(), channel.0.to_string().into()));
        registry.register("players", "Accounts that are logged in", it.players.clone());
        registry.register("sessions", "Mini-game sessions that are running", it.sessions.clone());
        registry.register(
            "inputs",
            "Requests and other inputs that the world has handled",
            it.inputs.clone(),
        );
        registry.register_with_unit(
            "world_busy",
            "Time spent on rules and writes, without reads",
            Unit::Seconds,
            it.busy.clone(),
        );
        registry.register_with_unit(
            "late_news",
            "Time in which gathered news was over 20 ms overdue",
            Unit::Seconds,
            it.late_news.clone(),
        );
        registry.register(
            "panics",
            "Times that the world went back to its last checkpoint",
            it.panics.clone(),
        );
        registry.register_with_unit(
            "checkpoint",
            "Time taken to write a checkpoint",
            Unit::Seconds,
            it.checkpoints.clone(),
        );
        registry.register(
            "failed_writes",
            "Database jobs that had to be tried again",
            it.failed_writes.clone(),
        );
        registry.register(
            "database_failing",
            "1 while the database cannot be written",
            it.database_is_failing.clone(),
        );
        it
    }
}

impl ServerMetrics {
    pub fn register(registry: &mut Registry) -> ServerMetrics {
        let it = ServerMetrics::default();
        registry.register("reloads", "Reloads that took effect", it.reloads.clone());
        registry.register("failed_reloads", "Reloads that were refused", it.failed_reloads.clone());
        registry.register(
            "lost_clients",
            "Clients that were sent to a game port and never came",
            it.lost_clients.clone(),
        );
        it
    }
}
