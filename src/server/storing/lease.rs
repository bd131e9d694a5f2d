//! Renewing a channel's lease, whatever its writes are waiting for.

use std::time::Duration;

use tokio::time::{sleep, timeout};

use super::HEARTBEAT;
use crate::server::metrics::ChannelMetrics;
use crate::store::{Lease, WriteError};

/// A connection that is silent for this long is replaced, while a lease of the usual length still holds.
const LONGEST_RENEWAL: Duration = Duration::from_secs(4);

/// Returns only when the lease is lost for good. Without one, as on SQLite, it never returns.
pub(super) async fn keep(lease: Option<&mut Lease>, metrics: &ChannelMetrics) -> WriteError {
    let Some(lease) = lease else { return std::future::pending().await };
    let mut was_failing = false;
    loop {
        sleep(HEARTBEAT).await;
        let failure = match timeout(LONGEST_RENEWAL, lease.renew(metrics.players.get() as usize)).await {
            Ok(Ok(())) => None,
            Ok(Err(WriteError::Passing(error))) => Some(error.to_string()),
            Ok(Err(lasting)) => return lasting,
            Err(_late) => Some("the database does not answer".to_owned()),
        };
        if let (Some(cause), false) = (&failure, was_failing) {
            tracing::error!(
                "channel {} cannot renew its lease, and will try again: {cause}",
                lease.channel().0
            );
        }
        was_failing = failure.is_some();
    }
}
