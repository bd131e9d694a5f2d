//! PostgreSQL's `LISTEN` and `NOTIFY`, by which the processes that share a database reach each other.
//!
//! Both have connections of their own. So a notification is never part of a checkpoint, and cannot make one fail.

use std::time::Duration;

use sqlx::PgConnection;
use sqlx::postgres::{PgConnectOptions, PgListener, PgPoolOptions};

use super::Location;
use super::tls::Attempts;

/// A release that changes how payloads are cut takes the next number, so that older processes do not hear it.
const TOPIC: &str = "devias_relay_1";
const LONGEST_CONNECT: Duration = Duration::from_secs(3);
/// PostgreSQL keeps every notification until all listeners have read it. This makes it drop one that has stopped reading.
const DROP_IF_FROZEN: &str = "SET tcp_user_timeout = '30s'";

/// The way to the other processes on a PostgreSQL database.
#[derive(Clone)]
pub struct Notifications(Attempts);

/// Sends notifications.
pub struct Notifier(PgConnection);

/// Receives the notifications of all processes, its own included.
pub struct Listener(PgListener);

impl Notifications {
    /// The most bytes that PostgreSQL takes in one notification.
    pub const LARGEST_PAYLOAD: usize = 7999;

    /// Returns `None` for a database that only one process can use.
    pub fn of(location: &Location) -> Option<Notifications> {
        match location {
            Location::Postgres(attempts) => Some(Notifications((**attempts).clone())),
            Location::Sqlite(_) => None,
        }
    }

    /// Opens a connection for sending.
    pub async fn notifier(&self) -> sqlx::Result<Notifier> {
        self.0.connect().await.map(Notifier)
    }

    /// Opens a connection that gets all notifications from now on.
    pub async fn listener(&self) -> sqlx::Result<Listener> {
        // sqlx listens only on a connection from a pool.
        let open_pool = |options: PgConnectOptions| {
            let pool = PgPoolOptions::new().max_connections(1).max_lifetime(None).idle_timeout(None);
            pool.acquire_timeout(LONGEST_CONNECT).connect_with(options)
        };
        let pool = self.0.try_in_turn(open_pool).await?;
        let mut listener = PgListener::connect_with(&pool).await?;
        listener.eager_reconnect(false);
        // Not every system that PostgreSQL runs on has this setting.
        _ = sqlx::query(DROP_IF_FROZEN).execute(&mut listener).await;
        listener.listen(TOPIC).await?;
        Ok(Listener(listener))
    }
}

impl Notifier {
    /// Sends all payloads or none. Listeners get them in order, with nothing between them. They must all differ, since
    /// PostgreSQL drops a repeated one.
    pub async fn send(&mut self, payloads: &[String]) -> sqlx::Result<()> {
        let notify = sqlx::query("SELECT pg_notify($1, payload) FROM unnest($2::text[]) AS payload");
        notify.bind(TOPIC).bind(payloads).execute(&mut self.0).await.map(drop)
    }
}

impl Listener {
    /// Waits for the next payload. Fails when the connection is lost, and is of no use after that.
    pub async fn next(&mut self) -> sqlx::Result<String> {
        let lost = || std::io::Error::new(std::io::ErrorKind::ConnectionReset, "the connection was lost");
        Ok(self.0.try_recv().await?.ok_or_else(lost)?.payload().to_owned())
    }
}
